//! The conditions that query builders are given, as conditions on the fields of `Effect::row`.
//! What cannot be read stays as it is, so that a change to it is still seen.

use super::Scene;
use super::subjects::{is_table_itself, last_name};
use crate::declared::sql_condition;
use crate::library::{Action, Start};
use crate::summary::rule::Effect;
use crate::summary::run::Runner;
use crate::term::{Label, Op, Sort, Term, positional};
use crate::words;

/// Whether the tests pick one row by its key.
pub fn is_by_key(tests: &[Term]) -> bool {
    let is_key = |side: &Term| {
        Effect::column_in(side).is_some_and(|name| {
            matches!(name.to_ascii_lowercase().as_str(), "id" | "_id" | "pk" | "uuid")
        })
    };
    tests.iter().any(|test| test.op == Op::Equal && test.parts.iter().any(is_key))
}

/// `column` compared with `value` by the operator of this name, in any builder's spelling.
fn compared(operator: &str, column: &str, value: Option<&Term>) -> Option<Term> {
    let operator = last_name(operator).to_ascii_lowercase().replace(['$', '_', ' '], "");
    let operator = operator.trim_start_matches("where").trim_start_matches("and");
    let sort =
        if value.is_some_and(|it| it.as_bool().is_some()) { Sort::Bool } else { Sort::Unknown };
    let field = Effect::row().field(&column.into(), Label { sort, ..Label::default() });
    let Some(value) = value else {
        return match operator {
            "null" | "isnull" | "isnil" => Some(field.is_set().not()),
            "notnull" | "isnotnull" | "notnil" => Some(field.is_set()),
            "true" | "istrue" => compared("=", column, Some(&Term::bool(true))),
            "false" | "isfalse" => compared("=", column, Some(&Term::bool(false))),
            _ => None,
        };
    };
    Some(match operator {
        "" | "=" | "eq" | "equal" | "equals" | "equalto" | "exact" | "is" => field.equals(value),
        "!=" | "<>" | "ne" | "neq" | "not" | "isnot" | "notequal" => field.equals(value).not(),
        "<" | "lt" | "lessthan" | "before" => Term::less(&field, value, false),
        ">" | "gt" | "morethan" | "greaterthan" | "after" => Term::less(value, &field, true),
        "<=" | "le" | "lte" | "lessthanorequal" => Term::less(value, &field, true).not(),
        ">=" | "ge" | "gte" | "morethanorequal" => Term::less(&field, value, false).not(),
        "in" | "isin" | "inarray" | "eqany" => field.is_in(value),
        "notin" | "nin" | "isnotin" | "notinarray" | "neall" => field.is_in(value).not(),
        "isnull" if value.as_bool()? => field.is_set().not(),
        "isnull" => field.is_set(),
        _ => return None,
    })
}

fn one_or_list(values: &[Term]) -> Option<Term> {
    match values {
        [_, _, ..] => Some(Term::new(Op::List, values.to_vec())),
        _ => values.first().cloned(),
    }
}

fn unread(value: &Term) -> Term {
    Term::new(Op::Truthy, vec![value.clone()])
}

/// The column that a text, a member of a table or a getter names.
pub fn column_name(value: &Term) -> Option<&str> {
    match &value.op {
        Op::Text(text) => Some(last_name(text))
            .filter(|it| !it.is_empty() && it.chars().all(|it| it.is_alphanumeric() || it == '_')),
        Op::Field(name) if is_table_itself(&value.parts[0]) => Some(name.trim_start_matches("get")),
        Op::Global(path, _) | Op::Symbol(path, _) if value.label.sort != Sort::Text => {
            Some(last_name(path).trim_start_matches("get"))
        }
        _ => None,
    }
}

