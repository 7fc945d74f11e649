//! Policies that list each role's permissions: in a table, or in the cases of a function.

use super::{Grant, GrantKind, Policy};
use crate::declared::{RoleRow, names_rights, role_table};
use crate::link::DeclRef;
use crate::model::Basis;
use crate::summary::rule::{Rule, Site};
use crate::summary::world::{TOP_LEVEL, World};
use crate::term::{Op, Term};
use crate::words;

pub fn policy(world: &World, decl: DeclRef) -> Option<Policy> {
    let grants = match world.program[decl].kind.is_callable() {
        true => of_cases(world, decl)?,
        false => role_table(world.program, decl).into_iter().map(|it| of_row(decl, it)).collect(),
    };
    (!grants.is_empty()).then(|| Policy::new(decl, grants, Basis::Convention))
}

fn of_row(table: DeclRef, row: RoleRow) -> Grant {
    let kind = if row.subject.is_some() { GrantKind::Allows } else { GrantKind::Holds };
    Grant {
        role: Some(Term::text(row.role)),
        actions: row.rights.into_iter().map(Term::text).collect(),
        subjects: row.subject.into_iter().map(Term::text).collect(),
        ..Grant::new(kind, Site { file: table.file, line: row.line })
    }
}

/// A function that is named after permissions, and gives a fixed list of them for each role.
fn of_cases(world: &World, function: DeclRef) -> Option<Vec<Grant>> {
    let program = world.program;
    let exits = &world.summary_below(function, TOP_LEVEL)?.exits;
    let cases = |exit: &'_ Rule| {
        let (when, site) = (exit.when(), exit.site());
        let each = exit.outcome.terms()[0].alternatives().into_iter();
        each.map(move |(case, value)| (Term::all([when.clone(), case]), value, site))
    };
    let has_list = |exit: &Rule| exit.outcome.terms()[0].cases().any(|it| it.op == Op::List);
    if !exits.iter().any(|it| it.outcome.terms()[0].op == Op::List || has_list(it))
        || !names_rights(&program[function].name)
    {
        return None;
    }
    let of_case = |(when, value, site): (Term, Term, Site)| {
        let is_fixed = value.op == Op::List && value.parts.iter().all(Term::is_constant);
        is_fixed.then(|| Grant {
            when,
            actions: value.parts.clone(),
            ..Grant::new(GrantKind::Holds, site)
        })
    };
    let grants: Vec<Grant> = exits.iter().flat_map(cases).map(of_case).collect::<Option<_>>()?;
    let names_role = |term: &Term| {
        let field = if let Op::Field(name) = &term.op { Some(name) } else { None };
        let names =
            [field, term.label.name.as_ref(), term.label.entity.map(|it| &program[it].name)];
        names.into_iter().flatten().any(|it| words::has_word(it, &["role"]))
    };
    grants.iter().any(|it| it.when.contains(names_role)).then_some(grants)
}
