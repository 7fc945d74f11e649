; imports: commander, yargs, cac
; Commands of Commander, cac and yargs.

; program.command("sync <folder>").action(sync)
((call_expression function: (member_expression property: (property_identifier) @_name)) @entry
 (#eq? @_name "action")
 (#set! kind "cli") (#set! from "commander @commander-js cac") (#set! handler "0")
 (#set! named-by "command"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @entry
 (#eq? @_name "command")
 (#set! kind "cli") (#set! from "yargs") (#set! name "command 0") (#set! handler "handler 3"))
