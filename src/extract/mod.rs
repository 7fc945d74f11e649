//! One file's text in, its facts out: one parse, one query pass, one lowering.

mod builder;
#[cfg(test)]
mod dump;
mod faults;
mod flat;
mod go;
mod java;
mod python;
mod query;
mod rust;
mod script;
mod shapes;
#[cfg(test)]
mod tests;
mod typescript;
mod vocabulary;

pub use query::{Queries, QueryError};

use crate::grammar::{self, Grammar};
use crate::ir::{FileFacts, Language, Problem};
use crate::load::SourceFile;
use builder::{Builder, Syntax};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use tree_sitter::{ParseOptions, ParseState, Parser, QueryCursor, Tree};

/// One fault can hide the next from `repair`.
const REPAIR_ROUNDS: usize = 3;

/// What a language gives the driver.
struct FrontEnd {
    lower: fn(Syntax<'_>, &mut Builder<'_>),
    /// Overwrites bytes at known faults of the grammar, and says whether it found any.
    repair: fn(Syntax<'_>, &str, &mut [u8]) -> bool,
}

fn front_end(language: Language) -> FrontEnd {
    match language {
        Language::Go => FrontEnd { lower: go::lower, repair: go::repair },
        Language::Java => FrontEnd { lower: java::lower, repair: java::repair },
        Language::Rust => FrontEnd { lower: rust::lower, repair: rust::repair },
        Language::TypeScript => FrontEnd { lower: typescript::lower, repair: typescript::repair },
        Language::Python => FrontEnd { lower: python::lower, repair: python::repair },
    }
}

/// Holds a thread's parser.
#[derive(Default)]
pub struct Extractor {
    parser: Parser,
    cursor: QueryCursor,
}

impl Extractor {
    /// Never fails: what cannot be read becomes a `Problem`. The result depends on the file's
    /// text, extension and role, and on `Queries::digest`.
    pub fn extract(&mut self, queries: &Queries, file: &SourceFile) -> FileFacts {
        let attempt = catch_unwind(AssertUnwindSafe(|| self.read(queries, file)));
        let result = attempt.unwrap_or_else(|panic| {
            *self = Extractor::default();
            let message = panic.downcast_ref::<String>().map(String::as_str);
            let message = message.or(panic.downcast_ref::<&str>().copied());
            Err(whole_file(format!("a bug in specmine: {}", message.unwrap_or("unknown cause"))))
        });
        result.unwrap_or_else(|problem| FileFacts {
            problems: vec![problem],
            ..Builder::new(&file.text).facts
        })
    }

    fn read(&mut self, queries: &Queries, file: &SourceFile) -> Result<FileFacts, Problem> {
        let grammar = grammar::grammar_of(file.language, &file.path);
        let tree = self.parse(grammar, file.text.as_bytes());
        let tree = tree.ok_or_else(|| whole_file("too intricate to parse".into()))?;
        faults::check_depth(tree.root_node())?;
        let tree = self.repaired(tree, grammar, file);
        let root = tree.root_node();
        let mut builder = Builder::new(&file.text);
        (front_end(file.language).lower)(root, &mut builder);
        let mut facts = builder.facts;
        faults::report_syntax_errors(root, file, &mut facts);
        if let Err(reason) = queries.run(&mut self.cursor, grammar, root, file, &mut facts) {
            facts.problems.push(whole_file(reason));
        }
        facts.nodes.shrink_to_fit();
        Ok(facts)
    }

    fn parse(&mut self, grammar: Grammar, bytes: &[u8]) -> Option<Tree> {
        self.parser.set_language(&grammar.load()).expect("the grammars fit this tree-sitter");
        let mut steps = Steps::for_length(bytes.len());
        let mut progress = |_: &ParseState| steps.take();
        let options = ParseOptions::new().progress_callback(&mut progress);
        let mut read = |offset: usize, _| bytes.get(offset..).unwrap_or_default();
        let tree = self.parser.parse_with_options(&mut read, None, Some(options));
        // A stopped parse would otherwise resume with the next file.
        self.parser.reset();
        tree
    }

    /// The best of `tree` and the trees of masked copies of the file.
    fn repaired(&mut self, mut tree: Tree, grammar: Grammar, file: &SourceFile) -> Tree {
        if !tree.root_node().has_error() && !grammar::descriptor(file.language).gaps.are_silent {
            return tree;
        }
        let mut masked = file.text.as_bytes().to_vec();
        for _ in 0..REPAIR_ROUNDS {
            if !(front_end(file.language).repair)(tree.root_node(), &file.text, &mut masked) {
                break;
            }
            let is_better = |new: &Tree| {
                faults::damage(new.root_node()) <= faults::damage(tree.root_node())
                    && faults::check_depth(new.root_node()).is_ok()
            };
            match self.parse(grammar, &masked).filter(is_better) {
                Some(clean) if !clean.root_node().has_error() => return clean,
                Some(better) => tree = better,
                None => break,
            }
        }
        tree
    }
}

fn whole_file(reason: String) -> Problem {
    Problem { line: None, decl: None, reason }
}

/// A budget of tree-sitter's progress reports, which come about every hundred operations.
struct Steps(usize);

impl Steps {
    /// Ordinary code needs about one report for every hundred bytes.
    fn for_length(bytes: usize) -> Self {
        Steps(10_000 + bytes / 4)
    }

    fn take(&mut self) -> ControlFlow<()> {
        self.0 = self.0.saturating_sub(1);
        if self.are_spent() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn are_spent(&self) -> bool {
        self.0 == 0
    }
}
