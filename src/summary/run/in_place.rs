//! Runs a callee's body inside its caller's run, with all that the caller knows.

use super::bind::Bound;
use super::calls::Ran;
use super::frame::{Entered, Frame};
use super::{Call, Flow, MOST_STEPS, Runner, Slot};
use crate::ir::{DeclKind, Language};
use crate::library::{Nature, Part};
use crate::link::{DeclRef, Type};
use crate::summary::rule::{Channel, Condition, Outcome, Rule, Site, Summary};
use crate::summary::world::named_owner;
use crate::term::{Op, Term};

const MOST_FRAMES: usize = 28;
/// Deeper than this, a summary will do for the project's own functions.
const DEEPEST: u8 = 6;

impl<'w> Runner<'w> {
    /// Whether running `callee` here would find more than its summary has.
    pub(super) fn runs_in_place(
        &self,
        call: &Call,
        callee: DeclRef,
        summary: Option<&Summary>,
    ) -> bool {
        if self.program[callee].body.is_none() || !self.can_enter(callee) {
            return false;
        }
        if self.program.is_stub(callee.file) || self.frame.is_stub() {
            return true;
        }
        if self.steps > MOST_STEPS / 2 || self.frame.depth >= DEEPEST {
            return false;
        }
        let types = self.program[callee].params.iter();
        let types = types.map(|param| self.program.type_of_local(callee.file, param.local));
        let is_typed: Vec<bool> = types.map(|ty| self.world.label(ty).outside.is_some()).collect();
        let mut args = call.args.iter().enumerate();
        summary.is_some_and(|summary| summary.answers)
            || summary.is_none() && self.callers.iter().any(Frame::is_stub)
            || self.world.exact_class(&call.receiver).is_some()
                && !matches!(call.receiver.op, Op::Global(..))
            || self.is_view(&call.receiver)
            || args.any(|(at, arg)| self.tells_more(arg, is_typed.get(at) == Some(&true)))
    }

    pub(super) fn can_enter(&self, body: DeclRef) -> bool {
        let is_running = |frame: &&Frame| frame.body == body;
        // A stub's method may serve two objects, one inside the other.
        let allowed = usize::from(self.program.is_stub(body.file));
        self.world.is_read(body.file)
            && self.callers.len() < MOST_FRAMES
            && self.callers.iter().chain([&self.frame]).filter(is_running).count() <= allowed
    }

    pub(super) fn is_view(&self, value: &Term) -> bool {
        value.op == Op::This
            && self.request.is_some_and(|it| it.view.is_some() && it.view == value.label.entity)
    }

    /// Whether an argument is something that a summary could not have taken into account.
    fn tells_more(&self, arg: &Term, is_typed: bool) -> bool {
        let is_exchange = |value: &Term| match value.op {
            Op::Next => true,
            Op::Request(part) => matches!(part, Part::Request | Part::Reply),
            _ => {
                matches!(self.world.nature_of(value), Some(Nature::Reply | Nature::Request))
                    && !matches!(value.op, Op::Global(..))
            }
        };
        match &arg.op {
            Op::Named(_) => self.tells_more(&arg.parts[0], false),
            Op::Next | Op::Schema(_) | Op::Response => true,
            Op::Record(_) | Op::Sentinel(_) | Op::Symbol(..) | Op::Wrapped
                if self.is_answering() =>
            {
                true
            }
            Op::Global(name, None) => name == super::closures::REJECT,
            Op::Global(_, Some(class)) => self.world.extends_stub(*class),
            Op::Record(class) => {
                let holds = |part: &Term| is_exchange(part.parts.first().unwrap_or(part));
                class.decl.is_some_and(|class| self.world.extends_stub(class))
                    || arg.parts.iter().any(holds)
            }
            _ => !is_typed && is_exchange(arg) || self.is_view(arg),
        }
    }

    pub(super) fn call_in_place(&mut self, call: &Call, callee: DeclRef) -> Ran {
        let (bound, site) = (self.bound(call, callee), self.site(call.node));
        let mut frame = self.frame_for(callee, site);
        let is_own = self.frame.is_stub() || self.is_view(&call.receiver);
        if !(frame.is_stub() || is_own) {
            (frame.depth, frame.via) = (frame.depth + 1, frame.via.or(Some(callee)));
        }
        frame.entered.call = Some(site).filter(|_| !self.frame.is_stub());
        frame.this = Some(bound.receiver.clone()).filter(|it| it.op != Op::Null);
        let is_builder = bound.receiver.class().is_some()
            && bound.receiver.contains(|it| it.op == Op::Request(Part::Reply));
        let (first_rule, before) = (
            self.found.rules.len(),
            is_builder.then(|| (self.values.slots.clone(), self.path.conditions.clone())),
        );
        let ran = self.run_frame(frame, &bound);
        if let Some(((slots, conditions), (status, body))) =
            before.zip(self.one_answer_since(first_rule))
        {
            self.found.rules.truncate(first_rule);
            (self.values.slots, self.path.conditions, self.path.flow) =
                (slots, conditions, Flow::Goes);
            self.send(status, body, false, site);
        }
        ran
    }

