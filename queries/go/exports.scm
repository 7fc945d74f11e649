; A name is exported if it starts with a capital.
([(function_declaration name: (identifier) @export)
  (method_declaration name: (field_identifier) @export)
  (method_elem name: (field_identifier) @export)
  (type_spec name: (type_identifier) @export)
  (type_alias name: (type_identifier) @export)
  (var_spec name: (identifier) @export)
  (const_spec name: (identifier) @export)]
 (#match? @export "^\\p{Lu}"))
