//! Writes that are made with a query builder or an ORM's model, whose table the chain names.

use crate::ir::{DeclKind, Language, Name};
use crate::library::Change;
use crate::summary::rule::Effect;
use crate::summary::run::{Call, Runner, Slot};
use crate::term::{Op, Term};
use crate::words;

/// The change that a method of a builder or a model makes.
fn change_by(method: &str) -> Option<Change> {
    let said = words::split(method);
    let has = |any: &[&str]| said.iter().any(|word| any.contains(&word.as_str()));
    Some(match () {
        _ if has(&["upsert"]) || has(&["or"]) && has(&["create"]) || method == "save" => {
            Change::Save
        }
        _ if has(&["query", "builder", "index", "table", "for"]) && method != "updateTable" => {
            return None;
        }
        _ if has(&["insert", "create"]) => Change::Create,
        _ if has(&["update", "updates", "replace", "increment", "decrement", "patch"]) => {
            Change::Update
        }
        _ if has(&["delete", "del", "destroy", "remove", "truncate"]) => Change::Delete,
        _ => return None,
    })
}

/// The calls of a chain, from the last to the first.
fn links(receiver: &Term) -> impl Iterator<Item = &Term> {
    std::iter::successors(Some(receiver), |it| {
        it.parts.first().filter(|_| matches!(it.op, Op::Call(_) | Op::Field(_) | Op::Attempt(_)))
    })
}

fn table_in(link: &Term, is_naming: impl Fn(&str) -> bool) -> Option<&str> {
    let Op::Call(callee) = &link.op else { return None };
    link.parts.get(1)?.as_text().filter(|_| is_naming(&callee.name))?.split([' ', '.']).next()
}

