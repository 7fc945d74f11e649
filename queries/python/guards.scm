; The `assert` statement.
((assert_statement . (_) @guard.holds . (_)? @guard.message) @guard
 (#set! error "AssertionError"))
