//! The tree of fields that each library's reader builds, and the flat list that is made of it.

use crate::declared::expr::Expr;
use crate::declared::rule::{Amount, Measure, Rule, Side, meaning, plain_key, tidy};
use crate::link::{DeclRef, FileId, NodeRef, Program};
use serde::{Deserialize, Serialize};

/// Everything that one field of some input must satisfy.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    /// The objects that the field is inside, outermost first, each with whether it is a list.
    pub inside: Vec<(String, bool)>,
    /// It binds only where this many of `inside` are given: the last of them may be absent.
    pub given: usize,
    /// Empty for the input as a whole.
    pub field: String,
    /// The rules are those of each item of the field.
    pub is_of_items: bool,
    pub rules: Vec<Rule>,
    /// The canonical text that gets fingerprinted.
    pub meaning: String,
    pub file: FileId,
    pub line: u32,
}

impl PartialEq for Check {
    fn eq(&self, other: &Check) -> bool {
        self.meaning == other.meaning
    }
}

impl Eq for Check {}

impl std::hash::Hash for Check {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.meaning.hash(state);
    }
}

#[derive(Clone)]
pub struct Field {
    /// Empty for rules on the object that holds it.
    pub name: String,
    pub rules: Vec<Rule>,
    /// The rules of each item that it holds.
    pub each: Vec<Rule>,
    /// The fields of the object that it is, or of each that it holds.
    pub inner: Vec<Field>,
    pub is_list: bool,
    /// Left out, it is still checked, as an empty object.
    pub is_implied: bool,
    /// Null may be given for it, even where it is required.
    pub is_nullable: bool,
    /// The project's functions that are given its value and raise if it is bad.
    pub functions: Vec<DeclRef>,
    /// What a schema says that it is, or that each of its items is.
    pub scalar: Option<Scalar>,
    pub default: Option<NodeRef>,
    /// The part of the request that it is in, where that is said for each field.
    pub section: Option<&'static str>,
    pub file: FileId,
    pub line: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    Text,
    Number,
    Bool,
    /// An object whose fields may not be known.
    Object,
}

impl Scalar {
    /// From the name of a type in a schema, in lower case.
    pub fn named(name: &str) -> Option<Scalar> {
        Some(match name {
            "string" => Scalar::Text,
            "number" | "numeric" | "int" | "integer" => Scalar::Number,
            "boolean" | "bool" => Scalar::Bool,
            "object" | "strictobject" | "looseobject" | "record" => Scalar::Object,
            _ => return None,
        })
    }
}

impl Field {
    pub fn new(name: &str, rules: Vec<Rule>, file: FileId, line: u32) -> Self {
        Field {
            name: name.into(),
            rules,
            each: Vec::new(),
            inner: Vec::new(),
            is_list: false,
            is_implied: false,
            is_nullable: false,
            functions: Vec::new(),
            scalar: None,
            default: None,
            section: None,
            file,
            line,
        }
    }

    pub fn at(name: &str, rules: Vec<Rule>, place: Expr<'_>) -> Self {
        Field::new(name, rules, place.at.file, place.line())
    }

    pub fn declared(program: &Program, decl: DeclRef, rules: Vec<Rule>) -> Self {
        Field::new(&program[decl].name, rules, decl.file, program[decl].line)
    }

    pub fn is_required(&self) -> bool {
        self.rules.contains(&Rule::Required)
    }

    pub fn make_optional(&mut self) {
        self.rules.retain(|rule| *rule != Rule::Required);
    }

    pub fn make_all_optional(&mut self) {
        self.make_optional();
        self.inner.iter_mut().for_each(Field::make_all_optional);
    }

    /// Makes it a list of `item`.
    pub fn hold(&mut self, mut item: Field) {
        item.make_optional();
        self.is_list = true;
        if !item.is_list {
            (self.each, self.inner, self.scalar) = (item.rules, item.inner, item.scalar);
        }
    }

    /// Drops all that is known of it.
    pub fn forget(&mut self) {
        *self = Field::new(&self.name, Vec::new(), self.file, self.line);
    }
}

/// Adds `field`, in the place of one of its name if there is one.
pub fn put(fields: &mut Vec<Field>, field: Field) {
    match fields.iter().position(|old| old.name == field.name) {
        Some(position) => fields[position] = field,
        None => fields.push(field),
    }
}

pub fn checks(program: &Program, fields: Vec<Field>) -> Vec<Check> {
    let mut checks = Vec::new();
    for field in fields {
        flatten(program, field, &[], 0, &mut checks);
    }
    checks
}

