//! One spelling for tests that code writes in several ways.

use crate::library::Part;
use crate::term::{Label, Op, Term};

/// The usual form of a test, if it has another. `holds` is whether the test or its opposite is
/// meant.
pub fn usual(test: &Term, holds: bool, is_lookup: impl Fn(&Term) -> bool) -> Option<Term> {
    let is_caller = |it: &Term| it.op == Op::Request(Part::Caller);
    let is_outside_call = |it: &Term| matches!(&it.op, Op::Call(it) if it.decl.is_none());
    let id_of =
        |it: &Term| Term::labelled(Op::Field("id".into()), vec![it.clone()], Label::default());
    match (&test.op, &test.parts[..]) {
        // A loop that stops at some element asks the same.
        (Op::Exists, [all, each]) if holds => Some(Term::all([filter_of(all), each.clone()])),
        (Op::Less { .. }, [count, one]) if one.as_number() == Some(1.0) => {
            Some(Term::less(&Term::number(0.0), count, false).not())
        }
        (Op::Less { .. }, [zero, rows]) if zero.as_number() == Some(0.0) && is_lookup(rows) => {
            Some(rows.truthy())
        }
        (Op::Equal, [rows, zero])
            if zero.as_number() == Some(0.0) && (is_lookup(rows) || is_outside_call(rows)) =>
        {
            Some(rows.truthy().not())
        }
        (Op::Equal, [one, other]) if is_caller(one) != is_caller(other) && !other.is_constant() => {
            Some(id_of(one).equals(&id_of(other)))
        }
        _ => None,
    }
}

/// What each element of a collection has passed.
pub fn filter_of(collection: &Term) -> Term {
    match collection.op {
        Op::Filtered => Term::all([filter_of(&collection.parts[0]), collection.parts[1].clone()]),
        _ => Term::bool(true),
    }
}

/// The parts of an "and", or else of an "or", less each test that a value is there where another
/// part can only hold if it is: `a && a.b` is `a?.b`.
pub fn needed<'t>(parts: impl IntoIterator<Item = &'t Term> + Copy, is_all: bool) -> Vec<&'t Term> {
    let literal = |part: &'t Term| {
        let (test, holds) = part.literal();
        (test, holds == is_all)
    };
    let is_implied = |part: &'t Term| match literal(part) {
        (test, true) if matches!(test.op, Op::IsSet | Op::Truthy) => {
            parts.into_iter().map(literal).any(|it| needs(it, &test.parts[0]))
        }
        _ => false,
    };
    parts.into_iter().filter(|part| !is_implied(part)).collect()
}

fn needs((test, holds): (&Term, bool), value: &Term) -> bool {
    let reads_it = |it: &Term| {
        matches!(it.op, Op::Field(_) | Op::Count | Op::Call(_)) && it.parts[0] == *value
    };
    match (&test.op, holds) {
        (Op::Empty, false) => test.parts[0] == *value || reads_it(&test.parts[0]),
        (Op::Truthy | Op::IsSet | Op::Equal | Op::Less { .. }, true) => {
            test.parts.iter().any(reads_it)
        }
        _ => false,
    }
}
