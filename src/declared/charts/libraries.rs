//! Machines that are declared to a library, read as its `[[machine]]` rows say.

use super::super::expr::Expr;
use super::{Chart, Edge, State};
use crate::ir::{CallStyle, Name, NodeId, NodeKind};
use crate::library::{Library, MachineRow, Model};
use crate::link::{DeclRef, FileId, Program};
use rustc_hash::FxHashMap;

/// A value inside a declaration.
#[derive(Clone)]
struct Place<'p> {
    value: Expr<'p>,
    /// The calls that are chained to it.
    chain: Vec<Expr<'p>>,
    /// Its key in the nearest map whose values were all taken.
    key: Option<Expr<'p>>,
}

impl<'p> Place<'p> {
    fn new(value: Expr<'p>) -> Self {
        Place { value, chain: Vec::new(), key: None }
    }

    /// All that any of the paths leads to.
    fn at(&self, paths: &[Name]) -> Vec<Place<'p>> {
        let follow = |path: &Name| {
            let step =
                |places: Vec<Self>, key| places.iter().flat_map(|it| it.inside(key)).collect();
            path.split('.').fold(vec![self.clone()], step)
        };
        paths.iter().flat_map(follow).collect()
    }

    fn inside(&self, key: &str) -> Vec<Place<'p>> {
        let value = self.value.made();
        let here = |value| Place { key: self.key, ..Place::new(value) };
        let chained = self.chain.iter().filter(|call| call.name() == key);
        match key.parse::<usize>() {
            _ if key == "self" => vec![self.clone()],
            _ if key == "*" => {
                let keyed = |(key, value)| Place { key: Some(key), ..Place::new(value) };
                value.properties().into_iter().map(keyed).collect()
            }
            Ok(at) => {
                value.arg(at).or_else(|| value.own_items()?.nth(at)).map(here).into_iter().collect()
            }
            Err(_) => {
                chained.filter_map(|it| it.arg(0)).chain(value.option(key)).map(here).collect()
            }
        }
    }

    /// The items of a list, or else the value itself.
    fn each(self) -> Vec<Place<'p>> {
        let value = self.value.initial();
        let is_list_literal = |call: &crate::ir::Call| {
            call.style == CallStyle::Literal && call.args.iter().all(|it| it.name.is_none())
        };
        let items = match value.call() {
            Some(call) if is_list_literal(call) => value.args().collect(),
            _ => value.items(),
        };
        items.into_iter().map(|value| Place { value, ..self.clone() }).collect()
    }

    fn word(&self, paths: &[Name]) -> Option<Name> {
        let words = self.at(paths).into_iter().map(|it| it.value.word());
        words.into_iter().find(|it| !it.is_empty()).map(Name::from)
    }
}

/// The state that a target names. One that is relative, or only a sign, names none of this machine.
fn target(state: State) -> Option<State> {
    let name = match state.name.strip_prefix('#') {
        Some(path) => path.split('.').nth(1)?,
        None => state.name.split('.').next()?,
    };
    let is_word = name.starts_with(|it: char| it.is_alphanumeric() || it == '_' || it == '-');
    is_word.then(|| State { name: name.into(), ..state.clone() })
}

/// The edges of one declaration of a transition. `home` is the state that it is listed under.
fn edges_at(row: &MachineRow, place: &Place, home: Option<&State>) -> Vec<Edge> {
    let given = place.at(&row.from).into_iter().map(|it| it.value.states());
    // A source that cannot be read must not pass for any state.
    let Some(given) = given.collect::<Option<Vec<_>>>() else { return Vec::new() };
    let mut from: Vec<State> = given.into_iter().flatten().chain(home.cloned()).collect();
    if from.iter().any(|it| row.any.contains(&it.name)) {
        from.clear();
    }
    let event = place.word(&row.event).or_else(|| Some(place.key?.word().into()));
    let event = event.filter(|it| it.starts_with(char::is_alphabetic));
    let mut edges = Vec::new();
    for end in place.at(&row.to) {
        for to in end.value.states().into_iter().flatten().filter_map(target) {
            let is_here = end.value.at.file == place.value.at.file;
            let line = if is_here { end.value.line() } else { place.value.line() };
            edges.push(Edge { event: event.clone(), ..Edge::new(from.clone(), to, line) });
        }
    }
    edges
}