impl Runner<'_> {
    pub fn built_write(&self, call: &Call) -> Option<Effect> {
        let change = change_by(&call.name)?;
        let uses = |package| self.program.depends_on(self.frame.file, package);
        let is_free = |start: &str| {
            call.path.starts_with(start)
                && matches!(
                    call.name.as_str(),
                    "insert_into" | "replace_into" | "insert" | "update" | "delete"
                )
        };
        let row = match (self.frame.language, call.name.as_str()) {
            (Language::TypeScript, "insertInto" | "updateTable" | "deleteFrom" | "replaceInto") => {
                self.world.row_of(call.arg(0)?.as_text()?.split(' ').next()?)
            }
            (Language::TypeScript, "insert" | "update" | "delete")
                if uses("drizzle-orm")
                    && call.args.len() == 1
                    && let Op::Global(name, Some(_)) | Op::Field(name) = &call.args[0].op
                    && self.world.tables.named(name).is_some() =>
            {
                self.world.row_of(name)
            }
            (Language::TypeScript, _) => self.row_of_model(&call.receiver).or_else(|| {
                let names_it = |name: &str| {
                    matches!(
                        name,
                        "table" | "from" | "into" | "knex" | "db" | "trx" | "tx" | "database"
                    )
                };
                let table = links(&call.receiver).find_map(|it| table_in(it, names_it));
                Some(self.world.row_of(
                    table.filter(|it| uses("knex") || self.world.tables.named(it).is_some())?,
                ))
            })?,
            (Language::Go, _) => self
                .world
                .row_of(links(&call.receiver).find_map(|it| table_in(it, |name| name == "Table"))?),
            (Language::Java, "insertInto" | "update" | "deleteFrom")
                if call.path.starts_with("org.jooq") =>
            {
                let (Op::Global(name, _) | Op::Symbol(name, _)) = &call.arg(0)?.op else {
                    return None;
                };
                self.world.row_of(&name.rsplit('.').next()?.to_lowercase())
            }
            _ if is_free("diesel") || is_free("sqlalchemy") || is_free("sqlmodel") => {
                self.row_of_subject(call.arg(0)?)
            }
            _ => return None,
        };
        let facts = self.frame.facts;
        let later = facts.node_ids().skip(call.node.index()).take(60);
        let mut chain = later
            .filter(|it| facts[*it].span.start == facts[call.node].span.start)
            .filter_map(|it| facts.last_name(it));
        let is_upsert = change == Change::Create
            && chain.any(|it| {
                matches!(
                    it.as_str(),
                    "do_update" | "merge" | "onConflictDoUpdate" | "on_conflict_do_update"
                )
            });
        let change = if is_upsert { Change::Save } else { change };
        let is_bulk = words::last_word(&call.name) == "many";
        Some(Effect::of_change(
            if call.name.starts_with("replace") { Change::Save } else { change },
            if is_bulk { row.selection() } else { row },
        ))
    }

    /// The row of the builder that a `set` or `values` belongs to.
    pub fn row_being_built(&self, call: &Call) -> Option<Effect> {
        let start =
            links(&call.receiver).filter(|_| matches!(call.name.as_str(), "set" | "values"));
        let mut calls = start.filter_map(|link| match &link.op {
            Op::Call(callee) => Some(Call::new(
                call.node,
                callee.name.clone(),
                link.parts[0].clone(),
                link.parts[1..].to_vec(),
            )),
            _ => None,
        });
        calls.find_map(|it| self.built_write(&it))
    }

    /// A Mongoose or Sequelize model in a variable, a new document of it, or a Prisma client's member.
    fn row_of_model(&self, receiver: &Term) -> Option<Term> {
        match &receiver.op {
            Op::Global(name, Some(decl)) if self.program[*decl].kind == DeclKind::Variable => {
                let maker = self.program[decl.file].facts.last_name(self.program[*decl].body?)?;
                matches!(maker.as_str(), "model" | "define").then(|| self.world.row_of(name))
            }
            Op::Field(name) => {
                let table =
                    self.world.tables.named(name).filter(|it| it.path.ends_with(".prisma"))?;
                Some(self.world.row_of(&table.entity)).filter(|_| receiver.label.entity.is_none())
            }
            _ => None,
        }
    }

    fn row_of_subject(&self, subject: &Term) -> Term {
        let table =
            subject.find(&mut |part| match (&part.op, part.parts.first().map(|it| &it.op)) {
                (Op::Field(name), Some(Op::Global(table, _))) if name == "table" => {
                    Some(table.clone())
                }
                (Op::Global(path, _), _) => {
                    path.rsplit('.').find(|name| !matches!(*name, "table" | "dsl")).map(Name::from)
                }
                _ => None,
            });
        match (subject.label.entity, table) {
            (None, Some(table)) => self.world.row_of(&table),
            _ => subject.clone(),
        }
    }

    /// A commit stores each loaded row that this function has changed.
    pub fn commit_changes(&mut self, call: &Call) {
        if self.frame.language != Language::Python {
            return;
        }
        let is_stored = |it: &Term| {
            it.label.entity.is_some_and(|class| self.world.stored.contains(&class))
                && it.class().is_none()
        };
        if let ("setattr", Some(row)) = (call.name.as_str(), call.arg(0).filter(|it| is_stored(it)))
        {
            self.values.set(
                Slot::Field(Term::new(Op::Field(Name::default()), vec![row.clone()])),
                Term::bool(true),
            );
        }
        let slots = self.values.slots.iter().filter(|_| call.name == "commit");
        let changed = slots.filter_map(|(slot, _)| match slot {
            Slot::Field(field) => field.parts.first().filter(|it| is_stored(it)).cloned(),
            _ => None,
        });
        for row in changed.collect::<Vec<_>>() {
            let is_written = |it: &crate::summary::rule::Rule| matches!(&it.outcome, crate::summary::rule::Outcome::Effect(effect) if effect.thing == row);
            if !self.found.rules.iter().any(is_written) {
                self.emit_effect(Effect::of_change(Change::Update, row), call, None);
            }
        }
    }
}
