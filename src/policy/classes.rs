//! Classes whose methods decide about access: a library's permission classes, and a project's own
//! `…Policy`, each of whose methods is asked about one action.

use super::{Grant, GrantKind, Policy, conditions};
use crate::ir::DeclKind;
use crate::link::{DeclRef, Type};
use crate::model::Basis;
use crate::summary::rule::Site;
use crate::summary::world::World;
use crate::term::Term;
use crate::words;

pub fn policy(world: &World, class: DeclRef) -> Option<Policy> {
    let program = world.program;
    if program[class].kind != DeclKind::Class {
        return None;
    }
    let methods = || {
        program.members(class).iter().copied().filter(|it| program[*it].kind == DeclKind::Method)
    };
    let overridden: Vec<Grant> = methods().filter_map(|it| of_override(world, class, it)).collect();
    if !overridden.is_empty() {
        return Some(Policy::new(class, overridden, Basis::Source));
    }
    let subject = program[class].name.strip_suffix("Policy").filter(|it| !it.is_empty())?;
    let grants: Vec<Grant> = methods().filter_map(|it| of_action(world, subject, it)).collect();
    (grants.len() > 1).then(|| Policy::new(class, grants, Basis::Convention))
}

fn decided_by(world: &World, method: DeclRef, kind: GrantKind) -> Option<Grant> {
    let site = Site { file: method.file, line: world.program[method].line };
    Some(Grant { when: conditions::of_function(world, method)?, ..Grant::new(kind, site) })
}

fn of_override(world: &World, class: DeclRef, method: DeclRef) -> Option<Grant> {
    let program = world.program;
    let language = program[class.file].source.language;
    let models = world.library.models.iter().filter(|it| it.is_imported && it.language == language);
    let rows = models.flat_map(|model| model.rows.grant.iter().map(move |row| (model, row)));
    let mut rows =
        rows.filter(|(_, row)| row.overridden && row.names.contains(&program[method].name));
    let (_, row) = rows.find(|(model, _)| {
        let is_its = |base: &Type| matches!(base, Type::External(path, _) if model.holds(path));
        program.ancestors(class).iter().any(is_its)
    })?;
    world.library.note_use(row.id);
    let kind = if row.subject.is_some() { GrantKind::AdmitsToObject } else { GrantKind::Admits };
    decided_by(world, method, kind)
}

/// `update(user, post)`, whose result is a condition.
fn of_action(world: &World, subject: &str, method: DeclRef) -> Option<Grant> {
    let (program, facts) = (world.program, &world.program[method.file].facts);
    let first = &facts[program[method].params.first()?.local];
    let names = [Some(&first.name), first.ty.as_ref().and_then(|it| it.last_name())];
    let takes_actor =
        names.into_iter().flatten().any(|it| words::has_word(it, &["user", "actor", "principal"]));
    let mut results = world.summary(method)?.exits.iter().map(|it| it.outcome.terms()[0]);
    let is_test = program.type_of_decl(method) == Type::Bool || results.all(Term::is_condition);
    (takes_actor && is_test && !program[method].name.starts_with(['_', '#'])).then_some(())?;
    let mut action = words::split(&program[method].name);
    action.retain(|word| !matches!(word.as_str(), "can" | "may"));
    Some(Grant {
        actions: vec![Term::text(action.join("_"))],
        subjects: vec![Term::text(subject)],
        ..decided_by(world, method, GrantKind::Allows)?
    })
}
