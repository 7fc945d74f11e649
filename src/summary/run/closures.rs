//! Runs closures and other functions that are held as values.

use super::calls::Ran;
use super::{Call, Flow, Runner};
use crate::ir::{CallStyle, DeclKind, Language, Name, NodeId};
use crate::link::{DeclRef, Meaning};
use crate::summary::rule::{Channel, Outcome, Rule, Summary};
use crate::term::{Label, Op, Term};

impl Runner<'_> {
    pub(super) fn call_parameter(&mut self, callee: &Term, call: &Call) -> Term {
        match call.arg(0) {
            Some(error)
                if call.name == "next"
                    && self.language == Language::TypeScript
                    && error.as_text().is_none() =>
            {
                let (error, site) = (self.as_error(error), self.site(call.node));
                self.when(&error.is_set(), site, |run| {
                    run.raise(error.clone(), Channel::Forwarded, site)
                });
                Term::null()
            }
            _ => self.call_value(callee, call.args.clone(), call.node),
        }
    }

    /// Calls a closure, a function held as a value, or a parameter.
    pub(super) fn call_value(&mut self, callee: &Term, args: Vec<Term>, node: NodeId) -> Term {
        let name = callee.label.name.clone().unwrap_or_default();
        let mut call = Call {
            node,
            name,
            path: Name::default(),
            receiver: Term::null(),
            args,
            label: Label::default(),
        };
        match &callee.op {
            Op::Closure(closure)
                if closure.file == self.file
                    && !self.frames.contains(closure)
                    && self.frames.len() < 8 =>
            {
                let ran = self.run_closure(*closure, &call.args);
                let is_certain = |raise: &Rule| {
                    raise.conditions.len() <= self.path.len() && raise.each == self.each
                };
                let always_fails = ran.raises.iter().any(is_certain);
                let result = self.result(call.as_term(None), ran, self.go_results(*closure), true);
                if let Op::Attempt(attempt) = result.op {
                    self.attempts[attempt as usize].always_fails = always_fails;
                }
                result
            }
            Op::Global(name, Some(decl)) if self.program[*decl].kind.is_callable() => {
                (call.name, call.receiver) =
                    (name.clone(), callee.parts.first().cloned().unwrap_or_else(Term::null));
                // `Order::cancel` takes its receiver as the first argument.
                if matches!(call.receiver.op, Op::Global(..))
                    && call.args.len() == self.program[*decl].params.len() + 1
                {
                    call.receiver = call.args.remove(0);
                }
                match self
                    .program
                    .class_of(*decl)
                    .filter(|_| self.program[*decl].kind == DeclKind::Constructor)
                {
                    Some(class) => self.construct(&call, class, CallStyle::New),
                    None => self.call_function(&call, *decl),
                }
            }
            Op::Global(_, Some(decl)) | Op::Symbol(_, Some(decl))
                if self.program[*decl].kind.is_type() =>
            {
                let made = if let Op::Symbol(name, _) = &callee.op {
                    self.program.member(&Meaning::Decl(*decl), name)
                } else {
                    Meaning::Decl(*decl)
                };
                if let Meaning::Decl(made) = made {
                    self.construct(&call, made, CallStyle::New)
                } else {
                    callee.clone()
                }
            }
            Op::Field(name) if name == "new" => self.call_value(&callee.parts[0], call.args, node),
            Op::Global(path, None) if path.ends_with(".new") => {
                Term::error(path.rsplit('.').nth(1).unwrap_or(path), call.args)
            }
            Op::Param { .. } => {
                self.calls.push(call.as_term(None));
                self.emit(
                    Outcome::Invoke { callee: callee.clone(), args: call.args.clone() },
                    self.site(node),
                );
                call.as_term(None)
            }
            Op::Field(name) | Op::Global(name, _) => {
                call.name = name.rsplit('.').next().unwrap_or(name).into();
                call.as_term(None)
            }
            _ => call.as_term(None),
        }
    }

    pub(super) fn run_closure(&mut self, closure: DeclRef, args: &[Term]) -> Ran {
        let decl = &self.program[closure];
        for (param, arg) in decl.params.iter().zip(args) {
            self.bind(param.local, arg.clone());
        }
        let (start, first_rule, leaves, first_fork) =
            (self.path.len(), self.rules.len(), self.leaves, self.passed_forks.len() as u32);
        let outer_exits = std::mem::take(&mut self.exits);
        let outer_early = std::mem::take(&mut self.early_forks);
        self.frames.push(closure);
        if let Some(body) = decl.body {
            self.eval(body);
            self.exit(Term::null(), self.site(body));
        }
        self.frames.pop();
        self.early_forks = outer_early;
        let exits = std::mem::replace(&mut self.exits, outer_exits);
        let is_returned = |rule: &mut Rule| {
            matches!(rule.outcome, Outcome::Raise { channel: Channel::Returned, .. })
        };
        let raises: Vec<Rule> = self.rules.extract_if(first_rule.., is_returned).collect();
        self.path.truncate(start);
        self.leaves = leaves;
        self.flow = if exits.is_empty()
            && raises.is_empty()
            && self.flow == Flow::Rejected
            && !self.may_fail
        {
            Flow::Rejected
        } else {
            Flow::Goes
        };
        Ran { value: self.value_of(&exits, first_fork).unwrap_or_else(Term::null), raises }
    }

    /// Runs the closures handed to a function whose body is out of sight.
    pub(super) fn run_callbacks(&mut self, call: &Call, value: Term) -> Ran {
        let mut ran = Ran { value, raises: Vec::new() };
        for closure in call.args.iter().filter(|arg| matches!(arg.op, Op::Closure(_))) {
            let value = self.call_value(closure, Vec::new(), call.node);
            ran.raises.extend(self.raises_in(&value));
            if let Some(result) = self.result_of_transaction(call, &value) {
                ran.value = result;
            }
        }
        ran
    }

    /// A function that runs a callback in a transaction gives the callback's result.
    pub(super) fn result_of_transaction(&self, call: &Call, result: &Term) -> Option<Term> {
        let value = if matches!(result.op, Op::Attempt(_)) { &result.parts[0] } else { result };
        let gives_it = !matches!(self.language, Language::Go | Language::Rust)
            && crate::summary::vocabulary::is_transaction(&call.name);
        (gives_it && value.op != Op::Null).then(|| value.clone())
    }
}

pub(super) fn hides_its_callback(call: &Call, callee: &Summary) -> bool {
    crate::summary::vocabulary::is_transaction(&call.name)
        && call.args.iter().any(|arg| matches!(arg.op, Op::Closure(_)))
        && !callee.rules.iter().any(|rule| matches!(rule.outcome, Outcome::Invoke { .. }))
}

/// What calling a closure gives, if all that it does is build a response.
pub(super) fn prepared_response(callee: &Term) -> Option<Term> {
    match (&callee.op, callee.parts.as_slice()) {
        (Op::Closure(_), [response]) => Some(response.clone()),
        (Op::Choice, _) if callee.cases().any(|case| prepared_response(case).is_some()) => {
            // Where there is no closure, there is no call either.
            let prepared = |(when, case): (Term, Term)| Some((when, prepared_response(&case)?));
            let mut cases: Vec<(Term, Term)> =
                callee.guarded_cases().into_iter().filter_map(prepared).collect();
            let (_, last) = cases.pop()?;
            Some(Term::choice(cases, last))
        }
        _ => None,
    }
}
