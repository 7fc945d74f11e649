//! Remembers the answers to errors: most routes of an application share their error handlers.

use super::errors::Origin;
use super::{Path, Stage};
use crate::cache::Key;
use crate::ir::Language;
use crate::summary::rule::{Answer, Channel, Summary};
use crate::term::{Label, Op, Sort, Term};
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// Stands for a message that was left out.
const MESSAGE: &str = "left-out message";

/// Most errors differ only in a sentence that no handler looks at.
fn without_messages(value: &Term) -> Term {
    match &value.op {
        Op::Text(text) if text.contains(' ') => Term::template(vec![Term::global(MESSAGE)]),
        Op::Record(_) | Op::Named(_) | Op::Wrapped => {
            let parts = value.parts.iter().map(without_messages).collect();
            Term::labelled(value.op.clone(), parts, value.label.clone())
        }
        _ => value.clone(),
    }
}

/// Whether what a step does with an error turns on a message that was left out.
pub fn tests_message(summary: &Summary) -> bool {
    let reads_message = |term: &Term| {
        term.contains(|it| matches!(&it.op, Op::Global(name, None) if name == MESSAGE))
    };
    // A choice between texts only words the body.
    let is_text =
        |it: &Term| matches!(it.op, Op::Text(_) | Op::Template) || it.label.sort == Sort::Text;
    let in_choice = |it: &Term| {
        it.op == Op::Choice
            && !it.cases().any(is_text)
            && it.parts.iter().any(|it| it.is_condition() && reads_message(it))
    };
    summary.rules.iter().chain(&summary.exits).any(|rule| {
        rule.conditions.iter().any(|it| reads_message(&it.term))
            || rule.outcome.terms().iter().any(|it| it.contains(in_choice))
    })
}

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
        work: impl Fn(Term) -> Answer,
    ) -> Arc<Answer> {
        let error = in_general(error);
        let answer = |error: Term| {
            self.world().answers.get(Key::of_value(&(setting, &error, channel)), || work(error))
        };
        match answer(without_messages(&error)) {
            it if matches!(it.status, Some(..500)) && it.otherwise.is_empty() => it,
            _ => answer(error),
        }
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
