; imports: github.com/labstack/echo
; Echo, which only concatenates paths.

((source_file) @framework
 (#set! from "github.com/labstack/echo") (#set! apps "New NewWithConfig Echo")
 (#set! types "Group") (#set! error-field "HTTPErrorHandler") (#set! join "concat"))

((selector_expression field: (field_identifier) @_name) @route
 (#any-of? @_name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS" "CONNECT" "TRACE" "Any")
 (#set! path "0") (#set! handler "1") (#set! middleware "2.."))

((selector_expression field: (field_identifier) @_name) @route
 (#any-of? @_name "Add" "Match")
 (#set! methods "0") (#set! path "1") (#set! handler "2") (#set! middleware "3.."))

((call_expression function: (selector_expression field: (field_identifier) @_name)) @group
 (#eq? @_name "Group")
 (#set! path "0") (#set! middleware "1.."))

((call_expression function: (selector_expression field: (field_identifier) @_name)) @middleware
 (#any-of? @_name "Use" "Pre")
 (#set! middleware "0..") (#set! covers "later"))
