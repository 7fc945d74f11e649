//! Schemas that are built by calls: zod, Joi, yup, valibot, TypeBox and fluent-json-schema.

mod methods;
mod starts;

use super::check::put;
use super::*;
use crate::declared::rule::{Measure, plain_key};
use crate::ir::NodeKind;

/// Calls and names visited for one schema.
const MAX_STEPS: usize = 2_000;
const MAX_NESTING: usize = 48;
/// Keys that say where in a request the fields below them are.
const SECTIONS: [&str; 9] = [
    "body",
    "query",
    "querystring",
    "params",
    "headers",
    "payload",
    "json",
    "cookies",
    "signedcookies",
];

#[derive(Clone, Copy, PartialEq)]
enum Library {
    Zod,
    Valibot,
    TypeBox,
    Joi,
    Yup,
    Fluent,
}

const LIBRARIES: [(Library, &[&str]); 6] = [
    (Library::Zod, &["zod", "@zod/mini", "@hono/zod-openapi.z", "nestjs-zod", "astro/zod"]),
    (Library::Valibot, &["valibot", "@valibot/valibot"]),
    (
        Library::TypeBox,
        &["@sinclair/typebox", "typebox", "elysia.t", "@fastify/type-provider-typebox.Type"],
    ),
    (
        Library::Joi,
        &["joi", "@hapi/joi", "celebrate.Joi", "express-validation.Joi", "koa-joi-router.Joi"],
    ),
    (Library::Yup, &["yup"]),
    (Library::Fluent, &["fluent-json-schema", "fluent-schema"]),
];

/// What is known of a schema so far.
#[derive(Clone)]
struct Schema {
    library: Library,
    field: Field,
    /// What a bare `min` limits; nothing for a date.
    measure: Option<Measure>,
    stage: Stage,
    /// Joi's strings turn down an empty one without being told.
    rejects_empty: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Input,
    Trimmed,
    /// Further checks are not about the input any more.
    Transformed,
    /// What it accepts depends on something that is not followed.
    Unknown,
}

impl Schema {
    fn new(library: Library, at: Expr<'_>) -> Self {
        let is_required = matches!(library, Library::Zod | Library::Valibot | Library::TypeBox);
        let field = Field::at("", Vec::from_iter(is_required.then_some(Rule::Required)), at);
        Schema { library, field, measure: None, stage: Stage::Input, rejects_empty: false }
    }

    fn forget(&mut self) {
        self.field.forget();
        (self.stage, self.rejects_empty) = (Stage::Unknown, false);
    }

    fn into_field(mut self) -> Field {
        let says_more = self
            .field
            .rules
            .iter()
            .any(|rule| matches!(rule, Rule::Is(_) | Rule::OneOf(_) | Rule::SameAs(_)));
        self.field.rules.extend((self.rejects_empty && !says_more).then_some(Rule::NotEmpty));
        self.field
    }
}

pub fn fields(schema: Expr<'_>) -> Vec<Field> {
    let mut reader = Reader { steps: MAX_STEPS };
    let Some(fields) = reader.whole(schema) else { return reader.sections(schema) };
    let named = || fields.iter().filter(|field| !field.name.is_empty());
    let is_request = named().all(|field| SECTIONS.contains(&field.name.as_str()))
        && named().any(|field| !field.inner.is_empty() && !field.is_list);
    if is_request { fields.into_iter().flat_map(contents).collect() } else { fields }
}

/// A schema as one field without a name.
pub fn whole_field(schema: Expr<'_>) -> Option<Field> {
    let built = Reader { steps: MAX_STEPS }.schema(schema, 0).map(Schema::into_field);
    built.or_else(|| json_schema::whole_field(schema))
}

/// The fields of an object that is the input, and its own rules as a field without a name.
fn contents(mut object: Field) -> Vec<Field> {
    let mut fields = std::mem::take(&mut object.inner);
    object.make_optional();
    if !fields.is_empty() && !object.is_list {
        fields.push(Field { name: String::new(), ..object });
    }
    fields
}

