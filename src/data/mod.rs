//! Each stored entity, with what refers to it and the operations that write it.

pub mod render;

use crate::declared::rule::Action;
use crate::declared::{Table, table_key};
use crate::model::{Block, BlockKind, Change};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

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
    /// The entities that its cascades go on to.
    #[serde(skip)]
    deleted_in_turn: Vec<String>,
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
        let names: BTreeMap<String, String> = (tables.iter())
            .flat_map(|it| [&it.name, &it.entity].map(|name| (table_key(name), it.entity.clone())))
            .collect();
        let mut owned = Vec::new();
        for table in tables {
            let relation = |(field, to, action): (String, String, _)| {
                let on_delete = match action {
                    Some(Action::Cascade) => "cascade",
                    Some(Action::Clear) => "clear",
                    Some(Action::Refuse) => "refuse",
                    None => "default",
                };
                let to = names.get(&table_key(&to)).cloned().unwrap_or(to);
                Relation { from: table.entity.clone(), field, to, on_delete }
            };
            let relations = table.references.into_iter().map(relation).collect();
            owned.extend(table.owned.into_iter().map(|(field, from)| Relation {
                from,
                field,
                to: table.entity.clone(),
                on_delete: "cascade",
            }));
            all.entry(table_key(&table.entity)).or_insert(Entity {
                name: table.entity,
                table: Some(table.name),
                file: Some(table.path),
                fields: table.fields,
                relations,
                ..Entity::default()
            });
        }
        for relation in owned {
            all.entry(table_key(&relation.from)).and_modify(|it| it.relations.push(relation));
        }
        for relation in all.values().flat_map(|it| it.relations.clone()).collect::<Vec<_>>() {
            all.entry(table_key(&relation.to)).and_modify(|it| it.dependents.push(relation));
        }
        for key in all.keys().cloned().collect::<Vec<_>>() {
            let further = deleted_in_turn(&all, &all[&key]);
            all.entry(key).and_modify(|it| it.deleted_in_turn = further);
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

fn deleted_in_turn(all: &BTreeMap<String, Entity>, start: &Entity) -> Vec<String> {
    let mut seen = BTreeSet::from([&start.name]);
    let mut reached = vec![start];
    let (mut next, mut direct) = (0, 0);
    while let Some(&entity) = reached.get(next) {
        let cascades = entity.dependents.iter().filter(|it| it.on_delete == "cascade");
        let new = cascades.filter(|it| seen.insert(&it.from));
        reached.extend(new.filter_map(|it| all.get(&table_key(&it.from))));
        if next == 0 {
            direct = reached.len();
        }
        next += 1;
    }
    reached[direct..].iter().map(|it| it.name.clone()).collect()
}
