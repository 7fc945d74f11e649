//! Carries a spec over from another revision of the miner, whose fingerprints mean nothing today.
//!
//! Each old rule is paired with today's by whatever still agrees, and given today's fingerprint.
//! From there on, mining again treats the spec like any other, and so keeps what people wrote.

mod first_revision;
pub mod lineage;
mod matching;
mod omissions;
mod succession;
mod trace;

use super::pairing::Old;
use super::remine::{Plan, Request};
use crate::model::{MINER, Scenario};
use crate::spec::{DISMISSED, Document, Item, OMITTED, Rule, RuleKind, Section, SpecBlock, inert};
use omissions::Omission;
use rustc_hash::FxHashMap;
use succession::{Share, Succession, WHY_UNPAIRED, without_omissions};
pub use trace::Witnesses;

#[derive(Default)]
pub struct Upgrade {
    /// The positions of the blocks that now have today's fingerprints.
    pub carried: Vec<usize>,
    /// For the blocks that were split from an old one, by position in `Pairing::new`.
    pub inheritances: FxHashMap<usize, Inheritance>,
    /// What could not be paired, or only in doubt.
    pub remarks: Vec<String>,
}

/// What a new block takes over from the one that it was split from.
pub enum Inheritance {
    /// With the reason.
    Dismissal(String),
    /// With the revision that wrote the scenarios.
    Share(Share, u32),
}

impl Inheritance {
    /// `block` is freshly written, and is left for mining again to complete.
    pub fn put_into(self, block: &mut SpecBlock) {
        match self {
            Inheritance::Dismissal(reason) => block.head.dismiss(&reason),
            Inheritance::Share(Share { scenarios, omitted }, miner) => {
                block.head.set(OMITTED, &omitted);
                block.scenarios = scenarios.into_iter().map(|s| Section { line: 0, ..s }).collect();
                block.set_miner(miner);
            }
        }
    }
}

/// `olds` are the document's blocks, which keep their positions. `members` are today's.
pub fn upgrade(
    document: &mut Document,
    olds: &[usize],
    members: &[usize],
    plan: &Plan,
    request: &Request,
) -> Upgrade {
    if !document.is_outdated() {
        return Upgrade::default();
    }
    let mut upgrader =
        Upgrader { document, plan, request, upgrade: Upgrade::default(), unstated: Vec::new() };
    let mut is_complete = true;
    for (at, &old) in olds.iter().enumerate() {
        if plan.pairing.old[old].block.is_outdated() {
            is_complete &= upgrader.block(at, old, members);
        }
    }
    upgrader.wider_omissions(is_complete);
    upgrader.upgrade
}

struct Upgrader<'a, 'code> {
    document: &'a mut Document,
    plan: &'a Plan<'code>,
    request: &'a Request<'a>,
    upgrade: Upgrade,
    /// Today's scenarios that no block stood for.
    unstated: Vec<&'a Scenario>,
}

impl Upgrader<'_, '_> {
    /// False if it must wait, since what it would lose may only be in code that was not read.
    fn block(&mut self, at: usize, old_at: usize, members: &[usize]) -> bool {
        let pairing = &self.plan.pairing;
        let old = &pairing.old[old_at];
        let is_in_doubt = pairing.new_gap(old).is_some() && !old.block.head.is_dismissed();
        let Some(partner) = old.partner else {
            let must_wait = is_in_doubt || pairing.is_deferred(old);
            if !must_wait {
                self.unpaired_block(at, old);
            }
            return !must_wait;
        };
        let is_heir = |new: &&usize| {
            let first = pairing.handovers.iter().find(|handover| handover.1 == **new);
            pairing.new[**new].partner.is_none() && first.is_some_and(|h| h.0 == old_at)
        };
        let heirs: Vec<usize> =
            [&partner].into_iter().chain(members.iter().filter(is_heir)).copied().collect();
        let blocks = heirs.iter().map(|new| pairing.new[*new].block).collect();
        let succession = Succession::new(old.block, blocks, &self.plan.witnesses);
        if is_in_doubt && succession.unpaired().next().is_some() {
            return false;
        }
        self.unstated.extend(succession.unstated());
        self.carry(at, partner, &succession);
        for (heir, &new) in heirs.iter().enumerate().skip(1) {
            let inheritance = match old.block.head.value(DISMISSED) {
                Some(reason) => Inheritance::Dismissal(reason.to_owned()),
                None => Inheritance::Share(
                    succession.share(heir, false),
                    old.block.miner().unwrap_or_default(),
                ),
            };
            self.upgrade.inheritances.insert(new, inheritance);
        }
        true
    }

