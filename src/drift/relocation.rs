//! Tells a rule that only changed the block it is printed in from one that came or went.

use super::align::statements;
use super::anchors::Anchors;
use super::pairing::{Identity, New, Old, Pairing};
use crate::model::{BlockKind, Fingerprint, Print};
use crate::spec::RuleKind;
use rustc_hash::FxHashSet;
use std::cell::OnceCell;

pub struct Relocations<'a> {
    pairing: &'a Pairing<'a>,
    /// Rules that some block had and no longer has, and the reverse.
    lost: FxHashSet<Fingerprint>,
    gained: FxHashSet<Fingerprint>,
    /// The same for facts.
    moves: OnceCell<[FxHashSet<Print>; 2]>,
}

impl<'a> Relocations<'a> {
    pub fn new(pairing: &'a Pairing<'a>) -> Self {
        let (mut lost, mut gained) = (FxHashSet::default(), FxHashSet::default());
        for old in &pairing.old {
            let now = old.partner.map(|new| &pairing.new[new].is);
            lost.extend(old.is.prints.iter().filter(|p| now.is_none_or(|now| !now.has(**p))));
        }
        for new in &pairing.new {
            let was = new.partner.map(|old| &pairing.old[old].is);
            gained.extend(new.is.prints.iter().filter(|p| was.is_none_or(|was| !was.has(**p))));
        }
        Relocations { pairing, lost, gained, moves: OnceCell::new() }
    }

    fn moves(&self) -> &[FxHashSet<Print>; 2] {
        let recorded = |old: &Old| -> FxHashSet<Print> {
            old.block.record().iter().flat_map(|it| &it.facts).map(|fact| fact.print).collect()
        };
        let mined =
            |new: &New| FxHashSet::from_iter(new.block.watch.facts.iter().map(|it| it.print));
        self.moves.get_or_init(|| {
            let Pairing { old, new, .. } = self.pairing;
            let lost = |it: &Old| {
                &recorded(it) - &it.partner.map(|at| mined(&new[at])).unwrap_or_default()
            };
            let gained = |it: &New| {
                &mined(it) - &it.partner.map(|at| recorded(&old[at])).unwrap_or_default()
            };
            [old.iter().flat_map(lost).collect(), new.iter().flat_map(gained).collect()]
        })
    }

    /// Whether some block has lost this fact.
    pub fn has_gone(&self, print: Print) -> bool {
        self.moves()[0].contains(&print)
    }

    pub fn has_come(&self, print: Print) -> bool {
        self.moves()[1].contains(&print)
    }

    /// Whether a rule that left this block is printed where the block leads, or, for a function
    /// that no entry point reaches, has gone to some other.
    pub fn still_reaches(&self, new: &'a New, print: Fingerprint) -> bool {
        let all = &self.pairing.new;
        let next = |from: &&'a New| from.links.triggers.iter().map(|at| &all[*at]).collect();
        is_function(&new.is) && self.gained.contains(&print) || reaches(new, next, |n| &n.is, print)
    }

    pub fn reached(&self, old: &'a Old, print: Fingerprint) -> bool {
        let next = |from: &&'a Old| {
            let names = from.block.head.value("triggers").unwrap_or_default();
            let is_named = |other: &&Old| other.spec == from.spec && names.contains(&other.is.name);
            self.pairing.old.iter().filter(is_named).collect()
        };
        is_function(&old.is) && self.lost.contains(&print) || reaches(old, next, |o| &o.is, print)
    }

    /// Whether a new function only holds what other code held before. A formula that something
    /// calls is taken to: if it changed any outcome, that outcome has a finding of its own.
    pub fn is_extracted(&self, new: &New, anchors: &Anchors) -> bool {
        let now = statements(new.block);
        let rules: Vec<_> = now.iter().map(|each| (each.rule.kind, each.rule.print)).collect();
        let is_called = anchors.symbols(&new.is.enforced).iter().any(|symbol| symbol.is_called);
        let was_there = |print| {
            self.lost.contains(&print)
                || is_called && self.pairing.old.iter().any(|o| o.is.has(print))
        };
        is_function(&new.is)
            && (is_called && is_formula(&rules) || has_only_rules_that(&rules, was_there))
    }

    /// The reverse of `is_extracted`, for a function whose block is gone.
    pub fn is_inlined(&self, old: &Old) -> bool {
        let rules: Vec<_> = old.block.rules().map(|rule| (rule.kind, rule.print)).collect();
        let is_anywhere = |print| self.pairing.new.iter().any(|new| new.is.has(print));
        is_formula(&rules) || has_only_rules_that(&rules, is_anywhere)
    }
}

fn is_function(block: &Identity) -> bool {
    block.entries.is_empty() && block.kind == BlockKind::Requirement
}

/// Whether a function that `start` leads to, through other such functions, has the rule.
fn reaches<'b, T>(
    start: &'b T,
    next: impl Fn(&&'b T) -> Vec<&'b T>,
    identity: impl Fn(&T) -> &Identity,
    print: Fingerprint,
) -> bool {
    let mut seen = vec![start];
    let mut at = 0;
    while let Some(from) = seen.get(at) {
        for block in next(from).into_iter().filter(|block| is_function(identity(block))) {
            if !seen.iter().any(|known| std::ptr::eq(*known, block)) {
                seen.push(block);
            }
        }
        at += 1;
    }
    seen[1..].iter().any(|block| identity(block).has(print))
}

fn is_formula(rules: &[(RuleKind, Fingerprint)]) -> bool {
    rules.iter().all(|(kind, _)| *kind == RuleKind::Calculation)
}

/// A function's plain outcome has no twin in the code that it was cut from.
fn has_only_rules_that(
    rules: &[(RuleKind, Fingerprint)],
    holds: impl Fn(Fingerprint) -> bool,
) -> bool {
    let counts = |kind: &RuleKind| *kind != RuleKind::Success || rules.len() == 1;
    rules.iter().filter(|(kind, _)| counts(kind)).all(|(_, print)| holds(*print))
}
