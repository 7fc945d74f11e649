//! Shortens a condition before it is said, without changing what it means.

use super::Speaker;
use crate::summary::vocabulary::is_upper_case;
use crate::term::{Op, Rewriter, Sort, Term};

/// A predicate's body is said in place of its name up to this many clauses.
const MOST_SPELLED: usize = 2;
/// The same, for a name that makes no statement.
const MOST_SPELLED_FOR_POOR_NAME: usize = 4;

impl Speaker<'_> {
    /// Each predicate is said by its body or by its name, whichever reads better.
    pub(super) fn with_predicates_chosen(&self, condition: &Term) -> Term {
        condition.spelled_out(&|predicate| {
            let (call, body) = (&predicate.parts[0], &predicate.parts[1]);
            let hands_on = body.contains(|part| {
                matches!(
                    &part.op,
                    Op::Call(callee) if callee.decl.is_some() || callee.name == "get"
                ) && !call.contains(|given| given == part)
            });
            let most = match self.is_statement(call) {
                true if hands_on
                    || body.holds_predicate()
                    || call.parts.len() == 1 && call.parts[0].op == Op::Null =>
                {
                    0
                }
                true => MOST_SPELLED,
                false => MOST_SPELLED_FOR_POOR_NAME,
            };
            body.clause_count() <= most && !self.is_obscure(body) && !body.holds_failure()
        })
    }

    /// That a service is there goes without saying.
    fn is_wired(&self, clause: &Term) -> bool {
        let test = clause.literal().0;
        let is_in_transaction = matches!(test.op, Op::IsSet | Op::Truthy)
            && test.parts[0].label.entity.is_none_or(|class| !self.world.is_entity(class))
            && test.parts[0].label.name.as_deref().is_some_and(is_transaction_handle);
        is_in_transaction
            || clause.op == Op::IsSet
                && matches!(clause.parts[0].op, Op::Field(_))
                && clause.parts[0].label.entity.is_some_and(|class| self.world.is_store(class))
    }

    /// A step towards what the other clauses test: a cache that misses, a key that is there, and in
    /// a long condition, that the row which they speak of is found.
    fn is_on_the_way(&self, clause: &Term, all: &[Term]) -> bool {
        let (test, holds) = clause.literal();
        let (Op::IsSet | Op::Truthy, [value]) = (&test.op, &test.parts[..]) else { return false };
        let mut others = all.iter().filter(|it| *it != clause);
        let is_read = |part: &Term| matches!(part.op, Op::Field(_)) && part.parts[0] == *value;
        match (self.is_lookup(value), holds) {
            (true, false) => self.found_noun(value).contains("cache"),
            (true, true) => all.len() > 2 && others.any(|it| it.contains(is_read)),
            (false, true) => others.any(|it| {
                it.op == Op::IsSet
                    && self.is_lookup(&it.parts[0])
                    && it.contains(|key| key == value)
            }),
            (false, false) => false,
        }
    }

    /// The parts of a junction that its other parts do not already say.
    pub(super) fn needed_parts<'t>(&self, junction: &'t Term) -> Vec<&'t Term> {
        let parts = &junction.parts;
        let kept: Vec<&Term> = match junction.op {
            Op::All => parts
                .iter()
                .filter(|part| {
                    !is_implied(part, parts)
                        && !is_valid_input(part)
                        && !self.is_wired(part)
                        && !self.is_on_the_way(part, parts)
                })
                .collect(),
            _ => parts.iter().filter(|part| !is_covered(part, parts)).collect(),
        };
        if kept.is_empty() { parts.iter().collect() } else { kept }
    }

    /// The needed parts in the order in which they read best: lookups first.
    pub(super) fn telling_parts<'t>(&self, junction: &'t Term) -> Vec<&'t Term> {
        let (parts, mut kept) = (&junction.parts, self.needed_parts(junction));
        kept.sort_by_key(|part| match part.op {
            Op::IsSet
                if junction.op == Op::All
                    && self.is_lookup(&part.parts[0])
                    && parts.iter().any(|other| {
                        other != *part && other.contains(|inner| *inner == part.parts[0])
                    }) =>
            {
                0
            }
            Op::IsSet | Op::Truthy
                if junction.op == Op::All
                    && parts.iter().any(|other| {
                        other != *part && other.contains(|inner| *inner == part.parts[0])
                    }) =>
            {
                -1
            }
            Op::Any => 2,
            _ => 1,
        });
        kept
    }
}

