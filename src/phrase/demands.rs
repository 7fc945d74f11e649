//! Puts rules in words: as what must hold, and as what breaks them.

use crate::declared::Check;
use crate::declared::rule::{Amount, Choice, Format, Measure, Rule, Side};
use crate::words::{code, humanize, indefinite, is_plural, list, possessive, singular};

const MOST_CHOICES: usize = 12;

/// A verb and what follows it: `be` and "unique", or `match` and a pattern.
struct Predicate(&'static str, String);

/// What follows SHALL: "be unique and at most 80 characters long".
pub fn demands(rules: &[Rule]) -> String {
    let mut predicates = Vec::new();
    let mut rest = rules;
    while let [rule, after @ ..] = rest {
        rest = after;
        if let (
            Rule::Bound(measure, Side::AtLeast, low),
            [Rule::Bound(same, Side::AtMost, high), more @ ..],
        ) = (rule, after)
            && measure == same
        {
            predicates.push(sized(*measure, format!("from {} to", number(low)), high));
            rest = more;
        } else {
            predicates.extend(demand(rule));
        }
    }
    joined(predicates, "and")
}

fn demand(rule: &Rule) -> Option<Predicate> {
    let be = |text: &str| Predicate("be", text.into());
    Some(match rule {
        Rule::Required => be("present"),
        Rule::NotEmpty => be("non-empty"),
        Rule::NotBlank => Predicate("hold", "more than whitespace".into()),
        Rule::NotZero => be("other than 0"),
        Rule::NotNull => be("other than null"),
        Rule::Absent => be("absent"),
        Rule::Exists => be("known"),
        Rule::Closed => Predicate("have", "no unknown field".into()),
        Rule::Either(fields) => Predicate("have", format!("a valid {}", named(fields, "or"))),
        Rule::NoneOf(choices) => be(&format!("other than {}", one_of(choices))),
        Rule::Avoids(pattern) => be(&format!("free of {}", code(pattern))),
        Rule::UniqueWith(fields) => be(&format!("unique for its {}", named(fields, "and"))),
        Rule::Passes(function) if function.is_empty() => Predicate("pass", "a custom check".into()),
        Rule::Is(format) => be(form(*format)),
        Rule::Bound(measure, side, amount) => {
            let side = match (side, measure) {
                (Side::AtLeast, _) => "at least",
                (Side::Above, Measure::Value) => "greater than",
                (Side::Above, _) => "more than",
                (Side::Exactly, _) => "exactly",
                (Side::AtMost, _) => "at most",
                (Side::Below, Measure::Items) => "fewer than",
                (Side::Below, _) => "less than",
            };
            sized(*measure, side.into(), amount)
        }
        Rule::OneOf(choices) => be(&one_of(choices)),
        Rule::Matches(pattern) => Predicate("match", code(pattern)),
        Rule::SameAs(field) => Predicate("equal", format!("the {}", humanize(field))),
        Rule::Passes(function) => Predicate("pass", code(function)),
        Rule::Satisfies(condition) => Predicate("satisfy", code(condition)),
        Rule::Unique { .. } => be(&format!("unique{}", scope_of_unique(rule))),
        Rule::UnlessEmpty | Rule::OnDelete { .. } | Rule::Owns { .. } | Rule::Version => {
            return None;
        }
    })
}

fn form(format: Format) -> &'static str {
    match format {
        Format::Email => "a valid email address",
        Format::Url => "a valid URL",
        Format::Uuid => "a UUID",
        Format::Integer => "a whole number",
        Format::Number => "a number",
        Format::Boolean => "true or false",
        Format::Date => "a valid date",
        Format::DateTime => "a valid date and time",
        Format::Letters => "made of letters only",
        Format::Alphanumeric => "made of letters and digits only",
        Format::Ascii => "ASCII text",
        Format::Slug => "a slug",
        Format::Ip => "an IP address",
        Format::Ipv4 => "an IPv4 address",
        Format::Ipv6 => "an IPv6 address",
        Format::HostName => "a host name",
        Format::Phone => "a phone number",
        Format::CardNumber => "a card number",
        Format::HexColor => "a hexadecimal colour",
        Format::Base64 => "Base64 text",
        Format::Jwt => "a JWT",
        Format::MongoId => "a MongoDB id",
        Format::Cuid => "a CUID",
        Format::Latitude => "a latitude",
        Format::Longitude => "a longitude",
        Format::StrongPassword => "a strong password",
        Format::Past => "in the past",
        Format::Future => "in the future",
        Format::PastOrPresent => "now or in the past",
        Format::FutureOrPresent => "now or in the future",
        Format::True => "true",
        Format::False => "false",
    }
}

