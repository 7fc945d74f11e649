//! Titles from an entry point alone: its method and path, or its name.

use super::COMPLETE;
use crate::entry::{EntryKind, Trigger};
use crate::summary::vocabulary::is_verb;
use crate::words;

/// Verbs that, at the start of a plural, are more often nouns: `report-templates`.
pub const NOUNS_TOO: &[&str] = &[
    "book", "build", "call", "change", "charge", "check", "claim", "download", "export", "filter",
    "import", "index", "invite", "issue", "link", "list", "log", "login", "merge", "pay", "post",
    "push", "query", "queue", "rate", "record", "refresh", "release", "report", "request",
    "review", "scan", "schedule", "search", "share", "store", "sync", "tag", "test", "track",
    "transfer", "upload", "view", "vote", "watch",
];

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

pub fn resource_of(trigger: &Trigger) -> Option<Vec<String>> {
    let Trigger::Route { path, .. } = trigger else { return None };
    let mut segments = fixed_segments(path).into_iter().rev().map(words::split);
    segments.find(|words| words.first().is_some_and(|first| !is_verb(first) && first != "new"))
}

pub fn title_of_trigger(trigger: &Trigger) -> Vec<String> {
    let (method, path) = match trigger {
        Trigger::Route { method, path, .. } => (method.as_str(), path),
        Trigger::Other { name, .. } if name.contains(" *") => {
            return words::split("run scheduled job");
        }
        Trigger::Other { kind, name } => {
            let own = words::split(name.rsplit(['.', '/']).next().unwrap_or(name));
            let verb = match kind {
                _ if own.first().is_some_and(|verb| is_verb(verb)) => None,
                EntryKind::Graphql => Some("get"),
                EntryKind::Consumer => Some("handle"),
                EntryKind::Job | EntryKind::Cli => Some("run"),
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
        && (method != "GET" || !ends_in_parameter && before.is_empty())
        && !(ends_in_parameter && method != "POST" && NOUNS_TOO.contains(&first_word))
        // Alone in a path, these are the thing and not the act.
        && !(before.is_empty() && matches!(&*last, "issue" | "report" | "request" | "review"));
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
