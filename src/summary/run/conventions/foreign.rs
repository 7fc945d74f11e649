//! Statuses in what a library with no model makes or is given.

use crate::model::Basis;
use crate::summary::rule::Rule;
use crate::summary::run::{Call, Runner};
use crate::term::{Label, Op, Term, positional};
use crate::words;

impl Runner<'_> {
    /// A function that is given the response and one status answers with it.
    pub fn foreign_answer(&mut self, call: &Call) -> Option<Term> {
        let is_reply = |arg: &Term| self.world.library.can_send(self.world.types_of(arg));
        let is_sent = ["write", "respond", "send", "render", "reply", "json", "error", "abort"];
        if !(call.args.iter().any(is_reply) && words::has_word(&call.name, &is_sent)) {
            return None;
        }
        let is_status = |it: &&Term| it.alternatives().iter().all(|it| it.1.as_status().is_some());
        let has_status = |raise: &Rule| raise.outcome.terms()[0].foreign_status().is_some();
        let status_of = |arg: &Term| match arg.op {
            Op::Caught(_) if self.raises_in(arg).iter().any(has_status) => {
                Some(arg.field(&"status".into(), Label::default()))
            }
            _ => Some(arg).filter(is_status).or(arg.foreign_status()).cloned(),
        };
        let mut statuses = positional(&call.args).filter_map(status_of);
        let status = statuses.next().filter(|_| statuses.next().is_none())?;
        let body = positional(&call.args).find(|it| !self.world.is_plumbing(it) && **it != status);
        let first_rule = self.found.rules.len();
        let body = body.cloned().unwrap_or_else(Term::null);
        self.send(status, body, false, self.site(call.node));
        self.found.rules.iter_mut().skip(first_rule).for_each(|it| it.basis = Basis::Convention);
        Some(Term::null())
    }
}
