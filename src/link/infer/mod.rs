//! Works out the meaning and the type of every node.
//!
//! Files see each other only through the types of declarations. Those that are not written are
//! inferred first, on one thread and in path order, so that a cycle is always cut at the same
//! place. After that each file is independent.

mod callees;
mod calls;
mod expected;
mod generated;
mod locals;
mod names;
mod outline;
mod values;

use super::{DeclRef, FileId, Meaning, Program, Type};
use crate::ir::*;
use outline::{Outline, Role};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::Serialize;
use std::hash::BuildHasher;

type Answer = (Meaning, Type);

const NOTHING: Answer = (Meaning::Unknown, Type::Unknown);
/// The first answers of every table. Most nodes share one of them.
const COMMON: [Type; 5] = [Type::Unknown, Type::Unknown, Type::Text, Type::Number, Type::Bool];
const UNVISITED: u32 = 0;
const UNKNOWN: u32 = 1;
/// How many questions may wait on each other. Deeper than this a value is unknown.
const MAX_DEPTH: u32 = 200;
/// How many of a function's returns or a variable's assignments are compared.
const MAX_SOURCES: usize = 8;

/// One file's results.
#[derive(Serialize)]
pub struct Table {
    /// For each node, its place in `answers`.
    slots: Vec<u32>,
    answers: Vec<Answer>,
    /// By `rough_hash`, the places of recent answers: a file gives the same few again and again.
    recent: Vec<u32>,
    locals: Vec<Option<Type>>,
    /// The results of closures that are arguments: these depend on the call around them.
    pub callback_results: FxHashMap<DeclId, Type>,
    #[serde(skip)]
    outline: Outline,
}

impl Table {
    fn new(facts: &FileFacts, is_script: bool) -> Self {
        Table {
            slots: vec![UNVISITED; facts.nodes.len()],
            answers: COMMON.map(|ty| (Meaning::Unknown, ty)).into(),
            recent: vec![UNVISITED; (facts.nodes.len() / 2).next_power_of_two()],
            locals: vec![None; facts.locals.len()],
            callback_results: FxHashMap::default(),
            outline: Outline::new(facts, is_script),
        }
    }

    pub fn answer(&self, node: NodeId) -> &Answer {
        &self.answers[self.slots[node.index()] as usize]
    }

    pub fn local(&self, local: LocalId) -> &Type {
        self.locals[local.index()].as_ref().unwrap_or(&Type::Unknown)
    }

    fn record(&mut self, node: NodeId, answer: Answer) {
        self.slots[node.index()] = match answer {
            (Meaning::Unknown, Type::Unknown) => UNKNOWN,
            (Meaning::Unknown, Type::Text) => 2,
            (Meaning::Unknown, Type::Number) => 3,
            (Meaning::Unknown, Type::Bool) => 4,
            _ => {
                let at = rough_hash(&answer) & (self.recent.len() - 1);
                if self.answers[self.recent[at] as usize] != answer {
                    self.recent[at] = self.answers.len() as u32;
                    self.answers.push(answer);
                }
                self.recent[at]
            }
        };
    }
}

/// Leaves out the parts of a type, which may be many.
fn rough_hash((meaning, ty): &Answer) -> usize {
    let outside = if let Type::External(name, _) = ty { name.len() } else { 0 };
    FxBuildHasher.hash_one((meaning, std::mem::discriminant(ty), ty.class(), outside)) as usize
}

pub fn infer(program: &Program) -> Vec<Table> {
    let files = || (0..program.files.len() as u32).into_par_iter().map(FileId);
    let mut tables: Vec<Table> =
        files().map(|it| Table::new(&program[it].facts, program.is_script(it))).collect();
    let mut shared = Inference::new(program, &mut tables, FileId(0));
    program.file_ids().for_each(|file| shared.infer_declarations(file));
    tables.par_iter_mut().zip(files()).for_each(|(table, file)| {
        Inference::new(program, std::slice::from_mut(table), file).infer_nodes();
        (table.outline, table.recent) = Default::default();
        table.answers.shrink_to_fit();
    });
    tables
}

struct Inference<'a> {
    program: &'a Program,
    /// The tables that may be filled, starting with that of `first`: all of them, or one.
    tables: &'a mut [Table],
    first: FileId,
    /// The file in hand.
    file: FileId,
    /// The declarations and attributes whose types are being inferred.
    open: FxHashSet<(DeclRef, Name)>,
    depth: u32,
}

impl<'a> Inference<'a> {
    fn new(program: &'a Program, tables: &'a mut [Table], first: FileId) -> Self {
        Inference { program, tables, first, file: first, open: FxHashSet::default(), depth: 0 }
    }

