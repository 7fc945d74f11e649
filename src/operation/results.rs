//! The response that a framework makes of what a function ends with.

use super::{Path, Stage};
use crate::ir::{Language, TypeRef};
use crate::library::{Answer, Shape};
use crate::link::{DeclRef, Type};
use crate::model::Basis;
use crate::summary::rule::{Outcome, Rule, Site};
use crate::summary::run::{Onward, Request, Step};
use crate::term::{Op, Sort, Term};

/// A value whose own method makes another such value is followed this far.
const MOST_CONVERSIONS: u32 = 4;

/// One way in which a function ends with the request still unanswered.
pub struct Ending {
    pub rule: Rule,
    pub value: Term,
    pub pending: Term,
    pub complaint: Term,
}

/// An exit, split until each of its parts has one value.
pub fn endings(exit: &Rule) -> Vec<Ending> {
    let [value, pending, sent, complaint] = &exit.outcome.terms()[0].parts[..] else {
        return Vec::new();
    };
    let mut found: Vec<(Rule, Vec<Term>)> =
        exit.under(&sent.not()).map(|rule| (rule, Vec::new())).into_iter().collect();
    for (at, part) in [value, pending, complaint].into_iter().enumerate() {
        let mut cases = part.alternatives();
        let is_telling = |(_, case): &(Term, Term)| {
            at > 0
                || case.op == Op::Null
                || case.is_constant()
                || case.class().is_some()
                || matches!(case.op, Op::Response | Op::Template)
        };
        if !cases.iter().any(is_telling) {
            cases = vec![(Term::bool(true), part.clone())];
        }
        let split = |(rule, parts): &(Rule, Vec<Term>)| {
            let case = |(when, case): &(Term, Term)| {
                Some((rule.under(when)?, [&parts[..], std::slice::from_ref(case)].concat()))
            };
            cases.iter().filter_map(case).collect::<Vec<_>>()
        };
        found = found.iter().flat_map(split).collect();
    }
    let ending = |(rule, parts): (Rule, Vec<Term>)| {
        let [value, pending, complaint] = <[Term; 3]>::try_from(parts).ok()?;
        Some(Ending { rule, value, pending, complaint })
    };
    found.into_iter().filter_map(ending).collect()
}

fn has_shape(value: &Term, shape: Shape) -> bool {
    match shape {
        Shape::Nothing => value.op == Op::Null,
        Shape::Text => {
            matches!(value.op, Op::Text(_) | Op::Template) || value.label.sort == Sort::Text
        }
        Shape::Status => value.as_status().is_some(),
        Shape::Data => {
            let is_open = matches!(
                value.op,
                Op::Call(_) | Op::Varying(_) | Op::Quoted(_) | Op::Param { .. } | Op::Choice
            );
            value.op != Op::Null
                && (!is_open || value.label.sort != Sort::Unknown || value.label.entity.is_some())
        }
    }
}

impl<'w> Path<'w> {
    /// With `is_lost`, code out of sight had the response, so ending with nothing tells no status.
    pub(super) fn responses(&self, ending: Ending, function: DeclRef, is_lost: bool) -> Vec<Rule> {
        let Ending { rule, value, pending, complaint } = ending;
        let statuses = match value.op {
            Op::Null if is_lost && pending.op == Op::Null => vec![(Term::bool(true), Term::null())],
            _ => self.statuses_of(&value, &pending, function, 0),
        };
        let body = if value.op == Op::Response { value.parts[1].clone() } else { value.clone() };
        let made_at =
            value.label.source.filter(|_| value.op == Op::Response).or(pending.label.source);
        let made_at = made_at.filter(|node| !self.world().program.is_stub(node.file));
        let is_in_stub = rule.site() == self.request.site;
        let respond = |(when, status): (Term, Term)| {
            let mut rule = rule.under(&when)?;
            if let Some(node) = made_at.filter(|_| is_in_stub || value.op != Op::Response) {
                rule.sites =
                    vec![(Site { file: node.file, line: self.world().program[node].line }, None)];
            }
            let mut body = body.clone();
            if let Op::Objection(file, line) = complaint.op {
                rule.sites.retain(|(_, kind)| kind.is_some());
                rule.sites.insert(0, (Site { file, line }, None));
                body = complaint.parts[1].clone();
            }
            let is_invalid = rule.active().any(|term| matches!(term.op, Op::Invalid(_)));
            if value.op != Op::Response {
                rule.basis = rule.basis.max(Basis::Model);
            }
            rule.outcome =
                Outcome::Respond { status, body, refuses: is_invalid || complaint.op != Op::Null };
            Some(rule)
        };
        statuses.into_iter().filter_map(respond).collect()
    }

