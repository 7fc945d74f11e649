//! Works out conditions for one state of a field, through predicates, conversions and tables.

use super::field::Field;
use super::spelling::{converted, state_of};
use crate::declared::State;
use crate::ir::Name;
use crate::link::DeclRef;
use crate::summary::run::with_arguments;
use crate::summary::world::{TOP_LEVEL, World};
use crate::term::{Op, Term};

/// How many functions and variables, one inside another, are looked into.
const DEEPEST: u8 = 4;

#[derive(Clone)]
enum Value {
    Unknown,
    Null,
    Bool(bool),
    /// A place among the field's states.
    State(usize),
    /// A constant that is none of them.
    Other(State),
    List(Vec<Value>),
    Map(Vec<(Value, Value)>),
}

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    world: &'a World<'a>,
    field: &'a Field,
    /// The terms that are supposed to be states, each with its state.
    supposed: &'a [(&'a Term, usize)],
    /// What else is known to hold.
    facts: &'a [&'a Term],
    depth: u8,
}

impl<'a> Trial<'a> {
    pub fn new(
        world: &'a World,
        field: &'a Field,
        supposed: &'a [(&'a Term, usize)],
        facts: &'a [&'a Term],
    ) -> Self {
        Trial { world, field, supposed, facts, depth: 0 }
    }

    /// `None` if the condition depends on something else.
    pub fn holds(&self, condition: &Term) -> Option<bool> {
        let stated = self.facts.iter().map(|it| it.literal()).find(|(test, _)| *test == condition);
        let is_denied = || condition.op == Op::All && self.facts.contains(&&condition.not());
        let stated = stated.map(|(_, holds)| holds).or_else(|| is_denied().then_some(false));
        stated.or_else(|| self.worked_out(condition))
    }

    fn worked_out(&self, condition: &Term) -> Option<bool> {
        let value = |at: usize| self.value(&condition.parts[at]);
        let each = || condition.parts.iter().map(|it| self.holds(it));
        match condition.op {
            Op::Bool(value) => Some(value),
            Op::Not => self.holds(&condition.parts[0]).map(|it| !it),
            Op::Any => any(each()),
            Op::All => all(each()),
            Op::Predicate => self.holds(&condition.parts[1]),
            Op::Equal | Op::Is => are_equal(&value(0), &value(1)),
            Op::In => contains(&value(1), &value(0)),
            Op::Less { .. } => Some(self.number(&value(0))? < self.number(&value(1))?),
            Op::Exists => self.holds_for_some(&condition.parts[0], &condition.parts[1]),
            Op::IsSet => match value(0) {
                Value::Unknown => None,
                known => Some(!matches!(known, Value::Null)),
            },
            Op::Empty => match value(0) {
                Value::List(items) => Some(items.is_empty()),
                Value::State(_) => Some(false),
                _ => None,
            },
            Op::Truthy => self.is_true(&value(0)),
            _ if condition.is_condition() => None,
            _ => self.is_true(&self.value(condition)),
        }
    }

    fn is_true(&self, value: &Value) -> Option<bool> {
        match value {
            Value::Bool(value) => Some(*value),
            Value::Null => Some(false),
            Value::State(_) => Some(self.number(value) != Some(0.0)),
            Value::List(items) if !items.is_empty() => Some(true),
            Value::Map(entries) if !entries.is_empty() => Some(true),
            _ => None,
        }
    }

    fn holds_for_some(&self, collection: &Term, test: &Term) -> Option<bool> {
        let Value::List(items) = self.value(collection) else { return None };
        let element = collection.element();
        any(items.iter().map(|item| {
            let Value::State(at) = item else { return None };
            let supposed = [self.supposed, &[(&element, *at)]].concat();
            Trial { supposed: &supposed, ..*self }.holds(test)
        }))
    }

    fn number(&self, value: &Value) -> Option<f64> {
        match value {
            Value::State(at) => self.field.states[*at].number(),
            Value::Other(constant) => constant.number(),
            _ => None,
        }
    }

    fn constant(&self, state: State) -> Value {
        self.field.place_of(&state).map_or(Value::Other(state), Value::State)
    }

    fn value(&self, term: &Term) -> Value {
        if let Some((_, state)) = self.supposed.iter().find(|(it, _)| *it == term) {
            return Value::State(*state);
        }
        if let Some(state) = state_of(self.world, term) {
            return self.constant(state);
        }
        if let Some(Value::State(at)) = converted(self.world, term).map(|it| self.value(it)) {
            return Value::State(at);
        }
        let known = match &term.op {
            Op::Null => Some(Value::Null),
            _ if term.is_condition() => self.holds(term).map(Value::Bool),
            Op::Choice => self.chosen(term),
            Op::List | Op::Tuple => Some(self.list(&term.parts)),
            Op::Record(class) if class.decl.is_none() => Some(self.record(term)),
            Op::Index => self.entry(&term.parts),
            Op::Field(name) => {
                entry(self.value(&term.parts[0]), &self.constant(State::named(name.clone())))
            }
            Op::Global(_, Some(variable)) if !self.world.assigned.contains(variable) => {
                self.result_of(*variable, Term::clone)
            }
            Op::Call(callee) => match callee.decl {
                Some(function) => self.call(function, term),
                None => self.outside_call(&callee.name, term),
            },
            _ => None,
        };
        known.unwrap_or(Value::Unknown)
    }

    fn chosen(&self, choice: &Term) -> Option<Value> {
        for case in choice.parts.chunks(2) {
            if case.len() == 1 || self.holds(&case[0])? {
                return case.last().map(|it| self.value(it));
            }
        }
        None
    }

    fn list(&self, items: &[Term]) -> Value {
        Value::List(items.iter().map(|it| self.value(it)).collect())
    }

    /// A literal map, or a set that is made of a list.
    fn record(&self, record: &Term) -> Value {
        let entry = |part: &Term| match &part.op {
            Op::Named(key) => {
                (self.constant(State::named(key.clone())), self.value(&part.parts[0]))
            }
            _ => (Value::Unknown, Value::Unknown),
        };
        match &record.parts[..] {
            [only] if only.op == Op::List => self.value(only),
            parts => Value::Map(parts.iter().map(entry).collect()),
        }
    }

    /// `parts` are a map, a key, and perhaps what stands for a missing entry.
    fn entry(&self, parts: &[Term]) -> Option<Value> {
        let map = self.value(parts.first()?);
        // A map that starts empty is filled where we do not look.
        if matches!(&map, Value::Map(entries) if entries.is_empty()) && parts[0].op != Op::Index {
            return None;
        }
        match entry(map, &self.value(parts.get(1)?))? {
            Value::Null => Some(parts.get(2).map_or(Value::Null, |it| self.value(it))),
            found => Some(found),
        }
    }

    fn result_of(&self, decl: DeclRef, bind: impl Fn(&Term) -> Term) -> Option<Value> {
        let summary = self.world.summary_below(decl, TOP_LEVEL).filter(|_| self.depth < DEEPEST)?;
        Some(Trial { depth: self.depth + 1, ..*self }.value(&bind(summary.value.as_ref()?)))
    }

    fn call(&self, function: DeclRef, call: &Term) -> Option<Value> {
        let is_supposed = |part: &Term| {
            self.supposed.iter().any(|(it, _)| *it == part || it.parts.first() == Some(part))
        };
        let program = self.world.program;
        if !call.contains(is_supposed) || !program.implementations(function).is_empty() {
            return None;
        }
        self.result_of(function, |value| with_arguments(program, function, call, value))
    }

    /// The standard ways to make and to read sets and maps.
    fn outside_call(&self, name: &Name, call: &Term) -> Option<Value> {
        let (receiver, args) = call.parts.split_first()?;
        let is_of_map = matches!(&receiver.op, Op::Global(owner, _) if owner.ends_with("Map"));
        let pair = |pair: &[Term]| Some((self.value(pair.first()?), self.value(pair.get(1)?)));
        match name.as_str() {
            "get" | "getOrDefault" => self.entry(&call.parts),
            "of" if is_of_map => args.chunks(2).map(pair).collect::<Option<_>>().map(Value::Map),
            "ofEntries" => args
                .iter()
                .map(|it| pair(it.parts.get(1..)?))
                .collect::<Option<_>>()
                .map(Value::Map),
            "of" | "asList" | "singleton" | "singletonList" => Some(self.list(args)),
            "emptyList" | "emptySet" | "noneOf" => Some(Value::List(Vec::new())),
            "set" | "frozenset" | "Set" if args.is_empty() => Some(Value::List(Vec::new())),
            _ => None,
        }
    }
}

