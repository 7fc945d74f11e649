//! Which rules are behaviour, rather than plumbing or detail.

use super::scenarios::Scenarios;
use crate::ir::Language;
use crate::library::Part;
use crate::load::Role;
use crate::summary::rule::{Channel, EffectKind, Outcome, Rule, SetRole};
use crate::summary::run;
use crate::term::error_name;
use crate::term::{Op, Sort, Term};

/// A lifted condition larger than this reads better beside its own function.
const LARGEST_LIFTED: u32 = 250;
const MOST_CLAUSES: usize = 7;
const MOST_CLAUSES_OF_REFUSAL: usize = 12;
const MOST_CLAUSES_OF_UNDOING: usize = 3;
const DEEPEST: u8 = 6;

impl Scenarios<'_> {
    /// Whether a rule is behaviour, rather than plumbing or detail.
    pub fn is_printed(&self, rule: &Rule) -> bool {
        let program = self.world.program;
        let when = rule.when();
        if matches!(rule.outcome, Outcome::Respond { .. }) && !rule.outcome.is_rejection() {
            return when.as_bool() != Some(false);
        }
        if self.is_entry && when.conjuncts().iter().any(is_for_other_paths) {
            return false;
        }
        if when.conjuncts().iter().any(|it| self.lacks_path_parameter(it)) {
            return false;
        }
        // However hard it is to word, a check of the caller must not go unwatched.
        let checks_caller =
            self.own_route().is_some() && matches!(self.status_of(rule), Some(401 | 403));
        if checks_caller
            && when.as_bool().is_none()
            && !rule.follows_failure()
            && program[rule.site().file].source.role == Role::Production
        {
            return true;
        }
        if self.is_told_further_down(rule, &when) {
            return false;
        }
        let is_nameless = || {
            rule.outcome.terms().iter().all(|error| error_name(error).is_none())
                && !when.contains(|part| {
                    part.label.entity.is_some()
                        && part.op != Op::This
                        && !self.world.is_service_value(part)
                        && rule.depth <= 2
                })
        };
        if rule.depth >= 2
            && rule.outcome.is_rejection()
            && is_nameless()
            && self.status_of(rule) == Some(500)
        {
            return false;
        }
        if program[rule.site().file].source.role != Role::Production
            && rule.basis != crate::model::Basis::Model
            || when.as_bool() == Some(false)
            || rule.depth > 0 && when.size > LARGEST_LIFTED
        {
            return false;
        }
        if self.is_internal(rule, &when) {
            return false;
        }
        match &rule.outcome {
            Outcome::Invoke { .. } | Outcome::Proceed(_) | Outcome::Return(_) => false,
            Outcome::Effect(effect) if effect.is_slight() => false,
            Outcome::Filter { subject, filter } => {
                subject.op != Op::Null && self.speaker.is_limit_told(filter)
            }
            Outcome::Set { role: SetRole::Plain, value, .. }
                if rule.depth > 0 && self.speaker.is_obscure(value) =>
            {
                false
            }
            Outcome::Set { role: SetRole::Plain, target, value } => {
                let is_in_entity = program.class_of(rule.owner).is_some_and(|class| {
                    self.world.stored.contains(&class)
                        || self.world.is_entity(class)
                            && program[class.file].source.path.contains("domain")
                });
                let is_fixed = value.is_constant() || value.op == Op::Now;
                let is_lazy = !is_fixed && when.conjuncts().contains(&target.is_set().not());
                is_in_entity && !is_lazy && !self.speaker.noun(target).contains("updated")
            }
            Outcome::Raise { error, channel } => {
                let is_wiring = |clause: &Term| {
                    let (test, holds) = clause.literal();
                    !holds
                        && test.op == Op::IsSet
                        && (test.parts[0]
                            .label
                            .entity
                            .is_some_and(|class| self.world.is_service(class))
                            || *channel == Channel::Fatal
                            || self.is_set_at_start_up(&test.parts[0], rule))
                };
                let lacks_connection = |clause: &Term| {
                    let (test, holds) = clause.literal();
                    !holds
                        && matches!(test.op, Op::IsSet | Op::Truthy)
                        && rule.depth >= 2
                        && self.world.is_plumbing(&test.parts[0])
                        && self.status_of(rule).is_none()
                };
                // The framework always hands a handler its objects.
                let asserts_object = rule.depth > 0
                    && self.own_route().is_some()
                    && error_name(error).is_some_and(|name| name == "IllegalArgumentException")
                    && says_object_is_missing(&when);
                let is_passed_on = matches!(
                    error.cause().op,
                    Op::Param { .. }
                        | Op::Cause
                        | Op::Varying(_)
                        | Op::Quoted(_)
                        | Op::Field(_)
                        | Op::Item(_)
                        | Op::Element
                );
                let is_relayed =
                    error.op == Op::Response && !self.is_entry && error.parts[0].holds_param();
                let is_stub =
                    is_relayed || rule.is_unconditional() && (rule.depth > 0 || !self.is_entry);
                !is_passed_on
                    && !asserts_object
                    && !is_stub
                    && !when
                        .conjuncts()
                        .iter()
                        .any(|clause| is_wiring(clause) || lacks_connection(clause))
                    && self.is_callers_fault(rule)
            }
            Outcome::Respond { status, .. } if rule.outcome.is_rejection() => {
                let is_relayed =
                    !self.is_entry && (rule.is_unconditional() || status.holds_param());
                !is_relayed && self.is_callers_fault(rule)
            }
            _ => true,
        }
    }

    /// A request without one of its route's parameters does not match the route.
    fn lacks_path_parameter(&self, clause: &Term) -> bool {
        let Some(route) = self.own_route() else { return false };
        let is_lacking = match clause.literal() {
            _ if clause.op == Op::Any => {
                return clause.parts.iter().all(|it| self.lacks_path_parameter(it));
            }
            (test, holds) if test.op == Op::Empty => holds,
            (test, false) if test.op == Op::IsSet => true,
            // A number may be 0.
            (test, false) => test.op == Op::Truthy && test.parts[0].label.sort != Sort::Number,
            _ => false,
        };
        let name = match clause.literal().0.parts.first().filter(|_| is_lacking) {
            Some(it) if let Op::Field(name) = &it.op => {
                Some(name).filter(|_| it.parts[0].op == Op::Request(Part::Path))
            }
            Some(it) if let Op::Param { function, .. } = it.op => {
                it.label.name.as_ref().filter(|_| Some(function) == self.function)
            }
            _ => None,
        };
        // The last one may stand for the rest of the path, or for none.
        name.is_some_and(|name| route.label().contains(&format!("{{{name}}}")) && name != "path")
    }

    /// A module's own variable, whose absence is the program's fault and never the caller's.
    fn is_set_at_start_up(&self, value: &Term, rule: &Rule) -> bool {
        matches!(&value.op, Op::Global(name, Some(_)) if name.contains(char::is_lowercase))
            && self.status_of(rule).is_none_or(|status| status == 500)
    }

    /// Whether a callee's rule says too little of this caller, and is left to its own function.
    fn is_told_further_down(&self, rule: &Rule, when: &Term) -> bool {
        if self.status_of(rule).is_some_and(|status| status < 500) {
            return rule.depth > 0 && when.clause_count() > MOST_CLAUSES_OF_REFUSAL;
        }
        let is_input = |part: &Term| match part.op {
            Op::Param { .. } | Op::This | Op::Request(_) => !self.world.is_plumbing(part),
            Op::Field(_) => matches!(part.parts[0].op, Op::Param { .. } | Op::Request(_)),
            _ => matches!(part.op, Op::Invalid(_)),
        };
        let is_remote_fault = rule.depth >= 2
            && matches!(
                rule.outcome,
                Outcome::Raise { channel: Channel::Thrown | Channel::Forwarded, .. }
            )
            && !rule.is_unconditional()
            && !(when.contains(is_input) || when.holds_unfollowed());
        is_remote_fault
            || rule.depth > DEEPEST
            || rule.depth > 2 && when.holds_unfollowed()
            || rule.depth > 0 && when.clause_count() > MOST_CLAUSES
    }

    /// Whether a rule is about how the code works rather than about what the system does.
    fn is_internal(&self, rule: &Rule, when: &Term) -> bool {
        if when.conjuncts().iter().any(is_undecided) || self.is_garbled(when) {
            return true;
        }
        let is_report = rule.depth > 0
            && matches!(&rule.outcome, Outcome::Effect(it) if it.kind == EffectKind::Outgoing);
        let is_undo = rule.follows_failure() && rule.outcome.is_change() && !is_report;
        if is_undo && self.is_entry {
            // With more tests than can be said, a deep one would only read "an error interrupts".
            if rule.depth >= 1 && when.clause_count() > MOST_CLAUSES_OF_UNDOING {
                return true;
            } else if rule.depth <= 2 {
                return false;
            }
        }
        let is_obscure = self.speaker.is_obscure(when)
            || rule.each.as_ref().is_some_and(|each| {
                self.speaker.is_obscure(each) && when.contains(|part| *part == each.element())
            });
        // The nearer a rule is to the operation, the more technical it may be.
        let is_detail = |nearest: u8| {
            let is_near = self.is_entry && rule.depth <= nearest;
            let is_of_domain =
                || rule.depth <= u8::from(self.is_entry) && self.speaker.is_about_entity(when);
            is_obscure && !is_near && !is_of_domain()
        };
        match &rule.outcome {
            Outcome::Raise { channel: Channel::Fatal, .. }
                if is_obscure || when.literal().0.op == Op::Is =>
            {
                true
            }
            // With no message, it is a claim that the case never arises.
            Outcome::Raise { channel: Channel::Fatal, error }
                if self.own_route().is_some() && crate::phrase::message_of(error).is_none() =>
            {
                true
            }
            outcome if outcome.is_rejection() => {
                let status = self.status_of(rule);
                let is_refusal = status.is_some_and(|status| status < 500);
                let mut names = outcome.terms().into_iter().filter_map(error_name);
                let is_fault = rule.depth > 0
                    && self.route().is_some()
                    && names.any(|name| name.starts_with("Internal"));
                // Such a rule is told once, with its own function, and not on every route above it.
                let is_far = is_obscure
                    && rule.depth >= 2
                    && self.is_entry
                    && !self.speaker.is_about_entity(when);
                let is_behind_gate =
                    self.is_entry && self.entry.is_some_and(|entry| entry.gate().is_some());
                let is_defensive = is_behind_gate
                    && status >= Some(500)
                    && self.speaker.says_nobody_is_signed_in(when);
                let is_domain_error = || {
                    let is_named = |it: &&Term| matches!(it.cause().op, Op::Sentinel(_));
                    outcome.terms().iter().any(is_named) && self.speaker.is_about_entity(when)
                };
                is_far
                    || is_defensive
                    || rule.depth > 0 && self.speaker.says_found_row_is_gone(when)
                    || is_behind_gate
                        && status >= Some(500)
                        && self.speaker.says_caller_is_gone(when)
                    || status >= Some(500) && misses_request_state(when)
                    || status >= Some(500) && rule.depth >= 3 && !is_domain_error()
                    || status == Some(500)
                        && rule.depth >= 1
                        && self.is_entry
                        && !self.concerns_request(when)
                    || status.is_none_or(|it| it == 500) && self.is_fault_of_set_up(rule)
                    || checks_own_output(when)
                    || !is_refusal && (is_fault || is_detail(1))
            }
            Outcome::Set { role: SetRole::State | SetRole::InitialState, target, .. } => {
                let is_builder = |part: &Term| {
                    matches!(
                        &part.op,
                        Op::Call(callee) if callee.name == "newBuilder"
                    )
                };
                target.parts[0].contains(is_builder) || is_detail(0)
            }
            Outcome::Set { target, .. } => self.speaker.is_obscure(target) || is_detail(0),
            Outcome::Effect(_) => !is_undo && is_detail(1),
            _ => false,
        }
    }

    /// Whether a condition depends on what was asked or on what is stored, and not only on how the
    /// program is set up.
    fn concerns_request(&self, when: &Term) -> bool {
        self.speaker.is_about_entity(when)
            || when.contains(|part| match part.op {
                Op::Param { .. } | Op::Request(_) | Op::Invalid(_) => true,
                _ => self.speaker.is_lookup(part),
            })
    }

    /// A helper's own failure, whose deciding test nothing that a caller gives goes into.
    pub(super) fn is_fault_of_set_up(&self, rule: &Rule) -> bool {
        let is_own_error = |error: &Term| error.class().is_some_and(|it| it.decl.is_some());
        let varies = |part: &Term| match part.op {
            Op::Param { .. } | Op::This => {
                !self.world.is_plumbing(part) && !self.world.is_service_value(part)
            }
            Op::Field(_) => part.parts[0].label.entity.is_some_and(|it| self.world.is_entity(it)),
            _ => matches!(part.op, Op::Request(_) | Op::Invalid(_) | Op::Now),
        };
        rule.depth >= 1
            && matches!(rule.outcome, Outcome::Raise { channel: Channel::Thrown, .. })
            && !rule.outcome.terms().into_iter().any(is_own_error)
            && rule.active().last().is_some_and(|it| !it.holds_unfollowed() && !it.contains(varies))
    }

    /// The tokens of a macro with a syntax of its own, such as `select!`, are no expression.
    fn is_garbled(&self, when: &Term) -> bool {
        when.holds_unfollowed()
            && when.contains(
                |part| matches!(part.op, Op::Quoted(node) if self.world.program.text(node) == "=>"),
            )
    }

    /// After an untraced failure, only a client error or a failed parse is a rule.
    fn is_callers_fault(&self, rule: &Rule) -> bool {
        let is_about_error = |term: &Term| {
            term.literal().0.parts.first().is_some_and(|subject| {
                subject
                    .label
                    .name
                    .as_deref()
                    .is_some_and(|name| matches!(name, "err" | "error" | "e" | "exc"))
                    && matches!(subject.op, Op::Param { .. } | Op::Varying(_) | Op::Cause)
            })
        };
        if rule.active().any(|term| {
            term.contains(|part| {
                part.op == Op::Cause || part.is_condition() && is_about_error(part)
            })
        }) {
            return false;
        }
        if !rule.follows_failure() {
            return true;
        }
        let when = rule.when();
        let is_parsing = when.contains(|part| {
            matches!(part.op, Op::Fails)
                && matches!(&part.parts[0].op, Op::Call(callee) if run::is_parser(&callee.name))
        });
        let is_singled_out = when.contains(|part| part.op != Op::Fails && part.is_failure_test());
        let is_named = rule
            .outcome
            .terms()
            .iter()
            .any(|error| error.class().is_some_and(|class| class.decl.is_some()));
        match self.status_of(rule) {
            // One way of answering serves the caller's faults and the program's own.
            Some(200)
                if self.world.program[rule.owner.file].source.language != Language::Python =>
            {
                is_parsing || is_singled_out
            }
            Some(status) => status < 500,
            None => {
                is_singled_out
                    || is_parsing && rule.depth <= 1
                    || is_named
                        && rule.depth <= 1
                        && matches!(rule.outcome, Outcome::Raise { channel: Channel::Returned, .. })
                        && self.world.program[rule.owner.file].source.language
                            == Language::TypeScript
            }
        }
    }

    /// A write to an object that only passes through: a copy, a view, or a row on its way out.
    pub(super) fn is_never_stored(&self, rule: &Rule, all: &[Rule]) -> bool {
        let Outcome::Set { role, target, .. } = &rule.outcome else { return false };
        let stores_it = |other: &Rule, is_new: bool| match &other.outcome {
            Outcome::Effect(effect) => {
                effect.kind.is_write()
                    && effect.kind != EffectKind::Delete
                    && !(is_new && effect.kind == EffectKind::Update)
                    && effect
                        .thing
                        .label
                        .entity
                        .is_none_or(|class| Some(class) == target.parts[0].label.entity)
            }
            other => matches!(other, Outcome::Refer(_)) && !is_new,
        };
        let is_served = self.own_route().is_some();
        // These languages have no ORM that stores a changed object by itself.
        let stores_by_hand = matches!(
            self.world.program[rule.owner.file].source.language,
            Language::Go | Language::Rust
        );
        let mut later = all.iter().skip_while(|other| !std::ptr::eq(*other, rule));
        match target.root().op {
            _ if *role == SetRole::InitialState && rule.depth >= 2 => {
                !all.iter().any(|other| stores_it(other, true))
            }
            Op::Record(_)
                if is_served
                    && *role != SetRole::InitialState
                    && target.parts[0].label.entity.is_some() =>
            {
                !all.iter().any(|other| stores_it(other, false)) && rule.depth == 0
            }
            Op::This | Op::Global(..) => false,
            _ => {
                is_served
                    && stores_by_hand
                    && rule.depth >= 2
                    && !later.any(|other| match &other.outcome {
                        Outcome::Effect(effect) => effect.kind != EffectKind::Delete,
                        other => matches!(other, Outcome::Refer(_)),
                    })
            }
        }
    }
}

