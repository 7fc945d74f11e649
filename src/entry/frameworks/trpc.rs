//! tRPC: each procedure at its dotted path, behind the middleware of its builder.

use super::imports::{Imports, production_files};
use crate::entry::eval::{Evaluator, Held, Value};
use crate::entry::others::Other;
use crate::entry::{EntryKind, Middleware};
use crate::ir::{Language, NodeId, NodeKind};
use crate::link::{Meaning, NodeRef, Program};
use rustc_hash::FxHashSet;

const MAX_DEPTH: usize = 32;

pub fn add(ev: &mut Evaluator, imports: &Imports) {
    if !imports.has(Language::TypeScript, &["@trpc/server"]) {
        return;
    }
    let program = ev.program;
    let nodes = production_files(program)
        .flat_map(|file| program[file].facts.node_ids().map(move |it| file.node(it)));
    let routers: Vec<_> = nodes.filter(|node| is_router(program, *node)).collect();
    let nested: FxHashSet<_> =
        routers.iter().flat_map(|it| parts(program, *it)).map(|(_, part)| part).collect();
    for router in routers.into_iter().filter(|router| !nested.contains(router)) {
        walk(ev, router, "", 0);
    }
}

fn is_router(program: &Program, node: NodeRef) -> bool {
    let facts = &program[node.file].facts;
    let (Some(call), Some(name)) = (facts.call(node.node), facts.last_name(node.node)) else {
        return false;
    };
    let takes_object =
        call.args.len() == 1 && matches!(facts[call.args[0].value].kind, NodeKind::Object(_));
    name.contains("mergeRouters")
        || (takes_object && (name == "router" || name.ends_with("Router")))
}

/// The expression behind a name, if it names a variable.
fn definition(program: &Program, mut node: NodeRef) -> NodeRef {
    for _ in 0..MAX_DEPTH {
        node = match (&program[node].kind, program.meaning(node)) {
            (NodeKind::Spread(inner) | NodeKind::Cast { value: inner, .. }, _) => {
                node.file.node(*inner)
            }
            (NodeKind::Name(_) | NodeKind::Member { .. }, Meaning::Decl(decl)) => {
                match program[*decl].body {
                    Some(body) if !program[*decl].kind.is_callable() => decl.file.node(body),
                    _ => break,
                }
            }
            _ => break,
        };
    }
    node
}

/// The named parts of a router or of a plain object; merged ones have no name.
fn parts(program: &Program, node: NodeRef) -> Vec<(&str, NodeRef)> {
    let facts = &program[node.file].facts;
    let defined = |it: NodeId| definition(program, node.file.node(it));
    match &facts[node.node].kind {
        NodeKind::Call(call) if is_router(program, node) => {
            let given = call.positional().map(defined);
            given
                .flat_map(
                    |it| if is_router(program, it) { vec![("", it)] } else { parts(program, it) },
                )
                .collect()
        }
        NodeKind::Object(properties) => {
            let key = |key: Option<NodeId>| match key.map(|key| &facts[key].kind) {
                Some(NodeKind::Text(text)) => text.as_str(),
                _ => "",
            };
            properties.iter().map(|it| (key(it.key), defined(it.value))).collect()
        }
        _ => Vec::new(),
    }
}

fn walk(ev: &mut Evaluator, node: NodeRef, path: &str, depth: usize) {
    if depth > MAX_DEPTH || !ev.step() {
        return;
    }
    if matches!(ev.name_of(node), "query" | "mutation" | "subscription") {
        return add_procedure(ev, node, path);
    }
    for (name, part) in parts(ev.program, node) {
        walk(ev, part, format!("{path}.{name}").trim_matches('.'), depth + 1);
    }
}

fn add_procedure(ev: &mut Evaluator, call: NodeRef, name: &str) {
    let Some(resolver) = ev.arguments_of(call).pop() else { return };
    let served = ev.unwrap(&resolver.held);
    let Some(handler) = ev.function_in(&served.held.value) else { return };
    let middleware = [middleware_before(ev, call), served.wrappers].concat();
    ev.add_other(
        Other { kind: EntryKind::Rpc, name, framework: "trpc", handler, site: Some(call) },
        middleware,
    );
}

/// Each `use` along the chain, and along the builders that it starts from.
fn middleware_before(ev: &mut Evaluator, mut node: NodeRef) -> Vec<Middleware> {
    let (mut all, mut builder) = (Vec::new(), "");
    for _ in 0..MAX_DEPTH {
        let facts = ev.facts(node.file);
        let callee = facts.call(node.node).map(|call| &facts[call.callee].kind);
        let Some(NodeKind::Member { object, name }) = callee else { break };
        if let Some(given) = ev.arguments_of(node).pop().filter(|_| name == "use") {
            let held = inner_function(ev, given.held);
            let mut middleware = ev.describe(&held);
            if ev.name_of(held.site).is_empty() && !builder.is_empty() {
                middleware.name = builder.to_owned();
                middleware.is_gate = ev.is_gate(&middleware, None);
            }
            all.insert(0, middleware);
        }
        let object = node.file.node(*object);
        node = definition(ev.program, object);
        if node != object {
            builder = ev.name_of(object);
        }
    }
    all
}

/// The function in `t.middleware(function)`.
fn inner_function(ev: &mut Evaluator, held: Held) -> Held {
    let resolved = ev.force(&held.value);
    match ev.heap.call(&resolved).and_then(|(_, args)| args.last().map(|it| it.held.value.clone()))
    {
        Some(function @ Value::Function(_)) => function.at(held.site),
        _ => held,
    }
}
