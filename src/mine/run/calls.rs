//! Calls: a project function's rules are lifted into the caller's terms, and closures run in place.

use super::{Attempt, Call, Flow, Runner, Slot};
use crate::ir::{self, CallStyle, DeclKind, Language, Name, NodeId, NodeKind};
use crate::link::{DeclRef, Meaning, Type};
use crate::mine::rule::{Channel, Condition, Outcome, Rule, SetRole, Summary};
use crate::mine::term::{Label, Op, Rewriter, Sort, Term, named_among, positional};
use crate::mine::vocabulary::{is_plumbing_name, result_name};
use crate::mine::world::World;
use crate::model::EvidenceKind;

/// A rule from deeper than this, or with more clauses, says too little about the caller. It stays
/// with its own function.
const DEEPEST_LIFT: u8 = 5;
const MOST_LIFTED_CLAUSES: usize = 6;
/// Fewer rules than this are never replaced by a reference to their function.
const FEWEST_REFERRED: usize = 4;

/// What running a closure in place gave.
pub struct Ran {
    pub value: Term,
    /// The errors that it returned.
    pub raises: Vec<Rule>,
}

impl Runner<'_> {
    pub(super) fn run_call(&mut self, node: NodeId, syntax: &ir::Call) -> Term {
        if super::library::is_logging(self.facts, syntax) {
            return Term::null();
        }
        if let Some(value) = self.assertion(node, syntax) {
            return value;
        }
        let meaning = self.program.meaning(self.at(node));
        let target = if let Meaning::Decl(decl) = meaning { Some(*decl) } else { None };
        let (receiver, held) = match self.facts[syntax.callee].kind {
            NodeKind::Member { object, .. } => (self.eval(object), None),
            NodeKind::Name(_) => (self.implicit_receiver(target), None),
            NodeKind::Super | NodeKind::This => (self.this(), None),
            _ => (Term::null(), Some(self.eval(syntax.callee))),
        };
        let name = self.facts.last_name(syntax.callee).cloned().unwrap_or_default();
        let path =
            if let Meaning::External(path) = meaning { path.clone() } else { Name::default() };
        let args = self.arguments(syntax);
        if self.flow != Flow::Goes {
            return Term::null();
        }
        let call = Call { node, name, path, receiver, args, label: self.label_of(node) };
        self.note_filters(&call);
        let value = match (target, held) {
            _ if self.calls_parent_constructor(syntax) => self.run_parent_constructor(&call),
            (_, Some(callee)) if matches!(callee.op, Op::Closure(_) | Op::Param { .. }) => {
                self.call_parameter(&callee, &call)
            }
            _ if call.receiver.op == Op::Response => self.call_outside(&call, syntax),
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

    fn implicit_receiver(&self, target: Option<DeclRef>) -> Term {
        let is_own_method = target.is_some_and(|decl| {
            self.program[decl].kind == DeclKind::Method && !self.program[decl].flags.is_static
        });
        if is_own_method { self.this() } else { Term::null() }
    }

    fn arguments(&mut self, syntax: &ir::Call) -> Vec<Term> {
        let mut args = Vec::with_capacity(syntax.args.len());
        for arg in &syntax.args {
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
                    true => self.labelled_as(local, call.as_term(None)),
                    false => self.varying(local, Some(call.node), Vec::new()),
                };
                self.set_slot(Slot::Local(local), filled);
            }
        }
    }

    fn call_parameter(&mut self, callee: &Term, call: &Call) -> Term {
        match call.arg(0) {
            Some(error)
                if call.name == "next"
                    && self.language == Language::TypeScript
                    && error.as_text().is_none() =>
            {
                let (error, site) = (self.as_error(error), self.site(call.node));
                self.when(&error.is_set(), site, |run| {
                    run.raise(error.clone(), Channel::Thrown, site)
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
                self.result(call.as_term(None), ran, self.go_results(*closure), true)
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
        let mut ran = Ran { value: opaque.clone(), raises: Vec::new() };
        match summary {
            Some(summary) => ran = self.lift(call, callee, summary),
            None => {
                if let Some(value) =
                    self.accessor(call).filter(|_| self.program[declared].body.is_none())
                {
                    return value;
                }
                ran.raises = self.run_callbacks(call);
            }
        }
        if let Some(effect) = effect {
            self.emit_effect(effect, call, Some((callee, first_rule)));
        }
        if let Some(error) = summary.and_then(|summary| made_error(summary, &ran)) {
            return error;
        }
        let is_fallible = self.language == Language::Rust
            && matches!(self.program.type_of(self.at(call.node)), Type::Fallible(_));
        let may_fail = summary.is_none_or(|summary| summary.may_fail);
        if is_fallible && ran.raises.is_empty() && may_fail {
            let attempt = self.attempt_of(&opaque);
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

    /// Runs the closures handed to a function whose body is out of sight.
    pub(super) fn run_callbacks(&mut self, call: &Call) -> Vec<Rule> {
        let mut raises = Vec::new();
        for closure in call.args.iter().filter(|arg| matches!(arg.op, Op::Closure(_))) {
            let value = self.call_value(closure, Vec::new(), call.node);
            raises.extend(self.raises_in(&value));
        }
        raises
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

    /// Replaces the callee's parameters by this call's arguments.
    pub(super) fn binder(
        &self,
        call: &Call,
        callee: DeclRef,
        summary: &Summary,
    ) -> impl FnMut(&Term) -> Term + use<> {
        let facts = &self.program[callee.file].facts;
        let mut given = positional(&call.args).cloned();
        let is_spread = call.args.iter().any(|arg| arg.op == Op::Element)
            && self.facts.call(call.node).is_some_and(|syntax| {
                syntax
                    .args
                    .iter()
                    .any(|arg| matches!(self.facts[arg.value].kind, NodeKind::Spread(_)))
            });
        let mut receiver = call.receiver.clone();
        if matches!(receiver.op, Op::Global(..))
            && self.program[callee].kind == DeclKind::Method
            && call.args.len() == self.program[callee].params.len() + 1
        {
            receiver = given.next().unwrap_or(receiver);
        }
        let mut args = Vec::new();
        for (at, param) in self.program[callee].params.iter().enumerate() {
            let name = &facts[param.local].name;
            let unknown = || {
                Term::labelled(
                    Op::Varying(self.at(call.node)),
                    vec![Term::text(name.clone())],
                    Label::default(),
                )
            };
            args.push(match param.is_rest {
                _ if is_spread => named_among(&call.args, name).cloned().unwrap_or_else(unknown),
                true if name.contains("kw") => unknown(),
                true => Term::new(Op::List, given.by_ref().collect()),
                false => (named_among(&call.args, name).cloned().or_else(|| given.next()))
                    .or_else(|| summary.defaults.get(at).cloned().flatten())
                    .unwrap_or_else(|| {
                        if self.language == Language::TypeScript { Term::null() } else { unknown() }
                    }),
            });
        }
        let mut rewriter = Rewriter::of_params(move |term| match term.op {
            Op::Param { function, index } if function == callee => {
                args.get(index as usize).map(|arg| arg.clone().inheriting(&term.label))
            }
            Op::This if receiver.op != Op::Null => Some(receiver.clone().inheriting(&term.label)),
            _ => None,
        });
        move |term| rewriter.rewrite(term)
    }

    pub(super) fn lift(&mut self, call: &Call, callee: DeclRef, summary: &Summary) -> Ran {
        let opaque = call.as_term(Some(callee));
        if summary.rules.is_empty() && summary.value.is_none() {
            return Ran { value: opaque, raises: Vec::new() };
        }
        let mut bind = self.binder(call, callee, summary);
        let (site, mut raises, mut proven) = (self.site(call.node), Vec::new(), Vec::new());
        let is_same_class =
            callee.file == self.file && call.name != "save" && call.receiver.op == Op::This;
        let only_checks = summary.rules.iter().all(|rule| !rule.outcome.is_change());
        if summary.rules.len() >= FEWEST_REFERRED {
            self.emit(Outcome::Refer(callee), site);
        }
        for original in summary.rules.iter().filter(|rule| is_lifted(self.world, rule, summary)) {
            let Some(mut rule) = original.map(&mut bind) else { continue };
            (rule.via, rule.depth) = (Some(callee), rule.depth + 1);
            rule.conditions.retain(|condition| {
                !condition.passed
                    || condition.term.holds_param()
                    || condition.term.holds_attempt()
                    || condition.term.membership().is_some()
            });
            let always_rejects =
                rule.outcome.is_rejection() && rule.is_unconditional() && rule.each.is_none();
            if rule.outcome.is_rejection() {
                if always_rejects
                    || !original.active().any(|term| !term.holds_param() || term.size > 2)
                        && rule.active().any(Term::holds_attempt)
                {
                    // The callee only carries out a decision that is made here.
                    (rule.sites, rule.owner, rule.depth) = (vec![(site, None)], self.function, 0);
                    self.carried_out.push(original.site());
                } else if only_checks && self.is_check_of_arguments(call, &rule)
                    || rule.depth <= 3 && is_named_like_a_check(&call.name)
                {
                    rule.cite(site, Some(EvidenceKind::Guard));
                }
                if !matches!(rule.outcome, Outcome::Raise { channel: Channel::Returned, .. }) {
                    proven.extend(rule.proves());
                }
            } else if matches!(&rule.outcome, Outcome::Effect(effect) if effect.verb != "raise")
                && !is_same_class
            {
                rule.cite(site, Some(EvidenceKind::Effect));
            }
            match rule.outcome.clone() {
                Outcome::Raise { channel: Channel::Returned, .. } => raises.push(rule),
                Outcome::Invoke { callee, args } => {
                    raises.extend(self.invoke(&rule, &callee, args, call))
                }
                Outcome::Set { target, value, role } => {
                    self.lift_write(rule, (target, value, role), call, summary)
                }
                _ => {
                    self.emit_rule(rule);
                    if always_rejects && self.flow == Flow::Goes {
                        self.flow = Flow::Rejected;
                    }
                }
            }
        }
        self.path.extend(
            proven.into_iter().map(|fact| Condition { passed: true, ..Condition::new(fact) }),
        );
        let value = summary
            .value
            .as_ref()
            .filter(|value| !self.hides_its_workings(callee, summary, value))
            .map(|value| self.inlined(bind(value), call, &opaque));
        Ran { value: value.unwrap_or(opaque), raises }
    }

    fn is_check_of_arguments(&self, call: &Call, rule: &Rule) -> bool {
        let mut inputs =
            call.args.iter().chain([&call.receiver]).filter(|input| {
                !self.world.is_plumbing(input) && !self.world.is_service_value(input)
            });
        let is_internal = rule.outcome.terms().iter().any(|error| is_internal_error(error));
        (rule.depth == 1 || rule.depth == 2 && crate::mine::vocabulary::is_lookup_name(&call.name))
            && !is_internal
            && (call.args.iter().any(|arg| matches!(arg.op, Op::Closure(_)))
                || inputs
                    .any(|input| rule.active().any(|term| term.contains(|part| part == input))))
    }

    /// How a store finds things is its own business: the call says it better.
    fn hides_its_workings(&self, callee: DeclRef, summary: &Summary, value: &Term) -> bool {
        let is_query = matches!(&value.op, Op::Call(inner) if inner.decl.is_none() && matches!(value.parts[0].op, Op::Call(_)));
        let is_in_store =
            self.program.class_of(callee).is_some_and(|class| self.world.is_store(class));
        let uses_callback =
            summary.rules.iter().any(|rule| matches!(rule.outcome, Outcome::Invoke { .. }));
        let only_reads = summary.rules.iter().all(|rule| !rule.outcome.is_rejection());
        let result = self.world.label(&self.program.type_of_decl(callee));
        let is_search = result.entity.is_some()
            && value.op == Op::Choice
            && value.contains(|part| part.op == Op::Exists);
        let params = &self.program[callee].params;
        let reads_context = matches!(params.as_slice(), [only] if is_plumbing_name(&self.program[callee.file].facts[only.local].name))
            && self.program[callee].name.to_ascii_lowercase().contains("user");
        (is_in_store || is_search || reads_context || is_query && value.label.sort != Sort::Text)
            && only_reads
            || uses_callback && !value.is_condition() && value.op != Op::Null
    }

    /// The callee calls something that was handed to it.
    fn invoke(&mut self, rule: &Rule, callee: &Term, args: Vec<Term>, call: &Call) -> Vec<Rule> {
        let start = self.path.len();
        self.path.extend(rule.conditions.iter().cloned());
        let outer = self.each.clone();
        self.each = rule.each.clone().or(outer.clone());
        let is_callable =
            matches!(callee.op, Op::Closure(_) | Op::Param { .. } | Op::Global(_, Some(_)));
        let result =
            if is_callable { self.call_value(callee, args, call.node) } else { Term::null() };
        self.each = outer;
        self.path.truncate(start);
        if !rule.is_unconditional() {
            self.flow = Flow::Goes;
        }
        self.raises_in(&result)
    }

    /// The callee's result in place of the call, where that says more than the call does.
    fn inlined(&self, value: Term, call: &Call, opaque: &Term) -> Term {
        let is_own_detail = |part: &Term| {
            matches!(part.op, Op::Varying(_) | Op::Quoted(_))
                && !opaque.contains(|given| given == part)
        };
        let is_structure = matches!(
            value.op,
            Op::Record(_) | Op::Response | Op::Tuple | Op::Wrapped | Op::Sentinel(_)
        );
        let is_too_deep =
            value.is_condition() && value.clause_count() > 4 || value.size > 90 + opaque.size;
        let is_thing = |case: &&Term| {
            !case.is_constant()
                && !case.is_error()
                && case.op != Op::Response
                && case.label.formula.is_none()
        };
        let is_tangled = match value.op {
            Op::Choice => {
                value.label.formula.is_none()
                    && value.cases().filter(is_thing).count() > 1
                    && !value.cases().any(|case| case.op == Op::Response || case.is_error())
            }
            Op::Field(_) => value.root().op == Op::Choice,
            _ => false,
        };
        if !is_structure
            && (is_too_deep
                || is_tangled
                || value.holds_unfollowed() && value.contains(is_own_detail))
        {
            return opaque
                .clone()
                .inheriting(&Label { formula: value.label.formula, ..Label::default() });
        }
        let is_given = call.args.contains(&value) || value == call.receiver;
        if value.is_constant()
            || value.is_condition()
            || is_given
            || matches!(value.op, Op::Field(_) | Op::Count | Op::Now)
        {
            return value.inheriting(&call.label);
        }
        value.relabel(|label| {
            let is_thing = call.label.entity.is_some() && call.label.sort == Sort::Object;
            label.name =
                if is_thing { None } else { result_name(&call.name).or(label.name.take()) };
            label.entity = call.label.entity.or(label.entity);
            label.sort =
                if call.label.sort == Sort::Unknown { label.sort } else { call.label.sort };
        })
    }
}

fn is_named_like_a_check(name: &str) -> bool {
    let is_check = |word: &String| {
        matches!(
            word.as_str(),
            "check" | "assert" | "require" | "ensure" | "authorize" | "authenticate" | "verify"
        )
    };
    crate::words::split(name).first().is_some_and(is_check)
}

fn is_internal_error(error: &Term) -> bool {
    error.class().is_some_and(|class| class.name().starts_with("Internal"))
        || error.as_status() == Some(500)
}

fn is_lifted(world: &World, rule: &Rule, summary: &Summary) -> bool {
    let is_input = |part: &Term| {
        matches!(part.op, Op::Param { .. } | Op::This) && !world.is_plumbing(part)
            || matches!(&part.op, Op::Field(_)) && matches!(part.parts[0].op, Op::Param { .. })
    };
    let is_remote_fault = || {
        rule.outcome.terms().iter().any(|error| is_internal_error(error))
            || !rule.active().any(|term| {
                term.contains(is_input)
                    || term.holds_unfollowed()
                    || term.contains(|part| matches!(part.op, Op::Stated { .. }))
            })
    };
    if rule.depth >= 1
        && matches!(rule.outcome, Outcome::Raise { channel: Channel::Thrown, .. })
        && !rule.is_unconditional()
        && is_remote_fault()
    {
        return false;
    }
    match &rule.outcome {
        Outcome::Raise { channel: Channel::Fatal, .. } => summary.exits.is_empty(),
        Outcome::Set { role: SetRole::Plain, .. } => rule.depth < 2,
        Outcome::Filter { .. } => rule.depth < 2,
        _ => {
            let is_obscure = rule.depth >= 2 && rule.active().any(Term::holds_unfollowed);
            let is_mapping = rule.active().any(|term| {
                matches!(term.literal().0.op, Op::Is | Op::Equal | Op::In) && term.holds_param()
            }) && matches!(rule.outcome, Outcome::Respond { .. });
            rule.depth < DEEPEST_LIFT
                && !is_obscure
                && (is_mapping
                    || rule.active().map(Term::clause_count).sum::<usize>() <= MOST_LIFTED_CLAUSES)
        }
    }
}

/// The error of a function that does nothing but make one.
fn made_error(summary: &Summary, ran: &Ran) -> Option<Term> {
    match ran.raises.as_slice() {
        [only]
            if summary.exits.is_empty()
                && only.is_unconditional()
                && summary.rules.len() == 1
                && summary.returns_only_error =>
        {
            only.outcome.terms().first().map(|error| (*error).clone())
        }
        _ => None,
    }
}
