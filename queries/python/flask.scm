; imports: flask, quart, flask_restful, flask_restx, flask_restplus, flask_smorest, apiflask
; Flask and Quart, with Flask-RESTful, flask-restx and flask-smorest.

((module) @framework
 (#set! from "flask quart flask_smorest apiflask flask_restful flask_restx flask_restplus")
 (#set! apps "Flask Quart APIFlask") (#set! routers "Blueprint APIBlueprint Api")
 (#set! names "app bp blueprint") (#set! path "url_prefix prefix") (#set! parent "app 0")
 (#set! middleware "decorators") (#set! stages "url_value_preprocessor before_request *"))

; The method may also be handed to a helper, which calls it.
([(call function: (attribute attribute: (identifier) @_name)) @route
  (argument_list (attribute attribute: (identifier) @_name) @route)
  (keyword_argument value: (attribute attribute: (identifier) @_name) @route)
  (assignment right: (attribute attribute: (identifier) @_name) @route)]
 (#any-of? @_name "route" "get" "post" "put" "patch" "delete")
 (#set! path "0.. rule") (#set! methods "methods") (#set! default "GET"))

((call function: (attribute attribute: (identifier) @_name)) @route
 (#eq? @_name "add_url_rule")
 (#set! path "0 rule") (#set! handler "view_func 2") (#set! methods "methods")
 (#set! default "GET"))

((call function: (attribute attribute: (identifier) @_name)) @route
 (#eq? @_name "add_resource")
 (#set! handler "0") (#set! path "1..") (#set! methods "methods"))

((call function: (attribute attribute: (identifier) @_name)) @mount
 (#eq? @_name "register_blueprint")
 (#set! target "0 blueprint") (#set! path "url_prefix") (#set! nesting "replace"))

((call function: (attribute attribute: (identifier) @_name)) @mount
 (#eq? @_name "add_namespace")
 (#set! target "0 ns") (#set! path "1 path") (#set! nesting "replace"))

; A namespace without a path is at its name.
((call function: [(identifier) @_name (attribute attribute: (identifier) @_name)]) @group
 (#any-of? @_name "Namespace" "namespace")
 (#set! from "flask_restx flask_restplus") (#set! makes "router") (#set! path "path 0 name")
 (#set! middleware "decorators"))

((call function: (attribute attribute: (identifier) @_name)) @option
 (#eq? @_name "init_app")
 (#set! parent "0 app"))

([(decorator (attribute attribute: (identifier) @_name))
  (call function: (attribute attribute: (identifier) @_name))] @middleware
 (#eq? @_name "before_request")
 (#set! middleware "0") (#set! stage "before_request"))

([(decorator (attribute attribute: (identifier) @_name))
  (call function: (attribute attribute: (identifier) @_name))] @middleware
 (#eq? @_name "before_app_request")
 (#set! middleware "0") (#set! stage "before_request") (#set! serves "app"))

([(decorator (attribute attribute: (identifier) @_name))
  (call function: (attribute attribute: (identifier) @_name))] @middleware
 (#eq? @_name "url_value_preprocessor")
 (#set! middleware "0") (#set! stage "url_value_preprocessor"))

([(decorator (attribute attribute: (identifier) @_name))
  (call function: (attribute attribute: (identifier) @_name))] @middleware
 (#eq? @_name "app_url_value_preprocessor")
 (#set! middleware "0") (#set! stage "url_value_preprocessor") (#set! serves "app"))

((call function: (attribute attribute: (identifier) @_name)) @errors
 (#any-of? @_name "errorhandler" "register_error_handler")
 (#set! classes "0") (#set! handler "1"))

((call function: (attribute attribute: (identifier) @_name)) @errors
 (#eq? @_name "app_errorhandler")
 (#set! classes "0") (#set! handler "1") (#set! serves "app"))
