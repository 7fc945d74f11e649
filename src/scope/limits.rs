//! What could not be discovered, and whether anything unread could change the result.

use super::Subject;
use crate::entry::Trigger;
use crate::group::is_export;
use crate::words::some_of;
use std::collections::BTreeMap;

const UNREAD_LANGUAGES: [(&str, &str); 18] = [
    ("C", "c"),
    ("C++", "cc cpp cxx"),
    ("C#", "cs"),
    ("Clojure", "clj cljs"),
    ("Dart", "dart"),
    ("Elixir", "ex"),
    ("Erlang", "erl"),
    ("F#", "fs"),
    ("Groovy", "groovy"),
    ("Haskell", "hs"),
    ("Kotlin", "kt"),
    ("Lua", "lua"),
    ("PHP", "php"),
    ("Ruby", "rb"),
    ("Scala", "scala"),
    ("Svelte", "svelte"),
    ("Swift", "swift"),
    ("Vue", "vue"),
];

/// Whether saturation is reached, and the limitations.
pub fn find(subject: Subject) -> (bool, Vec<String>) {
    let mut unread: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for path in subject.other_paths {
        let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
        if let Some((language, _)) =
            UNREAD_LANGUAGES.iter().find(|(_, known)| known.split(' ').any(|it| it == extension))
        {
            unread.entry(language).or_default().push(path);
        }
    }
    let mut limitations: Vec<String> = unread
        .iter()
        .map(|(language, paths)| format!("{language} is not read: {}.", some_of(paths, 2)))
        .collect();
    for gap in subject.gaps {
        let line = gap.line.map_or(String::new(), |line| format!(":{line}"));
        limitations.push(format!("Not analysed in full: {}{line} ({}).", gap.file, gap.reason));
    }
    let is_saturated = limitations.is_empty();
    let entries = &subject.entries.entries;
    let mut note = |what: &str, labels: Vec<String>| {
        limitations
            .extend((!labels.is_empty()).then(|| format!("{what}: {}.", some_of(&labels, 2))))
    };
    let unprefixed = entries
        .iter()
        .filter(|entry| matches!(entry.trigger, Trigger::Route { prefix_unknown: true, .. }));
    note(
        "A prefix that is known only at run time is missing from",
        unprefixed.map(|entry| entry.label()).collect(),
    );
    let unhandled = entries.iter().filter(|entry| entry.handler.is_none());
    note(
        "These have no handler in the project's source, so only their names place them",
        unhandled.map(|entry| entry.label()).collect(),
    );
    if entries.iter().all(is_export) {
        limitations.push(
            "No routes, commands, jobs or consumers were found, so the units follow \
             pages, folders and exports."
                .to_owned(),
        );
    }
    (is_saturated, limitations)
}
