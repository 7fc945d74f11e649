//! Runs the stages that find the program's rules and say them in words.

use super::stopwatch;
use crate::cache::{Cache, Key};
use crate::config::Config;
use crate::contract::Description;
use crate::entry::EntryPoints;
use crate::library::Library;
use crate::link::Program;
use crate::model::{Access, Mined};
use crate::operation::Behaviour;
use crate::summary::reach::Reach;
use crate::summary::world::World;
use crate::{anchors, contract, coverage, operation, phrase};
use rayon::prelude::*;

pub struct Miner<'a> {
    pub program: &'a Program,
    pub library: &'a Library,
    pub entries: &'a EntryPoints,
    pub config: &'a Config,
    pub max_files: Option<usize>,
    pub journal: &'a Option<(Cache, Key)>,
}

/// The views of the operations that need no wording.
pub struct Paths {
    /// For each of `EntryPoints::entries`, in order.
    pub access: Vec<Access>,
    pub coverage: coverage::Findings,
}

impl Miner<'_> {
    pub fn paths(&self) -> Paths {
        self.run(|_, _, _| ()).0
    }

    pub fn mine(&self) -> (Paths, Mined) {
        self.run(|world, reach, behaviours| self.tell(world, reach, behaviours))
    }

    /// The same, and what each entry point takes and gives.
    pub fn describe(&self) -> (Paths, (Mined, Vec<Description>)) {
        self.run(|world, reach, behaviours| {
            let each = behaviours.par_iter().map(|it| contract::describe(world, it));
            let described =
                self.by_entry(behaviours, each.map(Option::unwrap_or_default).collect());
            (self.tell(world, reach, behaviours), described)
        })
    }

    fn tell(&self, world: &World, reach: &Reach, behaviours: &[Behaviour]) -> Mined {
        world.summarise(|file| reach.is_mined(file));
        stopwatch::lap("summaries");
        let (mut blocks, machines) = phrase::blocks::build(world, self.entries, reach, behaviours);
        anchors::attach(self.program, self.entries, &mut blocks);
        let traces = crate::fingerprint::attach(world, behaviours, &mut blocks);
        Mined { blocks, machines, traces, deferred: reach.deferred(self.program) }
    }

    /// From one value for each behaviour to one for each entry point.
    fn by_entry<T: Clone + Default>(&self, behaviours: &[Behaviour], values: Vec<T>) -> Vec<T> {
        let each = behaviours.iter().zip(&values).flat_map(|(it, value)| {
            it.entries.iter().map(move |entry| (std::ptr::from_ref(*entry), value))
        });
        let known: rustc_hash::FxHashMap<_, _> = each.collect();
        let of_entry = |entry| {
            known.get(&std::ptr::from_ref(entry)).map(|it| (*it).clone()).unwrap_or_default()
        };
        self.entries.entries.iter().map(of_entry).collect()
    }

    fn run<T>(&self, then: impl FnOnce(&World, &Reach, &[Behaviour]) -> T) -> (Paths, T) {
        let reach = Reach::new(self.program, self.entries, self.max_files);
        let mut world =
            World::new(self.program, self.library, self.config, &|file| reach.is_read(file));
        if let Some((cache, project)) = self.journal {
            world.resume(cache, *project);
        }
        stopwatch::lap("world");
        let behaviours = operation::behaviours(&world, self.entries, &reach);
        stopwatch::lap("operations");
        let paths = Paths {
            access: self
                .by_entry(&behaviours, behaviours.iter().map(|it| it.access.clone()).collect()),
            coverage: coverage::measure(&world, self.entries, &behaviours),
        };
        let made = then(&world, &reach, &behaviours);
        world.save();
        // Millions of small terms: freeing them would only delay the end of the process.
        std::mem::forget((world, behaviours));
        (paths, made)
    }
}
