//! Runs a function's body and boils what was recorded down to its summary.

use super::{Flow, MOST_STEPS, Runner, Slot};
use crate::ir::DeclKind;
use crate::link::DeclRef;
use crate::summary::digest::Digest;
use crate::summary::rule::{EffectKind, Outcome, Rule, SetRole, Summary};
use crate::term::{Op, Term};

const MOST_RESULT_CASES: usize = 40;

impl Runner<'_> {
    pub(super) fn run(mut self) -> Summary {
        let decl = &self.program[self.frame.function];
        let Some(body) = decl.body else { return Summary::default() };
        if !decl.kind.is_callable() {
            let value = self.eval(body);
            let value = self.without_attempts(0)(&value);
            return Summary { value: Some(value), ..Summary::default() };
        }
        let defaults = decl
            .params
            .iter()
            .map(|param| param.default.map(|default| self.eval(default)).filter(Term::is_constant))
            .collect();
        self.found.rules.clear();
        self.path.flow = Flow::Goes;
        self.eval(body);
        let fields =
            if decl.kind == DeclKind::Constructor { self.own_fields() } else { Vec::new() };
        self.exit(Term::null(), self.frame.line(decl.line));

        let value = self.value_of(&self.found.exits, 0);
        self.finish(value, fields, defaults)
    }

    pub(super) fn finish(
        mut self,
        value: Option<Term>,
        fields: Vec<Term>,
        defaults: Vec<Option<Term>>,
    ) -> Summary {
        let (mut rules, exits) =
            (std::mem::take(&mut self.found.rules), std::mem::take(&mut self.found.exits));
        let guesses = std::mem::take(&mut self.found.guesses);
        Runner::join_changes(&mut rules);
        let settle = |rules: Vec<Rule>| {
            rules.into_iter().map(|rule| self.settle(rule)).collect::<Vec<Rule>>()
        };
        let (mut rules, mut exits) = (merge_twins(join_sides(settle(rules))), settle(exits));
        let guesses = settle(guesses);
        self.tidy(&mut rules, value.as_ref());
        rules.shrink_to_fit();
        exits.shrink_to_fit();
        let is_search = !self
            .program
            .class_of(self.frame.function)
            .is_some_and(|class| self.world.is_store(class))
            && exits.iter().any(|exit| exit.active().any(|test| test.op == Op::Exists));
        let has_formula = exits
            .iter()
            .any(|exit| exit.outcome.terms()[0].contains(|part| part.label.formula.is_some()));
        let is_formula = exits
            .iter()
            .all(|exit| exit.outcome.terms().iter().all(|value| value.label.entity.is_none()));
        let of_exit = |exit: &Rule| {
            Digest::in_order(
                "exit",
                [&exit.when()]
                    .into_iter()
                    .chain(exit.outcome.terms())
                    .map(|term| self.world.digest(term, self.level)),
            )
        };
        let computes = has_formula
            || self.program.type_of_decl(self.frame.function) == crate::link::Type::Bool;
        Summary {
            digest: if self.request.is_none() && (is_formula && computes || is_search) {
                Digest::in_any_order("exits", exits.iter().map(of_exit))
            } else {
                0
            },
            value: value.filter(|_| self.steps <= MOST_STEPS),
            is_cut: self.steps > MOST_STEPS,
            returns_only_error: self.go_results(self.frame.function) == Some(1),
            may_fail: self.found.may_fail,
            carried_out: self.found.carried_out,
            cut_calls: self.found.cut_calls,
            answers: self.found.answers,
            lost_reply: self.found.lost_reply,
            rules,
            exits,
            guesses,
            fields,
            defaults,
        }
    }

    fn tidy(&self, rules: &mut Vec<Rule>, value: Option<&Term>) {
        // An object that is made only to be handed to an update describes a change, not a birth.
        let written = |wanted: fn(EffectKind) -> bool| -> Vec<Option<DeclRef>> {
            rules
                .iter()
                .filter_map(|rule| match &rule.outcome {
                    Outcome::Effect(effect) if wanted(effect.kind) => {
                        Some(effect.thing.label.entity)
                    }
                    _ => None,
                })
                .collect()
        };
        let (updated, stored) = (
            written(|kind| kind == EffectKind::Update),
            written(|kind| matches!(kind, EffectKind::Create | EffectKind::Save)),
        );
        for rule in rules.iter_mut().filter(|rule| rule.depth == 0) {
            if let Outcome::Set { target, role: role @ SetRole::InitialState, .. } =
                &mut rule.outcome
            {
                let class = target.parts[0].label.entity;
                if !stored.contains(&class) && !updated.is_empty() {
                    *role = SetRole::State;
                }
            }
        }
        // A filter is a rule of what reads; elsewhere it is part of a lookup.
        let gives_rows = !value.is_some_and(|value| value.is_condition() || value.op == Op::Count);
        let fills_in = |it: &Rule| matches!(it.outcome, Outcome::Set { role: SetRole::Plain, .. });
        let changes = rules.iter().filter(|rule| rule.outcome.is_change() && !fills_in(rule));
        let changes: Vec<Vec<Term>> = changes.map(|it| it.active().cloned().collect()).collect();
        // One handler may read for one method and write for another.
        let only_reads = |read: &Rule| {
            let is_excluded = |test: &Term| {
                test.contains(|it| it.op == Op::Request(crate::library::Part::Method))
                    && test.given(read.active()).as_bool() == Some(false)
            };
            gives_rows && changes.iter().all(|tests| tests.iter().any(is_excluded))
        };
        let checks = rules.iter().filter(|rule| rule.outcome.is_rejection() && rule.depth == 0);
        let checks: Vec<Rule> = checks.filter(|it| !it.follows_failure()).cloned().collect();
        rules.retain(|rule| match &rule.outcome {
            Outcome::Filter { subject, .. } if subject.op == Op::Null => {
                rule.active().any(super::is_about_rank)
            }
            Outcome::Filter { subject, .. } => {
                let is_of_it = |it: &Term| it.label.entity == subject.label.entity;
                let is_list = subject.label.sort == crate::term::Sort::Collection;
                let is_beside =
                    |check: &&Rule| check.when().given(rule.active()).as_bool() != Some(false);
                let mut checked = checks.iter().filter(is_beside).flat_map(Rule::active);
                only_reads(rule) && !checked.any(|test| !is_list || test.contains(is_of_it))
            }
            _ => true,
        });
        // A call is a step worth citing only in a function that takes steps of its own, or several.
        let is_entity = self
            .program
            .class_of(self.frame.function)
            .is_some_and(|class| self.world.is_entity(class));
        let mut effects = rules.iter().filter(|rule| matches!(rule.outcome, Outcome::Effect(_)));
        let first_callee = effects.clone().next().and_then(|rule| rule.via);
        let is_of_entity =
            |callee| self.program.class_of(callee).is_some_and(|it| self.world.is_stored(it));
        let is_step = |rule: &Rule| {
            rule.depth == 0 || rule.via != first_callee || rule.via.is_some_and(is_of_entity)
        };
        if !is_entity && !effects.any(is_step) {
            let decl = &self.program[self.frame.function];
            for rule in rules
                .iter_mut()
                .filter(|rule| rule.depth > 0 && matches!(rule.outcome, Outcome::Effect(_)))
            {
                let first = rule.site();
                rule.sites.retain(|(site, _)| {
                    *site == first
                        || site.file != self.frame.file
                        || !(decl.line..=decl.end_line).contains(&site.line)
                });
            }
        }
    }

    fn own_fields(&self) -> Vec<Term> {
        let mut clean = self.without_attempts(0);
        let own = self.values.slots.iter().filter_map(|(slot, value)| match slot {
            Slot::Field(field) => match (&field.op, field.parts.first().map(|owner| &owner.op)) {
                (Op::Field(name), Some(Op::This)) => Some(Term::named(name.clone(), value.clone())),
                _ => None,
            },
            _ => None,
        });
        own.chain(self.found.inherited.iter().cloned()).map(|field| clean(&field)).collect()
    }

    /// One term for all the ways of returning, under the conditions from `first_fork` on.
    pub(super) fn value_of(&self, exits: &[Rule], first_fork: u32) -> Option<Term> {
        let mut cases = Vec::new();
        for exit in exits.iter().filter(|_| exits.len() <= MOST_RESULT_CASES) {
            let own = exit.conditions.iter().filter(|condition| {
                condition.fork.is_none_or(|fork| fork >= first_fork)
                    && !self.path.is_passed(condition)
            });
            // An earlier case already takes care of the opposite of its own condition.
            let earlier: Vec<Term> = cases
                .iter()
                .flat_map(|(condition, _): &(Term, Term)| condition.not().conjuncts().to_vec())
                .collect();
            let when = Term::all(
                own.map(|condition| condition.term.clone()).filter(|term| !earlier.contains(term)),
            );
            cases.push((when, exit.outcome.terms()[0].clone()));
        }
        // What a function gives when its own plumbing fails is not its result.
        let is_after_failure = |(when, value): &(Term, Term)| {
            when.conjuncts().iter().any(|part| part.op == Op::Fails) && value.op == Op::Null
        };
        if cases.iter().filter(|case| !is_after_failure(case)).count() > 0
            && self.frame.language == crate::ir::Language::Go
        {
            cases.retain(|case| !is_after_failure(case));
        }
        let (_, fallback) = cases.pop()?;
        let formula = cases
            .iter()
            .map(|(_, value)| value)
            .chain([&fallback])
            .find_map(|value| value.label.formula);
        let value = Term::choice(cases, fallback);
        let is_table = value.op == Op::Choice
            && value.cases().all(|case| case.as_number().is_some() && case.as_status().is_none());
        let formula = formula.or_else(|| {
            self.program[self.frame.body].body.filter(|_| is_table).map(|body| self.at(body))
        });
        Some(value.inheriting(&crate::term::Label { formula, ..Default::default() }))
    }

    fn settle(&self, mut rule: Rule) -> Rule {
        for condition in &mut rule.conditions {
            condition.passed = self.path.is_passed(condition);
            condition.fork = None;
        }
        rule
    }
}

