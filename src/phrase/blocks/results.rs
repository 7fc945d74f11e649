//! What an operation gives back when nothing rejects it: its response, or its computed result.

use super::scenarios::{Consequence, Scenarios};
use crate::link::Type;
use crate::model::{Basis, EvidenceKind};
use crate::phrase::scenario_title;
use crate::summary::digest::Digest;
use crate::summary::rule::{EffectKind, Outcome, Rule, Site};
use crate::term::{Op, Sort, Term};
use crate::words;

const MOST_RESULTS: usize = 8;
/// Responses of one status are told apart while they are this few, and their conditions this short.
const MOST_CASES: usize = 3;
const MOST_CLAUSES: usize = 4;

/// Each result with the condition under which it is given.
pub fn of(scenarios: &Scenarios, rules: &[Rule], exits: &[Rule]) -> Vec<(Term, Consequence)> {
    match scenarios.own_route() {
        Some(_) => responses(scenarios, rules),
        None if is_computation(exits) && !only_reports_success(rules, exits) => exits
            .iter()
            .filter(|exit| !exit.follows_failure())
            .map(|exit| computed(scenarios, exit, exits.len()))
            .collect(),
        None => signature(scenarios, exits).into_iter().chain(gives_up(scenarios, exits)).collect(),
    }
}

/// Whether a function's results say something by themselves: a formula, or a choice of constants.
pub fn is_computation(exits: &[Rule]) -> bool {
    let values = || {
        exits
            .iter()
            .filter(|exit| !exit.follows_failure())
            .map(|exit| verdict(exit.outcome.terms()[0]))
    };
    let is_verdict = |value: &Term| {
        matches!(value.op, Op::Symbol(..) | Op::Bool(_) | Op::Number(_)) || value.is_condition()
    };
    let is_decision =
        values().any(|value| values().any(|other| other != value)) && values().all(is_verdict);
    exits.len() <= MOST_RESULTS
        && (is_decision || values().any(|value| value.label.formula.is_some()))
}

/// Whether a function sends something, and its yes or no only tells that it did.
fn only_reports_success(rules: &[Rule], exits: &[Rule]) -> bool {
    let sends = |kind| matches!(kind, EffectKind::Outgoing | EffectKind::Message);
    rules.iter().any(|rule| matches!(&rule.outcome, Outcome::Effect(it) if sends(it.kind)))
        && exits.iter().all(|it| verdict(it.outcome.terms()[0]).as_bool().is_some())
}

/// The flag of a flag-and-reason pair.
fn verdict(value: &Term) -> &Term {
    value
        .parts
        .first()
        .filter(|first| value.op == Op::Tuple && first.as_bool().is_some())
        .unwrap_or(value)
}

fn computed(scenarios: &Scenarios, exit: &Rule, count: usize) -> (Term, Consequence) {
    let value = verdict(exit.outcome.terms()[0]);
    let text = match value.is_condition() && value.as_bool().is_none() {
        true => format!("the result is true exactly when {}", scenarios.speaker.clause(value)),
        false => format!("the result is {}", scenarios.speaker.formula(value)),
    };
    // The last of several results is only what is left.
    let is_remainder = count > 1
        && value.is_constant()
        && value.as_number().is_none()
        && exit.conditions.iter().all(|condition| condition.passed || condition.skip.is_some());
    let kind = if is_remainder { EvidenceKind::Result } else { EvidenceKind::Calculation };
    (
        exit.when(),
        Consequence {
            title: scenario_title(&text).filter(|_| count > 1),
            text,
            digest: scenarios.digest(value),
            evidence: scenarios.evidence_of(exit, kind),
            status: None,
            basis: exit.basis,
        },
    )
}

