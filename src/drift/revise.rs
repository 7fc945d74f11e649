//! Edits one written block to say what the mined one says, and loses none of a person's words.

use super::align::{Alignment, Statement, UNDESCRIBED, align, statements};
use super::anchors::Anchors;
use super::difference::{Difference, excused};
use super::pairing::{Identity, New, Old};
use crate::model::{BlockKind, TraceKind};
use crate::spec::{self, Document, Item, OMITTED, Rule, RuleKind, Section, SpecBlock, Stamp};

const WHY_KEPT: &str = "before its rule changed";

pub struct Reviser<'a, 'code> {
    pub anchors: &'a Anchors<'code>,
    pub stamp: &'a Stamp,
    /// An OpenSpec delta can neither rename nor drop a scenario.
    pub keeps_scenarios: bool,
}

pub struct Revision {
    pub block: SpecBlock,
    /// The scenarios whose rules are gone.
    pub dropped: Vec<Section>,
}

impl Reviser<'_, '_> {
    /// `old` is what `block` was known by, and `may_rename` whether the mined block's name is free
    /// in the file.
    pub fn revise(
        &self,
        document: &Document,
        block: &SpecBlock,
        old: &Identity,
        new: &New,
        may_rename: bool,
    ) -> Revision {
        let mut block = block.clone();
        if block.head.is_dismissed() {
            if has_moved(old, new) {
                spec::set_anchors(&mut block.head, new.block);
            }
            return Revision { block, dropped: Vec::new() };
        }
        let now = statements(new.block);
        let alignment = align(document, &block, &now);
        let mut dropped = Vec::new();
        if self.differs(&block, new, &alignment) || has_moved(old, new) || block.is_outdated() {
            spec::set_anchors(&mut block.head, new.block);
            self.revise_head(&mut block, new, may_rename, &alignment, &now);
            self.set_tests(&mut block, new, &alignment);
            dropped = self.revise_scenarios(&mut block, new, &alignment);
            block.set_record(new.block, &excused(new.block, &alignment));
        } else {
            self.set_tests(&mut block, new, &alignment);
        }
        Revision { block, dropped }
    }

    /// What is printed may shift while the behaviour stays; the block then stays too.
    fn differs(&self, block: &SpecBlock, new: &New, alignment: &Alignment) -> bool {
        let Some(record) = block.record() else {
            return alignment.differs() || block.kind == BlockKind::Requirement;
        };
        let mut difference =
            Difference::new(&record, new.block).excusing(block, new.block, alignment);
        // A delta is for reviewers, and has nothing to tell them of a change that is unexplained.
        difference.traces.retain(|(kind, _)| *kind != TraceKind::Other || !self.keeps_scenarios);
        let watch = &new.block.watch;
        !difference.is_empty()
            || !alignment.adopted.is_empty()
            || (&record.admission, record.usage) != (&watch.admission, watch.usage)
    }

    /// A Requirement's paragraph tells of its plain outcome, and its name of no rule at all.
    fn revise_head(
        &self,
        block: &mut SpecBlock,
        new: &New,
        may_rename: bool,
        alignment: &Alignment,
        now: &[Statement],
    ) {
        let is_main = |rule: Rule| matches!(rule.kind, RuleKind::Success | RuleKind::Invariant);
        let head = &mut block.head;
        let has_changed = alignment.changed.iter().any(|(_, at)| is_main(now[*at].rule));
        let was_ours = head.has_our_name();
        let renames = may_rename && (was_ours || has_changed && block.kind == BlockKind::Invariant);
        reword(head, renames.then_some(&new.block.name), &new.block.description, has_changed);
        let name = if was_ours { head.name.clone() } else { new.block.name.clone() };
        spec::sign_block(head, new.block, &name);
        head.items.iter_mut().for_each(|item| item.set_verified(self.stamp));
    }

    /// A test that a person chose stays for as long as it exists.
    fn set_tests(&self, block: &mut SpecBlock, new: &New, alignment: &Alignment) {
        let set = |section: &mut Section, key: &str, mined: &Option<String>| {
            if !section.value(key).is_some_and(|test| self.anchors.has_test(test)) {
                spec::set_test(section, key, mined.as_deref());
            }
        };
        set(&mut block.head, "verified_by", &new.block.verified_by);
        for (at, mined) in alignment.kept.iter().chain(&alignment.changed).filter(|p| p.0 > 0) {
            set(&mut block.scenarios[at - 1], "test", &new.block.scenarios[*mined].test);
        }
    }

