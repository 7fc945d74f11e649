//! Values and conditions as data.
//!
//! A term is what an expression means once locals, constants and small functions are replaced by
//! what they hold. Its constructors normalise, so equal meanings written in different ways end up
//! alike. Names ride along as labels for the wording and take no part in any comparison.

mod comparisons;
mod display;
mod errors;
mod logic;
mod rewrite;
mod sharing;
mod stored;
mod tables;
mod value;

pub use errors::error_name;
pub use rewrite::Rewriter;
pub use stored::Compact;

use crate::declared::Check;
use crate::ir::{BinaryOp, Name};
use crate::library::{Part, TypeId};
use crate::link::{DeclRef, FileId, NodeRef};
use rustc_hash::FxHasher;
use serde::{Deserialize, Serialize};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// The field of an error that holds the status which the response had when it was raised.
pub const STATUS_SET_BEFORE: &str = "pending_status";

/// The body of a redirect, which holds where it leads.
pub const LOCATION: &str = "location";

/// The body of a response that is filled in from a template, which holds the name of that.
pub const PAGE: &str = "template page";

/// The field of a Go error that holds the status which was returned beside it.
pub const STATUS_BESIDE: &str = "returned_status";

/// Past this many nodes a term is cut, so that values which double at each step stay bounded.
const LARGEST: u32 = 400;

#[derive(Clone, Debug)]
pub struct Term(Arc<Data>);

#[derive(Debug)]
pub struct Data {
    pub op: Op,
    pub parts: Vec<Term>,
    pub label: Label,
    identity: u64,
    pub size: u32,
    holds: u8,
    spelling: u64,
}

/// What the source tells about a value besides its meaning.
#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Label {
    /// The variable, constant or function that it came through.
    pub name: Option<Name>,
    /// Its project type, or that of its elements.
    pub entity: Option<DeclRef>,
    /// Its type in a library's model; for a class, that class.
    pub outside: Option<TypeId>,
    pub sort: Sort,
    /// The line of the formula that computed it.
    pub formula: Option<NodeRef>,
    /// The call or literal that gave it.
    pub source: Option<NodeRef>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sort {
    #[default]
    Unknown,
    Text,
    Number,
    Bool,
    Collection,
    Object,
    /// A class or a function itself.
    Class,
    /// A text, number, flag or collection that may be absent: being truthy is more than being set.
    OptionalScalar,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    Null,
    Bool(bool),
    /// The bits of an `f64`.
    Number(u64),
    /// In milliseconds.
    Duration(u64),
    Text(Name),
    Template,
    List,
    Tuple,
    /// An enum member, with its enum.
    Symbol(Name, Option<DeclRef>),
    /// A class, function, variable or outside name whose value is not followed.
    Global(Name, Option<DeclRef>),
    /// A newly made object. Its parts are `Named` fields and plain arguments.
    Record(Arc<Class>),
    Named(Name),
    /// An error that is known by the variable that holds it.
    Sentinel(Name),
    /// An error with context added; `Cause` takes that off again.
    Wrapped,
    Cause,
    /// A validation library's schema, by the expression that builds it.
    Schema(NodeRef),
    /// A part of the request being served, however the code came by it.
    Request(Part),
    /// The rest of the chain, for middleware to call.
    Next,
    /// What a rest parameter was given, to be spread again.
    Rest,
    /// A result, with the status that was set, whether an answer was sent, and any complaint.
    Ending,
    /// An HTTP response: status and body.
    Response,
    Closure(DeclRef),
    Param {
        function: DeclRef,
        index: u32,
    },
    This,
    Now,

    Field(Name),
    Index,
    Item(u32),
    /// Any one element of a collection.
    Element,
    Count,
    /// The receiver (`Null` if there is none), then the arguments.
    Call(Arc<Callee>),
    Arithmetic(BinaryOp),
    /// Conditions and values in turn, then the value when none holds.
    Choice,
    /// The second part, present whenever the first is: `optional.map(…)`.
    Mapped,
    /// A collection and a test of its `Element`: those that pass, or the first of them.
    Filtered,
    Found,
    /// A collection, and what each `Element` of it is turned into.
    Projected,
    /// A collection with one more element.
    Appended,
    /// A variable whose value is not followed. The parts are what went into it.
    Varying(NodeRef),
    /// Source that no other shape fits, with the values inside it.
    Quoted(NodeRef),

    /// The value of a call that may have returned an error instead. These three refer to an
    /// attempt of the function being run, and never leave it.
    Attempt(u32),
    Failed(u32),
    Caught(u32),
    /// That a call fails for a reason that was not traced, and the error that it then gives.
    Fails,
    Failure,

    Not,
    All,
    Any,
    Equal,
    /// `flipped` if the source has the larger side first.
    Less {
        flipped: bool,
    },
    In,
    IsSet,
    Truthy,
    Empty,
    /// A value and a class or variant.
    Is,
    /// A collection, and a condition that holds for some `Element` of it.
    Exists,
    /// A call of one of the project's predicates, then the condition that it stands for. The first
    /// is for the wording, the second for the fingerprint.
    Predicate,
    /// That a loop of attempts ran to its end.
    Exhausted,
    /// That a check whose body is out of reach turns the request away.
    Refuses,
    /// That input breaks its declared rules, or meets one of the `Objection`s among the parts.
    Invalid(Arc<Validation>),
    /// A condition and the error or message that it gives, with the file and line that state them.
    /// Any further parts are bare objections, for the calls that led there.
    Objection(FileId, u32),
}

