//! Puts each block in the capability of its unit.

use super::entries::{Address, address_of, longest_known};
use super::files::Claim;
use super::purpose;
use super::split::{self, Part};
use super::topic::words_of;
use super::units::{UnitId, Units};
use crate::entry::EntryPoints;
use crate::link::{FileId, Program, paths};
use crate::model::{Block, BlockKind, Capability, FactKind, Mined};
use crate::words::code;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// Every block lands in exactly one capability, and every capability has a Requirement, unless
/// the program has none at all. `line_count` says how long a block is once it is written.
pub fn capabilities(
    program: &Program,
    entries: &EntryPoints,
    units: &Units,
    mined: &Mined,
    line_count: fn(&Block) -> usize,
) -> Vec<Capability> {
    let homes = Homes::new(program, entries, units);
    let mut members: BTreeMap<UnitId, Vec<&Block>> = BTreeMap::new();
    let (requirements, invariants): (Vec<&Block>, Vec<&Block>) =
        mined.blocks.iter().partition(|block| is_requirement(block));
    let mut about: FxHashMap<&str, Vec<(UnitId, &Block)>> = FxHashMap::default();
    for block in requirements {
        let unit = homes.of(block);
        members.entry(unit).or_default().push(block);
        block
            .entities
            .iter()
            .for_each(|entity| about.entry(entity).or_default().push((unit, block)));
    }
    for block in invariants {
        let on_entity = block.entities.first().and_then(|entity| about.get(entity.as_str()));
        let unit =
            invariant_home(block, homes.of(block), on_entity.map_or(&[], Vec::as_slice), &members);
        members.entry(unit).or_default().push(block);
    }
    let mut deferred: BTreeMap<UnitId, Vec<String>> = BTreeMap::new();
    for path in &mined.deferred {
        let owner = homes.files.get(path.as_str()).map(|file| units.of_file(*file).0);
        let unit =
            owner.filter(|unit| members.contains_key(unit)).or_else(|| nearest(path, &members));
        unit.into_iter().for_each(|unit| deferred.entry(unit).or_default().push(path.clone()));
    }
    let mut taken: BTreeSet<String> =
        members.keys().map(|unit| units.all[*unit].name.clone()).collect();
    let mut parts = Vec::new();
    for (unit, blocks) in members {
        let deferred = deferred.remove(&unit).unwrap_or_default();
        let whole = Part {
            name: units.all[unit].name.clone(),
            part_of: None,
            subject: &units.all[unit].words,
            blocks,
            deferred,
            line_count,
        };
        parts.extend(split::to_fit(whole, &mut taken));
    }
    split::spill_invariants(&mut parts);
    parts.sort_by(|a, b| a.name.cmp(&b.name));
    parts.into_iter().map(finish).collect()
}

pub fn is_requirement(block: &Block) -> bool {
    block.kind == BlockKind::Requirement
}

struct Homes<'a> {
    units: &'a Units,
    entries: FxHashMap<Address<'a>, UnitId>,
    files: FxHashMap<&'a str, FileId>,
    features: FxHashMap<(&'a str, String), UnitId>,
}

impl<'a> Homes<'a> {
    fn new(program: &'a Program, entries: &'a EntryPoints, units: &'a Units) -> Self {
        let served = entries
            .entries
            .iter()
            .zip(&units.of_entry)
            .filter(|(entry, _)| !super::entries::is_export(entry));
        let features = units.all.iter().enumerate().filter(|(_, unit)| unit.is_feature);
        Homes {
            units,
            entries: served.map(|(entry, unit)| (address_of(program, entry), *unit)).collect(),
            files: program
                .file_ids()
                .map(|file| (program[file].source.path.as_str(), file))
                .collect(),
            features: features
                .map(|(id, unit)| ((unit.app.as_str(), unit.key.clone()), id))
                .collect(),
        }
    }

    /// The unit of its entry point, else of its file, else of its entity, else of its module.
    fn of(&self, block: &'a Block) -> UnitId {
        let app = block.app.as_str();
        if let Some(unit) = block
            .entries
            .iter()
            .find_map(|label| self.entries.get(&(app, label.clone(), &block.handler_file)))
        {
            return *unit;
        }
        let file = [&block.source, &block.handler_file]
            .into_iter()
            .find_map(|path| self.files.get(path.as_str()));
        let by_entity = || {
            longest_known(&words_of(block.entities.first()?), |key| {
                self.features.get(&(app, key.to_owned())).copied()
            })
        };
        let as_policy = || {
            let grants = block.watch.facts.iter().any(|it| it.print.kind == FactKind::Grant);
            self.features.get(&(app, "auth".to_owned())).copied().filter(|_| grants)
        };
        match file.map(|file| self.units.of_file(*file)) {
            Some((unit, Claim::Module)) => by_entity().or_else(as_policy).unwrap_or(unit),
            Some((unit, _)) => unit,
            // The source is a schema, not code.
            None => by_entity().unwrap_or(0),
        }
    }
}

