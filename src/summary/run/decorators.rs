//! A view that another view calls still runs behind its decorators.

use super::bind::bind;
use super::{Call, Runner};
use crate::ir::Language;
use crate::library::Part;
use crate::link::{DeclRef, Meaning, NodeRef};
use crate::summary::rule::{Outcome, Rule};
use crate::term::{Op, Term};

impl Runner<'_> {
    /// Runs the project's wrappers around `callee`, and gives the refusals that they return.
    pub(super) fn run_decorators(&mut self, call: &Call, callee: DeclRef) -> Vec<Rule> {
        let is_view = self.frame.language == Language::Python
            && !self.frame.is_stub()
            && call.args.first().is_some_and(|it| it.op == Op::Request(Part::Request));
        let marks = self.program[callee].annotations.iter().filter(|_| is_view);
        marks
            .filter_map(|mark| self.run_decorator(call, callee.file.node(*mark)))
            .flatten()
            .collect()
    }

    fn run_decorator(&mut self, call: &Call, mark: NodeRef) -> Option<Vec<Rule>> {
        let program = self.program;
        let Meaning::Decl(outermost) = program.meaning(mark) else { return None };
        let inner = |outer: &DeclRef| {
            let mut children = program[*outer].children.iter().map(|it| outer.file.decl(*it));
            children.rfind(|it| program[*it].kind.is_callable())
        };
        let is_factory = program[mark.file].facts.call(mark.node).is_some();
        let nested: Vec<DeclRef> = std::iter::successors(Some(*outermost), inner)
            .take(2 + usize::from(is_factory))
            .collect();
        let (wrapper, makers) = nested.split_last().filter(|(it, makers)| {
            makers.len() > usize::from(is_factory) && self.can_enter(**it)
        })?;
        let given = is_factory.then(|| Runner::arguments_at(self.world, mark));
        for (maker, args) in
            makers.iter().zip(given.into_iter().chain([vec![Term::leaf(Op::Next)]]))
        {
            let frame = self.frame_for(*maker, self.site(call.node));
            let own = std::mem::replace(&mut self.frame, frame);
            self.receive(&bind(program, *maker, &Term::null(), &args));
            self.frame = own;
        }
        let first_rule = self.found.rules.len();
        let refusals = self.call_in_place(call, *wrapper).raises;
        self.found
            .rules
            .extract_if(first_rule.., |it| matches!(it.outcome, Outcome::Proceed(_)))
            .for_each(drop);
        Some(refusals)
    }
}
