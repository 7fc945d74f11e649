//! Transitions that no assignment shows: a library's decorator makes them, or a builder.

use super::writes::is_fixed_state;
use super::{Call, Runner, Slot};
use crate::declared::{State, edges_of_method};
use crate::link::DeclRef;
use crate::model::Basis;
use crate::summary::rule::{Condition, Outcome, Rule, SetRole};
use crate::summary::vocabulary::is_state_name;
use crate::term::{Label, Op, Term};

fn term_of(state: &State) -> Term {
    match (state.enumeration, state.name.parse()) {
        (Some(class), _) => {
            let label = Label { entity: Some(class), ..Label::default() };
            Term::labelled(Op::Symbol(state.name.clone(), Some(class)), Vec::new(), label)
        }
        (None, Ok(number)) => Term::number(number),
        (None, Err(_)) => Term::text(state.name.clone()),
    }
}

impl Runner<'_> {
    /// What the decorators of a method do to the state of its object.
    pub(super) fn run_declared_transitions(&mut self, call: &Call, method: DeclRef) {
        let edges = edges_of_method(self.program, self.world.library, method);
        for (field, edge) in &edges {
            let target = Term::new(Op::Field(field.clone()), vec![call.receiver.clone()]);
            let (value, role) = (term_of(&edge.to), SetRole::State);
            let mut rule = self.rule(
                Outcome::Set { target: target.clone(), value: value.clone(), role },
                self.site(call.node),
            );
            if !edge.from.is_empty() {
                let before = Term::any(edge.from.iter().map(|it| target.equals(&term_of(it))));
                // Of several transitions, the state chooses one; a single one only demands its
                // state.
                rule.conditions
                    .push(Condition { passed: edges.len() == 1, ..Condition::new(before) });
            }
            self.emit_rule(Rule { basis: Basis::Model, ..rule });
            let after = if edges.len() == 1 { value } else { self.changed(&target) };
            self.values.set(Slot::Field(target), after);
        }
    }

    /// `Object.assign(order, { status: PAID })`.
    pub(super) fn note_assigned(&mut self, call: &Call) {
        let Some((owner, given)) = call.args.split_first() else { return };
        for part in given.iter().filter(|it| it.class().is_some()).flat_map(|it| &it.parts) {
            if let (Op::Named(field), [value]) = (&part.op, &part.parts[..])
                && is_state_name(field)
                && owner.class().is_none_or(|it| it.decl.is_some())
            {
                let target = Term::new(Op::Field(field.clone()), vec![owner.clone()]);
                self.write_field(target, value.clone(), call.node);
            }
        }
    }

    /// `Order.builder().status(NEW).build()` starts an entity in a state.
    pub(super) fn note_built(&mut self, call: &Call) {
        let Some(class) = call.label.entity.filter(|it| self.world.is_entity(*it)) else { return };
        let is_call = |it: &&Term| matches!(it.op, Op::Call(_));
        let chain: Vec<&Term> = std::iter::successors(Some(&call.receiver), |it| it.parts.first())
            .take_while(is_call)
            .collect();
        let copied = chain
            .last()
            .map(|first| &first.parts[0])
            .filter(|it| !matches!(it.op, Op::Global(..) | Op::Null));
        let blank = Term::labelled(
            Op::Record(self.world.class(class).into()),
            Vec::new(),
            call.label.clone(),
        );
        let (owner, role) =
            copied.map_or((blank, SetRole::InitialState), |it| (it.clone(), SetRole::State));
        for link in &chain {
            if let (Op::Call(step), [_, value]) = (&link.op, &link.parts[..])
                && is_state_name(&step.name)
                && is_fixed_state(value)
            {
                let target = Term::new(Op::Field(step.name.clone()), vec![owner.clone()]);
                let node = link.label.source.filter(|it| it.file == self.frame.file);
                let site = self.site(node.map_or(call.node, |it| it.node));
                self.emit(Outcome::Set { target, value: value.clone(), role }, site);
            }
        }
    }
}
