//! The whole path of one request: middleware, binding, the handler and the error handlers, in the
//! framework's order. The result is complete; what to tell of it is for `phrase` to choose.

pub mod access;
mod address;
mod answers;
mod chain;
mod conversions;
mod errors;
mod handler;
mod reaction;
mod recall;
mod results;
mod settle;
mod spelled;
mod trace;
pub mod writes;

pub use settle::{settle_function, status_of};

use crate::cache::{Subject, Watched};
use crate::entry::{Entry, EntryPoints, Middleware, Trigger};
use crate::ir::{DeclId, Language, Name};
use crate::library::{Action, GoesOn, Model, StepKind, StepRow};
use crate::link::DeclRef;
use crate::model::Access;
use crate::summary::reach::Reach;
use crate::summary::rule::{Rule, Site};
use crate::summary::run::{Onward, Request, Step};
use crate::summary::world::World;
use crate::term::Term;
use access::Verdict;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// All that the entry points of one operation do.
#[derive(Serialize, Deserialize)]
pub struct Behaviour<'e> {
    #[serde(skip)]
    pub entries: Vec<&'e Entry>,
    pub stages: Vec<Stage<'e>>,
    /// Those of binding and of the handler. Each response of a route is among them.
    pub rules: Vec<Rule>,
    /// The ways in which the handler ends well.
    pub exits: Vec<Rule>,
    /// Lines in helpers that only carry out one of the rules.
    pub carried_out: Vec<Site>,
    /// Where a budget cut the analysis.
    pub cuts: Vec<Site>,
    /// Whether the handler's code, or a model of it, was found.
    has_handler: bool,
    /// Whether the handler leaves the whole answer to code out of sight.
    is_handed_off: bool,
    /// What the handler itself does about the caller.
    pub verdict: Verdict,
    #[serde(with = "recall::whole_access")]
    pub access: Access,
}

/// One piece of middleware on the path.
#[derive(Serialize, Deserialize)]
pub struct Stage<'e> {
    #[serde(skip, default = "recall::no_middleware")]
    pub middleware: &'e Middleware,
    /// The ways in which it turns a request away.
    pub rules: Vec<Rule>,
    /// False if neither the project nor a model says what it does.
    pub is_read: bool,
    pub verdict: Verdict,
    /// The ways in which it lets a request through.
    ways: Vec<Rule>,
    loses_errors: bool,
    /// Whether it is named like a gate, and has no check in it.
    pub is_hollow: bool,
    /// Whether it was not read, but the application shows that strangers get past it.
    pub is_bystander: bool,
    /// Whether it treats the operation's routes differently.
    is_divided: bool,
    /// How it was run, if an outcome of the later steps passes back through it.
    way_back: Option<Step>,
}

/// A request on its way, and the models of the framework that serves it.
struct Path<'w> {
    request: Request<'w>,
    models: Vec<&'w Model>,
    language: Language,
    /// The objects that wrappers hand to the handler by keyword.
    named_for_handler: Vec<Term>,
}

pub fn behaviours<'e>(
    world: &World,
    entries: &'e EntryPoints,
    reach: &Reach,
) -> Vec<Behaviour<'e>> {
    let operations = operations(world, entries, reach).into_par_iter();
    let mut behaviours: Vec<_> = operations.flat_map_iter(|it| by_path(world, it)).collect();
    access::clear_bystanders(world, &mut behaviours);
    trace::print(world, &behaviours);
    behaviours
}

/// Routes that share a handler part ways where middleware tells their paths apart.
fn by_path<'e>(world: &World, entries: Vec<&'e Entry>) -> Vec<Behaviour<'e>> {
    let whole = Behaviour::of(world, entries);
    let is_divided = |stage: &Stage| stage.is_divided;
    match whole.entries.len() > 1 && whole.stages.iter().any(is_divided) {
        true => whole.entries.iter().map(|it| Behaviour::of(world, vec![*it])).collect(),
        false => vec![whole],
    }
}

/// Entry points of one app with the same method, handler and middleware are one operation.
fn operations<'e>(world: &World, entries: &'e EntryPoints, reach: &Reach) -> Vec<Vec<&'e Entry>> {
    let mut operations: Vec<Vec<&Entry>> = Vec::new();
    let mut places = FxHashMap::default();
    let is_read =
        |entry: &&Entry| !reach.is_deferred(entry.handler.map_or(entry.file, |it| it.file));
    for entry in entries.entries.iter().filter(is_read) {
        let chain: Vec<_> =
            entry.middleware.iter().map(|it| (&it.name, it.function, it.made_at)).collect();
        let method = match &entry.trigger {
            Trigger::Route { method, .. } if method == "HEAD" => "GET",
            Trigger::Route { method, .. } => method,
            Trigger::Other { kind, .. } => kind.name(),
        };
        let view = entry.view.as_ref().map(|view| (&view.class, &view.action));
        let own = entry.handler.is_none().then(|| entry.label());
        let made = handler::factory_call(world.program, entry);
        let key = (&entry.app, entry.handler, made, entry.controller, view, chain, method, own);
        let at = *places.entry(key).or_insert(operations.len());
        operations.resize_with(operations.len().max(at + 1), Vec::new);
        operations[at].push(entry);
    }
    operations
}

