//! Whether refusals hold back what comes with them.

use super::*;

impl<'w: 'r, 'r> Facts<'w, 'r> {
    pub(super) fn add_idle_refusals(&mut self, behaviour: &'r Behaviour<'r>) {
        let (world, entry) = (self.world, behaviour.entries[0]);
        let stages = behaviour.stages.iter();
        let of_stages =
            stages.flat_map(|stage| stage.rules.iter().map(|it| (it, stage.middleware.function)));
        for (rule, middleware) in of_stages.chain(behaviour.rules.iter().map(|it| (it, None))) {
            let Some(status @ 400..500) = status_of(world, rule) else { continue };
            if lapses::goes_on(world.program, rule)
                || middleware.is_some_and(|_| lapses::does_not_halt(world, entry, rule.owner, rule))
            {
                let print = Print::new(FactKind::Order, Digest::in_order("idle", [status.into()]));
                self.add(print, "", rule.site(), Subject::Idle(rule));
            }
        }
    }

    /// A refusal that comes after a write does not prevent it.
    pub(super) fn add_order(&mut self, rules: &[&'r Rule]) {
        let mut written: Vec<(&Rule, &Effect)> = Vec::new();
        for rule in rules {
            let turns_down =
                |it: &u16| (400..500).contains(it) || *it == 200 && is_refusal(self.world, rule);
            let status = status_of(self.world, rule).filter(turns_down);
            match (&rule.outcome, status) {
                (Outcome::Effect(effect), _) if effect.kind.is_write() => {
                    written.push((rule, effect));
                }
                (_, Some(status)) if !rule.follows_failure() => {
                    let earlier = written.iter().filter(|(write, _)| self.leads_to(write, rule));
                    let earlier: Vec<&Effect> = earlier.map(|(_, effect)| *effect).collect();
                    let Some(last) = earlier.last() else { continue };
                    let targets = earlier.iter().map(|it| Digest::of_text(&self.target(it)));
                    let parts = [Digest::in_any_order("writes", targets), status.into()];
                    let when = self.outlines(rule);
                    let digest = Digest::in_order("order", parts.into_iter().chain([when]));
                    let (print, label) = (Print::new(FactKind::Order, digest), self.target(last));
                    self.add(print, &label, rule.site(), Subject::Order(last, rule));
                }
                _ => {}
            }
        }
    }

    /// Whether one run can do the write and then refuse. An error that is caught and raised again
    /// is listed late, so the order of lines must agree where both are in one function.
    fn leads_to(&self, write: &Rule, refusal: &Rule) -> bool {
        let may_hold = |rule: &Rule, other: &Rule| {
            let known = other.conditions.iter().map(|it| &it.term);
            rule.active().all(|test| test.given(known.clone()).as_bool() != Some(false))
        };
        let lines_in =
            |function| self.line_in(function, write).zip(self.line_in(function, refusal));
        let is_of_its_result = |line: u32| {
            let is_it =
                |it: NodeRef| it.file == refusal.owner.file && self.world.program[it].line == line;
            let made_there = |it: &Term| it.label.source.is_some_and(is_it);
            refusal.active().last().is_some_and(|test| test.contains(made_there))
        };
        let lines = [refusal.owner, write.owner].into_iter().find_map(lines_in);
        lines.is_some_and(|(a, b)| a < b && !is_of_its_result(a))
            && may_hold(write, refusal)
            && may_hold(refusal, write)
    }

    /// The line of a function that has a rule, or that calls what has it.
    fn line_in(&self, function: DeclRef, rule: &Rule) -> Option<u32> {
        let (program, facts) = (self.world.program, &self.world.program[function.file].facts);
        let lines = program[function].line..=program[function].end_line;
        let mut sites = rule.sites.iter().map(|it| it.0);
        let cited = sites.find(|it| it.file == function.file && lines.contains(&it.line));
        let leads_there = |node: &NodeId| {
            let at = function.file.node(*node);
            let Meaning::Decl(callee) = *program.meaning(at) else { return false };
            let callee = self.world.dispatch.target(program, at, callee);
            let summary = self.world.summary_below(callee, TOP_LEVEL);
            summary.is_some_and(|it| it.rules.iter().any(|it| it.site() == rule.site()))
        };
        let calls = || {
            let own = lapses::nodes_of(program, function).into_iter();
            own.filter(|it| facts.call(*it).is_some())
                .filter(leads_there)
                .map(|it| facts[it].line)
                .min()
        };
        cited.map(|it| it.line).or_else(calls)
    }
}
