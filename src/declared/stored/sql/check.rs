//! Reads the condition of a `CHECK`, and the limits in a column's type.

use super::super::super::rule::{Choice, Measure, Rule, Side};
use super::super::longest;
use super::tokens::{Cursor, Kind, Token};

const MAX_NESTING: usize = 16;

/// A rule for each plain part of the condition; if any part is not plain, one for the whole.
pub fn rules(condition: Cursor<'_, '_>) -> Vec<(Vec<String>, Rule)> {
    let tokens = without_casts(condition);
    let mut rules = Vec::new();
    match conjunction(Cursor(&tokens), &mut rules, 0) {
        Some(()) => {
            rules.into_iter().map(|(column, rule)| (vec![column.to_owned()], rule)).collect()
        }
        None => vec![(columns(&tokens), Rule::Satisfies(unwrapped(Cursor(&tokens)).spelled()))],
    }
}

/// `varchar(80)` or `enum('a', 'b')`.
pub fn type_rule(mut ty: Cursor<'_, '_>) -> Option<Rule> {
    if ty.eat_any(&["varchar", "nvarchar", "varchar2", "character varying"]) {
        return number(&mut ty.group()?).map(longest);
    }
    ty.eat("enum").then(|| choices(ty.group()?))?
}

pub fn choices(list: Cursor<'_, '_>) -> Option<Rule> {
    let choice = |mut item: Cursor<'_, '_>| match item.0 {
        [Token { kind: Kind::Text, text, .. }] => Some(Choice::plain(*text)),
        _ => number(&mut item)
            .filter(|_| item.0.is_empty())
            .map(|number| Choice::plain(number.to_string())),
    };
    list.split(",")
        .into_iter()
        .map(|item| choice(unwrapped(item)))
        .collect::<Option<_>>()
        .map(Rule::OneOf)
}

pub fn without_casts<'a>(mut cursor: Cursor<'_, 'a>) -> Vec<Token<'a>> {
    let mut tokens = Vec::new();
    while let Some(token) = cursor.next() {
        if token.is("::") {
            cursor.name();
            cursor.eat_any(&["varying", "precision"]);
            cursor.eat("[ ]");
        } else {
            tokens.push(token);
        }
    }
    tokens
}

pub fn unwrapped<'t, 'a>(mut cursor: Cursor<'t, 'a>) -> Cursor<'t, 'a> {
    for _ in 0..MAX_NESTING {
        let mut ahead = cursor;
        match ahead.group().filter(|_| ahead.0.is_empty()) {
            Some(inner) => cursor = inner,
            None => break,
        }
    }
    cursor
}

fn columns(tokens: &[Token<'_>]) -> Vec<String> {
    const KEYWORDS: [&str; 24] = [
        "and",
        "or",
        "not",
        "is",
        "null",
        "in",
        "between",
        "like",
        "ilike",
        "true",
        "false",
        "case",
        "when",
        "then",
        "else",
        "end",
        "any",
        "all",
        "array",
        "distinct",
        "from",
        "interval",
        "current_date",
        "current_timestamp",
    ];
    let mut columns: Vec<String> = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let is_function = tokens.get(index + 1).is_some_and(|next| next.is("("));
        let is_column =
            token.is_name() && !is_function && !KEYWORDS.iter().any(|word| token.is(word));
        if is_column && !columns.iter().any(|known| known == token.text) {
            columns.push(token.text.into());
        }
    }
    columns
}

fn conjunction<'a>(
    condition: Cursor<'_, 'a>,
    rules: &mut Vec<(&'a str, Rule)>,
    depth: usize,
) -> Option<()> {
    let condition = unwrapped(condition);
    match (&condition.split("or")[..], &condition.split("and")[..]) {
        _ if depth > MAX_NESTING => None,
        ([_], [only]) => comparison(*only, rules),
        ([_], parts) => parts.iter().try_for_each(|part| conjunction(*part, rules, depth + 1)),
        // A check lets null pass whether it says so or not.
        ([unset, rest], _) => {
            let (mut unset, first) = (unwrapped(*unset), rules.len());
            let column = unset.name().filter(|_| unset.eat("is null") && unset.0.is_empty())?;
            conjunction(*rest, rules, depth + 1)?;
            rules[first..].iter().all(|(other, _)| *other == column).then_some(())
        }
        _ => None,
    }
}

fn comparison<'a>(mut test: Cursor<'_, 'a>, rules: &mut Vec<(&'a str, Rule)>) -> Option<()> {
    let is_length = test.eat_any(&["length", "char_length", "character_length", "len"]);
    let measure = if is_length { Measure::Characters } else { Measure::Value };
    let column = match test.group().map(unwrapped) {
        Some(mut inner) => inner.name().filter(|_| inner.0.is_empty())?,
        None => test.name()?,
    };
    let operator = test.next()?;
    let mut bound = |side| number(&mut test).map(|amount| Rule::bound(measure, side, amount));
    let rule = match operator.text.to_ascii_lowercase().as_str() {
        ">=" => bound(Side::AtLeast)?,
        ">" if is_length => Rule::bound(measure, Side::AtLeast, number(&mut test)? + 1.0),
        ">" => bound(Side::Above)?,
        "<=" => bound(Side::AtMost)?,
        "<" => bound(Side::Below)?,
        "=" if is_length => bound(Side::Exactly)?,
        _ if is_length && !operator.is("between") => return None,
        "between" => {
            rules.push((column, bound(Side::AtLeast)?));
            Rule::bound(measure, Side::AtMost, test.eat("and").then(|| number(&mut test))??)
        }
        "in" => choices(test.group()?)?,
        "=" if test.eat("any") => {
            let mut array = unwrapped(test.group()?);
            choices(array.eat("array").then(|| array.group())??)?
        }
        "<>" | "!=" => test
            .next()
            .filter(|value| value.kind == Kind::Text && value.text.is_empty())
            .map(|_| Rule::NotEmpty)?,
        "~" => Rule::Matches(test.next().filter(|pattern| pattern.kind == Kind::Text)?.text.into()),
        _ => return None,
    };
    rules.push((column, rule));
    test.0.is_empty().then_some(())
}

fn number(cursor: &mut Cursor<'_, '_>) -> Option<f64> {
    let mut inner = cursor.group();
    let cursor = inner.as_mut().unwrap_or(cursor);
    let sign = if cursor.eat("-") { -1.0 } else { 1.0 };
    let digits = cursor.next().filter(|token| token.kind == Kind::Word && !token.is_name())?;
    let number = digits.text.parse::<f64>().ok()?;
    inner.is_none_or(|rest| rest.0.is_empty()).then_some(sign * number)
}
