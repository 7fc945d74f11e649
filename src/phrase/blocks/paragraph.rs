//! The paragraph with SHALL: who may do what, and what comes of it.

use super::machines;
use super::scenarios::Scenarios;
use crate::library::Part;
use crate::model::{Audience, Level};
use crate::phrase::summary_sentence;
use crate::summary::rule::{Outcome, Rule};
use crate::term::{Op, Term};
use crate::words;

const MOST_EFFECTS: usize = 4;
const MOST_LABELS: usize = 3;

/// Whom an operation lets in, as the object of "let".
pub fn who(level: Level, audience: Option<&Audience>) -> Option<String> {
    Some(match (level, audience) {
        (Level::Public, _) => "anyone".to_owned(),
        (Level::Privileged, Some(Audience::SignedIn)) => "permitted users".to_owned(),
        (_, audience) => audience?.plural(),
    })
}

pub fn of(scenarios: &Scenarios, name: &str, labels: &[String], who: Option<&str>) -> String {
    let quoted: Vec<String> = labels.iter().map(|label| words::code(label)).collect();
    let on = match quoted.len() {
        0 => String::new(),
        1..=MOST_LABELS => format!(" on {}", words::list(&quoted, "or")),
        _ => format!(" on {} and its other entry points", quoted[0]),
    };
    let from = machines::required_state(&scenarios.rules)
        .map(|state| format!(" while {}", scenarios.speaker.clause(&state)))
        .unwrap_or_default();
    let is_all = |test: fn(&Rule) -> bool| scenarios.rules.iter().all(test);
    let topic = name.to_lowercase();
    let duty = match (summary_sentence(name, who.is_some()), who) {
        (Some(action), Some(who)) => format!("let {who} {action}{on}{from}"),
        (Some(action), None) => format!("{action}{on}{from}"),
        (None, Some(who)) => format!("serve \"{topic}\" to {who}{on}{from}"),
        (None, None) if !labels.is_empty() => format!("serve \"{topic}\"{on}{from}"),
        _ if is_all(|it| matches!(it.outcome, Outcome::Return(_))) => {
            format!("work out \"{topic}\" as described below")
        }
        _ if is_all(|it| it.outcome.is_rejection()) => {
            format!("reject what fails the checks of \"{topic}\"")
        }
        _ => format!("carry out \"{topic}\""),
    };
    format!("The system SHALL {duty}.{}", effects(scenarios, name).unwrap_or_default())
}

/// What comes of a success, for each method if the route serves several in ways of their own.
fn effects(scenarios: &Scenarios, name: &str) -> Option<String> {
    let rules: Vec<&Rule> = scenarios.rules.iter().filter(|rule| !rule.follows_failure()).collect();
    let mut methods: Vec<String> = Vec::new();
    for method in rules.iter().filter(|it| it.outcome.is_change()).filter_map(|it| it.method()) {
        methods.extend((!methods.contains(&method)).then_some(method));
    }
    let of_method = |method: &String| {
        let own = rules.iter().filter(|rule| rule.method().as_ref() == Some(method));
        let (said, is_certain) =
            effects_of(scenarios, name, own.copied(), MOST_EFFECTS / methods.len().min(2))?;
        let doubt = if is_certain { "" } else { "depending on the case, " };
        Some(format!(" On {}, {doubt}{said}.", words::code(method)))
    };
    let by_method: String = methods.iter().filter_map(of_method).collect();
    if !by_method.is_empty() {
        return Some(by_method);
    }
    let (said, is_certain) = effects_of(scenarios, name, rules.iter().copied(), MOST_EFFECTS)?;
    Some(format!(" {}, {said}.", if is_certain { "On success" } else { "Depending on the case" }))
}

/// What always happens, else what may, and which of the two it is.
fn effects_of<'r>(
    scenarios: &Scenarios,
    name: &str,
    rules: impl Iterator<Item = &'r Rule> + Clone,
    most: usize,
) -> Option<(String, bool)> {
    let said = |is_certain: bool| {
        let mut said: Vec<String> = Vec::new();
        let is_of_method = |test: &Term| test.contains(|it| it.op == Op::Request(Part::Method));
        let always = |rule: &Rule| {
            rule.is_unconditional() || rule.method().is_some() && rule.active().all(is_of_method)
        };
        for rule in rules.clone().filter(|rule| always(rule) == is_certain) {
            let Outcome::Effect(effect) = &rule.outcome else { continue };
            let text = scenarios.speaker.effect(effect);
            if scenarios.speaker.is_plain(&text) && !said.contains(&text) {
                said.push(text);
            }
        }
        let topic = format!(" {} is ", words::singular(&words::last_word(name)));
        said.sort_by_key(|text| !text.contains(&topic));
        let more = if said.len() > most { ", among other effects" } else { "" };
        said.truncate(most);
        let list = words::list(&said, if is_certain { "and" } else { "or" });
        (!said.is_empty()).then(|| (list + more, is_certain))
    };
    said(true).or_else(|| said(false))
}
