//! Joins the statuses of an operation's behaviour with the bodies that are declared or sent.

use super::Route;
use super::trace::{Status, Tracer};
use crate::declared::wire::{Kind, Shape};
use crate::ir::Language;
use crate::operation::{Behaviour, status_of};
use crate::summary::rule::{Outcome, Rule};
use std::collections::BTreeMap;

/// A response as a declaration has it.
pub struct Declared {
    pub status: Option<u16>,
    pub shape: Shape,
    /// The framework makes the body fit it, whatever the handler returns.
    pub is_enforced: bool,
}

/// Whether the framework sends the value that a handler returns.
pub fn sends_results(route: &Route<'_>) -> bool {
    match route.language {
        Language::Go => false,
        Language::TypeScript => route.models.iter().any(|it| it.rows.sends_results),
        _ => true,
    }
}

fn is_success(status: u16) -> bool {
    (200..300).contains(&status)
}

pub fn responses(
    route: &Route<'_>,
    behaviour: &Behaviour<'_>,
    declared: Vec<Declared>,
    tracer: &mut Tracer<'_>,
) -> BTreeMap<Option<u16>, Option<Shape>> {
    let mut responses = BTreeMap::new();
    let is_answer =
        |rule: &&Rule| matches!(rule.outcome, Outcome::Respond { .. } | Outcome::Raise { .. });
    let rules = route.rules(behaviour);
    for rule in rules.filter(is_answer) {
        let others = rule.answer.iter().flat_map(|it| &it.otherwise).map(|(_, status)| *status);
        // A failure of the server is told only where a scenario tells it.
        let statuses =
            status_of(route.world, rule).into_iter().chain(others).filter(|it| *it < 500);
        responses.extend(statuses.map(|status| (Some(status), None)));
    }
    let successes: Vec<u16> =
        responses.keys().flatten().copied().filter(|it| is_success(*it)).collect();
    let bodies = bodies(behaviour, declared, tracer);
    let is_claimed = |status: &u16| bodies.iter().any(|(own, _)| *own == Some(*status));
    let usual: Vec<u16> =
        successes.iter().copied().filter(|it| *it != 204 && !is_claimed(it)).collect();
    let usual = match usual.is_empty() {
        true => Vec::from_iter(successes.iter().copied().find(|it| *it != 204)),
        false => usual,
    };
    let mut by_status: BTreeMap<Option<u16>, Vec<Shape>> = BTreeMap::new();
    for (status, shape) in bodies.iter().cloned() {
        let statuses: Vec<Option<u16>> = match status {
            _ if successes.is_empty() => vec![status],
            Some(own) if successes.contains(&own) => vec![status],
            Some(_) => Vec::new(),
            None => usual.iter().copied().map(Some).collect(),
        };
        statuses.into_iter().for_each(|it| by_status.entry(it).or_default().push(shape.clone()));
    }
    for (status, shapes) in by_status.into_iter().filter(|(status, _)| *status != Some(204)) {
        responses.extend(joined(route, shapes).map(|shape| (status, Some(shape))));
    }
    responses
}

/// The bodies of successes. What the code is seen to send adds to a type only where that says
/// little.
fn bodies(
    behaviour: &Behaviour<'_>,
    declared: Vec<Declared>,
    tracer: &mut Tracer<'_>,
) -> Vec<(Option<u16>, Shape)> {
    let is_kept = |it: &Declared| it.status.is_none_or(is_success) && it.shape.is_telling();
    let mut declared: Vec<Declared> = declared.into_iter().filter(is_kept).collect();
    if let Some(first) = declared.iter().position(|it| it.is_enforced) {
        let status = declared[first].status;
        let others = declared
            .iter()
            .filter(|it| it.is_enforced && it.status.is_some() && it.status != status);
        return [&declared[first]]
            .into_iter()
            .chain(others)
            .map(|it| (it.status, it.shape.clone()))
            .collect();
    }
    let is_vague = |shape: &Shape| matches!(shape.kind, Kind::Map(_) | Kind::Null);
    if let Some(result) = declared.pop_if(|it| !is_vague(&it.shape)) {
        return vec![(None, tracer.around_result(result.shape))];
    }
    let is_success = |rule: &&Rule| {
        matches!(rule.outcome, Outcome::Respond { .. }) && !rule.outcome.is_rejection()
    };
    let sites: Vec<_> = behaviour.rules.iter().filter(is_success).map(Rule::site).collect();
    let sent = tracer.replies().into_iter().filter_map(|reply| match reply.status {
        Status::Known(status) => self::is_success(status).then_some((Some(status), reply.shape)),
        Status::Usual => Some((None, reply.shape)),
        Status::Unknown => reply
            .sites
            .iter()
            .rev()
            .take(2)
            .any(|it| sites.contains(it))
            .then_some((None, reply.shape)),
    });
    let sent: Vec<(Option<u16>, Shape)> = sent.collect();
    match sent.iter().any(|(_, shape)| shape.is_telling()) {
        true => sent,
        false => declared.into_iter().map(|it| (it.status, it.shape)).chain(sent).collect(),
    }
}

/// Text may be a page or a file as well as JSON, so it is left out.
fn joined(route: &Route<'_>, shapes: Vec<Shape>) -> Option<Shape> {
    let is_data = |it: &Shape| {
        !matches!(route.wire.opened(it).kind, Kind::Any | Kind::Null | Kind::Text | Kind::File)
    };
    let is_partial = shapes.iter().any(|it| route.wire.opened(it).kind == Kind::Any);
    // Inference does not tell bytes from a list of numbers.
    let may_be_bytes = |it: &Shape| {
        matches!(route.language, Language::Go | Language::Rust | Language::Java)
            && matches!(&it.kind, Kind::List(item) if item.kind == Kind::Number)
    };
    let known = Shape::either(shapes.into_iter().filter(|it| is_data(it) && !may_be_bytes(it)));
    match known.kind {
        Kind::Any => None,
        _ if is_partial => Some(Kind::Either(vec![known, Shape::default()]).into()),
        _ => Some(known),
    }
}