/// With no checks and nothing malformed, the rules are not known.
#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Validation {
    pub checks: Vec<Check>,
    /// Whether the input may not be readable at all.
    pub is_malformed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Class {
    /// Its own name, then those of what it extends. A variant's second name is its enum's.
    /// Empty for an object literal.
    pub lineage: Vec<Name>,
    pub decl: Option<DeclRef>,
    /// The types in libraries' models that it is or extends.
    pub outside: Vec<TypeId>,
    pub is_error: bool,
}

impl Class {
    pub fn name(&self) -> &str {
        self.lineage.first().map_or("", |name| name)
    }
}

#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Callee {
    pub name: Name,
    /// Set for a function of the project, whose name may change without changing behaviour.
    pub decl: Option<DeclRef>,
}

const HOLDS_PARAM: u8 = 1;
const HOLDS_ATTEMPT: u8 = 2;
const HOLDS_UNFOLLOWED: u8 = 4;
const HOLDS_FAILURE: u8 = 8;
const HOLDS_PREDICATE: u8 = 16;

// The commonest terms are shared, though not between threads, which would fight over their counts.
thread_local! {
    static NULL: Term = Term::leaf(Op::Null);
    static BOOLS: [Term; 2] = [false, true].map(|value| Term::leaf(Op::Bool(value)));
}

impl std::ops::Deref for Term {
    type Target = Data;
    fn deref(&self) -> &Data {
        &self.0
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Term) -> bool {
        self.identity == other.identity
    }
}

impl Term {
    /// Builds a term as it is, without normalising.
    pub fn new(op: Op, parts: Vec<Term>) -> Term {
        Term::labelled(op, parts, Label::default())
    }

    pub fn leaf(op: Op) -> Term {
        Term::new(op, Vec::new())
    }

    pub fn labelled(op: Op, mut parts: Vec<Term>, label: Label) -> Term {
        let mut hasher = FxHasher::default();
        match op {
            Op::Less { .. } => Op::Less { flipped: false }.hash(&mut hasher),
            _ => op.hash(&mut hasher),
        }
        if op.is_unordered() {
            let sum = |sum: u64, part: &Term| sum.wrapping_add(part.identity);
            hasher.write_u64(parts.iter().fold(0, sum));
        } else {
            parts.iter().for_each(|part| hasher.write_u64(part.identity));
        }
        let mut size = parts.iter().fold(1, |size, part| size + part.size);
        while size > LARGEST && op.is_opaque() {
            let Some(largest) =
                parts.iter_mut().max_by_key(|part| part.size).filter(|part| part.size > 8)
            else {
                break;
            };
            size -= largest.size;
            *largest = largest.hollow();
            size += largest.size;
        }
        let holds = parts.iter().fold(op.holds(), |holds, part| holds | part.holds);
        let identity = mix(hasher.finish());
        let term = Term::shared((op, parts, label, identity, size, holds));
        if size > 4 * LARGEST { term.hollow() } else { term }
    }

