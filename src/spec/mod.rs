//! The spec file: how it is written, read back and edited. Nothing here knows about code.
//!
//! A `Document` keeps every line that it was parsed from, so an edit touches only what it means to.

mod document;
mod header;
mod notes;
mod parse;
mod record;
mod render;
mod rule;
mod section;
mod steps;

pub use document::*;
pub use header::{Stamp, source_files};
pub use record::{Record, Recorded};
pub use render::*;
pub use rule::*;
pub use section::*;
pub use steps::parse_steps;
