//! What an operation changes in its stores.

use crate::model::{Change, Write};
use crate::summary::rule::{Effect, EffectKind, Outcome, Rule};
use crate::summary::world::World;
use crate::term::Op;
use crate::words;

pub fn writes(world: &World, rules: &[Rule]) -> Vec<Write> {
    let mut all: Vec<Write> = Vec::new();
    for write in rules.iter().filter_map(|rule| of_rule(world, rule, rules)) {
        let is_same = |it: &&mut Write| {
            (it.change, &it.entity, &it.method) == (write.change, &write.entity, &write.method)
        };
        match all.iter_mut().find(is_same) {
            Some(same) => same.fields.extend(write.fields),
            None => all.push(write),
        }
    }
    for write in &mut all {
        write.fields.sort_unstable();
        write.fields.dedup();
    }
    all
}

/// The entity and the table that a write is of. Where only a name tells, it must name a known one.
pub fn target(world: &World, effect: &Effect) -> Option<(String, Option<String>)> {
    let thing = if effect.thing.is_selection() { &effect.thing.parts[0] } else { &effect.thing };
    world.stored_as(thing).or_else(|| {
        let name = match &thing.op {
            Op::Global(name, _) | Op::Field(name) => Some(name),
            _ => thing.label.name.as_ref(),
        };
        let class = thing.label.entity.map(|it| &world.program[it].name);
        let said = [name, class].into_iter().flatten().map(|it| words::split(it));
        let mut runs = said.flat_map(|said| {
            (1..=said.len()).rev().flat_map(move |length| {
                said.windows(length).map(|it| it.join("_")).collect::<Vec<_>>()
            })
        });
        let known = runs.find(|it| {
            world.tables.named(it).is_some() || world.tables.class_named(it).is_some()
        })?;
        world.stored_as(&world.row_of(&known))
    })
}

fn of_rule(world: &World, rule: &Rule, rules: &[Rule]) -> Option<Write> {
    let Outcome::Effect(effect) = &rule.outcome else { return None };
    let change = match effect.kind {
        // What is added to a session may be there already.
        EffectKind::Create if effect.verb == "save" && effect.thing.class().is_none() => {
            Change::Save
        }
        EffectKind::Create => Change::Create,
        EffectKind::Save => Change::Save,
        EffectKind::Update => Change::Update,
        EffectKind::Delete => Change::Delete,
        _ => return None,
    };
    let (entity, table) = target(world, effect)?;
    let assigned =
        rules.iter().filter(|_| change != Change::Delete).filter_map(|it| match &it.outcome {
            Outcome::Set { target, .. } if let Op::Field(name) = &target.op => {
                (target.parts[0] == effect.thing).then_some(name)
            }
            _ => None,
        });
    let fields =
        effect.fields().map(|(name, _)| name).chain(assigned).map(|it| it.to_string()).collect();
    let (file, line) = (world.program[rule.site().file].source.path.clone(), rule.site().line);
    Some(Write { change, entity, table, fields, method: rule.method(), file, line })
}
