//! Spring Security: which chain takes a request, which of its URL rules applies, and whether
//! annotations on methods count.

use super::advice::order;
use super::imports::written;
use super::spring_matchers::{Matcher, receiver_of};
use crate::entry::Middleware;
use crate::entry::eval::Evaluator;
use crate::entry::handler::{method, nodes_within, subtree};
use crate::entry::tree::Found;
use crate::ir::{DeclKind, Language, NodeKind};
use crate::link::{DeclRef, FileId, Meaning, NodeRef};

/// A chain's set-up is followed through this many helpers.
const MOST_HELPERS: usize = 24;

struct Chain {
    function: DeclRef,
    order: i64,
    scope: Matcher,
    /// `.requestMatchers(POST, "/orders/**").hasRole("ADMIN")`, by the last of the two calls.
    rules: Vec<(Matcher, NodeRef)>,
    /// What `web.ignoring()` takes out of every chain.
    ignored: Vec<Matcher>,
    challenge: Option<u16>,
    is_chain: bool,
}

pub fn apply(ev: &mut Evaluator, found: &mut [Found]) {
    let program = ev.program;
    let is_java = |file: FileId| program[file].source.language == Language::Java;
    let makers: Vec<DeclRef> =
        written(program, DeclKind::Method).filter(|it| is_java(it.file)).collect();
    let mut chains: Vec<Chain> = makers.into_iter().filter_map(|it| read(ev, it)).collect();
    chains.sort_by_key(|chain| chain.order);
    let classes =
        written(program, DeclKind::Class).filter(|it| is_java(it.file) && !chains.is_empty());
    let enabled: Vec<(FileId, &str)> =
        classes.collect::<Vec<_>>().into_iter().flat_map(|it| enabled_by(ev, it)).collect();
    let resource_servers: Vec<NodeRef> = written(program, DeclKind::Class)
        .filter(|it| is_java(it.file))
        .filter_map(|it| {
            let mark =
                ev.facts(it.file).annotation(&program[it].annotations, "EnableResourceServer");
            Some(it.file.node(mark?))
        })
        .collect();
    for chain in &mut chains {
        if resource_servers.iter().any(|it| it.file == chain.function.file) {
            chain.challenge = Some(401);
        }
    }
    for route in found.iter_mut().filter(|route| is_java(route.site.file)) {
        let runs_with = |file: FileId| ev.companions.runs_with(route.home(), file);
        let own: Vec<&Chain> = chains.iter().filter(|it| runs_with(it.function.file)).collect();
        if own.iter().all(|it| !it.is_chain) {
            // With no rules of its own, a resource server asks every caller for a token.
            let server = resource_servers.iter().find(|it| runs_with(it.file));
            route.middleware.splice(
                0..0,
                server.map(|it| Middleware {
                    external: Some("org.springframework.security.authenticated".to_owned()),
                    is_gate: true,
                    challenge: Some(401),
                    ..Middleware::new("EnableResourceServer", it.file, program[*it].line)
                }),
            );
            continue;
        }
        let is_off = |name: &str| {
            ["PreAuthorize", "Secured", "RolesAllowed"].contains(&name)
                && route.framework == "spring"
                && !enabled.iter().any(|(file, it)| *it == name && runs_with(*file))
        };
        let mut middleware: Vec<Middleware> =
            route.middleware.iter().filter(|it| !is_off(&it.name)).cloned().collect();
        let chain = own.iter().find(|it| it.is_chain && it.scope.covers(ev, route) == Some(true));
        middleware.splice(0..0, url_rule(ev, &own, route));
        middleware
            .iter_mut()
            .for_each(|it| it.challenge = it.challenge.or(chain.and_then(|it| it.challenge)));
        route.middleware = middleware;
    }
}

/// Each rule that may be the first to take a request; `None` for one that leaves it open.
fn candidates<'c>(
    ev: &Evaluator,
    chains: &[&'c Chain],
    route: &Found,
) -> Vec<Option<(&'c Chain, NodeRef)>> {
    let mut all = Vec::new();
    for chain in chains.iter().filter(|it| it.is_chain && it.scope.covers(ev, route) != Some(false))
    {
        let mut possible =
            chain.rules.iter().map(|(matcher, site)| (matcher.covers(ev, route), *site));
        let is_taken = possible.any(|(covers, site)| {
            let is_open = matches!(ev.name_of(site), "permitAll" | "anonymous");
            all.extend((covers != Some(false)).then(|| (!is_open).then_some((*chain, site))));
            covers == Some(true)
        });
        let is_sure = chain.scope.covers(ev, route) == Some(true);
        all.extend((is_sure && !is_taken).then_some(None));
        if is_sure {
            return all;
        }
    }
    all.push(None);
    all
}

