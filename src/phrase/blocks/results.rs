//! What an operation gives back when nothing rejects it: its response, or its computed result.

use super::scenarios::{Consequence, Scenarios};
use crate::entry::{Entry, Trigger};
use crate::ir::{Language, TypeRef};
use crate::link::{DeclRef, Type};
use crate::model::EvidenceKind;
use crate::operation::status::declared_status;
use crate::summary::digest::Digest;
use crate::summary::rule::{Outcome, Rule};
use crate::summary::run::view_status;
use crate::term::{Op, Sort, Term};
use crate::words;

const MOST_RESULTS: usize = 8;

/// Each result with the condition under which it is given.
pub fn of(scenarios: &Scenarios, rules: &[Rule], exits: &[Rule]) -> Vec<(Term, Consequence)> {
    match scenarios.own_route() {
        Some(route) => responses(scenarios, route, rules, exits),
        None if is_computation(exits) => exits
            .iter()
            .filter(|exit| !exit.follows_failure())
            .map(|exit| computed(scenarios, exit, exits.len()))
            .collect(),
        None => signature(scenarios, exits).into_iter().collect(),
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
            text,
            digest: scenarios.digest(value),
            evidence: scenarios.evidence_of(exit, kind),
            status: None,
        },
    )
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
        Consequence { text: format!("the result is {result}"), digest: 0, evidence, status: None },
    ))
}

/// "the `Order`" or "a list of `Order`", if the type is the project's own.
fn described(scenarios: &Scenarios, ty: &Type, value: Option<&Term>) -> Option<String> {
    let program = scenarios.world.program;
    if let Type::External(_, args) = ty {
        return described(scenarios, args.first().unwrap_or(&Type::Unknown), value);
    }
    if let Type::Fallible(both) = ty {
        return described(scenarios, &both.0, value);
    }
    let label = Some(scenarios.world.label(ty))
        .filter(|label| label.entity.is_some())
        .or_else(|| value.map(|value| value.label.clone()))?;
    let class = label.entity.filter(|class| {
        !scenarios.world.is_service(*class)
            && program[*class].kind.is_type()
            && program[*class].generics.is_empty()
            && !is_envelope(&program[*class].name)
    })?;
    Some(format!(
        "{} {}",
        if label.sort == Sort::Collection { "a list of" } else { "the" },
        words::code(&program[class].name)
    ))
}

/// A type that any answer is wrapped in.
fn is_envelope(name: &str) -> bool {
    words::split(name).iter().all(|word| {
        matches!(
            word.as_str(),
            "api"
                | "base"
                | "common"
                | "data"
                | "generic"
                | "ok"
                | "resp"
                | "response"
                | "result"
                | "wrap"
                | "wrapper"
        )
    })
}

struct Response<'r> {
    rule: &'r Rule,
    status: Option<u16>,
    body: Option<String>,
}

fn responses(
    scenarios: &Scenarios,
    route: &Entry,
    rules: &[Rule],
    exits: &[Rule],
) -> Vec<(Term, Consequence)> {
    let Some(handler) = scenarios.function else { return Vec::new() };
    let sent = rules
        .iter()
        .filter(|rule| !rule.outcome.is_rejection() && !rule.follows_failure())
        .filter_map(|rule| match &rule.outcome {
            Outcome::Respond { status, body, .. } => Some(Response {
                rule,
                status: status.as_status(),
                body: described(scenarios, &Type::Unknown, Some(body)),
            }),
            _ => None,
        });
    let mut responses: Vec<Response> = sent.collect();
    let language = scenarios.world.program[handler.file].source.language;
    if responses.is_empty() && language != Language::Go {
        responses.extend(
            exits
                .iter()
                .filter(|exit| !exit.follows_failure())
                .map(|exit| returned(scenarios, route, handler, exit)),
        );
    }
    let Some(first) = responses.first() else { return Vec::new() };
    let line = |response: &Response, body: Option<&String>| {
        let text = match (response.status, body) {
            (Some(status @ 300..400), _) => {
                format!("the response is a {status} redirect").replace("a 304 redirect", "304")
            }
            (Some(status), Some(body)) if status != 204 && status != 404 => {
                format!("the response is {status} with {body}")
            }
            (Some(status), _) => format!("the response is {status}"),
            (None, Some(body)) => format!("the response is {body}"),
            (None, None) => return None,
        };
        let evidence = vec![scenarios.evidence(response.rule.site(), EvidenceKind::Result)];
        Some(Consequence {
            text,
            digest: Digest::in_order("status", response.status.map(u64::from)),
            evidence,
            status: response.status,
        })
    };
    // A response that is sent on some paths only must keep its condition.
    let is_only_answer = matches!(first.rule.outcome, Outcome::Return(_))
        || responses.iter().any(|response| response.rule.is_unconditional())
        || Term::any(responses.iter().map(|response| response.rule.when())).as_bool() == Some(true);
    if is_only_answer && responses.iter().all(|response| response.status == first.status) {
        let body = first
            .body
            .as_ref()
            .filter(|_| responses.iter().all(|response| response.body == first.body));
        return line(first, body).map(|line| (Term::bool(true), line)).into_iter().collect();
    }
    let is_told = |response: &&Response| {
        responses.len() <= MOST_RESULTS
            && response.rule.when().clause_count() <= 4
            && !response.rule.is_unconditional()
    };
    responses
        .iter()
        .filter(is_told)
        .filter_map(|response| {
            Some((response.rule.when(), line(response, response.body.as_ref())?))
        })
        .collect()
}

