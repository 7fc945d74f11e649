//! What SQL statements read and change. The text may be a fragment, with holes for what the code
//! puts in, and any library's placeholders.

use super::expressions::{Scope, Value};
use super::tokens::{Cursor, Token, all_tokens};
use crate::library::Change;

/// A longer text is a dump of data, not a query.
const LONGEST: usize = 1 << 16;
/// Statements beyond these, in one text, are not read.
const MOST_STATEMENTS: usize = 32;
const CLAUSES: [&str; 12] = [
    "where",
    "from",
    "returning",
    "group",
    "having",
    "order",
    "limit",
    "offset",
    "fetch",
    "union",
    "for",
    "output",
];

#[derive(Debug, PartialEq)]
pub struct Statement {
    /// `None` for a `SELECT`.
    pub change: Option<Change>,
    /// `None` if the code chooses it.
    pub table: Option<String>,
    pub sets: Vec<(String, Value)>,
    pub filter: Option<Value>,
    pub limit: Option<Value>,
}

/// Whether a text starts as a statement does. Most texts in code are no SQL.
pub fn starts_statement(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim_start);
    let start = lines.find(|line| !line.is_empty() && !line.starts_with("--")).unwrap_or_default();
    let first = start.split(|it: char| !it.is_alphanumeric()).next().unwrap_or_default();
    ["select", "insert", "update", "delete", "replace", "merge", "truncate", "with"]
        .iter()
        .any(|it| first.eq_ignore_ascii_case(it))
}

/// Changes in a `WITH` clause are among them.
pub fn statements(sql: &str) -> Vec<Statement> {
    if sql.len() > LONGEST || !starts_statement(sql) {
        return Vec::new();
    }
    let all = all_tokens(sql);
    let may_start = |at: &usize| match at.checked_sub(1).map(|before| &all[before]) {
        Some(before) => {
            [";", "(", ")"].iter().any(|it| before.is(it))
                && ["insert", "update", "delete", "merge"].iter().any(|it| all[*at].is(it))
        }
        None => true,
    };
    let starts = (0..all.len()).filter(may_start).take(MOST_STATEMENTS);
    let scope = Scope::new(&all);
    starts.filter_map(|at| statement(&scope, up_to_its_end(&all[at..]))).collect()
}

fn up_to_its_end<'t, 'a>(rest: &'t [Token<'a>]) -> Cursor<'t, 'a> {
    let mut depth = 0;
    let end = rest.iter().position(|it| {
        depth += i32::from(it.is("(")) - i32::from(it.is(")"));
        depth < 0 || it.is(";")
    });
    Cursor(&rest[..end.unwrap_or(rest.len())])
}

fn statement<'a>(scope: &Scope<'_, 'a>, mut rest: Cursor<'_, 'a>) -> Option<Statement> {
    let mut change = verb(&mut rest)?;
    rest.eat("only");
    let name = rest.name();
    if name.is_none() && !rest.0.first()?.is(":") {
        return None;
    }
    rest.eat("as");
    let alias = rest.clone().name();
    let is_joined = rest.clone().seek("join") || change.is_some() && rest.clone().seek("from");
    let scope = &scope.of_table([name, alias], is_joined);
    let sets = match change {
        Some(Change::Update) => assignments(scope, clause(rest, "set")?),
        Some(Change::Create | Change::Save) => inserted(scope, rest),
        _ => Vec::new(),
    };
    if change == Some(Change::Create) {
        let updates = ["do update", "duplicate key"].iter().any(|it| rest.clone().seek(it));
        change = Some(if updates { Change::Save } else { Change::Create });
    }
    let value_of = |keyword| {
        let mut own = clause(rest, keyword);
        // A mapper drops the `AND` that its first condition starts with.
        own.iter_mut().for_each(|it| _ = it.eat("and"));
        Some(scope.value(own.filter(|_| !matches!(change, Some(Change::Create | Change::Save)))?))
    };
    let table = name.map(str::to_owned);
    Some(Statement { change, table, sets, filter: value_of("where"), limit: value_of("limit") })
}

/// Moves on to the name of the table.
fn verb(rest: &mut Cursor<'_, '_>) -> Option<Option<Change>> {
    Some(Some(match () {
        _ if rest.eat_any(&["insert into", "insert ignore into", "insert or ignore into"]) => {
            Change::Create
        }
        _ if rest.eat_any(&["insert or replace into", "replace into", "merge into"]) => {
            Change::Save
        }
        _ if rest.eat_any(&["delete from", "truncate table"]) => Change::Delete,
        _ if rest.eat("update") => Change::Update,
        _ => return (rest.eat("select") && rest.seek("from")).then_some(None),
    }))
}

