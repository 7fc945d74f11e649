//! The first document of a YAML file as JSON. Numbers stay text: no setting of plans is one.

use anyhow::{Context, ensure};
use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_json::Value;

const DEEPEST: usize = 64;
/// Aliases of aliases can double a document on every line.
const MOST_COPIED_BYTES: usize = 1 << 20;

pub fn parse(text: &str) -> anyhow::Result<Value> {
    // The anchor and the items so far of each open collection; a map's keys and values alternate.
    let mut open: Vec<(usize, Vec<Value>)> = Vec::new();
    let mut anchors: FxHashMap<usize, Value> = FxHashMap::default();
    let mut copied = 0;
    for event in Parser::new_from_str(text) {
        let (anchor, value) = match event?.0 {
            Event::Scalar(text, style, anchor, _) => (anchor, scalar(&text, style)),
            Event::Alias(anchor) => {
                let value = anchors.get(&anchor).context("an alias holds itself")?;
                copied += value.to_string().len();
                ensure!(copied < MOST_COPIED_BYTES, "its aliases repeat too much");
                (0, value.clone())
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                ensure!(open.len() < DEEPEST, "it is nested too deeply");
                open.push((anchor, Vec::new()));
                continue;
            }
            end @ (Event::SequenceEnd | Event::MappingEnd) => {
                let (anchor, items) = open.pop().unwrap_or_default();
                (anchor, if end == Event::MappingEnd { map(items) } else { Value::Array(items) })
            }
            _ => continue,
        };
        if anchor > 0 {
            anchors.insert(anchor, value.clone());
        }
        match open.last_mut() {
            Some((_, items)) => items.push(value),
            None => return Ok(value),
        }
    }
    Ok(Value::Null)
}

fn scalar(text: &str, style: ScalarStyle) -> Value {
    match text {
        _ if style != ScalarStyle::Plain => text.into(),
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => true.into(),
        "false" | "False" | "FALSE" => false.into(),
        _ => text.into(),
    }
}

fn map(items: Vec<Value>) -> Value {
    let mut items = items.into_iter();
    let pairs = std::iter::from_fn(|| items.next().zip(items.next()));
    pairs.filter_map(|(key, value)| Some((key.as_str()?.to_owned(), value))).collect()
}
