//! Runs the steps on the path of one request: middleware, the handler, an error handler.

use super::bind::{Bound, bind};
use super::modelled::Scene;
use super::{Call, Runner, Slot, guarded};
use crate::cache::{Key, Subject, Watched};
use crate::entry::Entry;
use crate::ir::{DeclId, Name, NodeId};
use crate::library::{Action, Nature, Part, RowId, Source, TypeId, When};
use crate::link::{DeclRef, FileId, NodeRef};
use crate::summary::rule::{Channel, Condition, Site, Summary};
use crate::summary::world::{TOP_LEVEL, World};
use crate::term::{Label, Op, Term};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// What is known of a request when a step begins.
#[derive(Clone)]
pub struct Request<'w> {
    pub world: &'w World<'w>,
    /// The entry points of the operation, which differ only in their paths.
    pub entries: Watched<&'w [&'w Entry]>,
    /// The framework, and a file of the app. They tell less than the route, so steps can be shared.
    pub framework: &'w str,
    pub home: FileId,
    pub method: Option<Name>,
    /// The class of the view that serves it.
    pub view: Option<DeclRef>,
    /// The function and line that stand for the handler. A step that reads them notes
    /// `Subject::Route`.
    pub owner: DeclRef,
    pub site: Site,
    /// What the steps before have proved.
    pub known: Vec<Condition>,
    pub onward: Onward,
    pub is_answering: bool,
    /// Whether middleware is run for what it does anywhere, so that nothing is settled by the
    /// route.
    pub is_for_any_route: bool,
}

/// What the rest of the chain is taken to do when it is called.
#[derive(Clone, Serialize)]
pub enum Onward {
    Unknown,
    Gives(Term),
    Fails(Term, Channel),
}

/// A function of the project or of a stub, with what it is given.
#[derive(Clone, Serialize, Deserialize)]
pub struct Step {
    pub function: DeclRef,
    pub this: Option<Term>,
    pub fields: Vec<(Name, Term)>,
    /// By position; `None` leaves a parameter unknown.
    pub args: Vec<Option<Term>>,
    /// The functions around it, each with its arguments.
    pub made_with: Vec<(DeclRef, Vec<Term>)>,
    /// The status that the framework has set beforehand.
    pub pending: Option<Term>,
}

impl Step {
    pub fn new(function: DeclRef, args: Vec<Option<Term>>) -> Step {
        Step {
            function,
            this: None,
            fields: Vec::new(),
            args,
            made_with: Vec::new(),
            pending: None,
        }
    }
}

