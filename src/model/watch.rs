//! What `check` compares: all that a block's code does, whether or not its scenarios tell it.
//!
//! A *fact* is something that was understood, such as a refusal or a stored value. A *trace* is a
//! mark in the code that a block reaches: a column that a query filters by, a limit, a tested
//! field.

use super::{Fingerprint, Level};
use crate::ir::Name;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The bits of a print, and the largest prime below two to that power.
pub const PRINT_BITS: u32 = 20;
const PRIME: u64 = 1_048_573;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Watch {
    /// Sorted by print, and distinct.
    pub facts: Vec<Fact>,
    /// For each kind of trace that it has.
    pub sketches: Vec<(TraceKind, Sketch)>,
    /// Where its traces start, as positions in `Traces::pieces`.
    pub roots: Vec<Link>,
    pub admission: Option<Admission>,
    pub usage: Usage,
    /// Whether a budget left some of its rules unread.
    pub is_cut: bool,
}

/// Who gets in.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Admission {
    pub level: Level,
    /// Sorted.
    pub needs: Vec<Name>,
    pub are_roles: bool,
}

/// What runs a function that has a block of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Usage {
    /// Something other than a known entry point: set-up code, a framework, or another project.
    #[default]
    Elsewhere,
    /// An entry point, whose own facts and traces stand for it.
    Reached,
    Unused,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fact {
    pub print: Print,
    /// What it is about, in a word that is safe in a comment: a field, a table, a status.
    pub label: Name,
    pub place: Spot,
    /// The latest early return that it depends on.
    pub after: Option<Spot>,
    /// The scenario that tells it.
    pub told_by: Option<Fingerprint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Spot {
    /// A position among the source files.
    pub file: u32,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Print {
    pub kind: FactKind,
    pub digits: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum FactKind {
    /// A refusal of the caller.
    Gate,
    Refusal,
    /// A declared check of one input.
    Check,
    /// That a write happens before a refusal.
    Order,
    Write,
    /// What a field is set to.
    Value,
    /// An event, a job, a message or a call to another system.
    Effect,
    Answer,
    /// What a calculation gives.
    Result,
    Input,
    Output,
    /// What a policy allows.
    Grant,
    /// That callers of some rank read fewer rows.
    Scope,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum TraceKind {
    /// A refusal or a write that no operation's path was followed to.
    Rule,
    /// What a query filters, orders or limits by.
    Query,
    /// A field of a stored object that is assigned.
    Store,
    /// A number, pattern or schedule that a refusal or a write depends on.
    Limit,
    /// Anything else that one depends on. It cannot be told whether a change here is one of
    /// behaviour.
    Other,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trace {
    pub kind: TraceKind,
    pub digits: u32,
    pub place: Spot,
    /// Raw text: the column, field or constant.
    pub label: Name,
    /// Whether it counts even where the result of its code decides nothing.
    pub always_counts: bool,
}

/// The code that entry points reach, and the words for what no scenario tells.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Traces {
    pub pieces: Vec<Piece>,
    pub words: BTreeMap<Print, String>,
}

/// One function, constant or class.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Piece {
    pub traces: Vec<Trace>,
    pub links: Vec<Link>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Link {
    pub to: u32,
    /// Whether its result decides a refusal or a write, so that all of it counts.
    pub decides: bool,
}

/// A set of traces as the sum of their digits, and of their squares. That is short, and still
/// shows which trace is new where one or two are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sketch(pub u32, pub u32);

impl Print {
    /// The low bits of a gate's digits count its tests: one more lets more callers past.
    pub const COUNT_BITS: u32 = 3;

    pub fn new(kind: FactKind, digest: u64) -> Print {
        Print { kind, digits: digits_of(digest) }
    }

    pub fn of_gate(digest: u64, tests: usize) -> Print {
        let most = (1 << Self::COUNT_BITS) - 1;
        Print { kind: FactKind::Gate, digits: digits_of(digest) & !most | most.min(tests as u32) }
    }

    pub fn tests(self) -> u32 {
        self.digits & ((1 << Self::COUNT_BITS) - 1)
    }
}

/// Never zero, which would leave a sketch as it is.
pub fn digits_of(digest: u64) -> u32 {
    (1 + digest % (PRIME - 1)) as u32
}

impl TraceKind {
    pub const ALL: [TraceKind; 5] =
        [Self::Rule, Self::Query, Self::Store, Self::Limit, Self::Other];
}

impl Traces {
    /// The pieces that these lead to, the nearest first. One may come twice, the second time to
    /// decide.
    pub fn reached(&self, roots: &[Link]) -> Vec<Link> {
        let mut seen = vec![0u8; self.pieces.len()];
        let mut is_new = |link: &Link| {
            let (level, known) = (1 + u8::from(link.decides), &mut seen[link.to as usize]);
            std::mem::replace(known, level.max(*known)) < level
        };
        let mut reached: Vec<Link> = roots.iter().copied().filter(&mut is_new).collect();
        let mut next = 0;
        while let Some(&Link { to, decides }) = reached.get(next) {
            let onward = self.pieces[to as usize].links.iter();
            let onward = onward.map(|link| Link { decides: decides || link.decides, ..*link });
            reached.extend(onward.filter(&mut is_new));
            next += 1;
        }
        reached
    }

    /// Each once, the nearest first.
    pub fn of(&self, roots: &[Link]) -> Vec<&Trace> {
        let mut seen = FxHashSet::default();
        let of_piece = |link: Link| {
            let all = self.pieces[link.to as usize].traces.iter();
            all.filter(move |trace| link.decides || trace.always_counts)
        };
        let all = self.reached(roots).into_iter().flat_map(of_piece);
        all.filter(|trace| seen.insert((trace.kind, trace.digits))).collect()
    }
}

impl Sketch {
    pub fn with(self, digits: u32) -> Sketch {
        let digits = u64::from(digits);
        let add = |sum: u32, more: u64| ((u64::from(sum) + more) % PRIME) as u32;
        Sketch(add(self.0, digits), add(self.1, digits * digits))
    }

    pub fn less(self, other: Sketch) -> Sketch {
        let less = |a: u32, b: u32| ((u64::from(a) + 2 * PRIME - u64::from(b)) % PRIME) as u32;
        Sketch(less(self.0, other.0), less(self.1, other.1))
    }

    /// The digits of its one trace, if it has just one.
    pub fn only(self) -> Option<u32> {
        (self.0 != 0 && Sketch::default().with(self.0) == self).then_some(self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::Sketch;

    #[test]
    fn a_sketch_shows_the_one_trace_that_two_sets_differ_by() {
        let of = |all: &[u32]| all.iter().fold(Sketch::default(), |sketch, it| sketch.with(*it));
        assert_eq!(of(&[7, 900_000, 1_000_000]).less(of(&[1_000_000, 7])).only(), Some(900_000));
        assert_eq!(of(&[7, 8, 9]).less(of(&[7])).only(), None);
        assert_eq!(of(&[7]).less(of(&[7])).only(), None);
    }
}
