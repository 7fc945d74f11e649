; The declarations that the graph lists.
(function_declaration name: (identifier) @definition)
(method_declaration name: (field_identifier) @definition)
(method_elem name: (field_identifier) @definition)
(type_spec name: (type_identifier) @definition)
(type_alias name: (type_identifier) @definition)
(var_spec name: (identifier) @definition value: (expression_list (func_literal)))
