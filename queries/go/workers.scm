; imports: github.com/robfig/cron, github.com/hibiken/asynq, github.com/nats-io/nats.go
; Scheduled jobs and consumers of messages.

((call_expression function: (selector_expression field: (field_identifier) @_name)) @entry
 (#any-of? @_name "AddFunc" "AddJob")
 (#set! kind "job") (#set! from "github.com/robfig/cron") (#set! handler "1"))

((call_expression function: (selector_expression field: (field_identifier) @_name)) @entry
 (#any-of? @_name "Handle" "HandleFunc" "Subscribe" "QueueSubscribe")
 (#set! kind "consumer") (#set! from "github.com/hibiken/asynq github.com/nats-io/nats.go")
 (#set! name "0") (#set! handler "last"))