impl Runner<'_> {
    pub(super) fn test_given(&mut self, row: &Action, scene: &Scene) -> Option<Term> {
        let call = scene.call;
        if let Some(key) = self.value_from(&row.key, scene) {
            return compared(
                if key.label.sort == Sort::Collection { "in" } else { "=" },
                "id",
                Some(&key),
            );
        }
        if row.filter.first()?.start == Start::Name {
            return derived(&call.name, &call.args);
        }
        let given = self.value_from(&row.filter, scene)?;
        let args =
            if given.op == Op::Tuple { &given.parts[..] } else { std::slice::from_ref(&given) };
        let test = match args {
            [] => return None,
            [column, value @ ..] if row.compares => column_name(column)
                .and_then(|it| compared(&call.name, it, one_or_list(value).as_ref()))
                .unwrap_or_else(|| unread(&call.as_term(None))),
            _ => self.test_of_arguments(args),
        };
        Some(if row.negates { test.not() } else { test })
    }

    fn test_of_arguments(&self, args: &[Term]) -> Term {
        let Some(text) = args[0].as_text() else {
            return Term::all(args.iter().map(|it| self.test_of(it)));
        };
        let test = match (column_name(&args[0]), &args[1..]) {
            (Some(column), [value]) => compared("=", column, Some(value)),
            (Some(column), [operator, value]) => {
                operator.as_text().and_then(|it| compared(it, column, Some(value)))
            }
            (_, values) => Some(super::sql::Bindings::of(values).condition(&sql_condition(text))),
        };
        test.unwrap_or_else(|| unread(&Term::new(Op::Tuple, args.to_vec())))
    }

    fn test_of(&self, given: &Term) -> Term {
        let each = |parts: &[Term]| parts.iter().map(|it| self.test_of(it)).collect::<Vec<_>>();
        let test = match &given.op {
            Op::Named(key) => self.test_of_key(key, &given.parts[0]),
            Op::Record(_) => Some(Term::all(each(&given.parts))),
            Op::List => Some(Term::any(each(&given.parts))),
            Op::All | Op::Arithmetic(crate::ir::BinaryOp::BitAnd) => {
                Some(Term::all(each(&given.parts)))
            }
            Op::Any | Op::Arithmetic(crate::ir::BinaryOp::BitOr) => {
                Some(Term::any(each(&given.parts)))
            }
            Op::Call(callee) => self.test_of_call(&callee.name, &given.parts),
            _ if given.is_condition() => Some(on_the_row(given)),
            _ => None,
        };
        test.unwrap_or_else(|| unread(given))
    }

    /// `eq(jars.lid, x)`, `jars::lid.eq(x)`, `jar.LidEQ(x)`, `or(a, b)` or `Q(lid=x)`.
    fn test_of_call(&self, name: &str, parts: &[Term]) -> Option<Term> {
        let is_module = |it: &Term| it.op == Op::Null || matches!(it.op, Op::Global(_, None));
        let tests =
            || parts.iter().skip(usize::from(is_module(&parts[0]))).map(|it| self.test_of(it));
        let compare = |operands: &[Term]| {
            compared(name, column_name(operands.first()?)?, one_or_list(&operands[1..]).as_ref())
        };
        match name.trim_end_matches('_').to_ascii_lowercase().as_str() {
            "and" | "q" => Some(Term::all(tests())),
            "or" => Some(Term::any(tests())),
            "not" => Some(Term::all(tests()).not()),
            _ if parts[0].op == Op::Null => compare(&parts[1..]),
            _ => compare(parts).or_else(|| compare(&parts[1..])).or_else(|| {
                spelled_test(&words::split(name), &mut parts[1..].iter())
                    .filter(|_| is_module(&parts[0]))
            }),
        }
    }

    /// `lid__in=…`, `lid: { in: … }`, `lid: In(…)` or `OR: […]`.
    fn test_of_key(&self, key: &str, value: &Term) -> Option<Term> {
        let each = || value.parts.iter().map(|it| self.test_of(it));
        match last_name(key).trim_start_matches('$').to_ascii_lowercase().as_str() {
            "and" => return Some(Term::all(each())),
            "or" => return Some(Term::any(each())),
            "not" => return Some(Term::any(each()).not()),
            _ => {}
        }
        if let Some((column, operator)) = key.rsplit_once("__") {
            return compared(operator, column, Some(value)).or_else(|| {
                compared("=", key, Some(value)).filter(|_| {
                    matches!(operator, "id" | "pk")
                        || value.is_constant() && value.as_text().is_none()
                })
            });
        }
        match &value.op {
            Op::Record(class) if class.lineage.is_empty() => {
                let test = |part: &Term| match &part.op {
                    Op::Named(operator) => compared(operator, key, part.parts.first()),
                    _ => None,
                };
                Some(Term::all(value.parts.iter().map(test).collect::<Option<Vec<_>>>()?))
            }
            Op::Call(callee) if callee.decl.is_none() && callee.name == "Not" => {
                Some(self.test_of_key(key, value.parts.get(1)?)?.not())
            }
            Op::Call(callee)
                if callee.decl.is_none()
                    && let Some(test) = compared(&callee.name, key, value.parts.get(1)) =>
            {
                Some(test)
            }
            _ => compared(if value.op == Op::List { "in" } else { "=" }, key, Some(value)),
        }
    }
}

/// `Jar.lid == x`, where the class stands for any of its rows.
fn on_the_row(condition: &Term) -> Term {
    let written_first = usize::from(condition.op == Op::Less { flipped: true });
    let side = |(at, it): (usize, &Term)| match &it.op {
        Op::Field(name) if it.parts[0].label.sort == Sort::Class => {
            Effect::row().field(name, it.label.clone())
        }
        Op::Field(_) | Op::Global(..) | Op::Symbol(_, None)
            if at == written_first
                && let Some(name) = column_name(it) =>
        {
            Effect::row().field(&name.into(), it.label.clone())
        }
        _ if it.is_condition() => on_the_row(it),
        _ => it.clone(),
    };
    Term::new(condition.op.clone(), condition.parts.iter().enumerate().map(side).collect())
}

/// The condition that a method's name spells: `deleteByOwnerAndExpiryBefore`.
fn derived(name: &str, args: &[Term]) -> Option<Term> {
    let said = words::split(name);
    let after_by = &said[said.iter().position(|it| it == "by")? + 1..];
    let end = after_by.windows(2).position(|it| it == ["order", "by"]).unwrap_or(after_by.len());
    let mut values = positional(args);
    let mut sides = Vec::new();
    for side in after_by[..end].split(|it| it == "or") {
        let each = side.split(|it| it == "and").map(|it| spelled_test(it, &mut values));
        sides.push(Term::all(each.collect::<Option<Vec<_>>>()?));
    }
    Some(Term::any(sides))
}

/// A column's words and then an operator's.
fn spelled_test<'t>(said: &[String], values: &mut impl Iterator<Item = &'t Term>) -> Option<Term> {
    let cuts = || (1..=said.len()).map(|at| (said[..at].join("_"), said[at..].concat()));
    let is_other = |it: &String| {
        matches!(
            it.as_str(),
            "like" | "containing" | "contains" | "between" | "with" | "has" | "case" | "equal"
        )
    };
    if said.iter().any(is_other) {
        return None;
    }
    cuts().find_map(|(column, operator)| compared(&operator, &column, None)).or_else(|| {
        let value = values.next()?;
        cuts().find_map(|(column, operator)| compared(&operator, &column, Some(value)))
    })
}
