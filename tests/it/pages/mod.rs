//! Runs the Markdown pages under `tests/pages`. `parse.rs` describes their format.

mod contracts;
mod facts;
mod operations;
mod parse;

use crate::project::{Project, binary, files_under};
use facts::{Fact, RULE_KINDS};
use parse::{Edit, Marker, Test};
use rayon::prelude::*;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};

const OTHER_KINDS: [&str; 6] = ["route", "entry", "call", "def", "gap", "uncertainty"];

fn pages_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pages")
}

/// The files of a page's first test.
pub fn shared_files(page: &str) -> Vec<(String, String)> {
    parse::tests(&std::fs::read_to_string(pages_folder().join(page)).unwrap()).remove(0).files
}

/// The files of each test about a library.
pub fn library_examples() -> Vec<Vec<(String, String)>> {
    let pages = files_under(&pages_folder().join("libraries")).into_iter();
    let tests = pages.flat_map(|page| parse::tests(&std::fs::read_to_string(page).unwrap()));
    tests.map(|test| test.files).collect()
}

#[test]
fn every_page_holds() {
    let top = std::env::var_os("PAGES").map_or_else(pages_folder, PathBuf::from);
    let filter = std::env::var("PAGE").unwrap_or_default();
    let mut chosen = Vec::new();
    for path in files_under(&top) {
        let tests = parse::tests(&std::fs::read_to_string(&path).unwrap());
        let page = path.strip_prefix(&top).unwrap().display();
        assert!(!tests.is_empty(), "{page} has no `##` heading");
        let kinds: Vec<String> =
            tests.iter().flat_map(|test| &test.markers).map(|marker| marker.kind.clone()).collect();
        let named = tests.into_iter().map(|t| (format!("{page}: {}", t.name), t, kinds.clone()));
        chosen.extend(named.filter(|(name, ..)| name.contains(&filter)));
    }
    assert!(!chosen.is_empty(), "no test's name under {top:?} holds {filter:?}");
    let report = |(name, test, kinds): &(String, Test, Vec<String>)| {
        let faults = catch_unwind(|| faults(test, kinds)).unwrap_or_else(|panic| {
            vec![panic.downcast_ref::<String>().cloned().unwrap_or_else(|| "a panic".into())]
        });
        (!faults.is_empty()).then(|| format!("FAILED {name}\n  {}\n", faults.join("\n  ")))
    };
    let failures: Vec<String> = chosen.par_iter().filter_map(report).collect();
    let (failed, total) = (failures.len(), chosen.len());
    println!("{} of {total} page tests pass with {}", total - failed, binary().display());
    assert!(failures.is_empty(), "\n{}\n{failed} of {total} failed", failures.join("\n"));
}

fn faults(test: &Test, page_kinds: &[String]) -> Vec<String> {
    if !test.says_something() && page_kinds.is_empty() {
        return vec!["it has no marker, operation, command or edit".to_owned()];
    }
    let project = Project::new(&[]);
    for (path, text) in &test.files {
        project.write(path, text);
    }
    if let Some(edit) = &test.edit {
        return edit_faults(edit, test, &project);
    }
    let mut faults = Vec::new();
    if !page_kinds.is_empty() {
        let kinds: Vec<&str> = page_kinds.iter().map(String::as_str).collect();
        let facts = facts::gather(&project, &kinds);
        faults.extend(test.markers.iter().filter_map(|m| missing(m, &test.markers, &facts)));
        faults.extend(facts.iter().filter_map(|fact| noisy(fact, &test.markers, &kinds)));
    }
    faults.extend(operations::faults(&test.operations, &project));
    faults.extend(contracts::faults(&test.contracts, &project));
    faults.extend(test.consoles.iter().flat_map(|console| console_faults(console, &project)));
    faults
}

fn missing(marker: &Marker, all: &[Marker], facts: &[Fact]) -> Option<String> {
    let place = format!("{}:{}", marker.file, marker.line);
    let kind = marker.kind.as_str();
    if !RULE_KINDS.contains(&kind) && !OTHER_KINDS.contains(&kind) {
        return Some(format!("{place}: `{kind}` is none of {OTHER_KINDS:?} or {RULE_KINDS:?}"));
    }
    if marker.is_denial || kind == "def" || facts.iter().any(|fact| fact.fits(marker, all)) {
        return None;
    }
    let is_near = |fact: &&Fact| {
        (fact.file == marker.file && fact.line == marker.line)
            || (kind == "uncertainty" && fact.kind == kind)
    };
    let near = facts.iter().filter(is_near).take(4);
    let found: Vec<String> =
        near.map(|f| format!("\n      found {} {}", f.kind, f.details)).collect();
    Some(format!("missing {place}: {}{}", marker.text, found.concat()))
}

