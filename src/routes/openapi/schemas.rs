//! Shapes as JSON Schema, with the project's types shared under `components`.

use crate::contract::keywords::{limits, type_name};
use crate::declared::rule::Rule;
use crate::declared::wire::{Kind, Named, Property, Shape, Wire};
use crate::link::DeclRef;
use crate::words;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// A generic type may hold itself with ever larger arguments. Past these limits a value is unknown.
const MOST_INSTANCES: usize = 512;
const MAX_ARGUMENT_DEPTH: usize = 6;
const PREFIX: &str = "#/components/schemas/";

pub struct Schemas<'w> {
    wire: Wire<'w>,
    /// A reference holds a position here until `finish`.
    types: Vec<Named>,
    positions: FxHashMap<DeclRef, Vec<usize>>,
}

pub fn component_name(name: &str) -> String {
    let name: String =
        name.chars().filter(|it| it.is_ascii_alphanumeric() || "._-".contains(*it)).collect();
    if name.is_empty() { "Type".to_owned() } else { name }
}

fn depth(shape: &Shape) -> usize {
    1 + match &shape.kind {
        Kind::List(inner) | Kind::Map(inner) => depth(inner),
        Kind::Named(named) => named.args.iter().map(depth).max().unwrap_or(0),
        Kind::Either(parts) => parts.iter().map(depth).max().unwrap_or(0),
        Kind::Object(properties) => properties.iter().map(|it| depth(&it.shape)).max().unwrap_or(0),
        _ => 0,
    }
}

impl<'w> Schemas<'w> {
    pub fn new(wire: Wire<'w>) -> Self {
        Schemas { wire, types: Vec::new(), positions: FxHashMap::default() }
    }

    pub fn property(&mut self, property: &Property) -> Value {
        let mut schema = self.schema(&property.shape);
        let opened = self.wire.opened(&property.shape);
        if let Some(default) = property
            .default
            .as_ref()
            .filter(|_| !words::names_a_secret(&property.name))
            .and_then(|it| fitting(it, &opened))
        {
            schema["default"] = default;
        }
        schema
    }

    pub fn schema(&mut self, shape: &Shape) -> Value {
        let mut schema = match &shape.kind {
            Kind::Named(named) => match self.wire.opened(shape) {
                // A type that only gives a plain value a name, or that has limits of its own here.
                opened
                    if opened.kind == Kind::Any
                        || opened.is_scalar()
                            && (opened.rules.is_empty() || !shape.rules.is_empty()) =>
                {
                    return self.schema(&opened);
                }
                _ => self.reference(named),
            },
            Kind::File => json!({ "contentMediaType": "application/octet-stream" }),
            Kind::List(item) => json!({ "items": self.schema(item) }),
            Kind::Map(value) if value.is_telling() => {
                json!({ "additionalProperties": self.schema(value) })
            }
            Kind::Object(properties) => {
                self.object(properties, shape.rules.contains(&Rule::Closed))
            }
            Kind::Either(parts) => {
                json!({ "anyOf": Vec::from_iter(parts.iter().map(|it| self.schema(it))) })
            }
            _ => json!({}),
        };
        for (keyword, value) in limits(shape) {
            schema[keyword] = value;
        }
        let nothing = json!({ "type": "null" });
        match (type_name(&shape.kind), shape.is_nullable) {
            (Some(name), false) => schema["type"] = name.into(),
            (Some(name), true) => {
                schema["type"] = json!([name, "null"]);
                schema
                    .get_mut("enum")
                    .and_then(Value::as_array_mut)
                    .into_iter()
                    .for_each(|it| it.push(Value::Null));
            }
            (None, true)
                if let Some(parts) = schema.get_mut("anyOf").and_then(Value::as_array_mut) =>
            {
                parts.push(nothing)
            }
            (None, true) if shape.kind != Kind::Any => {
                schema = json!({ "anyOf": [schema, nothing] })
            }
            (None, _) => {}
        }
        schema
    }

    fn object(&mut self, properties: &[Property], is_closed: bool) -> Value {
        let each = properties.iter().map(|it| (it.name.to_string(), self.property(it)));
        let mut schema = json!({ "properties": Value::Object(each.collect()) });
        let required: Vec<&str> =
            properties.iter().filter(|it| it.is_required).map(|it| it.name.as_str()).collect();
        if !required.is_empty() {
            schema["required"] = required.into();
        }
        if is_closed {
            schema["additionalProperties"] = false.into();
        }
        schema
    }

    fn reference(&mut self, named: &Named) -> Value {
        let known = self.positions.entry(named.decl).or_default();
        let position = match known.iter().find(|at| self.types[**at] == *named) {
            Some(position) => *position,
            None if known.len() >= MOST_INSTANCES
                || named.args.iter().any(|it| depth(it) > MAX_ARGUMENT_DEPTH) =>
            {
                return json!({});
            }
            None => {
                known.push(self.types.len());
                self.types.push(named.clone());
                self.types.len() - 1
            }
        };
        json!({ "$ref": position })
    }

