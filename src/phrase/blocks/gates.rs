//! The scenarios that the middleware in front of an operation gives it.

use super::scenarios::{Scenarios, fingerprint};
use crate::entry::Middleware;
use crate::link::DeclRef;
use crate::model::{Basis, EvidenceKind, Scenario, ScenarioKind};
use crate::operation::Stage;
use crate::phrase::scenario_title;
use crate::summary::digest::Digest;
use crate::summary::rule::{Rule, Site};
use crate::summary::run::Runner;
use crate::summary::world::World;
use crate::term::{Op, Term};
use crate::words;

/// Middleware with longer conditions than this is told once, in a Requirement of its own.
const MOST_CLAUSES: usize = 3;
const MOST_RULES: usize = 4;

/// Adds a scenario for each status of each gate, and of other middleware that is too long to repeat.
/// Gives the functions that those stand for, and the rules of the rest.
pub fn add(scenarios: &mut Scenarios, stages: &[Stage]) -> (Vec<DeclRef>, Vec<Rule>) {
    let (mut functions, mut plain) = (Vec::new(), Vec::new());
    for Stage { middleware, rules, is_read, .. } in stages {
        let is_told = |rule: &&Rule| {
            scenarios.is_printed(rule) || middleware.is_gate && rule.is_unconditional()
        };
        let rules: Vec<&Rule> = rules.iter().filter(is_told).collect();
        let is_plain = |rule: &&Rule| {
            let when = rule.when();
            when.clause_count() <= MOST_CLAUSES
                && !(rule.depth > 0 && scenarios.speaker.is_obscure(&when))
        };
        let is_short = middleware.function.is_none()
            || rules.len() <= MOST_RULES && rules.iter().all(is_plain);
        let is_unseen_gate =
            middleware.is_gate && rules.is_empty() && (!is_read || middleware.function.is_some());
        if !middleware.is_gate && is_short {
            plain.extend(rules.into_iter().filter(|rule| !rule.is_unconditional()).cloned());
            continue;
        }
        let mut statuses: Vec<Option<u16>> =
            rules.iter().map(|rule| scenarios.status_of(rule)).collect();
        statuses.sort_unstable();
        statuses.dedup();
        statuses.retain(|status| status.is_none_or(|status| status < 500));
        if statuses.len() > 1 || !middleware.is_gate {
            statuses.retain(Option::is_some);
        }
        statuses.extend(is_unseen_gate.then_some(None));
        for status in &statuses {
            let own: Vec<&Rule> =
                rules.iter().copied().filter(|it| scenarios.status_of(it) == *status).collect();
            add_for_status(scenarios, middleware, &own, *status, statuses.len() > 1);
        }
        functions
            .extend(middleware.function.filter(|_| middleware.is_gate || !statuses.is_empty()));
    }
    (functions, plain)
}

/// The fixed values that a gate is given: roles, permissions and scopes.
pub fn demands(world: &World, gate: &Middleware) -> Vec<Term> {
    let Some((site, call)) =
        gate.site.and_then(|site| Some((site, world.program[site.file].facts.call(site.node)?)))
    else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for arg in call.args.iter().filter(|arg| {
        arg.name.as_ref().is_none_or(|name| !name.contains("url") && !words::names_a_secret(name))
    }) {
        let value = Runner::evaluate(world, site.file.node(arg.value));
        let values = if matches!(value.op, Op::List | Op::Tuple) {
            value.parts.clone()
        } else {
            vec![value]
        };
        let is_name = |value: &Term| match &value.op {
            Op::Text(_) | Op::Symbol(..) => true,
            Op::Global(name, decl) => {
                name.rsplit('.').next().is_some_and(|last| last.starts_with(char::is_uppercase))
                    && decl.is_none_or(|decl| {
                        !world.program[decl].kind.is_callable()
                            && !world.program[decl].kind.is_type()
                    })
            }
            Op::Field(_) => matches!(value.root().op, Op::Global(..)) && value.size <= 3,
            _ => false,
        };
        found.extend(values.into_iter().filter(is_name));
    }
    found
}

