//! The source lines that the report shows, each held once however often it is cited.

use crate::analysis::Codebase;
use crate::explain::Lines;
use crate::model::{Evidence, EvidenceKind};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::collections::BTreeMap;

/// The lines shown on each side of a cited statement.
const CONTEXT: u32 = 2;

#[derive(Serialize)]
pub struct File {
    path: String,
    lines: BTreeMap<u32, String>,
}

#[derive(Serialize)]
pub struct Citation {
    /// A position in `Sources::files`.
    file: usize,
    line: u32,
    /// The first and last line to show.
    shown: [u32; 2],
}

pub struct Sources<'a> {
    codebase: &'a Codebase,
    known: FxHashMap<&'a str, (usize, Lines<'a>)>,
    pub files: Vec<File>,
}

impl<'a> Sources<'a> {
    pub fn new(codebase: &'a Codebase) -> Self {
        Sources { codebase, known: FxHashMap::default(), files: Vec::new() }
    }

    pub fn cite_all(&mut self, evidence: &'a [Evidence]) -> Vec<Citation> {
        evidence.iter().map(|it| self.cite(&it.file, it.line, it.kind)).collect()
    }

    pub fn cite(&mut self, path: &'a str, line: u32, kind: EvidenceKind) -> Citation {
        let (file, lines) = self.known.entry(path).or_insert_with(|| {
            self.files.push(File { path: path.to_owned(), lines: BTreeMap::new() });
            (self.files.len() - 1, Lines::new(self.codebase.text(path).unwrap_or_default()))
        });
        let (first, last) = lines.statement(line, kind).into_inner();
        let shown = [first.min(line.saturating_sub(CONTEXT)), last + CONTEXT];
        let held = &mut self.files[*file].lines;
        for number in shown[0]..=shown[1] {
            if !held.contains_key(&number) {
                held.extend(lines.shown(number).map(|text| (number, text)));
            }
        }
        Citation { file: *file, line, shown }
    }
}
