; The declarations that the graph lists.
(class_declaration name: (identifier) @definition)
(record_declaration name: (identifier) @definition)
(interface_declaration name: (identifier) @definition)
(annotation_type_declaration name: (identifier) @definition)
(enum_declaration name: (identifier) @definition)
(method_declaration name: (identifier) @definition)
(constructor_declaration name: (identifier) @definition)
(compact_constructor_declaration name: (identifier) @definition)
