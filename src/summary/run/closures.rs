//! Runs closures and other functions that are held as values.

use super::calls::Ran;
use super::{Call, Runner};
use crate::ir::{BinaryOp, CallStyle, DeclKind, Language, Name, NodeId, NodeKind};
use crate::link::{DeclRef, Meaning, Type};
use crate::summary::rule::{Channel, Outcome, Summary};
use crate::term::{Op, Term};

/// The second argument of a promise's executor.
pub(super) const REJECT: &str = "Promise.reject";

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
            Op::Global(name, None) if name == REJECT => {
                let error = self.as_error(call.args.first().unwrap_or(&Term::null()));
                self.raise(error, Channel::Thrown, site);
                Term::null()
            }
            Op::Global(..) | Op::Field(_)
                if let Some(value) = self.call_reference(callee, &call) =>
            {
                value
            }
            // Permission classes that are joined with `|` or `&`.
            Op::Arithmetic(op @ (BinaryOp::BitOr | BinaryOp::BitAnd)) => {
                let made =
                    callee.parts.iter().map(|it| self.call_value(it, call.args.clone(), node));
                Term::new(Op::Arithmetic(*op), made.collect())
            }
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
            // `repository::delete`
            Op::Field(name)
                if let bound = (Call {
                    name: name.clone(),
                    receiver: callee.parts[0].clone(),
                    ..call.clone()
                }) && let Some(value) = self.inherited_write(&bound, None) =>
            {
                value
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

    /// The function in a constant that a wrapper or a factory has made: `const save = traced(…)`.
    pub(super) fn function_behind(&self, callee: NodeId) -> Option<Term> {
        let crate::link::Meaning::Decl(held) = *self.program.meaning(self.at(callee)) else {
            return None;
        };
        let is_fixed = self.program[held].kind == DeclKind::Variable && self.is_script();
        let facts = &self.program[held.file].facts;
        let made = facts.call(self.program[held].body.filter(|_| is_fixed)?)?;
        let mut given = made.positional().filter_map(|it| match facts[it].kind {
            NodeKind::Function(closure) => Some(Term::leaf(Op::Closure(held.file.decl(closure)))),
            _ => None,
        });
        let wrapped =
            given.next().filter(|_| given.next().is_none() && made.style == CallStyle::Plain);
        let returned = || self.world.summary_below(held, self.level)?.value.clone();
        wrapped.or_else(|| returned().filter(|it| matches!(it.op, Op::Closure(_))))
    }

    /// What `cls` stands for in a class method, and `this` in a static one.
    pub(super) fn own_class(&self) -> Option<Term> {
        let function = self.frame.function;
        let class = self.program.class_of(function)?;
        let given = self.frame.this.as_ref().and_then(|it| self.world.exact_class(it));
        (self.is_script() && self.program[function].flags.is_static)
            .then(|| self.class_value(given.unwrap_or(class)))
    }

    /// Java calls a function that it was handed through the one method of its interface.
    pub(super) fn call_functional(
        &mut self,
        call: &Call,
        declared: Option<DeclRef>,
    ) -> Option<Term> {
        let ty = self.receiver_node(self.at(call.node)).map(|it| self.program.type_of(it));
        let is_standard = matches!(ty, Some(Type::Signature(..)))
            && matches!(call.name.as_str(), "apply" | "accept" | "get" | "test" | "run" | "call");
        let is_called = match call.receiver.op {
            Op::Closure(_) => {
                is_standard || declared.is_some_and(|it| self.program[it].body.is_none())
            }
            Op::Param { .. } | Op::Global(_, Some(_)) => is_standard,
            _ => false,
        };
        (self.frame.language == Language::Java && is_called)
            .then(|| self.call_value(&call.receiver, call.args.clone(), call.node))
    }

    /// Calls a library's function that is held as a value: `ResponseEntity::ok`.
    fn call_reference(&mut self, callee: &Term, call: &Call) -> Option<Term> {
        let path: Name = match (&callee.op, callee.parts.first().map(|it| &it.op)) {
            (Op::Global(path, None), _) => path.clone(),
            (Op::Field(name), Some(Op::Global(owner, None))) => format!("{owner}.{name}").into(),
            _ => return None,
        };
        let rows =
            self.world.library.rows_at(crate::library::Table::Call, self.frame.language, &path);
        let rows: Vec<_> =
            rows.into_iter().filter(|row| row.names.iter().all(|it| it != "*")).collect();
        self.apply_first(&rows, &Call { name: path.rsplit('.').next()?.into(), ..call.clone() })
    }

    /// `new Promise((resolve, reject) => …)` runs at once, and what it rejects with is thrown.
    pub(super) fn promise(&mut self, call: &Call) -> Option<Term> {
        let [executor] = &call.args[..] else { return None };
        if call.name != "Promise" || !matches!(executor.op, Op::Closure(_)) {
            return None;
        }
        self.call_value(executor, vec![Term::global("resolve"), Term::global(REJECT)], call.node);
        Some(call.as_term(None))
    }

    /// A Node callback that answers the request is where the handler goes on.
    pub(super) fn run_answering_callback(&mut self, call: &Call, result: &Term) {
        let Some(callback @ Op::Closure(closure)) = call.args.last().map(|it| &it.op) else {
            return;
        };
        let (decl, facts) = (&self.program[*closure], self.frame.facts);
        let is_listener = matches!(call.name.as_str(), "on" | "once" | "addListener" | "finally");
        if self.frame.language != Language::TypeScript
            || closure.file != self.frame.file
            || is_listener
        {
            return;
        }
        let answers = |node: &crate::ir::Node| {
            let NodeKind::Local(local) = node.kind else { return false };
            (decl.span.start..decl.span.end).contains(&node.span.start)
                && self.known(local).is_some_and(|it| {
                    it.op == Op::Next || self.world.library.can_send(self.world.types_of(&it))
                })
        };
        if facts.nodes.iter().any(answers) {
            let takes_error = decl.params.first().is_some_and(|it| {
                facts[it.local].name == "e" || facts[it.local].name.to_lowercase().contains("err")
            });
            let error = takes_error.then(|| Term::leaf(Op::Caught(self.attempt_of(result))));
            self.call_value(
                &Term::leaf(callback.clone()),
                error.into_iter().chain([result.clone()]).collect(),
                call.node,
            );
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
