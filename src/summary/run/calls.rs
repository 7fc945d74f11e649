//! Calls: finds what is called, and what its result and errors are.

use super::closures::{hides_its_callback, prepared_response};
use super::responses::chosen_response;
use super::{Attempt, Call, Flow, Runner, Slot};
use crate::ir::{self, CallStyle, DeclKind, Language, Name, NodeId, NodeKind};
use crate::link::{DeclRef, Meaning, Type};
use crate::summary::rule::{Outcome, Rule, Summary};
use crate::term::{Label, Op, Term};

/// What running a closure in place gave.
pub struct Ran {
    pub value: Term,
    /// The errors that it returned.
    pub raises: Vec<Rule>,
}

impl Runner<'_> {
    pub(super) fn run_call(&mut self, node: NodeId, syntax: &ir::Call) -> Term {
        if super::logging::is_logging(self.facts, syntax) {
            return Term::null();
        }
        if let Some(value) = self.assertion(node, syntax) {
            return value;
        }
        let meaning = self.program.meaning(self.at(node));
        let target = if let Meaning::Decl(decl) = meaning {
            Some(*decl)
        } else {
            self.returning_macro(node)
        };
        let (receiver, held) = match self.facts[syntax.callee].kind {
            NodeKind::Member { object, .. } => (self.eval(object), None),
            NodeKind::Name(_) => (self.implicit_receiver(target), None),
            NodeKind::Super | NodeKind::This => (self.this(), None),
            _ => (Term::null(), Some(self.eval(syntax.callee))),
        };
        let name = self.facts.last_name(syntax.callee).cloned().unwrap_or_default();
        let path =
            if let Meaning::External(path) = meaning { path.clone() } else { Name::default() };
        let args = self.arguments(syntax, syntax.style == CallStyle::Literal || !path.is_empty());
        if self.flow != Flow::Goes {
            return Term::null();
        }
        let label = Label { source: Some(self.at(node)), ..self.label_of(node) };
        let call = Call { node, name, path, receiver, args, label };
        self.note_filters(&call);
        let value = match (target, held) {
            _ if self.calls_parent_constructor(syntax) => self.run_parent_constructor(&call),
            (_, Some(callee)) if let Some(response) = prepared_response(&callee) => response,
            (_, Some(callee)) if matches!(callee.op, Op::Closure(_) | Op::Param { .. }) => {
                self.call_parameter(&callee, &call)
            }
            _ if call.receiver.op == Op::Response => self.call_outside(&call, syntax),
            // Finishing a response does not change which status was chosen.
            _ if let Some(chosen) =
                chosen_response(&call.receiver).filter(|_| call.name != "status") =>
            {
                chosen
            }
            (Some(decl), _) if self.program[decl].kind.is_callable() => {
                self.call_function(&call, decl)
            }
            (Some(decl), _)
                if self.program[decl].kind.is_type()
                    || self.program[decl].kind == DeclKind::Variant =>
            {
                self.construct(&call, decl, syntax.style)
            }
            _ => self.call_outside(&call, syntax),
        };
        self.forget_filled(syntax, &call, &value);
        value
    }

    /// A macro of the project's that returns an error from the function that uses it.
    fn returning_macro(&self, node: NodeId) -> Option<DeclRef> {
        let rule = self.program.macro_rule(self.at(node))?;
        self.world
            .summary_below(rule, self.level)?
            .rules
            .iter()
            .any(|stated| stated.outcome.is_rejection())
            .then_some(rule)
    }

    fn implicit_receiver(&self, target: Option<DeclRef>) -> Term {
        let is_own_method = target.is_some_and(|decl| {
            self.program[decl].kind == DeclKind::Method && !self.program[decl].flags.is_static
        });
        if is_own_method { self.this() } else { Term::null() }
    }

    fn arguments(&mut self, syntax: &ir::Call, builds_schema: bool) -> Vec<Term> {
        let mut args = Vec::with_capacity(syntax.args.len());
        for arg in &syntax.args {
            let mut value = self.eval(arg.value);
            if value.is_schema() && !builds_schema {
                value = self.schema_at(arg.value, value);
            }
            if syntax.style == CallStyle::Literal || arg.name.is_some() {
                value = self.as_formula(value, arg.value);
            }
            args.push(arg.name.clone().map_or(value.clone(), |name| Term::named(name, value)));
        }
        args
    }

    /// A local that a call may have filled no longer holds what it started with.
    fn forget_filled(&mut self, syntax: &ir::Call, call: &Call, result: &Term) {
        if result.op == Op::Appended
            || result.is_condition()
            || result.op == Op::Count
            || syntax.style != CallStyle::Plain
        {
            return;
        }
        for arg in &syntax.args {
            let NodeKind::Local(local) = self.facts[arg.value].kind else { continue };
            let before = self.program[self.file]
                .source
                .text
                .get(..self.facts[arg.value].span.start as usize)
                .unwrap_or("");
            let is_lent = before.ends_with("&mut ")
                || self.language == Language::Go
                    && (before.ends_with('&')
                        || self.program.text(self.at(arg.value)).starts_with('&'));
            let Some(value) = self.known(local) else { continue };
            let is_blank = value.parts.is_empty()
                && matches!(value.op, Op::List | Op::Record(_) | Op::Varying(_))
                || value.is_constant();
            if is_blank && (is_lent || value.op == Op::List) {
                let filled = match super::queries::fills_from_store(call) {
                    true => self.labelled_as(local, super::queries::as_query(call)),
                    false => self.varying(local, Some(call.node), Vec::new()),
                };
                self.set_slot(Slot::Local(local), filled);
            }
        }
    }

    /// The value of a call, with the errors that it may have returned in its place.
    pub(super) fn result(
        &mut self,
        subject: Term,
        Ran { value, raises }: Ran,
        go_results: Option<usize>,
        may_fail: bool,
    ) -> Term {
        if raises.is_empty() && go_results.is_none() {
            return value;
        }
        let attempt = self.add_attempt(Attempt { subject, raises, may_fail, always_fails: false });
        let error = Term::leaf(Op::Caught(attempt));
        match go_results {
            None => Term::labelled(Op::Attempt(attempt), vec![value.clone()], value.label.clone()),
            Some(1) => error,
            Some(2) => Term::new(Op::Tuple, vec![value, error]),
            Some(count) => Term::new(
                Op::Tuple,
                (0..count as u32 - 1)
                    .map(|at| value.item(at, Label::default()))
                    .chain([error])
                    .collect(),
            ),
        }
    }

    pub(super) fn read_property(&mut self, node: NodeId, getter: DeclRef, receiver: Term) -> Term {
        let name = self.program[getter].name.clone();
        let call = Call {
            node,
            name,
            path: Name::default(),
            receiver,
            args: Vec::new(),
            label: self.label_of(node),
        };
        let value = self.call_function(&call, getter);
        if matches!(value.op, Op::Call(_)) {
            call.receiver.field(&call.name, call.label)
        } else {
            value
        }
    }

    pub(super) fn call_function(&mut self, call: &Call, declared: DeclRef) -> Term {
        if let Some(value) = self.configured_guard(call).or_else(|| self.error_test(call)) {
            return value;
        }
        let callee = self.world.dispatch.target(self.program, self.at(call.node), declared);
        if let Some(found) = self.or_throw(call, callee) {
            return found;
        }
        // A method that subclasses override may do something else altogether.
        let is_open = callee == declared
            && !self.program.implementations(declared).is_empty()
            && !self.is_super_call(call.node);
        let summary = self.world.summary_below(callee, self.level).filter(|_| !is_open);
        let opaque = call.as_term(Some(callee));
        self.calls.push(opaque.clone());
        let effect = self.effect_of(call, Some(declared), summary);
        let first_rule = self.rules.len();
        let ran = match summary {
            // How a transaction is run matters less than what runs in it.
            Some(summary) if hides_its_callback(call, summary) => {
                self.run_callbacks(call, opaque.clone())
            }
            Some(summary) => self.lift(call, callee, summary),
            None => {
                if let Some(value) =
                    self.accessor(call).filter(|_| self.program[declared].body.is_none())
                {
                    return value;
                }
                self.run_callbacks(call, opaque.clone())
            }
        };
        if let Some(effect) = effect {
            self.emit_effect(effect, call, Some((callee, first_rule)));
        }
        if let Some(error) = summary.and_then(|summary| made_error(summary, &ran, call)) {
            return error;
        }
        let is_fallible = self.language == Language::Rust
            && matches!(self.program.type_of(self.at(call.node)), Type::Fallible(_));
        // Once a helper has answered the request, what the caller does about its error comes too late.
        let answers = |rule: &Rule| {
            matches!(rule.outcome, Outcome::Respond { .. })
                && rule.outcome.is_rejection()
                && rule.follows_failure()
        };
        let may_fail =
            summary.is_none_or(|summary| summary.may_fail && !summary.rules.iter().any(answers));
        if is_fallible && ran.raises.is_empty() {
            let attempt = self.attempt_of(&opaque);
            self.attempts[attempt as usize].may_fail = may_fail;
            return Term::labelled(
                Op::Attempt(attempt),
                vec![ran.value.clone()],
                ran.value.label.clone(),
            );
        }
        let always_fails =
            !ran.raises.is_empty() && summary.is_some_and(|summary| summary.exits.is_empty());
        let result = self.result(opaque, ran, self.go_results(declared), may_fail);
        if let Op::Attempt(attempt) = result.op {
            self.attempts[attempt as usize].always_fails = always_fails;
        }
        // A `return` inside a Rust macro leaves the function that uses it.
        if self.program[callee].name.ends_with('!') {
            self.propagate(&result, self.site(call.node))
        } else {
            result
        }
    }

    fn is_super_call(&self, node: NodeId) -> bool {
        let callee = self.facts.call(node).map(|call| &self.facts[call.callee].kind);
        matches!(callee, Some(NodeKind::Member { object, .. }) if matches!(self.facts[*object].kind, NodeKind::Super))
    }

    pub(super) fn raises_in(&self, result: &Term) -> Vec<Rule> {
        let last =
            if result.op == Op::Tuple { result.parts.last().unwrap_or(result) } else { result };
        match last.op {
            Op::Attempt(attempt) | Op::Caught(attempt) => {
                self.attempts[attempt as usize].raises.clone()
            }
            _ => Vec::new(),
        }
    }
}

/// The error of a function that does nothing but make one, in however many ways it words it.
fn made_error(summary: &Summary, ran: &Ran, call: &Call) -> Option<Term> {
    let only_raises =
        summary.rules.iter().all(|rule| matches!(rule.outcome, Outcome::Raise { .. }));
    // One that calls itself seems to have a way out.
    let never_succeeds =
        summary.exits.is_empty() || crate::summary::vocabulary::is_error_name(&call.name);
    if !(never_succeeds && summary.returns_only_error && only_raises) {
        return None;
    }
    let errors: Vec<&Term> = ran.raises.iter().map(|raise| raise.outcome.terms()[0]).collect();
    let first = *errors.first()?;
    if errors.len() == 1 && ran.raises[0].is_unconditional() {
        return Some(first.clone());
    }
    let status = first
        .parts
        .first()
        .filter(|status| status.as_status().is_some() || status.holds_param())?;
    let is_alike = |error: &&Term| error.op == first.op && error.parts.first() == Some(status);
    let details = call.args.iter().filter(|arg| *arg != status);
    (first.class().is_some() && errors.iter().all(is_alike)).then(|| {
        Term::new(first.op.clone(), [status].into_iter().chain(details).cloned().collect())
    })
}
