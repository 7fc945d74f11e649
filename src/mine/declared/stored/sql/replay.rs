//! Replays statements that create, alter and drop tables, so that only what is left is stated.

use super::super::super::rule::{Choice, Rule};
use super::super::{Constraint, Force};
use super::check;
use super::tokens::{Cursor, Kind, tokens};

#[derive(Default)]
pub struct Database {
    pub tables: Vec<Table>,
    pub enums: Vec<(String, Vec<Choice>)>,
}

pub struct Table {
    pub name: String,
    pub path: String,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    /// What a later statement may call it: its own name, or the one that PostgreSQL gives it.
    name: String,
    is_named: bool,
    pub source: Source,
    pub constraint: Constraint,
}

#[derive(Clone, PartialEq)]
pub enum Source {
    /// The type of a column, which may be an enum's name.
    Type(String),
    PrimaryKey,
    Unique,
    ForeignKey,
    Check,
}

/// Where a constraint is written, and what it is called there.
#[derive(Clone, Copy)]
struct Site<'a> {
    path: &'a str,
    line: u32,
    name: Option<&'a str>,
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
                }
            }
            _ => {}
        }
        Some(())
    }
}

impl Entry {
    fn is_called(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    fn covers(&self, column: &str) -> bool {
        self.constraint.fields.iter().any(|field| field.eq_ignore_ascii_case(column))
    }
}

impl Table {
    fn push(&mut self, source: Source, fields: Vec<String>, rule: Rule, site: Site<'_>) {
        let (columns, force) = (fields.join("_"), Force::Stored);
        let default_name = match source {
            Source::Type(_) => String::new(),
            Source::PrimaryKey => format!("{}_pkey", self.name),
            Source::Unique => format!("{}_{columns}_key", self.name),
            Source::ForeignKey => format!("{}_{columns}_fkey", self.name),
            Source::Check if fields.len() == 1 => format!("{}_{columns}_check", self.name),
            Source::Check => format!("{}_check", self.name),
        };
        let constraint =
            Constraint { fields, rule, force, path: site.path.into(), line: site.line };
        let name = site.name.map_or(default_name, str::to_owned);
        self.entries.push(Entry { name, is_named: site.name.is_some(), source, constraint });
    }

    /// A column, or a constraint on the table.
    fn element(&mut self, path: &str, mut sql: Cursor<'_, '_>) -> Option<()> {
        let line = sql.line();
        let site = Site { path, line, name: if sql.eat("constraint") { sql.name() } else { None } };
        if sql.eat("primary key") {
            self.key(Source::PrimaryKey, sql, site)
        } else if sql.eat("unique") {
            sql.eat_any(&["key", "index", "nulls not distinct"]);
            let name = sql.clone().name().or(site.name);
            self.key(Source::Unique, sql, Site { name, ..site })
        } else if sql.eat("foreign key") {
            sql.name();
            let columns = sql
                .group()?
                .split(",")
                .into_iter()
                .map(|mut column| column.name().map(str::to_owned));
            self.reference(columns.collect::<Option<_>>()?, sql, site)
        } else if sql.eat("check") {
            self.check(sql, site)
        } else if site.name.is_none()
            && !sql.eat_any(&["key", "index", "fulltext", "exclude", "like"])
        {
            self.column(path, sql)
        } else {
            None
        }
    }

    fn column(&mut self, path: &str, mut sql: Cursor<'_, '_>) -> Option<()> {
        let mut site = Site { path, line: sql.line(), name: None };
        let column = sql.name()?;
        self.set_type(column, sql, site);
        while !sql.0.is_empty() {
            if sql.eat("constraint") {
                site.name = sql.name();
                continue;
            } else if sql.eat("unique") {
                self.push(Source::Unique, vec![column.into()], Rule::UNIQUE, site);
            } else if sql.eat("check") {
                self.check(sql, site);
            } else if sql.0[0].is("references") {
                self.reference(vec![column.into()], sql, site);
                sql.skip();
            } else {
                sql.skip();
            }
            site.name = None;
        }
        Some(())
    }

