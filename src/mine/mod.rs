//! Finds the rules that the program enforces and says them in words.
//!
//! `run` turns each function into a summary of `rule`s over `term`s, bottom-up (`world`). `blocks`
//! makes Requirements of the entry points' summaries and of whatever those leave out; `status`
//! and `phrase` give them their HTTP statuses and their words.

mod anchors;
mod blocks;
mod declared;
mod dispatch;
mod phrase;
mod reach;
mod roles;
mod rule;
mod run;
mod status;
mod term;
mod vocabulary;
mod world;

use crate::config::Config;
use crate::entry::EntryPoints;
use crate::link::Program;
use crate::model::Mined;

pub fn mine(
    program: &Program,
    entries: &EntryPoints,
    config: &Config,
    max_files: Option<usize>,
) -> Mined {
    let reach = reach::Reach::new(program, entries, max_files);
    let world = world::World::new(program, config, &|file| reach.is_read(file));
    let (mut blocks, machines) = blocks::build(&world, entries, &reach);
    // Millions of small terms: freeing them would only delay the end of the process.
    std::mem::forget(world);
    anchors::attach(program, entries, &mut blocks);
    Mined { blocks, machines, deferred: reach.deferred(program) }
}
