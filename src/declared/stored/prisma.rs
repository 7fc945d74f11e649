//! Prisma schemas, which have one field or attribute on each line.

use super::super::rule::Choice;
use super::*;

/// A `model` or `enum` with its numbered lines.
struct Section<'a> {
    keyword: &'a str,
    name: &'a str,
    path: &'a str,
    lines: Vec<(u32, &'a str)>,
}

pub fn entities(program: &Program) -> Vec<Entity> {
    let schemas = program
        .documents
        .iter()
        .filter(|document| document.path.ends_with(".prisma") && !sql::is_sample(&document.path));
    let sections: Vec<Section<'_>> =
        schemas.flat_map(|schema| sections(&schema.path, &schema.text)).collect();
    let mut entities: Vec<Entity> = Vec::new();
    for section in sections.iter().filter(|section| section.keyword == "model") {
        // One schema is often kept once for each database.
        let is_copy = |known: &Entity| {
            known.name == section.name && sql::are_variants(&known.path, section.path)
        };
        if !entities.iter().any(is_copy) {
            entities.push(model(section, &sections));
        }
    }
    entities
}

fn sections<'a>(path: &'a str, text: &'a str) -> Vec<Section<'a>> {
    let (mut sections, mut is_open): (Vec<Section<'_>>, bool) = (Vec::new(), false);
    for (line, number) in text.lines().zip(1..) {
        let line = line.split("//").next().unwrap_or(line).trim();
        let mut words = line.trim_end_matches('{').split_whitespace();
        match (sections.last_mut().filter(|_| is_open), words.next(), words.next()) {
            (_, Some("}"), _) => is_open = false,
            (Some(section), Some(_), _) => section.lines.push((number, line)),
            (None, Some(keyword), Some(name)) if line.ends_with('{') => {
                sections.push(Section { keyword, name, path, lines: Vec::new() });
                is_open = true;
            }
            _ => {}
        }
    }
    sections
}

fn model(section: &Section<'_>, sections: &[Section<'_>]) -> Entity {
    let mut entity = Entity::new(section.name, section.path);
    for (number, line) in &section.lines {
        let place = (section.path, *number);
        let mut words = line.split_whitespace();
        let (field, ty) = (words.next().unwrap_or(""), words.next().unwrap_or(""));
        if line.starts_with("@@unique") || line.starts_with("@@id") {
            let columns = between(line, "[", ']').unwrap_or("").split(',');
            let columns =
                columns.map(|column| column.trim().split('(').next().unwrap_or("").to_owned());
            let condition =
                between(line, "where:", ')').map(|condition| condition.trim().to_owned());
            entity.add(
                &columns.collect::<Vec<_>>(),
                [Rule::Unique { ignores_case: false, condition }],
                Force::Stored,
                place,
            );
        } else if let Some(table) = between(line, "@@map(\"", '"') {
            entity.table = table.into();
        } else if !line.starts_with('@') {
            let ty = ty.trim_end_matches('?');
            entity.fields.extend((!field.is_empty()).then(|| field.to_owned()));
            if line.contains("fields:") && !line.contains("onDelete:") {
                entity.links.push((field.into(), ty.into()));
            }
            let is_unique = line.contains("@unique") && !line.contains("@id");
            let action = between(line, "onDelete:", ')').and_then(|rest| rest.split(',').next());
            let choices = sections
                .iter()
                .find(|other| other.keyword == "enum" && other.name == ty)
                .map(choices);
            let rules = [
                is_unique.then_some(Rule::UNIQUE),
                action.and_then(|action| Rule::on_delete(ty, action)),
                choices,
            ];
            entity.add(&[field.into()], rules.into_iter().flatten(), Force::Stored, place);
            if let Some(value) = between(line, "@default(", ')').filter(|it| !it.contains('(')) {
                entity.add_default(field, value.trim_matches('"'), place);
            }
            let length = between(line, "@db.VarChar(", ')').and_then(|length| length.parse().ok());
            entity.add(&[field.into()], length.map(longest), Force::Incidental, place);
            if let Some(column) =
                between(line, "@map(\"", '"').filter(|column| field_key(column) != field_key(field))
            {
                entity.name_column(field, Some(column));
            }
        }
    }
    entity
}

fn choices(section: &Section<'_>) -> Rule {
    let values = section.lines.iter().filter_map(|(_, line)| line.split_whitespace().next());
    Rule::OneOf(values.filter(|value| !value.starts_with('@')).map(Choice::plain).collect())
}

fn between<'a>(line: &'a str, start: &str, end: char) -> Option<&'a str> {
    line.split_once(start)?.1.split(end).next()
}
