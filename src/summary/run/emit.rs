//! Records a rule under the current path. A rule that handles an error becomes one rule for each
//! traced way in which that error arises.

use super::flow::is_success;
use super::frame::Entered;
use super::{Attempt, Flow, Onward, Runner, Slot};

use crate::model::{Basis, EvidenceKind};
use crate::summary::rule::{Channel, Condition, Outcome, Rule, Site};
use crate::summary::vocabulary::{is_absence_name, is_lookup_name, result_name};
use crate::term::{Op, Rewriter, STATUS_BESIDE, Sort, Term};

/// Past this many, a function counts as too tangled to be read to its end.
const MOST_RULES: usize = 600;
/// How many errors, one handled inside another, a rule is followed through.
const MOST_NESTED_ATTEMPTS: u32 = 5;

impl Runner<'_> {
    pub(super) fn rule(&self, outcome: Outcome, mut site: Site) -> Rule {
        let mut holder = &self.frame;
        let is_answer = outcome.is_rejection() || matches!(outcome, Outcome::Respond { .. });
        // A helper that decides nothing only carries out what its caller has decided.
        for caller in self.callers.iter().rev().filter(|_| is_answer) {
            let Entered { call: Some(call), conditions, attempts, .. } = holder.entered else {
                break;
            };
            let is_inherited = |term: &Term| {
                term.contains(
                    |part| matches!(part.op, Op::Failed(at) | Op::Caught(at) if at < attempts),
                )
            };
            let mut own = self.path.since(conditions).iter();
            if own.any(|it| !self.path.is_passed(it) && !is_inherited(&it.term)) {
                break;
            }
            (site, holder) = (call, caller);
        }
        let basis = if self.frame.is_stub() { Basis::Model } else { Basis::Source };
        Rule {
            via: self.frame.via,
            depth: holder.depth,
            basis,
            ..Rule::new(outcome, site, holder.owner)
        }
    }

    pub(super) fn emit(&mut self, outcome: Outcome, site: Site) {
        let rule = self.rule(outcome, site);
        self.found.carried_out.extend((rule.site() != site).then_some(site));
        self.emit_rule(rule);
    }

    pub(super) fn raise(&mut self, mut error: Term, channel: Channel, site: Site) {
        let pending = self.values.reply(&Slot::Status);
        if pending.is_error_status() && self.is_script() && matches!(error.op, Op::Record(_)) {
            error = error.with_fields(&[Term::named(crate::term::STATUS_SET_BEFORE, pending)]);
        }
        self.emit(Outcome::Raise { error, channel }, site);
        if self.path.flow == Flow::Goes {
            self.path.flow = Flow::Rejected;
        }
    }

    /// Adds the path to the rule's own conditions, and records it.
    pub(super) fn emit_rule(&mut self, mut rule: Rule) {
        if self.found.rules.len() + self.found.exits.len() >= MOST_RULES {
            self.steps = self.steps.max(super::MOST_STEPS + 1);
            return;
        }
        if self.path.flow != Flow::Goes || self.is_before_next(&rule) {
            return;
        }
        // An error that goes back to a caller in this run leaves the caller's part to the caller.
        let goes_back = matches!(rule.outcome, Outcome::Raise { channel: Channel::Returned, .. })
            && !self.callers.is_empty();
        let entered = if goes_back { self.frame.entered } else { Entered::default() };
        let own =
            std::mem::replace(&mut rule.conditions, self.path.since(entered.conditions).to_vec());
        if rule.add_conditions(own) {
            rule.each = rule.each.or_else(|| self.path.each.clone());
            self.resolve(rule, 0, entered.attempts);
        }
    }

    /// When an outcome is followed out through middleware, the way in is of no interest.
    fn is_before_next(&self, rule: &Rule) -> bool {
        let leaves = self.request.is_some_and(|it| !matches!(it.onward, Onward::Unknown));
        leaves
            && !matches!(rule.outcome, Outcome::Proceed(_))
            && self.values.reply(&Slot::Proceeded).as_bool() == Some(false)
    }

    /// Attempts before `first` are left as they are.
    fn resolve(&mut self, mut rule: Rule, nesting: u32, first: u32) {
        let Some(attempt) = self.handled_attempt(&rule).filter(|attempt| *attempt >= first) else {
            self.drop_attempts(&mut rule, first);
            let settled = rule.map(&mut self.without_attempts(first));
            if let Some(rule) = settled {
                self.split_cases(rule);
            }
            return;
        };
        if nesting > MOST_NESTED_ATTEMPTS {
            return;
        }
        let inspects = |term: &Term| {
            !matches!(term.op, Op::Not | Op::Any)
                && term.contains(|part| part.op == Op::Caught(attempt))
        };
        let raises_nothing = |it: &Rule| match &it.outcome {
            Outcome::Raise { error, .. } => error.op == Op::Null,
            _ => false,
        };
        let if_fine = rule
            .map(&mut outcome_of(attempt, None))
            .filter(|fine| !rule.active().any(inspects) && !raises_nothing(fine));
        let answers = rule.outcome.is_rejection()
            || if_fine.is_none()
                && (matches!(rule.outcome, Outcome::Respond { .. }) || self.shows_error(&rule));
        let mut is_explained = if_fine.is_some() && !matches!(rule.outcome, Outcome::Return(_));
        if answers {
            for raise in self.failures.attempts[attempt as usize].raises.clone() {
                if let Some(handled) = self.handled(&rule, attempt, &raise) {
                    is_explained = true;
                    self.resolve(handled, nesting + 1, first);
                }
            }
        }
        let Attempt { subject, may_fail, raises, .. } = &self.failures.attempts[attempt as usize];
        let can_fail = *may_fail || !answers && !raises.is_empty();
        self.found.may_fail |= *may_fail && matches!(rule.outcome, Outcome::Raise { .. });
        if can_fail && !is_explained {
            let untraced = untraced(&rule, attempt, &subject.clone());
            untraced.into_iter().for_each(|rule| self.resolve(rule, nesting + 1, first));
        }
        if let Some(fine) = if_fine {
            self.resolve(fine, nesting + 1, first);
        }
    }

    /// Whether a handler ends with a complaint, a page or a redirect in the place of an error.
    fn shows_error(&self, rule: &Rule) -> bool {
        let Outcome::Return(ending) = &rule.outcome else { return false };
        let (Op::Ending, [value, _, _, complaint]) = (&ending.op, &ending.parts[..]) else {
            return false;
        };
        let is_page = |it: &Term| it.as_text().is_some_and(|it| it.ends_with(".html"));
        !self.is_answering()
            && (matches!(complaint.op, Op::Objection(..))
                || value.contains(is_page)
                || value.op == Op::Response
                    && matches!(value.parts[0].as_status(), Some(302 | 303)))
    }

    /// Once it is known which error was caught, its own methods can be followed.
    fn handled(&self, handler: &Rule, attempt: u32, raise: &Rule) -> Option<Rule> {
        let Outcome::Raise { error, .. } = &raise.outcome else { return None };
        let cause = error.cause();
        let own_result = |term: &Term| {
            let (Op::Call(callee), [receiver]) = (&term.op, &term.parts[..]) else { return None };
            let class = self.world.exact_class(&cause).filter(|_| *receiver == cause)?;
            let method = self.world.member(class, &callee.name, None)?;
            let value = self.world.summary_below(method, self.level)?.value.as_ref()?;
            Some(super::with_arguments(self.program, method, term, value))
                .filter(|it| it.as_status().is_some())
        };
        let (mut caught, mut called) =
            (outcome_of(attempt, Some(error.clone())), Rewriter::of_all(own_result));
        let rule = handler.map(&mut |term| match caught(term) {
            known if term.holds_attempt() => called.rewrite(&known),
            other => other,
        })?;
        handled(handler, rule, error, raise)
    }

    /// The latest attempt whose error this rule depends on.
    fn handled_attempt(&self, rule: &Rule) -> Option<u32> {
        let conditions = rule
            .conditions
            .iter()
            .filter(|condition| !self.path.is_passed(condition) && !is_success(&condition.term));
        let terms = conditions.map(|condition| &condition.term).chain(rule.outcome.terms());
        let mut latest = None;
        for term in terms.filter(|term| term.holds_attempt()) {
            term.visit(&mut |part| {
                if let Op::Failed(attempt) | Op::Caught(attempt) = part.op {
                    latest = latest.max(Some(attempt));
                }
            });
        }
        latest
    }

    /// That earlier steps went well goes without saying, unless it is the very thing tested.
    fn drop_attempts(&self, rule: &mut Rule, first: u32) {
        let last_active =
            rule.conditions.iter().rposition(|condition| !self.path.is_passed(condition));
        let mut at = 0;
        rule.conditions.retain(|condition| {
            let is_the_test = match rule.outcome {
                Outcome::Return(_) => !self.path.is_passed(condition),
                _ => {
                    rule.outcome.is_rejection()
                        && last_active == Some(at)
                        && condition.skip.is_none()
                }
            };
            at += 1;
            let is_about_error = condition.term.holds_attempt()
                && condition.term.contains(
                    |part| matches!(part.op, Op::Failed(at) | Op::Caught(at) if at >= first),
                );
            !is_about_error || is_the_test
        });
    }

    /// Rewrites terms so that they no longer refer to the attempts from `first` on.
    pub(super) fn without_attempts(&self, first: u32) -> impl FnMut(&Term) -> Term + '_ {
        fn replace(attempts: &[Attempt], first: u32, term: &Term) -> Option<Term> {
            let inner = |term: &Term| {
                Rewriter::of_attempts(|part| replace(attempts, first, part)).rewrite(term)
            };
            let subject = |attempt: u32| vec![inner(&attempts[attempt as usize].subject)];
            match term.op {
                Op::Attempt(_) => Some(inner(&term.parts[0]).inheriting(&term.label)),
                Op::Failed(attempt) if attempt >= first => {
                    Some(Term::new(Op::Fails, subject(attempt)))
                }
                Op::Caught(attempt) if attempt >= first => {
                    Some(Term::new(Op::Failure, subject(attempt)))
                }
                _ => None,
            }
        }
        let mut rewriter =
            Rewriter::of_attempts(move |term| replace(&self.failures.attempts, first, term));
        move |term| rewriter.rewrite(term)
    }

    /// A status or error that was chosen earlier makes one rule for each choice.
    fn split_cases(&mut self, rule: Rule) {
        let chosen = match &rule.outcome {
            Outcome::Raise { error, .. } if error.op == Op::Response => error.parts.first(),
            Outcome::Raise { error: chosen, .. } | Outcome::Respond { status: chosen, .. } => {
                Some(chosen)
            }
            Outcome::Set { value, role, .. }
                if *role != crate::summary::rule::SetRole::Plain && value.parts.len() <= 9 =>
            {
                Some(value)
            }
            _ => None,
        };
        let Some(chosen) = chosen.filter(|chosen| chosen.op == Op::Choice).cloned() else {
            return self.record(rule);
        };
        for (condition, value) in chosen.guarded_cases() {
            let value = value.inheriting(&crate::term::Label {
                formula: chosen.label.formula,
                ..Default::default()
            });
            let mut case = rule.clone();
            case.outcome = rule.outcome.map(&mut |term| match term.op {
                _ if *term == chosen => value.clone(),
                Op::Response if term.parts[0] == chosen => {
                    Term::new(Op::Response, vec![value.clone(), term.parts[1].clone()])
                }
                _ => term.clone(),
            });
            if case.add_conditions([Condition::new(condition)]) {
                self.split_cases(case);
            }
        }
    }

    fn record(&mut self, rule: Rule) {
        match &rule.outcome {
            Outcome::Return(_) => self.found.exits.push(rule),
            Outcome::Raise { error, .. } if error.op == Op::Null => {}
            Outcome::Raise { error, .. }
                if error.op == Op::Response
                    && error.parts[0].as_status() >= Some(500)
                    && rule.follows_failure() => {}
            Outcome::Raise { error, channel }
                if !self.is_answering() && is_plumbing(&rule, error, *channel) =>
            {
                self.found.may_fail = true
            }
            Outcome::Respond { status, .. }
                if rule.follows_failure()
                    && status.as_status().is_some_and(|status| status >= 500) => {}

            _ => self.found.rules.push(rule),
        }
    }
}

