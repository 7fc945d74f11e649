//! Clauses for flags and predicates, from how they are named.

use super::{Speaker, be};
use crate::mine::term::{Op, Sort, Term};
use crate::mine::vocabulary::{is_lookup_name, is_verb};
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
const STATIVE_VERBS: &[&str] = &[
    "accept", "allow", "belong", "contain", "exceed", "include", "need", "overlap", "own",
    "permit", "require", "support", "use",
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
    "successful",
    "terminal",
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
            (Op::Item(1), Some(read))
                if matches!(value.label.name.as_deref(), Some("found" | "exists" | "present")) =>
            {
                return self.present(read, holds);
            }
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
        if let option = self.noun(value)
            && option.starts_with("the option `")
        {
            return format!("{} given", be(&option, holds));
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
        if matches!(value.op, Op::Call(_))
            && !self.is_lookup(value)
            && (value.label.sort == Sort::Bool && !self.noun(value).starts_with("the setting")
                || is_action(value))
        {
            return self.check(value, holds);
        }
        let noun = self.noun(value);
        let subject = noun.replacen("the given ", "the ", 1);
        let is_read = matches!(&value.op, Op::Call(callee) if callee.name == "get");
        match (if is_read { Sort::Unknown } else { value.label.sort }, holds) {
            _ if self.is_lookup(value) || noun == "the caller" => self.present(value, holds),
            (Sort::Bool | Sort::Unknown, _) if noun.starts_with('`') => {
                format!("{noun} is {holds}")
            }
            (Sort::Bool, _) if noun.starts_with("the setting") || noun.ends_with(" setting") => {
                format!("{noun} is {}", if holds { "on" } else { "off" })
            }
            (Sort::Bool, _)
                if noun.starts_with("the request's ")
                    && noun.matches("'s ").count() == 1
                    && is_adjective(&words::first_word(&noun["the request's ".len()..])) =>
            {
                format!("{} {}", be("the request", holds), &noun["the request's ".len()..])
            }
            (Sort::Bool, _)
                if matches!(value.op, Op::Field(_) | Op::Param { .. })
                    && !noun.contains(" of ") =>
            {
                format!("{noun} flag is {}", if holds { "on" } else { "off" })
            }
            (Sort::Bool, _)
                if let Some((thing, quality)) = noun
                    .rsplit_once(' ')
                    .filter(|(thing, quality)| thing.contains(' ') && is_adjective(quality)) =>
            {
                format!("{} {quality}", be(thing, holds))
            }
            (Sort::Bool, _) => format!("{} {holds}", be(&noun, true)),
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

    pub(super) fn named_test(&self, call: &Term, holds: bool) -> String {
        self.statement(call, holds).unwrap_or_else(|| self.check(call, holds))
    }

    /// Whether a predicate's name reads as a clause.
    pub(super) fn is_statement(&self, call: &Term) -> bool {
        let had_quoted = self.has_quoted.get();
        let is_statement = self.statement(call, true).is_some()
            || matches!(&call.op, Op::Call(callee) if is_check_verb(&words::first_word(&callee.name)));
        self.has_quoted.set(had_quoted);
        is_statement
    }

    fn statement(&self, value: &Term, holds: bool) -> Option<String> {
        if matches!(&value.op, Op::Call(callee) if callee.name == "validate_on_submit") {
            return Some(format!("{} valid form is submitted", if holds { "a" } else { "no" }));
        }
        if let (Op::Call(callee), [rows]) = (&value.op, value.parts.as_slice())
            && callee.name == "exists"
            && matches!(&rows.op, Op::Field(name) | Op::Global(name, _) if name.ends_with("objects"))
        {
            return Some(format!(
                "{} {} is stored",
                if holds { "some" } else { "no" },
                self.found_noun(value)
            ));
        }
        if let (Op::Call(callee), [_, path]) = (&value.op, value.parts.as_slice())
            && matches!(callee.name.as_str(), "exists" | "existsSync")
            && callee.decl.is_none()
        {
            return Some(format!(
                "{} {}",
                self.noun(path),
                if holds { "exists" } else { "does not exist" }
            ));
        }
        (self.pattern_test(value, holds))
            .or_else(|| self.password_test(value, holds))
            .or_else(|| self.predicate(value, holds))
    }

    /// A flag or a call whose name is a statement about its owner.
    fn predicate(&self, value: &Term, holds: bool) -> Option<String> {
        let (name, owner, args) = match &value.op {
            // Java's `isReady.test(task)`.
            Op::Call(callee)
                if callee.name == "test"
                    && let Op::Field(held) = &value.parts[0].op
                    && held.starts_with("is") =>
            {
                (held, None, &value.parts[1..])
            }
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
            !self.world.is_service_value(owner)
                || self.noun(owner) == "the caller"
                || matches!(owner.op, Op::Global(..)) && super::request::is_raw_request(owner)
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
        let whole = words::join(&words);
        if let Some((thing, quality)) =
            whole.split_once(" is ").filter(|_| args.is_empty() && is_call)
        {
            return Some(match quality {
                "logged" | "logged in" | "authenticated" if thing == "user" => {
                    format!("{} signed in", be("the caller", holds))
                }
                _ => format!("{} {}", be(&format!("the {thing}"), holds), as_quality(quality)),
            });
        }
        // `has_blocked_ip(ip)`.
        if let ([_, quality, kind], [only], None) = (words.as_slice(), args.as_slice(), owner)
            && verb == "has"
            && is_adjective(quality)
            && self.noun(only).to_lowercase().ends_with(kind.as_str())
        {
            return Some(format!("{} {quality}", be(&self.noun(only), holds)));
        }
        if owner.is_none() && args.is_empty() {
            return unowned(&whole, is_call, holds);
        }
        let subject = owner.or_else(|| {
            let acts = || {
                args.first()
                    .map(|first| self.noun(first))
                    .is_some_and(|first| first == "the caller" || first.ends_with("user"))
            };
            (verb == "can" && acts()
                || verb == "is" && (args.len() == 1 || acts())
                || verb == "has"
                    && (args.len() == 2
                        || acts()
                        || rest == "text"
                        || args.len() == 1 && args[0].label.sort == Sort::Object)
                || args.len() == 2 && matches!(verb, "starts" | "ends" | "equal"))
            .then(|| args.remove(0))
        });
        let subject = match subject.map(|subject| self.noun(subject)) {
            None if verb == "can" => "the caller".to_owned(),
            Some(subject)
                if subject != "the request"
                    || matches!(verb, "is" | "has")
                        && (is_call || owner.is_some_and(super::request::is_raw_request)) =>
            {
                subject
            }
            _ => {
                return (!is_call && matches!(verb, "is" | "has" | "can" | "should")).then(|| {
                    format!("the given \"{whole}\" flag is {}", if holds { "on" } else { "off" })
                });
            }
        };
        let objects = self.objects(&args);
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
        Some(match (verb, rest.as_str()) {
            ("has", "") if subject == "the request" => {
                format!("{objects} is {}given", if holds { "" } else { "not " })
            }
            ("starts", "with" | "with ignore case") | ("startswith", "") | ("has", "prefix") => {
                does("starts with", "start with")
            }
            ("ends", "with" | "with ignore case") | ("endswith", "") | ("has", "suffix") => {
                does("ends with", "end with")
            }
            ("equals", "ignore case") if subject.starts_with('`') => {
                format!("{} {subject} (ignoring case)", be(&objects, holds))
            }
            ("equals", "ignore case") | ("equal", "fold") | ("eq", "ignore ascii case") => {
                format!("{} {objects} (ignoring case)", be(&subject, holds))
            }
            ("matches", "") | ("match", "" | "string") | ("test", "") | ("is", "match")
                if !objects.is_empty() =>
            {
                does("matches", "match")
            }
            ("is", "authenticated") => format!("{} signed in", be(&subject, holds)),
            ("is", "zero") => format!("{} zero or unset", be(&subject, true))
                .replace(" zero or unset", if holds { " zero or unset" } else { " set" }),
            // `is_visible_to_user(id)` is about that user, not about a user "for" the id.
            ("is", quality)
                if let Some((start, _)) = quality.rsplit_once(' ').filter(|(start, last)| {
                    ends_in_preposition(start)
                        && args.len() == 1
                        && (objects.contains(last) || *last == "user" && objects.contains("caller"))
                }) =>
            {
                let whom = objects.trim_end_matches("'s id").trim_end_matches("'s UUID");
                format!("{} {start} {whom}", be(&subject, holds))
            }
            ("is", quality)
                if let Some(opposite) =
                    quality.strip_prefix("not ").filter(|_| objects.is_empty()) =>
            {
                format!("{} {opposite}", be(&subject, !holds))
            }
            // `is_private_channel(channel_id)`.
            ("is", quality)
                if let Some(thing) =
                    subject.strip_suffix("'s id").or(subject.strip_suffix(" id"))
                    && objects.is_empty()
                    && quality.contains(' ')
                    && thing.ends_with(&words::last_word(quality)) =>
            {
                format!("{} {}", be(thing, holds), words::indefinite(quality))
            }
            // `is_signup_allowed(email)` is about the signup, not about the email.
            ("is", quality)
                if let Some((thing, last)) = quality.rsplit_once(' ')
                    && is_call
                    && (is_adjective(last) || last == "present")
                    && !is_adjective(&words::first_word(thing))
                    && !words::first_word(thing).ends_with("ly")
                    && !matches!(
                        thing,
                        "well" | "read" | "write" | "already" | "self" | "non" | "un" | "being"
                    ) =>
            {
                format!("{} {last} for {subject}{}", be(thing, holds), with(" and "))
            }
            ("is", quality) if !quality.is_empty() => format!(
                "{} {}{}",
                be(&subject, holds),
                as_quality(quality),
                with(if ends_in_preposition(quality) { " " } else { " for " })
            ),
            ("has", "access" | "access to") if !objects.is_empty() => {
                format!("{subject} has {}access to {objects}", if holds { "" } else { "no " })
            }
            ("has", thing)
                if !thing.is_empty() && !objects.is_empty() && !objects.starts_with('`') =>
            {
                format!(
                    "{subject} {} {thing}{}",
                    if holds { "has" } else { "does not have" },
                    with(if ends_in_preposition(thing) { " " } else { " for " })
                )
            }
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
                "{subject} {} {}",
                if holds { "can" } else { "cannot" },
                acting(action, &objects)
            ),
            ("should" | "must", action) if !action.is_empty() => format!(
                "{subject} {verb}{} {action}{}",
                if holds { "" } else { " not" },
                with(" for ")
            ),
            (verb, _)
                if let Some(base) =
                    verb.strip_suffix('s').filter(|base| STATIVE_VERBS.contains(base))
                    && words.len() + args.len() > 1 =>
            {
                let (tail, joint) = (
                    &whole[verb.len()..],
                    if rest.is_empty() || ends_in_preposition(&rest) { " " } else { " for " },
                );
                format!(
                    "{subject} {}{tail}{}",
                    if holds { verb.to_owned() } else { format!("does not {base}") },
                    with(joint)
                )
            }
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
            // `email_verified`: the owner's email is verified.
            _ if let Some((thing, quality)) = whole.rsplit_once(' ')
                && objects.is_empty()
                && value.label.sort != Sort::Text
                && quality.ends_with("ed")
                && is_adjective(quality)
                && !is_verb(verb)
                && value.label.sort == Sort::Bool =>
            {
                format!(
                    "{} {quality}",
                    be(&format!("{} {thing}", words::possessive(&subject)), holds)
                )
            }
            _ => return None,
        })
    }

    /// A predicate's arguments. An option such as `{ type: "or" }` says how the others are joined.
    fn objects(&self, args: &[&Term]) -> String {
        let says_any = |option: &Term| {
            matches!(option.op, Op::Record(_))
                && option.size == 3
                && option.contains(|part| {
                    part.as_text().is_some_and(|mode| mode == "or" || mode == "any")
                })
        };
        match args {
            [values, option] if says_any(option) && values.op == Op::List => {
                words::list(&self.nouns(&values.parts), "or")
            }
            [value, option] if says_any(option) => self.noun(value),
            _ => words::list(&args.iter().map(|arg| self.noun(arg)).collect::<Vec<_>>(), "and"),
        }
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
        let name = words::split(&callee.name);
        let outcome = if passes { "passes" } else { "fails" };
        match name.split_first() {
            Some((verb, checked)) if is_check_verb(verb) => {
                let checked: Vec<&String> = checked
                    .iter()
                    .filter(|word| !matches!(word.as_str(), "valid" | "is" | "has"))
                    .collect();
                match words::join(&checked).as_str() {
                    "" if verb.starts_with("auth") => format!(
                        "the {} check {outcome}{about}",
                        if verb == "authenticate" { "sign-in" } else { "authorization" }
                    ),
                    "" if verb == "validate" && call.parts.len() == 1 => {
                        format!("{} valid", be(&self.noun(&call.parts[0]), passes))
                    }
                    "" if verb == "verify" && receiver.is_some() => {
                        format!("the {} check {outcome}", super::without_article(&inputs[0]))
                    }
                    "" => format!("the check {outcome}{about}"),
                    "auth" => format!("the sign-in check {outcome}{about}"),
                    checked => format!("the {checked} check {outcome}{about}"),
                }
            }
            _ if let Some(source) = self.source_of(call) => format!("{source} is {passes}"),
            _ => format!(
                "the \"{}\" test is {}{about}",
                words::join(&name),
                if passes { "met" } else { "not met" }
            ),
        }
    }
}

fn is_check_verb(verb: &str) -> bool {
    matches!(
        verb,
        "check"
            | "verify"
            | "validate"
            | "compare"
            | "require"
            | "ensure"
            | "authorize"
            | "authenticate"
    )
}

/// A call that does something, and whose result tells how that went.
fn is_action(call: &Term) -> bool {
    let Op::Call(callee) = &call.op else { return false };
    let verb = words::first_word(&callee.name);
    call.label.name.is_none()
        && (is_verb(&verb) && !is_lookup_name(&verb)
            || matches!(verb.as_str(), "is" | "has" | "can" | "should" | "exists" | "matches"))
}

/// A predicate with nothing to ask about speaks of the caller or of the system.
fn unowned(name: &str, is_call: bool, holds: bool) -> Option<String> {
    let (is, flag) = (if holds { "is" } else { "is not" }, if holds { "on" } else { "off" });
    let quality = name.strip_prefix("is ");
    Some(match (quality.unwrap_or(name), name.rsplit_once(' ')) {
        ("authenticated" | "authed" | "logged in" | "signed in", _) if is_call => {
            format!("the caller {is} signed in")
        }
        (role @ ("admin" | "admin user" | "staff" | "superuser"), _) if is_call => {
            format!("the caller {is} {}", as_quality(role.trim_end_matches(" user")))
        }
        (state, _)
            if let Some((thing, quality)) = state.rsplit_once(' ')
                && is_adjective(quality)
                && is_call
                && !is_verb(&words::first_word(thing)) =>
        {
            format!("{} {quality}", be(thing, holds))
        }
        (_, Some(_))
            if !is_call
                && ["is ", "has ", "can ", "should "].iter().any(|verb| name.starts_with(verb)) =>
        {
            format!("the \"{name}\" flag is {flag}")
        }
        _ => return None,
    })
}

/// "view the given website", from "view website" and "the given website id".
fn acting(action: &str, objects: &str) -> String {
    match action.split_once(' ') {
        Some((verb, thing))
            if objects.trim_end_matches(" id").ends_with(thing) && !objects.contains(" and ") =>
        {
            format!("{verb} {}", objects.trim_end_matches(" id"))
        }
        Some((verb, thing))
            if objects.is_empty()
                && is_verb(verb)
                && !thing.contains(' ')
                && !is_adjective(thing)
                && !ends_in_preposition(action) =>
        {
            format!("{verb} {}", words::indefinite(thing))
        }
        _ if objects.is_empty() => action.to_owned(),
        None => format!("{action} {objects}"),
        _ => {
            format!("{action}{}{objects}", if ends_in_preposition(action) { " " } else { " for " })
        }
    }
}

fn ends_in_preposition(phrase: &str) -> bool {
    matches!(
        phrase.rsplit(' ').next(),
        Some("by" | "for" | "from" | "in" | "of" | "on" | "than" | "to" | "with")
    )
}

pub fn is_adjective(words: &str) -> bool {
    ADJECTIVES.contains(&words)
        || !words.contains(' ')
            && words.len() > 4
            && (words.ends_with("ed") || words.ends_with("able"))
            && !matches!(words, "speed" | "existed" | "table" | "variable" | "embed")
}

fn as_quality(quality: &str) -> String {
    if ROLES.contains(&quality)
        || quality.starts_with("valid ") && !ends_in_preposition(quality)
        || matches!(quality, "directory" | "file")
    {
        words::indefinite(quality)
    } else {
        quality.to_owned()
    }
}
