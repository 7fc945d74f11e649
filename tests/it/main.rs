//! Tests that drive the real binary in scratch folders. They need no other program but git.

mod calls;
mod command_line;
mod grouping;
mod cache;
mod corpus;
mod drift;
mod library;
mod loading;
mod pages;
mod project;
mod scope;
