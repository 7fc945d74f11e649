//! JAX-RS request filters, which stand before every resource or before those with their annotation.

use super::imports::written;
use crate::entry::Middleware;
use crate::entry::eval::Evaluator;
use crate::entry::handler::method;
use crate::entry::tree::Found;
use crate::ir::{DeclKind, TypeRef};
use crate::link::{DeclRef, Meaning, Program};

pub fn apply_filters(ev: &mut Evaluator, found: &mut [Found]) {
    let program = ev.program;
    if found.iter().all(|route| route.framework != "jax-rs") {
        return;
    }
    let is_filter =
        |base: &TypeRef| base.last_name().is_some_and(|it| it == "ContainerRequestFilter");
    for class in
        written(program, DeclKind::Class).filter(|it| program[*it].bases.iter().any(is_filter))
    {
        let file = class.file;
        let mut filter = Middleware::declared(program, class, method(program, class, "filter"));
        filter.is_gate = ev.is_gate(&filter, None);
        let bindings = name_bindings(program, class);
        // Without either annotation, code that we do not follow chooses where it applies.
        let is_provider =
            program[file].facts.annotation(&program[class].annotations, "Provider").is_some();
        let is_near = |route: &Found| ev.companions.runs_with(route.home(), file);
        for route in found.iter_mut().filter(|route| route.framework == "jax-rs" && is_near(route))
        {
            let handler = route.handler.function;
            let bearers =
                [handler, handler.and_then(|it| program.class_of(it)), route.handler.controller];
            let borne: Vec<_> =
                bearers.into_iter().flatten().flat_map(|it| name_bindings(program, it)).collect();
            let applies = (is_provider || !bindings.is_empty())
                && bindings.iter().all(|it| borne.contains(it));
            if applies && !(route.handler.is_public && filter.is_gate) {
                route.middleware.insert(0, filter.clone());
            }
        }
    }
}

fn name_bindings(program: &Program, decl: DeclRef) -> Vec<DeclRef> {
    let binding = |node: &crate::ir::NodeId| match program.meaning(decl.file.node(*node)) {
        Meaning::Decl(it) => {
            program[it.file].facts.annotation(&program[*it].annotations, "NameBinding").map(|_| *it)
        }
        _ => None,
    };
    program[decl].annotations.iter().filter_map(binding).collect()
}
