//! Lifts a callee's rules into its caller's terms.

use super::calls::Ran;
use super::inlining::named_condition;
use super::{Call, Flow, Runner};
use crate::ir::{DeclKind, Language, NodeKind};
use crate::link::DeclRef;
use crate::model::EvidenceKind;
use crate::summary::rule::{Channel, Condition, Outcome, Rule, SetRole, Summary};
use crate::summary::vocabulary::{is_error_name, is_lookup_name, is_verb};
use crate::summary::world::World;
use crate::term::{Label, Op, Rewriter, Sort, Term, named_among, positional};

/// A rule from deeper than this, or with more clauses, says too little about the caller. It stays
/// with its own function.
const DEEPEST_LIFT: u8 = 5;
const MOST_LIFTED_CLAUSES: usize = 6;
/// Fewer rules than this are never replaced by a reference to their function.
const FEWEST_REFERRED: usize = 4;

impl Runner<'_> {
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
        let mut called_back = None;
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
            .map(|value| {
                named_condition(self.inlined(bind(value), call, &opaque), &opaque, summary)
            });
        Ran { value: called_back.or(value).unwrap_or(opaque), raises }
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
            | Op::Stated { .. } => true,
            Op::Global(_, decl) => {
                decl.is_some() && part.label.sort != Sort::Unknown
                    || self.language == crate::ir::Language::Python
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
        && matches!(
            rule.outcome,
            Outcome::Raise { channel: Channel::Thrown | Channel::Forwarded, .. }
        )
        && !rule.is_unconditional()
        && is_remote_fault()
    {
        return false;
    }
    match &rule.outcome {
        Outcome::Raise { channel: Channel::Fatal, .. } => summary.exits.is_empty(),
        Outcome::Set { role: SetRole::Plain | SetRole::Formula, .. } => rule.depth < 2,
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
