//! Routes as an OpenAPI 3.1 document: paths, methods and path parameters, without schemas.

use super::{INLINE, Listing, Route};
use crate::words;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// OpenAPI has no word for every method, so a route for `ANY` is listed under these.
const COMMON_METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

#[derive(Serialize)]
pub struct Document {
    openapi: &'static str,
    info: Value,
    paths: BTreeMap<String, BTreeMap<String, Operation>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Operation {
    operation_id: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parameters: Vec<Value>,
    responses: Value,
    #[serde(rename = "x-source")]
    source: String,
    #[serde(rename = "x-auth", skip_serializing_if = "Option::is_none")]
    auth: Option<String>,
    #[serde(rename = "x-prefix-unknown", skip_serializing_if = "std::ops::Not::not")]
    prefix_unknown: bool,
}

pub fn openapi(listing: &Listing) -> Document {
    let apps: BTreeSet<_> = listing.routes.iter().map(|route| route.app.as_str()).collect();
    let title = apps.first().filter(|app| apps.len() == 1 && !app.is_empty()).unwrap_or(&"API");
    let info = json!({ "title": title, "version": "0" });
    let mut document = Document { openapi: "3.1.0", info, paths: BTreeMap::new() };
    let (mut templates, mut ids) = (BTreeMap::new(), BTreeSet::new());
    let (any, named): (Vec<_>, Vec<_>) = listing.routes.iter().partition(|it| it.method == "ANY");
    for route in named.into_iter().chain(any).filter(|route| route.method != "CONNECT") {
        // Paths that differ only in the names of their parameters are one path there.
        let (shape, template) = template(&route.path);
        let (path, names) = &*templates.entry(shape).or_insert(template);
        let own = [route.method.as_str()];
        for method in if route.method == "ANY" { &COMMON_METHODS[..] } else { &own } {
            let operations = document.paths.entry(path.clone()).or_default();
            operations.entry(method.to_lowercase()).or_insert_with(|| Operation {
                operation_id: unique(operation_id(route, method), &mut ids),
                tags: if apps.len() > 1 { vec![route.app.clone()] } else { Vec::new() },
                parameters: names.iter().map(|name| parameter(name)).collect(),
                responses: json!({ "default": { "description": "Not described" } }),
                source: format!("{}:{}", route.file, route.line),
                auth: route.auth.clone(),
                prefix_unknown: route.prefix_unknown,
            });
        }
    }
    document
}

/// The path without its parameters' names; and with them, each name made unique.
fn template(path: &str) -> (String, (String, Vec<String>)) {
    let mut parts = path.split('{');
    let mut shape = parts.next().unwrap_or("").to_owned();
    let (mut named, mut names, mut taken) = (shape.clone(), Vec::new(), BTreeSet::new());
    for part in parts {
        let (name, rest) = part.split_once('}').unwrap_or((part, ""));
        let name = unique(name.to_owned(), &mut taken);
        shape.extend(["{}", rest]);
        named.extend(["{", &name, "}", rest]);
        names.push(name);
    }
    (shape, (named, names))
}

fn parameter(name: &str) -> Value {
    json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } })
}

fn operation_id(route: &Route, method: &str) -> String {
    match route.handler == INLINE || route.handler == method {
        true => words::kebab(&format!("{} {}", method.to_lowercase(), route.path)),
        false => route.handler.clone(),
    }
}

fn unique(name: String, taken: &mut BTreeSet<String>) -> String {
    let mut candidate = name.clone();
    for number in 2.. {
        if taken.insert(candidate.clone()) {
            break;
        }
        candidate = format!("{name}{number}");
    }
    candidate
}