/// An effect that both sides of a test have does not depend on it.
fn join_sides(mut rules: Vec<Rule>) -> Vec<Rule> {
    let effects: Vec<usize> =
        (0..rules.len()).filter(|at| matches!(rules[*at].outcome, Outcome::Effect(_))).collect();
    for (&first, &second) in effects.iter().zip(effects.iter().skip(1)) {
        let [a, b] = [first, second].map(|at| rules[at].active().cloned().collect::<Vec<Term>>());
        if let (Some((test, before)), Some((opposite, same))) = (a.split_last(), b.split_last())
            && before == same
            && test.not() == *opposite
            && has_same_outcome(&rules[first], &rules[second])
        {
            rules[first].conditions.retain(|it| it.term != *test);
            rules[second].conditions.retain(|it| it.term != *opposite);
        }
    }
    rules
}

/// Makes one rule of those with the same conditions and outcome.
fn merge_twins(rules: Vec<Rule>) -> Vec<Rule> {
    let mut merged: Vec<Rule> = Vec::with_capacity(rules.len());
    for rule in rules {
        let is_twin = |other: &&mut Rule| {
            has_same_outcome(other, &rule)
                && other.each.is_some() == rule.each.is_some()
                && other.active().eq(rule.active())
        };
        match merged.iter_mut().find(is_twin) {
            Some(twin) => rule.sites.iter().for_each(|&(site, kind)| twin.cite(site, kind)),
            None => merged.push(rule),
        }
    }
    merged
}

fn has_same_outcome(first: &Rule, second: &Rule) -> bool {
    match (&first.outcome, &second.outcome) {
        (Outcome::Effect(first), Outcome::Effect(second)) => {
            first.kind == second.kind && first.verb == second.verb && first.thing == second.thing
        }
        (Outcome::Invoke { .. } | Outcome::Proceed(_), _) => false,
        (first, second) => {
            std::mem::discriminant(first) == std::mem::discriminant(second)
                && first.terms() == second.terms()
        }
    }
}
