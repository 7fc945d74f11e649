//! Go's `binding` and `validate` tags, and Rust's `validate` and `garde` attributes.

use super::super::fields::measure_of;
use super::super::keywords;
use super::super::rule::{Choice, Measure};
use super::*;
use crate::ir::NodeKind;
use crate::link::Type;

pub fn go_field(program: &Program, field: DeclRef, depth: usize) -> Field {
    let tag = |keys: &[&str]| {
        let mut tags = Expr::annotations_of(program, field);
        tags.find(|tag| keys.contains(&tag.name())).and_then(|tag| tag.arg(0)?.text())
    };
    let ty = program.type_of_decl(field);
    let items = tag(&["binding", "validate"]).unwrap_or("").split(',').map(str::trim);
    let own = items.clone().take_while(|item| *item != "dive").filter(|item| !item.contains('|'));
    let is_pointer = program[field.file].source.text[program[field].span.start as usize..]
        .split_whitespace()
        .nth(1)
        .is_some_and(|ty| ty.starts_with('*'));
    let rules = own.flat_map(|item| go_rules(item, measure_of(&ty), is_pointer)).collect();
    let mut declared = Field::declared(program, field, rules);
    let names =
        tag(&["json"]).or(tag(&["form", "query", "uri"])).and_then(|tag| tag.split(',').next());
    if let Some(name) = names.filter(|name| !matches!(*name, "" | "-")) {
        declared.name = name.into();
    }
    let is_entered = !matches!(ty, Type::List(_)) || items.clone().any(|item| item == "dive");
    let is_skipped = items.clone().any(|item| matches!(item, "-" | "structonly" | "omitempty"));
    if is_entered && !is_skipped { declared.descend(program, field, depth) } else { declared }
}

fn go_rules(item: &str, measure: Option<Measure>, is_pointer: bool) -> Vec<Rule> {
    let (name, value) = item.split_once('=').unwrap_or((item, ""));
    let rule = match (name, measure) {
        // Only a pointer can tell a zero value from none.
        ("required", Some(Measure::Characters)) if !is_pointer => {
            return vec![Rule::Required, Rule::NotEmpty];
        }
        ("required", Some(Measure::Value)) if !is_pointer => {
            return vec![Rule::Required, Rule::NotZero];
        }
        ("required", _) => Some(Rule::Required),
        ("omitempty", _) => (!is_pointer).then_some(Rule::UnlessEmpty),
        ("oneof", _) if !value.contains('\'') => {
            Some(Rule::OneOf(value.split(' ').map(Choice::plain).collect()))
        }
        ("eqfield", _) => Some(Rule::SameAs(value.into())),
        _ if value.is_empty() => {
            keywords::format(name).or((name == "notblank").then_some(Rule::NotBlank))
        }
        _ => measure
            .and_then(|measure| keywords::limit(name, measure))
            .and_then(|(measure, side)| Some(Rule::bound(measure, side, value.parse().ok()?))),
    };
    rule.into_iter().collect()
}

pub fn rust_field(program: &Program, field: DeclRef, depth: usize) -> Field {
    let measure = measure_of(&program.type_of_decl(field)).unwrap_or(Measure::Characters);
    let attributes = Expr::annotations_of(program, field)
        .filter(|mark| matches!(mark.name(), "validate" | "garde"));
    let (mut rules, mut is_nested) = (Vec::new(), false);
    for attribute in attributes {
        is_nested |= attribute.call().is_none_or(|call| call.args.is_empty());
        rules.extend(
            attribute.option("custom").map(|function| Rule::Passes(function.word().into())),
        );
        for item in attribute.args() {
            let subject = || item.arg(0).or(item.options().first().map(|(_, value)| *value));
            match item.name() {
                "nested" | "dive" => is_nested = true,
                "required" => rules.push(Rule::Required),
                "must_match" | "matches" => {
                    rules.extend(subject().map(|other| Rule::SameAs(other.word().into())))
                }
                "custom" => {
                    rules.extend(subject().map(|function| Rule::Passes(function.word().into())))
                }
                "regex" | "pattern" => rules.extend(subject().map(|regex| match regex.kind() {
                    NodeKind::Text(pattern) => Rule::Matches(pattern.to_string()),
                    _ => Rule::Matches(regex.name().into()),
                })),
                _ => rules.extend(keywords::validator(item, measure)),
            }
        }
    }
    let declared = Field::declared(program, field, rules);
    if is_nested { declared.descend(program, field, depth) } else { declared }
}
