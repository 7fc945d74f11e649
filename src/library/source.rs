//! Where a row finds a value: `arg 0`, `self.status`, `404`.

use crate::ir::Name;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(try_from = "toml::Value")]
pub struct Source {
    pub start: Start,
    /// Fields and items to go on through.
    pub path: Vec<Key>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Start {
    Number(f64),
    Bool(bool),
    Text(Name),
    Arg(Key),
    /// All the arguments from this place on.
    Args(usize),
    Receiver,
    Request,
    Pending,
    /// The status that the called name spells.
    Name,
    Declared,
    Route(Key),
    Step(Key),
    Forwarded,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Key {
    At(usize),
    Last,
    Named(Name),
}

impl Key {
    fn new(text: &str) -> Key {
        match text.parse() {
            Ok(position) => Key::At(position),
            Err(_) if text == "last" => Key::Last,
            Err(_) => Key::Named(text.into()),
        }
    }
}

impl Source {
    pub const fn of(start: Start) -> Source {
        Source { start, path: Vec::new() }
    }

    pub fn parse(text: &str) -> Result<Source, String> {
        if let Some(literal) = text.strip_prefix('\'') {
            return Ok(Source::of(Start::Text(literal.into())));
        }
        let mut parts = text.split('.');
        let words: Vec<&str> = parts.next().unwrap_or_default().split(' ').collect();
        let start = match words[..] {
            ["arg", key] => Start::Arg(Key::new(key)),
            ["args"] => Start::Args(0),
            ["args", first] if let Ok(first) = first.parse() => Start::Args(first),
            ["route", key] => Start::Route(Key::new(key)),
            ["step", key] => Start::Step(Key::new(key)),
            ["self"] => Start::Receiver,
            ["request"] => Start::Request,
            ["pending"] => Start::Pending,
            ["name"] => Start::Name,
            ["declared"] => Start::Declared,
            ["forwarded"] => Start::Forwarded,
            _ => {
                return Err(format!(
                    "unknown source `{text}`, expected a number, `'text`, `arg \
                     KEY`, `args`, `route KEY`, `step KEY`, `self`, `request`, \
                     `pending`, `name`, `declared` or `forwarded`"
                ));
            }
        };
        Ok(Source { start, path: parts.map(Key::new).collect() })
    }
}

impl TryFrom<toml::Value> for Source {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Source, String> {
        match value {
            toml::Value::Integer(number) => Ok(Source::of(Start::Number(number as f64))),
            toml::Value::Boolean(flag) => Ok(Source::of(Start::Bool(flag))),
            toml::Value::String(text) => Source::parse(&text),
            other => Err(format!("a source cannot be of type {}", other.type_str())),
        }
    }
}
