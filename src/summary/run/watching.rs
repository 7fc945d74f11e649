//! Runs a function only to learn when it makes certain calls, and with what.

use super::{Call, Runner};
use crate::link::{DeclRef, NodeRef};
use crate::summary::rule::{Condition, Outcome, Rule};
use crate::summary::world::{TOP_LEVEL, World};
use crate::term::Term;

pub struct Watch {
    wanted: Vec<NodeRef>,
    seen: Vec<(NodeRef, Vec<Condition>, Term)>,
}

pub struct Seen {
    pub node: NodeRef,
    pub when: Term,
    /// Its parts are the receiver and the arguments.
    pub call: Term,
}

impl<'w> Runner<'w> {
    /// Each time that `function` reaches one of the calls in `wanted`, in order.
    pub fn calls_among(world: &'w World<'w>, function: DeclRef, wanted: Vec<NodeRef>) -> Vec<Seen> {
        let Some(body) = world.program[function].body else { return Vec::new() };
        let mut runner = Runner::new(world, function, TOP_LEVEL);
        runner.watch = Some(Watch { wanted, seen: Vec::new() });
        runner.eval(body);
        let seen = runner.watch.take().map(|it| it.seen).unwrap_or_default();
        let mut settled = runner.without_attempts(0);
        let finish = |(node, conditions, call): (NodeRef, Vec<Condition>, Term)| {
            let settle = |it: Condition| Condition { passed: runner.path.is_passed(&it), ..it };
            let made = Rule {
                conditions: conditions.into_iter().map(settle).collect(),
                ..Rule::new(Outcome::Refer(function), runner.site(node.node), function)
            };
            Seen { node, when: settled(&made.when()), call: settled(&call) }
        };
        seen.into_iter().map(finish).collect()
    }

    pub(super) fn note_watched(&mut self, call: &Call) {
        let node = self.at(call.node);
        if let Some(watch) = self.watch.as_mut().filter(|it| it.wanted.contains(&node)) {
            watch.seen.push((node, self.path.conditions.clone(), call.as_term(None)));
        }
    }
}
