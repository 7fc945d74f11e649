//! Words a plan's sections. A sentence whose source line the manifest lacks is left out.

mod architecture;
mod observations;
mod operations;
mod questions;
mod risks;
mod spec;
mod tests_to_extend;

use super::manifest::Manifest;
use super::study::Study;
use crate::entry::Entry;
use crate::link::{DeclRef, FileId};
use crate::model::{Block, Scenario};
use crate::words::{self, code, some_of};
use std::cell::RefCell;

/// The bullets of each section, as inline Markdown.
pub struct Draft {
    pub files_read: Vec<String>,
    pub acceptance: Vec<String>,
    pub out_of_scope: Vec<String>,
    pub edge_cases: Vec<String>,
    pub changes: Vec<String>,
    pub endpoint: Vec<String>,
    pub decisions: Vec<String>,
    pub journey: Vec<String>,
    pub tests: Vec<String>,
    pub risks: Vec<String>,
    pub questions: Vec<String>,
}

struct Writer<'w> {
    study: &'w Study<'w>,
    /// None while finding out which files a draft would like to cite.
    manifest: Option<&'w Manifest>,
    cited: RefCell<Vec<String>>,
}

impl Study<'_> {
    fn writer<'w>(&'w self, manifest: Option<&'w Manifest>) -> Writer<'w> {
        Writer { study: self, manifest, cited: RefCell::default() }
    }

    pub fn draft(&self, manifest: &Manifest, hard_rules: &[String]) -> Draft {
        self.writer(Some(manifest)).draft(hard_rules)
    }

    pub(super) fn observations(&self, manifest: &Manifest) -> Vec<String> {
        self.writer(Some(manifest)).observations()
    }

    /// What a draft cites if it may cite anything, the most needed first.
    pub(super) fn files_cited(&self) -> Vec<String> {
        let writer = self.writer(None);
        writer.draft(&[]);
        writer.observations();
        writer.cited.into_inner()
    }
}

/// A path as Markdown that shows it unchanged.
fn shown(path: &str) -> String {
    let is_plain =
        !path.contains(['<', '>', '*', '&', '\\']) && !path.contains("](") && !path.contains("__");
    if is_plain { path.to_owned() } else { format!("`{path}`") }
}

/// The first of each.
fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

fn label(entry: &Entry) -> String {
    code(&entry.label())
}

/// What a block is called in a sentence.
fn title(block: &Block) -> String {
    block.entries.first().map_or_else(|| format!("\"{}\"", block.name), |entry| code(entry))
}

impl Writer<'_> {
    fn draft(&self, hard_rules: &[String]) -> Draft {
        Draft {
            changes: self.changes(),
            decisions: self.decisions(),
            tests: self.tests(),
            endpoint: self.endpoint(),
            acceptance: self.acceptance(hard_rules),
            risks: self.risks(),
            edge_cases: self.edge_cases(),
            questions: self.questions(),
            out_of_scope: self.out_of_scope(),
            journey: self.journey(),
            files_read: self.files_read(),
        }
    }

    fn mention(&self, path: &str) -> Option<String> {
        self.cited.borrow_mut().push(path.to_owned());
        self.manifest.is_none_or(|manifest| manifest.lists(path)).then(|| shown(path))
    }

    fn cite(&self, path: &str, line: u32) -> Option<String> {
        self.cited.borrow_mut().push(path.to_owned());
        let is_read =
            self.manifest.is_none_or(|manifest| manifest.covers(path, line.into(), line.into()));
        is_read.then(|| shown(&format!("{path}:{line}")))
    }

    fn line(&self, file: FileId, line: u32) -> Option<String> {
        self.cite(self.study.path(file), line)
    }

    fn named(&self, decl: DeclRef) -> String {
        let is_anonymous = self.study.program[decl].name.is_empty();
        if is_anonymous { "the inline handler".to_owned() } else { code(&self.study.name(decl)) }
    }

    /// "`Orders.cancel` (src/orders.ts:12)".
    fn located(&self, decl: DeclRef) -> Option<String> {
        Some(format!(
            "{} ({})",
            self.named(decl),
            self.line(decl.file, self.study.program[decl].line)?
        ))
    }

    fn quoted_line(&self, file: FileId, line: u32) -> Option<String> {
        let text =
            self.study.program[file].source.text.lines().nth(line.checked_sub(1)? as usize)?;
        Some(code(&words::source_line(text)))
    }

    fn source_of(&self, scenario: &Scenario) -> Option<String> {
        let evidence = scenario.evidence.first()?;
        self.cite(&evidence.file, evidence.line)
    }

    /// "when …, … (src/orders.ts:14)".
    fn rule(&self, scenario: &Scenario) -> Option<String> {
        Some(format!(
            "when {}, {} ({})",
            scenario.when,
            some_of(&scenario.then, 3),
            self.source_of(scenario)?
        ))
    }

    /// The entry points whose handler is in the same file as that of `entry`, itself included.
    fn neighbours(&self, entry: &Entry) -> Vec<&Entry> {
        let home = |entry: &Entry| entry.handler.map_or(entry.file, |handler| handler.file);
        let served = self
            .study
            .entries
            .iter()
            .filter(|it| super::discover::operations::Operation::is_served(it));
        served.filter(|other| home(other) == home(entry)).collect()
    }

    /// The functions whose behaviour changes. A new operation only gets counterparts of them.
    fn changing_functions(&self) -> Vec<DeclRef> {
        let places = self.study.changes.iter().filter_map(|change| change.place);
        places
            .filter(|place| !self.study.is_new && self.study.program[*place].kind.is_callable())
            .collect()
    }

    /// The name of the entity that the task is most about, as the mined rules have it.
    fn entity(&self) -> Option<&str> {
        let study = self.study;
        let subject = crate::words::terms::Terms::new(&study.task.subject());
        let mut matcher = subject.matcher();
        let own = study.operation.and_then(|it| it.block).map_or(&[][..], |block| &block.entities);
        let all =
            own.iter().chain(study.mined.blocks.iter().filter_map(|block| block.entities.first()));
        let named = all.into_iter().find(|entity| matcher.name(entity).1 >= 1.0);
        own.iter()
            .find(|entity| matcher.exact(entity) != 0)
            .filter(|it| Some(*it) == own.first())
            .or(named)
            .or(own.first())
            .map(String::as_str)
    }

    fn machine(&self) -> Option<&crate::model::Machine> {
        let entity = self.entity()?;
        self.study.mined.machines.iter().find(|machine| machine.entity == entity)
    }
}
