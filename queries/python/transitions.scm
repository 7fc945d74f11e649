; `order.status = …`, but not the status of an HTTP response.
((assignment
   left: (attribute object: (_) @_object attribute: (identifier) @transition.field)
   right: (_) @transition.to) @transition
 (#match? @transition.field "(^|_)(status|state|stage|phase|STATUS|STATE)$|(Status|State|Stage|Phase)$")
 (#not-match? @transition.field "^(http|response)_?[Ss]")
 (#not-match? @_object "(^|\\.)(res|resp|response|err|error|exc|e)$"))

; `order.set_status(…)`
((call
   function: (attribute object: (_) @_object attribute: (identifier) @transition.field)
   arguments: (argument_list . (_) @transition.to .)) @transition
 (#match? @transition.field "^set_([a-z_]+_)?(status|state|stage|phase)$")
 (#not-match? @_object "(^|\\.)(res|resp|response|span)$")
 (#not-match? @transition.to "^[{0-9]"))
