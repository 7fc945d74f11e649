//! Follows an error to the status that a request gets. Where the trail breaks there is no status.

use super::reaction::Reaction;
use super::{Path, Stage};
use crate::entry::ErrorHandler;
use crate::library::{Answer as AnswerRow, StepKind};
use crate::link::{DeclRef, Meaning};
use crate::model::Basis;
use crate::summary::rule::{Answer, Channel, Outcome, Rule};
use crate::summary::run::{Onward, Request, Step};
use crate::term::{Op, STATUS_BESIDE, STATUS_SET_BEFORE, Term, error_name};
use std::ops::ControlFlow::{self, Break, Continue};

/// Ranks of handlers that are not for one of an error's own classes.
const FOR_STATUS: usize = 0;
const FOR_ANY_CLASS: usize = 99;
const FOR_ANYTHING: usize = 100;

/// Where errors arise.
#[derive(Default)]
pub struct Origin {
    /// The method of the view that takes them first.
    pub view: Option<Step>,
    pub loses_errors: bool,
}

/// One of the things that may take an error.
enum Taker<'w> {
    Handler(&'w ErrorHandler),
    Advice(DeclRef, DeclRef),
    Row(&'w AnswerRow),
}

impl<'w> Path<'w> {
    /// Gives each rule that raises an error the answer to it.
    pub(super) fn answer_errors(&self, rules: &mut [Rule], stages: &[Stage], origin: &Origin) {
        let setting = self.setting_for_errors(stages, origin);
        for rule in rules.iter_mut().filter(|_| self.is_route()) {
            let Outcome::Raise { error, channel } = &rule.outcome else { continue };
            if *channel == Channel::Fatal || error.op == Op::Response {
                continue;
            }
            let returns_status = matches!(
                self.world().program[self.request.owner].ty,
                Some(crate::ir::TypeRef::Tuple(_))
            );
            if let Some(beside) = error.part_named(STATUS_BESIDE).filter(|_| returns_status) {
                let answer = Answer { status: beside.as_status(), ..Answer::default() };
                (rule.answer, rule.basis) = (Some(answer.into()), Basis::Convention);
                continue;
            }
            let work = |error| {
                self.answer(error, *channel, stages, origin).break_value().unwrap_or_default()
            };
            let answer = self.shared_answer(setting, error, *channel, work);
            if answer.status.is_some()
                && error.class().is_some_and(|class| !class.outside.is_empty())
            {
                rule.basis = rule.basis.max(Basis::Model);
            }
            rule.answer = Some(answer);
        }
    }

    fn answer(
        &self,
        mut error: Term,
        channel: Channel,
        stages: &[Stage],
        origin: &Origin,
    ) -> ControlFlow<Answer> {
        if let Some(status) =
            error_name(&error).and_then(|name| self.world().config.statuses.get(name.as_str()))
        {
            return Break(Answer { status: Some(*status), ..Answer::default() });
        }
        let is_concrete = matches!(
            error.cause().op,
            Op::Record(_) | Op::Symbol(..) | Op::Sentinel(_) | Op::Number(_) | Op::Tuple
        );
        if !is_concrete {
            return Break(Answer::default());
        }
        error = self.as_handler_returns(error);
        if let Some(step) = &origin.view {
            error = self.hand_to(
                &Step { args: vec![Some(error.clone())], ..step.clone() },
                error,
                Onward::Unknown,
            )?;
        }
        for step in stages.iter().rev().filter_map(|stage| stage.way_back.as_ref()) {
            error = self.hand_to(step, error.clone(), Onward::Fails(error, channel))?;
        }
        if origin.loses_errors && channel == Channel::Thrown {
            return Break(Answer { is_lost: true, ..Answer::default() });
        }
        for taker in self.takers(&error) {
            error = self.give_to(&taker, error)?;
        }
        for row in self.uncaught_rows().filter(|row| !row.is_handler) {
            error = self.give_to(&Taker::Row(row), error)?;
        }
        Continue(())
    }

    fn uncaught_rows(&self) -> impl Iterator<Item = &'w AnswerRow> {
        self.models.iter().flat_map(|model| &model.rows.uncaught)
    }

    /// Runs a step on an error. Gives its answer, or else the error that goes on.
    fn hand_to(&self, step: &Step, error: Term, onward: Onward) -> ControlFlow<Answer, Term> {
        let request = Request {
            onward,
            is_answering: true,
            is_for_any_route: true,
            known: Vec::new(),
            ..self.request.clone()
        };
        let step = &Step { pending: error.part_named(STATUS_SET_BEFORE).cloned(), ..step.clone() };
        let summary = request.run_shared(step);
        if super::answers::tests_message(&summary) {
            return Break(Answer::default());
        }
        let reaction = self.reaction(&summary, step.function, 0);
        match (reaction.answer(&error), &reaction.raises[..]) {
            (Some(answer), _) => Break(answer),
            (None, [(_, other)]) if other.class().is_some() => Continue(other.clone()),
            (None, raises) if raises.iter().all(|(_, it)| it.cause() == error.cause()) => {
                Continue(error)
            }
            // One that only rewords some kinds of error leaves an error that has a status as it is.
            (None, raises)
                if raises.iter().any(|(_, it)| *it == error)
                    && self.own_status(&error).is_some_and(|it| it < 500) =>
            {
                Continue(error)
            }
            (None, _) => Break(Answer::default()),
        }
    }

    fn give_to(&self, taker: &Taker, error: Term) -> ControlFlow<Answer, Term> {
        let (world, given) = (self.world(), vec![Some(error.clone())]);
        let step = match *taker {
            Taker::Handler(handler) => {
                let this = handler.class.filter(|class| world.extends_stub(*class));
                let step = Step::new(handler.function, self.handed_to(handler.function, &error));
                Step { this: this.map(|class| self.instance_of(class)), ..step }
            }
            Taker::Advice(class, function) => {
                Step { this: Some(self.instance_of(class)), ..Step::new(function, given) }
            }
            Taker::Row(row)
                if let Some(function) =
                    row.run.as_ref().and_then(|it| world.stub_named(row.id.model, it)) =>
            {
                if !(row.class.is_empty() || world.has_type(&error, row.id.model, &row.class)) {
                    return Continue(error);
                }
                world.library.note_use(row.id);
                Step::new(function, given)
            }
            Taker::Row(row) => return self.by_row(row, &error).map_or(Continue(error), Break),
        };
        let is_projects = matches!(taker, Taker::Handler(_));
        let before = error.clone();
        let after = self.hand_to(&step, error, Onward::Unknown)?;
        // A handler that was not seen to answer or to pass the error on did something out of sight.
        let passes_on = || self.passes_on(&step);
        if is_projects && after == before && !passes_on() {
            Break(Answer::default())
        } else {
            Continue(after)
        }
    }

    fn passes_on(&self, step: &Step) -> bool {
        let request = Request { is_answering: true, known: Vec::new(), ..self.request.clone() };
        let summary = request.run_shared(step);
        summary
            .rules
            .iter()
            .any(|rule| matches!(rule.outcome, Outcome::Raise { .. } | Outcome::Proceed(_)))
            || !self.reaction(&summary, step.function, 0).raises.is_empty()
    }

    fn by_row(&self, row: &AnswerRow, error: &Term) -> Option<Answer> {
        let seen = if row.unwraps == Some(false) { error.clone() } else { error.cause() };
        let pending = error.part_named(STATUS_SET_BEFORE).cloned().unwrap_or_else(Term::null);
        let answers = self.answer_by(row, &seen, &pending, self.request.owner, 0)?;
        let answer = Reaction { answers, raises: Vec::new() }.answer(&seen).unwrap_or_default();
        let is_guess = row.class.is_empty()
            && row.call.is_empty()
            && answer.status == Some(500)
            && !self.is_known_through(&seen);
        Some(if is_guess { Answer::default() } else { answer })
    }

    /// Whether nothing out of sight can give an error a status: a base class or a handler of a
    /// library's.
    fn is_known_through(&self, error: &Term) -> bool {
        let (world, entry) = (self.world(), self.request.entry());
        let Some(class) = error.class() else { return false };
        let is_unmodelled = |ancestor: &crate::link::Type| {
            matches!(
                ancestor,
                crate::link::Type::External(path, _)
                    if world.library.type_at(self.language, path).is_none()
            )
        };
        let is_plain = match class.decl {
            Some(decl) => !world.program.ancestors(decl).iter().any(is_unmodelled),
            None => !class.outside.is_empty() || class.name() == "error",
        };
        is_plain
            && entry.advice.iter().all(|it| {
                !world.program.ancestors(*it).iter().any(is_unmodelled) || world.extends_stub(*it)
            })
    }

    /// A handler's arguments. Where no row places the error, its type does.
    fn handed_to(&self, function: DeclRef, error: &Term) -> Vec<Option<Term>> {
        let world = self.world();
        let args = self
            .arguments(self.step_row(StepKind::Errors, function, &Default::default()), Some(error));
        if args.contains(&Some(error.clone())) {
            return args;
        }
        let params = &world.program[function].params;
        let is_error = |param: &crate::ir::Param| {
            let label = world.label(world.program.type_of_local(function.file, param.local));
            let written = world.program[function.file].facts[param.local]
                .ty
                .as_ref()
                .and_then(|it| it.last_name());
            label.entity.is_some_and(|class| world.class(class).is_error)
                || label.outside.and_then(|it| world.library.nature(it))
                    == Some(crate::library::Nature::Error)
                || written.is_some_and(|name| {
                    crate::summary::vocabulary::is_error_name(name) || name == "error"
                })
        };
        let place = params.iter().position(is_error).or((params.len() == 1).then_some(0));
        (0..params.len()).map(|at| (Some(at) == place).then(|| error.clone())).collect()
    }

    /// Whatever may take the error, that for its nearest class first.
    fn takers(&self, error: &Term) -> Vec<Taker<'w>> {
        let (world, entry, cause) = (self.world(), self.request.entry(), error.cause());
        let own = cause.class().cloned().unwrap_or_default();
        let place_of = |name: &str| own.lineage.iter().position(|it| it == name).map(|at| at + 1);
        let of_type =
            |id| own.outside.contains(&id).then(|| place_of(world.library.type_name(id))).flatten();
        let distance = |class: &Meaning| match class {
            Meaning::Decl(decl) => {
                place_of(&world.program[*decl].name).filter(|_| own.decl.is_some())
            }
            Meaning::External(path) => {
                let name = path.rsplit('.').next()?;
                let is_any = matches!(name, "Exception" | "Throwable" | "Error" | "BaseException");
                match world.library.type_at(self.language, path).filter(|_| !own.outside.is_empty())
                {
                    Some(id) => of_type(id).or(is_any.then_some(FOR_ANY_CLASS)),
                    None => place_of(name)
                        .or((is_any || name == "RuntimeException").then_some(FOR_ANY_CLASS)),
                }
            }
            _ => None,
        };
        let rank = |handler: &ErrorHandler| match handler.status {
            Some(status) => (self.own_status(error) == Some(status)).then_some(FOR_STATUS),
            None if handler.classes.is_empty() => Some(FOR_ANYTHING),
            None => handler.classes.iter().filter_map(distance).min(),
        };
        let of_row = |model: usize, names: &[crate::ir::Name]| {
            names.iter().filter_map(|name| of_type(world.library.type_named(model, name)?)).min()
        };
        let handlers =
            entry.error_handlers.iter().filter_map(|it| Some((rank(it)?, Taker::Handler(it))));
        let mut takers: Vec<(usize, Taker)> = handlers.collect();
        for row in self.models.iter().flat_map(|model| &model.rows.advice) {
            let base = row.on.as_ref().and_then(|on| world.stub_named(row.id.model, on));
            let class = entry
                .advice
                .iter()
                .find(|it| base.is_some_and(|base| world.lineage(**it).contains(&base)));
            let found =
                class.and_then(|class| Some((*class, world.member(*class, &row.run, None)?)));
            if let Some(((class, function), rank)) = found.zip(of_row(row.id.model, &row.class)) {
                world.library.note_use(row.id);
                takers.push((rank, Taker::Advice(class, function)));
            }
        }
        let built_in = self.uncaught_rows().filter(|row| row.is_handler);
        takers.extend(
            built_in.filter_map(|row| Some((of_row(row.id.model, &row.class)?, Taker::Row(row)))),
        );
        takers.sort_by_key(|(rank, _)| *rank);
        takers.into_iter().map(|(_, taker)| taker).collect()
    }

    /// The status that the framework itself would give an error.
    fn own_status(&self, error: &Term) -> Option<u16> {
        self.uncaught_rows()
            .filter(|row| row.run.is_none())
            .find_map(|row| self.by_row(row, error))?
            .status
    }
}
