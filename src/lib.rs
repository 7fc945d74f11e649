//! specmine reads a codebase and says what it does.

mod analysis;
mod cache;
mod cli;
mod config;
mod drift;
mod entry;
mod excerpt;
mod explain;
mod extract;
mod frontmatter;
#[cfg(any(test, feature = "fuzzing"))]
pub mod fuzz;
mod grammar;
mod graph;
mod group;
mod inventory;
mod ir;
mod link;
mod load;
mod mine;
mod model;
mod plan;
mod report;
mod routes;
mod scope;
mod spec;
mod states;
mod stopwatch;
mod survey;
mod words;

pub use cli::run;