/// A filter that picks its requests with a matcher that was not read is told alone: on a route, its
/// rules would mostly be ones that never apply.
fn is_for_other_paths(clause: &Term) -> bool {
    let is_matcher = |call: &Term| {
        matches!(&call.op, Op::Call(callee) if callee.name == "matches" && callee.decl.is_none())
            && matches!(
                &call.parts[1..],
                [given] if given.op == Op::Request(Part::Request)
            )
    };
    match clause.op {
        Op::Predicate => clause.parts[1].conjuncts().iter().any(is_for_other_paths),
        Op::Truthy => is_matcher(&clause.parts[0]),
        _ => false,
    }
}

/// That middleware has left on the request what it always leaves there.
fn misses_request_state(when: &Term) -> bool {
    let is_missing = |clause: &Term| {
        let (test, holds) = clause.literal();
        !holds
            && matches!(test.op, Op::IsSet | Op::Is | Op::Truthy)
            && test.parts[0].root().op == Op::Request(Part::State)
    };
    if when.op == Op::Any { when.parts.iter().all(is_missing) } else { is_missing(when) }
}

fn says_object_is_missing(when: &Term) -> bool {
    let (test, holds) = when.literal();
    let is_object =
        |value: &Term| matches!(value.op, Op::Param { .. }) && value.label.entity.is_some();
    !holds && test.op == Op::IsSet && is_object(&test.parts[0])
}

/// Marshmallow reports errors when it writes data, too.
fn checks_own_output(when: &Term) -> bool {
    when.contains(|part| {
        matches!(&part.op, Op::Field(name) if name == "errors")
            && matches!(&part.parts[0].op, Op::Call(step) if step.name == "dump")
    })
}

/// A test between fixed values that could not be settled says nothing about a request.
fn is_undecided(clause: &Term) -> bool {
    if clause.op == Op::Any {
        return clause.parts.iter().all(is_undecided);
    }
    let is_fixed = |part: &Term| {
        let part = if matches!(part.op, Op::Item(_)) { part.root() } else { part };
        part.is_constant()
            || part.is_error() && !part.holds_failure()
            || part.op == Op::List && part.parts.is_empty()
    };
    let test = clause.literal().0;
    matches!(test.op, Op::Is | Op::Equal)
        && is_fixed(&test.parts[0])
        && (test.op == Op::Is || is_fixed(&test.parts[1]))
}
