//! The outside programs and data that `.ci/install-tools` puts under `target/tools`.

use crate::project::Project;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn source_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub fn installed(relative: &str) -> PathBuf {
    let path = source_path("target/tools").join(relative);
    assert!(path.exists(), "{} is missing: run .ci/install-tools", path.display());
    path
}

pub fn tool(name: &str, project: &Project) -> Command {
    let mut command = Command::new(installed(&format!("bin/{name}")));
    command.current_dir(project.root()).stdin(std::process::Stdio::null());
    command.envs([
        ("OPENSPEC_TELEMETRY", "0"),
        ("OPENSPEC_NO_UPDATE_CHECK", "1"),
        ("DO_NOT_TRACK", "1"),
    ]);
    command
}

/// Runs a tool in the project, which must succeed, and gives its stdout.
#[track_caller]
pub fn run(name: &str, args: &[&str], project: &Project) -> String {
    let output = tool(name, project).args(args).output().unwrap();
    let (stdout, stderr) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(output.status.success(), "{name} {args:?}\n{stdout}{stderr}");
    stdout.into_owned()
}
