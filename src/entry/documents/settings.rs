//! Default settings from `application.properties`, `application.yml` and their kin.

use super::{app_folder, is_for_tests, yaml};
use crate::link::{App, Program};
use crate::load::{Document, is_settings};
use crate::model::Gap;
use rustc_hash::FxHashMap;

const MAX_KEYS: usize = 8;

pub struct SettingsFiles<'p> {
    /// By the folder of an app, and then by key.
    values: FxHashMap<&'p str, FxHashMap<String, String>>,
    pub gaps: Vec<Gap>,
}

impl<'p> SettingsFiles<'p> {
    pub fn read(program: &'p Program) -> Self {
        let mut all: FxHashMap<_, FxHashMap<_, _>> = FxHashMap::default();
        let mut gaps = Vec::new();
        // In path order `application.properties` comes first, and it is the one that wins.
        for document in
            program.documents.iter().filter(|it| is_settings(&it.path) && !is_for_tests(it))
        {
            let own = all.entry(app_folder(program, document)).or_default();
            for (key, value) in pairs(document, &mut gaps) {
                own.entry(relaxed(&key)).or_insert(value);
            }
        }
        SettingsFiles { values: all, gaps }
    }

    pub fn keys(&self, apps: &[&App]) -> impl Iterator<Item = &String> {
        apps.iter().filter_map(|app| self.values.get(app.folder.as_str())).flat_map(|it| it.keys())
    }

    /// The value in the first of these apps that has one.
    pub fn get(&self, apps: &[&App], key: &str) -> Option<&str> {
        let key = relaxed(key);
        apps.iter()
            .find_map(|app| self.values.get(app.folder.as_str())?.get(&key))
            .map(String::as_str)
    }
}

/// `base-path`, `basePath` and `base_path` are one key.
fn relaxed(key: &str) -> String {
    key.trim().to_lowercase().replace(['-', '_'], "")
}

/// Maven fills in `key: @name@`, which is no YAML until then. It becomes a placeholder.
fn without_build_values(line: &str) -> String {
    match line.trim_end().strip_suffix('@').and_then(|start| start.split_once(": @")) {
        Some((key, name)) => format!("{key}: ${{{name}}}\n"),
        None => format!("{line}\n"),
    }
}

fn pairs(document: &Document, gaps: &mut Vec<Gap>) -> Vec<(String, String)> {
    if !document.path.ends_with(".properties") {
        let text: String = document.text.lines().map(without_build_values).collect();
        // A `config.yml` may be anything, such as a template.
        let is_springs = ["application.", "bootstrap."].iter().any(|it| document.path.contains(it));
        gaps.extend(yaml::faulty_line(&text).filter(|_| is_springs).map(|line| Gap {
            file: document.path.clone(),
            line: Some(line),
            reason: "not valid YAML; the settings from here on were not read".into(),
        }));
        let scalars = yaml::scalars(&text, MAX_KEYS).into_iter();
        return scalars.map(|it| (it.keys.join("."), it.value)).collect();
    }
    let lines = document.text.lines().map(str::trim).take_while(|line| *line != "#---");
    let pairs = lines
        .filter(|line| !line.starts_with(['#', '!']))
        .filter_map(|line| line.split_once(['=', ':']));
    pairs.map(|(key, value)| (key.to_owned(), value.trim().to_owned())).collect()
}
