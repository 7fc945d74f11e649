//! Names for Requirements and scenarios, and the sentence that sums a Requirement up.

use crate::entry::Trigger;
use crate::link::{DeclRef, Program};
use crate::mine::vocabulary::{is_verb, served_words, type_words};
use crate::words;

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
/// Verbs that, at the start of a plural, are more often nouns: `report-templates`.
const NOUNS_TOO: &[&str] = &[
    "book", "build", "call", "change", "charge", "check", "claim", "download", "export", "filter",
    "import", "index", "invite", "issue", "link", "list", "log", "login", "merge", "pay", "post",
    "push", "query", "queue", "rate", "record", "refresh", "release", "report", "request",
    "review", "scan", "schedule", "search", "share", "store", "sync", "tag", "test", "track",
    "transfer", "upload", "view", "vote", "watch",
];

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
    let mut own =
        function.map(|function| words::split(&program[function].name)).unwrap_or_default();
    own.retain(|word| !WIRING.contains(&word.as_str()));
    let class = class.or_else(|| program.class_of(function?));
    let served = class.map(|class| served_words(&program[class].name)).unwrap_or_default();
    if function.is_some_and(|function| program[function].kind == crate::ir::DeclKind::Constructor)
        || own == ["new"]
        || own == ["post", "init"]
    {
        own = vec!["create".to_owned()];
    } else if trigger.is_none() && own.first().is_some_and(|first| first == "new") {
        own[0] = "create".to_owned();
    }
    let is_hook = matches!(
        own.join("_").as_str(),
        "from_request_parts"
            | "from_request"
            | "can_activate"
            | "pre_handle"
            | "has_permission"
            | "do_filter_internal"
            | "do_filter"
            | "use"
    );
    if let Some(class) = class.filter(|_| is_hook) {
        return format!("Check {}", words::humanize(&program[class].name));
    }
    if trigger.is_none()
        && let Some(title) = title_of_method(program, function, class, &own)
    {
        return words::capitalize(&words::join(&title));
    }
    let is_route = matches!(trigger, Some(Trigger::Route { .. }));
    if is_route && own.len() > 1 && matches!(own[0].as_str(), "put" | "patch" | "post") {
        own.remove(0);
        let names_resource = matches!(trigger, Some(Trigger::Route { path, .. }) if own.len() == 1 && path.contains(&words::plural(&own[0])));
        if names_resource {
            own.clear();
        }
        let is_action = own.first().is_none_or(|verb| is_verb(verb));
        own.splice(
            0..0,
            (!is_action
                && !matches!(trigger, Some(Trigger::Route { method, .. }) if method == "POST"))
            .then(|| "update".to_owned()),
        );
    }
    if let Some(Trigger::Route { method, path, .. }) = trigger {
        // `delete_folder_post` only tells a second route for one operation apart.
        let is_tag =
            |word: &String| word.eq_ignore_ascii_case(method) && !path.contains(word.as_str());
        let first = own.first().cloned();
        own = first
            .into_iter()
            .chain(own.iter().skip(1).filter(|word| !is_tag(word)).cloned())
            .collect();
        if own.len() > 2 && own[1] == "one" {
            own.remove(1);
        }
        if own.len() == 2 && own[0] == "get" && own[1] == "list" {
            own = vec!["list".to_owned()];
        }
        if let (true, [object @ .., kind]) =
            (own.iter().all(|word| HOLLOW_VERBS.contains(&word.as_str())), served.as_slice())
            && !object.is_empty()
            && matches!(kind.as_str(), "list" | "create" | "update" | "delete" | "detail")
        {
            let (verb, object) = (kind.replace("detail", "show"), words::join(object));
            return words::capitalize(&format!(
                "{verb} {}",
                if kind == "list" { words::plural(&object) } else { object }
            ));
        }
    }
    if own.len() > 1 && own[0] == "handle" && is_verb(&own[1]) {
        own.remove(0);
    }
    let from_trigger = || trigger.map(title_of_trigger);
    let title = match own.as_slice() {
        [] => from_trigger(),
        [first, .., last]
            if is_route && HOLLOW_VERBS.contains(&first.as_str()) && last == "form" =>
        {
            from_trigger()
        }
        all if all.iter().all(|word| HOLLOW_VERBS.contains(&word.as_str()))
            && served.first().is_some_and(|verb| is_verb(verb) && served.len() > 1) =>
        {
            Some(served.clone())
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
        [.., last] if own.len() <= 2 && COMPLETE.contains(&last.as_str()) => Some(own.clone()),
        [first, ..]
            if !is_verb(first)
                && own.len() > 1
                && matches!(trigger, Some(Trigger::Route { method, .. }) if method == "ANY") =>
        {
            Some(own.clone())
        }
        [first, rest @ ..] if first == "on" && !rest.is_empty() => {
            Some(["handle".to_owned()].into_iter().chain(rest.iter().cloned()).collect())
        }
        [verb, rest @ ..]
            if is_verb(verb)
                && rest.iter().all(|word| {
                    matches!(word.as_str(), "all" | "one" | "by" | "id" | "many")
                        || word == "item" && !served.is_empty() && !mentions_items(trigger)
                }) =>
        {
            let object = Some(served.clone())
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
        [verb, ..]
            if is_verb(verb)
                && !(is_route && verb == "post")
                && !(own.len() == 2 && own[1] == "list") =>
        {
            Some(own.clone())
        }
        [noun @ .., verb]
            if is_route
                && is_verb(verb)
                && !noun.is_empty()
                && !HTTP_VERBS.contains(&verb.as_str())
                && ["list", "create", "update", "edit", "add", "remove"]
                    .contains(&verb.as_str()) =>
        {
            Some([verb.clone()].into_iter().chain(noun.iter().cloned()).collect())
        }
        _ => from_trigger().filter(|_| is_route || matches!(trigger, Some(Trigger::Other { .. }))),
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
    let title = words::join(&title.unwrap_or_else(fallback));
    words::capitalize(if title.is_empty() { "unnamed operation" } else { &title })
}

/// For a method whose name is a convention, and says nothing without its class.
fn title_of_method(
    program: &Program,
    function: Option<DeclRef>,
    class: Option<DeclRef>,
    own: &[String],
) -> Option<Vec<String>> {
    let file = program[function?.file].source.path.rsplit('/').next()?.split('.').next()?;
    let owner = class.map_or(file, |class| &program[class].name);
    let thing = Some(served_words(owner))
        .filter(|words| !words.is_empty())
        .unwrap_or_else(|| type_words(owner));
    let (verb, after) = match own.join("_").as_str() {
        "from" | "try_from" | "from_str" => ("create", None),
        "form_valid" => ("submit", Some("form")),
        "form_invalid" => ("refuse", Some("form")),
        only if HOLLOW_VERBS.contains(&only) && thing.first().is_some_and(|verb| is_verb(verb)) => {
            return None;
        }
        "execute" | "run" | "call" | "invoke" | "perform" | "do" => ("run", None),
        only if own.len() == 1
            && is_verb(only)
            && !COMPLETE.contains(&only)
            && !thing.contains(&own[0]) =>
        {
            (own[0].as_str(), None)
        }
        _ if own.len() == 2 && own[0] == "from" && class.is_some() => {
            return Some(
                ["create".to_owned()].into_iter().chain(thing).chain(own.to_vec()).collect(),
            );
        }
        _ => return None,
    };
    let thing = thing
        .into_iter()
        .filter(|word| !matches!(word.as_str(), "mod" | "index" | "lib" | "main" | "mixin"));
    let thing = words::singular(&thing.collect::<Vec<_>>().join(" "));
    let object = if verb == "list" { words::plural(&thing) } else { thing };
    Some(
        [verb]
            .into_iter()
            .chain(object.split_whitespace())
            .chain(after)
            .map(str::to_owned)
            .collect(),
    )
}

fn mentions_items(trigger: Option<&Trigger>) -> bool {
    !matches!(trigger, Some(Trigger::Route { path, .. }) if !path.to_lowercase().contains("item"))
}

fn fixed_segments(path: &str) -> Vec<&str> {
    let is_version = |segment: &str| {
        segment.strip_prefix('v').is_some_and(|digits| digits.chars().all(|c| c.is_ascii_digit()))
    };
    path.split('/')
        .filter(|segment| {
            segment.contains(char::is_alphabetic)
                && !segment.contains('{')
                && !matches!(*segment, "api" | "id")
                && !is_version(segment)
        })
        .collect()
}

fn resource_of(trigger: &Trigger) -> Option<Vec<String>> {
    let Trigger::Route { path, .. } = trigger else { return None };
    let mut segments = fixed_segments(path).into_iter().rev().map(words::split);
    segments.find(|words| words.first().is_some_and(|first| !is_verb(first) && first != "new"))
}

fn title_of_trigger(trigger: &Trigger) -> Vec<String> {
    let (method, path) = match trigger {
        Trigger::Route { method, path, .. } => (method.as_str(), path),
        Trigger::Other { name, .. } if name.contains(" *") => {
            return words::split("run scheduled job");
        }
        Trigger::Other { kind, name } => {
            let own = words::split(name.rsplit(['.', '/']).next().unwrap_or(name));
            let verb = match kind {
                _ if own.first().is_some_and(|verb| is_verb(verb)) => None,
                crate::entry::EntryKind::Graphql => Some("get"),
                crate::entry::EntryKind::Consumer => Some("handle"),
                crate::entry::EntryKind::Job | crate::entry::EntryKind::Cli => Some("run"),
                _ => None,
            };
            return verb.map(str::to_owned).into_iter().chain(own).collect();
        }
    };
    let segments = fixed_segments(path);
    let Some((last, before)) = segments.split_last() else {
        return vec!["serve".to_owned(), "root".to_owned()];
    };
    let (last, parent) = (
        words::split(last).join(" "),
        before.last().map(|parent| words::singular(&words::split(parent).join(" "))),
    );
    let ends_in_parameter = path.trim_end_matches('/').ends_with('}');
    let first_word = last.split(' ').next().unwrap_or("");
    let is_action = (is_verb(first_word) || COMPLETE.contains(&first_word))
        && (!words::is_plural(&last)
            || method != "GET" && last.contains(' ') && !NOUNS_TOO.contains(&first_word))
        && (method != "GET" || !ends_in_parameter && before.is_empty());
    let owner = parent.filter(|_| {
        path.contains(&format!("}}/{}", segments[segments.len() - 1]))
            || !words::is_plural(&last)
            || matches!(
                last.as_str(),
                "properties" | "stats" | "types" | "values" | "fields" | "items" | "statistics"
            )
    });
    let phrase = match (method, owner) {
        ("GET", Some(owner))
            if matches!(last.as_str(), "new" | "edit" | "find" | "create" | "add") =>
        {
            format!("show form to {} {owner}", last.replace("new", "create"))
        }
        ("POST", Some(owner)) if last == "new" => format!("create {owner}"),
        ("DELETE", Some(owner)) if is_action && is_verb(&format!("un{last}")) => {
            format!("un{last} {owner}")
        }
        ("DELETE", Some(owner)) if is_action => format!("undo {last} of {owner}"),
        (_, Some(owner)) if is_action && !last.contains(' ') && !COMPLETE.contains(&first_word) => {
            format!("{last} {owner}")
        }
        _ if is_action => last,
        (method, owner) => {
            let is_list = method == "GET" && !ends_in_parameter && words::is_plural(&last);
            let verb = match method {
                _ if is_list => "list",
                "GET" | "HEAD" => "get",
                "POST" if words::is_plural(&last) && !ends_in_parameter => "create",
                "POST" => "submit",
                "PUT" | "PATCH" => "update",
                "DELETE" => "delete",
                _ => "handle",
            };
            let object = if is_list || !ends_in_parameter && method != "POST" {
                last
            } else {
                words::singular(&last)
            };
            format!("{verb} {}{object}", owner.map_or_else(String::new, |owner| owner + " "))
        }
    };
    phrase.split(' ').map(str::to_owned).collect()
}

/// "cancel an order" for the title "Cancel order".
pub fn summary_sentence(title: &str) -> Option<String> {
    let (verb, object) = title.split_once(' ').unwrap_or((title, ""));
    let verb = verb.to_lowercase();
    let spelled = match verb.as_str() {
        "login" | "signin" => return Some("log a user in".to_owned()),
        "logout" | "signout" => return Some("log a user out".to_owned()),
        "signup" => return Some("sign a user up".to_owned()),
        "get" | "read" | "find" | "fetch" | "retrieve" => "return",
        verb if is_verb(verb) => verb,
        _ => return None,
    };
    let head = object
        .split(' ')
        .take_while(|word| !matches!(*word, "by" | "for" | "to" | "of" | "from" | "with" | "in"))
        .collect::<Vec<_>>()
        .join(" ");
    let is_bare = head.is_empty()
        || verb == "list"
        || ["all", "my", "own", "me", "up", "out", "and", "or", "as", "if", "on"]
            .iter()
            .any(|word| head.split(' ').next() == Some(word));
    let article = match () {
        _ if is_bare => head.clone(),
        _ if head == "root"
            || head == "health"
            || head.starts_with("current ")
            || head.starts_with("active ") =>
        {
            format!("the {head}")
        }
        _ => words::indefinite(&head),
    };
    Some(format!("{spelled} {article}{}", &object[head.len()..]).trim_end().to_owned())
}

/// A clause as a heading, if it is short enough.
pub fn scenario_title(clause: &str) -> Option<String> {
    let clause =
        clause.strip_prefix("the given ").or_else(|| clause.strip_prefix("the ")).unwrap_or(clause);
    (clause.chars().count() <= LONGEST_TITLE).then(|| words::capitalize(clause))
}
