; imports: actix_web, actix-web, paperclip, apistos
; Actix Web, also through paperclip, apistos and utoipa-actix-web.

((source_file) @framework
 (#set! from "actix_web paperclip.actix apistos utoipa_actix_web") (#set! apps "App.new") (#set! types "App Scope ServiceConfig")
 (#set! join "concat"))

((call_expression
   function: [(identifier) @_name
              (scoped_identifier name: (identifier) @_name)
              (field_expression field: (field_identifier) @_name)]) @group
 (#any-of? @_name "scope" "resource")
 (#set! from "actix_web paperclip.actix apistos utoipa_actix_web") (#set! makes "router") (#set! path "0"))

; web::get().to(handler) has no path until `route` mounts it.
((call_expression function: [(identifier) @_name (scoped_identifier name: (identifier) @_name)]) @group
 (#any-of? @_name "get" "post" "put" "patch" "delete" "head" "options" "route" "method")
 (#set! from "actix_web paperclip.actix apistos") (#set! methods "0"))

((call_expression
   function: [(identifier) @_name
              (scoped_identifier name: (identifier) @_name)
              (field_expression field: (field_identifier) @_name)]) @route
 (#any-of? @_name "to" "get" "post" "put" "patch" "delete" "head" "options")
 (#set! from "actix_web.web.to paperclip.actix.web.to apistos.web.to") (#set! handler "0"))

((call_expression function: (field_expression field: (field_identifier) @_name)) @option
 (#any-of? @_name "method" "guard")
 (#set! methods "0"))

((call_expression function: (field_expression field: (field_identifier) @_name)) @mount
 (#any-of? @_name "route" "service")
 (#set! path "0?") (#set! target "1"))

((call_expression function: (field_expression field: (field_identifier) @_name)) @group
 (#eq? @_name "configure")
 (#set! callback "0") (#set! returns "receiver"))

((call_expression function: (field_expression field: (field_identifier) @_name)) @middleware
 (#any-of? @_name "wrap" "wrap_fn")
 (#set! middleware "0") (#set! covers "around"))

((attribute [(identifier) @_name (scoped_identifier name: (identifier) @_name)]) @route
 (#any-of? @_name "get" "post" "put" "patch" "delete" "head" "options" "route")
 (#set! on "declaration") (#set! from "actix_web actix_web_codegen actix_web_codegen_const_routes paperclip.actix") (#set! unqualified "true")
 (#set! path "0") (#set! path-expression "path") (#set! middleware-expression "wrap") (#set! methods "method") (#set! unregistered "keep"))
