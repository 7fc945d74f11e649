//! The project's modules, and which of them an import names. One file for each module system.

mod go;
mod java;
mod python;
mod rust;
mod typescript;

pub use go::package_name as go_package_name;

use super::{DeclRef, File, FileId, Meaning, ModuleId};
use crate::cache::{Key, Subject, Versions, note_file, note_name};
use crate::ir::{DeclId, DeclKind, Language, Name};
use crate::load::Document;
use rustc_hash::FxHashMap;
use std::ops::{Index, IndexMut};

pub struct Module {
    pub language: Language,
    /// Its files, or the one inline `mod`. None for a package that is only a folder.
    scopes: Vec<DeclRef>,
    pub parent: Option<ModuleId>,
    pub children: FxHashMap<Name, ModuleId>,
    /// The top-level declarations of a Go or Java package, from all its files.
    declared: FxHashMap<Name, Vec<DeclRef>>,
}

#[derive(Default)]
pub struct Tree {
    modules: Vec<Module>,
    /// Files and Rust `mod` declarations.
    of_scope: FxHashMap<DeclRef, ModuleId>,
}

pub struct Modules {
    pub tree: Tree,
    pub typescript: typescript::Resolver,
    pub python: python::Resolver,
    pub go: go::Resolver,
    pub java_root: ModuleId,
    pub crates: rust::Crates,
}

impl Modules {
    pub fn new(files: &[File], documents: &[Document]) -> Self {
        let mut tree = Tree::default();
        let of = |language| -> Vec<(FileId, &File)> {
            let all = (0..).map(FileId).zip(files);
            all.filter(|(_, file)| file.source.language == language).collect()
        };
        Modules {
            typescript: typescript::Resolver::new(&mut tree, &of(Language::TypeScript), documents),
            python: python::Resolver::new(&mut tree, &of(Language::Python), documents),
            go: go::Resolver::new(&mut tree, &of(Language::Go), documents),
            java_root: java::add_packages(&mut tree, &of(Language::Java)),
            crates: rust::Crates::new(&mut tree, &of(Language::Rust), documents),
            tree,
        }
    }
}

impl Module {
    pub fn scopes(&self) -> impl Iterator<Item = DeclRef> + '_ {
        self.scopes.iter().copied().inspect(|scope| note_file(scope.file.index()))
    }

    pub fn declared(&self, name: &str) -> Option<&[DeclRef]> {
        let found = self.declared.get(name);
        match found {
            Some(all) => note_file(all[0].file.index()),
            None => note_name(name),
        }
        found.map(Vec::as_slice)
    }
}

impl Tree {
    /// What an ordinary edit can change is put down to a file or a name, not to the whole tree.
    pub fn add_to(&self, versions: &mut Versions) {
        for (at, module) in self.modules.iter().enumerate() {
            let Module { language, scopes, parent, children, declared } = module;
            let files: Vec<FileId> = scopes.iter().map(|scope| scope.file).collect();
            versions.add(Subject::Modules, &(at, language, files, parent, children));
            for scope in scopes {
                versions.add_to_file(scope.file.index(), Key::of_value(&(at, scope)));
            }
            for (name, all) in declared {
                versions.add_to_name(name, Key::of_value(&(at, name)));
                versions.add_to_file(all[0].file.index(), Key::of_value(&(at, name, all)));
            }
        }
        for entry in &self.of_scope {
            versions.add_to_file(entry.0.file.index(), Key::of_value(&("scope", entry)));
        }
    }

    pub fn of_scope(&self, scope: DeclRef) -> Option<ModuleId> {
        note_file(scope.file.index());
        self.of_scope.get(&scope).copied()
    }

    /// Every file has one.
    pub fn of_file(&self, file: FileId) -> ModuleId {
        note_file(file.index());
        self.of_scope[&file.decl(DeclId::MODULE)]
    }

    /// The module and those around it, innermost first.
    pub fn outwards(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> + '_ {
        std::iter::successors(Some(module), |at| self[*at].parent)
    }

    fn add(&mut self, language: Language) -> ModuleId {
        self.modules.push(Module {
            language,
            scopes: Vec::new(),
            parent: None,
            children: FxHashMap::default(),
            declared: FxHashMap::default(),
        });
        ModuleId(self.modules.len() as u32 - 1)
    }

    fn child_or_new(&mut self, parent: ModuleId, name: &str) -> ModuleId {
        if let Some(child) = self[parent].children.get(name) {
            return *child;
        }
        let child = self.add(self[parent].language);
        self[child].parent = Some(parent);
        self[parent].children.insert(name.into(), child);
        child
    }

    fn descend<'a>(
        &self,
        from: ModuleId,
        mut names: impl Iterator<Item = &'a str>,
    ) -> Option<ModuleId> {
        names.try_fold(from, |at, name| self[at].children.get(name).copied())
    }

    fn place(&mut self, scope: DeclRef, module: ModuleId) {
        self[module].scopes.push(scope);
        self.of_scope.insert(scope, module);
    }

    /// Adds a file to a package whose files all see each other's declarations.
    fn place_in_package(&mut self, id: FileId, file: &File, package: ModuleId) {
        self.place(id.decl(DeclId::MODULE), package);
        for child in &file.facts[DeclId::MODULE].children {
            let decl = &file.facts[*child];
            if decl.receiver.is_none() && decl.kind != DeclKind::Closure {
                self[package].declared.entry(decl.name.clone()).or_default().push(id.decl(*child));
            }
        }
    }
}

impl Index<ModuleId> for Tree {
    type Output = Module;
    fn index(&self, module: ModuleId) -> &Module {
        &self.modules[module.0 as usize]
    }
}

impl IndexMut<ModuleId> for Tree {
    fn index_mut(&mut self, module: ModuleId) -> &mut Module {
        &mut self.modules[module.0 as usize]
    }
}

/// A relative import that names no file is unknown; any other comes from outside.
fn found_or_outside(found: Option<ModuleId>, written: &str) -> Meaning {
    match found {
        Some(module) => Meaning::Module(module),
        None if written.starts_with('.') => Meaning::Unknown,
        None => Meaning::External(written.into()),
    }
}
