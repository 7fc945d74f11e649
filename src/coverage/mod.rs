//! What was not understood, in the code that entry points reach.

mod libraries;
mod report;
mod tally;
mod text;

pub use report::Report;
pub use text::{line, text};

use crate::entry::{Entry, EntryPoints};
use crate::link::{DeclRef, Meaning, Program};
use crate::model::Gap;
use crate::operation::Behaviour;
use crate::summary::world::World;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Share {
    pub found: usize,
    pub of: usize,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Understood {
    pub rejections: Share,
    pub writes: Share,
    pub gates: Share,
    pub routes: Share,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Route,
    Gate,
    Rejection,
    Write,
    Cut,
    Call,
}

/// How to tell the operations that a finding matters to.
#[derive(Clone)]
enum Bearing {
    /// Those that reach this function.
    Through(DeclRef),
    /// Those at these places in `Findings::operations`.
    On(Vec<usize>),
}

struct Finding {
    kind: Kind,
    place: Gap,
    bearing: Bearing,
}

struct Operation {
    app: String,
    label: String,
    /// The functions that the framework calls for it.
    roots: Vec<DeclRef>,
}

/// All that is cheap to work out. `Report` adds which operations each finding affects.
pub struct Findings {
    pub understood: Understood,
    unread: Vec<Finding>,
    operations: Vec<Operation>,
}

impl Findings {
    /// The app and the entry point of each operation that may run one of these functions.
    pub fn reaching(&self, program: &Program, functions: &[DeclRef]) -> Vec<(&str, &str)> {
        let reaches = |operation: &&Operation| {
            reached_from(program, operation.roots.iter()).iter().any(|it| functions.contains(it))
        };
        self.operations.iter().filter(reaches).map(|it| (&*it.app, &*it.label)).collect()
    }
}

pub fn measure(world: &World, entries: &EntryPoints, behaviours: &[Behaviour]) -> Findings {
    let operation = |behaviour: &Behaviour| {
        let entry = behaviour.entries[0];
        Operation {
            app: entry.app.clone(),
            label: entry.label(),
            roots: roots(world.program, entry),
        }
    };
    let operations: Vec<Operation> = behaviours.iter().map(operation).collect();
    let reached = reached_from(world.program, operations.iter().flat_map(|it| &it.roots));
    reached.par_iter().for_each(|function| _ = world.summary(*function));
    let (understood, unread) = tally::tally(world, entries, behaviours, &reached);
    Findings { understood, unread, operations }
}

fn roots(program: &Program, entry: &Entry) -> Vec<DeclRef> {
    let mut roots: Vec<DeclRef> = entry.handler.into_iter().collect();
    roots.extend(entry.middleware.iter().filter_map(|it| it.function));
    // The framework calls a view's other methods, but not those that serve its other routes.
    if let Some(Meaning::Decl(class)) = entry.view.as_ref().map(|view| &view.class) {
        let members = program.lineage(*class).flat_map(|it| program.members(it)).copied();
        let is_hook =
            |it: &DeclRef| program[*it].name.contains('_') && program[*it].annotations.is_empty();
        roots.extend(members.filter(is_hook));
    }
    roots.retain(|it| program[*it].kind.is_callable());
    roots
}

/// The functions that these call, however indirectly, with the closures in them, in a fixed order.
fn reached_from<'r>(program: &Program, roots: impl Iterator<Item = &'r DeclRef>) -> Vec<DeclRef> {
    let mut seen = FxHashSet::default();
    let mut reached: Vec<DeclRef> = roots.copied().filter(|it| seen.insert(*it)).collect();
    let mut next = 0;
    while let Some(&function) = reached.get(next) {
        let inner = program[function].children.iter().map(|it| function.file.decl(*it));
        let is_code = |it: &DeclRef| program[*it].kind.is_callable() && !program.is_test(*it);
        let onward = program.callees(function).chain(inner).filter(is_code);
        reached.extend(onward.filter(|it| seen.insert(*it)));
        next += 1;
    }
    reached
}
