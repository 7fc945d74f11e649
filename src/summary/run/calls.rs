//! Calls: finds what is called, and what its result and errors are.

use super::closures::hides_its_callback;
use super::{Attempt, Call, Flow, Runner, Slot};
use crate::ir::{self, CallStyle, DeclKind, Language, Name, NodeId, NodeKind};
use crate::link::{DeclRef, Meaning, Type};
use crate::load::Role;
use crate::summary::rule::{Outcome, Rule, Summary};
use crate::term::{Label, Op, STATUS_BESIDE, Sort, Term};

/// What running a closure in place gave.
pub struct Ran {
    /// `None` if it has too many results to tell apart.
    pub value: Option<Term>,
    /// The errors that it returned.
    pub raises: Vec<Rule>,
    pub may_succeed: bool,
}

impl Ran {
    pub fn giving(value: Term, raises: Vec<Rule>) -> Ran {
        Ran { value: Some(value), raises, may_succeed: true }
    }
}

impl Runner<'_> {
    pub(super) fn run_call(&mut self, node: NodeId, syntax: &ir::Call) -> Term {
        if super::conventions::logging::is_logging(self.frame.facts, syntax) {
            return Term::null();
        }
        if let Some(value) = self.assertion(node, syntax) {
            return value;
        }
        let meaning = self.program.meaning(self.at(node));
        let path =
            if let Meaning::External(path) = meaning { path.clone() } else { Name::default() };
        let declared = match meaning {
            Meaning::Decl(decl) => Some(*decl),
            _ => self
                .world
                .stub_at(self.frame.language, &path)
                .or_else(|| self.returning_macro(node))
                .or_else(|| self.world.dispatch.behind_library(self.program, self.at(node)))
                .or_else(|| match self.program.meaning(self.at(syntax.callee)) {
                    Meaning::Decl(holder) => {
                        Some(self.past_alias(*holder)).filter(|it| it != holder)
                    }
                    _ => None,
                }),
        };
        let (receiver, held) = match self.frame.facts[syntax.callee].kind {
            NodeKind::Member { object, .. } => (self.eval(object), None),
            NodeKind::Name(ref name) => {
                (self.implicit_receiver(declared.or_else(|| self.inherited_from_stub(name))), None)
            }
            NodeKind::This if let Some(class) = self.own_class() => (Term::null(), Some(class)),
            NodeKind::Super | NodeKind::This => (self.this(), None),
            _ => (Term::null(), Some(self.eval(syntax.callee))),
        };
        let name = self.frame.facts.last_name(syntax.callee).cloned().unwrap_or_default();
        let mut args = self.arguments(syntax);
        // What `parse` or `try_into` is called on is the argument of the conversion.
        if declared
            .is_some_and(|it| self.program[it].flags.is_static && self.program[it].name != name)
            && self.frame.language == Language::Rust
            && matches!(&*name, "parse" | "try_into")
        {
            args.insert(0, receiver.clone());
        }
        if self.path.flow != Flow::Goes {
            return Term::null();
        }
        let label = Label { source: Some(self.at(node)), ..self.label_of(node) };
        let call = Call { node, name, path, receiver, args, label };
        // `Err(error) => error.into_response()` answers as `?` would have.
        if call.name == "into_response" && matches!(call.receiver.op, Op::Caught(_)) {
            self.raise(call.receiver, crate::summary::rule::Channel::Thrown, self.site(node));
            return Term::null();
        }
        self.note_watched(&call);
        if let Some(value) = self.continue_write(&call) {
            return value;
        }
        self.note_read(&call);
        self.note_scope(&call);
        self.note_changed_collection(&call);
        match (call.owner_name(), call.name.as_str(), &call.args[..]) {
            _ if declared.is_some() => {}
            ("Object", "freeze", [only]) => return only.clone(),
            ("Object", "assign", _) => self.note_assigned(&call),
            (_, "build", _) => {
                self.note_built(&call);
                if let Some(object) = self.built_object(&call) {
                    return object;
                }
            }
            _ => {}
        }
        let value = match held {
            None if self.calls_parent_constructor(syntax) => self.run_parent_constructor(&call),
            Some(class) if matches!(self.frame.facts[syntax.callee].kind, NodeKind::This) => {
                self.call_value(&class, call.args.clone(), node)
            }
            _ if let Some(function) = self.function_behind(syntax.callee) => {
                self.call_value(&function, call.args.clone(), node).inheriting(&call.label)
            }
            None if let Some(value) = self.call_functional(&call, declared) => value,
            Some(callee) if self.is_followed(&callee, declared) => {
                self.call_value(&callee, call.args.clone(), node).inheriting(&call.label)
            }
            _ => self.call_named(&call, declared, syntax.style),
        };
        if syntax.style == CallStyle::Plain {
            self.note_guess(&call, declared);
        }
        self.change_local_receiver(syntax, &call, &value);
        self.forget_filled(syntax, &call, &value);
        value
    }

    /// Whether a value that is called says more than the name that it is called by.
    fn is_followed(&self, callee: &Term, declared: Option<DeclRef>) -> bool {
        match &callee.op {
            Op::Closure(_) | Op::Param { .. } | Op::Next => true,
            Op::Choice => callee.cases().any(|case| self.is_followed(case, None)),
            Op::Arithmetic(_) => callee.parts.iter().all(|it| self.is_followed(it, None)),
            Op::Global(name, decl) => {
                declared.is_none()
                    && (decl.is_some()
                        || callee.label.outside.is_some()
                        || name == super::closures::REJECT)
            }
            _ => declared.is_none() && !self.world.types_of(callee).is_empty(),
        }
    }

    /// Calls what a name means, on the class that the receiver is known to have.
    pub(super) fn call_named(
        &mut self,
        call: &Call,
        declared: Option<DeclRef>,
        style: CallStyle,
    ) -> Term {
        if call.receiver.op == Op::Choice && self.differs_by_case(&call.receiver) {
            let site = self.site(call.node);
            return self.for_cases(&call.receiver, site, &mut |run, receiver| match receiver.op {
                Op::Null => receiver,
                _ => run.call_named(&Call { receiver, ..call.clone() }, declared, style),
            });
        }
        if let Op::Arithmetic(op @ (ir::BinaryOp::BitOr | ir::BinaryOp::BitAnd)) = call.receiver.op
            && call.receiver.contains(|it| it.class().is_some())
        {
            let on = |it: &Term| {
                self.call_named(&Call { receiver: it.clone(), ..call.clone() }, None, style)
                    .truthy()
            };
            let each: Vec<Term> = call.receiver.parts.iter().map(on).collect();
            return if op == ir::BinaryOp::BitOr { Term::any(each) } else { Term::all(each) };
        }
        let target = self.own_member(call, declared).or(declared).map(|it| self.past_alias(it));
        match target.map(|decl| (decl, self.program[decl].kind)) {
            _ if call.receiver.op == Op::Next
                && let Some(value) = self.modelled_call(call) =>
            {
                value
            }
            _ if call.receiver.op == Op::Response => self.call_outside(call, style),
            Some((decl, DeclKind::Function)) if let Some(tests) = self.joined(call, decl) => tests,
            Some((decl, kind)) if kind.is_callable() => {
                let refusals = self.run_decorators(call, decl);
                let value = self.call_function(call, decl, target != declared);
                self.run_declared_transitions(call, decl);
                self.result(call.as_term(Some(decl)), Ran::giving(value, refusals), None, false)
            }
            Some((decl, kind)) if kind.is_type() || kind == DeclKind::Variant => {
                self.construct(call, decl, style)
            }
            _ if let Some(held) = self.held_in_field(call) => {
                self.call_value(&held, call.args.clone(), call.node)
            }
            _ => self.call_outside(call, style),
        }
    }

    /// Policies join their tests with `and(...tests)` and `or(...tests)`, to keep what each found.
    fn joined(&self, call: &Call, function: DeclRef) -> Option<Term> {
        let function = &self.program[function];
        let takes_tests = matches!(&function.params[..], [only] if only.is_rest);
        let tests = call.args.iter().map(Term::truthy);
        match function.name.as_str() {
            "and" if takes_tests => Some(Term::all(tests)),
            "or" if takes_tests => Some(Term::any(tests)),
            _ => None,
        }
    }

    /// The function that a constant is only another name for.
    fn past_alias(&self, decl: DeclRef) -> DeclRef {
        let body =
            self.program[decl].body.filter(|_| self.program[decl].kind == DeclKind::Variable);
        match body
            .filter(|it| self.program[decl.file].facts.call(*it).is_none())
            .map(|it| self.program.meaning(decl.file.node(it)))
        {
            Some(Meaning::Decl(held)) if self.program[*held].kind.is_callable() => *held,
            _ => decl,
        }
    }

    /// Whether each case of a receiver needs a call of its own to be understood.
    fn differs_by_case(&self, receiver: &Term) -> bool {
        let is_known = |case: &Term| {
            self.world.exact_class(case).is_some_and(|it| self.world.extends_stub(it))
        };
        receiver.parts.len() <= 9 && receiver.cases().any(is_known)
    }

    /// The member that the receiver's own class has, where that is not the one that was linked.
    fn own_member(&self, call: &Call, declared: Option<DeclRef>) -> Option<DeclRef> {
        let receiver = &call.receiver;
        let exact = self
            .world
            .exact_class(receiver)
            .or(receiver.label.entity.filter(|_| self.is_view(receiver)));
        let written = receiver.label.entity.filter(|class| {
            receiver.label.sort != Sort::Collection
                && (declared.is_none() || self.world.extends_stub(*class))
        });
        let after = self
            .program
            .enclosing_class(self.frame.function)
            .filter(|_| self.is_super_call(call.node));
        let member = self.world.member(exact.or(written)?, &call.name, after)?;
        // A class and its instances may each have a method of one name.
        let holder = self.program.class_of(member).filter(|_| receiver.label.sort == Sort::Class);
        let namesakes = holder.map_or(&[][..], |it| self.program.members_named(it, &call.name));
        let suited = namesakes.iter().rfind(|it| self.program[**it].flags.is_static);
        let member = suited.copied().unwrap_or(member);
        let is_overload = |linked: DeclRef| {
            self.program.class_of(linked) == self.program.class_of(member)
                || self.frame.language == Language::Java
                    && self.program[linked].params.len() != self.program[member].params.len()
        };
        let is_field = |it: DeclRef| !self.program[it].kind.is_callable() && !self.is_script();
        Some(member).filter(|_| !declared.is_some_and(is_overload) && !is_field(member))
    }

    /// The function or class that a field holds, as in `self.form_class(…)`.
    fn held_in_field(&mut self, call: &Call) -> Option<Term> {
        let is_known = self.is_view(&call.receiver) || call.receiver.class().is_some();
        let value = is_known
            .then(|| self.read_field(&call.receiver, &call.name, Label::default(), call.node))?;
        self.is_followed(&value, None)
            .then_some(value)
            .filter(|it| !matches!(it.op, Op::Param { .. } | Op::Field(_)))
    }

    pub(super) fn is_script(&self) -> bool {
        matches!(self.frame.language, Language::TypeScript | Language::Python)
    }

    /// A builder's method changes the response that a local holds, as well as giving it.
    fn change_local_receiver(&mut self, syntax: &ir::Call, call: &Call, value: &Term) {
        if let NodeKind::Member { object, .. } = self.frame.facts[syntax.callee].kind
            && let NodeKind::Local(local) = self.frame.facts[object].kind
            && self.frame.statement == Some(call.node)
            && call.receiver.op == Op::Response
            && value.op == Op::Response
        {
            self.values.set(Slot::Local(self.frame.file, local), value.clone());
        }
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

    fn inherited_from_stub(&self, name: &str) -> Option<DeclRef> {
        let class = self.program.enclosing_class(self.frame.function)?;
        self.world
            .member(class, name, None)
            .filter(|it| self.frame.language == Language::Java && self.program.is_stub(it.file))
    }

    fn implicit_receiver(&self, target: Option<DeclRef>) -> Term {
        let is_own_method = target.is_some_and(|decl| {
            self.program[decl].kind == DeclKind::Method && !self.program[decl].flags.is_static
        });
        if is_own_method { self.this() } else { Term::null() }
    }

    pub(super) fn arguments(&mut self, syntax: &ir::Call) -> Vec<Term> {
        let mut args = Vec::with_capacity(syntax.args.len());
        for arg in &syntax.args {
            if let NodeKind::Spread(inner) = self.frame.facts[arg.value].kind
                && syntax.style != CallStyle::Literal
            {
                args.extend(super::bind::spread(&self.eval(inner)));
                continue;
            }
            let mut value = self.eval(arg.value);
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
            let NodeKind::Local(local) = self.frame.facts[arg.value].kind else { continue };
            let is_lent = self.frame.facts.lent.binary_search(&arg.value).is_ok();
            let Some(value) = self.known(local) else { continue };
            let is_blank = value.parts.is_empty()
                && matches!(value.op, Op::List | Op::Record(_) | Op::Varying(_))
                || value.is_constant();
            if is_blank && (is_lent || value.op == Op::List) {
                let filled = match super::conventions::queries::fills_from_store(call) {
                    true => self.labelled_as(local, super::conventions::queries::as_query(call)),
                    false => self.varying(local, Some(call.node), Vec::new()),
                };
                self.values.set(Slot::Local(self.frame.file, local), filled);
            }
        }
    }

    /// The value of a call, with the errors that it may have returned in its place.
    pub(super) fn result(
        &mut self,
        subject: Term,
        Ran { value, raises, may_succeed }: Ran,
        go_results: Option<usize>,
        may_fail: bool,
    ) -> Term {
        let value = value.unwrap_or_else(|| subject.clone());
        if raises.is_empty() && go_results.is_none() {
            return value;
        }
        let always_fails = !may_succeed && !raises.is_empty() && go_results.is_none();
        let has_status =
            raises.iter().any(|it| it.outcome.terms()[0].part_named(STATUS_BESIDE).is_some());
        let attempt = self.failures.add(Attempt { subject, raises, may_fail, always_fails });
        let error = Term::leaf(Op::Caught(attempt));
        // Beside an error, a status is the one that was returned with it, and a flag is off.
        let failed = Term::leaf(Op::Failed(attempt));
        let beside_error = |value: Term| match value.op {
            Op::Number(_) if has_status => {
                let status = error.field(&STATUS_BESIDE.into(), Label::default());
                Term::choice([(failed.clone(), status)], value)
            }
            Op::Bool(true) => failed.not(),
            _ => value,
        };
        match go_results {
            None => Term::labelled(Op::Attempt(attempt), vec![value.clone()], value.label.clone()),
            Some(1) => error.clone(),
            Some(2) => Term::new(Op::Tuple, vec![beside_error(value), error.clone()]),
            Some(count) => Term::new(
                Op::Tuple,
                (0..count as u32 - 1)
                    .map(|at| beside_error(value.item(at, Label::default())))
                    .chain([error.clone()])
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
        let value = self.call_function(&call, getter, false);
        if matches!(value.op, Op::Call(_)) {
            call.receiver.field(&call.name, call.label)
        } else {
            value
        }
    }

    /// `is_exact` if the receiver's class is known to have this very method.
    pub(super) fn call_function(&mut self, call: &Call, declared: DeclRef, is_exact: bool) -> Term {
        if let Some(value) = self.configured_guard(call).or_else(|| self.error_test(call)) {
            return value;
        }
        let (callee, is_open) = self.dispatched(call, declared, is_exact);
        if let Some(found) = self.or_throw(call, callee) {
            return found;
        }
        let summary = self.world.summary_below(callee, self.level).filter(|_| !is_open);
        let opaque = call.as_term(Some(callee));
        self.failures.calls.push(opaque.clone());
        let is_ours = self.program.is_stub(callee.file);
        let has_body = self.program[callee].body.is_some();
        let shows_changes =
            summary.is_some_and(|it| it.rules.iter().any(|rule| rule.outcome.is_change()));
        let by_sql =
            if shows_changes { None } else { self.run_sql(call, (!has_body).then_some(callee)) };
        if by_sql.or_else(|| self.inherited_write(call, Some(callee))).is_some() {
            let own = summary.filter(|_| self.program[callee.file].source.role != Role::Generated);
            let ran = own.map(|summary| self.lift(call, callee, summary));
            let ran = ran.unwrap_or_else(|| Ran::giving(opaque.clone(), Vec::new()));
            return self.fallible_result(call, declared, opaque, ran, summary);
        }
        let effect = (!is_ours).then(|| {
            (self.effect_of(call, Some(declared), summary))
                .or_else(|| self.unseen_step(call, Some(declared), summary))
        });
        summary.into_iter().for_each(|summary| self.note_failure_sent(call, summary));
        let first_rule = self.found.rules.len();
        let is_keyed = callee != declared
            && summary.is_none()
            && self.can_enter(callee)
            && self.request.is_some();
        let ran = match summary {
            // How a transaction is run matters less than what runs in it.
            Some(summary) if hides_its_callback(call, summary) => {
                self.run_callbacks(call, opaque.clone())
            }
            _ if is_keyed || !is_open && self.runs_in_place(call, callee, summary) => {
                let ran = self.call_in_place(call, callee);
                let value =
                    ran.value.and_then(|value| self.told_result(value, call, callee, summary));
                self.cite_call(call, callee, first_rule);
                Ran { value, ..ran }
            }
            Some(summary) => self.lift(call, callee, summary),
            None => {
                let has_no_body = self.program[declared].body.is_none();
                if let Some(value) = has_no_body.then(|| self.accessor(call)).flatten() {
                    return value;
                }
                self.leave_to_callers(declared, call);
                self.note_lost_reply(call);
                self.run_callbacks(call, opaque.clone())
            }
        };
        if let Some(effect) = effect.flatten() {
            self.emit_effect(effect, call, Some(first_rule));
        }
        if let Some(error) = summary.and_then(|summary| made_error(summary, &ran, call)) {
            return error;
        }
        let result = self.fallible_result(call, declared, opaque, ran, summary);
        // A `return` inside a Rust macro leaves the function that uses it.
        if self.program[callee].name.ends_with('!') {
            self.propagate(&result, self.site(call.node))
        } else {
            result
        }
    }

    /// The body that a call runs, and whether a subclass may do something else altogether.
    fn dispatched(&self, call: &Call, declared: DeclRef, is_exact: bool) -> (DeclRef, bool) {
        let is_known = is_exact
            || self.is_view(&call.receiver)
            || self.world.exact_class(&call.receiver).is_some()
            || self.is_super_call(call.node);
        if is_known && self.program[declared].body.is_some() {
            return (declared, false);
        }
        let callee = self.world.dispatch.target(self.program, self.at(call.node), declared);
        if callee != declared || self.program.implementations(declared).is_empty() {
            return (callee, false);
        }
        // Overrides in other branches of the hierarchy do not matter.
        let of_subclass = call.receiver.label.entity.and_then(|class| {
            let own = self.world.member(class, &call.name, None)?;
            let overrides = self.program.implementations(declared);
            let is_below = |it: &DeclRef| {
                let mut above =
                    self.program.class_of(*it).into_iter().flat_map(|it| self.program.lineage(it));
                *it != own && above.any(|it| it == class)
            };
            let is_same = own == declared || overrides.contains(&own);
            (is_same && self.program[own].body.is_some() && !overrides.iter().any(is_below))
                .then_some(own)
        });
        of_subclass
            .or_else(|| self.keyed_target(declared, call))
            .map_or((declared, true), |keyed| (keyed, false))
    }

    fn fallible_result(
        &mut self,
        call: &Call,
        declared: DeclRef,
        opaque: Term,
        ran: Ran,
        summary: Option<&Summary>,
    ) -> Term {
        // Once a helper has answered the request, what the caller does about its error comes too
        // late.
        let answers = |rule: &Rule| {
            matches!(rule.outcome, Outcome::Respond { .. })
                && rule.outcome.is_rejection()
                && rule.follows_failure()
        };
        let may_fail = !self.program.is_stub(declared.file)
            && summary.is_none_or(|summary| summary.may_fail && !summary.rules.iter().any(answers));
        let is_fallible = self.frame.language == Language::Rust
            && matches!(self.program.type_of_decl(declared), Type::Fallible(_));
        if !(is_fallible && ran.raises.is_empty()) {
            return self.result(opaque, ran, self.go_results(declared), may_fail);
        }
        let attempt = self.attempt_of(&opaque);
        self.failures.attempts[attempt as usize].may_fail = may_fail;
        let value = ran.value.unwrap_or_else(|| call.as_term(Some(declared)));
        Term::labelled(Op::Attempt(attempt), vec![value.clone()], value.label.clone())
    }

    pub(super) fn note_lost_reply(&mut self, call: &Call) {
        let is_reply = |arg: &Term| {
            arg.op == Op::Next || self.world.library.can_send(self.world.types_of(arg))
        };
        self.found.lost_reply |= call.args.iter().any(is_reply);
    }

    fn is_super_call(&self, node: NodeId) -> bool {
        let facts = Some(self.frame.facts).filter(|facts| node.index() < facts.nodes.len());
        let callee = facts
            .and_then(|facts| facts.call(node))
            .map(|call| &self.frame.facts[call.callee].kind);
        matches!(callee, Some(NodeKind::Member { object, .. }) if matches!(
            self.frame.facts[*object].kind,
            NodeKind::Super
        ))
    }

    pub(super) fn raises_in(&self, result: &Term) -> Vec<Rule> {
        let last =
            if result.op == Op::Tuple { result.parts.last().unwrap_or(result) } else { result };
        match last.op {
            Op::Attempt(attempt) | Op::Caught(attempt) => {
                self.failures.attempts[attempt as usize].raises.clone()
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
