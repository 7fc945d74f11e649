//! Default settings from `application.properties`, `application.yml` and their kin.

use super::{app_folder, is_for_tests, yaml};
use crate::link::{App, Program};
use crate::load::{Document, is_settings};
use rustc_hash::FxHashMap;

const MAX_KEYS: usize = 8;

/// By the folder of an app, and then by key.
pub struct SettingsFiles<'p>(FxHashMap<&'p str, FxHashMap<String, String>>);

impl<'p> SettingsFiles<'p> {
    pub fn read(program: &'p Program) -> Self {
        let mut all: FxHashMap<_, FxHashMap<_, _>> = FxHashMap::default();
        // In path order `application.properties` comes first, and it is the one that wins.
        for document in
            program.documents.iter().filter(|it| is_settings(&it.path) && !is_for_tests(it))
        {
            let own = all.entry(app_folder(program, document)).or_default();
            for (key, value) in pairs(document) {
                own.entry(relaxed(&key)).or_insert(value);
            }
        }
        SettingsFiles(all)
    }

    /// The value in the first of these apps that has one.
    pub fn get(&self, apps: &[&App], key: &str) -> Option<&str> {
        let key = relaxed(key);
        apps.iter().find_map(|app| self.0.get(app.folder.as_str())?.get(&key)).map(String::as_str)
    }
}

/// `base-path`, `basePath` and `base_path` are one key.
fn relaxed(key: &str) -> String {
    key.trim().to_lowercase().replace(['-', '_'], "")
}

fn pairs(document: &Document) -> Vec<(String, String)> {
    if !document.path.ends_with(".properties") {
        let scalars = yaml::scalars(&document.text, MAX_KEYS).into_iter();
        return scalars.map(|it| (it.keys.join("."), it.value)).collect();
    }
    let lines = document.text.lines().map(str::trim).take_while(|line| *line != "#---");
    let pairs = lines
        .filter(|line| !line.starts_with(['#', '!']))
        .filter_map(|line| line.split_once(['=', ':']));
    pairs.map(|(key, value)| (key.to_owned(), value.trim().to_owned())).collect()
}
