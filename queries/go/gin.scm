; imports: github.com/gin-gonic/gin
; Gin.

((source_file) @framework
 (#set! from "github.com/gin-gonic/gin") (#set! apps "New Default Engine")
 (#set! types "RouterGroup IRouter IRoutes"))

((selector_expression field: (field_identifier) @_name) @route
 (#any-of? @_name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS" "Any")
 (#set! path "0") (#set! middleware "1..last") (#set! handler "last"))

((selector_expression field: (field_identifier) @_name) @route
 (#any-of? @_name "Handle" "Match")
 (#set! methods "0") (#set! path "1") (#set! middleware "2..last") (#set! handler "last"))

((call_expression function: (selector_expression field: (field_identifier) @_name)) @group
 (#eq? @_name "Group")
 (#set! path "0") (#set! middleware "1.."))

((call_expression function: (selector_expression field: (field_identifier) @_name)) @middleware
 (#eq? @_name "Use")
 (#set! middleware "0..") (#set! covers "later"))
