//! Specs against code: what differs, and the specs edited so that nothing does.
//!
//! `pairing` says which mined block each written one is, `home` where the others belong, and
//! `align` the same for the scenarios inside a pair. `difference` says which facts and traces a
//! pair lost and gained. `compare` reports that and `remine` applies it, so the two cannot
//! disagree.
//! `upgrade` first carries over what another revision of
//! the miner wrote.

mod align;
mod anchors;
mod behaviour;
mod changes;
mod compare;
mod contrast;
mod delta;
mod difference;
mod editor;
mod finding;
mod home;
mod impact;
mod incomplete;
mod misworded;
mod pairing;
mod relocation;
mod remine;
pub mod report;
mod revise;
mod reworded;
mod stale;
mod traces;
mod upgrade;

pub use compare::{Comparison, compare, compare_revisions};
pub use delta::change;
pub use finding::{Finding, FindingKind};
pub use home::Scope;
pub use incomplete::Obstacles;
pub use misworded::misworded;
pub use remine::{Plan, Request, Rewrite};
pub use stale::{History, stale};

use crate::spec::{Document, Fault};
use crate::words::code;
use rustc_hash::FxHashMap;

#[derive(Clone)]
pub struct Spec {
    /// The capability: its folder below the specs folder.
    pub name: String,
    /// As it is shown.
    pub path: String,
    pub document: Document,
}

/// An id is unique in the repository, not only in its file.
pub fn fault_shared_ids(specs: &mut [Spec]) {
    let mut holders: FxHashMap<String, String> = FxHashMap::default();
    for Spec { path, document, .. } in specs {
        for block in &document.blocks {
            let Some(id) = block.id() else { continue };
            let holder = holders.entry(id.to_owned()).or_insert_with(|| path.clone());
            if holder != path {
                let reason =
                    format!("the id {} is used twice; it is also in {}", code(id), code(holder));
                document.faults.push(Fault { line: block.head.line, reason });
            }
        }
    }
}