/// How a uniqueness is qualified, with a space before it.
pub fn scope_of_unique(rule: &Rule) -> String {
    let Rule::Unique { ignores_case, condition } = rule else { return String::new() };
    let case = if *ignores_case { " regardless of case" } else { "" };
    let among =
        condition.as_ref().map(|condition| format!(" among those where {}", code(condition)));
    format!("{case}{}", among.unwrap_or_default())
}

fn sized(measure: Measure, side: String, amount: &Amount) -> Predicate {
    let size = format!("{side} {}", counted(measure, amount));
    match measure {
        Measure::Value => Predicate("be", size),
        Measure::Characters => Predicate("be", size + " long"),
        Measure::Items => Predicate("have", size),
    }
}

/// "the title is missing or longer than 255 characters"
pub fn violation(check: &Check) -> String {
    let (outer, inner) = check.inside.split_at(check.given);
    let (given, owner) = match outer.split_last() {
        Some(((name, _), around)) => {
            let object = format!("{} {}", owner("the", around), humanize(name));
            let (is, its) = if is_plural(&object) { ("are", "their") } else { ("is", "its") };
            (format!("{object} {is} given and "), owner(its, inner))
        }
        None => (String::new(), owner("the", inner)),
    };
    let name = if check.field.is_empty() {
        "input".into()
    } else {
        super::field::as_noun(humanize(&check.field))
    };
    let (subject, verbs) = match (check.is_of_items, is_plural(&name)) {
        (true, true) => (format!("one of {owner} {name}"), SINGULAR),
        (true, false) => (format!("an item of {owner} {name}"), SINGULAR),
        (false, is_plural) => {
            (format!("{owner} {name}"), if is_plural { PLURAL } else { SINGULAR })
        }
    };
    format!("{given}{subject} {}", breaches(&check.rules, &verbs))
}

/// "the order's", "a line's"
fn owner(first: &str, objects: &[(String, bool)]) -> String {
    objects.iter().fold(first.to_owned(), |owner, (name, is_list)| {
        let name = humanize(name);
        possessive(&if *is_list { indefinite(&singular(&name)) } else { format!("{owner} {name}") })
    })
}

fn breaches(rules: &[Rule], verbs: &Verbs) -> String {
    let excludes_zero = rules.iter().any(|rule| match rule {
        Rule::Bound(Measure::Value, Side::AtLeast, Amount::Number(least)) => *least > 0.0,
        Rule::Bound(Measure::Value, Side::Above, Amount::Number(limit)) => *limit >= 0.0,
        _ => false,
    });
    let is_told = |rule: &&Rule| **rule != Rule::NotZero || !excludes_zero;
    let any_of = |rules: &[Rule]| {
        joined(rules.iter().filter(is_told).filter_map(|it| breach(it, verbs)).collect(), "or")
    };
    // The rules of presence come first, and bind whether or not a value is empty.
    match rules.iter().position(|rule| *rule == Rule::UnlessEmpty).map(|at| rules.split_at(at)) {
        Some(([], rest)) => format!("{} not empty and {}", verbs.is, any_of(rest)),
        Some((presence, rest)) => {
            format!("{}, or {} not empty and {}", any_of(presence), verbs.is, any_of(rest))
        }
        None => any_of(rules),
    }
}

struct Verbs {
    is: &'static str,
    has: &'static str,
    does_not: &'static str,
    matches: &'static str,
}

const SINGULAR: Verbs = Verbs { is: "is", has: "has", does_not: "does not", matches: "matches" };
const PLURAL: Verbs = Verbs { is: "are", has: "have", does_not: "do not", matches: "match" };

