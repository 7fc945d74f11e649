; order.Status = Shipped
((assignment_statement
   left: (expression_list . (selector_expression field: (field_identifier) @transition.field) .)
   operator: "="
   right: (expression_list . (_) @transition.to .)) @transition
 (#match? @transition.field "(?i)(status|state|stage|phase)$"))

; order.SetStatus(Shipped)
((call_expression
   function: (selector_expression field: (field_identifier) @transition.field)
   arguments: (argument_list . (_) @transition.to .)) @transition
 (#match? @transition.field "^[sS]et\\w*(Status|State|Stage|Phase)$"))
