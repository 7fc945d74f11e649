; imports: javax.ws.rs, jakarta.ws.rs
; JAX-RS, as in Jersey, RESTEasy, Quarkus and Dropwizard.

; On a method, this is the path of its verbs, or of a sub-resource if it has none.
([(annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])
  (marker_annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])] @controller
 (#eq? @_name "Path")
 (#set! on "declaration") (#set! from "javax.ws.rs jakarta.ws.rs") (#set! path "0 value"))

([(annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])
  (marker_annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])] @route
 (#any-of? @_name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS")
 (#set! on "declaration") (#set! from "javax.ws.rs jakarta.ws.rs"))

; On an annotation of the project's own, which is then a verb.
((annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)]) @route
 (#eq? @_name "HttpMethod")
 (#set! on "declaration") (#set! from "javax.ws.rs jakarta.ws.rs") (#set! methods "0 value"))

([(annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])
  (marker_annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])] @option
 (#eq? @_name "ApplicationPath")
 (#set! on "declaration") (#set! from "javax.ws.rs jakarta.ws.rs") (#set! path "0 value"))

([(annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])
  (marker_annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])] @middleware
 (#any-of? @_name "RolesAllowed" "DenyAll" "Authenticated" "PermissionsAllowed")
 (#set! on "declaration"))

([(annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])
  (marker_annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])] @errors
 (#any-of? @_name "Provider" "ServerExceptionMapper")
 (#set! on "declaration") (#set! serves "app"))
