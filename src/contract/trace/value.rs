//! What the tracer knows of a value.

use crate::contract::inputs::Address;
use crate::declared::wire::Shape;
use crate::ir::{LocalId, Name, TypeRef};
use crate::library::TypeId;
use crate::link::{DeclRef, NodeRef};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

const MOST_ALTERNATIVES: usize = 64;

#[derive(Clone, Default)]
pub enum Value<'w> {
    #[default]
    Unknown,
    Null,
    Bool(bool),
    Number(f64),
    Text(Name),
    /// Known by the inferred type of this expression.
    Typed(NodeRef),
    /// Known by a type as it is written in a scope.
    Written(DeclRef, &'w TypeRef),
    Shaped(Shape),
    /// An object of a library, such as the request.
    Outside(TypeId),
    /// Something that the caller sent, perhaps with its type in a library.
    Input(Rc<Address>, Option<TypeId>),
    Response(Rc<Response<'w>>),
    /// An error that is returned.
    Failure,
    Object(Rc<Object<'w>>),
    List(Rc<RefCell<Vec<Value<'w>>>>),
    Class(DeclRef),
    /// With the frame that a closure was made in.
    Function(DeclRef, Option<Rc<Frame<'w>>>),
    /// A function that gives this, whatever it is called with.
    Handler(Rc<Value<'w>>),
    /// A call that is followed only if its result turns out to be sent.
    Later(Rc<Invocation<'w>>),
    Either(Rc<[Value<'w>]>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    /// Nothing has set it.
    Usual,
    Known(u16),
    Unknown,
}

#[derive(Clone)]
pub struct Response<'w> {
    pub status: Status,
    pub body: Value<'w>,
    pub outside: Option<TypeId>,
}

#[derive(Clone)]
pub struct Entry<'w> {
    /// None for what is spread into the object.
    pub key: Option<Name>,
    pub value: Value<'w>,
    pub at: NodeRef,
    /// It was there from the start.
    pub is_sure: bool,
}

#[derive(Default)]
pub struct Object<'w> {
    pub class: Option<DeclRef>,
    /// What made it, if it has a class.
    pub made_at: Option<NodeRef>,
    pub entries: RefCell<Vec<Entry<'w>>>,
    pub removed: RefCell<Vec<Name>>,
}

#[derive(Clone)]
pub struct Frame<'w> {
    pub function: DeclRef,
    pub this: Value<'w>,
    /// Shared with the closures that are made in it.
    pub locals: Rc<RefCell<FxHashMap<LocalId, Value<'w>>>>,
}

#[derive(Clone, Default)]
pub struct Arguments<'w> {
    pub positional: Vec<Value<'w>>,
    pub named: Vec<(Name, Value<'w>)>,
}

pub struct Invocation<'w> {
    pub function: DeclRef,
    pub this: Value<'w>,
    pub args: Arguments<'w>,
    pub at: NodeRef,
}

impl<'w> Frame<'w> {
    pub fn new(function: DeclRef, this: Value<'w>) -> Self {
        Frame { function, this, locals: Rc::default() }
    }
}

impl<'w> Arguments<'w> {
    pub fn of(positional: Vec<Value<'w>>) -> Self {
        Arguments { positional, named: Vec::new() }
    }

    pub fn all(&self) -> impl Iterator<Item = &Value<'w>> {
        self.positional.iter().chain(self.named.iter().map(|(_, value)| value))
    }

    pub fn at(&self, position: usize) -> Value<'w> {
        self.positional.get(position).cloned().unwrap_or_default()
    }

    /// A keyword argument, or a property of an object that is an argument.
    pub fn named(&self, name: &str) -> Option<Value<'w>> {
        let own = self.named.iter().find(|(own, _)| own == name).map(|(_, value)| value.clone());
        own.or_else(|| match self.positional.last() {
            Some(Value::Object(options))
                if options.class.is_none() && self.positional.len() > 1 =>
            {
                options.get(name)
            }
            _ => None,
        })
    }
}

impl<'w> Object<'w> {
    pub fn get(&self, name: &str) -> Option<Value<'w>> {
        let entries = self.entries.borrow();
        entries.iter().rfind(|it| it.key.as_deref() == Some(name)).map(|it| it.value.clone())
    }

    pub fn set(&self, key: Option<Name>, value: Value<'w>, at: NodeRef, is_sure: bool) {
        self.entries.borrow_mut().push(Entry { key, value, at, is_sure });
    }
}

