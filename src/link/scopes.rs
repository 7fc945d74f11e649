//! What each scope of a file binds, and what each of its imports points at.

use super::modules::{Modules, go_package_name};
use super::names::{Search, Want};
use super::{File, FileId, Meaning, Program};
use crate::ir::*;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

#[derive(Clone, Copy)]
pub enum Binding {
    Decl(DeclId),
    Import(ImportId),
}

#[derive(Default)]
pub struct Scopes {
    /// Each name with the scopes that bind it. Members of types are not here.
    pub names: FxHashMap<Name, Vec<(DeclId, Binding)>>,
    /// For each declaration, whether it binds a name or has a `*` import. Few functions do.
    pub is_binding: Vec<bool>,
    /// What a JavaScript file offers: a top-level name, or an import that it passes on.
    pub exports: FxHashMap<Name, Result<Name, ImportId>>,
    /// Whether the default export is the module's whole value, as in `module.exports = x`.
    pub is_common_js: bool,
    pub globs: Vec<ImportId>,
    /// For each import, the module that it names.
    pub targets: Vec<Meaning>,
    /// For each import, what it means as a type and as a value. Empty until `targets` is final.
    pub imported: Vec<[OnceLock<Option<Meaning>>; 2]>,
}

/// A Rust `use` can start at a name that another brings in; each round follows one more.
const RUST_ROUNDS: usize = 3;

impl Scopes {
    pub fn new(file: &File, modules: &Modules, files: &[File]) -> Self {
        let (facts, language) = (&file.facts, file.source.language);
        let is_script = language == Language::TypeScript;
        let mut scopes = Scopes { is_binding: vec![false; facts.decls.len()], ..Scopes::default() };
        for id in facts.decl_ids() {
            let decl = &facts[id];
            let Some(parent) = decl.parent else { continue };
            let is_member = facts[parent].kind.is_type() || facts[parent].kind == DeclKind::Impl;
            let is_bound = !matches!(decl.kind, DeclKind::Closure | DeclKind::Method);
            if !is_member && is_bound && !decl.name.is_empty() && decl.receiver.is_none() {
                scopes.bind(decl.name.clone(), parent, Binding::Decl(id));
            }
        }
        for (id, import) in (0..).map(ImportId).zip(&facts.imports) {
            if import.item == Imported::All {
                scopes.globs.push(id);
                scopes.is_binding[import.scope.index()] = true;
            } else if is_script && import.is_reexport {
                scopes.exports.insert(import.local.clone(), Err(id));
            } else if !import.local.is_empty() {
                scopes.bind(import.local.clone(), import.scope, Binding::Import(id));
            } else if language == Language::Go {
                let name = go_binding(file, import, modules, files);
                scopes.bind(name, import.scope, Binding::Import(id));
            }
        }
        scopes
            .exports
            .extend(facts.exports.iter().map(|it| (it.name.clone(), Ok(it.local.clone()))));
        scopes.is_common_js = scopes.exports.contains_key("default")
            && ["module.exports", "export ="].iter().any(|it| file.source.text.contains(it));
        scopes.targets = vec![Meaning::Unknown; facts.imports.len()];
        scopes
    }

    fn bind(&mut self, name: Name, scope: DeclId, binding: Binding) {
        self.names.entry(name).or_default().push((scope, binding));
        self.is_binding[scope.index()] = true;
    }
}

fn go_binding(file: &File, import: &Import, modules: &Modules, files: &[File]) -> Name {
    if let Meaning::Module(package) = modules.go.resolve(&file.source.path, &import.module)
        && let Some(scope) = modules.tree[package].scopes().next()
        && let Some(name) = &files[scope.file.index()].facts.package
    {
        return name.clone();
    }
    let name = go_package_name(&import.module);
    name.trim_start_matches("go-").trim_end_matches("-go").replace('-', "").into()
}

impl Program {
    pub(super) fn resolve_imports(&mut self) {
        for round in 0..RUST_ROUNDS {
            let is_due = |file: &FileId| round == 0 || self.language(*file) == Language::Rust;
            let files: Vec<FileId> = self.file_ids().filter(is_due).collect();
            let targets: Vec<_> = files.par_iter().map(|file| self.targets_in(*file)).collect();
            for (file, targets) in files.into_iter().zip(targets) {
                self.scopes[file.index()].targets = targets;
            }
        }
        for scopes in self.scopes.iter_mut() {
            scopes.imported.resize_with(scopes.targets.len(), Default::default);
        }
    }

    /// What each import names, and what it means as a type and as a value.
    pub(super) fn imports_of(&self, file: FileId) -> (&[Meaning], Vec<Option<Meaning>>) {
        let targets = &self.scopes[file.index()].targets;
        let meanings = |id| {
            [Want::Type, Want::Value].map(|want| Search::new(self, file).import(file, id, want))
        };
        (targets, (0..targets.len() as u32).map(ImportId).flat_map(meanings).collect())
    }

    fn targets_in(&self, file: FileId) -> Vec<Meaning> {
        let imports = &self[file].facts.imports;
        let is_same = |a: &Import, b: &Import| {
            a.scope == b.scope && self.module_of(file, a) == self.module_of(file, b)
        };
        // One statement often imports many names.
        let targets = imports.chunk_by(is_same).flat_map(|run| {
            let target = self.module_named(file.decl(run[0].scope), self.module_of(file, &run[0]));
            std::iter::repeat_n(target, run.len())
        });
        targets.collect()
    }

    /// Python's `import a.b` binds `a`.
    fn module_of<'i>(&self, file: FileId, import: &'i Import) -> &'i str {
        let binds_first = self.language(file) == Language::Python
            && import.item == Imported::Module
            && import.module.split('.').next() == Some(&import.local);
        if binds_first { &import.local } else { &import.module }
    }

    /// The module that an import of `written` would name in `scope`: `./orders`, `shop.urls`,
    /// `example.com/shop/orders`, `crate::orders`.
    pub fn module_named(&self, scope: super::DeclRef, written: &str) -> Meaning {
        let (modules, path) = (&self.modules, &self[scope.file].source.path);
        let mut search = Search::new(self, scope.file);
        match self.language(scope.file) {
            Language::TypeScript => modules.typescript.resolve(path, written),
            Language::Python => modules.python.resolve(&modules.tree, scope.file, path, written),
            Language::Go => modules.go.resolve(path, written),
            Language::Java => search
                .descend(Meaning::Module(modules.java_root), written.split('.'), Want::Type)
                .unwrap_or_else(|| Meaning::External(written.into())),
            Language::Rust => {
                let names = written.split(':').filter(|name| !name.is_empty());
                search.path(scope, names, Want::Type).unwrap_or(Meaning::Unknown)
            }
        }
    }
}
