; imports: axum, utoipa_axum, utoipa-axum, aide
; axum, also through utoipa-axum and aide.

((source_file) @framework
 (#set! from "axum utoipa_axum aide")
 (#set! apps "Router.new Router.default OpenApiRouter.new OpenApiRouter.default OpenApiRouter.with_openapi ApiRouter.new")
 (#set! types "Router OpenApiRouter ApiRouter") (#set! join "trim"))

; get(list).post(create) has no path until `route` mounts it.
((call_expression
   function: [(identifier) @_name
              (scoped_identifier name: (identifier) @_name)
              (field_expression field: (field_identifier) @_name)]) @route
 (#any-of? @_name "get" "post" "put" "patch" "delete" "head" "options" "trace" "any" "get_with"
   "post_with" "put_with" "patch_with" "delete_with")
 (#set! from "axum.routing aide.axum.routing") (#set! handler "0"))

((call_expression
   function: [(identifier) @_name
              (scoped_identifier name: (identifier) @_name)
              (field_expression field: (field_identifier) @_name)]) @route
 (#eq? @_name "on")
 (#set! from "axum.routing") (#set! methods "0") (#set! handler "1"))

((call_expression function: (field_expression field: (field_identifier) @_name)) @mount
 (#any-of? @_name "route" "route_with_tsr" "api_route" "api_route_with" "nest" "nest_service"
   "nest_api_service")
 (#set! path "0") (#set! target "1"))

((call_expression function: (field_expression field: (field_identifier) @_name)) @mount
 (#any-of? @_name "merge" "routes" "fallback_service")
 (#set! target "0"))

((call_expression function: (field_expression field: (field_identifier) @_name)) @middleware
 (#any-of? @_name "layer" "route_layer")
 (#set! middleware "0") (#set! covers "earlier"))

; `routes!(handler)` takes the method and the path from this attribute.
((attribute [(identifier) @_name (scoped_identifier name: (identifier) @_name)]) @route
 (#eq? @_name "path")
 (#set! on "declaration") (#set! from "utoipa") (#set! methods "0 method") (#set! path "path"))
