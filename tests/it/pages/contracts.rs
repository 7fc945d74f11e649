//! Holds `contract` blocks against the OpenAPI document.

use crate::project::{Project, items};
use serde_json::Value;
use std::collections::BTreeSet;

const STRUCTURE: [&str; 8] = [
    "type",
    "items",
    "properties",
    "required",
    "anyOf",
    "$ref",
    "additionalProperties",
    "contentMediaType",
];

pub fn faults(contracts: &[(String, Vec<String>)], project: &Project) -> Vec<String> {
    if contracts.is_empty() {
        return Vec::new();
    }
    let document: Value =
        serde_json::from_str(&project.succeed(&["routes", "--format", "openapi"])).unwrap();
    let fault = |(entry, wanted): &(String, Vec<String>)| {
        let (method, path) = entry.split_once(' ').unwrap();
        let operation = &document["paths"][path][method.to_lowercase()];
        if operation.is_null() {
            return Some(format!("the document has no {entry}"));
        }
        let found = lines(&document, operation);
        (found != BTreeSet::from_iter(wanted.iter().cloned())).then(|| {
            format!("{entry} has this contract:\n    {}", Vec::from_iter(found).join("\n    "))
        })
    };
    contracts.iter().filter_map(fault).collect()
}

fn lines(document: &Value, operation: &Value) -> BTreeSet<String> {
    let shown = |schema: &Value, is_input| Notation { document, is_input }.of(schema, &[]);
    let mut lines = BTreeSet::new();
    for parameter in operation.get("parameters").map_or(&[][..], items) {
        let (place, name) =
            (parameter["in"].as_str().unwrap(), parameter["name"].as_str().unwrap());
        let (mark, schema) = (
            if parameter["required"] == true { "" } else { "?" },
            shown(&parameter["schema"], true),
        );
        lines.extend(
            (place != "path" || schema != "string")
                .then(|| format!("{place} {name}{mark}: {schema}")),
        );
    }
    for (medium, content) in operation["requestBody"]["content"].as_object().into_iter().flatten() {
        let kind = if medium.contains("form") { "form" } else { "body" };
        lines.insert(format!("{kind}: {}", shown(&content["schema"], true)));
    }
    for (status, response) in operation["responses"].as_object().unwrap() {
        let schema = response.pointer("/content/application~1json/schema");
        lines.extend(schema.map(|it| format!("{status}: {}", shown(it, false))));
    }
    lines
}

#[derive(Clone, Copy)]
struct Notation<'d> {
    document: &'d Value,
    is_input: bool,
}

impl Notation<'_> {
    /// `open` has the references that lead here.
    fn of(self, schema: &Value, open: &[&str]) -> String {
        let is_keyword =
            |(key, _): &(&String, &Value)| self.is_input && !STRUCTURE.contains(&key.as_str());
        let keywords = schema.as_object().unwrap().iter().filter(is_keyword);
        keywords.fold(self.structure(schema, open), |text, (key, value)| {
            format!("{text} {key}={}", value.to_string().replace(",null]", "]"))
        })
    }

    fn structure(self, schema: &Value, open: &[&str]) -> String {
        if let Some(reference) = schema["$ref"].as_str() {
            return match open.contains(&reference) {
                true => reference.rsplit('/').next().unwrap().to_owned(),
                false => self.of(
                    self.document.pointer(&reference[1..]).unwrap(),
                    &[open, &[reference]].concat(),
                ),
            };
        }
        if let Some(ways) = schema["anyOf"].as_array() {
            return Vec::from_iter(
                ways.iter().filter(|it| it["type"] != "null").map(|it| self.of(it, open)),
            )
            .join(" | ");
        }
        if let Some(properties) = schema["properties"].as_object() {
            let is_required = |name: &str| {
                schema["required"].as_array().is_some_and(|all| all.contains(&name.into()))
            };
            let each = properties.iter().map(|(name, inner)| {
                let mark = if self.is_input && !is_required(name) { "?" } else { "" };
                format!("{name}{mark}: {}", self.of(inner, open))
            });
            return format!("{{{}}}", Vec::from_iter(each).join(", "));
        }
        match schema["type"].as_str().or(schema["type"][0].as_str()) {
            Some("array") => format!("[{}]", self.of(&schema["items"], open)),
            _ if schema.get("contentMediaType").is_some() => "file".to_owned(),
            other => other.unwrap_or("any").to_owned(),
        }
    }
}
