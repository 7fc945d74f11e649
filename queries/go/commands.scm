; imports: github.com/spf13/cobra, github.com/urfave/cli
; Commands of Cobra and urfave/cli.

((composite_literal type: (qualified_type name: (type_identifier) @_name)) @entry
 (#eq? @_name "Command")
 (#set! kind "cli") (#set! from "github.com/spf13/cobra github.com/urfave/cli")
 (#set! name "Use Name") (#set! handler "RunE Run Action"))
