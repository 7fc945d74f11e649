//! What a test of the result of one of the project's functions comes to.

use crate::link::DeclRef;
use crate::summary::rule::Summary;
use crate::summary::run::with_arguments;
use crate::summary::world::World;
use crate::term::{Op, Rewriter, Term};

const LONGEST_LIST: usize = 200;

/// The condition that a test of a call, or of each item of a written list, stands for.
pub fn spelled_out(world: &World, test: &Term) -> Option<Term> {
    match (&test.op, &test.parts[..]) {
        (Op::Exists, [items, each])
            if matches!(items.op, Op::List | Op::Tuple)
                && (1..=LONGEST_LIST).contains(&items.parts.len())
                && items.parts.iter().all(|it| it.op != Op::Element) =>
        {
            let element = items.element();
            Some(Term::any(items.parts.iter().map(|item| {
                Rewriter::of_all(|it: &Term| (*it == element).then(|| item.clone())).rewrite(each)
            })))
        }
        (Op::Truthy | Op::IsSet, [call]) if let Op::Call(callee) = &call.op => {
            let function: DeclRef = callee.decl?;
            let holds = if test.op == Op::IsSet { Term::is_set } else { Term::truthy };
            let body = when_result(world.summary(function)?, holds)?;
            Some(with_arguments(world.program, function, call, &body))
        }
        _ => None,
    }
}

/// When a function ends with a result for which `holds` does.
pub fn when_result(summary: &Summary, holds: fn(&Term) -> Term) -> Option<Term> {
    let ways = summary.exits.iter().map(|exit| {
        let result = exit.outcome.terms()[0];
        let result = if result.op == Op::Ending { &result.parts[0] } else { result };
        Term::all(exit.conditions.iter().map(|it| it.term.clone()).chain([holds(result)]))
    });
    (!summary.is_cut && !summary.exits.is_empty()).then(|| Term::any(ways))
}
