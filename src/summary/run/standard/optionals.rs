//! Optional values, results and promises: their combinators become plain branches.

use crate::ir::{Language, NodeId, NodeKind};
use crate::link::Type;
use crate::summary::rule::{Channel, Condition, Outcome};
use crate::summary::run::calls::Ran;
use crate::summary::run::{Attempt, Call, Flow, Runner};
use crate::term::{Op, Term};

impl Runner<'_> {
    /// The attempt behind a Rust `Result`: the same one each time that it is looked at.
    pub fn attempt_for(&mut self, result: &Term) -> u32 {
        let earlier = self.failures.attempts.iter().rposition(|attempt| attempt.subject == *result);
        earlier.map_or_else(|| self.attempt_of(result), |attempt| attempt as u32)
    }

    pub fn has_failed(&mut self, result: &Term) -> Term {
        if result.as_status().is_some() {
            return Term::bool(false);
        }
        let attempt = self.attempt_for(result);
        if self.failures.attempts[attempt as usize].always_fails {
            Term::bool(true)
        } else {
            Term::leaf(Op::Failed(attempt))
        }
    }

    /// `value`, or `error` where `condition` holds.
    pub fn fails_when(&mut self, condition: Term, error: Term, value: Term, call: &Call) -> Term {
        let error = self.as_error(&error);
        let mut rule =
            self.rule(Outcome::Raise { error, channel: Channel::Returned }, self.site(call.node));
        let always_fails = condition.as_bool() == Some(true);
        if condition.as_bool() == Some(false) {
            return value;
        }
        rule.conditions.extend(
            condition.conjuncts().iter().filter(|_| !always_fails).cloned().map(Condition::new),
        );
        let attempt = self.failures.add(Attempt {
            subject: call.as_term(None),
            raises: vec![rule],
            may_fail: false,
            always_fails,
        });
        Term::labelled(Op::Attempt(attempt), vec![value.clone()], value.label.clone())
    }

    fn receiver_type(&self, call: &Call) -> &Type {
        match self.frame.facts.call(call.node).map(|syntax| &self.frame.facts[syntax.callee].kind) {
            Some(NodeKind::Member { object, .. }) => {
                let borrowed = self.frame.facts.call(*object).and_then(|inner| {
                    match &self.frame.facts[inner.callee].kind {
                        NodeKind::Member { object, name }
                            if matches!(
                                name.as_str(),
                                "as_ref" | "as_deref" | "as_mut" | "take"
                            ) && inner.args.is_empty() =>
                        {
                            Some(*object)
                        }
                        _ => None,
                    }
                });
                self.program.type_of(self.at(borrowed.unwrap_or(*object)))
            }
            _ => &Type::Unknown,
        }
    }

    /// Whether a receiver that has `map` and `filter` holds at most one value.
    fn is_optional(&self, call: &Call) -> bool {
        match (self.receiver_type(call), &call.receiver.op) {
            (Type::Optional(_), _) | (_, Op::Mapped | Op::Found) => true,
            (Type::Unknown, _)
                if self.chained_to(call.node).is_some_and(|(name, _)| name == "transpose") =>
            {
                true
            }
            (Type::Unknown, Op::Call(callee)) => {
                matches!(self.frame.language, Language::Java | Language::Rust)
                    && (callee.name.starts_with("findBy")
                        || matches!(callee.name.as_str(), "get" | "first" | "findOne"))
            }
            _ => false,
        }
    }

    pub fn optional_call(&mut self, call: &Call) -> Option<Term> {
        let (receiver, site) = (&call.receiver, self.site(call.node));
        let is_free = receiver.op == Op::Null
            || matches!(
                call.owner_name(),
                "Optional"
                    | "Objects"
                    | "Promise"
                    | "Option"
                    | "Result"
                    | "Mono"
                    | "CompletableFuture"
            );
        let is_rust = self.frame.language == Language::Rust;
        Some(match (call.name.as_str(), call.arg(0)) {
            ("Ok" | "Some", value) if is_free => value.cloned().unwrap_or_else(Term::null),
            ("Err", Some(error)) if is_free => {
                self.fails_when(Term::bool(true), error.clone(), Term::null(), call)
            }
            ("of" | "ofNullable" | "resolve" | "just" | "completedFuture", Some(value))
                if is_free =>
            {
                value.clone()
            }
            ("all", Some(each)) if call.owner_name() == "Promise" && each.op == Op::Projected => {
                each.clone()
            }
            ("empty", None) if is_free => Term::null(),
            ("nonNull", Some(value)) if is_free => value.is_set(),
            ("isNull", Some(value)) if is_free => value.is_set().not(),
            ("reject", Some(error)) if call.owner_name() == "Promise" => {
                let error = self.as_error(error);
                self.raise(error, Channel::Thrown, site);
                Term::null()
            }
            _ if is_free => return None,
            ("isPresent" | "is_some", None) => receiver.is_set(),
            ("is_none", None) => receiver.is_set().not(),
            ("isEmpty", None) if self.is_optional(call) => receiver.is_set().not(),
            ("is_err", None) => self.has_failed(receiver),
            ("is_ok", None) => self.has_failed(receiver).not(),
            ("get", None) if self.is_optional(call) => receiver.clone(),
            ("orElseThrow", None) => self.or_else_throw(None, call),
            ("transpose", None) if receiver.op == Op::Mapped => {
                Term::choice([(receiver.is_set(), receiver.parts[1].clone())], Term::null())
            }
            ("then_some", Some(value)) if is_rust => {
                let value = if value.op == Op::Null { &Term::bool(true) } else { value };
                Term::choice([(receiver.truthy(), value.clone())], Term::null())
            }
            ("unwrap" | "expect" | "transpose" | "optional" | "flatten", _) if is_rust => {
                success_value(receiver)
            }
            ("ok", None) if is_rust => self.or_fallback(receiver, |_| Term::null(), true, call),
            ("orElseThrow", Some(supplier)) => self.or_else_throw(Some(supplier), call),
            ("ok_or", Some(error)) => {
                self.fails_when(receiver.is_set().not(), error.clone(), receiver.clone(), call)
            }
            ("ok_or_else", Some(supplier)) => {
                let error = self.call_value(supplier, Vec::new(), call.node);
                self.fails_when(receiver.is_set().not(), error, receiver.clone(), call)
            }
            ("context" | "with_context", Some(message)) if is_rust && self.is_optional(call) => {
                self.fails_when(
                    receiver.is_set().not(),
                    Term::error("error", vec![message.clone()]),
                    receiver.clone(),
                    call,
                )
            }
            ("context" | "with_context" | "wrap_err" | "inspect_err", Some(_)) if is_rust => {
                receiver.clone()
            }
            ("map_err", Some(translate)) => self.map_error(translate, call),
            ("or", Some(supplier)) if matches!(supplier.op, Op::Closure(_)) => {
                let fallback = |run: &mut Self| run.call_value(supplier, Vec::new(), call.node);
                self.or_fallback(receiver, fallback, false, call)
            }
            ("orElse" | "unwrap_or" | "or", Some(fallback)) => {
                self.or_fallback(receiver, |_| fallback.clone(), self.is_result(call), call)
            }
            ("unwrap_or_default", None) => success_value(receiver),
            ("orElseGet" | "unwrap_or_else" | "or_else", Some(supplier)) => {
                let is_result = self.is_result(call);
                let error = is_result.then(|| Term::leaf(Op::Caught(self.attempt_for(receiver))));
                let fallback = |run: &mut Self| {
                    run.call_value(supplier, error.into_iter().collect(), call.node)
                };
                self.or_fallback(receiver, fallback, is_result, call)
            }
            ("map" | "and_then", Some(function)) if self.is_result(call) => {
                self.map_result(function, call)
            }
            ("map" | "flatMap" | "and_then" | "ifPresent", Some(function))
                if self.is_optional(call) || call.name == "ifPresent" =>
            {
                let value = self.if_present(function, call);
                // What is mapped to may itself be absent.
                let may_be_absent = matches!(value.op, Op::Field(_))
                    && (call.name != "map" || self.frame.language == Language::Java);
                let presence = match call.name.as_str() {
                    _ if may_be_absent => value.clone(),
                    "flatMap" | "and_then" => {
                        let has_both = Term::all([receiver.is_set(), value.is_set()]);
                        Term::choice([(has_both, Term::bool(true))], Term::null())
                    }
                    _ => receiver.clone(),
                };
                let value = present_value(&value);
                Term::labelled(Op::Mapped, vec![presence, value], call.label.clone())
            }
            ("filter", Some(test)) if self.is_optional(call) => {
                let passes = Term::all([receiver.is_set(), self.if_present(test, call)]);
                let kept = Term::choice([(passes, Term::bool(true))], Term::null());
                Term::labelled(Op::Mapped, vec![kept, receiver.clone()], receiver.label.clone())
            }
            ("is_some_and", Some(test)) => {
                Term::all([receiver.is_set(), self.if_present(test, call)])
            }
            ("is_ok_and", Some(test)) => {
                let passes = self.call_value(test, vec![success_value(receiver)], call.node);
                Term::all([self.has_failed(receiver).not(), passes])
            }
            ("is_none_or", Some(test)) => {
                Term::any([receiver.is_set().not(), self.if_present(test, call)])
            }
            ("map_or", Some(fallback)) => Term::choice(
                [(receiver.is_set(), self.if_present(call.arg(1)?, call))],
                fallback.clone(),
            ),
            ("ifPresentOrElse", Some(present)) => {
                let absent = call.arg(1)?;
                self.fork(
                    &receiver.is_set(),
                    site,
                    |run| run.call_value(present, vec![receiver.clone()], call.node),
                    |run| run.call_value(absent, Vec::new(), call.node),
                )
            }
            ("then" | "then_some", Some(value)) if is_rust => {
                Term::choice([(receiver.truthy(), value.clone())], Term::null())
            }
            ("then", Some(next))
                if matches!(next.op, Op::Closure(_)) && !self.is_caught_later(call) =>
            {
                self.call_value(next, vec![receiver.clone()], call.node)
            }
            _ => return None,
        })
    }

    /// Whether a promise chain goes on to a handler that this run does not follow.
    fn is_caught_later(&self, call: &Call) -> bool {
        let Some((_, Some(catch))) =
            self.chained_to(call.node).filter(|(name, _)| *name == "catch")
        else {
            return false;
        };
        let forwards = |handler: NodeId| match self.frame.facts[handler].kind {
            NodeKind::Local(local) => self.known(local).is_some_and(|it| it.op == Op::Next),
            _ => false,
        };
        !catch.positional().any(forwards)
    }

    fn is_result(&self, call: &Call) -> bool {
        matches!(call.receiver.op, Op::Attempt(_))
            || matches!(self.receiver_type(call), Type::Fallible(_))
    }

    fn if_present(&mut self, function: &Term, call: &Call) -> Term {
        let mut value = Term::null();
        let present = present_value(&call.receiver);
        self.when(&call.receiver.is_set(), self.site(call.node), |run| {
            value = run.call_value(function, vec![present], call.node)
        });
        value
    }

    fn or_fallback(
        &mut self,
        value: &Term,
        fallback: impl FnOnce(&mut Self) -> Term,
        is_result: bool,
        call: &Call,
    ) -> Term {
        let is_missing = if is_result { self.has_failed(value) } else { value.is_set().not() };
        let kept = present_value(&success_value(value));
        let chosen = self.fork(&is_missing, self.site(call.node), fallback, |_| kept.clone());
        if chosen.op == Op::Choice && chosen.parts[1].op == Op::Null { kept } else { chosen }
    }

    fn or_else_throw(&mut self, supplier: Option<&Term>, call: &Call) -> Term {
        let is_set = call.receiver.is_set();
        // What ran only for a present value is unconditional, now that a missing one is rejected.
        let facts = self.frame.facts;
        let start = facts[call.node].span.start;
        let inside =
            facts.nodes[..call.node.index()].iter().rev().take_while(|it| it.span.start >= start);
        let first_line = inside.map(|it| it.line).min().unwrap_or(facts[call.node].line);
        let is_inside = |line: u32| line >= first_line;
        for rule in self
            .found
            .rules
            .iter_mut()
            .filter(|rule| rule.via.is_some() || is_inside(rule.site().line))
        {
            let about_presence = rule
                .conditions
                .iter_mut()
                .filter(|condition| is_set.conjuncts().contains(&condition.term));
            about_presence.for_each(|condition| condition.passed = true);
        }
        self.when(&is_set.not(), self.site(call.node), |run| {
            let usual = run.world.library.type_at(run.frame.language, "NoSuchElementException");
            let error = match (supplier, usual) {
                (Some(supplier), _) => run.call_value(supplier, Vec::new(), call.node),
                (None, Some(class)) => run.library_error(class, call, None),
                (None, None) => Term::error("NoSuchElementException", Vec::new()),
            };
            let error = run.as_error(&error);
            run.raise(error, Channel::Thrown, run.site(call.node));
        });
        present_value(&call.receiver).inheriting(&call.label)
    }

    fn map_result(&mut self, function: &Term, call: &Call) -> Term {
        let value = self.call_value(function, vec![success_value(&call.receiver)], call.node);
        let raises = [self.raises_in(&call.receiver), self.raises_in(&value)].concat();
        self.result(call.receiver.clone(), Ran::giving(success_value(&value), raises), None, true)
    }

    fn map_error(&mut self, translate: &Term, call: &Call) -> Term {
        let attempt = self.attempt_for(&call.receiver);
        let (first_rule, site, start) =
            (self.found.rules.len(), self.site(call.node), self.path.conditions.len());
        self.when(&Term::leaf(Op::Failed(attempt)), site, |run| {
            let error = run.call_value(translate, vec![Term::leaf(Op::Caught(attempt))], call.node);
            let error = run.as_error(&error);
            run.raise(error, Channel::Returned, site);
        });
        self.path.conditions.truncate(start);
        self.path.flow = Flow::Goes;
        let raises =
            self.found.rules.extract_if(first_rule.., |rule| rule.outcome.is_rejection()).collect();
        self.result(
            call.receiver.clone(),
            Ran::giving(success_value(&call.receiver), raises),
            None,
            true,
        )
    }
}

fn success_value(result: &Term) -> Term {
    match result.op {
        Op::Attempt(_) => result.parts[0].clone().inheriting(&result.label),
        _ => result.clone(),
    }
}

fn present_value(optional: &Term) -> Term {
    if optional.op == Op::Mapped { optional.parts[1].clone() } else { optional.clone() }
}