    fn facts(&self) -> &'a FileFacts {
        &self.program[self.file].facts
    }

    fn language(&self) -> Language {
        self.program.language(self.file)
    }

    fn table(&mut self) -> &mut Table {
        &mut self.tables[self.file.index() - self.first.index()]
    }

    fn scope(&self, node: NodeId) -> DeclRef {
        self.file.decl(self.facts()[node].owner)
    }

    fn infer_declarations(&mut self, file: FileId) {
        self.file = file;
        for id in self.facts().decl_ids() {
            if self.facts()[id].ty.is_none() && !self.table().outline.is_callback(id) {
                self.decl_type(file.decl(id));
            }
            let attributes = self.program.attributes(file.decl(id));
            let mut attributes: Vec<_> = attributes.into_iter().flatten().collect();
            attributes.sort_by_key(|(_, attribute)| attribute.values[0]);
            attributes
                .into_iter()
                .for_each(|(name, _)| drop(self.attribute_type(file.decl(id), name)));
        }
    }

    fn infer_nodes(&mut self) {
        for node in self.facts().node_ids() {
            if self.table().outline.roles[node.index()] != Role::Callee {
                self.visit(node);
            }
        }
        (0..self.facts().locals.len() as u32)
            .for_each(|local| drop(self.local_type(LocalId(local))));
    }

    fn visit(&mut self, node: NodeId) {
        if self.table().slots[node.index()] != UNVISITED || self.depth >= MAX_DEPTH {
            return;
        }
        // A node that depends on itself finds this.
        self.table().slots[node.index()] = UNKNOWN;
        self.depth += 1;
        let answer = self.evaluate(node);
        self.depth -= 1;
        self.table().record(node, answer);
    }

    fn answer(&mut self, node: NodeId) -> Answer {
        self.visit(node);
        self.table().answer(node).clone()
    }

    fn type_of(&mut self, node: NodeId) -> Type {
        self.visit(node);
        self.table().answer(node).1.clone()
    }

    fn any_of(&mut self, nodes: &[NodeId]) -> Type {
        let mut types: Vec<Type> =
            nodes.iter().take(MAX_SOURCES).map(|it| self.type_of(*it)).collect();
        match self.language() {
            _ if types.len() == 1 => types.remove(0),
            Language::TypeScript | Language::Python => Type::any_of(types),
            // The compiler has made them agree: take the one that says most.
            _ => {
                let is_whole = |it: &Type| it.is_known() && it.all_parts(Type::is_known);
                let is_partial = |it: &Type| !it.all_parts(|part| !part.is_known());
                let best =
                    types.iter().position(is_whole).or_else(|| types.iter().position(is_partial));
                best.map_or(Type::Unknown, |at| types.swap_remove(at))
            }
        }
    }

    /// Runs `work` in another file, unless that file's table is out of reach or `key` is open.
    fn elsewhere(
        &mut self,
        key: (DeclRef, Name),
        work: impl FnOnce(&mut Self) -> Type,
    ) -> Option<Type> {
        let position = key.0.file.index().checked_sub(self.first.index())?;
        if position >= self.tables.len()
            || self.depth >= MAX_DEPTH
            || !self.open.insert(key.clone())
        {
            return None;
        }
        let home = std::mem::replace(&mut self.file, key.0.file);
        self.depth += 1;
        let ty = work(self).bounded();
        self.depth -= 1;
        self.file = home;
        self.open.remove(&key);
        Some(ty)
    }

    /// A callable's result, or the type of a field or variable.
    fn decl_type(&mut self, at: DeclRef) -> Type {
        let (program, decl) = (self.program, &self.program[at]);
        let holds_value = matches!(decl.kind, DeclKind::Field | DeclKind::Variable);
        let is_inferred = holds_value
            || decl.kind == DeclKind::Closure
            || decl.kind.is_callable() && program.is_script(at.file);
        // `const f: typeof a.f = a.f` says no more than its value does.
        let says_nothing = holds_value
            && decl.body.is_some()
            && matches!(decl.ty, Some(crate::ir::TypeRef::Of(_)));
        if decl.ty.is_some() && !says_nothing || !is_inferred {
            return program.declared_type(at).clone();
        }
        let cell = &program.links(at).ty;
        if let Some(known) = cell.get() {
            return known.clone();
        }
        let inferred = self.elsewhere((at, Name::default()), |this| {
            if let Some(known) = this.table().callback_results.get(&at.decl) {
                return known.clone();
            }
            let returns = this
                .table()
                .outline
                .returns
                .get(&at.decl)
                .map(|it| it[..it.len().min(MAX_SOURCES)].to_vec());
            let sources = if holds_value {
                decl.body.into_iter().collect()
            } else {
                returns.unwrap_or_default()
            };
            let ty = this.any_of(&sources).bounded();
            if this.table().outline.is_callback(at.decl) {
                this.table().callback_results.insert(at.decl, ty.clone());
                return ty;
            }
            cell.get_or_init(|| ty).clone()
        });
        inferred.unwrap_or(Type::Unknown)
    }

    /// The type of what the methods of `class` assign to `self.name`.
    fn attribute_type(&mut self, class: DeclRef, name: &str) -> Type {
        let attribute = self.program.attributes(class).and_then(|all| all.get(name));
        let Some(attribute) = attribute else { return Type::Unknown };
        if let Some(known) = attribute.ty.get() {
            return known.clone();
        }
        let inferred = self.elsewhere((class, name.into()), |this| {
            let is_annotated =
                |it: &&NodeId| matches!(this.facts()[**it].kind, NodeKind::Cast { .. });
            match attribute.values.iter().find(is_annotated) {
                Some(annotated) => this.type_of(*annotated),
                None => this.any_of(&attribute.values),
            }
        });
        inferred.map_or(Type::Unknown, |ty| attribute.ty.get_or_init(|| ty).clone())
    }
}