struct Reader {
    steps: usize,
}

impl Reader {
    fn whole(&mut self, schema: Expr<'_>) -> Option<Vec<Field>> {
        self.schema(schema, 0).map(|it| contents(it.field)).or_else(|| json_schema::fields(schema))
    }

    /// A plain object of schemas, such as `{ body: schema }` or Fastify's `{ schema: { body } }`.
    fn sections(&mut self, object: Expr<'_>) -> Vec<Field> {
        let object = object.made();
        if object.call().is_some() {
            return Vec::new();
        }
        let object =
            object.option("schema").or(object.option("validate")).map_or(object, Expr::made);
        let mut fields = Vec::new();
        for (key, value) in object.properties() {
            let name = plain_key(key.word());
            let is_single = |it: Schema| it.measure.is_some() && !it.field.is_list;
            if SECTIONS.contains(&name.as_str()) && !self.schema(value, 0).is_some_and(is_single) {
                fields.extend(self.whole(value).unwrap_or_else(|| self.shape(value, 0)));
            } else if !name.starts_with("response") {
                fields.extend(self.property(key, value, 0));
            }
        }
        fields
    }

    /// The fields of an object of schemas, or of another schema's `.shape`.
    fn shape(&mut self, object: Expr<'_>, depth: usize) -> Vec<Field> {
        let (object, mut fields) = (object.made(), Vec::new());
        let Some(steps) = self.steps.checked_sub(1).filter(|_| depth < MAX_NESTING) else {
            return fields;
        };
        self.steps = steps;
        if let ("shape" | "entries" | "properties" | "fields", None, Some(owner)) =
            (object.name(), object.call(), object.receiver())
        {
            return self.schema(owner, depth + 1).map_or(fields, |it| it.field.inner);
        }
        for (key, value) in object.own_properties() {
            let found = match value.kind() {
                NodeKind::Spread(other) => self.shape(value.to(*other), depth + 1),
                _ => Vec::from_iter(self.property(key, value, depth)),
            };
            found.into_iter().for_each(|field| put(&mut fields, field));
        }
        fields
    }

    /// One that cannot be read has no rules, and still hides an earlier one of its name.
    fn property(&mut self, key: Expr<'_>, value: Expr<'_>, depth: usize) -> Option<Field> {
        let borrowed = |reader: &mut Self| {
            let fields =
                reader.shape(value.receiver().filter(|_| value.call().is_none())?, depth + 1);
            fields.into_iter().find(|field| field.name == value.name())
        };
        let field =
            self.schema(value, depth + 1).map(Schema::into_field).or_else(|| borrowed(self));
        let field = field.unwrap_or_else(|| Field::at("", Vec::new(), key));
        Some(Field { name: key.text()?.into(), file: key.at.file, line: key.line(), ..field })
    }

    fn schema(&mut self, expr: Expr<'_>, depth: usize) -> Option<Schema> {
        self.steps = self.steps.checked_sub(1).filter(|_| depth < MAX_NESTING)?;
        let call = expr.made();
        call.call()?;
        let inner = call.receiver().map(Expr::made).filter(|inner| inner.call().is_some());
        match inner {
            // `Joi.extend(…)` gives another Joi.
            Some(root)
                if matches!(root.name(), "extend" | "defaults")
                    && library_of(root) == Some(Library::Joi) =>
            {
                self.start(Library::Joi, call, depth)
            }
            Some(inner) => {
                let mut schema = self.schema(inner, depth + 1)?;
                self.apply(&mut schema, call, depth)?;
                Some(schema)
            }
            None => self.start(library_of(call)?, call, depth),
        }
    }
}

fn library_of(call: Expr<'_>) -> Option<Library> {
    LIBRARIES.iter().find(|(_, packages)| call.is_in(packages)).map(|(library, _)| *library)
}
