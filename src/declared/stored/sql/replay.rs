//! Replays statements that create, alter and drop tables, so that only what is left is stated.

use super::super::super::rule::{Choice, Rule};
use super::check;
use super::table::{Site, Source, Table};
use super::tokens::{Cursor, Kind, tokens};

#[derive(Default)]
pub struct Database {
    pub tables: Vec<Table>,
    pub enums: Vec<(String, Vec<Choice>)>,
}

impl Database {
    pub fn replay(&mut self, path: &str, sql: &str) {
        for statement in tokens(sql).split(|token| token.is(";")) {
            self.statement(path, Cursor(statement));
        }
    }

    fn table(&mut self, name: &str) -> Option<&mut Table> {
        self.tables.iter_mut().find(|table| table.name.eq_ignore_ascii_case(name))
    }

    /// Nothing for a statement that it cannot read, which changes nothing.
    fn statement(&mut self, path: &str, mut sql: Cursor<'_, '_>) -> Option<()> {
        let line = sql.line();
        if sql.eat_any(&["create table", "create unlogged table"]) {
            let keeps_existing = sql.eat("if not exists");
            let name = sql.name()?;
            if !(keeps_existing && self.table(name).is_some()) {
                let mut table = Table { name: name.into(), path: path.into(), entries: Vec::new() };
                sql.group()?
                    .split(",")
                    .into_iter()
                    .for_each(|element| _ = table.element(path, element));
                self.drop_table(name);
                self.tables.push(table);
            }
        } else if sql.eat("create unique index") {
            sql.eat("concurrently");
            sql.eat("if not exists");
            let name = if sql.clone().eat("on") { None } else { sql.name() };
            sql.seek("on").then(|| sql.eat("only"))?;
            self.table(sql.name()?)?.key(Source::Unique, sql, Site { path, line, name });
        } else if sql.eat("alter table") {
            sql.eat("if exists");
            sql.eat("only");
            let name = sql.name()?;
            sql.split(",").into_iter().for_each(|action| _ = self.alter(path, name, action));
        } else if sql.eat("rename table") {
            for mut pair in sql.split(",") {
                let (old, new) = (pair.name()?, pair.eat("to").then(|| pair.name())??);
                self.rename_table(old, new);
            }
        } else if sql.eat("drop table") {
            sql.eat("if exists");
            sql.split(",")
                .into_iter()
                .filter_map(|mut item| item.name())
                .for_each(|name| self.drop_table(name));
        } else if sql.eat("drop index") {
            sql.eat("concurrently");
            sql.eat("if exists");
            for name in sql.split(",").into_iter().filter_map(|mut item| item.name()) {
                self.tables
                    .iter_mut()
                    .for_each(|table| table.entries.retain(|entry| !entry.is_called(name)));
            }
        } else if sql.eat("alter index") {
            sql.eat("if exists");
            let (old, new) = (sql.name()?, sql.eat("rename to").then(|| sql.name())??);
            self.tables.iter_mut().for_each(|table| table.rename_constraint(old, new));
        } else {
            self.enum_statement(sql)?;
        }
        Some(())
    }

    fn enum_statement(&mut self, mut sql: Cursor<'_, '_>) -> Option<()> {
        let is_new = sql.eat("create type");
        let name = (is_new || sql.eat("alter type")).then(|| sql.name())??.to_lowercase();
        let known = self.enums.iter().position(|(known, _)| *known == name);
        let mut choices = known.map_or(Vec::new(), |position| self.enums.remove(position).1);
        if sql.eat("as enum") {
            let Rule::OneOf(listed) = check::choices(sql.group()?)? else { return None };
            choices = listed;
        } else if known.is_some() && sql.eat("add value") {
            choices.extend(
                sql.0
                    .iter()
                    .find(|token| token.kind == Kind::Text)
                    .map(|value| Choice::plain(value.text)),
            );
        } else if !sql.eat("owner to") {
            // After any other change its values are not known, and are not stated.
            return None;
        }
        self.enums.push((name, choices));
        Some(())
    }

    fn drop_table(&mut self, name: &str) {
        self.tables.retain(|table| !table.name.eq_ignore_ascii_case(name));
    }

    fn rename_table(&mut self, old: &str, new: &str) {
        self.table(old).into_iter().for_each(|table| table.name = new.into());
        for entry in self.tables.iter_mut().flat_map(|table| &mut table.entries) {
            if let Rule::OnDelete { target, .. } = &mut entry.constraint.rule
                && target.eq_ignore_ascii_case(old)
            {
                *target = new.into();
            }
        }
    }

    fn alter(&mut self, path: &str, name: &str, mut action: Cursor<'_, '_>) -> Option<()> {
        if action.eat_any(&["rename to", "rename as"]) {
            self.rename_table(name, action.name()?);
            return Some(());
        }
        let table = self.table(name)?;
        let verb = action.next()?.text.to_ascii_lowercase();
        let is_constraint =
            verb != "add" && action.eat_any(&["constraint", "index", "key", "check"]);
        let is_foreign_key = verb == "drop" && action.eat("foreign key");
        action.eat("column");
        action.eat_any(&["if exists", "if not exists"]);
        match verb.as_str() {
            "add" => table.element(path, action)?,
            "drop" if action.eat("primary key") => {
                table.entries.retain(|entry| entry.source != Source::PrimaryKey)
            }
            "drop" if is_constraint || is_foreign_key => {
                table.drop_constraint(action.name()?, is_foreign_key)
            }
            "drop" => {
                let column = action.name()?;
                table.entries.retain(|entry| !entry.covers(column));
            }
            "rename" => {
                let (old, new) = (action.name()?, action.eat("to").then(|| action.name())??);
                if is_constraint {
                    table.rename_constraint(old, new)
                } else {
                    table.rename_column(old, new)
                }
            }
            "change" => {
                table.rename_column(action.name()?, action.clone().name()?);
                table.column(path, action)?;
            }
            "modify" => table.column(path, action)?,
            "alter" => {
                let (line, column) = (action.line(), action.name()?);
                if action.eat_any(&["type", "set data type"]) {
                    table.set_type(column, action, Site { path, line, name: None });
                } else if action.eat_any(&["set default", "drop default"]) {
                    table.set_default(column, action, Site { path, line, name: None });
                }
            }
            _ => {}
        }
        Some(())
    }
}
