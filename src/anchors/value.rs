//! What a test does and claims, and the little that is tracked of the values in between.

use super::routes::HOLE;
use super::sent::Sent;
use crate::ir::Name;
use crate::link::DeclRef;
use std::rc::Rc;

/// Longer texts are bodies and fixtures, not paths or messages.
const LONGEST_TEXT: usize = 400;

/// One thing that a test makes the program do, with what it then asserts about it.
pub struct Action {
    pub subject: Subject,
    pub claims: Vec<Claim>,
    pub sent: Sent,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// A request, with the position of its route among the entries if that is known.
    Request(Option<usize>),
    /// A direct call of a route's handler.
    Handler(DeclRef),
    Function(DeclRef),
}

#[derive(Clone, PartialEq)]
pub enum Claim {
    Status(u16),
    /// It fails with this class, variant or sentinel.
    Error(Name),
    /// The outcome holds this text.
    Says(Rc<str>),
    Fails,
    Succeeds,
}

/// Each with the action that it is about.
pub type Claims = Vec<(Option<usize>, Claim)>;

#[derive(Clone, Default)]
pub struct Value {
    /// The action that it came out of.
    pub action: Option<usize>,
    /// With a `HOLE` for each part that is unknown.
    pub text: Option<Rc<str>>,
    /// A number or constant that can be an HTTP status.
    pub code: Option<u16>,
    /// The name of the error class, variant or sentinel that it is.
    pub error: Option<Name>,
    /// What has been said so far of a request that is being built.
    pub method: Option<&'static str>,
    pub url: Option<Rc<str>>,
    /// It is a response's status.
    pub is_status: bool,
    pub is_null: bool,
    /// It is inside `expect(…)` or `assertThat(…)`, so its methods assert.
    pub is_expected: bool,
    /// For a condition, what follows if it is true and if it is false.
    pub implies: Option<Box<[Claims; 2]>>,
    /// The texts inside a list or an object.
    pub texts: Vec<Rc<str>>,
    /// It is an object whose every key is among those.
    pub is_whole: bool,
}

impl Value {
    pub fn text(text: impl AsRef<str> + Into<Rc<str>>) -> Value {
        let is_short = text.as_ref().len() <= LONGEST_TEXT;
        Value { text: is_short.then(|| text.into()), ..Value::default() }
    }

    pub fn of(action: Option<usize>) -> Value {
        Value { action, ..Value::default() }
    }

    pub fn implying(action: Option<usize>, implies: [Claims; 2]) -> Value {
        let says_something = implies.iter().any(|claims| !claims.is_empty());
        Value { implies: says_something.then(|| Box::new(implies)), ..Value::of(action) }
    }

    /// What follows if this condition comes out as `outcome`.
    pub fn implied(&self, outcome: bool) -> &[(Option<usize>, Claim)] {
        self.implies.as_ref().map_or(&[], |both| &both[usize::from(!outcome)])
    }

    /// As it reads inside a text.
    pub fn shown(&self) -> String {
        self.text.as_deref().map_or_else(|| HOLE.to_string(), str::to_owned)
    }
}

/// Fills `%s`, `%d`, `{}` and `{name}` in order.
pub fn formatted(format: &str, args: &[Value]) -> Value {
    let (mut text, mut rest, mut args) = (String::new(), format, args.iter());
    while let Some(start) = rest.find(['%', '{']) {
        let is_end = |c: char| {
            if rest[start..].starts_with('%') { c.is_ascii_alphabetic() } else { c == '}' }
        };
        let Some(length) = rest[start..].find(is_end) else { break };
        text += &rest[..start];
        text += &args.next().map_or_else(|| HOLE.to_string(), Value::shown);
        rest = &rest[start + length + 1..];
    }
    Value::text(text + rest)
}
