//! Names for Requirements and scenarios.

mod conventions;
mod summary;
mod trigger;

pub use summary::summary_sentence;

use crate::entry::Trigger;
use crate::ir::DeclKind;
use crate::link::{DeclRef, Program};
use crate::summary::vocabulary::{is_verb, served_words, type_words};
use crate::words;
use trigger::{NOUNS_TOO, resource_of, title_of_trigger};

const LONGEST_TITLE: usize = 72;
/// Words in a function's name that tell how it is wired, not what it does.
const WIRING: &[&str] = &[
    "action",
    "api",
    "async",
    "controller",
    "endpoint",
    "fn",
    "func",
    "handler",
    "impl",
    "route",
    "view",
];
const HOLLOW_VERBS: &[&str] = &[
    "call", "dispatch", "do", "execute", "handle", "invoke", "run", "serve", "process", "init",
    "on", "perform",
];
const HTTP_VERBS: &[&str] = &["get", "post", "put", "patch", "delete"];
/// Verbs that handlers are often named to end in: `order_edit`.
const LAST_VERBS: &[&str] = &["add", "create", "edit", "merge", "remove", "update"];
/// Verbs that need no object.
const COMPLETE: &[&str] =
    &["login", "logout", "register", "signup", "signin", "signout", "authenticate", "search"];

/// "Cancel order", from the names of the function, its class and the entry point.
pub fn operation_title(
    program: &Program,
    function: Option<DeclRef>,
    class: Option<DeclRef>,
    trigger: Option<&Trigger>,
) -> String {
    let class = class.or_else(|| program.class_of(function?));
    let served = class.map(|class| served_words(&program[class].name)).unwrap_or_default();
    let mut own = function
        .map(|function| own_words(program, function, trigger.is_some()))
        .unwrap_or_default();
    if let Some(class) = class.filter(|_| conventions::is_hook(&own)) {
        return format!("Check {}", words::humanize(&program[class].name));
    }
    if own.len() > 1
        && matches!(own[0].as_str(), "handle" | "perform")
        && (is_verb(&own[1]) || own[1] == "bulk")
    {
        own.remove(0);
    }
    let by_convention = match trigger {
        None => conventions::title_of_method(program, function, class, &own),
        Some(Trigger::Route { method, path, .. }) => {
            own = without_http_verbs(own, method, path);
            conventions::title_of_view(&own, &served)
        }
        Some(Trigger::Other { .. }) => None,
    };
    let fallback = || {
        let mut title = if own.len() <= 1 || matches!(own[0].as_str(), "is" | "has" | "can") {
            class.map(|class| type_words(&program[class].name)).unwrap_or_default()
        } else {
            Vec::new()
        };
        title.extend(own.clone());
        title
    };
    let title = by_convention.or_else(|| as_action(&own, &served, trigger));
    let title = words::join(&title.unwrap_or_else(fallback));
    words::capitalize(if title.is_empty() { "unnamed operation" } else { &title })
}

fn own_words(program: &Program, function: DeclRef, is_entry: bool) -> Vec<String> {
    let mut own = words::split(&program[function].name);
    own.retain(|word| !WIRING.contains(&word.as_str()));
    if program[function].kind == DeclKind::Constructor || own == ["new"] || own == ["post", "init"]
    {
        own = vec!["create".to_owned()];
    } else if !is_entry && own.first().is_some_and(|first| first == "new") {
        own[0] = "create".to_owned();
    }
    own
}

/// A handler's name without the words that only repeat its method.
fn without_http_verbs(mut own: Vec<String>, method: &str, path: &str) -> Vec<String> {
    if own.len() > 1 && matches!(own[0].as_str(), "put" | "patch" | "post") {
        own.remove(0);
        if own.len() == 1 && path.contains(&words::plural(&own[0])) {
            return Vec::new();
        }
        if !is_verb(&own[0]) && method != "POST" {
            own.insert(0, "update".to_owned());
        }
    }
    // `delete_folder_post` only tells a second route for one operation apart.
    let mut rest = own.split_off(own.len().min(1));
    rest.retain(|word| !word.eq_ignore_ascii_case(method) || path.contains(word.as_str()));
    own.extend(rest);
    if own.len() > 2 && own[1] == "one" {
        own.remove(1);
    }
    if own == ["get", "list"] { own.split_off(1) } else { own }
}

