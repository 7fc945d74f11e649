; The arguments that libraries take as keys. A literal that reaches one is hidden everywhere.
((method_invocation name: (identifier) @_name arguments: (argument_list (_) @secret .))
 (#any-of? @_name "HMAC256" "HMAC384" "HMAC512" "setSigningKey" "signWith" "hmacShaKeyFor"))

((object_creation_expression type: (type_identifier) @_name arguments: (argument_list . (_) @secret))
 (#any-of? @_name "SecretKeySpec" "MACSigner" "MACVerifier"))
