//! Each stored entity, with what refers to it and the operations that write it.

pub mod render;

use crate::declared::rule::Action;
use crate::declared::{Table, table_key};
use crate::model::{Block, BlockKind, Change};
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct Data {
    entities: Vec<Entity>,
}

#[derive(Default, Serialize)]
struct Entity {
    name: String,
    table: Option<String>,
    /// Where it is declared, if anywhere.
    file: Option<String>,
    fields: Vec<String>,
    constraints: Vec<String>,
    relations: Vec<Relation>,
    /// The relations of other entities to this one.
    dependents: Vec<Relation>,
    writers: Vec<Writer>,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
struct Relation {
    from: String,
    field: String,
    to: String,
    /// What becomes of `from` when `to` is deleted.
    on_delete: &'static str,
}

#[derive(Serialize)]
struct Writer {
    change: Change,
    id: String,
    operation: String,
    fields: Vec<String>,
    file: String,
    line: u32,
}

impl Data {
    pub fn new(tables: Vec<Table>, blocks: &[Block]) -> Data {
        let mut all: BTreeMap<String, Entity> = BTreeMap::new();
        for Table { entity: name, name: table, path, fields, references, .. } in tables {
            let relation = |(field, to, action)| {
                let on_delete = match action {
                    Action::Cascade => "cascade",
                    Action::Clear => "clear",
                    Action::Refuse => "refuse",
                };
                Relation { from: name.clone(), field, to, on_delete }
            };
            let relations = references.into_iter().map(relation).collect();
            let (key, table, file) = (table_key(&name), Some(table), Some(path));
            all.entry(key).or_insert(Entity {
                name,
                table,
                file,
                fields,
                relations,
                ..Entity::default()
            });
        }
        for relation in all.values().flat_map(|it| it.relations.clone()).collect::<Vec<_>>() {
            all.entry(table_key(&relation.to)).and_modify(|it| it.dependents.push(relation));
        }
        for block in blocks {
            if let (BlockKind::Invariant, Some(entity)) = (block.kind, block.entities.first()) {
                all.entry(table_key(entity))
                    .and_modify(|it| it.constraints.push(block.description.clone()));
            }
            for write in block.writes.iter().cloned() {
                let blank = || Entity {
                    name: write.entity.clone(),
                    table: write.table.clone(),
                    ..Entity::default()
                };
                let entry = block.entries.first().unwrap_or(&block.name);
                let operation =
                    write.method.as_ref().map_or(entry.clone(), |it| entry.replacen("ANY", it, 1));
                let writers =
                    &mut all.entry(table_key(&write.entity)).or_insert_with(blank).writers;
                writers.push(Writer {
                    change: write.change,
                    id: block.id.clone(),
                    operation,
                    fields: write.fields,
                    file: write.file,
                    line: write.line,
                });
            }
        }
        all.values_mut().for_each(|it| it.writers.sort_by_key(|writer| writer.change));
        Data { entities: all.into_values().collect() }
    }

    /// Only the entity or table of this name.
    pub fn of_entity(self, name: &str) -> anyhow::Result<Data> {
        let is_it = |it: &Entity| {
            [Some(&it.name), it.table.as_ref()]
                .into_iter()
                .flatten()
                .any(|own| table_key(own) == table_key(name))
        };
        let (entities, others): (Vec<_>, Vec<_>) = self.entities.into_iter().partition(is_it);
        if entities.is_empty() {
            let nearest = crate::words::nearest(name, others.iter().map(|it| it.name.as_str()));
            let hint = nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
            anyhow::bail!("no stored entity is called `{name}`{hint}");
        }
        Ok(Data { entities })
    }
}
