//! Remembers the answers to errors: most routes of an application share their error handlers.

use super::errors::Origin;
use super::{Path, Stage};
use crate::cache::Key;
use crate::ir::Language;
use crate::summary::rule::{Answer, Channel};
use crate::term::{Label, Op, Term};
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

fn in_general(value: &Term) -> Term {
    let label = Label { source: None, formula: None, ..value.label.clone() };
    match value.op {
        Op::Record(_) | Op::Named(_) | Op::Sentinel(_) | Op::Wrapped | Op::Tuple | Op::Response => {
            Term::labelled(value.op.clone(), value.parts.iter().map(in_general).collect(), label)
        }
        Op::Global(..) => value.relabel(|own| *own = label),
        Op::Template => Term::template(vec![Term::global("message")]),
        _ if value.is_constant() => value.relabel(|own| *own = label),
        _ => Term::global("value"),
    }
}

impl Path<'_> {
    /// `work` is given the error without what differs from one request to the next.
    pub(super) fn shared_answer(
        &self,
        setting: u64,
        error: &Term,
        channel: Channel,
        work: impl FnOnce(Term) -> Answer,
    ) -> Arc<Answer> {
        let error = in_general(error);
        self.world().answers.get(Key::of_value(&(setting, &error, channel)), || work(error))
    }

    /// A digest of all that an answer depends on, other than the error.
    pub(super) fn setting_for_errors(&self, stages: &[Stage], origin: &Origin) -> u64 {
        let (entry, mut hasher) = (self.request.entry(), FxHasher::default());
        (&entry.app, &entry.framework, &entry.advice, &self.request.method, origin.loses_errors)
            .hash(&mut hasher);
        entry
            .error_handlers
            .iter()
            .for_each(|it| (it.function, it.class, it.status).hash(&mut hasher));
        for stage in stages.iter().filter(|it| it.way_back.is_some()) {
            (stage.middleware.function, stage.middleware.made_at).hash(&mut hasher);
        }
        let mut rows = self.models.iter().flat_map(|model| &model.rows.uncaught);
        if self.language == Language::Rust
            || origin.view.is_some()
            || rows.any(|row| row.when.asks_about_handler())
        {
            (self.request.owner, self.request.view).hash(&mut hasher);
        }
        hasher.finish()
    }
}