fn url_rule(ev: &Evaluator, chains: &[&Chain], route: &Found) -> Option<Middleware> {
    if chains.iter().flat_map(|it| &it.ignored).any(|it| it.covers(ev, route) == Some(true)) {
        return None;
    }
    let mut candidates = candidates(ev, chains, route);
    // A chain for requests with some header does not close the door that another leaves open.
    if let [Some((first, _)), .., None] = candidates[..]
        && first.scope.covers(ev, route).is_none()
        && matches!(first.scope, Matcher::All(_))
        && candidates.iter().flatten().all(|(chain, _)| chain.function == first.function)
        && chains.iter().any(|it| it.scope.covers(ev, route) == Some(true) && it.is_chain)
    {
        candidates.drain(..candidates.len() - 1);
    }
    let closed = || candidates.iter().flatten();
    let (chain, site) =
        closed().rfind(|(_, it)| ev.name_of(*it) != "denyAll").or(closed().next())?;
    let (name, line) = (ev.name_of(*site), ev.program[*site].line);
    if candidates.iter().any(Option::is_none) {
        return Some(Middleware::new("URL rules", site.file, line));
    }
    Some(Middleware {
        site: Some(*site),
        made_at: Some(*site),
        external: Some(format!("org.springframework.security.{name}")),
        is_gate: true,
        challenge: chain.challenge,
        ..Middleware::new(name, site.file, line)
    })
}

fn read(ev: &mut Evaluator, function: DeclRef) -> Option<Chain> {
    let (program, facts, decl) = (ev.program, ev.facts(function.file), &ev.program[function]);
    let takes = decl.params.first().and_then(|it| facts[it.local].ty.as_ref()).filter(|_| {
        decl.name == "configure"
            || decl.ty.as_ref().is_none_or(|it| {
                it.last_name().is_none_or(|name| {
                    !name.starts_with("Security") && !name.starts_with("WebSecurity")
                })
            })
    });
    let kind = takes.or(decl.ty.as_ref())?.last_name()?;
    let is_chain = match kind.as_str() {
        "SecurityFilterChain" | "SecurityWebFilterChain" => {
            !program.is_called_outside_tests(function)
                || facts.annotation(&decl.annotations, "Bean").is_some()
        }
        "HttpSecurity" | "ServerHttpSecurity"
            if takes.is_some() && !program.is_called_outside_tests(function) =>
        {
            decl.name == "configure" || decl.ty.is_some()
        }
        "WebSecurity" | "WebSecurityCustomizer" => false,
        _ => return None,
    };
    let class = program.class_of(function)?;
    if [function, class].into_iter().any(|it| is_off_by_default(ev, it)) {
        return None;
    }
    let calls = calls_of(ev, function);
    let is_rule = |site: &NodeRef| {
        ev.rules.all.iter().any(|it| it.site == *site && it.settings.is("read", "spring-security"))
    };
    let rules: Vec<(NodeRef, NodeRef)> = calls
        .iter()
        .filter(|it| is_rule(it))
        .filter_map(|it| Some((receiver_of(ev, *it)?, *it)))
        .collect();
    let is_scope = |site: &&NodeRef| match ev.name_of(**site) {
        "securityMatcher" => true,
        "antMatcher" | "mvcMatcher" | "requestMatcher" => {
            receiver_of(ev, **site).is_some_and(|it| {
                !ev.name_of(it).ends_with("Matcher") && !ev.name_of(it).starts_with("mvc")
            })
        }
        _ => false,
    };
    let scope = calls.iter().rfind(is_scope).copied();
    let after_ignoring = |site: &&NodeRef| {
        std::iter::successors(receiver_of(ev, **site), |it| receiver_of(ev, *it))
            .any(|it| ev.name_of(it) == "ignoring")
    };
    let ignored: Vec<NodeRef> = calls.iter().filter(after_ignoring).copied().collect();
    let listed_scope = listed_scope(ev, &calls);
    Some(Chain {
        function,
        order: order(ev, function).min(order(ev, class)),
        scope: match scope {
            Some(it) => Matcher::of_arguments(ev, it, 0),
            None if let Some(listed) = listed_scope => listed,
            None => Matcher::All(Vec::new()),
        },
        rules: rules
            .into_iter()
            .map(|(matcher, site)| (Matcher::of_arguments(ev, matcher, 0), site))
            .collect(),
        ignored: ignored.into_iter().map(|it| Matcher::of_arguments(ev, it, 0)).collect(),
        challenge: challenge(ev, &calls),
        is_chain,
    })
}

