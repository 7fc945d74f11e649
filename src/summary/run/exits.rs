//! What a `return` or `throw` means: a result, an error handed to the caller, or a response.

use super::flow::Use;
use super::{Attempt, Flow, Runner, Slot};
use crate::ir::{Language, NodeId, NodeKind, TypeRef};
use crate::link::{DeclRef, Type};
use crate::summary::rule::{Channel, Outcome, Rule, Site};
use crate::summary::vocabulary::is_error_name;
use crate::term::{Op, STATUS_BESIDE, Term};

impl Runner<'_> {
    /// Evaluates `node`, and returns from inside its branches if its value is the result.
    pub(super) fn eval_for(&mut self, node: NodeId, used: Use) -> Term {
        if used == Use::Value || self.path.flow != Flow::Goes {
            return self.eval(node);
        }
        match &self.frame.facts[node].kind {
            NodeKind::Block { statements, value } => self.block(statements, *value, used),
            NodeKind::If { arms, otherwise } => self.branch(arms, otherwise.as_ref(), used),
            _ => {
                let mut value = self.eval(node);
                if self.is_answering() {
                    value =
                        self.converted(value, node, &self.program.type_of_decl(self.frame.body));
                }
                let value = self.as_formula(value, node);
                if !self.exit_refusing(&value, node, self.site(node)) {
                    self.exit(value, self.site(node));
                }
                Term::null()
            }
        }
    }

    pub(super) fn run_return(&mut self, node: NodeId, value: Option<NodeId>) {
        if let Some(value) = value {
            self.eval_for(value, Use::Returned);
        }
        self.exit(Term::null(), self.site(node));
    }

    pub(super) fn run_throw(&mut self, node: NodeId, error: Option<NodeId>) {
        let error = match error {
            Some(error) => self.eval(error),
            None => self.failures.handling.last().map_or_else(Term::null, Term::clone),
        };
        let error = self.as_error(&error);
        self.raise(error, Channel::Thrown, self.site(node));
    }

    pub(super) fn exit(&mut self, value: Term, site: Site) {
        if self.path.flow != Flow::Goes {
            return;
        }
        let value = match self.go_results(self.frame.body) {
            Some(count) => self.pass_on_go_error(&value, count, site),
            None => value,
        };
        let is_telling =
            |case: &Term| matches!(case.op, Op::Attempt(_) | Op::Response) || case.is_error();
        match value.op {
            Op::Choice if value.alternatives().iter().any(|(_, case)| is_telling(case)) => {
                self.for_each_case(&value, site, &mut |run, case| run.exit(case, site))
            }
            Op::Attempt(_) => {
                let value = self.propagate(&value, site);
                self.exit(value, site);
            }
            _ if self.returns_errors(&value) => self.raise(value, Channel::Returned, site),
            _ => self.succeed(value, site),
        }
    }

    /// Outside Go and Rust, an error object that is returned is a refusal too.
    fn returns_errors(&self, value: &Term) -> bool {
        !matches!(self.frame.language, Language::Go | Language::Rust)
            && value.is_error()
            && !self.only_makes_errors()
    }

    fn only_makes_errors(&self) -> bool {
        let function = &self.program[self.frame.body];
        let is_declared = function
            .ty
            .as_ref()
            .and_then(TypeRef::last_name)
            .is_some_and(|name| is_error_name(name));
        is_declared
            || self.is_answering()
            || self.path.since(self.frame.entered.conditions).is_empty()
                && self.failures.handling.is_empty()
            || self.frame.language == Language::Java
    }

    /// A new row takes along what was assigned to it after it was made.
    fn with_assigned_fields(&self, value: Term) -> Term {
        if !value.class().and_then(|it| it.decl).is_some_and(|it| self.world.is_stored(it)) {
            return value;
        }
        let assigned = self.values.slots.iter().filter_map(|(slot, held)| match slot {
            Slot::Field(field) if field.parts.first() == Some(&value) => match &field.op {
                Op::Field(name) => Some(Term::named(name.clone(), held.clone())),
                _ => None,
            },
            _ => None,
        });
        value.with_fields(&assigned.collect::<Vec<_>>())
    }

    fn succeed(&mut self, value: Term, site: Site) {
        let is_outermost = self.callers.is_empty();
        if is_outermost && self.request.is_none() {
            self.show_complaint(&value, site);
        }
        if value.op == Op::Response
            && value.parts[0].is_error_status()
            && !self.only_makes_responses()
        {
            // It refuses the request only if each caller returns it in turn.
            return self.raise(value, Channel::Returned, site);
        }
        if self.path.flow != Flow::Goes {
            return;
        }
        let value = self.with_assigned_fields(value);
        let reply =
            [Slot::Status, Slot::Sent, Slot::Complaint].map(|slot| self.values.reply(&slot));
        let ending = |value| Term::new(Op::Ending, [value].into_iter().chain(reply).collect());
        if is_outermost {
            self.emit(
                Outcome::Return(if self.request.is_some() { ending(value) } else { value }),
                site,
            );
        } else {
            let conditions = self.path.since(self.frame.entered.conditions).to_vec();
            let exit = Rule::new(Outcome::Return(ending(value)), site, self.frame.owner);
            self.found.exits.push(Rule { conditions, ..exit });
            self.values.at_returns.push(self.values.slots.clone());
        }
        self.path.leaves += 1;
        self.path.flow = Flow::Left;
    }

    /// Whatever is returned after a complaint turns the request down.
    fn show_complaint(&mut self, value: &Term, site: Site) {
        let status = value
            .parts
            .first()
            .filter(|_| value.op == Op::Response)
            .cloned()
            .unwrap_or_else(Term::null);
        self.for_each_case(&self.values.reply(&Slot::Complaint), site, &mut |run, complaint| {
            if let Op::Objection(file, line) = complaint.op {
                run.respond(status.clone(), complaint.parts[1].clone(), true, Site { file, line });
            }
        });
    }

    /// A helper that always builds an error response refuses nothing until its caller sends it.
    fn only_makes_responses(&self) -> bool {
        self.is_answering()
            || self.path.since(self.frame.entered.conditions).is_empty()
                && self.found.exits.is_empty()
                && self.found.rules.len() == self.frame.entered.rules
    }

    /// Does `work` for each value that a choice may have, under its condition.
    pub(super) fn for_cases(
        &mut self,
        choice: &Term,
        site: Site,
        work: &mut dyn FnMut(&mut Self, Term) -> Term,
    ) -> Term {
        let [condition, value, rest @ ..] = &choice.parts[..] else {
            return work(self, choice.clone());
        };
        if choice.op != Op::Choice {
            return work(self, choice.clone());
        }
        let rest =
            if let [last] = rest { last.clone() } else { Term::new(Op::Choice, rest.to_vec()) };
        let work = std::cell::RefCell::new(work);
        self.fork(
            condition,
            site,
            |run| run.for_cases(value, site, *work.borrow_mut()),
            |run| run.for_cases(&rest, site, *work.borrow_mut()),
        )
    }

    pub(super) fn for_each_case(
        &mut self,
        choice: &Term,
        site: Site,
        work: &mut dyn FnMut(&mut Self, Term),
    ) {
        self.for_cases(choice, site, &mut |run, case| {
            work(run, case);
            Term::null()
        });
    }

    /// How many results a Go function has, if the last of them is an error.
    pub(super) fn go_results(&self, function: DeclRef) -> Option<usize> {
        let results = match self.program[function]
            .ty
            .as_ref()
            .filter(|_| self.program[function.file].source.language == Language::Go)?
        {
            TypeRef::Tuple(results) => &results[..],
            only => std::slice::from_ref(only),
        };
        let name = results.last()?.last_name()?;
        let builds_it = results.len() == 1
            && name != "error"
            && self.program[function].name.to_ascii_lowercase().starts_with("new");
        ((name == "error" || name.ends_with("Error")) && !builds_it).then_some(results.len())
    }

    /// Rejects where the last result is an error, and gives the other results.
    fn pass_on_go_error(&mut self, value: &Term, count: usize, site: Site) -> Term {
        let result = |at: usize| {
            if count == 1 { value.clone() } else { value.item(at as u32, Default::default()) }
        };
        let error = self.as_go_error(&result(count - 1));
        let is_set =
            if matches!(error.op, Op::Global(..)) { Term::bool(true) } else { error.is_set() };
        let is_status = |it: &Term| it.alternatives().iter().any(|(_, it)| it.is_error_status());
        let raised = match (0..count - 1).map(result).find(is_status) {
            Some(status) => Term::new(Op::Wrapped, vec![error, Term::named(STATUS_BESIDE, status)]),
            None => error,
        };
        self.when(&is_set, site, |run| run.raise(raised, Channel::Returned, site));
        match count {
            1 => Term::null(),
            2 if value.op != Op::Tuple => value.clone(),
            2 => result(0),
            _ => Term::new(Op::Tuple, (0..count - 1).map(result).collect()),
        }
    }

    /// The error that a Go value in an error's place stands for.
    pub(super) fn as_go_error(&mut self, value: &Term) -> Term {
        match &value.op {
            Op::Item(_) => Term::leaf(Op::Caught(self.attempt_of(&value.parts[0]))),
            Op::Field(name) if matches!(name.as_str(), "Error" | "Err") => {
                Term::leaf(Op::Caught(self.attempt_of(&value.parts[0])))
            }
            Op::Call(_) | Op::Quoted(_) | Op::Varying(_) => {
                Term::leaf(Op::Caught(self.attempt_of(value)))
            }
            Op::Record(_) => self.as_error(value),
            _ => value.clone(),
        }
    }

    /// The attempt behind a value that may be an error.
    pub(super) fn attempt_of(&mut self, value: &Term) -> u32 {
        if let Op::Attempt(attempt) | Op::Caught(attempt) = value.op {
            return attempt;
        }
        self.failures.add(Attempt {
            subject: value.clone(),
            raises: self.implied_raises(value),
            may_fail: true,
            always_fails: false,
        })
    }

    /// Rust's `?`: hands the error to the caller, and gives the value.
    pub(super) fn propagate(&mut self, value: &Term, site: Site) -> Term {
        match value.op {
            Op::Attempt(attempt) => {
                let Attempt { always_fails, may_fail, ref raises, .. } =
                    self.failures.attempts[attempt as usize];
                self.found.may_fail |= may_fail;
                if always_fails || !raises.is_empty() {
                    let fails = if always_fails {
                        Term::bool(true)
                    } else {
                        Term::leaf(Op::Failed(attempt))
                    };
                    self.when(&fails, site, |run| {
                        run.raise(Term::leaf(Op::Caught(attempt)), Channel::Returned, site)
                    });
                }
                value.parts[0].clone().inheriting(&value.label)
            }
            Op::Choice if value.cases().any(|case| matches!(case.op, Op::Attempt(_))) => {
                let kept = self.for_cases(value, site, &mut |run, case| run.propagate(&case, site));
                if kept
                    .alternatives()
                    .iter()
                    .all(|(_, case)| matches!(case.op, Op::Response | Op::Record(_)))
                {
                    return kept;
                }
                Term::labelled(
                    Op::Varying(self.at(NodeId(self.steps))),
                    vec![],
                    value.label.clone(),
                )
            }
            _ => value.clone(),
        }
    }

    pub(super) fn run_propagate(&mut self, node: NodeId, operand: NodeId) -> Term {
        let (value, site) = (self.eval(operand), self.site(node));
        if matches!(self.program.type_of_decl(self.frame.body), Type::Optional(_)) {
            self.when(&value.is_set().not(), site, |run| run.exit(Term::null(), site));
            return value;
        }
        if matches!(value.op, Op::Attempt(_) | Op::Choice) {
            return self.propagate(&value, site);
        }
        self.found.may_fail = true;
        value
    }
}
