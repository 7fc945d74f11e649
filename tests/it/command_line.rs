//! Exit codes, paths and pipes.

use crate::project::Project;
use std::process::Stdio;

const SOURCE: (&str, &str) = ("service/app.py", "def total(a, b):\n    return a + b\n");

#[test]
fn a_missing_path_is_named() {
    let error = Project::new(&[SOURCE]).fail(&["mine", "--all", "nowhere"]);
    assert!(error.contains("cannot open nowhere"), "{error}");
}

#[test]
fn a_folder_without_source_is_no_success() {
    let error = Project::new(&[("README.md", "# Empty")]).fail(&["mine", "--all"]);
    assert!(error.contains("no supported source"), "{error}");
}

#[test]
fn path_and_dash_c_agree() {
    let project = Project::new(&[SOURCE]);
    let by_path = project.json(&["mine", "--all", "service"]);
    assert_eq!(by_path["schemaVersion"], 1);
    assert_eq!(by_path, project.json(&["-C", "service", "mine", "--all"]));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let project = Project::new(&[SOURCE]);
    let mut command = project.command(&["mine", "--all", "--format", "json"]);
    let output = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn completions_know_the_flags() {
    assert!(Project::new(&[]).succeed(&["completions", "bash"]).contains("--no-cache"));
}

#[test]
fn the_manual_page_has_every_command_and_its_flags() {
    let page = Project::new(&[]).succeed(&["man"]);
    for part in [".TH specmine 1", ".SH \"SPECMINE STATES\"", r"\-\-entity", r"\-\-no\-cache"] {
        assert!(page.contains(part), "{part} is not in:\n{page}");
    }
}

#[test]
fn the_help_of_every_command_has_an_example() {
    let project = Project::new(&[]);
    let help = project.succeed(&["--help"]);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<&str> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"mine"), "{help}");
    for command in commands.into_iter().filter(|command| *command != "help") {
        let help = project.succeed(&[command, "--help"]);
        assert!(help.contains(&format!("\n  specmine {command}")), "{help}");
    }
}
