//! What a request and the program's settings give, however a framework spells it.

use super::Speaker;
use super::noun::{CALLER, REQUEST};
use crate::library::Part;
use crate::summary::vocabulary::is_settings_name;
use crate::term::{Callee, Op, Term, positional};
use crate::words;

const HEADERS: &str = "the request's headers";
/// The parts of a request that only hold what was sent.
const CONTAINERS: &[&str] = &[
    "URL",
    "JSON",
    "args",
    "body",
    "data",
    "form",
    "get",
    "input",
    "locals",
    "params",
    "post",
    "post form",
    "query",
    "query params",
    "request",
    "search params",
    "state",
    "values",
];

pub(super) fn part_noun(part: Part) -> &'static str {
    match part {
        Part::Request | Part::Path | Part::Query | Part::Body | Part::State => REQUEST,
        Part::Reply => "the response",
        Part::Header => HEADERS,
        Part::Cookie => "the cookies",
        Part::Session => "the session",
        Part::Caller => CALLER,
        Part::Method => "the request's method",
        Part::Url => "the request's URL",
    }
}

pub(super) fn setting(name: &str) -> String {
    format!("the setting {}", words::code(name))
}

/// Whether a term is the framework's own request object, rather than a body called `request`.
pub(super) fn is_raw_request(term: &Term) -> bool {
    let is_named = |names: &[&str]| {
        term.label.entity.is_none()
            && term.label.name.as_deref().is_some_and(|name| names.contains(&name))
    };
    match &term.op {
        Op::Request(part) => matches!(part, Part::Request | Part::State),
        Op::Param { .. } => is_named(&["r", "req", "request"]),
        Op::Global(path, _) => path.rsplit('.').next() == Some("request"),
        Op::Call(callee) => callee.name == "Request" && term.parts.len() == 1,
        Op::Field(name) => name == "Request",
        _ => false,
    }
}