fn flatten(
    program: &Program,
    mut field: Field,
    inside: &[(String, bool)],
    given: usize,
    checks: &mut Vec<Check>,
) {
    let given_below = match field.is_list {
        // To speak of an item is to say that there is one.
        true => 0,
        false if field.is_implied || (field.is_required() && !field.is_nullable) => given,
        false => inside.len() + 1,
    };
    for whole in field.inner.extract_if(.., |inner| inner.name.is_empty()) {
        if field.is_list { &mut field.each } else { &mut field.rules }.extend(whole.rules);
    }
    // Those of the outermost fields are validators, whose own rejections are told.
    if !inside.is_empty() {
        field
            .rules
            .extend(field.functions.iter().map(|it| Rule::Passes(program[*it].name.to_string())));
    }
    let path: String = inside.iter().map(|(name, _)| name.as_str()).chain([&*field.name]).collect();
    let is_nameable = field.name.is_empty() || !plain_key(&field.name).is_empty();
    for (rules, is_of_items) in [(field.rules, false), (field.each, true)] {
        let rules = simplified(rules);
        if rules.is_empty() || !is_nameable {
            continue;
        }
        // Any other rule speaks of a value, which takes the objects around it for granted.
        let given = if rules.contains(&Rule::Required) { given } else { 0 };
        let marks = [if is_of_items { "[]" } else { "" }, if given > 0 { "?" } else { "" }];
        checks.push(Check {
            meaning: format!("{}{}: {}", plain_key(&path), marks.concat(), meaning(&rules)),
            inside: inside.to_vec(),
            given,
            field: field.name.clone(),
            is_of_items,
            rules,
            file: field.file,
            line: field.line,
        });
    }
    let inside = [inside, &[(field.name, field.is_list)]].concat();
    for inner in field.inner {
        flatten(program, inner, &inside, given_below, checks);
    }
}

fn simplified(rules: Vec<Rule>) -> Vec<Rule> {
    let all: Vec<Rule> = rules.into_iter().map(inclusive).collect();
    let needed = all.iter().filter(|rule| !all.iter().any(|other| makes_redundant(other, rule)));
    let mut rules = tidy(needed.map(|rule| exact(rule, &all)));
    if rules.contains(&Rule::UnlessEmpty) {
        rules.retain(|rule| !matches!(rule, Rule::NotEmpty | Rule::NotBlank));
        if !rules.iter().any(may_reject_empty) {
            rules.retain(|rule| *rule != Rule::UnlessEmpty);
        }
    }
    rules
}

/// More than 2 characters are at least 3.
fn inclusive(rule: Rule) -> Rule {
    match rule {
        Rule::Bound(Measure::Value, ..) => rule,
        Rule::Bound(count, Side::Above, Amount::Number(n)) => {
            Rule::bound(count, Side::AtLeast, n + 1.0)
        }
        Rule::Bound(count, Side::Below, Amount::Number(n)) => {
            Rule::bound(count, Side::AtMost, n - 1.0)
        }
        other => other,
    }
}

/// A bound says nothing beside a tighter one, or beside a list of the values.
fn makes_redundant(other: &Rule, rule: &Rule) -> bool {
    match (other, rule) {
        (Rule::OneOf(choices), Rule::Bound(Measure::Value | Measure::Characters, ..)) => {
            !choices.is_empty()
        }
        (Rule::Bound(_, _, Amount::Number(tight)), Rule::Bound(_, side, Amount::Number(loose))) => {
            other.is_same_kind(rule)
                && if *side < Side::Exactly { tight > loose } else { tight < loose }
        }
        _ => false,
    }
}

/// At least and at most 36 are exactly 36.
fn exact(rule: &Rule, all: &[Rule]) -> Rule {
    match rule {
        Rule::Bound(measure, Side::AtLeast | Side::AtMost, amount)
            if [Side::AtLeast, Side::AtMost]
                .iter()
                .all(|side| all.contains(&Rule::Bound(*measure, *side, amount.clone()))) =>
        {
            Rule::Bound(*measure, Side::Exactly, amount.clone())
        }
        other => other.clone(),
    }
}

fn may_reject_empty(rule: &Rule) -> bool {
    if let Rule::Bound(Measure::Value, Side::AtLeast, Amount::Number(least)) = rule {
        return *least > 0.0;
    }
    !matches!(
        rule,
        Rule::Required
            | Rule::UnlessEmpty
            | Rule::Bound(_, Side::AtMost | Side::Below, _)
            | Rule::NoneOf(_)
            | Rule::Unique { .. }
            | Rule::UniqueWith(_)
            | Rule::Exists
    )
}
