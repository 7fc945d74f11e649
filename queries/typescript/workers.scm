; imports: node-cron, node-schedule, cron, bull, bullmq, agenda, kafkajs, amqplib, pg-boss
; Scheduled jobs and queue consumers.

((call_expression function: (member_expression property: (property_identifier) @_name)) @entry
 (#any-of? @_name "schedule" "scheduleJob")
 (#set! kind "job") (#set! from "node-cron node-schedule") (#set! handler "2 1"))

((new_expression constructor: (identifier) @_name) @entry
 (#eq? @_name "CronJob")
 (#set! kind "job") (#set! from "cron") (#set! handler "onTick 1"))

((new_expression constructor: (identifier) @_name) @entry
 (#eq? @_name "Worker")
 (#set! kind "consumer") (#set! from "bullmq") (#set! name "0") (#set! handler "1"))

((call_expression function: (member_expression property: (property_identifier) @_name)) @entry
 (#any-of? @_name "process" "define" "consume" "work" "run")
 (#set! kind "consumer") (#set! from "bull agenda amqplib pg-boss kafkajs") (#set! name "0")
 (#set! handler "eachMessage eachBatch 0.."))
