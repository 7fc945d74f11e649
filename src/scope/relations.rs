//! How units depend on one another, and the code that many of them use.

use super::paths::condense;
use super::report::{CrossCutting, Relation};
use super::slices::{Slices, handler_file};
use super::unit_id;
use crate::group::{Claim, is_export};
use crate::link::{DeclRef, FileId};
use crate::words::{capitalize, join};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// Code that this many units use is cross-cutting.
const MANY_USERS: usize = 3;
/// An entity that more units work on ties none of them together.
const MOST_SHARERS: usize = 5;

#[derive(Default)]
pub struct Relations {
    /// By the positions of the two units, with a weight.
    pub between: BTreeMap<(usize, usize, Relation), usize>,
    pub cross_cutting: Vec<CrossCutting>,
    /// A call that stays inside a unit, to a file that few others call.
    pub inner_calls: FxHashMap<usize, (FileId, u32)>,
}

/// Which unit a function works for. In a file that serves or declares the entry points of several,
/// only the handlers are known.
struct Owners<'s> {
    slices: &'s Slices<'s>,
    handlers: FxHashMap<DeclRef, usize>,
    mixed_files: FxHashSet<FileId>,
    /// The lines at which each file declares entry points.
    declared: FxHashMap<FileId, Vec<u32>>,
}

impl<'s> Owners<'s> {
    fn new(slices: &'s Slices<'s>) -> Self {
        let mut owners = Owners {
            slices,
            handlers: FxHashMap::default(),
            mixed_files: FxHashSet::default(),
            declared: FxHashMap::default(),
        };
        for (at, slice) in slices.all.iter().enumerate() {
            for entry in slice.entries.iter().filter(|entry| !is_export(entry)) {
                owners.handlers.extend(entry.handler.map(|handler| (handler, at)));
                owners.declared.entry(entry.file).or_default().push(entry.line);
                let files = [handler_file(entry), entry.file].into_iter();
                owners.mixed_files.extend(files.filter(|file| slices.of_file(*file) != Some(at)));
            }
        }
        let units = slices.subject.units;
        let is_shared = |file: &FileId| {
            units.of_file(*file).1 == Claim::Calls && units.reach(*file).units().len() > 1
        };
        owners.mixed_files.extend(slices.program.file_ids().filter(is_shared));
        owners
    }

    /// Code that declares an entry point wires units together; its calls are no work of their own.
    fn is_wiring(&self, code: DeclRef) -> bool {
        let decl = &self.slices.program[code];
        let is_inside = |line: &u32| (decl.line..=decl.end_line).contains(line);
        !self.handlers.contains_key(&code)
            && self.declared.get(&code.file).is_some_and(|lines| lines.iter().any(is_inside))
    }

    fn of(&self, code: DeclRef) -> Option<usize> {
        if !self.mixed_files.contains(&code.file) {
            return self.slices.of_file(code.file);
        }
        self.slices.program.outwards(code).find_map(|at| self.handlers.get(&at).copied())
    }
}

pub fn find(slices: &Slices) -> Relations {
    let (program, units) = (slices.program, slices.subject.units);
    let owners = Owners::new(slices);
    let mut relations = Relations::default();
    let mut supporting: BTreeMap<&[String], (BTreeSet<usize>, BTreeSet<FileId>)> = BTreeMap::new();
    for site in program.call_sites().filter(|site| site.from.file != site.to.file) {
        let Some(from) = owners
            .of(site.from)
            .filter(|_| !program.is_test(site.from) && !program.is_test(site.to))
        else {
            continue;
        };
        match owners.of(site.to) {
            // A call is matched to implementations by their shape, which means little across apps.
            Some(to)
                if site.is_dispatch && slices.all[to].unit.app != slices.all[from].unit.app => {}
            Some(to) if to != from && owners.is_wiring(site.from) => {}
            Some(to) if to != from => {
                *relations.between.entry((from, to, Relation::DependsOn)).or_default() += 1
            }
            Some(_) if !units.reach(site.to.file).is_wide() => {
                relations
                    .inner_calls
                    .entry(from)
                    .or_insert((site.from.file, program[site.name].line));
            }
            None if slices.of_file(site.to.file).is_none() => {
                let (users, files) =
                    supporting.entry(&units.all[units.of_file(site.to.file).0].words).or_default();
                users.insert(from);
                files.insert(site.to.file);
            }
            _ => {}
        }
    }
    let shared = supporting.into_iter().filter(|(_, (users, _))| users.len() >= MANY_USERS);
    let describe =
        |(module, (users, files)): (&[String], (BTreeSet<usize>, BTreeSet<FileId>))| CrossCutting {
            name: capitalize(&join(module)),
            related_files: condense(program, &files),
            used_by: users.into_iter().map(unit_id).collect(),
        };
    relations.cross_cutting = shared.map(describe).collect();
    relations.cross_cutting.sort_by(|a, b| {
        (Reverse(a.used_by.len()), &a.name).cmp(&(Reverse(b.used_by.len()), &b.name))
    });
    add_inheritance(&owners, &mut relations);
    add_shared_data(slices, &mut relations);
    relations
}

fn add_inheritance(owners: &Owners, relations: &mut Relations) {
    let program = owners.slices.program;
    for file in program.file_ids() {
        let classes = program[file].facts.decl_ids().map(|decl| file.decl(decl));
        for class in
            classes.filter(|class| program[*class].kind.is_type() && !program.is_test(*class))
        {
            for base in program.bases(class).iter().filter_map(|base| base.class()) {
                if let (Some(from), Some(to)) = (owners.of(class), owners.of(base))
                    && from != to
                {
                    *relations.between.entry((from, to, Relation::Extends)).or_default() += 1;
                }
            }
        }
    }
}

/// From each unit that works on an entity to the one that does so most.
fn add_shared_data(slices: &Slices, relations: &mut Relations) {
    let mut workers: BTreeMap<(&str, &str), BTreeMap<usize, usize>> = BTreeMap::new();
    for (at, slice) in slices.all.iter().enumerate() {
        for entity in slice.blocks.iter().filter_map(|block| block.entities.first()) {
            *workers.entry((&slice.unit.app, entity)).or_default().entry(at).or_default() += 1;
        }
    }
    for counts in workers.into_values().filter(|counts| counts.len() <= MOST_SHARERS) {
        let Some((&owner, _)) = counts.iter().rev().max_by_key(|(_, count)| **count) else {
            continue;
        };
        for &other in counts.keys().filter(|at| **at != owner) {
            if !relations.between.contains_key(&(owner, other, Relation::SharesData)) {
                *relations.between.entry((other, owner, Relation::SharesData)).or_default() += 1;
            }
        }
    }
}
