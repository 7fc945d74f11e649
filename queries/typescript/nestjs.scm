; imports: @nestjs
; NestJS. Patterns with `read "nest"` are also read by src/entry/frameworks/nest.rs.

((program) @framework
 (#set! from "@nestjs") (#set! apps "create")
 (#set! types "INestApplication NestExpressApplication NestFastifyApplication") (#set! join "trim")
 (#set! stages "* guard interceptor pipe") (#set! catches "last"))

; These decorators are matched as calls, since `applyDecorators` may compose them.
((call_expression function: (identifier) @_name) @controller
 (#eq? @_name "Controller")
 (#set! on "declaration") (#set! from "@nestjs") (#set! path "path 0"))

((call_expression function: (identifier) @_name) @route
 (#any-of? @_name "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "All" "Sse")
 (#set! on "declaration") (#set! from "@nestjs") (#set! path "0") (#set! default "GET"))

((call_expression function: (identifier) @_name) @middleware
 (#eq? @_name "UseGuards")
 (#set! on "declaration") (#set! from "@nestjs") (#set! middleware "0..") (#set! stage "guard"))

((call_expression function: (identifier) @_name) @middleware
 (#eq? @_name "UseInterceptors")
 (#set! on "declaration") (#set! from "@nestjs") (#set! middleware "0..") (#set! stage "interceptor"))

((call_expression function: (identifier) @_name) @middleware
 (#eq? @_name "UsePipes")
 (#set! on "declaration") (#set! from "@nestjs") (#set! middleware "0..") (#set! stage "pipe"))

((call_expression function: (identifier) @_name) @errors
 (#any-of? @_name "UseFilters" "Catch")
 (#set! on "declaration") (#set! from "@nestjs") (#set! handler "0..") (#set! classes "0.."))

((decorator (call_expression function: (identifier) @_name)) @option
 (#eq? @_name "Module")
 (#set! on "declaration") (#set! read "nest"))

((call_expression function: [(identifier) @_name (member_expression property: (_) @_name)]) @option
 (#eq? @_name "registerAs")
 (#set! on "declaration") (#set! read "settings"))

((call_expression function: (member_expression object: (identifier) @_module property: (_) @_name)) @option
 (#eq? @_module "ConfigModule") (#eq? @_name "forRoot")
 (#set! on "declaration") (#set! read "settings"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @option
 (#eq? @_name "setGlobalPrefix")
 (#set! path "0") (#set! read "nest"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @option
 (#any-of? @_name "enableVersioning" "forRoutes")
 (#set! on "declaration") (#set! read "nest"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @middleware
 (#eq? @_name "use")
 (#set! path "0?") (#set! middleware "1.."))

((call_expression function: (member_expression property: (property_identifier) @_name)) @middleware
 (#eq? @_name "useGlobalGuards")
 (#set! middleware "0..") (#set! stage "guard"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @middleware
 (#eq? @_name "useGlobalInterceptors")
 (#set! middleware "0..") (#set! stage "interceptor"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @middleware
 (#eq? @_name "useGlobalPipes")
 (#set! middleware "0..") (#set! stage "pipe"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @errors
 (#eq? @_name "useGlobalFilters")
 (#set! handler "0.."))

((decorator (call_expression function: (identifier) @_name)) @entry
 (#any-of? @_name "Query" "Mutation" "Subscription")
 (#set! on "declaration") (#set! kind "graphql") (#set! from "@nestjs/graphql")
 (#set! name "name 0"))

((decorator (call_expression function: (identifier) @_name)) @entry
 (#any-of? @_name "Cron" "Interval" "Timeout")
 (#set! on "declaration") (#set! kind "job") (#set! from "@nestjs/schedule") (#set! name "name"))

((decorator (call_expression function: (identifier) @_name)) @entry
 (#any-of? @_name "MessagePattern" "EventPattern" "OnEvent" "Process" "Processor"
   "SubscribeMessage" "EventsHandler")
 (#set! on "declaration") (#set! kind "consumer") (#set! from "@nestjs") (#set! name "name 0")
 (#set! method "process handle"))

((decorator (call_expression function: (identifier) @_name)) @entry
 (#any-of? @_name "GrpcMethod" "GrpcStreamMethod")
 (#set! on "declaration") (#set! kind "rpc") (#set! from "@nestjs") (#set! name "1"))
