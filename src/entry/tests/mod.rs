//! Tests of what no command prints: the details of the chain, error handlers and manifests.

mod chain;
mod errors;
mod manifests;

use super::{Entry, EntryPoints};
use crate::config::Config;
use crate::extract::{Extractor, Queries};
use crate::grammar::{Role, language_of};
use crate::link::{self, File, Program};
use crate::load::{Document, SourceFile, Sources};

struct Project {
    program: Program,
    points: EntryPoints,
}

impl Project {
    /// `files` are pairs of path and text.
    fn new(files: &[(&str, &str)]) -> Project {
        let (mut sources, mut files) = (Sources::default(), files.to_vec());
        files.sort_unstable();
        for (path, text) in files {
            let (path, text) = (path.to_owned(), text.to_owned());
            match language_of(&path) {
                Some(language) => {
                    sources.files.push(SourceFile { path, text, language, role: Role::Production })
                }
                None => sources.documents.push(Document { path, text }),
            }
        }
        let queries = Queries::new(&sources, &[]).unwrap();
        let extract = |source: SourceFile| {
            let facts = Extractor::default().extract(&queries, &source);
            assert!(facts.problems.is_empty(), "{:?}", facts.problems);
            File { source, facts }
        };
        let files = std::mem::take(&mut sources.files).into_iter().map(extract).collect();
        let program = link::link(files, Vec::new(), sources.documents);
        Project { points: super::find(&program, &Config::default()), program }
    }

    fn entry(&self, label: &str) -> &Entry {
        let entries = &self.points.entries;
        let labels: Vec<_> = entries.iter().map(Entry::label).collect();
        entries.iter().find(|it| it.label() == label).unwrap_or_else(|| panic!("only {labels:?}"))
    }

    /// The names in order. A wrapper has `()` after it, and one with no code to run a `?`.
    fn chain(&self, label: &str) -> String {
        let names = self.entry(label).middleware.iter().map(|it| {
            let is_known = it.function.is_some() || it.external.is_some();
            format!(
                "{}{}{}",
                it.name,
                if it.wraps { "()" } else { "" },
                if is_known { "" } else { "?" }
            )
        });
        names.collect::<Vec<_>>().join(" ")
    }

    /// Each handler's name, with the status that it is registered for.
    fn catchers(&self, label: &str) -> String {
        let names = self.entry(label).error_handlers.iter().map(|it| {
            let name = &self.program[it.class.unwrap_or(it.function)].name;
            it.status.map_or(name.to_string(), |status| format!("{name}:{status}"))
        });
        names.collect::<Vec<_>>().join(" ")
    }
}
