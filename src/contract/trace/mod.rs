//! Follows a request through the code, for the parts of it that are read and the bodies that are
//! sent.
//!
//! `summary` keeps what decides an outcome, and drops the rest of each value. This keeps the rest:
//! keys, types and literals, with no conditions. It takes every branch that no constant rules out,
//! and enters a function only if the request goes in or its result is sent.

mod calls;
mod expressions;
mod json_macro;
mod members;
mod results;
mod rows;
mod shapes;
mod statements;
mod unmodelled;
mod value;

pub use rows::place_of;
pub use unmodelled::conversion;
pub use value::Status;

use super::Route;
use super::inputs::{Address, Inputs};
use crate::declared::wire::Shape;
use crate::entry::Middleware;
use crate::ir::{DeclId, Name};
use crate::library::{Nature, StepKind};
use crate::link::{DeclRef, Meaning, NodeRef, Program};
use crate::model::Place;
use crate::summary::rule::Site;
use crate::summary::world::World;
use std::rc::Rc;
use value::{Arguments, Frame, Object, Value};

/// Expressions that are evaluated for one operation.
const MOST_STEPS: u32 = 20_000;
/// Calls inside one another that are followed.
const MAX_CALLS: usize = 10;
/// Expressions inside one another, in all of those calls together.
const MAX_NESTING: u32 = 200;

pub struct Tracer<'w> {
    route: &'w Route<'w>,
    world: &'w World<'w>,
    program: &'w Program,
    pub inputs: Inputs,
    sent: Vec<Sent<'w>>,
    frame: Frame<'w>,
    flow: Flow<'w>,
    /// The functions that are running, each with its call.
    calls: Vec<(DeclRef, Option<NodeRef>)>,
    /// The status that has been set for the response to come.
    pending: Status,
    /// The functions through which the handler's result goes on its way out.
    mappers: Vec<DeclRef>,
    /// The argument of a wrapper that is the handler, with what stands for it.
    wrapped: Option<(NodeRef, Value<'w>)>,
    steps: u32,
    nesting: u32,
}

/// How far the running function has got.
#[derive(Default)]
struct Flow<'w> {
    returned: Vec<Value<'w>>,
    has_left: bool,
    /// The branches that it is inside.
    branches: u32,
}

struct Sent<'w> {
    status: Status,
    body: Value<'w>,
    sites: Vec<Site>,
}

pub struct Reply {
    pub status: Status,
    pub shape: Shape,
    /// The line that sends it, and those of the calls that lead there.
    pub sites: Vec<Site>,
}

impl<'w> Tracer<'w> {
    pub fn new(route: &'w Route<'w>) -> Self {
        Tracer {
            route,
            world: route.world,
            program: route.world.program,
            inputs: Inputs::default(),
            sent: Vec::new(),
            frame: Frame::new(route.entry.file.decl(DeclId::MODULE), Value::Unknown),
            flow: Flow::default(),
            calls: Vec::new(),
            pending: Status::Usual,
            mappers: Vec::new(),
            wrapped: None,
            steps: MOST_STEPS,
            nesting: 0,
        }
    }

    /// Runs the handler, with these parts of the request in its parameters.
    pub fn serve(&mut self, given: Vec<(usize, Address)>) {
        (self.steps, self.pending) = (MOST_STEPS, Status::Usual);
        let entry = self.route.entry;
        let mut args = self.handed_to(StepKind::Handler);
        for (at, address) in given {
            args.resize(args.len().max(at + 1), Value::Unknown);
            args[at] = Value::input(address);
        }
        let handler = entry.handler.filter(|it| self.program[*it].kind.is_callable());
        let class = self
            .view_class()
            .or(entry.controller)
            .or(handler.and_then(|it| self.program.class_of(it)));
        let actions = self.actions();
        for action in &actions {
            let this =
                class.map_or(Value::Unknown, |class| self.instance(class, action, args.first()));
            let of_view = self.view_class().and_then(|class| self.method_of(class, action, None));
            let Some(function) = of_view.or(handler.filter(|_| action == &actions[0])) else {
                continue;
            };
            let result = self.run(function, this, Arguments::of(args.clone()), None);
            if super::replies::sends_results(self.route) {
                self.send_result(&result, function);
            } else if self.sent.is_empty() && !matches!(result, Value::Null | Value::Failure) {
                self.hand_to_wrapper(result);
            }
        }
    }

    /// Runs middleware for what it reads of the query and the body. What it sends is a refusal.
    pub fn pass_through(&mut self, middleware: &Middleware) {
        let Some(function) = middleware.function.filter(|it| !self.program.is_stub(it.file)) else {
            return;
        };
        if let Some(mapper) = self.mapper_in(function) {
            return self.mappers.push(mapper);
        }
        let is_of_route = middleware.parameter.is_some()
            || (middleware.file == self.route.entry.file && self.is_in_declaration(middleware));
        if !is_of_route {
            return;
        }
        let frame = self.frame_of_factory(middleware, function);
        let args = Arguments::of(self.handed_to(StepKind::Middleware));
        self.run_in(frame, args, None);
        self.sent.clear();
    }

