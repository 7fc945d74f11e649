//! The paragraph with SHALL: who may do what, and what comes of it.

use super::machines;
use super::scenarios::Scenarios;
use crate::model::{Audience, Level};
use crate::phrase::summary_sentence;
use crate::summary::rule::{Outcome, Rule};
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

/// What always comes of a success, else what may.
fn effects(scenarios: &Scenarios, name: &str) -> Option<String> {
    let said = |is_certain: bool| {
        let mut said: Vec<String> = Vec::new();
        let rules = scenarios.rules.iter().filter(|rule| !rule.follows_failure());
        for rule in rules.filter(|rule| rule.is_unconditional() == is_certain) {
            let Outcome::Effect(effect) = &rule.outcome else { continue };
            let text = scenarios.speaker.effect(effect);
            if scenarios.speaker.is_plain(&text) && !said.contains(&text) {
                said.push(text);
            }
        }
        let topic = format!(" {} is ", words::singular(&words::last_word(name)));
        said.sort_by_key(|text| !text.contains(&topic));
        let more = if said.len() > MOST_EFFECTS { ", among other effects" } else { "" };
        said.truncate(MOST_EFFECTS);
        (!said.is_empty()).then_some((said, more))
    };
    match said(true) {
        Some((said, more)) => Some(format!(" On success, {}{more}.", words::list(&said, "and"))),
        None => said(false).map(|(said, more)| {
            format!(" Depending on the case, {}{more}.", words::list(&said, "or"))
        }),
    }
}
