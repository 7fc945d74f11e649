//! A store's hooks are part of the write that sets them off.

use crate::ir::Language;
use crate::library::Change;
use crate::model::Basis;
use crate::summary::rule::{Effect, EffectKind, Outcome, Rule};
use crate::summary::run::{Call, Runner};
use crate::term::{Op, Term};

impl Runner<'_> {
    /// For a write that is lifted from a callee.
    pub(in crate::summary::run) fn run_hooks_under(&mut self, rule: &Rule, call: &Call) {
        let Outcome::Effect(effect) = &rule.outcome else { return };
        let has_hooks = |class| self.world.tables.hooks_of(class).next().is_some();
        if rule.basis == Basis::Model && effect.thing.label.entity.is_some_and(has_hooks) {
            let (start, flow) = (self.path.conditions.len(), self.path.flow);
            self.path.conditions.extend(rule.conditions.iter().cloned());
            self.run_hooks(effect, call);
            self.path.conditions.truncate(start);
            self.path.flow = flow;
        }
    }

    /// Only a request runs them: a summary may use no function that it does not call itself.
    /// Neither a write of many rows nor SQL sets off the hooks of each row.
    pub(in crate::summary::run) fn run_hooks(&mut self, effect: &Effect, call: &Call) {
        let (row, world) = (&effect.thing, self.world);
        let is_by_table = matches!(row.op, Op::Global(..)) && effect.kind != EffectKind::Create;
        let Some(class) = row.label.entity.filter(|_| !row.is_selection() && !is_by_table) else {
            return;
        };
        if self.request.is_none() || std::mem::replace(&mut self.found.is_in_hook, true) {
            return;
        }
        let is_new = effect.kind == EffectKind::Create || row.class().is_some();
        let done = match effect.kind {
            EffectKind::Delete => Change::Delete,
            _ if is_new => Change::Create,
            _ => Change::Update,
        };
        for (_, change, hook) in world.tables.hooks_of(class).filter(|_| effect.kind.is_write()) {
            if *change == done || *change == Change::Save && done != Change::Delete {
                let args = match self.frame.language {
                    Language::Python => vec![
                        Term::named("sender", self.class_value(class)),
                        Term::named("instance", row.clone()),
                        Term::named("created", Term::bool(is_new)),
                    ],
                    _ => vec![row.clone()],
                };
                let name = self.program[*hook].name.clone();
                let receiver =
                    self.program.class_of(*hook).map_or_else(Term::null, |_| row.clone());
                self.call_function(&Call::new(call.node, name, receiver, args), *hook, true);
            }
        }
        self.found.is_in_hook = false;
    }
}