    fn carry(&mut self, at: usize, partner: usize, succession: &Succession) {
        self.upgrade.carried.push(at);
        let block = &mut self.document.blocks[at];
        let is_dismissed = block.head.is_dismissed();
        let mut share = succession.share(0, self.request.is_for_delta || is_dismissed);
        let omissions = block.sections().flat_map(|s| &s.items).filter_map(Omission::read);
        share.omitted.extend(omissions.filter(|o| o.rule().is_none()).map(|o| o.of(o.name)));
        block.head.set(OMITTED, &share.omitted);
        block.scenarios = share.scenarios;
        if let Some(print) = self.plan.pairing.new[partner].block.rule {
            block.head.set_rule(Rule::new(RuleKind::Invariant, print));
        }
        if is_dismissed {
            return block.set_miner(MINER);
        }
        self.upgrade.remarks.extend(succession.remarks());
        for section in succession.unpaired().map(without_omissions).filter(|s| !s.is_edited()) {
            self.document.retire_whole(&section);
        }
    }

    /// One that nobody edited is left for mining to remove.
    fn unpaired_block(&mut self, at: usize, old: &Old) {
        self.upgrade.carried.push(at);
        let block = &mut self.document.blocks[at];
        block.set_miner(MINER);
        let fate = if block.head.is_dismissed() {
            "it stays as it is"
        } else if block.sections().any(Section::is_edited) {
            block.head.dismiss(WHY_UNPAIRED);
            "it stays, but is dismissed"
        } else {
            old.block.sections().for_each(|section| self.document.retire_whole(section));
            "it is now in `retired` comments"
        };
        self.upgrade
            .remarks
            .push(format!("\"{}\" could not be paired; {fate}", inert(&old.is.name)));
    }

    /// The omissions of blocks, wherever they are, and of rules from the whole file. While some
    /// block waits, the old comments stay beside the new, to be paired again for it.
    fn wider_omissions(&mut self, is_complete: bool) {
        let Upgrader { document, plan, upgrade, unstated, .. } = self;
        let existing: Vec<String> = document.values(OMITTED).map(str::to_owned).collect();
        let is_current = |rule: Rule| plan.pairing.new.iter().any(|new| new.is.has(rule.print));
        let mut rewritten = |item: Item, is_loose: bool| {
            let Some(omission) = Omission::read(&item) else { return vec![item] };
            let (mut values, remark) = match omission.rule() {
                None => omission.of_blocks(plan),
                Some(rule) if is_loose && !is_current(rule) => {
                    omission.of_rules(rule, unstated, &plan.witnesses)
                }
                Some(_) => (Vec::new(), None),
            };
            upgrade.remarks.extend(remark);
            let stays =
                values.is_empty() || !is_complete || values.contains(&omission.of(omission.name));
            values
                .retain(|value| !existing.contains(value) && *value != omission.of(omission.name));
            let new = values.iter().map(|value| Item::meta(OMITTED, value));
            stays.then_some(item).into_iter().chain(new).collect()
        };
        let mut rewrite = |items: &mut Vec<Item>, is_loose: bool| {
            *items = items.drain(..).flat_map(|item| rewritten(item, is_loose)).collect();
        };
        for block in &mut document.blocks {
            rewrite(&mut block.lead, true);
            block.sections_mut().for_each(|section| rewrite(&mut section.items, false));
        }
        rewrite(&mut document.tail.items, true);
    }
}
