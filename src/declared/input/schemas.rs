//! Schemas that are built by calls: zod, Joi, yup, valibot and TypeBox.

use super::super::keywords;
use super::super::rule::{Choice, Measure, Side};
use super::*;
use crate::ir::NodeKind;

/// Calls and names visited for one schema.
const MAX_STEPS: usize = 2_000;
const MAX_NESTING: usize = 48;
/// Keys that say where in a request the fields below them are.
const SECTIONS: [&str; 7] =
    ["body", "query", "querystring", "params", "headers", "payload", "json"];

#[derive(Clone, Copy, PartialEq)]
enum Library {
    /// A value must be there unless it is called optional: zod, valibot and TypeBox.
    Strict,
    /// A value may be absent unless it is called required: Joi and yup.
    Lenient,
}

/// What is known of a schema so far.
#[derive(Clone)]
struct Schema {
    field: Field,
    /// What a bare `min` limits; nothing for a date.
    measure: Option<Measure>,
    /// After a transformation, checks are not about the input any more.
    is_transformed: bool,
}

pub fn fields(schema: Expr<'_>) -> Vec<Field> {
    let mut reader = Reader { steps: MAX_STEPS };
    let chains = chains::fields(schema);
    let fields = match reader.schema(schema, 0) {
        _ if !chains.is_empty() => chains,
        Some(schema) => schema.field.inner,
        None => json_schema::fields(schema).unwrap_or_else(|| reader.sections(schema)),
    };
    let is_section =
        |field: &Field| SECTIONS.contains(&field.name.as_str()) && !field.inner.is_empty();
    fields
        .into_iter()
        .flat_map(|field| if is_section(&field) { field.inner } else { vec![field] })
        .collect()
}

struct Reader {
    steps: usize,
}

impl Reader {
    /// A plain object of schemas, such as `{ body: schema }` or Fastify's `{ schema: { body } }`.
    fn sections(&mut self, object: Expr<'_>) -> Vec<Field> {
        let object = object.option("schema").or(object.option("validate")).unwrap_or(object);
        let mut fields = Vec::new();
        for (key, value) in object.properties() {
            let name = key.text().map_or_else(|| key.name().to_lowercase(), str::to_owned);
            if SECTIONS.contains(&name.as_str()) {
                let read = self.schema(value, 0).map(|schema| schema.field.inner);
                let read = read.or_else(|| json_schema::fields(value));
                fields.extend(read.unwrap_or_else(|| self.shape(value, 0)));
            } else if !name.starts_with("response") {
                fields.extend(self.property(key, value, 0));
            }
        }
        fields
    }

    fn shape(&mut self, object: Expr<'_>, depth: usize) -> Vec<Field> {
        let properties = object.properties().into_iter();
        merged(properties.filter_map(|(key, value)| self.property(key, value, depth)).collect())
    }

    fn property(&mut self, key: Expr<'_>, value: Expr<'_>, depth: usize) -> Option<Field> {
        let field = self.schema(value, depth + 1)?.field;
        Some(Field { name: key.text()?.into(), file: key.at.file, line: key.line(), ..field })
    }

    fn schema(&mut self, expr: Expr<'_>, depth: usize) -> Option<Schema> {
        self.steps = self.steps.checked_sub(1).filter(|_| depth < MAX_NESTING)?;
        let call = expr.value();
        call.call()?;
        match call.receiver().filter(|inner| inner.value().call().is_some()) {
            Some(inner) => {
                let mut schema = self.schema(inner, depth + 1)?;
                self.apply(&mut schema, call, depth)?;
                Some(schema)
            }
            None => self.start(library_of(call)?, call, depth),
        }
    }

    /// The first call of a chain: `z.string()`, `Type.Object({…})`, `v.pipe(…)`.
    fn start(&mut self, library: Library, call: Expr<'_>, depth: usize) -> Option<Schema> {
        let name = call.name().to_ascii_lowercase();
        let presence = (library == Library::Strict).then_some(Rule::Required);
        let field = Field::new("", presence.into_iter().collect(), call.at.file, call.line());
        let mut schema = Schema { field, measure: None, is_transformed: false };
        match name.as_str() {
            "optional" | "nullish" | "nullable" | "partial" | "pick" | "omit" => {
                schema = self.schema(call.arg(0)?, depth + 1)?;
                self.reshape(&mut schema, &name, call.arg(1), depth)?;
                return Some(schema);
            }
            "pipe" => {
                schema = self.schema(call.arg(0)?, depth + 1)?;
                for action in call.args().skip(1) {
                    self.apply(&mut schema, action.value(), depth)?;
                }
                return Some(schema);
            }
            "object" | "strictobject" | "looseobject" => {
                schema.field.inner =
                    call.arg(0).map_or(Vec::new(), |object| self.shape(object, depth));
                return Some(schema);
            }
            "array" => {
                schema.measure = Some(Measure::Items);
                self.reshape(&mut schema, "items", call.arg(0), depth);
            }
            "string" => schema.measure = Some(Measure::Characters),
            "literal" => {
                schema.field.rules.extend(call.arg(0)?.choice().map(|only| Rule::OneOf(vec![only])))
            }
            "enum" | "nativeenum" | "picklist" => {
                schema.field.rules.extend(keywords::validator(call, Measure::Value))
            }
            "number" | "int" | "integer" | "bigint" => {
                schema.measure = Some(Measure::Value);
                schema.field.rules.extend(keywords::format(&name));
            }
            "boolean" | "date" | "record" | "tuple" | "mixed" => {}
            _ => match keywords::format(&name) {
                Some(format) => {
                    schema.measure = Some(Measure::Characters);
                    schema.field.rules.push(format);
                }
                // A union, `any` or a preprocessed value may well accept nothing.
                None => schema.field.make_optional(),
            },
        }
        // Coercion turns a missing value into a string, a number or false.
        if call.receiver().is_some_and(|namespace| namespace.name() == "coerce") {
            schema.field.make_optional();
        }
        if call.is_from("@sinclair") || call.is_from("typebox") || call.is_from("elysia") {
            schema.field.rules.extend(call.args().last().into_iter().flat_map(json_schema::rules));
            if call.option("default").is_some() {
                schema.field.make_optional();
            }
        }
        Some(schema)
    }

