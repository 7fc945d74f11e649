//! Python's classes of field objects: serializers, marshmallow's schemas, forms and filter sets.

use super::*;
use crate::declared::fields::{all_fields, child, lineage};
use crate::declared::input::python::meta::{Listed, Meta};
use crate::declared::input::python::objects::Kind as FieldClass;
use crate::declared::input::python::{Library, library_of};
use crate::declared::keywords::stem;
use crate::declared::rule::Format;

pub fn is_html_form(program: &Program, class: DeclRef) -> bool {
    let library = library_of(program, class);
    matches!(library, Some(Library::DjangoForms | Library::DjangoView | Library::WtForms))
}

pub fn class(reader: Reader<'_>, class: DeclRef) -> Shape {
    let (program, is_input) = (reader.program, reader.coding.is_input);
    let (meta, library) = (Meta::of(program, class), library_of(program, class));
    let mut properties = from_model(reader, class);
    let declared =
        all_fields(program, class).into_iter().filter(|_| library != Some(Library::DjangoView));
    for decl in declared {
        let Some(call) = Expr::body_of(program, decl).map(Expr::made) else { continue };
        let name = &program[decl].name;
        if !is_field(call) || call.name() == "auto_field" {
            continue;
        }
        let is_chosen = is_html_form(program, class) || is_chosen(meta, name);
        if !is_chosen || !is_sent(call, meta, name, is_input) {
            properties.retain(|it| it.name != *name);
            continue;
        }
        let mut property =
            Property::declared(program, decl, declared_shape(reader, class, name, call));
        if let Some(key) = call.option("data_key").and_then(Expr::text) {
            property.name = key.into();
        }
        let default =
            ["default", "load_default", "missing"].into_iter().find_map(|it| call.option(it));
        property.default = default.filter(|_| is_input).and_then(literal);
        properties.push(property);
    }
    let demanded = demands(reader, class);
    Shape::object(properties).change_properties(|all| {
        for field in demanded.iter().filter(|it| !it.name.is_empty()) {
            match all.iter_mut().find(|it| it.name == field.name) {
                Some(property) => property.demand(field),
                // It comes with one of the library's own classes.
                None if !field.rules.is_empty() => {
                    let mut property =
                        Property::new(&field.name, Kind::Text.into(), field.file, field.line);
                    property.demand(field);
                    all.push(property);
                }
                None => {}
            }
        }
    })
}

fn is_field(call: Expr<'_>) -> bool {
    let is_nested = call.decl().is_some_and(|it| {
        call.program[it].kind == DeclKind::Class && library_of(call.program, it).is_some()
    });
    call.call().is_some()
        && (is_nested || !FieldClass::of(call).stem.is_empty() || call.name().ends_with("Field"))
        && FieldClass::of(call).stem != "submit"
}

fn is_chosen(meta: Meta<'_>, name: &str) -> bool {
    let listed = meta.listed("fields");
    (matches!(listed, Listed::Absent) || listed.may_have(name))
        && !meta.listed("exclude").surely_has(name)
}

/// Whether a field is there in this direction. `options` is its own call, or its `extra_kwargs`.
fn is_sent(options: Expr<'_>, meta: Meta<'_>, name: &str, is_input: bool) -> bool {
    let is_set = |key: &&str| options.option(key).is_some_and(|it| it.truth() != Some(false));
    let class = FieldClass::of(options).stem;
    match is_input {
        true => {
            let is_computed = FieldClass::of(options).is_output() && !options.is_from("wtforms");
            !is_computed
                && !["read_only", "dump_only", "disabled"].iter().any(is_set)
                && !meta.listed("dump_only").surely_has(name)
        }
        false => {
            class != "hidden"
                && !["write_only", "load_only"].iter().any(is_set)
                && !meta.listed("load_only").surely_has(name)
        }
    }
}

