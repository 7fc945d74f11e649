//! The start that nearly all of an app's paths share, such as the product's name. It names no
//! feature.

use super::entries::Placed;
use super::topic::{self, Basis};
use crate::entry::{Entry, Trigger};
use crate::words::{is_plural, ranked};
use std::collections::{BTreeMap, BTreeSet};

/// A prefix leads to at least this many different resources, each with more than one route.
const FEWEST_RESOURCES: usize = 3;
const LEAST_PERCENT: usize = 80;

/// The shared segments, by app.
pub struct Prefixes<'a>(BTreeMap<&'a str, Vec<Vec<String>>>);

impl<'a> Prefixes<'a> {
    pub fn new(entries: &'a [Entry]) -> Self {
        let mut paths: BTreeMap<&str, Vec<Vec<Vec<String>>>> = BTreeMap::new();
        for entry in entries {
            if let Trigger::Route { path, .. } = &entry.trigger {
                let fixed = topic::resources(path.split('{').next().unwrap_or(path));
                paths.entry(&entry.app).or_default().push(fixed);
            }
        }
        Prefixes(paths.into_iter().map(|(app, paths)| (app, shared_start(&paths))).collect())
    }

    pub fn remove_from(&self, placed: &mut Placed) {
        let Some(prefix) = self.0.get(placed.app).filter(|it| !it.is_empty()) else { return };
        if placed.topic.basis == Basis::Path
            && placed.is_route()
            && let Some(rest) = placed.resources.strip_prefix(&prefix[..])
            && let Some(topic) = topic::conventional("", rest).or_else(|| topic::path_topic(rest))
        {
            (placed.resources, placed.topic, placed.skipped) = (rest.to_vec(), topic, prefix.len());
        }
    }
}

fn shared_start(paths: &[Vec<Vec<String>>]) -> Vec<Vec<String>> {
    let (mut start, mut found): (Vec<Vec<String>>, _) = (Vec::new(), 0);
    loop {
        let next = || paths.iter().filter_map(|path| path.strip_prefix(&start[..])?.first());
        let mut seen = BTreeSet::new();
        let repeated: BTreeSet<_> =
            next().filter(|it| !seen.insert(*it) && !topic::is_plain_verb(&it[0])).collect();
        if repeated.len() >= FEWEST_RESOURCES {
            found = start.len();
        }
        // A plural is a resource, however much is under it.
        let is_shared = |segment: &&Vec<String>| {
            !is_plural(&segment.join(" "))
                && next().filter(|it| it == segment).count() * 100 >= paths.len() * LEAST_PERCENT
        };
        let Some(segment) = ranked(next()).into_iter().next().filter(is_shared).cloned() else {
            break;
        };
        start.push(segment);
    }
    start.truncate(found);
    start
}
