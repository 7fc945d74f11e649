; The arguments that libraries take as keys. A literal that reaches one is hidden everywhere.
((call_expression
   function: (scoped_identifier name: (identifier) @_name)
   arguments: (arguments . (_) @secret))
 (#any-of? @_name "from_secret" "from_base64_secret" "new_from_slice"))
