//! Rust's structs and enums, as serde's derives see them.

use super::*;
use crate::declared::fields::children;
use crate::declared::input::serde_shape::{Attributes, wire_name};
use crate::declared::rule::{Choice, Rule};
use crate::link::Meaning;

/// The derives that read a struct from a form or a query.
const FORMS: [&str; 4] = ["FromForm", "FromFormField", "MultipartForm", "TryFromMultipart"];

pub fn class(reader: Reader<'_>, class: DeclRef) -> Shape {
    let (program, is_input) = (reader.program, reader.coding.is_input);
    let own = Attributes::of(program, class, is_input);
    let is_derived = own.derives(if is_input { &["Deserialize"] } else { &["Serialize"] })
        || is_input && own.derives(&FORMS);
    if !is_derived {
        return Shape::default();
    }
    let conversions: &[&str] = if is_input { &["from", "try_from"] } else { &["into"] };
    if let Some(other) = conversions.iter().find_map(|key| own.text(key)) {
        let is_own = matches!(program.lookup(class, other), Meaning::Decl(it) if it == class);
        return if is_own {
            Shape::default()
        } else {
            reader.written(class, &TypeRef::named(other))
        };
    }
    if program[class].kind == DeclKind::Enum {
        return variants(reader, class, own);
    }
    let shape = content(reader, class, class);
    match shape.properties() {
        [only] if own.has_any(&["transparent"]) => only.shape.clone(),
        _ if is_input && own.has_any(&["deny_unknown_fields"]) => shape.with(Rule::Closed),
        _ => shape,
    }
}

/// What a struct or a variant of `class` holds.
fn content(reader: Reader<'_>, class: DeclRef, holder: DeclRef) -> Shape {
    let program = reader.program;
    match &program[holder].ty {
        Some(TypeRef::Tuple(parts)) if parts.len() == 1 => {
            return reader.written(holder, &parts[0]);
        }
        Some(_) => return Shape::list(Shape::default()),
        None => {}
    }
    let demanded = if holder == class { demands(reader, class) } else { Vec::new() };
    let mut properties = Vec::new();
    for field in children(program, holder).filter(|it| program[*it].kind == DeclKind::Field) {
        let own = Attributes::of(program, field, reader.coding.is_input);
        if own.is_skipped() {
            continue;
        }
        if own.has_any(&["flatten"]) {
            properties.extend(flattened(reader, reader.declared(field)));
            continue;
        }
        let mut property = property(reader, holder, field, own);
        if let Some(field) = demanded.iter().find(|it| it.name == property.name) {
            property.demand(field);
        }
        properties.push(property);
    }
    Shape::object(properties)
}

/// Of an enum's variants only one is there, so none of their fields is required.
fn flattened(reader: Reader<'_>, shape: Shape) -> Vec<Property> {
    let Some(inner) = reader.deeper() else { return Vec::new() };
    let shape = reader.opened(shape);
    match &shape.kind {
        Kind::Either(parts) => {
            let all = parts.iter().flat_map(|part| flattened(inner, part.clone()));
            let mut merged: Vec<Property> = Vec::new();
            for property in all {
                match merged.iter_mut().find(|it| it.name == property.name) {
                    Some(old) => old.shape = Shape::either([old.shape.clone(), property.shape]),
                    None => merged.push(property.required(false)),
                }
            }
            merged
        }
        _ if shape.is_nullable => shape.partial().properties().to_vec(),
        _ => shape.properties().to_vec(),
    }
}

fn property(reader: Reader<'_>, holder: DeclRef, field: DeclRef, own: Attributes<'_>) -> Property {
    let (program, is_input) = (reader.program, reader.coding.is_input);
    let is_optional = matches!(program.type_of_decl(field), Type::Optional(_));
    let shape = if own.is_converted() { Shape::default() } else { reader.declared(field) };
    let mut property = Property::declared(program, field, shape);
    property.name = wire_name(Attributes::of(program, holder, is_input), own).into();
    if !is_input {
        let skips_nothing =
            Expr::annotations_of(program, holder).all(|it| it.name() != "skip_serializing_none");
        return property
            .required(!own.has_any(&["skip_serializing_if"]) && (skips_nothing || !is_optional));
    }
    let inline =
        Expr::annotations_of(program, field).find(|it| it.name() == "serde_inline_default");
    let made = own.text("default").and_then(|name| match program.lookup(field, name) {
        Meaning::Decl(function) => Expr::returned_by(program, function),
        _ => None,
    });
    let has_default = inline.is_some()
        || own.has_any(&["default"])
        || Attributes::of(program, holder, true).has_any(&["default"]);
    property.default = inline.and_then(|it| it.arg(0)).or(made).and_then(literal);
    property.required(!is_optional && !has_default)
}

fn variants(reader: Reader<'_>, class: DeclRef, container: Attributes<'_>) -> Shape {
    let program = reader.program;
    let all = children(program, class).filter(|it| program[*it].kind == DeclKind::Variant);
    let all = all.map(|it| (it, Attributes::of(program, it, reader.coding.is_input)));
    let shapes = all.filter(|(_, own)| !own.is_skipped()).map(|(variant, own)| {
        let name = wire_name(container, own);
        let names = [name.clone()].into_iter().chain(own.aliases().map(str::to_owned));
        let label = match own.has_any(&["other"]) {
            true => Kind::Text.into(),
            false => Shape::one_of(names.map(Choice::plain).collect(), false),
        };
        let is_unit = program[variant].ty.is_none() && program[variant].children.is_empty();
        let held = (!is_unit).then(|| content(reader, class, variant));
        let entry = |key: &str, shape: Shape| {
            Property::new(key, shape, variant.file, program[variant].line).required(true)
        };
        match (container.text("tag"), container.text("content"), held) {
            (.., held) if container.has_any(&["untagged"]) || own.has_any(&["untagged"]) => {
                held.unwrap_or(Kind::Null.into())
            }
            (Some(tag), Some(key), held) => {
                Shape::object([entry(tag, label)].into_iter().chain(held.map(|it| entry(key, it))))
            }
            (Some(tag), None, held) => {
                let fields = held.map(|it| flattened(reader, it)).unwrap_or_default();
                Shape::object([entry(tag, label)].into_iter().chain(fields))
            }
            (None, _, Some(held)) => Shape::object([entry(&name, held)]),
            (None, _, None) => label,
        }
    });
    Shape::either(shapes)
}
