//! Runs the stages that find the program's rules and say them in words.

use crate::config::Config;
use crate::entry::EntryPoints;
use crate::library::Library;
use crate::link::Program;
use crate::model::Mined;
use crate::summary::reach::Reach;
use crate::summary::world::World;
use crate::{anchors, operation, phrase};

pub fn mine(
    program: &Program,
    library: &Library,
    entries: &EntryPoints,
    config: &Config,
    max_files: Option<usize>,
) -> Mined {
    let reach = Reach::new(program, entries, max_files);
    let world = World::new(program, library, config, &|file| reach.is_read(file));
    let behaviours = operation::behaviours(&world, entries, &reach);
    let (mut blocks, machines) = phrase::blocks::build(&world, entries, &reach, &behaviours);
    // Millions of small terms: freeing them would only delay the end of the process.
    std::mem::forget((world, behaviours));
    anchors::attach(program, entries, &mut blocks);
    Mined { blocks, machines, deferred: reach.deferred(program) }
}
