; imports: type-graphql
; TypeGraphQL resolvers.

((decorator (call_expression function: (identifier) @_name)) @entry
 (#any-of? @_name "Query" "Mutation" "Subscription")
 (#set! on "declaration") (#set! kind "graphql") (#set! from "type-graphql") (#set! name "name"))

((decorator (call_expression function: (identifier) @_name)) @middleware
 (#eq? @_name "Authorized")
 (#set! on "declaration") (#set! from "type-graphql"))
