//! The JSON Schemas under `schemas/`, against real outputs and settings.

use crate::library::*;
use crate::project::Project;
use crate::tools::{run, source_path, tool};
use serde_json::Value;
use std::fs::read_to_string;

/// The published schemas allow keys that later versions add. Here, none may be missing from them.
fn close(schema: &mut Value) {
    let Value::Object(keys) = schema else { return };
    keys.values_mut().for_each(close);
    if keys.contains_key("required") {
        keys.insert("additionalProperties".into(), false.into());
    }
}

/// Each output must hold something under `key`, so that the schema of its items is tried too.
#[track_caller]
fn validate(name: &str, key: &str, outputs: &[Value]) {
    let text = read_to_string(source_path(&format!("schemas/{name}.schema.json"))).unwrap();
    let mut schema: Value = serde_json::from_str(&text).unwrap();
    close(&mut schema);
    let scratch = Project::new(&[("schema.json", &schema.to_string())]);
    let files: Vec<String> = (0..outputs.len()).map(|at| format!("{at}.json")).collect();
    for (file, output) in files.iter().zip(outputs) {
        assert!(output.pointer(key).is_some(), "{name}: nothing at {key} in {output}");
        scratch.write(file, output.to_string());
    }
    let mut args = vec!["--schemafile", "schema.json"];
    args.extend(files.iter().map(String::as_str));
    run("check-jsonschema", &args, &scratch);
}

#[test]
fn what_is_found_in_the_corpus_follows_its_schemas() {
    let project = Project::new(&[]);
    let folders = ["corpus/expenses-express", "corpus/insurance-spring"].map(source_path);
    let outputs = |command: &[&str]| {
        folders
            .each_ref()
            .map(|it| project.json(&[&["-C", it.to_str().unwrap()], command].concat()))
    };
    validate("mine", "/capabilities/0/blocks/0", &outputs(&["mine", "--all"]));
    validate("routes", "/routes/0", &outputs(&["routes"]));
    validate("access", "/operations/0", &outputs(&["access"]));
    validate("coverage", "/understood/routes", &outputs(&["coverage"]));
    validate("data", "/entities/0", &outputs(&["data"]));
    validate("graph", "/calls/0", &outputs(&["graph"]));
    validate("states", "/machines/0/transitions/0", &outputs(&["states"]));
    let scope = ["scope", "--reference-architecture", "layered"];
    validate("scope", "/discoveredUnits/0", &outputs(&scope));
}

#[test]
fn findings_and_explanations_follow_their_schemas() {
    let project = mined_library();
    project.commit();
    raise_the_limit(&project);
    remove_closing(&project);
    project.write("src/noise.ts", [1; 64]);
    validate("check", "/findings/1", &[project.json(&["check"]), project.json(&["diff", "HEAD"])]);
    project.write("openapi.yaml", "openapi: 3.1.0");
    validate(
        "against",
        "/disagreements/0",
        &[project.json(&["routes", "--against", "openapi.yaml"])],
    );
    validate("explain", "/sources/0", &[project.json(&["explain", "POST /shelves"])]);
    validate("explain", "/skipped/reason", &[project.json(&["explain", "src/noise.ts"])]);
}

#[test]
fn plans_and_inventories_follow_their_schemas() {
    let project = library();
    project.write(".agents/specs/renewals/spec.md", "---\nname: Renewals\nstatus: draft\n---\n");
    project.write(".claude/skills/specmine/SKILL.md", include_str!("../../SKILL.md"));
    validate(
        "plan",
        "/files/0",
        &[project.json(&["plan", "new", "Let a loan be renewed five times"])],
    );
    validate("specs", "/0", &[project.json(&["specs"])]);
    let skills = project.command(&["skills"]).env("HOME", project.cache()).output().unwrap();
    validate("skills", "/skills/0", &[serde_json::from_slice(&skills.stdout).unwrap()]);
}

#[test]
fn the_schema_of_the_settings_agrees_with_the_program() {
    let manual = read_to_string(source_path("docs/configuration.md")).unwrap();
    let example = manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let schema = source_path("schemas/config.schema.json");
    let project = library();
    let is_valid = |settings: &str| {
        project.write("specmine.toml", settings);
        let mut validator = tool("check-jsonschema", &project);
        validator.arg("--schemafile").arg(&schema).arg("specmine.toml");
        validator.output().unwrap().status.success()
    };
    assert!(is_valid(example));
    for bad in ["exlude = []", "check.moved = 'warn'", "statuses.Oops = 42"] {
        assert!(!is_valid(bad), "{bad}");
        project.fail(&["routes"]);
    }
}
