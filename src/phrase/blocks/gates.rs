//! The scenarios that the middleware in front of an operation gives it.

use super::scenarios::{Scenarios, fingerprint};
use crate::library::Part;
use crate::link::DeclRef;
use crate::model::{Basis, EvidenceKind, Scenario, ScenarioKind};
use crate::operation::Stage;
use crate::operation::access::{Strangers, arguments, name_of_constant};
use crate::phrase::scenario_title;
use crate::phrase::telling::IN_SHORT;
use crate::summary::digest::Digest;
use crate::summary::rule::{Rule, Site};
use crate::term::{Op, Term};
use crate::words;

/// Middleware with longer conditions than this is told once, in a Requirement of its own.
const MOST_CLAUSES: usize = 3;
const MOST_RULES: usize = 4;
/// Opens the WHEN of middleware that can only be told by its name.
const DOES_NOT_PASS: &str = "the request does not pass";
const MOST_WORDS: usize = 34;

/// Whether a WHEN says little more than which middleware refuses.
pub(super) fn names_only_middleware(when: &str) -> bool {
    let is_by_status = |status| cause_of_status(status).is_some_and(|it| when.starts_with(it));
    when.starts_with(DOES_NOT_PASS)
        || when.ends_with("`)") && [400, 403, 404].into_iter().any(is_by_status)
}

/// Whom some of a stage's rules are for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Refused {
    Stranger,
    Unprivileged,
    Other,
}

/// The rules of one stage that refuse alike.
struct Group<'r> {
    refused: Refused,
    status: Option<u16>,
    rules: Vec<&'r Rule>,
}

/// Adds a scenario for each way in which a gate refuses, and other middleware that is too long to
/// repeat.
/// Gives the functions that those stand for, and the rules of the rest.
pub fn add(scenarios: &mut Scenarios, stages: &[Stage]) -> (Vec<DeclRef>, Vec<Rule>) {
    let (mut functions, mut plain) = (Vec::new(), Vec::new());
    let mut rules = stages.iter().flat_map(|stage| &stage.rules);
    let has_401 = rules.any(|rule| scenarios.status_of(rule) == Some(401));
    for stage in stages {
        let is_plain = |rule: &&Rule| {
            let when = rule.when();
            when.clause_count() <= MOST_CLAUSES
                && !(rule.depth > 0 && scenarios.speaker.is_obscure(&when))
        };
        let printed: Vec<&Rule> =
            stage.rules.iter().filter(|it| scenarios.is_printed(it)).collect();
        let is_short = stage.middleware.function.is_none()
            || printed.len() <= MOST_RULES && printed.iter().all(is_plain);
        if !stage.verdict.is_gate() && is_short {
            let attached = crate::summary::rule::Site {
                file: stage.middleware.file,
                line: stage.middleware.line,
            };
            for mut rule in printed.into_iter().filter(|rule| !rule.is_unconditional()).cloned() {
                if rule.outcome.is_rejection() {
                    rule.cite(attached, None);
                }
                plain.push(rule);
            }
            continue;
        }
        let groups = groups(scenarios, stage, has_401);
        for group in &groups {
            let has_twin = groups.iter().filter(|it| it.refused == group.refused).count() > 1;
            add_group(scenarios, stage, group, has_twin);
        }
        functions.extend(stage.middleware.function.filter(|_| !groups.is_empty()));
    }
    (functions, plain)
}

