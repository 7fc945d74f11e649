//! Transitions in files of named queries. The code that runs those is often generated at build
//! time.

use super::super::stored::{SqlOperator as Operator, SqlValue as Value, statements};
use super::{Edge, State};
use crate::library::Change;
use crate::load::Document;

/// What sqlc, yesql and its ports, PugSQL and Cornucopia write before a query's name.
const HEADINGS: [&str; 3] = ["-- name:", "-- :name", "--! "];

pub struct QueryEdge {
    pub table: String,
    pub column: String,
    pub edge: Edge,
}

/// One for each column that a query sets to a constant.
pub fn edges_of_queries(document: &Document) -> Vec<QueryEdge> {
    let mut queries: Vec<(&str, u32, String)> = Vec::new();
    for (line, number) in document.text.lines().zip(1..).filter(|_| document.path.ends_with(".sql"))
    {
        let heading =
            HEADINGS.iter().find_map(|it| line.strip_prefix(it)?.split_whitespace().next());
        match (heading, queries.last_mut()) {
            (Some(name), _) => queries.push((name, number, String::new())),
            (None, Some((.., sql))) => sql.extend([line, "\n"]),
            (None, None) => {}
        }
    }
    let mut edges = Vec::new();
    for (name, line, sql) in queries {
        for statement in statements(&sql) {
            let Some(table) = &statement.table else { continue };
            for (column, to) in
                statement.sets.iter().filter_map(|(column, it)| Some((column, state(it)?)))
            {
                let from = statement.filter.as_ref().and_then(|it| demanded(it, column));
                let edge = Edge {
                    is_initial: statement.change == Some(Change::Create),
                    event: Some(name.into()),
                    ..Edge::new(from.unwrap_or_default(), to, line)
                };
                edges.push(QueryEdge { table: table.clone(), column: column.clone(), edge });
            }
        }
    }
    edges
}

fn state(value: &Value) -> Option<State> {
    match value {
        Value::Text(text) if !text.is_empty() => Some(State::named(text.as_str())),
        Value::Number(number) => Some(State::named(number.to_string())),
        _ => None,
    }
}

fn demanded(filter: &Value, column: &str) -> Option<Vec<State>> {
    let Value::Apply(operator, parts) = filter else { return None };
    match (operator, &parts[..]) {
        (Operator::And, _) => parts.iter().find_map(|it| demanded(it, column)),
        (Operator::Equal | Operator::In, [Value::Column(own), wanted]) if own == column => {
            match wanted {
                Value::Apply(Operator::List, items) => items.iter().map(state).collect(),
                _ => Some(vec![state(wanted)?]),
            }
        }
        _ => None,
    }
}