/// The fields that a class takes from the model that its `Meta` names.
pub fn from_model(reader: Reader<'_>, class: DeclRef) -> Vec<Property> {
    let (program, is_input) = (reader.program, reader.coding.is_input);
    let meta = Meta::of(program, class);
    if meta.named_model().is_none() {
        return Vec::new();
    }
    let columns = meta.model().map(|model| all_fields(program, model)).unwrap_or_default();
    let columns: Vec<(DeclRef, Expr<'_>)> = columns
        .into_iter()
        .filter_map(|it| Some((it, Expr::body_of(program, it).filter(|call| is_column(*call))?)))
        .collect();
    let has_own_key = columns.iter().any(|(_, call)| call.flag("primary_key") == Some(true));
    let names: Vec<&str> = match meta.listed("fields") {
        Listed::Names(names, _) => names.into_iter().filter_map(Expr::text).collect(),
        Listed::Absent if is_html_form(program, class) && meta.option("exclude").is_none() => {
            Vec::new()
        }
        _ => {
            let own = columns.iter().map(|(it, _)| program[*it].name.as_str());
            (!has_own_key).then_some("id").into_iter().chain(own).collect()
        }
    };
    let extra = meta.option("extra_kwargs").map(Expr::value);
    let property = |name: &str| {
        let column = columns.iter().find(|(it, _)| program[*it].name == name);
        let options = extra.and_then(|all| all.option(name));
        let is_writable = column.is_some_and(|(_, call)| is_editable(*call))
            && !meta.listed("read_only_fields").surely_has(name);
        let is_there = options.is_none_or(|it| is_sent(it, meta, name, is_input));
        (is_there && is_chosen(meta, name) && (is_writable || !is_input)).then(|| match column {
            Some((decl, call)) => {
                let mut property =
                    Property::declared(program, *decl, column_shape(reader, *decl, *call, meta));
                property.default = call.option("default").filter(|_| is_input).and_then(literal);
                property
            }
            None => {
                let shape =
                    if name == "id" && meta.model().is_some() { Kind::Integer } else { Kind::Any };
                Property::new(name, shape.into(), class.file, program[class].line)
            }
        })
    };
    names.into_iter().filter_map(property).collect()
}

fn is_column(call: Expr<'_>) -> bool {
    call.call().is_some()
        && (call.name().ends_with("Field")
            || matches!(call.name(), "ForeignKey" | "Column" | "mapped_column"))
}

fn is_editable(call: Expr<'_>) -> bool {
    call.flag("editable") != Some(false)
        && !call.name().contains("Auto")
        && ["auto_now", "auto_now_add"].iter().all(|it| call.flag(it) != Some(true))
}

fn column_shape(reader: Reader<'_>, decl: DeclRef, call: Expr<'_>, meta: Meta<'_>) -> Shape {
    let is_alchemy = matches!(call.name(), "Column" | "mapped_column");
    let shape = match stem(call.name()).as_str() {
        _ if is_alchemy => {
            let mut written = call.args().map(|it| of_stem(&stem(it.name())));
            written.find(Shape::is_telling).unwrap_or_else(|| reader.declared(decl))
        }
        "manytomany" => Shape::list(Shape::default()),
        "foreignkey" | "onetoone" if meta.option("depth").is_none() => key_of(call),
        _ => field_shape(reader, call),
    };
    let may_be_null = if is_alchemy {
        call.flag("nullable") != Some(false)
    } else {
        call.flag("null") == Some(true)
    };
    if may_be_null { shape.nullable() } else { shape }
}

/// The key of the model that a relation leads to, where that is the automatic one.
fn key_of(relation: Expr<'_>) -> Shape {
    let program = relation.program;
    let has_own_key = |model: DeclRef| {
        let mut calls =
            all_fields(program, model).into_iter().filter_map(|it| Expr::body_of(program, it));
        calls.any(|call| call.flag("primary_key") == Some(true))
    };
    match relation.arg(0).and_then(Expr::decl) {
        Some(model) if program[model].kind == DeclKind::Class && !has_own_key(model) => {
            Kind::Integer.into()
        }
        _ => Shape::default(),
    }
}

fn declared_shape(reader: Reader<'_>, class: DeclRef, name: &str, call: Expr<'_>) -> Shape {
    let program = reader.program;
    let shape = match FieldClass::of(call).stem.as_str() {
        "serializermethod" => {
            let own = call.option("method_name").or(call.arg(0)).and_then(Expr::text);
            let method = own.map_or_else(|| format!("get_{name}"), str::to_owned);
            let method = lineage(program, class).find_map(|owner| child(program, owner, &method));
            method
                .filter(|it| program[*it].ty.is_some())
                .map(|it| reader.declared(it))
                .unwrap_or_default()
        }
        _ => field_shape(reader, call),
    };
    let allows_null = ["allow_null", "allow_none"].iter().any(|it| call.flag(it) == Some(true));
    // What is only shown is whatever the object has.
    if allows_null || !reader.coding.is_input { shape.nullable() } else { shape }
}

fn field_shape(reader: Reader<'_>, call: Expr<'_>) -> Shape {
    let Some(inner) = reader.deeper() else { return Shape::default() };
    let (program, class) = (reader.program, FieldClass::of(call));
    let first = call.option("child").or(call.arg(0)).map(|it| it.result().unwrap_or(it));
    let nested = |it: Expr<'_>| {
        let class = it.decl().filter(|it| program[*it].kind == DeclKind::Class);
        class
            .filter(|it| library_of(program, *it).is_some())
            .map(|it| reader.wire.class(it, reader.coding))
    };
    let is_overridden = call.decl().is_some_and(|own| {
        let method = if reader.coding.is_input { "to_internal_value" } else { "to_representation" };
        lineage(program, own).any(|owner| child(program, owner, method).is_some())
    });
    let one = match class.stem.as_str() {
        _ if let Some(shape) = nested(call) => shape,
        _ if is_overridden => Shape::default(),
        "nested" | "form" => first.and_then(nested).unwrap_or_default(),
        "list" | "fieldlist" | "array" => {
            Shape::list(first.map(|it| field_shape(inner, it)).unwrap_or_default())
        }
        "file" | "image" if reader.coding.is_input => Kind::File.into(),
        "primarykeyrelated" => Shape::default(),
        other => of_stem(other),
    };
    let is_many = [Some(call), first].into_iter().flatten().any(|it| it.flag("many") == Some(true));
    if is_many && !matches!(one.kind, Kind::List(_)) { Shape::list(one) } else { one }
}

/// By the name of a field's class, without `Field`.
pub fn of_stem(stem: &str) -> Shape {
    match stem {
        "email" => Shape::formatted(Format::Email),
        "uuid" => Shape::formatted(Format::Uuid),
        "date" => Shape::formatted(Format::Date),
        "datetime" => Shape::formatted(Format::DateTime),
        "char" | "text" | "string" | "str" | "unicode" | "textarea" | "password" | "slug"
        | "url" => Kind::Text.into(),
        "regex" | "time" | "duration" | "file" | "image" | "ipaddress" | "genericipaddress" => {
            Kind::Text.into()
        }
        "stringrelated" | "hyperlinkedrelated" | "hyperlinkedidentity" => Kind::Text.into(),
        "int" | "auto" | "bigauto" => Kind::Integer.into(),
        _ if stem.ends_with("integer") => Kind::Integer.into(),
        "float" | "number" => Kind::Number.into(),
        "decimal" | "numeric" => Shape::either([Kind::Text.into(), Kind::Number.into()]),
        "bool" | "boolean" => Kind::Bool.into(),
        "dict" | "hstore" => Shape::map(Shape::default()),
        _ if stem.contains("multiple") => Shape::list(Shape::default()),
        _ => Shape::default(),
    }
}
