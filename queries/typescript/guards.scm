; node:assert, and the `invariant` of tiny-invariant and its kin.
((call_expression
   function: (_) @_callee
   arguments: (arguments . (_) @guard.holds . (_)? @guard.message)) @guard
 (#any-of? @_callee "assert" "assert.ok" "assert.strict" "invariant")
 (#set! error "AssertionError"))
