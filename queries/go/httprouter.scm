; imports: github.com/julienschmidt/httprouter
; httprouter.

((source_file) @framework
 (#set! from "github.com/julienschmidt/httprouter") (#set! apps "New") (#set! types "Router"))

((selector_expression field: (field_identifier) @_name) @route
 (#any-of? @_name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS")
 (#set! path "0") (#set! handler "1"))

((selector_expression field: (field_identifier) @_name) @route
 (#any-of? @_name "Handle" "Handler" "HandlerFunc")
 (#set! methods "0") (#set! path "1") (#set! handler "2"))
