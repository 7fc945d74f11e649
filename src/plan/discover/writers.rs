//! The stored entity that a task is about, and the operations that write it.

use super::operations::Operation;
use crate::model::{Block, Change, Write};
use crate::plan::study::Study;
use crate::words::terms::Terms;

impl<'a> Study<'a> {
    /// The one whose whole name the task's subject spells; of several, the longest.
    pub(in crate::plan) fn find_stored(&self) -> Option<&'a str> {
        let subject = Terms::new(&self.task.subject());
        let mut matcher = subject.matcher();
        let written = self.mined.blocks.iter().flat_map(|block| &block.writes);
        let named = written.filter_map(|write| {
            let (found, share) = matcher.name(&write.entity);
            let rank = (found.exact.count_ones(), found.exact.leading_zeros());
            (share >= 1.0).then_some((rank, write.entity.as_str()))
        });
        named.max().map(|(_, entity)| entity)
    }

    /// The kinds of write that the task's verb stands for. A verb of the product's own is an
    /// update.
    fn meant_changes(&self) -> &'static [Change] {
        match self.task.methods() {
            Some("DELETE") => &[Change::Delete],
            Some("POST") => &[Change::Create, Change::Save],
            Some("GET") => &[],
            None if self.task.verb().is_none() => &[],
            _ => &[Change::Update, Change::Save],
        }
    }

    fn own_writes<'b>(&self, block: Option<&'b Block>) -> impl Iterator<Item = &'b Write> {
        let writes = block.into_iter().flat_map(|block| &block.writes);
        writes.filter(|write| Some(write.entity.as_str()) == self.stored)
    }

    /// What an operation's writes add to its score: it should do the same to the same thing, and
    /// little else.
    pub(super) fn kinship(&self, block: Option<&Block>) -> f64 {
        let meant = self.meant_changes();
        let does =
            |changes: &[Change]| self.own_writes(block).any(|it| changes.contains(&it.change));
        let others = block.map_or(0, |block| block.writes.len().saturating_sub(1).min(3));
        if !meant.is_empty() && !meant.contains(&Change::Delete) && does(&[Change::Delete]) {
            -0.3
        } else if does(meant) {
            0.4 - 0.1 * others as f64
        } else {
            0.0
        }
    }

    /// The operations, other than the one that changes, which a new check or a new state may have
    /// to reach too.
    pub(in crate::plan) fn find_fellows(&self) -> Vec<Operation<'a>> {
        let Some(own) = self.operation else { return Vec::new() };
        let adds_state = self.is_new && self.task.verb().is_some() && self.task.methods().is_none();
        let changes = match adds_state {
            true => &[Change::Update, Change::Save, Change::Delete],
            false if self.task.restricts() => self.meant_changes(),
            false => &[],
        };
        let mut fellows: Vec<Operation> = Vec::new();
        for block in self.mined.blocks.iter().filter(|block| block.app == own.entry.app) {
            let is_own = !self.is_new && own.block.is_some_and(|it| std::ptr::eq(it, block));
            if !is_own && self.own_writes(Some(block)).any(|it| changes.contains(&it.change)) {
                let mut served = self.entries.iter().filter(|it| Operation::is_served(it));
                let entry =
                    served.find(|it| it.app == block.app && block.entries.contains(&it.label()));
                fellows.extend(entry.map(|entry| Operation::unranked(entry, block)));
            }
        }
        let rank =
            |it: &Operation| self.candidates.iter().position(|c| std::ptr::eq(c.entry, it.entry));
        fellows.sort_by_cached_key(|it| rank(it).unwrap_or(usize::MAX));
        fellows
    }
}
