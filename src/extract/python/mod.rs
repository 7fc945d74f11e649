//! Lowers Python.

mod bindings;
mod definitions;
mod expressions;
mod patterns;
mod repair;
mod statements;
#[cfg(test)]
mod tests;
mod types;

pub use repair::repair;

use super::builder::Builder;
use super::flat::Flat;
use super::script;
use crate::ir::*;
use rustc_hash::FxHashSet;

pub fn lower(root: Flat<'_>, builder: &mut Builder<'_>) {
    let mut lowering = Lowering {
        builder,
        frame: Frame::default(),
        unbound: FxHashSet::default(),
        hoisted_walrus: None,
    };
    let body = lowering.block(root);
    lowering.builder.decl().body = Some(body);
}

struct Lowering<'a, 'text> {
    builder: &'a mut Builder<'text>,
    frame: Frame<'a>,
    /// Locals that were declared early for a closure's sake, and have no value yet.
    unbound: FxHashSet<LocalId>,
    /// A `:=` whose binding has been moved before its `if`.
    hoisted_walrus: Option<Flat<'a>>,
}

/// The names of the module, class or function being lowered.
#[derive(Default)]
struct Frame<'a> {
    /// The first parameter of the nearest method.
    receiver: &'a str,
    /// In a module or class, those declared so far; in a function, those listed after `global`
    /// or `nonlocal`. Either way, assigning to one declares nothing.
    settled: FxHashSet<&'a str>,
}

impl<'a> Lowering<'a, '_> {
    fn add(&mut self, kind: NodeKind, part: Flat<'a>) -> NodeId {
        self.builder.add(kind, part)
    }

    fn is_in_function(&mut self) -> bool {
        self.builder.decl().kind.is_callable()
    }
}

/// The `c` of `a.b.c`.
fn last_segment(dotted: &str) -> &str {
    dotted.rsplit('.').next().unwrap_or(dotted)
}