    fn revise_scenarios(
        &self,
        block: &mut SpecBlock,
        new: &New,
        alignment: &Alignment,
    ) -> Vec<Section> {
        let mined = &new.block.scenarios;
        let pairs = || alignment.kept.iter().chain(&alignment.changed).chain(&alignment.adopted);
        let is_dropped =
            |at: usize| alignment.removed.contains(&at) || alignment.spare_old.contains(&at);
        let mut dropped = Vec::new();
        // Each scenario, with the mined one that it stands for.
        let mut scenarios: Vec<(Section, Option<usize>)> = Vec::new();
        for (section, at) in std::mem::take(&mut block.scenarios).into_iter().zip(1..) {
            if is_dropped(at) && !self.keeps_scenarios {
                dropped.push(section);
            } else {
                scenarios.push((section, pairs().find(|pair| pair.0 == at).map(|pair| pair.1)));
            }
        }
        for at in 0..scenarios.len() {
            let Some(own) = scenarios[at].1 else { continue };
            let others = scenarios.iter().enumerate().filter(|(other, _)| *other != at);
            let name = free_name(&mined[own].name, others.map(|(_, (s, _))| s.name.as_str()));
            let section = &mut scenarios[at].0;
            let body = spec::steps(&mined[own]);
            let has_changed = alignment.changed.iter().any(|pair| pair.1 == own);
            let was_ours = section.has_our_name();
            let renames = (was_ours || has_changed) && !self.keeps_scenarios;
            reword(section, renames.then_some(&name), &body, has_changed);
            let name = if was_ours { section.name.clone() } else { name };
            spec::sign_scenario(section, &mined[own], &name);
        }
        let mut added: Vec<usize> = [&alignment.added[..], &alignment.spare_new].concat();
        added.sort_unstable();
        for own in added.into_iter().filter(|own| *own < mined.len()) {
            let name = free_name(&mined[own].name, scenarios.iter().map(|(s, _)| s.name.as_str()));
            let earlier = scenarios.iter().enumerate().filter_map(|(at, s)| Some((s.1?, at)));
            let at = earlier.filter(|(other, _)| *other < own).max().map_or(0, |(_, at)| at + 1);
            scenarios.insert(at, (spec::scenario(&mined[own], &name), Some(own)));
        }
        block.scenarios = scenarios.into_iter().map(|(section, _)| section).collect();
        dropped
    }
}

fn has_moved(was: &Identity, new: &New) -> bool {
    let now = &new.is;
    let has_same_entries = was.entries.len() == now.entries.len()
        && was.entries.iter().all(|entry| now.entries.contains(entry));
    was.enforced != now.enforced || was.source != now.source || !has_same_entries
}

/// Our own words are always brought up to date. A person's give way only if their rule has
/// changed, and then into a comment.
fn reword(section: &mut Section, name: Option<&str>, body: &str, has_changed: bool) {
    let is_ours = section.has_our_body();
    let loses_name = name.is_some_and(|name| name != section.name) && !section.has_our_name();
    let is_outdated =
        spec::digest(section.body()) != spec::digest(body) && (is_ours || has_changed);
    let loses_body = is_outdated && !is_ours && section.body_at().is_some();
    if loses_name || loses_body {
        let texts = Vec::from_iter(loses_body.then(|| section.body()));
        let comment = spec::kept(WHY_KEPT, &section.name, &texts);
        section.append(comment);
    }
    match section.body_at() {
        Some(at) if is_outdated => section.items[at] = Item::Prose(body.to_owned()),
        None if is_outdated => section.append(Item::Prose(body.to_owned())),
        _ => {}
    }
    if let Some(name) = name.filter(|name| *name != section.name) {
        section.rename(name);
    }
}

/// Gives a block that lost its comments, as an archived delta does, its metadata and nothing else.
/// The rules that its author did not describe are recorded too, so that `check` still guards them.
pub fn adopt(document: &Document, old: &Old, new: &New, id: &str) -> SpecBlock {
    let mut block = old.block.clone();
    let now = statements(new.block);
    let alignment = align(document, old.block, &now);
    block.head.set("id", &[id.to_owned()]);
    spec::set_anchors(&mut block.head, new.block);
    spec::sign_block(&mut block.head, new.block, &new.block.name);
    let pairs = alignment.adopted.iter().chain(&alignment.changed);
    for (at, own) in pairs.filter(|(at, _)| *at > 0) {
        let mined = &new.block.scenarios[*own];
        spec::sign_scenario(&mut block.scenarios[at - 1], mined, &mined.name);
    }
    for at in alignment.removed.iter().filter(|at| **at > 0) {
        block.scenarios[at - 1].set("rule", &[]);
    }
    let undescribed = alignment.added.iter().map(|at| &now[*at]);
    let undescribed = undescribed.filter(|statement| statement.rule.kind != RuleKind::Invariant);
    let mut notes: Vec<String> = block.head.values(OMITTED).map(str::to_owned).collect();
    notes.extend(undescribed.map(|statement| {
        format!("{} | {UNDESCRIBED}: {}", statement.rule, spec::inert(statement.name))
    }));
    block.head.set(OMITTED, &notes);
    block.set_record(new.block, &excused(new.block, &alignment));
    block
}

/// `name`, with a number if it is taken.
pub fn free_name<'a>(name: &str, taken: impl Iterator<Item = &'a str>) -> String {
    let taken: Vec<&str> = taken.collect();
    let is_free = |name: &String| !taken.iter().any(|other| other.eq_ignore_ascii_case(name));
    let numbered = (2..).map(|number| format!("{name} ({number})"));
    std::iter::once(name.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
}
