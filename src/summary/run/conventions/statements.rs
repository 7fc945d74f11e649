//! Writes that are spelled as SQL: in an argument, an annotation, a mapper or a named query.

use crate::declared::{SqlValue, Statement, statements};
use crate::ir::Name;
use crate::library::Change;
use crate::link::DeclRef;
use crate::summary::rule::{Condition, Effect, Outcome, SetRole};
use crate::summary::run::{Call, Runner};
use crate::summary::vocabulary::is_state_name;
use crate::term::{Op, Term, positional};
use crate::words;

/// Statements, with the values for their placeholders.
pub struct Query {
    statements: Vec<Statement>,
    values: Vec<Term>,
    /// The function whose parameters named placeholders refer to.
    method: Option<DeclRef>,
}

/// The text of a value, with a hole for each part that is not known.
fn sql_in(value: &Term) -> Option<String> {
    match value.op {
        Op::Template => {
            Some(value.parts.iter().map(|it| it.as_text().map_or(" :_ ", |text| text)).collect())
        }
        _ => value.as_text().map(|it| it.to_string()),
    }
}

impl Runner<'_> {
    /// The SQL that changes something, if a call runs any. `method` is one with no body.
    pub fn query_of(&self, call: &Call, method: Option<DeclRef>) -> Option<Query> {
        let args = || positional(&call.args).filter(|it| !self.world.is_plumbing(it));
        let query = |sql: &str, skipped: usize| {
            let statements = Some(statements(sql)).filter(|it| !it.is_empty())?;
            Some(Query { statements, values: args().skip(skipped).cloned().collect(), method })
        };
        let queries = &self.world.tables.queries;
        if let Some(method) = method {
            let class = self.program.class_of(method).map_or("", |it| &self.program[it].name);
            let marks = self.program[method].annotations.iter().map(|it| method.file.node(*it));
            let mut written = marks.flat_map(|it| Runner::arguments_at(self.world, it));
            return queries.get(class, &call.name).and_then(|sql| query(sql, 0)).or_else(|| {
                written.find_map(|it| {
                    query(
                        &sql_in(if matches!(it.op, Op::Named(_)) { &it.parts[0] } else { &it })?,
                        0,
                    )
                })
            });
        }
        if matches!(
            call.name.as_str(),
            "Sprintf" | "format" | "format!" | "Errorf" | "New" | "append" | "WriteString"
        ) {
            return None;
        }
        let named = match &call.receiver.op {
            Op::Field(name) => queries.get("", name).and_then(|sql| query(sql, 0)),
            _ => None,
        };
        named
            .or_else(|| args().take(3).enumerate().find_map(|(at, it)| query(&sql_in(it)?, at + 1)))
    }

    pub fn run_query(&mut self, query: &Query, call: &Call) {
        let site = self.site(call.node);
        for statement in &query.statements {
            let row = self.world.row_of(&statement.table);
            let is_one = statement.filter.iter().any(|(column, values)| {
                values.len() == 1 && matches!(column.to_lowercase().as_str(), "id" | "uuid")
            });
            let is_bulk = matches!(statement.change, Change::Update | Change::Delete) && !is_one;
            for (column, value) in statement.sets.iter().filter(|(column, _)| is_state_name(column))
            {
                let Some(value) = value.as_ref().and_then(|it| self.value_in(query, it)) else {
                    continue;
                };
                let target = Term::new(Op::Field(column.into()), vec![row.clone()]);
                let before = statement.filter.iter().filter(|(own, _)| own == column).filter_map(
                    |(_, values)| {
                        let each =
                            values.iter().map(|it| Some(target.equals(&self.value_in(query, it)?)));
                        Some(Condition {
                            passed: true,
                            ..Condition::new(Term::any(each.collect::<Option<Vec<_>>>()?))
                        })
                    },
                );
                let role = if statement.change == Change::Create {
                    SetRole::InitialState
                } else {
                    SetRole::State
                };
                let conditions = before.collect();
                let rule = self.rule(Outcome::Set { target, value, role }, site);
                self.emit_rule(crate::summary::rule::Rule { conditions, ..rule });
            }
            let value = |it: &Option<SqlValue>| it.as_ref().and_then(|it| self.value_in(query, it));
            let values = statement
                .sets
                .iter()
                .map(|(column, it)| {
                    Term::named(column, value(it).unwrap_or_else(Effect::unknown_value))
                })
                .collect();
            let written =
                Effect::of_change(statement.change, if is_bulk { row.selection() } else { row });
            self.emit(Outcome::Effect(Effect { values, ..written }), site);
        }
    }

    fn value_in(&self, query: &Query, value: &SqlValue) -> Option<Term> {
        let value = match value {
            SqlValue::Text(text) => Term::text(text),
            SqlValue::Number(number) => Term::number(*number),
            SqlValue::At(position) => query.values.get(*position)?.clone(),
            SqlValue::Named(name) => {
                let method = query.method?;
                let mut names = self.program[method]
                    .params
                    .iter()
                    .map(|it| &self.program[method.file].facts[it.local].name);
                query.values.get(names.position(|it| it == name)?)?.clone()
            }
        };
        // `Status.OPEN.name()` stores the member.
        match &value.op {
            Op::Call(callee) if callee.name == "name" && value.parts.len() == 1 => {
                Some(value.parts[0].clone())
            }
            _ => Some(value)
                .filter(|it| it.is_constant() || matches!(it.op, Op::Param { .. } | Op::Choice)),
        }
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
