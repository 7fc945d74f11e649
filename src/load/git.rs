//! The `git` program, for the few things that need history.

use anyhow::{anyhow, bail};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Git sets these for a hook, relative to the top of the repository that runs it.
const HOOK_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];

pub struct Git {
    folder: PathBuf,
}

impl Git {
    /// Nothing is checked yet: most commands work without git.
    pub fn at(folder: &Path) -> Git {
        Git { folder: folder.to_owned() }
    }

    /// The submodule at this path, if it is fetched.
    pub(super) fn submodule(&self, path: &str) -> Option<Git> {
        let folder = self.folder.join(path);
        folder.join(".git").exists().then_some(Git { folder })
    }

    /// The folder's path from the nearest one that holds `.git`.
    fn below_top(&self) -> Option<PathBuf> {
        let folder = self.folder.canonicalize().ok()?;
        let top = folder.ancestors().find(|above| above.join(".git").exists())?;
        Some(folder.strip_prefix(top).ok()?.to_owned())
    }

    pub(super) fn is_in_a_repository(&self) -> bool {
        self.below_top().is_some() || std::env::var_os("GIT_DIR").is_some()
    }

    pub(super) fn command(&self, args: &[&str]) -> Command {
        let mut git = Command::new("git");
        // A repository's own settings must not make us run its programs.
        git.args(["-c", "core.fsmonitor=false", "--literal-pathspecs"]).args(args);
        git.current_dir(&self.folder).env("GIT_OPTIONAL_LOCKS", "0").stdin(Stdio::null());
        git.env("LC_ALL", "C");
        if self.below_top().is_some() {
            for name in HOOK_VARIABLES {
                git.env_remove(name);
            }
        }
        git
    }

    pub(super) fn output(&self, args: &[&str]) -> anyhow::Result<String> {
        let output = self.command(args).output().map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => anyhow!("this needs git, which is not on the PATH"),
            _ => anyhow!("cannot run git: {error}"),
        })?;
        if !output.status.success() {
            let message = String::from_utf8_lossy(&output.stderr);
            if message.contains("not a git repository") {
                bail!(
                    "this is not a git repository, so it has no revisions\nRun it \
                     in a clone, or name one with `-C PATH`."
                );
            }
            bail!("git: {}", message.trim().trim_start_matches("fatal: "));
        }
        Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned())
    }

    /// The full hash of a revision, if there is such a one.
    pub fn commit(&self, revision: &str) -> Option<String> {
        let commit = format!("{revision}^{{commit}}");
        self.output(&["rev-parse", "--verify", "--quiet", "--end-of-options", &commit]).ok()
    }

    /// As `commit`, with the cause when there is none.
    pub fn resolve(&self, revision: &str) -> anyhow::Result<String> {
        if let Some(commit) = self.commit(revision) {
            return Ok(commit);
        }
        if self.output(&["rev-parse", "--is-shallow-repository"])? == "true" {
            bail!(
                "the revision `{revision}` is not in this shallow clone\n\
                 Fetch it with `git fetch --unshallow`; on GitHub Actions, check out with \
                 `fetch-depth: 0`."
            );
        }
        bail!("unknown revision `{revision}`\nCheck its spelling, or fetch it first.")
    }

    /// The folder's path from the top of the repository, with a final `/`; empty outside one.
    pub fn prefix(&self) -> String {
        match self.below_top() {
            Some(path) => path.iter().map(|name| name.to_string_lossy() + "/").collect(),
            None => self.output(&["rev-parse", "--show-prefix"]).unwrap_or_default(),
        }
    }

    /// The lines of a file on disk that differ from a commit. A deletion counts for the line above.
    pub fn changed_lines(&self, commit: &str, file: &str) -> Option<Vec<RangeInclusive<u32>>> {
        let flags = ["diff", "--no-ext-diff", "--no-textconv", "--no-color", "-U0", "-w"];
        let diff = self.output(&[&flags[..], &[commit, "--", file]].concat()).ok()?;
        let range = |line: &str| {
            let new_side = line.strip_prefix("@@ ")?.split(' ').nth(1)?.strip_prefix('+')?;
            let (start, count) = new_side.split_once(',').unwrap_or((new_side, "1"));
            let (start, count): (u32, u32) = (start.parse().ok()?, count.parse().ok()?);
            Some(start..=start + count.saturating_sub(1))
        };
        Some(diff.lines().filter_map(range).collect())
    }
}
