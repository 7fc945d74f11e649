//! What a variable is called: by its own name if that says something, else by its type.

use super::noun::{CALLER, NOW, REQUEST};
use super::{Speaker, without_article};
use crate::summary::vocabulary::is_upper_case;
use crate::term::{Op, Sort, Term};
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

/// Words of one or two letters that are no abbreviation of a type.
const SHORT_WORDS: &[&str] =
    &["as", "at", "by", "id", "in", "ip", "is", "my", "no", "of", "on", "to", "up"];

impl Speaker<'_> {
    /// The name of the variable that holds it, if that says something.
    pub(super) fn own_name(&self, term: &Term) -> Option<String> {
        let name = term.label.name.as_ref()?;
        let mut words = words::split(name.trim_start_matches("r#"));
        let is_text = matches!(term.label.sort, Sort::Text | Sort::Collection)
            || matches!(&term.op, Op::Call(callee) if callee.name == "split");
        if CALLERS.contains(&words.join("_").as_str()) && !is_text {
            return (!self.is_asked_for(term)).then(|| CALLER.to_owned());
        }
        if name == "now" {
            return Some(NOW.to_owned());
        }
        if is_upper_case(name) && term.op != Op::Element {
            return Some(words::code(name));
        }
        words.iter_mut().filter(|word| *word == "ext").for_each(|word| word.push_str("ension"));
        words.dedup();
        words.retain(|word| {
            !matches!(
                word.as_str(),
                "db" | "str" | "ptr" | "opt" | "optional" | "maybe" | "obj" | "dto"
            )
        });
        if words.len() > 1
            && (matches!(
                words[0].as_str(),
                "all"
                    | "the"
                    | "by"
                    | "fetched"
                    | "found"
                    | "loaded"
                    | "persisted"
                    | "retrieved"
                    | "saved"
            ) || self.world.code_prefixes.contains(&words[0]))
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
        // "The decoded" lacks its noun.
        let is_participle = |it: &str| it.ends_with("ed") && super::quality::is_adjective(it);
        let is_headless =
            matches!(&words[..], [only] if is_participle(only)) && self.type_noun(term).is_none();
        let is_bland = is_bland || is_headless || self.type_noun(term).is_some_and(shortens);
        if let [moment] = words.as_mut_slice()
            && term.label.entity.is_some()
            && matches!(moment.as_str(), "before" | "after")
        {
            *moment = if moment == "before" { "old" } else { "new" }.to_owned();
        }
        if let (Some(class), [quality]) = (self.type_noun(term), words.as_slice())
            && (super::quality::is_adjective(quality)
                || matches!(
                    quality.as_str(),
                    "current"
                        | "existing"
                        | "first"
                        | "last"
                        | "new"
                        | "next"
                        | "old"
                        | "other"
                        | "previous"
                ))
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
                || name == "data" && class.ends_with("Data")
        });
        match (self.own_name(term), self.type_noun(term)) {
            _ if is_given
                && is_input
                && (self.is_request
                    || is_envelope
                    || name.starts_with("req")
                    || matches!(name, "cmd" | "command" | "dto" | "input" | "payload")
                    || name == "data"
                        && class.is_none()
                        && term.label.sort != Sort::Collection) =>
            {
                REQUEST.to_owned()
            }
            _ if is_given && is_envelope && words::last_word(name) == "request" => {
                REQUEST.to_owned()
            }
            (Some(own), _)
                if matches!(
                    term.op,
                    Op::Param { function, .. } if self.factory == Some(function)
                ) =>
            {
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
            (None, None) if BLAND.contains(&name) && !matches!(term.op, Op::Param { .. }) => {
                self.last_resort(format!("the {name}"))
            }
            (None, None) if name == "obj" => "the object".to_owned(),
            (None, None) if matches!(name, "val" | "str" | "arg") => "the value".to_owned(),
            (None, None) if name.ends_with("ed") && super::quality::is_adjective(name) => {
                self.last_resort(format!("the {name} value"))
            }
            (None, None) if name.len() > 2 => format!("the {}", words::humanize(name)),
            (None, None)
                if name.is_empty() && self.is_request && matches!(term.op, Op::Param { .. }) =>
            {
                REQUEST.to_owned()
            }
            (None, None) if name.is_empty() => self.last_resort("the value".to_owned()),
            (None, None) => self.last_resort(words::code(name)),
        }
    }

    pub(super) fn global(&self, term: &Term, path: &str) -> String {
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

    pub(super) fn element(&self, term: &Term) -> String {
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
}
