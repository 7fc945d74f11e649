//! Branches, loops and `try`: which conditions hold where.

use super::{Attempt, Flow, Runner, Slot};
use crate::ir::{Arm, Catch, LocalId, Loop, NodeId, NodeKind, Otherwise};
use crate::mine::rule::{Channel, Condition, Outcome, Rule, Site};
use crate::mine::term::{Op, Rewriter, Term};

/// A merged value larger than this is no longer followed.
const LARGEST_CHOICE: u32 = 120;

/// How one side of a branch ended.
struct Side {
    fork: u32,
    condition: Term,
    value: Term,
    flow: Flow,
    succeeds: bool,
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
        let first_early = self.early_forks.len();
        for &statement in statements {
            self.statement = Some(statement);
            self.eval(statement);
        }
        let value = value.map_or_else(Term::null, |value| self.eval_for(value, used));
        // Work under `if ok { …; return }` is as unconditional as work after `if !ok { throw }`.
        for (fork, leaves) in self.early_forks.split_off(first_early) {
            self.passed_forks[fork as usize] |=
                self.flow == Flow::Rejected && leaves == self.leaves;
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
        let site = Site { file: self.file, line: arm.line };
        self.fork(
            &condition,
            site,
            |run| run.eval_for(arm.body, used),
            |run| run.branch(rest, otherwise, used),
        )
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
        if self.flow != Flow::Goes {
            return Term::null();
        }
        let condition = self.settled(condition);
        match condition.as_bool() {
            Some(true) => return then(self),
            Some(false) => return otherwise(self),
            None => {}
        }
        let opposite = condition.not();
        let yes = self.side(condition, then);
        let no = self.side(opposite, otherwise);
        self.passed_forks[yes.fork as usize] |= yes.succeeds && !no.succeeds;
        self.passed_forks[no.fork as usize] |= no.succeeds && !yes.succeeds;
        match (yes.flow, no.flow) {
            (Flow::Goes, Flow::Goes) => self.join(yes, no),
            (Flow::Goes, _) => self.go_on(yes, &no, site),
            (_, Flow::Goes) => self.go_on(no, &yes, site),
            (first, second) => {
                self.flow = if first == second { first } else { Flow::Left };
                Term::null()
            }
        }
    }

    pub(super) fn settled(&self, condition: &Term) -> Term {
        condition.truthy().given(self.path.iter().map(|known| &known.term))
    }

    fn side(&mut self, condition: Term, work: impl FnOnce(&mut Self) -> Term) -> Side {
        let (start, leaves, before) = (self.path.len(), self.leaves, self.slots.clone());
        let fork = self.new_fork();
        self.assume(&condition, fork, None);
        let inside = self.path.len();
        let value = work(self);
        let learned = self.path.split_off(inside.min(self.path.len()));
        self.path.truncate(start);
        let flow = std::mem::replace(&mut self.flow, Flow::Goes);
        let slots = std::mem::replace(&mut self.slots, before);
        let succeeds = flow != Flow::Rejected || self.leaves > leaves;
        Side { fork, condition, value, flow, succeeds, slots, learned }
    }

    fn new_fork(&mut self) -> u32 {
        self.passed_forks.push(false);
        self.passed_forks.len() as u32 - 1
    }

    fn assume(&mut self, condition: &Term, fork: u32, skip: Option<Site>) {
        for part in condition.conjuncts().iter().filter(|part| part.as_bool() != Some(true)) {
            self.path.push(Condition { fork: Some(fork), skip, ..Condition::new(part.clone()) });
            // A call that did not fail got past each of its own checks.
            if let (Op::Failed(attempt), false) = (&part.literal().0.op, part.literal().1) {
                let facts = self.attempts[*attempt as usize].raises.iter().filter_map(Rule::proves);
                self.path
                    .extend(facts.map(|fact| Condition { passed: true, ..Condition::new(fact) }));
            }
        }
    }

    pub(super) fn is_passed(&self, condition: &Condition) -> bool {
        condition.passed || condition.fork.is_some_and(|fork| self.passed_forks[fork as usize])
    }

