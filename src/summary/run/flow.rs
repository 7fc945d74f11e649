//! Branches and `try`: which conditions hold where.

use super::{Attempt, Flow, Onward, Runner, Slot};
use crate::ir::{Arm, Catch, NodeId, Origin, Otherwise};
use crate::library::Part;
use crate::summary::rule::{Channel, Condition, Outcome, Rule, Site};
use crate::term::{Op, Term};

/// A merged value larger than this is no longer followed.
const LARGEST_CHOICE: u32 = 120;

/// How one side of a branch ended.
struct Side {
    fork: u32,
    condition: Term,
    value: Term,
    flow: Flow,
    succeeds: bool,
    /// Whether some path through it left without rejecting.
    has_way_out: bool,
    slots: Vec<(Slot, Term)>,
    /// What early exits inside it added to the path.
    learned: Vec<Condition>,
}

/// Whether an expression's value is used, or is what the function returns.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Value,
    Returned,
}

impl Runner<'_> {
    pub(super) fn block(
        &mut self,
        statements: &[NodeId],
        value: Option<NodeId>,
        used: Use,
    ) -> Term {
        let first_early = self.path.early_forks.len();
        for &statement in statements {
            self.frame.statement = Some(statement);
            self.eval(statement);
        }
        let value = value.map_or_else(Term::null, |value| self.eval_for(value, used));
        // Work under `if ok { …; return }` is as unconditional as work after `if !ok { throw }`.
        for (fork, leaves) in self.path.early_forks.split_off(first_early) {
            self.path.passed_forks[fork as usize] |=
                self.path.flow == Flow::Rejected && leaves == self.path.leaves;
        }
        value
    }

    pub(super) fn branch(
        &mut self,
        arms: &[Arm],
        otherwise: Option<&Otherwise>,
        used: Use,
    ) -> Term {
        let Some((arm, rest)) = arms.split_first() else {
            return otherwise.map_or_else(Term::null, |last| self.eval_for(last.body, used));
        };
        let condition = self.condition(arm.condition);
        let condition = self.with_place_of_validation(condition, arm.condition);
        let site = self.frame.line(arm.line);
        self.fork(
            &condition,
            site,
            |run| run.eval_for(arm.body, used),
            |run| run.branch(rest, otherwise, used),
        )
    }

    /// A form is checked in a stub, and the line to cite is the one that asks for its verdict.
    fn with_place_of_validation(&self, condition: Term, node: NodeId) -> Term {
        let is_unplaced = |it: &Term| matches!(it.op, Op::Invalid(_)) && it.label.source.is_none();
        let has_one = condition.conjuncts().iter().any(|it| is_unplaced(it.literal().0));
        if !has_one || self.frame.is_stub() {
            return condition;
        }
        let source = Some(self.at(node));
        condition.map_tests(&|it| is_unplaced(it).then(|| it.relabel(|own| own.source = source)))
    }

    /// Runs `work` where `condition` holds.
    pub(super) fn when(&mut self, condition: &Term, site: Site, work: impl FnOnce(&mut Self)) {
        let then = |run: &mut Self| {
            work(run);
            Term::null()
        };
        self.fork(condition, site, then, |_| Term::null());
    }

    pub(super) fn fork(
        &mut self,
        condition: &Term,
        site: Site,
        then: impl FnOnce(&mut Self) -> Term,
        otherwise: impl FnOnce(&mut Self) -> Term,
    ) -> Term {
        if self.path.flow != Flow::Goes {
            return Term::null();
        }
        let condition = self.path.settled(condition);
        match condition.as_bool() {
            Some(true) => return then(self),
            Some(false) => return otherwise(self),
            None => {}
        }
        let opposite = condition.not();
        let yes = self.side(condition, then);
        let no = self.side(opposite, otherwise);
        self.path.passed_forks[yes.fork as usize] |= yes.succeeds && !no.succeeds;
        self.path.passed_forks[no.fork as usize] |= no.succeeds && !yes.succeeds;
        match (yes.flow, no.flow) {
            (Flow::Goes, Flow::Goes) => self.join(yes, no),
            (Flow::Goes, _) => self.go_on(yes, &no, site),
            (_, Flow::Goes) => self.go_on(no, &yes, site),
            (first, second) => {
                self.path.flow = if first == second { first } else { Flow::Left };
                Term::null()
            }
        }
    }

    fn side(&mut self, condition: Term, work: impl FnOnce(&mut Self) -> Term) -> Side {
        let (start, leaves, before) =
            (self.path.conditions.len(), self.path.leaves, self.values.slots.clone());
        let fork = self.path.new_fork();
        self.assume(&condition, fork, None);
        let inside = self.path.conditions.len();
        let value = work(self);
        let learned = self.path.conditions.split_off(inside.min(self.path.conditions.len()));
        self.path.conditions.truncate(start);
        let flow = std::mem::replace(&mut self.path.flow, Flow::Goes);
        let slots = std::mem::replace(&mut self.values.slots, before);
        let has_way_out = self.path.leaves > leaves;
        let succeeds = flow != Flow::Rejected || has_way_out;
        Side { fork, condition, value, flow, succeeds, has_way_out, slots, learned }
    }

    pub(super) fn assume(&mut self, condition: &Term, fork: u32, skip: Option<Site>) {
        for part in condition.conjuncts().iter().filter(|part| part.as_bool() != Some(true)) {
            self.path.conditions.push(Condition {
                fork: Some(fork),
                skip,
                ..Condition::new(part.clone())
            });
            // A call that did not fail got past each of its own checks.
            if let (Op::Failed(attempt), false) = (&part.literal().0.op, part.literal().1) {
                let facts = self.failures.attempts[*attempt as usize]
                    .raises
                    .iter()
                    .filter_map(Rule::proves);
                self.path
                    .conditions
                    .extend(facts.map(|fact| Condition { passed: true, ..Condition::new(fact) }));
            }
        }
    }

    fn go_on(&mut self, going: Side, ended: &Side, site: Site) -> Term {
        self.assume(&going.condition, going.fork, ended.succeeds.then_some(site));
        self.path.conditions.extend(going.learned);
        self.values.slots = going.slots;
        if ended.succeeds && !going.has_way_out {
            self.path.early_forks.push((ended.fork, self.path.leaves));
        }
        going.value
    }

    fn join(&mut self, yes: Side, no: Side) -> Term {
        for side in [&yes, &no] {
            let skips: Vec<&Condition> = side
                .learned
                .iter()
                .filter(|learned| !self.path.is_passed(learned) && !is_success(&learned.term))
                .collect();
            if let Some(first) = skips.first() {
                let stayed = Term::all(skips.iter().map(|skip| skip.term.clone()));
                let fork = self.path.new_fork();
                self.assume(&Term::any([side.condition.not(), stayed]), fork, first.skip);
            }
        }
        let mut merged = Vec::new();
        for (slot, _) in yes.slots.iter().chain(&no.slots) {
            if merged.iter().any(|(done, _)| done == slot) {
                continue;
            }
            let value_in = |side: &Side| {
                side.slots.iter().find(|(other, _)| other == slot).map(|(_, value)| value.clone())
            };
            let first = value_in(&yes).or_else(|| self.untouched(slot));
            let second = value_in(&no).or_else(|| self.untouched(slot));
            let value = match (first, second) {
                (Some(first), Some(second)) => self.either(slot, &yes.condition, first, second),
                (first, second) => first.or(second).unwrap_or_else(Term::null),
            };
            merged.push((slot.clone(), value));
        }
        self.values.slots = merged;
        Term::choice([(yes.condition, yes.value)], no.value)
    }

    /// What a slot holds on the side of a fork that does not write it.
    fn untouched(&mut self, slot: &Slot) -> Option<Term> {
        match slot {
            Slot::Local(file, local) => match self.program[*file].facts[*local].origin {
                // These have a value without a statement that binds it.
                Origin::Alias(_) | Origin::Param(_) if *file == self.frame.file => {
                    Some(self.local(*local))
                }
                _ => self.values.fixed.get(&(*file, *local)).cloned(),
            },
            Slot::Field(field) => Some(field.clone()),
            _ => slot.at_first(),
        }
    }

    fn either(&self, slot: &Slot, condition: &Term, first: Term, second: Term) -> Term {
        if first == second {
            return first;
        }
        let choice = Term::choice([(condition.clone(), first.clone())], second.clone());
        match slot {
            Slot::Local(file, _) if *file != self.frame.file => choice,
            Slot::Local(_, local)
                if choice.size > LARGEST_CHOICE
                    && !choice.cases().any(|it| it.op == Op::Response) =>
            {
                self.varying(*local, None, vec![first, second])
            }
            Slot::Local(_, local) => self.labelled_as(*local, choice),
            Slot::Field(_) if first.as_status().is_some() || second.as_status().is_some() => choice,
            Slot::Field(field) => self.changed(field),
            _ => choice,
        }
    }

    /// "The stock, after it may have been changed" reads best as the field itself.
    pub(super) fn changed(&self, field: &Term) -> Term {
        Term::labelled(
            Op::Varying(self.at(NodeId(self.steps))),
            vec![field.clone()],
            field.label.clone(),
        )
    }

    pub(super) fn run_try(&mut self, node: NodeId, body: NodeId, catches: &[Catch]) {
        let (start, first_rule, first_call, before) = (
            self.path.conditions.len(),
            self.found.rules.len(),
            self.failures.calls.len(),
            self.values.slots.clone(),
        );
        let (first_fork, first_exit) =
            (self.path.passed_forks.len() as u32, self.found.exits.len());
        self.eval(body);
        if catches.is_empty() {
            return;
        }
        let is_thrown =
            |outcome: &Outcome| matches!(outcome, Outcome::Raise { channel: Channel::Thrown, .. });
        let raises: Vec<Rule> =
            self.found.rules.extract_if(first_rule.., |rule| is_thrown(&rule.outcome)).collect();
        if let Some(error) = self.error_being_answered(&raises) {
            self.path.conditions.truncate(start);
            (self.path.flow, self.values.slots) = (Flow::Goes, before);
            self.values.set(Slot::Proceeded, Term::bool(true));
            return self.catch(&error, catches, node);
        }
        let last_rule = self.found.rules.len();
        let subject = match &self.failures.calls[first_call..] {
            [only] => only.clone(),
            all if let Some(parser) = parser_among(all) => parser.clone(),
            _ => Term::new(Op::Quoted(self.at(node)), Vec::new()),
        };
        let attempt =
            self.failures.add(Attempt { subject, raises, may_fail: true, always_fails: false });

        let learned = self.path.conditions.split_off(start.min(self.path.conditions.len()));
        let body_flow = std::mem::replace(&mut self.path.flow, Flow::Goes);
        let body_slots = std::mem::replace(&mut self.values.slots, before);
        // A result from a handler comes first, as the body's own holds only where nothing failed.
        let body_exits = self.found.exits.split_off(first_exit);
        let mut is_swallowed = false;
        let failed = |run: &mut Self| {
            run.catch(&Term::leaf(Op::Caught(attempt)), catches, node);
            is_swallowed = run.path.flow == Flow::Goes;
            Term::null()
        };
        let succeeded = |run: &mut Self| {
            run.path.conditions.extend(learned);
            (run.path.flow, run.values.slots) = (body_flow, body_slots);
            run.path.leaves += u32::from(body_flow == Flow::Left);
            Term::null()
        };
        self.fork(&Term::leaf(Op::Failed(attempt)), self.site(node), failed, succeeded);
        self.found.exits.extend(body_exits);
        if is_swallowed {
            self.unless_overwritten(first_rule..last_rule, attempt);
            self.weaken(first_rule..last_rule, first_fork);
        }
    }

    /// The error that is being followed to its response, if it is among these.
    fn error_being_answered(&self, raises: &[Rule]) -> Option<Term> {
        let Onward::Fails(error, _) = &self.request?.onward else { return None };
        raises.iter().any(|raise| raise.outcome.terms() == [error]).then(|| error.clone())
    }

    fn catch(&mut self, error: &Term, catches: &[Catch], node: NodeId) {
        let Some((catch, rest)) = catches.split_first() else {
            return self.raise(error.clone(), Channel::Thrown, self.site(node));
        };
        let classes: Vec<Term> = catch.classes.iter().map(|&class| self.eval(class)).collect();
        let matches = if classes.is_empty() {
            Term::bool(true)
        } else {
            Term::any(classes.iter().map(|class| error.is_a(class)))
        };
        let handle = |run: &mut Self| {
            catch.local.into_iter().for_each(|local| run.bind(local, error.clone()));
            run.failures.handling.push(error.clone());
            let value = run.eval(catch.body);
            run.failures.handling.pop();
            value
        };
        let pass_on = |run: &mut Self| {
            run.catch(error, rest, node);
            Term::null()
        };
        self.fork(&matches, self.frame.line(catch.line), handle, pass_on);
    }

    /// What a `try` writes holds only if nothing fails, where its handler writes the same field.
    fn unless_overwritten(&mut self, rules: std::ops::Range<usize>, attempt: u32) {
        let fails = self.without_attempts(0)(&Term::leaf(Op::Failed(attempt)));
        let (tried, handled) = self.found.rules.split_at_mut(rules.end);
        let target = |rule: &Rule| match &rule.outcome {
            Outcome::Set { target, .. } => Some(target.clone()),
            _ => None,
        };
        let overwritten: Vec<Term> = handled.iter().filter_map(target).collect();
        for rule in tried[rules.start..]
            .iter_mut()
            .filter(|rule| target(rule).is_some_and(|it| overwritten.contains(&it)))
        {
            rule.conditions.push(Condition::new(fails.not()));
        }
    }

    /// Where an error is swallowed, the checks before an effect decide whether it happens, and the
    /// effect itself may fail unnoticed.
    pub(super) fn weaken(&mut self, rules: std::ops::Range<usize>, first_fork: u32) {
        for rule in &mut self.found.rules[rules] {
            if let Outcome::Effect(effect) = &mut rule.outcome {
                effect.is_attempted = true;
                for condition in rule
                    .conditions
                    .iter_mut()
                    .filter(|condition| condition.fork.is_some_and(|fork| fork >= first_fork))
                {
                    condition.fork = None;
                }
            }
        }
    }
}

/// Whether a condition says only that an attempt did not fail, or not in one certain way.
pub fn is_success(condition: &Term) -> bool {
    let is_about_error = |term: &Term| matches!(term.op, Op::Failed(_) | Op::Caught(_));
    match condition.op {
        Op::Not => {
            condition.contains(is_about_error) && !matches!(condition.parts[0].op, Op::Exists)
        }
        Op::Any => {
            condition.parts.iter().any(|part| part.op == Op::Not && is_about_error(&part.parts[0]))
        }
        _ => false,
    }
}

/// The call in a `try` that it is there for: one that parses what a header holds, or that ends a
/// chain which only sets a parser up.
fn parser_among(calls: &[Term]) -> Option<&Term> {
    let is_sent = |it: &Term| matches!(it.op, Op::Request(Part::Header | Part::Cookie));
    calls.iter().rfind(|call| {
        let is_whole = || calls.iter().all(|other| call.contains(|it| it == other));
        matches!(&call.op, Op::Call(it) if super::is_parser(&it.name))
            && (call.parts[1..].iter().any(|it| it.contains(is_sent)) || is_whole())
    })
}
