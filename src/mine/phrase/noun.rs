//! Variables, fields and constants as noun phrases.

use super::{Speaker, without_article};
use crate::ir::BinaryOp;
use crate::mine::term::{Op, Sort, Term};
use crate::mine::vocabulary::is_upper_case;
use crate::words;

/// Names that say nothing about what they hold.
const BLAND: &[&str] = &[
    "args", "body", "cmd", "command", "current", "data", "dto", "entity", "existing", "found",
    "input", "instance", "it", "obj", "object", "opts", "param", "params", "payload", "record",
    "req", "request", "res", "result", "ret", "row", "val", "value",
];
const CALLERS: &[&str] = &[
    "actor",
    "auth",
    "auth_user",
    "authenticated_user",
    "caller",
    "current_user",
    "principal",
    "me",
    "logged_in_user",
    "request_user",
];
const WRAPPED_VALUES: &[&str] =
    &["Bool", "Float64", "Int", "Int32", "Int64", "String", "Time", "V"];
/// Words of one or two letters that are no abbreviation of a type.
const SHORT_WORDS: &[&str] =
    &["as", "at", "by", "id", "in", "ip", "is", "my", "no", "of", "on", "to", "up"];
pub(super) const REQUEST: &str = "the request";
const NOW: &str = "the current time";
pub(super) const CALLER: &str = "the caller";

