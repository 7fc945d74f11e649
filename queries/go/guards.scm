; Go has no assertion of its own: a check is an `if` that returns an error. These are the
; assertions of libraries, which panic.
((call_expression
   function: (selector_expression operand: (identifier) @_package field: (field_identifier) @_name)
   arguments: (argument_list . (_) @guard.holds . (_)? @guard.message)) @guard
 (#eq? @_package "lo")
 (#any-of? @_name "Assert" "Assertf")
 (#set! error "panic"))
