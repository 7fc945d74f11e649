//! Which one scenario a test's claims leave possible.

use super::Known;
use super::intent;
use super::value::{Action, Claim, Subject};
use crate::model::{Scenario, ScenarioKind};

/// Shorter texts than this are too common to be part of one message only.
const SHORTEST_PART: usize = 10;

/// The position of the scenario that an action singles out, and whether it took the words of the
/// test's title to do so.
pub fn single_out(
    known: &Known<'_>,
    scenarios: &[&Scenario],
    action: &Action,
    title: Option<&str>,
) -> Option<(usize, bool)> {
    // A direct call passes no gate.
    let (claims, is_request) = (&action.claims[..], matches!(action.subject, Subject::Request(_)));
    let mut statuses = claims.iter().filter_map(|claim| match claim {
        Claim::Status(status) => Some(*status),
        _ => None,
    });
    let status = statuses.next();
    if statuses.any(|other| Some(other) != status) {
        return None;
    }
    let errors = || {
        claims.iter().filter_map(|claim| match claim {
            Claim::Error(name) => Some(name.as_str()),
            _ => None,
        })
    };
    let fails = status.map_or_else(
        || claims.contains(&Claim::Fails) || errors().next().is_some(),
        |it| it >= 400,
    );
    let is_possible = |scenario: &Scenario| {
        let is_refusal = is_refusal(scenario);
        let agrees = match (status, scenario.status) {
            (Some(claimed), Some(own)) => claimed == own,
            // A refusal may be a redirect.
            (Some(claimed), None) if is_refusal => claimed >= 300,
            _ => is_refusal == fails,
        };
        let is_alternative =
            scenario.status.is_some() || scenario.kind == ScenarioKind::Success || is_refusal;
        let raises =
            |error: &str| scenario.error.as_ref().is_none_or(|own| known.is_kind_of(own, error));
        agrees
            && is_alternative
            && (is_request || scenario.kind != ScenarioKind::Gate)
            && errors().all(raises)
            && action.sent.meets(&scenario.premise) != Some(false)
    };
    let possible: Vec<usize> =
        (0..scenarios.len()).filter(|it| is_possible(scenarios[*it])).collect();
    let quoted: Vec<usize> =
        possible.iter().copied().filter(|it| is_quoted(scenarios[*it], claims)).collect();
    match (&quoted[..], &possible[..]) {
        ([only], _) if is_request || !action.sent.fakes_failure => Some((*only, false)),
        _ if action.sent.fakes_failure => None,
        ([], [only]) => {
            let scenario = scenarios[*only];
            let is_shown = match scenario.kind {
                _ if status.is_some() && scenario.status == status => true,
                ScenarioKind::Success => {
                    status.map_or(claims.contains(&Claim::Succeeds), |it| it < 300)
                }
                _ => scenario
                    .error
                    .as_ref()
                    .is_some_and(|own| errors().any(|it| last_name(own) == it)),
            };
            (is_shown && !is_contradicted(scenario, claims)).then_some((*only, false))
        }
        _ => {
            let rivals = if quoted.is_empty() { &possible } else { &quoted };
            let rivals: Vec<(usize, &Scenario)> =
                rivals.iter().map(|at| (*at, scenarios[*at])).collect();
            let (at, is_by_name) = likeliest(&rivals, action, status?, title?)?;
            let is_shown = scenarios[at].status == status
                && (!quoted.is_empty() || !is_contradicted(scenarios[at], claims));
            is_shown.then_some((at, is_by_name))
        }
    }
}

/// Of the scenarios that a status leaves, the one whose condition the request is seen to meet, else
/// the one that the test names.
fn likeliest(
    rivals: &[(usize, &Scenario)],
    action: &Action,
    status: u16,
    title: &str,
) -> Option<(usize, bool)> {
    let only = |test: &dyn Fn(&Scenario) -> bool| {
        let mut passing = rivals.iter().filter(|(_, it)| it.status == Some(status) && test(it));
        passing.next().filter(|_| passing.next().is_none()).map(|(at, _)| *at)
    };
    let scenarios: Vec<&Scenario> = rivals.iter().map(|(_, it)| *it).collect();
    let may_be_refused = scenarios.iter().any(|it| is_refusal(it) && it.status == Some(status));
    let is_met = |it: &Scenario| {
        action.sent.meets(&it.premise) == Some(true) && (is_refusal(it) || !may_be_refused)
    };
    let named = || {
        let at = intent::meant(&scenarios, title, &Vec::from_iter(texts(&action.claims)))?;
        Some((rivals[at].0, true))
    };
    let usual = || match status {
        401 => only(&intent::is_for_strangers),
        _ => only(&|it| it.kind == ScenarioKind::Success && !may_be_refused),
    };
    only(&is_met).map(|at| (at, false)).or_else(named).or_else(|| Some((usual()?, true)))
}

fn is_refusal(scenario: &Scenario) -> bool {
    matches!(scenario.kind, ScenarioKind::Gate | ScenarioKind::Rejection)
}

pub fn last_name(error: &str) -> &str {
    error.rsplit(['.', ':']).next().unwrap_or(error)
}

fn texts(claims: &[Claim]) -> impl Iterator<Item = &str> {
    claims.iter().filter_map(|claim| match claim {
        Claim::Says(text) => Some(&**text),
        _ => None,
    })
}

fn is_quoted(scenario: &Scenario, claims: &[Claim]) -> bool {
    let Some(message) = scenario.message.as_deref().filter(|_| is_refusal(scenario)) else {
        return false;
    };
    let holds = |whole: &str, part: &str| {
        part.len() >= SHORTEST_PART && whole.to_lowercase().contains(&part.to_lowercase())
    };
    // A message has `…` where it is filled in at run time.
    let fixed = || message.split('…').map(str::trim);
    let is_filled_in = |text: &str| {
        fixed().all(|part| text.contains(part)) && fixed().any(|part| holds(text, part))
    };
    texts(claims).any(|text| text == message || is_filled_in(text) || holds(message, text))
}

/// A test that expects another sentence has met a refusal that the spec does not list.
fn is_contradicted(scenario: &Scenario, claims: &[Claim]) -> bool {
    is_refusal(scenario)
        && scenario.message.is_some()
        && texts(claims).any(|text| text.contains(' '))
}
