; Any form of `pub` lets a name be used outside its file.
(function_item (visibility_modifier) name: (identifier) @export)
(struct_item (visibility_modifier) name: (type_identifier) @export)
(union_item (visibility_modifier) name: (type_identifier) @export)
(enum_item (visibility_modifier) name: (type_identifier) @export)
(trait_item (visibility_modifier) name: (type_identifier) @export)
(type_item (visibility_modifier) name: (type_identifier) @export)
(const_item (visibility_modifier) name: (identifier) @export)
(static_item (visibility_modifier) name: (identifier) @export)
(mod_item (visibility_modifier) name: (identifier) @export)

; The methods of a trait are as visible as the trait.
(trait_item
  (visibility_modifier)
  body: (declaration_list
    [(function_item name: (identifier) @export) (function_signature_item name: (identifier) @export)]))
