//! express-validator: chains, lists of them, `checkSchema` and `oneOf`.

use super::*;
use crate::declared::keywords;
use crate::declared::rule::Measure;
use crate::ir::NodeKind;

const PACKAGE: &str = "express-validator";
const SOURCES: [&str; 6] = ["body", "check", "param", "query", "header", "cookie"];
/// Lists and chains read for one expression.
const MOST_PARTS: usize = 256;
const LONGEST_CHAIN: usize = 64;

/// One validator, sanitiser or modifier of a chain.
#[derive(Clone, Copy)]
struct Step<'p> {
    name: &'p str,
    argument: Option<Expr<'p>>,
}

/// Nothing unless there is a chain in it. Those on one field add up.
pub fn fields(chains: Expr<'_>) -> Option<Vec<Field>> {
    let found = read(chains, &mut { MOST_PARTS });
    let mut fields = Vec::new();
    for field in found {
        let path = field.name.replace('[', ".").replace(']', "");
        insert(&mut fields, &path.split('.').collect::<Vec<_>>(), field);
    }
    Some(fields).filter(|fields| !fields.is_empty())
}

/// Each field is named by its whole path.
fn read(written: Expr<'_>, parts: &mut usize) -> Vec<Field> {
    let Some(left) = parts.checked_sub(1) else { return Vec::new() };
    *parts = left;
    let value = written.made();
    let mut below = |it: Expr<'_>| read(it, parts);
    match value.true_name() {
        _ if matches!(value.kind(), NodeKind::List(_)) => {
            value.items().into_iter().flat_map(below).collect()
        }
        _ if let NodeKind::Spread(list) = value.kind() => below(value.to(*list)),
        "checkSchema" if value.is_from(PACKAGE) => value.arg(0).map_or(Vec::new(), schema),
        "checkExact" if value.is_from(PACKAGE) => value.arg(0).map_or(Vec::new(), below),
        "oneOf" if value.is_from(PACKAGE) => {
            let mut names: Vec<String> =
                value.arg(0).into_iter().flat_map(below).map(|it| it.name).collect();
            names.dedup();
            Vec::from_iter(
                (!names.is_empty()).then(|| Field::at("", vec![Rule::Either(names)], value)),
            )
        }
        _ => chain(value).unwrap_or_default(),
    }
}

/// `body("email").isEmail().isLength({ max: 80 })`
fn chain(last: Expr<'_>) -> Option<Vec<Field>> {
    let before = |call: &Expr<'_>| call.receiver().is_some_and(|it| it.made().call().is_some());
    let calls = std::iter::successors(Some(last), |call| {
        call.receiver().filter(|_| before(call)).map(Expr::made)
    });
    let mut calls: Vec<Expr<'_>> = calls.take(LONGEST_CHAIN).collect();
    let source =
        calls.pop().filter(|call| SOURCES.contains(&call.true_name()) && call.is_from(PACKAGE))?;
    let steps: Vec<Step<'_>> =
        calls.iter().rev().map(|call| Step { name: call.name(), argument: call.arg(0) }).collect();
    let names = source.arg(0)?.texts()?.into_iter();
    let section = SOURCES.into_iter().find(|it| *it == source.true_name());
    let has = |name: &str| steps.iter().any(|step| step.name == name);
    let scalar = has("isString").then_some(Scalar::Text);
    let field = |name| Field { section, scalar, ..Field::at(name, rules(&steps), source) };
    Some(names.map(field).collect())
}

/// `{ email: { isEmail: true, isLength: { options: { max: 80 } } } }`
fn schema(object: Expr<'_>) -> Vec<Field> {
    let field = |(key, value): (Expr<'_>, Expr<'_>)| {
        let mut steps = Vec::new();
        for (name, setting) in value.value().options() {
            if name == "in" || setting.truth() == Some(false) || setting.option("if").is_some() {
                continue;
            }
            if setting.flag("negated") == Some(true) {
                steps.push(Step { name: "not", argument: None });
            }
            // A list of options holds the arguments.
            let argument =
                setting.option("options").and_then(|options| options.items().first().copied());
            steps.push(Step { name, argument });
        }
        Some(Field::at(key.text()?, rules(&steps), key))
    };
    object.properties().into_iter().filter_map(field).collect()
}

fn rules(steps: &[Step<'_>]) -> Vec<Rule> {
    let (mut rules, mut is_negated, mut is_trimmed) = (Vec::new(), false, false);
    for step in steps {
        match (step.name, std::mem::take(&mut is_negated)) {
            ("if" | "customSanitizer" | "replace", _) => break,
            ("not", _) => is_negated = true,
            ("trim", _) => is_trimmed = true,
            ("isEmpty", true) | ("notEmpty", false) => rules
                .extend([Rule::Required, if is_trimmed { Rule::NotBlank } else { Rule::NotEmpty }]),
            (_, true) => rules.extend(step.rules().into_iter().filter_map(Rule::opposite)),
            (_, false) => rules.extend(step.rules()),
        }
    }
    // Wherever it stands, it speaks for the whole chain.
    for step in steps.iter().filter(|step| matches!(step.name, "optional" | "default")) {
        rules.retain(|rule| *rule != Rule::Required);
        rules.extend((step.name == "default" || step.counts_falsy()).then_some(Rule::UnlessEmpty));
    }
    rules
}

impl Step<'_> {
    fn counts_falsy(self) -> bool {
        self.argument.is_some_and(|options| {
            options.flag("checkFalsy") == Some(true)
                || options.option("values").and_then(Expr::text) == Some("falsy")
        })
    }

    fn rules(self) -> Vec<Rule> {
        let limits =
            |measure| self.argument.into_iter().flat_map(move |it| keywords::options(it, measure));
        match self.name {
            "exists" => [Rule::Required]
                .into_iter()
                .chain(self.counts_falsy().then_some(Rule::NotEmpty))
                .collect(),
            "custom" => vec![Rule::Passes(self.argument.map_or("", Expr::name).into())],
            "equals" => {
                Vec::from_iter(self.argument.and_then(Expr::choice).map(|it| Rule::OneOf(vec![it])))
            }
            "isArray" => limits(Measure::Items).collect(),
            "isLength" => limits(Measure::Characters).collect(),
            "isInt" | "isFloat" => {
                limits(Measure::Value).chain(keywords::format(self.name)).collect()
            }
            "isIn" | "matches" => Vec::from_iter(
                self.argument.and_then(|it| keywords::valued(self.name, it, Measure::Value)),
            ),
            name if name.starts_with("is") => Vec::from_iter(keywords::format(name)),
            _ => Vec::new(),
        }
    }
}

/// Puts the rules of `field` at a path such as `lines.*.count`.
fn insert(fields: &mut Vec<Field>, path: &[&str], field: Field) {
    let [name, rest @ ..] = path else { return };
    let at =
        fields.iter().position(|old| old.name == *name && !name.is_empty()).unwrap_or_else(|| {
            // A path is looked up whether or not its start is there.
            fields.push(Field {
                is_implied: true,
                section: field.section,
                scalar: field.scalar.filter(|_| rest.is_empty()),
                ..Field::new(name, Vec::new(), field.file, field.line)
            });
            fields.len() - 1
        });
    let holder = &mut fields[at];
    match rest {
        [] => holder.rules.extend(field.rules),
        ["*"] => holder.each.extend(field.rules.into_iter().filter(|rule| *rule != Rule::Required)),
        ["*", below @ ..] => {
            holder.is_list = true;
            insert(&mut holder.inner, below, field);
        }
        below => insert(&mut holder.inner, below, field),
    }
}
