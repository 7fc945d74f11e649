//! The independent kinds of evidence that agree on a unit's boundary.

use super::relations::Relations;
use super::report::Evidence;
use super::slices::{Slice, Slices};
use crate::group::{Basis, file_stem, is_export, key_words};
use crate::link::FileId;
use crate::link::paths::folder_of;

type Citation = Option<(String, u32)>;

/// One citation of each kind that there is.
pub fn find(slices: &Slices, at: usize, relations: &Relations) -> Vec<Evidence> {
    let slice = &slices.all[at];
    let cite = |file: FileId, line: u32| (slices.path(file).to_owned(), line);
    let entry = slice
        .entries
        .iter()
        .find(|entry| !is_export(entry))
        .map(|entry| cite(entry.file, entry.line));
    let page = || slice.pages.first().map(|page| (page.file.clone(), page.line));
    let kinds = [
        ("routes", entry.or_else(page)),
        ("folders", named_file(slices, slice).map(|file| cite(file, 1))),
        ("call graph", relations.inner_calls.get(&at).map(|(file, line)| cite(*file, *line))),
        ("entities", entity(slices, slice)),
        (
            "tests",
            slice
                .tests
                .iter()
                .min_by_key(|file| {
                    (!names(slice, file_stem(slices.path(**file))), slices.path(**file).len())
                })
                .map(|file| cite(*file, 1)),
        ),
        ("docs", docs(slices, slice)),
        ("configuration", configuration(slices, slice)),
    ];
    let cited = |(source, citation): (&'static str, Citation)| {
        citation.map(|(file, line)| Evidence { source, file, line })
    };
    let mut evidence: Vec<Evidence> = kinds.into_iter().filter_map(cited).collect();
    if evidence.is_empty() {
        evidence
            .extend(slice.files.first().and_then(|file| cited(("folders", Some(cite(*file, 1))))));
    }
    evidence
}

/// Whether `text` has the unit's words, together.
fn names(slice: &Slice, text: &str) -> bool {
    format!("-{}-", key_words(text).join("-")).contains(&format!("-{}-", slice.unit.key))
}

fn named_file(slices: &Slices, slice: &Slice) -> Option<FileId> {
    let is_named = |path: &str| names(slice, file_stem(path)) || names(slice, folder_of(path));
    let named = slice.files.iter().copied().filter(|file| is_named(slices.path(*file)));
    named.min_by_key(|file| file_stem(slices.path(*file)).len())
}

/// The declaration of an entity that its operations work on, in its own files.
fn entity(slices: &Slices, slice: &Slice) -> Citation {
    slice.entities.iter().take(3).find_map(|entity| {
        slice.files.iter().find_map(|file| {
            let decl = slices.program[*file]
                .facts
                .decls
                .iter()
                .find(|decl| decl.kind.is_type() && decl.name == *entity)?;
            Some((slices.path(*file).to_owned(), decl.line))
        })
    })
}

/// An API tag, or a heading, list item or table row of a README that names it.
fn docs(slices: &Slices, slice: &Slice) -> Citation {
    let tagged = slice
        .entries
        .iter()
        .find_map(|entry| entry.handler)
        .filter(|_| slice.unit.basis == Basis::Tag);
    let stem = slice.unit.key.split('-').next().unwrap_or("").trim_end_matches('y');
    let app = slices
        .program
        .apps
        .iter()
        .find(|app| app.name == slice.unit.app)
        .map_or("", |app| &app.folder);
    let readmes = slices.program.documents.iter().filter(|document| {
        file_stem(&document.path).eq_ignore_ascii_case("readme")
            && ["", app].contains(&folder_of(&document.path))
    });
    let mut mentions = readmes.flat_map(|readme| {
        (1..).zip(readme.text.lines()).map(move |(number, line)| (readme, number, line))
    });
    let mention = mentions.find(|(_, _, line)| {
        let prose = line.trim_start().split("http").next().unwrap_or("");
        prose.starts_with(['#', '-', '*', '|'])
            && prose.to_ascii_lowercase().contains(stem)
            && names(slice, prose)
    });
    let in_readme = mention.map(|(readme, number, _)| (readme.path.clone(), number));
    in_readme.or_else(|| {
        tagged.map(|handler| (slices.path(handler.file).to_owned(), slices.program[handler].line))
    })
}

/// `specmine.toml`, a feature flag with its name, or a manifest of its own.
fn configuration(slices: &Slices, slice: &Slice) -> Citation {
    if slice.unit.basis == Basis::Configured {
        return Some((crate::config::FILE_NAME.to_owned(), 1));
    }
    let flag = slice.flags.iter().find(|flag| names(slice, &flag.name));
    flag.map(|flag| (flag.file.clone(), flag.line)).or_else(|| {
        let app = slices.program.apps.iter().find(|app| {
            app.name == slice.unit.app && !app.folder.is_empty() && names(slice, &app.name)
        })?;
        let is_own = |path: &str| {
            folder_of(path) == app.folder && crate::load::is_manifest(&path[app.folder.len() + 1..])
        };
        slices
            .program
            .documents
            .iter()
            .find(|document| is_own(&document.path))
            .map(|manifest| (manifest.path.clone(), 1))
    })
}