/// Whether an error only passes on, or adds words to, one that came from elsewhere.
fn is_plumbing(rule: &Rule, error: &Term, channel: Channel) -> bool {
    let is_fault = |test: &Term| {
        test.op == Op::Fails
            && !matches!(&test.parts[0].op, Op::Call(callee) if super::is_parser(&callee.name))
    };
    let beside = error.part_named(STATUS_BESIDE).and_then(Term::as_status);
    match error.cause().op {
        _ if beside.is_some_and(|status| status < 500) => false,
        Op::Failure => true,
        Op::Field(_) | Op::Item(_) | Op::Index | Op::Element => channel == Channel::Returned,
        _ => {
            error.class().is_some_and(|class| class.name() == "error")
                && matches!(error.op, Op::Record(_))
                && rule.active().any(is_fault)
        }
    }
}

/// Rewrites terms for an attempt that ended in `error`, or went well.
fn outcome_of(attempt: u32, error: Option<Term>) -> impl FnMut(&Term) -> Term {
    let mut rewriter = Rewriter::of_attempts(move |term| match term.op {
        Op::Failed(own) if own == attempt => Some(Term::bool(error.is_some())),
        Op::Caught(own) if own == attempt => Some(error.clone().unwrap_or_else(Term::null)),
        _ => None,
    });
    move |term| rewriter.rewrite(term)
}

