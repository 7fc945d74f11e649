//! Which freshly mined block each block of the specs is, whatever was renamed or moved.

use super::Spec;
use super::upgrade::lineage::{descends, shape};
use crate::analysis::{Codebase, Links};
use crate::model::{Block, BlockKind, Capability, Fingerprint, Gap};
use crate::spec::{Rule, RuleKind, SpecBlock, inert};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;

/// What a block is known by, spelled as a spec spells it. What is not known is empty.
pub struct Identity {
    pub kind: BlockKind,
    pub id: String,
    pub name: String,
    pub enforced: String,
    pub source: String,
    pub entries: Vec<String>,
    /// Sorted and distinct.
    pub prints: Vec<Fingerprint>,
}

/// A block of the specs.
pub struct Old<'a> {
    pub spec: usize,
    pub block: &'a SpecBlock,
    pub is: Identity,
    pub partner: Option<usize>,
}

/// A block of the code as it is now.
pub struct New<'a> {
    pub block: &'a Block,
    /// Where a first mining would put it.
    pub group: &'a Capability,
    pub links: &'a Links,
    pub is: Identity,
    pub partner: Option<usize>,
}

pub struct Pairing<'a> {
    pub specs: &'a [Spec],
    pub codebase: &'a Codebase,
    /// In the order of the specs and their blocks.
    pub old: Vec<Old<'a>>,
    pub new: Vec<New<'a>>,
    /// Entry points that left their block for another, as when two routes stop sharing a handler:
    /// the old block, the new one, and the entry point.
    pub handovers: Vec<(usize, usize, String)>,
}

