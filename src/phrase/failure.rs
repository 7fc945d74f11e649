//! Clauses for calls that fail.

use super::title::is_action;
use super::{Speaker, be};
use crate::summary::vocabulary::{is_absence_name, served_words};
use crate::term::{Callee, Op, Sort, Term};
use crate::words;

const QUERIES: &[&str] =
    &["Exec", "Get", "Query", "QueryRow", "Scan", "Select", "commit", "execute", "flush"];

pub(super) const UNKNOWN_ERROR: &str = "an error interrupts the work";

impl Speaker<'_> {
    pub(super) fn fails(&self, subject: &Term, holds: bool) -> String {
        let outcome = if holds { "fails" } else { "succeeds" };
        match &subject.op {
            Op::Call(_) if subject.label.sort == Sort::Object && self.is_lookup(subject) => {
                self.found(subject, !holds)
            }
            Op::Call(callee) => match self.expected_format(subject, callee) {
                Some((input, format)) => format!("{} {format}", be(&input, !holds)),
                None => self
                    .password_test(subject, !holds)
                    .unwrap_or_else(|| format!("{} {outcome}", self.doing(subject, callee))),
            },
            Op::Global(step, None) if step.contains(' ') => format!("{step} {outcome}"),
            Op::Item(_) => self.fails(&subject.parts[0], holds),
            _ if holds => UNKNOWN_ERROR.to_owned(),
            _ => "no error interrupts the work".to_owned(),
        }
    }

    pub(super) fn fails_with(&self, failure: &Term, errors: &Term, holds: bool) -> String {
        let subject = failure
            .find(&mut |part| (part.op == Op::Failure).then(|| part.parts[0].clone()))
            .unwrap_or_else(Term::null);
        let name_of = |error: &Term| match &error.op {
            Op::Field(name) => words::code(name),
            _ => self.noun(error),
        };
        let listed =
            if errors.op == Op::List { &errors.parts[..] } else { std::slice::from_ref(errors) };
        let names: Vec<String> = listed.iter().map(name_of).collect();
        let names_it = |thing: &str| {
            words::split(thing)
                .into_iter()
                .take_while(|word| !matches!(word.as_str(), "not" | "does" | "no"))
                .filter(|word| word != "err")
                .collect::<Vec<_>>()
        };
        if !self.is_lookup(&subject)
            && holds
            && let [only] = names.as_slice()
            && is_absence_name(only)
            && !names_it(only).is_empty()
        {
            return format!("the {} is not found", words::join(&names_it(only)));
        }
        if let (Op::Field(name), [model], true) = (&errors.op, &errors.parts[..], holds)
            && is_absence_name(name)
            && !self.is_lookup(&subject)
            && let Op::Global(model, _) = &model.op
        {
            return format!("the {} is not found", words::humanize(model));
        }
        if self.is_lookup(&subject) && names.iter().all(|name| is_absence_name(name)) {
            return self.found(&subject, !holds);
        }
        let verb = if holds { "fails" } else { "does not fail" };
        let step = match &subject.op {
            Op::Call(callee)
                if self.expected_format(&subject, callee).is_some()
                    && names.iter().all(|name| {
                        ["Value", "Validation", "Format", "Parse", "Decode", "Type"]
                            .iter()
                            .any(|word| name.contains(word))
                    }) =>
            {
                return self.fails(&subject, holds);
            }
            Op::Call(callee) => self.doing(&subject, callee),
            _ if names.iter().all(|name| name.contains("Validation")) => "validation".to_owned(),
            _ if holds
                && let [only] = &names[..]
                && let Some(said) = standard_failure(only) =>
            {
                return said.to_owned();
            }
            _ if holds && !names.iter().any(|name| name.contains(' ')) => {
                return format!("the error {} arises", words::list(&names, "or"));
            }
            _ => "the work".to_owned(),
        };
        format!("{step} {verb} with {}", words::list(&names, "or"))
    }

    /// The first thing that a call works on.
    fn input_of<'t>(&self, call: &'t Term) -> Option<&'t Term> {
        let is_input = |(at, part): &(usize, &Term)| {
            !(matches!(part.op, Op::Global(..) | Op::Null)
                || part.is_constant()
                || self.world.is_plumbing(part)
                || matches!(
                    &part.op,
                    Op::Call(callee) if words::last_word(&callee.name) == "context"
                )
                || part.label.name.as_ref().is_some_and(|name| words::last_word(name) == "context")
                || *at == 0 && self.world.is_service_value(part))
        };
        call.parts.iter().enumerate().find(is_input).map(|(_, part)| part)
    }

    /// What a standard parser reads, and what that must be.
    fn expected_format(&self, call: &Term, callee: &Callee) -> Option<(String, &'static str)> {
        let owner = match &call.parts[0].op {
            Op::Global(path, None) => path.to_ascii_lowercase(),
            _ => String::new(),
        };
        let reads_request = || {
            call.contains(|part| {
                matches!(part.op, Op::Param { .. })
                    && matches!(part.label.name.as_deref(), Some("r" | "req" | "request" | "c"))
            })
        };
        let is_parse = words::first_word(&callee.name) == "parse"
            || matches!(callee.name.as_str(), "FromString" | "fromString" | "from_str");
        let format = match callee.name.as_str() {
            _ if callee.decl.is_some() => return None,
            "Decode" | "json"
                if reads_request()
                    && (callee.name == "json"
                        || call.contains(
                            |part| matches!(&part.op, Op::Field(name) if name == "Body"),
                        )) =>
            {
                return Some(("the request body".to_owned(), "well-formed"));
            }
            "ParseForm" | "ParseMultipartForm" => {
                return Some(("the submitted form".to_owned(), "well-formed"));
            }
            "decode" | "verify" | "ParseWithClaims"
                if owner.contains("jwt") || owner.contains("jsonwebtoken") =>
            {
                return Some(("the token".to_owned(), "valid"));
            }
            "Atoi" | "ParseInt" | "ParseUint" | "parseInt" | "parseLong" | "int" => {
                "a whole number"
            }
            "ParseFloat" | "parseDouble" | "float" => "a number",
            "ParseBool" => "a yes-or-no value",
            "UUID" | "parse_str" => "a UUID",
            "ParseAddress" => "an email address",
            "Unmarshal" | "loads" | "model_validate_json" | "from_slice" => "well-formed",
            _ if is_parse && owner.contains("uuid") => "a UUID",
            _ if is_parse && owner.contains("url") => "a URL",
            _ if is_parse && (owner.contains("time") || owner.contains("date")) => "a valid time",
            _ if is_parse => "well-formed",
            _ => return None,
        };
        // `parser.Parse(text)` reads its argument; `text.parse()` its receiver.
        let argument = call.parts.get(1).filter(|text| {
            is_parse && matches!(call.parts[0].op, Op::Call(_)) && !text.is_constant()
        });
        Some((self.noun(argument.or_else(|| self.input_of(call))?), format))
    }

    /// A call as an activity: "deleting the repository".
    pub(super) fn doing(&self, call: &Term, callee: &Callee) -> String {
        if let Some(given) = self.request_call(call, callee) {
            return format!("reading {given}");
        }
        if self.is_lookup(call) && !callee.name.starts_with("execute_") {
            return format!("looking up the {}", self.found_noun(call));
        }
        if callee.decl.is_none()
            && QUERIES.contains(&callee.name.as_str())
            && self.reads_store(call)
        {
            return "the database query".to_owned();
        }
        let mut name = words::split(&callee.name);
        if name.len() > 1 && matches!(name[0].as_str(), "execute" | "model" | "must" | "try") {
            name.remove(0);
        }
        if let Some(first) = name.first_mut() {
            match first.as_str() {
                "unmarshal" | "deserialize" => *first = "parse".to_owned(),
                "new" => *first = "create".to_owned(),
                "from" | "into" => name = vec!["convert".to_owned()],
                _ => {}
            }
        }
        // What follows the verb in `decodeString` is no object.
        name.retain(|word| !matches!(word.as_str(), "string" | "str" | "bytes" | "context"));
        let Some((verb, rest)) = name.split_first().filter(|(verb, _)| is_action(verb)) else {
            return self.last_resort(match callee.decl {
                Some(_) => format!("the \"{}\" step", words::humanize(&callee.name)),
                None => words::code(&callee.name),
            });
        };
        let is_tail = |word: &&String| {
            matches!(
                word.as_str(),
                "by" | "for" | "from" | "with" | "and" | "or" | "if" | "to" | "in" | "as"
            )
        };
        let object: Vec<&String> = rest
            .iter()
            .take_while(|word| !is_tail(word))
            .filter(|word| !matches!(word.as_str(), "one" | "all" | "many"))
            .collect();
        let served = || {
            let served = served_words(&self.program[call.parts[0].label.entity?].name);
            (!served.is_empty()).then(|| format!("the {}", words::join(&served)))
        };
        if verb == "validate"
            && object.is_empty()
            && self.is_request
            && self.input_of(call).is_some_and(|input| matches!(input.root().op, Op::Param { .. }))
        {
            return "validating the request".to_owned();
        }
        let given = || {
            self.input_of(call)
                .filter(|input| !self.is_obscure(input) || input.label.name.is_some())
                .map(|input| self.noun(input))
                .map(|noun| {
                    noun.strip_suffix("'s id")
                        .or(noun
                            .strip_suffix(" id")
                            .filter(|thing| !matches!(*thing, "the" | "the given")))
                        .map_or(noun.clone(), str::to_owned)
                })
        };
        let object = (!object.is_empty())
            .then(|| {
                let key = call.parts[1..].iter().find_map(Term::as_text).filter(|key| {
                    !key.contains(' ') && matches!(verb.as_str(), "get" | "read" | "parse")
                });
                format!(
                    "the {}{}",
                    words::join(&object),
                    key.map_or_else(String::new, |key| format!(" {}", words::code(key)))
                )
            })
            .or_else(given)
            .or_else(served);
        object.map_or_else(
            || match verb.as_str() {
                "validate" => "validation".to_owned(),
                _ => self.last_resort(words::code(&callee.name)),
            },
            |object| format!("{} {object}", words::gerund(verb)),
        )
    }
}

/// What the standard libraries' errors mean, wherever they come from.
fn standard_failure(error: &str) -> Option<&'static str> {
    const MEANINGS: &[(&[&str], &str)] = &[
        (&["NumberFormat"], "a number is not well-formed"),
        (&["DateTimeParse"], "a date or time is not well-formed"),
        (&["JSONDecode", "JsonParse", "JsonProcessing"], "the JSON is not well-formed"),
        (&["Unique", "DuplicateKey"], "a value that must be unique is already stored"),
        (&["Integrity"], "the change breaks a constraint of the database"),
        (&["FileNotFound", "NoSuchFile"], "the file does not exist"),
        (&["Timeout", "TimeLimit"], "the work takes too long"),
    ];
    let meaning = MEANINGS.iter().find(|(names, _)| names.iter().any(|it| error.contains(it)));
    meaning.map(|(_, said)| *said)
}
