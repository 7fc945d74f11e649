; imports: django, rest_framework, ninja
; Django, its REST framework and Django Ninja.

((module) @framework
 (#set! from "django rest_framework rest_framework_nested rest_framework_extensions ninja")
 (#set! routers "SimpleRouter DefaultRouter ExtendedSimpleRouter ExtendedDefaultRouter NestedSimpleRouter NestedDefaultRouter NinjaAPI Router")
 (#set! middleware "auth") (#set! join "concat"))

((call function: [(identifier) @_name (attribute attribute: (identifier) @_name)]) @route
 (#eq? @_name "path")
 (#set! from "django.urls") (#set! makes "router") (#set! path "0 route") (#set! handler "1 view"))

((call function: [(identifier) @_name (attribute attribute: (identifier) @_name)]) @route
 (#any-of? @_name "re_path" "url")
 (#set! from "django.urls django.conf.urls") (#set! makes "router") (#set! path "0 route")
 (#set! handler "1 view") (#set! syntax "regex"))

((call function: [(identifier) @_name (attribute attribute: (identifier) @_name)]) @mount
 (#eq? @_name "include")
 (#set! from "django.urls django.conf.urls") (#set! target "0"))

((call function: (attribute attribute: (identifier) @_name)) @mount
 (#eq? @_name "register")
 (#set! path "0 prefix") (#set! target "1 viewset") (#set! syntax "regex") (#set! read "viewset"))

; router.registry.extend(other.registry)
((call
   function: (attribute object: (attribute attribute: (identifier) @_list) attribute: (identifier) @_name)) @mount
 (#eq? @_list "registry") (#eq? @_name "extend")
 (#set! target "0"))

((decorator
   [(identifier) @_name
    (attribute attribute: (identifier) @_name)
    (call function: [(identifier) @_name (attribute attribute: (identifier) @_name)])]) @option
 (#any-of? @_name "require_GET" "require_POST" "require_http_methods" "require_safe" "api_view")
 (#set! on "declaration") (#set! methods "0 http_method_names") (#set! default "GET"))

((decorator
   [(identifier) @_name
    (attribute attribute: (identifier) @_name)
    (call function: [(identifier) @_name (attribute attribute: (identifier) @_name)])]) @middleware
 (#eq? @_name "permission_classes")
 (#set! on "declaration") (#set! middleware "0") (#set! applies "permissions"))

((decorator
   [(identifier) @_name
    (attribute attribute: (identifier) @_name)
    (call function: [(identifier) @_name (attribute attribute: (identifier) @_name)])]) @middleware
 (#eq? @_name "method_decorator")
 (#set! on "declaration") (#set! middleware "0") (#set! applies "decorators"))

((decorator
   [(identifier) @_name
    (attribute attribute: (identifier) @_name)
    (call function: [(identifier) @_name (attribute attribute: (identifier) @_name)])]) @middleware
 (#eq? @_name "user_passes_test")
 (#set! on "declaration"))

; Django Ninja
((call function: (attribute attribute: (identifier) @_name)) @route
 (#any-of? @_name "get" "post" "put" "patch" "delete")
 (#set! path "0 path") (#set! middleware "auth"))

((call function: (attribute attribute: (identifier) @_name)) @mount
 (#eq? @_name "add_router")
 (#set! path "0 prefix") (#set! target "1 router") (#set! middleware "auth"))

((call function: (attribute attribute: (identifier) @_name)) @errors
 (#any-of? @_name "exception_handler" "add_exception_handler")
 (#set! classes "0") (#set! handler "1 handler"))
