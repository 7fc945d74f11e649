//! The transitions that one write makes: each state is tried against all that guards the write.

use super::field::{Entity, Field, is_same_name};
use super::spelling::{outcomes, state_of, unconverted};
use super::trial::Trial;
use super::writes::{Write, is_input, stored_by};
use super::{Cause, Step};
use crate::declared::State;
use crate::summary::rule::{Effect, Outcome, Rule};
use crate::summary::world::World;
use crate::term::{Op, Term};
use crate::words;

/// A field with more states than this is not tried for each pair of them.
const MOST_PAIRED: usize = 48;

/// Adds the states that a write sets, and those that its guards compare the field with.
pub fn note_states(world: &World, write: &Write, field: &mut Field) {
    let mut tested = readings(world, write, field);
    for (_, value) in outcomes(world, write.value) {
        match state_of(world, &value) {
            Some(state) => field.admit(world, &state),
            None => tested.push(value),
        }
    }
    for state in selected(world, write) {
        field.admit(world, &state);
    }
    for guard in guards(world, write) {
        guard.visit(&mut |test| {
            let Some(test) = test.membership() else { return };
            let is_about_it = tested.contains(unconverted(world, &test.subject));
            let states =
                test.values.iter().filter(|_| is_about_it).filter_map(|it| state_of(world, it));
            // An enum lists all its members, so a constant that is none of them is a spelling of
            // one.
            for state in states {
                if field.states.iter().all(|it| it.enumeration.is_none()) {
                    field.admit(world, &state);
                }
            }
        });
    }
}

pub fn add(world: &World, write: &Write, field: &mut Field) {
    let site = write.rule().site();
    let mut holder = world.program.outwards(write.rule().owner).take(2);
    let is_by_machine =
        holder.any(|it| words::has_word(&world.program[it].name, &["fsm", "machine"]));
    let step = |from: Vec<usize>, to: usize, is_initial: bool| Step {
        from,
        to,
        is_initial,
        is_by_machine: is_by_machine && !is_initial,
        cause: write.cause.clone(),
        file: world.program[site.file].source.path.clone(),
        line: site.line,
    };
    let attempt = Attempt::new(world, write, field);
    let is_initial = write.is_birth(world) || attempt.fills_blank();
    let mut steps = Vec::new();
    for (when, value) in outcomes(world, write.value) {
        match state_of(world, &value).and_then(|it| field.place_of(&it)) {
            Some(to) if is_initial => steps.push(step(Vec::new(), to, true)),
            Some(to) => steps.push(step(attempt.origins(&when), to, false)),
            None if is_initial => {}
            None => {
                steps.extend(attempt.pairs(&when, &value).map(|(from, to)| step(from, to, false)))
            }
        }
    }
    let is_given =
        matches!(unconverted(world, write.value).root().op, Op::Request(_) | Op::Param { .. });
    if steps.is_empty() && is_given && !is_initial && matches!(write.cause, Cause::Operation(_)) {
        field.choosers.push(write.cause.clone());
    }
    for step in steps {
        // A function that an operation reaches in a way that left no trace says nothing new.
        let is_told = |it: &Step| {
            matches!((&it.cause, &step.cause), (Cause::Operation(_), Cause::Function(_)))
                && (it.to, &it.from, it.line, &it.file)
                    == (step.to, &step.from, step.line, &step.file)
        };
        if !field.steps.iter().any(is_told) {
            field.add(step);
        }
    }
}

/// The states by which the row was looked up, if all of them are known.
fn selected(world: &World, write: &Write) -> Vec<State> {
    let Op::Field(name) = &write.target.op else { return Vec::new() };
    let values = super::selection::demanded(write.owner(), name).into_iter();
    values.map(|it| state_of(world, it)).collect::<Option<_>>().unwrap_or_default()
}

/// The rejections that stand in the way of a write.
fn refusals<'r>(write: &'r Write) -> impl Iterator<Item = &'r Rule> {
    let is_in_way = |it: &&Rule| it.each.is_none() || it.each == write.rule().each;
    write.rules.iter().filter(|it| it.outcome.is_rejection()).filter(is_in_way)
}

/// The conditions of those rejections, then the write's own.
fn guards<'r>(world: &'r World, write: &'r Write) -> impl Iterator<Item = &'r Term> {
    let own = write.rule().conditions.iter().map(|it| &it.term);
    refusals(write)
        .flat_map(Rule::active)
        .chain(own)
        .chain(write.filter(world))
        .chain([write.value])
}

