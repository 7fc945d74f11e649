//! What the declaration of a route, its decorators and its middleware say about its data.

use super::Route;
use super::replies::Declared;
use super::trace::Tracer;
use crate::declared::wire::{Binding, Coding, Kind, Property, Shape, place_named};
use crate::ir::{Language, NodeKind};
use crate::library::{Action, Key, Source, Start, Table, Verb};
use crate::link::NodeRef;
use crate::model::{Level, Place};
use crate::operation::Behaviour;
use crate::summary::run::Runner;

/// Notes the inputs, and gives the responses that are declared.
pub fn read<'w>(
    route: &'w Route<'w>,
    behaviour: &Behaviour<'_>,
    tracer: &mut Tracer<'w>,
) -> Vec<Declared> {
    let (program, entry) = (route.world.program, route.entry);
    let applied = entry.middleware.iter().filter_map(|it| it.made_at.or(it.site));
    let decorators = entry
        .handler
        .iter()
        .flat_map(|it| program[*it].annotations.iter().map(|node| it.file.node(*node)));
    let mut marks: Vec<NodeRef> = applied.chain(decorators).chain(entry.declared_by).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    marks.retain(|mark| seen.insert(*mark));
    let mut declared = Vec::new();
    for mark in marks {
        let rows = route
            .world
            .path_of(mark)
            .map(|path| route.world.library.rows_at(Table::Wire, route.language, &path));
        let rows =
            rows.filter(|rows| !rows.is_empty()).unwrap_or_else(|| rows_of_decorator(route, mark));
        if rows.is_empty() && route.language == Language::TypeScript {
            declared.extend(by_schemas(route, mark, tracer));
        }
        for row in rows {
            match row.does {
                Verb::Validate => declared_input(route, row, mark, tracer).unwrap_or_default(),
                Verb::Build => declared.extend(declared_outputs(route, row, mark)),
                _ => {}
            }
        }
    }
    // What a gate reads are credentials.
    let is_gate = |name: &str| {
        behaviour.access.level != Level::Public
            && behaviour.access.checks.iter().any(|it| it.name == name)
    };
    for middleware in entry.middleware.iter().filter(|it| !it.is_gate && !is_gate(&it.name)) {
        tracer.pass_through(middleware);
    }
    declared
}

/// The rows for a decorator of some object of an imported library: `@blueprint.arguments(…)`.
fn rows_of_decorator<'w>(route: &Route<'w>, mark: NodeRef) -> Vec<&'w Action> {
    let program = route.world.program;
    let name = program[mark.file].facts.last_name(mark.node);
    name.map(|name| route.world.library.rows_on(Table::Wire, route.language, &[], name))
        .unwrap_or_default()
}

fn argument(route: &Route<'_>, mark: NodeRef, sources: &[Source]) -> Option<NodeRef> {
    let call = route.world.program[mark.file].facts.call(mark.node)?;
    let found = sources.iter().find_map(|source| match &source.start {
        Start::Arg(Key::At(position)) => call.positional().nth(*position),
        Start::Arg(Key::Named(name)) => call.named(name),
        _ => None,
    });
    found.map(|node| mark.file.node(node))
}

fn literal<'w>(route: &Route<'w>, node: NodeRef) -> Option<&'w str> {
    match &route.world.program[node].kind {
        NodeKind::Text(text) | NodeKind::Number(text) => Some(text),
        _ => None,
    }
}

/// One schema, or one for each status.
fn declared_outputs(route: &Route<'_>, row: &Action, mark: NodeRef) -> Vec<Declared> {
    let Some(body) = argument(route, mark, &row.body) else { return Vec::new() };
    route.world.library.note_use(row.id);
    let is_text =
        |node| matches!(route.world.program[body.file.node(node)].kind, NodeKind::Text(_));
    let each: Vec<(Option<NodeRef>, NodeRef)> = match &route.world.program[body].kind {
        NodeKind::Object(all) if all.iter().filter_map(|it| it.key).all(|key| !is_text(key)) => all
            .iter()
            .map(|it| (it.key.map(|key| body.file.node(key)), body.file.node(it.value)))
            .collect(),
        _ => vec![(argument(route, mark, &row.status), body)],
    };
    let facts = &route.world.program[mark.file].facts;
    let is_list =
        facts.last_name(mark.node).is_some_and(|it| crate::words::has_word(it, &["list"]))
            || facts.call(mark.node).is_some_and(|it| it.named("as_list").is_some());
    let shape_of = |schema| {
        let one = route.wire.described_by(schema, &Coding::default());
        if is_list { Shape::list(one) } else { one }
    };
    let declared = each.into_iter().map(|(status, schema)| Declared {
        status: status.and_then(|it| Runner::evaluate(route.world, it).as_status()),
        shape: shape_of(schema),
        is_enforced: true,
    });
    declared.filter(|it| it.shape.kind != Kind::Null).collect()
}

/// A schema with the word for its place, or with no subject the name of an uploaded file.
fn declared_input(
    route: &Route<'_>,
    row: &Action,
    mark: NodeRef,
    tracer: &mut Tracer<'_>,
) -> Option<()> {
    let key = argument(route, mark, &row.key).and_then(|it| literal(route, it));
    let binding = if row.subject.is_empty() {
        let file = Shape::from(Kind::File);
        let shape = if row.as_list { Shape::list(file) } else { file };
        Binding::Form(Shape::object([Property::new(
            key?,
            shape,
            mark.file,
            route.world.program[mark].line,
        )]))
    } else {
        let shape = route.wire.described_by(argument(route, mark, &row.subject)?, &Coding::input());
        match key {
            _ if !shape.is_telling() => return None,
            Some("form" | "files") => Binding::Form(shape),
            _ => Binding::Whole(key.and_then(place_named).unwrap_or(Place::Body), shape),
        }
    };
    route.world.library.note_use(row.id);
    tracer.inputs.bind(binding);
    Some(())
}

fn by_schemas(route: &Route<'_>, mark: NodeRef, tracer: &mut Tracer<'_>) -> Vec<Declared> {
    let found = route.wire.schemas_in(mark);
    let name = route.world.program[mark.file].facts.last_name(mark.node);
    let in_name =
        name.and_then(|name| crate::words::split(name).iter().find_map(|it| place_named(it)));
    for (place, shape) in found.inputs {
        let properties = shape.properties();
        let is_of_path = !properties.is_empty()
            && properties.iter().all(|it| route.path_names.contains(&it.name));
        let usual = match () {
            _ if is_of_path => Place::Path,
            _ if route.has_body() => Place::Body,
            _ => Place::Query,
        };
        tracer.inputs.bind(Binding::Whole(place.or(in_name).unwrap_or(usual), shape));
    }
    found
        .outputs
        .into_iter()
        .map(|(status, shape)| Declared { status, shape, is_enforced: true })
        .collect()
}
