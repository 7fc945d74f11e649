//! Tests of each library's declarations, from source text to checks.

mod input;

use crate::extract::{Extractor, Queries};
use crate::grammar::{Role, language_of};
use crate::link::{self, File, Program};
use crate::load::{Document, SourceFile};

/// `files` are pairs of path and text, in path order.
pub fn program(files: &[(&str, &str)]) -> Program {
    let (mut sources, mut documents) = (Vec::new(), Vec::new());
    let queries = Queries::default();
    for (path, text) in files {
        let (path, text) = (path.to_string(), text.to_string());
        if let Some(language) = language_of(&path) {
            let source = SourceFile { path, text, language, role: Role::Production };
            let facts = Extractor::default().extract(&queries, &source);
            assert!(facts.problems.is_empty(), "{:?}", facts.problems);
            sources.push(File { source, facts });
        } else {
            documents.push(Document { path, text });
        }
    }
    link::link(sources, documents)
}
