; imports: io.eventuate.tram
; Handlers of commands and events in Eventuate Tram.

((method_invocation name: (identifier) @_name) @entry
 (#any-of? @_name "onMessage" "onEvent")
 (#set! kind "consumer") (#set! from "io.eventuate.tram") (#set! handler "1"))
