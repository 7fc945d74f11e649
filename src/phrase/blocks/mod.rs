//! Turns summaries into Requirements and Invariants: one for each operation, then one for each
//! function whose rules no operation shows.

mod alike;
mod audience;
mod comments;
mod consequences;
mod domain;
mod entities;
mod gates;
mod identity;
mod invariants;
mod leftovers;
mod machines;
mod operation;
mod paragraph;
mod policies;
mod premises;
mod referrals;
mod rejections;
mod relevance;
mod results;
mod scenarios;
mod sharing;
mod sometimes;
mod uncertainties;

use crate::entry::{Entry, EntryPoints};
use crate::link::DeclRef;
use crate::model::{Block, Level, Machine};
use crate::operation::Behaviour;
use crate::summary::reach::Reach;
use crate::summary::rule::{Rule, Site};
use crate::summary::world::World;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// A block with what later passes need to know about its making.
#[derive(Default, Serialize, Deserialize)]
pub struct Draft<'e> {
    pub block: Block,
    pub function: Option<DeclRef>,
    #[serde(skip)]
    pub entry: Option<&'e Entry>,
    /// The rules that it prints.
    pub rules: Vec<Rule>,
    /// The lines whose rules it stands for.
    pub covers: Vec<Site>,
    /// The functions of its gates.
    pub gates: Vec<DeclRef>,
    pub level: Level,
    /// Whether an earlier block says exactly the same.
    pub is_twin: bool,
}

pub fn build<'e>(
    world: &World,
    entries: &'e EntryPoints,
    reach: &Reach,
    behaviours: &[Behaviour<'e>],
) -> (Vec<Block>, Vec<Machine>) {
    let draft = |it: &Behaviour<'e>| Draft {
        entry: Some(it.entries[0]),
        ..it.recall(world, operation::of_behaviour)
    };
    let mut drafts: Vec<Draft> = behaviours.par_iter().map(draft).collect();
    let mut invariants = invariants::of_constructors(world, reach);
    let policies = crate::policy::find(world, reach);
    invariants.extend(policies.iter().map(|it| policies::draft(world, it)));
    let shares = sharing::find(world, behaviours, &mut drafts);
    let shared = shares.iter().map(|it| it.function);
    leftovers::add(world, entries, reach, &mut drafts, &invariants, shared);
    sharing::fold(&shares, &mut drafts);
    drafts.append(&mut invariants);
    let glossary = super::glossary::Glossary::new(&world.config.words);
    drafts.iter_mut().for_each(|draft| glossary.apply(&mut draft.block));
    identity::assign(world, &mut drafts);
    policies::refer(world, &policies, behaviours, &mut drafts);
    let machines = machines::find(world, reach, behaviours, &drafts);
    drafts.retain(|draft| !draft.is_twin);
    uncertainties::add(world, &mut drafts, &machines);
    let mut blocks: Vec<Block> = drafts.into_iter().map(|draft| draft.block).collect();
    let mut declared = crate::phrase::constraints::blocks(world.program);
    declared.iter_mut().for_each(|block| glossary.apply(block));
    identity::add_declared(&mut blocks, declared);
    (blocks, machines)
}
