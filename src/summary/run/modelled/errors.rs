//! The errors that libraries make.

use super::Scene;
use crate::ir::Name;
use crate::library::{Action, Start, TypeId};
use crate::summary::run::{Call, Runner};
use crate::term::{Class, Label, Op, Term};

impl Runner<'_> {
    /// An error of a library's class, made by `call` or, with a `status`, for it.
    pub(in crate::summary::run) fn library_error(
        &mut self,
        class: TypeId,
        call: &Call,
        status: Option<Term>,
    ) -> Term {
        let library = self.world.library;
        let outside = library.lineage(class).to_vec();
        let lineage = outside.iter().map(|id| library.type_name(*id).into()).collect();
        let mut parts = self.error_fields(class, call, status, false);
        parts.extend(call.args.iter().cloned());
        let made = Class { lineage, decl: None, outside, is_error: true };
        Term::labelled(
            Op::Record(made.into()),
            parts,
            Label { outside: Some(class), ..Label::default() },
        )
    }

    /// The fields that a library's constructor sets; with `only_given`, those from its arguments.
    pub(in crate::summary::run) fn error_fields(
        &mut self,
        class: TypeId,
        call: &Call,
        status: Option<Term>,
        only_given: bool,
    ) -> Vec<Term> {
        let library = self.world.library;
        let rows = || library.lineage(class).iter().map(|id| (*id, library.type_row(*id)));
        let status = status.or_else(|| {
            let (holder, row) = rows().find(|(_, row)| !row.status.is_empty())?;
            let count = row
                .status
                .iter()
                .take_while(|it| !only_given || matches!(it.start, Start::Arg(_)))
                .count();
            // A subclass with a row of its own may still be told by its name.
            [class, holder].into_iter().find_map(|named| {
                let call = Call { name: library.type_name(named).into(), ..call.clone() };
                self.status_from(&row.status[..count], &Scene::new(row.id, &call))
            })
        });
        let names = rows().map(|(_, row)| &row.status_field[..]).find(|names| !names.is_empty());
        let usual = [Name::from("status")];
        let in_field = |name: &Name| Some(Term::named(name.clone(), status.clone()?));
        let mut fields: Vec<Term> = names.unwrap_or(&usual).iter().filter_map(in_field).collect();
        for (_, row) in rows().filter(|_| !only_given) {
            for (name, sources) in &row.fields {
                let value = self.value_from(sources, &Scene::new(row.id, call));
                fields.extend(value.map(|value| Term::named(name.clone(), value)));
            }
        }
        fields
    }

    /// The error that a row makes or raises.
    pub(super) fn error_of(&mut self, row: &Action, scene: &Scene) -> Term {
        let message: Vec<Term> = self.value_from(&row.message, scene).into_iter().collect();
        let class =
            row.error.as_ref().and_then(|name| self.world.library.type_named(scene.model, name));
        let Some(class) = class else { return Term::error("error", message) };
        let status = self.status_from(&row.status, scene);
        let bare = Call::new(scene.call.node, Name::default(), Term::null(), Vec::new());
        let error = self.library_error(class, &bare, status);
        let mut made = error.class().cloned().unwrap_or_default();
        if let Some(Op::Text(name) | Op::Symbol(name, _) | Op::Global(name, _)) =
            self.value_from(&row.called, scene).as_ref().map(|called| &called.op)
        {
            made.lineage.insert(0, name.rsplit('.').next().unwrap_or(name).into());
        }
        let field = |(name, sources): (&Name, &crate::library::Sources)| {
            Some(Term::named(name.clone(), self.value_from(sources, scene)?))
        };
        let fields: Vec<Term> = row.fields.iter().filter_map(field).collect();
        Term::labelled(
            Op::Record(made.into()),
            [fields, error.parts.clone(), message].concat(),
            error.label.clone(),
        )
    }
}
