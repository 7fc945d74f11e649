//! Runs the handler: a function, or the class that a stub dispatches to.

use super::chain::HandedOn;
use super::errors::Origin;
use super::{Path, Stage};
use crate::entry::Entry;
use crate::ir::DeclKind;
use crate::ir::Name;
use crate::library::{Part, StepKind, ViewRow};
use crate::link::{DeclRef, Meaning, NodeRef, Program, Type};
use crate::summary::rule::{Channel, Outcome, Rule, Site};
use crate::summary::run::{Runner, Step, with_arguments};
use crate::term::{Label, Op, Sort, Term};

/// A view's instance, with the methods of its stub that take the request and any error.
pub struct View {
    pub serve: Step,
    pub errors: Option<DeclRef>,
}

/// A view's class, the row that says how it serves, and the fields that it is given.
type Served<'w> = (DeclRef, &'w ViewRow, Vec<(Name, Term)>);

#[derive(Default)]
pub struct Work {
    pub rules: Vec<Rule>,
    pub exits: Vec<Rule>,
    pub carried_out: Vec<Site>,
    pub cuts: Vec<Site>,
    pub has_handler: bool,
    pub is_handed_off: bool,
}

impl<'w> Path<'w> {
    /// The view that serves the request, if a stub says how.
    pub(super) fn view(&mut self) -> Option<View> {
        let (world, entry) = (self.world(), self.request.entry());
        let (class, row, mut fields) = self.class_view().or_else(|| self.function_view())?;
        let function = world.member(class, &row.run, None)?;
        world.library.note_use(row.id);
        let mut args =
            self.arguments(self.step_row(StepKind::Handler, function, &Default::default()), None);
        let request = self.request.as_known_to(row.id.model);
        let takes_request = world.program[function].params.first().is_some_and(|it| !it.is_rest);
        if takes_request || !args.is_empty() {
            args = vec![Some(request.clone())];
        }
        let method = self.request.method.as_ref().map(|method| method.to_lowercase().into());
        let action = entry.view.as_ref().map(|it| it.action.clone()).filter(|it| !it.is_empty());
        let served = || {
            ["get", "post", "put", "patch", "delete"]
                .into_iter()
                .find(|it| world.member(class, it, None).is_some())
        };
        let action: Name = action.or(method).unwrap_or_else(|| served().unwrap_or("get").into());
        fields.extend([
            ("request".into(), request),
            ("kwargs".into(), Term::leaf(Op::Request(Part::Path))),
            ("action".into(), Term::text(action)),
        ]);
        let label = Label { entity: Some(class), sort: Sort::Object, ..Label::default() };
        let this = Some(Term::labelled(Op::This, Vec::new(), label));
        self.request.view = Some(class);
        if !world.program.is_stub(class.file) {
            self.request.site = Site { file: class.file, line: world.program[class].line };
        }
        let errors = row.errors.as_ref().and_then(|name| world.member(class, name, None));
        Some(View { serve: Step { this, fields, ..Step::new(function, args) }, errors })
    }