/// The response that a framework makes of a handler's result.
fn returned<'r>(
    scenarios: &Scenarios,
    route: &Entry,
    handler: DeclRef,
    exit: &'r Rule,
) -> Response<'r> {
    let (world, value) = (scenarios.world, exit.outcome.terms()[0]);
    let (decl, facts) = (&world.program[handler], &world.program[handler.file].facts);
    let result = world.program.type_of_decl(handler);
    if value.op == Op::Response {
        return Response {
            rule: exit,
            status: value.parts[0].as_status(),
            body: described(scenarios, &result, Some(&value.parts[1])),
        };
    }
    let model = decl
        .annotations
        .iter()
        .find_map(|annotation| facts.call(*annotation)?.named("response_model"));
    let model =
        model.map(|model| crate::summary::run::Runner::evaluate(world, handler.file.node(model)));
    let body = match model.as_ref().map(|model| &model.op) {
        Some(Op::Global(name, Some(_))) => Some(format!("the {}", words::code(name))),
        Some(_) => None,
        None => described(scenarios, &result, Some(value)),
    };
    let mentions = |ty: Option<&TypeRef>, word: &str| {
        ty.is_some_and(|ty| spelled(ty).iter().any(|name| name.contains(word)))
    };
    let takes_response = decl.params.iter().any(|param| {
        let name = &facts[param.local].name;
        mentions(facts[param.local].ty.as_ref(), "ServletResponse")
            || matches!(name.as_str(), "res" | "response" | "reply")
    });
    let is_plain_data = body.is_some()
        || matches!(
            value.op,
            Op::Record(_)
                | Op::List
                | Op::Null
                | Op::Projected
                | Op::Text(_)
                | Op::Bool(_)
                | Op::Template
        );
    let declared = declared_status(world, handler.file, &decl.annotations);
    let is_post = matches!(&route.trigger, Trigger::Route { method, .. } if method == "POST");
    let status = match (route.framework.as_str(), world.program[handler.file].source.language) {
        _ if takes_response && route.framework != "fastapi" && route.framework != "fastify" => None,
        ("rocket" | "actix", _) if value.op == Op::Null && matches!(result, Type::Optional(_)) => {
            Some(404)
        }
        (_, Language::Rust)
            if value.as_status().is_some() && mentions(decl.ty.as_ref(), "Status") =>
        {
            value.as_status()
        }
        (_, Language::Rust) => (mentions(decl.ty.as_ref(), "Json")
            && !mentions(decl.ty.as_ref(), "Status")
            || value.op == Op::Null && !mentions(decl.ty.as_ref(), "Resp")
            || value.as_text().is_some())
        .then_some(200),
        ("spring", _)
            if mentions(decl.ty.as_ref(), "ResponseEntity")
                || mentions(decl.ty.as_ref(), "View") =>
        {
            None
        }
        ("spring", _)
            if declared.is_none()
                && mentions(decl.ty.as_ref(), "String")
                && !returns_bodies(scenarios, handler) =>
        {
            view_status(value).as_status()
        }
        ("spring", _) => declared.or(Some(200)),
        ("nestjs", _) if facts.annotation(&decl.annotations, "Redirect").is_none() => {
            declared.or(Some(if is_post { 201 } else { 200 }))
        }
        ("fastapi", _) if is_plain_data || model.is_some() => declared.or(Some(200)),
        ("flask", _)
            if matches!(&value.op, Op::Call(callee) if matches!(callee.name.as_str(), "render_template" | "jsonify"))
                || is_plain_data && value.op != Op::Null =>
        {
            Some(200)
        }
        ("fastify", _) if is_plain_data && value.op != Op::Null => Some(200),
        ("jax-rs", _) if decl.ty.as_ref().is_none_or(|ty| matches!(ty, TypeRef::Null)) => Some(204),
        ("jax-rs", _) if !mentions(decl.ty.as_ref(), "Response") => Some(200),
        _ => None,
    };
    Response { rule: exit, status, body }
}

fn returns_bodies(scenarios: &Scenarios, handler: DeclRef) -> bool {
    let program = scenarios.world.program;
    let is_marked = |decl: DeclRef| {
        ["ResponseBody", "RestController"].iter().any(|name| {
            program[decl.file].facts.annotation(&program[decl].annotations, name).is_some()
        })
    };
    is_marked(handler) || program.class_of(handler).is_some_and(is_marked)
}

/// The names in a type and its first arguments.
fn spelled(ty: &TypeRef) -> Vec<&str> {
    match ty {
        TypeRef::Named { path, args } => path
            .iter()
            .map(|name| name.as_str())
            .chain(args.iter().take(1).flat_map(spelled))
            .collect(),
        TypeRef::Tuple(parts) => parts.iter().flat_map(spelled).collect(),
        _ => Vec::new(),
    }
}
