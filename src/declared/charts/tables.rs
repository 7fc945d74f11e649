//! Tables of allowed transitions that a project writes for itself: a map from each state to those
//! that may follow it, or a list of pairs.

use super::super::expr::Expr;
use super::{Chart, Edge, State};
use crate::ir::{Name, NodeId, NodeKind};
use crate::link::{FileId, Program};
use crate::words;

/// A map from states to states may as well group or order them: its name tells.
const ABOUT_MOVING: &[&str] = &[
    "allowed",
    "flow",
    "lifecycle",
    "machine",
    "moves",
    "next",
    "transition",
    "transitions",
    "workflow",
];
/// These name a map from each state to those that it may be entered from.
const BACKWARDS: &[&str] = &["before", "from", "predecessors", "previous", "sources"];

pub fn charts(program: &Program, file: FileId) -> Vec<Chart> {
    let mut charts: Vec<Chart> = Vec::new();
    for place in program[file].facts.node_ids().map(|it| Expr::new(program, file, it)) {
        let edges = edges_in(place);
        if edges.is_empty() {
            continue;
        }
        let mut chart = Chart { edges, ..Chart::at(place, false) };
        chart.names.splice(..0, holders(place));
        let is_continued = |last: &&mut Chart| {
            last.names == chart.names
                && !matches!(place.kind(), NodeKind::Object(_) if place.option("from").is_none())
        };
        match charts.last_mut().filter(is_continued) {
            Some(last) => last.edges.append(&mut chart.edges),
            None => charts.push(chart),
        }
    }
    charts.retain(is_of_transitions);
    for chart in charts.iter_mut().filter(|it| words::has_word(&it.names[0], BACKWARDS)) {
        let turned = |edge: &Edge| {
            let turn = |to: &State| Edge::new(vec![edge.to.clone()], to.clone(), edge.line);
            edge.from.iter().map(turn).collect::<Vec<_>>()
        };
        chart.edges = chart.edges.iter().flat_map(turned).collect();
    }
    charts
}

fn is_of_transitions(chart: &Chart) -> bool {
    let is_left = |state: &State| chart.edges.iter().flat_map(|it| &it.from).any(|it| it.is(state));
    let first = chart.edges[0].to.enumeration;
    let is_closed = chart.edges.iter().any(|edge| is_left(&edge.to))
        || first.is_some() && chart.states().all(|it| it.enumeration == first);
    is_closed
        && chart.edges.len() > 1
        && chart.names.iter().take(2).any(|name| words::has_word(name, ABOUT_MOVING))
}

/// The edges that one expression lists, if all of it can be read as such.
fn edges_in(place: Expr) -> Vec<Edge> {
    let rows: Vec<(Expr, Expr)> = match place.kind() {
        NodeKind::Object(properties) if properties.len() > 1 => {
            match place.option("from").zip(place.option("to")) {
                Some(pair) => vec![pair],
                None => place.own_properties().collect(),
            }
        }
        NodeKind::List(items) => {
            let pair = |item: &NodeId| match place.to(*item).kind() {
                NodeKind::Tuple(pair) | NodeKind::List(pair) if pair.len() == 2 => {
                    Some((place.to(pair[0]), place.to(pair[1])))
                }
                _ => None,
            };
            items.iter().map(pair).collect::<Option<_>>().unwrap_or_default()
        }
        NodeKind::Call(call) if call.args.len().is_multiple_of(2) && fills_map(place) => {
            place.args().step_by(2).zip(place.args().skip(1).step_by(2)).collect()
        }
        _ => Vec::new(),
    };
    let of_row = |(from, to): (Expr, Expr)| {
        let (to, origins) = (targets(to)?, from.states()?);
        Some(Vec::from_iter(to.into_iter().map(|to| Edge::new(origins.clone(), to, from.line()))))
    };
    let edges: Option<Vec<_>> = rows.into_iter().map(of_row).collect();
    edges.into_iter().flatten().flatten().collect()
}

fn fills_map(call: Expr) -> bool {
    match call.name() {
        "of" => call.receiver().is_some_and(|it| it.name().ends_with("Map")),
        name => matches!(name, "entry" | "insert" | "put" | "set") && call.decl().is_none(),
    }
}

/// The states that a row leads to: a list, `{ to: […] }`, a set kept as a map, or events' targets.
fn targets(row: Expr) -> Option<Vec<State>> {
    let NodeKind::Object(_) = row.value().kind() else { return row.states() };
    if let Some(listed) = row.option("to").or_else(|| row.option("next")) {
        return listed.states();
    }
    let target = |(key, value): (Expr, Expr)| value.state().or_else(|| key.state());
    row.properties().into_iter().map(target).collect()
}

/// The names of the map that a call fills, or of the keys and the local that hold a literal.
fn holders(place: Expr) -> Vec<Name> {
    let (facts, span) = (place.facts(), place.program[place.at].span);
    let filled =
        place.receiver().map(Expr::name).filter(|it| !it.is_empty() && !it.ends_with("Map"));
    let mut names: Vec<Name> = filled.map(Name::from).into_iter().collect();
    let holds =
        |node: NodeId| facts[node].span.start <= span.start && span.end <= facts[node].span.end;
    // A node comes after its children, and a table's holder soon after the table.
    for node in facts.nodes.iter().skip(place.at.node.index() + 1).take(NEAREST_NODES) {
        match &node.kind {
            NodeKind::Object(properties) => {
                let key = properties.iter().find(|it| holds(it.value)).and_then(|it| it.key);
                names.extend(key.and_then(|it| place.to(it).text()).map(Name::from));
            }
            NodeKind::Let { local, value: Some(value) } if holds(*value) => {
                names.push(facts[*local].name.clone());
            }
            NodeKind::Assign { target, value, .. } if holds(*value) => {
                names.extend(facts.last_name(*target).cloned());
            }
            _ => {}
        }
    }
    names
}

const NEAREST_NODES: usize = 2_000;
