//! Rust crates and the tree of modules that their `mod` declarations make.

use super::Tree;
use crate::ir::{Decl, DeclId, DeclKind, FileFacts, Language, Name, NodeKind};
use crate::link::apps::toml_at;
use crate::link::paths::{closeness, file_name, folder_of, folders_above, join};
use crate::link::{DeclRef, File, FileId, Meaning, ModuleId};
use crate::load::Document;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Crates {
    /// The library crates by the names that code may call them, each with its folder.
    libraries: FxHashMap<Name, Vec<(String, ModuleId)>>,
    /// The outside crates that manifests call by another name, each with the manifest's folder.
    renamed: FxHashMap<Name, Vec<(String, Name)>>,
}

struct Walk<'a> {
    tree: &'a mut Tree,
    files: FxHashMap<&'a str, (FileId, &'a File)>,
    /// The module whose children live in each folder.
    owners: FxHashMap<String, ModuleId>,
}

impl Crates {
    pub fn new(tree: &mut Tree, files: &[(FileId, &File)], documents: &[Document]) -> Self {
        let by_path = files.iter().map(|it| (&*it.1.source.path, *it)).collect();
        let mut walk = Walk { tree, files: by_path, owners: FxHashMap::default() };
        let mut crates = Crates::default();
        let manifests = documents.iter().filter(|it| file_name(&it.path) == "Cargo.toml");
        let manifests: Vec<(&str, toml::Table)> =
            manifests.filter_map(|it| Some((folder_of(&it.path), it.text.parse().ok()?))).collect();
        for (folder, manifest) in &manifests {
            let text = |key| toml_at(manifest, key).and_then(toml::Value::as_str);
            let root = walk.add_root(&join(folder, text("lib.path").unwrap_or("src/lib.rs")));
            let Some(root) = root else { continue };
            for name in text("package.name").into_iter().chain(text("lib.name")) {
                crates
                    .libraries
                    .entry(identifier(name))
                    .or_default()
                    .push(((*folder).into(), root));
            }
        }
        manifests.iter().for_each(|(folder, manifest)| crates.add_renames(folder, manifest));
        // Parents before their children: by depth, and in each folder the likely roots first.
        let mut rest: Vec<&str> = files.iter().map(|(_, file)| &*file.source.path).collect();
        rest.sort_by_key(|path| {
            let is_root = ["lib.rs", "main.rs", "mod.rs"].contains(&file_name(path));
            (path.matches('/').count(), !is_root)
        });
        rest.into_iter().for_each(|path| walk.add_stray(path));
        crates
    }

    /// `short = { package = "long-name" }`
    fn add_renames(&mut self, folder: &str, manifest: &toml::Table) {
        let tables = ["dependencies", "workspace.dependencies"];
        let tables = tables.iter().filter_map(|key| toml_at(manifest, key)?.as_table());
        for (name, dependency) in tables.flatten() {
            let Some(package) = dependency.get("package").and_then(toml::Value::as_str) else {
                continue;
            };
            let (name, package) = (identifier(name), identifier(package));
            match self.libraries.get(&package).cloned() {
                Some(found) => drop(self.libraries.entry(name).or_insert(found)),
                None => self.renamed.entry(name).or_default().push((folder.to_owned(), package)),
            }
        }
    }

    /// The crate that the file at `from` means by `name`, if it is the project's or was renamed.
    pub fn named(&self, name: &str, from: &str) -> Option<Meaning> {
        let renamed = self.renamed.get(name).and_then(|all| {
            folders_above(from).find_map(|above| all.iter().find(|(folder, _)| folder == above))
        });
        if let Some((_, package)) = renamed {
            return Some(Meaning::External(package.clone()));
        }
        let found = self.libraries.get(name)?.iter();
        found
            .max_by_key(|(folder, _)| closeness(from, folder))
            .map(|(_, root)| Meaning::Module(*root))
    }
}

fn identifier(name: &str) -> Name {
    name.replace('-', "_").into()
}

impl<'a> Walk<'a> {
    fn unplaced(&self, path: &str) -> Option<(FileId, &'a File)> {
        let (id, file) = *self.files.get(path)?;
        self.tree.of_scope(id.decl(DeclId::MODULE)).is_none().then_some((id, file))
    }

    fn add_root(&mut self, path: &str) -> Option<ModuleId> {
        let (id, file) = self.unplaced(path)?;
        let root = self.tree.add(Language::Rust);
        self.add_scopes(root, id.decl(DeclId::MODULE), file, folder_of(path).to_owned());
        Some(root)
    }

    /// A file that no `mod` reached is a crate root, or was declared inside a macro.
    fn add_stray(&mut self, path: &str) {
        let Some((id, file)) = self.unplaced(path) else { return };
        let stem = path.trim_end_matches(".rs");
        let own = if file_name(stem) == "mod" { folder_of(stem) } else { stem };
        let holder = folder_of(own);
        let is_root = ["main", "lib", "build"].contains(&file_name(stem))
            || ["bin", "tests", "examples", "benches"].contains(&file_name(holder));
        match self.owners.get(holder) {
            Some(parent) if !is_root => {
                let module = self.tree.child_or_new(*parent, file_name(own));
                self.add_scopes(module, id.decl(DeclId::MODULE), file, own.to_owned());
            }
            _ => drop(self.add_root(path)),
        }
    }

    fn add_scopes(&mut self, module: ModuleId, scope: DeclRef, file: &'a File, folder: String) {
        self.tree.place(scope, module);
        let mut pending = vec![(module, scope, file, folder)];
        while let Some((module, scope, file, folder)) = pending.pop() {
            for id in &file.facts[scope.decl].children {
                let (decl, at) = (&file.facts[*id], scope.file.decl(*id));
                if decl.kind != DeclKind::Namespace {
                    continue;
                }
                let child = self.tree.child_or_new(module, &decl.name);
                let inner = join(&folder, &decl.name);
                if decl.body.is_some() {
                    self.tree.place(at, child);
                    pending.push((child, at, file, inner));
                    continue;
                }
                let (paths, inner) = match path_attribute(&file.facts, decl) {
                    Some(path) => {
                        let path = join(folder_of(&file.source.path), path);
                        (vec![path.clone()], folder_of(&path).to_owned())
                    }
                    None => (vec![format!("{inner}.rs"), format!("{inner}/mod.rs")], inner),
                };
                let Some(&(found, source)) = paths.iter().find_map(|it| self.files.get(&**it))
                else {
                    self.tree.of_scope.insert(at, child);
                    continue;
                };
                // Two crates may share a file; the second sees the first one's module.
                let found = found.decl(DeclId::MODULE);
                let placed = self.tree.of_scope(found);
                self.tree.of_scope.insert(at, placed.unwrap_or(child));
                if placed.is_none() {
                    self.tree.place(found, child);
                    pending.push((child, found, source, inner));
                }
            }
            self.owners.entry(folder).or_insert(module);
        }
    }
}

fn path_attribute<'a>(facts: &'a FileFacts, decl: &Decl) -> Option<&'a Name> {
    let attribute = facts.call(facts.annotation(&decl.annotations, "path")?)?;
    match &facts[attribute.args.first()?.value].kind {
        NodeKind::Text(path) => Some(path),
        _ => None,
    }
}
