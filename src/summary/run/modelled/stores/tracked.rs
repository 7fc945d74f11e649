//! Stores that watch the rows which they have loaded, so that to change one is to write it.

use super::Scene;
use crate::ir::Name;
use crate::library::{Change, Table, Verb};
use crate::model::Basis;
use crate::summary::rule::{Effect, Outcome, Rule, Site};
use crate::summary::run::{Call, Runner, Slot};
use crate::term::{Op, Term};

/// The verb of a write that stands only until a commit or a save says the same.
const NOTICED: &str = "change";

impl Runner<'_> {
    fn is_loaded(&self, row: &Term) -> bool {
        row.label.entity.is_some_and(|class| self.world.is_stored(class)) && row.class().is_none()
    }

    /// `setattr(row, name, value)` changes a field that is not known.
    pub(in crate::summary::run) fn note_reflection(&mut self, call: &Call) {
        if let Some(row) = call.arg(0).filter(|it| call.path == "setattr" && self.is_loaded(it)) {
            let target = Term::new(Op::Field(Name::default()), vec![row.clone()]);
            self.values.set(Slot::Field(target.clone()), Term::bool(true));
            self.note_change(&target, self.site(call.node));
        }
    }

    /// A row changes when one of its collections gains or loses an element.
    pub(in crate::summary::run) fn note_changed_collection(&mut self, call: &Call) {
        let changes = matches!(
            call.name.as_str(),
            "add" | "addAll" | "append" | "clear" | "extend" | "remove" | "removeAll" | "removeIf"
        );
        if changes && call.receiver.label.sort == crate::term::Sort::Collection {
            self.note_change(&call.receiver, self.site(call.node));
        }
    }

    /// An assignment to a column of a row that this function has loaded itself.
    pub(in crate::summary::run) fn note_change(&mut self, target: &Term, site: Site) {
        let (Op::Field(name), [row]) = (&target.op, &target.parts[..]) else { return };
        let is_column = |class| name.is_empty() || self.world.member(class, name, None).is_some();
        let loads_it = |it: &Term| matches!(it.op, Op::Call(_));
        if self.is_loaded(row)
            && row.contains(loads_it)
            && row.label.entity.is_some_and(is_column)
            && self.are_changes_tracked()
        {
            let effect =
                Effect { verb: NOTICED.into(), ..Effect::of_change(Change::Update, row.clone()) };
            self.emit_tracked(effect, site);
        }
    }

    fn are_changes_tracked(&self) -> bool {
        let (library, language) = (self.world.library, self.frame.language);
        let commits = |path: Name| {
            let rows = library.rows_at(Table::Annotation, language, &path);
            let row = rows.iter().find(|it| it.does == Verb::Commit);
            row.inspect(|it| library.note_use(it.id)).is_some()
        };
        library.tracks_changes(language)
            || (self.annotations_around(self.frame.function).into_iter())
                .filter_map(|it| self.world.path_of(it))
                .any(commits)
    }

    /// A commit stores each loaded row that this function has changed.
    pub(in crate::summary::run::modelled) fn commit(&mut self, scene: &Scene) -> Term {
        let call = scene.call;
        let changed = self.values.slots.iter().filter_map(|(slot, _)| match slot {
            Slot::Field(field) => field.parts.first().filter(|it| self.is_loaded(it)).cloned(),
            _ => None,
        });
        for row in changed.collect::<Vec<_>>() {
            if !self.found.rules.iter().any(|it| written(it, false) == Some(&row)) {
                self.emit_tracked(Effect::of_change(Change::Update, row), self.site(call.node));
            }
        }
        if self.request.is_some() && !self.frame.is_stub() {
            self.guess(Effect::of_change(Change::Save, Term::global("pending changes")), call);
        }
        let value = call.as_term(None);
        self.failures.calls.push(value.clone());
        value
    }

    fn emit_tracked(&mut self, mut effect: Effect, site: Site) {
        self.add_assigned(&mut effect);
        self.emit_rule(Rule { basis: Basis::Model, ..self.rule(Outcome::Effect(effect), site) });
    }

    /// Makes one update of all the changes to a row, unless something else stores it.
    pub(in crate::summary::run) fn join_changes(rules: &mut Vec<Rule>) {
        while let Some(at) = rules.iter().rposition(|it| written(it, true).is_some()) {
            let mut last = rules.remove(at);
            let row = written(&last, true).cloned();
            let is_same = |it: &Rule| written(it, true) == row.as_ref();
            let at = at - rules[..at].iter().filter(|it| is_same(it)).count();
            let earlier: Vec<Rule> = rules.extract_if(.., |it| is_same(it)).collect();
            for other in &earlier {
                last.conditions.retain(|own| other.conditions.iter().any(|it| it.term == own.term));
            }
            let entity = row.and_then(|it| it.label.entity);
            let stores_it =
                |it: &Rule| written(it, false).is_some_and(|it| it.label.entity == entity);
            if let (false, Outcome::Effect(effect)) =
                (rules.iter().any(stores_it), &mut last.outcome)
            {
                effect.verb = "update".into();
                rules.insert(at, last);
            }
        }
    }
}

fn written(rule: &Rule, is_noticed: bool) -> Option<&Term> {
    match &rule.outcome {
        Outcome::Effect(it) if it.kind.is_write() && (it.verb == NOTICED) == is_noticed => {
            Some(&it.thing)
        }
        _ => None,
    }
}
