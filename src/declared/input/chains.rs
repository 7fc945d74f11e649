//! The chains of express-validator.

use super::super::keywords;
use super::super::rule::Measure;
use super::*;

const SOURCES: [&str; 6] = ["body", "check", "param", "query", "header", "cookie"];

/// `body("email").isEmail().isLength({ max: 80 })`
fn validation_chain(chain: Expr<'_>) -> Option<Field> {
    let mut calls: Vec<Expr<'_>> = std::iter::successors(Some(chain.value()), |call| {
        call.receiver().filter(|r| r.call().is_some())
    })
    .collect();
    let source = calls
        .pop()
        .filter(|call| SOURCES.contains(&call.name()) && call.is_from("express-validator"))?;
    let (mut rules, mut is_negated, mut is_optional) = (Vec::new(), false, false);
    for call in calls.into_iter().rev() {
        match (call.name(), std::mem::take(&mut is_negated)) {
            ("if", _) => break,
            ("not", _) => is_negated = true,
            ("isEmpty", true) | ("notEmpty", false) => {
                rules.extend([Rule::Required, Rule::NotEmpty])
            }
            (_, true) => {}
            ("optional", _) => is_optional = true,
            ("exists", _) => rules.push(Rule::Required),
            ("isArray", _) => rules.extend(keywords::options(call, Measure::Items)),
            ("isInt" | "isFloat", _) => rules.extend(
                keywords::bare(call.name())
                    .into_iter()
                    .chain(keywords::options(call, Measure::Value)),
            ),
            (name, _) if name.starts_with("is") || name == "matches" => {
                rules.extend(keywords::validator(call, Measure::Value))
            }
            _ => {}
        }
    }
    rules.retain(|rule| !is_optional || *rule != Rule::Required);
    Some(Field::new(source.arg(0)?.text()?, rules, source.at.file, source.line()))
}

/// One chain or a list of them; those on one field add up.
pub fn fields(chains: Expr<'_>) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    for chain in chains.items().into_iter().filter_map(validation_chain) {
        match fields.iter_mut().find(|field| field.name == chain.name) {
            Some(field) => field.rules.extend(chain.rules),
            None => fields.push(chain),
        }
    }
    fields
}
