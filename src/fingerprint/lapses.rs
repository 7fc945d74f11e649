//! Slips that leave a check or a write in the code, and take away its force. Each is only noted
//! while it is there, so no refactoring of sound code changes one.

use crate::entry::Entry;
use crate::ir::{BinaryOp, FileFacts, Language, NodeId, NodeKind, Origin};
use crate::link::{DeclRef, Meaning, Program};
use crate::summary::rule::{Channel, Outcome, Rule};
use crate::summary::world::World;

pub fn nodes_of(program: &Program, function: DeclRef) -> Vec<NodeId> {
    let body = program[function].body;
    body.map(|it| program[function.file].facts.all_within(it)).unwrap_or_default()
}

fn calls_one_of(facts: &FileFacts, nodes: &[NodeId], names: &[&str]) -> bool {
    let mut called = nodes.iter().filter(|it| facts.call(**it).is_some());
    called.any(|it| facts.last_name(*it).is_some_and(|name| names.contains(&name.as_str())))
}

/// Whether the code after a refusal still runs, for want of a `return`.
pub fn goes_on(program: &Program, rule: &Rule) -> bool {
    let site = rule.site();
    let only_answers = matches!(
        rule.outcome,
        Outcome::Respond { .. } | Outcome::Raise { channel: Channel::Forwarded, .. }
    );
    let sends_at_once =
        !matches!(program[site.file].source.language, Language::Python | Language::Rust);
    if !only_answers || !sends_at_once || rule.owner.file != site.file {
        return false;
    }
    let facts = &program[site.file].facts;
    let ends_in_it = |body: NodeId| {
        facts.statements(body).last().is_some_and(|last| {
            facts.call(*last).is_some()
                && facts.all_within(*last).iter().any(|it| facts[*it].line == site.line)
        })
    };
    let has_it = |statement: NodeId| match &facts[statement].kind {
        NodeKind::If { arms, otherwise: None } => arms.iter().any(|arm| ends_in_it(arm.body)),
        _ => false,
    };
    let is_work = |it: NodeId| !matches!(facts[it].kind, NodeKind::Return(None));
    nodes_of(program, rule.owner).into_iter().any(|node| {
        facts.statements(node).windows(2).any(|pair| has_it(pair[0]) && is_work(pair[1]))
    })
}

/// Whether middleware answers without the call that its framework needs to stop the chain.
pub fn does_not_halt(world: &World, entry: &Entry, middleware: DeclRef, rule: &Rule) -> bool {
    let models = world.library.models.iter();
    let serving = models.filter(|it| it.rows.serves.iter().any(|it| *it == entry.framework));
    let halts: Vec<&str> = serving.flat_map(|it| it.rows.halts.iter()).map(|it| &**it).collect();
    let program = world.program;
    let is_halted_in = |function: DeclRef, nodes: &[NodeId]| {
        calls_one_of(&program[function.file].facts, nodes, &halts)
    };
    let helpers_halt =
        || program.callees(middleware).any(|it| is_halted_in(it, &nodes_of(program, it)));
    let (facts, line) = (&program[middleware.file].facts, rule.site().line);
    let arms = nodes_of(program, middleware).into_iter().flat_map(|it| match &facts[it].kind {
        NodeKind::If { arms, .. } => &arms[..],
        _ => &[],
    });
    let mut bodies = arms.map(|arm| facts.all_within(arm.body));
    !halts.is_empty()
        && rule.site().file == middleware.file
        && bodies.any(|all| {
            all.iter().any(|it| facts[*it].line == line) && !is_halted_in(middleware, &all)
        })
        && !helpers_halt()
}

/// The calls of the project's `async` functions that are tested, or only made, and not awaited.
/// The first are always true, and nothing waits for what the second refuse or write.
pub fn unawaited(program: &Program, function: DeclRef) -> Vec<NodeId> {
    let (file, facts) = (function.file, &program[function.file].facts);
    let language = program[file].source.language;
    if !matches!(language, Language::Python | Language::TypeScript) {
        return Vec::new();
    }
    let mut used = Vec::new();
    for node in nodes_of(program, function) {
        match &facts[node].kind {
            NodeKind::If { arms, .. } => used.extend(arms.iter().map(|arm| arm.condition)),
            NodeKind::Not(test) => used.push(*test),
            NodeKind::Binary { op: BinaryOp::And | BinaryOp::Or, left, .. } => used.push(*left),
            NodeKind::Block { statements, .. } => used.extend(statements),
            _ => {}
        }
    }
    used.retain(|node| {
        let value = match facts[*node].kind {
            NodeKind::Local(local) if let Origin::Let(Some(value)) = facts[local].origin => value,
            _ => *node,
        };
        let meaning = program.meaning(file.node(value));
        facts.call(value).is_some()
            && facts.awaited.binary_search(&value).is_err()
            && matches!(meaning, Meaning::Decl(it) if program[*it].flags.is_async)
    });
    used
}

/// Where a function begins a transaction that it neither commits nor hands on.
pub fn uncommitted(program: &Program, function: DeclRef) -> Option<NodeId> {
    let facts = &program[function.file].facts;
    if !matches!(program[function.file].source.language, Language::Go | Language::Rust) {
        return None;
    }
    let nodes = nodes_of(program, function);
    let begins = |it: &NodeId| {
        calls_one_of(facts, &[*it], &["begin", "Begin", "BeginTx", "Beginx", "BeginTxx"])
    };
    let commits = |it: DeclRef| {
        let own = &program[it.file].facts;
        own.node_ids()
            .filter(|node| {
                own[*node].owner == it.decl || own[own[*node].owner].parent == Some(it.decl)
            })
            .any(|node| calls_one_of(own, &[node], &["commit", "Commit"]))
    };
    let begun = nodes.iter().copied().find(begins)?;
    (!commits(function) && !program.callees(function).any(commits)).then_some(begun)
}
