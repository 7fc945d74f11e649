//! Joins the files: modules, names, types and the call graph.

mod apps;
mod classes;
mod dispatch;
mod generics;
mod graph;
mod infer;
mod library;
mod macros;
mod meaning;
mod members;
mod models;
mod modules;
mod names;
mod overloads;
pub mod paths;
mod program;
mod scopes;
mod types;
mod versions;

pub use meaning::*;
pub use program::*;
pub use types::container;
pub use versions::ByDecl;

use crate::cache::{Subject, Watched};
use crate::ir::Language;
use crate::load::Document;
use rayon::prelude::*;

/// Each step reads only what the steps before it have finished.
pub fn link(mut files: Vec<File>, stubs: Vec<File>, documents: Vec<Document>) -> Program {
    let own_files = files.len();
    files.extend(stubs);
    let (apps, modules) =
        rayon::join(|| apps::Apps::new(&documents), || modules::Modules::new(&files, &documents));
    let own_links = |(position, file): (usize, &File)| {
        let is_script = matches!(file.source.language, Language::TypeScript | Language::Python);
        classes::own_links(FileId(position as u32), &file.facts, is_script)
    };
    let scopes = files.par_iter().map(|file| scopes::Scopes::new(file, &modules, &files));
    let mut program = Program {
        app_of_file: files.par_iter().map(|file| apps.position_of(&file.source)).collect(),
        scopes: scopes.collect::<Vec<_>>().into(),
        decls: files.par_iter().enumerate().map(own_links).collect::<Vec<_>>().into(),
        apps: apps.list,
        files: files.into(),
        stubs: Vec::new(),
        documents,
        modules: Watched::new(Subject::Modules, modules),
        extensions: Watched::new(Subject::Members, Default::default()),
        models: Watched::new(Subject::Members, Default::default()),
        macros: Default::default(),
        tables: Vec::new().into(),
        calls: Default::default(),
    };
    program.index_models();
    program.resolve_imports();
    program.link_classes();
    program.link_relations();
    program.link_implementations();
    program.tables = infer::infer(&program).into();
    program.stubs = program.files.split_off(own_files);
    program.calls = graph::CallGraph::new(&program);
    program
}
