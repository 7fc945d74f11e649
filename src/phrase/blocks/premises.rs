//! What a condition asks of the request itself.

use crate::library::Part;
use crate::model::Premise;
use crate::summary::rule::Rule;
use crate::term::{Op, Term};
use crate::words::has_word;

pub fn of_gate(rules: &[&Rule], is_for_strangers: bool) -> Premise {
    match rules {
        _ if is_for_strangers => Premise::stranger(),
        [] => Premise::Unknown,
        _ => joined(rules.iter().map(|rule| premise(&rule.when())).collect(), Premise::Any),
    }
}

pub fn premise(condition: &Term) -> Premise {
    let parts = || condition.parts.iter().map(premise).collect();
    match (&condition.op, condition.parts.as_slice()) {
        (Op::Not, [inner]) => match premise(inner) {
            Premise::Unknown => Premise::Unknown,
            inner => Premise::Not(Box::new(inner)),
        },
        (Op::All, _) => joined(parts(), Premise::All),
        (Op::Any, _) => joined(parts(), Premise::Any),
        (Op::In, [key, whole]) if is_input(whole) => {
            key.as_text().map_or(Premise::Unknown, |key| Premise::Has(key.to_string()))
        }
        (Op::Truthy | Op::IsSet, [value]) if is_signed_in(value) => Premise::SignedIn,
        (Op::Truthy, [value]) if let Some(key) = key_of(value) => {
            let is_off = Premise::Is(key.clone(), ["", "0"].map(str::to_owned).to_vec());
            let is_filled = Premise::Not(Box::new(Premise::Shorter(key.clone(), 1)));
            Premise::All(vec![Premise::Has(key), Premise::Not(Box::new(is_off)), is_filled])
        }
        (Op::IsSet, [value]) if let Some(key) = key_of(value) => Premise::Has(key),
        (Op::Less { .. }, [smaller, larger]) => bounded(smaller, larger).unwrap_or_default(),
        _ => compared(condition).unwrap_or_default(),
    }
}

fn joined(mut parts: Vec<Premise>, join: fn(Vec<Premise>) -> Premise) -> Premise {
    parts.dedup();
    if parts.len() == 1 { parts.remove(0) } else { join(parts) }
}

fn is_signed_in(value: &Term) -> bool {
    let is_caller = |it: &Term| it.op == Op::Request(Part::Caller);
    match (&value.op, value.parts.as_slice()) {
        (Op::Field(flag), [holder]) => is_caller(holder) && has_word(flag, &["authenticated"]),
        _ => is_caller(value),
    }
}

fn bounded(smaller: &Term, larger: &Term) -> Option<Premise> {
    let below = |value: &Term, limit: i64| match (&value.op, &value.parts[..]) {
        (Op::Count, [text]) => Some(Premise::Shorter(key_of(text)?, limit)),
        (Op::Call(parser), [_, text]) if parser.name == "int" => {
            Some(Premise::Below(key_of(text)?, limit))
        }
        _ => Some(Premise::Below(key_of(value)?, limit)),
    };
    match (smaller.as_number(), larger.as_number()) {
        (None, Some(limit)) => below(smaller, limit as i64),
        (Some(limit), None) => Some(Premise::Not(Box::new(below(larger, limit as i64 + 1)?))),
        _ => None,
    }
}

fn compared(condition: &Term) -> Option<Premise> {
    let test = condition.membership()?;
    let texts = test.values.iter().map(|value| Some(value.as_text()?.to_string()));
    let values: Vec<String> = texts.collect::<Option<_>>()?;
    match test.subject.op {
        Op::Request(Part::Method) => Some(Premise::Method(values)),
        _ => Some(Premise::Is(key_of(&test.subject)?, values)),
    }
}

/// The key under which the request gives this value, if it has no default that would pass a test.
fn key_of(value: &Term) -> Option<String> {
    match (&value.op, value.parts.as_slice()) {
        (Op::Field(key), [whole]) if is_input(whole) => Some(key.to_string()),
        (Op::Call(callee), [whole, key, default @ ..])
            if callee.name == "get" && is_input(whole) =>
        {
            let is_off = |it: &Term| matches!(it.op, Op::Null | Op::Bool(false));
            key.as_text().filter(|_| default.iter().all(is_off)).map(|key| key.to_string())
        }
        _ => None,
    }
}

/// The body or the query, or what an object that was made from the body holds of it.
fn is_input(term: &Term) -> bool {
    let is_body = |it: &Term| it.op == Op::Request(Part::Body);
    match (&term.op, term.parts.as_slice()) {
        (Op::Field(_), [holder]) if matches!(holder.op, Op::Record(_)) => {
            holder.parts.iter().any(|field| field.parts.first().is_some_and(is_body))
        }
        _ => matches!(term.op, Op::Request(Part::Body | Part::Query)),
    }
}
