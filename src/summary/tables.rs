//! The project's tables, by any spelling of their names or their classes'.

use super::world::World;
use crate::declared::{self, NamedQueries, Table, table_key};
use crate::link::{DeclRef, Program};
use crate::term::{Label, Op, Sort, Term};
use crate::words;
use rustc_hash::FxHashMap;

pub struct Tables {
    pub all: Vec<Table>,
    pub queries: NamedQueries,
    by_key: FxHashMap<String, usize>,
    /// Entities that no schema declares.
    classes: FxHashMap<String, DeclRef>,
}

impl Tables {
    pub fn new(program: &Program) -> Tables {
        let all = declared::tables(program);
        let entities = all.iter().enumerate().rev().map(|(at, it)| (table_key(&it.entity), at));
        let by_key = entities
            .chain(all.iter().enumerate().rev().map(|(at, it)| (table_key(&it.name), at)))
            .collect();
        Tables { all, queries: NamedQueries::new(program), by_key, classes: FxHashMap::default() }
    }

    pub fn add_classes(&mut self, program: &Program, classes: Vec<DeclRef>) {
        self.classes.extend(classes.into_iter().rev().map(|it| (table_key(&program[it].name), it)));
    }

    pub fn named(&self, name: &str) -> Option<&Table> {
        self.by_key.get(&table_key(name)).map(|at| &self.all[*at])
    }

    pub fn class_named(&self, name: &str) -> Option<DeclRef> {
        self.named(name)
            .and_then(|it| it.decl)
            .or_else(|| self.classes.get(&table_key(name)).copied())
    }
}

impl World<'_> {
    /// A row of a table, as the thing that a write is about.
    pub fn row_of(&self, table: &str) -> Term {
        let entity = self.tables.class_named(table);
        let name = entity
            .map_or_else(|| words::singular(table).into(), |it| self.program[it].name.clone());
        let label =
            Label { entity, name: Some(table.into()), sort: Sort::Object, ..Label::default() };
        Term::labelled(Op::Global(name, entity), Vec::new(), label)
    }

    /// The entity and the table of what is written, as far as they are known for sure.
    pub fn stored_as(&self, thing: &Term) -> Option<(String, Option<String>)> {
        let thing = if thing.is_selection() { &thing.parts[0] } else { thing };
        let is_row = matches!(thing.op, Op::Global(..)) && thing.label.sort == Sort::Object;
        let table = thing.label.name.as_ref().filter(|_| is_row).map(|it| it.to_string());
        let class =
            thing.label.entity.filter(|it| self.is_entity(*it) && !self.program.is_stub(it.file));
        let name = class.map(|it| self.program[it].name.to_string()).or(table.clone())?;
        let declared = self.tables.named(&name);
        let entity = declared
            .filter(|it| class.is_none() && it.entity != it.name)
            .map_or(name, |it| it.entity.clone());
        Some((entity, declared.map(|it| it.name.clone()).or(table)))
    }
}
