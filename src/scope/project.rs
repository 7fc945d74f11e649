//! Detects the project: its apps, their languages, frameworks and entry files.

use super::report::{App, Project};
use super::{Subject, flags, infrastructure, pages};
use crate::group::{file_stem, is_export};
use crate::ir::{DeclKind, Language};
use crate::link::paths::folder_of;
use crate::link::{self, File, FileId};
use crate::load::{Role, is_manifest};
use crate::words::ranked;

/// Frameworks that declare no routes for us to find, by the dependency that brings them.
const BY_DEPENDENCY: [(&str, &str); 9] = [
    ("next", "nextjs"),
    ("react", "react"),
    ("react-router", "react-router"),
    ("react-router-dom", "react-router"),
    ("vue", "vue"),
    ("svelte", "svelte"),
    ("@angular/core", "angular"),
    ("django", "django"),
    ("yew", "yew"),
];

pub fn detect(subject: Subject) -> Project {
    let program = subject.program;
    let mut files: std::collections::BTreeMap<&str, Vec<FileId>> = Default::default();
    for file in program.file_ids().filter(|file| program[*file].source.role != Role::Test) {
        files.entry(&program.app_of(file).folder).or_default().push(file);
    }
    let describe = |app: &link::App| Some(describe(subject, app, files.get(app.folder.as_str())?));
    Project {
        name: program.apps[0].name.clone(),
        apps: program.apps.iter().filter_map(describe).collect(),
        infrastructure: infrastructure::of_project(program),
        feature_flags: flags::find(program),
        pages: pages::find(program),
    }
}

fn describe(subject: Subject, app: &link::App, files: &[FileId]) -> App {
    let program = subject.program;
    let served =
        subject.entries.entries.iter().filter(|entry| entry.app == app.name && !is_export(entry));
    let mut frameworks = ranked(served.map(|entry| entry.framework.clone()));
    for (dependency, framework) in BY_DEPENDENCY {
        let is_used = app.dependencies.iter().any(|used| used.eq_ignore_ascii_case(dependency));
        if is_used
            && !frameworks.iter().any(|known| known.starts_with(dependency) || known == framework)
        {
            frameworks.push(framework.to_owned());
        }
    }
    let is_own = |path: &&String| {
        folder_of(path) == app.folder
            && is_manifest(path.rsplit('/').next().unwrap_or(path))
            && !path.contains("config")
    };
    let sources = || files.iter().map(|file| &program[*file]);
    App {
        name: app.name.clone(),
        folder: app.folder.clone(),
        manifests: program
            .documents
            .iter()
            .map(|document| &document.path)
            .filter(is_own)
            .cloned()
            .collect(),
        languages: ranked(sources().map(language_name)),
        frameworks,
        entry_files: sources()
            .filter(|file| is_entry_file(file, &app.folder))
            .map(|file| file.source.path.clone())
            .collect(),
        source_files: files.len(),
    }
}

fn language_name(file: &File) -> &'static str {
    match file.source.language {
        Language::TypeScript if file.source.path.trim_end_matches('x').ends_with("js") => {
            "JavaScript"
        }
        Language::TypeScript => "TypeScript",
        Language::Python => "Python",
        Language::Go => "Go",
        Language::Java => "Java",
        Language::Rust => "Rust",
    }
}

/// Whether a program starts here.
pub fn is_entry_file(file: &File, app_folder: &str) -> bool {
    let path = &file.source.path;
    let stem = file_stem(path);
    let folder = folder_of(path).strip_prefix(app_folder).unwrap_or("").trim_start_matches('/');
    match file.source.language {
        Language::Python => {
            matches!(stem, "__main__" | "manage" | "wsgi" | "asgi")
                || matches!(stem, "main" | "app") && folder.matches('/').count() < 2
        }
        Language::TypeScript => {
            matches!(stem, "main" | "server" | "app" | "index" | "cli")
                && matches!(folder, "" | "src" | "bin")
        }
        Language::Go | Language::Java | Language::Rust => {
            let is_main = |decl: &crate::ir::Decl| {
                decl.name == "main"
                    && !decl.flags.is_test
                    && (decl.kind == DeclKind::Function || decl.flags.is_static)
            };
            stem != "build" && file.facts.decls.iter().any(is_main)
        }
    }
}
