//! The facts of a document's operations that can be held against the code.

use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

const METHODS: [&str; 7] = ["get", "post", "put", "patch", "delete", "head", "options"];
/// References that are followed in a row, and schemas that are visited for one body.
const MOST_REFERENCES: usize = 32;
const MOST_SCHEMAS: usize = 256;

pub struct Operation {
    pub method: String,
    pub path: String,
    /// Where the code declares it, in a document of ours.
    pub source: Option<String>,
    /// By place and name.
    pub inputs: BTreeMap<(String, String), Input>,
    /// It has a body whose fields are not all listed.
    pub has_open_body: bool,
    /// Some of its parameters are in another file.
    pub has_open_parameters: bool,
    /// As written: `404`, `4XX` or `default`.
    pub statuses: BTreeSet<String>,
    /// Not set where the document does not say.
    pub is_secured: Option<bool>,
}

pub struct Input {
    pub is_required: bool,
    pub ty: Option<String>,
}

#[derive(Clone, Copy)]
struct Reader<'d>(&'d Value);

fn list<'d>(holder: &'d Value, key: &str) -> &'d [Value] {
    holder[key].as_array().map_or(&[], Vec::as_slice)
}

/// What stands before each path, by the document's own account.
pub fn base_path(document: &Value) -> &str {
    let url =
        document["basePath"].as_str().or(document["servers"][0]["url"].as_str()).unwrap_or("");
    let path = url
        .split_once("//")
        .map_or(url, |(_, rest)| rest.find('/').map_or("", |start| &rest[start..]));
    path.trim_end_matches('/')
}

pub fn operations(document: &Value) -> Vec<Operation> {
    let reader = Reader(document);
    let mut all = Vec::new();
    for (path, item) in document["paths"].as_object().into_iter().flatten() {
        let Some(item) = reader.resolved(item).filter(|_| path.starts_with('/')) else { continue };
        let present = METHODS.into_iter().filter(|method| item[method].is_object());
        all.extend(present.map(|method| reader.operation(path, method, item)));
    }
    all
}

impl<'d> Reader<'d> {
    /// Nothing for a reference that leads out of the document, or nowhere.
    fn resolved(self, mut node: &'d Value) -> Option<&'d Value> {
        for _ in 0..MOST_REFERENCES {
            let Some(reference) = node["$ref"].as_str() else { return Some(node) };
            node = self.0.pointer(reference.strip_prefix('#')?)?;
        }
        None
    }

    fn operation(self, path: &str, method: &str, item: &'d Value) -> Operation {
        let own = &item[method];
        let security = own.get("security").or(self.0.get("security")).and_then(Value::as_array);
        let is_empty = |it: &Value| it.as_object().is_none_or(|it| it.is_empty());
        let mut operation = Operation {
            method: method.to_uppercase(),
            path: path.to_owned(),
            source: own["x-source"].as_str().map(str::to_owned),
            inputs: BTreeMap::new(),
            has_open_body: false,
            has_open_parameters: false,
            statuses: own["responses"]
                .as_object()
                .into_iter()
                .flatten()
                .map(|(key, _)| key.to_uppercase())
                .collect(),
            is_secured: security.map(|ways| !ways.is_empty() && !ways.iter().any(is_empty)),
        };
        for parameter in list(item, "parameters").iter().chain(list(own, "parameters")) {
            match self.resolved(parameter) {
                Some(parameter) => self.parameter(parameter, &mut operation),
                None => operation.has_open_parameters = true,
            }
        }
        match own.get("requestBody").map(|it| self.resolved(it)) {
            Some(Some(body)) => {
                let media = body["content"].as_object().into_iter().flatten();
                media.for_each(|(_, medium)| self.body(&medium["schema"], &mut operation));
            }
            Some(None) => operation.has_open_body = true,
            None => {}
        }
        operation
    }

    fn parameter(self, parameter: &'d Value, operation: &mut Operation) {
        let (place, name) = match (parameter["in"].as_str(), parameter["name"].as_str()) {
            (Some("body"), _) => return self.body(&parameter["schema"], operation),
            (Some("formData"), Some(name)) => ("body", name.to_owned()),
            (Some("query"), Some(name)) => ("query", name.to_owned()),
            (Some("header"), Some(name)) => ("header", name.to_lowercase()),
            _ => return,
        };
        let ty = self.type_of(parameter.get("schema").unwrap_or(parameter));
        operation.inputs.insert(
            (place.to_owned(), name),
            Input { is_required: parameter["required"] == true, ty },
        );
    }

    /// Notes the top-level fields; of a list, those of its items.
    fn body(self, schema: &'d Value, operation: &mut Operation) {
        let (mut open, mut visited, mut required) = (vec![(schema, true)], 0, BTreeSet::new());
        let mut fields = Vec::new();
        while let Some((schema, is_sure)) = open.pop().filter(|_| visited < MOST_SCHEMAS) {
            visited += 1;
            let Some(schema) = self.resolved(schema) else {
                operation.has_open_body = true;
                continue;
            };
            fields.extend(schema["properties"].as_object().into_iter().flatten());
            required.extend(
                list(schema, "required").iter().filter_map(Value::as_str).filter(|_| is_sure),
            );
            open.extend(
                list(schema, "allOf").iter().chain(schema.get("items")).map(|it| (it, is_sure)),
            );
            let ways = list(schema, "anyOf")
                .iter()
                .chain(list(schema, "oneOf"))
                .filter(|it| it["type"] != "null");
            let is_alone = ways.clone().count() == 1;
            open.extend(ways.map(|it| (it, is_sure && is_alone)).take(MOST_SCHEMAS));
        }
        operation.has_open_body |= fields.is_empty();
        let is_sent = |field: &Value| {
            field["readOnly"] != true
                && self.resolved(field).is_none_or(|it| it["readOnly"] != true)
        };
        for (name, field) in fields.into_iter().filter(|(_, field)| is_sent(field)) {
            let input =
                Input { is_required: required.contains(name.as_str()), ty: self.type_of(field) };
            operation.inputs.insert(("body".to_owned(), name.clone()), input);
        }
    }

    /// Its one type besides null.
    fn type_of(self, schema: &'d Value) -> Option<String> {
        let schema = self.resolved(schema)?;
        let ways = ["anyOf", "oneOf", "allOf"].into_iter().flat_map(|key| list(schema, key));
        let ways = ways.map(|it| self.resolved(it).and_then(|it| it["type"].as_str()));
        let own =
            list(schema, "type").iter().map(Value::as_str).chain(schema["type"].as_str().map(Some));
        let types: BTreeSet<Option<&str>> =
            own.chain(ways).filter(|it| *it != Some("null")).collect();
        let only = types.first().copied().filter(|_| types.len() == 1)??;
        Some(if only == "file" { "string" } else { only }.to_owned())
    }
}
