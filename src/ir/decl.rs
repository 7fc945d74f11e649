//! Declarations, their parameters and locals, and what a file imports and exports.

use super::{DeclId, LocalId, Name, NodeId, Span, TypeRef};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Decl {
    pub kind: DeclKind,
    /// Empty for the module, an `impl` and a closure with no name.
    pub name: Name,
    pub parent: Option<DeclId>,
    pub children: Vec<DeclId>,
    /// The line of the name.
    pub line: u32,
    pub end_line: u32,
    /// The whole declaration.
    pub span: Span,
    /// Where the name starts, which is how query captures find the declaration.
    pub name_offset: u32,
    pub flags: Flags,
    /// Decorators, annotations, attributes and struct tags, in source order. A Python class
    /// keyword such as `table=True` is the annotation `table(True)`.
    pub annotations: Vec<NodeId>,
    pub generics: Vec<Generic>,
    pub params: Vec<Param>,
    /// A callable's result, a field's or variable's type, what an alias stands for, what a Go
    /// named type is built on, the payload of a Rust variant or tuple struct (a `Tuple`).
    pub ty: Option<TypeRef>,
    /// What it extends, implements or embeds; an `impl`'s trait; the errors after `throws`.
    pub bases: Vec<TypeRef>,
    /// The type that a Go method or a Rust `impl` belongs to.
    pub receiver: Option<TypeRef>,
    /// A callable's block, or the initial value of a field, variable or variant (for a Java
    /// variant, a `Tuple` of its arguments; Go's `iota` is already a number). For a module or
    /// a class, a block of its statements, with a `Define` for each child.
    pub body: Option<NodeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DeclKind {
    Module,
    /// A TypeScript namespace or a Rust `mod`; `mod x;` has no body.
    Namespace,
    /// Also a struct, a record, and a Go named type such as `type Status string`.
    Class,
    /// Also a trait and a Java annotation type.
    Interface,
    /// Python enums stay classes with fields, and Go's are typed constants.
    Enum,
    Variant,
    /// Also Python's `X = Annotated[…]`, `X = Optional[…]` and the like.
    Alias,
    Impl,
    /// Also a module-level variable that is initialised with a function, and a nested function
    /// (which a local of its name holds too).
    Function,
    /// Also a class property that is initialised with a function.
    Method,
    /// Also `__init__`.
    Constructor,
    Closure,
    /// Also record components and TypeScript parameter properties (whose constructor gets the
    /// assignment). Python's `self.x = …` stays an `Assign`.
    Field,
    /// At module level; a variable in a body is a `Local`.
    Variable,
}

impl DeclKind {
    pub fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Constructor | Self::Closure)
    }

    pub fn is_type(self) -> bool {
        matches!(self, Self::Class | Self::Interface | Self::Enum | Self::Alias)
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Flags {
    /// Listed in the graph. Set by `definitions.scm`.
    pub is_symbol: bool,
    /// Visible outside its file or package. Set by `exports.scm`.
    pub is_exported: bool,
    /// Has no instance: `static`, `@staticmethod`, `@classmethod`, a Rust `fn` without `self`.
    pub is_static: bool,
    /// Read without a call: a getter, `@property`.
    pub is_property: bool,
    /// `const`, `final`, `readonly`.
    pub is_constant: bool,
    /// Test code inside a production file, such as all of a `#[cfg(test)]` module.
    pub is_test: bool,
    /// A Go field without a name; it is named after its type, which is also among the `bases`.
    pub is_embedded: bool,
    /// A JavaScript `async` function: what it throws rejects its promise.
    pub is_async: bool,
    /// A function that is put among a schema's `methods` or `statics`, and is called on its rows.
    pub is_attached: bool,
    /// A closure that is a property of an object literal, and so may be called by name from afar.
    pub is_member: bool,
}

impl Decl {
    pub fn new(kind: DeclKind, name: Name) -> Self {
        Decl {
            kind,
            name,
            parent: None,
            children: Vec::new(),
            line: 1,
            end_line: 1,
            span: Span::default(),
            name_offset: 0,
            flags: Flags::default(),
            annotations: Vec::new(),
            generics: Vec::new(),
            params: Vec::new(),
            ty: None,
            bases: Vec::new(),
            receiver: None,
            body: None,
        }
    }
}

/// `where` clauses are folded into `bounds`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Generic {
    pub name: Name,
    pub bounds: Vec<TypeRef>,
    pub default: Option<TypeRef>,
}

/// Its name and type are those of `local`. A destructured parameter is a temporary with aliases.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Param {
    pub local: LocalId,
    pub default: Option<NodeId>,
    pub annotations: Vec<NodeId>,
    /// `...rest`, `*args`, `**kwargs`.
    pub is_rest: bool,
    pub line: u32,
}

/// A closure names the locals of the functions around it by the same ids.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Local {
    /// Empty for a temporary.
    pub name: Name,
    pub owner: DeclId,
    pub ty: Option<TypeRef>,
    pub origin: Origin,
    /// Whether an `Assign` writes to it after it is bound.
    pub is_reassigned: bool,
}

/// Where a local's first value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    Param(u32),
    /// A `Let`, with its value if it has one. Go's named results are these too.
    Let(Option<NodeId>),
    /// Bound by a pattern, with no statement of its own: reading it evaluates this projection
    /// (`Member`, `Item`, `Payload` or `Cast`) of a local or a member chain.
    Alias(NodeId),
    /// An element of this collection.
    ItemOf(NodeId),
    /// A key or index of this collection.
    KeyOf(NodeId),
    /// A caught error; `ty` is its class if there is just one.
    Caught,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Import {
    /// As written: `./a`, `..pkg.mod`, `example.com/x/y`, `java.util`, `crate::a::b`. In Java and
    /// Rust the last segment is the `Named` item; Rust's `use a;` and `use a::{self}` are `Module`.
    pub module: Name,
    pub item: Imported,
    /// The name that it binds. Empty for `All`, for an import without a binding, and for a Go
    /// import without an alias. Python's `import a.b` binds `a`.
    pub local: Name,
    /// `export … from` or `pub use`; `local` is then the exported name.
    pub is_reexport: bool,
    /// The module, namespace or function in which it is written.
    pub scope: DeclId,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Imported {
    /// The module itself: `import * as m`, `const m = require(…)`, `import a.b as m`.
    Module,
    /// One name in it. A default import is `Named("default")`.
    Named(Name),
    /// Every name in it.
    All,
}

/// A JavaScript export of the top-level name `local`. An exported expression is first declared as
/// a variable or function (called `default` if it has no name). `module.exports = x` exports `x`
/// as `default`, and each property too if `x` is an object literal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Export {
    pub name: Name,
    pub local: Name,
}
