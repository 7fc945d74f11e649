//! Turns a folder or a git revision into sorted, decoded sources.

mod sources;

pub use sources::*;
