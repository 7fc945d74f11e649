//! Refusals that are told in a result, with no error and no status: `Result.fail("…")`, or a body
//! with `success: false`.

use crate::ir::{Language, NodeId};
use crate::model::Basis;
use crate::summary::rule::{Outcome, Rule, Site, Summary};
use crate::summary::run::{Call, Flow, Runner, Slot};
use crate::term::{Op, Term};
use crate::words;

/// Whether a function with this name makes a failure, rather than reads or handles one.
fn makes_failure(name: &str) -> bool {
    let said = words::split(name);
    let is_failure =
        |word: &String| matches!(word.as_str(), "fail" | "failed" | "failure" | "error");
    let only_reads = |word: &String| {
        matches!(
            word.as_str(),
            "get" | "is" | "has" | "log" | "handle" | "on" | "to" | "format" | "map"
        )
    };
    said.iter().any(is_failure) && !said.first().is_some_and(only_reads)
}

/// An object that says of itself that the request did not succeed.
pub fn says_failure(body: &Term) -> bool {
    let is_off = |flag| body.part_named(flag).and_then(Term::as_bool) == Some(false);
    let has_message =
        body.part_named("error").is_some_and(|it| it.as_text().is_some_and(|it| !it.is_empty()));
    matches!(body.op, Op::Record(_))
        && !body.is_error()
        && (is_off("success") || is_off("ok") || has_message)
}

impl Runner<'_> {
    /// Returns `value`, which `node` gave, as a refusal if it is one.
    pub fn exit_refusing(&mut self, value: &Term, node: NodeId, site: Site) -> bool {
        let is_handler = self.request.is_some() && self.callers.is_empty();
        // Elsewhere the caller takes such a result apart, and its own answer says more.
        let is_final = is_handler && self.is_script() || self.frame.language == Language::Java;
        let is_open = self.values.reply(&Slot::Sent).as_bool() == Some(false);
        let Some(message) = self.failure_in(value, node).filter(|_| is_final && is_open) else {
            return false;
        };
        if is_handler {
            self.complain(message, site);
        } else {
            let refusal = Outcome::Respond { status: Term::null(), body: message, refuses: true };
            self.emit_rule(Rule { basis: Basis::Convention, ..self.rule(refusal, site) });
        }
        let leaves = self.path.leaves;
        self.exit(value.clone(), site);
        (self.path.leaves, self.path.flow) = (leaves, Flow::Rejected);
        true
    }

    /// The message of a result that is a failure.
    fn failure_in(&self, value: &Term, node: NodeId) -> Option<Term> {
        let has_own_refusal = value.is_error() || value.holds_attempt() || value.op == Op::Null;
        // A generic result type only passes on the failures that it is given.
        let class = self.program.enclosing_class(self.frame.function);
        let is_wrapper = class.is_some_and(|it| !self.program[it].generics.is_empty());
        if has_own_refusal || is_wrapper || !self.is_deciding() {
            return None;
        }
        if value.op == Op::Response {
            let is_success = value.parts[0].as_status().is_some_and(|it| it < 300);
            return Some(value.parts[1].clone()).filter(|body| is_success && says_failure(body));
        }
        if let Op::Symbol(member, Some(class)) = &value.root().op {
            let is_failure =
                words::has_word(member, &["error", "fail", "failed", "invalid", "not"]);
            let is_outcome = words::has_word(&self.program[*class].name, &["result", "error"]);
            return (is_failure && is_outcome).then(|| Term::text(member.clone()));
        }
        let facts = self.frame.facts;
        let maker =
            facts.call(node).filter(|_| facts.last_name(node).is_some_and(|it| makes_failure(it)));
        let is_own_type = value.label.outside.is_none() && !value.is_condition();
        let given = maker.filter(|_| is_own_type).map(|_| {
            let mut texts = facts.call(node).into_iter().flat_map(|it| it.positional());
            texts.find_map(|it| match &facts[it].kind {
                crate::ir::NodeKind::Text(text) => Some(Term::text(text.clone())),
                _ => None,
            })
        });
        given
            .map(|it| it.unwrap_or_else(|| value.clone()))
            .or_else(|| says_failure(value).then(|| value.clone()))
    }

    /// Whether the code has got here by a test of its own.
    pub fn is_deciding(&self) -> bool {
        let own = self.path.since(self.frame.entered.conditions);
        self.path.flow == Flow::Goes
            && !self.frame.is_stub()
            && !self.is_answering()
            && own.iter().any(|it| !self.path.is_passed(it))
    }

    /// `response.FailWithMessage("…", c)`, which answers with a status of success.
    pub fn note_failure_sent(&mut self, call: &Call, summary: &Summary) {
        let is_success = |rule: &Rule| {
            matches!(
                &rule.outcome,
                Outcome::Respond { status, .. } if status.as_status() == Some(200)
            )
        };
        let mut answers =
            summary.rules.iter().filter(|it| matches!(it.outcome, Outcome::Respond { .. }));
        if summary.answers
            && answers.clone().next().is_some()
            && answers.all(is_success)
            && makes_failure(&call.name)
            && self.is_deciding()
        {
            let message =
                call.args.iter().find(|it| it.as_text().is_some() || it.op == Op::Template);
            self.complain(message.cloned().unwrap_or_else(Term::null), self.site(call.node));
        }
    }
}
