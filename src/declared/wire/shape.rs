//! The form of a value on the wire, in terms that are the same for every library.

use crate::declared::input::Field;
use crate::declared::rule::{Choice, Format, Rule};
use crate::ir::Name;
use crate::link::{DeclRef, FileId, Program};
use serde_json::Value as Json;
use std::sync::Arc;

/// With more alternatives than this, a value is as good as unknown.
const MOST_ALTERNATIVES: usize = 24;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    pub kind: Kind,
    pub is_nullable: bool,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Kind {
    /// Not known.
    #[default]
    Any,
    Null,
    Text,
    Integer,
    Number,
    Bool,
    File,
    List(Arc<Shape>),
    /// An object with any keys.
    Map(Arc<Shape>),
    Object(Arc<Vec<Property>>),
    Named(Arc<Named>),
    Either(Vec<Shape>),
}

/// A type of the project, with its type arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Named {
    pub decl: DeclRef,
    pub args: Vec<Shape>,
    pub coding: Coding,
}

/// How values are read or written. One type may look different under each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coding {
    pub is_input: bool,
    /// Set for what is not JSON: the struct tag that names the fields, such as `form`.
    pub tag: Option<Name>,
    /// The validation groups that are checked, if declared rules are checked at all.
    pub checked: Option<Vec<Name>>,
    /// Every field may be left out.
    pub is_partial: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Property {
    pub name: Name,
    /// What the code calls it.
    pub own_name: Name,
    pub shape: Shape,
    /// It must be given; in an output, it is always there.
    pub is_required: bool,
    pub default: Option<Json>,
    pub file: FileId,
    pub line: u32,
}

impl Coding {
    pub fn input() -> Coding {
        Coding { is_input: true, checked: Some(Vec::new()), ..Coding::default() }
    }

    pub fn tagged(tag: &str) -> Coding {
        Coding { tag: Some(tag.into()), ..Coding::input() }
    }
}

impl From<Kind> for Shape {
    fn from(kind: Kind) -> Shape {
        Shape { kind, ..Shape::default() }
    }
}

impl Shape {
    pub fn list(item: Shape) -> Shape {
        Kind::List(Arc::new(item)).into()
    }

    pub fn map(value: Shape) -> Shape {
        Kind::Map(Arc::new(value)).into()
    }

    /// Of two properties with one name, the later stands, in the place of the earlier.
    pub fn object(properties: impl IntoIterator<Item = Property>) -> Shape {
        let mut places = rustc_hash::FxHashMap::default();
        let mut all: Vec<Property> = Vec::new();
        for property in properties {
            match *places.entry(property.name.clone()).or_insert(all.len()) {
                at if at < all.len() => all[at] = property,
                _ => all.push(property),
            }
        }
        Kind::Object(Arc::new(all)).into()
    }

    pub(super) fn named(decl: DeclRef, args: Vec<Shape>, coding: &Coding) -> Shape {
        Kind::Named(Arc::new(Named { decl, args, coding: coding.clone() })).into()
    }

    pub(super) fn formatted(format: Format) -> Shape {
        Shape::from(Kind::Text).with(Rule::Is(format))
    }

    /// One of these values. They are numbers if `are_numbers` and all look like it.
    pub(super) fn one_of(choices: Vec<Choice>, are_numbers: bool) -> Shape {
        let is_integer = are_numbers && choices.iter().all(|it| it.value.parse::<i64>().is_ok());
        match () {
            _ if choices.is_empty() => Shape::default(),
            _ if is_integer => Shape::from(Kind::Integer).with(Rule::OneOf(choices)),
            _ => Shape::from(Kind::Text).with(Rule::OneOf(choices)),
        }
    }

    /// One of these. If any is unknown, so is the whole.
    pub fn either(alternatives: impl IntoIterator<Item = Shape>) -> Shape {
        let (mut all, mut is_nullable) = (Vec::<Shape>::new(), false);
        for alternative in alternatives {
            is_nullable |= alternative.is_nullable;
            let parts = match alternative.kind {
                Kind::Either(parts) => parts,
                _ => vec![Shape { is_nullable: false, ..alternative }],
            };
            for part in parts {
                if let Some(twin) = all.iter_mut().find(|it| it.differs_in_one_field(&part)) {
                    twin.admit_fields(&part);
                    continue;
                }
                let same = all.iter_mut().find(|it| it.kind == part.kind);
                match (&part.kind, same) {
                    (Kind::Any, _) => return Shape::default(),
                    (Kind::Null, _) => is_nullable = true,
                    (_, Some(same)) => same.widen(&part.rules),
                    (_, None) => all.push(part),
                }
                if all.len() > MOST_ALTERNATIVES {
                    return Shape::default();
                }
            }
        }
        match all.len() {
            0 if is_nullable => Kind::Null.into(),
            0 => Shape::default(),
            1 => Shape { is_nullable, ..all.remove(0) },
            _ => Shape { is_nullable, ..Kind::Either(all).into() },
        }
    }

