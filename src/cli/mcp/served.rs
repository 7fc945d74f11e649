//! The served folder, and how a command is run in it.
//!
//! Each command is a process of its own. So it sees every edit, gives back all its memory and
//! cannot take the server down, while the cache spares it the parsing.

use crate::cli::writing::inside;
use crate::cli::{CANNOT_DO_THE_JOB, Context, Target};
use crate::config::{self, Config};
use crate::load::{Folder, decode};
use crate::words::printable;
use anyhow::{Context as _, bail};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const SPECS: &str = "openspec/specs";

pub struct Served {
    program: PathBuf,
    root: PathBuf,
    /// The global flags that the server was started with.
    flags: Vec<OsString>,
}

pub struct Printed {
    pub stdout: String,
    pub warnings: String,
}

impl Served {
    pub fn new(target: &Target, context: &Context) -> anyhow::Result<Served> {
        let root = context.root(target);
        Folder::open(&root)?;
        let global = &context.global;
        let mut flags = vec![OsString::from("--color=never")];
        flags.extend(global.no_cache.then(|| "--no-cache".into()));
        flags.extend(global.jobs.map(|jobs| format!("--jobs={jobs}").into()));
        if let Some(config) = &global.config {
            flags.extend(["--config".into(), std::path::absolute(context.path(config))?.into()]);
        }
        let program = std::env::current_exe().context("cannot find specmine's own program")?;
        Ok(Served { program, root: root.canonicalize()?, flags })
    }

    /// Findings are an answer like any other; only a job that could not be done is an error.
    pub fn run(&self, arguments: &[String]) -> anyhow::Result<Printed> {
        self.ensure_closed()?;
        let mut command = Command::new(&self.program);
        command.args(&self.flags).args(arguments).current_dir(&self.root).stdin(Stdio::null());
        let output = command.output().context("cannot run specmine")?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end().to_owned();
        match output.status.code() {
            Some(0 | 1) => {
                Ok(Printed { stdout: text(&output.stdout), warnings: text(&output.stderr) })
            }
            Some(code) if code == i32::from(CANNOT_DO_THE_JOB) => bail!("{}", text(&output.stderr)),
            _ => bail!("specmine stopped ({}); please report it", output.status),
        }
    }

    /// Sources are never read through a link. Settings, queries and specs would be, so here they
    /// may not lead out.
    fn ensure_closed(&self) -> anyhow::Result<()> {
        self.ensure_inside(Path::new(config::FILE_NAME))?;
        let settings = self.root.join(config::FILE_NAME);
        let bytes = settings.is_file().then(|| std::fs::read(settings).ok()).flatten();
        // A fault in the settings is for the command to report.
        let config = bytes.and_then(|bytes| Config::parse(&decode(bytes)).ok());
        if let Some(queries) = config.and_then(|config| config.queries) {
            self.ensure_inside(Path::new(queries.trim_start_matches("./")))?;
        }
        let mut seen = vec![];
        let mut folders = vec![PathBuf::from(SPECS)];
        while let Some(relative) = folders.pop() {
            let real = self.ensure_inside(&relative)?;
            if real.is_dir() && !seen.contains(&real) {
                let entries = real.read_dir().into_iter().flatten().flatten();
                folders.extend(entries.map(|entry| relative.join(entry.file_name())));
                seen.push(real);
            }
        }
        Ok(())
    }

    fn ensure_inside(&self, relative: &Path) -> anyhow::Result<PathBuf> {
        let shown = relative.to_string_lossy();
        let refusal = || format!("{} leads out of the served folder", printable(&shown));
        inside(&self.root, &shown).ok().with_context(refusal)
    }
}
