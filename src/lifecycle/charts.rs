//! Finds the field that a declared machine is about, and adds its edges.

use super::field::{Entity, Field, Fields};
use super::{Cause, Step};
use crate::declared::{self, Chart, Edge};
use crate::ir::{DeclKind, Name};
use crate::link::DeclRef;
use crate::summary::reach::Reach;
use crate::summary::vocabulary::{is_state_name, type_words};
use crate::summary::world::World;
use crate::words;
use rayon::prelude::*;

/// The field that libraries give an object of their own accord.
const USUAL_FIELD: &str = "state";

/// Each chart whose field could be found, with that. The field gains the chart's states.
pub fn place(world: &World, reach: &Reach, fields: &mut Fields) -> Vec<(Chart, usize)> {
    let files: Vec<_> = world.program.file_ids().filter(|it| reach.is_mined(*it)).collect();
    let of_file = |file: &_| declared::charts(world.program, world.library, *file);
    let charts: Vec<Chart> = files.par_iter().flat_map_iter(of_file).collect();
    if !charts.is_empty() {
        add_unwritten(world, fields);
    }
    let mut placed = Vec::new();
    for chart in charts {
        let field = own_field(world, &chart, fields)
            .or_else(|| likeliest(&chart, fields))
            .or_else(|| new_field(world, &chart, fields));
        let Some(field) = field else { continue };
        chart.states().for_each(|state| fields[field].admit(world, state));
        placed.push((chart, field));
    }
    placed
}

pub fn add(world: &World, chart: &Chart, field: &mut Field) {
    let path = &world.program[chart.scope.file].source.path;
    let step = |edge| step(field, edge, &chart.names[0], path);
    let steps: Vec<Step> = chart.edges.iter().filter_map(step).collect();
    field.steps.retain_mut(|step| {
        let allowed = steps.iter().filter(|it| it.to == step.to && !it.is_initial);
        if !step.is_by_machine || allowed.clone().any(|it| it.from.is_empty()) {
            return true;
        }
        let is_allowed = |from: &usize| allowed.clone().any(|it| it.from.contains(from));
        let is_possible = |from: &usize| step.from.is_empty() || step.from.contains(from);
        step.from = (0..field.states.len()).filter(is_allowed).filter(is_possible).collect();
        !step.from.is_empty()
    });
    let is_shown = |to: usize| steps.iter().filter(|it| it.to == to).all(|it| field.shows(it));
    // What operations are seen to do needs no second telling, but a target's origins stay together.
    let shown: Vec<bool> = steps
        .iter()
        .map(|it| if chart.is_certain { field.shows(it) } else { is_shown(it.to) })
        .collect();
    for (step, _) in steps.into_iter().zip(shown).filter(|(_, is_shown)| !is_shown) {
        field.add(step);
    }
}

/// `name` stands in for an edge's event.
fn step(field: &Field, edge: &Edge, name: &Name, path: &str) -> Option<Step> {
    let mut from: Vec<usize> = edge.from.iter().filter_map(|it| field.place_of(it)).collect();
    from.sort_unstable();
    from.dedup();
    Some(Step {
        from,
        to: field.place_of(&edge.to)?,
        is_initial: edge.is_initial,
        is_by_machine: false,
        cause: Cause::Declared(edge.event.as_ref().unwrap_or(name).clone()),
        file: path.to_owned(),
        line: edge.line,
    })
}

/// Adds what named queries do to a state, where no code was seen to do the like.
pub fn add_queries(world: &World, fields: &mut Fields) {
    for document in &world.program.documents {
        for found in
            declared::edges_of_queries(document).iter().filter(|it| is_state_name(&it.column))
        {
            let Some(entity) = Entity::of_table(world, &found.table) else { continue };
            let (edge, column) = (&found.edge, Name::from(found.column.as_str()));
            let at = fields.place_of(world, &entity, &column);
            let field = &mut fields[at];
            edge.from.iter().chain([&edge.to]).for_each(|it| field.admit(world, it));
            let Some(step) = step(field, edge, &column, &document.path) else { continue };
            let is_alike = |it: &Step| {
                (it.to, it.is_initial) == (step.to, step.is_initial)
                    && !matches!(it.cause, Cause::Declared(_))
            };
            if !field.steps.iter().any(is_alike) {
                field.add(step);
            }
        }
    }
}