/// An entry point that ends early with no result, where it otherwise has one.
fn gives_up(scenarios: &Scenarios, exits: &[Rule]) -> Option<(Term, Consequence)> {
    let is_empty = |exit: &&Rule| exit.outcome.terms()[0].op == Op::Null;
    let empty: Vec<&Rule> =
        exits.iter().filter(is_empty).filter(|it| !it.follows_failure()).collect();
    let when = Term::any(empty.iter().map(|it| it.when()));
    let is_told = scenarios.is_entry
        && exits.iter().any(|it| !is_empty(&it))
        && when.as_bool().is_none()
        && when.clause_count() <= MOST_CLAUSES
        && !scenarios.speaker.is_obscure(&when);
    // Where it only runs off its end, the line to see is the return that it misses.
    let is_written = |site: &Site| {
        *site != scenarios.declared_at
            && scenarios.function.is_some_and(|it| scenarios.world.program[it].line < site.line)
    };
    let mut sites: Vec<Site> = empty.iter().map(|it| it.site()).filter(is_written).collect();
    if sites.is_empty() {
        sites.extend(exits.iter().filter(|it| !is_empty(it)).map(Rule::site));
    }
    let sites = sites.into_iter();
    let line = Consequence {
        text: "nothing is returned".to_owned(),
        title: Some("Nothing is returned".to_owned()),
        digest: 0,
        evidence: sites.map(|it| scenarios.evidence(it, EvidenceKind::Guard)).collect(),
        status: None,
        basis: Default::default(),
    };
    is_told.then_some((when, line))
}

fn signature(scenarios: &Scenarios, exits: &[Rule]) -> Option<(Term, Consequence)> {
    let result =
        described(scenarios, &scenarios.world.program.type_of_decl(scenarios.function?), None)
            .filter(|_| scenarios.is_entry)?;
    let evidence =
        vec![scenarios.evidence(
            exits.last().map_or(scenarios.declared_at, Rule::site),
            EvidenceKind::Result,
        )];
    Some((
        Term::bool(true),
        Consequence {
            text: format!("the result is {result}"),
            title: None,
            digest: 0,
            evidence,
            status: None,
            basis: Default::default(),
        },
    ))
}

/// "the order" or "a list of orders (`OrderDto`)", if the type is the project's own.
fn described(scenarios: &Scenarios, ty: &Type, value: Option<&Term>) -> Option<String> {
    let program = scenarios.world.program;
    if let Type::External(wrapper, args) = ty {
        let inner = args.first().unwrap_or(&Type::Unknown);
        if matches!(words::last_word(wrapper).as_str(), "page" | "slice" | "flux")
            && !args.is_empty()
        {
            return described(scenarios, &Type::List(inner.clone().into()), value);
        }
        return described(scenarios, inner, value);
    }
    if let Type::Fallible(both) = ty {
        return described(scenarios, &both.0, value);
    }
    let label = Some(scenarios.world.label(ty))
        .filter(|label| label.entity.is_some())
        .or_else(|| value.map(|value| value.label.clone()))?;
    let class = label.entity.filter(|class| {
        !scenarios.world.is_service(*class)
            && !program.is_stub(class.file)
            && program[*class].kind.is_type()
            && program[*class].generics.is_empty()
            && !is_envelope(&program[*class].name)
    })?;
    let (name, noun) = (&program[class].name, scenarios.speaker.class_noun(class));
    // `TeamShowDTO` is a team.
    let noun = match noun.rsplit_once(' ') {
        Some((thing, "show" | "mini" | "get" | "vo" | "view" | "resp" | "res" | "schema")) => thing,
        _ => &noun,
    };
    let is_plain = words::singular(&words::humanize(name)) == words::singular(noun);
    let named = if is_plain { String::new() } else { format!(" ({})", words::code(name)) };
    match label.sort {
        _ if noun.is_empty() => None,
        Sort::Collection => Some(format!("a list of {}{named}", words::plural(noun))),
        _ => Some(format!("the {noun}{named}")),
    }
}

