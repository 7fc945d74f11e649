//! Transitions as Requirements tell them, and the state machines under the Requirements' names.

use super::Draft;
use crate::lifecycle::{self, Cause};
use crate::model::Machine;
use crate::operation::Behaviour;
use crate::phrase::function_title;
use crate::summary::reach::Reach;
use crate::summary::rule::{Outcome, Rule, SetRole};
use crate::summary::world::World;
use crate::term::Term;
use crate::words;

/// What a transition's conditions prove about the state that it leaves.
fn state_before(rule: &Rule) -> Option<Term> {
    let Outcome::Set { target, role: SetRole::State, .. } = &rule.outcome else { return None };
    let is_about_it = |term: &&Term| term.membership().is_some_and(|test| test.subject == *target);
    let known = Term::all(
        rule.conditions.iter().map(|condition| &condition.term).filter(is_about_it).cloned(),
    );
    known.membership().map(|_| known)
}

/// The state that an operation's first unconditional transition starts from.
pub fn required_state(rules: &[Rule]) -> Option<Term> {
    // The filter of a statement on many rows chooses among them, and refuses nothing.
    let is_of_many = |set: &Rule| {
        let mut same = rules.iter().filter(|it| it.site() == set.site());
        same.any(|it| matches!(&it.outcome, Outcome::Effect(it) if it.thing.is_selection()))
    };
    rules
        .iter()
        .filter(|rule| rule.is_unconditional() && rule.each.is_none() && !is_of_many(rule))
        .find_map(state_before)
}

/// The first of `drafts` are those of `behaviours`, in their order.
pub fn find(
    world: &World,
    reach: &Reach,
    behaviours: &[Behaviour],
    drafts: &[Draft],
) -> Vec<Machine> {
    lifecycle::machines(world, reach, behaviours, |cause| match cause {
        Cause::Operation(at) => drafts[*at].block.name.clone(),
        Cause::Function(function) => {
            match drafts.iter().find(|it| it.function == Some(*function)) {
                Some(draft) => draft.block.name.clone(),
                None => function_title(world.program, *function),
            }
        }
        Cause::Declared(name) => words::code(name),
        Cause::Default => "By default".to_owned(),
    })
}
