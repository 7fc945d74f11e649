//! JSON Schema, written as an object literal.

use super::check::put;
use super::*;
use crate::declared::keywords;
use crate::declared::rule::Measure;

const KEYWORDS: [&str; 10] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
    "pattern",
    "enum",
];

/// Nothing unless `schema` describes the properties of an object.
pub fn fields(schema: Expr<'_>) -> Option<Vec<Field>> {
    let schema = schema.value();
    let is_object = schema.call().is_none()
        && (schema.option("properties").or(schema.option("allOf")).is_some()
            || schema.option("required").and_then(Expr::texts).is_some());
    is_object.then(|| properties(schema, 0))
}

pub fn whole_field(schema: Expr<'_>) -> Option<Field> {
    let schema = schema.value();
    let is_list =
        schema.call().is_none() && schema.option("type").and_then(Expr::text) == Some("array");
    (is_list || fields(schema).is_some()).then(|| field(schema, 0))
}

fn properties(schema: Expr<'_>, depth: usize) -> Vec<Field> {
    let mut fields = Vec::new();
    if depth >= MAX_DEPTH || schema.call().is_some() {
        return fields;
    }
    let parts: Vec<Expr<'_>> = schema
        .option("allOf")
        .into_iter()
        .flat_map(Expr::items)
        .map(Expr::value)
        .chain([schema])
        .collect();
    let mut with_default = Vec::new();
    for (key, value) in
        parts.iter().filter_map(|part| part.option("properties")).flat_map(Expr::properties)
    {
        let Some(name) = key.text() else { continue };
        put(
            &mut fields,
            Field {
                name: name.into(),
                file: key.at.file,
                line: key.line(),
                ..field(value.value(), depth)
            },
        );
        with_default.extend(value.value().option("default").map(|_| name));
    }
    for listed in parts.iter().filter_map(|part| part.option("required")).flat_map(Expr::items) {
        let Some(name) = listed.text().filter(|name| !with_default.contains(name)) else {
            continue;
        };
        match fields.iter_mut().find(|field| field.name == name) {
            Some(field) => field.rules.push(Rule::Required),
            None => fields.push(Field::at(name, vec![Rule::Required], listed)),
        }
    }
    fields
}

fn field(schema: Expr<'_>, depth: usize) -> Field {
    let mut field = Field::at("", rules(schema), schema);
    let items = schema.option("items").map(Expr::value).filter(|_| schema.call().is_none());
    field.inner = properties(items.unwrap_or(schema), depth + 1);
    field.each = items.map_or(Vec::new(), rules);
    field.is_list = items.is_some();
    let types = items.unwrap_or(schema).option("type").and_then(Expr::texts).unwrap_or_default();
    if let [only] | [only, "null"] = types[..] {
        field.scalar = Scalar::named(only);
    }
    field.default = schema.option("default").filter(|_| schema.call().is_none()).map(|it| it.at);
    field
}

/// What the keywords of one schema object demand.
pub fn rules(schema: Expr<'_>) -> Vec<Rule> {
    if schema.value().call().is_some() {
        return Vec::new();
    }
    let named = |keyword| schema.option(keyword).and_then(Expr::text);
    let number = named("type").filter(|ty| matches!(*ty, "integer" | "number"));
    let formats = number.into_iter().chain(named("format")).filter_map(keywords::format);
    let only = schema.option("const").and_then(Expr::choice).map(|it| Rule::OneOf(vec![it]));
    keywords::among(schema, &KEYWORDS, Measure::Value).chain(formats).chain(only).collect()
}