    /// Whether it is applied to this route alone. What stands before all routes says nothing of
    /// one.
    fn is_in_declaration(&self, middleware: &Middleware) -> bool {
        let entry = self.route.entry;
        let Some(site) = middleware.site else { return false };
        let is_inside = |whole: NodeRef| {
            let (outer, inner) = (self.program[whole].span, self.program[site].span);
            whole.file == site.file && outer.start <= inner.start && inner.end <= outer.end
        };
        entry.declared_by.is_some_and(is_inside)
            || entry.handler.is_some_and(|it| {
                it.file == site.file && self.program[it].annotations.contains(&site.node)
            })
    }

    /// The frame of a closure, with the arguments that its factory was given.
    fn frame_of_factory(&mut self, middleware: &Middleware, function: DeclRef) -> Frame<'w> {
        let made = middleware.made_at.map(|call| self.evaluate_alone(call));
        let made = made.map(|it| self.forced(&it)).unwrap_or_default();
        match made {
            Value::Function(own, Some(frame)) if own == function => {
                Frame { function, ..(*frame).clone() }
            }
            _ => Frame::new(function, Value::Unknown),
        }
    }

    pub fn replies(&mut self) -> Vec<Reply> {
        self.steps = MOST_STEPS;
        let sent = std::mem::take(&mut self.sent).into_iter();
        let sent = sent.filter(|it| !matches!(it.status, Status::Known(300..)));
        sent.map(|Sent { status, body, sites }| Reply {
            status,
            shape: self.shape_of(&body),
            sites,
        })
        .collect()
    }

    fn view_class(&self) -> Option<DeclRef> {
        match &self.route.entry.view.as_ref()?.class {
            Meaning::Decl(class) => Some(*class),
            Meaning::External(path) => self.world.stub_at(self.route.language, path),
            _ => None,
        }
    }

    /// The methods of a view that serve the route.
    fn actions(&self) -> Vec<Name> {
        let own = self.route.entry.view.as_ref().map(|it| &it.action).filter(|it| !it.is_empty());
        match (own, self.route.method) {
            (Some(action), _) => vec![action.clone()],
            (None, Some(method)) => vec![method.to_lowercase().into()],
            (None, None) => vec!["get".into(), "post".into()],
        }
    }

    fn instance(
        &mut self,
        class: DeclRef,
        action: &Name,
        request: Option<&Value<'w>>,
    ) -> Value<'w> {
        let object = Object { class: Some(class), ..Object::default() };
        if let (Some(view), Some(at)) = (&self.route.entry.view, self.program[class].body) {
            let at = class.file.node(at);
            let options = view
                .made_at
                .and_then(|it| Some((it.file, self.program[it.file].facts.call(it.node)?)));
            for (file, arg) in
                options.iter().flat_map(|(file, call)| call.args.iter().map(move |it| (*file, it)))
            {
                let value = self.evaluate_alone(file.node(arg.value));
                object.set(arg.name.clone(), value, at, true);
            }
            object.set(Some("request".into()), request.cloned().unwrap_or_default(), at, true);
            object.set(Some("action".into()), Value::Text(action.clone()), at, true);
            object.set(Some("kwargs".into()), Value::input(Address::whole(Place::Path)), at, true);
        }
        Value::Object(Rc::new(object))
    }

    /// What the framework hands to the parameters of a step.
    fn handed_to(&self, kind: StepKind) -> Vec<Value<'w>> {
        let (library, route) = (self.world.library, self.route);
        let mut rows = route.models.iter().flat_map(|model| &model.rows.step);
        let row = rows.find(|row| {
            let has_method =
                route.method.is_some_and(|own| row.when.method.iter().any(|it| it == own));
            row.kind == kind
                && row.names.is_empty()
                && row.when.has.is_empty()
                && (row.when.method.is_empty() || has_method)
        });
        let value = |model: usize, name: &Name| {
            let id = library
                .type_named(model, name)
                .filter(|id| library.nature(*id) != Some(Nature::Next));
            id.map_or(Value::Unknown, Value::Outside)
        };
        row.map(|row| row.params.iter().map(|it| value(row.id.model, it)).collect())
            .unwrap_or_default()
    }

    fn site(&self, node: NodeRef) -> Site {
        let own = [node].into_iter().chain(self.calls.iter().rev().filter_map(|(_, call)| *call));
        let mut own = own.filter(|it| !self.program.is_stub(it.file));
        let entry = self.route.entry;
        own.next().map_or(Site { file: entry.file, line: entry.line }, |it| Site {
            file: it.file,
            line: self.program[it].line,
        })
    }

    fn send(&mut self, status: Status, body: Value<'w>, at: NodeRef) {
        for case in body.cases() {
            let (status, body) = match case {
                Value::Response(own) if own.status != Status::Usual => {
                    (own.status, own.body.clone())
                }
                Value::Response(own) => (status, own.body.clone()),
                Value::Failure | Value::Null | Value::Outside(_) => continue,
                other => (status, other.clone()),
            };
            let calls = self.calls.iter().filter_map(|(_, call)| *call).chain([at]);
            let sites =
                calls.map(|it| Site { file: it.file, line: self.program[it].line }).collect();
            self.sent.push(Sent { status, body, sites });
        }
    }
}
