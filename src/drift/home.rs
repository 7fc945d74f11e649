//! Which spec a block belongs to when no spec has it yet. Existing specs are never regrouped.

use super::anchors::Anchors;
use super::pairing::{New, Pairing};
use super::upgrade::lineage::{descends, heirs_of_id};
use crate::config::Config;
use crate::model::BlockKind;
use crate::spec::{Document, OMITTED, omitted};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Spec(usize),
    /// In no capability that has been mined.
    Unmined,
    /// A person has described it in their own block, or asked to leave it out.
    Nowhere,
}

/// How much of the code the specs are meant to cover.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// What they were mined from, and what is new beside it.
    Adopted,
    /// All of it: what no spec has is new.
    Whole,
    /// As `Whole`, for specs that were made from all of another revision.
    Everything,
}

/// What the mined blocks of one spec are about.
#[derive(Default)]
struct Territory<'a> {
    files: FxHashSet<&'a str>,
    entities: FxHashSet<&'a str>,
    /// Each route's app and segments.
    paths: Vec<(&'a str, Vec<&'a str>)>,
    is_partial: bool,
}

/// For each of `pairing.new`.
pub fn homes(pairing: &Pairing, anchors: &Anchors, config: &Config) -> Vec<Home> {
    let partner_spec = |new: &New| new.partner.map(|old| Home::Spec(pairing.old[old].spec));
    if pairing.new.iter().all(|new| new.partner.is_some()) {
        return pairing.new.iter().filter_map(partner_spec).collect();
    }
    let territories = territories(pairing);
    let documents = || pairing.specs.iter().map(|spec| &spec.document);
    let unmined: FxHashSet<&str> = documents().flat_map(|document| document.unmined()).collect();
    let left_out = left_out(pairing, anchors);
    let adopted_groups: FxHashSet<&str> = pairing
        .new
        .iter()
        .filter(|new| new.partner.is_some())
        .map(|new| &*new.group.name)
        .collect();
    let passed_over = groups_passed_over_before(pairing);
    let home = |(at, new): (usize, &New)| {
        let handover = pairing.handovers.iter().find(|handover| handover.1 == at);
        if let Some(home) = partner_spec(new) {
            return home;
        } else if left_out.contains(&at) {
            return Home::Nowhere;
        } else if let Some((old, ..)) = handover {
            return Home::Spec(pairing.old[*old].spec);
        } else if unmined.contains(unmined_name(new))
            || passed_over.contains(&*new.group.name) && !adopted_groups.contains(&*new.group.name)
        {
            return Home::Unmined;
        } else if config.capabilities.contains_key(&new.group.name) {
            let pinned = pairing.specs.iter().position(|spec| spec.name == new.group.name);
            let is_mined = |spec: &usize| !territories[*spec].files.is_empty();
            return pinned.filter(is_mined).map_or(Home::Unmined, Home::Spec);
        }
        // A function with no entry point that was passed over may have been renamed since.
        let was_passed_over = |spec: &usize| {
            territories[*spec].is_partial
                && new.is.entries.is_empty()
                && !adopted_groups.contains(new.group.name.as_str())
        };
        let nearest = nearest(pairing, &territories, new).filter(|spec| !was_passed_over(spec));
        nearest.map_or(Home::Unmined, Home::Spec)
    };
    pairing.new.iter().enumerate().map(home).collect()
}

fn outdated_documents<'a>(pairing: &Pairing<'a>) -> impl Iterator<Item = &'a Document> {
    pairing.specs.iter().map(|spec| &spec.document).filter(|document| document.is_outdated())
}

/// What another revision listed as not chosen may be several blocks today, under other names.
fn groups_passed_over_before<'a>(pairing: &Pairing<'a>) -> FxHashSet<&'a str> {
    let listed: Vec<&str> = outdated_documents(pairing).flat_map(Document::unmined).collect();
    let is_listed = |new: &&New| {
        listed
            .iter()
            .any(|was| *was == new.is.id || new.is.entries.iter().any(|now| descends(now, was)))
    };
    pairing.new.iter().filter(is_listed).map(|new| new.group.name.as_str()).collect()
}

/// How a block is listed as not chosen.
pub fn unmined_name<'a>(new: &'a New) -> &'a str {
    new.is.entries.first().unwrap_or(&new.is.id)
}

