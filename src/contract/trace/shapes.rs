//! What a value looks like when it is sent.

use super::Tracer;
use super::value::{Object, Value};
use crate::declared::wire::{Coding, Kind, Property, Shape};
use crate::ir::{DeclKind, Language, NodeKind};
use crate::link::{DeclRef, Meaning, NodeRef};

/// Values inside one another whose shapes are worked out.
const MAX_DEPTH: usize = 8;

impl<'w> Tracer<'w> {
    pub(super) fn shape_of(&mut self, value: &Value<'w>) -> Shape {
        self.shape_within(value, MAX_DEPTH)
    }

    /// Whether a type alone says what a value looks like.
    pub(super) fn has_shape(&self, value: &Value<'w>) -> bool {
        self.declared_shape(value, &Coding::default()).is_telling()
    }

    /// What input must look like to be read into `target`, or to be checked by it.
    pub(super) fn input_shape(&mut self, target: &Value<'w>, coding: &Coding) -> Shape {
        let wire = self.route.wire;
        match target {
            Value::Class(class) => wire.class(*class, coding),
            Value::Object(object) => {
                let inferred = object
                    .made_at
                    .filter(|_| !self.is_script())
                    .map(|at| self.shape_at(at, coding));
                let one = inferred
                    .filter(Shape::is_telling)
                    .or(object.class.map(|it| wire.class(it, coding)))
                    .unwrap_or_default();
                if object.get("many").and_then(|it| it.truth()) == Some(true) {
                    Shape::list(one)
                } else {
                    one
                }
            }
            Value::Typed(node) if self.is_script() => wire.described_by(*node, coding),
            Value::Later(call) if self.is_script() => wire.described_by(call.at, coding),
            Value::Either(cases) => Shape::either(
                cases
                    .iter()
                    .filter(|it| !it.is_constant())
                    .map(|it| self.input_shape(it, coding))
                    .collect::<Vec<_>>(),
            ),
            _ => self.declared_shape(target, coding),
        }
    }

    pub(super) fn declared_shape(&self, value: &Value<'w>, coding: &Coding) -> Shape {
        match value {
            Value::Typed(node) => self.shape_at(*node, coding),
            Value::Later(call) => self.shape_at(call.at, coding),
            Value::Written(scope, ty) => self.route.wire.written(*scope, ty, coding),
            Value::Shaped(shape) => shape.clone(),
            _ => Shape::default(),
        }
    }

    /// By the type as it is written, where no type parameter is in the way, and else as inferred.
    fn shape_at(&self, node: NodeRef, coding: &Coding) -> Shape {
        let (program, wire) = (self.program, self.route.wire);
        let is_plain = |decl: DeclRef| {
            program
                .outwards(decl)
                .chain(program.class_of(decl))
                .all(|it| program.parameters_of(it).is_empty())
        };
        let written = match (program.meaning(node), &program[node].kind) {
            (Meaning::Decl(decl), kind)
                if is_plain(*decl)
                    && !program[*decl].kind.is_type()
                    && program[*decl].kind != DeclKind::Variant =>
            {
                let is_value =
                    program[*decl].kind.is_callable() == matches!(kind, NodeKind::Call(_));
                program[*decl]
                    .ty
                    .as_ref()
                    .filter(|_| is_value)
                    .map(|ty| wire.written(*decl, ty, coding))
            }
            _ => None,
        };
        let inferred =
            || wire.inferred(program[node.file].source.language, program.type_of(node), coding);
        written.filter(Shape::is_telling).unwrap_or_else(inferred)
    }

