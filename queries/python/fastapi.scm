; imports: fastapi, starlette
; FastAPI and Starlette.

((module) @framework
 (#set! from "fastapi starlette fastapi_utils") (#set! apps "FastAPI Starlette")
 (#set! routers "APIRouter Router InferringRouter") (#set! names "app router")
 (#set! path "prefix") (#set! middleware "dependencies middleware") (#set! target "routes")
 (#set! join "concat"))

; The method may also be handed to a helper, which calls it.
([(call function: (attribute attribute: (identifier) @_name)) @route
  (argument_list (attribute attribute: (identifier) @_name) @route)
  (keyword_argument value: (attribute attribute: (identifier) @_name) @route)
  (assignment right: (attribute attribute: (identifier) @_name) @route)]
 (#any-of? @_name "get" "post" "put" "patch" "delete" "head" "options" "api_route" "route"
   "add_api_route" "add_route")
 (#set! path "0 path") (#set! handler "1 endpoint route") (#set! methods "methods")
 (#set! middleware "dependencies") (#set! default "GET"))

((call function: [(identifier) @_name (attribute attribute: (identifier) @_name)]) @route
 (#any-of? @_name "Route" "APIRoute")
 (#set! from "starlette.routing fastapi.routing") (#set! makes "router") (#set! path "0 path")
 (#set! handler "1 endpoint") (#set! methods "methods") (#set! middleware "middleware")
 (#set! default "GET"))

((call function: (attribute attribute: (identifier) @_name)) @mount
 (#eq? @_name "include_router")
 (#set! target "0 router") (#set! path "prefix") (#set! middleware "dependencies"))

((call function: [(identifier) @_name (attribute attribute: (identifier) @_name)]) @mount
 (#any-of? @_name "mount" "Mount")
 (#set! from "starlette.routing fastapi.routing") (#set! makes "router") (#set! path "0 path")
 (#set! target "1 app routes") (#set! middleware "middleware"))

((call function: (attribute attribute: (identifier) @_name)) @middleware
 (#any-of? @_name "add_middleware" "middleware")
 (#set! middleware "0") (#set! covers "around"))

((call function: (attribute attribute: (identifier) @_name)) @errors
 (#any-of? @_name "exception_handler" "add_exception_handler")
 (#set! classes "0") (#set! handler "1 handler"))
