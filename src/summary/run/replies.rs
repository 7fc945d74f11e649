//! What code does to the response, and how middleware hands a request on.

use super::{Attempt, Call, Flow, Onward, Runner, Slot};
use crate::ir::Language;
use crate::link::Type;
use crate::summary::rule::{Channel, Outcome, Site};
use crate::term::{Op, Term};

/// Of a larger body that is no refusal, only its type is kept.
const LARGEST_BODY: u32 = 40;

pub fn kept_body(status: &Term, body: Term) -> Term {
    if body.size > LARGEST_BODY && !status.is_error_status() { body.hollow() } else { body }
}

impl Runner<'_> {
    /// Answers the request, unless that has been done.
    pub(super) fn send(&mut self, status: Term, body: Term, refuses: bool, site: Site) {
        self.found.answers = true;
        let is_conditional = !self.is_answering() && !self.path.conditions.is_empty();
        let refuses =
            refuses || is_conditional && super::conventions::refusals::says_failure(&body);
        let is_open = self.values.reply(&Slot::Sent).not();
        if self.path.settled(&is_open).as_bool() == Some(false) {
            return self.complete_answer(body);
        }
        self.when(&is_open, site, |run| {
            let complaint = run.values.reply(&Slot::Complaint);
            run.for_each_case(&complaint, site, &mut |run, complaint| match complaint.op {
                Op::Objection(file, line) => {
                    let shown =
                        Term::new(Op::Tuple, vec![complaint.parts[1].clone(), body.clone()]);
                    run.respond(status.clone(), shown, true, Site { file, line });
                }
                _ => run.for_each_case(&status, site, &mut |run, status| {
                    run.respond(status, body.clone(), refuses, site);
                }),
            });
        });
        self.values.set(Slot::Sent, Term::bool(true));
    }

    /// A body that is written after the status has gone out belongs to that answer.
    fn complete_answer(&mut self, written: Term) {
        if let Some(Outcome::Respond { body, status, .. }) =
            self.found.rules.last_mut().map(|it| &mut it.outcome)
            && body.op == Op::Null
            && !written.holds_attempt()
        {
            *body = kept_body(status, written);
        }
    }

    pub(super) fn respond(&mut self, status: Term, body: Term, refuses: bool, site: Site) {
        let refuses = refuses || status.is_error_status();
        let body = if refuses { body } else { kept_body(&status, body) };
        self.emit(Outcome::Respond { status, body, refuses }, site);
        if refuses && self.path.flow == Flow::Goes {
            self.path.flow = Flow::Rejected;
        }
    }

    pub(super) fn complain(&mut self, message: Term, site: Site) {
        self.found.answers = true;
        let complaint =
            Term::new(Op::Objection(site.file, site.line), vec![Term::bool(true), message]);
        self.values.set(Slot::Complaint, complaint);
    }

    /// A pair of a status and a body is a response, where an imported library says so.
    pub(super) fn tuple(&self, items: Vec<Term>, node: crate::ir::NodeId) -> Term {
        let models = self.world.library.models.iter();
        let ours =
            models.filter(|model| model.is_imported && model.language == self.frame.language);
        let place = ours.filter_map(|model| model.rows.tuple_status).find(|at| {
            items.len() > 1 && items.get(*at).is_some_and(|status| self.is_status(status))
        });
        let body = place.map(|at| if at == 0 { &items[items.len() - 1] } else { &items[0] });
        match place.zip(body) {
            Some((at, body)) if body.as_number().is_none() => {
                self.built(items[at].clone(), body.clone(), node)
            }
            _ => Term::new(Op::Tuple, items),
        }
    }

    /// Whether a value is a status: a number in range, or one of a library's type for them.
    fn is_status(&self, value: &Term) -> bool {
        let is_of_status_type = |id| self.world.library.type_name(id).contains("Status");
        match value.op {
            Op::Choice => value.cases().any(|case| self.is_status(case)),
            _ => value.as_status().is_some() || value.label.outside.is_some_and(is_of_status_type),
        }
    }

    /// A response that remembers where it was made.
    pub(super) fn built(&self, status: Term, body: Term, node: crate::ir::NodeId) -> Term {
        let body = if body.op == Op::Response { body.parts[1].clone() } else { body };
        let body = kept_body(&status, body);
        let source = (!self.frame.is_stub()).then(|| self.at(node));
        Term::response(status, body).relabel(|label| label.source = source)
    }

    /// Runs the rest of the chain, and gives what that is taken to give.
    pub(super) fn proceed(&mut self, call: &Call) -> Term {
        let site = self.site(call.node);
        self.found.answers = true;
        self.note_lost_reply(call);
        self.emit(Outcome::Proceed(call.args.clone()), site);
        self.values.set(Slot::Proceeded, Term::bool(true));
        let opaque = Call { name: "next".into(), receiver: Term::leaf(Op::Next), ..call.clone() };
        let opaque = opaque.as_term(None);
        let is_pair = matches!(self.program.type_of(self.at(call.node)), Type::Tuple(_));
        let is_go = self.frame.language == Language::Go;
        match self.request.map(|request| &request.onward) {
            Some(Onward::Gives(value)) if is_go && is_pair => {
                Term::new(Op::Tuple, vec![value.clone(), Term::null()])
            }
            Some(Onward::Gives(value)) => value.clone(),
            Some(Onward::Fails(error, Channel::Returned)) if is_go && is_pair => {
                Term::new(Op::Tuple, vec![opaque, error.clone()])
            }
            Some(Onward::Fails(error, Channel::Returned)) if is_go => error.clone(),
            Some(Onward::Fails(error, Channel::Thrown)) => {
                self.raise(error.clone(), Channel::Thrown, site);
                Term::null()
            }
            _ => {
                self.failures.calls.push(opaque.clone());
                opaque
            }
        }
    }

    /// The value of a call that fails with `raise` by returning its error.
    pub(super) fn returned_failure(
        &mut self,
        raise: crate::summary::rule::Rule,
        value: Term,
        call: &Call,
    ) -> Term {
        let always_fails = raise.is_unconditional();
        let attempt = Attempt {
            subject: call.as_term(None),
            raises: vec![raise],
            may_fail: false,
            always_fails,
        };
        let attempt = self.failures.add(attempt);
        let is_pair = matches!(self.program.type_of(self.at(call.node)), Type::Tuple(_));
        match self.frame.language {
            Language::Go if is_pair || self.is_split(call) => {
                Term::new(Op::Tuple, vec![value, Term::leaf(Op::Caught(attempt))])
            }
            Language::Go => Term::leaf(Op::Caught(attempt)),
            _ => Term::labelled(Op::Attempt(attempt), vec![value.clone()], value.label.clone()),
        }
    }

    /// Whether a call's results go to several variables, through a temporary.
    fn is_split(&self, call: &Call) -> bool {
        let facts = self.frame.facts;
        let next = facts.nodes.get(call.node.index() + 1).map(|node| &node.kind);
        matches!(
            next,
            Some(crate::ir::NodeKind::Let { local, .. })
                if facts[*local].name.is_empty()
        )
    }
}
