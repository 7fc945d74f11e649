//! Grants that are made by calls: to a library as its `[[grant]]` rows say, or to a project's own
//! `allow` at the top of a module.

use super::{Grant, GrantKind, Policy, conditions};
use crate::ir::{DeclId, DeclKind, FileFacts, Name, NodeId, NodeKind, Origin};
use crate::library::GrantRow;
use crate::link::{DeclRef, FileId};
use crate::model::Basis;
use crate::summary::rule::Site;
use crate::summary::run::Runner;
use crate::summary::world::{World, named_owner};
use crate::term::{Op, Term, positional};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// One policy for each function that makes grants.
pub fn policies(world: &World, file: FileId) -> Vec<Policy> {
    let facts = &world.program[file].facts;
    let mut by_owner: BTreeMap<DeclId, Vec<(NodeId, Option<&GrantRow>)>> = BTreeMap::new();
    let modelled = modelled_calls(world, file);
    let own = if modelled.is_empty() { own_calls(facts) } else { Vec::new() };
    let modelled = modelled.into_iter().map(|(node, row)| (node, Some(row)));
    for (node, row) in modelled.chain(own.into_iter().map(|node| (node, None))) {
        by_owner.entry(facts[node].owner).or_default().push((node, row));
    }
    let of_owner = |(owner, calls): (DeclId, Vec<_>)| policy(world, file.decl(owner), &calls);
    by_owner.into_iter().map(of_owner).filter(|it| !it.grants.is_empty()).collect()
}

fn policy(world: &World, owner: DeclRef, calls: &[(NodeId, Option<&GrantRow>)]) -> Policy {
    let (file, facts) = (owner.file, &world.program[owner.file].facts);
    let site = |node: NodeId| Site { file, line: facts[node].line };
    let listed = listed_under(world, owner);
    let seen = Runner::calls_among(world, owner, calls.iter().map(|it| file.node(it.0)).collect());
    let mut grants = Vec::new();
    for seen in &seen {
        let (node, args) = (seen.node.node, Vec::from_iter(positional(&seen.call.parts[1..])));
        let row = calls.iter().find(|it| it.0 == node).and_then(|it| it.1);
        let guessed = row.is_none().then(|| row_by_shape(facts, node, &args)).flatten();
        let Some(row) = row.or(guessed.as_ref()) else { continue };
        let mut grant = grant(world, row, called_name(facts, node), &args, site(node));
        let chained = row.after.as_ref().and_then(|name| earlier(facts, node, name));
        let role = chained.and_then(|it| Runner::arguments_at(world, file.node(it)).pop());
        grant.role = grant.role.or(role).or(listed.as_ref().map(|it| it.1.clone()));
        grant.when = Term::all([seen.when.clone(), grant.when]);
        grants.push(grant);
    }
    let is_unseen = |node: &NodeId| seen.iter().all(|it| it.node.node != *node);
    Policy {
        home: listed.map_or_else(|| named_owner(world.program, owner), |it| it.0),
        grants,
        unread: calls.iter().map(|it| it.0).filter(is_unseen).map(site).collect(),
        basis: if calls[0].1.is_some() { Basis::Model } else { Basis::Convention },
    }
}

fn grant(world: &World, row: &GrantRow, name: &str, args: &[&Term], site: Site) -> Grant {
    let each = |place: Option<usize>| {
        let given = *args.get(place?)?;
        let is_many = matches!(given.op, Op::List | Op::Tuple);
        Some(if is_many { given.parts.clone() } else { vec![given.clone()] })
    };
    let kind = match () {
        _ if row.inherits => GrantKind::Inherits,
        _ if row.denies => GrantKind::Denies,
        _ if row.subject.is_none() => GrantKind::Holds,
        _ => GrantKind::Allows,
    };
    let mut grant = Grant {
        role: row.role.and_then(|at| args.get(at).copied().cloned()),
        actions: each(row.action).unwrap_or_else(|| vec![Term::text(name)]),
        subjects: each(row.subject).unwrap_or_default(),
        ..Grant::new(kind, site)
    };
    let used = [row.actor, row.role, row.action, row.subject];
    for (_, other) in args.iter().enumerate().filter(|(at, _)| !used.contains(&Some(*at))) {
        match conditions::of_value(world, other) {
            Some(test) => grant.when = Term::all([grant.when, test]),
            None if row.subject.is_none() => grant.when = Term::all([grant.when, other.truthy()]),
            None => grant.limits.push((*other).clone()),
        }
    }
    grant
}

