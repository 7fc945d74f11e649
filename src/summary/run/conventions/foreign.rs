//! Statuses in what a library with no model makes or is given.

use crate::model::Basis;
use crate::summary::run::{Call, Runner};
use crate::term::{Op, Term, positional};
use crate::words;

/// The one status that an object of an outside class was made with.
fn status_in(object: &Term) -> Option<&Term> {
    let object = if matches!(object.op, Op::Sentinel(_)) { &object.parts[0] } else { object };
    object.class().filter(|it| it.decl.is_none() && it.outside.is_empty())?;
    let values = object.parts.iter().map(|it| match it.op {
        Op::Named(_) => &it.parts[0],
        _ => it,
    });
    let mut statuses = values.filter(|it| it.as_status().is_some());
    statuses.next().filter(|_| statuses.next().is_none())
}

/// `problem.Status`, where `problem` is `Problem{404, "…"}` and its fields are out of sight.
pub fn status_field(object: &Term, name: &str) -> Option<Term> {
    status_in(object).filter(|_| words::has_word(name, &["status", "code"])).cloned()
}

impl Runner<'_> {
    /// A function that is given the response and one status answers with it.
    pub fn foreign_answer(&mut self, call: &Call) -> Option<Term> {
        let is_reply = |arg: &Term| self.world.library.can_send(self.world.types_of(arg));
        let is_sent = ["write", "respond", "send", "render", "reply", "json", "error", "abort"];
        if !(call.args.iter().any(is_reply) && words::has_word(&call.name, &is_sent)) {
            return None;
        }
        let is_status = |it: &&Term| it.alternatives().iter().all(|it| it.1.as_status().is_some());
        let mut statuses =
            positional(&call.args).filter_map(|it| Some(it).filter(is_status).or(status_in(it)));
        let status = statuses.next().filter(|_| statuses.next().is_none())?;
        let body = positional(&call.args).find(|it| !self.world.is_plumbing(it) && *it != status);
        let first_rule = self.found.rules.len();
        let body = body.cloned().unwrap_or_else(Term::null);
        self.send(status.clone(), body, false, self.site(call.node));
        self.found.rules.iter_mut().skip(first_rule).for_each(|it| it.basis = Basis::Convention);
        Some(Term::null())
    }
}
