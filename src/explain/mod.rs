//! The blocks that a name, a place in the code or a question is about, with their source lines.

mod excerpt;
mod find;
mod impact;
mod search;
mod text;

pub use excerpt::Lines;
pub use find::{Index, Place, at_place, no_match};
pub use impact::{impact, symbols_named};
pub use search::search;
pub use text::{list, text};

use crate::analysis::{Codebase, Entrance};
use crate::model::{Block, BlockKind, Evidence, EvidenceKind, Scenario, ScenarioKind};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Explanation {
    pub matches: Vec<Match>,
    /// What each piece of the matches' evidence cites.
    pub excerpts: BTreeMap<Evidence, Vec<SourceLine>>,
    pub skipped: Option<Skipped>,
}

pub struct Match {
    pub capability: String,
    /// It keeps only the scenarios that the query is about.
    pub block: Block,
    pub entrances: Vec<Entrance>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct SourceLine {
    pub file: String,
    pub line: u32,
    pub text: String,
}

/// A file that gives no rules.
#[derive(Serialize)]
pub struct Skipped {
    pub file: String,
    pub reason: String,
}

impl Explanation {
    pub fn of(matches: Vec<Match>, codebase: &Codebase) -> Explanation {
        let mut files: BTreeMap<&str, Lines> = BTreeMap::new();
        let mut excerpts = BTreeMap::new();
        for evidence in matches.iter().flat_map(|it| all_evidence(&it.block)) {
            let file = &evidence.file;
            let read = || Lines::new(codebase.text(file).unwrap_or_default());
            let lines = files.entry(file).or_insert_with(read);
            let shown =
                |line| Some(SourceLine { file: file.clone(), line, text: lines.shown(line)? });
            let statement = lines.statement(evidence.line, evidence.kind);
            excerpts.insert(evidence.clone(), statement.filter_map(shown).collect());
        }
        Explanation { matches, excerpts, skipped: None }
    }

    pub fn of_skipped(file: &str, reason: &str) -> Explanation {
        let skipped = Skipped { file: file.to_owned(), reason: reason.to_owned() };
        Explanation { skipped: Some(skipped), ..Explanation::default() }
    }
}

fn all_evidence(block: &Block) -> impl Iterator<Item = &Evidence> {
    block.evidence.iter().chain(block.scenarios.iter().flat_map(|scenario| &scenario.evidence))
}

/// Leaves only the rules that no test was matched to.
pub fn keep_untested(matches: &mut Vec<Match>) {
    matches.retain_mut(|Match { block, .. }| {
        block.scenarios.retain(|scenario| scenario.test.is_none());
        !block.scenarios.is_empty()
            || block.kind == BlockKind::Invariant && block.verified_by.is_none()
    });
}

fn is_about_access(scenario: &Scenario) -> bool {
    scenario.kind == ScenarioKind::Gate
        || scenario.evidence.first().is_some_and(|it| it.kind == EvidenceKind::Authorization)
}
