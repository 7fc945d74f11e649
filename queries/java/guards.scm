; The `assert` statement.
((assert_statement . (_) @guard.holds . (_)? @guard.message) @guard
 (#set! error "AssertionError"))

; Guava's Preconditions and the JDK's Objects, whose names are distinct enough for a static import.
((method_invocation
   name: (identifier) @_name
   arguments: (argument_list . (_) @guard.holds . (_)? @guard.message)) @guard
 (#eq? @_name "checkArgument")
 (#set! error "IllegalArgumentException"))

((method_invocation
   name: (identifier) @_name
   arguments: (argument_list . (_) @guard.holds . (_)? @guard.message)) @guard
 (#match? @guard "^(checkState|[\\w.]*(Preconditions|Assert|Validate)\\s*\\.)")
 (#any-of? @_name "checkState" "state" "validState")
 (#set! error "IllegalStateException"))

((method_invocation
   name: (identifier) @_name
   arguments: (argument_list . (_) @guard.present . (_)? @guard.message)) @guard
 (#any-of? @_name "checkNotNull" "requireNonNull")
 (#set! error "NullPointerException"))

; Spring's Assert and Apache Commons' Validate.
((method_invocation
   object: (identifier) @_class
   name: (identifier) @_name
   arguments: (argument_list . (_) @guard.holds . (_)? @guard.message)) @guard
 (#any-of? @_class "Assert" "Validate")
 (#eq? @_name "isTrue")
 (#set! error "IllegalArgumentException"))

((method_invocation
   object: (identifier) @_class
   name: (identifier) @_name
   arguments: (argument_list . (_) @guard.present . (_)? @guard.message)) @guard
 (#match? @guard "^(Assert|Validate\\s*\\.not(Empty|Blank))")
 (#any-of? @_class "Assert" "Validate")
 (#any-of? @_name "notNull" "notEmpty" "notBlank" "hasText" "hasLength")
 (#set! error "IllegalArgumentException"))

((method_invocation
   object: (identifier) @_class
   name: (identifier) @_name
   arguments: (argument_list . (_) @guard.present . (_)? @guard.message)) @guard
 (#eq? @_class "Validate")
 (#eq? @_name "notNull")
 (#set! error "NullPointerException"))
