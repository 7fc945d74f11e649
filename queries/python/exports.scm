; A name is public unless it starts with one underscore; `__all__` can make that one public too.
((function_definition name: (identifier) @export)
 (#match? @export "^([^_]|__.*__$)"))
((class_definition name: (identifier) @export)
 (#match? @export "^[^_]"))
((module (expression_statement (assignment left: (identifier) @export)))
 (#match? @export "^[^_]"))
((assignment left: (identifier) @_name right: (_ (string (string_content) @export)))
 (#eq? @_name "__all__"))
