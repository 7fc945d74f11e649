; imports: rocket
; Rocket.

((source_file) @framework
 (#set! from "rocket") (#set! apps "build custom ignite") (#set! types "Rocket")
 (#set! join "trim"))

((call_expression function: (field_expression field: (field_identifier) @_name)) @mount
 (#eq? @_name "mount")
 (#set! path "0") (#set! target "1"))

((attribute [(identifier) @_name (scoped_identifier name: (identifier) @_name)]) @route
 (#any-of? @_name "get" "post" "put" "patch" "delete" "head" "options" "route")
 (#set! on "declaration") (#set! from "rocket rocket_codegen") (#set! unqualified "true") (#set! path "uri 0")
 (#set! methods "method") (#set! unregistered "keep"))

((call_expression function: (field_expression field: (field_identifier) @_name)) @errors
 (#eq? @_name "register")
 (#set! path "0?") (#set! handler "1"))

((attribute [(identifier) @_name (scoped_identifier name: (identifier) @_name)]) @errors
 (#eq? @_name "catch")
 (#set! on "declaration") (#set! from "rocket rocket_codegen") (#set! unqualified "true")
 (#set! status "0"))
