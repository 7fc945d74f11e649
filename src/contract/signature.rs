//! What a handler's own declaration says that it takes and returns.

use super::inputs::{Address, Inputs};
use super::replies::Declared;
use super::{Route, extractors};
use crate::declared::wire::{Binding, Coding, Kind, Property, Signature};
use crate::entry::Middleware;
use crate::ir::{Language, Param};
use crate::library::{Model, Style};
use crate::link::Meaning;
use crate::model::Place;

/// The model that says how parameters are declared. One that shares its routes with another
/// library counts only for the routes that it declares itself.
fn styled<'w>(route: &Route<'w>) -> Option<(&'w Model, Style)> {
    let file = route.entry.handler?.file;
    let is_its_own = |model: &Model| {
        model.name == route.entry.framework
            || route.world.program[file].facts.imports.iter().any(|it| model.holds(&it.module))
    };
    route
        .models
        .iter()
        .find_map(|model| Some((*model, model.rows.parameters.filter(|_| is_its_own(model))?)))
}

/// Notes the declared inputs, and gives the parameters that hold input whose fields may be read.
pub fn bind(route: &Route<'_>, inputs: &mut Inputs) -> Vec<(usize, Address)> {
    let Some(handler) = route.signature() else { return Vec::new() };
    let bindings = match styled(route) {
        _ if let Some(mut described) = route.wire.generated(handler) => {
            described.bindings().into_iter().map(|it| (None, it)).collect()
        }
        Some((_, style)) => route.wire.bindings(style, handler),
        None if route.language == Language::Rust => extractors::bindings(route, handler),
        None => Vec::new(),
    };
    let mut open = Vec::new();
    for (at, binding) in bindings {
        let (address, is_open) = match &binding {
            Binding::One(place, it) => (Address::whole(*place).below(&it.name), false),
            Binding::Whole(place, shape) => (
                Address::whole(*place),
                !shape.is_telling()
                    || shape.kind == Kind::Text
                    || matches!(shape.kind, Kind::Map(_)),
            ),
            Binding::Form(shape) => match shape.properties() {
                [only] => (Address::whole(Place::Body).below(&only.name), false),
                _ => (Address::whole(Place::Body), false),
            },
        };
        open.extend(at.filter(|_| is_open).map(|at| (at, address.clone())));
        inputs.held.extend(at.map(|at| (at, address)));
        inputs.bind(binding);
    }
    // A dependency of the route or of its router has parameters of its own.
    if styled(route).is_some_and(|(_, style)| style == Style::Fastapi) {
        for function in route
            .entry
            .middleware
            .iter()
            .filter(|it| is_dependency(route, it))
            .filter_map(|it| it.function)
        {
            let dependency = Signature { function, controller: None, ..handler };
            let bindings = route.wire.bindings(Style::Fastapi, dependency).into_iter();
            bindings.for_each(|(_, binding)| inputs.bind(binding));
        }
    }
    open
}

/// Any other middleware is handed the rest of the chain, which it calls.
fn is_dependency(route: &Route<'_>, middleware: &Middleware) -> bool {
    let Some(function) = middleware.function.filter(|_| !middleware.wraps) else { return false };
    let (program, facts) = (route.world.program, &route.world.program[function.file].facts);
    let is_bare = |param: &Param| {
        let ty = facts[param.local].ty.as_ref();
        param.default.is_none()
            && !route.path_names.contains(&facts[param.local].name)
            && ty.is_none()
    };
    !program[function].params.iter().any(is_bare)
}

/// The statuses for input that cannot be bound, unless the project handles errors in its own way.
pub fn misfits(route: &Route<'_>, declared: &Inputs) -> Vec<u16> {
    let can_fail = |(place, it): &(Place, Property)| {
        *place != Place::Path && it.is_required
            || !matches!(it.shape.kind, Kind::Text | Kind::Any)
            || !it.shape.rules.is_empty()
    };
    let has_body = declared.wholes.iter().any(|(place, _)| *place == Place::Body);
    let has_parameters = declared.singles.iter().any(can_fail)
        || declared.wholes.iter().any(|(place, _)| *place != Place::Body);
    let is_handled = |model: &Model| {
        let takes = |class: &Meaning| match class {
            Meaning::External(path) => {
                model.rows.misfit.errors.iter().any(|it| path.rsplit('.').next() == Some(it))
            }
            _ => false,
        };
        route.entry.error_handlers.iter().any(|it| it.classes.iter().any(takes))
    };
    let mut statuses = Vec::new();
    for model in route.models.iter().filter(|it| !is_handled(it)) {
        statuses.extend(model.rows.misfit.parameter.iter().filter(|_| has_parameters));
        statuses.extend(model.rows.misfit.body.iter().filter(|_| has_body));
    }
    statuses
}

/// The handler's result type, where the framework sends what it returns.
pub fn results(route: &Route<'_>) -> Option<Declared> {
    let handler = route.signature().filter(|_| super::replies::sends_results(route))?;
    if let Some(shape) = route.wire.generated(handler).and_then(|mut it| it.result()) {
        return Some(Declared { status: None, shape, is_enforced: true });
    }
    let declarations = route.world.program[handler.function].ty.as_ref();
    let shape = route.wire.in_signature(handler, declarations?, &Coding::default());
    Some(Declared {
        status: None,
        shape,
        is_enforced: styled(route).is_some_and(|(_, style)| style == Style::Fastapi),
    })
}
