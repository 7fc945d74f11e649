//! Mining into specs, for the first time or again. Where nothing changed, no byte does.

use super::anchors::Anchors;
use super::editor::Editor;
use super::home::{Home, homes, unmined_name};
use super::pairing::{New, Old, Pairing};
use super::upgrade::{Witnesses, upgrade};
use super::{Finding, Spec};
use crate::analysis::Codebase;
use crate::config::Config;
use crate::model::{Block, BlockKind, Capability, Gap};
use crate::spec::{self, Document, Layout, Stamp, inert, source_files};
use crate::words::code;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};

/// Where every block of the code goes, given the specs that exist.
pub struct Plan<'a> {
    pub(super) pairing: Pairing<'a>,
    pub(super) anchors: Anchors<'a>,
    config: &'a Config,
    /// Each capability's blocks, as positions in `pairing.new`. Every spec has a key.
    members: BTreeMap<&'a str, Vec<usize>>,
    /// For each of `pairing.new`.
    pub(super) ids: Vec<String>,
    homes: Vec<Home>,
    pub(super) witnesses: Witnesses<'a>,
}

pub struct Request<'a> {
    pub chosen: &'a [&'a str],
    /// For new files; the others keep theirs.
    pub layout: Layout,
    pub stamp: &'a Stamp,
    /// Whether to make only such edits as an OpenSpec delta can express.
    pub is_for_delta: bool,
}

pub struct Rewrite {
    pub name: String,
    pub document: Document,
    pub is_new: bool,
    pub has_changed: bool,
    /// Why some blocks were left as they are.
    pub warnings: Vec<String>,
    /// What another revision of the miner wrote and could not be paired, or only in doubt.
    pub remarks: Vec<String>,
}

#[derive(Default)]
pub(super) struct Concerned<'a> {
    pub capabilities: Vec<&'a str>,
    pub ids: FxHashSet<&'a str>,
}

impl<'a> Plan<'a> {
    pub fn new(specs: &'a [Spec], codebase: &'a Codebase, config: &'a Config) -> Plan<'a> {
        let pairing = Pairing::new(specs, codebase);
        let anchors = Anchors::new(codebase);
        let homes = homes(&pairing, &anchors, config);
        let members = members(&pairing, &homes);
        let ids = ids(&pairing);
        Plan { pairing, anchors, config, members, ids, homes, witnesses: Witnesses::new(specs) }
    }

    /// The capabilities that have a spec or would get one, by name, each with its blocks.
    pub fn capabilities(&self) -> impl Iterator<Item = (&'a str, Vec<&'a Block>)> {
        let blocks =
            |members: &[usize]| members.iter().map(|at| self.pairing.new[*at].block).collect();
        self.members.iter().map(move |(name, members)| (*name, blocks(members)))
    }

    /// The capability of this name, and the parts that it was split into.
    pub fn select(&self, name: &str) -> Vec<&'a str> {
        let is_part = |at: &usize| self.pairing.new[*at].group.part_of.as_deref() == Some(name);
        let chosen =
            self.members.iter().filter(|(own, all)| **own == name || all.iter().any(is_part));
        chosen.map(|(own, _)| *own).collect()
    }

