//! When a function that decides about access says yes.

use crate::ir::BinaryOp;
use crate::link::DeclRef;
use crate::summary::rule::Rule;
use crate::summary::world::World;
use crate::term::{Op, Term};

pub fn of_function(world: &World, function: DeclRef) -> Option<Term> {
    let summary = world.summary(function).filter(|it| !it.is_cut && !it.exits.is_empty())?;
    let of_exit = |exit: &Rule| Term::all([exit.when(), exit.outcome.terms()[0].truthy()]);
    let by_exits = || Term::any(summary.exits.iter().map(of_exit));
    Some(connected(&summary.value.as_ref().map_or_else(by_exits, Term::truthy)))
}

/// `None` if the value is no function, nor several that are joined by `|`, `&` and `~`.
pub fn of_value(world: &World, value: &Term) -> Option<Term> {
    let parts = || value.parts.iter().map(|it| of_value(world, it).unwrap_or_else(|| it.truthy()));
    match value.op {
        Op::Closure(function) | Op::Global(_, Some(function))
            if world.program[function].kind.is_callable() =>
        {
            Some(of_function(world, function).unwrap_or_else(|| value.truthy()))
        }
        Op::Arithmetic(BinaryOp::BitOr) => Some(Term::any(parts())),
        Op::Arithmetic(BinaryOp::BitAnd) => Some(Term::all(parts())),
        _ => None,
    }
}

/// Policies often join their tests with functions, to keep what each test found.
fn connected(condition: &Term) -> Term {
    condition.map_tests(&|test| {
        let call = test.parts.first().filter(|_| matches!(test.op, Op::Truthy | Op::IsSet))?;
        let Op::Call(callee) = &call.op else { return None };
        let tests = call.parts[1..].iter().map(|it| connected(&it.truthy()));
        match callee.name.as_str() {
            "and" => Some(Term::all(tests)),
            "or" => Some(Term::any(tests)),
            _ => None,
        }
    })
}
