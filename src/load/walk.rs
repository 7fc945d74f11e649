//! Lists the paths of a store that no ignore rule, setting or convention leaves out.

use super::{Child, ChildKind, Skipped, Sources, Store, classify, decode};
use crate::config::{Config, Globs};
use crate::grammar;
use crate::model::Gap;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// What is left out is recorded in `sources`.
pub fn paths(
    store: &dyn Store,
    config: &Config,
    sources: &mut Sources,
) -> anyhow::Result<Vec<String>> {
    let mut walk = Walk {
        store,
        include: Globs::new(&config.include)?,
        exclude: Globs::new(&config.exclude)?,
        ignores: Vec::new(),
        is_in_ignored: false,
        paths: Vec::new(),
        sources,
    };
    let top = store.list("").map_err(|reason| anyhow::anyhow!("the folder {reason}"))?;
    walk.folder("", &top);
    Ok(walk.paths)
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

struct Walk<'a> {
    store: &'a dyn Store,
    include: Globs,
    exclude: Globs,
    /// The `.gitignore` of each open folder, with the length of the prefix that it does not see.
    ignores: Vec<(usize, Gitignore)>,
    /// Whether an open folder is ignored, and entered only for the files that git tracks in it.
    is_in_ignored: bool,
    paths: Vec<String>,
    sources: &'a mut Sources,
}

impl Walk<'_> {
    fn folder(&mut self, folder: &str, children: &[Child]) {
        let (outer_ignores, is_in_ignored) = (self.ignores.len(), self.is_in_ignored);
        if children.iter().any(|child| child.name == ".gitignore" && child.kind == ChildKind::File)
        {
            self.read_ignores(folder);
        }
        for child in children {
            let path = join(folder, &child.name);
            if let Some(reason) = self.reason_to_skip(&path, child) {
                self.skip(path, reason);
                continue;
            }
            let is_ignored = is_in_ignored || self.is_ignored(&path, child.is_folder());
            let kind = if is_ignored { self.kind_if_ignored(&path, child) } else { child.kind };
            match kind {
                ChildKind::File => self.paths.push(path),
                ChildKind::Folder => {
                    self.is_in_ignored = is_ignored;
                    self.subfolder(path, children);
                }
                ChildKind::Skipped(reason) => self.skip(path, reason),
                ChildKind::OddFile(reason) if grammar::language_of(&path).is_none() => {
                    self.skip(path, reason)
                }
                ChildKind::OddFile(reason) | ChildKind::OddFolder(reason) => {
                    self.gap(path, reason.to_owned())
                }
            }
        }
        self.ignores.truncate(outer_ignores);
    }

    fn kind_if_ignored(&self, path: &str, child: &Child) -> ChildKind {
        match self.store.tracks(path) {
            Ok(true) => child.kind,
            Err(reason) if !child.is_folder() => ChildKind::OddFile(reason),
            _ => ChildKind::Skipped("a .gitignore file lists it"),
        }
    }

    fn subfolder(&mut self, path: String, siblings: &[Child]) {
        match self.store.list(&path) {
            Err(reason) => self.gap(path, reason),
            Ok(children) => match classify::foreign_folder(&path, &children, siblings) {
                Some(reason) if !self.include.names_folder(&path) => self.skip(path, reason),
                _ => self.folder(&path, &children),
            },
        }
    }

    fn reason_to_skip(&self, path: &str, child: &Child) -> Option<&'static str> {
        let is_folder = child.is_folder();
        let by_name = is_folder.then(|| classify::foreign_name(&child.name)).flatten();
        if by_name.is_some() && !self.include.names_folder(path) {
            return by_name;
        }
        if self.exclude.matches(path) {
            return Some("`exclude` in specmine.toml lists it");
        }
        // Manifests outside the included folders still say how their imports resolve.
        let is_left_out = !is_folder
            && !self.include.is_empty()
            && !self.include.matches(path)
            && !classify::is_manifest(&child.name);
        is_left_out.then_some("`include` in specmine.toml does not list it")
    }

    /// The innermost file that has an opinion decides, as in git.
    fn is_ignored(&self, path: &str, is_folder: bool) -> bool {
        let mut verdicts =
            self.ignores.iter().rev().map(|(cut, rules)| rules.matched(&path[*cut..], is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }

    fn read_ignores(&mut self, folder: &str) {
        let path = join(folder, ".gitignore");
        let text = match self.store.read(&path) {
            Ok(bytes) => decode(bytes),
            Err(reason) => return self.gap(path, reason),
        };
        let mut builder = GitignoreBuilder::new(".");
        for line in text.lines() {
            // Git passes over a pattern that it cannot read, too.
            builder.add_line(None, line).ok();
        }
        match builder.build() {
            Ok(rules) => self.ignores.push((path.len() - ".gitignore".len(), rules)),
            Err(error) => self.gap(path, error.to_string()),
        }
    }

    fn skip(&mut self, path: String, reason: &'static str) {
        self.sources.skipped.push(Skipped { path, reason });
    }

    fn gap(&mut self, file: String, reason: String) {
        self.sources.gaps.push(Gap { file, line: None, reason });
    }
}
