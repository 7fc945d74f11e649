//! Finds the code that a task is about: by its words first, and then along the call graph.

pub mod changes;
pub mod operations;
pub mod rank;
mod reading;
mod selection;
mod writers;
