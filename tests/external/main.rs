//! The tests that need outside programs, which `.ci/run` installs: `cargo test --test external`.

mod ci;
mod compare_builds;
mod install;
mod node;
mod openspec;
mod release;
mod schemas;
mod services;
mod tools;
mod toon;

// Shared with the first suite, which uses more of them.
#[path = "../it/library.rs"]
pub mod library;
#[path = "../it/project.rs"]
pub mod project;
