//! Clauses for a value that is tested for truth.

use super::noun::{CALLER, REQUEST};
use super::quality::is_adjective;
use super::{Speaker, be};
use crate::summary::vocabulary::{is_lookup_name, is_verb};
use crate::term::{Op, Sort, Term};
use crate::words;

impl Speaker<'_> {
    pub(super) fn truthy(&self, value: &Term, holds: bool) -> String {
        match (&value.op, value.parts.first()) {
            (Op::Item(1), Some(lookup))
                if value.label.name.as_deref().is_none_or(|name| {
                    ["ok", "found", "exist", "exists", "present"].contains(&name)
                }) && self.is_lookup(lookup) =>
            {
                return self.found(lookup, holds);
            }
            (Op::Item(1), Some(read))
                if matches!(
                    value.label.name.as_deref(),
                    Some("found" | "exist" | "exists" | "present")
                ) =>
            {
                return self.present(read, holds);
            }
            (Op::Field(name), Some(owner))
                if owner.op == Op::Request(crate::library::Part::Request)
                    && let Some(quality) = words::humanize(name).strip_prefix("is ") =>
            {
                return format!("{} {quality}", be(REQUEST, holds));
            }
            (Op::Item(1), Some(parts))
                if matches!(&parts.op, Op::Call(callee) if callee.name.ends_with("partition"))
                    && let [text, gap] = &parts.parts[..] =>
            {
                let verb = if holds { "contains" } else { "does not contain" };
                return format!("{} {verb} {}", self.noun(text), self.noun(gap));
            }
            (Op::Call(callee), _)
                if callee.name == "hasattr"
                    && let [_, owner, name] = &value.parts[..]
                    && let Some(name) = name.as_text() =>
            {
                let has = if holds { "has the" } else { "has no" };
                return format!("{} {has} attribute {}", self.noun(owner), words::code(name));
            }
            (Op::Field(name), Some(answer)) if name == "ok" && is_remote_answer(answer) => {
                let outcome = if holds { "success" } else { "an error" };
                return format!("the other service answers with {outcome}");
            }
            (Op::Field(name), Some(result))
                if matches!(&**name, "success" | "ok") && self.is_obscure(result) =>
            {
                return self
                    .last_resort(format!("a check {}", if holds { "passes" } else { "fails" }));
            }
            (Op::Field(_), _) if let Some(said) = self.has_happened(value, holds) => return said,
            (Op::Field(name), Some(row)) if self.noun(row) == "the query result" => {
                return format!("the query reports {} as {holds}", words::code(name));
            }
            (Op::Field(name), Some(owner)) if name == "Valid" && self.is_wrapped_value(owner) => {
                return self.present(owner, holds);
            }
            (Op::Field(name), Some(checked))
                if name == "errors"
                    && let Op::Call(step) = &checked.op
                    && step.name == "load" =>
            {
                return format!(
                    "the input {} its schema",
                    if holds { "does not fit" } else { "fits" }
                );
            }
            _ => {}
        }
        let noun = self.noun(value);
        if noun.starts_with("the option `") {
            return format!("{} given", be(&noun, holds));
        }
        if matches!(value.op, Op::Call(_))
            && value.contains(|part| {
                part.as_text().is_some_and(|sql| {
                    sql.trim_start().to_ascii_lowercase().starts_with("select exists")
                })
            })
        {
            return self.found(value, holds);
        }
        if let Some(said) = self.statement(value, holds) {
            return said;
        }
        if let Some(name) = value
            .label
            .name
            .as_deref()
            .map(words::humanize)
            .filter(|name| name.starts_with("is ") && self.is_obscure(value))
        {
            return format!("the \"{name}\" flag is {}", if holds { "on" } else { "off" });
        }
        if matches!(value.op, Op::Call(_))
            && !self.is_lookup(value)
            && (value.label.sort == Sort::Bool && !noun.starts_with("the setting")
                || is_action(value))
        {
            return self.check(value, holds);
        }
        let subject = noun.replacen("the given ", "the ", 1);
        let is_read = matches!(&value.op, Op::Call(callee) if callee.name == "get");
        match (if is_read { Sort::Unknown } else { value.label.sort }, holds) {
            _ if self.is_lookup(value) || noun == CALLER => self.present(value, holds),
            (Sort::Bool | Sort::Unknown, _) if noun.starts_with('`') => {
                let is_setting = matches!(value.op, Op::Global(..) | Op::Field(_));
                match is_setting && !self.quotes_code(&noun) {
                    true => format!("the setting {noun} is {}", if holds { "on" } else { "off" }),
                    false => format!("{noun} is {holds}"),
                }
            }
            _ if noun.ends_with("\" flag") => {
                format!("{noun} is {}", if holds { "on" } else { "off" })
            }
            _ if self.trimmed(value).is_some() && !holds => {
                format!("{} missing or blank", be(&subject, true))
            }
            (Sort::Bool, _) if noun.starts_with("the setting") || noun.ends_with(" setting") => {
                format!("{noun} is {}", if holds { "on" } else { "off" })
            }
            (Sort::Bool, _)
                if noun.starts_with("the request's ")
                    && noun.matches("'s ").count() == 1
                    && is_adjective(&words::first_word(&noun["the request's ".len()..])) =>
            {
                format!("{} {}", be(REQUEST, holds), &noun["the request's ".len()..])
            }
            (Sort::Bool, _)
                if matches!(value.op, Op::Field(_) | Op::Param { .. })
                    && !noun.contains(" of ") =>
            {
                format!(
                    "{} flag is {}",
                    noun.trim_end_matches(" flag"),
                    if holds { "on" } else { "off" }
                )
            }
            (Sort::Bool, _)
                if let Some((thing, quality)) = noun
                    .rsplit_once(' ')
                    .filter(|(thing, quality)| thing.contains(' ') && is_adjective(quality)) =>
            {
                format!("{} {quality}", be(thing, holds))
            }
            (Sort::Bool, _) => self.last_resort(format!("{} {holds}", be(&noun, true))),
            (Sort::Collection, _) => format!("{} empty", be(&subject, !holds)),
            (Sort::Number, true) => format!("{} zero", be(&subject, false)),
            (Sort::Number, false) => format!("{} missing or zero", be(&subject, true)),
            (_, _) if noun.starts_with("the session's ") => self.present(value, holds),
            (Sort::Unknown, true)
                if words::is_plural(&noun) && !noun.contains("given") && !noun.contains('\'') =>
            {
                format!("{} empty", be(&noun, false))
            }
            (_, true) => self.present(value, true),
            (_, false) if noun.starts_with("the setting") => format!("{noun} is off or not set"),
            (_, false) => format!("{} missing or empty", be(&subject, true)),
        }
    }
}

/// A call that does something, and whose result tells how that went.
fn is_action(call: &Term) -> bool {
    let Op::Call(callee) = &call.op else { return false };
    let verb = words::first_word(&callee.name);
    call.label.name.is_none()
        && (is_verb(&verb) && !is_lookup_name(&verb)
            || matches!(verb.as_str(), "is" | "has" | "can" | "should" | "exists" | "matches"))
}

/// What a call of an HTTP client gave.
pub(super) fn is_remote_answer(value: &Term) -> bool {
    let value =
        if matches!(value.op, Op::Attempt(_) | Op::Item(0)) { &value.parts[0] } else { value };
    let Op::Call(callee) = &value.op else { return false };
    let is_client = |path: &str| {
        matches!(path.split('.').next(), Some("requests" | "httpx" | "axios" | "got" | "ky"))
    };
    callee.decl.is_none()
        && (callee.name == "fetch"
            || callee.name == "Do"
            || matches!(&value.parts[0].op, Op::Global(path, None) if is_client(path)))
}
