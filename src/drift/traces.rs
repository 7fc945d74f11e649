//! Which traces an operation lost and gained, and what to say of that.

use super::finding::{FindingKind, Impact};
use crate::analysis::Codebase;
use crate::model::{Block, Print, Sketch, Trace, TraceKind};
use crate::words::{code, list};
use rustc_hash::{FxHashMap, FxHashSet};

const MOST_NAMED: usize = 4;

pub struct TraceChange<'a> {
    pub kind: TraceKind,
    /// Known only where the older code is.
    pub lost: Vec<&'a Trace>,
    pub gained: Vec<&'a Trace>,
    /// The digits of the one that is gone, where a sketch shows that.
    pub lost_digits: Option<u32>,
}

impl<'a> TraceChange<'a> {
    /// `change` is today's sketch less the recorded one.
    pub fn new(
        (kind, change): (TraceKind, Sketch),
        now: (&'a Codebase, &Block),
        was: Option<(&'a Codebase, &Block)>,
    ) -> Self {
        let of = |(codebase, block): (&'a Codebase, &Block)| {
            let mut all = codebase.survey.traces.of(&block.watch.roots);
            all.retain(|trace| trace.kind == kind);
            all
        };
        let (now, none) =
            (of(now), TraceChange { kind, lost: vec![], gained: vec![], lost_digits: None });
        let Some(was) = was.map(of) else { return none.solved(change, &now) };
        let only_in = |own: &[&'a Trace], other: &[&Trace]| {
            let known: FxHashSet<u32> = other.iter().map(|it| it.digits).collect();
            own.iter().copied().filter(|it| !known.contains(&it.digits)).collect()
        };
        TraceChange { lost: only_in(&was, &now), gained: only_in(&now, &was), ..none }
    }

    /// A sketch shows one trace that went, one or two that came, or one that replaced another.
    fn solved(self, change: Sketch, now: &[&'a Trace]) -> Self {
        let by_digits: FxHashMap<u32, &Trace> = now.iter().map(|it| (it.digits, *it)).collect();
        let gone = |rest: Sketch| Sketch::default().less(rest).only();
        let with = |trace: &&'a Trace| {
            let rest = change.less(Sketch::default().with(trace.digits));
            let other = rest.only().and_then(|digits| by_digits.get(&digits).copied());
            let fits = rest == Sketch::default() || other.is_some() || gone(rest).is_some();
            fits.then(|| (Vec::from_iter([*trace].into_iter().chain(other)), gone(rest)))
        };
        let alone = gone(change).map(|digits| (Vec::new(), Some(digits)));
        let (gained, lost_digits) = alone.or_else(|| now.iter().find_map(with)).unwrap_or_default();
        TraceChange { gained, lost_digits, ..self }
    }

    pub fn finding_kind(&self) -> FindingKind {
        let has_lost = !self.lost.is_empty() || self.lost_digits.is_some();
        match (self.kind, has_lost, !self.gained.is_empty()) {
            (TraceKind::Other, ..) => FindingKind::Unexplained,
            (TraceKind::Rule | TraceKind::Store, true, false) => FindingKind::Removed,
            (TraceKind::Rule | TraceKind::Store, false, true) => FindingKind::Added,
            _ => FindingKind::Changed,
        }
    }

    pub fn impact(&self) -> Vec<Impact> {
        Vec::from_iter(
            matches!(self.kind, TraceKind::Query | TraceKind::Store).then_some(Impact::Data),
        )
    }

    /// `was` and `now`. `told` gives the words for a rule, if any are to be had.
    pub fn words(&self, told: &dyn Fn(u32) -> Option<String>) -> (Option<String>, Option<String>) {
        let (subject, verb, thing) = match self.kind {
            TraceKind::Rule => return self.rules(told),
            TraceKind::Query => ("a query", "goes by", "criterion"),
            TraceKind::Store => ("the code", "assigns", "stored field"),
            TraceKind::Limit => ("a check or write", "depends on", "limit or pattern"),
            TraceKind::Other => {
                ("code that decides a check or write", "uses", "field, text or call")
            }
        };
        let said = |what: &str| format!("{subject} {verb} {what}");
        let unnamed = |which: &str| self.lost_digits.map(|_| format!("{which} {thing}"));
        let (was, now) = match (named(&self.lost), named(&self.gained)) {
            (Some(was), Some(now)) if was == now => {
                (said(&was), format!("{} in another way", said(&now)))
            }
            (was, Some(now)) => match was.or(unnamed("another")) {
                Some(was) => (said(&was), said(&now)),
                None => (format!("no use of {now} here"), said(&now)),
            },
            (was, None) => match was.or(unnamed("one more")) {
                Some(was) => (said(&was), "it no longer does".to_owned()),
                None => (
                    said("what it did when mined"),
                    said(&format!("some other {thing}, here or in what this calls")),
                ),
            },
        };
        let kind = self.finding_kind();
        (
            Some(was).filter(|_| kind != FindingKind::Added),
            Some(now).filter(|_| kind != FindingKind::Removed),
        )
    }

    fn rules(&self, told: &dyn Fn(u32) -> Option<String>) -> (Option<String>, Option<String>) {
        let said =
            |digits: u32| told(digits).unwrap_or("a check or write in code that it calls".into());
        let was = self.lost.first().map(|it| it.digits).or(self.lost_digits).map(said);
        match (was, self.gained.first().map(|it| said(it.digits))) {
            (None, None) => {
                let subject = "the checks and writes in code that it calls";
                (Some(format!("{subject} are as mined")), Some(format!("{subject} differ")))
            }
            (Some(was), Some(now)) if was == now => {
                (Some(was), Some(format!("{now}, but this line decides it otherwise")))
            }
            both => both,
        }
    }
}

/// "`state` and `held`".
pub fn named(traces: &[&Trace]) -> Option<String> {
    let mut names: Vec<String> = Vec::new();
    for name in traces.iter().filter(|it| !it.label.is_empty()).map(|it| code(&it.label)) {
        names.extend((!names.contains(&name)).then_some(name));
    }
    if names.len() > MOST_NAMED {
        let more = names.drain(MOST_NAMED - 1..).count();
        names.push(format!("{more} more"));
    }
    (!names.is_empty()).then(|| list(&names, "and"))
}

/// The words for the rule that a trace stands for.
pub fn words_of(codebase: &Codebase, digits: u32) -> Option<&String> {
    use crate::model::FactKind::*;
    let of = |kind| codebase.survey.traces.words.get(&Print { kind, digits });
    [Gate, Refusal, Write, Value, Check, Effect].into_iter().find_map(of)
}
