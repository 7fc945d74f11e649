//! Which files each file names: in imports, in expressions and in the types that it declares.

use crate::ir::{Imported, NodeKind};
use crate::link::{FileId, Meaning, Program};
use rayon::prelude::*;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    pub line: u32,
    pub file: FileId,
    pub is_import: bool,
}

/// For each file, in line order. Test code names nothing.
pub fn find(program: &Program) -> Vec<Vec<Use>> {
    program
        .file_ids()
        .collect::<Vec<_>>()
        .into_par_iter()
        .map(|file| of_file(program, file))
        .collect()
}

fn of_file(program: &Program, file: FileId) -> Vec<Use> {
    let facts = &program[file].facts;
    let is_production = |decl| !program.is_test(file.decl(decl));
    let mut uses = Vec::new();
    for import in
        facts.imports.iter().filter(|import| is_production(import.scope) && !import.is_reexport)
    {
        let is_bare = import.local.is_empty() && import.item == Imported::Module;
        let name =
            if is_bare { import.module.rsplit('/').next().unwrap_or("") } else { &import.local };
        let target = match program.lookup(file.decl(import.scope), name) {
            Meaning::Decl(decl) => Some(decl.file),
            Meaning::Module(module) => program
                .files_of(module)
                .find(|it| program[*it].source.role != crate::load::Role::Test),
            _ => None,
        };
        uses.extend(target.map(|file| Use { line: import.line, file, is_import: true }));
    }
    for node in facts.node_ids().filter(|node| is_production(facts[*node].owner)) {
        if matches!(facts[node].kind, NodeKind::Name(_) | NodeKind::Member { .. })
            && let Meaning::Decl(decl) = program.meaning(file.node(node))
        {
            uses.push(Use { line: facts[node].line, file: decl.file, is_import: false });
        }
    }
    for id in facts.decl_ids().filter(|decl| is_production(*decl)) {
        let decl = &facts[id];
        let written = decl
            .ty
            .iter()
            .chain(&decl.bases)
            .chain(decl.params.iter().filter_map(|param| facts[param.local].ty.as_ref()));
        let classes = written.filter_map(|ty| program.resolve_type(file.decl(id), ty).class());
        uses.extend(classes.map(|class| Use {
            line: decl.line,
            file: class.file,
            is_import: false,
        }));
    }
    uses.retain(|used| used.file != file);
    uses.sort();
    uses.dedup();
    uses
}
