//! Stored entities as text and as a Mermaid diagram.

use super::{Data, Entity};
use crate::model::Change;
use crate::words::printable;
use std::fmt::Write;

pub fn text(data: &Data) -> String {
    if data.entities.is_empty() {
        return "No stored entities found.\n".to_owned();
    }
    let each = data.entities.iter().map(|it| {
        lines(it).iter().map(|line| printable(line) + "\n").collect::<Vec<_>>().join("  ")
    });
    each.collect::<Vec<_>>().join("\n")
}

fn lines(entity: &Entity) -> Vec<String> {
    let table =
        entity.table.as_ref().filter(|it| **it != entity.name).map(|it| format!(" (table {it})"));
    let mut lines = vec![format!("{}{}", entity.name, table.unwrap_or_default())];
    lines.extend(
        (!entity.fields.is_empty()).then(|| format!("fields: {}", entity.fields.join(", "))),
    );
    lines.extend(entity.constraints.iter().cloned());
    lines.extend(entity.dependents.iter().map(|it| match it.on_delete {
        "cascade" => format!("deleting one deletes each {} that refers to it", it.from),
        "clear" => format!("deleting one clears {}.{}", it.from, it.field),
        "refuse" => format!("one cannot be deleted while {}.{} refers to it", it.from, it.field),
        _ => format!("{}.{} refers to it, with the store's default on deletion", it.from, it.field),
    }));
    if !entity.deleted_in_turn.is_empty() {
        lines.push(format!("that in turn deletes from {}", entity.deleted_in_turn.join(", ")));
    }
    lines.extend(entity.writers.iter().map(|it| {
        let done = match it.change {
            Change::Create => "created",
            Change::Save => "saved",
            Change::Update => "updated",
            Change::Delete => "deleted",
        };
        let fields = if it.fields.is_empty() {
            String::new()
        } else {
            format!(" ({})", it.fields.join(", "))
        };
        format!("{done} by {}{fields} at {}:{}", it.operation, it.file, it.line)
    }));
    lines.extend(entity.writers.is_empty().then(|| "no operation was seen to write it".to_owned()));
    lines
}

pub fn mermaid(data: &Data) -> String {
    let plain = |name: &str| name.replace(|it: char| !it.is_alphanumeric() && it != '_', "_");
    let mut out = "erDiagram\n".to_owned();
    for entity in &data.entities {
        writeln!(out, "  \"{}\"", plain(&entity.name)).ok();
        let incoming = entity
            .dependents
            .iter()
            .filter(|it| data.entities.iter().all(|own| own.name != it.from));
        for it in entity.relations.iter().chain(incoming) {
            writeln!(
                out,
                "  \"{}\" ||--o{{ \"{}\" : \"{}, {}\"",
                plain(&it.to),
                plain(&it.from),
                plain(&it.field),
                it.on_delete
            )
            .ok();
        }
    }
    out
}