/// A type that any answer is wrapped in.
fn is_envelope(name: &str) -> bool {
    words::split(name).iter().all(|word| {
        matches!(
            word.as_str(),
            "ajax"
                | "api"
                | "base"
                | "common"
                | "data"
                | "generic"
                | "ok"
                | "resp"
                | "response"
                | "result"
                | "success"
                | "wrap"
                | "wrapper"
        )
    })
}

/// The type that a route's declaration says its results are turned into.
fn declared_result(scenarios: &Scenarios) -> Option<Type> {
    let (program, call) = (scenarios.world.program, scenarios.own_route()?.declared_by?);
    let given = program[call.file].facts.call(call.node)?.named("response_model")?;
    let class = |node| match program.meaning(call.file.node(node)) {
        crate::link::Meaning::Decl(class) => Some(Type::Project(*class, Default::default())),
        _ => None,
    };
    match program[call.file].facts[given].kind {
        crate::ir::NodeKind::Index { index, .. } => Some(Type::List(class(index)?.into())),
        _ => class(given),
    }
}

struct Response<'r> {
    rule: &'r Rule,
    status: Option<u16>,
    body: Option<String>,
}

fn responses(scenarios: &Scenarios, rules: &[Rule]) -> Vec<(Term, Consequence)> {
    let result = scenarios.function.map(|handler| scenarios.world.program.type_of_decl(handler));
    let result = declared_result(scenarios).or(result);
    let response = |rule| match rule {
        &Rule { outcome: Outcome::Respond { ref status, ref body, .. }, .. }
            if !rule.outcome.is_rejection() =>
        {
            let by_type =
                described(scenarios, result.as_ref().unwrap_or(&Type::Unknown), Some(body));
            let keys = scenarios.speaker.selected_by(body).filter(|_| scenarios.reads.is_some());
            let body = match (by_type, keys) {
                (Some(list), Some(keys)) if list.starts_with("a list") => {
                    Some(format!("{list} {keys}"))
                }
                (by_type, _) => by_type.or_else(|| scenarios.speaker.body(body)),
            };
            Some(Response { rule, status: status.as_status(), body })
        }
        _ => None,
    };
    let (after_failure, mut responses): (Vec<Response>, Vec<Response>) =
        rules.iter().filter_map(response).partition(|it| it.rule.follows_failure());
    for late in after_failure {
        let is_new = late.status.is_some() && responses.iter().all(|it| it.status != late.status);
        responses.splice(0..0, is_new.then_some(late));
    }
    // A helper that may give nothing is no case of the operation's.
    let is_inner = |it: &Term| {
        matches!(it.op, Op::Call(_)) && it.label.name.is_some() && !scenarios.speaker.is_lookup(it)
    };
    let is_incidental = |it: &mut Response| {
        it.status == Some(204)
            && it.rule.basis == Basis::Model
            && it.rule.active().last().is_some_and(|test| test.contains(is_inner))
    };
    let has_body = responses.iter().any(|it| it.status == Some(200));
    let may_be_empty = has_body && responses.extract_if(.., is_incidental).count() > 0;
    let mut statuses: Vec<Option<u16>> = Vec::new();
    responses
        .iter()
        .for_each(|it| statuses.extend((!statuses.contains(&it.status)).then_some(it.status)));
    let is_simple = |when: &Term| {
        when.clause_count() <= MOST_CLAUSES
            && !scenarios.speaker.is_obscure(when)
            && !scenarios.speaker.leans_on_locals(when)
    };
    let mut lines = Vec::new();
    for status in &statuses {
        let group: Vec<&Response> = responses.iter().filter(|it| it.status == *status).collect();
        let body =
            group[0].body.as_ref().filter(|_| group.iter().all(|it| it.body == group[0].body));
        let Some(mut line) = response_line(scenarios, group[0], body) else { continue };
        if group.iter().any(|it| target(it.rule) != target(group[0].rule)) {
            let own = target(group[0].rule).unwrap_or_default();
            line.text.truncate(line.text.len() - own.len());
        }
        if may_be_empty && *status == Some(200) {
            line.text += ", or 204 if there is nothing to return";
        }
        let whens = || group.iter().map(|it| it.rule.when());
        let when = Term::any(whens());
        if statuses.len() == 1 || when.as_bool() == Some(true) {
            lines.push((Term::bool(true), line));
        } else if group.len() <= MOST_CASES && whens().all(|when| is_simple(&when)) {
            let each = group.iter().map(|it| {
                let mut line = response_line(scenarios, it, it.body.as_ref())?;
                let tests = diverting_tests(scenarios, it.rule, rules).into_iter();
                line.evidence.extend(tests.map(|it| scenarios.evidence(it, EvidenceKind::Guard)));
                Some((it.rule.when(), line))
            });
            lines.extend(each.flatten());
        } else if Some(*status) == responses.last().map(|it| it.status) {
            line.text += ", unless a case below gives another";
            lines.push((Term::bool(true), line));
        } else {
            lines.extend(
                whens().min_by_key(|when| (!is_simple(when), when.size)).map(|when| (when, line)),
            );
        }
    }
    lines
}

