//! The project's tables, by any spelling of their names or their classes'.

use super::hooks::{Hook, hooks};
use super::world::World;
use crate::declared::{self, NamedQueries, Table, table_key};
use crate::library::{Library, Nature, TypeId};
use crate::link::{DeclRef, Program};
use crate::term::{Label, Op, Sort, Term};
use crate::words;
use rustc_hash::FxHashMap;
use serde::Serialize;

#[derive(Serialize)]
pub struct Tables {
    pub all: Vec<Table>,
    pub queries: NamedQueries,
    /// In the order of their classes.
    hooks: Vec<Hook>,
    by_key: FxHashMap<String, usize>,
    /// By its class, or by the variable that holds its model.
    by_decl: FxHashMap<DeclRef, usize>,
    /// Entities that no schema declares.
    classes: FxHashMap<String, DeclRef>,
}

impl Tables {
    pub fn new(program: &Program, library: &Library) -> Tables {
        let all = declared::tables(program);
        let entities = all.iter().enumerate().rev().map(|(at, it)| (table_key(&it.entity), at));
        let by_key = entities
            .chain(all.iter().enumerate().rev().map(|(at, it)| (table_key(&it.name), at)))
            .collect();
        let decls =
            all.iter().enumerate().filter_map(|(at, it)| Some((it.decl.or(it.holder)?, at)));
        let by_decl = decls.collect();
        Tables {
            hooks: hooks(program, library, &all),
            all,
            queries: NamedQueries::new(program),
            by_key,
            by_decl,
            classes: FxHashMap::default(),
        }
    }

    pub fn add_classes(&mut self, program: &Program, classes: Vec<DeclRef>) {
        self.classes.extend(classes.into_iter().rev().map(|it| (table_key(&program[it].name), it)));
    }

    pub fn named(&self, name: &str) -> Option<&Table> {
        self.by_key.get(&table_key(name)).map(|at| &self.all[*at])
    }

    pub fn hooks_of(&self, class: DeclRef) -> impl Iterator<Item = &Hook> {
        let first = self.hooks.partition_point(|(own, ..)| *own < class);
        self.hooks[first..].iter().take_while(move |(own, ..)| *own == class)
    }

    pub fn declared_by(&self, decl: DeclRef) -> Option<&Table> {
        self.by_decl.get(&decl).map(|at| &self.all[*at])
    }

    pub fn class_named(&self, name: &str) -> Option<DeclRef> {
        self.named(name)
            .and_then(|it| it.decl)
            .or_else(|| self.classes.get(&table_key(name)).copied())
    }
}

impl World<'_> {
    /// Whether a schema or a library's base class says that a store keeps objects of this class.
    pub fn is_stored(&self, class: DeclRef) -> bool {
        let is_entity = |it: &TypeId| self.library.nature(*it) == Some(Nature::Entity);
        self.stored.contains(&class) || self.types_of_class(class).iter().any(is_entity)
    }

    /// A row of a table, as the thing that a write is about.
    pub fn row_of(&self, table: &str) -> Term {
        match self.tables.class_named(table) {
            Some(class) => self.row_of_class(class).relabel(|it| it.name = Some(table.into())),
            None => {
                let label =
                    Label { name: Some(table.into()), sort: Sort::Object, ..Label::default() };
                Term::labelled(Op::Global(words::singular(table).into(), None), Vec::new(), label)
            }
        }
    }

    pub fn row_of_class(&self, class: DeclRef) -> Term {
        let label = Label { entity: Some(class), sort: Sort::Object, ..Label::default() };
        Term::labelled(Op::Global(self.program[class].name.clone(), Some(class)), Vec::new(), label)
    }

    /// The entity and the table of what is written, as far as they are known for sure.
    pub fn stored_as(&self, thing: &Term) -> Option<(String, Option<String>)> {
        let thing = if thing.is_selection() { &thing.parts[0] } else { thing };
        if let Some(table) = thing.label.entity.and_then(|it| self.tables.declared_by(it)) {
            return Some((table.entity.clone(), Some(table.name.clone())));
        }
        let is_row = matches!(thing.op, Op::Global(..)) && thing.label.sort == Sort::Object;
        let table = thing.label.name.as_ref().filter(|_| is_row).map(|it| it.to_string());
        let is_kept = |it: &DeclRef| self.is_entity(*it) || self.is_stored(*it);
        let class = thing.label.entity.filter(|it| is_kept(it) && !self.program.is_stub(it.file));
        let name = class.map(|it| self.program[it].name.to_string()).or(table.clone())?;
        let declared = self.tables.named(&name);
        let entity = declared.filter(|_| class.is_none()).map_or(name, |it| it.entity.clone());
        Some((entity, declared.map(|it| it.name.clone()).or(table)))
    }
}
