//! Revises, removes and adds the blocks of one spec.

use super::difference::Difference;
use super::home::unmined_name;
use super::pairing::Old;
use super::remine::{Plan, Request};
use super::revise::{Reviser, adopt, free_name};
use super::upgrade::Upgrade;
use crate::spec::{self, Document, Section, inert};
use crate::words::code;

pub struct Editor<'a, 'code> {
    pub plan: &'a Plan<'code>,
    pub request: &'a Request<'a>,
    pub document: Document,
    pub upgrade: Upgrade,
    pub warnings: Vec<String>,
}

impl<'a, 'code> Editor<'a, 'code> {
    fn reviser(&self) -> Reviser<'a, 'code> {
        let Request { stamp, is_for_delta, .. } = *self.request;
        Reviser { anchors: &self.plan.anchors, stamp, keeps_scenarios: is_for_delta }
    }

    /// `olds` are the document's blocks, in order.
    pub fn revise_blocks(&mut self, olds: &[&Old]) {
        let Plan { pairing, ids, .. } = self.plan;
        let mut dropped: Vec<Section> = Vec::new();
        let mut gone = Vec::new();
        for (at, old) in olds.iter().enumerate() {
            match (old.block.miner(), old.partner) {
                (None, Some(new)) if !old.block.has_anchors() && !old.block.head.is_dismissed() => {
                    self.document.blocks[at] =
                        adopt(&self.document, old, &pairing.new[new], &ids[new]);
                }
                (None, _) => {}
                _ if !self.upgrade.carried.contains(&at) && self.must_wait(old) => {}
                (Some(_), None) if self.document.blocks[at].head.is_dismissed() => {}
                (Some(_), None) => gone.push(at),
                (Some(_), Some(new)) => {
                    let new = &pairing.new[new];
                    let is_taken =
                        self.names(olds).any(|name| name.eq_ignore_ascii_case(&new.is.name));
                    let (document, block) = (&self.document, &self.document.blocks[at]);
                    let revision = self.reviser().revise(document, block, &old.is, new, !is_taken);
                    self.document.blocks[at] = revision.block;
                    dropped.extend(revision.dropped);
                }
            }
            // A delta cannot hold all of an upgrade, so it leaves that for `mine` to finish.
            if let Some(miner) = old.block.miner().filter(|_| self.request.is_for_delta) {
                self.document.blocks[at].set_miner(miner);
            }
        }
        dropped.iter().for_each(|section| self.document.retire(section));
        for at in gone.into_iter().rev() {
            let block = self.document.remove(at);
            block.sections().for_each(|section| self.document.retire(section));
        }
    }

    /// Whether the block would lose rules only because their code was not read.
    fn must_wait(&mut self, old: &Old) -> bool {
        let pairing = &self.plan.pairing;
        let is_whole = old.partner.map(|new| &pairing.new[new].is).is_some_and(|now| {
            old.is.prints.iter().all(|print| now.has(*print))
                && old.is.entries.iter().all(|entry| now.entries.contains(entry))
        });
        let both = old.block.record().zip(old.partner.map(|new| pairing.new[new].block));
        let differs = both.is_some_and(|(record, now)| !Difference::new(&record, now).is_empty());
        if is_whole && !differs && !old.block.is_outdated() {
            return false;
        }
        if let Some(gap) = pairing.new_gap(old) {
            let (name, file) = (inert(&old.is.name), inert(&gap.file));
            self.warnings.push(format!("\"{name}\" is left as it is until {file} can be read"));
            return true;
        }
        old.partner.is_none() && pairing.is_deferred(old)
    }

    /// In a delta, the name of a removed block cannot be used again.
    fn names<'b>(&'b self, olds: &'b [&Old]) -> impl Iterator<Item = &'b str> {
        let reserved = olds.iter().filter(|_| self.request.is_for_delta).map(|old| &*old.is.name);
        self.document.blocks.iter().map(|block| block.head.name.as_str()).chain(reserved)
    }

    pub fn add_blocks(&mut self, members: &[usize], olds: &[&Old], is_flat: bool) {
        for &at in members {
            let new = &self.plan.pairing.new[at];
            if new.partner.is_none() {
                let mut name = new.is.name.clone();
                if self.names(olds).any(|other| other.eq_ignore_ascii_case(&name)) {
                    let told_apart = format!("{name} ({})", code(unmined_name(new)));
                    name = free_name(&told_apart, self.names(olds));
                }
                let mut block =
                    spec::block(new.block, &self.plan.ids[at], &name, self.request.stamp);
                if let Some(inheritance) = self.upgrade.inheritances.remove(&at) {
                    inheritance.put_into(&mut block);
                    block =
                        self.reviser().revise(&self.document, &block, &new.is, new, false).block;
                }
                self.document.insert(block, is_flat);
            }
        }
    }
}
