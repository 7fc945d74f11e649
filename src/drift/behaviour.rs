//! Compares the blocks that have a record of their whole behaviour: by facts, then by traces.

use super::align::{align, statements};
use super::changes::{Change, Teller};
use super::compare::Comparer;
use super::contrast::Wording;
use super::difference::Difference;
use super::finding::{Finding, FindingKind};
use super::pairing::{New, Old};
use super::traces::{self, TraceChange};
use crate::analysis::Codebase;
use crate::model::{Block, FactKind, Sketch, Spot, TraceKind, Usage};
use crate::spec::Record;
use rustc_hash::FxHashSet;

/// An operation whose traces differ. They are told last, and only if nothing else tells the edit.
pub struct Retraced<'a> {
    old: &'a Old<'a>,
    new: &'a New<'a>,
    traces: Vec<(TraceKind, Sketch)>,
    is_told: bool,
}

impl<'a> Comparer<'a> {
    pub(super) fn behaviour(&mut self, old: &'a Old, new: &'a New, record: &Record) {
        let mut difference = Difference::new(record, new.block);
        let is_function = new.is.entries.is_empty();
        if is_function && record.usage != Usage::Unused && new.block.watch.usage == Usage::Unused {
            return self.no_longer_run(old, record);
        } else if difference.is_empty() {
            return;
        }
        let now = statements(new.block);
        let alignment = align(&self.pairing.specs[old.spec].document, old.block, &now);
        difference = difference.excusing(old.block, new.block, &alignment);
        difference.gained.retain(|fact| !self.is_deferred_at(fact.place));
        if is_function {
            self.keep_own(&mut difference, new);
        }
        let clues = || self.clues(old, new, &difference.traces);
        let teller = Teller {
            old: old.block,
            record,
            new: new.block,
            statements: &now,
            alignment: &alignment,
            codebases: &self.codebases,
            clues: &clues,
        };
        let mut changes = teller.changes(&difference);
        // What a new rule pushed past the budget is still there.
        if new.block.watch.is_cut && changes.iter().any(|it| it.kind == FindingKind::Added) {
            changes.retain(|it| it.kind != FindingKind::Removed);
        }
        let found: Vec<_> = changes.into_iter().map(|it| self.of_change(old, it)).collect();
        let is_told = !found.is_empty();
        found.into_iter().for_each(|(cause, finding)| self.report(cause, finding));
        if !difference.traces.is_empty() {
            self.retraced.push(Retraced { old, new, traces: difference.traces, is_told });
        }
    }

    fn no_longer_run(&mut self, old: &Old, record: &Record) {
        // An operation that called it has a finding of its own, if it has lost anything.
        if record.usage == Usage::Elsewhere {
            let was = Wording::new(old.block.head.body()).sentence();
            let now = "nothing runs it any more".to_owned();
            let finding = self.about(FindingKind::Removed, old, &[]).saying(Some(was), Some(now));
            self.report(old.is.id.clone(), finding);
        }
    }

    /// Of a function's facts, those that no operation stands for and that did not merely move.
    fn keep_own(&self, difference: &mut Difference, new: &New) {
        let is_watched = self.is_watched(new.block);
        let is_edited = |kind| {
            difference.lost.iter().any(|it| it.print.kind == kind)
                && difference.gained.iter().any(|it| it.print.kind == kind)
        };
        let computes_anew = is_edited(FactKind::Result);
        let counts = |kind| if kind == FactKind::Result { computes_anew } else { !is_watched };
        difference.lost.retain(|it| counts(it.print.kind) && !self.relocations.has_come(it.print));
        difference
            .gained
            .retain(|it| counts(it.print.kind) && !self.relocations.has_gone(it.print));
    }

    /// Whether an operation that has a spec reaches this function.
    pub(super) fn is_watched(&self, function: &Block) -> bool {
        let pieces = self.watched.get_or_init(|| {
            let is_checked = |old: usize| {
                let block = self.pairing.old[old].block;
                block.record().is_some() && !block.head.is_dismissed()
            };
            let is_seen = |new: &&New| new.partner.map_or(self.reports_all, is_checked);
            let operations = self.pairing.new.iter().filter(|new| !new.is.entries.is_empty());
            let roots = operations.filter(is_seen).flat_map(|new| &new.block.watch.roots);
            let reached =
                self.pairing.codebase.survey.traces.reached(&Vec::from_iter(roots.copied()));
            reached.into_iter().map(|link| link.to).collect()
        });
        function.watch.roots.iter().any(|link| pieces.contains(&link.to))
    }

