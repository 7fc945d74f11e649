//! What every subcommand starts from: the global flags, the folder, its settings and its analysis.

use super::Global;
use crate::analysis::{Aids, Analysis, Codebase, stopwatch};
use crate::cache::Cache;
use crate::config::{self, Config};
use crate::load::{self, Folder, Inputs};
use crate::words::shell_word;
use anyhow::{Context as _, bail};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

/// The PATH argument; flatten it into a subcommand's `Args`.
#[derive(Default, clap::Args)]
pub struct Target {
    /// The folder to analyse [default: .]
    pub path: Option<PathBuf>,
}

pub struct Context {
    pub global: Global,
    pub aids: Aids,
}

impl Context {
    pub fn new(global: Global) -> Context {
        let is_watched = !global.quiet && std::io::stderr().is_terminal();
        let style = ProgressStyle::with_template("Reading {bar:30} {pos}/{len} files");
        let progress = match style {
            Ok(style) if is_watched => ProgressBar::no_length().with_style(style),
            _ => ProgressBar::hidden(),
        };
        let cache = if global.no_cache { None } else { Cache::locate() };
        Context { global, aids: Aids { cache, progress } }
    }

    /// A path from the command line, which is relative to `-C`.
    pub fn path(&self, given: &Path) -> PathBuf {
        self.global.folder.as_ref().map_or_else(|| given.to_owned(), |folder| folder.join(given))
    }

    /// The analysed folder.
    pub fn root(&self, target: &Target) -> PathBuf {
        match &target.path {
            Some(path) => self.path(path),
            None => self.global.folder.clone().unwrap_or_else(|| ".".into()),
        }
    }

    pub fn config(&self, root: &Path) -> anyhow::Result<Config> {
        let path = match &self.global.config {
            Some(given) => self.path(given),
            None if root.join(config::FILE_NAME).is_file() => root.join(config::FILE_NAME),
            None => return Ok(Config::default()),
        };
        let shown = path.strip_prefix(".").unwrap_or(&path).display();
        let bytes = std::fs::read(&path).with_context(|| format!("cannot read {shown}"))?;
        Config::parse(&load::decode(bytes)).with_context(|| shown.to_string())
    }

    /// Reads the analysed folder, which must hold some source.
    pub fn inputs(&self, target: &Target) -> anyhow::Result<Inputs> {
        let root = self.root(target);
        let folder = Folder::open(&root)?;
        let config = self.config(&root)?;
        let sources = stopwatch::after("load", load::load(&folder, &config)?);
        if !sources.files.is_empty() {
            let user_queries = load::user_queries(&folder, &config)?;
            return Ok(Inputs { sources, user_queries, config, max_files: None });
        }
        let root = root.display();
        if let Some(gap) = sources.gaps.first() {
            bail!("no source in {root} can be read: {}: {}", gap.file, gap.reason);
        }
        bail!(
            "no supported source in {root}\n\
             specmine reads TypeScript, JavaScript, Python, Go, Java and Rust. Check the path, \
             .gitignore, and `include` and `exclude` in specmine.toml."
        )
    }

    /// The result is never freed: the process is about to end, and that would only take time.
    pub fn analyse(&self, target: &Target) -> anyhow::Result<&'static Analysis> {
        Ok(Box::leak(Box::new(Analysis::new(self.inputs(target)?, &self.aids)?)))
    }

    /// As `analyse`, for the commands that need no more than a survey.
    pub fn survey(&self, inputs: Inputs) -> anyhow::Result<&'static Codebase> {
        let codebase = stopwatch::after("survey", Codebase::new(inputs, &self.aids)?);
        self.aids.progress.finish_and_clear();
        Ok(Box::leak(Box::new(codebase)))
    }

    /// The start of a `mine` command that works on the same code and specs as this one.
    pub fn mine_command(&self, target: &Target, specs: Option<&Path>) -> String {
        let paths = [
            ("-C ", self.global.folder.as_deref()),
            ("", target.path.as_deref()),
            ("--config ", self.global.config.as_deref()),
            ("--out ", specs),
        ];
        let argument = |(flag, path): (&str, Option<&Path>)| {
            Some(format!(" {flag}{}", shell_word(&path?.to_string_lossy())))
        };
        format!("specmine mine{}", String::from_iter(paths.into_iter().filter_map(argument)))
    }
}
