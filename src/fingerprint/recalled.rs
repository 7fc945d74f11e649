//! A block's facts are worked out only if something that follows from them is not in the journal.

use super::facts::Facts;
use super::{Source, facts_of};
use crate::cache::{Key, Reads};
use crate::model::Block;
use crate::summary::world::World;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::OnceLock;

pub(super) struct Recalled<'b> {
    world: &'b World<'b>,
    source: &'b Option<Source<'b>>,
    key: Key,
    facts: OnceLock<(Facts<'b, 'b>, Reads)>,
}

impl<'b> Recalled<'b> {
    pub fn new(world: &'b World<'b>, source: &'b Option<Source<'b>>, block: &Block) -> Self {
        let own = match source {
            Some(Source::Operation(behaviour)) => Some(behaviour.key()),
            Some(Source::Function(function, rules, exits)) => {
                Some(Key::of_value(&(function, rules, exits)))
            }
            None => None,
        };
        let key = Key::of_value(&(own, &block.entries, &block.scenarios));
        Recalled { world, source, key, facts: OnceLock::new() }
    }

    /// Besides the facts, `work` may use `part`, and the block's entries and scenarios.
    #[track_caller]
    pub fn get<T: Serialize + DeserializeOwned>(
        &self,
        block: &Block,
        part: usize,
        work: impl FnOnce(&Facts<'b, 'b>) -> T,
    ) -> T {
        self.world.recall_by_key(&(self.key, part), || {
            let find = || Reads::of(|| facts_of(self.world, self.source, block));
            let (facts, reads) = self.facts.get_or_init(find);
            reads.repeat();
            work(facts)
        })
    }
}