    /// The blocks that findings against other specs are about, as these specs know them.
    pub(super) fn concerning(&self, findings: &[Finding]) -> Concerned<'_> {
        let subjects = || findings.iter().flat_map(Finding::affected);
        let ids: FxHashSet<&str> = subjects().flat_map(|s| s.id_now.as_deref()).collect();
        let mut concerned = Concerned::default();
        for (name, members) in &self.members {
            let touched = members.iter().filter(|at| ids.contains(&*self.pairing.new[**at].is.id));
            let touched: Vec<&str> = touched.map(|at| self.ids[*at].as_str()).collect();
            let has_lost_one = self.pairing.old.iter().any(|old| {
                old.partner.is_none()
                    && old.block.miner().is_some()
                    && self.pairing.specs[old.spec].name == *name
            });
            if has_lost_one || !touched.is_empty() {
                concerned.capabilities.push(name);
                concerned.ids.extend(touched);
            }
        }
        concerned
    }

    /// A capability as data, with the ids and names that its spec has.
    pub fn model(&self, name: &str) -> Capability {
        let members = &self.members[name];
        let name_of = |at: usize| {
            let new = &self.pairing.new[at];
            new.partner.map_or(&new.is.name, |old| &self.pairing.old[old].is.name).clone()
        };
        let named = |links: &[usize]| {
            links.iter().filter(|at| members.contains(at)).map(|at| name_of(*at)).collect()
        };
        let block = |at: &usize| {
            let New { block, links, .. } = self.pairing.new[*at];
            let (depends_on, triggers) = (named(&links.depends_on), named(&links.triggers));
            let (id, name) = (self.ids[*at].clone(), name_of(*at));
            Block { id, name, depends_on, triggers, ..block.clone() }
        };
        Capability {
            name: name.to_owned(),
            part_of: None,
            description: String::new(),
            purpose: String::new(),
            blocks: members.iter().map(block).collect(),
            uncertainties: self.uncertainties(name),
            deferred: self.deferred(name).to_vec(),
        }
    }

    /// The chosen specs, but for those that are malformed.
    pub fn rewrite(&self, request: &Request) -> Vec<Rewrite> {
        let rewrites = request.chosen.par_iter().filter_map(|name| self.rewrite_one(name, request));
        let mut rewrites: Vec<Rewrite> = rewrites.collect();
        self.record_unmined(&mut rewrites, request);
        rewrites
    }

    fn rewrite_one(&self, name: &str, request: &Request) -> Option<Rewrite> {
        let existing = self.pairing.specs.iter().position(|spec| spec.name == name);
        let before = existing.map(|at| &self.pairing.specs[at].document);
        if before.is_some_and(|document| !document.faults.is_empty()) {
            return None;
        }
        let fresh = || Some(spec::empty(self.group(name)?, request.layout, request.stamp));
        let mut document = before.cloned().or_else(fresh)?;
        let is_flat = match document.blocks.is_empty() {
            true => request.layout == Layout::Flat,
            false => document.is_flat(),
        };
        let is_own = |at: &usize| Some(self.pairing.old[*at].spec) == existing;
        let own: Vec<usize> = (0..self.pairing.old.len()).filter(is_own).collect();
        let upgrade = upgrade(&mut document, &own, &self.members[name], self, request);
        let mut editor = Editor { plan: self, request, document, upgrade, warnings: Vec::new() };
        let olds: Vec<&Old> = own.iter().map(|at| &self.pairing.old[*at]).collect();
        editor.revise_blocks(&olds);
        editor.add_blocks(&self.members[name], &olds, is_flat);
        let Editor { mut document, warnings, upgrade, .. } = editor;
        if document.blocks.iter().any(|block| block.miner().is_some()) {
            document.set_deferred(self.deferred(name), self.pairing.codebase.survey.max_files);
        }
        let files = source_files(self.members[name].iter().map(|at| self.pairing.new[*at].block));
        let has_new_gap = warnings.is_empty()
            && document.blocks.iter().any(|block| block.miner().is_some())
            && self.gaps_touching(&files).any(|gap| !document.is_uncertain_about(&gap.file));
        let has_changed =
            has_new_gap || before.is_none_or(|b| b.to_string() != document.to_string());
        if has_changed {
            self.set_links(&mut document, &self.members[name]);
        }
        // The header and notes of a spec with unreadable code are what says that the gap is new.
        if has_changed && warnings.is_empty() {
            document.set_uncertainties(&self.uncertainties(name));
            document.set_mined(request.stamp, &files, before.is_none_or(Document::is_outdated));
        }
        let is_new = before.is_none();
        let (name, remarks) = (name.to_owned(), upgrade.remarks);
        Some(Rewrite { name, document, is_new, has_changed, warnings, remarks })
    }

    fn group(&self, name: &str) -> Option<&'a Capability> {
        self.pairing.codebase.survey.capabilities.iter().find(|group| group.name == name)
    }

    fn deferred(&self, name: &str) -> &'a [String] {
        let of_member = || Some(self.pairing.new[*self.members[name].first()?].group);
        self.group(name).or_else(of_member).map_or(&[], |group| &group.deferred)
    }

    /// Those of its blocks, those of its group as a whole, and the gaps in its files.
    fn uncertainties(&self, name: &str) -> Vec<String> {
        let blocks = || self.members[name].iter().map(|at| self.pairing.new[*at].block);
        let own: FxHashSet<&String> = blocks().flat_map(|block| &block.uncertainties).collect();
        let mut texts: Vec<String> = Vec::new();
        if let Some(group) = self.group(name) {
            let of_blocks: FxHashSet<_> =
                group.blocks.iter().flat_map(|b| &b.uncertainties).collect();
            let applies = |text: &&String| own.contains(text) || !of_blocks.contains(text);
            texts.extend(group.uncertainties.iter().filter(applies).cloned());
        }
        texts.extend(blocks().flat_map(|block| &block.uncertainties).cloned());
        let files = source_files(blocks());
        for gap in self.gaps_touching(&files) {
            if !texts.iter().any(|text| text.contains(&gap.file)) {
                texts.push(format!(
                    "{} was not read in full: {}",
                    code(&gap.file),
                    inert(&gap.reason)
                ));
            }
        }
        let mut seen = FxHashSet::default();
        texts.retain(|text| seen.insert(text.clone()));
        texts
    }

    fn gaps_touching(&self, files: &BTreeSet<&str>) -> impl Iterator<Item = &Gap> {
        let survey = &self.pairing.codebase.survey;
        let hazards = survey.hazards.iter().filter(|it| files.iter().any(|file| it.reaches(file)));
        let own = survey.gaps.iter().filter(|gap| files.contains(&*gap.file));
        own.chain(hazards.map(|hazard| &hazard.gap))
    }

    /// Whether mining may have written this in a list of links: a person's own words stay.
    fn is_our_link(&self, item: &str) -> bool {
        let mut mined = self.pairing.old.iter().filter(|old| old.block.miner().is_some());
        mined.any(|old| {
            old.block.head.was_named(item) || old.is.name.split(", ").any(|part| part == item)
        })
    }

    fn set_links(&self, document: &mut Document, members: &[usize]) {
        let by_id: FxHashMap<&str, usize> =
            members.iter().map(|at| (&*self.ids[*at], *at)).collect();
        let member = |block: &spec::SpecBlock| by_id.get(block.id()?).copied();
        let named = document.blocks.iter().filter_map(|b| Some((member(b)?, b.head.name.clone())));
        let names: FxHashMap<usize, String> = named.collect();
        let named = |links: &[usize]| -> Vec<&str> {
            links.iter().filter_map(|at| names.get(at)).map(String::as_str).collect()
        };
        for block in document.blocks.iter_mut().filter(|block| block.miner().is_some()) {
            if let Some(links) = member(block).map(|at| self.pairing.new[at].links) {
                spec::set_links(
                    &mut block.head,
                    &named(&links.depends_on),
                    &named(&links.triggers),
                    |item| self.is_our_link(item),
                );
            }
        }
    }

    /// What was not chosen may share a file or a path with what was. It is listed, or the next
    /// `check` would take it for new.
    fn record_unmined(&self, rewrites: &mut [Rewrite], request: &Request) {
        let unchosen = self.members.iter().filter(|(name, _)| !request.chosen.contains(name));
        let unchosen = unchosen.flat_map(|(_, members)| members).copied();
        let unmined: Vec<usize> = unchosen.filter(|at| self.homes[*at] == Home::Unmined).collect();
        let mut claimed: FxHashMap<String, Vec<String>> = FxHashMap::default();
        if !unmined.is_empty() {
            let specs = self.specs_after(rewrites);
            let homes =
                homes(&Pairing::new(&specs, self.pairing.codebase), &self.anchors, self.config);
            for at in unmined {
                if let Home::Spec(spec) = homes[at] {
                    let name = unmined_name(&self.pairing.new[at]).to_owned();
                    claimed.entry(specs[spec].name.clone()).or_default().push(name);
                }
            }
        }
        for rewrite in rewrites {
            let names = claimed.remove(&rewrite.name).unwrap_or_default();
            let listed: FxHashSet<&str> = rewrite.document.unmined().collect();
            if rewrite.has_changed || names.iter().any(|name| !listed.contains(name.as_str())) {
                rewrite.document.set_unmined(&names);
                rewrite.has_changed = true;
            }
        }
    }

    /// The rewritten specs come without their lists of what is unmined.
    fn specs_after(&self, rewrites: &[Rewrite]) -> Vec<Spec> {
        let is_kept = |spec: &&Spec| rewrites.iter().all(|rewrite| rewrite.name != spec.name);
        let mut specs: Vec<Spec> = self.pairing.specs.iter().filter(is_kept).cloned().collect();
        for rewrite in rewrites {
            let mut document = rewrite.document.clone();
            document.set_unmined(&[]);
            specs.push(Spec { name: rewrite.name.clone(), path: String::new(), document });
        }
        specs.sort_by(|a, b| a.name.cmp(&b.name));
        specs
    }
}

