//! The names that validation libraries share: `maxLength`, `max_length` and `MaxLengthValidator`
//! mean the same in all of them.

use super::expr::Expr;
use super::rule::{Format, Measure, Rule, Side, plain_key};

/// `IsEmail`, `EmailField` and `EmailValidator` are all `email`.
pub fn stem(name: &str) -> String {
    let key = plain_key(
        name.strip_prefix("Is")
            .or(name.strip_prefix("is").filter(|rest| rest.starts_with(char::is_uppercase)))
            .unwrap_or(name),
    );
    key.strip_suffix("validator").or(key.strip_suffix("field")).unwrap_or(&key).to_owned()
}

pub fn format(name: &str) -> Option<Rule> {
    Format::named(&stem(name)).map(Rule::Is)
}

/// A format other than a plain type, which is not worth a sentence where types are converted.
pub fn text_format(name: &str) -> Option<Rule> {
    Format::named(&stem(name)).filter(|format| !format.is_plain_type()).map(Rule::Is)
}

/// What a limit of this name bounds. `measure` is that of a bare `min` or `max`.
pub fn limit(name: &str, measure: Measure) -> Option<(Measure, Side)> {
    let length = if measure == Measure::Items { measure } else { Measure::Characters };
    Some(match stem(name).as_str() {
        "min" | "gte" | "ge" => (measure, Side::AtLeast),
        "max" | "lte" | "le" => (measure, Side::AtMost),
        "gt" | "greater" | "morethan" => (measure, Side::Above),
        "lt" | "less" | "lessthan" => (measure, Side::Below),
        "len" | "equal" => (measure, Side::Exactly),
        "minimum" | "minvalue" => (Measure::Value, Side::AtLeast),
        "maximum" | "maxvalue" => (Measure::Value, Side::AtMost),
        "exclusiveminimum" | "exclusivemin" | "gtvalue" => (Measure::Value, Side::Above),
        "exclusivemaximum" | "exclusivemax" | "ltvalue" => (Measure::Value, Side::Below),
        "minlength" | "minlen" => (length, Side::AtLeast),
        "maxlength" | "maxlen" => (length, Side::AtMost),
        "minitems" | "arrayminsize" => (Measure::Items, Side::AtLeast),
        "maxitems" | "arraymaxsize" => (Measure::Items, Side::AtMost),
        _ => return None,
    })
}

/// The rule of a name that takes one value: an option, or a call with its first argument.
pub fn valued(name: &str, value: Expr<'_>, measure: Measure) -> Option<Rule> {
    if let Some((measure, side)) = limit(name, measure) {
        return Some(Rule::Bound(measure, side, value.amount()?));
    }
    match stem(name).as_str() {
        "pattern" | "regex" | "regexp" | "matches" | "match" => {
            Some(Rule::Matches(value.pattern()?.into()))
        }
        "enum" | "nativeenum" | "oneof" | "in" | "anyof" | "choices" | "picklist" => {
            value.choices().map(Rule::OneOf)
        }
        _ => None,
    }
}

/// The rule of a name that takes no value.
pub fn bare(name: &str) -> Option<Rule> {
    let sign = |side| Some(Rule::bound(Measure::Value, side, 0.0));
    match stem(name).trim_end_matches("int").trim_end_matches("float") {
        "positive" => sign(Side::Above),
        "negative" => sign(Side::Below),
        "nonnegative" | "positiveorzero" => sign(Side::AtLeast),
        "nonpositive" | "negativeorzero" => sign(Side::AtMost),
        "nonempty" | "notempty" | "arraynotempty" => Some(Rule::NotEmpty),
        "notblank" => Some(Rule::NotBlank),
        _ => format(name),
    }
}

/// The rules among the options of a call or an object.
pub fn options(holder: Expr<'_>, measure: Measure) -> impl Iterator<Item = Rule> {
    holder.options().into_iter().filter_map(move |(name, value)| valued(name, value, measure))
}

/// `Length(1, 5)` or `Range(min=1, max=5)`.
pub fn between(call: Expr<'_>, measure: Measure) -> Vec<Rule> {
    let positional = ["min", "max"].into_iter().zip(call.args());
    let mut rules: Vec<Rule> =
        positional.filter_map(|(name, value)| valued(name, value, measure)).collect();
    rules.extend(options(call, measure));
    for rule in &mut rules {
        match rule {
            Rule::Bound(_, side @ Side::AtLeast, _)
                if call.flag("min_inclusive") == Some(false) =>
            {
                *side = Side::Above
            }
            Rule::Bound(_, side @ Side::AtMost, _) if call.flag("max_inclusive") == Some(false) => {
                *side = Side::Below
            }
            _ => {}
        }
    }
    rules
}

/// The rules of a validator that is a name or a call: `MaxLength(5)`, `Email()`, `Length(max=5)`.
pub fn validator(call: Expr<'_>, measure: Measure) -> Vec<Rule> {
    let name = call.name();
    let first = call.arg(0).or_else(|| {
        let is_subject = |key: &str| {
            matches!(key, "value" | "limit_value" | "regexp" | "regex" | "choices" | "values")
        };
        call.options().into_iter().find(|(key, _)| is_subject(key)).map(|(_, value)| value)
    });
    match stem(name).as_str() {
        "length" | "size" | "len" if measure == Measure::Items => between(call, measure),
        "length" | "size" | "len" => between(call, Measure::Characters),
        "range" | "numberrange" | "interval" => between(call, Measure::Value),
        "equalto" => {
            first.and_then(Expr::text).map(|other| Rule::SameAs(other.into())).into_iter().collect()
        }
        _ if call.flag("inverse_match") == Some(true) => Vec::new(),
        _ => first
            .and_then(|value| valued(name, value, measure))
            .or_else(|| bare(name))
            .into_iter()
            .collect(),
    }
}