fn noisy(fact: &Fact, markers: &[Marker], page_kinds: &[&str]) -> Option<String> {
    let here: Vec<&Marker> = markers.iter().filter(|marker| fact.is_at(marker)).collect();
    let is_expected = || markers.iter().any(|m| !m.is_denial && fact.fits(m, markers));
    let is_watched = page_kinds.contains(&fact.kind.as_str());
    let is_noisy = match fact.kind.as_str() {
        "gap" => !is_expected(),
        "uncertainty" => markers.iter().any(|m| m.is_denial && fact.fits(m, markers)),
        "route" | "entry" => is_watched && !is_expected(),
        "call" if fact.details["resolution"] == "dispatch" => {
            here.iter().any(|marker| marker.words.iter().any(|w| w == "dispatch")) && !is_expected()
        }
        "call" => !here.is_empty() && !is_expected(),
        _ => is_watched && here.iter().all(|marker| marker.is_denial),
    };
    is_noisy.then(|| format!("noisy {}:{}: {} {}", fact.file, fact.line, fact.kind, fact.details))
}

fn console_faults(console: &str, project: &Project) -> Vec<String> {
    let mut faults = Vec::new();
    for exchange in format!("\n{console}").split("\n$ ").skip(1) {
        let (command, expected) = exchange.split_once('\n').unwrap_or((exchange, ""));
        let words = parse::words(command);
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (code, output) = match words.as_slice() {
            ["cat", path] => (0, project.read(path)),
            ["specmine", args @ ..] => {
                let run = project.run(args);
                (run.code, run.stdout + &run.stderr)
            }
            _ => panic!("`{command}` is neither `specmine ARGS` nor `cat PATH`"),
        };
        let is_exit = |line: &&str| line.starts_with("[exit ");
        let is_unmet = |line: &&str| match line.strip_prefix("! ") {
            Some(unwanted) => squeezed(&output).contains(&squeezed(unwanted)),
            None => !is_exit(line) && !squeezed(&output).contains(&squeezed(line)),
        };
        let exit = expected.lines().find(is_exit).unwrap_or("[exit 0]");
        let mut unmet: Vec<&str> = expected.lines().filter(is_unmet).collect();
        unmet.extend((exit != format!("[exit {code}]")).then_some(exit));
        if !unmet.is_empty() {
            faults.push(format!("$ {command} exits {code} and fails {unmet:?}:\n{output}"));
        }
    }
    faults
}

fn edit_faults(edit: &Edit, test: &Test, project: &Project) -> Vec<String> {
    project.succeed(&["mine", "--all"]);
    let mined = project.specs();
    project.succeed(&["check", "--strict"]);
    project.succeed(&["mine", "--all"]);
    assert_eq!(project.specs(), mined, "mining again changed a spec");

    for (path, text) in &edit.files {
        project.write(path, text);
    }
    for (path, old, new) in &edit.replacements {
        project.replace(path, old, new);
    }
    for (from, to) in &edit.moves {
        project.write(to, project.read(from));
        std::fs::remove_file(project.root().join(from)).unwrap();
    }
    let mut faults = Vec::new();
    let check = project.run(&["check"]);
    if check.code != i32::from(edit.is_drift) {
        faults.push(format!("`check` exits {}:\n{}{}", check.code, check.stdout, check.stderr));
    }
    faults.extend(operations::faults(&test.operations, project));
    faults.extend(test.consoles.iter().flat_map(|console| console_faults(console, project)));
    project.succeed(&["mine", "--all"]);
    project.succeed(&["check", "--strict"]);
    faults
}

#[test]
fn a_wrong_page_fails() {
    let page = "## Wrong\n```go main.go\npackage main //= gap\n```\n\
                ```console\n$ specmine --version\n! specmine\n```";
    let faults = faults(&parse::tests(page)[0], &["gap".to_owned()]);
    assert!(faults[0].starts_with("missing main.go:1: gap"), "{faults:?}");
    assert!(faults[1].contains("fails [\"! specmine\"]"), "{faults:?}");
}

#[test]
fn a_wrong_claim_about_an_operation_fails_and_shows_its_scenarios() {
    let page = r#"## Wrong
```js app.js
const app = require("express")();
app.post("/jars/:id", (req, res) => {
  if (req.body.grams > 500) return res.status(400).end();
  res.status(201).end();
});
```
```operation POST /jars/{jar}/
has 400 when="GRAMS|weight"
lacks 200,none
open
has 201 when="grams is (over|more)"
lacks 201,204
gated
```
```operation GET /jars/{id}
has 200
```"#;
    let faults = faults(&parse::tests(page)[0], &[]);
    let unmet: Vec<&str> = faults[0].split("fails `").skip(1).collect();
    assert_eq!(unmet.len(), 3, "{faults:?}");
    assert!(unmet[0].starts_with("has 201") && unmet[1].starts_with("lacks 201"), "{faults:?}");
    assert!(unmet[2].starts_with("gated") && unmet[2].contains("found 400"), "{faults:?}");
    assert!(faults[1].starts_with("GET /jars/{id} has no Requirement"), "{faults:?}");
}

/// How wide a table's columns are is no part of a claim.
fn squeezed(text: &str) -> String {
    let mut chars: Vec<char> = text.chars().collect();
    chars.dedup_by(|a, b| *a == ' ' && *b == ' ');
    chars.into_iter().collect()
}