impl Speaker<'_> {
    /// A field of the request, of one of its parts, or of the settings.
    pub(super) fn request_field(&self, owner: &Term, name: &str) -> Option<String> {
        let is_settings = match &owner.op {
            Op::Global(path, _) => is_settings_name(path),
            Op::Field(holder) => {
                is_settings_name(holder) && self.world.is_service_value(owner.root())
            }
            _ => false,
        };
        if is_settings {
            return Some(setting(name));
        }
        let word = super::field::as_noun(words::humanize(name));
        match (&owner.op, owner.parts.first().map(|it| &it.op)) {
            (Op::Request(Part::Path | Part::Query | Part::Body), _) => {
                return Some(format!("the given {word}"));
            }
            (Op::Request(Part::Cookie), _) => {
                return Some(format!("the {} cookie", words::code(name)));
            }
            // A form's field, as its validator gets it.
            (Op::Field(_), Some(Op::Request(Part::Body))) if name == "data" => {
                return Some(self.noun(owner));
            }
            _ => {}
        }
        let is_own_request_type = owner.label.entity.is_some_and(|class| {
            let names = [&self.program[class].name]
                .into_iter()
                .chain(self.program[class].bases.iter().filter_map(|base| base.last_name()));
            names.into_iter().any(|name| {
                name.ends_with("HttpRequest") || name == "RequestContext" || name == "Request"
            })
        });
        let is_raw = is_own_request_type
            || is_raw_request(owner)
                && (owner.label.name.as_deref() != Some("r")
                    || ["method", "header", "URL", "form", "body"].contains(&word.as_str()));
        let owner_noun = if is_raw { REQUEST.to_owned() } else { self.noun(owner) };
        if let Some(path) = owner_noun
            .strip_prefix("the setting `")
            .and_then(|rest| rest.strip_suffix('`'))
            .filter(|path| !path.contains(['`', '\\']))
        {
            // What is inside `MAX_SIZE` is only how its value is kept.
            let is_leaf = crate::summary::vocabulary::is_upper_case(path)
                && name.contains(char::is_lowercase);
            return Some(if is_leaf { owner_noun } else { setting(&format!("{path}.{name}")) });
        }
        let is_sent = matches!(
            owner.label.name.as_deref(),
            Some("cmd" | "command" | "dto" | "input" | "payload" | "body" | "data" | "args")
        ) || owner
            .contains(|link| matches!(&link.op, Op::Field(part) if part == "body"));
        Some(match (owner_noun.as_str(), word.as_str()) {
            (REQUEST, "body" | "URL" | "data") if !is_raw && owner.label.entity.is_some() => {
                format!("the given {word}")
            }
            (REQUEST, part)
                if CONTAINERS.contains(&part)
                    && (is_raw
                        || part != "URL"
                            && part != "state"
                            && (owner.label.entity.is_none() || part != "query")) =>
            {
                REQUEST.to_owned()
            }
            (
                REQUEST | CALLER | "the response" | "the headers" | "the claims",
                "user" | "auth" | "current user",
            ) if !is_sent && (is_raw || owner_noun != REQUEST || !self.is_typed_input(owner)) => {
                CALLER.to_owned()
            }
            (HEADERS, _) => format!("the {} header", words::code(name)),
            (REQUEST, "header" | "headers") => HEADERS.to_owned(),
            (REQUEST, "session") if is_raw => "the session".to_owned(),
            (REQUEST, _) if is_raw => format!("the request's {word}"),
            (path, _)
                if path.ends_with(" path") && owner.label.entity.is_some() && self.is_request =>
            {
                format!("the given {word}")
            }
            // A field of a WTForms form.
            (field, "data") if let Some(name) = field.strip_prefix("the form's ") => {
                format!("the given {name}")
            }
            (form, "cleaned data" | "validated data") if form.starts_with("the ") => {
                REQUEST.to_owned()
            }
            (
                REQUEST | "the request data" | "the JSON body" | "the body" | "the vars"
                | "the query" | "the query args" | "the given values" | "the kwargs",
                _,
            ) => {
                format!("the given {word}")
            }
            ("the context", _) => format!("the {word}"),
            // The way down to a field of the input matters less than the field.
            (given, _)
                if let Some((_, inner)) = given
                    .strip_prefix("the given ")
                    .and_then(|path| path.split_once("'s "))
                    .filter(|_| !given.contains(['`', '('])) =>
            {
                format!("the given {} {word}", words::possessive(inner))
            }
            _ => return None,
        })
    }

    /// Whether a value is a body of one of the project's own types.
    fn is_typed_input(&self, value: &Term) -> bool {
        let is_body = |name: &str| {
            ["Body", "Payload", "Input", "Dto", "DTO"].iter().any(|end| name.ends_with(end))
        };
        value.label.entity.is_some_and(|class| {
            is_body(&self.program[class].name)
                || !self.program[class.file].source.path.ends_with(".ts")
        })
    }

    /// A call that reads the request or a setting.
    pub(super) fn request_call(&self, call: &Term, callee: &Callee) -> Option<String> {
        let receiver = &call.parts[0];
        let key = positional(&call.parts[1..]).find_map(|arg| match &arg.op {
            Op::Text(key) | Op::Symbol(key, _) => {
                Some(key).filter(|key| key.len() < 40 && !key.contains([' ', '/']))
            }
            _ => None,
        });
        let is_on =
            |noun: &str| is_raw_request(receiver) && noun == REQUEST || self.noun(receiver) == noun;
        let takes_nothing = call.parts[1..].iter().all(|arg| self.world.is_plumbing(arg));
        Some(match (words::split(&callee.name).join("_").as_str(), key) {
            (
                "param" | "path_value" | "url_param" | "params" | "query" | "query_param"
                | "form_value" | "post_form" | "post_form_value" | "get_parameter"
                | "default_query",
                Some(key),
            ) => format!("the given {}", words::humanize(key)),
            ("get_property" | "get_attribute", Some(key))
                if !matches!(receiver.op, Op::Global(..))
                    && !self.noun(receiver).contains("env") =>
            {
                match words::humanize(key).as_str() {
                    "principal" | "user" => CALLER.to_owned(),
                    word => format!("the {word}"),
                }
            }
            ("header" | "get_header" | "get_header_string", Some(key)) => {
                format!("the {} header", words::code(key))
            }
            ("cookie", Some(key)) => format!("the {} cookie", words::code(key)),
            (
                "getenv" | "get_property" | "get_config" | "get_setting" | "get_app_config",
                Some(key),
            ) => setting(key),
            ("get" | "get_one" | "pop" | "get_string" | "get_bool" | "get_int", Some(key))
                if callee.decl.is_none() =>
            {
                match self.noun(receiver) {
                    headers if headers.ends_with("header") || headers.ends_with("headers") => {
                        format!("the {} header", words::code(key))
                    }
                    options if options == "the options" && callee.name.starts_with("Get") => {
                        format!("the option {}", words::code(&format!("--{key}")))
                    }
                    cookies if cookies.ends_with("cookies") || cookies.ends_with("jar") => {
                        format!("the {} cookie", words::code(key))
                    }
                    _ if matches!(&receiver.op, Op::Global(path, _) if path.ends_with("session")) =>
                    {
                        format!("the session's {}", words::humanize(key))
                    }
                    _ if callee.name.starts_with("Get")
                        && callee.name.len() > 3
                        && matches!(receiver.op, Op::Global(..)) =>
                    {
                        setting(key)
                    }
                    _ => self.noun(&Term::new(Op::Field(key.clone()), vec![receiver.clone()])),
                }
            }
            ("get", None)
                if call.parts.len() == 2
                    && self.noun(receiver).trim_end_matches('s').ends_with("header") =>
            {
                format!(
                    "the {} header",
                    super::without_article(&self.noun(&call.parts[1])).replace("`Header", "`")
                )
            }
            ("get", None) if callee.decl.is_none() && is_on("the cache") => {
                "the cached value".to_owned()
            }
            ("get_boolean" | "get_string" | "get_integer" | "get_long", _)
                if callee.decl.is_some()
                    && receiver
                        .label
                        .entity
                        .is_some_and(|class| is_settings_name(&self.program[class].name))
                    && let Some(Op::Global(key, _) | Op::Text(key) | Op::Symbol(key, _)) =
                        call.parts.get(1).map(|key| &key.op) =>
            {
                setting(key)
            }
            ("vars", None) if takes_nothing => REQUEST.to_owned(),
            ("flags", None) if takes_nothing => "the options".to_owned(),
            ("query", None) if takes_nothing && self.noun(receiver).ends_with("URL") => {
                REQUEST.to_owned()
            }
            ("request", None) if is_raw_request(call) => REQUEST.to_owned(),
            ("json" | "get_json" | "query" | "query_params" | "form_params" | "to_dict", None)
                if takes_nothing && is_on(REQUEST) =>
            {
                REQUEST.to_owned()
            }
            ("headers", None) if takes_nothing && is_on(REQUEST) => HEADERS.to_owned(),
            ("content_type" | "content_length", None) if is_on(REQUEST) => {
                format!("the request's {}", words::humanize(&callee.name))
            }
            ("method" | "uri" | "path" | "get_method", None)
                if call.parts.len() == 1 && is_on(REQUEST) =>
            {
                format!("the request's {}", words::humanize(&words::last_word(&callee.name)))
            }
            ("match_info", None) if is_on(REQUEST) => REQUEST.to_owned(),
            ("get_all", Some(key)) if self.noun(receiver).ends_with("headers") => {
                format!("the {} headers", words::code(key))
            }
            ("current_user" | "get_current_user" | "get_principal", _) => CALLER.to_owned(),
            ("get_user_id" | "user_id" | "try_get_user_id" | "current_user_id", _)
                if call.parts.len() > 1 && takes_nothing =>
            {
                "the caller's id".to_owned()
            }
            (_, None)
                if takes_nothing
                    && matches!(&receiver.op, Op::Global(holder, _) if is_settings_name(holder)) =>
            {
                setting(&callee.name)
            }
            _ => return None,
        })
    }
}
