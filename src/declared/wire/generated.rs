//! Handlers whose interfaces and types the build generates from an OpenAPI document. Only there is
//! a document the source of what a route takes and gives.

use super::*;
use crate::declared::fields::outside_bases;
use crate::declared::keywords;
use crate::declared::rule::{Choice, Measure, Rule, plain_key};
use crate::link::FileId;
use crate::model::Place;

/// Schemas that are read for one operation, and that may lie inside one another.
const MOST_SCHEMAS: usize = 2_000;
const MAX_DEPTH: usize = 12;

fn is_generated(program: &Program, class: DeclRef) -> bool {
    outside_bases(program, class)
        .any(|base| ["Api", "ApiDelegate", "ApiService"].iter().any(|it| base.ends_with(it)))
}

pub fn implements_generated(program: &Program, file: FileId) -> bool {
    let facts = &program[file].facts;
    program[file].source.language == Language::Java
        && facts
            .decl_ids()
            .any(|it| facts[it].kind == DeclKind::Class && is_generated(program, file.decl(it)))
}

fn list<'d>(holder: &'d Json, key: &str) -> &'d [Json] {
    holder[key].as_array().map_or(&[], Vec::as_slice)
}

fn entries(holder: &Json) -> impl Iterator<Item = (&String, &Json)> {
    holder.as_object().into_iter().flatten()
}

impl<'p> Wire<'p> {
    /// The operation of a description that `handler` implements.
    pub fn generated(self, handler: Signature<'_>) -> Option<Generated<'p>> {
        let (program, function) = (self.program, handler.function);
        handler
            .controller
            .or(program.class_of(function))
            .filter(|it| is_generated(program, *it))?;
        let name = plain_key(&program[function].name);
        self.settings.descriptions.iter().find_map(|document| {
            let mut all = entries(&document["paths"])
                .flat_map(|(_, item)| entries(item).map(move |(_, it)| (item, it)));
            let (item, operation) = all.find(|(_, it)| {
                it["operationId"].as_str().is_some_and(|id| plain_key(id) == name)
            })?;
            Some(Generated {
                document,
                item,
                operation,
                file: function.file,
                line: program[function].line,
                open: Vec::new(),
                left: MOST_SCHEMAS,
            })
        })
    }
}

pub struct Generated<'d> {
    document: &'d Json,
    item: &'d Json,
    operation: &'d Json,
    file: FileId,
    line: u32,
    /// The schemas that are being read.
    open: Vec<&'d Json>,
    left: usize,
}

impl<'d> Generated<'d> {
    fn resolved(&self, node: &'d Json) -> &'d Json {
        let target =
            |node: &&'d Json| self.document.pointer(node["$ref"].as_str()?.strip_prefix('#')?);
        std::iter::successors(Some(node), target).take(MAX_DEPTH).last().unwrap_or(node)
    }

    pub fn bindings(&mut self) -> Vec<Binding> {
        let mut found = Vec::new();
        for parameter in
            list(self.item, "parameters").iter().chain(list(self.operation, "parameters"))
        {
            let parameter = self.resolved(parameter);
            let (name, schema) = (
                parameter["name"].as_str().unwrap_or(""),
                parameter.get("schema").unwrap_or(parameter),
            );
            let own = self.property(name, schema, true).required(parameter["required"] == true);
            found.extend(match parameter["in"].as_str().unwrap_or("") {
                "body" => Some(Binding::Whole(Place::Body, own.shape)),
                "formData" => Some(Binding::Form(Shape::object([own]))),
                place => place_named(place).map(|place| Binding::One(place, own)),
            });
        }
        if let Some((medium, content)) =
            entries(&self.resolved(&self.operation["requestBody"])["content"]).next()
        {
            let shape = self.shape(&content["schema"], true);
            found.push(if medium.contains("form") {
                Binding::Form(shape)
            } else {
                Binding::Whole(Place::Body, shape)
            });
        }
        found
    }

    /// The body of its first success, which is the type that the generated method returns.
    pub fn result(&mut self) -> Option<Shape> {
        let (_, response) =
            entries(&self.operation["responses"]).find(|(status, _)| status.starts_with('2'))?;
        let response = self.resolved(response);
        let holder = entries(&response["content"]).next().map_or(response, |(_, it)| it);
        Some(self.shape(holder.get("schema")?, false))
    }

    fn property(&mut self, name: &str, schema: &'d Json, is_input: bool) -> Property {
        let default = self.resolved(schema).get("default").filter(|it| !it.is_null()).cloned();
        Property {
            default,
            ..Property::new(name, self.shape(schema, is_input), self.file, self.line)
        }
    }

    fn shape(&mut self, schema: &'d Json, is_input: bool) -> Shape {
        let schema = self.resolved(schema);
        if self.left == 0
            || self.open.len() >= MAX_DEPTH
            || self.open.iter().any(|it| std::ptr::eq(*it, schema))
        {
            return Shape::default();
        }
        self.left -= 1;
        self.open.push(schema);
        let mut shape = match schema["type"].as_str().unwrap_or("") {
            "string" if schema["format"] == "binary" => Kind::File.into(),
            "string" => Kind::Text.into(),
            "integer" => Kind::Integer.into(),
            "number" => Kind::Number.into(),
            "boolean" => Kind::Bool.into(),
            "array" => Shape::list(self.shape(&schema["items"], is_input)),
            _ => self.object(schema, is_input),
        };
        self.open.pop();
        shape.add(entries(schema).filter_map(|(keyword, value)| rule(keyword, value)));
        shape
    }

    fn object(&mut self, schema: &'d Json, is_input: bool) -> Shape {
        let mut properties = Vec::new();
        for part in list(schema, "allOf") {
            properties.extend(self.shape(part, is_input).properties().iter().cloned());
        }
        for (name, inner) in entries(&schema["properties"]) {
            if self.resolved(inner)[if is_input { "readOnly" } else { "writeOnly" }] != true {
                let own = self.property(name, inner, is_input);
                let is_required = is_input && list(schema, "required").iter().any(|it| it == name);
                // The generated classes hold null for whatever is not set.
                let shape =
                    if is_required { own.shape.clone() } else { own.shape.clone().nullable() };
                properties.push(Property { shape, is_required, ..own });
            }
        }
        if properties.is_empty() { Shape::default() } else { Shape::object(properties) }
    }
}

fn rule(keyword: &str, value: &Json) -> Option<Rule> {
    let text = |value: &Json| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    match keyword {
        "pattern" => Some(Rule::Matches(text(value))),
        "format" => keywords::format(value.as_str()?),
        "enum" => {
            Some(Rule::OneOf(value.as_array()?.iter().map(|it| Choice::plain(text(it))).collect()))
        }
        _ => {
            let (measure, side) = keywords::limit(keyword, Measure::Value)?;
            Some(Rule::bound(
                measure,
                side,
                text(value).parse().ok().filter(|it: &f64| it.is_finite())?,
            ))
        }
    }
}
