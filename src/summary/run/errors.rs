//! Making, wrapping and testing errors, and assertions.

use super::{Call, Flow, Runner};
use crate::ir::{self, CallStyle, Language, NodeId, NodeKind};
use crate::summary::rule::{Channel, Rule};
use crate::summary::vocabulary::is_error_name;
use crate::term::{Class, Label, Op, Sort, Term};
use crate::words;

impl Runner<'_> {
    /// A value that is thrown or put in an error's place is an error, whatever it is called.
    pub(super) fn as_error(&mut self, value: &Term) -> Term {
        match &value.op {
            Op::Record(class) if !class.is_error => {
                let class = Class { is_error: true, ..(**class).clone() };
                Term::labelled(Op::Record(class.into()), value.parts.clone(), value.label.clone())
            }
            Op::Attempt(attempt) => Term::leaf(Op::Caught(*attempt)),
            Op::Global(_, class)
                if class.map_or(value.label.outside.is_some(), |it| {
                    self.program[it].kind.is_type()
                }) =>
            {
                let made = self.call_value(value, Vec::new(), NodeId(0));
                if made == *value { made } else { self.as_error(&made) }
            }
            Op::Global(path, None) if self.frame.language == Language::Python => {
                Term::error(path.rsplit('.').next().unwrap_or(path), Vec::new())
            }
            Op::Text(_) | Op::Template => Term::error("error", vec![value.clone()]),
            Op::Call(_) | Op::Tuple
                if let Some(class) = value.label.entity.filter(|_| {
                    value.label.sort == Sort::Object && self.frame.language == Language::Rust
                }) =>
            {
                Term::error(
                    &self.program[class].name,
                    value
                        .parts
                        .iter()
                        .filter(|part| !matches!(part.op, Op::Null | Op::Global(..)))
                        .cloned()
                        .collect(),
                )
            }
            Op::Call(callee)
                if callee.decl.is_none()
                    && self.frame.language != Language::Go
                    && !value.holds_attempt() =>
            {
                match &value.parts[0].op {
                    Op::Call(_) => self.as_error(&value.parts[0]),
                    Op::Null => Term::error(&callee.name, value.parts[1..].to_vec()),
                    Op::Global(owner, _) | Op::Field(owner) => {
                        let owner = owner.rsplit('.').next().filter(|owner| {
                            owner.starts_with(char::is_uppercase)
                                && !callee.name.starts_with(char::is_uppercase)
                        });
                        Term::error(owner.unwrap_or(&callee.name), value.parts[1..].to_vec())
                    }
                    _ => Term::error("error", value.parts[1..].to_vec()),
                }
            }
            _ => value.clone(),
        }
    }

    /// A library assertion, or a Rust macro that stands for one.
    pub(super) fn assertion(&mut self, node: NodeId, syntax: &ir::Call) -> Option<Term> {
        let mark = self.world.mark(self.at(node)).filter(|mark| mark.node("guard") == Some(node));
        let mut args = syntax.positional();
        let (holds, message, class) = match (
            mark,
            self.frame.facts.last_name(syntax.callee).map(|name| name.trim_end_matches('!')),
        ) {
            (Some(mark), _) => {
                let holds = match mark.node("guard.holds") {
                    Some(condition) => self.condition(condition),
                    None => self.eval(mark.node("guard.present")?).is_set(),
                };
                (
                    holds,
                    mark.node("guard.message"),
                    mark.setting("error").map_or("AssertionError", |class| class),
                )
            }
            _ if syntax.style != CallStyle::Macro || self.frame.language != Language::Rust => {
                return None;
            }
            (None, Some("assert")) => (self.condition(args.next()?), args.next(), "AssertionError"),
            (None, Some("ensure")) => (self.condition(args.next()?), args.next(), "error"),
            _ => return None,
        };
        let site = self.site(node);
        self.when(&holds.not(), site, |run| {
            let message: Vec<Term> = message.map(|message| run.eval(message)).into_iter().collect();
            let (error, channel) = match (class, message.first()) {
                ("error", Some(error)) => (run.as_error(error), Channel::Returned),
                ("AssertionError" | "NullPointerException", _) => {
                    (Term::error(class, message), Channel::Fatal)
                }
                _ => {
                    let known = run.world.library.type_at(run.frame.language, class);
                    let call = Call::new(node, class.into(), Term::null(), message.clone());
                    (
                        known.map_or_else(
                            || Term::error(class, message),
                            |it| run.library_error(it, &call, None),
                        ),
                        Channel::Thrown,
                    )
                }
            };
            run.raise(error, channel, site);
        });
        Some(
            mark.and_then(|mark| mark.node("guard.present"))
                .map_or_else(Term::null, |value| self.eval(value)),
        )
    }

    /// A function that `specmine.toml` names as a guard.
    pub(super) fn configured_guard(&mut self, call: &Call) -> Option<Term> {
        let functions = &self.world.config.functions;
        functions
            .guard
            .iter()
            .chain(&functions.auth)
            .find(|name| name.rsplit('.').next() == Some(&call.name))?;
        let check = call.as_term(None);
        let site = self.site(call.node);
        self.when(&Term::new(Op::Refuses, vec![check.clone()]), site, |run| {
            run.raise(Term::error("error", Vec::new()), Channel::Thrown, site)
        });
        Some(check)
    }

    /// `isErrorResult(x)` for the result of a function that returns its errors.
    pub(super) fn error_test(&mut self, call: &Call) -> Option<Term> {
        let [result] = call.args.as_slice() else { return None };
        let Op::Attempt(attempt) = result.op else { return None };
        (call.name.starts_with("is") && call.name.contains("Error"))
            .then(|| Term::leaf(Op::Failed(attempt)))
    }

    pub(super) fn error_if_tested(&self, value: &Term, class: &Term) -> Term {
        match (&value.op, &class.op) {
            (Op::Attempt(attempt), Op::Global(name, _)) if name.contains("Error") => {
                Term::leaf(Op::Caught(*attempt))
            }
            _ => value.clone(),
        }
    }

    pub(super) fn error_call(&mut self, call: &Call, style: CallStyle) -> Option<Term> {
        let (name, owner) = (call.name.trim_end_matches('!'), call.owner_name());
        let is_free = call.receiver.op == Op::Null || !owner.is_empty();
        let cause = call.args.iter().find(|arg| {
            arg.is_error()
                || self.frame.language == Language::Go
                    && matches!(arg.op, Op::Param { .. })
                    && self.is_error_parameter(arg)
        });
        Some(match (name, call.arg(0)) {
            _ if !is_free => return None,
            ("panic" | "unreachable", _) if owner.is_empty() => {
                self.stop(call, Some(Term::error("panic", call.args.clone())))
            }
            (
                "Fatal" | "Fatalf" | "Fatalln" | "Panic" | "Panicf" | "Exit" | "exit" | "todo"
                | "unimplemented",
                _,
            ) => self.stop(call, None),
            ("Is", Some(error)) if owner == "errors" => {
                unwrapped(error).cause().equals(call.arg(1)?)
            }
            ("IsNotExist" | "IsExist" | "IsPermission", Some(error)) if owner == "os" => {
                error.cause().equals(&Term::global(format!("os.Err{}", &name[2..])))
            }
            ("AsType", Some(error)) if owner == "errors" => {
                let class = self.class_named(self.frame.facts.call(call.node)?.type_args.first()?);
                let cause = unwrapped(error).cause();
                Term::new(Op::Tuple, vec![cause.clone(), cause.is_a(&class)])
            }
            ("As", Some(error)) if owner == "errors" => self.errors_as(unwrapped(error), call)?,
            (
                "Errorf" | "Wrap" | "Wrapf" | "WithMessage" | "WithMessagef" | "WithStack" | "Join",
                _,
            ) if cause.is_some() => {
                let keeps_cause = name != "Errorf"
                    || call
                        .arg(0)
                        .and_then(Term::as_text)
                        .is_none_or(|format| format.contains("%w"));
                let cause = cause?.clone();
                let wrapped = if keeps_cause {
                    Term::new(Op::Wrapped, vec![cause.clone()])
                } else {
                    Term::error("error", vec![cause.clone()])
                };
                if name == "Errorf" || cause.is_set().as_bool() == Some(true) {
                    wrapped
                } else {
                    Term::choice([(cause.is_set(), wrapped)], Term::null())
                }
            }
            ("New" | "Errorf", Some(format)) if matches!(owner, "errors" | "fmt" | "xerrors") => {
                Term::error("error", vec![Term::formatted(format, &call.args[1..])])
            }
            ("anyhow" | "eyre" | "format_err", Some(message)) => {
                if message.is_error() {
                    message.clone()
                } else {
                    Term::error("error", vec![message.clone()])
                }
            }
            _ if is_error_name(name)
                && name.starts_with(char::is_uppercase)
                && (self.frame.language != Language::Go
                    || name.starts_with("New")
                    || style == CallStyle::Literal) =>
            {
                Term::error(
                    name.strip_prefix("New")
                        .filter(|_| self.frame.language == Language::Go)
                        .unwrap_or(name),
                    call.args.clone(),
                )
            }
            _ => return None,
        })
    }

    fn is_error_parameter(&self, value: &Term) -> bool {
        let Op::Param { function, index } = value.op else { return false };
        let param = self.program[function].params.get(index as usize);
        param.is_some_and(|it| {
            crate::summary::world::is_go_error(self.program.type_of_local(function.file, it.local))
        })
    }

    fn stop(&mut self, call: &Call, error: Option<Term>) -> Term {
        if let Some(error) = error.filter(|_| !call.args.iter().any(Term::holds_attempt)) {
            self.raise(error, Channel::Fatal, self.site(call.node));
        }
        self.path.flow = Flow::Rejected;
        Term::null()
    }

    /// Go's `errors.As(err, &target)` tests the type of `target`, and fills it.
    fn errors_as(&mut self, error: &Term, call: &Call) -> Option<Term> {
        let target = self.frame.facts.call(call.node)?.positional().nth(1)?;
        let class = self
            .label_of(target)
            .entity
            .map(|class| Term::leaf(Op::Global(self.program[class].name.clone(), Some(class))));
        let NodeKind::Local(local) = self.frame.facts[target].kind else {
            return Some(error.cause().is_a(&class?));
        };
        let class =
            class.or_else(|| self.frame.facts[local].ty.as_ref().map(|ty| self.class_named(ty)))?;
        // A Go library's `Error` is one type among others, and not what all errors are.
        let class = match &class.op {
            Op::Global(name, None) if name.rsplit('.').next() == Some("Error") => {
                let label = Label { outside: self.label_of(target).outside, ..class.label.clone() };
                Term::labelled(Op::Global("LibraryError".into(), None), Vec::new(), label)
            }
            _ => class,
        };
        self.values.set(super::Slot::Local(self.frame.file, local), error.cause());
        Some(error.cause().is_a(&class))
    }

    /// Failures that a library call is known to have, beyond those of its plumbing.
    pub(super) fn implied_raises(&self, call: &Term) -> Vec<Rule> {
        self.failures
            .implied
            .iter()
            .filter(|(subject, _)| subject == call)
            .map(|(_, rule)| rule.clone())
            .collect()
    }

    /// Deferred work that depends on the function's error is compensation; the rest is clean-up.
    pub(super) fn run_defer(&mut self, node: NodeId, deferred: NodeId) {
        let callee =
            self.frame.facts.call(deferred).map(|call| &self.frame.facts[call.callee].kind);
        let Some(NodeKind::Function(closure)) = callee else { return };
        let is_result = |local: &ir::LocalId| {
            self.frame.facts[*local].owner == self.frame.body.decl && self.is_error_local(*local)
        };
        let Some(error) =
            (0..self.frame.facts.locals.len() as u32).map(ir::LocalId).find(is_result)
        else {
            return;
        };
        let (slots, first_rule) = (self.values.slots.clone(), self.found.rules.len());
        let attempt = self.attempt_of(&Term::labelled(
            Op::Quoted(self.at(node)),
            Vec::new(),
            Label { sort: Sort::Unknown, ..Label::default() },
        ));
        self.values
            .set(super::Slot::Local(self.frame.file, error), Term::leaf(Op::Caught(attempt)));
        self.run_closure(self.frame.file.decl(*closure), &[], self.site(node));
        let undone: Vec<Rule> = self
            .found
            .rules
            .drain(first_rule..)
            .filter(|rule| rule.follows_failure() && rule.outcome.is_change())
            .collect();
        self.found.rules.extend(undone);
        (self.values.slots, self.path.flow) = (slots, Flow::Goes);
    }
}

/// A library's holder of an error, as Gin's, unwraps to it.
fn unwrapped(error: &Term) -> &Term {
    let is_holder = error.class().is_some_and(|it| it.lineage.is_empty());
    error.part_named("Err").filter(|_| is_holder).unwrap_or(error)
}

/// Whether a failure of this call means that its input was malformed, rather than a fault.
pub fn is_parser(name: &str) -> bool {
    let is_parsing = |word: &String| {
        matches!(
            word.as_str(),
            "parse"
                | "atoi"
                | "decode"
                | "unmarshal"
                | "validate"
                | "verify"
                | "loads"
                | "check"
                | "compare"
                | "deserialize"
        )
    };
    words::split(name).iter().any(is_parsing)
        || matches!(
            name,
            "from_str" | "try_from" | "try_into" | "fromString" | "UUID" | "ParseUint"
        )
}
