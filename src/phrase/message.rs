//! The project's own words for a rejection as a clause that can follow WHEN: its message, the name
//! of its error, or the name of the function that checks.

use super::checks::is_check_verb;
use super::quality::is_adjective;
use super::title::is_action;
use crate::library::http;
use crate::words;

/// What a message calls a thing that is at fault: "invalid token".
const FAULTS: &[&str] = &[
    "ambiguous",
    "duplicate",
    "empty",
    "expired",
    "inactive",
    "incomplete",
    "incorrect",
    "insufficient",
    "invalid",
    "malformed",
    "missing",
    "unavailable",
    "unexpected",
    "unknown",
    "unrecognized",
    "unsupported",
    "wrong",
];
const DETERMINERS: &[&str] = &[
    "a", "all", "an", "another", "any", "at", "both", "each", "either", "it", "no", "one", "only",
    "some", "that", "the", "there", "these", "this",
];
const FINITE_VERBS: &[&str] = &[
    "are", "belongs", "can", "cannot", "contains", "could", "did", "do", "does", "exceeds",
    "exist", "exists", "failed", "has", "have", "is", "may", "needs", "requires", "was", "were",
];
/// Subjects that name nothing in the domain.
const VAGUE: &[&str] = &[
    "access",
    "action",
    "argument",
    "arguments",
    "data",
    "entity",
    "error",
    "input",
    "item",
    "object",
    "operation",
    "parameter",
    "parameters",
    "permission",
    "request",
    "resource",
    "state",
    "value",
];

/// "the slug is already taken", for "Slug already taken."
pub fn as_clause(message: &str) -> Option<String> {
    let sentence = message.split(". ").next()?.split([':', ';', '(']).next()?;
    let spelled = sentence.replace("can't", "cannot").replace("Can't", "Cannot");
    let spelled = spelled.replace("n't", " not").replace("'re ", " are ").replace('_', " ");
    let is_hole = |word: &&str| word.contains('…');
    let all: Vec<&str> = spelled.trim_end_matches(['.', '!', ' ']).split_whitespace().collect();
    // A hole may stand for a name, which the sentence can do without, but not for its end.
    let is_whole = all.first().is_some_and(|it| !is_hole(it))
        && !all.windows(2).any(|pair| needs_noun(pair[0]) && is_hole(&pair[1]))
        && !matches!(all[..], [.., before, last] if is_hole(&last) && !is_noun_before_name(before));
    let text = all.into_iter().filter(|word| !is_hole(word)).collect::<Vec<_>>().join(" ");
    if !is_whole || !text.is_ascii() || !words::is_plain_phrase(&text) {
        return None;
    }
    let own: Vec<String> = text.split(' ').map(in_sentence).collect();
    http::status_of_reason(&text).is_none().then(|| clause(&own))?
}

fn needs_noun(word: &str) -> bool {
    words::is_preposition(word) || matches!(word, "this" | "that" | "the" | "a")
}

fn is_noun_before_name(word: &str) -> bool {
    word.len() > 4 && !is_action(word) && !matches!(word, "exceeds" | "least" | "between")
}

fn in_sentence(word: &str) -> String {
    let has_inner_capital = word.chars().skip(1).any(char::is_uppercase);
    // "GitHub" is a name, "userId" and "UserId" are code.
    let is_code = word.starts_with(char::is_lowercase) || words::last_word(word) == "id";
    match has_inner_capital && word.contains(char::is_lowercase) && is_code {
        true => words::humanize(word),
        false if has_inner_capital => word.to_owned(),
        false => word.to_lowercase(),
    }
}

/// "the user is not found", for `ErrUserNotFound`.
pub fn of_error_name(name: &str) -> Option<String> {
    let mut own = words::split(name);
    own.retain(|word| !matches!(word.as_str(), "error" | "err" | "exception"));
    let text = words::join(&own);
    let own: Vec<String> = text.split(' ').map(str::to_owned).collect();
    (words::is_plain_phrase(&text) && http::status_of_reason(&text).is_none())
        .then(|| clause(&own))?
}

/// "the event ownership check fails", for `checkEventOwnership`.
pub fn of_check_name(function: &str, is_of_caller: bool) -> Option<String> {
    let mut own = words::split(function);
    own.truncate(own.iter().position(|word| word == "or").unwrap_or(own.len()));
    own.retain(|word| !matches!(word.as_str(), "if" | "that" | "internal" | "async"));
    let (verb, checked) = own.split_first()?;
    if checked.is_empty() || !is_check_verb(verb) && verb != "assert" {
        return None;
    }
    Some(match checked {
        [can, action @ ..] if can == "can" && is_of_caller && !action.is_empty() => {
            format!("the caller is not allowed to {}", words::join(action))
        }
        [thing @ .., last] if last == "exists" && !thing.is_empty() => {
            format!("the {} does not exist", words::join(thing))
        }
        _ if checked.len() <= 2 && !checked.iter().any(|it| FINITE_VERBS.contains(&&**it)) => {
            format!("the {} check fails", words::join(checked))
        }
        _ => format!("the check \"{}\" fails", words::join(checked)),
    })
}

