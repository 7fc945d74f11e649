//! Java's annotations of roles: a method's replace its class's, and those on a service count too.

use crate::entry::Middleware;
use crate::entry::eval::Evaluator;
use crate::entry::tree::Found;
use crate::ir::{FileFacts, Language, NodeId, NodeKind};
use crate::link::{DeclRef, Meaning, Program};

/// Those of one group replace each other.
const GROUPS: [&[&str]; 3] =
    [&["RolesAllowed", "DenyAll", "Authenticated"], &["PreAuthorize"], &["Secured"]];

pub fn apply(ev: &mut Evaluator, found: &mut [Found]) {
    let program = ev.program;
    for route in found {
        let is_java = |it: &DeclRef| program[it.file].source.language == Language::Java;
        let Some(handler) = route.handler.function.filter(is_java) else { continue };
        drop_replaced(program, handler, &mut route.middleware);
        for service in services_of(program, handler) {
            let holders = program.class_of(service).into_iter().chain([service]);
            let mut own: Vec<Middleware> = holders
                .filter(|it| has_one_of(program, *it, &GROUPS.concat()))
                .flat_map(|it| ev.declared(it, None).middleware)
                .collect();
            drop_replaced(program, service, &mut own);
            route.middleware.extend(own);
        }
    }
}

fn has_one_of(program: &Program, decl: DeclRef, names: &[&str]) -> bool {
    names
        .iter()
        .any(|name| program[decl.file].facts.annotation(&program[decl].annotations, name).is_some())
}

fn drop_replaced(program: &Program, method: DeclRef, all: &mut Vec<Middleware>) {
    let Some(class) = program.class_of(method) else { return };
    let is_on_class = |it: &Middleware| {
        it.site.is_some_and(|it| {
            it.file == class.file && program[class].annotations.contains(&it.node)
        })
    };
    for group in GROUPS.into_iter().filter(|it| has_one_of(program, method, it)) {
        all.retain(|it| !(is_on_class(it) && group.contains(&it.name.as_str())));
    }
}

/// The methods of other classes that a handler always calls.
fn services_of(program: &Program, handler: DeclRef) -> Vec<DeclRef> {
    let mut calls = Vec::new();
    program[handler]
        .body
        .into_iter()
        .for_each(|it| sure_calls(&program[handler.file].facts, it, &mut calls));
    let callee = |node: NodeId| match program.meaning(handler.file.node(node)) {
        Meaning::Decl(it) if program.class_of(*it) != program.class_of(handler) => Some(*it),
        _ => None,
    };
    let with_only_body = |method: DeclRef| {
        let bodies = program.implementations(method);
        [method].into_iter().chain(bodies.first().copied().filter(|_| bodies.len() == 1))
    };
    calls.into_iter().filter_map(callee).flat_map(with_only_body).collect()
}

fn sure_calls(facts: &FileFacts, node: NodeId, calls: &mut Vec<NodeId>) {
    match &facts[node].kind {
        NodeKind::If { .. } | NodeKind::Loop(_) | NodeKind::Try { .. } => {}
        kind => {
            kind.for_each_child(|child| sure_calls(facts, child, calls));
            calls.extend(facts.call(node).map(|_| node));
        }
    }
}
