//! Making a term. Most were made a moment ago, for another rule or caller, and are held once.

use super::{Data, Label, Op, Term, mix};
use rustc_hash::FxHasher;
use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// How many terms each thread remembers. A new one takes the place that its spelling picks.
const REMEMBERED: usize = 1 << 14;

/// A term's operation, parts, label, identity, size and what it holds. The identity of a term that
/// was cut does not follow from its parts.
pub(super) type Fields = (Op, Vec<Term>, Label, u64, u32, u8);

thread_local! {
    static RECENT: RefCell<Vec<Option<Term>>> = RefCell::new(vec![None; REMEMBERED]);
}

impl Term {
    pub(super) fn shared((op, parts, label, identity, size, holds): Fields) -> Term {
        let mut hasher = FxHasher::default();
        (identity, &op, &label, holds).hash(&mut hasher);
        if let Op::Invalid(validation) = &op {
            crate::cache::Key::of_value(validation).hash(&mut hasher);
        }
        let step = |all: u64, part: &Term| mix(all ^ part.spelling.rotate_left(7));
        let spelling = parts.iter().fold(mix(hasher.finish()), step);
        RECENT.with_borrow_mut(|recent| match &mut recent[spelling as usize % REMEMBERED] {
            Some(known) if known.spelling == spelling => known.clone(),
            place => {
                let data = Data { op, parts, label, identity, size, holds, spelling };
                place.insert(Term(Arc::new(data))).clone()
            }
        })
    }
}
