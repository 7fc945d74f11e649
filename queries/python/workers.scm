; imports: celery, dramatiq, huey, apscheduler, django, faststream
; Background tasks, scheduled jobs and receivers of signals and messages.

((decorator
   [(identifier) @_name
    (attribute attribute: (identifier) @_name)
    (call function: [(identifier) @_name (attribute attribute: (identifier) @_name)])]) @entry
 (#any-of? @_name "task" "shared_task" "periodic_task" "actor" "db_task" "db_periodic_task"
   "scheduled_job")
 (#set! kind "job") (#set! from "celery dramatiq huey apscheduler") (#set! name "name id"))

((call function: (attribute attribute: (identifier) @_name)) @entry
 (#eq? @_name "add_job")
 (#set! kind "job") (#set! from "apscheduler") (#set! handler "0 func") (#set! name "id name"))

((decorator
   [(identifier) @_name
    (attribute attribute: (identifier) @_name)
    (call function: [(identifier) @_name (attribute attribute: (identifier) @_name)])]) @entry
 (#any-of? @_name "receiver" "subscriber")
 (#set! kind "consumer") (#set! from "django.dispatch faststream"))