fn is_transaction_handle(name: &str) -> bool {
    matches!(name, "trx" | "tx" | "txn" | "transaction")
}

/// "(a or x) and (a or y)" as "a or (x and y)", which says the `a` once.
pub(super) fn factored(all: &Term) -> Term {
    let lists = || all.conjuncts().iter().filter(|part| part.op == Op::Any);
    let is_common = |case: &&Term| lists().all(|list| list.parts.contains(case));
    let common: Vec<Term> = match lists().next().filter(|_| lists().count() > 1) {
        Some(first) => first.parts.iter().filter(is_common).cloned().collect(),
        None => Vec::new(),
    };
    if common.is_empty() {
        return all.clone();
    }
    let own = |list: &Term| Term::any(list.parts.iter().filter(|it| !common.contains(it)).cloned());
    let either = Term::any(common.iter().cloned().chain([Term::all(lists().map(own))]));
    Term::all(all.parts.iter().filter(|part| part.op != Op::Any).cloned().chain([either]))
}

/// "Not a or b, and a or not b" as the two cases that it leaves: both, or neither.
pub(super) fn as_two_cases(all: &Term) -> Option<Term> {
    let [first, second] = all.parts.as_slice() else { return None };
    let ([a, b], [c, d]) = (first.parts.as_slice(), second.parts.as_slice()) else { return None };
    let is_mirror = first.op == Op::Any && second.op == Op::Any && a.not() == *c && b.not() == *d;
    is_mirror
        .then(|| Term::any([Term::all([a.clone(), d.clone()]), Term::all([c.clone(), b.clone()])]))
}

/// Beside "x is a text", the length of x is in characters.
pub(super) fn with_texts_known(junction: &Term) -> Term {
    let says_text = |test: &&Term| {
        test.op == Op::Is
            && matches!(&test.parts[1].op, Op::Global(class, _) if matches!(
                class.rsplit('.').next(),
                Some("str" | "string" | "String")
            ))
    };
    let Some(text) = junction
        .parts
        .iter()
        .find(says_text)
        .filter(|_| junction.op == Op::All)
        .map(|test| &test.parts[0])
    else {
        return junction.clone();
    };
    let length = text.count();
    Rewriter::of_params(|part| {
        (*part == length).then(|| text.relabel(|label| label.sort = Sort::Text).count())
    })
    .rewrite(junction)
}

/// That the input passed its declared checks goes without saying.
fn is_valid_input(clause: &Term) -> bool {
    match clause.op {
        Op::Not => matches!(clause.parts[0].op, Op::Invalid(_)),
        Op::Any => {
            clause.parts.len() == 2
                && clause
                    .parts
                    .iter()
                    .any(|part| is_valid_input(part) && !part.parts[0].parts.is_empty())
        }
        _ => false,
    }
}

