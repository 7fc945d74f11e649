//! Writes that are spelled as SQL, or with a query builder.

use super::stores::write_kind;
use crate::ir::Name;
use crate::summary::rule::{Effect, EffectKind};
use crate::summary::run::{Call, Runner};
use crate::term::{Op, Term, positional};
use crate::words;

impl Runner<'_> {
    pub fn written_by_statement(&self, call: &Call) -> Option<Effect> {
        let effect = |kind: EffectKind, table: &str| {
            let verb = match kind {
                EffectKind::Create => "create",
                EffectKind::Delete => "delete",
                _ => "update",
            };
            Effect {
                kind,
                verb: verb.into(),
                thing: Term::global(words::singular(table)),
                is_attempted: false,
            }
        };
        if call.path.starts_with("diesel")
            || call.path.starts_with("sqlalchemy")
            || call.path.starts_with("sqlmodel")
        {
            let kind = write_kind(call.name.split('_').next()?).filter(|_| {
                matches!(call.name.as_str(), "insert_into" | "insert" | "update" | "delete")
            })?;
            let subject = call.arg(0)?;
            let table = subject.find(&mut |part| match &part.op {
                Op::Global(path, _) => {
                    path.rsplit('.').find(|name| !matches!(*name, "table" | "dsl")).map(Name::from)
                }
                Op::Field(name) if name == "table" => {
                    if let Op::Global(table, _) = &part.parts[0].op {
                        Some(table.clone())
                    } else {
                        None
                    }
                }
                _ => None,
            });
            return Some(match (subject.label.entity, table) {
                (None, Some(table)) => effect(kind, &table),
                _ => Effect { thing: subject.clone(), ..effect(kind, "") },
            });
        }
        let text = positional(&call.args).take(3).find_map(|arg| {
            if arg.op == Op::Template { arg.parts[0].as_text() } else { arg.as_text() }
                .filter(|text| text.len() > 16)
        })?;
        let is_formatting =
            matches!(call.name.as_str(), "Sprintf" | "format" | "Errorf" | "New" | "text");
        sql_write(text).filter(|_| !is_formatting).map(|(kind, table)| effect(kind, &table))
    }
}

/// The name of the prepared statement that a call runs: `queries.DeleteUser.Exec(id)`.
pub fn prepared_statement(call: &Call) -> Option<&Name> {
    let runs = ["Exec", "MustExec", "Get", "Select", "Query"]
        .iter()
        .any(|verb| call.name.starts_with(verb));
    match &call.receiver.op {
        Op::Field(name)
            if runs
                && words::split(name).len() > 1
                && crate::summary::vocabulary::is_verb(&words::first_word(name)) =>
        {
            Some(name)
        }
        _ => None,
    }
}

/// The write that an SQL statement makes, and its table.
fn sql_write(text: &str) -> Option<(EffectKind, String)> {
    let code = text.lines().map(|line| line.split("--").next().unwrap_or(line));
    let words: Vec<String> = code
        .flat_map(|line| line.split([' ', '\t', '(', ')', ';']))
        .filter(|word| !word.is_empty())
        .take(400)
        .map(str::to_ascii_lowercase)
        .collect();
    if !matches!(words.first()?.as_str(), "insert" | "update" | "delete" | "with" | "replace") {
        return None;
    }
    let table = |name: &str| {
        name.rsplit('.').next().unwrap_or(name).trim_matches(['"', '`', '[', ']']).to_owned()
    };
    (0..words.len()).find_map(|at| {
        let rest: Vec<&str> = words[at..].iter().take(5).map(String::as_str).collect();
        match rest.as_slice() {
            ["insert" | "replace", "into", name, ..]
            | ["insert", "or", _, "into", name]
            | ["insert", "ignore", "into", name, ..] => Some((EffectKind::Create, table(name))),
            ["delete", "from", name, ..] => Some((EffectKind::Delete, table(name))),
            ["update", name, "set", ..] | ["update", name, _, "set", ..] => {
                Some((EffectKind::Update, table(name)))
            }
            _ => None,
        }
    })
}
