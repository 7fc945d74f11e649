//! Clauses for flags, predicates and failed calls, from how they are named.

use super::{Speaker, be};
use crate::mine::term::{Op, Sort, Term};
use crate::mine::vocabulary::is_verb;
use crate::words;

const ROLES: &[&str] = &[
    "admin",
    "administrator",
    "author",
    "bot",
    "guest",
    "manager",
    "member",
    "moderator",
    "owner",
    "superuser",
    "super admin",
    "draft",
];
const ADJECTIVES: &[&str] = &[
    "active",
    "anonymous",
    "available",
    "blank",
    "closed",
    "complete",
    "default",
    "dirty",
    "done",
    "due",
    "empty",
    "frozen",
    "full",
    "hidden",
    "internal",
    "invalid",
    "live",
    "open",
    "paid",
    "pending",
    "private",
    "public",
    "read only",
    "ready",
    "sent",
    "staff",
    "valid",
    "visible",
];

impl Speaker<'_> {
    pub(super) fn truthy(&self, value: &Term, holds: bool) -> String {
        match (&value.op, value.parts.first()) {
            (Op::Item(1), Some(lookup))
                if value
                    .label
                    .name
                    .as_deref()
                    .is_none_or(|name| ["ok", "found", "exists", "present"].contains(&name))
                    && self.is_lookup(lookup) =>
            {
                return self.found(lookup, holds);
            }
            (Op::Field(name), Some(row)) if self.noun(row) == "the query result" => {
                return format!("the query reports {} as {holds}", words::code(name));
            }
            _ => {}
        }
        if let Some(said) = self.predicate(value, holds) {
            return said;
        }
        let noun = self.noun(value);
        let subject = noun.replacen("the given ", "the ", 1);
        let is_read = matches!(&value.op, Op::Call(callee) if callee.name == "get");
        match (if is_read { Sort::Unknown } else { value.label.sort }, holds) {
            _ if self.is_lookup(value) || noun == "the caller" => self.present(value, holds),
            (Sort::Bool, _) if noun.starts_with("the setting") || noun.ends_with(" setting") => {
                format!("{noun} is {}", if holds { "on" } else { "off" })
            }
            (Sort::Bool, _)
                if matches!(value.op, Op::Field(_) | Op::Param { .. })
                    && !noun.contains(" of ") =>
            {
                format!("{noun} flag is {}", if holds { "on" } else { "off" })
            }
            (Sort::Bool, _) => format!("{} {holds}", be(&noun, true)),
            (Sort::Collection, _) => format!("{} empty", be(&subject, !holds)),
            (Sort::Number, true) => format!("{} zero", be(&subject, false)),
            (Sort::Number, false) => format!("{} missing or zero", be(&subject, true)),
            (_, true) => self.present(value, true),
            (_, false) if noun.starts_with("the setting") => format!("{noun} is off or not set"),
            (_, false) => format!("{} missing or empty", be(&subject, true)),
        }
    }

    /// A flag or a call whose name is a statement about its owner.
    fn predicate(&self, value: &Term, holds: bool) -> Option<String> {
        let (name, owner, args) = match &value.op {
            Op::Field(name) => (name, value.parts.first(), &value.parts[..0]),
            Op::Call(callee) if !self.is_lookup(value) && callee.name != "get" => {
                (&callee.name, value.parts.first(), &value.parts[1..])
            }
            Op::Item(2) if matches!(&value.parts[0].op, Op::Call(callee) if callee.name == "BasicAuth") =>
            {
                return Some(format!(
                    "the request has {}basic-auth credentials",
                    if holds { "" } else { "no " }
                ));
            }
            Op::Item(_)
                if matches!(value.parts[0].op, Op::Call(_))
                    && value.label.name.as_deref().is_none_or(|name| {
                        name == "ok" || name.ends_with("ed") || name == "valid"
                    }) =>
            {
                return Some(self.check(&value.parts[0], holds));
            }
            Op::Param { .. } | Op::Varying(_) | Op::Choice | Op::Item(_) => {
                (value.label.name.as_ref()?, None, &value.parts[..0])
            }
            _ => return None,
        };
        let mut args: Vec<&Term> = args.iter().filter(|arg| !self.world.is_plumbing(arg)).collect();
        let owner = owner.filter(|owner| {
            !self.world.is_service_value(owner) || self.noun(owner) == "the caller"
        });
        let is_call = matches!(value.op, Op::Call(_));
        let words = words::split(name);
        let (verb, rest) = (words.first()?.as_str(), words::join(&words[1..]));
        if let [thing @ .., last] = words.as_slice()
            && last == "exists"
            && !thing.is_empty()
            && !args.is_empty()
        {
            let (thing, keys) = (
                words::join(thing),
                words::list(&args.iter().map(|arg| self.noun(arg)).collect::<Vec<_>>(), "and"),
            );
            return Some(format!(
                "{} exists for {keys}",
                if holds { words::indefinite(&thing) } else { format!("no {thing}") }
            ));
        }
        if is_call
            && owner.is_none()
            && args.is_empty()
            && verb == "is"
            && ["admin", "admin user", "authenticated", "logged in", "staff"]
                .contains(&rest.as_str())
        {
            return Some(format!(
                "{} {}",
                be("the caller", holds),
                as_quality(rest.trim_end_matches(" user"))
            ));
        }
        let subject = owner.or_else(|| {
            (verb == "can"
                && args.first().is_some_and(|first| {
                    self.noun(first) == "the caller" || self.noun(first).ends_with("user")
                })
                || args.len() == 1 && verb == "is"
                || args.len() == 2 && matches!(verb, "has" | "starts" | "ends" | "equal"))
            .then(|| args.remove(0))
        });
        let Some(subject) = subject
            .map(|subject| self.noun(subject))
            .filter(|subject| subject != "the request" || verb == "is" && is_call)
        else {
            let is_test = is_call
                && (value.label.sort == Sort::Bool
                    || is_verb(verb) && !crate::mine::vocabulary::is_lookup_name(verb)
                    || matches!(verb, "is" | "has" | "can" | "should" | "exists" | "matches"));
            return is_test.then(|| self.check(value, holds)).or_else(|| {
                matches!(verb, "is" | "has" | "can" | "should")
                    .then(|| format!("\"{}\" is {holds}", words::join(&words)))
            });
        };
        let objects =
            words::list(&args.iter().map(|arg| self.noun(arg)).collect::<Vec<_>>(), "and");
        let with = |joint: &str| {
            if objects.is_empty() { String::new() } else { format!("{joint}{objects}") }
        };
        let does = |third: &str, base: &str| {
            if holds {
                format!("{subject} {third} {objects}")
            } else {
                format!("{subject} does not {base} {objects}")
            }
        };
        let whole = words::join(&words);
        Some(match (verb, rest.as_str()) {
            ("starts", "with") | ("startswith", "") | ("has", "prefix") => {
                does("starts with", "start with")
            }
            ("ends", "with") | ("endswith", "") | ("has", "suffix") => {
                does("ends with", "end with")
            }
            ("equals", "ignore case") | ("equal", "fold") => {
                format!("{} {objects}, ignoring case", be(&subject, holds))
            }
            ("matches", "") | ("match", "" | "string") | ("test", "") | ("is", "match")
                if !objects.is_empty() =>
            {
                does("matches", "match")
            }
            ("is", "authenticated") => format!("{} signed in", be(&subject, holds)),
            ("is", "zero") => format!("{} zero or unset", be(&subject, true))
                .replace(" zero or unset", if holds { " zero or unset" } else { " set" }),
            ("is", quality) if !quality.is_empty() => format!(
                "{} {}{}",
                be(&subject, holds),
                as_quality(quality),
                with(
                    if quality.ends_with(" by")
                        || quality.ends_with(" of")
                        || quality.ends_with(" to")
                        || quality.ends_with(" in")
                    {
                        " "
                    } else {
                        " for "
                    }
                )
            ),
            ("has", thing) if !thing.is_empty() && !objects.is_empty() => format!(
                "{subject} {} the {thing} {objects}",
                if holds { "has" } else { "does not have" }
            ),
            ("has", thing) if !thing.is_empty() => format!(
                "{subject} {} {thing}",
                if holds {
                    "has"
                } else if thing.split(' ').next().is_some_and(|first| first.ends_with("ed")) {
                    "has not"
                } else {
                    "has no"
                }
            ),
            ("can", action) if !action.is_empty() => format!(
                "{subject} {} {action}{}",
                if holds { "can" } else { "cannot" },
                with(" for ")
            ),
            ("exists", "") if objects.is_empty() => {
                format!("{subject} {}", if holds { "exists" } else { "does not exist" })
            }
            _ if objects.is_empty()
                && (is_adjective(&whole)
                    || ROLES.contains(&whole.as_str()) && value.label.sort == Sort::Bool)
                && matches!(value.label.sort, Sort::Bool | Sort::Unknown) =>
            {
                format!("{} {}", be(&subject, holds), as_quality(&whole))
            }
            _ if is_call && (value.label.sort == Sort::Bool || is_verb(verb) && verb != "get") => {
                self.check(value, holds)
            }
            _ => return None,
        })
    }

    /// The last resort for a predicate: name it, with what it is asked about.
    pub(super) fn check(&self, call: &Term, passes: bool) -> String {
        let Op::Call(callee) = &call.op else {
            return format!("{} {passes}", be(&self.noun(call), true));
        };
        let is_subject =
            |part: &&Term| !self.world.is_plumbing(part) && !self.world.is_service_value(part);
        let receiver = call.parts.first().filter(is_subject);
        let args = call.parts[1..].iter().filter(|arg| !self.world.is_plumbing(arg));
        let inputs: Vec<String> =
            receiver.into_iter().chain(args).map(|input| self.noun(input)).collect();
        let about = if inputs.is_empty() {
            String::new()
        } else {
            format!(" for {}", words::list(&inputs, "and"))
        };
        let words = words::split(&callee.name);
        match words.first().map(String::as_str) {
            Some("check" | "verify" | "validate" | "compare" | "require" | "ensure") => {
                format!(
                    "the \"{}\" check {}{about}",
                    words::join(&words),
                    if passes { "passes" } else { "fails" }
                )
            }
            _ => format!("\"{}\" is {passes}{about}", words::join(&words)),
        }
    }

    pub(super) fn fails(&self, subject: &Term, holds: bool) -> String {
        let outcome = if holds { "fails" } else { "succeeds" };
        let Op::Call(callee) = &subject.op else {
            return match &subject.op {
                Op::Global(step, None) if step.contains(' ') => format!("{step} {outcome}"),
                Op::Item(_) => self.fails(&subject.parts[0], holds),
                _ => format!("a step of the work {outcome}"),
            };
        };
        let input = subject.parts.iter().enumerate().find(|(at, part)| {
            !(matches!(part.op, Op::Global(..))
                || self.world.is_plumbing(part)
                || *at == 0 && self.world.is_service_value(part))
        });
        let format = match callee.name.as_str() {
            "Atoi" | "ParseInt" | "ParseUint" | "parseInt" | "parseLong" | "int" => {
                Some("a whole number")
            }
            "ParseFloat" | "parseDouble" | "float" => Some("a number"),
            "UUID" | "parse_str" => Some("a UUID"),
            "Unmarshal" | "loads" => Some("well-formed"),
            _ => None,
        };
        match (format, input) {
            (Some(format), Some((_, input))) => {
                format!("{} {format}", be(&self.noun(input), !holds))
            }
            _ if callee.name == "Decode"
                && subject.contains(|part| {
                    matches!(part.op, Op::Param { .. })
                        && matches!(part.label.name.as_deref(), Some("r" | "req" | "request" | "c"))
                }) =>
            {
                format!("the request body is {}", if holds { "malformed" } else { "well-formed" })
            }
            _ if self.is_lookup(subject) => {
                format!("looking up the {} {outcome}", self.found_noun(subject))
            }
            (_, Some((_, input))) if crate::mine::run::is_parser(&callee.name) => {
                format!("{} {outcome} for {}", words::code(&callee.name), self.noun(input))
            }
            _ => format!("{} {outcome}", words::code(&callee.name)),
        }
    }

    pub(super) fn fails_with(&self, failure: &Term, errors: &Term, holds: bool) -> String {
        let subject = failure
            .find(&mut |part| (part.op == Op::Failure).then(|| part.parts[0].clone()))
            .unwrap_or_else(Term::null);
        let names =
            if errors.op == Op::List { self.nouns(&errors.parts) } else { vec![self.noun(errors)] };
        let is_absence = |name: &String| {
            ["NotFound", "NoRows", "DoesNotExist", "NoResult"]
                .iter()
                .any(|word| name.contains(word))
        };
        if self.is_lookup(&subject) && names.iter().all(is_absence) {
            return self.found(&subject, !holds);
        }
        let Op::Call(callee) = &subject.op else {
            return format!(
                "{} is {}raised",
                words::list(&names, "or"),
                if holds { "" } else { "not " }
            );
        };
        if matches!(callee.name.as_str(), "int" | "float") {
            return self.fails(&subject, holds);
        }
        let step = words::code(&callee.name);
        format!(
            "{step} {} with {}",
            if holds { "fails" } else { "does not fail" },
            words::list(&names, "or")
        )
    }
}

pub fn is_adjective(words: &str) -> bool {
    ADJECTIVES.contains(&words)
        || !words.contains(' ')
            && words.len() > 4
            && (words.ends_with("ed") || words.ends_with("able"))
            && !matches!(words, "speed" | "existed" | "table" | "variable" | "embed")
}

fn as_quality(quality: &str) -> String {
    if ROLES.contains(&quality) { words::indefinite(quality) } else { quality.to_owned() }
}
