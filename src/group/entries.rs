//! Gives each entry point its topic.

use super::modules::{Modules, file_stem};
use super::overrides::Overrides;
use super::prefixes::Prefixes;
use super::tags;
use super::topic::{self, Basis, Topic, is_noise, key_of, subject_words, words_of};
use crate::entry::{Entry, EntryKind, Trigger};
use crate::link::{DeclRef, FileId, Meaning, Program};
use crate::words::{is_plural, singular};
use std::collections::{BTreeMap, BTreeSet};

/// This many routes under one path are a resource of their own, whatever file they are in.
const WHOLE_RESOURCE: usize = 4;

/// An entry point with what grouping knows of it.
pub struct Placed<'a> {
    pub index: usize,
    pub entry: &'a Entry,
    /// The app that its unit belongs to: its own, or the server that its package is a part of.
    pub app: &'a str,
    /// The file of its handler.
    pub file: FileId,
    /// A route's fixed segments; for anything else, what its name is about.
    pub resources: Vec<Vec<String>>,
    /// The names around the handler, the innermost first: its class, its file, its folders.
    pub surroundings: Vec<&'a str>,
    pub topic: Topic,
    /// How many fixed segments were left out of `resources` because all routes share them.
    pub skipped: usize,
}

impl Placed<'_> {
    pub fn is_route(&self) -> bool {
        matches!(self.entry.trigger, Trigger::Route { .. })
    }

    /// Whether a path parameter stands before the resource at `depth`.
    pub fn has_parameter_before(&self, depth: usize) -> bool {
        let Trigger::Route { path, .. } = &self.entry.trigger else { return false };
        path.split_once('{')
            .is_some_and(|(fixed, _)| topic::resources(fixed).len() <= depth + self.skipped)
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

/// An entry point's app, label and handler file, as its block has them. The label alone is not
/// enough: two GraphQL schemas of one app may each have a field of the same name.
pub type Address<'a> = (&'a str, String, &'a str);

pub fn address_of<'a>(program: &'a Program, entry: &'a Entry) -> Address<'a> {
    let file = entry.handler.map_or(entry.file, |handler| handler.file);
    (&entry.app, entry.label(), &program[file].source.path)
}

/// Exports are left out: they go with their files.
pub fn place<'a>(
    program: &'a Program,
    entries: &'a [Entry],
    overrides: &Overrides,
    names: &Modules<'a>,
) -> Vec<Placed<'a>> {
    let prefixes = Prefixes::new(entries);
    let mut modules: BTreeMap<(FileId, Option<DeclRef>, &str), Vec<Placed>> = BTreeMap::new();
    for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| !is_export(entry)) {
        let own = entry.controller.or(match entry.view.as_ref().map(|view| &view.class) {
            Some(Meaning::Decl(class)) if !program.is_stub(class.file) => Some(*class),
            _ => None,
        });
        let class = own.or_else(|| program.class_of(entry.handler?));
        let file = own.or(entry.handler).map_or(entry.file, |handler| handler.file);
        let mut placed = describe(program, names, index, entry, file, class);
        prefixes.remove_from(&mut placed);
        // A class for each view, as in Django, is not a module.
        let class = class.filter(|class| is_controller(&program[*class].name));
        modules.entry((file, class, &entry.app)).or_default().push(placed);
    }
    let routers = tags::of_routers(program);
    let mut all = Vec::new();
    for mut module in modules.into_values() {
        by_module(&mut module);
        by_tag(program, &routers, &mut module);
        all.append(&mut module);
    }
    all.sort_by_key(|placed| placed.index);
    by_rpc_service(&mut all);
    super::services::join_packages(program, &mut all);
    join_features(&mut all);
    super::services::gather(program, names, &mut all);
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
    names: &Modules<'a>,
    index: usize,
    entry: &'a Entry,
    file: FileId,
    class: Option<DeclRef>,
) -> Placed<'a> {
    let class = class.map(|class| program[class].name.as_str()).filter(|name| is_controller(name));
    let mut surroundings: Vec<&str> = class.into_iter().collect();
    surroundings.push(file_stem(&program[file].source.path));
    surroundings.extend(names.folders_below_root(file));
    let (resources, topic) = match &entry.trigger {
        Trigger::Route { path, .. } => {
            let resources = topic::resources(path);
            let topic =
                topic::conventional(path, &resources).or_else(|| topic::path_topic(&resources));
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
    Placed { index, entry, app: &entry.app, file, resources, surroundings, topic, skipped: 0 }
}

fn main_noun(words: &[String]) -> &String {
    let starts_with_verb = words.len() > 1 && super::verbs::is_verb(&words[0]);
    &words[usize::from(starts_with_verb)]
}

/// Handlers that share a class or file share its name, in so far as their paths bear it out.
fn by_module(module: &mut [Placed]) {
    // Where files are named by the path, they are no second witness.
    if module[0].surroundings[0] == "route"
        && module[0].entry.file == module[0].file
        && module.iter().all(|it| it.resources == module[0].resources)
    {
        return;
    }
    // `settings/mail.ts` at `/settings/mail` is a page of the settings.
    if module.iter().all(is_in_section) {
        return;
    }
    let is_trusted = !module.iter().any(Placed::is_route)
        || module.iter().filter(|it| lacks_prefix(it)).count() * 4 > module.len();
    let names = || module[0].surroundings.iter().take(4);
    let borne_out =
        || names().find_map(|name| Topic::new(spoken_part(name, module), Basis::Module));
    let as_named = || {
        names().take(3).find_map(|name| {
            let mut words = subject_words(name);
            words.retain(|word| word != "query");
            Topic::new(words, Basis::Module)
        })
    };
    let named = if is_trusted { as_named().or_else(borne_out) } else { borne_out() };
    if let Some(topic) = named {
        let apart = resources_apart(module, &topic);
        let is_taken =
            |it: &&mut Placed| it.topic.basis > Basis::Module && !apart.contains(&it.topic.key);
        for placed in module.iter_mut().filter(is_taken) {
            placed.topic = topic.clone();
        }
    }
}

/// One file may serve several whole resources. Those that do not bear its name keep their own.
fn resources_apart(module: &[Placed], name: &Topic) -> Vec<String> {
    let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
    for placed in module.iter().filter(|it| it.is_route() && it.topic.basis == Basis::Path) {
        *sizes.entry(&placed.topic.key).or_default() += 1;
    }
    let is_named_so = |key: &str| format!("{key}-").starts_with(&format!("{}-", name.key));
    sizes.retain(|key, size| *size >= WHOLE_RESOURCE && !is_named_so(key) && *key != "home");
    let keys = sizes.into_keys().map(str::to_owned).collect::<Vec<_>>();
    if keys.len() > 1 { keys } else { Vec::new() }
}

/// Where a server has several gRPC services, each is a feature, with the routes of its gateway.
fn by_rpc_service(all: &mut [Placed]) {
    let mut services: BTreeMap<DeclRef, &str> = BTreeMap::new();
    let mut of_app: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for placed in all.iter().filter(|it| it.entry.framework == "grpc") {
        if let (Trigger::Other { name, .. }, Some(handler)) =
            (&placed.entry.trigger, placed.entry.handler)
            && let Some((service, _)) = name.rsplit_once('.')
        {
            services.insert(handler, service);
            of_app.entry(placed.app).or_default().insert(service);
        }
    }
    for placed in all.iter_mut().filter(|it| of_app.get(it.app).is_some_and(|it| it.len() > 1)) {
        let Some(service) = placed.entry.handler.and_then(|it| services.get(&it)) else { continue };
        let mut words = words_of(service);
        words.pop_if(|last| matches!(last.as_str(), "service" | "api"));
        placed.topic = Topic::new(words, Basis::Tag).unwrap_or_else(|| placed.topic.clone());
    }
}

/// Whether its path starts with the name of its handler's folder, and goes on with that of the
/// file.
fn is_in_section(placed: &Placed) -> bool {
    let Trigger::Route { path, .. } = &placed.entry.trigger else { return false };
    let fixed = topic::resources(path.split('{').next().unwrap_or(path));
    let ([section, part, ..], [file, folder, ..]) = (&fixed[..], &placed.surroundings[..]) else {
        return false;
    };
    key_of(section) == key_of(&words_of(folder))
        && key_of(part) == key_of(&subject_words(file))
        && !topic::is_area(&section[0])
}

/// `/create` and `/{id}` only make sense under a prefix that we did not see.
fn lacks_prefix(placed: &Placed) -> bool {
    let Trigger::Route { path, prefix_unknown, .. } = &placed.entry.trigger else { return false };
    let is_bare_verb =
        |words: &Vec<String>| matches!(words.as_slice(), [verb] if topic::is_plain_verb(verb));
    *prefix_unknown
        && (path.starts_with("/{") || placed.resources.first().is_some_and(is_bare_verb))
}

/// The words of a module's name that its paths have too. A controller keeps the words after them:
/// `SmsFlashSaleController` at `/flash` is "flash sale".
fn spoken_part(name: &str, module: &[Placed]) -> Vec<String> {
    let segments = || module.iter().flat_map(|it| &it.resources);
    let joined = singular(&subject_words(name).concat());
    if let Some(segment) = segments().find(|segment| singular(&segment.concat()) == joined) {
        return segment.clone();
    }
    let mut kept: Vec<String> = Vec::new();
    for word in words_of(name) {
        let stem = singular(&word);
        let mut uses = segments()
            .flat_map(|segment| segment.iter().map(move |said| (segment, said)))
            .filter(|(_, said)| singular(said) == stem)
            .peekable();
        // `/posts` and `/resourceCategory` show that a word is no verb or role here.
        let is_noun = |(segment, said): (&Vec<String>, &String)| {
            is_plural(said)
                || segment.len() > 1
                    && format!("-{}-", key_of(&words_of(name)))
                        .contains(&format!("-{}-", key_of(segment)))
        };
        let is_kept = match (is_noise(&word), uses.peek().is_some()) {
            (true, _) => {
                uses.filter(|it| is_noun(*it)).count() * 4 >= module.len()
                    || module.iter().all(|it| it.topic.key == stem)
            }
            (false, is_spoken) => is_spoken || !kept.is_empty() && is_controller(name),
        };
        if is_kept && !kept.contains(&word) {
            kept.push(word);
        }
    }
    kept
}

/// A route without a tag takes that of its router, else that of most others in its module.
fn by_tag(program: &Program, routers: &tags::OfRouters, module: &mut [Placed]) {
    let own: Vec<Option<&str>> =
        module.iter().map(|it| it.is_route().then(|| tags::of_entry(program, it.entry))?).collect();
    let distinct: BTreeSet<&str> = own.iter().flatten().copied().collect();
    let is_usual = distinct.len() == 1 && own.iter().flatten().count() * 2 >= own.len();
    let shared = distinct.first().copied().filter(|_| is_usual);
    let shared = routers.get(&module[0].file).copied().flatten().or(shared);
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
            .entry(placed.app)
            .or_default()
            .insert(placed.topic.key.clone(), placed.topic.clone());
    }
    for placed in all {
        let Some(pool) = placed.pool().filter(|_| !features.is_empty()) else { continue };
        let known = features.get(placed.app);
        let names = placed.surroundings.iter().take(3).map(|name| subject_words(name));
        let joined = names
            .chain(placed.resources.iter().cloned())
            .find_map(|words| longest_known(&words, |key| known?.get(key)));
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
