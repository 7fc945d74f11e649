//! Input that is broken, huge, cyclic or hostile costs only itself.

mod documents;
mod files;
mod growth;
mod hostile;
mod saving;
mod writing;

use crate::library::library;
use crate::project::{Project, items};
use serde_json::Value;
use std::process::{Command, Output};

/// Three GiB of address space, half of it merely reserved. The CPU limit only ends a hang.
const CAPS: &str = "ulimit -v 3145728; ulimit -t 300";

/// Runs the binary after the shell commands in `limits`.
fn limited(project: &Project, limits: &str, args: &[&str]) -> Output {
    let mut inner = project.command(&[args, &["--jobs", "2"]].concat());
    if cfg!(windows) {
        return inner.output().unwrap();
    }
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{{ {limits}; }} 2>/dev/null; exec \"$@\""), "sh"]);
    shell.arg(inner.get_program()).args(inner.get_args()).current_dir(project.root());
    shell.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.output().unwrap()
}

/// The library service, with more files beside it.
fn library_with(files: &[(&str, impl AsRef<[u8]>)]) -> Project {
    let project = library();
    for (path, content) in files {
        project.write(path, content);
    }
    project
}

struct Survived {
    /// The whole model, as JSON.
    model: String,
    /// Each as `file: reason`.
    gaps: Vec<String>,
}

/// Mines a project within the caps; the library's own rules must all be there.
fn survive(project: &Project) -> Survived {
    let output = limited(project, CAPS, &["mine", "--all", "--format", "json"]);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !stderr.contains("panicked"), "{}\n{stderr}", output.status);
    let model = String::from_utf8(output.stdout).unwrap();
    for rule in ["Too many renewals", "Fine is unpaid", "Shelf is too wide"] {
        assert!(model.contains(rule), "{rule} is lost");
    }
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let parsed: Value = serde_json::from_str(&model).unwrap();
    let gaps = items(&parsed["gaps"]).iter();
    let mut gaps: Vec<_> =
        gaps.map(|gap| format!("{}: {}", text(&gap["file"]), text(&gap["reason"]))).collect();
    gaps.dedup();
    Survived { model, gaps }
}

/// A file of each language whose one function returns `expression`.
fn in_each_language(expression: &str) -> Vec<(&'static str, String)> {
    vec![
        ("bad/A.java", format!("class A {{ public int f(int a) {{ return {expression}; }} }}\n")),
        ("bad/a.go", format!("package bad\nfunc F(a int) int {{ return {expression} }}\n")),
        ("bad/a.py", format!("def f(a):\n    return {expression}\n")),
        ("bad/a.rs", format!("pub fn f(a: i32) -> i32 {{ {expression} }}\n")),
        ("bad/a.ts", format!("export function f(a: number) {{ return {expression}; }}\n")),
    ]
}

#[cfg(target_os = "linux")]
#[test]
fn many_jobs_start_under_a_cap_on_address_space() {
    let project = library();
    let expected = project.succeed(&["routes"]);
    for jobs in ["12", "64"] {
        let mut shell = Command::new("sh");
        shell.args(["-c", "ulimit -v 4194304; exec \"$@\"", "sh"]).arg(crate::project::binary());
        shell.args(["routes", "--no-cache", "--jobs", jobs]).current_dir(project.root());
        let output = shell.output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{output:?}");
    }
}
