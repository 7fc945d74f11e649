//! The OpenAPI documents of the corpus, against a validator and against the running services.

use super::server::Server;
use super::{probes, project_path};
use crate::project::{Project, items};
use crate::tools::run;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// A scratch folder with the service's document in `openapi.json`.
fn described(service: &str) -> Project {
    let (project, folder) = (Project::new(&[]), project_path("corpus").join(service));
    let document =
        project.succeed(&["-C", folder.to_str().unwrap(), "routes", "--format", "openapi"]);
    project.write("openapi.json", document);
    project
}

pub fn assert_document_is_valid(service: &str) {
    run("openapi-spec-validator", &["--schema", "3.1", "openapi.json"], &described(service));
}

/// The probes run first, so that there are records to be found. Then Schemathesis sends good and
/// bad requests as the user whom the most of them succeed for.
pub fn assert_service_keeps_to_document(service: &str) {
    let (project, probes) = (described(service), probes::load(service));
    let server = Server::start(service, &probes);
    let mut successes = BTreeMap::new();
    for probe in probes.iter().filter(|probe| server.send(probe) < 300) {
        *successes.entry(probe.user.as_deref()).or_insert(0) += 1;
    }
    let (user, _) = successes
        .iter()
        .filter_map(|(user, count)| Some(((*user)?, count)))
        .max_by_key(|(_, count)| **count)
        .unwrap();
    let (url, header) = (server.url(), format!("Authorization: Bearer token-{user}"));
    let options = "run openapi.json --checks status_code_conformance,response_schema_conformance \
        --max-examples 15 --seed 1 --generation-database none \
        --max-redirects 0 --request-timeout 120 --suppress-health-check all --no-shrink --no-color";
    // FastAPI answers a body that is not UTF-8 with 400, which its own document leaves out too.
    let runs: &[&str] = match service.ends_with("fastapi") {
        true => &["--phases coverage", "--phases fuzzing --mode positive"],
        false => &["--phases coverage,fuzzing"],
    };
    for phases in runs {
        let args = options.split_whitespace().chain(phases.split_whitespace());
        let args = args.chain(["--url", &url, "--header", &header]);
        println!("{}", run("schemathesis", &Vec::from_iter(args), &project));
    }
}

/// A schema with its references followed, and without what only a reader sees.
fn essence(document: &Value, schema: &Value) -> Value {
    if let Some(reference) = schema["$ref"].as_str() {
        return essence(document, document.pointer(&reference[1..]).unwrap());
    }
    let mut kept = json!({});
    for (key, value) in schema.as_object().unwrap() {
        match key.as_str() {
            "title" | "description" => {}
            "default" if value.is_null() => {}
            "anyOf" => {
                let only = items(value).iter().find(|it| it["type"] != "null").unwrap();
                kept.as_object_mut()
                    .unwrap()
                    .extend(essence(document, only).as_object().unwrap().clone());
            }
            "type" if value.is_array() => kept[key] = value[0].clone(),
            "items" => kept[key] = essence(document, value),
            "properties" => {
                let each = value.as_object().unwrap().iter();
                kept[key] =
                    each.map(|(name, inner)| (name.clone(), essence(document, inner))).collect();
            }
            _ => kept[key] = value.as_f64().map_or_else(|| value.clone(), Value::from),
        }
    }
    kept
}

/// The parameters, the body and the bodies of successes, by where each is.
fn data(document: &Value) -> BTreeMap<String, Value> {
    let mut found = BTreeMap::new();
    for (path, item) in document["paths"].as_object().unwrap() {
        for (method, operation) in item.as_object().unwrap() {
            let mut note = |place: String, schema: Option<&Value>| {
                let schema = schema.map(|it| essence(document, it)).filter(|it| *it != json!({}));
                found.extend(schema.map(|it| (format!("{method} {path} {place}"), it)));
            };
            for it in operation.get("parameters").map_or(&[][..], items) {
                note(
                    format!("{} {} required={}", it["in"], it["name"], it["required"] == true),
                    it.get("schema"),
                );
            }
            note(
                "body".to_owned(),
                operation.pointer("/requestBody/content/application~1json/schema"),
            );
            let responses = operation["responses"].as_object().unwrap().iter();
            for (status, response) in responses.filter(|(status, _)| status.starts_with('2')) {
                note(status.clone(), response.pointer("/content/application~1json/schema"));
            }
        }
    }
    found
}

#[test]
fn the_fastapi_service_has_the_inputs_and_outputs_of_its_own_document() {
    let service = "timeoff-fastapi";
    let ours = data(&serde_json::from_str(&described(service).read("openapi.json")).unwrap());
    let server = Server::start(service, &probes::load(service));
    let answer = minreq::get(server.url() + "/openapi.json").send().unwrap();
    let theirs = data(&serde_json::from_slice(answer.as_bytes()).unwrap());
    assert!(theirs.len() > 15, "{theirs:#?}");
    for (place, schema) in &theirs {
        assert_eq!(ours.get(place), Some(schema), "{place}");
    }
    // FastAPI knows nothing of what a handler with no declared result returns.
    let added =
        ours.keys().filter(|place| !theirs.contains_key(*place) && !place.ends_with(" 200"));
    assert_eq!(Vec::from_iter(added), Vec::<&String>::new());
}
