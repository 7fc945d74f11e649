; What a file or namespace exports where it declares it. Lowering adds `export { a }` and CommonJS.
(export_statement declaration: (_ name: (_) @export))
(export_statement declaration: (lexical_declaration (variable_declarator name: (_) @export)))
