//! The part that a file plays, from its handlers, its folders, its name and its imports.

use super::uses::Use;
use crate::group::{file_stem, folders_within, is_export, key_words};
use crate::ir::DeclKind;
use crate::link::paths::folder_of;
use crate::link::{File, FileId};
use crate::load;
use crate::scope::infrastructure::{self, STORES};
use crate::scope::project::is_entry_file;
use crate::scope::slices::{Slices, handler_file};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Takes requests in.
    Delivery,
    View,
    UseCase,
    /// Interfaces that the outside implements or calls.
    Port,
    Entity,
    /// Talks to databases and other systems.
    Storage,
    /// Starts the program and puts its parts together.
    Wiring,
}

const NAMES: [(Role, &str); 7] = [
    (
        Role::Delivery,
        "controller handler route router resolver endpoint presentation middleware rest \
         delivery transport",
    ),
    (Role::View, "view template component page ui presenter screen"),
    (Role::UseCase, "service usecase case interactor command query business"),
    (Role::Port, "port"),
    (Role::Entity, "domain entity model aggregate"),
    (
        Role::Storage,
        "adapter repository repo dao mapper persistence storage store database db \
         infrastructure infra gateway crud data",
    ),
    (Role::Wiring, "cmd bootstrap framework driver wiring"),
];

/// As often the name of a whole program as of a layer, so they count last.
const VAGUE_NAMES: [(Role, &str); 2] =
    [(Role::UseCase, "app application"), (Role::Delivery, "web http")];

fn named(table: &[(Role, &str)], name: &str) -> Option<Role> {
    let word = key_words(name).into_iter().rfind(|word| word != "impl")?;
    table
        .iter()
        .find(|(_, words)| words.split(' ').any(|known| known == word))
        .map(|(role, _)| *role)
}

/// For each file; tests have none. Under `interfaces_are_ports`, so are the core's interface files.
pub fn find(slices: &Slices, uses: &[Vec<Use>], interfaces_are_ports: bool) -> Vec<Option<Role>> {
    let program = slices.program;
    let served = slices.subject.entries.entries.iter().filter(|entry| !is_export(entry));
    let handlers: FxHashSet<FileId> = served.map(handler_file).collect();
    let handler_folders: FxHashSet<&str> =
        handlers.iter().map(|file| folder_of(slices.path(*file))).collect();
    let role = |id: FileId| {
        let (file, path) = (&program[id], slices.path(id));
        if is_entry_file(file, &program.app_of(id).folder) {
            return Some(Role::Wiring);
        }
        // A feature may be called `delivery` or `templates`.
        let feature = slices.of_file(id).map_or("", |at| slices.all[at].unit.key.as_str());
        let is_layer = |name: &&str| key_words(name).join("-") != feature;
        let folder = |table: &[(Role, &str)]| {
            folders_within(program, id).rev().filter(is_layer).find_map(|name| named(table, name))
        };
        let stored = || {
            infrastructure::of_file(file)
                .any(|system| STORES.contains(&system))
                .then_some(Role::Storage)
        };
        let by_name = folder(&NAMES)
            .or_else(|| named(&NAMES, Some(file_stem(path)).filter(is_layer)?))
            .or_else(stored)
            .or_else(|| folder(&VAGUE_NAMES));
        match by_name {
            Some(Role::UseCase | Role::Entity)
                if interfaces_are_ports && has_only_interfaces(file) =>
            {
                Some(Role::Port)
            }
            // A service that also listens for events is still a service.
            Some(core @ (Role::UseCase | Role::Entity)) if folder(&NAMES).is_some() => Some(core),
            _ if handlers.contains(&id) => Some(Role::Delivery),
            Some(Role::Port | Role::View) if handler_folders.contains(folder_of(path)) => {
                Some(Role::Delivery)
            }
            // Generated from an API description.
            None if file.source.role == load::Role::Generated => Some(Role::Delivery),
            other => other,
        }
    };
    let mut roles: Vec<Option<Role>> =
        program.file_ids().map(|file| role(file).filter(|_| !slices.is_test(file))).collect();
    mark_composition_roots(slices, uses, &mut roles);
    roles
}

fn has_only_interfaces(file: &File) -> bool {
    let mut decls = file.facts.decls.iter();
    decls.clone().any(|decl| decl.kind == DeclKind::Interface)
        && decls.all(|decl| !decl.kind.is_callable() || decl.body.is_none())
}

/// A folder that only the program's start uses, and that no request runs through, is wiring too.
fn mark_composition_roots(slices: &Slices, uses: &[Vec<Use>], roles: &mut [Option<Role>]) {
    let folder = |file: FileId| folder_of(slices.path(file));
    let mut is_root: FxHashMap<&str, bool> = FxHashMap::default();
    for file in slices.program.file_ids() {
        for used in uses[file.index()].iter().filter(|used| folder(used.file) != folder(file)) {
            *is_root.entry(folder(used.file)).or_insert(true) &=
                roles[file.index()] == Some(Role::Wiring);
        }
    }
    let has_requests = slices.all.iter().any(|slice| slice.unit.is_feature);
    for file in slices
        .program
        .file_ids()
        .filter(|file| has_requests && is_root.get(folder(*file)) == Some(&true))
    {
        if roles[file.index()] == Some(Role::UseCase)
            && slices.subject.units.reach(file).units().is_empty()
        {
            roles[file.index()] = Some(Role::Wiring);
        }
    }
}
