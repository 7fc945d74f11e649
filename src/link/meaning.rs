//! What a name refers to, and the type of a value.

use super::DeclRef;
use crate::ir::Name;
use serde::Serialize;
use std::sync::Arc;

/// A file, package or crate of the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct ModuleId(pub u32);

/// Only what is certain: a match by name alone is `Unknown` here.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Meaning {
    Unknown,
    /// The original declaration, past aliases and re-exports.
    Decl(DeclRef),
    Module(ModuleId),
    /// A path that starts outside the project: the module as imported, then each name after a dot,
    /// in Rust too. `express.Router`, `net/http.StatusOK`, `axum.routing.get`. A default import is
    /// its module; a built-in is its bare name. A method of an outside value is `Unknown`: ask for
    /// the type of its object.
    External(Name),
}

/// Futures, pointers and locks are dropped.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Type {
    Unknown,
    Text,
    Number,
    Bool,
    /// An instance of a project type, with its type arguments.
    Project(DeclRef, Arc<[Type]>),
    /// An instance of an outside type, named as in `Meaning::External`. Go's `error` is one.
    External(Name, Arc<[Type]>),
    /// Lists, sets, iterators and streams.
    List(Arc<Type>),
    Map(Arc<(Type, Type)>),
    /// `Option`, `Optional` and `T | null`.
    Optional(Arc<Type>),
    /// Rust's `Result`, through aliases: the value and the error.
    Fallible(Arc<(Type, Type)>),
    Tuple(Arc<[Type]>),
    /// A type parameter that nothing has fixed.
    Generic(Parameter),
    /// A project function or closure as a value.
    Function(DeclRef),
    /// Any function with these parameters and this result.
    Signature(Arc<[Type]>, Arc<Type>),
    /// A class itself, not an instance: `Order`, `Order.class`, `type[Order]`.
    Class(Arc<Type>),
    /// An object literal or an anonymous struct, with those members whose types are known.
    Record(Arc<[(Name, Type)]>),
    /// A module as a value: what `import("./x")` gives.
    Module(ModuleId),
    AnyOf(Arc<[Type]>),
    AllOf(Arc<[Type]>),
}

/// The declaration that introduces a type parameter, and its position there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Parameter(pub DeclRef, pub u32);

impl Parameter {
    /// The position that stands for a class's or trait's `Self`.
    pub const SELF: u32 = u32::MAX;
}

/// The most parts that an inferred type may have. Each `b = (a, a)` doubles them.
const MAX_PARTS: u32 = 1024;

impl Type {
    pub fn is_known(&self) -> bool {
        *self != Type::Unknown
    }

    /// The project type of this value, if need be past `Optional` and `Fallible`.
    pub fn class(&self) -> Option<DeclRef> {
        match self {
            Type::Project(class, _) => Some(*class),
            Type::Optional(inner) => inner.class(),
            Type::Fallible(parts) => parts.0.class(),
            Type::AllOf(parts) => parts.iter().find_map(Type::class),
            _ => None,
        }
    }

    pub(super) fn list(item: Type) -> Type {
        Type::List(Arc::new(item))
    }

    pub(super) fn map(key: Type, value: Type) -> Type {
        Type::Map(Arc::new((key, value)))
    }

    pub(super) fn pair(first: Type, second: Type) -> Type {
        Type::Tuple(Arc::new([first, second]))
    }

    pub(super) fn optional(value: Type) -> Type {
        Type::Optional(Arc::new(value))
    }

    pub(super) fn fallible(value: Type, error: Type) -> Type {
        Type::Fallible(Arc::new((value, error)))
    }

    pub(super) fn instance(class: DeclRef) -> Type {
        Type::Project(class, Arc::default())
    }

    pub(super) fn outside(name: &str) -> Type {
        Type::External(name.into(), Arc::default())
    }

    pub(super) fn or_else(self, other: impl FnOnce() -> Type) -> Type {
        if self.is_known() { self } else { other() }
    }

    /// Without its `Optional`.
    pub fn present(&self) -> &Type {
        if let Type::Optional(inner) = self { inner } else { self }
    }

    /// The type of a value that is one of these. Those that are unknown are passed over.
    pub(super) fn any_of(alternatives: impl IntoIterator<Item = Type>) -> Type {
        let (mut distinct, mut is_optional) = (Vec::<Type>::new(), false);
        for alternative in alternatives {
            is_optional |= matches!(alternative, Type::Optional(_));
            let parts = match alternative.present() {
                Type::AnyOf(parts) => parts,
                one => std::slice::from_ref(one),
            };
            for part in parts.iter().filter(|part| part.is_known()) {
                let vague = |it: &Type| matches!(it, Type::List(item) if !item.is_known());
                if matches!(part, Type::List(_)) {
                    distinct.retain(|it| !vague(it));
                }
                let is_covered =
                    vague(part) && distinct.iter().any(|it| matches!(it, Type::List(_)));
                if !is_covered && !distinct.contains(part) && distinct.len() < MAX_ALTERNATIVES {
                    distinct.push(part.clone());
                }
            }
        }
        let whole = match distinct.len() {
            0 | MAX_ALTERNATIVES => Type::Unknown,
            1 => distinct.remove(0),
            _ => Type::AnyOf(distinct.into()),
        };
        if is_optional { Type::optional(whole) } else { whole }
    }

    /// Unknown if it has grown out of all proportion.
    pub(super) fn bounded(self) -> Type {
        fn fits(ty: &Type, room: &mut u32) -> bool {
            *room = room.saturating_sub(1);
            *room > 0 && ty.all_parts(|part| fits(part, room))
        }
        if fits(&self, &mut { MAX_PARTS }) { self } else { Type::Unknown }
    }

    pub(super) fn all_parts(&self, mut test: impl FnMut(&Type) -> bool) -> bool {
        use Type::*;
        match self {
            Unknown | Text | Number | Bool | Generic(_) | Function(_) | Module(_) => true,
            Project(_, parts) | External(_, parts) | Tuple(parts) | AnyOf(parts) | AllOf(parts) => {
                parts.iter().all(test)
            }
            List(part) | Optional(part) | Class(part) => test(part),
            Map(parts) | Fallible(parts) => test(&parts.0) && test(&parts.1),
            Signature(params, result) => params.iter().all(&mut test) && test(result),
            Record(members) => members.iter().all(|(_, member)| test(member)),
        }
    }
}

const MAX_ALTERNATIVES: usize = 16;