    fn view_rows(&self) -> impl Iterator<Item = &'w ViewRow> {
        self.models.iter().flat_map(|model| &model.rows.view)
    }

    fn class_view(&self) -> Option<Served<'w>> {
        let (world, view) = (self.world(), self.request.entry().view.as_ref()?);
        let class = match &view.class {
            Meaning::Decl(class) => *class,
            Meaning::External(path) => world.stub_at(self.language, path)?,
            _ => return None,
        };
        let row = world.lineage(class).into_iter().find_map(|ancestor| {
            let is_about_it = |row: &&ViewRow| {
                row.on.as_ref().and_then(|on| world.stub_named(row.id.model, on)) == Some(ancestor)
            };
            self.view_rows().find(is_about_it)
        })?;
        let options =
            view.made_at.map(|call| Runner::arguments_at(world, call)).unwrap_or_default();
        let field = |option: &Term| match &option.op {
            Op::Named(name) => Some((name.clone(), option.parts[0].clone())),
            _ => None,
        };
        Some((class, row, options.iter().filter_map(field).collect()))
    }

    /// A function under a decorator that makes a view of it. The library's other decorators on it
    /// set the fields that they are named after.
    fn function_view(&self) -> Option<Served<'w>> {
        let (world, handler) = (self.world(), self.request.entry().handler?);
        let marks = world.program[handler].annotations.iter().map(|node| handler.file.node(*node));
        let marks: Vec<_> = marks.filter_map(|mark| Some((mark, world.path_of(mark)?))).collect();
        let row = self.view_rows().find(|row| {
            let is_it = |name: &Name| {
                marks.iter().any(|(_, path)| world.library.models[row.id.model].names(path, name))
            };
            row.decorator.as_ref().is_some_and(is_it)
        })?;
        let function = Term::leaf(Op::Global(world.program[handler].name.clone(), Some(handler)));
        let mut fields = vec![("function".into(), function)];
        for (mark, path) in
            marks.iter().filter(|(_, path)| world.library.models[row.id.model].holds(path))
        {
            let value = Runner::arguments_at(world, *mark).into_iter().next();
            fields.extend(path.rsplit('.').next().map(Name::from).zip(value));
        }
        Some((world.stub_named(row.id.model, row.class.first()?)?, row, fields))
    }

    pub(super) fn run_handler(
        &mut self,
        view: Option<View>,
        handed_on: HandedOn,
        stages: &[Stage],
    ) -> Work {
        let world = self.world();
        let has_code =
            |it: &DeclRef| world.program[*it].kind.is_callable() && world.is_read(it.file);
        let handler = self.request.entry().handler.filter(has_code);
        let mut origin = Origin::default();
        let mut rules = Vec::new();
        let step = match (view, handler) {
            (Some(view), _) => {
                origin.view = view.errors.map(|function| Step { function, ..view.serve.clone() });
                view.serve
            }
            (None, Some(handler)) => self.function_step(handler, handed_on, stages, &mut origin),
            (None, None) => return Work::default(),
        };
        if let Some(handler) = handler.filter(|_| self.is_route()) {
            rules = self.request.bind_parameters(handler, &self.parameter_rows()).rules;
        }
        let mut summary = self.request.run(&step);
        if let Some((handler, served)) = handler.zip(self.served_class()) {
            summary.settle_tests(&|test| {
                is_served_class(world, handler, served, test).map(Term::bool)
            });
        }
        rules.extend(
            summary
                .rules
                .iter()
                .filter(|rule| !matches!(rule.outcome, Outcome::Proceed(_)))
                .cloned(),
        );
        let is_changing = self.request.method.as_ref().is_some_and(|it| it != "GET");
        let commits =
            |rule: &Rule| matches!(&rule.outcome, Outcome::Effect(it) if it.kind.is_write());
        summary.guesses.retain(|it| is_changing || commits(it));
        let acts = |rule: &Rule| match &rule.outcome {
            Outcome::Effect(effect) => !effect.is_slight(),
            other => matches!(other, Outcome::Refer(_)),
        };
        if !rules.iter().any(acts) {
            rules.append(&mut summary.guesses);
        }
        let function = handler.unwrap_or(step.function);
        let endings = summary
            .exits
            .iter()
            .filter(|it| self.language != crate::ir::Language::Go || !it.follows_failure())
            .flat_map(super::results::endings);
        for ending in
            endings.filter(|_| self.is_route()).flat_map(|it| self.as_declared(it, function))
        {
            match self.through_wrappers(&ending, stages) {
                Some(answers) => rules.extend(answers),
                None => rules.extend(self.responses(ending, function, summary.lost_reply)),
            }
        }
        self.answer_errors(&mut rules, stages, &origin);
        answer_failed_results(world, function, &mut rules);
        rules.retain(|rule| !is_unheeded_absence(rule));
        let plain = |exit: &Rule| {
            let value = exit.outcome.terms()[0];
            Rule {
                outcome: Outcome::Return(value.parts.first().unwrap_or(value).clone()),
                ..exit.clone()
            }
        };
        let has_status = |rule: &Rule| super::status_of(world, rule).is_some_and(|it| it < 400);
        let is_handed_off = summary.lost_reply && self.is_route() && !rules.iter().any(has_status);
        let mut cuts = summary.cut_calls;
        cuts.extend(summary.is_cut.then_some(self.request.site));
        Work {
            rules,
            exits: summary.exits.iter().map(plain).collect(),
            carried_out: summary.carried_out,
            cuts,
            has_handler: true,
            is_handed_off,
        }
    }

    /// The class that a controller gives the generic base class which has its handler.
    fn served_class(&self) -> Option<DeclRef> {
        let (program, entry) = (self.world().program, self.request.entry());
        let base = program.class_of(entry.handler?)?;
        program.ancestors(entry.controller?).iter().find_map(|ancestor| match ancestor {
            Type::Project(class, args) if *class == base && args.len() == 1 => args[0].class(),
            _ => None,
        })
    }

    fn function_step(
        &self,
        handler: DeclRef,
        handed_on: HandedOn,
        stages: &[Stage],
        origin: &mut Origin,
    ) -> Step {
        let row = self.step_row(StepKind::Handler, handler, &Default::default());
        let mut args = if handed_on.is_empty() { self.arguments(row, None) } else { handed_on };
        let rows = self.parameter_rows();
        args.resize(args.len().max(self.world().program[handler].params.len()), None);
        for (at, arg) in
            args.iter_mut().enumerate().take(self.world().program[handler].params.len())
        {
            let program = self.world().program;
            let name = &program[handler.file].facts[program[handler].params[at].local].name;
            let handed = crate::term::named_among(&self.named_for_handler, name).cloned();
            *arg = self.request.parameter_value(handler, at, &rows).or(handed).or(arg.take());
        }
        origin.loses_errors =
            row.is_some_and(|row| row.loses_errors) && stages.iter().all(|it| !it.middleware.wraps);
        let pending = row.and_then(|row| {
            self.request.status(row.id, &row.status, handler, &Term::null(), &Term::null())
        });
        let factory = factory_call(self.world().program, self.request.entry());
        let made_with = factory.map(|(maker, call)| (maker, self.fixed_arguments(maker, call)));
        let (this, made_with) = (self.made_by_as_view(), Vec::from_iter(made_with));
        Step { pending, this, made_with, ..Step::new(handler, args) }
    }

    /// A factory's arguments. Those that are services stay parameters, with their declared types.
    fn fixed_arguments(&self, maker: DeclRef, call: NodeRef) -> Vec<Term> {
        let (world, program) = (self.world(), self.world().program);
        let is_fixed = |given: &Term| match given.op {
            Op::Global(_, Some(held)) => {
                program[held].kind != DeclKind::Variable || world.tables.declared_by(held).is_some()
            }
            Op::Null => false,
            _ => {
                given.is_constant() || matches!(given.op, Op::List | Op::Named(_) | Op::Closure(_))
            }
        };
        let given = Runner::arguments_at(world, call).into_iter().zip(&program[maker].params);
        let each = given.zip(0..).map(|((given, param), index)| {
            let label = world.label(program.type_of_local(maker.file, param.local));
            let open = Term::labelled(Op::Param { function: maker, index }, Vec::new(), label);
            Some(given).filter(is_fixed).unwrap_or(open)
        });
        each.collect()
    }

    /// Flask hands what `as_view` is given after the name to the constructor of the view.
    fn made_by_as_view(&self) -> Option<Term> {
        let (world, view) = (self.world(), self.request.entry().view.as_ref()?);
        let Meaning::Decl(class) = view.class else { return None };
        let args = Runner::arguments_at(world, view.made_at?);
        let given = args.get(1..).filter(|it| !it.is_empty())?;
        let constructor = world.program.constructor(class, given.len())?;
        let call = Term::new(Op::Tuple, [&[Term::null()], given].concat());
        let fields = world.summary(constructor)?.fields.iter();
        let fields = fields.map(|it| with_arguments(world.program, constructor, &call, it));
        Some(self.instance_of(class).with_fields(&fields.collect::<Vec<_>>()))
    }
}

