//! What a value of a declared type or schema looks like on the wire.
//!
//! A project's type is first only [`Named`]; [`Wire::expand`] gives its fields one level at a time,
//! so a recursive type ends wherever its reader stops.

mod filters;
mod forms;
mod generated;
mod go;
mod jackson;
mod outside;
mod parameters;
mod pydantic;
mod restful;
mod schemas;
mod serde;
mod settings;
mod shape;
mod types;
mod typescript;

pub use parameters::{Binding, Signature, parsed};
pub use schemas::place_named;
pub use settings::Settings;
pub use shape::*;

use super::expr::Expr;
use super::input::{self, Checking, Field};
use crate::ir::{DeclKind, Language, Name, NodeKind, TypeRef};
use crate::link::{DeclRef, NodeRef, Program, Type};
use serde_json::Value as Json;
use types::Reader;

#[derive(Clone, Copy)]
pub struct Wire<'p> {
    pub program: &'p Program,
    pub settings: &'p Settings,
}

impl<'p> Wire<'p> {
    fn reader<'r>(self, coding: &'r Coding) -> Reader<'r>
    where
        'p: 'r,
    {
        Reader { wire: self, program: self.program, coding, bound: &[], depth: 0 }
    }

    /// A type as it is written inside `scope`. That tells more than its resolved form does.
    pub fn written(self, scope: DeclRef, ty: &TypeRef, coding: &Coding) -> Shape {
        self.reader(coding).written(scope, ty)
    }

    pub fn inferred(self, language: Language, ty: &Type, coding: &Coding) -> Shape {
        self.reader(coding).inferred(language, ty)
    }

    pub fn class(self, class: DeclRef, coding: &Coding) -> Shape {
        Shape::named(class, Vec::new(), coding)
    }

    /// The type that an expression names, or the schema that it builds.
    pub fn described_by(self, node: NodeRef, coding: &Coding) -> Shape {
        self.reader(coding).expression(Expr { program: self.program, at: node })
    }

    /// Whether a library reads or writes data through this class: a form, a serializer, a model.
    pub fn is_schema_class(self, class: DeclRef) -> bool {
        self.program[class.file].source.language == Language::Python
            && input::python::library_of(self.program, class).is_some()
    }

    /// Whether its library reads it from a form rather than from JSON.
    pub fn is_form_class(self, class: DeclRef) -> bool {
        self.is_schema_class(class) && forms::is_html_form(self.program, class)
    }

    /// What a named type is made of. The types of its fields are only named in turn.
    pub fn expand(self, named: &Named) -> Shape {
        self.reader(&named.coding).expanded(named)
    }

    /// The shape itself, past the names of types.
    pub fn opened(self, shape: &Shape) -> Shape {
        self.reader(&Coding::default()).opened(shape.clone())
    }
}

/// What a validating library demands of the fields of `class`, if it is asked.
fn demands(reader: Reader<'_>, class: DeclRef) -> Vec<Field> {
    let Some(groups) = reader.coding.checked.as_ref() else { return Vec::new() };
    let how = Checking { groups: groups.clone(), ..Checking::default() };
    input::own_fields(reader.program, class, &how)
}

/// The value of a constant expression.
fn literal(value: Expr<'_>) -> Option<Json> {
    let value = value.value();
    Some(match value.kind() {
        NodeKind::Bool(flag) => Json::Bool(*flag),
        NodeKind::Text(text) => Json::from(text.as_str()),
        NodeKind::List(items) if items.is_empty() => Json::Array(Vec::new()),
        _ => number(value.number()?),
    })
}

/// Without a fraction where it has none.
pub fn number(value: f64) -> Json {
    let whole = value as i64;
    if whole as f64 == value { whole.into() } else { value.into() }
}

/// A name in code as a naming strategy spells it: `camel`, `pascal`, `snake`, `kebab` and so on.
fn respelled(name: &str, strategy: &str) -> Name {
    let strategy = super::rule::plain_key(strategy);
    let has = |word: &str| strategy.contains(word);
    // Libraries start a word only at a capital or an underscore, never at a digit.
    let mut snake = String::new();
    let mut is_inside = false;
    for letter in name.chars() {
        snake.extend((letter.is_uppercase() && is_inside).then_some('_'));
        is_inside = !letter.is_uppercase() && letter != '_';
        snake.extend(letter.to_lowercase());
    }
    let pascal = || name.split('_').map(crate::words::capitalize).collect::<String>();
    match () {
        _ if has("snake") && (has("upper") || has("screaming")) => snake.to_uppercase(),
        _ if has("snake") || has("underscore") => snake,
        _ if has("kebab") || has("dash") => snake.replace('_', "-"),
        _ if has("dotcase") => snake.replace('_', "."),
        _ if has("pascal") || has("uppercamel") => pascal(),
        _ if has("camel") => {
            let pascal = pascal();
            let first = pascal.chars().take(1).flat_map(char::to_lowercase);
            first.chain(pascal.chars().skip(1)).collect()
        }
        _ if has("lowercase") => name.to_lowercase(),
        _ => name.to_owned(),
    }
    .into()
}
