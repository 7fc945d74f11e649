//! Cuts the graph down to what one symbol reaches, or what reaches it.

use super::{Graph, Symbol};
use crate::words::printable;
use petgraph::algo::dijkstra;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

/// A symbol is given by its id, by `name` or `Type.name`, or by its file's path.
#[derive(Default)]
pub struct Selection<'a> {
    pub from: Option<&'a str>,
    pub to: Option<&'a str>,
    /// The most calls in a chain.
    pub depth: Option<usize>,
}

/// The least similarity at which a name is offered as what was meant.
const LIKENESS: f64 = 0.8;

impl Graph {
    /// Keeps the calls that lie on a chain from `from` to `to`, nearest first.
    pub fn select(mut self, selection: &Selection<'_>) -> anyhow::Result<Graph> {
        if selection.from.is_none() && selection.to.is_none() {
            return Ok(self);
        }
        let positions: FxHashMap<&str, usize> =
            self.symbols.iter().map(|it| &*it.id).zip(0..).collect();
        let ends: Vec<(usize, usize)> =
            self.calls.iter().map(|it| (positions[&*it.from], positions[&*it.to])).collect();
        let after = self.distances(selection.from, ends.iter().copied())?;
        let before = self.distances(selection.to, ends.iter().map(|(from, to)| (*to, *from)))?;

        let mut is_kept: Vec<bool> =
            after.iter().zip(&before).map(|it| it == (&Some(0), &Some(0))).collect();
        let mut kept = Vec::new();
        for (call, (from, to)) in self.calls.into_iter().zip(ends) {
            let (Some(after), Some(before)) = (after[from], before[to]) else { continue };
            if selection.depth.is_none_or(|depth| after + before < depth) {
                (is_kept[from], is_kept[to]) = (true, true);
                kept.push((if selection.from.is_some() { after } else { before }, from, call));
            }
        }
        kept.sort_by_key(|(distance, from, _)| (*distance, *from));
        self.calls = kept.into_iter().map(|(.., call)| call).collect();
        self.symbols = self
            .symbols
            .into_iter()
            .zip(is_kept)
            .filter_map(|(it, kept)| kept.then_some(it))
            .collect();
        Ok(self)
    }

    /// How many calls away from `start` each symbol is. With no start, every symbol is one.
    fn distances(
        &self,
        start: Option<&str>,
        edges: impl Iterator<Item = (usize, usize)>,
    ) -> anyhow::Result<Vec<Option<usize>>> {
        let count = self.symbols.len();
        let Some(start) = start else { return Ok(vec![Some(0); count]) };
        // One extra node leads to all that match.
        let from_extra = self.named(start)?.into_iter().map(|it| (count, it));
        let graph = DiGraph::<(), ()>::from_edges(
            edges.chain(from_extra).map(|(a, b)| (a as u32, b as u32)),
        );
        let steps = dijkstra(&graph, NodeIndex::new(count), None, |_| 1usize);
        Ok((0..count).map(|it| steps.get(&NodeIndex::new(it)).map(|steps| steps - 1)).collect())
    }

    /// The positions of the symbols that `wanted` names. A type or a file stands for its contents.
    fn named(&self, wanted: &str) -> anyhow::Result<Vec<usize>> {
        let dotted = wanted.replace("::", ".");
        let matches = |symbol: &Symbol| {
            let id =
                symbol.id.rsplit_once('@').filter(|(_, line)| line.starts_with(char::is_numeric));
            let id = id.map_or(&*symbol.id, |(id, _)| id);
            let is_within = |(at, _): (usize, &str)| {
                let (head, tail) = (&id[..at], &id[at + dotted.len()..]);
                let is_member = tail.starts_with('.') && at + dotted.len() > symbol.file.len();
                (head.is_empty()
                    || head.ends_with(['#', '/'])
                    || head.ends_with('.') && at > symbol.file.len())
                    && (tail.is_empty() || tail.starts_with('#') || is_member)
            };
            symbol.id == wanted || id.match_indices(&dotted).any(is_within)
        };
        let found: Vec<usize> =
            (0..self.symbols.len()).filter(|it| matches(&self.symbols[*it])).collect();
        if !found.is_empty() {
            return Ok(found);
        }
        let names = self.symbols.iter().flat_map(|it| [it.qualified_name(), &it.name]);
        let likeness = |name| (strsim::jaro_winkler(&dotted, name), name);
        let hint = match names.map(likeness).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((likeness, name)) if likeness >= LIKENESS => {
                format!("did you mean `{}`?", printable(name))
            }
            _ => "`specmine graph` lists them".to_owned(),
        };
        anyhow::bail!("no symbol is called `{}`; {hint}", printable(wanted))
    }
}