/// `has_401` is whether any middleware of the operation answers with that.
fn groups<'r>(scenarios: &Scenarios, stage: &'r Stage, has_401: bool) -> Vec<Group<'r>> {
    let (verdict, mut groups) = (&stage.verdict, Vec::<Group>::new());
    let is_for_strangers =
        |at: usize| verdict.strangers == Strangers::Refused && verdict.for_strangers.contains(&at);
    let statuses = || stage.rules.iter().filter_map(|rule| scenarios.status_of(rule));
    let turns_away = statuses().any(|status| matches!(status, 401 | 403));
    for (at, rule) in stage.rules.iter().enumerate() {
        let status = scenarios.status_of(rule);
        // A stranger may meet it too, but it is about what was asked for.
        let is_about_input = turns_away && matches!(status, Some(404 | 422))
            || has_401 && status == Some(400) && !rule.when().contains(is_credential)
            || matches!(status, Some(413 | 415 | 429));
        let refused = match () {
            _ if verdict.for_needs.contains(&at) => Refused::Unprivileged,
            _ if status >= Some(500) && scenarios.is_fault_of_set_up(rule) => continue,
            _ if is_for_strangers(at) && !is_about_input => Refused::Stranger,
            _ if scenarios.is_printed(rule) && status.is_some_and(|it| it < 500) => Refused::Other,
            _ => continue,
        };
        match groups.iter_mut().find(|it| {
            it.status == status
                && (it.refused == refused
                    || status == Some(401) && it.refused.max(refused) == Refused::Other)
        }) {
            Some(group) => {
                group.refused = group.refused.min(refused);
                group.rules.push(rule);
            }
            None => groups.push(Group { refused, status, rules: vec![rule] }),
        }
    }
    let has = |groups: &[Group], refused| groups.iter().any(|it| it.refused == refused);
    if !verdict.needs.is_empty() && !has(&groups, Refused::Unprivileged) {
        match groups.iter_mut().find(|it| it.status == Some(403)) {
            Some(group) => group.refused = Refused::Unprivileged,
            None => groups.push(Group {
                refused: Refused::Unprivileged,
                status: None,
                rules: Vec::new(),
            }),
        }
    }
    if verdict.is_gate() && groups.iter().all(|it| it.refused == Refused::Other) {
        groups.push(Group { refused: Refused::Stranger, status: None, rules: Vec::new() });
    }
    // A failure on the way to knowing the caller is no second way of refusing one.
    let is_answered = |it: &Group| it.status.is_some_and(|status| status < 500);
    let answered: Vec<Refused> =
        groups.iter().filter(|it| is_answered(it)).map(|it| it.refused).collect();
    groups.retain(|it| is_answered(it) || !answered.contains(&it.refused));
    groups.sort_by_key(|it| (it.refused, it.status));
    groups
}

fn is_credential(part: &Term) -> bool {
    matches!(part.op, Op::Request(Part::Header | Part::Cookie | Part::Caller | Part::Session))
}

/// "the role `A` or `B`", for a condition that only says that the caller lacks them.
fn declared_lack(when: &Term) -> Option<String> {
    let mut kind = None;
    let lacks_one = when.op == Op::Any;
    let tests = if lacks_one { &when.parts[..] } else { when.conjuncts() };
    let names = tests.iter().map(|test| {
        let (test, false) = test.literal() else { return None };
        let (Op::In, [name, held]) = (&test.op, &test.parts[..]) else { return None };
        let Op::Field(own) = &held.op else { return None };
        let is_declared =
            held.parts[0].op == Op::Request(Part::Caller) && *kind.get_or_insert(own) == own;
        name.as_text().filter(|_| is_declared).map(|it| words::code(it))
    });
    let names: Vec<String> = names.collect::<Option<_>>()?;
    Some(format!(
        "the {} {}",
        words::singular(kind?),
        words::list(&names, if lacks_one { "and" } else { "or" })
    ))
}

fn condition(scenarios: &Scenarios, stage: &Stage, group: &Group, has_twin: bool) -> String {
    let own = Term::any(group.rules.iter().map(|rule| rule.when()));
    let is_sayable = own.as_bool().is_none()
        && own.clause_count() <= MOST_CLAUSES
        && !scenarios.speaker.is_obscure(&own)
        && !scenarios.speaker.leans_on_locals(&own)
        && !own.contains(|it| matches!(it.op, Op::Field(_)) && it.parts[0].class().is_some())
        && scenarios.speaker.is_plain(&scenarios.speaker.clause(&own));
    let gate = words::code(&stage.middleware.name);
    let quoted =
        |names: &[String]| names.iter().map(|it| words::code(it)).collect::<Vec<_>>().join(", ");
    let is_of_caller = own
        .contains(|it| it.op == Op::Request(Part::Caller) || it.op == Op::Request(Part::Session));
    match group.refused {
        Refused::Unprivileged if let Some(lack) = declared_lack(&own) => {
            format!("the caller does not have {lack}")
        }
        _ if is_sayable && (has_twin || group.refused != Refused::Stranger) => {
            scenarios.speaker.clause(&own)
        }
        Refused::Unprivileged => {
            format!("the caller is not granted {}", quoted(&stage.verdict.needs))
        }
        Refused::Other if let Some(causes) = causes(scenarios, group) => causes,
        Refused::Stranger
            if group.status == Some(404)
                && let Some(causes) = causes(scenarios, group) =>
        {
            causes
        }
        Refused::Stranger if is_of_caller => "the caller is not signed in".to_owned(),
        _ => {
            let given = arguments(scenarios.world, stage.middleware);
            let names: Vec<String> =
                given.iter().filter_map(|it| name_of_constant(scenarios.world, it)).collect();
            match (group.refused, &names[..]) {
                (Refused::Stranger, _) if !group.rules.is_empty() => {
                    "the request has no valid credentials".to_owned()
                }
                (Refused::Stranger, []) => format!("the request has no valid credentials ({gate})"),
                (Refused::Other, _) if let Some(cause) = group.status.and_then(cause_of_status) => {
                    format!("{cause} ({gate})")
                }
                (_, []) => format!("{DOES_NOT_PASS} {gate}"),
                _ => format!("{DOES_NOT_PASS} {gate} for {}", quoted(&names)),
            }
        }
    }
}

