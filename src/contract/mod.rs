//! What an operation takes and gives: its parameters, its body and its successful responses.
//!
//! Declarations say most of it (`signature`, `surroundings`). What the code merely reads or sends
//! is found by following the request through it (`trace`), and its guards add limits (`limits`).

mod credentials;
mod extractors;
mod flat;
mod inputs;
pub mod keywords;
mod limits;
mod replies;
mod signature;
mod surroundings;
mod trace;

pub use credentials::Credentials;
pub use flat::contract;

use crate::declared::wire::{Property, Shape, Signature, Wire};
use crate::entry::{Entry, Trigger};
use crate::ir::{Language, Name};
use crate::library::{Model, Part};
use crate::model::Place;
use crate::operation::Behaviour;
use crate::summary::rule::Rule;
use crate::summary::world::World;
use crate::term::{Op, Term};
use std::collections::{BTreeMap, BTreeSet};
use trace::Tracer;

/// OpenAPI has no word for every method, so a route for any is described under these.
pub const COMMON_METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];

#[derive(Clone, Debug, Default)]
pub struct Description {
    pub parameters: Vec<(Place, Property)>,
    pub body: Option<Body>,
    /// Each status, with its JSON body if it is a success and that is known. `None` is a success
    /// whose status is not known.
    pub responses: BTreeMap<Option<u16>, Option<Shape>>,
    /// The statuses with which the framework itself turns down input that does not fit its types.
    pub misfits: Vec<u16>,
    pub credentials: Credentials,
    /// For a route that takes any method: what it does with each of `COMMON_METHODS`.
    pub by_method: Vec<Description>,
    /// In one of those, the statuses that only other methods get.
    pub of_other_methods: BTreeSet<u16>,
}

#[derive(Clone, Debug)]
pub struct Body {
    pub shape: Shape,
    pub is_form: bool,
}

/// The route that is being described.
struct Route<'w> {
    world: &'w World<'w>,
    wire: Wire<'w>,
    entry: &'w Entry,
    /// Not set for a route that takes any.
    method: Option<&'w str>,
    path_names: Vec<Name>,
    language: Language,
    /// Those of its framework.
    models: Vec<&'w Model>,
}

impl Route<'_> {
    fn has_body(&self) -> bool {
        !matches!(self.method, Some("GET" | "HEAD" | "OPTIONS"))
    }

    /// The rules on the path, but for those that are about other methods.
    fn rules<'b>(&'b self, behaviour: &'b Behaviour<'b>) -> impl Iterator<Item = &'b Rule> {
        let rules = behaviour.stages.iter().flat_map(|it| &it.rules).chain(&behaviour.rules);
        rules.filter(|rule| {
            let tests = rule.conditions.iter().filter_map(|it| it.term.membership());
            let mut tests = tests.filter(|it| it.subject.op == Op::Request(Part::Method));
            let is_met = |values: &[Term], method: &str| {
                values
                    .iter()
                    .any(|it| it.as_text().is_some_and(|it| it.eq_ignore_ascii_case(method)))
            };
            self.method.is_none_or(|method| tests.all(|it| is_met(&it.values, method) == it.holds))
        })
    }

    fn signature(&self) -> Option<Signature<'_>> {
        let function =
            self.entry.handler.filter(|it| self.world.program[*it].kind.is_callable())?;
        let (controller, path_names) = (self.entry.controller, &self.path_names[..]);
        Some(Signature { function, controller, path_names, has_body: self.has_body() })
    }
}

pub fn wire<'w>(world: &'w World<'w>) -> Wire<'w> {
    Wire { program: world.program, settings: &world.wire }
}

/// Nothing for what is no HTTP route.
pub fn describe<'w>(world: &'w World<'w>, behaviour: &'w Behaviour<'w>) -> Option<Description> {
    let mut whole = describe_for(world, behaviour, None)?;
    if matches!(&behaviour.entries[0].trigger, Trigger::Route { method, .. } if method == "ANY") {
        for method in COMMON_METHODS {
            let mut own = describe_for(world, behaviour, Some(method))?;
            let others = whole.responses.keys().filter(|it| !own.responses.contains_key(it));
            own.of_other_methods = others.flatten().copied().collect();
            whole.by_method.push(own);
        }
    }
    Some(whole)
}

/// With `only`, a route for any method is taken to be called with that one.
fn describe_for<'w>(
    world: &'w World<'w>,
    behaviour: &'w Behaviour<'w>,
    only: Option<&'w str>,
) -> Option<Description> {
    let entry = behaviour.entries[0];
    let Trigger::Route { method, .. } = &entry.trigger else { return None };
    let language = world.program[entry.handler.map_or(entry.file, |it| it.file)].source.language;
    let route = Route {
        world,
        wire: wire(world),
        entry,
        method: Some(method.as_str()).filter(|it| *it != "ANY").or(only),
        path_names: path_names(&behaviour.entries),
        language,
        models: world.library.serving(language, &entry.framework),
    };
    // A bug in one description must not cost the run.
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| read(&route, behaviour))).ok()
}

fn read<'w>(route: &'w Route<'w>, behaviour: &Behaviour<'_>) -> Description {
    let mut tracer = Tracer::new(route);
    let given = signature::bind(route, &mut tracer.inputs);
    let misfits = signature::misfits(route, &tracer.inputs);
    let mut declared = surroundings::read(route, behaviour, &mut tracer);
    declared.extend(signature::results(route));
    tracer.serve(given);
    let responses = replies::responses(route, behaviour, declared, &mut tracer);
    let mut inputs = tracer.inputs;
    limits::add(route, behaviour, &mut inputs);
    let (parameters, body) = inputs.finish(route);
    let credentials = Credentials::of(behaviour);
    Description { parameters, body, responses, misfits, credentials, ..Description::default() }
}

fn path_names(entries: &[&Entry]) -> Vec<Name> {
    let mut names: Vec<Name> = Vec::new();
    for entry in entries {
        let Trigger::Route { path, .. } = &entry.trigger else { continue };
        for (name, _) in path.split('{').skip(1).filter_map(|part| part.split_once('}')) {
            names.extend((!names.iter().any(|it| it == name)).then(|| name.into()));
        }
    }
    names
}
