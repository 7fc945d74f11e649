//! The checks that a library makes on input before a handler sees it.

pub(super) mod bean;
mod chains;
mod check;
mod class_validator;
pub(super) mod go_tags;
mod json_schema;
mod ozzo;
pub(super) mod python;
mod rust_attributes;
mod schemas;
pub(super) mod serde_shape;

pub(super) use bean::entity_rules as bean_rules;
pub use check::Check;
pub(super) use python::django_model_rules;
pub use python::{model_of, validators_of_type};

use crate::declared::expr::Expr;
use crate::declared::fields::held_type;
use crate::declared::rule::Rule;
use crate::ir::{Language, Name};
use crate::link::{DeclRef, NodeRef, Program, Type};
pub(super) use chains::fields as chain_fields;
use check::checks;
pub(super) use check::{Field, Scalar};
pub(super) use schemas::whole_field as schema_field;

/// Objects inside one another whose fields are still listed.
const MAX_DEPTH: usize = 3;

/// How a library is asked to check a type.
#[derive(Clone, Debug, Default)]
pub struct Checking {
    /// Nothing is required: `partial=True`, `skipMissingProperties`.
    pub partial: bool,
    /// The validation groups, by simple name. None stands for the default group.
    pub groups: Vec<Name>,
    /// The only Go struct tag that is read; without one, any.
    pub tag: Option<Name>,
    /// Only what serde demands as it deserialises, and not what a validator adds.
    pub shape_only: bool,
}

/// A function of the project that the library calls while it validates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Validator {
    pub function: DeclRef,
    /// The fields whose value it is given. None stands for the whole object.
    pub fields: Vec<String>,
}

/// The checks of a request type: its annotations, tags or field objects, inherited ones too.
pub fn checks_of_type(program: &Program, class: DeclRef, how: &Checking) -> Vec<Check> {
    let mut fields = Walk { program, how, depth: 0 }.fields(class);
    if how.partial {
        fields.iter_mut().for_each(Field::make_all_optional);
    }
    checks(program, fields)
}

/// The checks of an expression that is, or names, a schema or a chain of validators.
pub fn checks_of_schema(program: &Program, schema: NodeRef) -> Vec<Check> {
    let schema = Expr { program, at: schema };
    let fields = match program[schema.at.file].source.language {
        Language::TypeScript => chains::fields(schema).unwrap_or_else(|| schemas::fields(schema)),
        Language::Go => ozzo::fields(schema),
        Language::Python | Language::Java | Language::Rust => Vec::new(),
    };
    checks(program, fields)
}

/// The checks that are written on one parameter.
pub fn checks_of_param(program: &Program, function: DeclRef, index: usize) -> Vec<Check> {
    checks(program, param_fields(program, function, index))
}

/// The fields of a type with their rules, and nothing of the types that they hold.
pub(super) fn own_fields(program: &Program, class: DeclRef, how: &Checking) -> Vec<Field> {
    Walk { program, how, depth: MAX_DEPTH - 1 }.fields(class)
}

pub(super) fn param_fields(program: &Program, function: DeclRef, index: usize) -> Vec<Field> {
    let Some(param) = program[function].params.get(index) else { return Vec::new() };
    let walk = Walk { program, how: &Checking::default(), depth: 0 };
    match program[function.file].source.language {
        Language::Python => Vec::from_iter(python::parameter(program, function, param)),
        Language::Java => vec![bean::parameter(walk, function, param)],
        Language::TypeScript => class_validator::piped_parameter(program, function, param),
        Language::Go | Language::Rust => Vec::new(),
    }
}

/// A descent through a type and the types that it holds.
#[derive(Clone, Copy)]
pub(super) struct Walk<'p> {
    program: &'p Program,
    how: &'p Checking,
    depth: usize,
}

impl Walk<'_> {
    fn fields(self, class: DeclRef) -> Vec<Field> {
        match self.program[class.file].source.language {
            _ if self.depth >= MAX_DEPTH => Vec::new(),
            Language::Rust if self.how.shape_only => serde_shape::fields(self, class),
            _ if self.how.shape_only => Vec::new(),
            Language::TypeScript => class_validator::fields(self, class),
            Language::Java => bean::fields(self, class),
            Language::Go => go_tags::fields(self, class),
            Language::Rust => rust_attributes::fields(self, class),
            Language::Python => python::fields(self, class),
        }
    }

    fn inner_fields(self, class: DeclRef) -> Vec<Field> {
        Walk { depth: self.depth + 1, ..self }.fields(class)
    }

    /// Gives `field` the fields of the project's type that `ty` is or holds.
    fn descend(self, field: &mut Field, ty: &Type) {
        if let Some((class, is_list)) = held_type(ty) {
            (field.inner, field.is_list) = (self.inner_fields(class), is_list);
            field.is_nullable = matches!(ty, Type::Optional(_));
        }
    }
}
