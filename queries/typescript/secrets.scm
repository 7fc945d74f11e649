; The arguments that libraries take as keys. A literal that reaches one is hidden everywhere.
((call_expression
   function: (member_expression object: (identifier) @_library property: (property_identifier) @_name)
   arguments: (arguments . (_) . (_) @secret))
 (#any-of? @_name "verify" "sign" "encode" "decode")
 (#any-of? @_library "jwt" "JWT" "jsonwebtoken" "jws"))

((call_expression
   function: [(identifier) @_name (member_expression property: (property_identifier) @_name)]
   arguments: (arguments . (_) . (_) @secret))
 (#any-of? @_name "createHmac" "createCipheriv" "createDecipheriv" "jwtVerify" "HmacSHA256"))

((call_expression function: (identifier) @_name arguments: (arguments . (_) @secret))
 (#any-of? @_name "cookieParser" "createSecretKey"))
