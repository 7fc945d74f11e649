//! Joins the files: modules, names, types and the call graph.

mod meaning;
mod program;

pub use meaning::*;
pub use program::*;

use crate::load::Document;

pub fn link(files: Vec<File>, documents: Vec<Document>) -> Program {
    let root = App { name: String::new(), folder: String::new(), dependencies: Vec::new() };
    Program { files, documents, apps: vec![root] }
}
