//! Evens out the units of a large API: a handler is not a unit, and neither is half the program.
//!
//! These are the only rules that look at sizes, so only here can a new route move others: when it
//! takes a group across one of the limits below.

use super::entries::{Placed, longest_known};
use super::topic::{Basis, Topic, is_area, is_noise, key_of, subject_words};
use super::verbs::is_verb;
use crate::words::is_plural;
use std::collections::BTreeMap;

const LARGE_API: usize = 50;
/// A group of fewer entry points joins a neighbour if it has one.
const VIABLE: usize = 3;
/// A group that only a path prefix holds together sheds its sub-resources past this size.
const CROWDED: usize = 20;
/// It must also hold this much of the API, unless it is a whole side of the product.
const CROWDED_PERCENT: usize = 25;
/// With fewer routes, what is only reached through another resource is a part of that.
const VIABLE_SUB_RESOURCE: usize = 5;
const LARGEST_PERCENT: usize = 40;

type Groups<'a> = BTreeMap<(&'a str, String), Vec<usize>>;

/// `written` gives the keys of the entities that an entry point writes.
pub fn balance(all: &mut [Placed], written: &dyn Fn(&Placed) -> Vec<String>) {
    if all.iter().filter(|it| it.is_api()).count() < LARGE_API {
        return;
    }
    join_parents(all);
    let total = route_count(all, 0..all.len());
    for ((_, key), members) in groups(all) {
        if is_area(&key) || members.len() * 100 > total * CROWDED_PERCENT {
            shed_sub_resources(all, members, 1);
        }
    }
    absorb_small(all, neighbour);
    absorb_small(all, |all, known, at| owner_of_writes(all, known, at, written));
    absorb_small(all, namesake);
    pool_strays(all);
    if is_fragmented(all) {
        absorb_small(all, file_mate);
    }
    if is_fragmented(all) {
        absorb_small(all, |_, _, _| Some(Topic::fixed("other-endpoints", Basis::Leftover)));
    }
    cap_largest(all);
}

fn groups<'a>(all: &[Placed<'a>]) -> Groups<'a> {
    let mut groups = Groups::new();
    for (at, placed) in all.iter().enumerate().filter(|(_, it)| it.is_api()) {
        groups.entry((placed.app, placed.topic.key.clone())).or_default().push(at);
    }
    groups
}

/// One route may be declared by two apps, or at two versions; it counts once.
fn route_count(all: &[Placed], members: impl Iterator<Item = usize>) -> usize {
    let routes = members.filter(|&at| all[at].is_route()).map(|at| all[at].entry.label());
    routes.collect::<std::collections::BTreeSet<_>>().len()
}

fn is_fragmented(all: &[Placed]) -> bool {
    let with_routes =
        groups(all).values().filter(|members| members.iter().any(|&at| all[at].is_route())).count();
    (LARGE_API..VIABLE * with_routes).contains(&route_count(all, 0..all.len()))
}

fn partition(
    members: &[usize],
    key: impl Fn(usize) -> Option<Vec<String>>,
) -> BTreeMap<String, (Vec<String>, Vec<usize>)> {
    let mut parts: BTreeMap<String, (Vec<String>, Vec<usize>)> = BTreeMap::new();
    for &at in members {
        if let Some(words) = key(at).filter(|words| !words.is_empty()) {
            parts.entry(key_of(&words)).or_insert_with(|| (words, Vec::new())).1.push(at);
        }
    }
    parts
}

/// A few routes that are named after their file, and lie under another unit's path, join that unit.
fn join_parents(all: &mut [Placed]) {
    let known = groups(all);
    for ((app, key), members) in known.iter().filter(|(_, it)| it.len() < VIABLE_SUB_RESOURCE) {
        let parent = |at: &usize| {
            let placed =
                Some(&all[*at]).filter(|it| it.is_route() && it.topic.basis == Basis::Module)?;
            let (_, above) = placed.resources.split_last()?;
            let above = above.iter().map(|it| key_of(it)).take_while(|it| it != key);
            let units = above.filter_map(|it| {
                known.get(&(*app, it)).filter(|it| it.len() >= VIABLE_SUB_RESOURCE)
            });
            units.last().map(|it| it[0]).filter(|it| !is_area(&all[*it].topic.key))
        };
        let first =
            parent(&members[0]).filter(|first| members.iter().all(|at| parent(at) == Some(*first)));
        let topic = first.map(|at| all[at].topic.clone());
        assign(all, members, topic);
    }
}