    /// The same value with nothing known about it but its label.
    pub fn hollow(&self) -> Term {
        if let Op::Named(name) = &self.op {
            return Term::named(name.clone(), self.parts[0].hollow());
        }
        let op = Op::Global(self.label.name.clone().unwrap_or_else(|| "value".into()), None);
        Term::shared((op, Vec::new(), self.label.clone(), self.identity, 1, HOLDS_UNFOLLOWED))
    }

    /// The same value, equal to every other that stands for the one object of `class`.
    pub fn standing_for(&self, class: DeclRef) -> Term {
        let identity = Term::leaf(Op::Symbol(Name::default(), Some(class))).identity;
        let (op, parts, label) = (self.op.clone(), self.parts.clone(), self.label.clone());
        Term::shared((op, parts, label, identity, self.size, 0))
    }

    /// The same for equal terms.
    pub fn identity(&self) -> u64 {
        self.identity
    }

    /// The same for terms that are equal in their labels and the order of their parts too.
    pub fn spelling(&self) -> u64 {
        self.spelling
    }

    pub fn relabel(&self, change: impl FnOnce(&mut Label)) -> Term {
        let mut label = self.label.clone();
        change(&mut label);
        if label == self.label {
            return self.clone();
        }
        let Data { identity, size, holds, .. } = **self;
        Term::shared((self.op.clone(), self.parts.clone(), label, identity, size, holds))
    }

    pub fn null() -> Term {
        NULL.with(Term::clone)
    }

    pub fn bool(value: bool) -> Term {
        BOOLS.with(|both| both[usize::from(value)].clone())
    }

    pub fn number(value: f64) -> Term {
        Term::leaf(Op::Number(value.to_bits()))
    }

    pub fn text(value: impl Into<Name>) -> Term {
        Term::leaf(Op::Text(value.into()))
    }

    pub fn global(name: impl Into<Name>) -> Term {
        Term::leaf(Op::Global(name.into(), None))
    }

    pub fn named(name: impl Into<Name>, value: Term) -> Term {
        Term::new(Op::Named(name.into()), vec![value])
    }

    /// An error of a class that the project does not declare.
    pub fn error(class: &str, parts: Vec<Term>) -> Term {
        let class = Class { lineage: vec![class.into()], is_error: true, ..Class::default() };
        Term::new(Op::Record(Arc::new(class)), parts)
    }

    /// An object literal.
    pub fn object(parts: Vec<Term>) -> Term {
        Term::new(Op::Record(Arc::default()), parts)
    }

