//! Tests that drive the real binary in scratch folders. They need no other program but git.

mod cache;
mod calls;
mod command_line;
mod corpus;
mod drift;
mod exact;
mod grouping;
mod incremental;
mod layers;
mod library;
mod loading;
mod models;
mod pages;
mod plans;
mod project;
mod report;
mod reword;
mod robustness;
mod scope;
mod supported;
mod surfaces;
