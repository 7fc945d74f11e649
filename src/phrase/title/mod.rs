//! Names for Requirements and scenarios.

mod conventions;
mod route;
mod summary;
mod verbs;

pub use route::Doings;
pub use summary::{object_of_reading, summary_sentence};
pub use verbs::is_action;

use crate::entry::{Entry, EntryKind, Trigger};
use crate::ir::DeclKind;
use crate::link::{DeclRef, Program};
use crate::summary::vocabulary::{served_words, type_words};
use crate::words;
use verbs::verb_first;

const LONGEST_TITLE: usize = 72;
/// Words in a function's name that tell how it is wired, not what it does.
const WIRING: &[&str] =
    &["api", "async", "controller", "endpoint", "fn", "func", "handler", "impl", "inner", "route"];
const HOLLOW_VERBS: &[&str] = &[
    "call", "dispatch", "do", "execute", "handle", "invoke", "run", "serve", "process", "init",
    "on", "perform",
];
/// Verbs that need no object.
const COMPLETE: &[&str] =
    &["login", "logout", "register", "signup", "signin", "signout", "authenticate", "search"];

/// "Cancel order", for an entry point whose work is done by `function` of `class`.
pub fn entry_title(
    program: &Program,
    (function, class): (Option<DeclRef>, Option<DeclRef>),
    entry: &Entry,
    doings: &Doings,
) -> String {
    let class = class.or_else(|| program.class_of(function?));
    let served = class.map(|class| served_words(&program[class].name)).unwrap_or_default();
    // A closure may have a name all the same: that of the field or variable that holds it.
    let held_as = entry.handler_name.rsplit('.').next().filter(|name| {
        name.chars().all(|c| c.is_alphanumeric() || c == '_') && words::split(name).len() > 1
    });
    let held_as =
        held_as.filter(|_| entry.handler.is_some_and(|it| program[it].kind.is_callable()));
    let name = function.map(|it| program[it].name.as_str()).or(held_as);
    let own = name.map(|name| own_words(name, entry)).unwrap_or_default();
    let title = match &entry.trigger {
        Trigger::Route { method, path, .. } => {
            // A method that a view inherits, or shares between routes, says less than the action.
            let own = match entry.view.as_ref().map(|view| view.action.as_str()) {
                Some("update") => vec!["replace".to_owned()],
                Some(action) if !action.is_empty() => words::split(action),
                _ => own,
            };
            let method = doings.only_method.as_ref().filter(|_| method == "ANY").unwrap_or(method);
            route::Route { method, path, own, served, doings }.title()
        }
        Trigger::Other { kind, name } => {
            let title = of_other_entry(*kind, name, &own, &served);
            // A subcommand is only a verb, and its file says of what.
            let file = crate::link::paths::file_name(&program[entry.file].source.path);
            let mut object = words::split(file.split('.').next().unwrap_or(file));
            object.retain(|it| {
                !is_action(verbs::usual(it))
                    && !matches!(&**it, "main" | "mod" | "cli" | "cmd" | "index" | "root")
            });
            match matches!(kind, EntryKind::Cli | EntryKind::Job) && !title.contains(' ') {
                true => format!("{title} {}", object.join(" ")),
                false => title,
            }
        }
    };
    finished(&title.split_whitespace().collect::<Vec<_>>())
}

/// "Calculate refund", for a function that is no entry point.
pub fn function_title(program: &Program, function: DeclRef) -> String {
    let class = program.class_of(function);
    let served = class.map(|class| served_words(&program[class].name)).unwrap_or_default();
    let mut own = words::split(&program[function].name);
    own.retain(|word| !WIRING.contains(&word.as_str()));
    if program[function].kind == DeclKind::Constructor || own == ["post", "init"] {
        own = vec!["create".to_owned()];
    } else if own.first().is_some_and(|first| first == "new") {
        own[0] = "create".to_owned();
    }
    if let Some(class) = class.filter(|_| conventions::is_hook(&own)) {
        return check_title(&words::split(&program[class].name));
    }
    if own.last().is_some_and(|last| is_gate_word(last)) && !is_action(&own[0]) {
        return check_title(if own.len() > 1 { &own } else { &served });
    }
    let by_convention = conventions::title_of_method(program, function, class, &own);
    finished(&by_convention.or_else(|| as_action(&own, &served)).unwrap_or_else(|| {
        let needs_owner = own.len() <= 1 || matches!(own[0].as_str(), "is" | "has" | "can");
        let owner = class.filter(|_| needs_owner).map(|class| type_words(&program[class].name));
        [owner.unwrap_or_default(), own.clone()].concat()
    }))
}

