; this.status = SHIPPED, or status = SHIPPED
((assignment_expression
   left: [(identifier) @transition.field (field_access field: (identifier) @transition.field)]
   operator: "="
   right: (_) @transition.to) @transition
 (#match? @transition.field "(?i)(status|state|stage|phase)$"))

; order.setStatus(SHIPPED)
((method_invocation
   name: (identifier) @transition.field
   arguments: (argument_list . (_) @transition.to .)) @transition
 (#match? @transition.field "^set\\w*(Status|State|Stage|Phase)$"))
