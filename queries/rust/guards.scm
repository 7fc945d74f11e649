; Rust's assertions are macros: `assert!`, `assert_eq!`, `ensure!`. A query cannot see into a
; macro's arguments, so the miner knows these by name. Patterns for assertion functions go here.
