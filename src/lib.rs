//! specmine reads a codebase and says what it does.
//!
//! The stages are `load`, `extract`, `link`, `entry`, `summary`, `operation`, `phrase` and `group`,
//! and each uses only those before it. `analysis` runs them; the other modules turn their results
//! into one command's output.
//! The same sources always give the same bytes, and a file that cannot be read costs only itself.
//! `docs/architecture.md` has the map.

mod analysis;
mod anchors;
mod cache;
mod cli;
mod config;
mod contract;
mod coverage;
mod data;
mod declared;
mod drift;
mod entry;
mod explain;
mod extract;
mod fingerprint;
mod frontmatter;
#[cfg(any(test, feature = "fuzzing"))]
pub mod fuzz;
mod grammar;
mod graph;
mod group;
mod inventory;
mod ir;
mod library;
mod lifecycle;
mod link;
mod load;
mod model;
mod operation;
mod phrase;
mod plan;
mod policy;
mod report;
mod reword;
mod routes;
mod scope;
mod spec;
mod states;
mod summary;
mod term;
mod words;

pub use cli::run;
