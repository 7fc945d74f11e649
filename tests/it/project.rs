//! A scratch project, and the binary run inside it.

use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

/// 2026-12-25, so that dates in specs repeat.
const CLOCK: &str = "1798156800";

pub struct Project {
    scratch: TempDir,
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Project {
        let project = Project { scratch: TempDir::new().unwrap() };
        fs::create_dir(project.root()).unwrap();
        for (path, text) in files {
            project.write(path, text);
        }
        project
    }

    pub fn root(&self) -> PathBuf {
        self.scratch.path().join("repo")
    }

    pub fn cache(&self) -> PathBuf {
        self.scratch.path().join("cache")
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root().join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// Replaces every `old` in a file, which must hold some.
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} does not hold {old:?}:\n{text}");
        self.write(path, text.replace(old, new));
    }

    /// The text of each spec, by its path in the project.
    pub fn specs(&self) -> BTreeMap<String, String> {
        let root = self.root();
        let relative = |path: PathBuf| path.strip_prefix(&root).unwrap().display().to_string();
        let paths = files_under(&root.join("openspec/specs")).into_iter().map(relative);
        paths.map(|path| (path.clone(), self.read(&path))).collect()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(binary());
        command.args(args).current_dir(self.root()).stdin(Stdio::null());
        command.env("SPECMINE_CACHE_DIR", self.cache()).env("SOURCE_DATE_EPOCH", CLOCK);
        command.env("GIT_CEILING_DIRECTORIES", self.scratch.path()).env("NO_COLOR", "1");
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        let output = self.command(args).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let code = output.status.code().unwrap_or(-1);
        Run { code, stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// The stdout of a command that must exit 0.
    pub fn succeed(&self, args: &[&str]) -> String {
        let run = self.run(args);
        assert_eq!(run.code, 0, "specmine {args:?}\n{}{}", run.stdout, run.stderr);
        run.stdout
    }

    /// The stderr of a command that must exit 2.
    pub fn fail(&self, args: &[&str]) -> String {
        let run = self.run(args);
        assert_eq!(run.code, 2, "specmine {args:?}\n{}{}", run.stdout, run.stderr);
        run.stderr
    }

    /// Adds `--format json`. Findings are no failure here.
    pub fn json(&self, args: &[&str]) -> Value {
        let run = self.run(&[args, &["--format", "json"]].concat());
        assert!(matches!(run.code, 0 | 1), "specmine {args:?}\n{}", run.stderr);
        serde_json::from_str(&run.stdout).unwrap()
    }

    pub fn git(&self, args: &[&str]) -> String {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]).args(args);
        git.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        let output = git.current_dir(self.root()).output().unwrap();
        assert!(output.status.success(), "git {args:?}: {output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// Commits everything, making the repository if there is none.
    pub fn commit(&self) {
        self.git(&["init", "--quiet"]);
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message", "Change"]);
    }
}

/// The binary under test: the one that Cargo built, unless `SPECMINE_BIN` names another.
pub fn binary() -> PathBuf {
    let Some(path) = std::env::var_os("SPECMINE_BIN") else {
        return env!("CARGO_BIN_EXE_specmine").into();
    };
    fs::canonicalize(&path).unwrap_or_else(|error| panic!("SPECMINE_BIN={path:?}: {error}"))
}

/// Every file below a folder, sorted; none if it does not exist.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files: Vec<PathBuf> = entries
        .flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] })
        .collect();
    files.sort();
    files
}

/// The items of a JSON array; none if it is something else.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}
