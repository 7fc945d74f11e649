; The arguments that libraries take as keys. A literal that reaches one is hidden everywhere.
((call
   function: (attribute object: (identifier) @_library attribute: (identifier) @_name)
   arguments: (argument_list . (_) . (_) @secret))
 (#eq? @_library "jwt")
 (#any-of? @_name "encode" "decode"))

((call
   function: (attribute object: (identifier) @_library)
   arguments: (argument_list (keyword_argument name: (identifier) @_key value: (_) @secret)))
 (#any-of? @_library "jwt" "hmac")
 (#eq? @_key "key"))

((call
   function: (attribute object: (identifier) @_library attribute: (identifier) @_name)
   arguments: (argument_list . (_) @secret))
 (#any-of? @_library "hmac" "AES")
 (#any-of? @_name "new" "digest"))

((call function: (identifier) @_name arguments: (argument_list . (_) @secret))
 (#any-of? @_name "Fernet" "URLSafeSerializer" "URLSafeTimedSerializer" "TimestampSigner"))
