//! Lowers TypeScript, TSX and JavaScript.

mod bindings;
mod classes;
mod commonjs;
mod expressions;
mod functions;
mod modules;
mod repair;
mod statements;
#[cfg(test)]
mod tests;
mod types;

pub use repair::repair;

use super::builder::{Builder, Scope};
use super::flat::Flat;
use super::script;
use crate::ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn lower(program: Flat<'_>, builder: &mut Builder<'_>) {
    let mut lowering = Lowering {
        builder,
        program,
        has_var: program.contains("variable_declaration"),
        unbound: FxHashSet::default(),
        top_level_names: None,
        prototypes: classes::prototypes(program),
        commonjs_exports: FxHashMap::default(),
    };
    lowering.module_body(program);
    lowering.resolve_own_exports();
}

struct Lowering<'a, 'text> {
    builder: &'a mut Builder<'text>,
    program: Flat<'a>,
    /// Without a `var` in the file, no function need be searched for one.
    has_var: bool,
    /// Hoisted locals whose declaration has not been reached.
    unbound: FxHashSet<LocalId>,
    top_level_names: Option<FxHashSet<&'a str>>,
    /// For each constructor function, the statements that assign methods to its prototype.
    prototypes: FxHashMap<&'a str, Vec<Flat<'a>>>,
    /// The top-level name behind each `exports.name`.
    commonjs_exports: FxHashMap<Name, Name>,
}

/// What a declaration is called, and where that is written.
#[derive(Clone, Copy, Default)]
struct Naming<'a> {
    name: &'a str,
    at: Option<Flat<'a>>,
}

impl<'a> Naming<'a> {
    /// By a name or a property key.
    fn by(key: Option<Flat<'a>>) -> Self {
        Naming { name: key.map_or("", key_text), at: key }
    }

    fn of(declaration: Flat<'a>) -> Self {
        Naming::by(declaration.field("name"))
    }
}

impl<'a> Lowering<'a, '_> {
    fn add(&mut self, kind: NodeKind, part: Flat<'a>) -> NodeId {
        self.builder.add(kind, part)
    }

    fn open(&mut self, kind: DeclKind, naming: Naming<'_>, whole: Flat<'a>) -> (DeclId, Scope) {
        script::open_decl(self.builder, kind, naming.name, naming.at, whole)
    }

    fn define(&mut self, decl: DeclId, part: Flat<'a>, out: &mut Vec<NodeId>) {
        out.push(self.add(NodeKind::Define(decl), part));
    }

    fn flags(&mut self, decl: DeclId) -> &mut Flags {
        &mut self.builder.facts.decls[decl.index()].flags
    }
}

/// A name, or the text of a quoted one.
fn key_text(key: Flat<'_>) -> &str {
    let text = key.text();
    if key.is("string") { text.get(1..text.len().saturating_sub(1)).unwrap_or("") } else { text }
}

/// What is inside parentheses, `await`, `!` and `satisfies`.
fn unwrapped(mut part: Flat<'_>) -> Flat<'_> {
    while let "parenthesized_expression"
    | "await_expression"
    | "non_null_expression"
    | "satisfies_expression" = part.kind()
    {
        match part.first() {
            Some(inner) => part = inner,
            None => break,
        }
    }
    part
}

fn is_function(part: Flat<'_>) -> bool {
    matches!(part.kind(), "arrow_function" | "function_expression" | "generator_function")
}