fn is_gate_word(word: &str) -> bool {
    matches!(word, "extractor" | "filter" | "guard" | "interceptor" | "middleware")
}

/// "Check share owner", for `ShareOwnerGuard`.
fn check_title(name: &[String]) -> String {
    let checked = name.iter().map(String::as_str).filter(|word| !is_gate_word(word));
    match &checked.collect::<Vec<_>>()[..] {
        [] => "Check request".to_owned(),
        ["auth"] => "Check authentication".to_owned(),
        checked => finished(&[&["check"], checked].concat()),
    }
}

fn finished(title: &[impl AsRef<str>]) -> String {
    let mut title: Vec<&str> = title.iter().map(AsRef::as_ref).collect();
    title.dedup();
    let title = words::join(&title);
    words::capitalize(if title.is_empty() { "unnamed operation" } else { &title })
}

/// "View" and "action" are wiring too, unless the entry point itself speaks of them.
fn own_words(function: &str, entry: &Entry) -> Vec<String> {
    let (mut own, label) = (words::split(function), entry.label().to_lowercase());
    own.retain(|word| match word.as_str() {
        "view" | "action" => label.contains(word.as_str()),
        word => !WIRING.contains(&word),
    });
    own
}

fn of_other_entry(kind: EntryKind, name: &str, own: &[String], served: &[String]) -> String {
    let is_schedule = name.contains(" *");
    let named = match kind {
        EntryKind::Cli | EntryKind::Consumer => words::split(name),
        _ => words::split(name.rsplit(['.', '/']).next().unwrap_or(name)),
    };
    let by_name =
        || verb_first(&named, false).filter(|_| !is_schedule && kind != EntryKind::Consumer);
    let by_function = as_action(own, served);
    let title = match by_function {
        Some(title) if title.len() > 1 && (own.len() > 1 || kind != EntryKind::Cli) => Some(title),
        title => by_name().or(title),
    };
    let title = title.map(|mut title| {
        if let [verb, .., last] = &mut title[..]
            && verb == "list"
        {
            *last = words::plural(last);
        }
        title.join(" ")
    });
    title.unwrap_or_else(|| match kind {
        _ if is_schedule => "run scheduled job".to_owned(),
        EntryKind::Graphql => format!("get {}", named.join(" ")),
        EntryKind::Consumer => format!("react to {}", named.join(" ")),
        EntryKind::Job | EntryKind::Cli => format!("run {}", named.join(" ")),
        _ => named.join(" "),
    })
}

/// A verb and its object, from a function's words and what its class serves.
fn as_action(own: &[String], served: &[String]) -> Option<Vec<String>> {
    let is_hollow = |word: &String| HOLLOW_VERBS.contains(&word.as_str());
    match own {
        _ if own.iter().all(is_hollow) => verb_first(served, false).filter(|it| it.len() > 1),
        [first, rest @ ..] if matches!(first.as_str(), "handle" | "perform" | "do" | "on") => {
            let is_command = first != "on" && (is_action(&rest[0]) || rest[0] == "bulk");
            let reaction = ["react".to_owned(), "to".to_owned()];
            Some(if is_command { rest.to_vec() } else { [&reaction, rest].concat() })
        }
        [.., last] if own.len() <= 2 && COMPLETE.contains(&last.as_str()) => Some(own.to_vec()),
        [first, ..] if first == "bulk" || first == "batch" => Some(own.to_vec()),
        [first, ..] if matches!(first.as_str(), "is" | "has" | "can" | "should") => None,
        _ => {
            let title = verb_first(own, true)?;
            let is_filler =
                |word: &String| matches!(word.as_str(), "all" | "one" | "by" | "id" | "many");
            if served.is_empty()
                || served.iter().any(|it| it.starts_with("api"))
                || !title[1..].iter().all(is_filler)
            {
                return Some(title);
            }
            let object = served.iter().filter(|word| **word != title[0] && *word != "read");
            let object = object.cloned().collect::<Vec<_>>().join(" ");
            let is_many = matches!(title[0].as_str(), "list" | "search")
                || title.iter().any(|word| word == "all" || word == "many");
            let object = match is_many && !object.is_empty() {
                true => words::plural(&object),
                false => words::singular(&object),
            };
            Some(words::split(&format!("{} {object}", title[0])))
        }
    }
}

/// A clause as a heading, if it is short enough.
pub fn scenario_title(clause: &str) -> Option<String> {
    let clause = super::without_article(clause.trim_end_matches(super::telling::IN_SHORT));
    (clause.chars().count() <= LONGEST_TITLE).then(|| words::capitalize(clause))
}
