//! The captures that a query file may use. A capture that starts with `_` is private to its
//! pattern.

/// On a declaration's name: it is listed in the graph. Leaves no `Mark`.
pub const DEFINITION: &str = "definition";
/// On a declaration's name, or on a mention of a top-level name: it is visible outside its file or
/// package. Leaves no `Mark`.
pub const EXPORT: &str = "export";

/// On a value that a library takes as a key or a password: its literals are hidden. Leaves no
/// `Mark`.
pub const SECRET: &str = "secret";

pub const CAPTURES: &[&str] = &[
    DEFINITION,
    EXPORT,
    SECRET,
    // A library assertion, on its call. `(#set! error "Name")` says what it raises.
    "guard",
    // The condition that must be true.
    "guard.holds",
    // A value that must be set.
    "guard.present",
    "guard.message",
    // A write of a status-like field, on the assignment or the call of its setter.
    "transition",
    "transition.field",
    "transition.to",
    // Entry points; docs/adding-a-framework.md has their settings. This one is on the root node.
    "framework",
    // Each of these is on a call or an annotation.
    "route",
    "group",
    "mount",
    "middleware",
    "option",
    "errors",
    "controller",
    "entry",
];
