//! What a declaration demands of a value, in terms that are the same for every library.

use serde::{Deserialize, Serialize};

pub use super::format::Format;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Rule {
    Required,
    /// The other rules are not applied to an empty value.
    UnlessEmpty,
    NotEmpty,
    NotBlank,
    NotZero,
    /// It may be left out, but not given as null.
    NotNull,
    /// It must not be given.
    Absent,
    Is(Format),
    Bound(Measure, Side, Amount),
    OneOf(Vec<Choice>),
    NoneOf(Vec<Choice>),
    Matches(String),
    /// It does not match the pattern.
    Avoids(String),
    /// It refers to something that is stored.
    Exists,
    /// An object has no fields but those declared.
    Closed,
    /// An object has a valid value for one of these fields.
    Either(Vec<String>),
    /// It equals another field.
    SameAs(String),
    /// A function of the project accepts it. The name of a closure is empty.
    Passes(String),
    /// A condition that could not be put in words.
    Satisfies(String),
    Unique {
        ignores_case: bool,
        condition: Option<String>,
    },
    /// It is unique among those with the same values of these fields.
    UniqueWith(Vec<String>),
    /// What deleting the entity that it refers to does.
    OnDelete {
        target: String,
        action: Action,
    },
    /// The entities that it holds are deleted with their holder.
    Owns {
        target: String,
    },
    /// It counts updates, for optimistic locking.
    Version,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Measure {
    Value,
    Characters,
    Items,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Side {
    AtLeast,
    Above,
    Exactly,
    AtMost,
    Below,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Amount {
    Number(f64),
    /// A setting, whose value the source does not fix.
    Named(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Choice {
    pub value: String,
    /// The value, or the name of its constant where that says more.
    pub shown: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    Cascade,
    Clear,
    Refuse,
}

impl PartialEq for Choice {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Choice {
    pub fn plain(value: impl Into<String>) -> Self {
        let value = value.into();
        Choice { shown: value.clone(), value }
    }
}

impl Action {
    /// From `CASCADE`, `SET_NULL`, `SetNull`, `set null` and the like.
    pub fn named(name: &str) -> Option<Action> {
        match plain_key(name).as_str() {
            "cascade" | "dbcascade" => Some(Action::Cascade),
            "setnull" | "dbsetnull" | "null" => Some(Action::Clear),
            "restrict" | "protect" => Some(Action::Refuse),
            _ => None,
        }
    }
}

impl Rule {
    pub const UNIQUE: Rule = Rule::Unique { ignores_case: false, condition: None };

    pub fn bound(measure: Measure, side: Side, amount: f64) -> Rule {
        Rule::Bound(measure, side, Amount::Number(amount))
    }

    pub fn on_delete(target: &str, action: &str) -> Option<Rule> {
        Some(Rule::OnDelete { target: target.into(), action: Action::named(action)? })
    }

    /// The rule that accepts just what this one turns down, if there is one.
    pub fn opposite(self) -> Option<Rule> {
        match self {
            Rule::OneOf(choices) => Some(Rule::NoneOf(choices)),
            Rule::Matches(pattern) => Some(Rule::Avoids(pattern)),
            Rule::Required => Some(Rule::Absent),
            _ => None,
        }
    }

    /// Whether the two speak of the same thing, so that one would replace the other.
    pub fn is_same_kind(&self, other: &Rule) -> bool {
        match (self, other) {
            (Rule::Bound(measure, side, _), Rule::Bound(other, other_side, _)) => {
                (measure, side) == (other, other_side)
            }
            (Rule::Satisfies(_), _) => self.key() == other.key(),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// Its place in a sentence, and its canonical text. The text is fingerprinted: never reword it.
    pub fn key(&self) -> (u8, String) {
        match self {
            Rule::Required => (0, "required".into()),
            Rule::NotNull => (0, "not-null".into()),
            Rule::Absent => (0, "absent".into()),
            Rule::UnlessEmpty => (1, "unless-empty".into()),
            Rule::NotEmpty => (2, "not-empty".into()),
            Rule::NotBlank => (3, "not-blank".into()),
            Rule::NotZero => (4, "not-zero".into()),
            Rule::Unique { ignores_case, condition } => (
                5,
                format!("unique {ignores_case} {}", squeezed(condition.as_deref().unwrap_or(""))),
            ),
            Rule::UniqueWith(fields) => (5, format!("unique-with {}", keys(fields))),
            Rule::Is(format) => (6, format!("is {}", format.key())),
            Rule::Bound(measure, side, amount) => {
                let amount = match amount {
                    Amount::Number(number) => number.to_string(),
                    Amount::Named(name) => name.clone(),
                };
                (7, format!("bound {} {} {amount}", *measure as u8, *side as u8))
            }
            Rule::OneOf(choices) => (8, format!("one-of {}", values(choices))),
            Rule::NoneOf(choices) => (8, format!("none-of {}", values(choices))),
            Rule::Avoids(pattern) => (9, format!("avoids {pattern}")),
            Rule::Exists => (9, "exists".into()),
            Rule::Closed => (9, "closed".into()),
            Rule::Either(fields) => (10, format!("either {}", keys(fields))),
            Rule::Matches(pattern) => (9, format!("matches {pattern}")),
            Rule::SameAs(field) => (10, format!("same-as {}", plain_key(field))),
            // Renaming a function changes no behaviour.
            Rule::Passes(_) => (11, "passes".into()),
            Rule::Satisfies(condition) => (12, format!("satisfies {}", squeezed(condition))),
            Rule::OnDelete { action, .. } => (13, format!("on-delete {}", *action as u8)),
            Rule::Owns { .. } => (14, "owns".into()),
            Rule::Version => (15, "version".into()),
        }
    }

    /// A rule that every value passes.
    fn is_vacuous(&self) -> bool {
        match self {
            Rule::Bound(Measure::Value, ..) => false,
            Rule::Bound(_, Side::AtLeast, amount) => *amount == Amount::Number(0.0),
            Rule::OneOf(choices) | Rule::NoneOf(choices) => choices.is_empty(),
            _ => false,
        }
    }
}

/// In the order of a sentence, with nothing said twice.
pub fn tidy(rules: impl IntoIterator<Item = Rule>) -> Vec<Rule> {
    let simplest = |rule: Rule| match rule {
        Rule::Bound(Measure::Characters | Measure::Items, Side::AtLeast, Amount::Number(1.0)) => {
            Rule::NotEmpty
        }
        other => other,
    };
    let mut rules: Vec<Rule> =
        rules.into_iter().filter(|rule| !rule.is_vacuous()).map(simplest).collect();
    let implies_content = |rule: &Rule| {
        matches!(
            rule,
            Rule::NotBlank | Rule::Bound(Measure::Characters | Measure::Items, Side::AtLeast, _)
        )
    };
    if rules.iter().any(implies_content) {
        rules.retain(|rule| *rule != Rule::NotEmpty);
    }
    if rules.contains(&Rule::Is(Format::Integer)) {
        rules.retain(|rule| *rule != Rule::Is(Format::Number));
    }
    rules.sort_by_cached_key(Rule::key);
    rules.dedup();
    if rules == [Rule::UnlessEmpty] { Vec::new() } else { rules }
}

pub fn meaning(rules: &[Rule]) -> String {
    rules.iter().map(|rule| rule.key().1).collect::<Vec<_>>().join("; ")
}

/// The same for `max_length`, `maxLength` and `MaxLength`.
pub fn plain_key(name: &str) -> String {
    plain_letters(name).collect()
}

pub fn has_same_key(first: &str, second: &str) -> bool {
    // Most names differ in their first letter, and lowering a whole name is slow.
    let starts = [first, second].map(|it| it.bytes().next().filter(u8::is_ascii_alphabetic));
    let may_match = !matches!(starts, [Some(a), Some(b)] if !a.eq_ignore_ascii_case(&b));
    may_match && (first == second || plain_letters(first).eq(plain_letters(second)))
}

fn plain_letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}

fn values(choices: &[Choice]) -> String {
    let mut values: Vec<&str> = choices.iter().map(|choice| choice.value.as_str()).collect();
    values.sort_unstable();
    values.join("|")
}

fn keys(fields: &[String]) -> String {
    let mut keys: Vec<String> = fields.iter().map(|field| plain_key(field)).collect();
    keys.sort_unstable();
    keys.join("|")
}

fn squeezed(code: &str) -> String {
    code.split_whitespace().collect()
}
