//! GORM's struct tags, and the attributes of Diesel and SeaORM.

use super::super::fields::{children, held_type, outside_bases};
use super::*;
use crate::ir::NodeKind;

pub fn gorm_entity(program: &Program, class: DeclRef) -> Option<Entity> {
    let tag_of = |field: DeclRef| {
        Expr::annotations_of(program, field)
            // GORM's first version reads `sql` tags too.
            .find(|tag| {
                let sets_rule = |it: &str| it.contains("not null") || it.contains("unique");
                tag.name() == "gorm"
                    || tag.name() == "sql" && tag.arg(0).and_then(Expr::text).is_some_and(sets_rule)
            })
            .map(|tag| (field, tag))
    };
    let tags: Vec<(DeclRef, Expr<'_>)> = children(program, class).filter_map(tag_of).collect();
    if tags.is_empty() && !outside_bases(program, class).any(|base| base.ends_with("gorm.Model")) {
        return None;
    }
    let mut entity = Entity::of_class(program, class);
    // Fields that name the same index share it.
    let mut keys: Vec<(String, Vec<String>, Expr<'_>)> = Vec::new();
    for (field, tag) in tags {
        let name = program[field].name.to_string();
        for setting in tag.arg(0).and_then(Expr::text).unwrap_or("").split(';') {
            let (key, value) = setting.split_once(':').unwrap_or((setting, ""));
            let mut parts = value.split(',').map(str::trim);
            let index = match (plain_key(key).as_str(), parts.next().unwrap_or("")) {
                _ if value.contains("where:") => continue,
                ("primarykey", "" | "true") => "primary key",
                ("uniqueindex" | "unique", "") => &name,
                ("uniqueindex", index) => index,
                ("index", index)
                    if parts.any(|part| part == "unique" || part == "class:UNIQUE") =>
                {
                    if index.is_empty() { &name } else { index }
                }
                (key, _) => {
                    gorm_setting(&mut entity, field, tag, key, value);
                    continue;
                }
            };
            let index = value.split_once("composite:").map_or(index, |(_, shared)| shared);
            match keys.iter_mut().find(|(known, ..)| known == index) {
                Some((_, fields, _)) => fields.push(name.clone()),
                None => keys.push((index.into(), vec![name.clone()], tag)),
            }
        }
    }
    keys.retain(|(index, fields, _)| index != "primary key" || fields.len() > 1);
    keys.into_iter().for_each(|(_, fields, at)| entity.add_key(&fields, at));
    Some(entity)
}

fn gorm_setting(entity: &mut Entity, field: DeclRef, tag: Expr<'_>, key: &str, value: &str) {
    let (program, name) = (tag.program, &tag.program[field].name);
    let ty = program.type_of_decl(field);
    match key {
        "column" => entity.name_column(name, Some(value)),
        "notnull" => entity.add_to_field(program, field, [Rule::Required], Force::Stored),
        "size" if ty == crate::link::Type::Text => {
            entity.add_length(name, value.parse().ok(), place(tag))
        }
        "type" => entity.add_to_field(program, field, sql::type_rules(value), Force::Incidental),
        "check" => {
            let named = value
                .split_once(',')
                .filter(|(name, _)| name.chars().all(|c| c.is_alphanumeric() || c == '_'));
            entity.add_check(named.map_or(value, |(_, condition)| condition), tag);
        }
        "constraint" => {
            let action = value.split(',').find_map(|part| part.trim().strip_prefix("OnDelete:"));
            let (Some(action), Some((held, is_list))) = (action, held_type(&ty)) else { return };
            let target = program[held].name.to_string();
            // The key is on our side only if we hold the other's id.
            let is_its_id = |sibling: DeclRef| {
                sibling != field && field_key(&program[sibling].name) == field_key(name)
            };
            let belongs = !is_list
                && entity.decl.is_some_and(|class| children(program, class).any(is_its_id));
            let rule = match Action::named(action) {
                Some(action) if belongs => Some(Rule::OnDelete { target, action }),
                Some(Action::Cascade) if is_list && !tag.source().contains("many2many") => {
                    Some(Rule::Owns { target })
                }
                _ => None,
            };
            entity.add_to_field(program, field, rule, Force::Stored);
        }
        _ => {}
    }
}

pub fn rust_entity(program: &Program, class: DeclRef) -> Option<Entity> {
    const DERIVES: [&str; 3] = ["Identifiable", "DeriveEntityModel", "Associations"];
    let marks = Expr::annotations_of(program, class);
    let derives = |name: &str| {
        marks
            .clone()
            .filter(|mark| mark.name() == "derive")
            .flat_map(Expr::args)
            .any(|derived| derived.name() == name)
    };
    let settings = marks.clone().filter(|mark| matches!(mark.name(), "diesel" | "sea_orm"));
    let table = settings.clone().find_map(|mark| mark.option("table_name"));
    let is_entity = DERIVES.into_iter().any(derives) || (derives("Queryable") && table.is_some());
    if !is_entity {
        return None;
    }
    let mut entity = Entity::of_class(program, class);
    if let Some(table) = table.map(Expr::word) {
        entity.table = table.into();
        // SeaORM calls every entity `Model`.
        if entity.name == "Model" {
            entity.name = sql::type_name(table);
        }
    }
    for key in settings
        .flat_map(Expr::args)
        .filter(|key| key.name() == "primary_key" && key.args().count() > 1)
    {
        entity.add_key(&key.args().map(|column| column.name().to_owned()).collect::<Vec<_>>(), key);
    }
    let marked = |flag: &'static str| {
        children(program, class).filter_map(move |field| {
            let mut flags = Expr::annotations_of(program, field)
                .filter(|mark| mark.name() == "sea_orm")
                .flat_map(Expr::args);
            let found =
                flags.find(|found| matches!(found.kind(), NodeKind::Name(name) if name == flag))?;
            Some((program[field].name.to_string(), found))
        })
    };
    marked("unique").for_each(|(field, at)| entity.add_key(&[field], at));
    let (key, places): (Vec<String>, Vec<Expr<'_>>) = marked("primary_key").unzip();
    if key.len() > 1 {
        entity.add_key(&key, places[0]);
    }
    Some(entity)
}