/// The tests that end a request with this response before anything is done: an early return, or a
/// form that is shown again.
fn diverting_tests(scenarios: &Scenarios, response: &Rule, all: &[Rule]) -> Vec<Site> {
    let is_invalid = |it: &Term| matches!(it.op, Op::Invalid(_));
    let asked = |test: &Term| test.find(&mut |it| it.label.source.filter(|_| is_invalid(it)));
    let is_valid = |test: &&Term| !test.literal().1 && is_invalid(test.literal().0);
    let shown_again = response.active().filter(|it| !is_valid(it)).filter_map(asked);
    let mut sites: Vec<Site> = shown_again.map(|it| scenarios.site_of(it)).collect();
    let is_method = |it: &Term| it.op == Op::Request(crate::library::Part::Method);
    let Some(test) = response.active().last().filter(|it| !it.contains(is_method)) else {
        return sites;
    };
    let is_under_it = |rule: &Rule| rule.active().any(|it| it == test);
    if !all.iter().any(|it| it.outcome.is_change() && is_under_it(it)) && !test.contains(is_invalid)
    {
        let opposite = test.not();
        let mut later = all.iter().flat_map(|it| &it.conditions);
        sites.extend(
            later.find_map(|it| it.skip.filter(|_| opposite.conjuncts().contains(&it.term))),
        );
    }
    sites
}

/// " to `/login`", for a redirect that always leads there.
pub(super) fn target(rule: &Rule) -> Option<String> {
    let Outcome::Respond { body, .. } = &rule.outcome else { return None };
    let is_location = matches!(&body.op, Op::Named(name) if name == crate::term::LOCATION);
    let path = body.parts.first().filter(|_| is_location)?.as_text()?;
    path.starts_with('/').then(|| format!(" to {}", words::code(path)))
}

fn response_line(
    scenarios: &Scenarios,
    response: &Response,
    body: Option<&String>,
) -> Option<Consequence> {
    let reads =
        scenarios.reads.as_ref().filter(|_| matches!(response.status, Some(200 | 201) | None));
    let title =
        reads.and_then(|it| scenario_title(&format!("{} returned", crate::phrase::be(it, true))));
    let text = match (response.status, body.or(reads)) {
        (Some(status @ 300..400), _) if status != 304 => {
            format!(
                "the response is a {status} redirect{}",
                target(response.rule).unwrap_or_default()
            )
        }
        (Some(status), Some(body)) if status != 204 && status != 304 => {
            format!("the response is {status} with {body}")
        }
        (Some(status), _) => format!("the response is {status}"),
        (None, Some(body)) => format!("the response is {body}"),
        (None, None) => return None,
    };
    Some(Consequence {
        text,
        title,
        digest: Digest::in_order("status", response.status.map(u64::from)),
        evidence: vec![scenarios.evidence(response.rule.site(), EvidenceKind::Result)],
        status: response.status,
        basis: response.rule.basis,
    })
}