/// The terms that read the state before the write. A statement or an object that only describes
/// an update names no row, so there the row is the last one of that entity whose state was tested.
fn readings(world: &World, write: &Write, field: &Field) -> Vec<Term> {
    let names_no_row = matches!(write.owner().op, Op::Global(..) | Op::Record(_) | Op::Filtered)
        || matches!(write.owner().op, Op::Call(_)) && write.owner().label.name.is_none();
    let is_of_entity = |read: &Term| match Entity::of_value(world, &read.parts[0]) {
        Some(entity) if field.is_of(&entity) => true,
        Some(entity) if entity.is_stored(world) => false,
        // A projection of the row, or a class that is not named like its table.
        _ => read.label.entity.is_some_and(|it| field.has_enumeration(it)),
    };
    let keys = keys(write);
    let is_keyed = |row: &Term| {
        let is_its = |key: &&Term| key.contains(|it| it == row) || row.contains(|it| it == *key);
        keys.is_empty() || keys.iter().any(is_its)
    };
    let (mut readings, mut last) = (vec![write.target.clone()], None);
    for guard in guards(world, write) {
        guard.visit(&mut |read| {
            if !matches!(&read.op, Op::Field(name) if is_same_name(name, &field.name)) {
                return;
            }
            let row = &read.parts[0];
            let is_one_of_many =
                row.op == Op::Element && write.rule().each.as_ref() != row.parts.first();
            if row == write.owner() || *row == Effect::row() && write.filter(world).contains(guard)
            {
                readings.extend((!readings.contains(read)).then(|| read.clone()));
            } else if names_no_row
                && !is_one_of_many
                && !is_input(row)
                && is_of_entity(read)
                && is_keyed(row)
            {
                last = Some(read.clone());
            }
        });
    }
    let is_written = |read: &Term| unconverted(world, write.value) == read;
    readings.extend(last.filter(|it| !is_written(it)));
    readings
}

/// The values that say which row a statement, or an object that describes an update, is about.
fn keys<'w>(write: &'w Write) -> Vec<&'w Term> {
    let site = write.rule().site();
    let statement =
        write.rules[..write.at].iter().rev().filter(|it| it.site() == site).find_map(stored_by);
    let tests =
        statement.into_iter().flat_map(|it| it.filter.conjuncts()).filter(|it| it.op == Op::Equal);
    let compared = tests.flat_map(|it| &it.parts).filter(|it| Effect::column_in(it).is_none());
    compared
        .chain(write.owner().part_named("id"))
        .filter(|it| !it.is_constant() && **it != Effect::unknown_value())
        .collect()
}

/// One write, with all that decides whether it happens.
struct Attempt<'a> {
    world: &'a World<'a>,
    write: &'a Write<'a>,
    field: &'a Field,
    readings: Vec<Term>,
    filter: &'a [Term],
    /// The states by which the row was looked up; empty if it was not.
    selected: Vec<usize>,
    /// For each rejection, those of its conditions that the write's own do not settle.
    refusals: Vec<Vec<&'a Term>>,
}

