//! What teams put in their CI: SARIF, the GitHub Action, the hook and the recipes in the manual.

use crate::library::*;
use crate::project::Project;
use crate::tools::{installed, run, source_path, tool};
use std::fs::read_to_string;
use std::path::Path;

/// A PATH on which `specmine` is the binary under test.
fn path_with_specmine() -> String {
    let folder = Path::new(env!("CARGO_BIN_EXE_specmine")).parent().unwrap();
    format!("{}:{}", folder.display(), std::env::var("PATH").unwrap())
}

/// The YAML block of docs/ci.md whose first line is a comment with this file name.
pub fn recipe(file: &str) -> String {
    let manual = read_to_string(source_path("docs/ci.md")).unwrap();
    let (_, rest) = manual.split_once(&format!("```yaml\n# {file}\n")).unwrap();
    rest.split_once("```").unwrap().0.to_owned()
}

#[test]
fn sarif_follows_its_schema() {
    let project = mined_library();
    raise_the_limit(&project);
    rename_renew(&project);
    remove_closing(&project);
    project.write("src/é noise.ts", [1; 64]);
    let log = project.run(&["check", "--format", "sarif"]).stdout;
    assert!(
        ["changed", "moved", "removed"].iter().all(|id| log.contains(&format!("Id\": \"{id}")))
    );
    project.write("log.json", &log);
    project.write("bad.json", log.replace("\"error\"", "\"fatal\""));
    let schema = installed("sarif-schema.json");
    // One of the schema's own patterns has a stray `]`, which Unicode mode rejects.
    let validate = ["--regex-variant", "nonunicode", "--schemafile", schema.to_str().unwrap()];
    run("check-jsonschema", &[&validate[..], &["log.json"]].concat(), &project);
    let bad = tool("check-jsonschema", &project).args(validate).arg("bad.json").output().unwrap();
    assert!(!bad.status.success());
}

#[test]
fn the_action_and_the_recipes_are_well_formed() {
    let workflow = ".github/workflows/specs.yml";
    let project = Project::new(&[
        ("action.yml", &read_to_string(source_path("action.yml")).unwrap()),
        (workflow, &recipe(workflow).replace("OWNER/specmine@REVISION", "./")),
        (".gitlab-ci.yml", &recipe(".gitlab-ci.yml")),
    ]);
    project.commit();
    run("actionlint", &[workflow], &project);
    run("check-jsonschema", &["--builtin-schema", "vendor.github-actions", "action.yml"], &project);
    run("check-jsonschema", &["--builtin-schema", "vendor.gitlab-ci", ".gitlab-ci.yml"], &project);
}

#[test]
fn the_actions_script_annotates_sums_up_and_fails() {
    let project = mined_library();
    let run_action = || {
        let mut script = std::process::Command::new(source_path(".github/action/check"));
        script.current_dir(project.root()).env("PATH", path_with_specmine());
        script.env("SPECMINE_CACHE_DIR", project.cache()).env("GITHUB_STEP_SUMMARY", "summary.md");
        script.envs([("INPUT_PATH", "."), ("INPUT_SARIF", "log.sarif")]).output().unwrap()
    };
    assert_eq!(run_action().status.code(), Some(0));
    raise_the_limit(&project);
    let output = run_action();
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stdout.starts_with(b"::error file=src/loans/LoanService.ts"));
    assert!(project.read("summary.md").contains("at least 5"));
    assert!(project.read("log.sarif").contains("at least 5"));
}

#[test]
fn the_pre_commit_hook_stops_drift() {
    let hooks = read_to_string(source_path(".pre-commit-hooks.yaml")).unwrap();
    let hook_repository = Project::new(&[(".pre-commit-hooks.yaml", &hooks)]);
    hook_repository.commit();
    let project = mined_library();
    project.commit();
    let run_hook = || {
        let mut hook = tool("pre-commit", &project);
        hook.arg("try-repo").arg(hook_repository.root()).args(["specmine-system", "--all-files"]);
        hook.env("PRE_COMMIT_HOME", hook_repository.cache()).env("PATH", path_with_specmine());
        hook.env("SPECMINE_CACHE_DIR", project.cache()).output().unwrap()
    };
    assert!(run_hook().status.success());
    raise_the_limit(&project);
    let output = run_hook();
    assert!(
        !output.status.success() && String::from_utf8_lossy(&output.stdout).contains("least 5")
    );
}
