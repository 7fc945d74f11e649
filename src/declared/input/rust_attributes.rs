//! The attributes of the validator and garde crates.

use super::*;
use crate::declared::fields::{all_fields, measure_of};
use crate::declared::keywords;
use crate::declared::rule::Measure;
use crate::link::Meaning;

pub fn fields(walk: Walk<'_>, class: DeclRef) -> Vec<Field> {
    let program = walk.program;
    let declared = all_fields(program, class).into_iter();
    let mut fields: Vec<Field> = declared.map(|decl| field(walk, class, decl)).collect();
    for schema in attributes(program, class)
        .flat_map(Expr::args)
        .filter(|it| matches!(it.name(), "schema" | "custom"))
    {
        fields.push(Field::at("", Vec::from_iter(subject(schema).map(passes)), schema));
    }
    fields
}

fn attributes(program: &Program, decl: DeclRef) -> impl Iterator<Item = Expr<'_>> {
    Expr::annotations_of(program, decl).filter(|mark| matches!(mark.name(), "validate" | "garde"))
}

fn field(walk: Walk<'_>, class: DeclRef, decl: DeclRef) -> Field {
    let (program, ty) = (walk.program, walk.program.type_of_decl(decl));
    let measure = measure_of(&ty).unwrap_or(Measure::Characters);
    let mut field = Field::declared(program, decl, Vec::new());
    field.name = serde_shape::input_name(program, class, decl);
    for attribute in attributes(program, decl) {
        let mut is_nested = attribute.call().is_none_or(|call| call.args.is_empty());
        field.rules.extend(attribute.option("custom").map(passes));
        field.rules.extend(attribute.option("regex").map(|regex| matches(regex, decl)));
        field
            .rules
            .extend(attribute.option("must_match").map(|other| Rule::SameAs(other.word().into())));
        for item in attribute.args() {
            let inner = || item.args().flat_map(|it| rules(it, Measure::Characters, decl));
            match (item.name(), &ty) {
                ("nested" | "dive", _) => is_nested = true,
                ("inner", Type::List(_)) => field.each.extend(inner()),
                ("inner", Type::Optional(_)) if measure != Measure::Items => {
                    field.rules.extend(inner())
                }
                _ => field.rules.extend(rules(item, measure, decl)),
            }
        }
        if is_nested {
            walk.descend(&mut field, &ty);
            field.is_implied = !matches!(ty, Type::Optional(_));
        }
    }
    field
}

fn rules(item: Expr<'_>, measure: Measure, scope: DeclRef) -> Vec<Rule> {
    let rule = match item.name() {
        "required" => Some(Rule::Required),
        "must_match" | "matches" => subject(item).map(|other| Rule::SameAs(other.word().into())),
        "custom" => subject(item).map(passes),
        "regex" | "pattern" => subject(item).map(|regex| matches(regex, scope)),
        "length" => return keywords::options(item, measure).collect(),
        "range" => return keywords::options(item, Measure::Value).collect(),
        name => keywords::format(name),
    };
    Vec::from_iter(rule)
}

fn subject(item: Expr<'_>) -> Option<Expr<'_>> {
    item.arg(0).or_else(|| ["function", "path", "other"].iter().find_map(|key| item.option(key)))
}

fn passes(function: Expr<'_>) -> Rule {
    Rule::Passes(function.word().into())
}

/// A pattern, or the name of a static that holds one, which may be given as a string.
fn matches(regex: Expr<'_>, scope: DeclRef) -> Rule {
    let pattern = match regex.program.lookup(scope, regex.word()) {
        Meaning::Decl(holder) => {
            Expr::body_of(regex.program, holder).and_then(Expr::compiled_pattern)
        }
        _ => None,
    };
    Rule::Matches(pattern.unwrap_or(regex.word()).into())
}
