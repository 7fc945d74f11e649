//! TypeScript's classes, interfaces and the types that are computed from them.

use super::*;
use crate::declared::choices::enum_choices;
use crate::declared::fields::{children, is_instance_field};
use crate::declared::rule::Rule;

pub fn class(reader: Reader<'_>, class: DeclRef) -> Shape {
    let (program, is_input) = (reader.program, reader.coding.is_input);
    if program[class].kind == DeclKind::Enum {
        let has_values = children(program, class).all(|it| program[it].body.is_some());
        let has_text = children(program, class)
            .any(|it| Expr::body_of(program, it).is_some_and(|it| it.text().is_some()));
        return match enum_choices(program, class) {
            Some(choices) if has_values => Shape::one_of(choices, !has_text),
            _ => Kind::Integer.into(),
        };
    }
    let is_class = program[class].kind == DeclKind::Class;
    if !is_input && !program.members_named(class, "toJSON").is_empty() {
        return Shape::default();
    }
    let bases = program[class].bases.iter().take(if is_class { 1 } else { usize::MAX });
    let mut properties = Vec::new();
    for base in bases {
        let shape = match base {
            TypeRef::Of(node) => mapped_type(reader, Expr::new(program, class.file, *node)),
            _ => reader.written(class, base),
        };
        properties.extend(reader.opened(shape).properties().iter().cloned());
    }
    let demanded = if is_class { demands(reader, class) } else { Vec::new() };
    let only_exposed = Expr::annotations_of(program, class).any(|it| it.true_name() == "Exclude");
    for decl in children(program, class).filter(|it| is_instance_field(&program[*it])) {
        let mark =
            |name: &str| Expr::annotations_of(program, decl).find(|it| it.true_name() == name);
        let other_way = if is_input { "toPlainOnly" } else { "toClassOnly" };
        let is_excluded = mark("Exclude").is_some_and(|it| it.flag(other_way) != Some(true));
        let is_unread =
            !is_input && mark("Column").is_some_and(|it| it.flag("select") == Some(false));
        let is_function = matches!(program[decl].ty, Some(TypeRef::Function { .. }));
        if is_excluded || is_unread || is_function || only_exposed && mark("Expose").is_none() {
            properties.retain(|it: &Property| it.own_name != program[decl].name);
            continue;
        }
        let mut property = member(
            Property::declared(program, decl, reader.declared(decl)),
            program[decl].ty.as_ref(),
        );
        property.default = Expr::body_of(program, decl).filter(|_| is_input).and_then(literal);
        // Nothing makes an instance have the fields of its class, and only its decorators bind a
        // caller.
        property.is_required &= !is_class;
        if let Some(field) = demanded.iter().find(|it| it.name == property.name) {
            property.demand(field);
        }
        if mark("IsOptional").is_some() {
            property.shape = property.shape.nullable();
        }
        if let Some(name) = mark("Expose").and_then(|it| it.option("name")?.text()) {
            property.name = name.into();
        }
        properties.push(property);
    }
    Shape::object(properties)
}

/// The neutral form writes both `a?: T` and `a: T | null` as a union with null.
fn member(property: Property, ty: Option<&TypeRef>) -> Property {
    let is_optional = matches!(
        ty,
        Some(TypeRef::Union(parts))
            if parts.iter().any(|it| matches!(it, TypeRef::Null))
    );
    property.required(!is_optional)
}

pub fn object_type(reader: Reader<'_>, scope: DeclRef, members: &[(Name, TypeRef)]) -> Shape {
    let line = reader.program[scope].line;
    let data = members.iter().filter(|(_, ty)| !matches!(ty, TypeRef::Function { .. }));
    Shape::object(data.map(|(name, ty)| {
        member(Property::new(name, reader.written(scope, ty), scope.file, line), Some(ty))
    }))
}

pub fn intersection(reader: Reader<'_>, parts: impl Iterator<Item = Shape>) -> Shape {
    let opened: Vec<Shape> = parts.map(|part| reader.opened(part)).collect();
    match opened.iter().find(|it| it.is_scalar()) {
        Some(branded) => branded.clone(),
        None if opened.iter().all(|it| it.properties().is_empty()) => Shape::default(),
        None => Shape::object(opened.iter().flat_map(Shape::properties).cloned()),
    }
}

/// `Partial<T>`, `Pick<T, "a">` and their kin.
pub fn utility(reader: Reader<'_>, name: &str, args: &[Shape]) -> Option<Shape> {
    let subject = || reader.opened(args.first().cloned().unwrap_or_default());
    let keys = || match reader.opened(args.get(1)?.clone()).rules.first()? {
        Rule::OneOf(keys) => Some(Vec::from_iter(keys.iter().map(|it| it.value.clone()))),
        _ => None,
    };
    let narrowed = |is_kept: bool| match keys() {
        Some(keys) => subject().change_properties(|all| {
            all.retain(|it| keys.iter().any(|key| *key == it.name) == is_kept)
        }),
        None => Shape::default(),
    };
    Some(match name {
        "Partial" => subject().partial(),
        "Required" => {
            subject().change_properties(|all| all.iter_mut().for_each(|it| it.is_required = true))
        }
        "Pick" => narrowed(true),
        "Omit" => narrowed(false),
        "NonNullable" => Shape { is_nullable: false, ..args.first()?.clone() },
        _ => return None,
    })
}

/// A base class that is computed: NestJS's mapped types, or the class of a schema.
fn mapped_type(reader: Reader<'_>, base: Expr<'_>) -> Shape {
    let Some(inner) = reader.much_deeper() else { return Shape::default() };
    if base.call().is_none() {
        return reader.opened(reader.expression(base));
    }
    let first = || base.arg(0).map(|it| mapped_type(inner, it)).unwrap_or_default();
    let narrowed = |is_kept: bool| match base.arg(1).and_then(Expr::texts) {
        Some(keys) => first().change_properties(|all| {
            all.retain(|it| keys.contains(&it.own_name.as_str()) == is_kept)
        }),
        None => Shape::default(),
    };
    match base.true_name() {
        "PartialType" => first().partial(),
        "PickType" => narrowed(true),
        "OmitType" => narrowed(false),
        "IntersectionType" => intersection(inner, base.args().map(|it| mapped_type(inner, it))),
        "createZodDto" => base.arg(0).map(|it| inner.expression(it)).unwrap_or_default(),
        _ => Shape::default(),
    }
}
