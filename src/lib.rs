//! specmine reads a codebase and says what it does.

mod analysis;
mod cli;
mod config;
mod entry;
mod extract;
mod grammar;
mod graph;
mod group;
mod ir;
mod link;
mod load;
mod mine;
mod model;
mod words;

pub use cli::run;
