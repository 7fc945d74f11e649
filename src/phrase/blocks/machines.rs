//! Each entity's state machine, from the transitions that the Requirements print.

use super::Draft;
use crate::ir::DeclKind;
use crate::link::DeclRef;
use crate::model::{Machine, Transition};
use crate::phrase::value_name;
use crate::summary::rule::{Outcome, Rule, SetRole};
use crate::summary::vocabulary::is_state_name;
use crate::summary::world::World;
use crate::term::{Op, Term};
use crate::words;
use std::collections::BTreeMap;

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
    rules
        .iter()
        .filter(|rule| rule.is_unconditional() && rule.each.is_none())
        .find_map(state_before)
}

pub fn find(world: &World, drafts: &[Draft]) -> Vec<Machine> {
    let mut machines: BTreeMap<(String, String, &str), Machine> = BTreeMap::new();
    for draft in drafts {
        for rule in &draft.rules {
            let Outcome::Set {
                target,
                value,
                role: role @ (SetRole::State | SetRole::InitialState),
            } = &rule.outcome
            else {
                continue;
            };
            let (Op::Field(field), Some(to), Some(entity)) =
                (&target.op, state_name(value), entity_of(world, target))
            else {
                continue;
            };
            let declared = if let Op::Symbol(_, Some(states)) = value.op {
                members(world, states)
            } else {
                Vec::new()
            };
            if !is_state_name(field)
                && state_before(rule).is_none()
                && !machines.contains_key(&(entity.clone(), field.to_string(), &draft.block.app))
            {
                continue;
            }
            let from = state_before(rule).and_then(|state| state.membership()).map(|test| {
                let listed: Vec<String> = test.values.iter().filter_map(state_name).collect();
                if test.holds {
                    listed
                } else {
                    declared.iter().filter(|state| !listed.contains(state)).cloned().collect()
                }
            });
            let site = rule.site();
            let transition = Transition {
                from: from.unwrap_or_default(),
                to,
                initial: *role == SetRole::InitialState,
                by: draft.block.name.clone(),
                file: world.program[site.file].source.path.clone(),
                line: site.line,
            };
            let blank = || Machine {
                entity: entity.clone(),
                field: field.to_string(),
                states: Vec::new(),
                transitions: Vec::new(),
            };
            let machine = machines
                .entry((entity.clone(), field.to_string(), &draft.block.app))
                .or_insert_with(blank);
            for state in declared.iter().chain(&transition.from).chain([&transition.to]) {
                if !machine.states.contains(state) {
                    machine.states.push(state.clone());
                }
            }
            if !machine.transitions.contains(&transition) {
                machine.transitions.push(transition);
            }
        }
    }
    machines.into_values().collect()
}

fn state_name(value: &Term) -> Option<String> {
    value_name(value).or_else(|| value.as_number().map(|it| it.to_string()))
}

fn entity_of(world: &World, target: &Term) -> Option<String> {
    let owner = target.parts.first()?;
    let by_name = || match &owner.op {
        Op::Global(name, _) => Some(name),
        _ => owner.label.name.as_ref(),
    };
    let class = owner.label.entity.map(|class| world.program[class].name.to_string());
    class.or_else(|| {
        let name = words::humanize(by_name()?);
        Some(world.models.get(&name).cloned().unwrap_or_else(|| words::capitalize(&name)))
    })
}

/// The members of an enum, or the constants of a Go type.
fn members(world: &World, states: DeclRef) -> Vec<String> {
    let program = world.program;
    let is_member = |member: &&DeclRef| {
        program[**member].kind == DeclKind::Variant
            || program[**member].kind == DeclKind::Field && program[**member].body.is_some()
    };
    let own: Vec<String> = program
        .members(states)
        .iter()
        .filter(is_member)
        .map(|member| program[*member].name.to_string())
        .collect();
    if !own.is_empty() {
        return own;
    }
    let decls = program[states.file].facts.decl_ids().map(|decl| states.file.decl(decl));
    let is_constant = |decl: &DeclRef| {
        program[*decl].kind == DeclKind::Variable
            && world.label(&program.type_of_decl(*decl)).entity == Some(states)
            && world.label(&program.type_of_decl(*decl)).sort != crate::term::Sort::Collection
    };
    decls.filter(is_constant).map(|decl| program[decl].name.to_string()).collect()
}
