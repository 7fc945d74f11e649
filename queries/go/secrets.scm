; The arguments that libraries take as keys. A literal that reaches one is hidden everywhere.
((call_expression
   function: (selector_expression field: (field_identifier) @_name)
   arguments: (argument_list . (_) @secret))
 (#any-of? @_name "SignedString" "NewCookieStore" "NewCipher"))

((call_expression
   function: (selector_expression operand: (identifier) @_package field: (field_identifier) @_name)
   arguments: (argument_list . (_) . (_) @secret))
 (#any-of? @_package "hmac" "jwtauth")
 (#eq? @_name "New"))