/// What no spec claims goes to a spec named as its group, else to the one that has most of its
/// group, else to a new one.
fn members<'a>(pairing: &Pairing<'a>, homes: &[Home]) -> BTreeMap<&'a str, Vec<usize>> {
    let specs = pairing.specs;
    let mut members: BTreeMap<_, _> = specs.iter().map(|spec| (&*spec.name, Vec::new())).collect();
    let all: Vec<usize> = (0..homes.len()).collect();
    for group in all.chunk_by(|a, b| pairing.new[*a].group.name == pairing.new[*b].group.name) {
        let name = pairing.new[group[0]].group.name.as_str();
        let count = |spec: usize| group.iter().filter(|at| homes[**at] == Home::Spec(spec)).count();
        let can_stand_alone = group.iter().any(|at| {
            homes[*at] == Home::Unmined && pairing.new[*at].is.kind == BlockKind::Requirement
        });
        let largest = (0..specs.len()).rev().max_by_key(|spec| count(*spec));
        let largest = largest.filter(|spec| count(*spec) * 2 > group.len() || !can_stand_alone);
        let fallback = match specs.iter().any(|spec| spec.name == name) {
            true => Some(name),
            false => largest.map(|spec| &*specs[spec].name).or(can_stand_alone.then_some(name)),
        };
        for &at in group {
            let destination = match homes[at] {
                Home::Spec(spec) => Some(specs[spec].name.as_str()),
                Home::Unmined => fallback,
                Home::Nowhere => None,
            };
            if let Some(destination) = destination {
                members.entry(destination).or_default().push(at);
            }
        }
    }
    members
}

/// An id never changes, so a renamed block may hold the one that a new block would get.
fn ids(pairing: &Pairing) -> Vec<String> {
    let mut taken: FxHashSet<String> = pairing.old.iter().map(|old| old.is.id.clone()).collect();
    let id = |new: &New| {
        if let Some(id) = new.partner.and_then(|old| pairing.old[old].block.id()) {
            return id.to_owned();
        }
        let own = &new.is.id;
        let with_entry = new.is.entries.first().map(|entry| format!("{own} {entry}"));
        let with_source = format!("{}:{own}", new.is.source);
        let with_name = format!("{with_source} {}", inert(&new.is.name));
        let mut choices = [own.clone()].into_iter().chain(with_entry).chain([with_source]);
        choices.find(|id| taken.insert(id.clone())).unwrap_or(with_name)
    };
    pairing.new.iter().map(id).collect()
}