impl<'e> Behaviour<'e> {
    fn new(world: &World, entries: Vec<&'e Entry>) -> Self {
        let mut path = Path::new(world, &entries);
        let view = path.view();
        let (mut stages, handed_on) = path.run_chain(entries[0], view.is_some());
        let mut work = path.run_handler(view, handed_on, &stages);
        for at in 0..stages.len() {
            let mut rules = std::mem::take(&mut stages[at].rules);
            let origin = errors::Origin { view: None, loses_errors: stages[at].loses_errors };
            path.answer_errors(&mut rules, &stages[..at], &origin);
            stages[at].rules = settle::settle(rules, &mut []);
        }
        let rules = settle::settle(std::mem::take(&mut work.rules), &mut work.exits);
        let handler::Work { exits, carried_out, cuts, has_handler, is_handed_off, .. } = work;
        let (entries, verdict, access) = (entries.clone(), Verdict::default(), Access::default());
        let mut behaviour = Behaviour {
            entries,
            stages,
            rules,
            exits,
            carried_out,
            cuts,
            has_handler,
            is_handed_off,
            verdict,
            access,
        };
        access::judge(world, &mut behaviour);
        behaviour
    }
}

/// The rules of middleware for any route and any arguments, with the statuses that `entry` gives.
pub fn rules_of_middleware(world: &World, entry: &Entry, middleware: &Middleware) -> Vec<Rule> {
    let entries = [entry];
    let path = Path::new(world, &entries);
    let mut rules = path.refusals_anywhere(middleware);
    path.answer_errors(&mut rules, &[], &errors::Origin::default());
    settle::settle(rules, &mut [])
}

impl<'w> Path<'w> {
    fn new(world: &'w World<'w>, entries: &'w [&'w Entry]) -> Self {
        let (entry, program) = (entries[0], world.program);
        let owner = entry.handler.unwrap_or(entry.file.decl(DeclId::MODULE));
        let site = match entry.handler {
            Some(handler) => Site { file: handler.file, line: program[handler].line },
            None => Site { file: entry.file, line: entry.line },
        };
        let method = match &entry.trigger {
            Trigger::Route { method, .. } if method != "ANY" => Some(method.into()),
            _ => None,
        };
        let (known, onward) = (Vec::new(), Onward::Unknown);
        let request = Request {
            world,
            entries: Watched::new(Subject::Route, entries),
            framework: &entry.framework,
            home: entry.file,
            method,
            view: None,
            owner,
            site,
            known,
            onward,
            is_answering: false,
            is_for_any_route: false,
        };
        let language = program[owner.file].source.language;
        Path {
            request,
            models: world.library.serving(language, &entry.framework),
            language,
            named_for_handler: Vec::new(),
        }
    }

    fn world(&self) -> &'w World<'w> {
        self.request.world
    }

    fn refusals_anywhere(&self, middleware: &Middleware) -> Vec<Rule> {
        let request = Request {
            method: None,
            is_for_any_route: true,
            known: Vec::new(),
            ..self.request.clone()
        };
        let alone = Middleware { made_at: None, site: None, ..middleware.clone() };
        Path { request, models: self.models.clone(), named_for_handler: Vec::new(), ..*self }
            .run_middleware(&alone, &mut Vec::new())
            .rules
    }

    fn is_route(&self) -> bool {
        matches!(self.request.entry().trigger, Trigger::Route { .. })
    }

    /// How the framework calls `function`.
    fn step_row(&self, kind: StepKind, function: DeclRef, stage: &Name) -> Option<&'w StepRow> {
        let name = &self.world().program[function].name;
        let rows =
            || self.models.iter().flat_map(|model| &model.rows.step).filter(|row| row.kind == kind);
        let named = rows().filter(|row| row.names.contains(name) || row.names.contains(stage));
        let mut rows = named.chain(rows().filter(|row| row.names.is_empty()));
        let row = rows.find(|row| self.request.fits(row.id, &row.when, function, &Term::null()))?;
        self.world().library.note_use(row.id);
        Some(row)
    }

    /// What a row says that the framework hands over, with `error` in the error's place.
    fn arguments(&self, row: Option<&StepRow>, error: Option<&Term>) -> Vec<Option<Term>> {
        let Some(row) = row else { return Vec::new() };
        let given = |name: &Name| match name.as_str() {
            "error" => error.cloned(),
            "path" => Some(Term::leaf(crate::term::Op::Request(crate::library::Part::Path))),
            _ => self.request.given(self.world().library.type_named(row.id.model, name)?),
        };
        row.params.iter().map(given).collect()
    }

    fn parameter_rows(&self) -> Vec<&'w Action> {
        self.models.iter().flat_map(|model| &model.rows.parameter).collect()
    }
}

fn goes_on(row: Option<&StepRow>) -> GoesOn {
    row.map(|row| row.goes_on).unwrap_or_default()
}