/// A verb and its object, from the function's words, what its class serves and its entry point.
fn as_action(own: &[String], served: &[String], trigger: Option<&Trigger>) -> Option<Vec<String>> {
    let is_route = matches!(trigger, Some(Trigger::Route { .. }));
    let from_trigger = || trigger.map(title_of_trigger);
    match own {
        [] => from_trigger(),
        [first, .., last]
            if is_route && HOLLOW_VERBS.contains(&first.as_str()) && last == "form" =>
        {
            from_trigger()
        }
        all if all.iter().all(|word| HOLLOW_VERBS.contains(&word.as_str()))
            && served.first().is_some_and(|verb| is_verb(verb) && served.len() > 1) =>
        {
            Some(served.to_vec())
        }
        [only]
            if HOLLOW_VERBS.contains(&only.as_str())
                || is_route && HTTP_VERBS.contains(&only.as_str()) =>
        {
            from_trigger()
        }
        [only]
            if let Some(told) = from_trigger()
                .filter(|told| told.len() > 1 && told[0] == *only && served.is_empty()) =>
        {
            Some(told)
        }
        [.., last] if own.len() <= 2 && COMPLETE.contains(&last.as_str()) => Some(own.to_vec()),
        [first, ..]
            if !is_verb(first)
                && own.len() > 1
                && matches!(trigger, Some(Trigger::Route { method, .. }) if method == "ANY") =>
        {
            Some(own.to_vec())
        }
        [first, rest @ ..] if first == "on" && !rest.is_empty() => {
            Some(["handle".to_owned()].into_iter().chain(rest.iter().cloned()).collect())
        }
        [verb, rest @ ..]
            if is_verb(verb)
                && rest.iter().all(|word| {
                    matches!(word.as_str(), "all" | "one" | "by" | "id" | "many" | "single")
                        || word == "item" && !served.is_empty() && !mentions_items(trigger)
                }) =>
        {
            let object = Some(served.to_vec())
                .filter(|served| !served.is_empty())
                .or_else(|| trigger.and_then(resource_of))
                .unwrap_or_default();
            let object: Vec<String> =
                object.into_iter().filter(|word| word != verb && word != "read").collect();
            let is_many = matches!(verb.as_str(), "list" | "search")
                || rest.iter().any(|word| word == "all" || word == "many");
            let object = if is_many {
                words::plural(&object.join(" "))
            } else {
                words::singular(&object.join(" "))
            };
            Some(
                [verb.clone()]
                    .into_iter()
                    .chain(object.split_whitespace().map(str::to_owned))
                    .collect(),
            )
        }
        // `tag_merge` merges tags.
        [noun, verb]
            if is_route
                && NOUNS_TOO.contains(&noun.as_str())
                && LAST_VERBS.contains(&verb.as_str()) =>
        {
            Some(vec![verb.clone(), noun.clone()])
        }
        [verb, ..]
            if (is_verb(verb) || verb == "bulk")
                && !(is_route && verb == "post")
                && !(own.len() == 2 && own[1] == "list") =>
        {
            Some(own.to_vec())
        }
        [noun @ .., verb]
            if is_route
                && !noun.is_empty()
                && (verb == "list" || LAST_VERBS.contains(&verb.as_str())) =>
        {
            Some([verb.clone()].into_iter().chain(noun.iter().cloned()).collect())
        }
        _ => from_trigger().filter(|_| is_route || matches!(trigger, Some(Trigger::Other { .. }))),
    }
}

fn mentions_items(trigger: Option<&Trigger>) -> bool {
    !matches!(trigger, Some(Trigger::Route { path, .. }) if !path.to_lowercase().contains("item"))
}

/// A clause as a heading, if it is short enough.
pub fn scenario_title(clause: &str) -> Option<String> {
    let clause =
        clause.strip_prefix("the given ").or_else(|| clause.strip_prefix("the ")).unwrap_or(clause);
    (clause.chars().count() <= LONGEST_TITLE).then(|| words::capitalize(clause))
}
