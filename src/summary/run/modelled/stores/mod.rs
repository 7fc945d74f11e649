//! Queries of a store. One is mostly a chain of calls: a `write` row says which of them changes
//! something, and `clause` rows say what the others add, before it or after.

mod filters;
mod generic;
mod hooks;
mod reads;
mod sql;
mod subjects;
mod tracked;
mod values;

pub(super) use subjects::links;

use super::Scene;
use crate::declared::rule::has_same_key;
use crate::ir::{Language, Name, NodeId};
use crate::library::{Action, Change, Table, Verb};
use crate::link::{DeclRef, Meaning, NodeRef};
use crate::load::Role;
use crate::model::Basis;
use crate::summary::rule::{Effect, Outcome, Site};
use crate::summary::run::{Call, Runner};
use crate::term::{Op, Sort, Term};
use crate::words;

/// What the calls of a chain have said so far.
#[derive(Default)]
struct Draft {
    change: Option<Change>,
    row: Option<Term>,
    values: Vec<Term>,
    /// Conditions on the fields of `Effect::row`.
    tests: Vec<Term>,
    /// Whether it is about any number of rows, where a call says so.
    is_many: Option<bool>,
    limit: Option<Term>,
    /// The values for the placeholders of `sql`.
    bound: Vec<Term>,
    sql: Option<sql::Query>,
}

/// A write that later calls of its chain still add to.
pub struct Unfinished {
    last_call: NodeRef,
    site: Site,
    draft: Draft,
}

impl<'w> Runner<'w> {
    /// The value of a call that a `write` row fits, unless it is not about a stored thing after
    /// all.
    pub(super) fn store_write_as(&mut self, row: &Action, scene: &Scene) -> Option<Term> {
        let call = scene.call;
        if row.when.generated
            && !matches!(self.program.meaning(self.at(call.node)), Meaning::Decl(_))
        {
            return None;
        }
        let mut draft = Draft { row: self.subject_of(row, scene), ..Draft::default() };
        let is_named_later =
            !row.when.after.is_empty() || row.subject.is_empty() && row.table.is_empty();
        if draft.row.is_none() && !is_named_later {
            return None;
        }
        self.read_chain(&call.receiver, &mut draft);
        if let Some(subject) =
            self.value_from(&row.subject, scene).filter(|it| *it != call.receiver)
        {
            self.read_chain(&subject, &mut draft);
        }
        self.add_to_draft(row, scene, &mut draft);
        if let Some(fields) = values::of_new_model(&call.receiver)
            .filter(|_| row.change == Some(Change::Save) && self.is_script())
        {
            draft.change = Some(Change::Create);
            draft.values.extend(fields);
        }
        if row.error.is_some() {
            self.fail_without_row(row, scene, &draft);
        }
        Some(self.go_on_with(draft, self.site(call.node), call))
    }

    /// A write through a method that has no body, or a generated one, or at the end of a chain
    /// that has lost its type.
    pub(in crate::summary::run) fn inherited_write(
        &mut self,
        call: &Call,
        method: Option<DeclRef>,
    ) -> Option<Term> {
        let is_written_out = |it: DeclRef| {
            self.program[it].body.is_some() && self.program[it.file].source.role != Role::Generated
        };
        if method.is_some_and(is_written_out) {
            return None;
        }
        // Java calls an inherited method by its bare name.
        let is_bare = call.receiver.op == Op::Null && call.path == call.name;
        let own = (is_bare && self.frame.language == Language::Java)
            .then(|| Call { receiver: self.this(), ..call.clone() });
        let call = own.as_ref().unwrap_or(call);
        let (library, language) = (self.world.library, self.frame.language);
        let world = self.world;
        let mut types = links(&call.receiver).map(|it| match world.exact_class(it) {
            Some(class) => world.types_of_class(class),
            None => world.types_of(it),
        });
        let is_generated = method.is_some_and(|it| self.program[it].body.is_some());
        let types = types.find(|it| !it.is_empty()).or(is_generated.then_some(&[]))?;
        let mut rows = library.rows_on(Table::Call, language, types, &call.name);
        if method.is_some() {
            rows.extend(library.rows_on(Table::Call, language, types, &prefix_of(&call.name)));
        }
        rows.retain(|row| {
            row.does == Verb::Write
                && if row.when.generated { is_generated } else { row.is_typed() }
        });
        self.apply_first(&rows, call)
    }

    /// Takes the call if it is the next one of an unfinished write.
    pub(in crate::summary::run) fn continue_write(&mut self, call: &Call) -> Option<Term> {
        let waiting = &self.found.unfinished;
        let receiver = waiting.last().and_then(|_| self.receiver_node(self.at(call.node)))?;
        let at = waiting.iter().rposition(|it| it.last_call == receiver)?;
        let Unfinished { site, mut draft, .. } = self.found.unfinished.remove(at);
        self.add_clause(call, &mut draft);
        Some(self.go_on_with(draft, site, call))
    }

    fn go_on_with(&mut self, draft: Draft, site: Site, call: &Call) -> Term {
        // A call that takes one row of the result is a lookup like any other.
        let adds = |row: &&Action| row.many != Some(false);
        if self.later_calls(call.node).any(|name| self.clauses(name).iter().any(adds)) {
            self.found.unfinished.push(Unfinished { last_call: self.at(call.node), site, draft });
        } else {
            self.finish_write(draft, site, call);
        }
        let value = call.as_term(None);
        self.failures.calls.push(value.clone());
        value
    }

    fn finish_write(&mut self, draft: Draft, site: Site, call: &Call) {
        if let Some(query) = &draft.sql {
            return self.run_statements(query, &draft.bound, site, call);
        }
        let (Some(change), Some(row)) = (draft.change, &draft.row) else { return };
        let first_rule = self.found.rules.len();
        self.emit_write(change, row, &draft, site, call);
        self.found.rules.iter_mut().skip(first_rule).for_each(|it| it.basis = Basis::Model);
    }