/// The scope of `securityMatchers(it -> it.requestMatchers(…))` and
/// `requestMatchers().antMatchers(…)`.
fn listed_scope(ev: &mut Evaluator, calls: &[NodeRef]) -> Option<Matcher> {
    let program = ev.program;
    let is_bare =
        |it: NodeRef| ev.facts(it.file).call(it.node).is_some_and(|it| it.args.is_empty());
    let start = *calls.iter().find(|it| match ev.name_of(**it) {
        "securityMatchers" => true,
        name => name == "requestMatchers" && is_bare(**it),
    })?;
    let lists = |it: NodeRef| ev.name_of(it).ends_with("Matchers") && it != start;
    let is_within = |it: NodeRef| match is_bare(start) {
        true => {
            std::iter::successors(Some(it), |it| receiver_of(ev, *it)).find(|it| !lists(*it))
                == Some(start)
        }
        false => {
            let (own, all) = (program[it].span, program[start].span);
            it.file == start.file
                && program[it].owner != program[start].owner
                && own.end <= all.end
                && receiver_of(ev, start).is_some_and(|it| program[it].span.end <= own.start)
        }
    };
    let listed: Vec<NodeRef> =
        calls.iter().copied().filter(|it| lists(*it) && is_within(*it)).collect();
    let each: Vec<Matcher> =
        listed.into_iter().map(|it| Matcher::of_arguments(ev, it, 0)).collect();
    Some(if each.is_empty() { Matcher::Unknown } else { Matcher::All(vec![Matcher::Any(each)]) })
}

/// The calls that a function makes, with those of the helpers that it calls or hands over, in
/// order.
fn calls_of(ev: &Evaluator, function: DeclRef) -> Vec<NodeRef> {
    fn add(ev: &Evaluator, function: DeclRef, seen: &mut Vec<DeclRef>, calls: &mut Vec<NodeRef>) {
        let (program, facts) = (ev.program, ev.facts(function.file));
        seen.push(function);
        let span = program[function].span;
        let mut nodes: Vec<_> = facts
            .node_ids()
            .filter(|it| span.start <= facts[*it].span.start && facts[*it].span.end <= span.end)
            .collect();
        nodes.sort_by_key(|it| facts[*it].span.end);
        for site in nodes.into_iter().map(|it| function.file.node(it)) {
            calls.extend(facts.call(site.node).map(|_| site));
            if let Meaning::Decl(helper) = program.meaning(site)
                && program[*helper].kind == DeclKind::Method
                && !program[*helper].params.is_empty()
                && !seen.contains(helper)
                && seen.len() < MOST_HELPERS
            {
                add(ev, *helper, seen, calls);
            }
        }
    }
    let mut calls = Vec::new();
    add(ev, function, &mut Vec::new(), &mut calls);
    calls
}

