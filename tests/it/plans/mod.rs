//! `specmine plan` on a copy of the corpus's expenses service.

#[cfg(unix)]
mod agent;
mod content;
mod halts;
mod lifecycle;

use crate::project::{Project, files_under};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const TASK: &str = "Let employees withdraw a report";

fn expenses() -> Project {
    let project = Project::new(&[]);
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/expenses-express");
    let sources = ["src", "test"].into_iter().flat_map(|folder| files_under(&top.join(folder)));
    for path in sources.chain([top.join("package.json")]) {
        project.write(
            path.strip_prefix(&top).unwrap().to_str().unwrap(),
            std::fs::read(&path).unwrap(),
        );
    }
    project
}

/// The id and the path of a new plan.
fn new_plan(project: &Project, args: &[&str]) -> (String, String) {
    let report = project.json(&[&["plan", "new"], args].concat());
    let text = |key: &str| report[key].as_str().unwrap_or_else(|| panic!("{report}")).to_owned();
    (text("id"), text("plan"))
}

fn state(id: &str, ending: &str) -> String {
    format!(".shipwrights/specs/{id}.{ending}")
}

fn snapshot(project: &Project) -> BTreeMap<PathBuf, Vec<u8>> {
    files_under(&project.root())
        .into_iter()
        .map(|path| (path.clone(), std::fs::read(path).unwrap()))
        .collect()
}

/// What stands under a heading, up to the next one.
fn section<'p>(plan: &'p str, heading: &str) -> &'p str {
    let (_, rest) = plan
        .split_once(&format!("# {heading}\n"))
        .unwrap_or_else(|| panic!("no {heading} in {plan}"));
    rest.split("\n#").next().unwrap()
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
