//! The names that validation libraries share: `maxLength`, `max_length` and `MaxLengthValidator`
//! mean the same in all of them.

use super::expr::Expr;
use super::rule::{Format, Measure, Rule, Side, plain_key};
use Bounded::*;
use Measure::*;
use Side::*;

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

/// What a limit bounds.
#[derive(Clone, Copy)]
enum Bounded {
    /// Whatever is measured of a value of that type.
    ByType,
    /// The items of a list, or else characters.
    Length,
    Always(Measure),
}

const LIMITS: [(&[&str], Bounded, Side); 13] = [
    (&["min", "gte", "ge"], ByType, AtLeast),
    (&["max", "lte", "le"], ByType, AtMost),
    (&["gt", "greater", "morethan"], ByType, Above),
    (&["lt", "less", "lessthan"], ByType, Below),
    (&["len", "equal"], ByType, Exactly),
    (&["minimum", "minvalue"], Always(Value), AtLeast),
    (&["maximum", "maxvalue"], Always(Value), AtMost),
    (&["exclusiveminimum", "exclusivemin", "gtvalue"], Always(Value), Above),
    (&["exclusivemaximum", "exclusivemax", "ltvalue"], Always(Value), Below),
    (&["minlength", "minlen"], Length, AtLeast),
    (&["maxlength", "maxlen"], Length, AtMost),
    (&["minitems", "arrayminsize"], Always(Items), AtLeast),
    (&["maxitems", "arraymaxsize"], Always(Items), AtMost),
];

/// The names that compare a number with zero.
const SIGNS: [(&[&str], Side); 4] = [
    (&["positive"], Above),
    (&["negative"], Below),
    (&["nonnegative", "positiveorzero"], AtLeast),
    (&["nonpositive", "negativeorzero"], AtMost),
];

/// What a limit of this name bounds. `measure` is that of a bare `min` or `max`.
pub fn limit(name: &str, measure: Measure) -> Option<(Measure, Side)> {
    let stem = stem(name);
    let (_, bounded, side) = LIMITS.iter().find(|(names, ..)| names.contains(&stem.as_str()))?;
    let measure = match bounded {
        Always(measure) => *measure,
        Length if measure != Items => Characters,
        Length | ByType => measure,
    };
    Some((measure, *side))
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
        "noneof" | "notin" => value.choices().map(Rule::NoneOf),
        _ => None,
    }
}

/// The rule of a name that takes no value.
pub fn bare(name: &str) -> Option<Rule> {
    let stem = stem(name);
    let stem = stem.trim_end_matches("int").trim_end_matches("float");
    match stem {
        _ if let Some((_, side)) = SIGNS.iter().find(|(names, _)| names.contains(&stem)) => {
            Some(Rule::bound(Value, *side, 0.0))
        }
        "nonempty" | "notempty" | "arraynotempty" => Some(Rule::NotEmpty),
        "notblank" => Some(Rule::NotBlank),
        _ => format(name),
    }
}

/// The rules among the options of a call or an object.
pub fn options(holder: Expr<'_>, measure: Measure) -> impl Iterator<Item = Rule> {
    holder.options().into_iter().filter_map(move |(name, value)| valued(name, value, measure))
}

/// The same, for a library that enforces only the options in `names`.
pub fn among<'a>(
    holder: Expr<'a>,
    names: &'a [&str],
    measure: Measure,
) -> impl Iterator<Item = Rule> + 'a {
    let enforced = holder.options().into_iter().filter(|(name, _)| names.contains(name));
    enforced.filter_map(move |(name, value)| valued(name, value, measure))
}

/// `Length(1, 5)` or `Range(min=1, max=5)`.
pub fn between(call: Expr<'_>, measure: Measure) -> Vec<Rule> {
    let positional = ["min", "max"].into_iter().zip(call.args());
    let mut rules: Vec<Rule> =
        positional.filter_map(|(name, value)| valued(name, value, measure)).collect();
    rules.extend(options(call, measure));
    for rule in &mut rules {
        match rule {
            Rule::Bound(_, side @ AtLeast, _) if call.flag("min_inclusive") == Some(false) => {
                *side = Above
            }
            Rule::Bound(_, side @ AtMost, _) if call.flag("max_inclusive") == Some(false) => {
                *side = Below
            }
            _ => {}
        }
    }
    rules
}

/// The rules of a validator that is a name or a call: `MaxLength(5)`, `Email()`, `Length(max=5)`.
pub fn validator(call: Expr<'_>, measure: Measure) -> Vec<Rule> {
    let name = call.true_name();
    let first = call.arg(0).or_else(|| {
        let is_subject = |key: &str| {
            matches!(
                key,
                "value"
                    | "limit_value"
                    | "regexp"
                    | "regex"
                    | "choices"
                    | "values"
                    | "iterable"
                    | "fieldname"
            )
        };
        call.options().into_iter().find(|(key, _)| is_subject(key)).map(|(_, value)| value)
    });
    match stem(name).as_str() {
        "length" | "size" | "len" if measure == Items => between(call, measure),
        "length" | "size" | "len" => between(call, Characters),
        "range" | "numberrange" | "interval" => between(call, Value),
        "equalto" => {
            first.and_then(Expr::text).map(|other| Rule::SameAs(other.into())).into_iter().collect()
        }
        _ if call.flag("inverse_match") == Some(true) => {
            Vec::from_iter(first.and_then(Expr::pattern).map(|it| Rule::Avoids(it.into())))
        }
        _ => first
            .and_then(|value| valued(name, value, measure))
            .or_else(|| bare(name))
            .into_iter()
            .collect(),
    }
}
