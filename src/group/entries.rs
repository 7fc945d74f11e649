//! Gives each entry point its topic.

use super::modules::{file_stem, folders_within};
use super::overrides::Overrides;
use super::tags;
use super::topic::{self, Basis, Topic, is_noise, key_of, subject_words, words_of};
use crate::entry::{Entry, EntryKind, Trigger};
use crate::link::{DeclRef, FileId, Program};
use crate::words::{is_plural, singular};
use std::collections::{BTreeMap, BTreeSet};

/// An entry point with what grouping knows of it.
pub struct Placed<'a> {
    pub index: usize,
    pub entry: &'a Entry,
    /// The file of its handler.
    pub file: FileId,
    /// A route's fixed segments; for anything else, what its name is about.
    pub resources: Vec<Vec<String>>,
    /// The names around the handler, the innermost first: its class, its file, its folders.
    pub surroundings: Vec<&'a str>,
    pub topic: Topic,
}

impl Placed<'_> {
    pub fn is_route(&self) -> bool {
        matches!(self.entry.trigger, Trigger::Route { .. })
    }

    /// Routes, GraphQL fields and RPCs make features; the rest join one where they can.
    pub fn is_api(&self) -> bool {
        self.pool().is_none()
    }

    fn pool(&self) -> Option<&'static str> {
        match self.entry.trigger {
            Trigger::Other { kind: EntryKind::Cli, .. } => Some("command-line"),
            Trigger::Other { kind: EntryKind::Job, .. } => Some("background-jobs"),
            Trigger::Other { kind: EntryKind::Consumer, .. } => Some("event-handling"),
            _ => None,
        }
    }
}

pub fn is_export(entry: &Entry) -> bool {
    matches!(entry.trigger, Trigger::Other { kind: EntryKind::Export, .. })
}

/// Exports are left out: they go with their files.
pub fn place<'a>(
    program: &'a Program,
    entries: &'a [Entry],
    overrides: &Overrides,
) -> Vec<Placed<'a>> {
    let mut modules: BTreeMap<(FileId, Option<DeclRef>, &str), Vec<Placed>> = BTreeMap::new();
    for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| !is_export(entry)) {
        let class = entry.controller.or_else(|| program.class_of(entry.handler?));
        let file = entry.controller.or(entry.handler).map_or(entry.file, |handler| handler.file);
        let placed = describe(program, index, entry, file, class);
        // A class for each view, as in Django, is not a module.
        let class = class.filter(|class| is_controller(&program[*class].name));
        modules.entry((file, class, &entry.app)).or_default().push(placed);
    }
    let mut all = Vec::new();
    for mut module in modules.into_values() {
        by_module(&mut module);
        by_tag(program, &mut module);
        all.append(&mut module);
    }
    all.sort_by_key(|placed| placed.index);
    join_features(&mut all);
    for placed in &mut all {
        let by_route = match &placed.entry.trigger {
            Trigger::Route { path, .. } => overrides.of_route(path),
            Trigger::Other { .. } => None,
        };
        if let Some(name) =
            by_route.or_else(|| overrides.of_file(&program[placed.file].source.path))
        {
            placed.topic = Topic::fixed(name, Basis::Configured);
        }
    }
    all
}

fn is_controller(class: &str) -> bool {
    ["Controller", "Resource", "Resolver", "ViewSet"].iter().any(|role| class.ends_with(role))
}

/// Its topic is, for now, that of its path or name.
fn describe<'a>(
    program: &'a Program,
    index: usize,
    entry: &'a Entry,
    file: FileId,
    class: Option<DeclRef>,
) -> Placed<'a> {
    let class = class.map(|class| program[class].name.as_str()).filter(|name| is_controller(name));
    let mut surroundings: Vec<&str> = class.into_iter().collect();
    surroundings.push(file_stem(&program[file].source.path));
    surroundings.extend(folders_within(program, file).rev());
    let (resources, topic) = match &entry.trigger {
        Trigger::Route { path, .. } => {
            let resources = topic::resources(path);
            let topic = match topic::is_probe(path, &resources) {
                true => Some(Topic::fixed("service-status", Basis::Tag)),
                false => topic::path_topic(&resources),
            };
            (resources, topic.unwrap_or_else(|| Topic::fixed("home", Basis::Path)))
        }
        Trigger::Other { kind, name } => {
            let resources: Vec<Vec<String>> = name
                .split(['.', '/', ':', ' '])
                .map(subject_words)
                .filter(|words| !words.is_empty())
                .collect();
            let noun = resources.first().map(|words| vec![main_noun(words).clone()]);
            let topic = noun.and_then(|words| Topic::new(words, Basis::Path));
            (resources, topic.unwrap_or_else(|| Topic::fixed(kind.name(), Basis::Leftover)))
        }
    };
    Placed { index, entry, file, resources, surroundings, topic }
}