    fn emit_write(&mut self, change: Change, row: &Term, draft: &Draft, site: Site, call: &Call) {
        let names_column = |it: &Term| it.contains(|it| Effect::column_in(it).is_some());
        let has_filter = draft.tests.iter().any(names_column)
            && matches!(change, Change::Update | Change::Delete);
        let is_object = !matches!(row.op, Op::Global(..)) && row.label.sort != Sort::Collection;
        let is_many = draft.is_many.unwrap_or(has_filter)
            && !is_object
            && !filters::is_by_key(&draft.tests)
            && !self.is_by_unique_field(row, &draft.tests);
        let thing = if is_many { row.selection() } else { row.clone() };
        let mut effect = Effect::of_change(change, thing);
        effect.filter = Term::all(draft.tests.iter().cloned());
        if change != Change::Delete {
            effect.values.clone_from(&draft.values);
        }
        self.note_values(&effect, site, call);
        self.note_computed(&effect, call);
        self.add_assigned(&mut effect);
        if draft.change.is_some() {
            self.run_hooks(&effect, call);
        }
        self.emit(Outcome::Effect(effect), site);
    }

    fn is_by_unique_field(&self, row: &Term, tests: &[Term]) -> bool {
        let table = self.world.stored_as(row).and_then(|it| self.world.tables.named(&it.0));
        let is_unique = |column: &Name| {
            table.is_some_and(|it| it.unique.iter().any(|it| has_same_key(it, column)))
        };
        let sides = tests.iter().filter(|it| it.op == Op::Equal).flat_map(|it| &it.parts);
        sides.filter_map(Effect::column_in).any(is_unique)
    }

    /// Adds what the calls that made `query` say, from the first on.
    fn read_chain(&mut self, query: &Term, draft: &mut Draft) {
        let calls: Vec<Call> = links(query).filter_map(|it| self.link_as_call(it)).collect();
        calls.iter().rev().for_each(|call| self.add_clause(call, draft));
    }

    fn add_clause(&mut self, call: &Call, draft: &mut Draft) {
        if let Some(row) = self.clause_of(call) {
            let scene = Scene::new(row.id, call);
            draft.row = draft.row.take().or_else(|| self.subject_of(row, &scene));
            self.add_to_draft(row, &scene, draft);
        }
    }

    fn add_to_draft(&mut self, row: &Action, scene: &Scene, draft: &mut Draft) {
        draft.change = row.change.or(draft.change);
        draft.is_many = row.many.or(draft.is_many);
        draft.limit = self.value_from(&row.limit, scene).or(draft.limit.take());
        draft
            .bound
            .extend(self.value_from(&row.binds, scene).map(values::bound).unwrap_or_default());
        draft.values.extend(self.values_given(row, scene));
        if let Some(test) = self.test_given(row, scene) {
            if row.widens {
                draft.tests = vec![Term::any([Term::all(std::mem::take(&mut draft.tests)), test])];
            } else {
                draft.tests.extend(test.conjuncts().iter().cloned());
            }
        }
    }

    fn clause_of(&mut self, call: &Call) -> Option<&'w Action> {
        let mut rows = self.clauses(&call.name).into_iter();
        let row = rows.find(|row| self.fits(&row.when, &Scene::new(row.id, call)))?;
        self.world.library.note_use(row.id);
        Some(row)
    }

    pub(in crate::summary::run) fn is_clause(&self, name: &str) -> bool {
        self.clauses(name).iter().any(|row| !row.filter.is_empty())
    }

    fn clauses(&self, name: &str) -> Vec<&'w Action> {
        let (library, language) = (self.world.library, self.frame.language);
        let mut rows = library.clauses(language, name);
        if rows.is_empty() && name.starts_with(char::is_uppercase) {
            rows = library.clauses(language, &prefix_of(name));
        }
        rows
    }

    /// A call or a field in a chain that has already been run.
    fn link_as_call(&self, link: &Term) -> Option<Call> {
        let name = match &link.op {
            Op::Call(callee) => &callee.name,
            Op::Field(name) => name,
            _ => return None,
        };
        let (receiver, args) = link.parts.split_first()?;
        let call = Call::new(NodeId(0), name.clone(), receiver.clone(), args.to_vec());
        Some(Call { label: link.label.clone(), ..call })
    }

    /// The names of the calls that are chained to this one.
    fn later_calls(&self, node: NodeId) -> impl Iterator<Item = &'w Name> + '_ {
        let chain = std::iter::successors(self.next_call(node), |(_, it)| self.next_call(*it));
        chain.map(|(name, _)| name)
    }

    /// A write of one row that fails if there is none, unless the code has just found it.
    fn fail_without_row(&mut self, row: &Action, scene: &Scene, draft: &Draft) {
        let call = scene.call;
        let reads_it = |it: &Term| matches!(it.op, Op::Call(_)) && it.parts[0] == call.receiver;
        if !self.path.conditions.iter().any(|it| it.term.contains(reads_it)) {
            let keys = self.value_from(&row.filter, scene).into_iter().collect();
            let entity = draft.row.as_ref().and_then(|it| it.label.entity);
            let (found, error) =
                (Term::found(&call.receiver, keys, entity), self.error_of(row, scene));
            self.fail_when(&found.is_set().not(), error, found, row, scene);
        }
    }
}

/// `delete*`, the name in a row that stands for `deleteByOwner`.
fn prefix_of(name: &str) -> String {
    let length = words::first_word(name).len();
    format!("{}*", name.get(..length).unwrap_or(name))
}