fn named(fields: &[String], conjunction: &str) -> String {
    list(&fields.iter().map(|field| humanize(field)).collect::<Vec<_>>(), conjunction)
}

fn breach(rule: &Rule, verbs: &Verbs) -> Option<Predicate> {
    let is = |text: &str| Predicate(verbs.is, text.into());
    Some(match rule {
        Rule::Required => is("missing"),
        Rule::NotEmpty => is("empty"),
        Rule::NotBlank => is("blank"),
        Rule::NotZero => is("0"),
        Rule::NotNull => is("null"),
        Rule::Absent => is("given"),
        Rule::Exists => is("unknown"),
        Rule::Unique { .. } => is("already taken"),
        Rule::UniqueWith(fields) => {
            is(&format!("already taken for the same {}", named(fields, "and")))
        }
        Rule::NoneOf(choices) => is(&one_of(choices)),
        Rule::Avoids(pattern) => Predicate(verbs.matches, code(pattern)),
        Rule::Closed => Predicate(verbs.has, "an unknown field".into()),
        Rule::Either(fields) => Predicate(verbs.has, format!("no valid {}", named(fields, "or"))),
        Rule::Bound(measure, side, amount) => {
            let size = counted(*measure, amount);
            let (less, more) = match measure {
                Measure::Value => ("less", "greater"),
                Measure::Characters => ("shorter", "longer"),
                Measure::Items => ("fewer", "more"),
            };
            let text = match (side, measure) {
                (Side::AtLeast, _) => format!("{less} than {size}"),
                (Side::Above, _) => format!("at most {size}"),
                (Side::Exactly, Measure::Characters) => format!("not {size} long"),
                (Side::Exactly, _) => format!("other than {size}"),
                (Side::AtMost, _) => format!("{more} than {size}"),
                (Side::Below, _) => format!("at least {size}"),
            };
            Predicate(if *measure == Measure::Items { verbs.has } else { verbs.is }, text)
        }
        other => match demand(other)? {
            Predicate("be", text) => is(&format!("not {text}")),
            Predicate(verb, text) => Predicate(verbs.does_not, format!("{verb} {text}")),
        },
    })
}

/// Neighbours share their verb: "is missing or empty, or does not match `x`".
fn joined(predicates: Vec<Predicate>, conjunction: &str) -> String {
    let shares = |a: &Predicate, b: &Predicate| a.0 == b.0 && !a.0.ends_with("not");
    let clause = |run: &[Predicate]| {
        let mut rests: Vec<&str> = run.iter().map(|predicate| predicate.1.as_str()).collect();
        // After "not a number", a bare "less than 1" would seem to be negated too.
        rests.sort_by_key(|rest| rest.starts_with("not "));
        format!("{} {}", run[0].0, list(&rests, conjunction))
    };
    let clauses: Vec<String> = predicates.chunk_by(shares).map(clause).collect();
    match predicates.len() > clauses.len() {
        true => clauses.join(&format!(", {conjunction} ")),
        false => list(&clauses, conjunction),
    }
}

fn one_of(choices: &[Choice]) -> String {
    let numbers: Option<Vec<i64>> =
        choices.iter().map(|choice| choice.shown.parse().ok()).collect();
    if let Some(all @ [first, _, _, .., last]) = numbers.as_deref()
        && all.windows(2).all(|pair| pair[0].checked_add(1) == Some(pair[1]))
    {
        return format!("a whole number from {first} to {last}");
    }
    let mut shown: Vec<String> = choices.iter().map(|choice| code(&choice.shown)).collect();
    if shown.len() > MOST_CHOICES {
        shown.truncate(MOST_CHOICES - 2);
        shown.push(format!("one of {} other values", choices.len() - shown.len()));
    }
    list(&shown, "or")
}

fn number(amount: &Amount) -> String {
    match amount {
        Amount::Number(number) => number.to_string(),
        Amount::Named(name) => code(name),
    }
}

fn counted(measure: Measure, amount: &Amount) -> String {
    let ending = if *amount == Amount::Number(1.0) { "" } else { "s" };
    match measure {
        Measure::Value => number(amount),
        Measure::Characters => format!("{} character{ending}", number(amount)),
        Measure::Items => format!("{} item{ending}", number(amount)),
    }
}