/// Whether another clause entails this one: "x is set" beside one that says what x is.
fn is_implied(clause: &Term, all: &[Term]) -> bool {
    let (test, holds) = clause.literal();
    let Some(subject) = test.parts.first() else { return false };
    let is_inside = |value: &Term| {
        matches!(value.op, Op::Field(_))
            && value.parts[0] == *subject
            && !matches!(subject.op, Op::Call(_))
    };
    let is_it = |value: &Term| value == subject || is_inside(value);
    let is_filled = |value: &Term| matches!(value.op, Op::Symbol(..)) || value.as_text().is_some();
    let says_present =
        holds && matches!(test.op, Op::IsSet | Op::Truthy) || !holds && test.op == Op::Empty;
    all.iter().filter(|other| *other != clause).any(|other| {
        let (fact, is_so) = other.literal();
        match (&fact.op, is_so) {
            (Op::Any, _) if test.op == Op::Is && !holds => {
                fact.parts.iter().all(|case| is_implied(clause, std::slice::from_ref(case)))
            }
            (Op::Is | Op::Equal, true) if test.op == Op::Is && !holds => {
                fact.parts[0] == *subject && matches!(fact.parts[1].op, Op::Symbol(..))
            }
            (Op::Is, true) if test.op == Op::Equal && !holds => {
                fact.parts[0] == *subject
                    && [&fact.parts[1], &test.parts[1]]
                        .iter()
                        .all(|case| matches!(case.op, Op::Symbol(..)))
            }
            // Two names for values are taken to be two values.
            (Op::Equal, true) if test.op == Op::Equal && !holds => {
                let is_name = |value: &Term| {
                    matches!(
                        &value.op,
                        Op::Global(name, _) | Op::Field(name)
                            if name.rsplit('.').next().is_some_and(is_upper_case)
                    )
                };
                fact.parts[0] == *subject && is_name(&fact.parts[1]) && is_name(&test.parts[1])
            }
            (Op::Less { .. }, _) if matches!(test.op, Op::Less { .. }) => {
                bound(clause).zip(bound(other)).is_some_and(|(own, theirs)| {
                    own.subject == theirs.subject
                        && own.is_upper == theirs.is_upper
                        && (if own.is_upper {
                            theirs.limit < own.limit
                        } else {
                            theirs.limit > own.limit
                        })
                })
            }
            _ if !says_present => false,
            (Op::Any, _) => {
                fact.parts.iter().all(|case| is_implied(clause, std::slice::from_ref(case)))
            }
            (Op::Truthy, true) | (Op::Empty, false) if fact.parts[0] == *subject => {
                test.op == Op::IsSet
            }
            (Op::Equal, true) if fact.parts[0] == *subject => is_filled(&fact.parts[1]),
            (Op::Equal | Op::Truthy | Op::IsSet, true) => is_inside(&fact.parts[0]),
            (Op::Invalid(_), true) => fact.parts.contains(subject),
            (Op::Is, true) => is_it(&fact.parts[0]),
            (Op::Exists, true) => fact.parts[0] == *subject,
            (Op::Less { .. }, _) => test.op == Op::IsSet && fact.parts.iter().any(is_it),
            _ => false,
        }
    })
}

struct Bound<'t> {
    subject: &'t Term,
    limit: f64,
    is_upper: bool,
}

fn bound(comparison: &Term) -> Option<Bound<'_>> {
    let (test, holds) = comparison.literal();
    let (smaller, larger) = (&test.parts[0], &test.parts[1]);
    let upper = larger.as_number().map(|limit| Bound { subject: smaller, limit, is_upper: holds });
    upper.or_else(|| Some(Bound { subject: larger, limit: smaller.as_number()?, is_upper: !holds }))
}

/// Whether another alternative includes this one: "x is missing" beside "x is not `admin`".
fn is_covered(clause: &Term, any: &[Term]) -> bool {
    if clause.op == Op::Empty && any.contains(&clause.parts[0].truthy().not()) {
        return clause.parts[0].truthy().not() != *clause;
    }
    let opposites: Vec<Term> = any.iter().map(Term::not).collect();
    let opposite = clause.not();
    // "x is missing or x is small" must keep both halves: it reads as a claim about a present x.
    let others: Vec<Term> = opposites
        .into_iter()
        .filter(|other| {
            matches!(other.op, Op::Equal | Op::Truthy)
                && other.parts.first() == opposite.literal().0.parts.first()
        })
        .collect();
    is_implied(&opposite, &others)
}
