//! Types as the source spells them, before any name is resolved.

use super::{Name, NodeId};
use serde::{Deserialize, Serialize};

/// References, pointers, lifetimes, `dyn` and `impl` are dropped. Library wrappers such as
/// `Option`, `Promise` or `list` stay `Named`: `link` knows them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TypeRef {
    /// `a.b.C<D>`. `this` as a type is `Self`. Python's quoted annotations are parsed.
    Named {
        path: Box<[Name]>,
        args: Box<[TypeRef]>,
    },
    /// `T[]`, `[]T`, `[T; n]`, `...T`.
    List(Box<TypeRef>),
    /// Go's `map[K]V`.
    Map(Box<TypeRef>, Box<TypeRef>),
    /// Also several Go results.
    Tuple(Box<[TypeRef]>),
    /// `A | B`. An optional TypeScript field or parameter is a union with `Null`.
    Union(Box<[TypeRef]>),
    /// `A & B`, and Rust's `A + B`.
    Intersection(Box<[TypeRef]>),
    /// Also Rust's `Fn(A) -> B`.
    Function {
        params: Box<[TypeRef]>,
        result: Box<TypeRef>,
    },
    /// A TypeScript object type or an anonymous Go struct.
    Object(Box<[(Name, TypeRef)]>),
    /// A string literal type.
    Literal(Name),
    /// `null`, `undefined`, `None`, `void`.
    Null,
    /// Python's `Annotated[T, …]`, and annotations on a Java type argument.
    Annotated(Box<TypeRef>, Box<[NodeId]>),
    /// `typeof x`, or a base class that is computed: `extends mixin(A)`.
    Of(NodeId),
    Unknown,
}

impl TypeRef {
    pub fn named(name: impl Into<Name>) -> Self {
        TypeRef::Named { path: Box::new([name.into()]), args: Box::new([]) }
    }

    /// `C` for `a.b.C<D>`.
    pub fn last_name(&self) -> Option<&Name> {
        match self {
            TypeRef::Named { path, .. } => path.last(),
            TypeRef::Annotated(inner, _) => inner.last_name(),
            _ => None,
        }
    }
}
