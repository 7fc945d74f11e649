//! `tools/compare-builds`. The other build is a script that mines an edited copy of the repository.

use crate::library::*;
use crate::project::{Project, binary, files_under};
use crate::tools::source_path;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

/// `project` is the one repository in its folder. `script` is the body of the new build.
fn compare_with(script: &str, project: &Project) -> Output {
    let builds = Project::new(&[("new", &format!("#!/bin/sh\n{script}\n"))]);
    let new = builds.root().join("new");
    std::fs::set_permissions(&new, std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut tool = Command::new(source_path("tools/compare-builds"));
    tool.arg(binary()).arg(new).arg(project.root().parent().unwrap()).arg("--list");
    tool.output().unwrap()
}

fn mining(project: &Project) -> String {
    format!("cd {:?} && exec {:?} \"$@\"", project.root(), binary())
}

/// The numbers of rules gained, lost and reworded.
fn counts<'a>(listing: &'a str, row: &str) -> Vec<&'a str> {
    let line = listing.lines().find(|line| line.starts_with(&format!("{row} ")));
    line.unwrap_or_else(|| panic!("{listing}")).split_whitespace().skip(3).collect()
}

#[test]
fn rules_are_counted_and_listed_and_nothing_is_written() {
    let (project, edited) = (library(), library());
    let files = files_under(project.root().parent().unwrap());
    let same = String::from_utf8(compare_with(&mining(&edited), &project).stdout).unwrap();
    assert_eq!(counts(&same, "repo"), ["0", "0", "0"], "{same}");

    raise_the_limit(&edited);
    edited.replace(SERVICE, "409, \"Loan is closed\"", "410, \"Loan is closed\"");
    let listing = String::from_utf8(compare_with(&mining(&edited), &project).stdout).unwrap();
    assert_eq!(counts(&listing, "repo"), ["1", "1", "1"], "{listing}");
    assert_eq!(counts(&listing, "total"), ["1", "1", "1"], "{listing}");
    for (start, words) in [("  - ", " 409 "), ("  + ", " 410 "), ("  ~ POST", "at least 5")] {
        let is_it = |line: &str| line.starts_with(start) && line.contains(words);
        assert!(listing.lines().any(is_it), "{listing}");
    }
    assert_eq!(files_under(project.root().parent().unwrap()), files);
}

#[test]
fn a_build_that_fails_is_named_with_its_cause() {
    for (script, cause) in [("echo broken >&2; exit 3", "exits 3: broken"), ("echo", "not print")] {
        let output = compare_with(script, &library());
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(stderr.contains("repo: ") && stderr.contains(cause), "{stderr}");
        assert_eq!(output.status.code(), Some(2));
    }
}
