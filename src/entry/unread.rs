//! The declarations that look like routes and gave none.

use super::eval::Evaluator;
use super::rules::{Role, Rule};
use super::tree::{Found, Kind, RouterId};
use crate::ir::{Call, DeclKind, Language, NodeId, NodeKind};
use crate::link::{DeclRef, FileId, Meaning, NodeRef, Type};
use crate::model::Gap;
use rustc_hash::FxHashSet;

const UNKNOWN_PATH: &str = "the path of this route is only known at run time";
const NO_ROUTER: &str =
    "this looks like a route, but what it is added to was not seen to be a router";
const NO_CONTROLLER: &str =
    "this looks like a route, but its class was not seen to be a controller";
const NOT_IMPORTED: &str =
    "this looks like a route, but its annotation is not from a known framework";
const NOT_MOUNTED: &str = "this route was not seen to be mounted at any path";

/// Also reports as a gap each file that has lost all of its routes.
pub fn find(ev: &mut Evaluator, found: &[Found]) -> Vec<Gap> {
    // A helper that ran by itself without a path is no gap if a caller gave it one.
    let served: FxHashSet<_> = found.iter().flat_map(|it| it.trail.iter().copied()).collect();
    let mut unknown = std::mem::take(&mut ev.unknown_paths);
    unknown.retain(|site| !served.contains(site));
    let mut lost = lost_routes(ev, &served);
    lost.retain(|(site, _)| !unknown.contains(site));
    let has_routes: FxHashSet<FileId> = served.iter().map(|site| site.file).collect();
    for in_file in lost.chunk_by(|a, b| a.0.file == b.0.file) {
        if let [(site, reason), _, ..] = in_file
            && !has_routes.contains(&site.file)
        {
            ev.gap(
                *site,
                &format!("{reason}; {} routes of this file may be missing", in_file.len()),
            );
        }
    }
    unknown.iter().for_each(|site| ev.gap(*site, UNKNOWN_PATH));
    lost.extend(unknown.into_iter().map(|site| (site, UNKNOWN_PATH)));
    let mut unread = std::mem::take(&mut ev.unread);
    unread.extend(
        lost.iter().map(|(site, reason)| ev.gap_at(site.file, ev.program[*site].line, reason)),
    );
    unread.sort();
    unread.dedup();
    unread
}

fn lost_routes(ev: &Evaluator, served: &FxHashSet<NodeRef>) -> Vec<(NodeRef, &'static str)> {
    let routes =
        ev.rules.all.iter().filter(|rule| rule.role == Role::Route && !served.contains(&rule.site));
    let reason = |rule: &Rule| match rule.is_declarative() {
        true => lost_annotation(ev, rule),
        false => {
            (!ev.performed.contains(&rule.site) && is_lost_call(ev, rule)).then_some(NO_ROUTER)
        }
    };
    let mut lost: Vec<_> = routes.filter_map(|rule| Some((rule.site, reason(rule)?))).collect();
    let tree = &ev.tree;
    // One for any method is a fallback, which has no path of its own.
    let has_method =
        |id: &RouterId| !tree[*id].methods.is_empty() || !tree[tree.top(*id)].methods.is_empty();
    let unserved =
        tree.ids().filter(|id| tree[*id].handler.is_some() && !served.contains(&tree[*id].site));
    let unmounted = unserved
        .filter(|id| tree[tree.top(*id)].kind == Kind::Fragment && !tree[tree.top(*id)].is_mounted);
    lost.extend(unmounted.filter(has_method).map(|id| (tree[id].site, NOT_MOUNTED)));
    lost.sort();
    lost.dedup_by_key(|(site, _)| *site);
    lost
}

fn decorated(ev: &Evaluator, site: NodeRef) -> Option<DeclRef> {
    let facts = ev.facts(site.file);
    facts
        .decl_ids()
        .find(|it| facts[*it].annotations.contains(&site.node))
        .map(|it| site.file.decl(it))
}

/// A method without a body belongs to a client, or is served by the class that implements it.
fn lost_annotation(ev: &Evaluator, rule: &Rule) -> Option<&'static str> {
    let program = ev.program;
    let function = decorated(ev, rule.site)
        .filter(|it| program[*it].kind.is_callable() && program[*it].body.is_some())?;
    let class = program.class_of(function).map(|class| program[class].kind);
    if ev.registered.contains(&function) || class == Some(DeclKind::Interface) {
        return None;
    }
    match (rule.is_imported(program), class) {
        (true, Some(_)) => Some(NO_CONTROLLER),
        (true, None) => None,
        (false, _) => {
            let has_path = ev
                .facts(rule.site.file)
                .call(rule.site.node)
                .is_some_and(|call| starts_with_path(ev, rule.site.file, call));
            let is_known = ev.rules_on(function).iter().any(|it| it.role == Role::Route);
            (!is_known && (has_path || class.is_some())).then_some(NOT_IMPORTED)
        }
    }
}

fn starts_with_path(ev: &Evaluator, file: FileId, call: &Call) -> bool {
    let first = call.args.first().map(|arg| &ev.facts(file)[arg.value].kind);
    matches!(first, Some(NodeKind::Text(text)) if text.starts_with('/'))
}

/// A literal path and a function, given to something that could be a router.
fn is_lost_call(ev: &Evaluator, rule: &Rule) -> bool {
    let (program, file, facts) = (ev.program, rule.site.file, ev.facts(rule.site.file));
    let Some(call) = facts.call(rule.site.node).filter(|call| starts_with_path(ev, file, call))
    else {
        return false;
    };
    let NodeKind::Member { object, .. } = facts[call.callee].kind else { return false };
    let is_other = match (program.meaning(rule.site), program.type_of(file.node(object))) {
        (Meaning::Decl(own), _) => {
            program[*own].body.is_some() || !program.implementations(*own).is_empty()
        }
        (Meaning::External(_), _) => true,
        (_, Type::External(path, _)) => ev.rules.router_type(path).is_none(),
        (_, ty) => !matches!(ty, Type::Unknown | Type::Project(..) | Type::Generic(_)),
    };
    if is_other || program[file].source.role == crate::load::Role::Generated {
        return false;
    }
    if ev.language(file) == Language::Python && decorated(ev, rule.site).is_some() {
        return true;
    }
    let framework = ev.rules.framework(rule.settings.query());
    let is_imported = framework.is_some_and(|it| {
        facts.imports.iter().any(|import| it.covers("from", &import.module.replace("::", ".")))
    });
    is_imported && call.args.last().is_some_and(|last| is_function(ev, file, last.value))
}

/// A function, or a call around one.
fn is_function(ev: &Evaluator, file: FileId, mut node: NodeId) -> bool {
    let facts = ev.facts(file);
    while let Some(inner) = facts.call(node).and_then(|call| call.args.last()) {
        node = inner.value;
    }
    matches!(facts[node].kind, NodeKind::Function(_))
        || matches!(ev.program.type_of(file.node(node)), Type::Function(_) | Type::Signature(..))
}
