//! The functions that nothing runs.

use crate::ir::{DeclKind, NodeKind};
use crate::link::{DeclRef, FileId, Meaning, Program, Type};
use crate::load::Role;
use crate::summary::world::named_owner;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// What some code mentions: a declaration, or a member that could not be resolved.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mention<'p> {
    Decl(DeclRef),
    Name(&'p str),
}

/// All that set-up code, a framework or a handler mentions, however indirectly.
pub struct Live<'p>(FxHashSet<Mention<'p>>, &'p Program);

impl<'p> Live<'p> {
    pub fn new(program: &'p Program, handlers: &FxHashSet<DeclRef>) -> Self {
        let files: Vec<FileId> = program.file_ids().collect();
        let files = files.into_par_iter().filter(|it| program[*it].source.role != Role::Test);
        let all: Vec<_> = files.flat_map_iter(|file| mentions(program, file)).collect();
        let mut by_owner: FxHashMap<Mention, Vec<DeclRef>> = FxHashMap::default();
        let mut own: FxHashMap<DeclRef, Vec<Mention>> = FxHashMap::default();
        all.into_iter().for_each(|(owner, mention)| own.entry(owner).or_default().push(mention));
        for owner in own.keys() {
            by_owner.entry(Mention::Decl(*owner)).or_default().push(*owner);
            by_owner.entry(Mention::Name(&program[*owner].name)).or_default().push(*owner);
        }
        let is_root = |it: &DeclRef| handlers.contains(it) || !needs_caller(program, *it);
        let mut pending: Vec<DeclRef> = own.keys().copied().filter(is_root).collect();
        let mut live = FxHashSet::default();
        while let Some(owner) = pending.pop() {
            let mut found = own.remove(&owner).unwrap_or_default();
            while let Some(mention) = found.pop() {
                if !live.insert(mention) {
                    continue;
                }
                pending.extend(by_owner.get(&mention).into_iter().flatten());
                if let Mention::Decl(decl) = mention {
                    found.extend(program.implementations(decl).iter().copied().map(Mention::Decl));
                }
            }
        }
        Live(live, program)
    }

    pub fn has(&self, function: DeclRef) -> bool {
        let (Live(live, program), function) = (self, named_owner(self.1, function));
        !needs_caller(program, function)
            || live.contains(&Mention::Decl(function))
            || live.contains(&Mention::Name(&program[function].name))
    }
}

/// False for what a framework or the runtime may call by itself.
fn needs_caller(program: &Program, function: DeclRef) -> bool {
    let decl = &program[function];
    let is_managed = |class: DeclRef| {
        program.ancestors(class).iter().any(|base| matches!(base, Type::External(..)))
    };
    let is_marker = |mark: &crate::ir::NodeId| {
        let name = program[function.file].facts.last_name(*mark);
        name.is_some_and(|it| {
            matches!(&**it, "Override" | "Transactional" | "staticmethod" | "classmethod")
        })
    };
    matches!(decl.kind, DeclKind::Function | DeclKind::Method)
        && !matches!(&*decl.name, "main" | "init" | "default")
        && !decl.name.starts_with("__")
        && decl.annotations.iter().all(is_marker)
        && !program.class_of(function).is_some_and(is_managed)
}

fn mentions(program: &Program, file: FileId) -> impl Iterator<Item = (DeclRef, Mention<'_>)> {
    let facts = &program[file].facts;
    facts.node_ids().filter_map(move |node| {
        let mention = match (program.meaning(file.node(node)), &facts[node].kind) {
            (Meaning::Decl(it), _) if program[*it].kind.is_callable() => Mention::Decl(*it),
            (Meaning::Unknown, NodeKind::Member { name, .. } | NodeKind::Name(name)) => {
                Mention::Name(name)
            }
            (_, NodeKind::Function(it)) => Mention::Decl(file.decl(*it)),
            // Settings name functions in texts.
            (_, NodeKind::Text(text)) if !text.contains(' ') => {
                Mention::Name(text.rsplit('.').next()?)
            }
            _ => return None,
        };
        let owner = named_owner(program, file.decl(facts[node].owner));
        (!program.is_test(owner)).then_some((owner, mention))
    })
}
