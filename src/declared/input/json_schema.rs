//! JSON Schema, written as an object literal.

use super::super::keywords;
use super::super::rule::Measure;
use super::*;

/// Nothing unless `schema` has `properties`.
pub fn fields(schema: Expr<'_>) -> Option<Vec<Field>> {
    properties(schema.value(), 0)
}

fn properties(schema: Expr<'_>, depth: usize) -> Option<Vec<Field>> {
    let properties =
        schema.option("properties").filter(|_| depth < MAX_DEPTH && schema.call().is_none())?;
    let required = schema.option("required").map_or(Vec::new(), Expr::words);
    let field = |(key, value): (Expr<'_>, Expr<'_>)| {
        let (name, value) = (key.text()?, value.value());
        let mut field = Field::new(name, rules(value), key.at.file, key.line());
        if required.iter().any(|listed| listed == name) && value.option("default").is_none() {
            field.rules.push(Rule::Required);
        }
        let items = value.option("items");
        field.is_list = items.is_some();
        field.inner =
            self::properties(items.unwrap_or(value).value(), depth + 1).unwrap_or_default();
        Some(field)
    };
    Some(properties.properties().into_iter().filter_map(field).collect())
}

/// What the keywords of one schema object demand.
pub fn rules(schema: Expr<'_>) -> Vec<Rule> {
    if schema.call().is_some() {
        return Vec::new();
    }
    let named = |keyword| schema.option(keyword).and_then(Expr::text);
    let number = named("type").filter(|ty| matches!(*ty, "integer" | "number"));
    let formats = number.into_iter().chain(named("format")).filter_map(keywords::format);
    keywords::options(schema, Measure::Value).chain(formats).collect()
}
