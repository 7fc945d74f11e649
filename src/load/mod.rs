//! Turns a folder or a git revision into sorted, decoded sources.

mod checkout;
mod classify;
mod decode;
mod folder;
mod git;
mod limits;
pub mod openapi;
mod project_specs;
mod revision;
mod skill_folders;
mod sources;
mod walk;

pub use checkout::is_absence;
pub use classify::{is_document, is_manifest, is_settings, may_describe_api};
pub use decode::decode;
pub use folder::Folder;
pub use git::Git;
pub use project_specs::{SpecFile, read_file, spec_files};
pub use revision::Revision;
pub use skill_folders::SkillFolder;
pub use sources::*;

use crate::config::Config;
use crate::grammar;
use crate::model::Gap;
use rayon::prelude::*;

/// Larger files are data or bundles, and would take seconds to parse.
const LARGEST_FILE: u64 = 4 << 20;

/// Where files come from. Paths are relative, with `/`; the root is the empty path.
pub trait Store: Sync {
    /// What a folder holds, in any order. An error is a reason, in words.
    fn list(&self, folder: &str) -> Result<Vec<Child>, String>;
    /// A file's bytes, unless there are more than `LARGEST_FILE`.
    fn read(&self, path: &str) -> Result<Vec<u8>, String>;
    /// Whether git tracks this file, or one in this folder. An error says why that is not known.
    fn tracks(&self, _path: &str) -> Result<bool, &'static str> {
        Ok(false)
    }
}

#[derive(Clone)]
pub struct Child {
    pub name: String,
    pub kind: ChildKind,
}

impl Child {
    fn is_folder(&self) -> bool {
        matches!(self.kind, ChildKind::Folder | ChildKind::OddFolder(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ChildKind {
    File,
    Folder,
    /// Holds nothing that is not read elsewhere.
    Skipped(&'static str),
    /// A gap, if it has the name of a source file.
    OddFile(&'static str),
    /// Always a gap: it may hide any number of files.
    OddFolder(&'static str),
}

enum Loaded {
    File(SourceFile),
    Document(Document),
    Other(String),
    Skipped(Skipped),
    Gap(Gap),
}

pub fn load(store: &dyn Store, config: &Config) -> anyhow::Result<Sources> {
    let mut sources = Sources::default();
    let mut paths = walk::paths(store, config, &mut sources)?;
    paths.sort_unstable();
    let loaded: Vec<Loaded> = paths.into_par_iter().map(|path| load_one(store, path)).collect();
    for item in loaded {
        match item {
            Loaded::File(file) => sources.files.push(file),
            Loaded::Document(document) => sources.documents.push(document),
            Loaded::Other(path) => sources.other_paths.push(path),
            Loaded::Skipped(skipped) => sources.skipped.push(skipped),
            Loaded::Gap(gap) => sources.gaps.push(gap),
        }
    }
    sources.gaps.sort();
    sources.skipped.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(sources)
}

fn load_one(store: &dyn Store, path: String) -> Loaded {
    let language = grammar::language_of(&path);
    if language.is_none() && !classify::is_document(&path) {
        return Loaded::Other(path);
    }
    let minified = |path| Loaded::Skipped(Skipped { path, reason: "it is minified" });
    if classify::has_minified_name(&path) {
        return minified(path);
    }
    let text = match store.read(&path).map(decode) {
        Ok(text) if decode::is_binary(&text) => return gap(path, "binary data, not text".into()),
        Ok(text) => text,
        Err(reason) => return gap(path, reason),
    };
    match language {
        None if let Some(reason) = limits::excess(&path, &text) => gap(path, reason.into()),
        None => Loaded::Document(Document { path, text }),
        Some(_) if classify::is_minified(&path, &text) => minified(path),
        Some(language) => {
            let role = grammar::role_of(language, &path, &text);
            Loaded::File(SourceFile { path, text, language, role })
        }
    }
}

fn gap(file: String, reason: String) -> Loaded {
    Loaded::Gap(Gap { file, line: None, reason })
}

fn check_size(bytes: u64) -> Result<(), String> {
    if bytes > LARGEST_FILE {
        return Err(format!("larger than the limit of {} MiB", LARGEST_FILE >> 20));
    }
    Ok(())
}

/// The project's own queries, models and stubs, from the folder that the config names, after those
/// from the folder in `SPECMINE_QUERIES`.
pub fn user_queries(store: &dyn Store, config: &Config) -> anyhow::Result<Vec<Document>> {
    let mut documents = Vec::new();
    if let Some(shared) = std::env::var_os("SPECMINE_QUERIES").filter(|it| !it.is_empty()) {
        documents = queries_under(&Folder::open(shared.as_ref())?, "")?;
    }
    if let Some(top) = &config.queries {
        documents.extend(queries_under(store, top.trim_start_matches("./").trim_end_matches('/'))?);
    }
    Ok(documents)
}

fn queries_under(store: &dyn Store, top: &str) -> anyhow::Result<Vec<Document>> {
    let fail = |path: &str, reason| anyhow::anyhow!("the queries in {path}: {reason}");
    let mut documents = Vec::new();
    let mut folders = vec![top.to_owned()];
    while let Some(folder) = folders.pop() {
        let children = store.list(&folder).map_err(|reason| fail(&folder, reason))?;
        let has_model = |name: &str| {
            let model = format!("{}.toml", name.split('.').next().unwrap_or(name));
            children.iter().any(|other| other.name == model)
        };
        let is_for_a_language =
            grammar::language_named(folder.rsplit('/').next().unwrap_or("")).is_some();
        for child in &children {
            let path = walk::join(&folder, &child.name);
            let is_model = path.ends_with(".toml")
                || grammar::language_of(&path).is_some() && has_model(&child.name);
            if child.kind == ChildKind::Folder {
                folders.push(path);
            } else if child.kind == ChildKind::File
                && (path.ends_with(".scm") || is_for_a_language && is_model)
            {
                let text = decode(store.read(&path).map_err(|reason| fail(&path, reason))?);
                documents.push(Document { path, text });
            }
        }
    }
    documents.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(documents)
}

/// Appends each row of the models, with whether it was used, to the file in `SPECMINE_TRACE_ROWS`.
pub fn trace_rows(rows: impl Iterator<Item = (String, bool)>) {
    let Some(path) = std::env::var_os("SPECMINE_TRACE_ROWS") else { return };
    let line = |(row, is_used)| format!("{} {row}\n", if is_used { "used" } else { "unused" });
    let file = std::fs::File::options().create(true).append(true).open(&path);
    let lines: String = rows.map(line).collect();
    if let Err(error) =
        file.and_then(|mut file| std::io::Write::write_all(&mut file, lines.as_bytes()))
    {
        eprintln!("warning: cannot write {}: {error}", path.display());
    }
}
