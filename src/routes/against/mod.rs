//! Where an OpenAPI document that a team keeps and the code disagree.

mod operations;

use crate::words::{counted, printable};
use operations::{Operation, base_path, operations};
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct Comparison {
    /// The operations that both have.
    pub compared: usize,
    pub disagreements: Vec<Disagreement>,
}

#[derive(Serialize)]
pub struct Disagreement {
    kind: Kind,
    method: String,
    path: String,
    message: String,
    /// The file and line of the route, if the code has it.
    source: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Operation,
    Input,
    Status,
    Security,
}

/// The same for paths that differ in the names of their parameters, or by a last slash.
fn key(prefix: &str, operation: &Operation) -> (String, String) {
    let whole = format!("{prefix}{}", operation.path);
    let parts = whole.split('{').map(|part| part.split_once('}').map_or(part, |(_, rest)| rest));
    (Vec::from_iter(parts).join("{}").trim_end_matches('/').to_owned(), operation.method.clone())
}

pub fn compare(code: &Value, document: &Value) -> Comparison {
    let ours: BTreeMap<_, _> = operations(code).into_iter().map(|it| (key("", &it), it)).collect();
    let listed = operations(document);
    // A proxy may add the document's base path, so it counts only where the code has it too.
    let matches =
        |prefix: &&str| listed.iter().filter(|it| ours.contains_key(&key(prefix, it))).count();
    let prefix = [base_path(document), ""].into_iter().max_by_key(matches).unwrap_or_default();
    let theirs: BTreeMap<_, _> = listed.iter().map(|it| (key(prefix, it), it)).collect();
    let says_security = listed.iter().any(|it| it.is_secured == Some(true));
    let mut comparison = Comparison { compared: 0, disagreements: Vec::new() };
    for key in std::collections::BTreeSet::from_iter(ours.keys().chain(theirs.keys())) {
        let (operation, found) = match (ours.get(key), theirs.get(key)) {
            (Some(code), Some(document)) => {
                comparison.compared += 1;
                let inputs = inputs(code, document).into_iter().map(|it| (Kind::Input, it));
                let statuses = statuses(code, document).into_iter().map(|it| (Kind::Status, it));
                let security = security(code, document).filter(|_| says_security);
                (
                    code,
                    inputs.chain(statuses).chain(security.map(|it| (Kind::Security, it))).collect(),
                )
            }
            (Some(code), None) if matches!(code.method.as_str(), "HEAD" | "OPTIONS") => continue,
            (Some(code), None) => (
                code,
                vec![(Kind::Operation, "is in the code, and not in the document".to_owned())],
            ),
            (None, Some(document)) => (
                *document,
                vec![(
                    Kind::Operation,
                    "is in the document, and was not found in the code".to_owned(),
                )],
            ),
            (None, None) => continue,
        };
        let source = ours.get(key).and_then(|it| it.source.clone());
        comparison.disagreements.extend(found.into_iter().map(|(kind, message)| Disagreement {
            kind,
            method: operation.method.clone(),
            path: operation.path.clone(),
            message,
            source: source.clone(),
        }));
    }
    comparison
}

fn inputs(code: &Operation, document: &Operation) -> Vec<String> {
    let named = |(place, name): &(String, String)| match place.as_str() {
        "body" => format!("the body field `{name}`"),
        "query" => format!("the query parameter `{name}`"),
        _ => format!("the header `{name}`"),
    };
    let is_open = |it: &Operation, place: &str| {
        if place == "body" { it.has_open_body } else { it.has_open_parameters }
    };
    let mut found = Vec::new();
    for (key, ours) in &code.inputs {
        let Some(theirs) = document.inputs.get(key) else {
            // Code looks at many headers that no caller needs to know of.
            if !is_open(document, &key.0) && (key.0 != "header" || ours.is_required) {
                found.push(format!("takes {}, which the document lacks", named(key)));
            }
            continue;
        };
        // The code may demand a value in ways that are not read, so only this way round is sure.
        if ours.is_required && !theirs.is_required {
            found.push(format!("requires {}, which is optional in the document", named(key)));
        }
        let is_number = |ty: &str| matches!(ty, "integer" | "number");
        if let (Some(own), Some(other)) = (&ours.ty, &theirs.ty)
            && own != other
            && !(is_number(own) && is_number(other))
            && (key.0 == "body" || own != "string")
        {
            found.push(format!("takes {} as {own}, and the document has {other}", named(key)));
        }
    }
    // Middleware in front of all routes may read a header.
    let unread = document.inputs.keys().filter(|key| {
        !code.inputs.contains_key(key) && !is_open(code, &key.0) && key.0 != "header"
    });
    found.extend(
        unread.map(|key| format!("was not seen to take {}, which the document has", named(key))),
    );
    found
}

fn statuses(code: &Operation, document: &Operation) -> Vec<String> {
    let is_code =
        |status: &&String| status.len() == 3 && status.bytes().all(|it| it.is_ascii_digit());
    let covers = |it: &Operation, status: &str| {
        it.statuses.contains(status) || it.statuses.contains(&format!("{}XX", &status[..1]))
    };
    let has_default = |it: &Operation| it.statuses.contains("DEFAULT");
    let has_success = |it: &Operation| it.statuses.iter().any(|status| status.starts_with('2'));
    let is_listed = |status: &str| {
        covers(document, status)
            || has_default(document) && !(status.starts_with('2') && has_success(document))
    };
    let ours =
        code.statuses.iter().filter(is_code).filter(|it| !it.starts_with('5') && !is_listed(it));
    // An error may come from anywhere, such as a proxy. A success can come only from the code.
    let theirs = document
        .statuses
        .iter()
        .filter(is_code)
        .filter(|it| it.starts_with('2') && !covers(code, it) && !has_default(code));
    let ours = ours.map(|status| format!("answers {status}, which the document lacks"));
    ours.chain(
        theirs.map(|status| format!("was not seen to answer {status}, which the document has")),
    )
    .collect()
}

fn security(code: &Operation, document: &Operation) -> Option<String> {
    match (code.is_secured?, document.is_secured.unwrap_or(false)) {
        (true, false) => {
            Some("needs credentials, and is open to anyone in the document".to_owned())
        }
        (false, true) => {
            Some("is open to anyone, and needs credentials in the document".to_owned())
        }
        _ => None,
    }
}

impl Comparison {
    pub fn text(&self) -> String {
        let mut lines = Vec::new();
        for group in
            self.disagreements.chunk_by(|a, b| (&a.method, &a.path) == (&b.method, &b.path))
        {
            let Disagreement { method, path, source, .. } = &group[0];
            let source = source.as_ref().map(|it| format!("  ({it})")).unwrap_or_default();
            lines.push(printable(&format!("{method} {path}{source}")));
            lines.extend(group.iter().map(|it| format!("  {}", printable(&it.message))));
        }
        let compared = counted(self.compared, "operation");
        lines.push(match self.disagreements.len() {
            0 => format!("The document and the code agree on {compared}."),
            count => format!("\n{}; both have {compared}.", counted(count, "disagreement")),
        });
        lines.join("\n") + "\n"
    }
}