/// What a caller with no credentials gets, if only one way to sign in is set up.
fn challenge(ev: &Evaluator, calls: &[NodeRef]) -> Option<u16> {
    let named = |name: &'static str| calls.iter().filter(move |it| ev.name_of(**it) == name);
    let is_disabling = |call: &NodeRef| {
        let facts = ev.facts(call.file);
        let args = facts.call(call.node).into_iter().flat_map(|it| it.positional());
        let inner = args.flat_map(|it| match facts[it].kind {
            NodeKind::Function(closure) => nodes_within(facts, closure),
            _ => vec![it],
        });
        inner.into_iter().any(|it| facts.last_name(it).is_some_and(|it| it == "disable"))
            || named("disable").any(|it| receiver_of(ev, *it) == Some(*call))
    };
    let is_on =
        |names: [&'static str; 2]| names.into_iter().flat_map(named).any(|it| !is_disabling(it));
    match (is_on(["httpBasic", "oauth2ResourceServer"]), is_on(["formLogin", "oauth2Login"])) {
        _ if let Some(call) = named("authenticationEntryPoint").next() => {
            status_of_entry_point(ev, *call)
        }
        _ if named("defaultAuthenticationEntryPointFor").next().is_some() => None,
        (true, _) => Some(401),
        (false, true) => Some(302),
        (false, false) => Some(403),
    }
}

/// What the entry point that a call is given answers with.
fn status_of_entry_point(ev: &Evaluator, call: NodeRef) -> Option<u16> {
    let (program, facts) = (ev.program, ev.facts(call.file));
    let given = facts.call(call.node)?.positional().next()?;
    let body = match facts[given].kind {
        NodeKind::Function(closure) => Some(call.file.decl(closure)),
        _ => program
            .type_of(call.file.node(given))
            .class()
            .and_then(|it| method(program, it, "commence")),
    };
    let (facts, nodes) = match body {
        Some(body) => (ev.facts(body.file), nodes_within(ev.facts(body.file), body.decl)),
        None => (facts, subtree(facts, [given])),
    };
    let said = |node: &crate::ir::NodeId| match &facts[*node].kind {
        NodeKind::Number(number) => Some(number.as_str()),
        _ => facts.last_name(*node).map(|it| it.as_str()),
    };
    let says = |wanted: &[&str]| nodes.iter().filter_map(said).any(|it| wanted.contains(&it));
    match () {
        _ if says(&[
            "401",
            "UNAUTHORIZED",
            "SC_UNAUTHORIZED",
            "BearerTokenAuthenticationEntryPoint",
        ]) =>
        {
            Some(401)
        }
        _ if says(&["403", "FORBIDDEN", "SC_FORBIDDEN", "Http403ForbiddenEntryPoint"]) => Some(403),
        _ if says(&["sendRedirect", "LoginUrlAuthenticationEntryPoint"]) => Some(302),
        _ => (says(&["getWriter", "getOutputStream"]) && !says(&["setStatus", "sendError"]))
            .then_some(200),
    }
}

/// Whether `@ConditionalOnProperty` leaves a bean out under the default settings.
fn is_off_by_default(ev: &mut Evaluator, decl: DeclRef) -> bool {
    let annotation =
        ev.facts(decl.file).annotation(&ev.program[decl].annotations, "ConditionalOnProperty");
    let Some(site) = annotation.map(|it| decl.file.node(it)) else { return false };
    let args = ev.arguments_of(site);
    let mut text =
        |names: &[&str]| names.iter().find_map(|it| ev.select(&args, it).first()?.value.plain());
    let Some(name) = text(&["0", "value", "name"]) else { return false };
    let (prefix, wanted) =
        (text(&["prefix"]).map(|it| it + ".").unwrap_or_default(), text(&["havingValue"]));
    match ev.listed_setting(decl.file, &(prefix + &name)).as_deref() {
        Some([value]) => wanted.map_or(value == "false", |it| it != *value),
        _ => !is_set(ev, site, "matchIfMissing").unwrap_or(false),
    }
}

fn is_set(ev: &Evaluator, annotation: NodeRef, option: &str) -> Option<bool> {
    let facts = ev.facts(annotation.file);
    Some(matches!(facts[facts.call(annotation.node)?.named(option)?].kind, NodeKind::Bool(true)))
}

/// The annotations on methods that a configuration class switches on.
fn enabled_by(ev: &Evaluator, class: DeclRef) -> Vec<(FileId, &'static str)> {
    let find = |name| ev.facts(class.file).annotation(&ev.program[class].annotations, name);
    let modern = find("EnableMethodSecurity").or(find("EnableReactiveMethodSecurity"));
    let Some(site) = modern.or(find("EnableGlobalMethodSecurity")).map(|it| class.file.node(it))
    else {
        return Vec::new();
    };
    let kinds = [
        ("PreAuthorize", "prePostEnabled", modern.is_some()),
        ("Secured", "securedEnabled", false),
        ("RolesAllowed", "jsr250Enabled", false),
    ];
    let on = kinds
        .into_iter()
        .filter(|(_, option, usually)| is_set(ev, site, option).unwrap_or(*usually));
    on.map(|(name, ..)| (class.file, name)).collect()
}