pub fn demand_name(demand: &Term) -> &str {
    match &demand.op {
        Op::Text(name) | Op::Symbol(name, _) | Op::Field(name) => name,
        Op::Global(path, _) => path.rsplit('.').next().unwrap_or(path),
        _ => "",
    }
}

/// The roles of a Spring expression that is a single `hasRole` or one of its kin.
pub fn roles_in(expression: &str) -> Option<(&'static str, Vec<&str>)> {
    let (function, rest) = expression.trim().split_once('(')?;
    let inside = rest.strip_suffix(')').filter(|inside| !inside.contains('('))?;
    let kind = match function {
        "hasRole" | "hasAnyRole" => "role",
        "hasAuthority" | "hasAnyAuthority" => "authority",
        _ => return None,
    };
    Some((kind, inside.split(',').map(|role| role.trim().trim_matches(['\'', '"'])).collect()))
}

fn add_for_status(
    scenarios: &mut Scenarios,
    gate: &Middleware,
    rules: &[&Rule],
    status: Option<u16>,
    has_others: bool,
) {
    let demands = demands(scenarios.world, gate);
    let names: Vec<String> =
        demands.iter().map(|demand| words::code(demand_name(demand))).collect();
    let roles =
        demands.first().and_then(|only| roles_in(only.as_text()?)).filter(|_| demands.len() == 1);
    let own = Term::any(rules.iter().map(|rule| rule.when()));
    let is_sayable = own.as_bool().is_none()
        && own.clause_count() <= MOST_CLAUSES
        && !scenarios.speaker.is_obscure(&own);
    let failing = format!("the request does not pass {}", words::code(&gate.name));
    let when = match roles {
        Some((kind, roles)) => {
            let roles: Vec<String> = roles.into_iter().map(words::code).collect();
            format!("the caller does not have the {kind} {}", words::list(&roles, "or"))
        }
        None if is_sayable && (has_others || gate.function.is_none()) => {
            scenarios.speaker.clause(&own)
        }
        None if names.is_empty() => failing,
        // Whether it takes one of them or all is the gate's own business.
        None if names.len() > 1 => format!("{failing} ({})", names.join(", ")),
        None => format!("{failing} for {}", words::list(&names, "and")),
    };
    let then = match status {
        None => "it is rejected".to_owned(),
        Some(status @ ..300) => format!("it is turned away in a {status} response"),
        Some(status @ ..400) => format!("it is turned away with a {status} redirect"),
        Some(status) => format!("it is rejected with {status}"),
    };
    let title = match (status, names.is_empty()) {
        _ if !gate.is_gate => format!("Request does not pass {}", words::code(&gate.name)),
        (Some(401), _) => "Caller is not signed in".to_owned(),
        (Some(403), _) | (_, false) => "Caller is not permitted".to_owned(),
        (_, true) => "Caller is turned away".to_owned(),
    };
    // A gate whose body is known is known by its rules, so that it can be renamed.
    let identity = match rules {
        [] => Digest::of_text(&gate.name),
        _ => Digest::in_any_order("gate", rules.iter().map(|rule| scenarios.digest(&rule.when()))),
    };
    let demanded =
        Digest::in_any_order("demands", demands.iter().map(|demand| scenarios.digest(demand)));
    let kind = if gate.is_gate { EvidenceKind::Authorization } else { EvidenceKind::Guard };
    let sites = [Site { file: gate.file, line: gate.line }]
        .into_iter()
        .chain(rules.iter().map(|it| it.site()));
    let names = [title].into_iter().chain(scenario_title(&when)).collect();
    let scenario = Scenario {
        kind: if gate.is_gate { ScenarioKind::Gate } else { ScenarioKind::Rejection },
        name: String::new(),
        when,
        then: vec![then],
        status,
        error: None,
        message: None,
        test: None,
        phrased: scenarios.speaker.take_phrased(),
        basis: rules.iter().map(|rule| rule.basis).max().unwrap_or(Basis::Convention),
        rule: fingerprint(
            Digest::in_order("gate", [identity, demanded]),
            Digest::in_order("statuses", status.map(u64::from)),
        ),
        evidence: sites.map(|site| scenarios.evidence(site, kind)).collect(),
    };
    scenarios.push(scenario, names);
}
