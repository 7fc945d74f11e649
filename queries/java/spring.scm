; imports: org.springframework
; Spring MVC and WebFlux, with the other entry points of a Spring application.

((program) @framework
 (#set! from "org.springframework"))

([(annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])
  (marker_annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])] @controller
 (#any-of? @_name "Controller" "RestController" "RepositoryRestController"
   "BasePathAwareController")
 (#set! on "declaration") (#set! from "org.springframework"))

; On a class, the path is the prefix of its methods.
([(annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])
  (marker_annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])] @route
 (#any-of? @_name "RequestMapping" "GetMapping" "PostMapping" "PutMapping" "PatchMapping"
   "DeleteMapping")
 (#set! on "declaration") (#set! from "org.springframework") (#set! path "0 value path")
 (#set! methods "method"))

([(annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])
  (marker_annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])] @middleware
 (#any-of? @_name "PreAuthorize" "Secured" "RolesAllowed" "DenyAll" "RequiresAuthentication"
   "RequiresUser" "RequiresRoles" "RequiresPermissions" "SaCheckLogin" "SaCheckRole" "SaCheckPermission")
 (#set! on "declaration"))

([(annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])
  (marker_annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])] @errors
 (#eq? @_name "ExceptionHandler")
 (#set! on "declaration") (#set! from "org.springframework") (#set! classes "0 value exception"))

([(annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])
  (marker_annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])] @errors
 (#any-of? @_name "ControllerAdvice" "RestControllerAdvice")
 (#set! on "declaration") (#set! from "org.springframework") (#set! serves "app"))

; Functional routes: route().GET("/orders", handler).path("/admin", builder -> …)
((method_invocation name: (identifier) @_name) @route
 (#any-of? @_name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS")
 (#set! path "0?") (#set! handler "last"))

((method_invocation name: (identifier) @_name) @group
 (#eq? @_name "path")
 (#set! path "0") (#set! callback "1") (#set! returns "receiver"))

; route(GET("/orders"), handler).andRoute(…), nest(path("/api"), routes)
((method_invocation name: (identifier) @_name) @route
 (#any-of? @_name "route" "andRoute")
 (#set! from "org.springframework.web.reactive.function.server org.springframework.web.servlet.function")
 (#set! makes "app") (#set! predicate "0") (#set! handler "1"))

((method_invocation name: (identifier) @_name) @mount
 (#any-of? @_name "nest" "andNest")
 (#set! from "org.springframework.web.reactive.function.server org.springframework.web.servlet.function")
 (#set! makes "app") (#set! predicate "0") (#set! target "1") (#set! callback "1"))

((method_invocation name: (identifier) @_name) @mount
 (#any-of? @_name "and" "add")
 (#set! target "0"))

((method_invocation name: (identifier) @_name) @middleware
 (#any-of? @_name "filter" "before")
 (#set! middleware "0"))

; The URL rules of Spring Security; see src/entry/frameworks/spring_security.rs.
((method_invocation
   object: (method_invocation name: (identifier) @_matcher)
   name: (identifier) @_name) @option
 (#any-of? @_matcher "requestMatchers" "antMatchers" "mvcMatchers" "pathMatchers" "anyRequest"
   "anyExchange")
 (#any-of? @_name "permitAll" "anonymous" "denyAll" "authenticated" "fullyAuthenticated" "access"
   "hasRole" "hasAnyRole" "hasAuthority" "hasAnyAuthority")
 (#set! on "declaration") (#set! read "spring-security"))

((method_invocation name: (identifier) @_name) @option
 (#eq? @_name "addInterceptor")
 (#set! on "declaration") (#set! read "spring-interceptor"))

([(annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])
  (marker_annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])] @option
 (#eq? @_name "ModelAttribute")
 (#set! on "declaration") (#set! read "before-handlers"))

([(annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])
  (marker_annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])] @entry
 (#eq? @_name "Scheduled")
 (#set! on "declaration") (#set! kind "job") (#set! from "org.springframework"))

([(annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])
  (marker_annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])] @entry
 (#any-of? @_name "KafkaListener" "RabbitListener" "JmsListener" "SqsListener" "StreamListener"
   "EventListener" "TransactionalEventListener" "MessageMapping")
 (#set! on "declaration") (#set! kind "consumer") (#set! name "topics queues destination value 0"))

([(annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])
  (marker_annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])] @entry
 (#any-of? @_name "QueryMapping" "MutationMapping" "SubscriptionMapping" "DgsQuery" "DgsMutation")
 (#set! on "declaration") (#set! kind "graphql") (#set! name "0 value name field"))

([(annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])
  (marker_annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])] @entry
 (#eq? @_name "ShellMethod")
 (#set! on "declaration") (#set! kind "cli") (#set! name "key"))
