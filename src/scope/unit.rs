//! Puts together what the report says of one unit.

use super::relations::Relations;
use super::report::{Confidence, Export, Inventory, Route, TestFile, Unit};
use super::slices::{Slice, Slices, handler_file};
use super::{evidence, paths, technical, unit_id, value};
use crate::entry::{Entry, Trigger};
use crate::group::Basis;
use crate::ir::{Decl, DeclKind};
use crate::link::File;
use crate::words::ranked;

pub fn describe(slices: &Slices, at: usize, relations: &Relations) -> Unit {
    let slice = &slices.all[at];
    let evidence = evidence::find(slices, at, relations);
    let (strength, confidence) = match evidence.len() {
        0 | 1 => ("weak", Confidence::Low),
        2 => ("moderate", Confidence::Medium),
        _ => ("strong", Confidence::High),
    };
    let inventory = inventory(slices, slice);
    let (description, value_profile) = value::describe(slices, slice, &inventory.public_exports);
    let related_files = paths::condense(slices.program, &slice.files);
    let is_pool = slice.unit.is_feature && slice.unit.basis == Basis::Leftover;
    Unit {
        id: unit_id(at),
        name: slice.name.clone(),
        capability: slice.unit.name.clone(),
        app: slice.unit.app.clone(),
        description,
        confidence: if is_pool { lowered(confidence) } else { confidence },
        triangulation_strength: strength,
        source_count: evidence.len(),
        evidence,
        entry_points: value::addresses(slice),
        home: home(slices, slice, &related_files),
        related_files,
        dependencies: Vec::new(),
        dependency_names: Vec::new(),
        value_profile,
        technical_profile: technical::describe(slices, slice, &inventory.public_exports),
        operations: match slice.entries.len() + slice.pages.len() {
            0 => inventory.public_exports.len(),
            count => count,
        },
        has_only_exports: slice.entries.is_empty() && slice.pages.is_empty(),
        is_example: slices.is_example(slice),
        unit_inventory: inventory,
        layers: None,
    }
}

pub fn lowered(confidence: Confidence) -> Confidence {
    if confidence == Confidence::High { Confidence::Medium } else { Confidence::Low }
}

/// The entry of `related` that holds the most handlers.
fn home(slices: &Slices, slice: &Slice, related: &[String]) -> String {
    let busiest = ranked(slice.entries.iter().map(|entry| handler_file(entry)))
        .first()
        .or(slice.files.first())
        .map_or("", |file| slices.path(*file));
    let covers = |pattern: &&String| {
        pattern.strip_suffix('*').is_some_and(|folder| busiest.starts_with(folder))
    };
    related.iter().find(covers).map_or(busiest, |folder| folder.trim_end_matches('*')).to_owned()
}

fn inventory(slices: &Slices, slice: &Slice) -> Inventory {
    let route = |entry: &&Entry| {
        let Trigger::Route { method, path, .. } = &entry.trigger else { return None };
        Some(Route {
            method: method.clone(),
            path: path.clone(),
            handler: entry.handler_name.clone(),
            middleware: entry.middleware.iter().map(|middleware| middleware.name.clone()).collect(),
            file: format!("{}:{}", slices.path(entry.file), entry.line),
        })
    };
    Inventory {
        routes: slice.entries.iter().filter_map(route).collect(),
        test_files: slice
            .tests
            .iter()
            .map(|file| TestFile { path: slices.path(*file).to_owned(), exists: true })
            .collect(),
        public_exports: slice
            .files
            .iter()
            .flat_map(|file| exports(&slices.program[*file]))
            .collect(),
    }
}

/// The exported names at the top of a file.
pub fn exports(file: &File) -> impl Iterator<Item = Export> {
    let is_top = |decl: &Decl| {
        decl.parent.is_some_and(|parent| {
            matches!(file.facts[parent].kind, DeclKind::Module | DeclKind::Namespace)
        })
    };
    file.facts
        .decls
        .iter()
        .filter(move |decl| decl.flags.is_exported && !decl.flags.is_test && is_top(decl))
        .filter_map(|decl| {
            let kind = match decl.kind {
                DeclKind::Class => "class",
                DeclKind::Interface => "interface",
                DeclKind::Enum => "enum",
                DeclKind::Alias => "type",
                DeclKind::Function => "function",
                DeclKind::Variable if decl.flags.is_constant => "const",
                DeclKind::Variable => "variable",
                _ => return None,
            };
            Some(Export { name: decl.name.to_string(), kind, file: file.source.path.clone() })
        })
}
