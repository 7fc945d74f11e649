//! Finds the state machine of each stored field, from what operations and functions write to it and
//! from the transitions that the code declares.

mod births;
mod charts;
mod field;
mod moves;
mod selection;
mod spelling;
mod trial;
mod writes;

use crate::ir::{DeclKind, Name};
use crate::link::DeclRef;
use crate::model::{Machine, Transition};
use crate::operation::Behaviour;
use crate::summary::reach::Reach;
use crate::summary::world::World;
use crate::words;
use field::{Field, Fields};

/// What makes a transition.
#[derive(Clone, PartialEq)]
pub enum Cause {
    /// A place among the behaviours.
    Operation(usize),
    /// A function whose write no caller shows.
    Function(DeclRef),
    /// An event of a declared machine, or the table that allows the transition.
    Declared(Name),
    /// The default of the field.
    Default,
}

/// A transition between places in a field's list of states.
struct Step {
    /// Sorted; empty for any state.
    from: Vec<usize>,
    to: usize,
    is_initial: bool,
    /// Whether the code that makes it is a state machine's, which asks its table first.
    is_by_machine: bool,
    cause: Cause,
    file: String,
    line: u32,
}

/// `name_of` says what to call each cause.
pub fn machines(
    world: &World,
    reach: &Reach,
    behaviours: &[Behaviour],
    name_of: impl Fn(&Cause) -> String,
) -> Vec<Machine> {
    let mut fields = Fields::default();
    let writes = writes::find(world, reach, behaviours, &mut fields);
    // All of a field's states must be known before "any but these" can be told.
    writes.iter().for_each(|write| moves::note_states(world, write, &mut fields[write.field]));
    let types = world.parts.iter().copied();
    let mut enumerations: Vec<DeclRef> =
        types.filter(|it| world.program[*it].kind == DeclKind::Enum).collect();
    enumerations.sort_unstable();
    fields.iter_mut().for_each(|field| field.name_numbers(world, &enumerations));
    let charts = charts::place(world, reach, &mut fields);
    for write in &writes {
        moves::add(world, write, &mut fields[write.field]);
    }
    for (chart, field) in &charts {
        charts::add(world, chart, &mut fields[*field]);
    }
    charts::add_queries(world, &mut fields);
    let mut fields: Vec<Field> = fields.into_iter().filter(Field::is_machine).collect();
    fields.iter_mut().for_each(Field::add_default);
    fields.sort_by(|a, b| (&a.entity, &a.name).cmp(&(&b.entity, &b.name)));
    fields.into_iter().map(|field| machine(field, &name_of)).collect()
}

fn machine(field: Field, name_of: impl Fn(&Cause) -> String) -> Machine {
    let states: Vec<String> = field.states.iter().map(|it| words::printable(&it.name)).collect();
    let mut transitions: Vec<Transition> = Vec::new();
    for step in field.steps {
        let transition = Transition {
            from: step.from.iter().map(|at| states[*at].clone()).collect(),
            to: states[step.to].clone(),
            initial: step.is_initial,
            by: name_of(&step.cause),
            file: step.file,
            line: step.line,
        };
        if !transitions.contains(&transition) {
            transitions.push(transition);
        }
    }
    let mut chosen_by: Vec<String> = field.choosers.iter().map(name_of).collect();
    chosen_by.sort_unstable();
    chosen_by.dedup();
    Machine { entity: field.entity, field: field.name.to_string(), states, transitions, chosen_by }
}