impl<'w> Value<'w> {
    pub fn input(address: Address) -> Self {
        Value::Input(Rc::new(address), None)
    }

    pub fn list(items: Vec<Value<'w>>) -> Self {
        Value::List(Rc::new(RefCell::new(items)))
    }

    pub fn object(entries: impl IntoIterator<Item = (Name, Value<'w>)>, at: NodeRef) -> Self {
        let object = Object::default();
        entries.into_iter().for_each(|(key, value)| object.set(Some(key), value, at, true));
        Value::Object(Rc::new(object))
    }

    pub fn response(status: Status, body: Value<'w>, outside: Option<TypeId>) -> Self {
        Value::Response(Rc::new(Response { status, body, outside }))
    }

    pub fn either(values: impl IntoIterator<Item = Value<'w>>) -> Self {
        let mut all: Vec<Value<'w>> = Vec::new();
        for value in values {
            for case in value.cases() {
                if all.len() < MOST_ALTERNATIVES && !all.iter().any(|it| it.is(case)) {
                    all.push(case.clone());
                }
            }
        }
        if all.len() > 1 { Value::Either(all.into()) } else { all.pop().unwrap_or_default() }
    }

    pub fn cases(&self) -> &[Value<'w>] {
        match self {
            Value::Either(cases) => cases,
            _ => std::slice::from_ref(self),
        }
    }

    /// Whether the two are certainly the same.
    pub fn is(&self, other: &Value<'w>) -> bool {
        use Value::*;
        match (self, other) {
            (Null, Null) | (Failure, Failure) => true,
            (Bool(a), Bool(b)) => a == b,
            (Number(a), Number(b)) => a == b,
            (Text(a), Text(b)) => a == b,
            (Class(a), Class(b)) => a == b,
            (Outside(a), Outside(b)) => a == b,
            (Input(a, _), Input(b, _)) => a == b,
            (Object(a), Object(b)) => Rc::ptr_eq(a, b),
            (List(a), List(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self, Value::Null | Value::Bool(_) | Value::Number(_) | Value::Text(_))
    }

    /// Whether nothing is known of it but a type.
    pub fn is_opaque(&self) -> bool {
        matches!(self, Value::Unknown | Value::Typed(_) | Value::Written(..) | Value::Later(_))
    }

    pub fn truth(&self) -> Option<bool> {
        match self {
            Value::Null => Some(false),
            Value::Bool(flag) => Some(*flag),
            Value::Text(text) => Some(!text.is_empty()),
            Value::Number(number) => Some(*number != 0.0),
            Value::Class(_) | Value::Function(..) => Some(true),
            Value::Object(object) => object
                .entries
                .borrow()
                .iter()
                .any(|it| it.is_sure && it.key.is_some())
                .then_some(true),
            _ => None,
        }
    }

    pub fn text(&self) -> Option<&Name> {
        match self {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn literal(&self) -> Option<serde_json::Value> {
        match self {
            Value::Bool(flag) => Some((*flag).into()),
            Value::Number(number) => Some(crate::declared::wire::number(*number)),
            Value::Text(text) if !text.is_empty() => Some(text.as_str().into()),
            _ => None,
        }
    }

    /// The first part of the request that it may be.
    pub fn address(&self) -> Option<&Address> {
        self.cases().iter().find_map(|case| match case {
            Value::Input(address, _) => Some(&**address),
            _ => None,
        })
    }

    pub fn status(&self) -> Status {
        let known = |case: &Value<'w>| match case {
            Value::Number(number) if (100.0..600.0).contains(number) => Some(*number as u16),
            _ => None,
        };
        match self.cases().iter().map(known).collect::<Option<Vec<u16>>>().as_deref() {
            Some([only]) => Status::Known(*only),
            Some(all) if all.iter().all(|it| *it < 300) => Status::Usual,
            // Any of them stands for all: it is no success.
            Some(all) if all.iter().all(|it| *it >= 300) => Status::Known(all[0]),
            _ => Status::Unknown,
        }
    }
}
