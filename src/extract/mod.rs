//! One file's text in, its facts out: one parse, one query pass, one lowering.

mod builder;
#[cfg(test)]
mod dump;
mod faults;
mod flat;
mod go;
mod java;
mod modifiers;
mod python;
mod query;
mod rust;
mod script;
mod secrets;
mod shapes;
#[cfg(test)]
mod tests;
mod typescript;
mod vocabulary;

pub use query::Queries;
pub use secrets::mask_text;

use crate::grammar::{self, Grammar};
use crate::ir::{FileFacts, Language, Problem};
use crate::load::SourceFile;
use builder::{Builder, Syntax};
use flat::{Flat, FlatTree};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

/// One fault can hide the next from `repair`.
const REPAIR_ROUNDS: usize = 3;

/// What a language gives the driver.
struct FrontEnd {
    lower: fn(Flat<'_>, &mut Builder<'_>),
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
        let repaired = self.repaired(&tree, grammar, file);
        let root = repaired.as_ref().unwrap_or(&tree).root_node();
        let mut flat = FlatTree::new(root, grammar, &file.text, 0, 1);
        if repaired.is_some() {
            flat.renumber();
        }
        let mut builder = Builder::new(&file.text);
        (front_end(file.language).lower)(flat.root(), &mut builder);
        let mut facts = builder.facts;
        modifiers::add(file, &mut facts);
        faults::report_syntax_errors(root, file, &mut facts);
        if let Err(reason) = queries.run(grammar, flat.root(), file.language, &mut facts) {
            facts.problems.push(whole_file(reason));
        }
        secrets::mask(&file.text, &mut facts);
        facts.nodes.shrink_to_fit();
        facts.decls.shrink_to_fit();
        facts.locals.shrink_to_fit();
        facts.imports.shrink_to_fit();
        facts.marks.shrink_to_fit();
        Ok(facts)
    }

    fn parse(&mut self, grammar: Grammar, bytes: &[u8]) -> Option<Tree> {
        self.parser.set_language(&grammar.load()).expect("the grammars fit this tree-sitter");
        // Ordinary code makes about one report for every hundred bytes.
        let mut reports = 0..10_000 + bytes.len() / 4;
        let mut progress = |_: &ParseState| {
            reports.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
        };
        let options = ParseOptions::new().progress_callback(&mut progress);
        let mut read = |offset: usize, _| bytes.get(offset..).unwrap_or_default();
        let tree = self.parser.parse_with_options(&mut read, None, Some(options));
        // A stopped parse would otherwise resume with the next file.
        self.parser.reset();
        tree
    }

    /// The tree of a masked copy of the file, if one is better than `original`.
    fn repaired(&mut self, original: &Tree, grammar: Grammar, file: &SourceFile) -> Option<Tree> {
        if !original.root_node().has_error() && !grammar::descriptor(file.language).gaps.are_silent
        {
            return None;
        }
        let mut masked = file.text.as_bytes().to_vec();
        let mut best: Option<Tree> = None;
        for _ in 0..REPAIR_ROUNDS {
            let old = best.as_ref().unwrap_or(original).root_node();
            if !(front_end(file.language).repair)(old, &file.text, &mut masked) {
                break;
            }
            let is_better = |new: &Tree| {
                faults::damage(new.root_node()) <= faults::damage(old)
                    && faults::check_depth(new.root_node()).is_ok()
            };
            match self.parse(grammar, &masked).filter(is_better) {
                Some(clean) if !clean.root_node().has_error() => return Some(clean),
                Some(better) => best = Some(better),
                None => break,
            }
        }
        best
    }
}

fn whole_file(reason: String) -> Problem {
    Problem { line: None, decl: None, reason }
}
