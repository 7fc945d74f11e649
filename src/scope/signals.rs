//! What is uncertain: units that might be split or merged, and code that is in none.

use super::paths::condense;
use super::relations::Relations;
use super::report::{Relation, UncertainArea, Unit};
use super::slices::{Slice, Slices};
use super::unit::{exports, lowered};
use crate::link::FileId;
use crate::link::paths::file_name;
use crate::words::{list, some_of};
use std::collections::{BTreeMap, BTreeSet};

/// So many operations make a journey of their own.
const JOURNEY: usize = 3;
const FEW_FILES: usize = 10;
const NAME_THEM: &str = "If so, say it under [capabilities] in specmine.toml.";

/// Lowers the confidence of the units whose boundary is in doubt, once.
pub fn boundaries(
    slices: &Slices,
    relations: &Relations,
    units: &mut [Unit],
) -> Vec<UncertainArea> {
    let mut areas: Vec<UncertainArea> =
        slices.all.iter().enumerate().filter_map(|(at, slice)| split(at, slice)).collect();
    areas.extend(merges_by_files(slices));
    areas.extend((0..slices.all.len()).filter_map(|at| merge_by_need(slices, relations, at)));
    for at in areas.iter().flat_map(|area| &area.units).collect::<BTreeSet<_>>() {
        units[*at].confidence = lowered(units[*at].confidence);
    }
    areas
}

/// Operations fall into sets that have no entity in common.
fn split(at: usize, slice: &Slice) -> Option<UncertainArea> {
    let mut domains: Vec<(BTreeSet<&str>, usize)> = Vec::new();
    for block in
        slice.blocks.iter().filter(|block| !block.entities.is_empty() && slice.unit.is_feature)
    {
        let mut joined = (block.entities.iter().map(String::as_str).collect::<BTreeSet<_>>(), 1);
        for (entities, count) in domains.extract_if(.., |(entities, _)| {
            block.entities.iter().any(|it| entities.contains(it.as_str()))
        }) {
            joined.0.extend(entities);
            joined.1 += count;
        }
        domains.push(joined);
    }
    let lead = |(entities, count): &(BTreeSet<&str>, usize)| {
        let entity = slice
            .entities
            .iter()
            .find(|entity| entities.contains(**entity))
            .filter(|_| *count >= JOURNEY)?;
        Some(format!("{count} on {entity}"))
    };
    let journeys: Vec<String> = domains.iter().filter_map(lead).collect();
    let reason = format!(
        "Might be split: its operations work on data with no shared state, {}.",
        list(&journeys, "and")
    );
    (journeys.len() > 1).then(|| {
        UncertainArea::new(
            &slice.name,
            reason,
            &format!("Check whether these are separate features. {NAME_THEM}"),
            vec![at],
        )
    })
}

/// Units that have over half of their files in common. All that share one file make one area.
fn merges_by_files(slices: &Slices) -> Vec<UncertainArea> {
    let mut holders: BTreeMap<FileId, Vec<usize>> = BTreeMap::new();
    for (at, slice) in slices.all.iter().enumerate() {
        slice.files.iter().for_each(|file| holders.entry(*file).or_default().push(at));
    }
    let mut seen = BTreeSet::new();
    let mut areas = Vec::new();
    for (file, sharers) in holders.into_iter().filter(|(_, sharers)| sharers.len() > 1) {
        let overlaps = |a: usize, b: usize| {
            let (a, b) = (&slices.all[a].files, &slices.all[b].files);
            a.intersection(b).count() * 2 > a.len().max(b.len())
        };
        let close: Vec<usize> = sharers
            .iter()
            .copied()
            .filter(|a| sharers.iter().any(|b| a != b && overlaps(*a, *b)))
            .collect();
        if !close.is_empty() && seen.insert(close.clone()) {
            let names: Vec<&str> = close.iter().map(|at| slices.all[*at].name.as_str()).collect();
            let reason = format!(
                "Might be merged: over half of their files are shared, such as {}.",
                slices.path(file)
            );
            areas.push(UncertainArea::new(
                some_of(&names, 4),
                reason,
                &format!("Check whether they are one feature. {NAME_THEM}"),
                close,
            ));
        }
    }
    areas
}

/// A small unit that calls just one other, and works on that one's data.
fn merge_by_need(slices: &Slices, relations: &Relations, at: usize) -> Option<UncertainArea> {
    let mut needs = relations
        .between
        .range((at, 0, Relation::DependsOn)..(at + 1, 0, Relation::DependsOn))
        .filter(|(key, _)| key.2 == Relation::DependsOn);
    let other = needs.next().filter(|_| needs.next().is_none())?.0.1;
    let (slice, needed) = (&slices.all[at], &slices.all[other]);
    let entity = slice.entities.first().filter(|entity| needed.entities.first() == Some(entity))?;
    let files = slice.files.union(&needed.files).count();
    let reason = format!(
        "Might be merged: {} does its work through {}, both are about {entity}, and they \
         have {files} files together.",
        slice.name, needed.name
    );
    let area = format!("{} and {}", slice.name, needed.name);
    (files < FEW_FILES && slice.unit.is_feature).then(|| {
        UncertainArea::new(
            area,
            reason,
            &format!("Check whether they are one feature. {NAME_THEM}"),
            vec![at, other],
        )
    })
}

/// Accounts for the exports, tests and pages that are in no unit.
pub fn unassigned(slices: &Slices) -> Vec<UncertainArea> {
    let program = slices.program;
    let (tests, sources): (BTreeSet<FileId>, BTreeSet<FileId>) = program
        .file_ids()
        .filter(|file| slices.of_file(*file).is_none())
        .partition(|file| slices.is_test(*file));
    let sources: BTreeSet<FileId> =
        sources.into_iter().filter(|file| exports(&program[*file]).next().is_some()).collect();
    let paths = |files: &BTreeSet<FileId>| {
        files.iter().map(|file| slices.path(*file).to_owned()).collect::<Vec<_>>()
    };
    let mut areas = Vec::new();
    let mut add =
        |area: &str, what: &str, examples: Vec<String>, files: Vec<String>, action: &str| {
            if !files.is_empty() {
                let reason = format!("{what}: {}.", some_of(&examples, 2));
                areas.push(UncertainArea {
                    files,
                    ..UncertainArea::new(area, reason, action, Vec::new())
                });
            }
        };
    let mut places = condense(program, &sources);
    places.sort_by_key(|place| (!place.ends_with('*'), place.matches('/').count()));
    let action = "Leave shared and set-up code as it is; list anything that is a feature under \
         [capabilities] in specmine.toml.";
    add(
        "Code outside every unit",
        "These have exports, but belong to no single feature",
        places,
        paths(&sources),
        action,
    );
    add(
        "Tests outside every unit",
        "Neither their names nor their calls point to one unit",
        tests.iter().map(|file| file_name(slices.path(*file)).to_owned()).collect(),
        paths(&tests),
        "Check which feature each one covers.",
    );
    let pages = &slices.unplaced_pages;
    let files: BTreeSet<String> = pages.iter().map(|page| page.file.clone()).collect();
    add(
        "Pages outside every unit",
        "No unit has the name of these pages",
        pages.iter().map(|page| page.name.clone()).collect(),
        files.into_iter().collect(),
        "Check which feature each one shows.",
    );
    areas
}
