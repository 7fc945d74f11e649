//! When a function that decides about access says yes.

use crate::ir::{BinaryOp, DeclKind};
use crate::link::DeclRef;
use crate::summary::rule::Rule;
use crate::summary::world::World;
use crate::term::{Callee, Op, Term};

pub fn of_function(world: &World, function: DeclRef) -> Option<Term> {
    let summary = world.summary(function).filter(|it| !it.is_cut && !it.exits.is_empty())?;
    let of_exit = |exit: &Rule| Term::all([exit.when(), exit.outcome.terms()[0].truthy()]);
    let by_exits = || Term::any(summary.exits.iter().map(of_exit));
    Some(summary.value.as_ref().map_or_else(by_exits, Term::truthy))
}

/// `None` if the value is no function, nor several that are joined by `|`, `&` and `~`.
pub fn of_value(world: &World, value: &Term) -> Option<Term> {
    let parts = || value.parts.iter().map(|it| of_value(world, it).unwrap_or_else(|| it.truthy()));
    match value.op {
        Op::Closure(function) | Op::Global(_, Some(function))
            if world.program[function].kind.is_callable() =>
        {
            let named = |body: Term| by_name(world, function, &body).unwrap_or(body);
            Some(of_function(world, function).map_or_else(|| value.truthy(), named))
        }
        Op::Arithmetic(BinaryOp::BitOr) => Some(Term::any(parts())),
        Op::Arithmetic(BinaryOp::BitAnd) => Some(Term::all(parts())),
        _ => None,
    }
}

/// A function that is handed over stands for a call of it, which may say more than its body.
fn by_name(world: &World, function: DeclRef, body: &Term) -> Option<Term> {
    let declared = Some(&world.program[function]).filter(|it| it.kind == DeclKind::Function)?;
    let param = |index: u32| {
        body.find(&mut |it| (it.op == Op::Param { function, index }).then(|| it.clone()))
    };
    let parts =
        [Term::null()].into_iter().chain((0..declared.params.len() as u32).filter_map(param));
    let callee = Callee { name: declared.name.clone(), decl: Some(function) };
    Some(Term::predicate(&Term::new(Op::Call(callee.into()), parts.collect()), body))
}
