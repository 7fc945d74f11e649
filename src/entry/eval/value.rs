//! The values that set-up code computes, and the heap that holds those which can change.

use crate::entry::path::{DEFAULT, HOLE, HOLE_END};
use crate::entry::rules::Rule;
use crate::entry::tree::RouterId;
use crate::ir::{LocalId, Name};
use crate::link::{DeclRef, ModuleId, NodeRef};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Constants and lists that double at every step stop growing here.
pub const MAX_TEXT: usize = 2048;
pub const MAX_LIST: usize = 4096;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Unknown,
    Null,
    Bool(bool),
    Number(Name),
    /// May hold the markers of `path`.
    Text(Name),
    Pattern(Name),
    List(usize),
    Object(usize),
    Function(Rc<Closure>),
    Class(DeclRef),
    Module(ModuleId),
    External(Name),
    Router(RouterId),
    /// A call or a member that is only worked out if someone needs it.
    Later(usize),
    /// A decorator that waits for its function.
    Pending(usize),
    /// A router's method that waits for its arguments.
    Bound(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Closure {
    pub decl: DeclRef,
    pub frame: Option<usize>,
    pub this: Value,
}

/// A value and the expression that it came from.
#[derive(Clone, Debug)]
pub struct Held {
    pub value: Value,
    pub site: NodeRef,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub held: Held,
}

#[derive(Default)]
pub struct Object {
    pub class: Option<DeclRef>,
    pub fields: Vec<(Name, Held)>,
    /// The call of its constructor, or its struct literal.
    pub made_at: Option<NodeRef>,
    /// The router that it extends or embeds.
    pub router: Option<RouterId>,
    /// Made by a struct literal, so that a missing field has its zero value.
    pub is_literal: bool,
    /// Has fields that we do not know of, from a spread.
    pub is_partial: bool,
    /// Was one of two possibilities, so that a name which holds it may also hold nothing.
    pub is_doubtful: bool,
    /// For a Flask app's `config`, what it was loaded from.
    pub sources: Option<Vec<Value>>,
}

#[derive(Clone)]
pub struct Later {
    pub site: NodeRef,
    pub work: Work,
    pub result: Option<Value>,
    /// Where the callee was written, if it came in through a parameter or a list.
    pub callee_site: Option<NodeRef>,
}

#[derive(Clone)]
pub enum Work {
    Call(Value, Rc<[Argument]>),
    Member(Value, Name),
}

/// A rule met with its arguments.
#[derive(Clone)]
pub struct Use<'p> {
    pub rule: Rule<'p>,
    /// The name of what is called.
    pub name: Name,
    pub router: Option<RouterId>,
    pub args: Vec<Argument>,
    /// The function or class under a decorator.
    pub decorated: Option<Held>,
}

/// A variable, and how many unknown conditions enclosed the place where it was bound.
#[derive(Clone)]
pub struct Slot {
    pub held: Held,
    pub doubt: u32,
}

pub struct Frame {
    pub decl: DeclRef,
    pub parent: Option<usize>,
    pub this: Value,
    pub locals: FxHashMap<LocalId, Slot>,
    pub result: Option<Value>,
}

#[derive(Default)]
pub struct Heap<'p> {
    pub lists: Vec<Vec<Held>>,
    pub objects: Vec<Object>,
    pub laters: Vec<Later>,
    pub pending: Vec<Use<'p>>,
    pub frames: Vec<Frame>,
}

impl Value {
    pub fn text(text: impl AsRef<str>) -> Value {
        let text = text.as_ref();
        if text.len() > MAX_TEXT { Value::Unknown } else { Value::Text(text.into()) }
    }

    pub fn function(decl: DeclRef, frame: Option<usize>, this: Value) -> Value {
        Value::Function(Rc::new(Closure { decl, frame, this }))
    }

    pub fn at(self, site: NodeRef) -> Held {
        Held { value: self, site }
    }

    /// The same value, known to be no more than a default.
    pub fn as_default(&self) -> Value {
        match self {
            Value::Text(text) if !text.contains(DEFAULT) => Value::text(format!("{text}{DEFAULT}")),
            Value::Null | Value::Bool(_) => Value::Unknown,
            other => other.clone(),
        }
    }

    /// Text without holes.
    pub fn plain(&self) -> Option<String> {
        match self {
            Value::Text(text) if !text.contains(HOLE) => Some(text.replace(DEFAULT, "")),
            _ => None,
        }
    }
}

pub fn hole(name: &str) -> String {
    format!("{HOLE}{name}{HOLE_END}")
}

impl Held {
    pub fn positional(self) -> Argument {
        Argument { name: None, held: self }
    }
}

pub fn positional(args: &[Argument]) -> impl DoubleEndedIterator<Item = &Held> {
    args.iter().filter(|arg| arg.name.is_none()).map(|arg| &arg.held)
}

impl Object {
    pub fn get(&self, name: &str) -> Option<&Held> {
        self.fields.iter().find(|(key, _)| key == name).map(|(_, held)| held)
    }

    pub fn set(&mut self, name: &Name, held: Held) {
        match self.fields.iter().position(|(key, _)| key == name) {
            Some(at) => self.fields[at].1 = held,
            None if self.fields.len() < MAX_LIST => self.fields.push((name.clone(), held)),
            None => {}
        }
    }
}

impl Heap<'_> {
    pub fn list(&mut self, mut items: Vec<Held>) -> Value {
        items.truncate(MAX_LIST);
        self.lists.push(items);
        Value::List(self.lists.len() - 1)
    }

    pub fn object(&mut self, object: Object) -> Value {
        self.objects.push(object);
        Value::Object(self.objects.len() - 1)
    }

    pub fn later(&mut self, site: NodeRef, work: Work, result: Option<Value>) -> Value {
        self.laters.push(Later { site, work, result, callee_site: None });
        Value::Later(self.laters.len() - 1)
    }

    /// The callee and the arguments of a call that was put off.
    pub fn call(&self, value: &Value) -> Option<(Value, Rc<[Argument]>)> {
        let Value::Later(later) = value else { return None };
        match &self.laters[*later].work {
            Work::Call(callee, args) => Some((callee.clone(), args.clone())),
            Work::Member(..) => None,
        }
    }

    /// The object and the name of a member that was put off.
    pub fn member(&self, value: &Value) -> Option<(Value, Name)> {
        let Value::Later(later) = value else { return None };
        match &self.laters[*later].work {
            Work::Member(object, name) => Some((object.clone(), name.clone())),
            Work::Call(..) => None,
        }
    }
}