impl Speaker<'_> {
    pub fn noun(&self, term: &Term) -> String {
        match &term.op {
            Op::Null => "nothing".to_owned(),
            Op::Bool(value) => value.to_string(),
            Op::Number(_) | Op::Duration(_) | Op::Text(_) => constant(term),
            Op::Symbol(name, _) | Op::Sentinel(name) => words::code(name),
            Op::Now => NOW.to_owned(),
            Op::Global(path, _) => self.global(term, path),
            Op::Param { .. } | Op::This | Op::Varying(_) | Op::Appended => self.variable(term),
            Op::Field(_) if let Some(class) = term.class_literal() => words::code(class),
            Op::Field(name) => self.field(term, name),
            Op::Element => self.element(term),
            Op::Count => format!("the number of {}", self.counted(&term.parts[0])),
            Op::Call(callee) => self.call(term, callee),
            Op::Arithmetic(op) if term.size <= 14 || self.own_name(term).is_none() => {
                self.arithmetic(term, *op)
            }
            Op::Named(_) | Op::Wrapped | Op::Cause | Op::Attempt(_) => self.noun(&term.parts[0]),
            Op::Mapped => self.own_name(term).unwrap_or_else(|| self.noun(&term.parts[1])),
            Op::List | Op::Tuple if term.parts.is_empty() => "empty".to_owned(),
            Op::List | Op::Tuple
                if term.parts.len() <= 6 || term.parts.len() <= 12 && term.label.name.is_none() =>
            {
                words::list(&self.nouns(&term.parts), "and")
            }
            _ if let Some(name) = self.own_name(term) => name,
            Op::Record(class) if !class.lineage.is_empty() => format!(
                "the new {}",
                self.type_noun(term).unwrap_or_else(|| words::humanize(class.name()))
            ),
            Op::Record(_)
                if let [option] = term.parts.as_slice()
                    && let Op::Named(name) = &option.op
                    && option.parts[0].is_constant() =>
            {
                format!("{} set to {}", words::code(name), self.noun(&option.parts[0]))
            }
            Op::Record(_) => "the given values".to_owned(),
            Op::Index if self.type_noun(term).is_some() => self.variable(term),
            Op::Index if term.parts[1].as_number() == Some(0.0) => {
                format!("the first of {}", self.noun(&term.parts[0]))
            }
            Op::Index
                if let Some(own) = term.parts[1].as_number().and_then(|at| {
                    ["second", "third", "fourth"].get((at as usize).wrapping_sub(1))
                }) =>
            {
                format!("the {own} of {}", self.noun(&term.parts[0]))
            }
            Op::Index
                if matches!(
                    term.parts[1].op,
                    Op::Arithmetic(BinaryOp::Range | BinaryOp::RangeInclusive)
                ) =>
            {
                format!("a part of {}", self.noun(&term.parts[0]))
            }
            Op::Index
                if let Some(key) = term.parts[1]
                    .label
                    .name
                    .as_ref()
                    .filter(|_| term.parts[1].as_text().is_some()) =>
            {
                format!("the given {}", words::humanize(key).trim_start_matches("param "))
            }
            Op::Index if self.noun(&term.parts[0]) == REQUEST => {
                format!("the given {}", without_article(&self.noun(&term.parts[1])))
            }
            Op::Index => format!(
                "the entry for {} in {}",
                self.noun(&term.parts[1]),
                self.noun(&term.parts[0])
            ),
            Op::Item(0)
                if matches!(term.parts[0].op, Op::Call(_))
                    || term.parts[0].label.entity.is_some() && term.label.name.is_none() =>
            {
                self.noun(&term.parts[0])
            }
            Op::Item(_) if term.label.name.is_some() => self.variable(term),
            Op::Item(position) => format!("part {} of {}", position + 1, self.noun(&term.parts[0])),
            Op::Filtered => {
                format!("{} where {}", self.noun(&term.parts[0]), self.clause(&term.parts[1]))
            }
            Op::Found => format!(
                "the first of {} where {}",
                self.noun(&term.parts[0]),
                self.clause(&term.parts[1])
            ),
            Op::Projected => {
                format!("{} for each of {}", self.noun(&term.parts[1]), self.noun(&term.parts[0]))
            }
            Op::Template => self.template(term),
            // A value that is either there or blank goes by the name of what may be there.
            Op::Choice
                if let Some(only) = only_unfixed_case(term)
                    .filter(|_| term.label.name.is_some() && term.label.entity.is_none()) =>
            {
                self.noun(only)
            }
            Op::Choice if term.label.name.is_some() || term.size > 24 => self.variable(term),
            Op::Choice => self.choice(term),
            Op::Failure => "the error".to_owned(),
            Op::Quoted(node) => self.quote(self.program.text(*node)),
            _ if term.is_condition() => format!("whether {}", self.clause(term)),
            _ => self.variable(term),
        }
    }

    /// A collection that is gone through.
    pub fn items(&self, collection: &Term) -> String {
        Some(self.noun(collection))
            .filter(|noun| noun != REQUEST)
            .unwrap_or_else(|| "the given items".to_owned())
    }

    pub(super) fn nouns(&self, terms: &[Term]) -> Vec<String> {
        terms.iter().map(|term| self.noun(term)).collect()
    }

    /// The name of the variable that holds it, if that says something.
    pub(super) fn own_name(&self, term: &Term) -> Option<String> {
        let name = term.label.name.as_ref()?;
        let mut words = words::split(name.trim_start_matches("r#"));
        let is_text = matches!(term.label.sort, Sort::Text | Sort::Collection)
            || matches!(&term.op, Op::Call(callee) if callee.name == "split");
        if CALLERS.contains(&words.join("_").as_str()) && !is_text {
            return Some(CALLER.to_owned());
        }
        if name == "now" {
            return Some(NOW.to_owned());
        }
        if is_upper_case(name) && term.op != Op::Element {
            return Some(words::code(name));
        }
        words.iter_mut().filter(|word| *word == "ext").for_each(|word| word.push_str("ension"));
        words.retain(|word| {
            !matches!(
                word.as_str(),
                "db" | "str" | "ptr" | "opt" | "optional" | "maybe" | "obj" | "dto"
            )
        });
        if words.len() > 1
            && (matches!(words[0].as_str(), "all" | "the" | "by")
                || self.world.code_prefixes.contains(&words[0]))
        {
            words.remove(0);
        }
        if let [.., noun, last] = words.as_mut_slice()
            && matches!(last.as_str(), "list" | "array")
            && term.label.sort == Sort::Collection
        {
            *noun = words::plural(noun);
            words.pop();
        }
        if words.len() > 1 && words.last().is_some_and(|last| last == "in") {
            words.pop();
            return Some(format!("the given {}", words::join(&words)));
        }
        let is_bland = match words.as_slice() {
            [] => true,
            [only] => {
                only.len() <= 2 && only != "id" && only != "ip" || BLAND.contains(&only.as_str())
            }
            _ => false,
        };
        let shortens = |class: String| {
            let is_short = |word: &String| word.len() <= 2 && !SHORT_WORDS.contains(&word.as_str());
            let is_stub = |word: &String| {
                word.len() <= 4
                    && class.split(' ').any(|whole| {
                        whole.len() > word.len() + 2 && whole.starts_with(word.as_str())
                    })
            };
            let initials = |whole: &str| {
                words::split(whole)
                    .iter()
                    .filter_map(|word| word.chars().next())
                    .collect::<String>()
            };
            let is_initials = term
                .label
                .entity
                .is_some_and(|class| initials(&self.program[class].name) == name.as_str());
            is_initials || words.iter().any(is_short) || words.len() == 1 && is_stub(&words[0])
        };
        let is_bland = is_bland || self.type_noun(term).is_some_and(shortens);
        if let [moment] = words.as_mut_slice()
            && term.label.entity.is_some()
            && matches!(moment.as_str(), "before" | "after")
        {
            *moment = if moment == "before" { "old" } else { "new" }.to_owned();
        }
        if let (Some(class), [quality]) = (self.type_noun(term), words.as_slice())
            && (super::predicate::is_adjective(quality)
                || matches!(quality.as_str(), "current" | "existing" | "new" | "old" | "other"))
        {
            return Some(format!(
                "the {quality} {}",
                if term.label.sort == Sort::Collection { words::plural(&class) } else { class }
            ));
        }
        (!is_bland).then(|| format!("the {}", words::join(&words)))
    }

    pub(super) fn variable(&self, term: &Term) -> String {
        let name = term.label.name.as_deref().unwrap_or("");
        if name == "args" && term.label.sort == Sort::Collection {
            return "the arguments".to_owned();
        }
        let is_input = matches!(
            name,
            "req"
                | "request"
                | "body"
                | "payload"
                | "dto"
                | "input"
                | "cmd"
                | "command"
                | "param"
                | "params"
                | "args"
                | "r"
                | "ctx"
                | "c"
                | "data"
                | "form"
        );
        let is_given = matches!(term.op, Op::Param { .. } | Op::Varying(_) | Op::Choice)
            || term.holds_unfollowed();
        let class = term.label.entity.map(|class| self.program[class].name.as_str());
        let is_envelope = class.is_some_and(|class| {
            [
                "Request", "Input", "Dto", "DTO", "Body", "Payload", "Param", "Params", "Args",
                "Command",
            ]
            .iter()
            .any(|suffix| class.ends_with(suffix))
        });
        match (self.own_name(term), self.type_noun(term)) {
            _ if is_given
                && is_input
                && (self.is_request
                    || is_envelope
                    || name.starts_with("req")
                    || matches!(name, "cmd" | "command" | "dto" | "input" | "payload")
                    || name == "data" && class.is_none()) =>
            {
                REQUEST.to_owned()
            }
            _ if is_given && is_envelope && words::last_word(name) == "request" => {
                REQUEST.to_owned()
            }
            (Some(own), _) if matches!(term.op, Op::Param { function, .. } if self.factory == Some(function)) => {
                own.replacen("the ", "the required ", 1)
            }
            (Some(own), _) if name == "id" && is_given => own.replace("the ", "the given "),
            (Some(own), _) => own,
            (None, Some(class)) if term.label.sort == Sort::Collection => {
                format!("the {}", words::plural(&class))
            }
            (None, Some(class)) => format!("the {class}"),
            (None, None)
                if matches!(term.op, Op::Varying(_))
                    && term.parts.first().is_some_and(|was| matches!(was.op, Op::Field(_))) =>
            {
                self.noun(&term.parts[0])
            }
            (None, None) if matches!(name, "e" | "ex" | "exc") => "the error".to_owned(),
            (None, None) if name.len() > 2 => format!("the {}", words::humanize(name)),
            (None, None)
                if name.is_empty() && self.is_request && matches!(term.op, Op::Param { .. }) =>
            {
                REQUEST.to_owned()
            }
            (None, None) if name.is_empty() => "the value".to_owned(),
            (None, None) => words::code(name),
        }
    }

    fn global(&self, term: &Term, path: &str) -> String {
        let name = path.rsplit(['.', '/']).next().unwrap_or(path);
        match name {
            "request" => REQUEST.to_owned(),
            "current_user" => CALLER.to_owned(),
            "MAX" | "MAX_VALUE" | "MAX_SAFE_INTEGER" if name != path => {
                "the largest possible number".to_owned()
            }
            "Nil" if path.contains("uuid") => "the empty UUID".to_owned(),
            _ if path.contains("settings.") || path.contains("env.") => {
                format!("the setting {}", words::code(name))
            }
            "user" if path.contains("request.") || path.contains("g.") => CALLER.to_owned(),
            _ if path.contains("request.") => format!("the request's {}", words::humanize(name)),
            _ if term.holds_unfollowed() => self.variable(term),
            _ if name.starts_with(char::is_uppercase) => words::code(name),
            _ => format!("the {}", words::humanize(name)),
        }
    }

    fn element(&self, term: &Term) -> String {
        let of_collection = || {
            let collection = self.noun(&term.parts[0]);
            let last = without_article(collection.rsplit("'s ").next().unwrap_or(&collection));
            (words::is_plural(last) && !last.contains(" where ") && !last.contains(" of "))
                .then(|| format!("the {}", words::singular(last)))
        };
        (self
            .own_name(term)
            .or_else(|| self.type_noun(term).map(|class| format!("the {class}")))
            .or_else(of_collection))
        .unwrap_or_else(|| {
            if term.parts[0].label.sort == Sort::Text { "the character" } else { "the item" }
                .to_owned()
        })
    }

    fn field(&self, term: &Term, name: &str) -> String {
        let owner = &term.parts[0];
        let word = words::humanize(name);
        if word.is_empty() {
            return self.noun(owner);
        }
        let word = if word.ends_with(" at") || word.ends_with(" until") {
            format!("\"{word}\" time")
        } else {
            word
        };
        if let Some(given) = self.request_field(owner, name) {
            return given;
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
            (Op::Global(_, Some(_)), Some(class)) if owner.label.sort == Sort::Unknown => {
                format!("the {class}")
            }
            (Op::Global(name, Some(class)), _) if self.world.is_entity(*class) => {
                format!("the {}", words::singular(&words::humanize(name)))
            }
            _ => self.noun(owner),
        };
        // The way down through machinery or an input's wrappers tells the reader nothing.
        let is_of_domain = owner
            .contains(|link| link.label.entity.is_some_and(|class| self.world.is_entity(class)));
        let owner_noun = match &owner.op {
            Op::Field(inner)
                if !is_of_domain
                    && owner.root().label.entity.is_some()
                    && (owner_noun.contains("'s ") || owner_noun.contains("s' "))
                    && !owner_noun.starts_with(CALLER) =>
            {
                format!("the {}", words::humanize(inner))
            }
            _ => owner_noun,
        };
        let is_token = ["claims", "token", "payload"].iter().any(|kind| owner_noun.ends_with(kind));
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
                // "The order's order id" says it twice.
                let short = word
                    .strip_prefix(without_article(&owner_noun))
                    .and_then(|rest| rest.strip_prefix(' '))
                    .unwrap_or(&word);
                format!("{} {short}", words::possessive(&owner_noun))
            }
        }
    }

    /// Whether it is one of Go's nullable wrappers, with a flag and a value inside.
    pub(super) fn is_wrapped_value(&self, term: &Term) -> bool {
        matches!(term.op, Op::Field(_) | Op::Param { .. })
            && term.label.entity.is_none_or(|class| !self.program[class].generics.is_empty())
    }

    pub(super) fn counted(&self, collection: &Term) -> String {
        let noun = self.noun(collection);
        match collection.label.sort {
            Sort::Text => format!("characters in {noun}"),
            _ if self.is_lookup(collection) => self.matching(collection),
            _ if words::is_plural(&noun) && !noun.contains('\'') => {
                without_article(&noun).to_owned()
            }
            _ if words::is_plural(&noun) || collection.op == Op::Filtered => noun,
            _ => format!("items in {noun}"),
        }
    }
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