/// What `handler` makes of one traced `raise`, if it applies to it. `rule` is the handler with
/// `error` in the place of what it caught.
fn handled(handler: &Rule, mut rule: Rule, error: &Term, raise: &Rule) -> Option<Rule> {
    // A handler that breaks down itself tells nothing about the error that it was given.
    if handler.via.is_some() && handler.active().any(|term| term.op == Op::Fails) {
        return None;
    }
    // A test that cannot be decided for a known error is a broken trail, not a condition.
    let is_undecided = |term: &Term| {
        !handler.conditions.iter().any(|old| old.term == *term)
            && term.contains(|part| part == error)
    };
    if rule.active().any(|term| term.op != Op::Not && is_undecided(term)) {
        return None;
    }
    let is_unsure = rule.conditions.iter().any(|condition| is_undecided(&condition.term));
    rule.conditions.retain(|condition| !is_undecided(&condition.term));
    if let (true, Outcome::Respond { body, .. }) = (is_unsure, &rule.outcome) {
        rule.outcome = Outcome::Respond { status: Term::null(), body: body.clone(), refuses: true };
    }
    if !rule.add_conditions(raise.conditions.iter().cloned()) {
        return None;
    }
    if let Outcome::Respond { body, refuses, .. } = &mut rule.outcome {
        *body = Term::new(Op::Tuple, vec![body.clone(), error.clone()]);
        *refuses = true;
    }
    if let Outcome::Return(ending) = &mut rule.outcome {
        let Site { file, line } = raise.site();
        let complaint = Term::new(Op::Objection(file, line), vec![Term::bool(true), error.clone()]);
        *ending = Term::new(Op::Ending, [&ending.parts[..3], &[complaint]].concat());
    }
    if let Outcome::Raise { error: answer, .. } = &mut rule.outcome
        && answer.op == Op::Response
        && answer != error
    {
        *answer = Term::new(
            Op::Response,
            vec![
                answer.parts[0].clone(),
                Term::new(Op::Tuple, vec![answer.parts[1].clone(), error.clone()]),
            ],
        );
    }
    let passes_on = matches!(
        &rule.outcome,
        Outcome::Raise { error: raised, .. } if raised.cause() == error.cause()
    );
    let singles_out = handler.active().any(|term| {
        matches!(term.op, Op::Is | Op::Equal | Op::In | Op::Any) && term.holds_attempt()
    });
    let is_coded = |class: &crate::term::Class| {
        let is_library_code = class.decl.is_none() && !class.outside.is_empty();
        is_library_code
            && !class.name().starts_with("Internal")
            && !class.name().ends_with("Exception")
    };
    let blames_caller = |term: &&Term| {
        term.contains(|it| it.as_status().is_some_and(|it| it / 100 == 4))
            || term.part_named("code").is_some() && term.class().is_some_and(is_coded)
    };
    let decides = singles_out || handler.outcome.terms().iter().any(blames_caller);
    let translation = (!passes_on && decides && handler.depth == 0 && handler.via.is_none())
        .then(|| handler.site());
    (rule.sites, rule.owner, rule.via, rule.depth) =
        (raise.sites.clone(), raise.owner, raise.via, raise.depth);
    rule.each = raise.each.clone().or(rule.each);
    rule.basis = rule.basis.max(raise.basis);
    translation.into_iter().for_each(|site| rule.cite(site, Some(EvidenceKind::Guard)));
    Some(rule)
}

