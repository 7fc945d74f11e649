//! The graph as text, Graphviz and Mermaid. A picture has one arrow for each pair of symbols.

use super::{Graph, Resolution, Symbol};
use crate::words::{mermaid_text, printable};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

pub fn text(graph: &Graph) -> String {
    let mut lines = Vec::new();
    for calls in graph.calls.chunk_by(|a, b| a.from == b.from) {
        lines.push(printable(&calls[0].from));
        for call in calls {
            let note = label(call.resolution).map(|it| format!(" ({it})")).unwrap_or_default();
            lines.push(format!("{:>6}  {}{note}", call.line, printable(&call.to)));
        }
    }
    if lines.is_empty() {
        lines.push("No calls.".to_owned());
    }
    lines.join("\n") + "\n"
}

pub fn dot(graph: &Graph) -> String {
    let quoted = |text: &str| printable(text).replace('\\', "\\\\").replace('"', "\\\"");
    let picture = Picture::new(graph);
    let mut lines =
        vec!["digraph calls {".to_owned(), "  rankdir=LR;".into(), "  node [shape=box];".into()];
    lines.extend(picture.nodes.iter().map(|(at, symbol)| {
        format!(
            "  n{at} [label=\"{}\", tooltip=\"{}:{}\"];",
            quoted(symbol.qualified_name()),
            quoted(&symbol.file),
            symbol.line
        )
    }));
    lines.extend(picture.arrows.iter().map(|((from, to), resolution)| {
        let style = label(*resolution).map(|it| format!(" [style=dashed, label=\"{it}\"]"));
        format!("  n{from} -> n{to}{};", style.unwrap_or_default())
    }));
    lines.join("\n") + "\n}\n"
}

pub fn mermaid(graph: &Graph) -> String {
    let picture = Picture::new(graph);
    let mut lines = vec!["flowchart LR".to_owned()];
    lines.extend(
        picture
            .nodes
            .iter()
            .map(|(at, symbol)| format!("  n{at}[\"{}\"]", mermaid_text(symbol.qualified_name()))),
    );
    lines.extend(picture.arrows.iter().map(|((from, to), resolution)| match label(*resolution) {
        Some(label) => format!("  n{from} -. {label} .-> n{to}"),
        None => format!("  n{from} --> n{to}"),
    }));
    lines.join("\n") + "\n"
}

fn label(resolution: Resolution) -> Option<&'static str> {
    match resolution {
        Resolution::Exact => None,
        Resolution::Dispatch => Some("dispatch"),
        Resolution::Guess => Some("guess"),
    }
}

/// Symbols by their positions; only those that an arrow touches.
struct Picture<'a> {
    nodes: Vec<(usize, &'a Symbol)>,
    /// The surest resolution among the calls that each stands for.
    arrows: BTreeMap<(usize, usize), Resolution>,
}

impl<'a> Picture<'a> {
    fn new(graph: &'a Graph) -> Self {
        let positions: FxHashMap<&str, usize> =
            graph.symbols.iter().map(|it| &*it.id).zip(0..).collect();
        let mut arrows = BTreeMap::new();
        for call in &graph.calls {
            let arrow = arrows.entry((positions[&*call.from], positions[&*call.to]));
            let surest = arrow.or_insert(call.resolution);
            *surest = call.resolution.min(*surest);
        }
        let touched: BTreeSet<usize> = arrows.keys().flat_map(|(from, to)| [*from, *to]).collect();
        Picture { nodes: touched.into_iter().map(|at| (at, &graph.symbols[at])).collect(), arrows }
    }
}