    pub fn response(status: Term, body: Term) -> Term {
        Term::new(Op::Response, vec![status, body])
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.op {
            Op::Bool(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self.op {
            Op::Number(bits) => Some(f64::from_bits(bits)),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&Name> {
        match &self.op {
            Op::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_status(&self) -> Option<u16> {
        self.as_number()
            .filter(|number| (100.0..600.0).contains(number))
            .map(|status| status as u16)
    }

    /// `POST`, for the test that the request's method is that.
    pub fn demanded_method(&self) -> Option<String> {
        let test = self
            .membership()
            .filter(|it| it.holds && it.subject.op == Op::Request(Part::Method))?;
        let [only] = &test.values[..] else { return None };
        only.as_text().map(|it| it.to_uppercase())
    }

    pub fn is_error_status(&self) -> bool {
        match self.op {
            Op::Choice => self.cases().all(Term::is_error_status),
            _ => self.as_status().is_some_and(|status| status >= 400),
        }
    }

    pub fn class(&self) -> Option<&Class> {
        match &self.op {
            Op::Record(class) => Some(class),
            Op::Sentinel(_) => self.parts[0].class(),
            _ => None,
        }
    }

    /// The value of a `Named` part.
    pub fn part_named(&self, wanted: &str) -> Option<&Term> {
        named_among(&self.parts, wanted)
    }

    /// Different constants are certainly different values.
    pub fn is_constant(&self) -> bool {
        use Op::*;
        matches!(
            self.op,
            Null | Bool(_) | Number(_) | Duration(_) | Text(_) | Symbol(..) | Sentinel(_)
        )
    }

    pub fn is_error(&self) -> bool {
        matches!(self.op, Op::Sentinel(_) | Op::Wrapped | Op::Failure | Op::Caught(_))
            || self.class().is_some_and(|class| class.is_error)
    }

    pub fn is_condition(&self) -> bool {
        use Op::*;
        matches!(
            self.op,
            Bool(_)
                | Not
                | All
                | Any
                | Equal
                | Less { .. }
                | In
                | IsSet
                | Truthy
                | Empty
                | Is
                | Exists
                | Predicate
                | Refuses
                | Exhausted
                | Invalid(_)
                | Failed(_)
                | Fails
        )
    }

    /// Whether this says that a call failed, or which error it gave.
    pub fn is_failure_test(&self) -> bool {
        let is_the_error = |subject: &Term| {
            let of = |term: &Term| {
                term.op == Op::Failure || term.op == Op::Cause && term.parts[0].op == Op::Failure
            };
            of(subject.root()) || matches!(subject.op, Op::Call(_)) && subject.parts.iter().any(of)
        };
        match self.op {
            Op::Fails => true,
            Op::Any => self.parts.iter().all(Term::is_failure_test),
            Op::Not | Op::All | Op::Exists | Op::Predicate => false,
            _ => self.holds_failure() && self.parts.first().is_some_and(is_the_error),
        }
    }

    pub fn holds_param(&self) -> bool {
        self.holds & HOLDS_PARAM != 0
    }

    pub fn holds_attempt(&self) -> bool {
        self.holds & HOLDS_ATTEMPT != 0
    }

    pub fn holds_unfollowed(&self) -> bool {
        self.holds & HOLDS_UNFOLLOWED != 0
    }

    pub fn holds_failure(&self) -> bool {
        self.holds & HOLDS_FAILURE != 0
    }

    pub fn holds_predicate(&self) -> bool {
        self.holds & HOLDS_PREDICATE != 0
    }

    /// The first answer that `test` gives for this term or one inside it.
    pub fn find<'t, T>(&'t self, test: &mut impl FnMut(&'t Term) -> Option<T>) -> Option<T> {
        test(self).or_else(|| self.parts.iter().find_map(|part| part.find(test)))
    }

    pub fn contains(&self, mut test: impl FnMut(&Term) -> bool) -> bool {
        self.find(&mut |term| test(term).then_some(())).is_some()
    }

    pub fn visit(&self, visit: &mut impl FnMut(&Term)) {
        visit(self);
        self.parts.iter().for_each(|part| part.visit(visit));
    }

    /// The start of a chain of fields, elements and calls.
    pub fn root(&self) -> &Term {
        match (&self.op, self.parts.first()) {
            (Op::Field(_) | Op::Index | Op::Item(_) | Op::Element | Op::Attempt(_), Some(base)) => {
                base.root()
            }
            (Op::Call(_), Some(receiver)) if receiver.op != Op::Null => receiver.root(),
            _ => self,
        }
    }
}

pub fn named_among<'t>(terms: &'t [Term], wanted: &str) -> Option<&'t Term> {
    terms.iter().find_map(|part| match &part.op {
        Op::Named(name) if name.eq_ignore_ascii_case(wanted) => Some(&part.parts[0]),
        _ => None,
    })
}

pub fn positional(terms: &[Term]) -> impl Iterator<Item = &Term> {
    terms.iter().filter(|term| !matches!(term.op, Op::Named(_)))
}

pub fn mix(mut value: u64) -> u64 {
    value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}

impl Op {
    pub fn is_unordered(&self) -> bool {
        matches!(
            self,
            Op::All | Op::Any | Op::Equal | Op::Arithmetic(BinaryOp::Add | BinaryOp::Multiply)
        )
    }

    fn is_opaque(&self) -> bool {
        matches!(
            self,
            Op::Call(_)
                | Op::Varying(_)
                | Op::Quoted(_)
                | Op::Record(_)
                | Op::Template
                | Op::Appended
        )
    }

    fn holds(&self) -> u8 {
        match self {
            Op::Param { .. } | Op::This | Op::Request(_) => HOLDS_PARAM,
            Op::Attempt(_) | Op::Failed(_) | Op::Caught(_) => HOLDS_ATTEMPT,
            Op::Varying(_) | Op::Quoted(_) => HOLDS_UNFOLLOWED,
            Op::Fails | Op::Failure => HOLDS_FAILURE,
            Op::Predicate => HOLDS_PREDICATE,
            _ => 0,
        }
    }
}
