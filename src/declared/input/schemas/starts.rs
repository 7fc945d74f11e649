//! The first call of a chain: `z.string()`, `Type.Object({…})`, `v.pipe(…)`.

use super::*;
use crate::declared::keywords;

/// They take a schema first and change it as the method of the same name would.
const WRAPPERS: [&str; 14] = [
    "optional",
    "exactoptional",
    "nullish",
    "nullable",
    "undefinedable",
    "readonly",
    "readonlyoptional",
    "partial",
    "required",
    "pick",
    "omit",
    "extend",
    "default",
    "nonoptional",
];

impl Reader {
    pub(super) fn start(
        &mut self,
        library: Library,
        call: Expr<'_>,
        depth: usize,
    ) -> Option<Schema> {
        let name = call.true_name().trim_end_matches("Async").to_ascii_lowercase();
        let mut schema = Schema::new(library, call);
        schema.field.scalar = Scalar::named(&name);
        match name.as_str() {
            "required" | "exist" | "valid" | "equal" | "forbidden" | "allow" | "invalid"
                if library == Library::Joi =>
            {
                self.apply(&mut schema, call, depth)?
            }
            _ if WRAPPERS.contains(&name.as_str()) => {
                schema = self.schema(call.arg(0)?, depth + 1)?;
                self.reshape(&mut schema, &name, call.arg(1), depth)?;
            }
            "pipe" if library == Library::Valibot => {
                schema = self.schema(call.arg(0)?, depth + 1)?;
                call.args()
                    .skip(1)
                    .try_for_each(|action| self.apply(&mut schema, action.made(), depth))?;
            }
            "object" | "strictobject" | "looseobject" => {
                schema.field.inner = call.arg(0).map_or(Vec::new(), |it| self.shape(it, depth + 1));
                schema.field.rules.extend((name == "strictobject").then_some(Rule::Closed));
            }
            "intersection" | "intersect" | "composite" => {
                for part in call.args().flat_map(Expr::items) {
                    self.reshape(&mut schema, "and", Some(part), depth);
                }
            }
            "union" => match self.literals(call, depth) {
                Some(choices) => schema.field.rules.push(choices),
                None => schema.forget(),
            },
            "array" => {
                schema.measure = Some(Measure::Items);
                self.reshape(&mut schema, "items", call.arg(0), depth);
            }
            "ref" if matches!(library, Library::Joi) => {
                schema.field.rules.push(Rule::SameAs(call.arg(0)?.text()?.into()))
            }
            _ => plain_value(&mut schema, &name, call),
        }
        if library == Library::TypeBox && schema.stage != Stage::Unknown {
            keyword_options(&mut schema, &name, call);
        }
        // Coercion turns a missing value into a string or false.
        if call.receiver().is_some_and(|it| it.name() == "coerce")
            && !matches!(name.as_str(), "number" | "date" | "bigint")
        {
            schema.field.make_optional();
        }
        Some(schema)
    }

    /// The choices of a union whose members are all literals.
    fn literals(&mut self, union: Expr<'_>, depth: usize) -> Option<Rule> {
        let mut all = Vec::new();
        for member in union.arg(0)?.items() {
            match &self.schema(member, depth + 1)?.field.rules[..] {
                [Rule::Required, Rule::OneOf(choices)] => all.extend(choices.iter().cloned()),
                _ => return None,
            }
        }
        Some(Rule::OneOf(all))
    }
}

fn plain_value(schema: &mut Schema, name: &str, call: Expr<'_>) {
    let rules = &mut schema.field.rules;
    match name {
        "string" => {
            schema.measure = Some(Measure::Characters);
            schema.rejects_empty = schema.library == Library::Joi;
        }
        "literal" => {
            match call.arg(0).and_then(|it| it.items().into_iter().map(Expr::choice).collect()) {
                Some(choices) => rules.push(Rule::OneOf(choices)),
                None => schema.forget(),
            }
        }
        "enum" | "enum_" | "nativeenum" | "picklist" | "unionenum" => {
            rules.extend(call.arg(0).and_then(Expr::choices).map(Rule::OneOf))
        }
        "number" | "numeric" | "int" | "integer" | "bigint" => {
            schema.measure = Some(Measure::Value);
            rules.extend(keywords::format(name));
        }
        "date" if call.receiver().is_some_and(|it| it.name() == "iso") => {
            rules.extend(keywords::format(name))
        }
        "boolean" | "bool" | "date" | "record" | "tuple" | "mixed" | "binary"
        | "discriminatedunion" | "variant" => {}
        _ if let Some(format) = keywords::format(name) => {
            schema.measure = Some(Measure::Characters);
            rules.push(format);
        }
        // In Joi and yup, presence is said apart from the type.
        _ if matches!(schema.library, Library::Joi | Library::Yup)
            && !matches!(name, "when" | "lazy") => {}
        // `any` or a preprocessed value may well accept nothing.
        _ => schema.forget(),
    }
}

/// TypeBox takes the keywords of JSON Schema as a last argument.
fn keyword_options(schema: &mut Schema, name: &str, call: Expr<'_>) {
    let index =
        usize::from(!matches!(name, "string" | "number" | "numeric" | "integer" | "boolean"));
    if let Some(options) = call.arg(index) {
        schema.field.rules.extend(json_schema::rules(options));
        if let Some(default) = options.option("default") {
            schema.field.default = Some(default.at);
            schema.field.make_optional();
        }
    }
}
