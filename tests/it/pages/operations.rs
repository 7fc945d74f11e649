//! Whether the scenarios of an entry point are what an `operation` block says.

use super::parse::{Marker, Operation};
use crate::project::{Project, items};
use regex::{Regex, RegexBuilder};
use serde_json::{Value, json};

const BASES: [&str; 3] = ["source", "model", "convention"];

pub fn faults(operations: &[Operation], project: &Project) -> Vec<String> {
    if operations.is_empty() {
        return Vec::new();
    }
    let model = project.json(&["mine", "--all"]);
    let blocks: Vec<&Value> =
        items(&model["capabilities"]).iter().flat_map(|found| items(&found["blocks"])).collect();
    let mut claims = operations.iter().flat_map(|operation| &operation.claims);
    let asks_for_gates = claims.any(|claim| ["gated", "open"].contains(&claim.kind.as_str()));
    let routes = if asks_for_gates { project.json(&["routes"]) } else { Value::Null };
    let routes = items(&routes["routes"]);
    operations.iter().filter_map(|operation| fault(operation, &blocks, routes)).collect()
}

fn fault(operation: &Operation, blocks: &[&Value], routes: &[Value]) -> Option<String> {
    let entry = &operation.entry;
    assert!(!operation.claims.is_empty(), "the block for {entry} claims nothing");
    let scenarios = scenarios_of(entry, blocks);
    if scenarios.is_empty() {
        let known: Vec<&str> = blocks.iter().flat_map(|block| entries(block)).collect();
        return Some(format!("{entry} has no Requirement; these have: {known:?}"));
    }
    let name = |route: &Value| format!("{} {}", text(&route["method"]), text(&route["path"]));
    let route = serving(entry, routes, |route| vec![name(route)]).into_iter().next();
    let gate = route.map_or(&Value::Null, |route| &route["auth"]);
    let is_gated = !(gate.is_null() || gate == "" || gate == &json!([]));
    let is_unmet = |claim: &&Marker| match claim.kind.as_str() {
        "has" => !Pattern::new(claim).is_among(&scenarios),
        "lacks" => Pattern::new(claim).is_among(&scenarios),
        "gated" => !is_gated,
        "open" => is_gated,
        other => panic!("`{other}` is none of `has`, `lacks`, `gated` or `open`"),
    };
    let unmet = operation.claims.iter().filter(is_unmet);
    let mut lines: Vec<String> = unmet.map(|claim| format!("fails `{}`", claim.text)).collect();
    if lines.is_empty() {
        return None;
    }
    lines.extend(route.map(|_| format!("found the gate {gate}")));
    lines.extend(scenarios.iter().map(described));
    Some(format!("{entry}\n      {}", lines.join("\n      ")))
}

fn scenarios_of(entry: &str, blocks: &[&Value]) -> Vec<Value> {
    let names = |block: &&Value| entries(block).map(str::to_owned).collect();
    let chosen = if entry == "*" { blocks.iter().collect() } else { serving(entry, blocks, names) };
    let scenarios = |block: &&Value| match items(&block["scenarios"]) {
        [] => vec![json!({ "name": block["name"], "then": block["description"] })],
        scenarios => scenarios.to_vec(),
    };
    chosen.into_iter().flat_map(scenarios).collect()
}

/// What serves `entry` by its own method, or else what serves any method on its path.
fn serving<'a, T>(entry: &str, all: &'a [T], names: impl Fn(&T) -> Vec<String>) -> Vec<&'a T> {
    let serves = |entry: &str| -> Vec<&T> {
        let wanted = without_spelling(entry);
        let is_named = |item: &&T| names(item).iter().any(|name| without_spelling(name) == wanted);
        all.iter().filter(is_named).collect()
    };
    match (serves(entry), entry.split_once(" /")) {
        (found, Some((_, path))) if found.is_empty() => serves(&format!("ANY /{path}")),
        (found, _) => found,
    }
}

/// Drops the names of path parameters, and a trailing slash.
fn without_spelling(entry: &str) -> String {
    let pieces = entry.split('{').map(|piece| piece.split_once('}').map_or(piece, |(_, end)| end));
    pieces.collect::<Vec<_>>().join("{}").trim_end_matches('/').to_owned()
}

/// What a `has` or `lacks` line asks of one scenario.
struct Pattern<'a> {
    /// Any of these; `None` is no status, and an empty list asks nothing.
    statuses: Vec<Option<u64>>,
    basis: Option<&'a str>,
    /// Each expression, with the parts of a scenario in which it is looked for.
    words: Vec<(&'static [&'static str], Regex)>,
}

impl<'a> Pattern<'a> {
    fn new(claim: &'a Marker) -> Self {
        let line = &claim.text;
        let status = |word: &str| {
            let number = || word.parse().unwrap_or_else(|_| panic!("{line}: {word} is no status"));
            (word != "none").then(number)
        };
        let statuses = claim.words.iter().flat_map(|word| word.split(',')).map(status).collect();
        let mut pattern = Pattern { statuses, basis: None, words: Vec::new() };
        for (key, value) in &claim.keys {
            let parts: &[&str] = match key.as_str() {
                "name" => &["name"],
                "when" => &["when"],
                "then" => &["then"],
                "text" => &["name", "when", "then"],
                "basis" => {
                    assert!(BASES.contains(&value.as_str()), "{line}: a basis is one of {BASES:?}");
                    pattern.basis = Some(value);
                    continue;
                }
                _ => panic!("{line}: `{key}` is none of `name`, `when`, `then`, `text` or `basis`"),
            };
            let regex = RegexBuilder::new(value).case_insensitive(true).build();
            pattern.words.push((parts, regex.unwrap_or_else(|error| panic!("{line}: {error}"))));
        }
        pattern
    }

    fn is_among(&self, scenarios: &[Value]) -> bool {
        scenarios.iter().any(|scenario| self.fits(scenario))
    }

    fn fits(&self, scenario: &Value) -> bool {
        let said = |parts: &[&str]| -> String {
            parts.iter().map(|part| text(&scenario[part])).collect::<Vec<_>>().join("\n")
        };
        (self.statuses.is_empty() || self.statuses.contains(&scenario["status"].as_u64()))
            && self.basis.is_none_or(|basis| scenario["basis"] == basis)
            && self.words.iter().all(|(parts, regex)| regex.is_match(&said(parts)))
    }
}

fn described(scenario: &Value) -> String {
    let status = scenario["status"].as_u64().map_or("none".to_owned(), |code| code.to_string());
    let basis = scenario["basis"].as_str().map(|basis| format!(" ({basis})")).unwrap_or_default();
    let [name, when, then] = ["name", "when", "then"].map(|part| text(&scenario[part]));
    format!("found {status}{basis} {name}: WHEN {when} THEN {then}")
}

fn entries(block: &Value) -> impl Iterator<Item = &str> {
    items(&block["entry"]).iter().map(text)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
