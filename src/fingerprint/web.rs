//! Reads all the code that entry points reach, each piece once.

use super::traces::{self, Code, Followed, is_watched};
use crate::entry::Trigger;
use crate::link::{DeclRef, Meaning, Type};
use crate::model::{Link, Piece, Traces};
use crate::operation::Behaviour;
use crate::summary::world::World;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Web {
    pub traces: Traces,
    pub places: FxHashMap<Code, u32>,
    unread: Vec<Code>,
}

impl Web {
    pub fn link(&mut self, (code, decides): (Code, bool)) -> Link {
        let next = self.places.len() as u32;
        let to = *self.places.entry(code).or_insert(next);
        self.unread.extend((to == next).then_some(code));
        Link { to, decides }
    }

    pub fn read_all(&mut self, world: &World, followed: &Followed) {
        while !self.unread.is_empty() {
            let wave = std::mem::take(&mut self.unread).into_par_iter();
            for reading in wave.map(|it| traces::read(world, followed, it)).collect::<Vec<_>>() {
                let links = reading.links.into_iter().map(|link| self.link(link)).collect();
                self.traces.pieces.push(Piece { traces: reading.traces, links });
                self.traces.words.extend(reading.words);
            }
        }
    }
}

/// The code that the framework runs for an operation, each with whether its result decides.
pub fn roots(world: &World, behaviour: &Behaviour) -> Vec<(Code, bool)> {
    let (program, entry) = (world.program, behaviour.entries[0]);
    let mut decls: Vec<(DeclRef, bool)> = Vec::from_iter(entry.handler.map(|it| (it, false)));
    if let Some(Meaning::Decl(class)) = entry.view.as_ref().map(|view| &view.class) {
        decls.push((*class, false));
    }
    for (file, param) in
        entry.handler.iter().flat_map(|it| program[*it].params.iter().map(|p| (it.file, p)))
    {
        let class = match program.type_of_local(file, param.local) {
            Type::External(_, args) => args.first().and_then(Type::class),
            ty => ty.class(),
        };
        decls.extend(class.filter(|it| !world.is_service(*it)).map(|it| (it, false)));
    }
    let mut roots = Vec::new();
    for stage in &behaviour.stages {
        let (middleware, is_gate) = (stage.middleware, stage.verdict.is_gate());
        decls.extend(middleware.function.map(|it| (it, is_gate)));
        let matters = is_gate || !stage.is_read || !stage.rules.is_empty();
        let given = middleware.made_at.or(middleware.site).filter(|_| !middleware.wraps);
        if let Some(given) = given.filter(|it| !program.is_stub(it.file)) {
            roots.extend(matters.then_some((Code::Arguments(given), true)));
            roots.push((Code::Callbacks(given), false));
        }
    }
    if matches!(entry.trigger, Trigger::Other { kind: crate::entry::EntryKind::Job, .. }) {
        roots.extend(entry.declared_by.map(|it| (Code::Schedule(it), false)));
    }
    let decls = decls.into_iter().filter(|(decl, _)| is_watched(world, *decl));
    decls.map(|(decl, decides)| (Code::Decl(decl), decides)).chain(roots).collect()
}
