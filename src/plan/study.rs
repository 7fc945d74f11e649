//! A task held against a codebase: the files it is about, the operation nearest to it, and what
//! would change. Discovering and drafting both read this.

use super::discover::changes::Change;
use super::discover::operations::Operation;
use super::discover::rank::Ranking;
use super::input::Input;
use super::task::Task;
use crate::analysis::Analysis;
use crate::entry::Entry;
use crate::ir::DeclKind;
use crate::link::{DeclRef, FileId, Program};
use crate::load::Document;
use crate::model::{Access, Evidence, Mined};
use rustc_hash::{FxHashMap, FxHashSet};

/// How far calls are followed, and how many functions one walk may visit.
const LONGEST_CHAIN: usize = 6;
const MOST_VISITED: usize = 2000;

pub struct Study<'a> {
    pub(super) program: &'a Program,
    pub(super) entries: &'a [Entry],
    /// By the address of the entry.
    pub(super) access: FxHashMap<usize, &'a Access>,
    pub(super) mined: &'a Mined,
    pub(super) input: &'a Input,
    /// `CLAUDE.md` and its like.
    pub(super) guides: Vec<Document>,
    pub(super) task: Task,
    pub(super) ranking: Ranking,
    /// The operations that the task's words fit, best first.
    pub(super) candidates: Vec<Operation<'a>>,
    /// The operation that changes or, if `is_new`, the one to follow.
    pub(super) operation: Option<Operation<'a>>,
    pub(super) is_new: bool,
    /// The stored entity that the task names.
    pub(super) stored: Option<&'a str>,
    /// The other operations whose writes to it the task may have to reach.
    pub(super) fellows: Vec<Operation<'a>>,
    /// The operation's handler, then the function that does its work in each layer below.
    pub(super) trail: Vec<DeclRef>,
    pub(super) changes: Vec<Change>,
}

impl<'a> Study<'a> {
    pub fn new(analysis: &'a Analysis, input: &'a Input, guides: Vec<Document>) -> Study<'a> {
        let (program, entries, mined) =
            (&analysis.program, &analysis.entries().entries, analysis.mined());
        let task = Task::new(&input.task, &input.notes);
        let addresses = entries.iter().map(|it| std::ptr::from_ref(it).addr());
        let mut study = Study {
            ranking: Ranking::new(program, entries, mined, &task.wish()),
            program,
            entries,
            access: addresses.zip(&analysis.paths().access).collect(),
            mined,
            input,
            guides,
            task,
            candidates: Vec::new(),
            operation: None,
            is_new: false,
            stored: None,
            fellows: Vec::new(),
            trail: Vec::new(),
            changes: Vec::new(),
        };
        study.stored = study.find_stored();
        study.choose_operation();
        study.fellows = study.find_fellows();
        study.trail = study.follow_operation();
        study.changes = study.find_changes();
        study
    }

    pub(super) fn path(&self, file: FileId) -> &'a str {
        &self.program[file].source.path
    }

    pub(super) fn file_at(&self, path: &str) -> Option<FileId> {
        super::discover::rank::file_at(self.program, path)
    }

    /// `Class.method`; a closure goes by what holds it.
    pub(super) fn name(&self, decl: DeclRef) -> String {
        let program = self.program;
        let Some(named) = program.outwards(decl).find(|it| !program[*it].name.is_empty()) else {
            return "the handler".to_owned();
        };
        match program.class_of(named) {
            Some(class) => format!("{}.{}", program[class].name, program[named].name),
            None => program[named].name.to_string(),
        }
    }

    pub(super) fn holds(&self, decl: DeclRef, evidence: &Evidence) -> bool {
        let lines = self.program[decl].line..=self.program[decl].end_line;
        lines.contains(&evidence.line) && self.path(decl.file) == evidence.file
    }

    /// `start` and whatever calls it outside tests, nearest first, with the number of calls
    /// between.
    pub(super) fn above(&self, start: DeclRef) -> Vec<(DeclRef, usize)> {
        self.walk(start, |at| self.program.callers(at).collect())
    }

    pub(super) fn below(&self, start: DeclRef) -> Vec<(DeclRef, usize)> {
        self.walk(start, |at| self.program.callees(at).collect())
    }

    fn walk(
        &self,
        start: DeclRef,
        next: impl Fn(DeclRef) -> Vec<DeclRef>,
    ) -> Vec<(DeclRef, usize)> {
        let (mut found, mut seen, mut done) = (vec![(start, 0)], FxHashSet::from_iter([start]), 0);
        while let Some(&(at, distance)) = found.get(done)
            && distance < LONGEST_CHAIN
            && found.len() < MOST_VISITED
        {
            let fresh =
                next(at).into_iter().filter(|it| !self.program.is_test(*it) && seen.insert(*it));
            found.extend(fresh.map(|it| (it, distance + 1)));
            done += 1;
        }
        found
    }

    /// The entry points whose handler is or calls `function`, nearest first.
    pub(super) fn entries_reaching(&self, function: DeclRef) -> Vec<&'a Entry> {
        let above = self.above(function);
        let distances: rustc_hash::FxHashMap<DeclRef, usize> = above.into_iter().collect();
        let distance = |entry: &Entry| {
            let handler = entry.handler?;
            // The graph credits a closure's calls to the function around it, which may hold many.
            let is_closure = self.program[handler].kind == DeclKind::Closure;
            let through = || {
                self.program.callees(handler).filter_map(|it| Some(distances.get(&it)? + 1)).min()
            };
            distances.get(&handler).copied().or_else(|| is_closure.then(through).flatten())
        };
        let served = self.entries.iter().filter(|entry| Operation::is_served(entry));
        let mut reaching: Vec<_> =
            served.filter_map(|entry| Some((distance(entry)?, entry))).collect();
        reaching.sort_by_key(|(distance, _)| *distance);
        reaching.into_iter().map(|(_, entry)| entry).collect()
    }
}
