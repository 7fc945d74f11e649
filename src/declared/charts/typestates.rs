//! Machines whose states are Rust types, with an `impl TransitionTo<Next> for Current` for each
//! edge.

use super::super::expr::Expr;
use super::{Chart, Edge, State};
use crate::ir::{DeclKind, TypeRef};
use crate::link::{DeclRef, FileId, Program, Type};
use crate::words;

pub fn chart(program: &Program, file: FileId) -> Option<Chart> {
    let decls = program[file].facts.decl_ids().map(|it| file.decl(it));
    let mut found = decls.filter_map(|it| Some((it, edge(program, it)?))).peekable();
    let first = found.peek()?.0;
    let mut chart = Chart::new(program, first, false);
    chart.names.splice(..0, program[first].bases[0].last_name().cloned());
    chart.edges = found.map(|(_, edge)| edge).collect();
    Some(chart)
}

fn edge(program: &Program, block: DeclRef) -> Option<Edge> {
    let declared = Some(&program[block]).filter(|it| it.kind == DeclKind::Impl)?;
    let TypeRef::Named { path, args } = declared.bases.first()? else { return None };
    let said = words::split(path.last()?);
    let [argument] = &args[..] else { return None };
    if !said.iter().any(|word| word == "transition") {
        return None;
    }
    let (own, other) =
        (state(program, block, declared.receiver.as_ref()?)?, state(program, block, argument)?);
    let (from, to) = if said.last()? == "from" { (other, own) } else { (own, other) };
    Some(Edge::new(vec![from], to, declared.line))
}

/// A type is stored under the text that its `name` gives, if it has one.
fn state(program: &Program, scope: DeclRef, ty: &TypeRef) -> Option<State> {
    let Type::Project(class, _) = program.resolve_type(scope, ty) else { return None };
    let naming = program.members_named(class, "name").first();
    let given = naming.and_then(|it| Expr::returned_by(program, *it)?.text());
    Some(State::named(given.unwrap_or(&program[class].name)))
}