fn invariant_home(
    block: &Block,
    owner: UnitId,
    on_entity: &[(UnitId, &Block)],
    members: &BTreeMap<UnitId, Vec<&Block>>,
) -> UnitId {
    let mut scores: BTreeMap<UnitId, (bool, bool, usize, usize)> = BTreeMap::new();
    for (unit, requirement) in on_entity {
        let score =
            scores.entry(*unit).or_insert((*unit == owner, requirement.app == block.app, 0, 0));
        score.2 += usize::from(requirement.entities.first() == block.entities.first());
        score.3 += 1;
    }
    let best = scores.into_iter().rev().max_by_key(|(_, score)| *score).map(|(unit, _)| unit);
    let beside_owner = || {
        members.get(&owner).filter(|blocks| {
            blocks
                .iter()
                .any(|it| paths::closeness(&it.source, &block.source) > 0 || it.app == block.app)
        })
    };
    best.or_else(|| beside_owner().map(|_| owner))
        .or_else(|| nearest(&block.source, members))
        .unwrap_or(owner)
}

/// The unit with a Requirement closest to `path`.
fn nearest(path: &str, members: &BTreeMap<UnitId, Vec<&Block>>) -> Option<UnitId> {
    members.iter().rev().max_by_key(|(_, blocks)| closeness(path, blocks)).map(|(unit, _)| *unit)
}

pub fn closeness(path: &str, blocks: &[&Block]) -> usize {
    let requirements = blocks.iter().take_while(|block| is_requirement(block));
    requirements.map(|block| paths::closeness(&block.source, path)).max().unwrap_or(0)
}

fn finish(part: Part) -> Capability {
    let (description, purpose) = purpose::describe(&part.name, part.subject, &part.blocks);
    let mut blocks: Vec<Block> = part.blocks.into_iter().cloned().collect();
    make_names_unique(&mut blocks);
    let linkable = blocks.iter().filter(|block| is_requirement(block));
    let names: FxHashMap<String, String> =
        linkable.map(|block| (block.id.clone(), block.name.clone())).collect();
    let mut uncertainties = Vec::new();
    for block in &mut blocks {
        for links in [&mut block.depends_on, &mut block.triggers] {
            *links = links
                .iter()
                .filter(|id| **id != block.id)
                .filter_map(|id| names.get(id).cloned())
                .collect();
        }
        for note in &block.uncertainties {
            if !uncertainties.contains(note) {
                uncertainties.push(note.clone());
            }
        }
    }
    Capability {
        name: part.name,
        part_of: part.part_of,
        description,
        purpose,
        blocks,
        uncertainties,
        deferred: part.deferred,
    }
}

/// Namesakes get the shortest kind of qualifier that tells them all apart. Ids always do.
fn make_names_unique(blocks: &mut [Block]) {
    let qualifiers: [fn(&Block) -> Option<&str>; 4] = [
        |block| block.entries.first().map(String::as_str),
        |block| block.id.rsplit_once('.').map(|(owner, _)| owner),
        |block| block.entries.first().map(String::as_str).or(Some(&block.id)),
        |block| Some(&block.id),
    ];
    let mut namesakes: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (at, block) in blocks.iter().enumerate() {
        namesakes.entry(block.name.to_lowercase()).or_default().push(at);
    }
    for group in namesakes.into_values().filter(|group| group.len() > 1) {
        let apply = |qualifier: &fn(&Block) -> Option<&str>| {
            let found: Vec<String> =
                group.iter().map(|&at| qualifier(&blocks[at]).map(code)).collect::<Option<_>>()?;
            (found.iter().collect::<BTreeSet<_>>().len() == found.len()).then_some(found)
        };
        // A code span is cut when it is long, which can hide what differs.
        let whole_ids = || group.iter().map(|&at| words_of(&blocks[at].id).join(" ")).collect();
        let found = qualifiers.iter().find_map(apply).unwrap_or_else(whole_ids);
        for (at, qualifier) in group.into_iter().zip(found) {
            blocks[at].name = format!("{} ({qualifier})", blocks[at].name);
        }
    }
}
