//! Fields as noun phrases.

use super::noun::{CALLER, REQUEST};
use super::{Speaker, without_article};
use crate::term::{Op, Sort, Term};
use crate::words;

const WRAPPED_VALUES: &[&str] =
    &["Bool", "Float64", "Int", "Int32", "Int64", "String", "Time", "V"];

/// Values that only hold others.
const BAGS: &[&str] = &[
    "context", "ctx", "data", "info", "meta", "metadata", "options", "opts", "params", "props",
    "state",
];

impl Speaker<'_> {
    pub(super) fn field(&self, term: &Term, name: &str) -> String {
        let owner = &term.parts[0];
        let word = words::join(
            self.world.without_code_prefix(&words::split(name.trim_start_matches("r#"))),
        );
        if name == "principal" {
            return CALLER.to_owned();
        }
        if let Some(class) = term.label.entity.filter(|_| super::clarity::is_side_of_pair(name)) {
            return format!("the {}", self.class_noun(class));
        }
        if word.is_empty() {
            return self.noun(owner);
        }
        let word = as_noun(word);
        if let Some(given) = self.request_field(owner, name) {
            return given;
        }
        if super::flags::is_remote_answer(owner) && words::first_word(name) == "status" {
            return "the other service's status".to_owned();
        }
        if self.is_sent_object(owner) {
            return format!("the given {word}");
        }
        if is_claims(term) {
            return "the token".to_owned();
        }
        if self.is_wrapped_value(owner) && WRAPPED_VALUES.contains(&name) {
            return self.noun(owner);
        }
        // A local's name says more than the library call that its value came out of.
        if let Some(own) =
            self.own_name(term).filter(|_| self.is_obscure(owner) && owner.label.name.is_none())
        {
            return own;
        }
        let is_in_service = owner.label.entity.is_some()
            && self.world.is_service_value(owner)
            && !matches!(owner.op, Op::Global(..) | Op::Element);
        if is_in_service {
            return match (name, term.label.sort) {
                ("request", _) => REQUEST.to_owned(),
                ("user" | "current_user" | "currentUser" | "activeUser", _) => CALLER.to_owned(),
                (_, Sort::Bool) if owner.op == Op::This => format!("the {word} setting"),
                _ => format!("the {word}"),
            };
        }
        let owner_noun = match (&owner.op, self.type_noun(owner)) {
            _ if self.is_callers_row(owner) => CALLER.to_owned(),
            (Op::Global(_, Some(_)), Some(class)) if owner.label.sort == Sort::Unknown => {
                format!("the {class}")
            }
            (Op::Global(name, Some(class)), _) if self.world.is_entity(*class) => {
                format!("the {}", words::singular(&words::humanize(name)))
            }
            _ => self.noun(owner),
        };
        // The way down through machinery or an input's wrappers tells the reader nothing.
        let owner_noun = match &owner.op {
            Op::Field(inner)
                if !self.is_about_entity(owner)
                    && owner.root().label.entity.is_some()
                    && (owner_noun.contains("'s ") || owner_noun.contains("s' "))
                    && !owner_noun.starts_with(CALLER) =>
            {
                format!("the {}", words::humanize(inner))
            }
            _ => owner_noun,
        };
        let is_stored = owner.label.entity.is_some_and(|it| self.world.stored.contains(&it));
        let (holder, last) = split_possessive(&owner_noun);
        let is_bag = !is_stored && BAGS.contains(&without_article(last));
        let owner_noun = match holder {
            None if is_bag && !is_attribute(&word) => return format!("the {word}"),
            Some(holder) if is_bag && !is_attribute(&word) => holder.to_owned(),
            Some(_) if word == "id" && !last.contains(['`', '"', '(']) => {
                return format!("{owner_noun} id");
            }
            _ => owner_noun,
        };
        let is_token = ["claims", "token", "token data", "payload"]
            .iter()
            .any(|kind| owner_noun.ends_with(kind));
        match word.as_str() {
            "result" if owner_noun.starts_with("the result of") => owner_noun,
            "sub" if is_token => "the token's subject".to_owned(),
            "exp" if is_token => "the token's expiry time".to_owned(),
            "iss" if is_token => "the token's issuer".to_owned(),
            _ if owner_noun.matches("'s ").count() >= 2
                || owner_noun.contains(['`', '('])
                || owner_noun.contains(" of ") =>
            {
                format!("the {word} of {owner_noun}")
            }
            _ => {
                // "The order's order id" says it twice, but a parent's parent id is not its own.
                let is_relative = words::has_word(&word, &["parent", "root", "next", "previous"])
                    || self
                        .type_noun(owner)
                        .is_some_and(|kind| kind != without_article(&owner_noun));
                let short = word
                    .strip_prefix(without_article(&owner_noun))
                    .and_then(|rest| rest.strip_prefix(' '))
                    .filter(|_| !is_relative)
                    .unwrap_or(&word);
                match without_article(&owner_noun) == word && !is_relative {
                    true => owner_noun,
                    false => format!("{} {short}", words::possessive(&owner_noun)),
                }
            }
        }
    }

    /// Whether it is the object that a request's data is read into.
    fn is_sent_object(&self, term: &Term) -> bool {
        let is_unfilled = matches!(term.op, Op::Param { .. } | Op::Varying(_))
            || matches!(term.op, Op::Record(_)) && term.parts.is_empty();
        let is_envelope = |class: &crate::link::DeclRef| {
            let name = &self.program[*class].name;
            matches!(
                words::last_word(name).as_str(),
                "request"
                    | "req"
                    | "dto"
                    | "input"
                    | "payload"
                    | "body"
                    | "create"
                    | "update"
                    | "in"
                    | "form"
            ) && !words::has_word(name, &["jwt", "token", "http", "servlet"])
                && !self.world.stored.contains(class)
        };
        is_unfilled && self.is_request && term.label.entity.filter(is_envelope).is_some()
    }

    /// "the user is deleted", for a time such as `deleted_at` that is only asked to be there.
    pub(super) fn has_happened(&self, time: &Term, holds: bool) -> Option<String> {
        let Op::Field(name) = &time.op else { return None };
        let [thing @ .., event, at] = &words::split(name)[..] else { return None };
        let owner = self.noun(&time.parts[0]);
        let is_state = at == "at"
            && event.ends_with("ed")
            && !matches!(event.as_str(), "created" | "updated" | "modified" | "expired")
            && thing.first().is_none_or(|first| first != "last")
            && (self.is_about_entity(&time.parts[0]) || self.is_lookup(&time.parts[0]));
        let subject = match thing {
            [] => owner,
            _ => format!("{} {}", words::possessive(&owner), words::join(thing)),
        };
        is_state.then(|| format!("{} {event}", super::be(&subject, holds)))
    }

    /// Whether it is one of Go's nullable wrappers, with a flag and a value inside.
    pub(super) fn is_wrapped_value(&self, term: &Term) -> bool {
        matches!(term.op, Op::Field(_) | Op::Param { .. })
            && term.label.entity.is_none_or(|class| !self.program[class].generics.is_empty())
    }
}

