; order.status = Status::Shipped
((assignment_expression
   left: (field_expression field: (field_identifier) @transition.field)
   right: (_) @transition.to) @transition
 (#match? @transition.field "(status|state|stage|phase)$"))

; order.set_status(Status::Shipped)
((call_expression
   function: (field_expression field: (field_identifier) @transition.field)
   arguments: (arguments . (_) @transition.to .)) @transition
 (#match? @transition.field "^set_\\w*(status|state|stage|phase)$"))