    fn is_deferred_at(&self, place: Spot) -> bool {
        self.path_of(place).is_some_and(|path| self.deferred.contains(path))
    }

    fn path_of(&self, place: Spot) -> Option<&'a str> {
        Some(&self.pairing.codebase.files.get(place.file as usize)?.path)
    }

    fn at(&self, kind: FindingKind, old: &Old, place: Option<Spot>) -> Finding {
        let finding = self.about(kind, old, &[]);
        match place.and_then(|place| Some((self.path_of(place)?, place.line))) {
            Some((file, line)) => Finding { file: file.to_owned(), line, ..finding },
            None => finding,
        }
    }

    fn of_change(&self, old: &Old, change: Change) -> (String, Finding) {
        let finding = self.at(change.kind, old, change.place).saying(change.was, change.now);
        let finding = Finding { impact: change.impact, more: change.more, ..finding };
        (change.cause, change.scenario.into_iter().fold(finding, Finding::of))
    }

    fn trace_change(&self, old: &Old, new: &New, change: (TraceKind, Sketch)) -> TraceChange<'a> {
        let before = |codebase: &'a Codebase| Some((codebase, *self.earlier.get(&old.is.id)?));
        let was = self.codebases.get(1).copied().and_then(before);
        TraceChange::new(change, (self.pairing.codebase, new.block), was)
    }

    fn clues(&self, old: &Old, new: &New, all: &[(TraceKind, Sketch)]) -> [Option<String>; 2] {
        let changes: Vec<_> =
            all.iter().map(|change| self.trace_change(old, new, *change)).collect();
        let lost: Vec<_> = changes.iter().flat_map(|it| &it.lost).copied().collect();
        let gained: Vec<_> = changes.iter().flat_map(|it| &it.gained).copied().collect();
        let [lost, gained] = [lost, gained].map(|traces| traces::named(&traces));
        if lost == gained { [None, None] } else { [lost, gained] }
    }

    /// The words for a rule off the operations' paths: the code's, else those of its function's
    /// block.
    fn rule_words(&self, digits: u32) -> Option<String> {
        let in_code = self.codebases.iter().find_map(|codebase| traces::words_of(codebase, digits));
        let in_spec = |old: &Old| {
            let record = old.block.record().filter(|_| old.is.entries.is_empty())?;
            let fact =
                record.facts.iter().find(|it| it.print.digits == digits && it.section > 0)?;
            Some(Wording::new(old.block.scenarios[fact.section - 1].body()).sentence())
        };
        in_code.cloned().or_else(|| self.pairing.old.iter().find_map(in_spec))
    }

    pub(super) fn traces(&mut self) {
        let (told, untold): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.retraced).into_iter().partition(|it| it.is_told);
        let explained: FxHashSet<_> = told.iter().flat_map(|it| &it.traces).collect();
        for Retraced { old, new, traces, .. } in untold {
            let is_told = traces.iter().any(|change| explained.contains(change));
            let mut places = Vec::new();
            for (at, change) in traces.into_iter().enumerate() {
                let is_weak = change.0 == TraceKind::Other;
                if is_weak && (is_told || at > 0) {
                    continue;
                }
                let traced = self.trace_change(old, new, change);
                let place = traced.gained.first().map(|trace| trace.place);
                // One edit often leaves traces of several kinds.
                if at > 0 && (place.is_none() || places.contains(&place)) {
                    continue;
                }
                places.push(place);
                let (was, now) = traced.words(&|digits| self.rule_words(digits));
                let finding = self.at(traced.finding_kind(), old, place).saying(was, now);
                let cause = match (place, traced.lost.first()) {
                    (Some(_), _) => format!("{place:?}"),
                    (None, Some(lost)) => format!("was {:?}", lost.place),
                    (None, None) => format!("{change:?}"),
                };
                self.report(cause, Finding { impact: traced.impact(), ..finding });
            }
        }
    }
}