/// What a status is only ever given for.
pub fn of_status(status: u16) -> Option<&'static str> {
    Some(match status {
        304 => "the caller's copy is up to date",
        401 => "the caller's credentials are missing or not accepted",
        405 => "the request's method is not allowed",
        406 => "no format that the caller accepts can be served",
        413 => "the request is too large",
        415 => "the request's media type is not supported",
        429 => "the rate limit is exceeded",
        _ => return None,
    })
}

fn clause(own: &[String]) -> Option<String> {
    let own: Vec<&str> = own.iter().map(String::as_str).collect();
    Some(match own[..] {
        ["you", verb, ref rest @ ..] => of_caller(verb, rest)?,
        ["your", ref rest @ ..] => statement(rest)?.replacen("the ", "the caller's ", 1),
        ["cannot", verb, ref rest @ ..] | ["can", "not", verb, ref rest @ ..]
            if is_action(verb) && !rest.is_empty() && !matches!(verb, "find" | "get" | "parse") =>
        {
            format!("the request would {verb} {}", object(rest))
        }
        ["failed" | "unable", "to", verb, ref rest @ ..]
        | ["could", "not", verb, ref rest @ ..]
        | ["cannot", verb, ref rest @ ..]
            if is_action(verb) && !rest.is_empty() =>
        {
            format!("{} cannot be {}", subject(rest)?, words::participle(verb))
        }
        ["too", "many", ref rest @ ..] if !rest.is_empty() => {
            format!("there are too many {}", rest.join(" "))
        }
        ["no", "such", ref thing @ ..] => format!("{} not found", with_be(thing)?),
        ["no", ref thing @ .., last]
            if (is_participle(last) || last == "available")
                && !has_verb(thing)
                && !thing.is_empty() =>
        {
            let thing = thing.join(" ");
            format!("no {thing} {} {last}", if words::is_plural(&thing) { "are" } else { "is" })
        }
        [fault, ref thing @ ..] if FAULTS.contains(&fault) && !has_verb(thing) => match thing {
            ["or", other, thing @ ..] => format!("{} {fault} or {other}", with_be(thing)?),
            ["required", thing @ ..] | thing => format!("{} {fault}", with_be(thing)?),
        },
        _ => statement(&own)?,
    })
}

fn of_caller(verb: &str, rest: &[&str]) -> Option<String> {
    let (verb, rest) = match (verb, rest) {
        ("must" | "should", ["be", rest @ ..]) | ("need", ["to", "be", rest @ ..]) => {
            ("is not", rest)
        }
        ("must", [action, ..]) | ("need", ["to", action, ..]) if is_action(action) => {
            ("does not", &rest[usize::from(verb == "need")..])
        }
        ("are", _) => ("is", rest),
        ("do", _) => ("does", rest),
        ("have", _) => ("has", rest),
        ("cannot", _) | ("can", ["not", ..]) => ("tries to", &rest[usize::from(verb == "can")..]),
        _ => return None,
    };
    let theirs = |word: &&'_ str| match *word {
        "your" => "their".to_owned(),
        "yourself" => "themselves".to_owned(),
        "you" => "they".to_owned(),
        word => word.to_owned(),
    };
    Some(format!("the caller {verb} {}", rest.iter().map(theirs).collect::<Vec<_>>().join(" ")))
}

