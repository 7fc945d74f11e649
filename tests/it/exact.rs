//! Runs the files under `tests/exact`: commands whose output other tools read, byte for byte.
//!
//! Each gives `args`, `exit`, `stdout` and `[files]`. The project is `repo/` and the user's home
//! is `home/`; `$TOP` in the output stands for the folder that holds both.

use crate::project::{Project, files_under};
use std::collections::BTreeMap;
use std::path::Path;

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    args: Vec<String>,
    exit: i32,
    stdout: String,
    files: BTreeMap<String, String>,
}

fn holds_for_all(command: &str) {
    let paths =
        files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/exact").join(command));
    assert!(!paths.is_empty());
    for path in paths {
        let case: Case = toml::from_str(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let project = Project::new(&[]);
        for (name, text) in &case.files {
            project.write(&format!("../{name}"), text);
        }
        let top = project.root().parent().unwrap().canonicalize().unwrap();
        let before = files_under(&top);
        let args: Vec<&str> = case.args.iter().map(String::as_str).collect();
        let output = project.command(&args).env("HOME", top.join("home")).output().unwrap();
        let stdout =
            String::from_utf8(output.stdout).unwrap().replace(top.to_str().unwrap(), "$TOP");
        assert_eq!(
            (output.status.code(), stdout),
            (Some(case.exit), case.stdout),
            "{}",
            path.display()
        );
        assert_eq!(files_under(&top), before, "{} wrote a file", path.display());
    }
}

#[test]
fn specs() {
    holds_for_all("specs");
}

#[test]
fn skills() {
    holds_for_all("skills");
}

#[test]
fn plan_verify() {
    holds_for_all("plan");
}

#[test]
fn bad_anchors_are_warned_of_and_a_missing_root_is_an_error() {
    let anchors = ".agents/sdd/spec-anchors.toml";
    let project = Project::new(&[
        (anchors, "anchors = ['../up', '.']"),
        ("spec.md", "---\nstatus: draft\n---\n"),
    ]);
    let run = project.run(&["specs"]);
    assert!(
        run.stdout.ends_with("\n  .,repo,derived,draft,\"\",\"\"\n")
            && run.stderr.contains("\"../up\" is skipped"),
        "{run:?}"
    );
    project.write(anchors, "anchors = ['.', 3]");
    let run = project.run(&["specs"]);
    assert!(run.stdout.starts_with("specs[0]") && run.stderr.lines().count() == 1, "{run:?}");
    assert!(project.fail(&["specs", "--root", "absent"]).contains("absent"));
    assert!(project.fail(&["skills", "--root", "absent"]).contains("absent"));
}

#[cfg(unix)]
#[test]
fn links_count_as_skills_but_are_not_walked_for_specs() {
    let project = Project::new(&[
        ("real/SKILL.md", ""),
        ("real/.agents/spec/spec.md", "---\nstatus: draft\n---\n"),
        (".claude/skills/loose.md", ""),
    ]);
    let link = |target: &str, name: &str| {
        std::os::unix::fs::symlink(project.root().join(target), project.root().join(name)).unwrap()
    };
    link("real", ".claude/skills/linked");
    link("gone", ".claude/skills/broken");
    link(".", "loop");
    let names = project
        .command(&["skills", "--format", "names"])
        .env("HOME", project.cache())
        .output()
        .unwrap();
    assert_eq!(names.stdout, b"linked\n");
    assert!(project.succeed(&["specs"]).starts_with("specs[1]"));
}