    fn set_type(&mut self, column: &str, ty: Cursor<'_, '_>, site: Site<'_>) {
        self.entries
            .retain(|entry| !(matches!(entry.source, Source::Type(_)) && entry.covers(column)));
        let mut rest = ty;
        let name = rest.name().filter(|_| !rest.eat("[")).unwrap_or("").to_lowercase();
        let rule = check::type_rule(ty).unwrap_or(Rule::OneOf(Vec::new()));
        self.push(Source::Type(name), vec![column.into()], rule, site);
    }

    fn check(&mut self, mut sql: Cursor<'_, '_>, site: Site<'_>) -> Option<()> {
        check::rules(sql.group()?)
            .into_iter()
            .for_each(|(fields, rule)| self.push(Source::Check, fields, rule, site));
        Some(())
    }

    fn reference(
        &mut self,
        columns: Vec<String>,
        mut sql: Cursor<'_, '_>,
        site: Site<'_>,
    ) -> Option<()> {
        let target = sql.eat("references").then(|| sql.name())??;
        sql.seek("on delete").then(|| sql.eat("set"))?;
        self.push(Source::ForeignKey, columns, Rule::on_delete(target, sql.next()?.text)?, site);
        Some(())
    }

    /// `sql` is at or before the list of columns, which may be followed by a `WHERE`.
    fn key(&mut self, source: Source, mut sql: Cursor<'_, '_>, site: Site<'_>) -> Option<()> {
        while !sql.0.first()?.is("(") {
            sql.next();
        }
        let (mut columns, mut ignores_case) = (Vec::new(), false);
        let listed = check::without_casts(sql.group()?);
        for part in Cursor(&listed).split(",") {
            let mut part = check::unwrapped(part);
            if part.eat_any(&["lower", "upper"]) {
                (part, ignores_case) = (check::unwrapped(part.group()?), true);
            }
            columns.push(part.name()?.to_owned());
            // Anything but a prefix length makes it a key on a computed value.
            part.group()
                .is_none_or(|inner| matches!(inner.0, [length] if !length.is_name()))
                .then_some(())?;
            part.0.iter().all(|token| token.kind != Kind::Symbol).then_some(())?;
        }
        let condition = sql
            .seek("where")
            .then(|| check::unwrapped(Cursor(&check::without_casts(sql))).spelled());
        if source == Source::Unique || columns.len() > 1 {
            self.push(source, columns, Rule::Unique { ignores_case, condition }, site);
        }
        Some(())
    }

    /// A name that we do not know was made up by the database. Whatever it may have been goes,
    /// since a missing rule costs less than a dropped one that is still stated.
    fn drop_constraint(&mut self, name: &str, is_foreign_key: bool) {
        if self.entries.iter().any(|entry| entry.is_called(name)) {
            return self.entries.retain(|entry| !entry.is_called(name));
        }
        let name = name.to_lowercase();
        self.entries.retain(|entry| {
            let names_columns =
                entry.constraint.fields.iter().all(|field| name.contains(&field.to_lowercase()));
            let is_foreign_key = is_foreign_key || name.contains("fk");
            let may_be_it = match entry.source {
                Source::Type(_) => false,
                Source::PrimaryKey => name.contains("pk"),
                Source::ForeignKey => is_foreign_key && (names_columns || !name.ends_with("_fkey")),
                Source::Unique => !is_foreign_key && names_columns,
                Source::Check => name.contains("check") || name.contains("chk"),
            };
            entry.is_named || !may_be_it
        });
    }

    fn rename_constraint(&mut self, old: &str, new: &str) {
        self.entries
            .iter_mut()
            .filter(|entry| entry.is_called(old))
            .for_each(|entry| entry.name = new.into());
    }

    fn rename_column(&mut self, old: &str, new: &str) {
        let fields = self.entries.iter_mut().flat_map(|entry| &mut entry.constraint.fields);
        fields
            .filter(|field| field.eq_ignore_ascii_case(old))
            .for_each(|field| *field = new.into());
    }
}
