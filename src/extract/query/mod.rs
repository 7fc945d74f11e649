//! The query files in force, combined into one query for each grammar when it is first needed.
//!
//! They are tree-sitter queries, and tree-sitter checks them. They are matched against our flat
//! tree instead of its own, because its engine takes about 3 ms to compile each TypeScript pattern
//! and half a parse to run: more than all the rest of a small project's analysis.

mod file;
mod marks;
mod matcher;
mod pattern;

use super::flat::Flat;
use crate::grammar::{self, Descriptor, Grammar};
use crate::ir::{FileFacts, Language};
use crate::load::{Document, Role, SourceFile, Sources};
use aho_corasick::{AhoCorasick, Input, MatchKind};
use file::QueryError;
use file::QueryFile;
use matcher::Combined;
use rustc_hash::FxHashSet;
use std::sync::OnceLock;

/// The query files in force: ours and the project's own.
pub struct Queries {
    files: Vec<QueryFile>,
    combined: [OnceLock<Result<Combined, QueryError>>; Grammar::COUNT],
}

/// All of our query files, whatever a project imports.
impl Default for Queries {
    fn default() -> Self {
        Queries { files: QueryFile::embedded().collect(), combined: Default::default() }
    }
}

impl Queries {
    /// `user_files` are at `FOLDER/LANGUAGE/NAME.scm`. Only they are compiled here, to check them.
    pub fn new(sources: &Sources, user_files: &[Document]) -> Result<Queries, QueryError> {
        let mut files: Vec<QueryFile> = QueryFile::embedded().collect();
        let is_new = |document: &&Document| {
            document.path.ends_with(".scm")
                && !files.iter().any(|file| *file.text == *document.text)
        };
        for document in user_files.iter().filter(is_new).collect::<Vec<_>>() {
            files.push(QueryFile::checked(&document.path, &document.text)?);
        }
        for descriptor in grammar::descriptors() {
            let mentioned = mentioned_modules(descriptor, &files, sources);
            files.retain(|file| {
                file.language != descriptor.language
                    || file.imports().next().is_none()
                    || file.imports().any(|module| mentioned.contains(module))
            });
        }
        Ok(Queries { files, combined: Default::default() })
    }

    /// Changes whenever the queries for `language` do. Compiles nothing.
    pub fn digest(&self, language: Language) -> [u8; 32] {
        let mut hasher = blake3::Hasher::new();
        for file in self.files.iter().filter(|file| file.language == language) {
            for part in [file.name.as_str(), &file.text] {
                hasher.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
            }
        }
        hasher.finalize().into()
    }

    /// Adds the marks and flags of one file to its facts.
    pub(super) fn run(
        &self,
        grammar: Grammar,
        root: Flat<'_>,
        language: Language,
        facts: &mut FileFacts,
    ) -> Result<(), String> {
        let combined = self.combined[grammar as usize].get_or_init(|| {
            let files = self.files.iter().filter(|query| query.grammars.contains(&grammar));
            Combined::new(grammar, files)
        });
        marks::add(combined.as_ref().map_err(QueryError::to_string)?, root, language, facts)
    }
}

/// Those modules of the `; imports:` lines that production code or a manifest names.
fn mentioned_modules(
    descriptor: &Descriptor,
    files: &[QueryFile],
    sources: &Sources,
) -> FxHashSet<String> {
    let files = files.iter().filter(|file| file.language == descriptor.language);
    let modules: Vec<&str> = files.flat_map(QueryFile::imports).collect();
    let is_read = |file: &&SourceFile| file.language == descriptor.language;
    let mut mentioned = FxHashSet::default();
    if modules.is_empty() || !sources.files.iter().any(|file| is_read(&file)) {
        return mentioned;
    }
    let code = sources.files.iter().filter(is_read).filter(|file| file.role != Role::Test);
    let manifests = sources.documents.iter().filter(|document| {
        let name = document.path.rsplit('/').next();
        descriptor.manifests.iter().any(|manifest| Some(manifest.as_str()) == name)
    });
    // Far faster than a search for overlapping matches. It finds each place where any name starts.
    let searcher = AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(&modules);
    let searcher = searcher.expect("a few short names fit");
    let mut is_found = vec![false; modules.len()];
    for text in code.map(|file| &file.text).chain(manifests.map(|manifest| &manifest.text)) {
        let mut from = 0;
        while let Some(found) = searcher.find(Input::new(text).range(from..)) {
            let (start, longest) = (found.start(), &text[found.range()]);
            for (module, is_found) in modules.iter().zip(&mut is_found) {
                *is_found = *is_found
                    || longest.starts_with(module)
                        && is_whole_name(descriptor, text, start..start + module.len());
            }
            from = start + 1;
        }
    }
    let found = modules.iter().zip(is_found).filter(|(_, is_found)| *is_found);
    mentioned.extend(found.map(|(module, _)| module.to_string()));
    mentioned
}

/// `express` is not named by `expression`, nor `next` by a call of `next()`.
fn is_whole_name(descriptor: &Descriptor, text: &str, range: std::ops::Range<usize>) -> bool {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let starts = match descriptor.quotes_imports {
        true => before.ends_with(['"', '\'', '`', ':']),
        false => !before.ends_with(is_word),
    };
    starts && !(after.starts_with(is_word) && text[range].ends_with(is_word))
}
