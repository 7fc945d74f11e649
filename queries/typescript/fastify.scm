; imports: fastify, @fastify
; Fastify.

((program) @framework
 (#set! from "fastify") (#set! apps "fastify Fastify") (#set! types "FastifyInstance")
 (#set! names "fastify app server instance") (#set! join "trim")
 (#set! stages "* onRequest preParsing preValidation preHandler"))

((call_expression
   function: [(member_expression property: (property_identifier) @_name) (subscript_expression)]) @route
 (#any-of? @_name "get" "post" "put" "patch" "delete" "head" "options" "all")
 (#set! path "0") (#set! middleware "onRequest preParsing preValidation preHandler")
 (#set! handler "handler last") (#set! errors "errorHandler"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @route
 (#eq? @_name "route")
 (#set! methods "method") (#set! path "url path")
 (#set! middleware "onRequest preParsing preValidation preHandler") (#set! handler "handler")
 (#set! errors "errorHandler"))

; A plugin gets a scope of its own.
((call_expression function: (member_expression property: (property_identifier) @_name)) @group
 (#eq? @_name "register")
 (#set! path "prefix") (#set! callback "0") (#set! options "1") (#set! returns "receiver"))

((call_expression
   function: (member_expression property: (property_identifier) @_name)
   arguments: (arguments (string (string_fragment) @_hook))) @middleware
 (#eq? @_name "addHook")
 (#any-of? @_hook "onRequest" "preParsing" "preValidation" "preHandler")
 (#set! middleware "1") (#set! stage-from "0"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @errors
 (#eq? @_name "setErrorHandler")
 (#set! handler "0"))
