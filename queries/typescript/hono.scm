; imports: hono, @hono
; Hono, also through its OpenAPI wrapper.

((program) @framework
 (#set! from "hono @hono/zod-openapi") (#set! apps "Hono OpenAPIHono") (#set! names "app")
 (#set! join "trim"))

((call_expression
   function: [(member_expression property: (property_identifier) @_name) (subscript_expression)]) @route
 (#any-of? @_name "get" "post" "put" "patch" "delete" "head" "options" "all")
 (#set! path "0?") (#set! middleware "1..last") (#set! handler "last") (#set! path-from "previous"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @route
 (#eq? @_name "on")
 (#set! methods "0") (#set! path "1") (#set! middleware "2..last") (#set! handler "last"))

; app.openapi(createRoute({ method, path }), handler)
((call_expression function: (member_expression property: (property_identifier) @_name)) @route
 (#eq? @_name "openapi")
 (#set! methods "method") (#set! path "path") (#set! middleware "middleware") (#set! handler "1"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @mount
 (#eq? @_name "route")
 (#set! path "0") (#set! target "1"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @group
 (#eq? @_name "basePath")
 (#set! path "0"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @middleware
 (#eq? @_name "use")
 (#set! path "0?") (#set! middleware "1..") (#set! covers "later"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @errors
 (#eq? @_name "onError")
 (#set! handler "0"))
