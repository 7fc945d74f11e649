//! The keys of Rust's `json!({ … })`, whose tokens the neutral form does not parse as an object.

use super::Tracer;
use super::value::{Object, Value};
use crate::ir::{Call, NodeId, Span};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Objects and lists inside one another that are read.
const MAX_DEPTH: usize = 8;

/// The parts of a text between the commas that are outside all brackets and strings, with their
/// offsets.
fn split(text: &str) -> Vec<(usize, &str)> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0usize);
    let (mut is_in_string, mut is_escaped) = (false, false);
    for (at, letter) in text.char_indices() {
        match letter {
            _ if is_escaped => is_escaped = false,
            '\\' if is_in_string => is_escaped = true,
            '"' => is_in_string = !is_in_string,
            _ if is_in_string => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            ',' if depth == 0 => {
                parts.push((start, &text[start..at]));
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push((start, &text[start..]));
    parts.retain(|(_, part)| !part.trim().is_empty());
    parts
}

impl<'w> Tracer<'w> {
    pub(super) fn json_macro(&mut self, call: &Call, node: NodeId) -> Value<'w> {
        let (facts, text) = (self.facts(), self.program.text(self.at(node)));
        let mut nodes: Vec<NodeId> = call.args.iter().map(|it| it.value).collect();
        let mut by_span = FxHashMap::default();
        while let Some(inner) = nodes.pop() {
            by_span.entry(facts[inner].span).or_insert(inner);
            facts[inner].kind.for_each_child(|child| nodes.push(child));
        }
        let Some(open) = text.find(['(', '{', '[']) else { return Value::Unknown };
        let inside = text.get(open + 1..text.len() - 1).unwrap_or_default();
        self.json_value(inside, facts[node].span.start as usize + open + 1, &by_span, node, 0)
    }

    fn json_value(
        &mut self,
        text: &str,
        offset: usize,
        nodes: &FxHashMap<Span, NodeId>,
        whole: NodeId,
        depth: usize,
    ) -> Value<'w> {
        let start = offset + text.len() - text.trim_start().len();
        let text = text.trim();
        let between = |open, close| {
            text.strip_prefix(open)?.strip_suffix(close).filter(|_| depth < MAX_DEPTH)
        };
        if let Some(entries) = between('{', '}') {
            let object = Object::default();
            for (at, entry) in split(entries) {
                let keyed = entry.trim_start().strip_prefix('"').and_then(|it| it.split_once('"'));
                let Some((key, rest)) =
                    keyed.and_then(|(key, rest)| Some((key, rest.trim_start().strip_prefix(':')?)))
                else {
                    continue;
                };
                let value = self.json_value(
                    rest,
                    start + 1 + at + entry.len() - rest.len(),
                    nodes,
                    whole,
                    depth + 1,
                );
                object.set(Some(key.into()), value, self.at(whole), true);
            }
            return Value::Object(Rc::new(object));
        }
        if let Some(items) = between('[', ']') {
            return Value::list(
                split(items)
                    .into_iter()
                    .map(|(at, item)| {
                        self.json_value(item, start + 1 + at, nodes, whole, depth + 1)
                    })
                    .collect(),
            );
        }
        let span = Span { start: start as u32, end: (start + text.len()) as u32 };
        match nodes.get(&span) {
            Some(node) => self.eval(*node),
            None if text.starts_with('"') && text.ends_with('"') => {
                Value::Text(text.trim_matches('"').into())
            }
            None => text.parse().map_or(Value::Unknown, Value::Bool),
        }
    }
}
