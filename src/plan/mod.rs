//! Turns a task into a cited plan: its files and their formats, discovery, drafting and the
//! citation enforcer. Disk, clock and the order of the stages belong to `cli::plan`.

mod citations;
mod discover;
mod document;
mod draft;
mod enforce;
mod exchange;
mod gates;
mod halts;
mod input;
mod manifest;
mod markdown;
mod naming;
mod settings;
mod study;
mod task;
mod yaml;

pub use document::{Body, new_frontmatter, with_key};
pub use enforce::{Violation, enforce};
pub use exchange::{prompt, take_reply};
pub use halts::Halt;
pub use input::Input;
pub use manifest::Manifest;
pub use naming::{allocate_id, is_id, slug};
pub use settings::{Depth, Layer, Settings};
pub use study::Study;

/// Holds each plan's input, manifest, questions and earlier revisions.
pub const STATE_FOLDER: &str = ".shipwrights/specs";
