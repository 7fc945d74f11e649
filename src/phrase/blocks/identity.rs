//! Ids that are unique in the repository, and the links between Requirements.

use super::Draft;
use super::leftovers::referred_by;
use crate::link::DeclRef;
use crate::model::Block;
use crate::summary::world::World;
use crate::words;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn assign(world: &World, drafts: &mut [Draft]) {
    for draft in drafts.iter_mut().filter(|draft| draft.block.id.is_empty()) {
        draft.block.id = draft.block.enforced.trim_end_matches("()").to_owned();
    }
    // Each step applies only where ids still clash and it tells some of them apart.
    qualify(drafts, |draft| Some(draft.block.app.clone()), |app, id| format!("{app}/{id}"));
    for depth in 1..=6 {
        let folder = |draft: &Draft| draft.block.source.rsplit('/').nth(depth).map(str::to_owned);
        qualify(drafts, folder, |folder, id| format!("{folder}/{id}"));
    }
    qualify(
        drafts,
        |draft| draft.block.entries.first().cloned(),
        |entry, id| format!("{id} {entry}"),
    );
    qualify(
        drafts,
        |draft| Some(signature(world, draft.function?)),
        |signature, id| format!("{id}({signature})"),
    );
    qualify(drafts, |draft| Some(digest(&draft.block)), |digest, id| format!("{id} {digest}"));
    let mut seen = FxHashSet::default();
    for draft in drafts.iter_mut() {
        draft.block.id = words::printable(&draft.block.id).replace("--", "-");
        // Blocks that are alike in every way are declared twice, under opposite build conditions.
        draft.is_twin = !seen.insert(draft.block.id.clone());
    }
    link(drafts);
}

fn qualify(
    drafts: &mut [Draft],
    qualifier: impl Fn(&Draft) -> Option<String>,
    join: impl Fn(&str, &str) -> String,
) {
    let mut by_id: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    drafts
        .iter()
        .enumerate()
        .for_each(|(at, draft)| by_id.entry(&draft.block.id).or_default().push(at));
    let clashes: Vec<Vec<usize>> = by_id.into_values().filter(|same| same.len() > 1).collect();
    for same in clashes {
        let qualifiers: Vec<Option<String>> =
            same.iter().map(|&at| qualifier(&drafts[at])).collect();
        if qualifiers.iter().any(|other| *other != qualifiers[0]) {
            for (at, qualifier) in same.into_iter().zip(qualifiers) {
                let id = &mut drafts[at].block.id;
                *id = qualifier
                    .filter(|qualifier| !qualifier.is_empty())
                    .map_or(id.clone(), |qualifier| join(&qualifier, id));
            }
        }
    }
}

fn signature(world: &World, function: DeclRef) -> String {
    let facts = &world.program[function.file].facts;
    let params = world.program[function].params.iter().map(|param| &facts[param.local]);
    params
        .map(|local| {
            local.ty.as_ref().and_then(|ty| ty.last_name()).unwrap_or(&local.name).as_str()
        })
        .collect::<Vec<_>>()
        .join(",")
}

fn digest(block: &Block) -> String {
    let rules = block.scenarios.iter().map(|scenario| scenario.rule).chain(block.rule);
    format!(
        "{:04x}",
        rules.fold(0u32, |sum, rule| sum.wrapping_add(rule.condition ^ rule.outcome)) as u16
    )
}

fn link(drafts: &mut [Draft]) {
    let ids: FxHashMap<DeclRef, String> = drafts
        .iter()
        .rev()
        .filter_map(|draft| Some((draft.function?, draft.block.id.clone())))
        .collect();
    for draft in drafts {
        let id_of = |function: DeclRef| {
            ids.get(&function).filter(|_| Some(function) != draft.function).cloned()
        };
        let lifted = |changes: bool| {
            draft
                .rules
                .iter()
                .filter(move |rule| rule.outcome.is_change() == changes)
                .flat_map(|rule| rule.via.into_iter().chain([rule.owner]))
        };
        let mut triggers: Vec<String> =
            referred_by(&draft.rules).chain(lifted(true)).filter_map(id_of).collect();
        let mut depends_on: Vec<String> = draft
            .gates
            .iter()
            .copied()
            .chain(lifted(false))
            .filter_map(id_of)
            .filter(|id| !triggers.contains(id))
            .collect();
        for ids in [&mut triggers, &mut depends_on] {
            ids.sort();
            ids.dedup();
        }
        (draft.block.triggers, draft.block.depends_on) = (triggers, depends_on);
    }
}

/// Adds the declared constraints, whose ids give way to those already taken.
pub fn add_declared(blocks: &mut Vec<Block>, declared: Vec<Block>) {
    let mut taken: FxHashSet<String> = blocks.iter().map(|block| block.id.clone()).collect();
    for mut block in declared {
        let ids = [
            block.id.clone(),
            format!("{}/{}", block.app, block.id),
            format!("{}/{}", block.source, block.id),
        ];
        if let Some(id) = ids.into_iter().find(|id| !taken.contains(id)) {
            taken.insert(id.clone());
            block.id = id;
            blocks.push(block);
        }
    }
}
