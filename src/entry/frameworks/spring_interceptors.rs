//! Spring's interceptors: `registry.addInterceptor(it).addPathPatterns(…).excludePathPatterns(…)`.

use crate::entry::Middleware;
use crate::entry::eval::{Evaluator, positional};
use crate::entry::gate::{Sound, sound};
use crate::entry::handler::{implementation, method, nodes_within};
use crate::entry::path::matches_glob;
use crate::entry::tree::Found;
use crate::ir::NodeKind;
use crate::link::{NodeRef, Type};

pub fn apply(ev: &mut Evaluator, found: &mut [Found]) {
    let marked = ev.rules.all.iter().filter(|rule| rule.settings.is("read", "spring-interceptor"));
    for site in marked.rev().map(|rule| rule.site) {
        let (Some(interceptor), Some(included), Some(excluded)) = (
            interceptor(ev, site),
            patterns(ev, site, "addPathPatterns"),
            patterns(ev, site, "excludePathPatterns"),
        ) else {
            continue;
        };
        for route in found
            .iter_mut()
            .filter(|it| it.framework == "spring" && ev.companions.runs_with(it.home(), site.file))
        {
            let hits = |patterns: &[String]| {
                patterns.iter().any(|pattern| matches_glob(pattern, &route.path))
            };
            let is_exempt = hits(&excluded) || (route.handler.is_public && interceptor.is_gate);
            if (included.is_empty() || hits(&included)) && !is_exempt {
                route.middleware.insert(0, interceptor.clone());
            }
        }
    }
}

fn interceptor(ev: &mut Evaluator, site: NodeRef) -> Option<Middleware> {
    let program = ev.program;
    let given = site.file.node(ev.facts(site.file).call(site.node)?.positional().next()?);
    let Type::Project(class, _) = program.type_of(given) else { return told_what_to_do(ev, given) };
    let declared = method(program, *class, "preHandle")?;
    let function =
        program[declared].body.map(|_| declared).or_else(|| implementation(program, declared));
    let mut middleware = Middleware::declared(program, *class, function);
    middleware.is_gate = ev.is_gate(&middleware, None);
    Some(middleware)
}

/// A library's interceptor that runs a closure: `new SaInterceptor(h -> StpUtil.checkLogin())`.
/// Unless that makes just one call, it may pick among paths, and is left unread.
fn told_what_to_do(ev: &Evaluator, given: NodeRef) -> Option<Middleware> {
    let facts = ev.facts(given.file);
    let NodeKind::Function(closure) = facts[facts.call(given.node)?.positional().next()?].kind
    else {
        return None;
    };
    let calls = nodes_within(facts, closure).into_iter().filter(|it| facts.call(*it).is_some());
    let names: Vec<&str> = calls.filter_map(|it| Some(facts.last_name(it)?.as_str())).collect();
    let is_gate = matches!(names[..], [only] if sound(only) >= Sound::Access);
    let name = if is_gate { names[0] } else { ev.name_of(given) };
    let own = Middleware::new(name, given.file, facts[given.node].line);
    Some(Middleware { is_gate, made_at: Some(given), ..own })
}

/// What the calls of `name` further along the chain are given; `None` if some of it is unknown.
fn patterns(ev: &mut Evaluator, mut site: NodeRef, name: &str) -> Option<Vec<String>> {
    let facts = ev.facts(site.file);
    let mut all = Vec::new();
    for node in facts.node_ids().skip(site.node.index()) {
        let callee = facts.call(node).map(|call| &facts[call.callee].kind);
        if let Some(NodeKind::Member { object, name: called }) = callee
            && *object == site.node
        {
            site.node = node;
            let args = if called == name { ev.arguments_of(site) } else { Vec::new() };
            for held in positional(&args).flat_map(|it| ev.leaves(it)).collect::<Vec<_>>() {
                all.push(ev.text_in(&held)?);
            }
        }
    }
    Some(all)
}
