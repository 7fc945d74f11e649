; imports: next
; Next.js routes by file name, so this only says that it is in use.

((program) @framework
 (#set! from "next"))
