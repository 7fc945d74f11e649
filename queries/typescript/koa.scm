; imports: koa, @koa/router
; Koa with its router.

((program) @framework
 (#set! from "koa koa-router @koa/router") (#set! apps "koa")
 (#set! routers "@koa/router koa-router Router") (#set! names "router") (#set! path "prefix")
 (#set! join "trim"))

((call_expression
   function: [(member_expression property: (property_identifier) @_name) (subscript_expression)]) @route
 (#any-of? @_name "get" "post" "put" "patch" "delete" "head" "options" "all" "del")
 (#set! path "0?") (#set! middleware "1..last") (#set! handler "last"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @middleware
 (#eq? @_name "use")
 (#set! path "0?") (#set! middleware "1..") (#set! covers "later"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @route
 (#eq? @_name "register")
 (#set! path "0") (#set! methods "1") (#set! handler "2"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @option
 (#eq? @_name "prefix")
 (#set! path "0"))

; koa-mount
((call_expression function: [(identifier) @_name (member_expression property: (_) @_name)]) @mount
 (#eq? @_name "mount")
 (#set! from "koa-mount") (#set! path "0?") (#set! target "1"))
