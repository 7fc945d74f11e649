//! Migrations that are written with knex's or Kysely's builder, as the SQL that they stand for.

use super::*;
use crate::ir::{DeclId, NodeKind};
use crate::load::Document;
use rustc_hash::FxHashSet;

/// A document for each such file, with each statement on the line of its call.
pub fn as_sql(program: &Program) -> Vec<Document> {
    let is_one = |file: &FileId| {
        let source = &program[*file].source;
        source.language == Language::TypeScript
            && source.role != Role::Test
            && source.text.contains(".schema")
            && source.text.contains("Table(")
    };
    program.file_ids().filter(is_one).map(|file| document(program, file)).collect()
}

fn document(program: &Program, file: FileId) -> Document {
    let facts = &program[file].facts;
    let goes_up = |it: &Expr<'_>| {
        let mut around = program.outwards(file.decl(program[it.at].owner));
        around.all(|it| program[it].name != "down")
    };
    let nodes = facts.node_ids().map(|node| Expr::new(program, file, node));
    let calls: Vec<Expr<'_>> = nodes.filter(|it| it.call().is_some()).filter(goes_up).collect();
    let inner: FxHashSet<_> = calls.iter().filter_map(|it| Some(it.receiver()?.at.node)).collect();
    let defined = calls.iter().filter_map(|call| match call.arg(1)?.kind() {
        NodeKind::Function(callback) if is_on_table(call.name()) => {
            Some((*callback, call.arg(0)?.text()?))
        }
        _ => None,
    });
    let tables: FxHashMap<DeclId, &str> = defined.collect();
    let mut statements = Vec::new();
    for last in calls.iter().filter(|it| !inner.contains(&it.at.node)) {
        let chain = builders::calls_of(*last);
        match tables.get(&program[last.at].owner) {
            Some(table) => {
                statements.extend(knex_change(&chain).map(|it| alter(table, chain[0], &it)))
            }
            None => schema_changes(&chain, &mut statements),
        }
    }
    statements.sort_by_key(|(line, sql)| (*line, !sql.starts_with("create")));
    let (mut text, mut at) = (String::new(), 1);
    for (line, sql) in statements {
        text.extend(std::iter::repeat_n('\n', (line - at) as usize));
        text += &(sql.replace('\n', " ") + ";");
        at = line;
    }
    Document { path: program[file].source.path.clone(), text }
}

fn is_on_table(name: &str) -> bool {
    matches!(name, "createTable" | "createTableIfNotExists" | "alterTable" | "table")
}

fn alter(table: &str, at: Expr<'_>, action: &str) -> (u32, String) {
    (at.line(), format!("alter table \"{table}\" {action}"))
}

fn quoted(call: Expr<'_>, at: usize) -> Option<String> {
    let items = call.arg(at)?.items();
    let each = items.iter().map(|it| Some(format!("\"{}\"", it.text()?)));
    Some(each.collect::<Option<Vec<_>>>()?.join(", "))
}

/// The calls on the schema itself. Kysely chains those on a table to them.
fn schema_changes(chain: &[Expr<'_>], all: &mut Vec<(u32, String)>) {
    let mut table = None;
    for &call in
        chain.iter().filter(|_| chain[0].receiver().is_some_and(|it| it.name() == "schema"))
    {
        let Some(name) = quoted(call, 0) else { continue };
        if is_on_table(call.name()) {
            table = call.arg(0).and_then(Expr::text);
        }
        let statement = match call.name() {
            "createTable" | "createTableIfNotExists" => {
                format!("create table if not exists {name} ()")
            }
            "dropTable" | "dropTableIfExists" => format!("drop table {name}"),
            "dropIndex" if table.is_none() => format!("drop index {name}"),
            "renameTable" => {
                format!("rename table {name} to {}", quoted(call, 1).unwrap_or_default())
            }
            _ if let Some((table, action)) = table.zip(kysely_change(call)) => {
                alter(table, call, &action).1
            }
            _ => continue,
        };
        all.push((call.line(), statement));
    }
}

fn kysely_change(call: Expr<'_>) -> Option<String> {
    let name = quoted(call, 0)?;
    match call.name() {
        "addColumn" => {
            let options = call.arg(2).and_then(Expr::result).map(builders::calls_of);
            let ty = call.arg(1).and_then(Expr::text).unwrap_or("text");
            Some(format!("add {name} {ty} {}", column_options(&options.unwrap_or_default())))
        }
        "addUniqueConstraint" => {
            Some(format!("add constraint {name} unique ({})", quoted(call, 1)?))
        }
        "dropConstraint" => Some(format!("drop constraint {name}")),
        _ => column_change(call),
    }
}

/// One chain in the callback that knex gives a table to.
fn knex_change(chain: &[Expr<'_>]) -> Option<String> {
    let (&first, options) = chain.split_first()?;
    first.receiver().filter(|it| matches!(it.kind(), NodeKind::Local(_)))?;
    let name = quoted(first, 0)?;
    let bare = first.arg(0)?.words().join("_");
    Some(match first.name() {
        "unique" => format!("add unique ({name})"),
        "foreign" => format!("add foreign key ({name}) {}", column_options(options)),
        "dropUnique" => format!("drop constraint \"{bare}_unique\""),
        "dropForeign" => format!("drop foreign key \"{bare}_fkey\""),
        "index" | "primary" | "dropIndex" | "dropPrimary" | "comment" => return None,
        _ if let Some(change) = column_change(first) => change,
        "string" if let Some(length) = first.arg(1).and_then(Expr::number) => {
            format!("add {name} varchar({length}) {}", column_options(options))
        }
        _ => format!("add {name} text {}", column_options(options)),
    })
}

fn column_change(call: Expr<'_>) -> Option<String> {
    match call.name() {
        "dropColumn" => Some(format!("drop column {}", quoted(call, 0)?)),
        "renameColumn" => {
            Some(format!("rename column {} to {}", quoted(call, 0)?, quoted(call, 1)?))
        }
        _ => None,
    }
}

fn column_options(calls: &[Expr<'_>]) -> String {
    let given = |name: &str| calls.iter().find(|it| it.name() == name);
    let text = |name: &str| given(name)?.arg(0)?.text();
    let qualified = || Some(text("references")?.rsplit_once('.')?.0);
    let target = text("inTable").or_else(qualified).map(|it| format!("references \"{it}\""));
    let action = text("onDelete").map(|it| format!("on delete {it}"));
    let parts = [given("unique").map(|_| "unique".to_owned()), target, action];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
