//! Reads an OpenAPI 2 or 3 document, in JSON or YAML.

use anyhow::{Context, bail, ensure};
use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_json::{Map, Value};

pub const MOST_BYTES: u64 = 64 << 20;
const MAX_DEPTH: usize = 100;
/// Values that aliases may copy, and bytes of text in them: a few lines can double that forty
/// times.
const MOST_COPIED: usize = 4_000_000;

pub fn parse(bytes: &[u8]) -> anyhow::Result<Value> {
    ensure!(bytes.len() as u64 <= MOST_BYTES, "it is larger than {} MiB", MOST_BYTES >> 20);
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let document = match serde_json::from_str(&text) {
        Ok(document) => document,
        Err(error) if text.trim_start().starts_with('{') => {
            from_yaml(&text).map_err(|_| error).context("bad JSON")?
        }
        Err(_) => from_yaml(&text).context("bad YAML")?,
    };
    let version = document.get("openapi").or(document.get("swagger"));
    let version = version.context("it has no `openapi` or `swagger` key at its top")?;
    let version = version.as_str().map_or_else(|| version.to_string(), str::to_owned);
    ensure!(matches!(version.split('.').next(), Some("2" | "3")), "its version is neither 2 nor 3");
    ensure!(document.get("paths").is_none_or(Value::is_object), "its `paths` is not a mapping");
    Ok(document)
}

/// A value, how much there is in it, and how deep it goes.
#[derive(Clone)]
struct Node {
    value: Value,
    size: usize,
    depth: usize,
}

struct Open {
    node: Node,
    anchor: usize,
    key: Option<String>,
}

impl Open {
    fn new(value: Value, anchor: usize) -> Open {
        Open { node: Node { value, size: 1, depth: 1 }, anchor, key: None }
    }

    fn add(&mut self, inner: Node) {
        self.node.size += inner.size;
        self.node.depth = self.node.depth.max(inner.depth + 1);
        match (&mut self.node.value, self.key.take(), inner.value) {
            (Value::Array(items), _, value) => items.push(value),
            (Value::Object(entries), Some(key), value) if key == "<<" => merge(entries, value),
            (Value::Object(entries), Some(key), value) => drop(entries.insert(key, value)),
            (_, _, Value::String(key)) => self.key = Some(key),
            (_, _, key) => self.key = Some(key.to_string()),
        }
    }
}

fn merge(entries: &mut Map<String, Value>, base: Value) {
    match base {
        Value::Array(bases) => bases.into_iter().for_each(|it| merge(entries, it)),
        Value::Object(base) => {
            for (key, value) in base {
                entries.entry(key).or_insert(value);
            }
        }
        _ => {}
    }
}

fn from_yaml(text: &str) -> anyhow::Result<Value> {
    let (mut open, mut anchors, mut copied) =
        (Vec::<Open>::new(), FxHashMap::<usize, Node>::default(), 0);
    for event in Parser::new_from_str(text) {
        let (node, anchor) = match event?.0 {
            Event::Scalar(text, style, anchor, _) => {
                (Node { size: 1 + text.len() / 16, value: scalar(&text, style), depth: 1 }, anchor)
            }
            Event::Alias(anchor) => {
                let node = anchors.get(&anchor).context("an alias refers to what holds it")?;
                copied += node.size;
                (node.clone(), 0)
            }
            Event::SequenceStart(anchor, _) if open.len() < MAX_DEPTH => {
                open.push(Open::new(Value::Array(Vec::new()), anchor));
                continue;
            }
            Event::MappingStart(anchor, _) if open.len() < MAX_DEPTH => {
                open.push(Open::new(Value::Object(Map::new()), anchor));
                continue;
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                bail!("it is nested more than {MAX_DEPTH} deep")
            }
            Event::SequenceEnd | Event::MappingEnd if let Some(done) = open.pop() => {
                (done.node, done.anchor)
            }
            _ => continue,
        };
        if anchor != 0 {
            copied += node.size;
            anchors.insert(anchor, node.clone());
        }
        ensure!(copied <= MOST_COPIED, "its aliases stand for more than {MOST_COPIED} values");
        ensure!(node.depth <= MAX_DEPTH, "it is nested more than {MAX_DEPTH} deep");
        match open.last_mut() {
            Some(holder) => holder.add(node),
            None => return Ok(node.value),
        }
    }
    bail!("it is empty")
}

/// Numbers stay text: none is compared, and `200` or `3.0` mean the same either way.
fn scalar(text: &str, style: ScalarStyle) -> Value {
    match (style, text) {
        (ScalarStyle::Plain, "true" | "True" | "TRUE") => true.into(),
        (ScalarStyle::Plain, "false" | "False" | "FALSE") => false.into(),
        (ScalarStyle::Plain, "" | "~" | "null") => Value::Null,
        _ => text.into(),
    }
}
