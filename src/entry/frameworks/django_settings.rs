//! The settings of the Django project that a file belongs to.

use super::imports::production_files;
use crate::entry::eval::{Evaluator, Held, Value};
use crate::entry::handler::subtree;
use crate::entry::path::DEFAULT;
use crate::ir::{DeclId, DeclKind, Language, NodeId, NodeKind};
use crate::link::paths::{closeness, folder_of};
use crate::link::{DeclRef, FileId, Meaning, Program};
use rustc_hash::FxHashMap;

const VARIABLE: &str = "DJANGO_SETTINGS_MODULE";

/// What has been looked up so far, since every view asks.
#[derive(Default)]
pub struct Known {
    projects: Option<Vec<Project>>,
    variables: FxHashMap<String, Vec<DeclRef>>,
}

impl Known {
    fn variables(&mut self, program: &Program, name: &str) -> Vec<DeclRef> {
        self.variables.entry(name.to_owned()).or_insert_with(|| variables(program, name)).clone()
    }
}

#[derive(Clone, Copy)]
struct Project {
    /// The `manage.py` or `wsgi.py` that names the settings.
    launcher: FileId,
    settings: FileId,
}

fn python_files(program: &Program) -> impl Iterator<Item = FileId> {
    production_files(program).filter(|file| program[*file].source.language == Language::Python)
}

/// Each top-level variable of this name, and each such attribute of a top-level class.
pub fn variables(program: &Program, name: &str) -> Vec<DeclRef> {
    let named = |file: FileId| {
        let facts = &program[file].facts;
        let top = facts[DeclId::MODULE].children.iter();
        let classes = top.clone().filter(|it| facts[**it].kind == DeclKind::Class);
        let mut all = top.chain(classes.flat_map(|it| &facts[*it].children));
        all.find(|it| facts[**it].name == name).map(|it| file.decl(*it))
    };
    python_files(program).filter_map(named).collect()
}

fn projects(program: &Program) -> Vec<Project> {
    let project = |launcher: FileId| {
        let facts = &program[launcher].facts;
        let text = |node: NodeId| {
            if let NodeKind::Text(text) = &facts[node].kind { Some(text) } else { None }
        };
        let texts = |node| subtree(facts, [node]).into_iter().filter_map(text);
        let statements = facts
            .node_ids()
            .filter(|it| matches!(facts[*it].kind, NodeKind::Call(_) | NodeKind::Assign { .. }));
        let mut names =
            statements.filter(|it| texts(*it).any(|it| it.as_str() == VARIABLE)).flat_map(texts);
        names.find_map(|name| match program.module_named(launcher.decl(DeclId::MODULE), name) {
            Meaning::Module(module) => {
                Some(Project { launcher, settings: program.files_of(module).next()? })
            }
            _ => None,
        })
    };
    python_files(program)
        .filter(|it| program[*it].source.text.contains(VARIABLE))
        .filter_map(project)
        .collect()
}

/// A setting of the project that `near` belongs to.
pub fn setting(ev: &mut Evaluator, name: &str, near: FileId) -> Option<Held> {
    let program = ev.program;
    let path = |file: FileId| program[file].source.path.as_str();
    let is_own = |file: FileId| {
        ev.companions.runs_with(near, file)
            || path(near).starts_with(folder_of(path(file))) && path(file).ends_with("manage.py")
    };
    let projects = ev.django.projects.get_or_insert_with(|| projects(program)).iter().copied();
    let rank = |it: &Project| {
        let is_above = path(near).starts_with(folder_of(path(it.launcher)));
        (
            is_above && path(it.launcher).ends_with("manage.py"),
            closeness(path(it.launcher), path(near)),
        )
    };
    let project = projects.rev().filter(|it| is_own(it.launcher)).max_by_key(rank);
    let variable = match project
        .map(|it| (it, program.lookup(it.settings.decl(DeclId::MODULE), name)))
    {
        Some((_, Meaning::Decl(variable))) => variable,
        // The module may gather its parts at run time, or keep them in a class.
        Some((project, _)) => {
            let own = path(project.settings);
            let package = own.strip_suffix("__init__.py").unwrap_or(own);
            ev.django
                .variables(program, name)
                .into_iter()
                .find(|it| path(it.file).starts_with(package))?
        }
        None => {
            let own =
                ev.django.variables(program, name).into_iter().rev().filter(|it| is_own(it.file));
            own.max_by_key(|it| closeness(path(it.file), path(near)))?
        }
    };
    // It may add to what it has imported.
    project.into_iter().for_each(|it| ev.run_module(it.settings));
    let site = variable.file.node(program[variable].body?);
    Some(ev.value_of(&Meaning::Decl(variable)).at(site))
}

/// One key of the setting `REST_FRAMEWORK`.
pub fn rest_framework(ev: &mut Evaluator, key: &str, near: FileId) -> Option<Held> {
    let settings = setting(ev, "REST_FRAMEWORK", near)?;
    ev.property(&settings.value, key)
}

/// What the settings give `django.conf.settings.NAME`, if that is plain text.
pub fn text(ev: &mut Evaluator, path: &str, near: FileId) -> Option<String> {
    let held = setting(ev, path.strip_prefix("django.conf.settings.")?, near)?;
    Some(format!("{}{DEFAULT}", ev.text_in(&held)?))
}

/// What a dotted path in the settings names, and the last part of that path.
pub fn imported(ev: &mut Evaluator, held: &Held) -> Option<(Value, String)> {
    let dotted = ev.text_in(held)?;
    let value = super::django::named(ev, &dotted, held.site.file);
    let name = dotted.rsplit('.').next()?.to_owned();
    Some((value.unwrap_or(Value::External(dotted.into())), name))
}