fn territories<'a>(pairing: &'a Pairing) -> Vec<Territory<'a>> {
    let mut territories: Vec<Territory> =
        pairing.specs.iter().map(|_| Default::default()).collect();
    for (territory, spec) in territories.iter_mut().zip(pairing.specs) {
        territory.is_partial = spec.document.unmined().next().is_some();
    }
    for old in pairing.old.iter().filter(|old| old.block.miner().is_some()) {
        let territory = &mut territories[old.spec];
        let now = old.partner.map(|new| pairing.new[new].block);
        territory.files.insert(&old.is.source);
        territory.files.extend(now.iter().flat_map(|now| [&*now.source, &now.handler_file]));
        territory.entities.extend(now.iter().flat_map(|now| &now.entities).map(String::as_str));
        let app = now.map_or("", |now| &now.app);
        territory.paths.extend(old.is.entries.iter().map(|entry| (app, segments(entry))));
    }
    territories
}

fn nearest(pairing: &Pairing, territories: &[Territory], new: &New) -> Option<usize> {
    let block = new.block;
    let routes: Vec<Vec<&str>> = new.is.entries.iter().map(|entry| segments(entry)).collect();
    let claim = |(at, territory): (usize, &Territory)| {
        let has_file = territory.files.contains(block.handler_file.as_str());
        let of_app = territory.paths.iter().filter(|(app, _)| app.is_empty() || *app == block.app);
        let shared = of_app.flat_map(|(_, path)| routes.iter().map(|own| shared_prefix(path, own)));
        let prefix = shared.max().unwrap_or(0);
        let has_entity = block.kind == BlockKind::Invariant
            && block.entities.first().is_some_and(|e| territory.entities.contains(e.as_str()));
        let is_its_group = pairing.specs[at].name == new.group.name;
        let is_claimed = has_file || prefix > 0 || has_entity;
        is_claimed.then_some((has_file, prefix, is_its_group, has_entity, Reverse(at)))
    };
    territories.iter().enumerate().filter_map(claim).max().map(|claim| claim.4.0)
}

/// A route's path past `/api/vN`; nothing for other entry points.
fn segments(entry: &str) -> Vec<&str> {
    let path = entry.split_once(" /").map_or("", |(_, path)| path);
    let is_version = |s: &str| s.strip_prefix('v').is_some_and(|n| n.starts_with(char::is_numeric));
    let named = path.split('/').filter(|segment| !segment.is_empty());
    named.skip_while(|segment| *segment == "api" || is_version(segment)).collect()
}

/// Parameters match each other, but a prefix needs a word to count.
fn shared_prefix(a: &[&str], b: &[&str]) -> usize {
    let is_parameter = |segment: &str| segment.starts_with('{');
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b || is_parameter(a) && is_parameter(b));
    shared.filter(|(a, _)| !is_parameter(a)).count()
}

/// The unpaired blocks that an `omitted` comment names, or that a hand-written block anchors.
fn left_out(pairing: &Pairing, anchors: &Anchors) -> FxHashSet<usize> {
    let mut names: FxHashSet<&str> =
        pairing.old.iter().flat_map(|old| old.block.omitted()).collect();
    for spec in pairing.specs {
        names.extend(spec.document.loose_items().flat_map(|i| omitted(std::slice::from_ref(i))));
    }
    let mut anchored: FxHashMap<&str, Vec<_>> = FxHashMap::default();
    for old in pairing.old.iter().filter(|old| old.block.miner().is_none()) {
        names.extend(old.is.entries.iter().map(String::as_str));
        for symbol in anchors.symbols(&old.is.enforced) {
            anchored.entry(anchors.path_of(symbol)).or_default().push((old.is.kind, symbol));
        }
    }
    let is_left_out = |new: &New| {
        let files = [&new.block.source, &new.block.handler_file];
        let mut near = files.into_iter().filter_map(|file| anchored.get(file.as_str())).flatten();
        new.is.entries.iter().chain([&new.is.id]).any(|name| names.contains(name.as_str()))
            || near.any(|(kind, symbol)| {
                let is_enforcer = |own: &&_| std::ptr::eq(*own, *symbol);
                *kind == new.is.kind
                    && (new.block.evidence.iter().any(|evidence| anchors.holds(symbol, evidence))
                        || anchors.symbols(&new.is.enforced).iter().any(is_enforcer))
            })
    };
    let unpaired = pairing.new.iter().enumerate().filter(|(_, new)| new.partner.is_none());
    let comments = outdated_documents(pairing).flat_map(|document| document.values(OMITTED));
    let old_ids = comments.filter_map(|comment| Some(comment.split_once('|')?.0.trim()));
    let renamed = old_ids.flat_map(|id| heirs_of_id(id, pairing, anchors));
    unpaired.filter(|(_, new)| is_left_out(new)).map(|(at, _)| at).chain(renamed).collect()
}