/// The group that is named after the one entity that an entry point writes.
fn owner_of_writes(
    all: &[Placed],
    known: &Groups,
    at: usize,
    written: &dyn Fn(&Placed) -> Vec<String>,
) -> Option<Topic> {
    let [only] = <[String; 1]>::try_from(written(&all[at])).ok()?;
    let members = known.get(&(all[at].app, only)).filter(|it| it.len() >= VIABLE)?;
    Some(all[members[0]].topic.clone())
}

fn shed_sub_resources(all: &mut [Placed], mut members: Vec<usize>, depth: usize) {
    if members.len() <= CROWDED {
        return;
    }
    members.retain(|&at| all[at].topic.basis == Basis::Path);
    let known = groups(all);
    for (key, (words, part)) in partition(&members, |at| all[at].resources.get(depth).cloned()) {
        let first = &all[part[0]];
        // `/admin/users` is not `/users`: it has another audience.
        let is_scoped = first.topic.words[0] == "admin";
        let is_known =
            !is_scoped && known.get(&(first.app, key)).is_some_and(|it| it.len() >= VIABLE);
        let is_noun = is_plural(&words.join(" "))
            || !is_verb(&words[0]) && !words.iter().all(|word| is_noise(word));
        // `/settings/mail` is a page of its section, where `/projects/{id}/keys` is a thing of its
        // own.
        let is_page = !is_scoped && part.iter().all(|&at| !all[at].has_parameter_before(depth));
        let is_viable = match is_page && is_section(first) {
            true => part.len() > CROWDED,
            false => {
                is_known || part.len() >= if is_scoped { VIABLE + 1 } else { VIABLE_SUB_RESOURCE }
            }
        };
        if is_noun && is_viable {
            let words = if is_scoped { [first.topic.words.clone(), words].concat() } else { words };
            assign(all, &part, Topic::new(words, Basis::Path));
            shed_sub_resources(all, part, depth + 1);
        }
    }
}

/// Whether the folder of its handler is named after the start of its path.
fn is_section(placed: &Placed) -> bool {
    let section = key_of(&placed.resources[0]);
    placed.surroundings.get(1).is_some_and(|folder| key_of(&subject_words(folder)) == section)
}

/// Lone entry points that share a file with several others become one group.
fn pool_strays(all: &mut [Placed]) {
    let mut by_file: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for ((app, _), members) in groups(all) {
        if let [only] = members[..]
            && all[only].topic.basis == Basis::Path
        {
            by_file.entry((app, all[only].file)).or_default().push(only);
        }
    }
    for strays in by_file.into_values().filter(|strays| strays.len() > VIABLE) {
        let by_file = Topic::new(subject_words(all[strays[0]].surroundings[0]), Basis::Leftover);
        let topic = by_file.unwrap_or_else(|| Topic::fixed("other-endpoints", Basis::Leftover));
        assign(all, &strays, Some(topic));
    }
}

fn assign(all: &mut [Placed], members: &[usize], topic: Option<Topic>) {
    if let Some(topic) = topic {
        members.iter().for_each(|&at| all[at].topic = topic.clone());
    }
}

/// Moves each small group to the topic that `target` finds for its first member.
fn absorb_small(all: &mut [Placed], target: impl Fn(&[Placed], &Groups, usize) -> Option<Topic>) {
    let mut known = groups(all);
    let keeps_tags = !is_fragmented(all);
    for name in known.keys().cloned().collect::<Vec<_>>() {
        let members = &known[&name];
        let strongest = members.iter().map(|&at| all[at].topic.basis).min();
        let is_fixed =
            strongest == Some(Basis::Configured) || (keeps_tags && strongest < Some(Basis::Module));
        if members.len() >= VIABLE || is_fixed {
            continue;
        }
        let members = known.remove(&name).unwrap_or_default();
        let topic = target(all, &known, members[0]);
        let key = topic.as_ref().map_or(name.1, |topic| topic.key.clone());
        assign(all, &members, topic);
        known.entry((name.0, key)).or_default().extend(members);
    }
}

