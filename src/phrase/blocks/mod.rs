//! Turns summaries into Requirements and Invariants: one for each operation, then one for each
//! function whose rules no operation shows.

mod audience;
mod binding;
mod comments;
mod consequences;
mod entities;
mod gates;
mod identity;
mod inputs;
mod invariants;
mod leftovers;
mod machines;
mod operation;
mod rejections;
mod relevance;
mod results;
mod scenarios;
mod uncertainties;

use crate::entry::{Entry, EntryPoints};
use crate::link::DeclRef;
use crate::model::{Block, Machine};
use crate::summary::reach::Reach;
use crate::summary::rule::{Rule, Site};
use crate::summary::world::World;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// A block with what later passes need to know about its making.
#[derive(Default)]
pub struct Draft<'e> {
    pub block: Block,
    pub function: Option<DeclRef>,
    pub entry: Option<&'e Entry>,
    /// The rules that it prints.
    pub rules: Vec<Rule>,
    /// The lines whose rules it stands for.
    pub covers: Vec<Site>,
    /// The functions of its gates.
    pub gates: Vec<DeclRef>,
    /// Whether an earlier block says exactly the same.
    pub is_twin: bool,
}

pub fn build(world: &World, entries: &EntryPoints, reach: &Reach) -> (Vec<Block>, Vec<Machine>) {
    let common = inputs::common_middleware(entries);
    let operations = operations(entries, reach);
    let mut drafts: Vec<Draft> = operations
        .par_iter()
        .map(|entries| operation::of_entries(world, entries, &common))
        .collect();
    let mut invariants = invariants::of_constructors(world, reach);
    leftovers::add(world, entries, reach, &mut drafts, &invariants);
    drafts.append(&mut invariants);
    identity::assign(world, &mut drafts);
    drafts.retain(|draft| !draft.is_twin);
    let machines = machines::find(world, &drafts);
    uncertainties::add(world, &mut drafts, &machines);
    let mut blocks: Vec<Block> = drafts.into_iter().map(|draft| draft.block).collect();
    let declared = crate::phrase::constraints::blocks(world.program);
    identity::add_declared(&mut blocks, declared);
    (blocks, machines)
}

/// Entry points of one app with the same handler and the same middleware are one operation.
fn operations<'e>(entries: &'e EntryPoints, reach: &Reach) -> Vec<Vec<&'e Entry>> {
    let mut operations: Vec<Vec<&Entry>> = Vec::new();
    let mut by_handler = FxHashMap::default();
    for entry in entries.entries.iter().filter(|entry| {
        !reach.is_deferred(entry.handler.map_or(entry.file, |handler| handler.file))
    }) {
        let gates: Vec<&str> = entry
            .middleware
            .iter()
            .filter(|middleware| middleware.is_gate)
            .map(|gate| gate.name.as_str())
            .collect();
        let label = entry.label();
        let method = label
            .split(' ')
            .next()
            .map(|method| method.replace("HEAD", "GET"))
            .filter(|_| entry.framework != "flask" && entry.framework != "django");
        let own = entry.handler.is_none().then_some(label);
        let at = *by_handler
            .entry((&entry.app, entry.handler, entry.controller, gates, method, own))
            .or_insert(operations.len());
        operations.resize_with(operations.len().max(at + 1), Vec::new);
        operations[at].push(entry);
    }
    operations
}
