//! Conditions as clauses.

use super::{Speaker, be, without_article};
use crate::mine::term::{Op, Sort, Term};
use crate::mine::vocabulary::is_verb;
use crate::words;

const MOST_LISTED: usize = 8;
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
    pub fn clause(&self, condition: &Term) -> String {
        match condition.op {
            Op::All if condition.parts.iter().filter(|part| part.is_failure_test()).count() > 1 => {
                // Tests that narrow one error down end in the one that says it all.
                let (failures, others): (Vec<&Term>, Vec<&Term>) =
                    condition.parts.iter().partition(|part| part.is_failure_test());
                let narrowest =
                    failures.iter().rfind(|part| part.op != Op::Fails).or(failures.last());
                self.clause(&Term::all(others.into_iter().chain(narrowest.copied()).cloned()))
            }
            Op::All => {
                let (choices, plain): (Vec<&Term>, Vec<&Term>) =
                    condition.parts.iter().partition(|part| part.op == Op::Any);
                let plain = plain
                    .iter()
                    .filter(|part| !is_implied(part, &condition.parts))
                    .map(|part| self.clause(part));
                let choices = choices.iter().map(|part| format!("either {}", self.clause(part)));
                let clauses: Vec<String> = plain.chain(choices).collect();
                clauses.join(
                    if clauses
                        .iter()
                        .any(|clause| clause.contains(" or ") || clause.contains(" and "))
                    {
                        ", and "
                    } else {
                        " and "
                    },
                )
            }
            Op::Any => {
                let nested = |part: &Term| {
                    if part.op == Op::All {
                        format!("both {}", self.clause(part))
                    } else {
                        self.clause(part)
                    }
                };
                let clauses: Vec<String> = condition.parts.iter().map(nested).collect();
                clauses.join(
                    if clauses
                        .iter()
                        .any(|clause| clause.contains(" or ") || clause.contains(" and "))
                    {
                        "; or "
                    } else {
                        " or "
                    },
                )
            }
            _ => {
                let (test, holds) = condition.literal();
                self.test(test, holds)
            }
        }
    }

    fn test(&self, test: &Term, holds: bool) -> String {
        let parts = &test.parts;
        match &test.op {
            Op::Equal => self.equal(&parts[0], &parts[1], holds),
            Op::Less { flipped } => self.less(&parts[0], &parts[1], *flipped, holds),
            Op::In => self.member(&parts[0], &parts[1], holds),
            Op::IsSet => self.present(&parts[0], holds),
            Op::Truthy => self.truthy(&parts[0], holds),
            Op::Empty if self.is_lookup(&parts[0]) => self.found(&parts[0], !holds),
            Op::Empty => format!("{} empty", be(&self.noun(&parts[0]), holds)),
            Op::Is if test.is_failure_test() => self.fails_with(&parts[0], &parts[1], holds),
            Op::Is => format!("{} {}", be(&self.noun(&parts[0]), holds), self.noun(&parts[1])),
            Op::Exists => {
                let which = if holds { "some" } else { "none" };
                format!("for {which} of {}, {}", self.noun(&parts[0]), self.clause(&parts[1]))
            }
            Op::Fails => self.fails(&parts[0], holds),
            Op::Refuses => self.check(&parts[0], !holds),
            Op::Stated { words, .. } if holds => words.to_string(),
            Op::Stated { words, .. } => format!("it is not so that {words}"),
            _ => format!("{} true", be(&self.noun(test), holds)),
        }
    }

    fn equal(&self, left: &Term, right: &Term, holds: bool) -> String {
        if left.holds_failure() && matches!(left.op, Op::Failure | Op::Cause) {
            return self.fails_with(left, right, holds);
        }
        if left.holds_failure()
            && matches!(&left.op, Op::Call(callee) if callee.name == "constraint")
        {
            return format!(
                "the database constraint {} is {}",
                self.noun(right),
                if holds { "violated" } else { "not violated" }
            );
        }
        let is_secret = |term: &Term| {
            term.contains(|part| {
                let field =
                    if let Op::Field(name) | Op::Text(name) = &part.op { Some(name) } else { None };
                field.or(part.label.name.as_ref()).is_some_and(|name| words::names_a_secret(name))
            })
        };
        let (subject, value) = match right.op {
            Op::Text(_) if is_secret(left) => (self.noun(left), "a fixed secret".to_owned()),
            _ => (self.noun(left), self.noun(right)),
        };
        if subject == value {
            return format!("{} {}", be(&self.told_apart(left), holds), self.told_apart(right));
        }
        format!("{} {value}", be(&subject, holds))
    }

    /// For two values that would read the same.
    fn told_apart(&self, term: &Term) -> String {
        let noun = self.noun(term);
        match term.root().op {
            Op::Param { .. } | Op::Varying(_) => format!("the given {}", without_article(&noun)),
            Op::Call(_) | Op::This => format!("the stored {}", without_article(&noun)),
            _ => noun,
        }
    }

    fn less(&self, smaller: &Term, larger: &Term, flipped: bool, holds: bool) -> String {
        let is_fixed = |term: &Term| term.is_constant() || term.op == Op::Now;
        let larger_first =
            if is_fixed(smaller) != is_fixed(larger) { is_fixed(smaller) } else { flipped };
        let (subject, other) = if larger_first { (larger, smaller) } else { (smaller, larger) };
        let is_moment = |term: &Term| match &term.op {
            Op::Field(name) => {
                words::split(name).last().is_some_and(|last| {
                    matches!(last.as_str(), "at" | "date" | "until" | "time" | "on")
                }) && term.label.sort != Sort::Number
            }
            Op::Arithmetic(_) => {
                term.parts[0].op == Op::Now
                    && term.parts[1].contains(|part| matches!(part.op, Op::Duration(_)))
            }
            op => *op == Op::Now,
        };
        let subject_is = be(&self.noun(subject), true);
        let relation = match (larger_first, holds) {
            (false, true) if other.op == Op::Now => return format!("{subject_is} in the past"),
            (false, false) if other.op == Op::Now => {
                return format!("{subject_is} not in the past");
            }
            (true, true) if other.op == Op::Now => return format!("{subject_is} in the future"),
            (true, false) if other.op == Op::Now => {
                return format!("{subject_is} not in the future");
            }
            (first, holds) if (is_moment(subject) || is_moment(other)) && !other.is_constant() => {
                ["not before", "before", "not after", "after"]
                    [usize::from(first) * 2 + usize::from(holds)]
            }
            (false, true) => "less than",
            (false, false) => "at least",
            (true, true) => "more than",
            (true, false) => "at most",
        };
        format!("{subject_is} {relation} {}", self.noun(other))
    }

    fn member(&self, value: &Term, collection: &Term, holds: bool) -> String {
        if value.holds_failure() && matches!(value.op, Op::Failure | Op::Cause) {
            return self.fails_with(value, collection, holds);
        }
        let is_listed = matches!(collection.op, Op::List | Op::Tuple)
            && (collection.parts.len() <= MOST_LISTED || collection.label.name.is_none());
        if is_listed {
            return format!(
                "{} {}",
                be(&self.noun(value), holds),
                words::list(&self.nouns(&collection.parts), "or")
            );
        }
        let container = self.noun(collection);
        let verb = match (words::is_plural(&container), holds) {
            (true, true) => "include",
            (true, false) => "do not include",
            (false, true) => "contains",
            (false, false) => "does not contain",
        };
        format!("{container} {verb} {}", self.noun(value))
    }

    fn present(&self, value: &Term, holds: bool) -> String {
        let noun = self.noun(value);
        match () {
            _ if noun == "the caller" => {
                format!("the caller is {}", if holds { "signed in" } else { "not signed in" })
            }
            _ if self.is_lookup(value) => self.found(value, holds),
            _ if value.op == Op::Index => self.member(&value.parts[1], &value.parts[0], holds),
            _ if noun.starts_with("the given ") => {
                format!("{} given", be(&noun.replacen("given ", "", 1), holds))
            }
            _ => format!("{} set", be(&noun, holds)),
        }
    }

    fn truthy(&self, value: &Term, holds: bool) -> String {
        match (&value.op, value.parts.first()) {
            (Op::Item(1), Some(lookup)) if self.is_lookup(lookup) => {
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
        match (value.label.sort, holds) {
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
            Op::Call(callee) if !self.is_lookup(value) => {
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
        let subject = owner.or_else(|| {
            (args.len() == 1 && verb == "is"
                || args.len() == 2 && matches!(verb, "has" | "starts" | "ends" | "equal"))
            .then(|| args.remove(0))
        });
        let Some(subject) = subject
            .map(|subject| self.noun(subject))
            .filter(|subject| subject != "the request" || verb == "is")
        else {
            let is_test = is_call
                && (value.label.sort == Sort::Bool
                    || is_verb(verb)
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
    fn check(&self, call: &Term, passes: bool) -> String {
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

    fn fails(&self, subject: &Term, holds: bool) -> String {
        let outcome = if holds { "fails" } else { "succeeds" };
        let Op::Call(callee) = &subject.op else {
            return match &subject.op {
                Op::Global(step, None) if step.contains(' ') => format!("{step} {outcome}"),
                Op::Item(_) => self.fails(&subject.parts[0], holds),
                _ => format!("a step of the work {outcome}"),
            };
        };
        let input = subject.parts.iter().enumerate().find(|(at, part)| {
            !self.world.is_plumbing(part) && !(*at == 0 && self.world.is_service_value(part))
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
            _ if callee.name == "Decode" => {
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

    fn fails_with(&self, failure: &Term, errors: &Term, holds: bool) -> String {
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
        let step = if let Op::Call(callee) = &subject.op {
            words::code(&callee.name)
        } else {
            "a step of the work".to_owned()
        };
        format!(
            "{step} {} with {}",
            if holds { "fails" } else { "does not fail" },
            words::list(&names, "or")
        )
    }
}

/// "x is set" adds nothing beside a clause that says what x is.
fn is_implied(clause: &Term, all: &[Term]) -> bool {
    let (test, holds) = clause.literal();
    let is_other_variant = !holds
        && test.op == Op::Is
        && all.iter().any(|other| {
            other.op == Op::Is
                && other.parts[0] == test.parts[0]
                && matches!(other.parts[1].op, Op::Symbol(..))
        });
    is_other_variant
        || clause.op == Op::IsSet
            && all.iter().any(|other| {
                let (other, holds) = other.literal();
                let reads_into = |part: &Term| {
                    matches!(part.op, Op::Field(_))
                        && part.parts[0] == clause.parts[0]
                        && part.parts[0].label.name.is_some()
                        && part.parts[0].label.entity.is_none()
                };
                holds
                    && (other.op == Op::Truthy && other.parts[0] == clause.parts[0]
                        || other.op == Op::Equal
                            && other
                                .parts
                                .iter()
                                .any(|part| reads_into(part) || *part == clause.parts[0]))
            })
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