/// `Null` if there is no such entry.
fn entry(map: Value, key: &Value) -> Option<Value> {
    let entries = match map {
        Value::Map(entries) => entries,
        Value::Null => Vec::new(),
        _ => return None,
    };
    let found = entries.iter().find(|(own, _)| are_equal(own, key) == Some(true));
    let is_missing = || entries.iter().all(|(own, _)| are_equal(own, key) == Some(false));
    found.map(|(_, value)| value.clone()).or_else(|| is_missing().then_some(Value::Null))
}

fn are_equal(first: &Value, second: &Value) -> Option<bool> {
    match (first, second) {
        (Value::State(first), Value::State(second)) => Some(first == second),
        (Value::Other(first), Value::Other(second)) => Some(first.is(second)),
        (Value::Bool(first), Value::Bool(second)) => Some(first == second),
        (Value::State(_), Value::Null) | (Value::Null, Value::State(_)) => Some(false),
        (Value::List(first), Value::List(second)) if first.len() == second.len() => {
            all(first.iter().zip(second).map(|(a, b)| are_equal(a, b)))
        }
        _ => None,
    }
}

fn contains(collection: &Value, wanted: &Value) -> Option<bool> {
    match collection {
        Value::List(items) => any(items.iter().map(|it| are_equal(it, wanted))),
        Value::Map(entries) if !entries.is_empty() => {
            any(entries.iter().map(|(key, _)| are_equal(key, wanted)))
        }
        Value::Null => Some(false),
        _ => None,
    }
}

fn any(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut so_far = Some(false);
    for answer in answers {
        match answer {
            Some(true) => return answer,
            Some(false) => {}
            None => so_far = None,
        }
    }
    so_far
}

fn all(answers: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    any(answers.map(|it| it.map(|it| !it))).map(|it| !it)
}
