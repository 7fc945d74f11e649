; imports: github.com/gofiber/fiber
; Fiber.

((source_file) @framework
 (#set! from "github.com/gofiber/fiber") (#set! apps "New App") (#set! types "Router Group")
 (#set! errors "ErrorHandler") (#set! join "trim"))

((selector_expression field: (field_identifier) @_name) @route
 (#any-of? @_name "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "Connect" "Trace" "All")
 (#set! path "0?") (#set! middleware "1..last") (#set! handler "last"))

((selector_expression field: (field_identifier) @_name) @route
 (#eq? @_name "Add")
 (#set! methods "0") (#set! path "1") (#set! middleware "2..last") (#set! handler "last"))

((call_expression function: (selector_expression field: (field_identifier) @_name)) @group
 (#eq? @_name "Group")
 (#set! path "0") (#set! middleware "1.."))

((call_expression function: (selector_expression field: (field_identifier) @_name)) @group
 (#any-of? @_name "Route" "RouteChain")
 (#set! path "0") (#set! callback "1"))

((call_expression function: (selector_expression field: (field_identifier) @_name)) @mount
 (#eq? @_name "Mount")
 (#set! path "0") (#set! target "1"))

((call_expression function: (selector_expression field: (field_identifier) @_name)) @middleware
 (#eq? @_name "Use")
 (#set! path "0?") (#set! middleware "1..") (#set! covers "later"))
