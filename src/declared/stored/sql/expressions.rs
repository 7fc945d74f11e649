//! The values and conditions in a statement, as far as they are plain.

use super::check::without_casts;
use super::tokens::{Cursor, Kind, Token, all_tokens};

/// Brackets and operators nested deeper than this are not read.
const DEEPEST: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text(String),
    Number(f64),
    Bool(bool),
    Null,
    Now,
    /// From 0, among the values that come with the statement.
    At(usize),
    Named(String),
    /// Of the statement's own table.
    Column(String),
    Apply(Operator, Vec<Value>),
    Unread,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    And,
    Or,
    Not,
    Equal,
    Less,
    Greater,
    In,
    List,
    Add,
    Subtract,
    /// Conditions and values in turn, then the value where none holds.
    Case,
}

/// Each spelling with its operator, and whether that is negated.
const COMPARISONS: [(&str, Operator, bool); 11] = [
    ("is not", Operator::Equal, true),
    ("is", Operator::Equal, false),
    ("not in", Operator::In, true),
    ("in", Operator::In, false),
    ("= any", Operator::In, false),
    ("=", Operator::Equal, false),
    ("<>", Operator::Equal, true),
    ("!=", Operator::Equal, true),
    ("<=", Operator::Greater, true),
    (">=", Operator::Less, true),
    ("<", Operator::Less, false),
];

/// A condition on its own, as a query builder is given one.
pub fn condition(sql: &str) -> Value {
    let all = all_tokens(sql);
    Scope::new(&all).value(Cursor(&all))
}

/// What the names and placeholders of a text refer to.
#[derive(Clone)]
pub struct Scope<'t, 'a> {
    /// The placeholders that are known by their order alone.
    unnumbered: Vec<&'t Token<'a>>,
    /// The names of the statement's table, where it reads others too.
    own_names: Option<[Option<&'a str>; 2]>,
}

impl<'t, 'a> Scope<'t, 'a> {
    pub fn new(all: &'t [Token<'a>]) -> Self {
        let is_one = |at: &usize| {
            all[*at].is("?") || all[*at].is("%") && all.get(at + 1).is_some_and(|it| it.is("s"))
        };
        let unnumbered = (0..all.len()).filter(is_one).map(|at| &all[at]).collect();
        Scope { unnumbered, own_names: None }
    }

