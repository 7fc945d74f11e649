//! Works each thing out when it is first asked for, unless the last run's result is still right.

use super::rule::Summary;
use super::run::Runner;
use super::world::{TOP_LEVEL, World};
use crate::cache::{Cache, Journal, Key, Reads, Subject};
use crate::link::{DeclRef, FileId};
use crate::term::Compact;
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::cell::Cell;
use std::panic::Location;
use std::sync::OnceLock;

/// Summaries that wait for one another may take this much stack. The rest are then made bottom-up.
const MOST_STACK_BYTES: usize = 2 << 20;

pub type Slot = OnceLock<Box<(Summary, Reads)>>;

thread_local! {
    /// Where on the stack the outermost summary in the making began.
    static STACK_START: Cell<Option<usize>> = const { Cell::new(None) };
}

impl World<'_> {
    /// The summary of `decl`, as seen from a function at `level`.
    pub fn summary_below(&self, decl: DeclRef, level: u32) -> Option<&Summary> {
        (self.level(decl) < level).then(|| self.summarised(decl))
    }

    /// The summary of any function or closure that was read.
    pub fn summary(&self, decl: DeclRef) -> Option<&Summary> {
        let has_code =
            || self.program[decl].kind.is_callable() && self.program[decl].body.is_some();
        self.slot(decl)?;
        (self.level(decl) < TOP_LEVEL || has_code()).then(|| self.summarised(decl))
    }

    /// Makes the summaries of these files in parallel, for passes that go through them all.
    pub fn summarise(&self, is_wanted: impl Fn(FileId) -> bool + Sync) {
        for layer in &self.layers {
            let wanted = layer.par_iter().with_min_len(16).filter(|decl| is_wanted(decl.file));
            wanted.for_each(|decl| _ = self.summarised(*decl));
        }
    }

    fn summarised(&self, decl: DeclRef) -> &Summary {
        let known = self.slot(decl).and_then(Slot::get).map(Box::as_ref);
        let (summary, reads) = known.unwrap_or_else(|| self.begin(decl));
        reads.repeat();
        summary
    }

    fn begin(&self, decl: DeclRef) -> &(Summary, Reads) {
        let outermost = STACK_START.get();
        let here = std::ptr::from_ref(&outermost).addr();
        let start = outermost.unwrap_or(here);
        STACK_START.set(Some(start));
        if start.abs_diff(here) > MOST_STACK_BYTES {
            let below = self.layers.iter().take(self.level(decl) as usize - 1);
            below.flatten().for_each(|lower| _ = self.fill(*lower));
        }
        let filled = self.fill(decl);
        STACK_START.set(outermost);
        filled
    }

    /// A thread waits here only for a lower level than any that it holds, so none waits for ever.
    fn fill(&self, decl: DeclRef) -> &(Summary, Reads) {
        let work =
            |world: &World, decl: &DeclRef| Runner::summarise(world, *decl, world.level(*decl));
        let slot = self.slot(decl).expect("its file was read");
        slot.get_or_init(|| Box::new(Reads::of(|| self.recall(&decl, work))))
    }

    /// What `work` gives for `input`. It can capture nothing, so `input` is all that it is given.
    #[track_caller]
    pub fn recall<I: Serialize, T: Serialize + DeserializeOwned>(
        &self,
        input: &I,
        work: fn(&World, &I) -> T,
    ) -> T {
        self.recall_by_key(input, || work(self, input))
    }

    /// As `recall`, where `key` stands for all that `work` captures.
    #[track_caller]
    pub fn recall_by_key<T: Serialize + DeserializeOwned>(
        &self,
        key: &impl Serialize,
        work: impl FnOnce() -> T,
    ) -> T {
        let (Some(journal), asker) = (&self.journal, Location::caller()) else { return work() };
        let key = Key::of_value(&(asker.file(), asker.line(), key));
        journal.get(key, || Compact(work())).0
    }

    /// Takes up the last run's results. `project` names all inputs but the text of the source
    /// files.
    pub fn resume(&mut self, cache: &Cache, project: Key) {
        let mut versions = self.program.versions();
        let imported: Vec<bool> = self.library.models.iter().map(|it| it.is_imported).collect();
        versions.add(Subject::General, &(&*self, imported));
        self.add_watched(&mut versions);
        self.outside.add_watched(self.program, &mut versions);
        self.journal = Some(Journal::open(cache, project, &versions));
    }

    /// Leaves this run's results for the next.
    pub fn save(&mut self) {
        self.journal.take().into_iter().for_each(Journal::save);
    }
}
