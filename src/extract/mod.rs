//! One file's text in, its facts out: one parse, one query pass, one lowering.

mod builder;

use crate::ir::FileFacts;
use crate::load::SourceFile;

/// The query files in force: ours and the project's own.
#[derive(Default)]
pub struct Queries {}

/// Holds a thread's parser.
#[derive(Default)]
pub struct Extractor {}

impl Extractor {
    /// Never fails: what cannot be read becomes a `Problem`.
    pub fn extract(&mut self, _queries: &Queries, file: &SourceFile) -> FileFacts {
        builder::Builder::new(&file.text).facts
    }
}
