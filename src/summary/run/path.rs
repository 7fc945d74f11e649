//! The conditions that hold where the run has got to.

use super::values::Slot;
use crate::summary::rule::Condition;
use crate::term::{Op, Term};

#[derive(Default)]
pub struct Path {
    pub conditions: Vec<Condition>,
    pub flow: Flow,
    /// For each side of each branch so far, whether the other side only rejects.
    pub passed_forks: Vec<bool>,
    /// Branches that left early, with the count of `leaves` after them.
    pub early_forks: Vec<(u32, u32)>,
    /// How many paths have left without rejecting: by return, break or continue.
    pub leaves: u32,
    /// The collection of the innermost loop, and where that loop was left.
    pub each: Option<Term>,
    pub breaks: Vec<Break>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Flow {
    #[default]
    Goes,
    Left,
    Rejected,
}

/// Where a `break` or `continue` left a loop.
pub struct Break {
    pub ends_loop: bool,
    pub path: Vec<Condition>,
    pub slots: Vec<(Slot, Term)>,
}

impl Path {
    /// The conditions that were added after the first `count`.
    pub fn since(&self, count: usize) -> &[Condition] {
        self.conditions.get(count..).unwrap_or_default()
    }

    pub fn settled(&self, condition: &Term) -> Term {
        let known = self.conditions.iter().map(|known| &known.term);
        let condition = condition.truthy().given(known.clone());
        // Where one of several things is known to hold, not all of them can fail.
        let contradicts = |assumed: &Term| {
            let mut facts: Vec<&Term> = assumed.conjuncts().iter().collect();
            for fact in &self.conditions {
                facts.extend(Some(&fact.term).filter(|fact| fact.op != Op::Any));
            }
            known.clone().any(|fact| {
                fact.op == Op::Any && fact.given(facts.iter().copied()).as_bool() == Some(false)
            })
        };
        match condition.as_bool() {
            None if known.clone().all(|fact| fact.op != Op::Any) => condition,
            None if contradicts(&condition) => Term::bool(false),
            None if contradicts(&condition.not()) => Term::bool(true),
            _ => condition,
        }
    }

    pub fn new_fork(&mut self) -> u32 {
        self.passed_forks.push(false);
        self.passed_forks.len() as u32 - 1
    }

    pub fn is_passed(&self, condition: &Condition) -> bool {
        condition.passed || condition.fork.is_some_and(|fork| self.passed_forks[fork as usize])
    }
}
