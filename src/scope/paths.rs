//! Says where a set of files lives, in few words.

use crate::link::{FileId, Program};
use crate::load::Role;
use std::collections::{BTreeMap, BTreeSet};

/// The files' paths, with `folder/*` for a folder all of whose source is among them.
pub fn condense(program: &Program, files: &BTreeSet<FileId>) -> Vec<String> {
    let path = |file: &FileId| program[*file].source.path.as_str();
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for file in files.iter().filter(|file| program[**file].source.role != Role::Test) {
        folders(path(file)).for_each(|folder| *counts.entry(folder).or_default() += 1);
    }
    counts
        .retain(|folder, count| *count > 1 && source_under(program, folder).nth(*count).is_none());
    let shortest = |file| match folders(path(file)).find(|folder| counts.contains_key(folder)) {
        Some(folder) => format!("{folder}*"),
        None => path(file).to_owned(),
    };
    files.iter().map(shortest).collect::<BTreeSet<String>>().into_iter().collect()
}

/// Outermost first, each with its closing `/`.
fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..=end])
}

fn source_under<'p>(program: &'p Program, folder: &'p str) -> impl Iterator<Item = &'p str> {
    let start = program.files.partition_point(|file| file.source.path.as_str() < folder);
    let inside = program
        .files
        .iter()
        .skip(start)
        .take_while(move |file| file.source.path.starts_with(folder));
    inside.filter(|file| file.source.role != Role::Test).map(|file| file.source.path.as_str())
}

/// The line on which a byte offset lies.
pub fn line_at(text: &str, offset: usize) -> u32 {
    text.as_bytes()[..offset].iter().filter(|byte| **byte == b'\n').count() as u32 + 1
}