/// Adds the state fields that only a declared machine changes.
fn add_unwritten(world: &World, fields: &mut Fields) {
    let mut classes: Vec<DeclRef> =
        world.parts.iter().copied().filter(|it| world.is_entity(*it)).collect();
    classes.sort_unstable();
    for class in classes {
        let is_kept = |it: &Entity| it.is_stored(world) || world.tables.all.is_empty();
        let Some(entity) = Entity::of_class(world, class).filter(is_kept) else { continue };
        for name in state_fields(world, class) {
            fields.place_of(world, &entity, name);
        }
    }
    for table in &world.tables.all {
        let Some(entity) = Entity::of_table(world, &table.entity) else { continue };
        let names = table.fields.iter().chain(table.defaults.iter().map(|it| &it.field));
        for name in names.filter(|it| is_state_name(it)) {
            fields.place_of(world, &entity, &name.into());
        }
    }
}

fn state_fields<'w>(world: &'w World, class: DeclRef) -> impl Iterator<Item = &'w Name> {
    let members = world.program.members(class).iter().map(|it| &world.program[*it]);
    let own = members.filter(|it| it.kind == DeclKind::Field && !it.flags.is_static);
    own.map(|it| &it.name).filter(|it| is_state_name(it))
}

/// A machine that a library is given inside an entity is that entity's.
fn own_field(world: &World, chart: &Chart, fields: &mut Fields) -> Option<usize> {
    let class = world.program.enclosing_class(chart.scope).filter(|_| chart.is_certain)?;
    let entity = Entity::of_class(world, class)?;
    let name = chart.field.as_ref().or_else(|| state_fields(world, class).next());
    Some(fields.place_of(world, &entity, name.unwrap_or(&USUAL_FIELD.into())))
}

/// How many of the entity's words one of the chart's names has, if it has them all.
fn naming(chart: &Chart, entity: &str) -> usize {
    let wanted = type_words(entity);
    let has_all = |name: &Name| {
        let said = words::singular(&words::split(name).join(" "));
        format!(" {said} ").contains(&format!(" {} ", wanted.join(" ")))
    };
    if chart.names.iter().any(has_all) { wanted.len() } else { 0 }
}

/// The one field that fits best: by its enum, then by its entity's name, then by the states that
/// it is known to have.
fn likeliest(chart: &Chart, fields: &Fields) -> Option<usize> {
    let fit = |field: &Field| {
        let has_enum =
            chart.states().any(|it| it.enumeration.is_some_and(|it| field.has_enumeration(it)));
        let shared = field.states.iter().filter(|own| chart.states().any(|it| it.is(own))).count();
        let named = naming(chart, &field.entity);
        let is_possible = match field.states.len() {
            0 => named > 0 && (chart.is_certain || is_state_name(&field.name)),
            // Its default alone is known, and that is where the chart starts.
            1 if !has_enum && named == 0 => {
                shared == 1
                    && chart.edges.iter().all(|it| it.is_initial || !it.to.is(&field.states[0]))
            }
            known => has_enum || shared * 2 >= known || named > 0 && shared > 0,
        };
        is_possible.then_some((has_enum, named, shared))
    };
    let best = fields.iter().filter_map(fit).max()?;
    let mut all = fields.iter().enumerate().filter(|(_, it)| fit(it) == Some(best));
    all.next().filter(|_| all.next().is_none()).map(|(at, _)| at)
}

/// A library's machine that is named after an entity with no field for it, or that stands for the
/// entity itself in a project with no store.
fn new_field(world: &World, chart: &Chart, fields: &mut Fields) -> Option<usize> {
    let said = words::split(chart.names.first().filter(|_| chart.is_certain)?);
    let is_filler = |word: &&String| {
        matches!(
            word.as_str(),
            "new"
                | "create"
                | "make"
                | "build"
                | "fsm"
                | "machine"
                | "config"
                | "configuration"
                | "configure"
                | "state"
                | "init"
        )
    };
    let class =
        world.program.enclosing_class(chart.scope).map(|it| words::split(&world.program[it].name));
    let name = class.as_ref().unwrap_or(&said).iter().filter(|it| !is_filler(it));
    let name = Some(name.cloned().collect::<Vec<_>>().join("_")).filter(|it| !it.is_empty())?;
    let known = Entity::of_table(world, &name)
        .or_else(|| Entity::of_class(world, world.tables.class_named(&name)?));
    let entity =
        known.or_else(|| world.tables.all.is_empty().then(|| Entity::undeclared(&name)))?;
    Some(fields.place_of(world, &entity, chart.field.as_ref().unwrap_or(&USUAL_FIELD.into())))
}