/// Whether a condition only says what something is not.
fn is_denial(condition: &Term) -> bool {
    condition.op == Op::Not || condition.op == Op::Any && condition.parts.iter().all(is_denial)
}

/// What `handler` does about a failure of `subject` that was not traced.
fn untraced(handler: &Rule, attempt: u32, subject: &Term) -> Option<Rule> {
    let mut handler = handler.clone();
    let failure = Term::new(Op::Failure, vec![subject.clone()]);
    // A shared responder lists errors that this call may never give.
    let singles_out = handler
        .active()
        .any(|term| !is_denial(term) && term.contains(|part| part.op == Op::Caught(attempt)));
    let says_absent = |term: &Term| {
        term.op == Op::Equal
            && crate::term::error_name(&term.parts[1]).is_some_and(|name| is_absence_name(&name))
    };
    let (finds_one, parses) = match &subject.op {
        Op::Call(callee) => (
            is_lookup_name(&callee.name)
                && subject.label.sort == Sort::Object
                && result_name(&callee.name).is_none_or(|found| !crate::words::is_plural(&found)),
            super::is_parser(&callee.name) && callee.decl.is_none(),
        ),
        _ => (false, false),
    };
    let sorts_errors =
        handler.active().any(|term| term.contains(|part| part.op == Op::Caught(attempt)));
    let is_its_own = if singles_out {
        finds_one && handler.active().any(says_absent)
    } else {
        parses || !sorts_errors
    };
    if handler.via.is_some() && !is_its_own {
        return None;
    }
    if !singles_out {
        handler
            .conditions
            .retain(|condition| !condition.term.contains(|part| part.op == Op::Caught(attempt)));
    }
    // Which error it is goes without saying only if the failure itself does.
    let of_failure =
        handler.conditions.iter().find(|it| it.term.op == Op::Failed(attempt)).map(|it| it.fork);
    for test in
        handler.conditions.iter_mut().filter(|it| it.term.op == Op::Is || it.term.op == Op::Any)
    {
        if let Some(fork) =
            of_failure.filter(|_| test.term.contains(|part| part.op == Op::Caught(attempt)))
        {
            test.fork = fork;
        }
    }
    let mut rule = handler.map(&mut outcome_of(attempt, Some(failure)))?;
    rule.conditions.retain(|condition| {
        !matches!(
            condition.term.literal(),
            (test, false) if test.op != Op::Fails && test.is_failure_test()
        )
    });
    if !singles_out && !rule.active().any(|term| term.is_failure_test()) {
        let fork = of_failure.flatten();
        rule.conditions.push(Condition {
            fork,
            ..Condition::new(Term::new(Op::Fails, vec![subject.clone()]))
        });
    }
    Some(rule)
}
