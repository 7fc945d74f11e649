//! Routes as an OpenAPI 3.1 document.

mod operation;
mod schemas;

use super::{INLINE, Route};
use crate::contract::{COMMON_METHODS, Description};
use crate::declared::wire::Wire;
use crate::model::{Block, Capability};
use crate::words;
use operation::Writer;
use serde::Serialize;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

const OTHER_METHODS: [&str; 3] = ["HEAD", "OPTIONS", "TRACE"];

#[derive(Serialize)]
pub struct Document {
    openapi: &'static str,
    info: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<Value>,
    paths: BTreeMap<String, BTreeMap<String, Value>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    components: BTreeMap<&'static str, BTreeMap<String, Value>>,
}

/// A route with all that is known about it.
#[derive(Clone, Copy)]
struct Subject<'s> {
    route: &'s Route,
    description: &'s Description,
    /// Its Requirement, and the capability that holds that.
    told: Option<(&'s Capability, &'s Block)>,
}

/// `descriptions` has one for each entry point, in order.
pub fn openapi(
    wire: Wire<'_>,
    routes: &[Route],
    descriptions: &[Description],
    capabilities: &[Capability],
) -> Document {
    let apps: BTreeSet<_> = routes.iter().map(|route| route.app.as_str()).collect();
    let title = apps.first().filter(|app| apps.len() == 1 && !app.is_empty()).unwrap_or(&"API");
    let blocks = capabilities
        .iter()
        .flat_map(|capability| capability.blocks.iter().map(move |it| (capability, it)));
    let labelled = blocks.flat_map(|told| {
        told.1.entries.iter().map(move |label| ((told.1.app.as_str(), label.as_str()), told))
    });
    let told: BTreeMap<_, _> = labelled.collect();
    let mut paths: BTreeMap<String, BTreeMap<String, Value>> = BTreeMap::new();
    let (mut templates, mut ids, mut tags) = (BTreeMap::new(), BTreeSet::new(), BTreeMap::new());
    let mut writer = Writer::new(wire);
    let is_listed = |it: &&Route| {
        COMMON_METHODS.iter().chain(&OTHER_METHODS).chain(&["ANY"]).any(|own| *own == it.method)
    };
    let (any, named): (Vec<_>, Vec<_>) =
        routes.iter().filter(is_listed).partition(|it| it.method == "ANY");
    for route in named.into_iter().chain(any) {
        // Paths that differ only in the names of their parameters are one path there.
        let (shape, own) = template(&route.path);
        let own_names = own.1.clone();
        let (path, names) = &*templates.entry(shape).or_insert(own);
        let label = format!("{} {}", route.method, route.path);
        let told = told.get(&(route.app.as_str(), label.as_str())).copied();
        let whole = &descriptions[route.position];
        tags.extend(told.map(|(it, _)| (&it.name, &it.description)));
        let own = [route.method.as_str()];
        let methods = if route.method == "ANY" { &COMMON_METHODS[..] } else { &own };
        for (at, method) in methods.iter().enumerate() {
            let subject =
                Subject { route, description: whole.by_method.get(at).unwrap_or(whole), told };
            paths.entry(path.clone()).or_default().entry(method.to_lowercase()).or_insert_with(
                || {
                    let mut operation =
                        writer.operation(subject, method, names.iter().zip(&own_names));
                    operation["operationId"] = unique(operation_id(route, method), &mut ids).into();
                    if apps.len() > 1 {
                        operation["x-app"] = route.app.as_str().into();
                    }
                    operation
                },
            );
        }
    }
    let components = writer.components(paths.values_mut().flat_map(BTreeMap::values_mut));
    let tags = tags
        .into_iter()
        .map(|(name, description)| json!({ "name": name, "description": description }));
    Document {
        openapi: "3.1.0",
        info: json!({ "title": title, "version": "0" }),
        tags: tags.collect(),
        paths,
        components,
    }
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