    /// The answer of a response builder that has several ways of writing the same status.
    fn one_answer_since(&self, first_rule: usize) -> Option<(Term, Term)> {
        let rules = self.found.rules.get(first_rule..).filter(|it| it.len() > 1)?;
        let Outcome::Respond { status, body, .. } = &rules[0].outcome else { return None };
        let is_alike = |it: &Rule| {
            matches!(
                &it.outcome,
                Outcome::Respond { status: own, .. } if own == status
            )
        };
        let body = if body.op == Op::Tuple { Term::null() } else { body.clone() };
        rules.iter().all(is_alike).then(|| (status.clone(), body))
    }

    /// The frame of a function that is called at `site`, whose rules count as the caller's own.
    pub(super) fn frame_for(&self, function: DeclRef, site: Site) -> Frame<'w> {
        let is_stub = self.program.is_stub(function.file);
        Frame {
            owner: if is_stub { self.frame.owner } else { named_owner(self.program, function) },
            via: self.frame.via,
            depth: self.frame.depth,
            shown_at: is_stub.then_some(site),
            ..Frame::new(self.program, function)
        }
    }

    /// A closure belongs to the function that holds it, whoever calls it.
    pub(super) fn run_closure(
        &mut self,
        closure: DeclRef,
        args: &[Term],
        site: Site,
    ) -> Option<Ran> {
        if !self.can_enter(closure) {
            return None;
        }
        let holds_it = |frame: &&Frame| self.program.outwards(closure).any(|it| it == frame.body);
        let holder = [&self.frame].into_iter().chain(self.callers.iter().rev()).find(holds_it);
        let holder = holder
            .cloned()
            .unwrap_or_else(|| self.frame_for(named_owner(self.program, closure), site));
        let frame = Frame { body: closure, entered: Entered::default(), ..holder };
        let bound = super::bind::bind(self.program, closure, &Term::null(), args);
        Some(self.run_frame(frame, &Bound { is_open: true, ..bound }))
    }

    /// The first value of a field or variable that has no summary to give it.
    pub(super) fn initial_value(&mut self, decl: DeclRef) -> Option<Term> {
        if let Some(summary) = self.world.summary_below(decl, self.level) {
            return summary.value.clone();
        }
        let body = self.program[decl].body.filter(|_| self.can_enter(decl))?;
        let frame = self.frame_for(decl, self.frame.line(1));
        self.callers.push(std::mem::replace(&mut self.frame, frame));
        let value = self.eval(body);
        self.frame = self.callers.pop()?;
        Some(value)
    }

    /// Gives the running frame's parameters their values.
    pub(super) fn receive(&mut self, bound: &Bound) {
        let (file, decl) = (self.frame.file, &self.program[self.frame.body]);
        for (param, given) in decl.params.iter().zip(&bound.params) {
            self.values.fixed.remove(&(file, param.local));
            self.values.slots.retain(|(slot, _)| *slot != Slot::Local(file, param.local));
            let default = param.default.filter(|_| !bound.is_open || self.frame.is_stub());
            let value = match (given, default) {
                (Some(given), _) => Some(given.clone()),
                (None, Some(default)) => Some(self.eval(default)),
                (None, None) => {
                    (self.frame.language == Language::TypeScript && !bound.is_open).then(Term::null)
                }
            };
            value.into_iter().for_each(|value| self.bind(param.local, value));
        }
    }

    fn run_frame(&mut self, mut frame: Frame<'w>, bound: &Bound) -> Ran {
        let (first_fork, leaves) = (self.path.passed_forks.len() as u32, self.path.leaves);
        let entered = Entered {
            conditions: self.path.conditions.len(),
            attempts: self.failures.attempts.len() as u32,
            rules: self.found.rules.len(),
            ..frame.entered
        };
        frame.entered = entered;
        let outer_exits = std::mem::take(&mut self.found.exits);
        let outer_early = std::mem::take(&mut self.path.early_forks);
        let outer_returns = std::mem::take(&mut self.values.at_returns);
        let before = self.values.slots.clone();
        self.callers.push(std::mem::replace(&mut self.frame, frame));
        self.receive(bound);
        let decl = &self.program[self.frame.body];
        decl.body.into_iter().for_each(|body| drop(self.eval(body)));
        self.exit(Term::null(), self.frame.line(decl.line));

        let exits = std::mem::replace(&mut self.found.exits, outer_exits);
        let ending = self.value_of(&exits, first_fork);
        let is_returned = |rule: &mut Rule| {
            matches!(rule.outcome, Outcome::Raise { channel: Channel::Returned, .. })
        };
        let first_rule = entered.rules.min(self.found.rules.len());
        let raises: Vec<Rule> = self.found.rules.extract_if(first_rule.., is_returned).collect();
        let at_returns = std::mem::replace(&mut self.values.at_returns, outer_returns);
        self.values.slots = self.slots_after(at_returns).unwrap_or(before);
        self.path.conditions.truncate(entered.conditions);
        if raises.is_empty() {
            let proven = self.proven_by(&exits);
            self.path.conditions.extend(proven);
        }
        (self.path.early_forks, self.path.leaves) = (outer_early, leaves);
        let has_answered =
            self.found.rules.last().is_some_and(|it| matches!(it.outcome, Outcome::Respond { .. }))
                && self.found.rules.len() > first_rule;
        let is_over =
            exits.is_empty() && raises.is_empty() && (has_answered || !self.returns_failures());
        let flow = std::mem::replace(&mut self.path.flow, Flow::Goes);
        if is_over && flow == Flow::Rejected {
            self.path.flow = flow;
        }
        let value = ending.map(|ending| self.take_ending(&ending));
        if let Some(caller) = self.callers.pop() {
            self.frame = caller;
        }
        Ran { value, raises, may_succeed: !exits.is_empty() }
    }

    /// Whether the running body can hand back an error that is only plumbing.
    fn returns_failures(&self) -> bool {
        self.go_results(self.frame.body).is_some()
            || self.frame.language == Language::Rust && self.found.may_fail
            || matches!(self.program.type_of_decl(self.frame.body), Type::Fallible(_))
    }

    /// Splits what a body ended with into its result and what it did to the response.
    fn take_ending(&mut self, ending: &Term) -> Term {
        let part = |at: usize| match ending.op {
            Op::Choice => ending.map_cases(|case| case.parts[at].clone()),
            _ => ending.parts[at].clone(),
        };
        // A very large choice has lost some of its cases.
        if !(ending.op == Op::Ending
            || ending.op == Op::Choice && ending.cases().all(|it| it.op == Op::Ending))
        {
            return ending.hollow();
        }
        for (at, slot) in (1..).zip([Slot::Status, Slot::Sent, Slot::Complaint]) {
            let value = part(at);
            if self.values.reply(&slot) != value {
                self.values.set(slot, value);
            }
        }
        part(0)
    }

    /// The slots once a body has returned, by whichever of its ways.
    fn slots_after(&self, mut at_returns: Vec<Vec<(Slot, Term)>>) -> Option<Vec<(Slot, Term)>> {
        let mut slots = at_returns.pop()?;
        for (slot, value) in at_returns.into_iter().flatten() {
            match (slots.iter_mut().find(|(known, _)| *known == slot), &slot) {
                (Some((_, last)), Slot::Field(field)) if *last != value => {
                    *last = self.changed(field)
                }
                (None, Slot::Field(field)) => slots.push((slot.clone(), self.changed(field))),
                (None, Slot::Proceeded) => slots.push((slot, value)),
                _ => {}
            }
        }
        let is_own = |slot: &Slot| {
            matches!(slot, Slot::Local(file, local) if *file == self.frame.file
                && self.frame.facts[*local].owner == self.frame.body.decl)
        };
        if self.program[self.frame.body].kind != DeclKind::Closure {
            slots.retain(|(slot, _)| !is_own(slot));
        }
        Some(slots)
    }

    /// What holds on every way out, because all else was rejected.
    fn proven_by(&self, exits: &[Rule]) -> Vec<Condition> {
        let Some((first, others)) = exits.split_first() else { return Vec::new() };
        let is_in = |exit: &Rule, term: &Term| exit.conditions.iter().any(|it| it.term == *term);
        let passed = first.conditions.iter().filter(|it| self.path.is_passed(it));
        let common = passed.filter(|it| others.iter().all(|exit| is_in(exit, &it.term)));
        common.map(|it| Condition { passed: true, ..Condition::new(it.term.clone()) }).collect()
    }
}
