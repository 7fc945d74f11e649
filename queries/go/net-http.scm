; imports: net/http
; The standard library's ServeMux.

((source_file) @framework
 (#set! from "net/http") (#set! apps "NewServeMux ServeMux"))

; A mux inside another sees the whole path, unless StripPrefix stands between them.
((selector_expression field: (field_identifier) @_name) @route
 (#any-of? @_name "Handle" "HandleFunc")
 (#set! from "net/http") (#set! makes "app") (#set! path "0") (#set! handler "1")
 (#set! nesting "absolute"))

((selector_expression field: (field_identifier) @_name) @route
 (#eq? @_name "StripPrefix")
 (#set! from "net/http") (#set! path "0") (#set! handler "1"))

; What a server is given may wrap a router in middleware.
((call_expression function: (selector_expression field: (field_identifier) @_name)) @mount
 (#any-of? @_name "ListenAndServe" "ListenAndServeTLS" "Serve")
 (#set! from "net/http") (#set! makes "app") (#set! target "last"))

((composite_literal type: (qualified_type name: (type_identifier) @_name)) @mount
 (#eq? @_name "Server")
 (#set! from "net/http") (#set! makes "app") (#set! target "Handler"))
