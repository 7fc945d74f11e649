//! Chooses the SQL files that define a project's tables, and the order in which they run.

mod check;
pub mod expressions;
mod replay;
pub mod statements;
mod table;
mod tokens;

use super::*;
use crate::load::Document;
use crate::words::capitalize;
use replay::Database;
use std::collections::BTreeMap;
use table::{Source, Table};
use tokens::{Cursor, tokens};

/// Where several are shipped, the first is read. A path that names none comes second.
const DIALECTS: [&str; 12] = [
    "postgres",
    "",
    "mysql",
    "maria",
    "mssql",
    "sqlserver",
    "oracle",
    "sqlite",
    "h2",
    "hsql",
    "clickhouse",
    "cassandra",
];
const DOWN_MARKS: [&str; 4] = ["+goose down", "+migrate down", "migrate:down", "!downs"];

/// With `only_checks`, a schema elsewhere already says the rest, and the SQL is made from it.
pub fn entities(program: &Program, only_checks: bool) -> Vec<Entity> {
    let mut series: BTreeMap<(usize, &str), Vec<&Document>> = BTreeMap::new();
    let built = super::migrations::as_sql(program);
    // The first of a builder's migrations may call on files in other folders.
    for document in built.iter().filter(|document| !is_sample(&document.path)) {
        series.entry((DIALECTS.len(), "")).or_default().push(document);
    }
    for document in program.documents.iter().filter(|document| is_schema(&document.path)) {
        series.entry((dialect(&document.path), folder(&document.path))).or_default().push(document);
    }
    let mut entities: Vec<Entity> = Vec::new();
    for mut documents in series.into_values() {
        documents.sort_by_cached_key(|document| running_order(&document.path));
        let mut database = Database::default();
        documents
            .iter()
            .for_each(|document| database.replay(&document.path, upward(&document.text)));
        let is_copy = |table: &Table| {
            entities.iter().any(|known| {
                known.table.eq_ignore_ascii_case(&table.name)
                    && are_variants(&known.path, &table.path)
            })
        };
        if !database.tables.iter().any(is_copy) {
            let tables = std::mem::take(&mut database.tables);
            entities.extend(tables.into_iter().map(|table| entity(table, &database, only_checks)));
        }
    }
    entities
}

fn entity(table: Table, database: &Database, only_checks: bool) -> Entity {
    let mut entity =
        Entity { table: table.name.clone(), ..Entity::new(&type_name(&table.name), &table.path) };
    for entry in
        table.entries.into_iter().filter(|entry| !only_checks || entry.source == Source::Check)
    {
        let mut constraint = entry.constraint;
        if let Source::Type(_) = entry.source {
            entity.fields.extend(constraint.fields.iter().cloned());
        }
        match (entry.source, &mut constraint.rule) {
            (Source::Link, Rule::OnDelete { target, .. }) => {
                entity.links.push((constraint.fields.join(", "), target.clone()));
                continue;
            }
            (Source::Type(name), Rule::OneOf(choices)) if choices.is_empty() => {
                let Some((_, values)) = database.enums.iter().find(|(known, _)| *known == name)
                else {
                    continue;
                };
                choices.clone_from(values);
            }
            (Source::Default(value), _) => {
                entity.add_default(
                    &constraint.fields[0],
                    &value,
                    (&constraint.path, constraint.line),
                );
                continue;
            }
            (Source::Type(_), Rule::Bound(..)) => constraint.force = Force::Incidental,
            _ => {}
        }
        entity.constraints.push(constraint);
    }
    entity
}

/// `order_lines` holds an `OrderLine`.
pub fn type_name(table: &str) -> String {
    singular(&split(table).join(" ")).split(' ').map(capitalize).collect()
}

pub fn check_rules(condition: &str) -> Vec<(Vec<String>, Rule)> {
    check::rules(Cursor(&tokens(condition)))
}

pub fn type_rules(ty: &str) -> Option<Rule> {
    check::type_rule(Cursor(&tokens(ty)))
}

pub fn is_sample(path: &str) -> bool {
    const FOLDERS: [&str; 9] = [
        "test",
        "tests",
        "testdata",
        "fixtures",
        "e2e",
        "example",
        "examples",
        "benches",
        "generated",
    ];
    path.split('/').any(|folder| FOLDERS.contains(&folder))
}

/// Whether two files that define the same table are for one database, and not for two services.
pub fn are_variants(a: &str, b: &str) -> bool {
    const SCHEMA_FOLDERS: [&str; 10] = [
        "db",
        "database",
        "sql",
        "schema",
        "schemas",
        "prisma",
        "resources",
        "scripts",
        "docs",
        "docker",
    ];
    let service = |path: &str| -> Vec<String> {
        let folders = path.rsplit_once('/').map_or("", |(folders, _)| folders).split('/');
        let is_own = |folder: &&str| {
            !folder.is_empty() && !SCHEMA_FOLDERS.contains(folder) && !folder.contains("migration")
        };
        folders.take_while(is_own).map(str::to_owned).collect()
    };
    let (first, second) = (service(a), service(b));
    dialect(a) != dialect(b) || first.starts_with(&second) || second.starts_with(&first)
}

fn is_schema(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let is_undo =
        name.strip_prefix('U').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_reverse =
        |part: &str| matches!(part, "down" | "downs" | "undo" | "rollback" | "revert" | "err");
    path.ends_with(".sql")
        && !is_sample(path)
        && !is_undo
        && !path.split(['/', '.']).any(is_reverse)
        && !name.ends_with("_down.sql")
}

/// By its folders only: one migration of many may have a dialect in its name.
fn dialect(path: &str) -> usize {
    let folder = folder(path).to_ascii_lowercase();
    let words = || folder.split(|c: char| !c.is_alphanumeric());
    let is_named = |name: &&str| !name.is_empty() && words().any(|word| word.starts_with(name));
    DIALECTS.iter().position(is_named).unwrap_or(1)
}

/// The folder of a series, above any that holds just one of its steps.
fn folder(path: &str) -> &str {
    let parent = |path| str::rsplit_once(path, '/').unwrap_or(("", path));
    let (folder, _) = parent(path);
    let (above, name) = parent(folder);
    let is_step = name.trim_start_matches(['v', 'V']).starts_with(|c: char| c.is_ascii_digit());
    if is_step { above } else { folder }
}

/// By the numbers in the path, so that `V10` follows `V9`; a file with none comes first. Of a
/// step that is written for several dialects, the preferred one runs last and so prevails.
fn running_order(path: &str) -> (Vec<u128>, usize, &str) {
    let step = &path[folder(path).len()..];
    let version =
        step.trim_start_matches(['/', 'v', 'V']).split(char::is_alphabetic).next().unwrap_or("");
    let mut digits = if version.is_empty() { step } else { version }.to_owned();
    // One series may hold both `20170923182408` and `2017-09-23-182408`.
    if digits.starts_with("20") && digits.get(4..5) == Some("-") {
        digits = digits.replacen('-', "", 3);
    }
    let numbers = digits.split(|c: char| !c.is_ascii_digit()).filter_map(|run| run.parse().ok());
    let named = DIALECTS.iter().position(|name| !name.is_empty() && step.contains(name));
    (numbers.collect(), DIALECTS.len() - named.unwrap_or(1), path)
}

/// A migration up to where its undoing starts.
fn upward(sql: &str) -> &str {
    let mut start = 0;
    for line in sql.split_inclusive('\n') {
        if line.starts_with(['-', '#'])
            && DOWN_MARKS.iter().any(|mark| line.to_ascii_lowercase().contains(mark))
        {
            break;
        }
        start += line.len();
    }
    &sql[..start]
}
