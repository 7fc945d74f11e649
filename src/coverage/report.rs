//! The findings as plain data, each with the operations that it affects.

use super::{Bearing, Findings, Kind, Understood, libraries, reached_from};
use crate::library::Library;
use crate::link::{DeclRef, Program};
use crate::model::Block;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Serialize)]
pub struct Report {
    pub understood: Understood,
    /// By kind; in each, what affects the most operations comes first.
    pub unread: Vec<Unread>,
    pub libraries: Vec<Unmodelled>,
}

#[derive(Serialize)]
pub struct Unread {
    pub kind: Kind,
    pub reason: String,
    pub file: String,
    pub line: u32,
    /// The ids of Requirements.
    pub affects: Vec<String>,
}

#[derive(Serialize)]
pub struct Unmodelled {
    pub name: String,
    pub calls: usize,
    pub operations: usize,
}

impl Report {
    pub fn new(program: &Program, library: &Library, found: &Findings, blocks: &[Block]) -> Report {
        let reach = |it: &super::Operation| reached_from(program, it.roots.iter());
        let mut reaching: FxHashMap<DeclRef, Vec<usize>> = FxHashMap::default();
        for (at, reached) in
            found.operations.par_iter().map(reach).collect::<Vec<_>>().iter().enumerate()
        {
            reached.iter().for_each(|function| reaching.entry(*function).or_default().push(at));
        }
        let labelled = blocks
            .iter()
            .flat_map(|it| it.entries.iter().map(move |label| ((&it.app, label), &it.id)));
        let ids: FxHashMap<_, _> = labelled.collect();
        let unread = found.unread.iter().map(|finding| {
            let operations = match &finding.bearing {
                Bearing::On(operations) => operations,
                Bearing::Through(function) => &reaching[function],
            };
            let id =
                |at: &usize| ids.get(&(&found.operations[*at].app, &found.operations[*at].label));
            let affects: BTreeSet<&&String> = operations.iter().filter_map(id).collect();
            Unread {
                kind: finding.kind,
                reason: finding.place.reason.clone(),
                file: finding.place.file.clone(),
                line: finding.place.line.unwrap_or(1),
                affects: affects.into_iter().map(|id| (*id).clone()).collect(),
            }
        });
        let mut unread: Vec<Unread> = unread.collect();
        unread.sort_by_key(|it| (it.kind, Reverse(it.affects.len())));
        Report {
            understood: found.understood,
            unread,
            libraries: ranked(program, library, &reaching),
        }
    }
}

fn ranked(
    program: &Program,
    library: &Library,
    reaching: &FxHashMap<DeclRef, Vec<usize>>,
) -> Vec<Unmodelled> {
    let mut used: BTreeMap<String, (usize, BTreeSet<usize>)> = BTreeMap::new();
    for (function, name) in
        program.file_ids().flat_map(|file| libraries::unmodelled_calls(program, library, file))
    {
        if let Some(operations) = reaching.get(&function) {
            let (calls, all) = used.entry(name).or_default();
            *calls += 1;
            all.extend(operations);
        }
    }
    let counted = used.into_iter().map(|(name, (calls, all))| Unmodelled {
        name,
        calls,
        operations: all.len(),
    });
    let mut libraries: Vec<Unmodelled> = counted.collect();
    libraries.sort_by_key(|it| Reverse((it.operations, it.calls)));
    libraries
}
