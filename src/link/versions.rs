//! Digests of the linked program, by the places that note their readers.

use super::{DeclRef, FileId, Program};
use crate::cache::{Key, Subject, Versions, note_all_files, note_file};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

impl Program {
    /// The documents and the apps are left out: a journal is kept for one set of those.
    pub fn versions(&self) -> Versions {
        let Program {
            files: _,
            stubs: _,
            scopes: _,
            decls: _,
            tables: _,
            calls: _,
            macros: _,
            documents: _,
            apps: _,
            app_of_file,
            modules,
            extensions,
            models,
        } = self;
        let files: Vec<FileId> = self.file_ids().chain(self.stub_ids()).collect();
        let digests = |file: &FileId| (self.version_of_file(*file), self.version_of_shapes(*file));
        let digests: Vec<(Key, Key)> = files.par_iter().map(digests).collect();
        let mut versions = Versions::default();
        for (at, (whole, shapes)) in digests.into_iter().enumerate() {
            versions.add_to_file(at, whole);
            versions.add_to_shapes(at, shapes);
        }
        let packages: Vec<_> = files.iter().map(|file| &self[*file].facts.package).collect();
        modules.tree.add_to(&mut versions);
        versions.add(Subject::Modules, &packages);
        versions.add(Subject::Members, &(&**extensions, &**models));
        versions.add(Subject::Macros, self.macros());
        versions.add(Subject::General, app_of_file);
        versions
    }

    fn version_of_shapes(&self, file: FileId) -> Key {
        let shapes =
            self[file].facts.decl_ids().filter_map(|it| Some((it, self.shape(file.decl(it))?)));
        Key::of_value(&(file, shapes.collect::<Vec<_>>()))
    }

    /// What is worked out on first use is worked out here, since later users would not note what
    /// that reads.
    fn version_of_file(&self, file: FileId) -> Key {
        let (source, facts) = (&self[file].source, &self[file].facts);
        let of_decl = |decl: DeclRef| {
            let types = (self.type_of_decl(decl), self.declared_type(decl), self.param_types(decl));
            let links = (self.links(decl), self.shape(decl), self.attributes(decl));
            (types, links, self.calls.targets(decl).collect::<Vec<_>>())
        };
        let decls: Vec<_> = facts.decl_ids().map(|decl| of_decl(file.decl(decl))).collect();
        let text = blake3::hash(source.text.as_bytes());
        let links = (decls, self.imports_of(file), &self.tables[file.index()]);
        Key::of_value(&(file, &source.path, text.as_bytes(), links))
    }
}

/// Something known of declarations. Asking about one reads its file; going through all reads all.
pub struct ByDecl<T>(FxHashMap<DeclRef, T>);

impl<T> ByDecl<T> {
    pub fn get(&self, decl: &DeclRef) -> Option<&T> {
        note_file(decl.file.index());
        self.0.get(decl)
    }

    pub fn contains(&self, decl: &DeclRef) -> bool {
        self.get(decl).is_some()
    }

    pub fn insert(&mut self, decl: DeclRef, value: T) {
        self.0.insert(decl, value);
    }

    pub fn iter(&self) -> impl Iterator<Item = &DeclRef> {
        note_all_files();
        self.0.keys()
    }

    /// `name` keeps it apart from other tables with the same contents.
    pub fn add_to(&self, versions: &mut Versions, name: &str)
    where
        T: Serialize,
    {
        for entry in &self.0 {
            versions.add_to_file(entry.0.file.index(), Key::of_value(&(name, entry)));
        }
    }
}

impl<T> Default for ByDecl<T> {
    fn default() -> Self {
        ByDecl(FxHashMap::default())
    }
}

impl<T> FromIterator<(DeclRef, T)> for ByDecl<T> {
    fn from_iter<I: IntoIterator<Item = (DeclRef, T)>>(entries: I) -> Self {
        ByDecl(entries.into_iter().collect())
    }
}

impl FromIterator<DeclRef> for ByDecl<()> {
    fn from_iter<I: IntoIterator<Item = DeclRef>>(decls: I) -> Self {
        decls.into_iter().map(|decl| (decl, ())).collect()
    }
}