    /// Each status that a value is answered with, under its condition. `Null` is one not known.
    pub(super) fn statuses_of(
        &self,
        value: &Term,
        pending: &Term,
        function: DeclRef,
        depth: u32,
    ) -> Vec<(Term, Term)> {
        if value.op == Op::Response && value.parts[0].op != Op::Null {
            return value.parts[0].alternatives();
        }
        let rows = self.models.iter().flat_map(|model| &model.rows.result);
        let mut rows = rows.filter(|row| row.value.is_none_or(|shape| has_shape(value, shape)));
        let found = rows.find_map(|row| self.answer_by(row, value, pending, function, depth));
        found.unwrap_or_else(|| vec![(Term::bool(true), Term::null())])
    }

    /// What a row makes of a result or an error, if it is about it.
    pub(super) fn answer_by(
        &self,
        row: &Answer,
        value: &Term,
        pending: &Term,
        function: DeclRef,
        depth: u32,
    ) -> Option<Vec<(Term, Term)>> {
        let world = self.world();
        let is_of_class = row.class.is_empty() || world.has_type(value, row.id.model, &row.class);
        if !(is_of_class && self.request.fits(row.id, &row.when, function, value)) {
            return None;
        }
        let statuses = if row.call.is_empty() {
            let status = self.request.status(row.id, &row.status, function, value, pending);
            status.or(row.status.is_empty().then(Term::null))?.alternatives()
        } else {
            let classes = [world.exact_class(value), self.declared_class(value, function)];
            let method = classes
                .into_iter()
                .flatten()
                .find_map(|class| row.call.iter().find_map(|name| world.member(class, name, None)));
            let method = method
                .filter(|it| world.program[*it].body.is_some() && depth < MOST_CONVERSIONS)?;
            let request = Request { is_answering: true, known: Vec::new(), ..self.request.clone() };
            let summary =
                request.run(&Step { this: Some(value.clone()), ..Step::new(method, Vec::new()) });
            self.reaction(&summary, method, depth + 1).answers
        };
        world.library.note_use(row.id);
        Some(statuses)
    }

    /// The class of a value that only its type tells: the function's result, or its error.
    fn declared_class(&self, value: &Term, function: DeclRef) -> Option<DeclRef> {
        let world = self.world();
        let label = match (&value.op, world.program.type_of_decl(function)) {
            (Op::Null | Op::Number(_) | Op::Text(_) | Op::Tuple | Op::Response, _) => return None,
            (_, Type::Fallible(both)) if value.is_error() && world.exact_class(value).is_some() => {
                world.label(&both.1)
            }
            _ if value.label.entity.is_some() || value.is_error() => value.label.clone(),
            (_, declared) => world.label(&declared),
        };
        label.entity.filter(|_| label.sort != Sort::Collection)
    }

    /// In Rust, the declared type tells whether a call that is not followed gives nothing.
    pub(super) fn as_declared(&self, ending: Ending, function: DeclRef) -> Vec<Ending> {
        let program = self.world().program;
        let written = program[function].ty.as_ref().filter(|_| self.language == Language::Rust);
        let is_unit = |ty: &TypeRef| {
            matches!(ty, TypeRef::Null) || matches!(ty, TypeRef::Tuple(parts) if parts.is_empty())
        };
        let gives_unit = matches!(
            written,
            Some(TypeRef::Named { args, .. }) if args.first().is_some_and(is_unit)
        );
        let is_absent = match program.type_of_decl(function) {
            _ if written.is_none()
                || !matches!(ending.value.op, Op::Call(_) | Op::Mapped | Op::Varying(_)) =>
            {
                return vec![ending];
            }
            Type::Optional(_) => ending.value.is_set().not(),
            _ => Term::bool(gives_unit),
        };
        let case = |(when, value): (Term, Term)| {
            let (pending, complaint) = (ending.pending.clone(), ending.complaint.clone());
            Some(Ending { rule: ending.rule.under(&when)?, value, pending, complaint })
        };
        [(is_absent.clone(), Term::null()), (is_absent.not(), ending.value.clone())]
            .into_iter()
            .filter_map(case)
            .collect()
    }

    /// The answers that a wrapper gives for what the handler returns, if one does.
    pub(super) fn through_wrappers(&self, ending: &Ending, stages: &[Stage]) -> Option<Vec<Rule>> {
        let wrappers =
            stages.iter().rev().filter(|it| it.middleware.wraps && ending.value.op != Op::Response);
        let answers = wrappers.filter_map(|stage| stage.way_back.as_ref()).find_map(|step| {
            let request =
                Request { onward: Onward::Gives(ending.value.clone()), ..self.request.clone() };
            let summary = request.run(step);
            let sent = summary.rules.iter().filter(|rule| !rule.follows_failure());
            let statuses = sent.filter_map(|rule| match &rule.outcome {
                Outcome::Respond { status, .. } => Some(status.clone()),
                Outcome::Raise { error, .. } if error.op == Op::Response => {
                    Some(error.parts[0].clone())
                }
                _ => None,
            });
            let mut statuses: Vec<Term> = statuses.collect();
            statuses.dedup();
            (statuses.len() == 1).then(|| statuses.remove(0))
        })?;
        let outcome =
            Outcome::Respond { status: answers, body: ending.value.clone(), refuses: false };
        Some(vec![Rule { outcome, ..ending.rule.clone() }])
    }
}
