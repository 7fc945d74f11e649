//! The real `openspec` command on our specs and deltas, and Prettier on our specs.

use crate::library::*;
use crate::project::{Project, items};
use crate::tools::{run, source_path};

#[track_caller]
fn assert_specs_are_valid(project: &Project) {
    let report = run("openspec", &["validate", "--specs", "--strict", "--json"], project);
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    assert!(!items(&report["items"]).is_empty(), "{report:#}");
    assert!(items(&report["items"]).iter().all(|item| item["valid"] == true), "{report:#}");
}

/// Writes the working tree's changes as a delta and archives it. Gives the delta's stderr.
#[track_caller]
fn archive(project: &Project) -> String {
    let diff = project.run(&["diff", "HEAD", "--change", "next"]);
    assert_eq!(diff.code, 0, "{diff:?}");
    run("openspec", &["validate", "next", "--strict"], project);
    run("openspec", &["archive", "next", "--yes"], project);
    assert!(!project.root().join("openspec/changes/next").exists());
    assert_specs_are_valid(project);
    diff.stderr
}

fn committed() -> Project {
    let project = mined_library();
    project.commit();
    project
}

#[test]
fn the_corpus_specs_are_valid() {
    for service in std::fs::read_dir(source_path("corpus")).unwrap().map(|e| e.unwrap().path()) {
        if service.is_dir() {
            let project = Project::new(&[]);
            project.succeed(&[
                "mine",
                service.to_str().unwrap(),
                "--all",
                "--out",
                "openspec/specs",
            ]);
            assert_specs_are_valid(&project);
        }
    }
}

#[test]
fn an_archived_delta_makes_check_pass() {
    let project = committed();
    raise_the_limit(&project);
    rename_renew(&project);
    remove_closing(&project);
    add_route(&project, NEW_LOAN_ROUTE);
    assert_eq!(project.run(&["check"]).code, 1);
    archive(&project);
    project.succeed(&["check", "--strict"]);
    assert!(project.read(LOANS).contains("at least 5"));
}

#[test]
fn a_delta_can_start_a_capability() {
    let project = library();
    project.commit();
    raise_the_limit(&project);
    archive(&project);
    project.succeed(&["check", "--strict"]);
    assert_eq!(Vec::from_iter(project.specs().keys()), [LOANS]);
}

#[test]
fn a_delta_archives_over_specs_that_are_already_mined() {
    let project = committed();
    raise_the_limit(&project);
    project.succeed(&["mine", "--all"]);
    archive(&project);
    project.succeed(&["check", "--strict"]);
}

#[test]
fn what_no_delta_can_say_is_left_for_mining() {
    let drop_a_scenario = |project: &Project| project.replace(SERVICE, HOLDS_GUARD, "");
    let drop_the_last_requirement = |project: &Project| {
        let app = project.read(APP);
        let route = &app[app.find("app.post(\"/shelves").unwrap()..app.find("app.use").unwrap()];
        project.replace(APP, route, "");
    };
    for edit in [drop_a_scenario, drop_the_last_requirement] {
        let project = committed();
        edit(&project);
        assert!(archive(&project).contains("no delta can express"));
        assert_eq!(project.run(&["check"]).code, 1);
        project.succeed(&["mine", "--all"]);
        project.succeed(&["check", "--strict"]);
        assert_specs_are_valid(&project);
    }
}

#[test]
fn a_spec_reflowed_by_prettier_checks_and_mines_the_same() {
    for wrap in ["always", "never", "preserve"] {
        let project = mined_library();
        let original = project.specs();
        run(
            "prettier",
            &["--write", "--print-width", "50", "--prose-wrap", wrap, "openspec"],
            &project,
        );
        let reflowed = project.specs();
        assert_ne!(reflowed, original);
        project.succeed(&["check", "--strict"]);
        project.succeed(&["mine", "--all"]);
        assert_eq!(project.specs(), reflowed);

        raise_the_limit(&project);
        let report = project.json(&["check"]);
        let words = |key: &str| report["findings"][0][key].as_str().unwrap();
        assert_eq!(words("was").replace("least 3", "least 5"), words("now"));
        project.commit();
        project.succeed(&["mine", "--all"]);
        project.succeed(&["check", "--strict"]);
        let spec = project.read(LOANS);
        assert!(Vec::from_iter(spec.split_whitespace()).join(" ").contains("least 5"), "{spec}");
        assert!(!spec.contains("before its rule changed"), "{spec}");
        assert_specs_are_valid(&project);
    }
}
