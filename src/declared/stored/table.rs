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
    /// A field, the entity that it refers to, and what the deletion of that does to this.
    pub references: Vec<(String, String, Action)>,
}

pub fn tables(program: &Program) -> Vec<Table> {
    entities(program).into_iter().map(|entity| table(program, entity)).collect()
}

fn table(program: &Program, entity: Entity) -> Table {
    let members =
        entity.decl.into_iter().flat_map(|class| program.members(class)).map(|it| &program[*it]);
    let own = members.filter(|it| {
        it.kind == DeclKind::Field && !it.flags.is_static && !it.name.starts_with("__")
    });
    let mut fields: Vec<String> = own.map(|it| it.name.to_string()).collect();
    let mut references = Vec::new();
    for constraint in &entity.constraints {
        for field in constraint.fields.iter().filter(|_| entity.decl.is_none()) {
            fields.extend((!fields.contains(field)).then(|| field.clone()));
        }
        if let Rule::OnDelete { target, action } = &constraint.rule {
            references.push((constraint.fields.join(", "), target.clone(), *action));
        }
    }
    Table {
        entity: entity.name,
        name: entity.table,
        decl: entity.decl,
        holder: entity.holder.filter(|it| program[*it].kind == DeclKind::Variable),
        is_client_member: entity.holder.is_some() || entity.path.ends_with(".prisma"),
        path: entity.path,
        fields,
        references,
    }
}
