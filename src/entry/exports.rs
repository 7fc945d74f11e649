//! What stands for the entry points of an app that has none: a library's exports, or `main`.

use super::EntryKind;
use super::eval::Evaluator;
use super::frameworks::imports::{has_modifier, imported, methods};
use super::others::Other;
use crate::ir::{DeclId, DeclKind, Imported, Language};
use crate::link::{App, DeclRef, FileId, Meaning, Program};
use crate::load::Role;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};

const FRONT_ENDS: [&str; 9] =
    ["react", "react-dom", "vue", "svelte", "@angular/core", "solid-js", "preact", "yew", "leptos"];
/// Folders whose code is no part of what a package offers.
const NOT_PUBLIC: [&str; 12] = [
    "internal",
    "examples",
    "example",
    "docs",
    "scripts",
    "tools",
    "benches",
    "benchmarks",
    "bin",
    "cmd",
    "migrations",
    "static",
];
/// Methods that a language or its conventions ask of every class.
const BOILERPLATE: [&str; 9] =
    ["toString", "equals", "hashCode", "compareTo", "String", "Error", "fmt", "clone", "toJSON"];

pub fn add(ev: &mut Evaluator) {
    let program = ev.program;
    let served: FxHashSet<_> =
        ev.entries.iter().map(|it| &program.app_of(it.file).folder).collect();
    let mut apps: BTreeMap<_, Vec<FileId>> = BTreeMap::new();
    for file in program.file_ids().filter(|file| program[*file].source.role == Role::Production) {
        let folder = &program.app_of(file).folder;
        if !served.contains(folder) {
            apps.entry(folder).or_default().push(file);
        }
    }
    for files in apps.into_values() {
        let app = program.app_of(files[0]);
        if app.dependencies.iter().any(|name| FRONT_ENDS.contains(&name.as_str())) {
            continue;
        }
        let main = files
            .iter()
            .filter(|it| !is_aside(program, **it, &["cmd", "bin"]))
            .find_map(|it| main_in(program, *it));
        match main {
            Some(handler) if served.is_empty() && !has_library_root(program, app, &files) => {
                let other = Other {
                    kind: EntryKind::Cli,
                    name: &app.name,
                    framework: "main",
                    handler,
                    site: None,
                };
                ev.add_other(other, Vec::new());
            }
            // Beside a service, a package is a library only if it says so and the service leaves it
            // alone.
            _ if served.is_empty() || is_published(program, app, &files) => {
                let exports = exports(program, app, &files);
                let is_used = |it: &DeclRef| {
                    program.callers(*it).any(|by| served.contains(&program.app_of(by.file).folder))
                };
                if !exports.iter().any(is_used) {
                    exports.into_iter().for_each(|handler| add_export(ev, handler));
                }
            }
            _ => {}
        }
    }
}

fn add_export(ev: &mut Evaluator, handler: DeclRef) {
    let name = ev.handler_name(Some(handler), &ev.program.app_of(handler.file).name);
    let other =
        Other { kind: EntryKind::Export, name: &name, framework: "exports", handler, site: None };
    ev.add_other(other, Vec::new());
}

fn path_in_app(program: &Program, file: FileId) -> &str {
    program[file].source.path[program.app_of(file).folder.len()..].trim_start_matches('/')
}

fn is_aside(program: &Program, file: FileId, allowed: &[&str]) -> bool {
    let folders = path_in_app(program, file).split('/').rev().skip(1);
    let is_java = program[file].source.language == Language::Java;
    // A Java package may well be `com.example`.
    folders
        .filter(|it| !allowed.contains(it))
        .any(|it| if is_java { it == "internal" } else { NOT_PUBLIC.contains(&it) })
}

fn main_in(program: &Program, file: FileId) -> Option<DeclRef> {
    let mut decls = program[file].facts.decl_ids().map(|it| file.decl(it));
    decls.find(|it| {
        program[*it].name == "main" && program[*it].kind.is_callable() && !program.is_test(*it)
    })
}

/// Whether the app has a face for others to import, besides any `main`.
fn has_library_root(program: &Program, app: &App, files: &[FileId]) -> bool {
    let is_root = |file: &FileId| match program[*file].source.language {
        Language::Rust => path_in_app(program, *file) == "src/lib.rs",
        Language::Go => {
            !path_in_app(program, *file).contains('/')
                && program[*file].facts.package.as_deref() != Some("main")
        }
        _ => false,
    };
    files.iter().any(is_root) || !faces(program, app, files).is_empty()
}

