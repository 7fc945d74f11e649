; imports: picocli
; Commands of picocli.

([(annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])
  (marker_annotation name: [(identifier) @_name (scoped_identifier name: (identifier) @_name)])] @entry
 (#eq? @_name "Command")
 (#set! on "declaration") (#set! kind "cli") (#set! from "picocli") (#set! name "name")
 (#set! method "call run"))