    pub fn of_table(&self, names: [Option<&'a str>; 2], is_joined: bool) -> Self {
        Scope { own_names: is_joined.then_some(names), ..self.clone() }
    }

    pub fn value(&self, sql: Cursor<'_, 'a>) -> Value {
        self.nested(sql, 0)
    }

    fn nested(&self, sql: Cursor<'_, 'a>, depth: usize) -> Value {
        let value = (depth < DEEPEST).then(|| self.compound(sql, depth + 1));
        value.flatten().unwrap_or(Value::Unread)
    }

    fn compound(&self, mut sql: Cursor<'_, 'a>, depth: usize) -> Option<Value> {
        let apply = |operator, parts: &[Cursor<'_, 'a>]| {
            Value::Apply(operator, parts.iter().map(|it| self.nested(*it, depth)).collect())
        };
        let not = |value| Value::Apply(Operator::Not, vec![value]);
        if sql.eat("case") {
            return self.case(sql, depth);
        }
        if sql.0.first()?.is("select") {
            return None;
        }
        for (word, operator) in
            [(",", Operator::List), ("or", Operator::Or), ("and", Operator::And)]
        {
            if let parts @ [_, _, ..] = &sql.split(word)[..] {
                return Some(apply(operator, parts));
            }
        }
        if sql.eat("not") {
            return Some(not(self.nested(sql, depth)));
        }
        let comparisons = COMPARISONS.into_iter().chain([(">", Operator::Greater, false)]);
        for (spelling, operator, is_negated) in comparisons {
            let mut right = sql;
            if right.seek(spelling) {
                let left = sql.0.len() - right.0.len() - spelling.split(' ').count();
                let test = apply(operator, &[Cursor(&sql.0[..left]), right]);
                return Some(if is_negated { not(test) } else { test });
            }
        }
        for (sign, operator) in [("+", Operator::Add), ("-", Operator::Subtract)] {
            if let parts @ [left, _] = &sql.split(sign)[..]
                && !left.0.is_empty()
            {
                return Some(apply(operator, parts));
            }
        }
        let mut after = sql;
        match after.group() {
            Some(inner) if after.0.is_empty() => Some(self.nested(inner, depth)),
            _ => self.simple(sql),
        }
    }

    fn case(&self, sql: Cursor<'_, 'a>, depth: usize) -> Option<Value> {
        let (last, arms) = sql.0.split_last()?;
        let is_flat = last.is("end") && !arms.iter().any(|it| it.is("case"));
        let sides = is_flat.then(|| Cursor(arms).split("else"))?;
        let arms = sides[0].split("when");
        let subject = Some(arms[0]).filter(|it| !it.0.is_empty());
        let mut parts = Vec::new();
        for arm in &arms[1..] {
            let [test, value] = arm.split("then")[..] else { return None };
            let test = self.nested(test, depth);
            parts.push(match subject {
                Some(it) => Value::Apply(Operator::Equal, vec![self.nested(it, depth), test]),
                None => test,
            });
            parts.push(self.nested(value, depth));
        }
        parts.push(sides.get(1).map_or(Value::Null, |it| self.nested(*it, depth)));
        Some(Value::Apply(Operator::Case, parts))
    }

    fn simple(&self, sql: Cursor<'_, 'a>) -> Option<Value> {
        let first = sql.0.first()?;
        let tokens = without_casts(sql);
        let spelled: String = tokens.iter().map(|it| it.text).collect();
        if let [only] = &tokens[..]
            && only.kind == Kind::Text
        {
            let hole = only.text.trim().strip_prefix(":_").filter(|it| it.parse::<u8>().is_ok());
            return Some(hole.map_or(Value::Text(spelled), |it| Value::Named(format!("_{it}"))));
        }
        Some(match spelled.to_ascii_lowercase().as_str() {
            "?" | "%s" => {
                let before = |it: &&Token<'_>| std::ptr::from_ref(*it) < std::ptr::from_ref(first);
                Value::At(self.unnumbered.partition_point(before))
            }
            "null" => Value::Null,
            flag @ ("true" | "false") => Value::Bool(flag == "true"),
            "now()"
            | "current_timestamp"
            | "current_timestamp()"
            | "statement_timestamp()"
            | "getdate()"
            | "sysdate"
            | "datetime(now)" => Value::Now,
            _ if let Some(name) = placeholder(&spelled) => match name.parse::<usize>() {
                Ok(position) => Value::At(position.checked_sub(1)?),
                Err(_) => Value::Named(name.to_owned()),
            },
            _ if !first.is_name() => Value::Number(spelled.parse().ok()?),
            _ => self.column(&tokens)?,
        })
    }

    fn column(&self, tokens: &[Token<'a>]) -> Option<Value> {
        let mut rest = Cursor(tokens);
        let name = rest.name().filter(|_| rest.0.is_empty())?;
        let table = tokens.len().checked_sub(3).map(|at| tokens[at].text);
        let is_own = table.is_none() || self.own_names.is_none_or(|own| own.contains(&table));
        is_own.then(|| Value::Column(name.to_owned()))
    }
}

/// The name or number in `$1`, `?1`, `:a`, `@a`, `#{a,jdbcType=…}`, `%(a)s` or `sqlc.arg(a)`.
fn placeholder(spelled: &str) -> Option<&str> {
    let starts = ["#{", "${", "%(", "sqlc.arg(", "sqlc.narg(", "$", "?", ":", "@"];
    let name = starts.iter().find_map(|it| spelled.strip_prefix(it))?;
    let name = name.split(['}', ',', ')']).next()?;
    name.chars().all(|it| it.is_alphanumeric() || "_.".contains(it)).then_some(name)
}
