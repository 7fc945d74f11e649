//! Expressions and statements. They are one kind of thing here, as in Rust.

use super::{DeclId, ImportId, LocalId, Name, NodeId, TypeRef};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Node {
    pub kind: NodeKind,
    /// The innermost declaration that holds it.
    pub owner: DeclId,
    /// Where it starts; for a member or a call, the line of the name.
    pub line: u32,
    pub span: Span,
}

/// Byte offsets into the decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// Parentheses, `&`, `*`, `await`, `x!` and `unsafe` leave no node: they change no behaviour that
/// a spec speaks of. Patterns leave none either: they become tests and alias locals.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum NodeKind {
    /// `null`, `undefined`, `nil` and `None` (Rust's too).
    Null,
    Bool(bool),
    /// In decimal, without separators or a type suffix.
    Number(Name),
    /// A string or character, with escapes resolved.
    Text(Name),
    /// Texts and holes in order: template strings, f-strings and `format!`.
    Template(Box<[NodeId]>),
    /// The source of a regular expression literal.
    Pattern(Name),
    /// Lists, arrays, sets, `vec![…]`, and Go slice literals (inside a `Cast` to their type).
    List(Box<[NodeId]>),
    /// Also the values of a Go `return a, b`. Rust's `()` is the empty one.
    Tuple(Box<[NodeId]>),
    /// Object, dict and map literals.
    Object(Box<[Property]>),
    /// `...x`, `*x`, `**x`, and the base in `S { ..x }`.
    Spread(NodeId),

    /// A name that no local binds: a declaration, an import, a built-in, or in Java a member of
    /// an enclosing class.
    Name(Name),
    Local(LocalId),
    /// `this`, Rust's `self`, a Go receiver, and the first parameter of a Python method
    /// (`cls` too). None of these is among a declaration's parameters.
    This,
    /// `super` and Python's `super()`. `super(…)` and `this(…)` are calls of `Super` and `This`.
    Super,
    /// `require("m")` or `import("m")` inside an expression.
    Import(ImportId),
    /// `a.b`, `a?.b`, a Rust path `a::b`, a Java method reference `A::b` (`A::new` is named `new`).
    Member {
        object: NodeId,
        name: Name,
    },
    Index {
        object: NodeId,
        index: NodeId,
    },
    /// One part of a tuple, of a destructured list, or of a Go result with several values.
    /// Item 1 of an `Index` or `Cast` is Go's `ok`.
    Item {
        tuple: NodeId,
        position: u32,
    },
    /// What a pattern takes out of a variant or wrapper: the `x` of `Some(x)` or `Json(x)`.
    /// `variant` is the path node; a named field is a `Member` of payload 0.
    Payload {
        value: NodeId,
        variant: NodeId,
        position: u32,
    },
    Call(Call),

    Not(NodeId),
    Negate(NodeId),
    Binary {
        op: BinaryOp,
        left: NodeId,
        right: NodeId,
    },
    /// `instanceof`, `isinstance`, a case of a type switch, or a variant pattern with a payload
    /// (`Some(_)`, `Err(_)`, `E::V {..}`). A pattern without one is `Equal`. In
    /// `typeof x === "string"` the class is the `Name` `string`.
    Is {
        value: NodeId,
        class: NodeId,
    },
    /// `x as T`, `(T) x`, `x.(T)`.
    Cast {
        value: NodeId,
        ty: Box<TypeRef>,
    },
    /// Rust's `x?`.
    Propagate(NodeId),
    /// A comprehension or generator. Nested `for` clauses nest in `value`.
    Each {
        item: LocalId,
        over: NodeId,
        filter: Option<NodeId>,
        value: NodeId,
    },
    /// A closure, lambda, method of an object literal or anonymous class, as a value.
    Function(DeclId),

    /// The place among the statements where a declaration stands, so that its decorators and
    /// its initial value can be run in order.
    Define(DeclId),
    /// `value` is a Rust tail expression. The tail of a function's body is wrapped in `Return`,
    /// as is the expression body of a lambda.
    Block {
        statements: Box<[NodeId]>,
        value: Option<NodeId>,
    },
    /// `if`/`else if` chains, ternaries, `switch`, `match` and `let … else`. The first arm whose
    /// condition holds is taken. A `switch` or `match` on anything but a plain name or member
    /// chain stores its subject in a temporary first; a `break` that ends a case is dropped.
    If {
        arms: Box<[Arm]>,
        otherwise: Option<Otherwise>,
    },
    Loop(Loop),
    /// Python's `else` is the last statement of `body`; `with` is a `Let` and a block.
    Try {
        body: NodeId,
        catches: Box<[Catch]>,
        finally: Option<NodeId>,
    },
    /// Gives a local its first value.
    Let {
        local: LocalId,
        value: Option<NodeId>,
    },
    /// `op` is set for `+=` and its kin, `++` included.
    Assign {
        target: NodeId,
        op: Option<BinaryOp>,
        value: NodeId,
    },
    Return(Option<NodeId>),
    /// `throw` and `raise`; without a value it raises the caught error again. `bail!(…)` is a
    /// `Return` of `Err(anyhow!(…))`; `panic`, `panic!` and `assert` are calls.
    Throw(Option<NodeId>),
    Break,
    Continue,
    /// Go's `defer`.
    Defer(NodeId),
    /// Anything else (JSX, `typeof`, `yield`, slices, channel operations), with its parts kept so
    /// that no call is lost.
    Other(Box<[NodeId]>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    pub style: CallStyle,
    pub callee: NodeId,
    pub args: Box<[Arg]>,
    pub type_args: Box<[TypeRef]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CallStyle {
    /// Also a tagged template, whose one argument is the template.
    Plain,
    /// `new T(…)`. The body of an anonymous Java class is a last argument: a `Function` node.
    New,
    /// A Go or Rust struct literal: the callee is the type and the arguments are its fields.
    Literal,
    /// `m!(…)` with its arguments parsed again, and the `assert` statement.
    Macro,
    /// A Java annotation, a Rust attribute or one key of a Go struct tag (`binding:"required"`
    /// is `binding("required")`). Decorators are ordinary expressions.
    Annotation,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Arg {
    pub name: Option<Name>,
    pub value: NodeId,
}

impl Call {
    pub fn positional(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.args.iter().filter(|arg| arg.name.is_none()).map(|arg| arg.value)
    }

    pub fn named(&self, name: &str) -> Option<NodeId> {
        let matches = |arg: &&Arg| arg.name.as_deref() == Some(name);
        self.args.iter().find(matches).map(|arg| arg.value)
    }
}

/// `key` is `Text` for a plain name, and absent where `value` is a `Spread`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Property {
    pub key: Option<NodeId>,
    pub value: NodeId,
}

/// `line` is that of the `if`, `case` or match arm.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Arm {
    pub condition: NodeId,
    pub body: NodeId,
    pub line: u32,
}

