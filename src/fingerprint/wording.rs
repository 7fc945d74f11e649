//! A fact in words, for a finding about one that no scenario spells out.

use super::facts::{Found, Subject};
use crate::operation::access::{arguments, name_of_constant};
use crate::operation::status_of;
use crate::phrase::Speaker;
use crate::summary::rule::{Outcome, Rule};
use crate::summary::world::World;
use crate::term::{Op, error_name};
use crate::words::{code, list};

pub fn of(world: &World, found: &Found) -> String {
    let speaker = Speaker::new(world, true);
    let under = |rule: &Rule, then: String| match rule.when() {
        when if when.as_bool().is_some() => then,
        when => format!("when {}, {then}", speaker.clause(&when)),
    };
    match found.subject {
        Subject::Rule(rule) => under(rule, outcome(world, &speaker, rule)),
        Subject::Field(rule, field) => {
            let name = if let Op::Named(name) = &field.op { name } else { &found.label };
            under(rule, format!("{} is set to {}", code(name), speaker.formula(&field.parts[0])))
        }
        Subject::Check(check) => format!("input is refused if {}", crate::phrase::violation(check)),
        Subject::Order(write, refusal) => {
            let refusal = under(refusal, outcome(world, &speaker, refusal));
            format!("{} before this check: {refusal}", speaker.effect(write))
        }
        Subject::Idle(rule) => {
            format!(
                "the request goes on after this check: {}",
                under(rule, outcome(world, &speaker, rule))
            )
        }
        Subject::Default(field, ref value) => {
            format!("{} is {} by default", code(field), code(value))
        }
        Subject::Role(role) => format!("the role {} gets in", code(role)),
        Subject::Stage(stage) => {
            let given = arguments(world, stage.middleware);
            let names = given.iter().filter_map(|it| name_of_constant(world, it));
            let names: Vec<String> = names.map(|name| code(&name)).collect();
            let given = if names.is_empty() { "" } else { " for " };
            let gate = code(&stage.middleware.name);
            format!("the request must pass {gate}{given}{}", list(&names, "and"))
        }
    }
}

fn outcome(world: &World, speaker: &Speaker, rule: &Rule) -> String {
    let error = rule.outcome.terms().last().and_then(|error| error_name(error));
    match (&rule.outcome, status_of(world, rule), error) {
        (Outcome::Effect(effect), ..) => speaker.effect(effect),
        (Outcome::Set { target, value, role }, ..) => speaker.write(target, value, *role),
        (Outcome::Filter { filter, .. }, ..) if filter.is_constant() => {
            format!("only what is {} is read", speaker.formula(filter))
        }
        (Outcome::Filter { .. }, ..) => "only the caller's own is read".to_owned(),
        (Outcome::Return(value), ..) => format!("the result is {}", speaker.formula(value)),
        (_, Some(status @ ..400), _) => format!("the response is {status}"),
        (_, Some(status), Some(error)) => {
            format!("it is rejected with {status} ({})", code(&error))
        }
        (_, Some(status), None) => format!("it is rejected with {status}"),
        (_, None, Some(error)) => format!("it is rejected with {}", code(&error)),
        (_, None, None) => "it is rejected".to_owned(),
    }
}
