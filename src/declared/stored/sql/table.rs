//! One table's constraints, under the names by which a later migration can drop them.

use super::super::super::rule::Rule;
use super::super::{Constraint, Force};
use super::check;
use super::tokens::{Cursor, Kind};

/// Each new column searches the others' constraints. PostgreSQL allows 1,600 columns.
const MOST_CONSTRAINTS: usize = 2_000;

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
    /// A foreign key that leaves deletion to the database's default.
    Link,
    Check,
    /// The constant that a column holds when it is given none.
    Default(String),
}

/// Where a constraint is written, and what it is called there.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub path: &'a str,
    pub line: u32,
    pub name: Option<&'a str>,
}

impl Entry {
    pub fn is_called(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    pub fn covers(&self, column: &str) -> bool {
        self.constraint.fields.iter().any(|field| field.eq_ignore_ascii_case(column))
    }
}

impl Table {
    fn push(&mut self, source: Source, fields: Vec<String>, rule: Rule, site: Site<'_>) {
        if self.entries.len() >= MOST_CONSTRAINTS {
            return;
        }
        let (columns, force) = (fields.join("_"), Force::Stored);
        let default_name = match source {
            Source::Type(_) | Source::Default(_) => String::new(),
            Source::PrimaryKey => format!("{}_pkey", self.name),
            Source::Unique => format!("{}_{columns}_key", self.name),
            Source::ForeignKey | Source::Link => format!("{}_{columns}_fkey", self.name),
            Source::Check if fields.len() == 1 => format!("{}_{columns}_check", self.name),
            Source::Check => format!("{}_check", self.name),
        };
        let constraint =
            Constraint { fields, rule, force, path: site.path.into(), line: site.line };
        let name = site.name.map_or(default_name, str::to_owned);
        self.entries.push(Entry { name, is_named: site.name.is_some(), source, constraint });
    }

    /// A column, or a constraint on the table.
    pub fn element(&mut self, path: &str, mut sql: Cursor<'_, '_>) -> Option<()> {
        (self.entries.len() < MOST_CONSTRAINTS).then_some(())?;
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

    pub fn column(&mut self, path: &str, mut sql: Cursor<'_, '_>) -> Option<()> {
        let mut site = Site { path, line: sql.line(), name: None };
        let column = sql.name()?;
        self.set_type(column, sql, site);
        while !sql.0.is_empty() {
            if sql.eat("constraint") {
                site.name = sql.name();
                continue;
            } else if sql.eat("unique") {
                self.push(Source::Unique, vec![column.into()], Rule::UNIQUE, site);
            } else if sql.eat("default") {
                self.set_default(column, sql, site);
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

    /// Anything but a text or a number leaves the column with no known default.
    pub fn set_default(&mut self, column: &str, value: Cursor<'_, '_>, site: Site<'_>) {
        self.entries.retain(|it| !(matches!(it.source, Source::Default(_)) && it.covers(column)));
        let constant =
            value.0.first().filter(|it| it.kind == Kind::Text || it.text.parse::<u32>().is_ok());
        if let Some(constant) = constant {
            self.push(
                Source::Default(constant.text.into()),
                vec![column.into()],
                Rule::Required,
                site,
            );
        }
    }

    pub fn set_type(&mut self, column: &str, ty: Cursor<'_, '_>, site: Site<'_>) {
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
        let action = sql.seek("on delete").then(|| sql.eat("set")).and_then(|_| sql.next());
        match action.and_then(|action| Rule::on_delete(target, action.text)) {
            Some(rule) => self.push(Source::ForeignKey, columns, rule, site),
            None => self.push(Source::Link, columns, Rule::on_delete(target, "restrict")?, site),
        }
        Some(())
    }

    /// `sql` is at or before the list of columns, which may be followed by a `WHERE`.
    pub fn key(&mut self, source: Source, mut sql: Cursor<'_, '_>, site: Site<'_>) -> Option<()> {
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
    pub fn drop_constraint(&mut self, name: &str, is_foreign_key: bool) {
        if self.entries.iter().any(|entry| entry.is_called(name)) {
            return self.entries.retain(|entry| !entry.is_called(name));
        }
        let name = name.to_lowercase();
        self.entries.retain(|entry| {
            let names_columns =
                entry.constraint.fields.iter().all(|field| name.contains(&field.to_lowercase()));
            let is_foreign_key = is_foreign_key || name.contains("fk");
            let may_be_it = match entry.source {
                Source::Type(_) | Source::Default(_) => false,
                Source::PrimaryKey => name.contains("pk"),
                Source::ForeignKey | Source::Link => {
                    is_foreign_key && (names_columns || !name.ends_with("_fkey"))
                }
                Source::Unique => !is_foreign_key && names_columns,
                Source::Check => name.contains("check") || name.contains("chk"),
            };
            entry.is_named || !may_be_it
        });
    }

    pub fn rename_constraint(&mut self, old: &str, new: &str) {
        self.entries
            .iter_mut()
            .filter(|entry| entry.is_called(old))
            .for_each(|entry| entry.name = new.into());
    }

    pub fn rename_column(&mut self, old: &str, new: &str) {
        let fields = self.entries.iter_mut().flat_map(|entry| &mut entry.constraint.fields);
        fields
            .filter(|field| field.eq_ignore_ascii_case(old))
            .for_each(|field| *field = new.into());
    }
}
