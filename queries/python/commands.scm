; imports: click, typer, flask
; Commands of Click, Typer and Flask.

((decorator
   [(identifier) @_name
    (attribute attribute: (identifier) @_name)
    (call function: [(identifier) @_name (attribute attribute: (identifier) @_name)])]) @entry
 (#eq? @_name "command")
 (#set! kind "cli") (#set! from "click typer flask rich_click") (#set! name "0 name"))

; A group takes further commands.
((decorator
   [(identifier) @_name
    (attribute attribute: (identifier) @_name)
    (call function: [(identifier) @_name (attribute attribute: (identifier) @_name)])]) @entry
 (#eq? @_name "group")
 (#set! from "click typer flask rich_click"))
