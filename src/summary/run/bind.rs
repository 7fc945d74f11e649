//! Gives a call's arguments to the callee's parameters.

use super::{Call, Runner};
use crate::ir::{DeclKind, Language};
use crate::link::{DeclRef, Program};
use crate::term::{Op, Term, named_among, positional};

/// What a callee is given. A parameter that is `None` got nothing.
pub struct Bound {
    pub receiver: Term,
    pub params: Vec<Option<Term>>,
    /// Whether a spread that could not be followed may fill any of those.
    pub is_open: bool,
}

pub fn bind(program: &Program, callee: DeclRef, receiver: &Term, args: &[Term]) -> Bound {
    let (decl, file) = (&program[callee], &program[callee.file]);
    let is_open = |arg: &Term| arg.op == Op::Rest;
    let mut given = positional(args).take_while(|arg| !is_open(arg)).cloned();
    let mut receiver = receiver.clone();
    // `Order.cancel(order)` takes its receiver as the first argument.
    let is_unbound = matches!(receiver.op, Op::Global(..))
        && decl.kind == DeclKind::Method
        && !decl.flags.is_static
        && (args.len() == decl.params.len() + 1
            || args.first().is_some_and(|it| it.op == Op::This));
    if is_unbound {
        receiver = given.next().unwrap_or(receiver);
    }
    let name_of = |param: &crate::ir::Param| &file.facts[param.local].name;
    let is_spare = |arg: &&Term| match &arg.op {
        Op::Named(name) => decl.params.iter().all(|param| name_of(param) != name),
        _ => is_open(arg),
    };
    let last_rest = decl.params.iter().rposition(|param| param.is_rest);
    let mut params = Vec::with_capacity(decl.params.len());
    for (at, param) in decl.params.iter().enumerate() {
        params.push(match param.is_rest {
            false => named_among(args, name_of(param)).cloned().or_else(|| given.next()),
            true if file.source.language != Language::Python => {
                (!args.iter().any(is_open)).then(|| Term::new(Op::List, given.by_ref().collect()))
            }
            true => {
                let mut rest: Vec<Term> = given.by_ref().collect();
                rest.extend(
                    args.iter().filter(|_| Some(at) == last_rest).filter(is_spare).cloned(),
                );
                let is_list = !rest.is_empty() && rest.iter().all(|it| !is_spare(&it));
                Some(Term::new(if is_list { Op::List } else { Op::Rest }, rest))
            }
        });
    }
    Bound { receiver, params, is_open: args.iter().any(is_open) }
}

/// A term of `callee`'s summary, for the receiver and the arguments of `call`.
pub fn with_arguments(program: &Program, callee: DeclRef, call: &Term, term: &Term) -> Term {
    let Bound { receiver, params, .. } = bind(program, callee, &call.parts[0], &call.parts[1..]);
    let given = |part: &Term| match part.op {
        Op::Param { function, index } if function == callee => params.get(index as usize)?.clone(),
        Op::This => Some(receiver.clone()),
        _ => None,
    };
    crate::term::Rewriter::of_params(given).rewrite(term)
}

/// The arguments that `...value` stands for. An empty `Rest` among them is any number of others.
pub fn spread(value: &Term) -> Vec<Term> {
    match &value.op {
        Op::Rest => value.parts.clone(),
        Op::List | Op::Tuple if value.parts.iter().all(|it| it.op != Op::Element) => {
            value.parts.clone()
        }
        Op::Record(class)
            if class.lineage.is_empty() && positional(&value.parts).next().is_none() =>
        {
            value.parts.clone()
        }
        _ => vec![value.element()],
    }
}

impl Runner<'_> {
    /// A spread that cannot be followed is an `Element` for outside code, and open for the
    /// project's.
    pub(super) fn bound(&self, call: &Call, callee: DeclRef) -> Bound {
        let is_spread = |arg: &crate::ir::Arg| {
            matches!(self.frame.facts[arg.value].kind, crate::ir::NodeKind::Spread(_))
        };
        let syntax = self.frame.facts.nodes.get(call.node.index()).and(Some(call.node));
        let syntax = syntax.and_then(|node| self.frame.facts.call(node));
        if !syntax.is_some_and(|syntax| syntax.args.iter().any(is_spread)) {
            return bind(self.program, callee, &call.receiver, &call.args);
        }
        let opened =
            |arg: &Term| if arg.op == Op::Element { Term::leaf(Op::Rest) } else { arg.clone() };
        bind(
            self.program,
            callee,
            &call.receiver,
            &call.args.iter().map(opened).collect::<Vec<_>>(),
        )
    }
}
