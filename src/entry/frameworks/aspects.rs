//! Spring's aspects, where a pointcut picks handlers by an annotation: `@Before("@annotation(x)")`.

use super::imports::written;
use crate::entry::Middleware;
use crate::entry::eval::Evaluator;
use crate::entry::tree::Found;
use crate::ir::{DeclKind, NodeKind};
use crate::link::{DeclRef, Program};

pub fn apply(ev: &mut Evaluator, found: &mut [Found]) {
    let program = ev.program;
    let is_aspect = |class: &DeclRef| {
        program[class.file].facts.annotation(&program[*class].annotations, "Aspect").is_some()
    };
    for class in written(program, DeclKind::Class).filter(is_aspect) {
        for &advice in program.members(class) {
            let marks = marks_of(program, class, advice);
            let mut middleware = Middleware::declared(program, class, Some(advice));
            middleware.stage = "advice".into();
            middleware.is_gate = !marks.is_empty() && ev.is_gate(&middleware, None);
            for route in found.iter_mut().filter(|it| it.framework == "spring") {
                let mut holders = route.handler.function.into_iter().chain(route.class(program));
                let is_marked = holders.any(|it| {
                    let (facts, own) = (&program[it.file].facts, &program[it].annotations);
                    marks.iter().any(|mark| facts.annotation(own, mark).is_some())
                });
                if is_marked && ev.companions.runs_with(route.home(), class.file) {
                    route.middleware.push(middleware.clone());
                }
            }
        }
    }
}

/// The annotations that make `advice` run first. None if its pointcut asks for more than those.
fn marks_of(program: &Program, aspect: DeclRef, advice: DeclRef) -> Vec<String> {
    let own = ["Before", "Around"].iter().find_map(|kind| pointcut(program, advice, kind));
    let named = |part: &str| {
        let method = *program.members_named(aspect, part.split('(').next()?.trim()).first()?;
        pointcut(program, method, "Pointcut")
    };
    let parts = own.into_iter().flat_map(|it| it.split("||")).map(|it| named(it).unwrap_or(it));
    let mark = |part: &str| {
        let part = part.trim();
        let inside = ["@annotation(", "@within("].iter().find_map(|it| part.strip_prefix(it))?;
        let name = inside.strip_suffix(')').filter(|it| !it.contains(['(', ')']))?;
        let facts = &program[advice.file].facts;
        let param = program[advice].params.iter().find(|it| facts[it.local].name == name);
        let bound = param.and_then(|it| facts[it.local].ty.as_ref()?.last_name());
        bound.map(|it| it.as_str()).or(name.rsplit('.').next()).map(str::to_owned)
    };
    parts.flat_map(|it| it.split("||")).filter_map(mark).collect()
}

fn pointcut<'p>(program: &'p Program, method: DeclRef, annotation: &str) -> Option<&'p str> {
    let facts = &program[method.file].facts;
    let call = facts.call(facts.annotation(&program[method].annotations, annotation)?)?;
    match &facts[call.named("value").or(call.positional().next())?].kind {
        NodeKind::Text(text) => Some(text),
        _ => None,
    }
}