/// Each rule of a group, if they are few and short; else the project's own words for them.
fn causes(scenarios: &Scenarios, group: &Group) -> Option<String> {
    let listed = |cause_of: &dyn Fn(&Rule) -> Option<String>| {
        let mut said: Vec<String> = Vec::new();
        for rule in group.rules.iter().filter(|rule| !rule.is_unconditional()) {
            let cause = cause_of(rule)?;
            said.extend((!said.contains(&cause)).then_some(cause));
        }
        let length: usize = said.iter().map(|cause| cause.split(' ').count()).sum();
        (!said.is_empty() && length <= MOST_WORDS).then(|| said.join("; or "))
    };
    let whole = listed(&|rule| Some(scenarios.condition_of(rule).text));
    let stated = || Some(listed(&|rule| scenarios.stated_cause(rule))? + IN_SHORT);
    match whole {
        Some(whole) if whole.contains(IN_SHORT) => stated().or(Some(whole)),
        whole => whole.or_else(stated),
    }
}

/// What a status says of a request by itself.
fn cause_of_status(status: u16) -> Option<&'static str> {
    Some(match status {
        400 | 422 => "the request is not acceptable",
        403 => "the caller is not allowed",
        404 => "what the request asks for is not found",
        _ => return crate::phrase::message::of_status(status),
    })
}

fn add_group(scenarios: &mut Scenarios, stage: &Stage, group: &Group, has_twin: bool) {
    let (middleware, Group { rules, status, .. }) = (stage.middleware, group);
    let when = condition(scenarios, stage, group, has_twin);
    let then = match status {
        None => "it is rejected".to_owned(),
        Some(status @ ..300) => format!("it is turned away in a {status} response"),
        Some(status @ ..400) => format!("it is turned away with a {status} redirect"),
        Some(status) => format!("it is rejected with {status}"),
    };
    let is_gate = stage.verdict.is_gate();
    let title = match (group.refused, status) {
        (Refused::Stranger, _) if when.starts_with(DOES_NOT_PASS) => {
            "Caller is turned away".to_owned()
        }
        (Refused::Stranger, Some(404)) => "Caller is not known".to_owned(),
        (Refused::Stranger, _) => "Caller is not signed in".to_owned(),
        (Refused::Unprivileged, _) => "Caller is not permitted".to_owned(),
        (Refused::Other, _) => scenario_title(when.split(" (`").next().unwrap_or(&when))
            .filter(|_| !names_only_middleware(&when))
            .or_else(|| scenario_title(cause_of_status((*status)?)?))
            .unwrap_or_else(|| {
                let name = middleware.name.rsplit('.').next().unwrap_or_default();
                format!("Request is stopped by \"{}\"", words::printable(&words::humanize(name)))
            }),
    };
    // A gate whose body is known is known by its rules, so that it can be renamed.
    let identity = match rules[..] {
        [] => Digest::of_text(&middleware.name),
        _ => Digest::in_any_order("gate", rules.iter().map(|rule| scenarios.digest(&rule.when()))),
    };
    let given = arguments(scenarios.world, middleware);
    let given = given
        .iter()
        .filter(|_| group.refused != Refused::Stranger || rules.is_empty())
        .filter(|it| name_of_constant(scenarios.world, it).is_some());
    let demanded = Digest::in_any_order("demands", given.map(|it| scenarios.digest(it)));
    let kind = if is_gate { EvidenceKind::Authorization } else { EvidenceKind::Guard };
    let sites = [Site { file: middleware.file, line: middleware.line }]
        .into_iter()
        .chain(rules.iter().map(|it| it.site()));
    let names = [title].into_iter().chain(scenario_title(&when)).collect();
    let scenario = Scenario {
        kind: if is_gate { ScenarioKind::Gate } else { ScenarioKind::Rejection },
        name: String::new(),
        when,
        in_full: None,
        then: vec![then],
        status: *status,
        error: None,
        message: None,
        test: None,
        premise: super::premises::of_gate(rules, group.refused == Refused::Stranger),
        phrased: true,
        basis: rules.iter().map(|rule| rule.basis).max().unwrap_or(Basis::Convention),
        rule: fingerprint(
            Digest::in_order("gate", [identity, demanded]),
            Digest::in_order("statuses", status.map(u64::from)),
        ),
        evidence: sites.map(|site| scenarios.evidence(site, kind)).collect(),
    };
    scenarios.push(scenario, names);
}
