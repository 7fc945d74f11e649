//! What the binary found, as flat facts, and whether a marker describes one.

use super::parse::Marker;
use crate::project::{Project, items};
use serde_json::{Value, json};

pub const RULE_KINDS: [&str; 8] = [
    "guard",
    "authorization",
    "transition",
    "effect",
    "calculation",
    "compensation",
    "invariant",
    "result",
];

pub struct Fact {
    pub kind: String,
    pub file: String,
    pub line: u64,
    pub details: Value,
}

impl Fact {
    /// `place` has the `file` and `line`.
    fn new(kind: &str, place: &Value, details: Value) -> Fact {
        let line = place["line"].as_u64().unwrap_or(0);
        Fact { kind: kind.to_owned(), file: text(&place["file"]), line, details }
    }

    /// A gap with no line is on every line of its file.
    pub fn is_at(&self, marker: &Marker) -> bool {
        self.kind == marker.kind
            && self.file == marker.file
            && [0, marker.line].contains(&self.line)
    }

    pub fn fits(&self, marker: &Marker, all: &[Marker]) -> bool {
        let field = |key: &str| text(&self.details[key]);
        let is_here = |word: &&String| *word == "here";
        let words: Vec<&str> =
            marker.words.iter().filter(|word| !is_here(word)).map(String::as_str).collect();
        let is_placed = self.is_at(marker) || !marker.words.iter().any(|word| is_here(&word));
        let has_keys = || marker.keys.iter().all(|(key, value)| field(key) == *value);
        let is_named = |a: &str, b: &str| words.join(" ") == format!("{} {}", field(a), field(b));
        match self.kind.as_str() {
            kind if kind != marker.kind => false,
            "route" => is_placed && is_named("method", "path") && has_keys(),
            "entry" => is_placed && is_named("kind", "name") && has_keys(),
            "uncertainty" => words.iter().all(|word| field("text").contains(word)),
            _ if !self.is_at(marker) => false,
            "gap" => words.iter().all(|word| field("reason").contains(word)),
            "call" => {
                field("resolution") == *words.get(1).unwrap_or(&"exact")
                    && words
                        .first()
                        .is_some_and(|target| is_target(&self.details["to"], target, all))
            }
            _ => {
                words.iter().all(|status| field("status") == *status)
                    && marker.keys.iter().all(|(key, value)| self.says(key, value))
            }
        }
    }

    fn says(&self, key: &str, value: &str) -> bool {
        let holds = |key: &str| text(&self.details[key]).contains(value);
        match key {
            "never" => !["name", "when", "then"].into_iter().any(holds),
            _ => holds(key),
        }
    }
}

fn is_target(symbol: &Value, target: &str, markers: &[Marker]) -> bool {
    if let Some(label) = markers.iter().find(|m| m.kind == "def" && m.words == [target]) {
        return symbol["file"] == label.file && symbol["line"] == label.line;
    }
    let (file, name) = target.rsplit_once(':').unwrap_or(("", target));
    let ends_in_name = |key: &str| {
        let whole = text(&symbol[key]);
        whole.strip_suffix(name).is_some_and(|rest| !rest.ends_with(char::is_alphanumeric))
    };
    text(&symbol["file"]).ends_with(file) && (ends_in_name("name") || ends_in_name("id"))
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => "none".to_owned(),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

/// Runs only the commands that `kinds` need.
pub fn gather(project: &Project, kinds: &[&str]) -> Vec<Fact> {
    let wants = |wanted: &[&str]| kinds.iter().any(|kind| wanted.contains(kind));
    let mut facts = Vec::new();
    let mut last = None;
    if wants(&["call"]) {
        facts.extend(calls(last.insert(project.json(&["graph"]))));
    }
    if wants(&["route", "entry"]) {
        let found = last.insert(project.json(&["routes"]));
        facts.extend(listed("route", &found["routes"]).chain(listed("entry", &found["entries"])));
    }
    if wants(&RULE_KINDS) || wants(&["uncertainty"]) || last.is_none() {
        facts.extend(rules(last.insert(project.json(&["mine", "--all"]))));
    }
    facts.extend(last.iter().flat_map(|found| listed("gap", &found["gaps"])));
    facts
}

fn listed<'a>(kind: &'a str, list: &'a Value) -> impl Iterator<Item = Fact> + 'a {
    items(list).iter().map(move |item| Fact::new(kind, item, item.clone()))
}

fn calls(graph: &Value) -> Vec<Fact> {
    let symbol = |id: &Value| items(&graph["symbols"]).iter().find(|symbol| symbol["id"] == *id);
    let fact = |call: &Value| {
        Fact::new(
            "call",
            call,
            json!({ "to": symbol(&call["to"]), "resolution": call["resolution"] }),
        )
    };
    items(&graph["calls"]).iter().map(fact).collect()
}

fn rules(model: &Value) -> Vec<Fact> {
    let mut facts = Vec::new();
    for capability in items(&model["capabilities"]) {
        for note in items(&capability["uncertainties"]) {
            facts.push(Fact::new("uncertainty", &Value::Null, json!({ "text": note })));
        }
        for block in items(&capability["blocks"]) {
            let whole = json!({
                "name": block["name"], "then": block["description"], "evidence": block["evidence"],
            });
            for rule in items(&block["scenarios"]).iter().chain([&whole]) {
                let mut details = rule.clone();
                details["on"] = json!([block["id"], block["name"], block["entry"]]);
                details.as_object_mut().unwrap().remove("evidence");
                for evidence in items(&rule["evidence"]).iter().filter(|e| e["kind"] != "entry") {
                    facts.push(Fact::new(&text(&evidence["kind"]), evidence, details.clone()));
                }
            }
        }
    }
    facts
}