impl<'w> Request<'w> {
    pub fn entry(&self) -> &'w Entry {
        self.entries[0]
    }

    fn runner(&self, function: DeclRef) -> Runner<'_> {
        let mut runner = Runner::new(self.world, function, TOP_LEVEL);
        runner.request = Some(self);
        runner.path.conditions = self.known.clone();
        runner.frame.entered.conditions = self.known.len();
        if self.world.program.is_stub(function.file) {
            Subject::Route.note();
            (runner.frame.owner, runner.frame.shown_at) = (self.owner, Some(self.site));
        }
        runner
    }

    /// A runner for rows alone, whose rules cite `site`.
    fn runner_at(&self, site: Site) -> Runner<'_> {
        let mut runner = self.runner(self.entry().file.decl(DeclId::MODULE));
        (runner.frame.owner, runner.frame.shown_at) = (self.owner, Some(site));
        runner
    }

    /// As `run`, but once for all the routes on which it is given the same and asks nothing of
    /// them.
    pub fn run_shared(&self, step: &Step) -> Summary {
        let Request {
            world,
            framework,
            home,
            method,
            view,
            known,
            onward,
            is_answering,
            is_for_any_route,
            entries: _,
            owner: _,
            site: _,
        } = self;
        let app =
            (framework, &world.program.app_of(*home).folder, world.program[*home].source.language);
        let key = Key::of_value(&(
            step,
            app,
            method,
            view,
            known,
            onward,
            is_answering,
            is_for_any_route,
        ));
        Arc::unwrap_or_clone(world.steps.get_for_any_route(key, || self.run(step)))
    }

    /// Each exit of the summary gives an `Ending`.
    pub fn run(&self, step: &Step) -> Summary {
        guarded(|| {
            let mut runner = self.runner(step.function);
            let program = self.world.program;
            for (maker, args) in &step.made_with {
                let own = std::mem::replace(&mut runner.frame.body, *maker);
                runner.receive(&bind(program, *maker, &Term::null(), args));
                runner.frame.body = own;
            }
            runner.frame.this = step.this.clone();
            runner.values.slots.extend(step.pending.clone().map(|status| (Slot::Status, status)));
            for (name, value) in &step.fields {
                let field = Term::new(Op::Field(name.clone()), vec![runner.this()]);
                runner.values.set(Slot::Field(field), value.clone());
            }
            let params = program[step.function].params.iter().enumerate();
            let params = params.map(|(at, param)| match step.args.get(at).cloned().flatten() {
                Some(_) if param.is_rest => {
                    let given = step.args[at..].iter().map_while(Clone::clone);
                    Some(Term::new(Op::Rest, given.chain([Term::leaf(Op::Rest)]).collect()))
                }
                given => given,
            });
            runner.receive(&Bound {
                receiver: Term::null(),
                params: params.collect(),
                is_open: true,
            });
            runner.run_step()
        })
    }

    /// Does what the first of these rows that fits says of a library's middleware.
    pub fn run_middleware(
        &self,
        rows: &[&Action],
        middleware: &crate::entry::Middleware,
        site: Site,
    ) -> Option<Summary> {
        let args = middleware
            .made_at
            .or(middleware.site)
            .map(|call| Runner::arguments_at(self.world, call))
            .unwrap_or_default();
        let call = Call::new(NodeId(0), Name::default(), Term::null(), args);
        let fits =
            |row: &&&Action| self.runner_at(site).fits(&row.when, &Scene::new(row.id, &call));
        let row = rows.iter().find(fits)?;
        Some(guarded(|| {
            let mut runner = self.runner_at(site);
            let challenge = middleware.challenge.map(|it| (Slot::Status, Term::number(it.into())));
            runner.values.slots.extend(challenge);
            let value = runner.apply(row, &Scene::new(row.id, &call));
            // The challenge is only for those who are turned away.
            runner
                .values
                .slots
                .retain(|(slot, _)| *slot != Slot::Status || middleware.challenge.is_none());
            runner.end_step(value.unwrap_or_else(Term::null), site)
        }))
    }

    /// What the framework checks because of how a function's parameters are declared.
    pub fn bind_parameters(&self, function: DeclRef, rows: &[&Action]) -> Summary {
        guarded(|| {
            let mut runner = self.runner_at(self.site);
            runner.check_parameters(function, rows);
            runner.end_step(Term::null(), self.site)
        })
    }

    /// What a parameter stands for, if an annotation asks for the request, the response or the
    /// caller.
    pub fn parameter_value(&self, function: DeclRef, at: usize, rows: &[&Action]) -> Option<Term> {
        self.runner_at(self.site).parameter_value(function, at, rows)
    }

    /// Whether a row's tests hold for a function, or for a value that it gave.
    pub fn fits(&self, row: RowId, when: &When, function: DeclRef, value: &Term) -> bool {
        let call = Call::new(NodeId(0), Name::default(), value.clone(), Vec::new());
        self.runner_at(self.site)
            .fits(when, &Scene { function: Some(function), ..Scene::new(row, &call) })
    }

    /// The status that the sources give for a value, with `pending` already set.
    pub fn status(
        &self,
        row: RowId,
        sources: &[Source],
        function: DeclRef,
        value: &Term,
        pending: &Term,
    ) -> Option<Term> {
        let call = Call::new(NodeId(0), Name::default(), value.clone(), Vec::new());
        let request = Request { is_answering: value.is_error(), ..self.clone() };
        let mut runner = request.runner_at(self.site);
        runner.values.set(Slot::Status, pending.clone());
        runner.status_from(sources, &Scene { function: Some(function), ..Scene::new(row, &call) })
    }

    /// An error of a library's type, as the framework itself makes it.
    pub fn error(&self, class: TypeId) -> Term {
        let call = Call::new(NodeId(0), Name::default(), Term::null(), Vec::new());
        self.runner_at(self.site).library_error(class, &call, None)
    }

    /// The request, with the type that a model or else the framework has for it.
    pub fn as_known_to(&self, model: usize) -> Term {
        self.runner_at(self.site).the_request(model)
    }

    /// What the framework hands to a parameter of a library's type.
    pub fn given(&self, class: TypeId) -> Option<Term> {
        let op = match self.world.library.nature(class)? {
            Nature::Request => Op::Request(Part::Request),
            Nature::Reply => Op::Request(Part::Reply),
            Nature::Next => Op::Next,
            Nature::Error | Nature::Schema | Nature::Entity => return None,
        };
        Some(Term::labelled(op, Vec::new(), Label { outside: Some(class), ..Label::default() }))
    }
}

impl<'w> Runner<'w> {
    /// The arguments of a call that is not run itself, such as a decorator's.
    pub fn arguments_at(world: &'w World<'w>, call: NodeRef) -> Vec<Term> {
        let Some(syntax) = world.program[call.file].facts.call(call.node) else {
            return Vec::new();
        };
        let mut runner = Runner::new(world, call.file.decl(world.program[call].owner), TOP_LEVEL);
        let args = runner.arguments(syntax);
        args.iter().map(runner.without_attempts(0)).collect()
    }

    /// The flags that building an object sets on it: `NewGate().Optional()`.
    pub fn fields_set_by(world: &'w World<'w>, node: NodeRef) -> Vec<(Name, Term)> {
        let mut runner = Runner::new(world, node.file.decl(world.program[node].owner), TOP_LEVEL);
        let object = runner.eval(node.node);
        let fields = runner.values.slots.iter().filter_map(|(slot, value)| match slot {
            Slot::Field(field) if let Op::Field(name) = &field.op => (field.parts[0] == object
                && value.is_constant())
            .then(|| (name.clone(), value.clone())),
            _ => None,
        });
        fields.collect()
    }

    fn run_step(mut self) -> Summary {
        let decl = &self.program[self.frame.body];
        decl.body.into_iter().for_each(|body| drop(self.eval(body)));
        let site = self.frame.line(decl.line);
        self.end_step(Term::null(), site)
    }

    fn end_step(mut self, value: Term, site: Site) -> Summary {
        self.exit(value, site);
        self.finish(None, Vec::new(), Vec::new())
    }
}
