//! Loops: what holds for some element, and what is known after the last.

use super::{Flow, Runner, Slot};
use crate::ir::{LocalId, Loop, NodeId, NodeKind};
use crate::summary::rule::Condition;
use crate::term::{Label, Op, Rewriter, Term};

impl Runner<'_> {
    pub(super) fn run_loop(&mut self, node: NodeId, each: &Loop) -> Term {
        let over = each.over.map(|over| self.eval(over));
        if over.as_ref().is_some_and(|over| self.run_unrolled(node, each, over)) {
            return Term::null();
        }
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
                self.values.set(Slot::Local(self.frame.file, local), during.clone());
                carried.push((local, before, during));
            }
        }
        let (start, first_fork, first_exit, leaves) = (
            self.path.conditions.len(),
            self.path.passed_forks.len() as u32,
            self.found.exits.len(),
            self.path.leaves,
        );
        let outer = self.path.each.replace(over.cloned().unwrap_or_else(Term::null));
        let outer_breaks = std::mem::take(&mut self.path.breaks);
        let before = self.values.slots.clone();
        let value = body(self);
        self.path.each = outer;
        self.path.conditions.truncate(start);
        if std::mem::replace(&mut self.path.flow, Flow::Goes) == Flow::Rejected {
            self.values.slots = before;
        }
        let breaks = std::mem::replace(&mut self.path.breaks, outer_breaks);
        self.path.leaves = leaves + (self.found.exits.len() - first_exit) as u32;
        for (local, before, during) in carried {
            let after = self.after_loop(local, over, (&before, &during), &breaks, start);
            self.values.set(
                Slot::Local(self.frame.file, local),
                after.unwrap_or_else(|| {
                    let last = self.known(local).unwrap_or_else(Term::null);
                    let added = |it: &Term| it.label.entity.filter(|_| it.op == Op::Appended);
                    let label = Label { entity: last.find(&mut { added }), ..Label::default() };
                    self.varying(local, Some(node), vec![during, last]).inheriting(&label)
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
            && let Some(total) = super::standard::collections::summed(over, (before, during), &last)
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
            let value = left
                .slots
                .iter()
                .find(|(slot, _)| *slot == Slot::Local(self.frame.file, local))?
                .1
                .clone();
            let conditions =
                left.path.iter().skip(start).filter(|condition| !self.path.is_passed(condition));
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
                Term::choice([(Term::exists(over, &test), found.clone())], before.clone())
                    .inheriting(&Label { entity: found.label.entity, ..Label::default() }),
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
        let fork = self.path.new_fork();
        let mut is_untold = false;
        for at in first_exit..self.found.exits.len() {
            let is_inner =
                |condition: &Condition| condition.fork.is_some_and(|fork| fork >= first_fork);
            let (inner, mut outer): (Vec<_>, Vec<_>) =
                std::mem::take(&mut self.found.exits[at].conditions)
                    .into_iter()
                    .partition(is_inner);
            let test = Term::all(
                inner
                    .into_iter()
                    .filter(|condition| !self.path.is_passed(condition))
                    .map(|condition| condition.term),
            );
            let gives_up = test.conjuncts().iter().any(Term::is_failure_test)
                || over.is_none() && test.contains(|part| part.op == Op::Fails);
            let test = over.map_or_else(|| test.clone(), |over| Term::exists(over, &test));
            is_untold |= gives_up || test.as_bool().is_some();
            outer.push(Condition { fork: Some(fork), ..Condition::new(test.clone()) });
            self.found.exits[at].conditions = outer;
            tests.extend(Some(test).filter(|test| !gives_up && test.as_bool().is_none()));
        }
        if is_untold && over.is_none() {
            // What follows a loop of retries happens only if every one of them came to nothing.

            tests.push(Term::leaf(Op::Exhausted).not());
        }
        if !tests.is_empty() {
            let after = self.path.new_fork();
            self.assume(&Term::any(tests).not(), after, Some(self.site(node)));
            self.path.early_forks.push((fork, self.path.leaves));
        }
    }

    fn collect_changed(&self, node: NodeId, changed: &mut Vec<LocalId>) {
        let target = match &self.frame.facts[node].kind {
            NodeKind::Assign { target, .. } => Some(*target),
            NodeKind::Call(call) => match &self.frame.facts[call.callee].kind {
                NodeKind::Member { object, name }
                    if super::standard::collections::adds_element(name) =>
                {
                    Some(*object)
                }
                _ => None,
            },
            NodeKind::Function(closure) => {
                self.frame.facts[*closure]
                    .body
                    .into_iter()
                    .for_each(|body| self.collect_changed(body, changed));
                None
            }
            _ => None,
        };
        if let Some(NodeKind::Local(local)) = target.map(|target| &self.frame.facts[target].kind)
            && (self.frame.facts[*local].is_reassigned
                || self
                    .known(*local)
                    .is_some_and(|value| super::standard::collections::is_built_here(&value)))
            && !changed.contains(local)
        {
            changed.push(*local);
        }
        self.frame.facts[node].kind.for_each_child(|child| self.collect_changed(child, changed));
    }

    pub(super) fn leave_iteration(&mut self, ends_loop: bool) {
        self.path.breaks.push(super::Break {
            ends_loop,
            path: self.path.conditions.clone(),
            slots: self.values.slots.clone(),
        });
        self.path.leaves += 1;
        self.path.flow = Flow::Left;
    }
}
