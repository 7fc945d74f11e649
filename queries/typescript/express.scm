; imports: express
; Express.

((program) @framework
 (#set! passes "through") (#set! from "express express-promise-router express-serve-static-core ultimate-express")
 (#set! apps "express ultimate-express Express Application")
 (#set! routers "Router express-promise-router") (#set! types "IRouter")
 (#set! names "app router server") (#set! join "trim"))

; router.get("/orders", auth, list), router.route("/orders").get(list), router[method](…)
((call_expression
   function: [(member_expression property: (property_identifier) @_name) (subscript_expression)]) @route
 (#any-of? @_name "get" "post" "put" "patch" "delete" "head" "options" "all" "del")
 (#set! path "0?") (#set! middleware "1..last") (#set! handler "last"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @group
 (#eq? @_name "route")
 (#set! path "0"))

; A router among the arguments is mounted, and a function of four parameters handles errors.
((call_expression function: (member_expression property: (property_identifier) @_name)) @middleware
 (#eq? @_name "use")
 (#set! path "0?") (#set! middleware "1..") (#set! covers "later") (#set! error-arity "4"))
