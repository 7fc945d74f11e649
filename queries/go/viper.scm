; imports: github.com/spf13/viper
; The defaults of Viper's settings, which may be part of a path.

((call_expression function: (selector_expression field: (field_identifier) @_name)) @option
 (#eq? @_name "SetDefault")
 (#set! on "declaration") (#set! read "settings"))
