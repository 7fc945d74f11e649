//! Queries that are spelled as SQL: in an argument, an annotation, a mapper or a named query.

use super::Draft;
use crate::declared::{SqlOperator, SqlValue, Statement, starts_statement, statements};
use crate::ir::{BinaryOp, Name};
use crate::library::Change;
use crate::link::DeclRef;
use crate::summary::rule::{Effect, Site};
use crate::summary::run::{Call, Runner};
use crate::term::{Label, Op, Sort, Term, named_among, positional};

/// The SQL is among the first arguments, after a context or a class.
const LAST_PLACE: usize = 3;

pub struct Query {
    statements: Vec<Statement>,
    /// What comes with it, in order or `Named`.
    values: Vec<Term>,
}

/// The values of a statement's placeholders.
pub struct Bindings<'t>(&'t [Term]);

/// The text of a statement with a placeholder for each part that is not known, and those parts.
fn sql_in(value: &Term) -> Option<Query> {
    let parts =
        if value.op == Op::Template { &value.parts[..] } else { std::slice::from_ref(value) };
    parts[0].as_text().filter(|it| starts_statement(it))?;
    let (mut sql, mut values) = (String::new(), Vec::new());
    for part in parts {
        match part.as_text() {
            Some(text) => sql += text,
            None => {
                sql += &format!(" :_{} ", values.len());
                values.push(Term::named(format!("_{}", values.len()), part.clone()));
            }
        }
    }
    Some(Query { statements: statements(&sql), values }).filter(|it| !it.statements.is_empty())
}

impl Runner<'_> {
    /// Runs the SQL that a call is given, or that `method`, which has no body, stands for. Gives
    /// the call's value if the SQL changes something.
    pub(in crate::summary::run) fn run_sql(
        &mut self,
        call: &Call,
        method: Option<DeclRef>,
    ) -> Option<Term> {
        let declared = method.and_then(|method| self.query_of_method(call, method));
        let query = declared.or_else(|| self.query_among_arguments(call))?;
        let site = self.site(call.node);
        if query.statements.iter().all(|it| it.change.is_none()) {
            self.run_statements(&query, &[], site, call);
            return None;
        }
        Some(self.go_on_with(Draft { sql: Some(query), ..Draft::default() }, site, call))
    }

    fn query_of_method(&self, call: &Call, method: DeclRef) -> Option<Query> {
        let (program, world) = (self.program, self.world);
        let class = program.class_of(method).map_or("", |it| &program[it].name);
        let given_to = |marks: &[crate::ir::NodeId]| -> Vec<Term> {
            let all =
                marks.iter().flat_map(|it| Runner::arguments_at(world, method.file.node(*it)));
            all.map(|it| if matches!(it.op, Op::Named(_)) { it.parts[0].clone() } else { it })
                .collect()
        };
        let lines = |it: &Term| match it.op {
            Op::List => Term::template(
                it.parts.iter().flat_map(|it| [it.clone(), Term::text(" ")]).collect(),
            ),
            _ => it.clone(),
        };
        let mut query = match world.tables.queries.get(class, &call.name) {
            Some(sql) => sql_in(&Term::text(sql)),
            None => given_to(&program[method].annotations).iter().find_map(|it| sql_in(&lines(it))),
        }?;
        for (param, value) in program[method].params.iter().zip(positional(&call.args)) {
            let alias = given_to(&param.annotations).first().and_then(Term::as_text).cloned();
            let name =
                alias.unwrap_or_else(|| program[method.file].facts[param.local].name.clone());
            query.values.extend([value.clone(), Term::named(name, value.clone())]);
        }
        Some(query)
    }

    fn query_among_arguments(&self, call: &Call) -> Option<Query> {
        let args = || positional(&call.args).filter(|it| !self.world.is_plumbing(it));
        let named = match &call.receiver.op {
            Op::Field(name) => self.world.tables.queries.get("", name),
            // aiosql makes a method of each query in a file.
            Op::Global(_, Some(_)) if self.frame.language == crate::ir::Language::Python => {
                self.world.tables.queries.get("", &call.name)
            }
            // Cornucopia makes a function of each, which a wrapper may run at once.
            Op::Global(_, None) | Op::Null if self.frame.language == crate::ir::Language::Rust => {
                let own = ["execute_", "fetch_"].iter().find_map(|it| call.name.strip_prefix(it));
                self.world.tables.queries.get("", own.unwrap_or(&call.name))
            }
            _ => None,
        };
        let (mut query, skipped) = match named {
            Some(sql) => (sql_in(&Term::text(sql))?, 0),
            None => {
                args().take(LAST_PLACE).zip(1..).find_map(|(it, at)| Some((sql_in(it)?, at)))?
            }
        };
        let only_makes_text = call.label.sort == Sort::Text
            || matches!(
                call.name.as_str(),
                "Sprintf" | "format" | "Errorf" | "New" | "append" | "WriteString"
            );
        let keywords = call.args.iter().filter(|it| matches!(it.op, Op::Named(_)));
        query.values.extend(args().skip(skipped).chain(keywords).cloned());
        Some(query).filter(|_| !only_makes_text)
    }

    pub(super) fn run_statements(
        &mut self,
        query: &Query,
        bound: &[Term],
        site: Site,
        call: &Call,
    ) {
        let values = [&query.values[..], bound].concat();
        let bindings = Bindings::of(&values);
        for statement in &query.statements {
            let filter = statement.filter.as_ref().map(|it| bindings.condition(it));
            let set =
                |(column, value): &(String, SqlValue)| Term::named(column, bindings.value(value));
            let table = statement.table.as_ref();
            let draft = Draft {
                row: table.map(|it| self.world.row_of(it)),
                values: statement.sets.iter().map(set).collect(),
                tests: filter.map(|it| it.conjuncts().to_vec()).unwrap_or_default(),
                limit: statement.limit.as_ref().map(|it| bindings.value(it)),
                is_many: Some(!matches!(statement.change, Some(Change::Create | Change::Save))),
                ..Draft::default()
            };
            let row = draft.row.clone().unwrap_or_else(|| Term::global("record"));
            match statement.change {
                Some(change) => self.emit_write(change, &row, &draft, site, call),
                None if table.is_some_and(|it| self.world.tables.named(it).is_some()) => {
                    self.emit_limits(&draft, site, call)
                }
                None => {}
            }
        }
    }
}

