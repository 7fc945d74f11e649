//! A stored entity as plain data.

use super::{Entity, entities};
use crate::declared::rule::{Action, Rule};
use crate::ir::DeclKind;
use crate::link::{DeclRef, Program};
use serde::Serialize;

#[derive(Serialize)]
pub struct Table {
    /// The class as the code spells it, else a name made of the table's.
    pub entity: String,
    pub name: String,
    pub decl: Option<DeclRef>,
    /// The variable that holds its model.
    pub holder: Option<DeclRef>,
    /// Whether code reaches it by name, as a member of a client: `db.jar`.
    pub is_client_member: bool,
    pub path: String,
    pub fields: Vec<String>,
    /// A field, the entity that it refers to, and what the deletion of that does to this, if
    /// that is declared.
    pub references: Vec<(String, String, Option<Action>)>,
    /// A field, and the entity in it that is deleted with this one.
    pub owned: Vec<(String, String)>,
    /// The fields that may only hold listed values, each with those as they are shown and stored.
    pub choices: Vec<(String, Vec<(String, String)>)>,
    pub defaults: Vec<FieldDefault>,
    /// The fields whose value no two rows share.
    pub unique: Vec<String>,
}

/// The constant that a schema gives a field which is left out.
#[derive(Serialize)]
pub struct FieldDefault {
    pub field: String,
    pub value: String,
    pub path: String,
    pub line: u32,
}

pub fn tables(program: &Program) -> Vec<Table> {
    entities(program).into_iter().map(|entity| table(program, entity)).collect()
}

fn table(program: &Program, entity: Entity) -> Table {
    let members = entity.decl.into_iter().flat_map(|class| program.members(class));
    let own = members.map(|it| &program[*it]).filter(|it| {
        it.kind == DeclKind::Field && !it.flags.is_static && !it.name.starts_with("__")
    });
    let mut fields: Vec<String> = own.map(|it| it.name.to_string()).collect();
    if fields.is_empty() {
        let mut seen = rustc_hash::FxHashSet::default();
        fields.extend(entity.fields.iter().filter(|it| seen.insert(*it)).cloned());
    }
    let (mut references, mut owned, mut choices) = (Vec::new(), Vec::new(), Vec::new());
    let mut unique = Vec::new();
    for constraint in &entity.constraints {
        match &constraint.rule {
            Rule::Unique { condition: None, .. } if let [field] = &constraint.fields[..] => {
                unique.push(field.clone())
            }
            Rule::OnDelete { target, action } => {
                references.push((constraint.fields.join(", "), target.clone(), Some(*action)))
            }
            Rule::Owns { target } => owned.push((constraint.fields.join(", "), target.clone())),
            Rule::OneOf(listed) if let [field] = &constraint.fields[..] => {
                let listed = listed.iter().map(|it| (it.shown.clone(), it.value.clone()));
                choices.push((field.clone(), listed.collect()));
            }
            _ => {}
        }
    }
    references.extend(entity.links.into_iter().map(|(field, target)| (field, target, None)));
    Table {
        entity: entity.name,
        name: entity.table,
        decl: entity.decl,
        holder: entity.holder.filter(|it| program[*it].kind == DeclKind::Variable),
        is_client_member: entity.holder.is_some() || entity.path.ends_with(".prisma"),
        path: entity.path,
        fields,
        references,
        owned,
        choices,
        defaults: entity.defaults,
        unique,
    }
}
