//! Python modules and packages. The search path is not known, so it is worked out from the layout.

use super::{Tree, found_or_outside};
use crate::ir::{DeclId, Language, Name};
use crate::link::paths::{closeness, file_name, folder_of, folders_above, join};
use crate::link::{File, FileId, Meaning, ModuleId};
use crate::load::Document;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Resolver {
    /// The analysed folder; every folder and file is a module below it.
    root: ModuleId,
    /// Folders that are surely on the search path: those of manifests, and their `src`.
    source_roots: FxHashSet<String>,
    /// For each top-level name, the folders that offer it to the whole repository.
    offered: FxHashMap<Name, Vec<String>>,
}

/// Standard modules whose names projects like to reuse for files of their own.
const STANDARD: &[&str] = &[
    "abc",
    "asyncio",
    "base64",
    "calendar",
    "collections",
    "copy",
    "csv",
    "dataclasses",
    "datetime",
    "decimal",
    "email",
    "enum",
    "functools",
    "hashlib",
    "html",
    "http",
    "io",
    "json",
    "locale",
    "logging",
    "math",
    "os",
    "platform",
    "queue",
    "random",
    "re",
    "secrets",
    "select",
    "signal",
    "socket",
    "statistics",
    "string",
    "sys",
    "tempfile",
    "time",
    "token",
    "types",
    "typing",
    "uuid",
    "warnings",
    "xml",
];

impl Resolver {
    pub fn new(tree: &mut Tree, files: &[(FileId, &File)], documents: &[Document]) -> Self {
        let root = tree.add(Language::Python);
        for (id, file) in files {
            let stem = file.source.path.rsplit_once('.').map_or(&*file.source.path, |it| it.0);
            let path = if file_name(stem) == "__init__" { folder_of(stem) } else { stem };
            let module = parts(path).fold(root, |parent, name| tree.child_or_new(parent, name));
            tree.place(id.decl(DeclId::MODULE), module);
        }
        let manifests = documents.iter().map(|it| &it.path).filter(|path| {
            ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"]
                .contains(&file_name(path))
        });
        let scripts = files.iter().map(|(_, file)| &file.source.path);
        let scripts = scripts.filter(|path| ["manage.py", "setup.py"].contains(&file_name(path)));
        let folders = manifests.chain(scripts).map(|path| folder_of(path)).chain([""]);
        let source_roots = folders.flat_map(|it| [it.to_owned(), join(it, "src")]).collect();
        let mut resolver = Resolver { root, source_roots, offered: FxHashMap::default() };
        files.iter().for_each(|(_, file)| resolver.offer(tree, &file.source.path));
        resolver
    }

    /// Offers the outermost package around a file.
    fn offer(&mut self, tree: &Tree, path: &str) {
        let folders = folders_above(path).filter(|folder| !folder.is_empty());
        let packages = folders.filter(|folder| {
            self.is_package(tree, folder) || self.source_roots.contains(folder_of(folder))
        });
        let tops = packages.filter(|package| !self.is_inside_package(tree, folder_of(package)));
        for top in tops.collect::<Vec<_>>() {
            let holders = self.offered.entry(file_name(top).into()).or_default();
            if holders.last().is_none_or(|last| last != folder_of(top)) {
                holders.push(folder_of(top).to_owned());
            }
        }
    }

    fn folder(&self, tree: &Tree, path: &str) -> Option<ModuleId> {
        tree.descend(self.root, parts(path))
    }

    fn is_package(&self, tree: &Tree, folder: &str) -> bool {
        self.folder(tree, folder).is_some_and(|module| !tree[module].scopes.is_empty())
    }

    fn is_inside_package(&self, tree: &Tree, folder: &str) -> bool {
        let mut up = std::iter::once(folder).chain(folders_above(folder));
        let stop = |at: &&str| self.source_roots.contains(*at) || self.is_package(tree, at);
        up.find(stop).is_some_and(|at| !self.source_roots.contains(at))
    }

    pub fn resolve(&self, tree: &Tree, from: FileId, path: &str, written: &str) -> Meaning {
        let dotted = written.trim_start_matches('.');
        let found = match written.len() - dotted.len() {
            0 => self.absolute(tree, from, path, dotted),
            dots => folders_above(path).nth(dots - 1).and_then(|it| self.within(tree, it, dotted)),
        };
        found_or_outside(found, written)
    }

    fn within(&self, tree: &Tree, folder: &str, dotted: &str) -> Option<ModuleId> {
        tree.descend(self.folder(tree, folder)?, dotted.split('.').filter(|it| !it.is_empty()))
    }

    fn absolute(&self, tree: &Tree, from: FileId, path: &str, dotted: &str) -> Option<ModuleId> {
        let (top, rest) = dotted.split_once('.').unwrap_or((dotted, ""));
        let is_standard = STANDARD.contains(&top);
        let own = tree.of_file(from);
        // A module never imports itself: `redis.py` saying `import redis` means the library.
        let within = |folder: &str| {
            let found = self.within(tree, folder, dotted)?;
            let is_library = found == own && rest.is_empty() && !path.ends_with("__init__.py");
            (!is_library && (!is_standard || !rest.is_empty())).then_some(found)
        };
        let near = folders_above(path).find_map(|folder| {
            let found = within(folder)?;
            (!rest.is_empty() || !self.is_inside_package(tree, folder)).then_some(found)
        });
        near.or_else(|| {
            let holders = self.offered.get(top)?.iter().rev();
            let found = holders.filter_map(|it| Some((closeness(path, it), within(it)?)));
            found.max_by_key(|(closeness, _)| *closeness).map(|(_, module)| module)
        })
        .or_else(|| {
            // The analysed folder may be the package itself, whose name is then out of sight.
            let is_nameless = self.is_package(tree, "") && !rest.is_empty() && !is_standard;
            let is_framework = ["django", "flask", "fastapi", "sqlalchemy"].contains(&top);
            self.within(tree, "", rest).filter(|_| is_nameless && !is_framework)
        })
    }
}

fn parts(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|part| !part.is_empty())
}
