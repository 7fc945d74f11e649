; `order.status = …`, but not the status of an HTTP response, nor the state of a component.
((assignment_expression
   left: (member_expression object: (_) @_object property: (_) @transition.field)
   right: (_) @transition.to) @transition
 (#match? @transition.field "(^|[_#])(status|state|stage|phase|STATUS|STATE)$|(Status|State|Stage|Phase)$")
 (#not-match? @transition.field "^(http|response|ready)_?[Ss]")
 (#not-match? @_object "(^|\\.)(res|resp|response|reply|ctx|set|err|error|e)$"))

; `order.setStatus(…)`
((call_expression
   function: (member_expression object: (_) @_object property: (_) @transition.field)
   arguments: (arguments . (_) @transition.to .)) @transition
 (#match? @transition.field "^set([A-Z][A-Za-z]*)?(Status|Stage|Phase|State)$")
 (#not-match? @_object "(^|\\.)(res|resp|response|reply|ctx|span)$")
 (#not-match? @transition.to "^[{(0-9]"))