fn is_published(program: &Program, app: &App, files: &[FileId]) -> bool {
    let manifest = program.documents.iter().find(|it| {
        it.path
            .strip_prefix(&app.folder)
            .is_some_and(|name| name.trim_start_matches('/') == "package.json")
    });
    let manifest = manifest.and_then(|it| serde_json::from_str::<serde_json::Value>(&it.text).ok());
    let is_offered = |it: &serde_json::Value| {
        it["private"] != true && (it.get("exports").is_some() || it.get("types").is_some())
    };
    let is_example = app.folder.split('/').any(|folder| NOT_PUBLIC.contains(&folder));
    manifest.as_ref().is_some_and(is_offered)
        && !is_example
        && has_library_root(program, app, files)
}

/// What a script package's index file, or a Python package's `__init__.py`, passes on.
fn faces(program: &Program, app: &App, files: &[FileId]) -> Vec<DeclRef> {
    let is_face = |file: &&FileId| {
        let path = path_in_app(program, **file);
        let path = path.strip_prefix("src/").or(path.strip_prefix("lib/")).unwrap_or(path);
        let is_package = path.split_once('/').is_some_and(|(_, name)| name == "__init__.py");
        !is_aside(program, **file, &[]) && (is_package || path.starts_with("index."))
    };
    let mut decls = Vec::new();
    let mut queue: Vec<FileId> = files.iter().filter(is_face).copied().collect();
    let mut seen: FxHashSet<_> = queue.iter().copied().collect();
    while let Some(file) = queue.pop() {
        let (facts, module) = (&program[file].facts, file.decl(DeclId::MODULE));
        let is_python = program[file].source.language == Language::Python;
        decls.extend(
            facts[DeclId::MODULE]
                .children
                .iter()
                .map(|it| file.decl(*it))
                .filter(|it| program[*it].flags.is_exported),
        );
        let passed_on = facts.imports.iter().filter(|it| it.is_reexport || is_python);
        let own = facts.exports.iter().map(|it| program.lookup(module, &it.local));
        let imported = passed_on
            .map(|it| (imported(program, file, it), it.item == Imported::All || !is_python));
        for (meaning, is_whole) in own.map(|it| (it, true)).chain(imported) {
            match meaning {
                Meaning::Decl(decl) => decls.push(decl),
                Meaning::Module(all) if is_whole => {
                    queue.extend(program.files_of(all).filter(|it| seen.insert(*it)))
                }
                _ => {}
            }
        }
    }
    decls.retain(|it| {
        program.app_of(it.file).folder == app.folder
            && (program[*it].kind.is_callable() || program[*it].kind.is_type())
    });
    decls
}

fn exports(program: &Program, app: &App, files: &[FileId]) -> BTreeSet<DeclRef> {
    let mut decls = faces(program, app, files);
    if decls.is_empty() {
        let public = files
            .iter()
            .filter(|file| !is_aside(program, **file, &[]) && !is_private_file(program, **file));
        let all =
            public.flat_map(|file| program[*file].facts.decl_ids().map(move |it| file.decl(it)));
        decls.extend(
            all.filter(|it| program[*it].flags.is_exported && program.class_of(*it).is_none()),
        );
    }
    let functions = |decl: DeclRef| -> Vec<DeclRef> {
        match program[decl].kind {
            DeclKind::Function => vec![decl],
            DeclKind::Class | DeclKind::Enum => {
                methods(program, decl).filter(|it| is_public(program, *it)).collect()
            }
            _ => Vec::new(),
        }
    };
    decls.into_iter().flat_map(functions).filter(|it| is_operation(program, *it)).collect()
}

fn is_public(program: &Program, method: DeclRef) -> bool {
    match program[method.file].source.language {
        Language::TypeScript => {
            !program[method].name.starts_with('#')
                && !has_modifier(program, method, &["private", "protected"])
        }
        _ => program[method].flags.is_exported,
    }
}

fn is_private_file(program: &Program, file: FileId) -> bool {
    let name = program[file].source.path.rsplit('/').next().unwrap_or("");
    program[file].facts.package.as_deref() == Some("main")
        || name.contains(".config.")
        || name == "setup.py"
}

/// Not a component, a hook, an accessor or boilerplate.
fn is_operation(program: &Program, function: DeclRef) -> bool {
    let (declared, path) = (&program[function], &program[function.file].source.path);
    let has_prefix = |prefix: &str| {
        declared.name.strip_prefix(prefix).is_some_and(|it| it.starts_with(char::is_uppercase))
    };
    let is_short = declared.end_line.saturating_sub(declared.line) <= 2;
    let is_accessor = declared.flags.is_property
        || (is_short
            && declared.kind == DeclKind::Method
            && ["get", "set", "is", "Get", "Set"].into_iter().any(has_prefix));
    let is_view = path.ends_with(".tsx") || path.ends_with(".jsx") || has_prefix("use");
    declared.body.is_some()
        && !(is_view || is_accessor || declared.name.starts_with('_') || program.is_test(function))
        && !BOILERPLATE.contains(&declared.name.as_str())
}
