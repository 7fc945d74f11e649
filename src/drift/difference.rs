//! What a block recorded against what its code does now. `check` and `mine` both go by this.

use super::align::Alignment;
use crate::model::{Block, Fact, Fingerprint, Sketch, TraceKind};
use crate::spec::{Record, Recorded, SpecBlock};
use rustc_hash::FxHashSet;

pub struct Difference<'a> {
    pub lost: Vec<&'a Recorded>,
    pub gained: Vec<&'a Fact>,
    /// For each kind of trace that differs, today's sketch less the recorded one.
    pub traces: Vec<(TraceKind, Sketch)>,
}

/// The scenarios that a person dismissed or omitted.
pub fn excused(mined: &Block, alignment: &Alignment) -> Vec<Fingerprint> {
    alignment.excused.iter().filter_map(|at| Some(mined.scenarios.get(*at)?.rule)).collect()
}

impl<'a> Difference<'a> {
    pub fn new(record: &'a Record, mined: &'a Block) -> Self {
        let watch = &mined.watch;
        let known: FxHashSet<_> = record.facts.iter().map(|fact| fact.print).collect();
        let is_lost = |was: &&Recorded| {
            watch.facts.binary_search_by_key(&was.print, |fact| fact.print).is_err()
        };
        let change = |kind: TraceKind| {
            let of = |all: &[(TraceKind, Sketch)]| {
                all.iter().find(|it| it.0 == kind).map(|it| it.1).unwrap_or_default()
            };
            let change = of(&watch.sketches).less(of(&record.sketches));
            (change != Sketch::default()).then_some((kind, change))
        };
        let mut traces: Vec<_> = TraceKind::ALL.into_iter().filter_map(change).collect();
        // Each limit is among the others too, so one that is not new there has only changed its
        // use.
        if change(TraceKind::Other).is_none() {
            traces.retain(|(kind, _)| *kind != TraceKind::Limit);
        }
        Difference {
            lost: record.facts.iter().filter(is_lost).collect(),
            gained: watch.facts.iter().filter(|fact| !known.contains(&fact.print)).collect(),
            traces,
        }
    }

    /// Leaves out what a person chose not to have checked. A change to a dismissed rule shows in
    /// the traces too, where it cannot be told from any other.
    pub fn excusing(mut self, block: &SpecBlock, mined: &Block, alignment: &Alignment) -> Self {
        let (excused, count) = (excused(mined, alignment), self.lost.len());
        self.lost
            .retain(|was| was.section == 0 || !block.scenarios[was.section - 1].is_dismissed());
        self.gained.retain(|fact| !fact.told_by.is_some_and(|it| excused.contains(&it)));
        if self.lost.len() < count {
            self.traces.clear();
        }
        self
    }

    pub fn has_facts(&self) -> bool {
        !self.lost.is_empty() || !self.gained.is_empty()
    }

    pub fn is_empty(&self) -> bool {
        !self.has_facts() && self.traces.is_empty()
    }
}
