//! Finds the packages and services of a repository from their manifests.

mod java;
mod manifest;
mod packages;

pub use manifest::{Requirement, go_directives, toml_at};

use super::App;
use super::paths::{file_name, folder_of, folders_above};
use crate::ir::Language;
use crate::load::{Document, SourceFile};
use manifest::{Manifest, read};
use std::collections::BTreeMap;

/// Sorted by folder; the root is always the first.
pub struct Apps {
    pub list: Vec<App>,
    languages: Vec<Vec<Language>>,
}

impl Apps {
    pub fn new(documents: &[Document]) -> Self {
        let mut folders: BTreeMap<&str, (Manifest, Vec<Language>)> = BTreeMap::new();
        folders.entry("").or_default();
        for document in documents {
            let Some((language, manifest)) = read(document) else { continue };
            let (merged, languages) = folders.entry(app_folder(&document.path)).or_default();
            merged.name = merged.name.take().or(manifest.name);
            merged.requirements.extend(manifest.requirements);
            languages.push(language);
        }
        let mut apps = Apps { list: Vec::new(), languages: Vec::new() };
        for (folder, (Manifest { name, requirements }, languages)) in folders {
            let used = requirements.iter().filter(|it| it.kind == manifest::Kind::Used);
            let mut dependencies: Vec<_> = used.map(|it| it.spelled.clone()).collect();
            dependencies.sort();
            dependencies.dedup();
            let name = name.unwrap_or_else(|| file_name(folder).to_owned());
            apps.list.push(App {
                name,
                folder: folder.to_owned(),
                dependencies,
                requirements,
                uses: Vec::new(),
            });
            apps.languages.push(languages);
        }
        let uses = packages::uses(&apps.list);
        apps.list.iter_mut().zip(uses).for_each(|(app, uses)| app.uses = uses);
        apps.name_namesakes_by_folder();
        apps
    }

    /// The nearest manifest of the file's own language, so that a `package.json` for a Django
    /// app's assets does not claim its Python. Scripts with none go to the nearest of any.
    pub fn position_of(&self, file: &SourceFile) -> usize {
        let at = |folder: &str| self.list.binary_search_by(|app| (*app.folder).cmp(folder)).ok();
        let above = || folders_above(&file.path).filter_map(at);
        let own = above().find(|app| self.languages[*app].contains(&file.language));
        own.or_else(|| above().next()).unwrap_or(0)
    }

    fn name_namesakes_by_folder(&mut self) {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        self.list.iter().for_each(|app| *counts.entry(app.name.clone()).or_default() += 1);
        for app in self.list.iter_mut().skip(1).filter(|app| counts[&app.name] > 1) {
            app.name = app.folder.clone();
        }
    }
}

fn app_folder(manifest: &str) -> &str {
    let folder = folder_of(manifest);
    if file_name(folder) == "requirements" { folder_of(folder) } else { folder }
}