impl<'t> Bindings<'t> {
    pub fn of(values: &'t [Term]) -> Self {
        Bindings(values)
    }

    pub fn condition(&self, sql: &SqlValue) -> Term {
        match self.value(sql) {
            test if test.is_condition() => test,
            other => Term::new(Op::Truthy, vec![other.relabel(|it| it.sort = Sort::Bool)]),
        }
    }

    fn value(&self, sql: &SqlValue) -> Term {
        let given = |value: Option<Term>| value.map_or_else(Effect::unknown_value, stored_form);
        match sql {
            SqlValue::Text(text) => Term::text(text),
            SqlValue::Number(number) => Term::number(*number),
            SqlValue::Bool(flag) => Term::bool(*flag),
            SqlValue::Null => Term::null(),
            SqlValue::Now => Term::leaf(Op::Now),
            SqlValue::Column(name) => Effect::row().field(&name.into(), Label::default()),
            SqlValue::At(position) => given(self.at(*position)),
            SqlValue::Named(path) => given(self.named(path)),
            SqlValue::Apply(operator, parts) => self.applied(*operator, parts),
            SqlValue::Unread => Effect::unknown_value(),
        }
    }

    fn applied(&self, operator: SqlOperator, parts: &[SqlValue]) -> Term {
        let tests = || parts.iter().map(|it| self.condition(it));
        let side = |at: usize| self.value(&parts[at]);
        match operator {
            SqlOperator::And => Term::all(tests()),
            SqlOperator::Or => Term::any(tests()),
            SqlOperator::Not => Term::all(tests()).not(),
            SqlOperator::List => Term::new(Op::List, (0..parts.len()).map(side).collect()),
            SqlOperator::Case => {
                let arms =
                    parts.chunks_exact(2).map(|it| (self.condition(&it[0]), self.value(&it[1])));
                Term::choice(arms, side(parts.len() - 1))
            }
            // Two values that are not known are not known to be the same, nor one to be null.
            _ if side(0) == Effect::unknown_value()
                || side(0).is_constant() && parts[0] != parts[1] && side(1).op == Op::Null =>
            {
                Effect::unknown_value()
            }
            SqlOperator::In if !side(1).is_constant() => side(0).is_in(&side(1)),
            SqlOperator::Equal | SqlOperator::In => match side(1).as_bool() {
                Some(_) => side(0).relabel(|it| it.sort = Sort::Bool).equals(&side(1)),
                None => side(0).equals(&side(1)),
            },
            SqlOperator::Less => Term::less(&side(0), &side(1), false),
            SqlOperator::Greater => Term::less(&side(1), &side(0), true),
            SqlOperator::Add => Term::arithmetic(BinaryOp::Add, &side(0), &side(1)),
            SqlOperator::Subtract => Term::arithmetic(BinaryOp::Subtract, &side(0), &side(1)),
        }
    }

    /// Some libraries take the values in one list.
    fn at(&self, position: usize) -> Option<Term> {
        let mut all = positional(self.0);
        match (all.next(), all.next()) {
            (Some(only), None) if matches!(only.op, Op::List | Op::Tuple) => {
                only.parts.get(position)
            }
            _ => positional(self.0).nth(position),
        }
        .cloned()
    }

    /// A name is a parameter's, or that of a field of the one object that is given.
    fn named(&self, path: &str) -> Option<Term> {
        let mut names = path.split('.').map(Name::from);
        let first = names.next()?;
        let in_object = || {
            let is_object = |it: &&Term| it.class().is_some() || it.label.sort == Sort::Object;
            let object = positional(self.0).find(is_object)?;
            let field = || object.field(&first, Label::default());
            Some(object.part_named(&first).cloned().unwrap_or_else(field))
        };
        let start = named_among(self.0, &first).cloned().or_else(in_object)?;
        Some(names.fold(start, |value, name| value.field(&name, Label::default())))
    }
}

/// `Status.OPEN.name()` stores the member.
fn stored_form(value: Term) -> Term {
    match (&value.op, &value.parts[..]) {
        (Op::Call(callee), [member]) if callee.name == "name" => member.clone(),
        _ => value,
    }
}
