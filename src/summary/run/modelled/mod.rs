//! Does what the rows of libraries' models say.

mod announcements;
mod demands;
mod errors;
mod parameters;
mod sources;
mod stores;
mod validation;
mod verbs;

pub(super) use sources::Scene;
pub(super) use stores::Unfinished;

use super::{Call, Runner};
use crate::ir::{Name, NodeId};
use crate::library::{Action, Nature, Table, TypeId, Verb};
use crate::term::{Label, Op, Term};

impl<'w> Runner<'w> {
    /// What a call of outside code gives, if a model knows it.
    pub(super) fn modelled_call(&mut self, call: &Call) -> Option<Term> {
        let (library, language) = (self.world.library, self.frame.language);
        let mut rows = self.rows_on(Table::Call, &call.receiver, &call.name);
        if call.path.is_empty() {
            return self.apply_first(&rows, call);
        }
        rows.extend(library.rows_at(Table::Call, language, &call.path));
        // A `*` for a module's functions must not hide one of its classes.
        let Some(class) = library.type_at(language, &call.path) else {
            return self.apply_first(&rows, call);
        };
        rows.retain(|row| row.names.iter().all(|name| name != "*"));
        self.apply_first(&rows, call).or_else(|| self.construct_outside(class, call))
    }

    pub(super) fn construct_outside(&mut self, class: TypeId, call: &Call) -> Option<Term> {
        let library = self.world.library;
        let rows = library.rows_on(Table::Call, self.frame.language, library.lineage(class), "new");
        let call =
            Call { name: library.type_name(class).into(), receiver: Term::null(), ..call.clone() };
        let made = self.apply_first(&rows, &call).or_else(|| match library.nature(class) {
            Some(Nature::Error) => Some(self.library_error(class, &call, None)),
            _ => None,
        });
        let made = made.unwrap_or_else(|| call.as_term(None));
        Some(match made.label.outside {
            Some(_) => made,
            None => self.typed(made, Some(class), call.node),
        })
    }

    pub(super) fn modelled_field(
        &mut self,
        owner: &Term,
        name: &Name,
        node: NodeId,
    ) -> Option<Term> {
        let rows = self.rows_on(Table::Field, owner, name);
        if rows.is_empty() {
            return None;
        }
        self.apply_first(&rows, &Call::new(node, name.clone(), owner.clone(), Vec::new()))
    }

    /// A variable of a library's module.
    pub(super) fn modelled_variable(
        &mut self,
        path: &Name,
        name: &Name,
        node: NodeId,
    ) -> Option<Term> {
        let rows = self.world.library.rows_at(Table::Field, self.frame.language, path);
        self.apply_first(&rows, &Call::new(node, name.clone(), Term::null(), Vec::new()))
    }

    /// What `owner` is after the assignment, if a model knows what that does.
    pub(super) fn modelled_assignment(
        &mut self,
        owner: &Term,
        name: &Name,
        value: &Term,
        node: NodeId,
    ) -> Option<Term> {
        let rows = self.rows_on(Table::Assign, owner, name);
        self.apply_first(&rows, &Call::new(node, name.clone(), owner.clone(), vec![value.clone()]))
    }

    pub(super) fn rows_on(&self, table: Table, receiver: &Term, name: &str) -> Vec<&'w Action> {
        if receiver.op == Op::Null {
            return Vec::new();
        }
        let types = match receiver.op {
            Op::Choice => {
                receiver.cases().map(|case| self.world.types_of(case)).find(|it| !it.is_empty())
            }
            _ => None,
        };
        let types = types.unwrap_or_else(|| self.world.types_of(receiver));
        self.world.library.rows_on(table, self.frame.language, types, name)
    }

    pub(super) fn apply_first(&mut self, rows: &[&Action], call: &Call) -> Option<Term> {
        for row in rows {
            let scene = Scene::new(row.id, call);
            if self.fits(&row.when, &scene) {
                let value = self.apply(row, &scene);
                // A write fits only if what it is about is stored.
                if value.is_some() || row.does != Verb::Write {
                    return value;
                }
            }
        }
        None
    }

    /// The value with a library's type. A schema is known by its expression, however large that is.
    fn typed(&self, value: Term, class: Option<TypeId>, node: NodeId) -> Term {
        let Some(class) = class.filter(|_| !value.is_condition()) else { return value };
        let label = Label { outside: Some(class), ..Label::default() };
        match (&value.op, self.world.library.nature(class)) {
            (Op::Call(_), Some(Nature::Schema)) => {
                Term::labelled(Op::Schema(self.at(node)), Vec::new(), label)
            }
            (Op::Choice, _) => value.map_cases(|case| self.typed(case.clone(), Some(class), node)),
            (Op::Null, _) => value,
            _ => value.relabel(|own| own.outside = Some(class)),
        }
    }
}
