//! A shape's type and limits in the keywords of JSON Schema.

use crate::declared::rule::{Amount, Format, Measure, Rule, Side};
use crate::declared::wire::{Kind, Shape, number};
use serde_json::Value as Json;

pub fn type_name(kind: &Kind) -> Option<&'static str> {
    Some(match kind {
        Kind::Null => "null",
        Kind::Text | Kind::File => "string",
        Kind::Integer => "integer",
        Kind::Number => "number",
        Kind::Bool => "boolean",
        Kind::List(_) => "array",
        Kind::Map(_) | Kind::Object(_) => "object",
        Kind::Any | Kind::Named(_) | Kind::Either(_) => return None,
    })
}

/// Those rules that have a keyword. An empty value that is let through is within every limit.
pub fn limits(shape: &Shape) -> Vec<(&'static str, Json)> {
    let admits_empty = shape.rules.contains(&Rule::UnlessEmpty);
    let is_list = matches!(shape.kind, Kind::List(_));
    let is_text = matches!(shape.kind, Kind::Text | Kind::Any);
    let mut found: Vec<(&'static str, Json)> = Vec::new();
    for rule in &shape.rules {
        match rule {
            Rule::Bound(_, Side::AtLeast | Side::Above | Side::Exactly, _) | Rule::Matches(_)
                if admits_empty && is_text => {}
            Rule::NotEmpty | Rule::NotBlank if admits_empty => {}
            Rule::NotEmpty if is_list => found.insert(0, ("minItems", 1.into())),
            Rule::NotEmpty | Rule::NotBlank if is_text => found.insert(0, ("minLength", 1.into())),
            Rule::Bound(measure, side, Amount::Number(amount)) => {
                found.extend(bound(&shape.kind, *measure, *side, *amount))
            }
            Rule::Is(format) if is_text => {
                found.extend(format_name(*format).map(|it| ("format", it.into())))
            }
            Rule::Matches(pattern) if is_text && is_portable(pattern) => {
                found.push(("pattern", pattern.as_str().into()))
            }
            Rule::OneOf(choices) if !is_list && !choices.is_empty() => {
                let values =
                    choices.iter().map(|it| crate::declared::wire::parsed(&it.value, shape));
                let empty =
                    (admits_empty && is_text && choices.iter().all(|it| !it.value.is_empty()))
                        .then(|| "".into());
                found.push(("enum", values.chain(empty).collect()));
            }
            _ => {}
        }
    }
    // Of two for one keyword the later stands.
    let unique: std::collections::BTreeMap<_, _> = found.into_iter().collect();
    unique.into_iter().collect()
}

fn bound(kind: &Kind, measure: Measure, side: Side, amount: f64) -> Vec<(&'static str, Json)> {
    let (least, most) = match (kind, measure) {
        (Kind::Integer | Kind::Number | Kind::Any | Kind::Either(_), Measure::Value) => {
            return match side {
                Side::AtLeast => vec![("minimum", number(amount))],
                Side::Above => vec![("exclusiveMinimum", number(amount))],
                Side::Exactly => vec![("const", number(amount))],
                Side::AtMost => vec![("maximum", number(amount))],
                Side::Below => vec![("exclusiveMaximum", number(amount))],
            };
        }
        (_, Measure::Value) => return Vec::new(),
        (Kind::Map(_), _) => ("minProperties", "maxProperties"),
        (Kind::List(_), _) | (Kind::Any, Measure::Items) => ("minItems", "maxItems"),
        (Kind::Text | Kind::Any, _) => ("minLength", "maxLength"),
        _ => return Vec::new(),
    };
    let count = |amount: f64| Json::from(amount.max(0.0) as u64);
    match side {
        Side::AtLeast => vec![(least, count(amount))],
        Side::Above => vec![(least, count(amount + 1.0))],
        Side::Exactly => vec![(least, count(amount)), (most, count(amount))],
        Side::AtMost => vec![(most, count(amount))],
        Side::Below => vec![(most, count(amount - 1.0))],
    }
}

fn format_name(format: Format) -> Option<&'static str> {
    Some(match format {
        Format::Email => "email",
        Format::Url => "uri",
        Format::Uuid => "uuid",
        Format::Date => "date",
        Format::DateTime => "date-time",
        Format::Ipv4 => "ipv4",
        Format::Ipv6 => "ipv6",
        Format::HostName => "hostname",
        _ => return None,
    })
}

/// Whether a pattern means the same in ECMA-262 as in its own language. Some readers give the name
/// of a constant where they cannot find its value, so a bare word is not taken for a pattern.
fn is_portable(pattern: &str) -> bool {
    const FOREIGN: [&str; 11] =
        ["(?P", "(?i", "(?x", "(?s", "(?m", "(?<", "\\A", "\\Z", "\\z", "\\p", "[:"];
    !FOREIGN.iter().any(|it| pattern.contains(it))
        && !pattern.chars().all(|it| it.is_alphanumeric() || it == '_')
        && !["++", "*+", "?+"].iter().any(|it| pattern.contains(it))
}
