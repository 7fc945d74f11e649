//! Which modules of a repository run in one process, and so share settings and error handlers.

use crate::ir::{DeclId, Imported, Language};
use crate::link::{App, FileId, Program};
use crate::load::Role;
use rustc_hash::FxHashMap;

/// For the folder of each app, the apps that run with it, nearest first.
pub struct Companions<'p> {
    program: &'p Program,
    of_folder: FxHashMap<&'p str, Vec<&'p App>>,
}

impl<'p> Companions<'p> {
    /// A module runs with those that it depends on. A library also runs with whatever all the
    /// programs that use it have in common.
    pub fn new(program: &'p Program) -> Self {
        let mut of_folder: FxHashMap<_, _> = program
            .apps
            .iter()
            .map(|app| (app.folder.as_str(), program.apps_used_by(app)))
            .collect();
        for (user, used) in imported_modules(program) {
            let Some(own) = of_folder.get_mut(user.folder.as_str()) else { continue };
            own.extend((!has(own, used)).then_some(used));
        }
        let mut started: Vec<_> = program
            .file_ids()
            .filter(|file| starts_program(program, *file))
            .map(|file| program.app_of(file).folder.as_str())
            .collect();
        started.sort_unstable();
        started.dedup();
        let programs: Vec<_> = started.iter().map(|folder| of_folder[folder].clone()).collect();
        for library in program.apps.iter().filter(|app| !started.contains(&app.folder.as_str())) {
            let mut users = programs.iter().filter(|used| has(used, library));
            let (Some(first), Some(own)) =
                (users.next(), of_folder.get_mut(library.folder.as_str()))
            else {
                continue;
            };
            let shared = first
                .iter()
                .filter(|app| !has(own, app) && users.clone().all(|used| has(used, app)));
            let shared: Vec<_> = shared.copied().collect();
            own.extend(shared);
        }
        Companions { program, of_folder }
    }

    pub fn of(&self, file: FileId) -> &[&'p App] {
        &self.of_folder[self.program.app_of(file).folder.as_str()]
    }

    /// How many modules away `other` is, if it runs with `file` at all.
    pub fn distance(&self, file: FileId, other: FileId) -> Option<usize> {
        self.of(file).iter().position(|app| app.folder == self.program.app_of(other).folder)
    }

    pub fn runs_with(&self, file: FileId, other: FileId) -> bool {
        self.distance(file, other).is_some()
    }
}

/// Each Java module, and another whose classes it imports. A build script may list what a module
/// depends on in ways that only running it would show.
fn imported_modules(program: &Program) -> Vec<(&App, &App)> {
    let is_java = |file: &FileId| {
        let source = &program[*file].source;
        source.language == Language::Java && source.role == Role::Production
    };
    let files: Vec<FileId> = program.file_ids().filter(is_java).collect();
    let mut homes: FxHashMap<(&str, &str), Vec<&App>> = FxHashMap::default();
    for &file in &files {
        let name = program[file].source.path.rsplit('/').next().unwrap_or_default();
        let package = program[file].facts.package.as_deref().unwrap_or_default();
        homes
            .entry((package, name.trim_end_matches(".java")))
            .or_default()
            .push(program.app_of(file));
    }
    let mut pairs = Vec::new();
    for file in files {
        for import in &program[file].facts.imports {
            if let Imported::Named(class) = &import.item
                && let Some([home]) = homes.get(&(&*import.module, &**class)).map(Vec::as_slice)
            {
                pairs.push((program.app_of(file), *home));
            }
        }
    }
    pairs
}

fn has(apps: &[&App], app: &App) -> bool {
    apps.iter().any(|it| it.folder == app.folder)
}

fn starts_program(program: &Program, file: FileId) -> bool {
    let facts = &program[file].facts;
    let is_main = |decl: DeclId| {
        facts[decl].name == "main"
            && facts[decl].flags.is_static
            && !program.is_test(file.decl(decl))
    };
    match program[file].source.language {
        Language::Java => facts.decl_ids().any(is_main),
        _ => program[file].source.path.ends_with("manage.py"),
    }
}
