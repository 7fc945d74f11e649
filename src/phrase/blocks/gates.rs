//! The scenario that each gate gives an operation.

use super::binding::for_entries;
use super::inputs::bound_rules;
use super::scenarios::{Scenarios, fingerprint};
use crate::entry::{Entry, Middleware};
use crate::link::DeclRef;
use crate::model::{EvidenceKind, Scenario, ScenarioKind};
use crate::phrase::scenario_title;
use crate::summary::digest::Digest;
use crate::summary::rule::{Outcome, Site};
use crate::summary::run::Runner;
use crate::summary::world::World;
use crate::term::{Op, Term};
use crate::words;

/// Library gates that only ask for a signed-in caller, with the status that they answer.
const SIGN_IN_GATES: &[(&str, Option<u16>)] = &[
    ("express-jwt", Some(401)),
    ("passport", Some(401)),
    ("OAuth2PasswordBearer", Some(401)),
    ("jwt_required", Some(401)),
    ("login_required", None),
    ("LoginRequiredMixin", None),
    ("IsAuthenticated", None),
];

/// Adds a scenario for each gate, and gives the gates' functions.
pub fn scenarios(scenarios: &mut Scenarios, entries: &[&Entry]) -> Vec<DeclRef> {
    let gates = || entries[0].middleware.iter().filter(|middleware| middleware.is_gate);
    gates().for_each(|gate| add(scenarios, entries, gate));
    gates().filter_map(|gate| gate.function).collect()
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

fn add(scenarios: &mut Scenarios, entries: &[&Entry], gate: &Middleware) {
    let world = scenarios.world;
    let demands = demands(world, gate);
    let mut rejections = bound_rules(world, gate);
    rejections.retain(|rule| {
        {
        // Whatever a gate answers itself, the handler does not run.
        let redirects = matches!(&rule.outcome, Outcome::Respond { status, .. } if status.as_status().is_some_and(|status| (300..400).contains(&status)));
        redirects || rule.outcome.is_rejection() && (rule.is_unconditional() || scenarios.is_printed(rule))
    }
    });
    let is_followed = !rejections.is_empty();
    let rejections = for_entries(world.program, entries, &rejections);
    if is_followed && rejections.is_empty() {
        return;
    }
    let library = gate.external.as_deref().unwrap_or(&gate.name);
    let sign_in =
        SIGN_IN_GATES.iter().find(|(name, _)| gate.function.is_none() && library.contains(name));
    let mut statuses: Vec<Option<u16>> = rejections
        .iter()
        .map(|rule| scenarios.status_of(rule))
        .filter(|status| status.is_none_or(|status| status < 500))
        .collect();
    statuses.extend(
        sign_in
            .map(|(_, status)| *status)
            .filter(|_| library != "express-jwt" || statuses.is_empty()),
    );
    let exits = gate
        .function
        .and_then(|function| world.summary(function))
        .map_or(&[][..], |summary| &summary.exits);
    let answers =
        exits.iter().map(|exit| exit.outcome.terms()[0]).filter(|value| value.op == Op::Response);
    statuses.extend(
        answers
            .filter_map(|answer| answer.parts[0].as_status())
            .filter(|status| (300..400).contains(status))
            .map(Some),
    );
    statuses.sort_unstable();
    statuses.dedup();
    let statuses: Vec<u16> = statuses.into_iter().collect::<Option<_>>().unwrap_or_default();

    let names: Vec<String> =
        demands.iter().map(|demand| words::code(demand_name(demand))).collect();
    let roles =
        demands.first().and_then(|only| roles_in(only.as_text()?)).filter(|_| demands.len() == 1);
    let when = match roles {
        Some((kind, roles)) => format!(
            "the caller does not have the {kind} {}",
            words::list(&roles.into_iter().map(words::code).collect::<Vec<_>>(), "or")
        ),
        None if names.is_empty() || sign_in.is_some() => {
            format!("the request does not pass {}", words::code(&gate.name))
        }
        // Whether it takes one of them or all is the gate's own business.
        None if names.len() > 1 => {
            format!("the request does not pass {} ({})", words::code(&gate.name), names.join(", "))
        }
        None => format!(
            "the request does not pass {} for {}",
            words::code(&gate.name),
            words::list(&names, "and")
        ),
    };
    let listed: Vec<String> = statuses.iter().map(u16::to_string).collect();
    let then = match statuses.as_slice() {
        [] => "it is rejected".to_owned(),
        [300..400] => format!("it is turned away with a {} redirect", listed[0]),
        [first, ..] if *first < 400 => "it is turned away".to_owned(),
        _ => format!("it is rejected with {}", words::list(&listed, "or")),
    };
    let title = match (statuses.as_slice(), names.is_empty()) {
        _ if sign_in.is_some() => "Caller is not signed in".to_owned(),
        ([401], true) => "Caller is not signed in".to_owned(),
        (_, true) => "Caller is turned away".to_owned(),
        (_, false) => "Caller is not permitted".to_owned(),
    };
    // A gate whose body is known is known by its rules, so that it can be renamed.
    let body = rejections.iter().map(|rule| scenarios.digest(&rule.when()));
    let identity = if rejections.is_empty() {
        Digest::of_text(&gate.name)
    } else {
        Digest::in_any_order("gate", body)
    };
    let condition = Digest::in_order(
        "gate",
        [
            identity,
            Digest::in_any_order("demands", demands.iter().map(|demand| scenarios.digest(demand))),
        ],
    );
    let applied_at = Site { file: gate.file, line: gate.line };
    let stated_at = rejections.iter().map(|rule| rule.site());
    let evidence = [scenarios.evidence(applied_at, EvidenceKind::Authorization)]
        .into_iter()
        .chain(stated_at.map(|site| scenarios.evidence(site, EvidenceKind::Authorization)));
    let names = [title].into_iter().chain(scenario_title(&when)).collect();
    let scenario = Scenario {
        kind: ScenarioKind::Gate,
        name: String::new(),
        when,
        then: vec![then],
        status: statuses.first().copied().filter(|_| statuses.len() == 1),
        error: None,
        message: None,
        test: None,
        phrased: true,
        rule: fingerprint(
            condition,
            Digest::in_order("statuses", statuses.iter().map(|status| u64::from(*status))),
        ),
        evidence: evidence.collect(),
    };
    scenarios.push(scenario, names);
}
