//! What a name refers to, and the type of a value.

use super::DeclRef;
use crate::ir::Name;
use std::sync::Arc;

/// A file, package or crate of the project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModuleId(pub u32);

/// Only what is certain: a match by name alone is `Unknown` here.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
}