#[derive(PartialEq, Eq, Hash)]
enum Clue<'a> {
    Id(&'a str),
    Name(String),
    Enforced(&'a str),
    Source(&'a str),
    /// The shape of an entry point.
    Entry(String),
    Prints(&'a [Fingerprint]),
}

impl Identity {
    fn of_old(block: &SpecBlock) -> Identity {
        let value = |key| block.head.value(key).unwrap_or_default().to_owned();
        Identity {
            kind: block.kind,
            id: value("id"),
            name: block.head.name.clone(),
            enforced: value("enforced"),
            source: value("source"),
            entries: block.head.values("entry").map(str::to_owned).collect(),
            prints: distinct(block.rules()),
        }
    }

    fn of_new(block: &Block) -> Identity {
        let invariant = block.rule.map(|print| Rule::new(RuleKind::Invariant, print));
        Identity {
            kind: block.kind,
            id: inert(&block.id),
            name: block.name.clone(),
            enforced: inert(&block.enforced),
            source: inert(&block.source),
            entries: block.entries.iter().map(|entry| inert(entry)).collect(),
            prints: distinct(block.scenarios.iter().map(Rule::of).chain(invariant)),
        }
    }

    fn clues(&self) -> impl Iterator<Item = Clue<'_>> {
        let entries = self.entries.iter().map(|entry| Clue::Entry(shape(entry)));
        let named =
            [Clue::Id(&self.id), Clue::Enforced(&self.enforced), Clue::Source(&self.source)];
        entries.chain(named).chain([Clue::Name(folded(&self.name)), Clue::Prints(&self.prints)])
    }

    pub fn has(&self, print: Fingerprint) -> bool {
        self.prints.binary_search(&print).is_ok()
    }

    fn exactly(&self) -> (&str, &str, &[String], &[Fingerprint], Option<&str>) {
        // Only an Invariant's id tells it from the others on the same line of defence.
        let id = (self.kind == BlockKind::Invariant).then_some(self.id.as_str());
        (&self.enforced, &self.source, &self.entries, &self.prints, id)
    }
}

fn distinct(rules: impl Iterator<Item = Rule>) -> Vec<Fingerprint> {
    let mut prints: Vec<_> = rules.map(|rule| rule.print).collect();
    prints.sort_unstable();
    prints.dedup();
    prints
}

/// No caller sees what a path's parameters are called.
pub fn is_same_entry(a: &str, b: &str) -> bool {
    fn fixed(entry: &str) -> impl Iterator<Item = &str> {
        entry.split('{').map(|piece| piece.split_once('}').map_or(piece, |(_, rest)| rest))
    }
    a == b || fixed(a).eq(fixed(b))
}

pub fn folded(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl<'a> Pairing<'a> {
    pub fn new(specs: &'a [Spec], codebase: &'a Codebase) -> Pairing<'a> {
        let mut old = Vec::new();
        for (spec, Spec { document, .. }) in specs.iter().enumerate() {
            let described = |block| Old { spec, block, is: Identity::of_old(block), partner: None };
            old.extend(document.blocks.iter().map(described));
        }
        let survey = &codebase.survey;
        let new = survey.blocks().zip(&survey.links).map(|((group, block), links)| New {
            block,
            group,
            links,
            is: Identity::of_new(block),
            partner: None,
        });
        let mut pairing = Pairing { specs, codebase, old, new: new.collect(), handovers: vec![] };
        pairing.join(pairing.untouched());
        let apps = pairing.apps();
        pairing.join(pairing.likely(&apps));
        pairing.handovers = pairing.handovers(&apps);
        pairing.handovers.extend(pairing.splits(&apps));
        pairing
    }

    /// Takes each pair in turn whose halves are both still free.
    fn join(&mut self, pairs: Vec<(usize, usize)>) {
        for (old, new) in pairs {
            if self.old[old].partner.is_none() && self.new[new].partner.is_none() {
                self.old[old].partner = Some(new);
                self.new[new].partner = Some(old);
            }
        }
    }

    fn untouched(&self) -> Vec<(usize, usize)> {
        let mut twins: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (at, new) in self.new.iter().enumerate().rev() {
            twins.entry(new.is.exactly()).or_default().push(at);
        }
        let twin = |(at, old): (usize, &Old)| {
            let key = twins.get_key_value(&old.is.exactly()).map(|(_, twins)| twins)?;
            let has_id = |new: &&usize| self.new[**new].is.id == old.is.id;
            Some((at, *key.iter().find(has_id).or(key.last())?))
        };
        self.old.iter().enumerate().filter_map(twin).collect()
    }

    /// The apps that each spec is known to be about. Two apps may declare the same route.
    pub fn apps(&self) -> Vec<FxHashSet<&'a str>> {
        let mut apps = vec![FxHashSet::default(); self.specs.len()];
        for old in &self.old {
            apps[old.spec].extend(old.partner.map(|new| self.new[new].block.app.as_str()));
        }
        apps
    }

    /// The likeliest pairs first.
    fn likely(&self, apps: &[FxHashSet<&str>]) -> Vec<(usize, usize)> {
        let mut index: FxHashMap<Clue, Vec<usize>> = FxHashMap::default();
        for (at, new) in self.new.iter().enumerate().filter(|(_, new)| new.partner.is_none()) {
            new.is.clues().for_each(|clue| index.entry(clue).or_default().push(at));
        }
        let mut scored = Vec::new();
        for (at, old) in self.old.iter().enumerate().filter(|(_, old)| old.partner.is_none()) {
            let mut candidates: Vec<usize> =
                old.is.clues().filter_map(|clue| index.get(&clue)).flatten().copied().collect();
            candidates.sort_unstable();
            candidates.dedup();
            for candidate in candidates {
                let score = self.likeness(old, &self.new[candidate], &apps[old.spec]);
                scored.extend(score.map(|score| (Reverse(score), at, candidate)));
            }
        }
        scored.sort_unstable();
        scored.into_iter().map(|(_, old, new)| (old, new)).collect()
    }

    /// None if they cannot be the same block.
    fn likeness(&self, old: &Old, new: &New, apps: &FxHashSet<&str>) -> Option<usize> {
        let (a, b) = (&old.is, &new.is);
        let is_in_app = is_in_app(old, new, apps);
        if a.kind != b.kind || !is_in_app && a.id != b.id && a.prints != b.prints {
            return None;
        }
        let (head, is_outdated) = (&old.block.head, old.block.is_outdated());
        let has_our_words =
            is_outdated && (head.was_named(&b.name) || head.was_written_as(&new.block.description));
        let (id, name) = (a.id == b.id, folded(&a.name) == folded(&b.name) || has_our_words);
        let (enforced, source) = (a.enforced == b.enforced, a.source == b.source);
        let is_served = |was: &String| {
            b.entries.iter().any(|now| is_same_entry(was, now) || is_outdated && descends(now, was))
        };
        let entry = is_in_app && a.entries.iter().any(is_served);
        let rules = !a.prints.is_empty() && a.prints == b.prints;
        let shared = a.prints.iter().filter(|print| b.has(**print)).count();
        let overlap = 100 * shared / a.prints.len().max(b.prints.len()).max(1);
        let is_inner = a.entries.is_empty() && b.entries.is_empty();
        let shares = |half: fn(&Fingerprint) -> u32| {
            a.prints.iter().any(|one| b.prints.iter().any(|other| half(one) == half(other)))
        };
        let is_requirement = a.kind == BlockKind::Requirement;
        let is_possible = match old.block.miner() {
            None if !old.block.has_anchors() => name,
            None => id || enforced || entry,
            Some(_) => {
                id || entry
                    || enforced && source && (is_requirement || name || shares(|p| p.outcome))
                    || rules && is_in_app && (is_inner || source || name)
                    || is_inner && is_requirement && source && shares(|print| print.condition)
                    || is_outdated && source && (enforced || name)
            }
        };
        let is_at_home = self.specs[old.spec].name == new.group.name;
        let weights = [
            (old.block.miner().is_some(), 25_600),
            (entry, 6400),
            (rules, 1600),
            (id, 1200),
            (enforced, 800),
            (source, 400),
            (name, 200),
            (is_at_home, 100),
        ];
        let score: usize = weights.iter().filter(|(holds, _)| *holds).map(|(_, w)| w).sum();
        is_possible.then_some(score + overlap)
    }

    fn handovers(&self, apps: &[FxHashSet<&str>]) -> Vec<(usize, usize, String)> {
        let mut unclaimed: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (at, new) in self.new.iter().enumerate() {
            let had = new.partner.map_or(&[][..], |old| &self.old[old].is.entries);
            for entry in new.is.entries.iter().filter(|entry| !had.contains(entry)) {
                unclaimed.entry(entry).or_default().push(at);
            }
        }
        let mut handovers = Vec::new();
        for (at, old) in self.old.iter().enumerate().filter(|(_, old)| old.block.miner().is_some())
        {
            let has = old.partner.map_or(&[][..], |new| &self.new[new].is.entries);
            for entry in old.is.entries.iter().filter(|entry| !has.contains(entry)) {
                let mut heirs = unclaimed.get(entry.as_str()).into_iter().flatten();
                let heir = heirs.find(|new| is_in_app(old, &self.new[**new], &apps[old.spec]));
                handovers.extend(heir.map(|new| (at, *new, entry.clone())));
            }
        }
        handovers
    }

    /// Handovers that only another revision of the miner makes: one block for any method, or for
    /// a function whose routes were misread, has become one for each.
    fn splits(&self, apps: &[FxHashSet<&str>]) -> Vec<(usize, usize, String)> {
        let mut outdated: FxHashMap<Clue, Vec<usize>> = FxHashMap::default();
        for (at, old) in self.old.iter().enumerate().filter(|(_, old)| old.block.is_outdated()) {
            for entry in &old.is.entries {
                outdated.entry(Clue::Entry(shape(entry))).or_default().push(at);
                outdated.entry(Clue::Enforced(&old.is.enforced)).or_default().push(at);
            }
        }
        let split = |(at, new): (usize, &New)| {
            let entry = new.is.entries.first()?;
            let those = |clue| outdated.get(&clue).into_iter().flatten().copied();
            let by_entry = those(Clue::Entry(shape(entry))).find(|old| {
                let old = &self.old[*old];
                is_in_app(old, new, &apps[old.spec])
                    && old.is.entries.iter().any(|was| descends(entry, was))
            });
            let by_function = || {
                let mut namesakes = those(Clue::Enforced(&new.is.enforced));
                namesakes.find(|old| self.old[*old].is.source == new.is.source)
            };
            Some((by_entry.or_else(by_function)?, at, entry.clone()))
        };
        let is_unclaimed = |(at, new): &(usize, &New)| {
            !outdated.is_empty()
                && new.partner.is_none()
                && self.handovers.iter().all(|h| h.1 != *at)
        };
        self.new.iter().enumerate().filter(is_unclaimed).filter_map(split).collect()
    }

    /// Whether `--max-files` left the block's file unread.
    pub fn is_deferred(&self, old: &Old) -> bool {
        let mut deferred = self.codebase.survey.capabilities.iter().flat_map(|c| &c.deferred);
        deferred.any(|file| is_in(&old.is.source, file))
    }

    /// A gap that may hide this block's code, and that was not there when its spec was mined.
    pub fn new_gap(&self, old: &Old) -> Option<&'a Gap> {
        let document = &self.specs[old.spec].document;
        let is_new = |gap: &&Gap| !document.is_uncertain_about(&gap.file);
        let is_cited = |gap: &&Gap| document.source_files().any(|file| is_in(file, &gap.file));
        let mut gaps = self.codebase.survey.gaps.iter();
        let own = gaps.clone().filter(|gap| is_in(&old.is.source, &gap.file)).find(is_new);
        own.or_else(|| gaps.find(|gap| is_cited(gap) && is_new(gap)))
    }
}

fn is_in_app(old: &Old, new: &New, apps: &FxHashSet<&str>) -> bool {
    apps.is_empty() || apps.contains(new.block.app.as_str()) || old.is.source == new.is.source
}

/// Whether `path` is `place` or lies below it.
pub fn is_in(path: &str, place: &str) -> bool {
    path.strip_prefix(place).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