/// The group that is named by the handler's folder, a segment of its path, or a part of its name.
fn neighbour(all: &[Placed], known: &Groups, at: usize) -> Option<Topic> {
    let placed = &all[at];
    let lookup = |key: &str| Some(all[known.get(&(placed.app, key.to_owned()))?[0]].topic.clone());
    let by_folder = || {
        placed.surroundings.iter().take(4).find_map(|name| lookup(&key_of(&subject_words(name))))
    };
    let by_path = || placed.resources.iter().rev().find_map(|words| lookup(&key_of(words)));
    by_folder().or_else(by_path).or_else(|| longest_known(&placed.topic.words, lookup))
}

/// The first word of its name, if another small group starts with that too.
fn namesake(all: &[Placed], known: &Groups, at: usize) -> Option<Topic> {
    let placed = &all[at];
    let first = Topic::new(placed.topic.words[..1].to_vec(), Basis::Path)?;
    let is_akin = |((app, key), members): (&(&str, String), &Vec<usize>)| {
        *app == placed.app
            && (*key == first.key
                || members.len() < VIABLE && key.split('-').next() == Some(&first.key))
    };
    known.iter().any(is_akin).then_some(first)
}

/// The largest group with a handler in the same file, else the folder's own.
fn file_mate(all: &[Placed], known: &Groups, at: usize) -> Option<Topic> {
    let placed = &all[at];
    let shares_file = |members: &&Vec<usize>| {
        members.iter().any(|&other| all[other].file == placed.file && all[other].app == placed.app)
    };
    let mate = known.values().filter(shares_file).max_by_key(|members| members.len());
    let folder = || {
        placed
            .surroundings
            .iter()
            .skip(1)
            .find_map(|name| Topic::new(subject_words(name), Basis::Leftover))
    };
    mate.map(|members| all[members[0]].topic.clone()).or_else(folder)
}

/// Takes the largest parts out of an oversized group: by path, then by file, then by method.
fn cap_largest(all: &mut [Placed]) {
    let total = route_count(all, 0..all.len());
    let is_oversized = |all: &[Placed], members: &[usize]| {
        total >= LARGE_API
            && route_count(all, members.iter().copied()) * 100 > total * LARGEST_PERCENT
    };
    for facet in [
        Facet::Segment(0),
        Facet::Segment(1),
        Facet::Segment(2),
        Facet::File,
        Facet::Segment(3),
        Facet::Method,
    ] {
        for mut members in groups(all).into_values() {
            if all[members[0]].topic.basis == Basis::Configured || !is_oversized(all, &members) {
                continue;
            }
            let whole = all[members[0]].topic.clone();
            let parts = partition(&members, |at| {
                facet.of(&all[at]).filter(|words| key_of(words) != whole.key)
            });
            let mut parts: Vec<_> = parts
                .into_values()
                .filter(|(_, part)| (VIABLE..members.len()).contains(&part.len()))
                .collect();
            parts.sort_by_key(|(_, part)| part.len());
            while is_oversized(all, &members)
                && let Some((words, part)) = parts.pop()
            {
                assign(all, &part, Topic::new([whole.words.clone(), words].concat(), Basis::Path));
                members.retain(|at| !part.contains(at));
            }
        }
    }
}

#[derive(Clone, Copy)]
enum Facet {
    Segment(usize),
    File,
    Method,
}

impl Facet {
    fn of(self, placed: &Placed) -> Option<Vec<String>> {
        match self {
            Facet::Segment(depth) => placed.resources.get(depth).cloned(),
            Facet::File => Some(subject_words(placed.surroundings[0])),
            Facet::Method => {
                let theme = match placed.entry.label().split(' ').next()? {
                    "GET" | "HEAD" => "reading",
                    "DELETE" => "removal",
                    "PUT" | "PATCH" => "editing",
                    _ => "actions",
                };
                Some(vec![theme.to_owned()])
            }
        }
    }
}
