//! What locals and fields hold, and what has been done to the response.

use crate::ir::LocalId;
use crate::link::FileId;
use crate::term::Term;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Values {
    /// Locals that are bound once.
    pub fixed: FxHashMap<(FileId, LocalId), Term>,
    /// All that can differ between two branches.
    pub slots: Vec<(Slot, Term)>,
    /// The slots as they stood at each `return` of the frames that are running in place.
    pub at_returns: Vec<Vec<(Slot, Term)>>,
}

#[derive(Clone, PartialEq)]
pub enum Slot {
    Local(FileId, LocalId),
    Field(Term),
    /// The status that was set for a response not yet sent.
    Status,
    /// The condition that the request has been answered.
    Sent,
    /// An error message that was flashed to the user.
    Complaint,
    /// The condition that the rest of the chain has run.
    Proceeded,
}

impl Slot {
    /// What a slot about the response holds before anything is done to that.
    pub fn at_first(&self) -> Option<Term> {
        match self {
            Slot::Local(..) | Slot::Field(_) => None,
            Slot::Status | Slot::Complaint => Some(Term::null()),
            Slot::Sent | Slot::Proceeded => Some(Term::bool(false)),
        }
    }
}

impl Values {
    pub fn slot(&self, wanted: &Slot) -> Option<&Term> {
        self.slots.iter().find(|(slot, _)| slot == wanted).map(|(_, value)| value)
    }

    /// The value of a slot about the response.
    pub fn reply(&self, slot: &Slot) -> Term {
        self.slot(slot).cloned().or_else(|| slot.at_first()).unwrap_or_else(Term::null)
    }

    pub fn set(&mut self, wanted: Slot, value: Term) {
        match self.slots.iter_mut().find(|(slot, _)| *slot == wanted) {
            Some((_, old)) => *old = value,
            None => self.slots.push((wanted, value)),
        }
    }
}