/// The function that made the handler, and its call for this route: `deleteOne(Jar)`.
pub(super) fn factory_call(program: &Program, entry: &Entry) -> Option<(DeclRef, NodeRef)> {
    let handler = entry.handler.filter(|it| program[*it].kind == DeclKind::Closure)?;
    let route = entry.declared_by?;
    let given = program[route.file].facts.call(route.node)?.positional().last()?;
    let call = match *program.meaning(route.file.node(given)) {
        Meaning::Decl(held) if program[held].kind == DeclKind::Variable => {
            held.file.node(program[held].body?)
        }
        _ => route.file.node(given),
    };
    let Meaning::Decl(maker) = *program.meaning(call) else { return None };
    let has_arguments = !program[call.file].facts.call(call.node)?.args.is_empty();
    (has_arguments && program.outwards(handler).any(|it| it == maker)).then_some((maker, call))
}

/// A helper's failed result is sent as any result of that type is.
fn answer_failed_results(
    world: &crate::summary::world::World,
    handler: DeclRef,
    rules: &mut [Rule],
) {
    let mut successes = rules.iter().filter_map(|rule| match &rule.outcome {
        Outcome::Respond { status, refuses: false, .. } => status.as_status(),
        _ => None,
    });
    let Some(usual) = successes.next().filter(|first| successes.all(|it| it == *first)) else {
        return;
    };
    let result = world.program.type_of_decl(handler).class();
    let gives_it =
        |it: DeclRef| result.is_some() && world.program.type_of_decl(it).class() == result;
    for rule in rules.iter_mut().filter(|it| it.basis == crate::model::Basis::Convention) {
        if let Outcome::Respond { status, refuses: true, .. } = &mut rule.outcome
            && status.op == Op::Null
            && gives_it(rule.owner)
        {
            *status = Term::number(usual.into());
        }
    }
}

/// A store's error for a missing row, handed on like any failure of the store.
fn is_unheeded_absence(rule: &Rule) -> bool {
    matches!(
        &rule.outcome,
        Outcome::Raise { error, channel: Channel::Returned }
            if error.class().is_some_and(|it| it.decl.is_none() && !it.outside.is_empty())
    ) && rule.answer.as_ref().is_some_and(|it| it.status.is_none_or(|status| status >= 500))
        && rule.active().last().is_some_and(|it| it.literal().0.op == Op::IsSet)
        && rule.basis == crate::model::Basis::Model
}

/// Settles a test of the class of a parameter that has the base class's generic type.
fn is_served_class(
    world: &crate::summary::world::World,
    handler: DeclRef,
    served: DeclRef,
    test: &Term,
) -> Option<bool> {
    let (Op::Is, [value, class]) = (&test.op, &test.parts[..]) else { return None };
    let Op::Param { function, index } = value.op else { return None };
    let param =
        world.program[handler].params.get(index as usize).filter(|_| function == handler)?;
    let is_generic =
        matches!(world.program.type_of_local(handler.file, param.local), Type::Generic(_));
    Some(world.program.is_subtype(served, world.exact_class(class).filter(|_| is_generic)?))
}
