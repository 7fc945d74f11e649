//! Runs closures and other functions that are held as values.

use super::calls::Ran;
use super::{Call, Runner};
use crate::ir::{CallStyle, DeclKind, Language, Name, NodeId};
use crate::link::Meaning;
use crate::summary::rule::{Outcome, Summary};
use crate::term::{Op, Term};

impl Runner<'_> {
    /// Calls a closure, a function held as a value, or a parameter.
    pub(super) fn call_value(&mut self, callee: &Term, args: Vec<Term>, node: NodeId) -> Term {
        let name = callee.label.name.clone().unwrap_or_default();
        let mut call = Call::new(node, name, Term::null(), args);
        let site = self.site(node);
        match &callee.op {
            Op::Closure(closure) => match self.run_closure(*closure, &call.args, site) {
                Some(ran) => {
                    let ran = Ran { value: ran.value.or_else(|| Some(Term::null())), ..ran };
                    self.result(call.as_term(None), ran, self.go_results(*closure), true)
                }
                None => call.as_term(None),
            },
            // Where there is no function, there is no call either.
            Op::Choice => self.for_cases(callee, site, &mut |run, case| match case.op {
                Op::Null => case,
                _ => run.call_value(&case, call.args.clone(), node),
            }),
            Op::Global(_, None) if let Some(class) = callee.label.outside => {
                self.construct_outside(class, &call).unwrap_or_else(|| call.as_term(None))
            }
            _ if let Some(value) = self.call_typed(callee, &call) => value,
            Op::Next => self.proceed(&call),
            Op::Global(name, Some(decl)) if self.program[*decl].kind.is_callable() => {
                (call.name, call.receiver) =
                    (name.clone(), callee.parts.first().cloned().unwrap_or_else(Term::null));
                match self
                    .program
                    .class_of(*decl)
                    .filter(|_| self.program[*decl].kind == DeclKind::Constructor)
                {
                    Some(class) => self.construct(&call, class, CallStyle::New),
                    None => self.call_function(&call, *decl, false),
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
            Op::Global(path, None) if let Some(class) = path.strip_suffix(".new") => {
                let known = self.world.library.type_at(self.frame.language, class);
                let made = known.and_then(|known| self.construct_outside(known, &call));
                made.unwrap_or_else(|| {
                    Term::error(class.rsplit('.').next().unwrap_or(class), call.args)
                })
            }
            Op::Param { .. } => {
                self.failures.calls.push(call.as_term(None));
                self.emit(
                    Outcome::Invoke { callee: callee.clone(), args: call.args.clone() },
                    self.site(node),
                );
                call.as_term(None)
            }
            Op::Field(name) | Op::Global(name, _) => {
                call.name = name.rsplit('.').next().unwrap_or(name).into();
                call.path = if matches!(callee.op, Op::Global(..)) {
                    name.clone()
                } else {
                    Name::default()
                };
                self.modelled_call(&call).unwrap_or_else(|| call.as_term(None))
            }
            _ => call.as_term(None),
        }
    }

    /// Calls a value of a library's type through that type's row.
    fn call_typed(&mut self, callee: &Term, call: &Call) -> Option<Term> {
        let rows = self.rows_on(crate::library::Table::Call, callee, "call");
        self.apply_first(&rows, &Call { receiver: callee.clone(), ..call.clone() })
    }

    /// Runs the closures handed to a function whose body is out of sight.
    pub(super) fn run_callbacks(&mut self, call: &Call, value: Term) -> Ran {
        let mut ran = Ran::giving(value, Vec::new());
        for closure in call.args.iter().filter(|arg| matches!(arg.op, Op::Closure(_))) {
            let value = self.call_value(closure, Vec::new(), call.node);
            ran.raises.extend(self.raises_in(&value));
            if let Some(result) = self.result_of_transaction(call, &value) {
                ran.value = Some(result);
            }
        }
        ran
    }

    /// A function that runs a callback in a transaction gives the callback's result.
    pub(super) fn result_of_transaction(&self, call: &Call, result: &Term) -> Option<Term> {
        let value = if matches!(result.op, Op::Attempt(_)) { &result.parts[0] } else { result };
        let gives_it = !matches!(self.frame.language, Language::Go | Language::Rust)
            && crate::summary::vocabulary::is_transaction(&call.name);
        (gives_it && value.op != Op::Null).then(|| value.clone())
    }
}

pub(super) fn hides_its_callback(call: &Call, callee: &Summary) -> bool {
    crate::summary::vocabulary::is_transaction(&call.name)
        && call.args.iter().any(|arg| matches!(arg.op, Op::Closure(_)))
        && !callee.rules.iter().any(|rule| matches!(rule.outcome, Outcome::Invoke { .. }))
}
