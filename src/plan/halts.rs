//! The four reasons to stop and ask instead of writing a plan.

use super::manifest::Manifest;
use super::settings::Settings;
use super::study::Study;
use super::task::{keeps_one_plan, lower_words};
use crate::words::terms::{Terms, is_among};
use crate::words::{code, list};

/// They wish for a result without saying how to tell it.
const UNMEASURED: &str = "better best improve enhance optimize optimise faster nicer cleaner clean \
    cleanup tidy polish refactor modernize modernise simplify good nice great robust friendly \
    intuitive performance quality ux speed slow scalable secure";
/// They could be said of any project.
const UNSPECIFIC: &str = "thing things stuff something everything anything code codebase app \
    application system project overall general generally bit little lot work works working broken \
    problem problems experience update tweak whole entire";
const DELIVERING: &str = "add build create implement rewrite migrate introduce replace redesign \
    integrate port rebuild move switch convert overhaul";
const SWEEPING: &str = "rewrite migrate port rebuild redesign convert overhaul rearchitect";
const FEWEST_PARTS_TO_SPLIT: usize = 4;

pub struct Halt {
    pub reason: String,
    pub questions: Vec<String>,
}

impl Study<'_> {
    pub fn halt_before_spec(&self, manifest: &Manifest) -> Option<Halt> {
        let reason = "no relevant code found. Give examples: name a file, function or route \
             that the task concerns";
        let finds_nothing = || {
            manifest
                .files
                .is_empty()
                .then(|| Halt { reason: reason.to_owned(), questions: Vec::new() })
        };
        self.too_large().or_else(|| self.too_vague()).or_else(finds_nothing)
    }

    fn too_vague(&self) -> Option<Halt> {
        let (wish, terms) = (self.task.wish(), &self.ranking.terms);
        let words = lower_words(&wish);
        let is_concrete = |word: &&str| !is_among(UNMEASURED, word) && !is_among(UNSPECIFIC, word);
        let concrete: Vec<&str> =
            terms.all.iter().map(|term| term.word.as_str()).filter(is_concrete).collect();
        let wished = words.iter().find(|word| is_among(UNMEASURED, word));
        let is_pinned =
            wish.contains(|c: char| c.is_ascii_digit()) || !terms.identifiers.is_empty();
        let needed = match wished {
            _ if is_pinned => 0,
            Some(_) => 3,
            None if words.len() == 1
                || words.iter().any(|word| is_among("fix update change", word)) =>
            {
                2
            }
            None => 1,
        };
        if concrete.len() >= needed {
            return None;
        }
        let operations =
            self.candidates.iter().take(4).map(|operation| code(&operation.entry.label()));
        let operations: Vec<String> = operations.collect();
        let questions = vec![
            match &operations[..] {
                [] => "Which operation, screen or file is this about?".to_owned(),
                _ => {
                    format!("Which operation is this about: {}, or another?", operations.join(", "))
                }
            },
            "What happens today, and what should happen instead? Give one input \
             with its right result."
                .to_owned(),
        ];
        let measure = wished.map(|word| {
            format!("What measure or test would show that \"{word}\" has been achieved?")
        });
        let reason = "the task is too vague to say when it is done".to_owned();
        Some(Halt { reason, questions: questions.into_iter().chain(measure).collect() })
    }

    fn too_large(&self) -> Option<Halt> {
        if std::iter::once(&self.input.task)
            .chain(&self.input.notes)
            .any(|text| keeps_one_plan(text))
        {
            return None;
        }
        let mut parts = deliverables(&self.task.statements);
        if parts.len() < FEWEST_PARTS_TO_SPLIT {
            self.task.statements.iter().find(|statement| is_sweeping(statement))?;
            parts = self.main_folders();
        }
        let shown: Vec<String> = parts.iter().map(|part| code(part)).collect();
        let split = match shown.len() {
            0 | 1 => "Should it be split into 2 specs or more, each for one operation or module?"
                .to_owned(),
            count => format!("Should it be split into {count} specs: {}?", list(&shown, "and")),
        };
        let questions = vec![
            split,
            "Or is it one change? Then add \"Keep it as one plan.\" to the task.".to_owned(),
        ];
        Some(Halt { reason: "the task is too large for one plan".to_owned(), questions })
    }

    /// The folders at the highest level where the code branches.
    fn main_folders(&self) -> Vec<String> {
        let at_depth = |depth: usize| {
            let paths = self
                .program
                .files
                .iter()
                .filter(|file| file.source.role == crate::load::Role::Production);
            let mut folders: Vec<String> = paths
                .filter_map(|file| {
                    Some(
                        file.source.path[..file.source.path.match_indices('/').nth(depth)?.0]
                            .to_owned(),
                    )
                })
                .collect();
            folders.dedup();
            folders
        };
        (0..8).map(at_depth).find(|folders| folders.len() > 1).unwrap_or_default()
    }

    pub fn halt_for_frozen_paths(&self, settings: &Settings) -> Option<Halt> {
        let ask = |path: &str| {
            let glob = code(settings.freezing(path)?);
            Some(format!(
                "The design changes {path}, which {glob} in `freeze_paths` freezes. \
                 May it change? If so, lift the freeze; if not, add \"Do not change \
                 {path}.\" to the task."
            ))
        };
        let questions: Vec<String> =
            self.changes.iter().filter_map(|change| ask(self.path(change.file))).collect();
        (!questions.is_empty()).then(|| Halt {
            reason: "the design needs a frozen path changed".to_owned(),
            questions,
        })
    }
}

fn is_sweeping(statement: &str) -> bool {
    let words = lower_words(statement);
    let is_everything = |pair: &[String]| {
        pair[1] == "everything"
            || is_among("entire whole", &pair[0])
                && is_among(
                    "app application codebase code system project backend frontend \
                     api service platform product",
                    &pair[1],
                )
    };
    words.first().is_some_and(|verb| is_among(SWEEPING, verb))
        && words.windows(2).take(4).any(is_everything)
}

/// The things to deliver that share no word with an earlier one.
fn deliverables(statements: &[String]) -> Vec<String> {
    let clauses = statements.iter().flat_map(|it| it.split(", ")).flat_map(|it| it.split(" and "));
    let (mut parts, mut said) = (Vec::new(), String::new());
    for clause in clauses.map(|it| {
        it.trim_start_matches("and ").trim_start_matches("also ").trim_start_matches("then ")
    }) {
        let Some((verb, object)) = clause.split_once(' ') else { continue };
        let is_part_of_any = lower_words(object)
            .iter()
            .any(|it| is_among("test tests docs documentation migration it", it));
        if is_among(DELIVERING, &verb.to_lowercase()) && !is_part_of_any {
            if Terms::new(object).matcher().exact(&said) == 0 {
                parts.push(clause.to_owned());
            }
            said.extend([" ", object]);
        }
    }
    parts
}
