//! Maps that are written out, also those whose keys are classes, errors or members of an enum.

use super::{Op, Term};
use crate::ir::Name;

impl Term {
    /// What a value is called as the key of a table, if it is the same on every run.
    pub fn key_name(&self) -> Option<&Name> {
        match &self.op {
            Op::Text(name) | Op::Symbol(name, _) | Op::Sentinel(name) | Op::Global(name, _) => {
                Some(name)
            }
            _ => self.class_literal(),
        }
    }

    /// One part of a table. A key that is more than its name is kept after the value.
    pub fn entry(key: &Term, value: Term) -> Option<Term> {
        let is_error_or_class = matches!(key.op, Op::Sentinel(_))
            || key.class_literal().is_some()
            || matches!(key.op, Op::Global(..)) && value.as_status().is_some()
            || key.label.sort == super::Sort::Class;
        let parts = [value].into_iter().chain(is_error_or_class.then(|| key.clone()));
        Some(Term::new(Op::Named(key.key_name()?.clone()), parts.collect()))
    }

    /// The table of these pairs, if all its keys are known.
    pub fn table<'t>(pairs: impl Iterator<Item = &'t [Term]>) -> Option<Term> {
        let entry = |pair: &[Term]| match pair {
            [key, value] => Term::entry(key, value.clone()),
            _ => None,
        };
        Some(Term::object(pairs.map(entry).collect::<Option<_>>()?))
    }

    /// Each key with its value, of a table whose keys are errors or classes.
    pub fn keyed_entries(&self) -> Option<Vec<(&Term, &Term)>> {
        self.class().filter(|it| it.lineage.is_empty() && !self.parts.is_empty())?;
        let pairs = self.parts.iter().map(|part| match (&part.op, &part.parts[..]) {
            (Op::Named(_), [value, key]) => Some((key, value)),
            _ => None,
        });
        pairs.collect()
    }

    /// `table.get(key, fallback)`, for a table that is written out.
    pub fn entry_or(&self, key: &Term, fallback: &Term) -> Term {
        match key.key_name().filter(|_| !matches!(key.op, Op::Global(_, None))) {
            Some(name) => self.part_named(name).unwrap_or(fallback).clone(),
            None if self.lacks_key(key) => fallback.clone(),
            None => Term::new(Op::Index, vec![self.clone(), key.clone(), fallback.clone()]),
        }
    }

    /// Whether a table of errors certainly has no entry for this one.
    pub(super) fn lacks_key(&self, key: &Term) -> bool {
        matches!(key.op, Op::Sentinel(_) | Op::Record(_) | Op::Wrapped)
            && self.keyed_entries().is_some_and(|all| all.iter().all(|(own, _)| *own != key))
    }
}
