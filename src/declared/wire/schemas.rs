//! JavaScript's schemas: zod, Joi and their kin, JSON Schema, and chains of validators.

use super::*;
use crate::declared::input::Scalar;
use crate::declared::rule::{Measure, Rule, plain_key};
use crate::model::Place;

/// Objects of options inside one another that are searched for schemas.
const MAX_NESTING: usize = 6;

pub fn shape(reader: Reader<'_>, schema: Expr<'_>) -> Option<Shape> {
    Some(of_field(reader.program, &input::schema_field(schema)?))
}

fn of_field(program: &Program, field: &Field) -> Shape {
    let rules = if field.is_list { &field.each } else { &field.rules };
    let named = field.inner.iter().filter(|it| !it.name.is_empty());
    let mut one = match field.scalar {
        _ if named.clone().next().is_some() => Shape::object(named.map(|it| property(program, it))),
        Some(Scalar::Text) => Kind::Text.into(),
        Some(Scalar::Number) => Kind::Number.into(),
        Some(Scalar::Bool) => Kind::Bool.into(),
        Some(Scalar::Object) => Shape::map(Shape::default()),
        None => implied(rules),
    };
    one.add(rules.iter().cloned());
    let mut shape = if field.is_list { Shape::list(one) } else { one };
    shape.add(field.rules.iter().filter(|_| field.is_list).cloned());
    if field.is_nullable { shape.nullable() } else { shape }
}

/// What a value must be for its rules to make sense.
fn implied(rules: &[Rule]) -> Shape {
    let of_rule = |rule: &Rule| match rule {
        Rule::Is(format) if !format.is_plain_type() => Some(Kind::Text.into()),
        Rule::Matches(_) | Rule::Bound(Measure::Characters, ..) => Some(Kind::Text.into()),
        Rule::Bound(Measure::Items, ..) => Some(Shape::list(Shape::default())),
        Rule::OneOf(choices) => Some(Shape::one_of(choices.clone(), true)),
        _ => None,
    };
    rules.iter().find_map(of_rule).unwrap_or_default()
}

fn property(program: &Program, field: &Field) -> Property {
    let mut property = Property::new(&field.name, of_field(program, field), field.file, field.line);
    property.default = field.default.and_then(|at| literal(Expr { program, at }));
    property.required(field.is_required())
}

/// The part of a request that libraries call by this word.
pub fn place_named(word: &str) -> Option<Place> {
    Some(match plain_key(word).as_str() {
        "body" | "payload" | "json" | "form" | "files" => Place::Body,
        "query" | "querystring" | "searchparams" => Place::Query,
        "params" | "param" | "path" | "viewargs" => Place::Path,
        "headers" | "header" => Place::Header,
        "cookies" | "cookie" | "signedcookies" => Place::Cookie,
        _ => return None,
    })
}

/// What the arguments of a validating middleware or of a route's declaration describe.
#[derive(Default)]
pub struct Described {
    /// Each with its place, if that is said.
    pub inputs: Vec<(Option<Place>, Shape)>,
    pub outputs: Vec<(Option<u16>, Shape)>,
}

impl Wire<'_> {
    /// The schemas that `node` is, holds, or is called with.
    pub fn schemas_in(self, node: NodeRef) -> Described {
        let (mut found, whole) = (Described::default(), Expr { program: self.program, at: node });
        if !self.chains(whole, &mut found) {
            let args: Vec<Expr<'_>> = whole.args().collect();
            let place = args.iter().find_map(|it| place_named(it.text()?));
            args.into_iter().for_each(|arg| self.search(arg, place, 0, &mut found));
        }
        found
    }

    fn chains(self, value: Expr<'_>, found: &mut Described) -> bool {
        let Some(fields) = input::chain_fields(value) else { return false };
        for field in fields.iter().filter(|it| !it.name.is_empty()) {
            let place = field.section.and_then(place_named);
            found.inputs.push((place, Shape::object([property(self.program, field)])));
        }
        true
    }

    fn search(self, value: Expr<'_>, place: Option<Place>, depth: usize, found: &mut Described) {
        if depth > MAX_NESTING || self.chains(value, found) {
            return;
        }
        if let Some(field) = input::schema_field(value) {
            let is_section = |it: &&Field| {
                place_named(&it.name).is_some() && matches!(it.scalar, None | Some(Scalar::Object))
            };
            let named = field.inner.iter().filter(|it| !it.name.is_empty());
            let sections: Vec<&Field> = named.clone().filter(is_section).collect();
            if place.is_none() && sections.len() * 2 > named.count() {
                let each = sections
                    .into_iter()
                    .map(|it| (place_named(&it.name), of_field(self.program, it)));
                found.inputs.extend(each.filter(|(_, shape)| shape.is_telling()));
            } else {
                found.inputs.push((place, of_field(self.program, &field)));
            }
            return;
        }
        let value = value.made();
        let options = value.arg(0).filter(|_| value.outside().is_some()).map_or(value, Expr::made);
        let mut loose = Vec::new();
        for (key, inner) in options.properties() {
            match (key.word(), place) {
                ("response" | "responses", None) => self.responses(inner, found),
                (word, None) if place_named(word).is_some() => {
                    self.search(inner, place_named(word), depth + 1, found)
                }
                ("schema" | "request" | "validate" | "content" | "application/json", _)
                    if place.is_none_or(|it| it == Place::Body) =>
                {
                    self.search(inner, place, depth + 1, found)
                }
                (name, _) => loose.extend(input::schema_field(inner).map(|it| {
                    property(
                        self.program,
                        &Field { name: name.into(), file: key.at.file, line: key.line(), ..it },
                    )
                })),
            }
        }
        if !loose.is_empty() {
            found.inputs.push((place, Shape::object(loose)));
        }
    }

    /// `{ 200: schema }`, where the schema may lie under a content type.
    fn responses(self, statuses: Expr<'_>, found: &mut Described) {
        for (key, described) in statuses.properties() {
            let status = key.number().map(|it| it as u16);
            let is_success =
                status.map_or(key.word().starts_with('2'), |it| (200..300).contains(&it));
            let mut inner = Described::default();
            self.search(described, Some(Place::Body), 1, &mut inner);
            found.outputs.extend(
                inner.inputs.into_iter().filter(|_| is_success).map(|(_, it)| (status, it)),
            );
        }
    }
}
