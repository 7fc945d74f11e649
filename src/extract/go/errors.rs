//! The locals that are used as errors are. What a library returns has no type here, so this is all
//! that tells an error from a value, whatever it is called.

use crate::ir::{BinaryOp, Call, FileFacts, LocalId, NodeId, NodeKind, TypeRef};

#[derive(Clone, Copy, Default)]
struct Uses {
    /// It is given a later result of a call or a chain's `Error`, or is asked for its message.
    is_later_result: bool,
    is_result: bool,
    /// With nil, or with an error that has a name.
    is_compared: bool,
    /// The function is left where it is not nil.
    stops: bool,
    /// It is returned in an error's place.
    is_certain: bool,
    /// Its fields are read, or it is returned as a result.
    is_value: bool,
}

/// Sorted.
pub fn error_locals(facts: &FileFacts) -> Vec<LocalId> {
    let mut all = vec![Uses::default(); facts.locals.len()];
    let mut note = |node: NodeId, change: &dyn Fn(&mut Uses)| {
        if let NodeKind::Local(local) = facts[node].kind {
            change(&mut all[local.index()]);
        }
    };
    let mut given = Vec::new();
    for node in &facts.nodes {
        match &node.kind {
            NodeKind::Let { local, value: Some(value) } => given.push((*local, *value)),
            NodeKind::Assign { target, value, .. } => {
                if let NodeKind::Local(local) = facts[*target].kind {
                    given.push((local, *value));
                }
            }
            NodeKind::Member { object, name } if name == "Error" => {
                note(*object, &|it| it.is_later_result = true);
            }
            NodeKind::Member { object, .. } | NodeKind::Index { object, .. } => {
                note(*object, &|it| it.is_value = true);
            }
            // What is asserted to be some other kind of thing is no error.
            NodeKind::Cast { value, ty }
                if let TypeRef::Named { path, .. } = &**ty
                    && !path.iter().any(|it| it.to_lowercase().contains("err")) =>
            {
                note(*value, &|it| it.is_value = true);
            }
            NodeKind::Call(call) if examines_error(facts, call) => {
                call.positional().take(1).for_each(|it| note(it, &|it| it.is_certain = true));
            }
            NodeKind::Binary { op: BinaryOp::Equal | BinaryOp::NotEqual, left, right }
                if matches!(facts[*right].kind, NodeKind::Null) =>
            {
                note(*left, &|it| it.is_compared = true);
            }
            NodeKind::Binary { op: BinaryOp::Equal | BinaryOp::NotEqual, left, right }
                if facts
                    .last_name(*right)
                    .is_some_and(|it| it == "EOF" || it.starts_with("Err")) =>
            {
                note(*left, &|it| it.is_compared = true);
            }
            NodeKind::If { arms, .. } => {
                for arm in arms.iter().filter(|arm| leaves(facts, arm.body)) {
                    if let NodeKind::Binary { op: BinaryOp::NotEqual, left, .. } =
                        facts[arm.condition].kind
                    {
                        note(left, &|it| it.stops = true);
                    }
                }
            }
            NodeKind::Return(Some(result)) => {
                let results = match &facts[*result].kind {
                    NodeKind::Tuple(all) => &all[..],
                    _ => std::slice::from_ref(result),
                };
                let ends_in_error = facts[node.owner].ty.as_ref().is_some_and(ends_in_error);
                for (at, result) in (1..).zip(results) {
                    let is_error = ends_in_error && at == results.len();
                    note(*result, &|it| {
                        (it.is_certain, it.is_value) =
                            (it.is_certain || is_error, it.is_value || !is_error)
                    });
                }
            }
            _ => {}
        }
    }
    for (local, value) in given {
        let uses = &mut all[local.index()];
        match &facts[value].kind {
            NodeKind::Item { position: 1.., .. } => uses.is_later_result = true,
            NodeKind::Member { name, .. } if name == "Error" => uses.is_later_result = true,
            NodeKind::Call(_) => uses.is_result = true,
            _ => {}
        }
    }
    let is_error = |it: &Uses| {
        let is_tested = it.is_later_result || it.is_result && it.stops;
        !it.is_value && (it.is_certain || it.is_compared && is_tested)
    };
    (0..).zip(&all).filter(|(_, uses)| is_error(uses)).map(|(at, _)| LocalId(at)).collect()
}

/// `errors.Is(x, …)` and its like.
fn examines_error(facts: &FileFacts, call: &Call) -> bool {
    matches!(&facts[call.callee].kind, NodeKind::Member { object, name }
        if matches!(&**name, "Is" | "As" | "AsType" | "Unwrap" | "Wrap" | "Wrapf")
            && facts.last_name(*object).is_some_and(|it| it == "errors"))
}

fn ends_in_error(result: &TypeRef) -> bool {
    match result {
        TypeRef::Tuple(all) => all.last().is_some_and(ends_in_error),
        _ => result.last_name().is_some_and(|name| name == "error"),
    }
}

fn leaves(facts: &FileFacts, body: NodeId) -> bool {
    match &facts[body].kind {
        NodeKind::Block { statements, .. } => {
            statements.last().is_some_and(|it| leaves(facts, *it))
        }
        kind => matches!(kind, NodeKind::Return(_) | NodeKind::Break | NodeKind::Continue),
    }
}