    /// The components. One type is listed once for all the ways of reading and writing it that look
    /// alike.
    pub fn finish<'v>(
        mut self,
        users: impl Iterator<Item = &'v mut Value>,
    ) -> BTreeMap<String, Value> {
        let mut schemas = Vec::new();
        while let Some(named) = self.types.get(schemas.len()).cloned() {
            schemas.push(self.schema(&self.wire.expand(&named)));
        }
        let names = self.names(&self.alike(&schemas));
        let resolve =
            |schema: &mut Value| rewrite(schema, &|at| format!("{PREFIX}{}", names[at]).into());
        users.for_each(resolve);
        schemas.iter_mut().for_each(resolve);
        names.iter().cloned().zip(schemas).collect()
    }

    /// For each type, the first of those that look like it, down through all that they refer to.
    fn alike(&self, schemas: &[Value]) -> Vec<usize> {
        let first_with = |keys: Vec<String>| {
            let mut firsts = FxHashMap::default();
            Vec::from_iter(
                keys.into_iter().enumerate().map(|(at, key)| *firsts.entry(key).or_insert(at)),
            )
        };
        let mut groups = first_with(
            self.types.iter().map(|it| format!("{:?} {}", it.decl, self.title(it))).collect(),
        );
        loop {
            let key = |(schema, group): (&Value, &usize)| {
                let mut schema = schema.clone();
                rewrite(&mut schema, &|at| groups[at].into());
                format!("{group} {schema}")
            };
            let finer = first_with(schemas.iter().zip(&groups).map(key).collect());
            if finer == groups {
                return groups;
            }
            groups = finer;
        }
    }

    fn names(&self, groups: &[usize]) -> Vec<String> {
        let mut is_output = vec![false; groups.len()];
        self.types
            .iter()
            .zip(groups)
            .for_each(|(named, group)| is_output[*group] |= !named.coding.is_input);
        let mut order: Vec<usize> = (0..groups.len()).filter(|at| groups[*at] == *at).collect();
        order.sort_by_key(|at| !is_output[*at]);
        let (mut taken, mut names) = (BTreeSet::new(), vec![String::new(); groups.len()]);
        for at in order {
            let title = component_name(&self.title(&self.types[at]));
            let suffix = if taken.contains(&title) && !is_output[at] { "Input" } else { "" };
            names[at] = super::unique(title + suffix, &mut taken);
        }
        groups.iter().map(|group| names[*group].clone()).collect()
    }

    /// `Page_Order` for `Page<Order>`.
    fn title(&self, named: &Named) -> String {
        let own = self.wire.program[named.decl].name.to_string();
        named
            .args
            .iter()
            .filter_map(|it| self.argument_title(it))
            .fold(own, |title, it| title + "_" + &it)
    }

    fn argument_title(&self, shape: &Shape) -> Option<String> {
        match &shape.kind {
            Kind::Named(named) => Some(self.title(named)),
            Kind::List(item) => Some(self.argument_title(item).unwrap_or_default() + "List"),
            kind => type_name(kind).map(words::capitalize),
        }
    }
}

/// Replaces the position in each reference.
fn rewrite(value: &mut Value, target: &dyn Fn(usize) -> Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|it| rewrite(it, target)),
        Value::Object(entries) => {
            for (key, inner) in entries {
                match inner.as_u64().filter(|_| key == "$ref") {
                    Some(position) => *inner = target(position as usize),
                    None => rewrite(inner, target),
                }
            }
        }
        _ => {}
    }
}

/// A default as a value of its schema. One that breaks the schema only stands for "not given".
fn fitting(default: &Value, shape: &Shape) -> Option<Value> {
    let default = default
        .as_str()
        .map_or_else(|| default.clone(), |text| crate::declared::wire::parsed(text, shape));
    let has_type = match shape.kind {
        Kind::Any => true,
        Kind::Text => default.is_string(),
        Kind::Integer => default.is_i64(),
        Kind::Number => default.is_number(),
        Kind::Bool => default.is_boolean(),
        Kind::List(_) => default.is_array(),
        _ => false,
    };
    let size = default
        .as_f64()
        .or(default.as_str().map(|it| it.chars().count() as f64))
        .or(default.as_array().map(|it| it.len() as f64));
    let meets = |(keyword, limit): (&str, Value)| match (keyword, size.zip(limit.as_f64())) {
        ("enum", _) => limit.as_array().is_some_and(|all| all.contains(&default)),
        ("minimum" | "minLength" | "minItems", Some((size, limit))) => size >= limit,
        ("maximum" | "maxLength" | "maxItems", Some((size, limit))) => size <= limit,
        ("exclusiveMinimum", Some((size, limit))) => size > limit,
        ("exclusiveMaximum", Some((size, limit))) => size < limit,
        _ => false,
    };
    (has_type && limits(shape).into_iter().all(meets)).then_some(default)
}
