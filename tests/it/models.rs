//! Library models: the manual's example, bad files, and an example for each built-in row.

use crate::pages::library_examples;
use crate::project::{Project, items};
use rayon::prelude::*;
use std::collections::BTreeSet;

const SANIC_APP: &str = r#"
from sanic import Sanic, json
from sanic.exceptions import NotFound

app = Sanic("jars")

@app.post("/jars/<name>")
async def fill(request, name):
    if name == "cracked":
        raise NotFound("No such jar")
    return json({}, status=201)
"#;

fn example(page: &str, start: &str) -> String {
    let manual =
        std::fs::read_to_string(format!("{}/docs/{page}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let from = manual.find(start).unwrap();
    manual[from..].split("```").next().unwrap().to_owned()
}

fn sanic(model: &str) -> Project {
    Project::new(&[
        ("app.py", SANIC_APP),
        ("specmine.toml", "queries = \"queries\""),
        ("queries/python/sanic.scm", &example("adding-a-framework.md", "; imports: sanic")),
        ("queries/python/sanic.toml", model),
    ])
}

#[test]
fn the_manuals_model_gives_sanic_its_statuses() {
    let mined = sanic(&example("models.md", "modules = [\"sanic\"]")).json(&["mine", "--all"]);
    let scenarios = items(&mined["capabilities"][0]["blocks"][0]["scenarios"]);
    assert_eq!(
        Vec::from_iter(scenarios.iter().map(|it| it["status"].as_u64())),
        [Some(201), Some(404)]
    );
}

#[test]
fn a_bad_model_is_an_error_with_its_file_and_cause() {
    for (rows, cause) in [
        ("[[call]]\nnames = \"json\"\ndoes = \"respond\"", "unknown variant `respond`"),
        ("[[call]]\nname = \"json\"", "unknown field `name`"),
        ("[[call]]\nnames = \"json\"\ngives = \"Reply\"", "Reply"),
        ("[[call]]\nnames = \"json\"\ndoes = \"build\"\nstatus = \"argument 1\"", "argument 1"),
        ("[[call]]\nnames = \"json\"\nwhen.version = \"5\"", "bad version test"),
    ] {
        let error = sanic(&format!("modules = [\"sanic\"]\n{rows}")).fail(&["mine", "--all"]);
        assert!(error.contains("python/sanic.toml") && error.contains(cause), "{error}");
    }
}

#[test]
fn each_built_in_row_is_used_by_an_example() {
    let trace = |files: Vec<(String, String)>| {
        let project = Project::new(&[]);
        files.iter().for_each(|(path, text)| project.write(path, text));
        let mut command = project.command(&["mine", "--all", "--format", "json", "--no-cache"]);
        command.env("SPECMINE_TRACE_ROWS", "rows.txt").output().unwrap();
        // An example of a bad model traces nothing.
        std::fs::read_to_string(project.root().join("rows.txt")).unwrap_or_default()
    };
    let traced: String = library_examples().into_par_iter().map(trace).collect();
    let rows =
        |kind| BTreeSet::from_iter(traced.lines().filter_map(|line| line.strip_prefix(kind)));
    let (used, unused) = (rows("used "), rows("unused "));
    assert!(used.len() > 500, "only {} rows are used", used.len());
    assert_eq!(Vec::from_iter(unused.difference(&used)), [&""; 0]);
}
