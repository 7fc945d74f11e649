//! The declarations that look like routes and gave none.

use super::eval::Evaluator;
use super::rules::{Role, Rule};
use super::tree::{Found, Kind, RouterId};
use crate::ir::{Call, DeclKind, Language, NodeId, NodeKind};
use crate::link::{DeclRef, FileId, Meaning, NodeRef, Type};
use crate::load::Role as FileRole;
use crate::model::Gap;
use rustc_hash::FxHashSet;

const UNKNOWN_PATH: &str = "the path of this route is only known at run time";
const NO_ROUTER: &str =
    "this looks like a route, but what it is added to was not seen to be a router";
const NO_CONTROLLER: &str =
    "this looks like a route, but its class was not seen to be a controller";
const NOT_IMPORTED: &str =
    "this looks like a route, but its annotation is not from a known framework";
const NOT_REACHED: &str = "the set-up code was not seen to reach this route";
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
    let routes = ev.rules.all.iter().filter(|rule| !served.contains(&rule.site));
    let reason = |rule: &Rule| match (rule.role, rule.is_declarative()) {
        (Role::Route, true) => lost_annotation(ev, rule),
        _ if ev.performed.contains(&rule.site)
            || ev.program[rule.site.file].source.role == FileRole::Generated =>
        {
            None
        }
        (Role::Mount | Role::Group, false) => is_lost_path(ev, rule).then_some(NO_ROUTER),
        (Role::Route, false) => lost_call(ev, rule),
        _ => None,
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

/// A literal path that is given to a router, or with a function to something that could be one.
fn lost_call(ev: &Evaluator, rule: &Rule) -> Option<&'static str> {
    let (program, file, facts) = (ev.program, rule.site.file, ev.facts(rule.site.file));
    let call = facts.call(rule.site.node).filter(|call| starts_with_path(ev, file, call))?;
    let NodeKind::Member { object, .. } = facts[call.callee].kind else { return None };
    let is_decorator = ev.language(file) == Language::Python && decorated(ev, rule.site).is_some();
    match (program.meaning(rule.site), program.type_of(file.node(object))) {
        (Meaning::Decl(own), _)
            if program[*own].body.is_some() || !program.implementations(*own).is_empty() =>
        {
            None
        }
        (_, Type::External(path, _)) => {
            let is_own = ev
                .rules
                .router_type(path)
                .is_some_and(|(it, _)| it.query() == rule.settings.query());
            (is_own && (is_decorator || call.args.len() > 1)).then_some(NOT_REACHED)
        }
        (Meaning::External(_), _) => None,
        (_, Type::Unknown | Type::Project(..) | Type::Generic(_)) => {
            let has_handler = call.args.last().is_some_and(|it| holds_function(ev, file, it.value));
            (is_decorator || (has_handler && imports_framework(ev, rule))).then_some(NO_ROUTER)
        }
        _ => None,
    }
}

/// Rust's frameworks take a route's path apart from its handler: `resource("/orders")`.
fn is_lost_path(ev: &Evaluator, rule: &Rule) -> bool {
    let file = rule.site.file;
    ev.language(file) == Language::Rust
        && rule.settings.get("path").is_some()
        && !matches!(ev.program.meaning(rule.site), Meaning::Decl(_))
        && ev.facts(file).call(rule.site.node).is_some_and(|call| starts_with_path(ev, file, call))
        && imports_framework(ev, rule)
}

fn imports_framework(ev: &Evaluator, rule: &Rule) -> bool {
    let mut imports = ev.facts(rule.site.file).imports.iter();
    let framework = ev.rules.framework(rule.settings.query());
    framework.is_some_and(|it| {
        imports.any(|import| it.covers("from", &import.module.replace("::", ".")))
    })
}

/// A function, or calls around one.
fn holds_function(ev: &Evaluator, file: FileId, node: NodeId) -> bool {
    let facts = ev.facts(file);
    let mut pending = vec![node];
    while let Some(node) = pending.pop() {
        let ty = ev.program.type_of(file.node(node));
        if matches!(facts[node].kind, NodeKind::Function(_))
            || matches!(ty, Type::Function(_) | Type::Signature(..))
        {
            return true;
        }
        pending.extend(facts.call(node).into_iter().flat_map(Call::positional));
    }
    false
}
