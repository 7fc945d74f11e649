//! What a condition asks of the request itself.

use crate::library::Part;
use crate::model::Premise;
use crate::summary::rule::Rule;
use crate::term::{Op, Term};

pub fn of_gate(rules: &[&Rule], is_for_strangers: bool) -> Premise {
    match rules {
        _ if is_for_strangers => Premise::stranger(),
        [] => Premise::Unknown,
        _ => Premise::Any(rules.iter().map(|rule| premise(&rule.when())).collect()),
    }
}

pub fn premise(condition: &Term) -> Premise {
    let joined = |join: fn(Vec<Premise>) -> Premise| {
        let mut parts: Vec<Premise> = condition.parts.iter().map(premise).collect();
        parts.dedup();
        if matches!(parts[..], [Premise::Unknown]) { Premise::Unknown } else { join(parts) }
    };
    match (&condition.op, condition.parts.as_slice()) {
        (Op::Not, [inner]) => match premise(inner) {
            Premise::Unknown => Premise::Unknown,
            inner => Premise::Not(Box::new(inner)),
        },
        (Op::All, _) => joined(Premise::All),
        (Op::Any, _) => joined(Premise::Any),
        (Op::In, [key, whole]) if is_input(whole) => {
            key.as_text().map_or(Premise::Unknown, |key| Premise::Has(key.to_string()))
        }
        _ => compared(condition).unwrap_or_default(),
    }
}

fn compared(condition: &Term) -> Option<Premise> {
    let test = condition.membership()?;
    let texts = test.values.iter().map(|value| Some(value.as_text()?.to_string()));
    let values: Vec<String> = texts.collect::<Option<_>>()?;
    match (&test.subject.op, test.subject.parts.as_slice()) {
        (Op::Request(Part::Method), _) => Some(Premise::Method(values)),
        (Op::Field(key), [whole]) if is_input(whole) => Some(Premise::Is(key.to_string(), values)),
        _ => None,
    }
}

fn is_input(term: &Term) -> bool {
    matches!(term.op, Op::Request(Part::Body | Part::Query))
}
