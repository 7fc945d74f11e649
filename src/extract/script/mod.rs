//! What the TypeScript and Python front ends share.

mod literal;

pub use literal::{decimal, unescape};

use super::builder::{Builder, Place, Scope};
use super::flat::Flat;
use crate::ir::*;

/// Starts a declaration. Without `named_at`, it is placed where `whole` starts.
pub fn open_decl(
    builder: &mut Builder<'_>,
    kind: DeclKind,
    name: &str,
    named_at: Option<Flat<'_>>,
    whole: Flat<'_>,
) -> (DeclId, Scope) {
    let opened =
        builder.open_decl_at(kind, named_at.map(Place::from), whole.into(), whole.end_line());
    if builder.decl().name != name {
        builder.decl().name = name.into();
    }
    opened
}

pub fn binary(
    builder: &mut Builder<'_>,
    op: BinaryOp,
    (left, right): (NodeId, NodeId),
    place: impl Into<Place>,
) -> NodeId {
    builder.add(NodeKind::Binary { op, left, right }, place)
}

pub fn call(
    style: CallStyle,
    callee: NodeId,
    values: impl IntoIterator<Item = NodeId>,
) -> NodeKind {
    let args = values.into_iter().map(|value| Arg { name: None, value }).collect();
    NodeKind::Call(Call { style, callee, args, type_args: Box::default() })
}

pub fn assign(target: NodeId, value: NodeId) -> NodeKind {
    NodeKind::Assign { target, op: None, value }
}

pub fn operator(token: &str) -> Option<BinaryOp> {
    use BinaryOp::*;
    Some(match token {
        "and" => And,
        "or" => Or,
        "??" => Coalesce,
        "===" | "is" => Equal,
        "!==" | "<>" | "is not" => NotEqual,
        "in" => In,
        "//" => FloorDivide,
        "**" => Power,
        _ => return super::shapes::operator(token),
    })
}

/// `a.b.C` with `args`.
pub fn named_type(dotted: &str, args: impl IntoIterator<Item = TypeRef>) -> TypeRef {
    let path = dotted.split('.').map(|name| name.trim().into()).collect();
    TypeRef::Named { path, args: args.into_iter().collect() }
}

/// A union with no union directly inside it; one member is itself.
pub fn union(members: impl IntoIterator<Item = TypeRef>) -> TypeRef {
    let mut flat = Vec::new();
    for member in members {
        match member {
            TypeRef::Union(inner) => flat.extend(inner),
            single => flat.push(single),
        }
    }
    if flat.len() == 1 { flat.remove(0) } else { TypeRef::Union(flat.into()) }
}