    fn shape_within(&mut self, value: &Value<'w>, depth: usize) -> Shape {
        let (Some(depth), Some(steps)) = (depth.checked_sub(1), self.steps.checked_sub(1)) else {
            return Shape::default();
        };
        self.steps = steps;
        match value {
            Value::Null => Kind::Null.into(),
            Value::Bool(_) => Kind::Bool.into(),
            Value::Number(_) => Kind::Number.into(),
            Value::Text(_) => Kind::Text.into(),
            Value::Response(own) => self.shape_within(&own.body, depth),
            Value::Object(object) => self.object_shape(object, depth),
            Value::List(items) => {
                let items = items.borrow().clone();
                Shape::list(self.shape_within(&Value::either(items), depth))
            }
            Value::Either(cases) => {
                let shapes = cases
                    .iter()
                    .filter(|it| !matches!(it, Value::Failure))
                    .map(|it| self.shape_within(it, depth));
                let mut shapes: Vec<Shape> = shapes.collect();
                let has_items =
                    shapes.iter().any(|it| matches!(it.kind, Kind::List(_)) && it.is_telling());
                shapes.retain(|it| {
                    !has_items || !matches!(it.kind, Kind::List(_)) || it.is_telling()
                });
                Shape::either(shapes)
            }
            Value::Later(call) => {
                let declared = self.declared_shape(value, &Coding::default());
                let is_written = self.program[call.function].ty.is_some();
                if is_written && self.is_whole(&declared) {
                    return declared;
                }
                let result = self.forced(value);
                Some(self.shape_within(&result, depth))
                    .filter(Shape::is_telling)
                    .unwrap_or(declared)
            }
            _ => self.declared_shape(value, &Coding::default()),
        }
    }

    /// Whether a shape leaves nothing for the values themselves to add.
    pub(super) fn is_whole(&self, shape: &Shape) -> bool {
        let opened = self.route.wire.opened(shape);
        let is_envelope = self.route.language == Language::Go
            && opened.properties().iter().any(|it| it.shape.kind == Kind::Any);
        opened.is_telling() && !is_envelope && !matches!(opened.kind, Kind::Map(_))
    }

    fn object_shape(&mut self, object: &Object<'w>, depth: usize) -> Shape {
        let entries = object.entries.borrow().clone();
        let wire = self.route.wire;
        if let Some(class) = object.class {
            let made = object
                .made_at
                .map(|at| self.shape_at(at, &Coding::default()))
                .filter(Shape::is_telling);
            let named = made
                .filter(|_| !self.is_script())
                .unwrap_or_else(|| wire.class(class, &Coding::default()));
            let mut properties = wire.opened(&named).properties().to_vec();
            let mut is_refined = false;
            for property in properties.iter_mut().filter(|it| it.shape.kind == Kind::Any) {
                property.shape = object
                    .get(&property.own_name)
                    .map(|it| self.shape_within(&it, depth).nullable())
                    .unwrap_or_default();
                is_refined |= property.shape.is_telling();
            }
            return if is_refined { Shape::object(properties) } else { named };
        }
        let mut properties: Vec<Property> = Vec::new();
        for entry in entries {
            let (shape, site) = (self.shape_within(&entry.value, depth), self.site(entry.at));
            let is_script = self.program[entry.at.file].source.language == Language::TypeScript;
            // JavaScript leaves out what is undefined.
            let is_there = entry.is_sure
                && (!is_script
                    || entry.value.is_constant()
                        && entry.value.truth().is_some()
                        && !matches!(entry.value, Value::Null));
            match entry.key {
                Some(key) if let Some(old) = properties.iter_mut().find(|it| it.name == key) => {
                    old.shape = if entry.is_sure {
                        shape
                    } else {
                        Shape::either([old.shape.clone(), shape])
                    };
                }
                Some(key) => {
                    let is_known = entry.value.is_constant()
                        || matches!(
                            entry.value,
                            Value::Object(_) | Value::List(_) | Value::Shaped(_)
                        );
                    let may_be_null = !is_known
                        && !matches!(self.route.language, Language::Rust)
                        && (self.route.language != Language::Go || !shape.is_scalar());
                    let shape = if may_be_null { shape.nullable() } else { shape };
                    properties
                        .push(Property::new(&key, shape, site.file, site.line).required(is_there));
                }
                None => properties
                    .extend(spread(&wire.opened(&shape)).into_iter().map(|it| it.required(false))),
            }
        }
        properties.retain(|it| !object.removed.borrow().contains(&it.name));
        if properties.is_empty() { Shape::map(Shape::default()) } else { Shape::object(properties) }
    }
}

/// The fields that spreading a value may add to an object.
fn spread(shape: &Shape) -> Vec<Property> {
    match &shape.kind {
        Kind::Either(parts) => parts.iter().flat_map(spread).collect(),
        _ => shape.properties().to_vec(),
    }
}