impl<'a> Attempt<'a> {
    fn new(world: &'a World, write: &'a Write, field: &'a Field) -> Self {
        let own = &write.rule().conditions;
        let open = |rule: &'a Rule| {
            rule.active().filter(|it| own.iter().all(|own| own.term != **it)).collect()
        };
        let refusals = refusals(write).map(open).filter(|it: &Vec<_>| !it.is_empty()).collect();
        Attempt {
            world,
            write,
            field,
            readings: readings(world, write, field),
            filter: write.filter(world),
            selected: selected(world, write).iter().filter_map(|it| field.place_of(it)).collect(),
            refusals,
        }
    }

    fn conditions(&self) -> impl Iterator<Item = &Term> + Clone {
        self.write.rule().conditions.iter().map(|it| &it.term).chain(self.filter)
    }

    /// Whether it happens only while the field has no value.
    fn fills_blank(&self) -> bool {
        let target = self.write.target;
        self.conditions().any(|it| *it == target.is_set().not() || *it == target.is_empty())
    }

    /// Whether the write may happen under `when`, in state `from`, with a value that is a given
    /// state.
    fn is_possible(
        &self,
        when: &Term,
        from: usize,
        to: Option<(&Term, usize)>,
        refusals: &[&Vec<&Term>],
    ) -> bool {
        let supposed: Vec<_> = self.readings.iter().map(|it| (it, from)).chain(to).collect();
        let all: Vec<&Term> = self.conditions().chain(when.conjuncts()).collect();
        // Each condition is tried where the others hold.
        let may_hold = |condition: &&Term| {
            let others: Vec<&Term> = all.iter().copied().filter(|it| it != condition).collect();
            Trial::new(self.world, self.field, &supposed, &others).holds(condition) != Some(false)
        };
        let (trial, blind) = (
            Trial::new(self.world, self.field, &supposed, &all),
            Trial::new(self.world, self.field, &[], &all),
        );
        let is_refused = |tests: &&Vec<&Term>| {
            tests.iter().all(|it| trial.holds(it) == Some(true))
                && tests.iter().any(|it| blind.holds(it).is_none())
        };
        all.iter().all(may_hold) && !refusals.iter().any(is_refused)
    }

    fn passing(&self, when: &Term, to: Option<(&Term, usize)>) -> Vec<usize> {
        let is_selected = |at: &usize| self.selected.is_empty() || self.selected.contains(at);
        let all = (0..self.field.states.len()).filter(is_selected);
        // Of an operation's many rejections, few are about the state or what has it.
        let supposed = self.readings.iter().chain(to.map(|it| it.0));
        let is_about_it =
            |part: &Term| supposed.clone().any(|it| it == part || it.parts.first() == Some(part));
        let bears = |tests: &&Vec<&Term>| tests.iter().any(|it| it.contains(is_about_it));
        let refusals: Vec<_> = self.refusals.iter().filter(bears).collect();
        all.filter(|from| self.is_possible(when, *from, to, &refusals)).collect()
    }

    /// No list for all of the states.
    fn listed(&self, mut states: Vec<usize>) -> Vec<usize> {
        states.sort_unstable();
        states.dedup();
        let is_named = |it: &Term| {
            it.membership().is_some_and(|it| it.holds && self.readings.contains(&it.subject))
        };
        let is_any = states.len() == self.field.states.len() && !self.conditions().any(is_named);
        if is_any { Vec::new() } else { states }
    }

    fn origins(&self, when: &Term) -> Vec<usize> {
        let (mut stored, is_certain) = self.stored_before();
        if !is_certain {
            stored.extend(self.passing(when, None));
        }
        self.listed(stored)
    }

    /// The states that the same cause may have stored before, and whether it must have stored one.
    fn stored_before(&self) -> (Vec<usize>, bool) {
        let (mut states, mut is_stored) = (Vec::new(), false);
        // Two statements on one table need not be about one row.
        let is_one_row = !matches!(self.write.owner().op, Op::Global(..) | Op::Filtered);
        for rule in self.write.rules[..self.write.at].iter().rev().filter(|_| is_one_row) {
            is_stored |= stored_by(rule).is_some_and(|it| self.write.is_stored_by(self.world, it));
            let Outcome::Set { target, value, .. } = &rule.outcome else { continue };
            if target != self.write.target || !is_stored {
                continue;
            }
            let happened = Term::all(rule.active().cloned()).given(self.conditions()).as_bool();
            if happened != Some(false) {
                let Some(state) =
                    state_of(self.world, value).and_then(|it| self.field.place_of(&it))
                else {
                    break;
                };
                states.push(state);
            }
            if happened == Some(true) {
                return (states, true);
            }
        }
        (states, false)
    }

    /// For a value that the caller chooses, each state that it may be with those that it may
    /// follow.
    /// A write that allows anything, or anything but no change, shows no transitions.
    fn pairs(
        &self,
        when: &Term,
        value: &Term,
    ) -> impl Iterator<Item = (Vec<usize>, usize)> + use<> {
        let count = self.field.states.len();
        let is_tested = guards(self.world, self.write)
            .filter(|it| *it != self.write.value)
            .any(|it| it.contains(|it| it == value));
        let targets = if is_tested && count <= MOST_PAIRED { 0..count } else { 0..0 };
        let anyhow = self.passing(when, None);
        let mut pairs: Vec<_> =
            targets.map(|to| (self.passing(when, Some((value, to))), to)).collect();
        let is_free = |(from, to): &(Vec<usize>, usize)| {
            anyhow.iter().all(|it| it == to || from.contains(it))
        };
        if pairs.iter().all(is_free) {
            pairs.clear();
        }
        pairs.retain(|(from, _)| !from.is_empty());
        Vec::from_iter(pairs.into_iter().map(|(from, to)| (self.listed(from), to))).into_iter()
    }
}