/// A subject, then what is wrong with it or what it should have been.
fn statement(own: &[&str]) -> Option<String> {
    let starts_predicate = |word: &&str| {
        FINITE_VERBS.contains(word)
            || matches!(*word, "must" | "should" | "not" | "already" | "too")
    };
    let last = own.len().checked_sub(1)?;
    let at = own.iter().position(starts_predicate).unwrap_or(last);
    let (thing, said) = own.split_at(at);
    let is = || with_be(thing);
    Some(match *said {
        _ if words::is_preposition(own[0]) => return None,
        _ if own.iter().any(|word| matches!(*word, "you" | "your" | "please" | "we")) => {
            return None;
        }
        // "Only owners can…" and "At least one … is required" say what should be, not what is.
        _ if matches!(own[0], "only" | "at" | "either" | "one" | "all" | "both" | "each") => {
            format!("the rule \"{}\" is broken", own.join(" "))
        }
        ["required"] if thing.iter().all(|it| it.chars().all(char::is_uppercase)) => {
            format!("{} is required", thing.join(" "))
        }
        ["required"] | ["is" | "are", "required" | "mandatory", ..] => format!("{} missing", is()?),
        ["must" | "should" | "can", "not", "be", ref rest @ ..]
        | ["cannot", "be", ref rest @ ..]
            if rest.first().is_some_and(|first| !is_participle(first)) =>
        {
            format!("{} {}", is()?, rest.join(" "))
        }
        ["must" | "should", "be", ref rest @ ..] if !rest.is_empty() => {
            format!("{} not {}", is()?, rest.join(" "))
        }
        ["must" | "should" | "requires" | "needs" | "can" | "may", ..] => {
            format!("the rule \"{}\" is broken", own.join(" "))
        }
        ["cannot", ..] => format!("the rule \"{}\" is broken", own.join(" ")),
        ["not", "exist" | "exists"] => format!("{} does not exist", subject(thing)?),
        ["already", verb, ..] if FINITE_VERBS.contains(&verb) => {
            format!("{} {}", subject(thing)?, said.join(" "))
        }
        ["not" | "already" | "too", _, ..] => format!("{} {}", is()?, said.join(" ")),
        [verb, ..] if FINITE_VERBS.contains(&verb) => {
            format!("{} {}", subject(thing)?, said.join(" "))
        }
        ["mismatch"] => format!("{} does not match", subject(thing)?),
        [last] if is_participle(last) || is_adjective(last) || FAULTS.contains(&last) => {
            format!("{} {last}", is()?)
        }
        _ => return None,
    })
}

fn has_verb(own: &[&str]) -> bool {
    own.iter().any(|word| FINITE_VERBS.contains(word) || matches!(*word, "must" | "should"))
}

fn is_participle(word: &str) -> bool {
    word.len() > 4 && word.ends_with("ed") || words::is_irregular_participle(word)
}

fn subject(own: &[&str]) -> Option<String> {
    // What is left of "user with id …" once the id is gone.
    let own = match own {
        [thing @ .., "with", "id" | "ID" | "name"] | [thing @ .., "with" | "for" | "of"] => thing,
        _ => own,
    };
    // "Improperly configured" has no subject.
    let is_manner =
        |word: &&str| ["ally", "erly", "ctly", "adly", "ully"].iter().any(|it| word.ends_with(it));
    let is_vague = own
        .iter()
        .all(|word| VAGUE.contains(word) || DETERMINERS.contains(word) || is_manner(word));
    (!is_vague).then(|| match DETERMINERS.contains(&own[0]) {
        true => own.join(" "),
        false => format!("the {}", own.join(" ")),
    })
}

fn with_be(own: &[&str]) -> Option<String> {
    Some(super::be(&subject(own)?, true))
}

fn object(own: &[&str]) -> String {
    let head = own.iter().position(|word| words::is_preposition(word)).unwrap_or(own.len());
    match head == 0 || DETERMINERS.contains(&own[0]) || own[0].ends_with("self") {
        true => own.join(" "),
        false => [&[&*words::indefinite(&own[..head].join(" "))], &own[head..]].concat().join(" "),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_becomes_what_is_the_case() {
        for (message, clause) in [
            ("Loom not found.", "the loom is not found"),
            ("Loom with id '…' not found", "the loom is not found"),
            ("Invalid or expired token", "the token is invalid or expired"),
            ("Pattern is required", "the pattern is missing"),
            ("Width must be a whole number", "the width is not a whole number"),
            ("Name cannot be empty", "the name is empty"),
            ("Slug already taken: …", "the slug is already taken"),
            ("No threads provided", "no threads are provided"),
            ("You can't remove yourself", "the caller tries to remove themselves"),
            ("Cannot delete busy loom", "the request would delete a busy loom"),
            ("failed to parse pattern: …", "the pattern cannot be parsed"),
            ("Only weavers can cut", "the rule \"only weavers can cut\" is broken"),
        ] {
            assert_eq!(as_clause(message).as_deref(), Some(clause));
        }
    }

    #[test]
    fn a_message_that_says_too_little_or_is_not_plain_gives_none() {
        for message in [
            "",
            "…",
            "Forbidden",
            "Invalid input",
            "Width must be at most …",
            "a [b](c)",
            "Badly threaded",
        ] {
            assert_eq!(as_clause(message), None, "{message}");
        }
    }
}
