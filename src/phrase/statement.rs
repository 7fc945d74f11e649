//! A predicate's name as what is said of its subject.

use super::noun::{CALLER, REQUEST};
use super::quality::{ROLES, as_quality, ends_in_preposition, is_adjective};
use super::{Speaker, be};
use crate::summary::vocabulary::is_verb;
use crate::term::{Op, Sort, Term};
use crate::words;

const STATIVE_VERBS: &[&str] = &[
    "accept", "allow", "belong", "contain", "exceed", "include", "need", "overlap", "own",
    "permit", "require", "support", "use",
];

impl Speaker<'_> {
    /// What a predicate named `words` says of its subject.
    pub(super) fn said_of(
        &self,
        subject: &str,
        value: &Term,
        words: &[String],
        args: &[&Term],
        holds: bool,
    ) -> Option<String> {
        let (verb, rest, whole) = (words[0].as_str(), words::join(&words[1..]), words::join(words));
        let is_call = matches!(value.op, Op::Call(_));
        let objects = self.objects(args);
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
            ("has", "") if subject == REQUEST => {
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
                format!("{} {objects} (ignoring case)", be(subject, holds))
            }
            ("matches", "") | ("match", "" | "string") | ("test", "") | ("is", "match")
                if !objects.is_empty() =>
            {
                does("matches", "match")
            }
            ("is", "na n") => format!("{} a number", be(subject, !holds)),
            ("is", "array") => format!("{} a list", be(subject, holds)),
            ("is", "authenticated") => format!("{} signed in", be(subject, holds)),
            ("is", "zero") => format!("{} zero or unset", be(subject, true))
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
                format!("{} {start} {whom}", be(subject, holds))
            }
            ("is", quality)
                if let Some(opposite) =
                    quality.strip_prefix("not ").filter(|_| objects.is_empty()) =>
            {
                format!("{} {opposite}", be(subject, !holds))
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
                    && (is_adjective(last) && last != "staff" || last == "present")
                    && !is_adjective(&words::first_word(thing))
                    && !words::first_word(thing).ends_with("ly")
                    && !matches!(
                        thing,
                        "async"
                            | "well"
                            | "read"
                            | "write"
                            | "already"
                            | "self"
                            | "non"
                            | "un"
                            | "being"
                    ) =>
            {
                format!("{} {last} for {subject}{}", be(thing, holds), with(" and "))
            }
            ("is", quality) if !quality.is_empty() => format!(
                "{} {}{}",
                be(subject, holds),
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
            ("has", thing) if thing.starts_with("all ") => {
                let has = if holds { "has all" } else { "lacks one" };
                match objects.is_empty() {
                    true => format!("{subject} {has} of the required {}", &thing["all ".len()..]),
                    false => format!("{subject} {has} of the {} {objects}", &thing["all ".len()..]),
                }
            }
            ("has", thing) if !holds && let Some(thing) = thing.strip_prefix("any ") => {
                format!("{subject} has no {thing}")
            }
            ("has", thing) if !thing.is_empty() => format!(
                "{subject} {} {thing}",
                if holds {
                    "has"
                } else if thing.ends_with("ed") && !thing.contains(' ')
                    || ends_in_preposition(thing)
                    || thing.starts_with("been ")
                {
                    "has not"
                } else {
                    "has no"
                }
            ),
            // What else a check of one thing is given only says how to check.
            ("can", action) if !action.is_empty() && !action.contains(' ') && args.len() > 1 => {
                let thing = args.iter().find(|it| !it.is_constant() && self.noun(it) != subject);
                let thing = thing.map_or(objects.clone(), |it| self.noun(it));
                format!("{subject} {} {action} {thing}", if holds { "can" } else { "cannot" })
            }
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
                    || ROLES.contains(&whole.as_str()) && value.label.sort == Sort::Bool
                    || is_rank(&whole) && (subject == CALLER || subject.ends_with(" user")))
                && matches!(value.label.sort, Sort::Bool | Sort::Unknown) =>
            {
                format!("{} {}", be(subject, holds), as_quality(&whole))
            }
            // `email_verified`: the owner's email is verified.
            _ if let Some((thing, quality)) = whole.rsplit_once(' ')
                && objects.is_empty()
                && value.label.sort != Sort::Text
                && quality.ends_with("ed")
                && is_adjective(quality)
                && !is_verb(verb)
                && (value.label.sort == Sort::Bool
                    || value.label.sort == Sort::Unknown
                        && !is_call
                        && !names_a_time(verb)
                        && !subject.starts_with(REQUEST)) =>
            {
                format!(
                    "{} {quality}",
                    be(&format!("{} {thing}", words::possessive(subject)), holds)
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
            _ => {
                let given = args.iter().filter(|arg| arg.op != Op::Null);
                words::list(&given.map(|arg| self.noun(arg)).collect::<Vec<_>>(), "and")
            }
        }
    }
}

/// A role that a person has, and not another person that a field points at.
fn is_rank(name: &str) -> bool {
    ROLES.contains(&name) && !matches!(name, "author" | "manager" | "member" | "owner" | "draft")
}

/// The first word of `date_joined` or `last_modified`.
fn names_a_time(word: &str) -> bool {
    matches!(word, "date" | "time" | "first" | "last")
}

/// "view the given website", from "view website" and "the given website id".
fn acting(action: &str, objects: &str) -> String {
    match action.split_once(' ') {
        Some((verb, thing))
            if let whom = objects.trim_end_matches("'s id").trim_end_matches(" id")
                && whom.ends_with(thing)
                && !objects.contains(" and ") =>
        {
            format!("{verb} {whom}")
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