    /// Whether two objects are the same, but for the shape of at most one field.
    fn differs_in_one_field(&self, other: &Shape) -> bool {
        let (own, others) = (self.properties(), other.properties());
        let mut pairs = own.iter().zip(others);
        !own.is_empty()
            && own.len() == others.len()
            && pairs.clone().filter(|(a, b)| a.shape != b.shape).count() <= 1
            && pairs.all(|(a, b)| a.name == b.name && a.is_required == b.is_required)
    }

    fn admit_fields(&mut self, other: &Shape) {
        let Kind::Object(own) = &mut self.kind else { return };
        for (own, other) in Arc::make_mut(own).iter_mut().zip(other.properties()) {
            if own.shape != other.shape {
                own.shape = Shape::either([own.shape.clone(), other.shape.clone()]);
            }
        }
    }

    /// Makes it admit a value of its own kind that meets `other` instead.
    fn widen(&mut self, other: &[Rule]) {
        match (&mut self.rules[..], other) {
            ([Rule::OneOf(own)], [Rule::OneOf(more)]) => {
                let new: Vec<Choice> =
                    more.iter().filter(|it| !own.contains(it)).cloned().collect();
                own.extend(new);
            }
            _ => self.rules.retain(|rule| other.contains(rule)),
        }
    }

    pub fn with(mut self, rule: Rule) -> Shape {
        self.add([rule]);
        self
    }

    /// A rule replaces one of its kind.
    pub fn add(&mut self, rules: impl IntoIterator<Item = Rule>) {
        for rule in rules.into_iter().filter(|rule| *rule != Rule::Required) {
            self.rules.retain(|old| matches!(old, Rule::Is(_)) || !old.is_same_kind(&rule));
            match (&self.kind, &rule) {
                (Kind::Number | Kind::Any, Rule::Is(Format::Integer)) => self.kind = Kind::Integer,
                (Kind::Any, Rule::Is(Format::Number)) => self.kind = Kind::Number,
                (Kind::Any, Rule::Is(Format::Boolean)) => self.kind = Kind::Bool,
                _ if self.rules.contains(&rule) => {}
                _ => self.rules.push(rule),
            }
        }
    }

    pub fn nullable(self) -> Shape {
        Shape { is_nullable: !matches!(self.kind, Kind::Any | Kind::Null), ..self }
    }

    pub fn properties(&self) -> &[Property] {
        match &self.kind {
            Kind::Object(properties) => properties,
            _ => &[],
        }
    }

    pub(super) fn change_properties(mut self, change: impl FnOnce(&mut Vec<Property>)) -> Shape {
        if let Kind::Object(properties) = &mut self.kind {
            change(Arc::make_mut(properties));
        }
        self
    }

    pub(super) fn partial(self) -> Shape {
        self.change_properties(|all| all.iter_mut().for_each(|it| it.is_required = false))
    }

    /// Whether it says more than that there is some value, list or object.
    pub fn is_telling(&self) -> bool {
        match &self.kind {
            Kind::Any => false,
            Kind::List(inner) | Kind::Map(inner) => inner.is_telling(),
            _ => true,
        }
    }

    /// Whether it is a single text, number or flag.
    pub fn is_scalar(&self) -> bool {
        match &self.kind {
            Kind::Either(parts) => parts.iter().all(Shape::is_scalar),
            kind => matches!(kind, Kind::Text | Kind::Integer | Kind::Number | Kind::Bool),
        }
    }

    pub fn holds_file(&self) -> bool {
        match &self.kind {
            Kind::List(item) => item.holds_file(),
            kind => *kind == Kind::File,
        }
    }
}

impl Property {
    pub fn new(name: &str, shape: Shape, file: FileId, line: u32) -> Property {
        let (name, own_name) = (name.into(), name.into());
        Property { name, own_name, shape, is_required: false, default: None, file, line }
    }

    pub(super) fn declared(program: &Program, decl: DeclRef, shape: Shape) -> Property {
        Property::new(&program[decl].name, shape, decl.file, program[decl].line)
    }

    pub fn required(self, is_required: bool) -> Property {
        Property { is_required, ..self }
    }

    /// Adds what a validating library demands of it.
    pub(super) fn demand(&mut self, field: &Field) {
        self.is_required |= field.is_required();
        self.shape.add(field.rules.iter().cloned());
        if let Kind::List(item) = &mut self.shape.kind {
            Arc::make_mut(item).add(field.each.iter().cloned());
        }
    }
}