fn edges_of(row: &MachineRow, declaration: &Place) -> Vec<Edge> {
    let mut edges = Vec::new();
    for start in declaration.at(&row.initial) {
        let first = start.value.state().map(|to| Edge::new(Vec::new(), to, start.value.line()));
        edges.extend(first.map(|edge| Edge { is_initial: true, ..edge }));
    }
    let mut holders = vec![(None, declaration.clone())];
    for state in declaration.at(&row.states).iter().flat_map(|it| it.inside("*")) {
        let home = state.key.and_then(Expr::state);
        holders.extend(home.map(|home| (Some(home), Place::new(state.value))));
    }
    for (home, holder) in holders {
        let places = match row.edges.is_empty() {
            true => vec![holder],
            false => holder.at(&row.edges).into_iter().flat_map(Place::each).collect(),
        };
        edges.extend(places.iter().flat_map(|it| edges_at(row, it, home.as_ref())));
    }
    // A list that was imported is cited where it is handed over.
    let is_apart = |it: &Place| it.value.initial().at.file != declaration.value.at.file;
    if declaration.at(&row.edges).iter().chain(&declaration.at(&row.states)).any(is_apart) {
        edges.iter_mut().for_each(|edge| edge.line = declaration.value.line());
    }
    edges
}

fn models<'l>(program: &Program, library: &'l Library, file: FileId) -> Vec<&'l Model> {
    let is_used = |model: &&Model| {
        model.is_imported
            && !model.rows.machine.is_empty()
            && model.language == program[file].source.language
            && model.is_imported_by(&program[file].facts)
    };
    library.models.iter().filter(is_used).collect()
}

fn row_for<'l>(models: &[&'l Model], call: Expr) -> Option<&'l MachineRow> {
    call.call()?;
    models.iter().find_map(|model| {
        let is_named = |row: &MachineRow, name: &Name| match row.method {
            true => call.name() == name && call.receiver().is_some(),
            false => call.outside().is_some_and(|path| model.names(path, name)),
        };
        model.rows.machine.iter().find(|row| row.names.iter().any(|name| is_named(row, name)))
    })
}

pub fn charts(program: &Program, library: &Library, file: FileId) -> Vec<Chart> {
    let (models, facts) = (models(program, library, file), &program[file].facts);
    if models.is_empty() {
        return Vec::new();
    }
    let nodes = || facts.node_ids().map(|it| Expr::new(program, file, it));
    let calls = nodes().filter(|it| matches!(it.kind(), NodeKind::Call(_)));
    let next: FxHashMap<NodeId, Expr> =
        calls.filter_map(|call| Some((call.receiver()?.at.node, call))).collect();
    let mut charts: Vec<Chart> = Vec::new();
    for (call, row) in nodes().filter_map(|it| Some((it, row_for(&models, it)?))) {
        library.note_use(row.id);
        let later = std::iter::successors(Some(call), |it| next.get(&it.at.node).copied());
        let chain = later.take_while(|it| row.until.as_ref().is_some_and(|end| it.name() != end));
        let declaration = Place { chain: chain.collect(), ..Place::new(call) };
        let mut chart = Chart { field: declaration.word(&row.field), ..Chart::at(call, true) };
        chart.names.splice(..0, declaration.word(&row.title));
        chart.edges = edges_of(row, &declaration);
        let decorated = facts.decls.iter().find(|it| it.annotations.contains(&call.at.node));
        for edge in chart.edges.iter_mut().filter(|it| it.event.is_none()) {
            edge.event = decorated.map(|it| it.name.clone());
        }
        let is_added_to = |earlier: &&mut Chart| {
            row.edges.is_empty()
                && (chart.field.is_none() || earlier.field == chart.field)
                && program.enclosing_class(earlier.scope) == program.enclosing_class(chart.scope)
        };
        match charts.iter_mut().rfind(is_added_to) {
            Some(earlier) => earlier.edges.append(&mut chart.edges),
            None => charts.push(chart),
        }
    }
    charts.retain(|chart| !chart.edges.is_empty());
    charts
}

/// The transitions that decorators make of a call of `method`, each with the field that it changes.
pub fn edges_of_method(program: &Program, library: &Library, method: DeclRef) -> Vec<(Name, Edge)> {
    if program[method].annotations.is_empty() {
        return Vec::new();
    }
    let models = models(program, library, method.file);
    let mut edges = Vec::new();
    for decorator in Expr::annotations_of(program, method) {
        let Some(row) = row_for(&models, decorator) else { continue };
        let declaration = Place::new(decorator);
        let Some(field) = declaration.word(&row.field) else { continue };
        edges.extend(edges_of(row, &declaration).into_iter().map(|edge| (field.clone(), edge)));
    }
    edges
}