fn only_unfixed_case(choice: &Term) -> Option<&Term> {
    let mut cases = choice.cases().filter(|case| {
        !(case.op == Op::Null
            || case.as_text().is_some_and(|text| text.is_empty())
            || matches!(case.op, Op::Varying(_)) && case.parts.is_empty())
    });
    cases.next().filter(|_| cases.next().is_none())
}

fn constant(term: &Term) -> String {
    let name = term.label.name.as_deref();
    let value = match &term.op {
        Op::Text(_) if name.is_some_and(words::names_a_secret) => {
            return words::code(name.unwrap_or_default());
        }
        Op::Text(text) => return words::code(text),
        Op::Duration(millis) => spelled_duration(*millis),
        _ => term.as_number().unwrap_or_default().to_string(),
    };
    name.map_or(value.clone(), |name| format!("{value} ({})", words::code(name)))
}

pub(super) fn spelled_duration(millis: u64) -> String {
    let units = [("day", 86_400_000), ("hour", 3_600_000), ("minute", 60_000), ("second", 1000)];
    // Up to three days, people count in hours.
    let fits = |(unit, size): &(&str, u64)| {
        millis >= *size
            && millis.is_multiple_of(*size)
            && (*unit != "day" || millis > 3 * size || millis == *size)
    };
    let (unit, size) = units.into_iter().find(fits).unwrap_or(("millisecond", 1));
    format!("{} {unit}{}", millis / size, if millis == size { "" } else { "s" })
}
