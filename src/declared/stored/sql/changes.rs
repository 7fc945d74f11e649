//! What SQL statements change. The text may be a fragment, with any library's placeholders.

use super::tokens::{Cursor, Kind, Token, all_tokens};
use crate::library::Change;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text(String),
    Number(f64),
    /// From 0, among the values that come with the statement.
    At(usize),
    Named(String),
}

#[derive(Debug, PartialEq)]
pub struct Statement {
    pub change: Change,
    pub table: String,
    /// Each column that it sets, with the value if that is a plain one.
    pub sets: Vec<(String, Option<Value>)>,
    /// The columns that its `WHERE` holds to one of some values.
    pub filter: Vec<(String, Vec<Value>)>,
}

/// Those in a `WITH` clause are among them.
pub fn statements(sql: &str) -> Vec<Statement> {
    let start =
        sql.lines().map(str::trim_start).find(|line| !line.is_empty() && !line.starts_with("--"));
    let first = start
        .and_then(|line| line.split(|it: char| !it.is_alphabetic()).next())
        .unwrap_or_default();
    if !["insert", "update", "delete", "replace", "merge", "with"]
        .iter()
        .any(|it| first.eq_ignore_ascii_case(it))
    {
        return Vec::new();
    }
    let all = all_tokens(sql);
    (0..all.len()).filter_map(|at| Reader { all: &all }.statement(at)).collect()
}

struct Reader<'t, 'a> {
    all: &'t [Token<'a>],
}

impl<'t, 'a> Reader<'t, 'a> {
    fn statement(&self, at: usize) -> Option<Statement> {
        let rest = &self.all[at..];
        let mut depth = 0;
        let end = rest.iter().position(|it| {
            depth += i32::from(it.is("(")) - i32::from(it.is(")"));
            depth < 0 || it.is(";")
        });
        let mut rest = Cursor(&rest[..end.unwrap_or(rest.len())]);
        let change = match () {
            _ if rest.eat_any(&["insert into", "insert ignore into", "insert or ignore into"]) => {
                Change::Create
            }
            _ if rest.eat_any(&["insert or replace into", "replace into", "merge into"]) => {
                Change::Save
            }
            _ if rest.eat("delete from") => Change::Delete,
            _ if !(at > 0
                && ["do", "for", "key", "then"].iter().any(|it| self.all[at - 1].is(it)))
                && rest.eat("update") =>
            {
                Change::Update
            }
            _ => return None,
        };
        rest.eat("only");
        let table = rest.name()?.to_owned();
        let mut statement = Statement { change, table, sets: Vec::new(), filter: Vec::new() };
        match change {
            Change::Update => statement.sets = self.assignments(rest.seek("set").then_some(rest)?),
            Change::Delete => {}
            _ => {
                statement.sets = self.inserted(rest);
                let updates = |phrase: &&str| rest.clone().seek(phrase);
                if ["do update", "duplicate key"].iter().any(updates) {
                    statement.change = Change::Save;
                }
            }
        }
        if matches!(change, Change::Update | Change::Delete)
            && rest.seek("where")
            && !rest.clone().seek("or")
        {
            statement.filter =
                rest.split("and").into_iter().filter_map(|it| self.test(it)).collect();
        }
        Some(statement)
    }

    fn assignments(&self, rest: Cursor<'t, 'a>) -> Vec<(String, Option<Value>)> {
        let mut after = rest;
        let length =
            if after.seek("where") { rest.0.len() - after.0.len() - 1 } else { rest.0.len() };
        let assignment = |mut it: Cursor<'t, 'a>| {
            let column = it.name()?.to_owned();
            it.eat("=").then(|| (column, self.value(it)))
        };
        Cursor(&rest.0[..length]).split(",").into_iter().filter_map(assignment).collect()
    }

    fn inserted(&self, mut rest: Cursor<'t, 'a>) -> Vec<(String, Option<Value>)> {
        let columns = rest.group().map(|it| it.split(",")).unwrap_or_default();
        let values = rest
            .eat("values")
            .then(|| rest.group())
            .flatten()
            .map(|it| it.split(","))
            .unwrap_or_default();
        let column = |(at, mut it): (usize, Cursor<'t, 'a>)| {
            Some((it.name()?.to_owned(), values.get(at).and_then(|it| self.value(*it))))
        };
        columns.into_iter().enumerate().filter_map(column).collect()
    }

    fn test(&self, mut test: Cursor<'t, 'a>) -> Option<(String, Vec<Value>)> {
        let column = test.name()?.to_owned();
        let values = match () {
            _ if test.eat("=") => vec![test],
            _ if test.eat("in") => test.group()?.split(","),
            _ => return None,
        };
        Some((column, values.into_iter().map(|it| self.value(it)).collect::<Option<_>>()?))
    }

    fn value(&self, value: Cursor<'t, 'a>) -> Option<Value> {
        let end = value
            .0
            .iter()
            .position(|it| it.is("::") || it.is("returning"))
            .unwrap_or(value.0.len());
        let spelled: String = value.0[..end].iter().map(|it| it.text).collect();
        let name =
            spelled.trim_start_matches(['$', '?', ':', '@', '#', '{']).split(['}', ',']).next()?;
        match &value.0[..end] {
            [only] if only.kind == Kind::Text => Some(Value::Text(only.text.to_owned())),
            [only] if only.is("?") => {
                let before = self.all.iter().take_while(|it| !std::ptr::eq(*it, only));
                Some(Value::At(before.filter(|it| it.is("?")).count()))
            }
            _ if name.len() == spelled.len() => spelled.parse().ok().map(Value::Number),
            _ if let Ok(position) = name.parse::<usize>() => position.checked_sub(1).map(Value::At),
            _ => name
                .chars()
                .all(|it| it.is_alphanumeric() || "_.".contains(it))
                .then(|| Value::Named(name.to_owned())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_update_has_its_values_and_its_filter() {
        let [update] = &statements(
            "UPDATE s.\"lockers\" l SET l.state = ?, n = n + 1, who = :who WHERE id = ? AND state IN ('A', 'B')",
        )[..] else {
            panic!()
        };
        assert_eq!((update.change, update.table.as_str()), (Change::Update, "lockers"));
        assert_eq!(
            update.sets,
            [
                ("state".into(), Some(Value::At(0))),
                ("n".into(), None),
                ("who".into(), Some(Value::Named("who".into())))
            ]
        );
        assert_eq!(update.filter[0], ("id".into(), vec![Value::At(1)]));
        assert_eq!(update.filter[1].1, [Value::Text("A".into()), Value::Text("B".into())]);
    }

    #[test]
    fn each_change_in_a_text_is_found_once() {
        let changes =
            |sql| Vec::from_iter(statements(sql).into_iter().map(|it| (it.change, it.table)));
        let sql = "-- tidy\nwith gone as (delete from a where id = $1 returning id) insert into b (id) select id from gone on conflict (id) do update set n = 1";
        assert_eq!(changes(sql), [(Change::Delete, "a".into()), (Change::Save, "b".into())]);
        assert_eq!(changes("INSERT INTO a (n) VALUES ($1)"), [(Change::Create, "a".into())]);
        assert_eq!(changes("select * from a for update"), []);
        assert_eq!(changes("update failed for this user"), []);
    }
}