/// What stands between `keyword` and the next clause.
fn clause<'t, 'a>(mut rest: Cursor<'t, 'a>, keyword: &str) -> Option<Cursor<'t, 'a>> {
    let start = rest.seek(keyword).then_some(rest)?;
    let mut is_name = true;
    while let Some(next) = rest.0.first() {
        if !is_name && CLAUSES.iter().any(|it| next.is(it)) {
            break;
        }
        is_name = [".", ":", "@", ",", "distinct"].iter().any(|it| next.is(it));
        rest.skip();
    }
    Some(Cursor(&start.0[..start.0.len() - rest.0.len()]))
}

fn assignments<'a>(scope: &Scope<'_, 'a>, list: Cursor<'_, 'a>) -> Vec<(String, Value)> {
    let assignment = |mut it: Cursor<'_, 'a>| {
        let column = it.name()?.to_owned();
        it.eat("=").then(|| (column, scope.value(it)))
    };
    list.split(",").into_iter().filter_map(assignment).collect()
}

fn inserted<'a>(scope: &Scope<'_, 'a>, mut rest: Cursor<'_, 'a>) -> Vec<(String, Value)> {
    let columns = rest.group().map(|it| it.split(",")).unwrap_or_default();
    let values = rest.eat("values").then(|| rest.group()).flatten().map(|it| it.split(","));
    let values = values.filter(|it| it.len() == columns.len()).unwrap_or_default();
    let column = |(at, mut it): (usize, Cursor<'_, 'a>)| {
        Some((it.name()?.to_owned(), values.get(at).map_or(Value::Unread, |it| scope.value(*it))))
    };
    columns.into_iter().enumerate().filter_map(column).collect()
}

#[cfg(test)]
mod tests {
    use super::super::expressions::Operator::*;
    use super::*;

    fn column(name: &str) -> Value {
        Value::Column(name.into())
    }

    #[test]
    fn an_update_has_its_values_and_its_filter() {
        let sql = "UPDATE s.\"lockers\" l SET l.state = ?, n = n + 1, who=:who \
                   WHERE id = ? AND state IN ('A', 'B') RETURNING id";
        let [update] = &statements(sql)[..] else { panic!() };
        assert_eq!(update.table.as_deref(), Some("lockers"));
        let sets = [
            ("state".into(), Value::At(0)),
            ("n".into(), Value::Apply(Add, vec![column("n"), Value::Number(1.0)])),
            ("who".into(), Value::Named("who".into())),
        ];
        assert_eq!(update.sets, sets);
        let states = Value::Apply(List, vec![Value::Text("A".into()), Value::Text("B".into())]);
        let tests = vec![
            Value::Apply(Equal, vec![column("id"), Value::At(1)]),
            Value::Apply(In, vec![column("state"), states]),
        ];
        assert_eq!(update.filter, Some(Value::Apply(And, tests)));
    }

    #[test]
    fn each_change_in_a_text_is_found_once() {
        let changes = |sql| {
            let each = statements(sql).into_iter();
            Vec::from_iter(each.filter_map(|it| Some((it.change?, it.table.unwrap_or_default()))))
        };
        let sql = "-- tidy\nwith gone as (delete from a where id = $1 returning id) \
                   insert into b (id) select id from gone on conflict (id) do update set n = 1";
        assert_eq!(changes(sql), [(Change::Delete, "a".into()), (Change::Save, "b".into())]);
        assert_eq!(changes("DELETE FROM :_0 WHERE n = 1"), [(Change::Delete, String::new())]);
        assert_eq!(changes("select * from a for update"), []);
        assert_eq!(changes("update failed for this user"), []);
    }

    #[test]
    fn a_column_of_a_joined_table_is_not_the_rows_own() {
        let sql =
            "select * from jars j join lids l on l.id = j.lid where l.tight and j.full limit 5";
        let [select] = &statements(sql)[..] else { panic!() };
        assert_eq!(select.filter, Some(Value::Apply(And, vec![Value::Unread, column("full")])));
        assert_eq!(select.limit, Some(Value::Number(5.0)));
    }

    #[test]
    fn any_run_of_words_is_read_within_the_limits() {
        let words: Vec<&str> = "update delete from insert into select set where ( ) , ; = ? :a $1 \
            'x' ' \" a . and or not in is null between case when then end #{ } % é - 1 values"
            .split(' ')
            .collect();
        let mut random = fastrand::Rng::with_seed(15);
        for _ in 0..3000 {
            let tail = (0..random.usize(..40)).map(|_| words[random.usize(..words.len())]);
            let sql = format!("update a set b = {}", Vec::from_iter(tail).join(" "));
            assert!((1..=MOST_STATEMENTS).contains(&statements(&sql).len()), "{sql}");
        }
        let deep = format!("delete from a where {}b{}", "(".repeat(9000), ")".repeat(9000));
        assert_eq!(statements(&deep)[0].filter, Some(Value::Unread));
    }
}
