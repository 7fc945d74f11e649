//! What limits a read: the tests that its rows must pass, and how many it gives at most.

use super::{Draft, Scene, filters};
use crate::library::Action;
use crate::model::Basis;
use crate::summary::rule::{Effect, Outcome, Site};
use crate::summary::run::{Call, Runner};
use crate::term::{Op, Sort, Term};

impl Runner<'_> {
    /// Records what this call of a query's chain adds to its limits.
    pub(in crate::summary::run) fn note_read(&mut self, call: &Call) {
        let limits = |row: &&Action| !row.filter.is_empty() || !row.limit.is_empty();
        let Some(row) = self.clause_of(call).filter(limits).filter(|it| !it.widens) else { return };
        let later: Vec<&Action> =
            self.later_calls(call.node).flat_map(|it| self.clauses(it)).collect();
        if later.iter().any(|it| it.widens) || self.frame.is_stub() {
            return;
        }
        let (scene, mut own, mut whole) =
            (Scene::new(row.id, call), Draft::default(), Draft::default());
        self.add_to_draft(row, &scene, &mut own);
        if own.limit.is_none() && !own.tests.iter().any(|it| Effect::tested_column(it).is_some()) {
            return;
        }
        self.read_chain(&call.receiver, &mut whole);
        let is_one = later.iter().chain([&row]).any(|it| it.many == Some(false))
            || filters::is_by_key(&whole.tests);
        own.is_many = Some(!is_one);
        let node = self.receiver_node(self.at(call.node));
        let stored = (self.subject_of(row, &scene).or(whole.row))
            .or_else(|| self.stored_row(&call.receiver, node))
            .or_else(|| self.row_filled_later(call));
        // A builder is known by its table, and a plain list's `limit` or `filter` is no query.
        if stored.is_none()
            && (own.limit.is_some()
                || call.receiver.label.sort == Sort::Collection
                || !self.is_script())
        {
            return;
        }
        let first_rule = self.found.rules.len();
        own.row = stored.or_else(|| Some(call.receiver.clone()));
        self.emit_limits(&own, self.site(call.node), call);
        self.found.rules[first_rule..].iter_mut().for_each(|it| it.basis = Basis::Model);
    }

    /// `Where(…).Find(&jars)` names its entity only at its end.
    fn row_filled_later(&self, call: &Call) -> Option<Term> {
        let chain = std::iter::successors(self.next_call(call.node), |(_, it)| self.next_call(*it));
        let mut given =
            chain.filter_map(|(_, node)| self.frame.facts.call(node)?.positional().next());
        let class =
            given.find_map(|it| self.label_of(it).entity.filter(|it| self.world.is_entity(*it)))?;
        Some(self.world.row_of_class(class))
    }

    pub(super) fn emit_limits(&mut self, read: &Draft, site: Site, call: &Call) {
        let Some(row) = &read.row else { return };
        let is_list = read.is_many != Some(false) && !filters::is_by_key(&read.tests);
        let subject = Term::found(row, Vec::new(), row.label.entity);
        let sort = if is_list { Sort::Collection } else { Sort::Object };
        let subject = subject.relabel(|it| it.sort = sort);
        for test in &read.tests {
            let Some((column, is_fixed)) = Effect::tested_column(test) else { continue };
            // What one row is looked up by is part of the lookup.
            if is_fixed || is_list {
                let filter = Effect::about(test, &subject.element());
                let site = self.line_of_key(call, column).unwrap_or(site);
                self.emit(Outcome::Filter { subject: subject.clone(), filter }, site);
            }
        }
        let is_limit = |it: &&Term| it.as_number() > Some(1.0) || matches!(it.op, Op::Param { .. });
        if let Some(limit) = read.limit.as_ref().filter(is_limit).filter(|_| is_list) {
            let filter = Term::less(limit, &subject.count(), false).not();
            self.emit(Outcome::Filter { subject, filter }, site);
        }
    }
}