/// "the order" and "customer", for "the order's customer".
fn split_possessive(noun: &str) -> (Option<&str>, &str) {
    noun.rsplit_once("'s ").map_or((None, noun), |(holder, last)| (Some(holder), last))
}

/// A word that means nothing without its owner.
fn is_attribute(word: &str) -> bool {
    matches!(
        word,
        "id" | "kind" | "length" | "name" | "size" | "state" | "status" | "type" | "value"
    )
}

/// A field's name with a head noun, if it has none of its own.
pub(super) fn as_noun(name: String) -> String {
    let lapses = ["expires", "expires at", "expire", "expire at", "expired at", "expires on"];
    if let Some(thing) = lapses.iter().find_map(|it| name.strip_suffix(it))
        && (thing.is_empty() || thing.ends_with(' '))
    {
        return format!("{thing}expiry time");
    }
    let is_option = matches!(
        name.split_once(' '),
        Some((
            "allow"
                | "can"
                | "disable"
                | "disallow"
                | "enable"
                | "enforce"
                | "force"
                | "has"
                | "include"
                | "is"
                | "require"
                | "should"
                | "skip"
                | "use",
            _
        ))
    );
    let is_kind =
        matches!(name.rsplit(' ').next(), Some("count" | "mode" | "status" | "time" | "type"));
    let head = match () {
        _ if name.ends_with("ed by") => "user",
        _ if matches!(name.as_str(), "from" | "to") => "value",
        _ if name.ends_with(" at") || name.ends_with(" until") => "time",
        // A `use_type` is a type.
        _ if is_option && !is_kind => "flag",
        _ => return name,
    };
    format!("\"{name}\" {head}")
}

/// What a library read out of a signed token.
pub(super) fn is_claims(term: &Term) -> bool {
    match (&term.op, term.parts.first().map(|owner| &owner.op)) {
        (Op::Field(name), Some(Op::Call(callee))) => {
            name.eq_ignore_ascii_case("claims") && callee.decl.is_none()
        }
        (Op::Call(callee), Some(Op::Global(library, None))) => {
            matches!(callee.name.as_str(), "decode" | "verify")
                && (library.contains("jwt") || library.contains("jsonwebtoken"))
        }
        _ => false,
    }
}