/// `line` is that of the `else`, `default` or `_`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Otherwise {
    pub body: NodeId,
    pub line: u32,
}

/// A C-style loop puts its set-up before the loop and its step at the end of `body`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loop {
    pub over: Option<NodeId>,
    /// Each element of `over`; for Go's `range`, the second variable.
    pub item: Option<LocalId>,
    /// The first variable of Go's `range`, or that of JavaScript's `for … in`.
    pub key: Option<LocalId>,
    pub condition: Option<NodeId>,
    pub body: NodeId,
}

/// No `classes` means that it catches everything.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Catch {
    pub classes: Box<[NodeId]>,
    pub local: Option<LocalId>,
    pub body: NodeId,
    pub line: u32,
}

/// `===` and Python's `is` are `Equal`; `not in` is `Not` of `In`; `a < b < c` is an `And`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum BinaryOp {
    And,
    Or,
    /// `??`
    Coalesce,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    /// `a..b`; a missing end is `Null`.
    Range,
    RangeInclusive,
}

impl NodeKind {
    /// Visits the direct children in evaluation order. Closure bodies are not children.
    pub fn for_each_child(&self, mut visit: impl FnMut(NodeId)) {
        use NodeKind::*;
        let mut all =
            |nodes: &[Option<NodeId>]| nodes.iter().flatten().copied().for_each(&mut visit);
        match self {
            Null | Bool(_) | Number(_) | Text(_) | Pattern(_) | Name(_) | Local(_) | This
            | Super | Import(_) | Function(_) | Define(_) | Break | Continue => {}
            Template(parts) | List(parts) | Tuple(parts) | Other(parts) => {
                parts.iter().copied().for_each(visit)
            }
            Object(properties) => properties.iter().for_each(|p| all(&[p.key, Some(p.value)])),
            Spread(only)
            | Not(only)
            | Negate(only)
            | Propagate(only)
            | Defer(only)
            | Member { object: only, .. }
            | Item { tuple: only, .. }
            | Payload { value: only, .. }
            | Cast { value: only, .. } => visit(*only),
            Index { object: first, index: second }
            | Binary { left: first, right: second, .. }
            | Is { value: first, class: second }
            | Assign { value: first, target: second, .. } => all(&[Some(*first), Some(*second)]),
            Call(call) => {
                visit(call.callee);
                call.args.iter().for_each(|arg| visit(arg.value));
            }
            Each { over, filter, value, .. } => all(&[Some(*over), *filter, Some(*value)]),
            Block { statements, value } => statements.iter().chain(value).copied().for_each(visit),
            If { arms, otherwise } => {
                arms.iter().for_each(|arm| all(&[Some(arm.condition), Some(arm.body)]));
                all(&[otherwise.as_ref().map(|last| last.body)]);
            }
            Loop(each) => all(&[each.over, each.condition, Some(each.body)]),
            Try { body, catches, finally } => {
                visit(*body);
                for catch in catches {
                    catch.classes.iter().chain([&catch.body]).copied().for_each(&mut visit);
                }
                finally.iter().copied().for_each(visit);
            }
            Let { value, .. } | Return(value) | Throw(value) => all(&[*value]),
        }
    }
}
