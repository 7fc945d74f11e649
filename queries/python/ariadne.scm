; imports: ariadne
; GraphQL resolvers of Ariadne.

((call function: (attribute attribute: (identifier) @_name)) @entry
 (#eq? @_name "field")
 (#set! kind "graphql")
 (#set! from "ariadne.QueryType ariadne.MutationType ariadne.SubscriptionType") (#set! name "0"))
