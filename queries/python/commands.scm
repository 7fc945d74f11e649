; imports: click, typer, flask, argparse
; Commands of Click, Typer, Flask and argparse.

((call function: (attribute attribute: (identifier) @_name)) @entry
 (#eq? @_name "set_defaults")
 (#set! kind "cli") (#set! from "argparse") (#set! handler "func handler command")
 (#set! named-by "add_parser"))

((decorator
   [(identifier) @_name
    (attribute attribute: (identifier) @_name)
    (call function: [(identifier) @_name (attribute attribute: (identifier) @_name)])]) @entry
 (#eq? @_name "command")
 (#set! kind "cli") (#set! from "click typer flask rich_click") (#set! name "0 name"))