    /// One more call on a schema. Nothing if the result is not a schema that we can describe.
    fn apply(&mut self, schema: &mut Schema, call: Expr<'_>, depth: usize) -> Option<()> {
        let rules = &mut schema.field.rules;
        match call.name() {
            "transform" | "pipe" => schema.is_transformed = true,
            "required" | "exist" | "defined"
                if schema.field.inner.is_empty() || call.args().count() == 0 =>
            {
                rules.push(Rule::Required);
            }
            "or" | "catch" | "when" | "allow" | "alter" | "fork" => {
                let allows_nothing = call.args().all(|value| {
                    matches!(value.kind(), NodeKind::Null) || value.text() == Some("")
                });
                match call.name() == "allow" && allows_nothing {
                    true => rules.push(Rule::UnlessEmpty),
                    false
                        if call.name() == "or"
                            && call.arg(0).is_some_and(|key| key.text().is_some()) => {}
                    false => schema.field = Field::new("", Vec::new(), call.at.file, call.line()),
                }
            }
            "array" => {
                (schema.measure, schema.field.is_list) = (Some(Measure::Items), true);
                schema.field.rules = vec![Rule::Required];
            }
            _ if schema.is_transformed
                && !matches!(call.name(), "optional" | "nullish" | "default") => {}
            "valid" => {
                let listed = call.args().map(|value| match value.kind() {
                    NodeKind::Spread(all) => value.to(*all).choices(),
                    _ => value.choice().map(|one| vec![one]),
                });
                rules.extend(
                    listed
                        .collect::<Option<Vec<Vec<Choice>>>>()
                        .map(|all| Rule::OneOf(all.concat())),
                );
            }
            "length" => rules.extend(
                schema
                    .measure
                    .zip(call.arg(0).and_then(Expr::amount))
                    .map(|(m, n)| Rule::Bound(m, Side::Exactly, n)),
            ),
            name => {
                if schema.measure.is_some() || keywords::limit(name, Measure::Value).is_none() {
                    rules.extend(keywords::validator(
                        call,
                        schema.measure.unwrap_or(Measure::Value),
                    ));
                }
                return self.reshape(schema, name, call.arg(0), depth);
            }
        }
        Some(())
    }

    fn reshape(
        &mut self,
        schema: &mut Schema,
        name: &str,
        argument: Option<Expr<'_>>,
        depth: usize,
    ) -> Option<()> {
        let field = &mut schema.field;
        let listed = argument.map(|keys| match keys.value().kind() {
            NodeKind::Object(_) => {
                keys.options().into_iter().map(|(key, _)| key.to_owned()).collect()
            }
            _ => keys.words(),
        });
        let is_listed =
            |field: &Field| listed.as_ref().is_none_or(|names| names.contains(&field.name));
        match name {
            "optional" | "nullish" | "default" | "prefault" | "notRequired" => {
                field.make_optional()
            }
            "partial" | "deepPartial" => field
                .inner
                .iter_mut()
                .filter(|inner| is_listed(inner))
                .for_each(Field::make_optional),
            "pick" => field.inner.retain(is_listed),
            "omit" => field.inner.retain(|inner| !is_listed(inner)),
            "extend" | "safeExtend" | "keys" | "shape" | "append" => {
                field.inner.extend(self.shape(argument?, depth))
            }
            "merge" | "and" | "concat" => {
                field.inner.extend(self.schema(argument?, depth + 1)?.field.inner)
            }
            "items" | "of" => {
                field.is_list = true;
                field.inner =
                    self.schema(argument?, depth + 1).map_or(Vec::new(), |item| item.field.inner);
            }
            _ => {}
        }
        field.inner = merged(std::mem::take(&mut field.inner));
        Some(())
    }
}

fn library_of(call: Expr<'_>) -> Option<Library> {
    const STRICT: [&str; 7] = [
        "zod",
        "valibot",
        "@sinclair/typebox",
        "typebox",
        "elysia.t",
        "@hono/zod-openapi.z",
        "nestjs-zod",
    ];
    const LENIENT: [&str; 4] = ["joi", "@hapi/joi", "yup", "celebrate.Joi"];
    // A project often re-exports its own copy under the usual name.
    let namespace = call.receiver().map_or("", Expr::name);
    if namespace == "z" || STRICT.iter().any(|module| call.is_from(module)) {
        Some(Library::Strict)
    } else {
        (namespace == "Joi" || LENIENT.iter().any(|module| call.is_from(module)))
            .then_some(Library::Lenient)
    }
}

/// A key that is given again replaces the first.
fn merged(all: Vec<Field>) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    for field in all {
        match fields.iter().position(|old| old.name == field.name) {
            Some(position) => fields[position] = field,
            None => fields.push(field),
        }
    }
    fields
}
