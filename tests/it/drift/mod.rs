//! Specs against code: `check`, mining again and `diff`.

mod check;
mod checkouts;
mod diff;
mod findings;
mod formats;
mod hand_written;
mod mining;
mod properties;
mod refactoring;
mod remining;
mod upgrade;

use crate::project::{Project, items};

/// Each finding's kind and id, and the exit status.
fn check(project: &Project) -> (Vec<String>, i32) {
    (findings(project, &["check"]), project.run(&["check"]).code)
}

fn findings(project: &Project, command: &[&str]) -> Vec<String> {
    let said = |f: &serde_json::Value| format!("{} {}", f["kind"], f["id"]).replace('"', "");
    items(&project.json(command)["findings"]).iter().map(said).collect()
}

#[track_caller]
fn assert_check(project: &Project, expected: &[&str], code: i32) {
    let expected = expected.iter().map(|finding| finding.to_string()).collect();
    assert_eq!(check(project), (expected, code), "{}", project.run(&["check"]).stdout);
}

/// Mines again, after which nothing may be left to report or to write.
#[track_caller]
fn accept(project: &Project) {
    project.succeed(&["mine", "--all"]);
    assert_check(project, &[], 0);
    let specs = project.specs();
    project.succeed(&["mine", "--all"]);
    assert_eq!(project.specs(), specs);
}

/// The scenario under this heading, up to the blank line that ends it.
fn scenario(spec: &str, name: &str) -> String {
    let start = spec.find(&format!("#### Scenario: {name}\n")).unwrap_or_else(|| panic!("{spec}"));
    spec[start..].split("\n\n").next().unwrap().trim_end().to_owned() + "\n"
}

/// The line that holds `part`.
fn line_with(text: &str, part: &str) -> String {
    text.lines().find(|line| line.contains(part)).unwrap_or_else(|| panic!("{text}")).to_owned()
}
