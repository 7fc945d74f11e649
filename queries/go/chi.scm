; imports: github.com/go-chi/chi
; chi.

((source_file) @framework
 (#set! from "github.com/go-chi/chi") (#set! apps "NewRouter NewMux") (#set! types "Router Mux")
 (#set! join "trim"))

((selector_expression field: (field_identifier) @_name) @route
 (#any-of? @_name "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "Connect" "Trace" "Handle"
   "HandleFunc")
 (#set! path "0") (#set! handler "1") (#set! nesting "absolute"))

((selector_expression field: (field_identifier) @_name) @route
 (#any-of? @_name "Method" "MethodFunc")
 (#set! methods "0") (#set! path "1") (#set! handler "2"))

((call_expression function: (selector_expression field: (field_identifier) @_name)) @group
 (#any-of? @_name "Route" "Group")
 (#set! path "0?") (#set! callback "1"))

((call_expression function: (selector_expression field: (field_identifier) @_name)) @group
 (#eq? @_name "With")
 (#set! middleware "0.."))

((call_expression function: (selector_expression field: (field_identifier) @_name)) @mount
 (#eq? @_name "Mount")
 (#set! path "0") (#set! target "1"))

((call_expression function: (selector_expression field: (field_identifier) @_name)) @middleware
 (#eq? @_name "Use")
 (#set! middleware "0.."))
