; imports: github.com/gorilla/mux
; gorilla/mux, where each call of a chain narrows a route.

((source_file) @framework
 (#set! from "github.com/gorilla/mux") (#set! apps "NewRouter") (#set! types "Router Route")
 (#set! join "concat"))

((selector_expression field: (field_identifier) @_name) @route
 (#any-of? @_name "Handle" "HandleFunc")
 (#set! path "0") (#set! handler "1") (#set! returns "route") (#set! nesting "absolute"))

((selector_expression field: (field_identifier) @_name) @route
 (#any-of? @_name "Handler" "HandlerFunc")
 (#set! handler "0") (#set! returns "route") (#set! nesting "absolute"))

((call_expression function: (selector_expression field: (field_identifier) @_name)) @group
 (#any-of? @_name "Path" "PathPrefix")
 (#set! path "0"))

((call_expression function: (selector_expression field: (field_identifier) @_name)) @group
 (#eq? @_name "Methods")
 (#set! methods "0.."))

((call_expression function: (selector_expression field: (field_identifier) @_name)) @group
 (#any-of? @_name "NewRoute" "Subrouter" "Name" "Host" "Schemes" "Headers" "Queries"
   "MatcherFunc"))

((call_expression function: (selector_expression field: (field_identifier) @_name)) @middleware
 (#eq? @_name "Use")
 (#set! middleware "0.."))