fn main_noun(words: &[String]) -> &String {
    let starts_with_verb = words.len() > 1 && super::summary::is_verb(&words[0]);
    &words[usize::from(starts_with_verb)]
}

/// Handlers that share a class or file share its name, in so far as their paths bear it out.
fn by_module(module: &mut [Placed]) {
    let spoken: BTreeSet<&String> =
        module.iter().flat_map(|it| it.resources.iter().flatten()).collect();
    let has_routes = module.iter().any(Placed::is_route);
    let spelled = |word: &String| spoken.iter().rfind(|said| singular(said) == singular(word));
    let is_subject = |word: &String| match spelled(word) {
        // `/posts` and `/services` show that the word is no role or verb here.
        Some(said) => {
            !is_noise(word)
                || is_plural(said)
                || module.iter().all(|it| it.topic.key == singular(word))
        }
        None => !has_routes && !is_noise(word) && word != "query",
    };
    let depth = if has_routes { 4 } else { 3 };
    let named = module[0].surroundings.iter().take(depth).find_map(|name| {
        let words = words_of(name);
        let joined = words.iter().filter(|word| !is_noise(word)).cloned().collect::<String>();
        let run_together = module
            .iter()
            .flat_map(|it| &it.resources)
            .find(|segment| singular(&segment.concat()) == singular(&joined));
        let words =
            run_together.cloned().unwrap_or_else(|| words.into_iter().filter(is_subject).collect());
        Topic::new(words, Basis::Module)
    });
    if let Some(topic) = named {
        module
            .iter_mut()
            .filter(|it| it.topic.basis > Basis::Module)
            .for_each(|it| it.topic = topic.clone());
    }
}

/// A route without a tag takes that of the others in its module, if they agree.
fn by_tag(program: &Program, module: &mut [Placed]) {
    let own: Vec<Option<&str>> =
        module.iter().map(|it| it.is_route().then(|| tags::of_entry(program, it.entry))?).collect();
    let distinct: BTreeSet<&str> = own.iter().flatten().copied().collect();
    let shared = distinct.first().copied().filter(|_| distinct.len() == 1);
    let shared = tags::of_router(program, module[0].file).or(shared);
    for (placed, tag) in module.iter_mut().zip(own) {
        // A tag that only repeats the name of the class adds nothing.
        let Some(tag) = tag.or(shared).filter(|tag| !is_controller(tag)) else { continue };
        let mut words = words_of(tag);
        while words.len() > 1
            && words.last().is_some_and(|last| {
                matches!(
                    singular(last).as_str(),
                    "api" | "controller" | "endpoint" | "route" | "crud"
                )
            })
        {
            words.pop();
        }
        if let Some(topic) = Topic::new(words, Basis::Tag).filter(|topic| topic.words.len() <= 4) {
            placed.topic = topic;
        }
    }
}

/// A job, consumer or command joins the feature that it names, else the others of its kind.
fn join_features(all: &mut [Placed]) {
    let mut features: BTreeMap<&str, BTreeMap<String, Topic>> = BTreeMap::new();
    for placed in all.iter().filter(|it| it.is_api()) {
        features
            .entry(&placed.entry.app)
            .or_default()
            .insert(placed.topic.key.clone(), placed.topic.clone());
    }
    for placed in all {
        let (Some(pool), Some(known)) = (placed.pool(), features.get(placed.entry.app.as_str()))
        else {
            continue;
        };
        let names = placed.surroundings.iter().take(3).map(|name| subject_words(name));
        let joined = names
            .chain(placed.resources.iter().cloned())
            .find_map(|words| longest_known(&words, |key| known.get(key)));
        placed.topic = match joined {
            Some(topic) => Topic { basis: Basis::Module, ..topic.clone() },
            None => Topic::fixed(pool, Basis::Leftover),
        };
    }
}

/// What `lookup` gives for the longest run of `words` that it knows, the earliest of equals.
pub fn longest_known<T>(words: &[String], lookup: impl Fn(&str) -> Option<T>) -> Option<T> {
    (1..=words.len().min(4))
        .rev()
        .find_map(|length| words.windows(length).find_map(|run| lookup(&key_of(run))))
}
