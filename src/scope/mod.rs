//! Discovers the features of a codebase: what they are, for whom, and where each lives.

mod architecture;
mod choice;
mod evidence;
mod flags;
mod focus;
mod infrastructure;
mod library;
mod limits;
mod pages;
mod paths;
mod persona;
mod prd;
mod project;
mod relations;
pub mod render;
mod report;
mod signals;
mod slices;
mod spelling;
mod technical;
mod unit;
mod value;

pub use report::{Architecture, Relation, Report, UncertainArea, Unit};

use crate::entry::EntryPoints;
use crate::group::Units;
use crate::link::Program;
use crate::model::{Access, Gap, Mined};
use rayon::prelude::*;
use report::{PrdUnit, Relationship};
use slices::Slices;

/// What the earlier stages found.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub program: &'a Program,
    pub entries: &'a EntryPoints,
    pub units: &'a Units,
    pub mined: &'a Mined,
    /// For each of `entries`, in order.
    pub access: &'a [Access],
    /// The paths that are neither source that we read nor documents.
    pub other_paths: &'a [String],
    pub gaps: &'a [Gap],
}

#[derive(Default)]
pub struct Options {
    pub target_path: String,
    pub focus: Option<String>,
    pub prd: Option<Prd>,
    pub architecture: Architecture,
}

pub use prd::Prd;

/// Fails only if the focus matches nothing.
pub fn discover(subject: Subject, options: &Options) -> anyhow::Result<Report> {
    let project = project::detect(subject);
    let slices = Slices::new(subject, &project);
    let relations = relations::find(&slices);
    let describe = |at| unit::describe(&slices, at, &relations);
    let mut units: Vec<Unit> = (0..slices.all.len()).into_par_iter().map(describe).collect();
    let mut uncertain_areas = signals::boundaries(&slices, &relations, &mut units);
    if let Some(prd) = &options.prd {
        uncertain_areas.splice(0..0, prd.apply(&slices, &mut units));
    }
    uncertain_areas.splice(0..0, architecture::apply(&slices, options.architecture, &mut units));
    uncertain_areas.extend(signals::unassigned(&slices));
    let mut relationships = Vec::new();
    for (&(from, to, kind), &weight) in &relations.between {
        if kind != Relation::SharesData && !units[from].dependencies.contains(&unit_id(to)) {
            let name = units[to].name.clone();
            units[from].dependencies.push(unit_id(to));
            units[from].dependency_names.push(name);
        }
        relationships.push(Relationship { from: unit_id(from), to: unit_id(to), kind, weight });
    }
    let (saturation_reached, limitations) = limits::find(subject);
    let mut report = Report {
        target_path: options.target_path.clone(),
        reference_architecture: options.architecture,
        existing_prd: options.prd.as_ref().map(|prd| prd.path.clone()),
        saturation_reached,
        project,
        discovered_units: units,
        relationships,
        cross_cutting: relations.cross_cutting,
        uncertain_areas,
        prd_units: Vec::new(),
        limitations,
    };
    if let Some(focus) = &options.focus {
        focus::narrow(&mut report, &slices, focus)?;
    }
    report.prd_units = prd_units(&report.discovered_units);
    Ok(report)
}

fn unit_id(position: usize) -> String {
    format!("UNIT-{:03}", position + 1)
}

/// Units with the same category, goal and persona form one.
fn prd_units(units: &[Unit]) -> Vec<PrdUnit> {
    let mut groups: Vec<Vec<&Unit>> = Vec::new();
    for unit in units {
        match groups.iter_mut().find(|group| group[0].value_profile == unit.value_profile) {
            Some(group) => group.push(unit),
            None => groups.push(vec![unit]),
        }
    }
    let combine = |(position, group): (usize, Vec<&Unit>)| {
        let union = |part: fn(&Unit) -> &Vec<String>| {
            let all: std::collections::BTreeSet<&String> =
                group.iter().flat_map(|unit| part(unit)).collect();
            all.into_iter().cloned().collect()
        };
        let names: Vec<&str> = group.iter().map(|unit| unit.name.as_str()).collect();
        PrdUnit {
            id: format!("PRD-{:03}", position + 1),
            name: crate::words::list(&names, "and"),
            description: group[0].description.clone(),
            source_units: group.iter().map(|unit| unit.id.clone()).collect(),
            combined_related_files: union(|unit| &unit.related_files),
            combined_entry_points: union(|unit| &unit.entry_points),
        }
    };
    groups.into_iter().enumerate().map(combine).collect()
}
