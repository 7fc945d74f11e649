//! Reads what a function did with the error or result that it was handed.

use super::Path;
use super::results::endings;
use crate::link::DeclRef;
use crate::summary::rule::{Answer, Outcome, Summary};
use crate::term::{Op, Term};

#[derive(Default)]
pub struct Reaction {
    /// Each status that it answers with, under its condition. `Null` is one that is not known.
    pub answers: Vec<(Term, Term)>,
    /// Each error that it passes on, under its condition.
    pub raises: Vec<(Term, Term)>,
}

impl Path<'_> {
    pub(super) fn reaction(&self, summary: &Summary, function: DeclRef, depth: u32) -> Reaction {
        let mut reaction = Reaction::default();
        // Every condition counts here: the opposite of an answer is no more taken for granted.
        let when = |rule: &crate::summary::rule::Rule| {
            Term::all(rule.conditions.iter().map(|it| it.term.clone()))
        };
        for rule in summary.rules.iter().filter(|rule| !rule.follows_failure()) {
            match &rule.outcome {
                Outcome::Respond { status, .. } => {
                    reaction.answers.push((when(rule), status.clone()))
                }
                Outcome::Raise { error, .. } if error.op == Op::Response => {
                    reaction.answers.push((when(rule), error.parts[0].clone()));
                }
                Outcome::Raise { error, .. } => reaction.raises.push((when(rule), error.clone())),
                _ => {}
            }
        }
        for ending in summary.exits.iter().filter(|exit| !exit.follows_failure()).flat_map(endings)
        {
            let (own, value) = (when(&ending.rule), &ending.value);
            let statuses = match value.op {
                Op::Number(_) => vec![(Term::bool(true), value.clone())],
                _ if value.is_error()
                    && ending.pending.op == Op::Null
                    && self.language != crate::ir::Language::Rust =>
                {
                    reaction.raises.push((own, value.clone()));
                    continue;
                }
                Op::Null if ending.pending.op == Op::Null && !self.declares_status(function) => {
                    continue;
                }
                _ if value.contains(|part| part.op == Op::Next) => continue,
                _ => self.statuses_of(value, &ending.pending, function, depth),
            };
            let under = |(inner, status): (Term, Term)| (Term::all([own.clone(), inner]), status);
            reaction.answers.extend(statuses.into_iter().map(under));
        }
        // Where the response went out of sight, what was seen may not be all.
        let seen =
            Term::any(reaction.answers.iter().chain(&reaction.raises).map(|it| it.0.clone()));
        if summary.lost_reply && !reaction.answers.is_empty() && seen.as_bool().is_none() {
            reaction.answers.push((seen.not(), Term::null()));
        }
        reaction
    }

    fn declares_status(&self, function: DeclRef) -> bool {
        let declared = [crate::library::Source::of(crate::library::Start::Declared)];
        let row = crate::library::RowId::default();
        self.request.status(row, &declared, function, &Term::null(), &Term::null()).is_some()
    }
}

impl Reaction {
    /// What the request gets for `error`, or `None` if that is left to others.
    pub fn answer(&self, error: &Term) -> Option<Answer> {
        let (_, last) = self.answers.last()?;
        let is_undecided = |(when, _): &(Term, Term)| {
            when.contains(|part| part == error || *part == error.cause())
        };
        let is_one = self.answers.iter().all(|(_, status)| status == last);
        if is_one && !self.raises.iter().any(is_undecided) {
            return Some(Answer { status: last.as_status(), ..Answer::default() });
        }
        let (mut refusals, others): (Vec<_>, Vec<_>) =
            self.answers.iter().partition(|(_, it)| it.is_error_status());
        refusals.dedup_by_key(|(_, status)| status.as_status());
        let is_known = !self.answers.iter().chain(&self.raises).any(is_undecided);
        let mut otherwise: Vec<(Term, u16)> = others
            .iter()
            .filter_map(|(when, status)| Some((when.clone(), status.as_status()?)))
            .collect();
        otherwise.dedup_by_key(|(_, status)| *status);
        Some(match refusals[..] {
            [(_, status)] if is_known => {
                Answer { status: status.as_status(), otherwise, is_lost: false }
            }
            _ => Answer::default(),
        })
    }
}
