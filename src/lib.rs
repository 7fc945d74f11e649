//! specmine reads a codebase and says what it does.

mod config;
mod entry;
mod extract;
mod group;
mod ir;
mod link;
mod load;
mod mine;
mod model;
mod words;