/// For a function in a table of them, that table and the role that it is listed under.
fn listed_under(world: &World, function: DeclRef) -> Option<(DeclRef, Term)> {
    let (file, facts) = (function.file, &world.program[function.file].facts);
    let table = facts[function.decl].parent?;
    matches!(facts[table].kind, DeclKind::Variable | DeclKind::Field).then_some(())?;
    let is_it =
        |node: NodeId| matches!(facts[node].kind, NodeKind::Function(it) if it == function.decl);
    let key =
        facts.nodes.iter().filter(|it| it.owner == table).find_map(|node| match &node.kind {
            NodeKind::Object(properties) => properties.iter().find(|it| is_it(it.value))?.key,
            _ => None,
        })?;
    Some((file.decl(table), Runner::evaluate(world, file.node(key))))
}

/// The name of what is called, past the one that destructuring gave it.
fn called_name(facts: &FileFacts, call: NodeId) -> &str {
    let callee = facts.call(call).map_or(call, |it| it.callee);
    let named = match facts[callee].kind {
        NodeKind::Local(local) => match facts[local].origin {
            Origin::Alias(member) | Origin::Let(Some(member)) if facts.call(member).is_none() => {
                member
            }
            _ => callee,
        },
        _ => callee,
    };
    facts.last_name(named).or(facts.last_name(callee)).map_or("", |it| it)
}

/// A call, and those that it is chained to.
fn chain(facts: &FileFacts, call: NodeId) -> impl Iterator<Item = NodeId> {
    std::iter::successors(Some(call), |it| match facts[facts.call(*it)?.callee].kind {
        NodeKind::Member { object, .. } => facts.call(object).map(|_| object),
        _ => None,
    })
}

/// The nearest call before this one that opens a role's grants, if that is called `name`.
fn earlier(facts: &FileFacts, call: NodeId, name: &Name) -> Option<NodeId> {
    let opens = |it: &NodeId| [name, "grant", "deny"].contains(&called_name(facts, *it));
    chain(facts, call).skip(1).find(opens).filter(|it| called_name(facts, *it) == name)
}

fn statements(facts: &FileFacts, block: NodeId) -> &[NodeId] {
    match &facts[block].kind {
        NodeKind::Block { statements, .. } => statements,
        _ => &[],
    }
}

/// The calls whose results nothing uses, with those that they are chained to.
fn unused(facts: &FileFacts) -> FxHashSet<NodeId> {
    let mut alone: Vec<NodeId> = Vec::new();
    for node in facts.node_ids() {
        alone.extend(statements(facts, node));
        if let NodeKind::If { arms, otherwise } = &facts[node].kind {
            alone.extend(arms.iter().map(|it| it.body).chain(otherwise.as_ref().map(|it| it.body)));
        }
    }
    alone.into_iter().flat_map(|it| chain(facts, it)).collect()
}

fn modelled_calls<'w>(world: &World<'w>, file: FileId) -> Vec<(NodeId, &'w GrantRow)> {
    let (language, facts) = (world.program[file].source.language, &world.program[file].facts);
    let models = world.library.models.iter().filter(|model| {
        model.is_imported
            && model.language == language
            && model.rows.grant.iter().any(|row| !row.overridden)
            && model.is_imported_by(facts)
    });
    let rows: Vec<&GrantRow> = models.flat_map(|it| &it.rows.grant).collect();
    if rows.is_empty() {
        return Vec::new();
    }
    let unused = unused(facts);
    let row_for = |node: NodeId| {
        let name =
            facts.call(node).filter(|it| !it.args.is_empty()).map(|_| called_name(facts, node))?;
        let fits = |row: &&&GrantRow| {
            row.names.iter().any(|it| it == name)
                && (!row.statement || unused.contains(&node))
                && row.after.as_ref().is_none_or(|it| earlier(facts, node, it).is_some())
        };
        let row = *rows.iter().find(fits)?;
        world.library.note_use(row.id);
        Some((node, row))
    };
    facts.node_ids().filter_map(row_for).collect()
}

fn own_calls(facts: &FileFacts) -> Vec<NodeId> {
    let top = facts[DeclId::MODULE].body.map_or(&[][..], |it| statements(facts, it));
    let is_grant = |node: &NodeId| {
        facts.call(*node).is_some_and(|it| it.args.len() > 2)
            && matches!(called_name(facts, *node), "allow" | "permit" | "deny" | "forbid")
    };
    top.iter().copied().filter(is_grant).collect()
}

/// The one shape that says what each argument is: who, the words for the actions, and a class.
fn row_by_shape(facts: &FileFacts, call: NodeId, args: &[&Term]) -> Option<GrantRow> {
    let is_each = |value: &Term, test: fn(&Term) -> bool| match value.op {
        Op::List | Op::Tuple => value.parts.iter().all(test),
        _ => test(value),
    };
    let is_class = |it: &Term| matches!(it.op, Op::Global(..));
    let [actor, actions, subjects, ..] = args else { return None };
    (is_class(actor) && is_each(actions, Term::is_constant) && is_each(subjects, is_class)).then(
        || GrantRow {
            denies: matches!(called_name(facts, call), "deny" | "forbid"),
            actor: Some(0),
            action: Some(1),
            subject: Some(2),
            ..GrantRow::default()
        },
    )
}