    fn go_on(&mut self, going: Side, ended: &Side, site: Site) -> Term {
        self.assume(&going.condition, going.fork, ended.succeeds.then_some(site));
        self.path.extend(going.learned);
        self.slots = going.slots;
        if ended.succeeds {
            self.early_forks.push((ended.fork, self.leaves));
        }
        going.value
    }

    fn join(&mut self, yes: Side, no: Side) -> Term {
        for side in [&yes, &no] {
            let skips: Vec<&Condition> = side
                .learned
                .iter()
                .filter(|learned| !self.is_passed(learned) && !is_success(&learned.term))
                .collect();
            if let Some(first) = skips.first() {
                let stayed = Term::all(skips.iter().map(|skip| skip.term.clone()));
                let fork = self.new_fork();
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
            let untouched = || match slot {
                Slot::Local(local) => self.fixed.get(local).cloned(),
                Slot::Field(field) => Some(field.clone()),
                Slot::Status | Slot::Complaint => Some(Term::null()),
            };
            let value = match (value_in(&yes).or_else(untouched), value_in(&no).or_else(untouched))
            {
                (Some(first), Some(second)) => self.either(slot, &yes.condition, first, second),
                (first, second) => first.or(second).unwrap_or_else(Term::null),
            };
            merged.push((slot.clone(), value));
        }
        self.slots = merged;
        Term::choice([(yes.condition, yes.value)], no.value)
    }

    fn either(&self, slot: &Slot, condition: &Term, first: Term, second: Term) -> Term {
        if first == second {
            return first;
        }
        let choice = Term::choice([(condition.clone(), first.clone())], second.clone());
        match slot {
            Slot::Local(local) if choice.size > LARGEST_CHOICE => {
                self.varying(*local, None, vec![first, second])
            }
            Slot::Local(local) => self.labelled_as(*local, choice),
            // "The stock, after it may have been changed" reads best as the field itself.
            Slot::Field(field) => Term::labelled(
                Op::Varying(self.at(NodeId(self.steps))),
                vec![field.clone()],
                field.label.clone(),
            ),
            Slot::Status | Slot::Complaint => choice,
        }
    }

    pub(super) fn run_loop(&mut self, node: NodeId, each: &Loop) -> Term {
        let over = each.over.map(|over| self.eval(over));
        let collection = over.as_ref().map(|over| self.iterated(over));
        self.repeat(node, collection.as_ref(), |run| {
            if let (Some(over), Some(collection)) = (&over, &collection) {
                if let Some(item) = each.item {
                    run.bind(item, run.element_of(over));
                }
                if let Some(key) = each.key {
                    run.bind(key, run.varying(key, None, vec![collection.clone()]));
                }
            }
            let condition = each.condition.map(|condition| run.condition(condition));
            let is_plain = |condition: &Term| {
                !condition.holds_unfollowed()
                    && !condition.contains(|part| matches!(part.op, Op::Call(_)))
            };
            let condition = condition.filter(is_plain).unwrap_or_else(|| Term::bool(true));
            run.when(&condition, run.site(node), |run| drop(run.eval(each.body)));
            Term::null()
        })
    }

    /// Runs `body`, found at `node`, as something that happens any number of times.
    pub(super) fn repeat(
        &mut self,
        node: NodeId,
        over: Option<&Term>,
        body: impl FnOnce(&mut Self) -> Term,
    ) -> Term {
        let mut changed = Vec::new();
        self.collect_changed(node, &mut changed);
        let mut carried = Vec::new();
        for local in changed {
            if let Some(before) =
                self.known(local).filter(|before| !before.is_error() && !self.is_error_local(local))
            {
                let during = self.varying(local, Some(node), vec![before.clone()]);
                self.set_slot(Slot::Local(local), during.clone());
                carried.push((local, before, during));
            }
        }
        let (start, first_fork, first_exit, leaves) =
            (self.path.len(), self.passed_forks.len() as u32, self.exits.len(), self.leaves);
        let outer =
            std::mem::replace(&mut self.each, Some(over.cloned().unwrap_or_else(Term::null)));
        let outer_breaks = std::mem::take(&mut self.breaks);
        let before = self.slots.clone();
        let value = body(self);
        self.each = outer;
        self.path.truncate(start);
        if std::mem::replace(&mut self.flow, Flow::Goes) == Flow::Rejected {
            self.slots = before;
        }
        let breaks = std::mem::replace(&mut self.breaks, outer_breaks);
        self.leaves = leaves + (self.exits.len() - first_exit) as u32;
        for (local, before, during) in carried {
            let after = self.after_loop(local, over, (&before, &during), &breaks, start);
            self.set_slot(
                Slot::Local(local),
                after.unwrap_or_else(|| {
                    let last = self.known(local).unwrap_or_else(Term::null);
                    self.varying(local, Some(node), vec![during, last])
                }),
            );
        }
        self.leave_loop(over, first_fork, first_exit, node);
        value
    }

    /// A flag that a loop sets, or a list that it fills, tells whether some element passed a test.
    fn after_loop(
        &self,
        local: LocalId,
        over: Option<&Term>,
        (before, during): (&Term, &Term),
        breaks: &[super::Break],
        start: usize,
    ) -> Option<Term> {
        if let (Some(over), Some(last), true) = (over, self.known(local), breaks.is_empty())
            && let Some(total) = super::collections::summed(over, (before, during), &last)
        {
            return Some(self.labelled_as(local, total.inheriting(&last.label)));
        }
        let starts_blank = before.is_constant() && before.as_number().is_none()
            || before.op == Op::List
            || before.op == Op::Choice;
        let over = over.filter(|_| starts_blank)?;
        let last = self.known(local)?;
        let mut cases = if last.op == Op::Choice {
            last.guarded_cases()
        } else {
            vec![(Term::bool(true), last)]
        };
        for left in breaks {
            let value = left.slots.iter().find(|(slot, _)| *slot == Slot::Local(local))?.1.clone();
            let conditions =
                left.path.iter().skip(start).filter(|condition| !self.is_passed(condition));
            cases.push((Term::all(conditions.map(|condition| condition.term.clone())), value));
        }
        cases.retain(|(_, value)| value != during);
        let found = cases.first()?.1.clone();
        let is_alike =
            |value: &Term| *value == found || value.op == Op::Appended && found.op == Op::Appended;
        let was_skipping =
            breaks.iter().any(|left| left.slots.iter().any(|(_, value)| value == during));
        if was_skipping
            || !cases.iter().all(|(_, value)| is_alike(value))
            || found.op != Op::Appended && found.contains(|part| part == during)
        {
            return None;
        }
        let test = Term::any(cases.into_iter().map(|(condition, _)| condition));
        let test =
            Rewriter::of_unfollowed(|part| (part == during).then(|| before.clone())).rewrite(&test);
        Some(
            self.labelled_as(
                local,
                Term::choice([(Term::exists(over, &test), found)], before.clone()),
            ),
        )
    }

    /// A return inside a loop happens if its test holds for some element; the code after the loop
    /// runs if it holds for none.
    fn leave_loop(
        &mut self,
        over: Option<&Term>,
        first_fork: u32,
        first_exit: usize,
        node: NodeId,
    ) {
        let mut tests = Vec::new();
        let fork = self.new_fork();
        for at in first_exit..self.exits.len() {
            let is_inner =
                |condition: &Condition| condition.fork.is_some_and(|fork| fork >= first_fork);
            let (inner, mut outer): (Vec<_>, Vec<_>) =
                std::mem::take(&mut self.exits[at].conditions).into_iter().partition(is_inner);
            let test = Term::all(
                inner
                    .into_iter()
                    .filter(|condition| !self.is_passed(condition))
                    .map(|condition| condition.term),
            );
            let test = over.map_or_else(|| test.clone(), |over| Term::exists(over, &test));
            outer.push(Condition { fork: Some(fork), ..Condition::new(test.clone()) });
            self.exits[at].conditions = outer;
            tests.extend(Some(test).filter(|test| {
                !test.contains(|part| part.op == Op::Fails) && test.as_bool().is_none()
            }));
        }
        if !tests.is_empty() {
            let after = self.new_fork();
            self.assume(&Term::any(tests).not(), after, Some(self.site(node)));
            self.early_forks.push((fork, self.leaves));
        }
    }

    fn collect_changed(&self, node: NodeId, changed: &mut Vec<LocalId>) {
        let target = match &self.facts[node].kind {
            NodeKind::Assign { target, .. } => Some(*target),
            NodeKind::Call(call) => match &self.facts[call.callee].kind {
                NodeKind::Member { object, name } if super::collections::adds_element(name) => {
                    Some(*object)
                }
                _ => None,
            },
            NodeKind::Function(closure) => {
                self.facts[*closure]
                    .body
                    .into_iter()
                    .for_each(|body| self.collect_changed(body, changed));
                None
            }
            _ => None,
        };
        if let Some(NodeKind::Local(local)) = target.map(|target| &self.facts[target].kind)
            && (self.facts[*local].is_reassigned
                || self
                    .known(*local)
                    .is_some_and(|value| super::collections::is_built_here(&value)))
            && !changed.contains(local)
        {
            changed.push(*local);
        }
        self.facts[node].kind.for_each_child(|child| self.collect_changed(child, changed));
    }

    pub(super) fn leave_iteration(&mut self) {
        self.breaks.push(super::Break { path: self.path.clone(), slots: self.slots.clone() });
        self.leaves += 1;
        self.flow = Flow::Left;
    }

    pub(super) fn run_try(&mut self, node: NodeId, body: NodeId, catches: &[Catch]) {
        let (start, first_rule, first_call, before) =
            (self.path.len(), self.rules.len(), self.calls.len(), self.slots.clone());
        let (first_fork, first_exit) = (self.passed_forks.len() as u32, self.exits.len());
        self.eval(body);
        if catches.is_empty() {
            return;
        }
        let is_thrown =
            |outcome: &Outcome| matches!(outcome, Outcome::Raise { channel: Channel::Thrown, .. });
        let raises = self.rules.extract_if(first_rule.., |rule| is_thrown(&rule.outcome)).collect();
        let last_rule = self.rules.len();
        let subject = match &self.calls[first_call..] {
            [only] => only.clone(),
            _ => Term::new(Op::Quoted(self.at(node)), Vec::new()),
        };
        let attempt =
            self.add_attempt(Attempt { subject, raises, may_fail: true, always_fails: false });

        let learned = self.path.split_off(start.min(self.path.len()));
        let body_flow = std::mem::replace(&mut self.flow, Flow::Goes);
        let body_slots = std::mem::replace(&mut self.slots, before);
        // A result from a handler comes first, as the body's own holds only where nothing failed.
        let body_exits = self.exits.split_off(first_exit);
        let mut is_swallowed = false;
        let failed = |run: &mut Self| {
            run.handling.push(attempt);
            run.catch(attempt, catches, node);
            run.handling.pop();
            is_swallowed = run.flow == Flow::Goes;
            Term::null()
        };
        let succeeded = |run: &mut Self| {
            run.path.extend(learned);
            (run.flow, run.slots) = (body_flow, body_slots);
            run.leaves += u32::from(body_flow == Flow::Left);
            Term::null()
        };
        self.fork(&Term::leaf(Op::Failed(attempt)), self.site(node), failed, succeeded);
        self.exits.extend(body_exits);
        if is_swallowed {
            self.weaken(first_rule..last_rule, first_fork);
        }
    }

    fn catch(&mut self, attempt: u32, catches: &[Catch], node: NodeId) {
        let error = Term::leaf(Op::Caught(attempt));
        let Some((catch, rest)) = catches.split_first() else {
            return self.raise(error, Channel::Thrown, self.site(node));
        };
        let classes: Vec<Term> = catch.classes.iter().map(|&class| self.eval(class)).collect();
        let matches = if classes.is_empty() {
            Term::bool(true)
        } else {
            Term::any(classes.iter().map(|class| error.is_a(class)))
        };
        let handle = |run: &mut Self| {
            catch.local.into_iter().for_each(|local| run.bind(local, error.clone()));
            run.eval(catch.body)
        };
        let pass_on = |run: &mut Self| {
            run.catch(attempt, rest, node);
            Term::null()
        };
        self.fork(&matches, Site { file: self.file, line: catch.line }, handle, pass_on);
    }

    /// Where an error is swallowed, the checks before an effect decide whether it happens, and the
    /// effect itself may fail unnoticed.
    pub(super) fn weaken(&mut self, rules: std::ops::Range<usize>, first_fork: u32) {
        for rule in &mut self.rules[rules] {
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
