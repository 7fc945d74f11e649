//! Spring Security's URL rules, where they are one plain chain of matchers and verdicts.

use crate::entry::Middleware;
use crate::entry::eval::{Evaluator, positional};
use crate::entry::path::{self, Piece};
use crate::entry::tree::Found;
use crate::ir::{DeclId, NodeKind};
use crate::link::NodeRef;

/// `.requestMatchers(HttpMethod.POST, "/orders/**").hasRole("ADMIN")`.
struct UrlRule {
    site: NodeRef,
    method: Option<&'static str>,
    /// `None` where they are only known at run time.
    patterns: Option<Vec<String>>,
}

pub fn apply(ev: &mut Evaluator, found: &mut [Found]) {
    let program = ev.program;
    let marked = ev.rules.all.iter().filter(|rule| rule.settings.is("read", "spring-security"));
    let mut rules: Vec<_> = marked.filter_map(|rule| read(ev, rule.site)).collect();
    rules.sort_by_key(|rule| (rule.site.file, program[rule.site].span.end));
    for route in found.iter_mut().filter(|route| route.framework == "spring") {
        let distance = |rule: &UrlRule| ev.companions.distance(route.home(), rule.site.file);
        let nearest = rules.iter().filter_map(distance).min();
        let own: Vec<_> =
            rules.iter().filter(|it| nearest.is_some() && distance(it) == nearest).collect();
        // With several chains, which of them takes a request is settled elsewhere.
        if own.iter().any(|it| chain(ev, it) != chain(ev, own[0])) {
            continue;
        }
        let first = own.iter().find(|rule| rule.patterns.is_none() || rule.covers(route));
        let Some(rule) = first.filter(|rule| rule.patterns.is_some()) else { continue };
        let name = ev.name_of(rule.site).to_owned();
        if !matches!(name.as_str(), "permitAll" | "anonymous") {
            let external = Some(format!("org.springframework.security.{name}"));
            let named = Middleware::new(name, rule.site.file, program[rule.site].line);
            let site = Some(rule.site);
            let gate = Middleware { site, made_at: site, external, is_gate: true, ..named };
            route.middleware.insert(0, gate);
        }
    }
}

/// The method that a rule is written in.
fn chain(ev: &Evaluator, rule: &UrlRule) -> (crate::link::FileId, DeclId) {
    let facts = ev.facts(rule.site.file);
    let mut owners =
        std::iter::successors(Some(facts[rule.site.node].owner), |it| facts[*it].parent);
    (rule.site.file, owners.find(|it| !facts[*it].name.is_empty()).unwrap_or(DeclId::MODULE))
}

fn read(ev: &mut Evaluator, site: NodeRef) -> Option<UrlRule> {
    let facts = ev.facts(site.file);
    let NodeKind::Member { object, .. } = facts[facts.call(site.node)?.callee].kind else {
        return None;
    };
    let matcher = site.file.node(object);
    let mut rule = UrlRule { site, method: None, patterns: Some(Vec::new()) };
    let args = ev.arguments_of(matcher);
    for held in positional(&args).flat_map(|it| ev.leaves(it)).collect::<Vec<_>>() {
        match (ev.text_in(&held), path::method(ev.name_of(held.site))) {
            (Some(text), _) => rule.patterns.iter_mut().for_each(|all| all.push(text.clone())),
            (None, Some(method)) => rule.method = Some(method),
            // Static files and the actuator are no routes of the project's.
            _ if ["PathRequest", "EndpointRequest"]
                .iter()
                .any(|it| ev.program.text(held.site).contains(it)) =>
            {
                return None;
            }
            _ => rule.patterns = None,
        }
    }
    Some(rule)
}

impl UrlRule {
    fn covers(&self, route: &Found) -> bool {
        let patterns = self.patterns.as_deref().unwrap_or_default();
        self.method.is_none_or(|method| method == route.method)
            && (patterns.is_empty() || patterns.iter().any(|pattern| matches(pattern, &route.path)))
    }
}

/// Whether a pattern such as `/orders/**` takes in a route.
pub fn matches(pattern: &str, route: &str) -> bool {
    let length = |path: &str| path.split('/').filter(|it| !it.is_empty()).count();
    let scope = Piece::new(pattern, false).text;
    path::is_under(route, &scope) && (pattern.ends_with("**") || length(route) == length(&scope))
}
