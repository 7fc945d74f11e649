//! Lifts a callee's rules into its caller's terms.

use super::bind::Bound;
use super::calls::Ran;
use super::{Call, Flow, Runner};
use crate::ir::Language;
use crate::link::DeclRef;
use crate::model::EvidenceKind;
use crate::summary::rule::{Channel, Condition, EffectKind, Outcome, Rule, SetRole, Summary};
use crate::summary::vocabulary::{is_error_name, is_lookup_name, is_verb};
use crate::term::{Op, Rewriter, Sort, Term};

/// Budgets of the analysis. A call whose rules they cut is listed by `coverage`.
const DEEPEST_LIFT: u8 = 8;
const MOST_LIFTED: usize = 140;
/// A step of a template may call the template again.
const MOST_INVOCATIONS: u32 = 6;

impl<'w> Runner<'w> {
    /// Replaces the callee's parameters by this call's arguments.
    pub(super) fn binder(
        &self,
        call: &Call,
        callee: DeclRef,
        summary: &Summary,
    ) -> impl FnMut(&Term) -> Term + use<'w> {
        let Bound { receiver, params, is_open } = self.bound(call, callee);
        let facts = &self.program[callee.file].facts;
        let fill = |(at, given): (usize, Option<Term>)| {
            let default = || match summary.defaults.get(at).cloned().flatten() {
                _ if is_open => None,
                None if self.frame.language == Language::TypeScript => Some(Term::null()),
                default => default,
            };
            given.or_else(default).unwrap_or_else(|| {
                let name = facts[self.program[callee].params[at].local].name.clone();
                Term::new(Op::Varying(self.at(call.node)), vec![Term::text(name)])
            })
        };
        let args: Vec<Term> = params.into_iter().enumerate().map(fill).collect();
        let request = self.request;
        let mut rewriter = Rewriter::of_params(move |term| match term.op {
            Op::Param { function, index } if function == callee => {
                args.get(index as usize).map(|arg| arg.clone().inheriting(&term.label))
            }
            Op::This if receiver.op != Op::Null => Some(receiver.clone().inheriting(&term.label)),
            _ => request?.settles(term),
        });
        move |term| rewriter.rewrite(term)
    }

    pub(super) fn lift(&mut self, call: &Call, callee: DeclRef, summary: &Summary) -> Ran {
        let opaque = call.as_term(Some(callee));
        if summary.rules.is_empty() && summary.value.is_none() {
            return Ran::giving(opaque, Vec::new());
        }
        let mut bind = self.binder(call, callee, summary);
        let (site, mut raises, mut proven) = (self.site(call.node), Vec::new(), Vec::new());
        let mut called_back = None;
        let is_same_class =
            callee.file == self.frame.file && call.name != "save" && call.receiver.op == Op::This;
        let only_checks = summary.rules.iter().all(|rule| !rule.outcome.is_change());
        self.found.answers |= summary.answers;
        let (via, depth) = (self.frame.via.or(Some(callee)), self.frame.depth + 1);
        for original in summary.rules.iter().filter(|rule| is_lifted(rule, summary)) {
            let is_over = original.depth >= DEEPEST_LIFT
                || self.found.rules.len() + raises.len() >= MOST_LIFTED;
            if is_over && !self.is_new_write(original) {
                let is_new = !self.found.cut_calls.contains(&site);
                self.found.cut_calls.extend(is_new.then_some(site));
                continue;
            }
            let Some(mut rule) = original.map(&mut bind) else { continue };
            rule.depth += 1;
            if let Outcome::Effect(effect) = &mut rule.outcome {
                effect.thing = self.of_called_class(&effect.thing, call, callee);
                self.close_write(effect, call, callee);
            }
            // Generated code only carries out the query that is asked for here.
            if self.program[rule.site().file].source.role == crate::load::Role::Generated
                && !rule.outcome.is_rejection()
            {
                (rule.sites, rule.owner) = (vec![(site, None)], self.frame.owner);
            }
            rule.conditions.retain(|condition| {
                !condition.passed
                    || condition.term.holds_param()
                    || condition.term.holds_attempt()
                    || condition.term.membership().is_some()
            });
            if rule.outcome.is_rejection() && self.is_about_fixed_values(original, &rule) {
                continue;
            }

            let fails = || Term::new(Op::Fails, vec![opaque.clone()]);
            if has_lost_condition(original, summary) && !is_error_name(&call.name) {
                rule.conditions.push(Condition::new(fails()));
            }
            // A failure somewhere in the callee is, to the caller, a failure of that call.
            let is_vague =
                |term: &Term| term.op == Op::Fails && matches!(term.parts[0].op, Op::Quoted(_));
            for condition in rule
                .conditions
                .iter_mut()
                .filter(|it| is_vague(&it.term) && is_verb(&crate::words::first_word(&call.name)))
            {
                condition.term = fails();
            }
            let always_rejects =
                rule.outcome.is_rejection() && rule.is_unconditional() && rule.each.is_none();
            if rule.outcome.is_rejection() {
                if always_rejects
                    || !original.active().any(|term| !term.holds_param() || term.size > 2)
                        && rule.active().any(Term::holds_attempt)
                {
                    // The callee only carries out a decision that is made here.
                    (rule.sites, rule.owner, rule.depth) =
                        (vec![(site, None)], self.frame.owner, 0);
                    self.found.carried_out.push(original.site());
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
            (rule.via, rule.depth) = (via, rule.depth + depth - 1);
            match rule.outcome.clone() {
                Outcome::Raise { channel: Channel::Returned, .. } => raises.push(rule),
                Outcome::Invoke { callee, args } => {
                    let result = self.invoke(&rule, &callee, args, call);
                    raises.extend(self.raises_in(&result));
                    called_back = self.result_of_transaction(call, &result);
                }
                // What a query works out on the rows that it hands back changes nothing.
                Outcome::Set { target, .. }
                    if is_lookup_name(&call.name)
                        && (matches!(
                            target.root().op,
                            Op::Varying(_) | Op::Record(_) | Op::List
                        ) || rule.depth > 1 && rule.each.is_some())
                        && summary
                            .rules
                            .iter()
                            .all(|rule| !matches!(rule.outcome, Outcome::Effect(_))) => {}
                Outcome::Set { target, value, role } => {
                    self.lift_write(rule, (target, value, role), call, summary)
                }
                _ => {
                    if let Outcome::Effect(effect) = &mut rule.outcome {
                        if call.args.contains(&effect.thing) || call.receiver == effect.thing {
                            self.note_computed(effect, call);
                        }
                        self.add_assigned(effect);
                    }
                    self.run_hooks_under(&rule, call);
                    self.emit_rule(rule);
                    if always_rejects && self.path.flow == Flow::Goes {
                        self.path.flow = Flow::Rejected;
                    }
                }
            }
        }
        self.path.conditions.extend(
            proven.into_iter().map(|fact| Condition { passed: true, ..Condition::new(fact) }),
        );
        let value =
            summary.value.as_ref().filter(|value| !self.hides_its_workings(callee, summary, value));
        let value = value.map(|value| {
            super::inlining::named_condition(
                self.inlined(self.of_called_class(&bind(value), call, callee), call, &opaque),
                &opaque,
                summary,
            )
        });
        Ran { value: called_back.or(value), raises, may_succeed: !summary.exits.is_empty() }
    }

    /// What a base class's class method makes or finds is of the class that it was called on.
    fn of_called_class(&self, value: &Term, call: &Call, callee: DeclRef) -> Term {
        let (Op::Global(_, Some(own)), Some(base)) = (&call.receiver.op, value.label.entity) else {
            return value.clone();
        };
        if self.program.class_of(callee) != Some(base)
            || *own == base
            || !self.world.is_stored(*own)
        {
            return value.clone();
        }
        match &value.op {
            _ if value.is_selection() => self.world.row_of_class(*own).selection(),
            Op::Global(..) => self.world.row_of_class(*own),
            _ => value.relabel(|label| label.entity = Some(*own)),
        }
    }

    /// However much else a function does, each entity that it writes is kept.
    fn is_new_write(&self, rule: &Rule) -> bool {
        let key = |rule: &Rule| match &rule.outcome {
            Outcome::Effect(it) if it.kind.is_write() => {
                let table = it.thing.label.name.clone().filter(|_| it.thing.label.entity.is_none());
                Some((it.kind, it.thing.label.entity, table))
            }
            _ => None,
        };
        let own = key(rule).filter(|_| rule.depth < 4 * DEEPEST_LIFT);
        own.is_some() && self.found.rules.iter().all(|it| key(it) != own)
    }

    /// Cites the call of a function that ran in place beside the checks that it makes.
    pub(super) fn cite_call(&mut self, call: &Call, callee: DeclRef, first_rule: usize) {
        let (site, depth) = (self.site(call.node), self.frame.depth);
        let mut rules = self.found.rules.split_off(first_rule.min(self.found.rules.len()));
        // What a callback does is the caller's own work.
        let via = self.frame.via.or(Some(callee));
        let only_checks = rules.iter().all(|rule| !rule.outcome.is_change() || rule.via != via);
        if self.program.is_stub(callee.file) && !self.frame.is_stub() {
            let effects = rules.iter_mut().filter(|it| matches!(it.outcome, Outcome::Effect(_)));
            effects.for_each(|it| it.cite(site, Some(EvidenceKind::Effect)));
        }
        let only_answers = call.args.iter().any(|it| matches!(it.op, Op::Caught(_)));
        let is_shown = !(only_answers || self.frame.is_stub() || self.program.is_stub(callee.file));
        for rule in rules
            .iter_mut()
            .filter(|rule| is_shown && rule.depth > depth && rule.depth <= depth + 2)
        {
            match &rule.outcome {
                outcome
                    if outcome.is_rejection()
                        && (only_checks || is_named_like_a_check(&call.name)) =>
                {
                    rule.cite(site, Some(EvidenceKind::Guard));
                }
                Outcome::Effect(effect) if effect.verb != "raise" => {
                    rule.cite(site, Some(EvidenceKind::Effect))
                }
                _ => {}
            }
        }
        self.found.rules.append(&mut rules);
    }

    /// A helper's check of its argument says nothing where the argument never varies.
    fn is_about_fixed_values(&self, original: &Rule, lifted: &Rule) -> bool {
        let varies = |part: &Term| match &part.op {
            Op::Param { .. }
            | Op::Element
            | Op::Now
            | Op::Varying(_)
            | Op::Quoted(_)
            | Op::Failed(_)
            | Op::Caught(_)
            | Op::Attempt(_)
            | Op::Request(_)
            | Op::Invalid(_) => true,
            Op::Global(_, decl) => {
                decl.is_some() && part.label.sort != Sort::Unknown
                    || self.frame.language == crate::ir::Language::Python
            }
            _ => part.label.entity.is_some_and(|class| !self.world.is_service(class)),
        };
        let tests_argument = original.active().any(|term| {
            term.contains(|part| {
                matches!(part.op, Op::Param { .. }) && part.label.sort == Sort::Text
            })
        });
        // What reflection finds on a class literal was settled when the code was written.
        let reflects =
            |part: &Term| matches!(part.op, Op::Call(_)) && part.parts[0].class_literal().is_some();
        if lifted.active().any(|term| term.contains(reflects)) {
            return true;
        }
        tests_argument
            && !lifted.is_unconditional()
            && !lifted.active().any(|term| term.contains(varies))
    }

    fn is_check_of_arguments(&self, call: &Call, rule: &Rule) -> bool {
        let mut inputs =
            call.args.iter().chain([&call.receiver]).filter(|input| {
                !self.world.is_plumbing(input) && !self.world.is_service_value(input)
            });
        let is_internal = rule.outcome.terms().iter().any(|error| is_internal_error(error));
        (rule.depth == 1 || rule.depth == 2 && is_lookup_name(&call.name))
            && !is_internal
            && (call.args.iter().any(|arg| matches!(arg.op, Op::Closure(_)))
                || inputs
                    .any(|input| rule.active().any(|term| term.contains(|part| part == input))))
    }

    /// The callee calls something that was handed to it.
    fn invoke(&mut self, rule: &Rule, callee: &Term, args: Vec<Term>, call: &Call) -> Term {
        let start = self.path.conditions.len();
        self.path.conditions.extend(rule.conditions.iter().cloned());
        let outer = self.path.each.clone();
        self.path.each = rule.each.clone().or(outer.clone());
        let is_callable = match callee.op {
            Op::Closure(_) | Op::Param { .. } | Op::Next => true,
            Op::Global(_, Some(_)) => callee.parts.is_empty() || self.invocations < 2,
            _ => false,
        };
        self.invocations += 1;
        let result = match is_callable && self.invocations <= MOST_INVOCATIONS {
            true => self.call_value(callee, args, call.node),
            false => Term::null(),
        };
        self.invocations -= 1;
        self.path.each = outer;
        self.path.conditions.truncate(start);
        if !rule.is_unconditional() {
            self.path.flow = Flow::Goes;
        }
        result
    }
}

/// Whether a rejection's condition was too technical to keep, though its function has a way out.
fn has_lost_condition(rule: &Rule, summary: &Summary) -> bool {
    matches!(rule.outcome, Outcome::Raise { .. })
        && rule.is_unconditional()
        && rule.each.is_none()
        && !summary.exits.is_empty()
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

/// Whether a callee's rule is behaviour of its callers too.
fn is_lifted(rule: &Rule, summary: &Summary) -> bool {
    match &rule.outcome {
        Outcome::Raise { channel: Channel::Fatal, .. } => summary.exits.is_empty(),
        Outcome::Raise { error, channel: Channel::Thrown | Channel::Forwarded } => {
            rule.depth == 0 || rule.is_unconditional() || !is_internal_error(error)
        }
        Outcome::Filter { subject, .. } if subject.op == Op::Null => rule.depth < DEEPEST_LIFT,
        Outcome::Set { role: SetRole::Plain | SetRole::Formula, .. } | Outcome::Filter { .. } => {
            rule.depth < 2
        }
        // Further down, a file is mostly a scratch file or a cache.
        Outcome::Effect(effect) if effect.kind == EffectKind::File => rule.depth < 3,
        _ => true,
    }
}
