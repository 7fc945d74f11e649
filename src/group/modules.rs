//! Names the module that a file is in, for code that no feature claims.

use super::topic::{Basis, Topic, is_grab_bag, is_noise, subject_words, words_of};
use crate::link::paths::{file_name, folder_of};
use crate::link::{FileId, Program};
use crate::load::Role;
use rustc_hash::FxHashMap;

/// In files. A smaller app may well be one feature, in a folder of that name.
const LARGE_APP: usize = 30;

/// Folders of code that is not the product.
const ASIDES: &[&str] = &[
    "bench",
    "benches",
    "benchmarks",
    "demo",
    "demos",
    "doc",
    "docs",
    "example",
    "examples",
    "sandbox",
    "scripts",
    "tools",
    "migrations",
];

pub fn is_aside(path: &str) -> bool {
    path.split('/').any(|folder| ASIDES.contains(&folder))
}

/// `order.service` for `src/order.service.ts`.
pub fn file_stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The folders from a file's app down to it.
pub fn folders_within(program: &Program, file: FileId) -> impl DoubleEndedIterator<Item = &str> {
    let folder = folder_of(&program[file].source.path);
    let inside = folder.strip_prefix(&program.app_of(file).folder).unwrap_or(folder);
    inside.split('/').filter(|name| !name.is_empty())
}

pub struct Modules<'p> {
    program: &'p Program,
    /// How many production files an app has in a folder and below it.
    sizes: FxHashMap<(&'p str, &'p str), usize>,
    /// The words that most apps' names share, such as the product's.
    shared_words: Vec<String>,
    app_count: usize,
}

impl<'p> Modules<'p> {
    pub fn new(program: &'p Program) -> Self {
        let mut sizes = FxHashMap::default();
        for file in program.file_ids().filter(|file| program[*file].source.role == Role::Production)
        {
            let path = &program[file].source.path;
            let folders = path.match_indices('/').map(|(end, _)| &path[..end]).chain([""]);
            folders.for_each(|folder| {
                *sizes.entry((program.app_of(file).name.as_str(), folder)).or_default() += 1
            });
        }
        let apps: Vec<Vec<String>> = sizes
            .keys()
            .filter(|(_, folder)| folder.is_empty())
            .map(|(app, _)| words_of(app))
            .collect();
        let is_shared = |word: &&String| {
            let uses = apps.iter().filter(|name| name.contains(word)).count();
            uses > 1 && uses * 2 > apps.len()
        };
        let shared_words = apps.iter().flatten().filter(is_shared).cloned().collect();
        Modules { program, sizes, shared_words, app_count: apps.len() }
    }

    /// `order` for `shop-order-service` among `shop-kitchen-service` and others.
    pub fn short_app_name(&self, app: &str) -> Vec<String> {
        let mut words = words_of(app);
        let own: Vec<String> =
            words.iter().filter(|word| !self.shared_words.contains(word)).cloned().collect();
        if !own.is_empty() {
            words = own;
        }
        words.pop_if(|last| last == "service");
        if words.is_empty() { vec!["app".to_owned()] } else { words }
    }

    /// A package that only supports others is one module; elsewhere the first telling folder is.
    pub fn topic(&self, file: FileId, app_has_entries: bool) -> Topic {
        let app = self.program.app_of(file);
        let whole_app = || Topic::new(self.short_app_name(&app.name), Basis::Leftover);
        let is_minor = self.size(&app.name, "") * 2 < self.program.files.iter().len().min(400);
        let topic =
            match self.app_count > 1 && !app.folder.is_empty() && !app_has_entries && is_minor {
                true => whole_app(),
                false => self.inner_topic(file).or_else(whole_app),
            };
        topic.unwrap_or_else(|| Topic::fixed("shared", Basis::Leftover))
    }

    /// The folders around a file, the innermost first, without those that hold nearly the whole of
    /// a large app: its root package names no feature.
    pub fn folders_below_root(&self, file: FileId) -> Vec<&'p str> {
        let (app, path) = (self.program.app_of(file), &self.program[file].source.path);
        let whole = self.size(&app.name, "");
        let folders = path.rmatch_indices('/').map(|(end, _)| &path[..end]);
        let is_below = |folder: &&str| {
            let is_root = whole >= LARGE_APP && self.size(&app.name, folder) * 10 > whole * 9;
            folder.len() > app.folder.len() && !is_root
        };
        folders.take_while(is_below).map(file_name).collect()
    }

    fn size(&self, app: &str, folder: &str) -> usize {
        self.sizes.get(&(app, folder)).copied().unwrap_or(0)
    }

    fn inner_topic(&self, file: FileId) -> Option<Topic> {
        let (app, path) = (self.program.app_of(file), &self.program[file].source.path);
        for (end, _) in path.match_indices('/').filter(|(end, _)| *end > app.folder.len()) {
            let words = words_of(path[..end].rsplit('/').next()?);
            // A folder that holds most of the app is its root package.
            let is_root = self.size(&app.name, &path[..end]) * 3 > self.size(&app.name, "") * 2;
            if !is_root && !words.is_empty() && words.iter().all(|word| is_grab_bag(word)) {
                return Some(Topic::fixed("shared", Basis::Leftover));
            }
            if !is_root && !words.iter().all(|word| is_noise(word)) {
                return Topic::new(words, Basis::Leftover);
            }
        }
        let stem = file_stem(path);
        if words_of(stem).last().is_some_and(|last| last.ends_with("util") || is_grab_bag(last)) {
            return Some(Topic::fixed("shared", Basis::Leftover));
        }
        let mut words = subject_words(stem);
        if words.is_empty()
            && !matches!(stem, "index" | "lib" | "mod" | "main" | "app" | "__init__")
        {
            words = words_of(stem);
        }
        words.truncate(2);
        Topic::new(words, Basis::Leftover)
    }
}
