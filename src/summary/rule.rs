//! A rule is conditions and an outcome. A summary is all the rules of one function, those of the
//! functions it calls included, in terms of its own parameters.

use crate::ir::Name;
use crate::link::{DeclRef, FileId};
use crate::model::{Basis, Change, EvidenceKind};
use crate::term::{Op, Term};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Site {
    pub file: FileId,
    pub line: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Condition {
    pub term: Term,
    /// It holds because the opposite was rejected earlier. Such a condition is no part of a WHEN,
    /// but it proves from-states and rules out impossible cases.
    pub passed: bool,
    /// The branch that brought it, while its function is being run.
    pub fork: Option<u32>,
    /// The early return whose opposite it is.
    pub skip: Option<Site>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rule {
    pub conditions: Vec<Condition>,
    pub outcome: Outcome,
    /// The line that states the rule, then others that take part in it.
    pub sites: Vec<(Site, Option<EvidenceKind>)>,
    /// The function that states it.
    pub owner: DeclRef,
    /// The callee that it was lifted from.
    pub via: Option<DeclRef>,
    /// How many calls it was lifted through.
    pub depth: u8,
    /// The collection for each element of which it applies.
    pub each: Option<Term>,
    pub basis: Basis,
    /// What a request gets for this error, once an operation has followed it that far.
    pub answer: Option<Arc<Answer>>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Answer {
    pub status: Option<u16>,
    /// Other statuses that the error handler gives, each under a condition of its own.
    pub otherwise: Vec<(Term, u16)>,
    /// Whether nothing catches the error, so that the request is left waiting.
    pub is_lost: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Outcome {
    Raise {
        error: Term,
        channel: Channel,
    },
    /// `refuses` where the status alone does not show it: an abort, or a redirect with a complaint.
    Respond {
        status: Term,
        body: Term,
        refuses: bool,
    },
    /// A write to a field.
    Set {
        target: Term,
        value: Term,
        role: SetRole,
    },
    Effect(Effect),
    /// Results are narrowed to those for which `filter` holds.
    Filter {
        subject: Term,
        filter: Term,
    },
    /// A parameter is called.
    Invoke {
        callee: Term,
        args: Vec<Term>,
    },
    /// Middleware hands the request on, with these arguments.
    Proceed(Vec<Term>),
    /// The callee has too many rules to tell here.
    Refer(DeclRef),
    Return(Term),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Channel {
    Thrown,
    /// The caller gets the error as a value and must pass it on.
    Returned,
    /// Handed to the framework, as by `next(error)`: no `catch` around it sees it.
    Forwarded,
    /// An assertion or a panic: nothing catches it.
    Fatal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SetRole {
    State,
    InitialState,
    Formula,
    Plain,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Effect {
    pub kind: EffectKind,
    /// The verb as the code has it: `save`, `publish`, `refund`.
    pub verb: Name,
    pub thing: Term,
    /// The fields that a write is seen to set, each a `Named` with its value.
    pub values: Vec<Term>,
    /// Which rows it changes, as a condition on the fields of `Effect::row`. True if not known.
    pub filter: Term,
    /// Its failure is caught and ignored, so it is only attempted.
    pub is_attempted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EffectKind {
    Create,
    Save,
    Update,
    Delete,
    Event,
    Job,
    Message,
    /// A call to another system.
    Outgoing,
    /// A file is written, moved or deleted, on a disk or in a bucket.
    File,
    /// The caller is signed in or out, or with the verb `save`, their session is changed.
    Session,
}

impl Effect {
    pub fn new(kind: EffectKind, verb: &str, thing: Term) -> Effect {
        let (values, filter) = (Vec::new(), Term::bool(true));
        Effect { kind, verb: verb.into(), thing, values, filter, is_attempted: false }
    }

    /// Whether it is compared by `check`, and too slight to be told.
    pub fn is_slight(&self) -> bool {
        self.kind == EffectKind::Session && self.verb == "save"
    }

    pub fn of_change(change: Change, thing: Term) -> Effect {
        match change {
            Change::Create => Effect::new(EffectKind::Create, "create", thing),
            Change::Save => Effect::new(EffectKind::Save, "save", thing),
            Change::Update => Effect::new(EffectKind::Update, "update", thing),
            Change::Delete => Effect::new(EffectKind::Delete, "delete", thing),
        }
    }

    /// Any one of the rows that a filter is asked about.
    pub fn row() -> Term {
        Term::global("row")
    }

    /// What a field is set to by an expression that the store works out.
    pub fn unknown_value() -> Term {
        Term::global("value")
    }

    /// `values`, with the fields of each object that was a parameter until a caller gave it.
    pub fn named_values(&self) -> impl Iterator<Item = &Term> {
        self.values.iter().flat_map(|it| match it.op {
            Op::Record(_) => &it.parts[..],
            _ => std::slice::from_ref(it),
        })
    }

    /// Each field that it sets, with its value.
    pub fn fields(&self) -> impl Iterator<Item = (&Name, &Term)> {
        self.named_values().filter_map(|it| match &it.op {
            Op::Named(name) => Some((name, &it.parts[0])),
            _ => None,
        })
    }

    /// The name of a field of `Effect::row`.
    pub fn column_in(value: &Term) -> Option<&Name> {
        match &value.op {
            Op::Field(name) if value.parts[0] == Effect::row() => Some(name),
            _ => None,
        }
    }

    /// The one column that a test of a filter is about, and whether all else in it is fixed.
    pub fn tested_column(test: &Term) -> Option<(&Name, bool)> {
        let parts = &test.literal().0.parts;
        let column = parts.iter().find_map(Effect::column_in)?;
        let mut others = parts.iter().filter(|it| Effect::column_in(it).is_none());
        let is_fixed =
            |it: &Term| it.is_constant() || it.op == Op::Now || it.is_list_of_constants();
        let is_known = !test.contains(|it| *it == Effect::unknown_value());
        is_known.then(|| (column, others.all(is_fixed)))
    }

    /// A filter as a condition on `row`.
    pub fn about(filter: &Term, row: &Term) -> Term {
        let own = |it: &Term| {
            let name = Effect::column_in(it)?;
            Some(Term::labelled(Op::Field(name.clone()), vec![row.clone()], it.label.clone()))
        };
        crate::term::Rewriter::of_all(own).rewrite(filter)
    }
}

impl EffectKind {
    pub fn is_write(self) -> bool {
        matches!(self, Self::Create | Self::Save | Self::Update | Self::Delete)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    pub rules: Vec<Rule>,
    /// The ways in which it ends well, each with an `Outcome::Return`.
    pub exits: Vec<Rule>,
    /// Its result, where that is short enough to stand in for a call.
    pub value: Option<Term>,
    /// What a constructor puts in each field.
    pub fields: Vec<Term>,
    /// The default of each parameter.
    pub defaults: Vec<Option<Term>>,
    /// Whether it can also return errors that are mere plumbing.
    pub may_fail: bool,
    /// A fingerprint of what it computes.
    pub digest: u64,
    /// Whether its function was too long to run to the end.
    pub is_cut: bool,
    /// The calls whose rules did not all fit.
    pub cut_calls: Vec<Site>,
    /// Whether it does something to the response, which only running it in place can follow.
    pub answers: bool,
    /// Whether it hands the response to code out of sight.
    pub lost_reply: bool,
    /// Whether its one result is a Go error.
    pub returns_only_error: bool,
    /// On a request's path, the calls that are named as changes, and were not seen to make one.
    pub guesses: Vec<Rule>,
    /// Rejections in helpers that only carry out what this function decides.
    pub carried_out: Vec<Site>,
}

impl Summary {
    /// Replaces single tests in the conditions, and drops the rules that can then never apply.
    pub fn settle_tests(&mut self, settled: &dyn Fn(&Term) -> Option<Term>) {
        let is_affected =
            |rule: &Rule| rule.conditions.iter().any(|it| it.term.map_tests(settled) != it.term);
        for rules in [&mut self.rules, &mut self.exits] {
            rules.retain_mut(|rule| {
                !is_affected(rule)
                    || rule.map(&mut |it| it.map_tests(settled)).map(|it| *rule = it).is_some()
            });
        }
    }
}

impl Outcome {
    pub fn is_rejection(&self) -> bool {
        match self {
            Outcome::Raise { .. } => true,
            Outcome::Respond { status, refuses, .. } => {
                *refuses || status.as_status().is_some_and(|status| status >= 400)
            }
            _ => false,
        }
    }

    pub fn is_change(&self) -> bool {
        matches!(self, Outcome::Set { .. } | Outcome::Effect(_) | Outcome::Refer(_))
    }

    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Outcome::Raise { error: only, .. }
            | Outcome::Effect(Effect { thing: only, .. })
            | Outcome::Return(only) => vec![only],
            Outcome::Respond { status: a, body: b, .. }
            | Outcome::Set { target: a, value: b, .. }
            | Outcome::Filter { subject: a, filter: b } => vec![a, b],
            Outcome::Invoke { callee, args } => args.iter().chain([callee]).collect(),
            Outcome::Proceed(args) => args.iter().collect(),
            Outcome::Refer(_) => Vec::new(),
        }
    }

    pub fn map(&self, change: &mut impl FnMut(&Term) -> Term) -> Outcome {
        match self {
            Outcome::Raise { error, channel } => {
                Outcome::Raise { error: change(error), channel: *channel }
            }
            Outcome::Respond { status, body, refuses } => {
                Outcome::Respond { status: change(status), body: change(body), refuses: *refuses }
            }
            Outcome::Set { target, value, role } => {
                {
                    // What is written to stays a field, even where its old value is known.
                    let target = Term::labelled(
                        target.op.clone(),
                        target.parts.iter().map(&mut *change).collect(),
                        target.label.clone(),
                    );
                    Outcome::Set { target, value: change(value), role: *role }
                }
            }
            Outcome::Effect(effect) => Outcome::Effect(Effect {
                thing: change(&effect.thing),
                values: effect.values.iter().map(&mut *change).collect(),
                filter: change(&effect.filter),
                verb: effect.verb.clone(),
                ..*effect
            }),
            Outcome::Filter { subject, filter } => {
                Outcome::Filter { subject: change(subject), filter: change(filter) }
            }
            Outcome::Invoke { callee, args } => {
                Outcome::Invoke { callee: change(callee), args: args.iter().map(change).collect() }
            }
            Outcome::Proceed(args) => Outcome::Proceed(args.iter().map(change).collect()),
            Outcome::Refer(callee) => Outcome::Refer(*callee),
            Outcome::Return(value) => Outcome::Return(change(value)),
        }
    }
}

impl Condition {
    pub fn new(term: Term) -> Self {
        Condition { term, passed: false, fork: None, skip: None }
    }
}

impl Rule {
    /// The one method that it applies to, on a route for any method.
    pub fn method(&self) -> Option<String> {
        self.conditions.iter().find_map(|it| it.term.demanded_method())
    }

    /// A rule that `owner` itself states, as yet with no condition.
    pub fn new(outcome: Outcome, site: Site, owner: DeclRef) -> Rule {
        Rule {
            conditions: Vec::new(),
            outcome,
            sites: vec![(site, None)],
            owner,
            via: None,
            depth: 0,
            each: None,
            basis: Basis::Source,
            answer: None,
        }
    }

    pub fn site(&self) -> Site {
        self.sites[0].0
    }

    pub fn active(&self) -> impl Iterator<Item = &Term> + Clone {
        self.conditions
            .iter()
            .filter(|condition| !condition.passed)
            .map(|condition| &condition.term)
    }

    /// The condition to state. "Not the first case" gives way to the case that it is, if all the
    /// others are rejected.
    pub fn when(&self) -> Term {
        let mut clauses = Vec::new();
        for term in self.active() {
            let is_remainder =
                term.op == Op::Any || term.membership().is_some_and(|test| !test.holds);
            let passed = self
                .conditions
                .iter()
                .filter(|condition| is_remainder && condition.passed)
                .map(|condition| &condition.term);
            let before = clauses.len();
            clauses.extend(
                passed
                    .filter(|fact| term.given([*fact].into_iter()).as_bool() == Some(true))
                    .cloned(),
            );
            let facts = self
                .conditions
                .iter()
                .filter(|it| it.passed && term.op == Op::Any)
                .map(|it| &it.term);
            let rest = || {
                Some(term.given(facts))
                    .filter(|it| it.as_bool().is_none())
                    .unwrap_or_else(|| term.clone())
            };
            clauses.extend((clauses.len() == before).then(rest));
        }
        Term::all(clauses)
    }

    /// What a rejection proves about a state or a lookup for the code that gets past it.
    pub fn proves(&self) -> Option<Term> {
        let is_absence = |term: &Term| {
            term.op == Op::Not && term.parts[0].op == Op::IsSet && self.each.is_none()
        };
        let mut active = self.active();
        active
            .next()
            .filter(|only| {
                (only.membership().is_some() || is_absence(only)) && active.next().is_none()
            })
            .map(Term::not)
    }

    pub fn is_unconditional(&self) -> bool {
        self.active().next().is_none()
    }

    /// Whether it applies only after a failure whose cause was not traced.
    pub fn follows_failure(&self) -> bool {
        self.active().any(Term::is_failure_test)
    }

    /// The rule with every term changed, or `None` if it can then never apply.
    pub fn map(&self, change: &mut impl FnMut(&Term) -> Term) -> Option<Rule> {
        let mut conditions = Vec::with_capacity(self.conditions.len());
        for condition in &self.conditions {
            let term = change(&condition.term);
            match term.as_bool() {
                Some(false) => return None,
                Some(true) => {}
                None => {
                    let parts = term.conjuncts().iter();
                    conditions
                        .extend(parts.map(|part| Condition { term: part.clone(), ..*condition }));
                }
            }
        }
        let each = self.each.as_ref().map(&mut *change);
        Some(Rule {
            conditions,
            outcome: self.outcome.map(change),
            sites: self.sites.clone(),
            each,
            answer: self.answer.clone(),
            ..*self
        })
    }

    /// The rule where `condition` holds too, or `None` if it can then never apply.
    pub fn under(&self, condition: &Term) -> Option<Rule> {
        let mut rule = self.clone();
        rule.add_conditions([Condition::new(condition.clone())]).then_some(rule)
    }

    /// False if the rule can then never apply.
    pub fn add_conditions(&mut self, conditions: impl IntoIterator<Item = Condition>) -> bool {
        let known = self.conditions.len();
        for condition in conditions {
            let term =
                condition.term.given(self.conditions[..known].iter().map(|known| &known.term));
            match term.as_bool() {
                Some(false) => return false,
                Some(true) => {}
                None => self.conditions.extend(
                    term.conjuncts()
                        .iter()
                        .map(|part| Condition { term: part.clone(), ..condition }),
                ),
            }
        }
        true
    }

    pub fn cite(&mut self, site: Site, kind: Option<EvidenceKind>) {
        if self.sites.len() < 24 && self.sites.iter().all(|(cited, _)| *cited != site) {
            self.sites.push((site, kind));
        }
    }
}
