//! Conditions in normal form: negations pushed inward, constants folded, tests of one subject
//! against several values merged.

use super::{Op, Term};

/// "`subject` is (or is not) one of `values`", all of them constants.
pub struct Membership {
    pub subject: Term,
    pub values: Vec<Term>,
    pub holds: bool,
}

impl Membership {
    fn negated(self) -> Self {
        Membership { holds: !self.holds, ..self }
    }

    fn and(mut self, other: Membership) -> Self {
        match (self.holds, other.holds) {
            (true, keep) => self.values.retain(|value| other.values.contains(value) == keep),
            (false, true) => return other.and(self),
            (false, false) => {
                let new: Vec<Term> =
                    other.values.into_iter().filter(|v| !self.values.contains(v)).collect();
                self.values.extend(new);
            }
        }
        self
    }

    fn into_term(mut self) -> Term {
        let test = match self.values.len() {
            0 => Term::bool(false),
            1 => Term::new(Op::Equal, vec![self.subject, self.values.remove(0)]),
            _ => Term::new(Op::In, vec![self.subject, Term::new(Op::List, self.values)]),
        };
        if self.holds { test } else { test.not() }
    }
}

/// "`subject` is above (or below) `limit`", or equal to it too if it is not strict.
struct Bound<'t> {
    subject: &'t Term,
    limit: f64,
    is_lower: bool,
    is_strict: bool,
}

impl Bound<'_> {
    fn implies(&self, other: &Bound) -> bool {
        let is_tighter =
            if self.is_lower { self.limit > other.limit } else { self.limit < other.limit };
        self.is_lower == other.is_lower
            && (is_tighter || self.limit == other.limit && (self.is_strict || !other.is_strict))
    }

    fn settled_by(&self, known: &Bound) -> Option<bool> {
        let opposite = Bound { is_lower: !self.is_lower, is_strict: !self.is_strict, ..*self };
        match self.subject == known.subject {
            true if known.implies(self) => Some(true),
            true if known.implies(&opposite) => Some(false),
            _ => None,
        }
    }
}

impl Term {
    fn bound(&self) -> Option<Bound<'_>> {
        let (test, holds) = self.literal();
        let (Op::Less { .. }, [smaller, larger]) = (&test.op, test.parts.as_slice()) else {
            return None;
        };
        let (subject, limit, is_lower) = match (smaller.as_number(), larger.as_number()) {
            (Some(limit), None) => (larger, limit, holds),
            (None, Some(limit)) => (smaller, limit, !holds),
            _ => return None,
        };
        Some(Bound { subject, limit, is_lower, is_strict: holds })
    }

    pub fn not(&self) -> Term {
        match self.op {
            Op::Bool(value) => Term::bool(!value),
            Op::Not => self.parts[0].clone().keeping_formula(self),
            Op::All => Term::any(self.parts.iter().map(Term::not)).keeping_formula(self),
            Op::Any => Term::all(self.parts.iter().map(Term::not)).keeping_formula(self),
            _ if self.is_condition() => Term::new(Op::Not, vec![self.clone()]),
            _ => self.truthy().not(),
        }
    }

    pub(super) fn keeping_formula(self, source: &Term) -> Term {
        match source.label.formula {
            Some(formula) if self.label.formula.is_none() => {
                self.relabel(|label| label.formula = Some(formula))
            }
            _ => self,
        }
    }

    pub fn all(conditions: impl IntoIterator<Item = Term>) -> Term {
        Term::junction(Op::All, conditions)
    }

    pub fn any(conditions: impl IntoIterator<Item = Term>) -> Term {
        Term::junction(Op::Any, conditions)
    }

    fn junction(op: Op, conditions: impl IntoIterator<Item = Term>) -> Term {
        let is_all = op == Op::All;
        let mut parts: Vec<Term> = Vec::new();
        for condition in conditions {
            let condition = condition.truthy();
            if condition.op == op {
                let inner =
                    condition.parts.iter().map(|part| part.clone().keeping_formula(&condition));
                inner.for_each(|part| join(&mut parts, part, is_all));
            } else {
                join(&mut parts, condition, is_all);
            }
        }
        if parts.iter().any(|part| part.as_bool() == Some(!is_all)) {
            return Term::bool(!is_all);
        }
        parts.retain(|part| part.as_bool().is_none());
        if let Some(simpler) = absorb(&parts, is_all) {
            return Term::junction(op, simpler);
        }
        match parts.len() {
            0 => Term::bool(is_all),
            1 => parts.remove(0),
            _ => Term::new(op, parts),
        }
    }

    /// The condition `body`, which the project's function in `call` gives a name.
    pub fn predicate(call: &Term, body: &Term) -> Term {
        let body = body.truthy();
        if body.as_bool().is_some() {
            body
        } else {
            Term::new(Op::Predicate, vec![call.clone(), body])
        }
    }

    /// The parts of a conjunction, or the condition itself.
    pub fn conjuncts(&self) -> &[Term] {
        if self.op == Op::All { &self.parts } else { std::slice::from_ref(self) }
    }

    pub fn clause_count(&self) -> usize {
        match self.op {
            Op::All | Op::Any | Op::Not => self.parts.iter().map(Term::clause_count).sum(),
            Op::Exists => self.parts[1].clause_count().max(1),
            Op::Bool(_) => 0,
            _ => 1,
        }
    }

    /// The test under a negation, and whether it is asserted rather than denied.
    pub fn literal(&self) -> (&Term, bool) {
        if self.op == Op::Not { (&self.parts[0], false) } else { (self, true) }
    }

    pub fn membership(&self) -> Option<Membership> {
        let (test, holds) = self.literal();
        let values = test.tested_constants()?.to_vec();
        Some(Membership { subject: test.parts[0].clone(), values, holds })
    }

    /// The constants that this test compares its subject with.
    fn tested_constants(&self) -> Option<&[Term]> {
        match (&self.op, self.parts.get(1)?) {
            (Op::Equal, value) if value.is_constant() => Some(std::slice::from_ref(value)),
            (Op::In, list) if list.is_list_of_constants() => Some(&list.parts),
            _ => None,
        }
    }

    pub fn is_list_of_constants(&self) -> bool {
        matches!(self.op, Op::List | Op::Tuple) && self.parts.iter().all(Term::is_constant)
    }

    /// What `known` settles about this test, if anything.
    fn settled_by(&self, known: &Term) -> Option<bool> {
        let ((test, holds), (fact, fact_holds)) = (self.literal(), known.literal());
        if test == fact {
            return Some(holds == fact_holds);
        }
        if let (Some(tested), Some(stated)) = (self.bound(), known.bound()) {
            return tested.settled_by(&stated);
        }
        if test.parts.first()? != fact.parts.first()? {
            return None;
        }
        match (&test.op, &fact.op) {
            (Op::IsSet, Op::Truthy) if fact_holds => return Some(holds),
            (Op::Truthy, Op::IsSet) if !fact_holds => return Some(!holds),
            (Op::Is, Op::Is)
                if fact_holds
                    && [test, fact].iter().all(|is| matches!(is.parts[1].op, Op::Symbol(..))) =>
            {
                return Some(!holds);
            }
            _ => {}
        }
        let (tested, stated) = (test.tested_constants()?, fact.tested_constants()?);
        let rules_out = |is_among: bool| match (fact_holds, is_among) {
            (true, _) => stated.iter().all(|value| tested.contains(value) != is_among),
            (false, true) => tested.iter().all(|value| stated.contains(value)),
            (false, false) => false,
        };
        if rules_out(holds) { Some(false) } else { rules_out(!holds).then_some(true) }
    }

    /// This condition, simplified where the `known` ones settle it.
    pub fn given<'t>(&self, known: impl Iterator<Item = &'t Term> + Clone) -> Term {
        if !matches!(self.op, Op::All | Op::Any) {
            let (test, holds) = self.literal();
            let by_body = || {
                let body = test
                    .parts
                    .get(1)
                    .filter(|it| test.op == Op::Predicate && !matches!(it.op, Op::All | Op::Any))?;
                known.clone().find_map(|fact| body.settled_by(fact)).map(|it| it == holds)
            };
            let settled = known.clone().find_map(|fact| self.settled_by(fact)).or_else(by_body);
            return settled.map_or_else(|| self.clone(), Term::bool);
        }
        if known.clone().any(|fact| fact == self) {
            return Term::bool(true);
        }
        let parts: Vec<Term> = self.parts.iter().map(|part| part.given(known.clone())).collect();
        if parts == self.parts { self.clone() } else { Term::junction(self.op.clone(), parts) }
    }
}

/// Adds one part to a junction, merging it with an earlier test of the same subject.
fn join(parts: &mut Vec<Term>, new: Term, is_all: bool) {
    for earlier in parts.iter_mut() {
        let ((test, holds), (old_test, old_holds)) = (new.literal(), earlier.literal());
        if test == old_test {
            if holds != old_holds {
                *earlier = Term::bool(!is_all);
            }
            return;
        }
        if test.parts.first() == old_test.parts.first()
            && let (Some(old), Some(new)) = (earlier.membership(), new.membership())
        {
            let merged =
                if is_all { old.and(new) } else { old.negated().and(new.negated()).negated() };
            *earlier = merged.into_term();
            return;
        }
    }
    parts.push(new);
}

/// Simplifies nested junctions by their siblings: `a and (not a or b)` is `a and b`.
fn absorb(parts: &[Term], is_all: bool) -> Option<Vec<Term>> {
    let is_nested = |part: &Term| matches!(part.op, Op::All | Op::Any);
    if parts.len() > 12 || !parts.iter().any(is_nested) {
        return None;
    }
    let flat = parts.iter().filter(|part| !is_nested(part));
    let known: Vec<Term> =
        flat.map(|part| if is_all { part.clone() } else { part.not() }).collect();
    let simplify =
        |part: &Term| if is_nested(part) { part.given(known.iter()) } else { part.clone() };
    let simpler: Vec<Term> = parts.iter().map(simplify).collect();
    (simpler != parts).then_some(simpler)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is(subject: &str, value: &str) -> Term {
        Term::global(subject).equals(&Term::text(value))
    }

    #[test]
    fn de_morgan_and_lists_give_one_form() {
        let apart = Term::all([is("state", "open").not(), is("state", "held").not()]);
        let together = Term::any([is("state", "open"), is("state", "held")]).not();
        let listed = Term::new(Op::List, vec![Term::text("open"), Term::text("held")]);
        assert_eq!(apart, together);
        assert_eq!(apart, Term::global("state").is_in(&listed).not());
    }

    #[test]
    fn a_known_value_settles_other_tests_of_its_subject() {
        let known = [is("state", "open")];
        assert_eq!(is("state", "held").given(known.iter()).as_bool(), Some(false));
        assert_eq!(is("state", "held").not().given(known.iter()).as_bool(), Some(true));
        assert_eq!(is("phase", "held").given(known.iter()).as_bool(), None);
    }

    #[test]
    fn a_known_limit_settles_looser_and_opposite_ones() {
        let above = |limit| Term::less(&Term::number(limit), &Term::global("heat"), true);
        let known = [above(1300.0).not()];
        assert_eq!(above(1500.0).given(known.iter()).as_bool(), Some(false));
        assert_eq!(above(1500.0).not().given(known.iter()).as_bool(), Some(true));
        assert_eq!(above(1200.0).given(known.iter()).as_bool(), None);
    }

    #[test]
    fn siblings_simplify_a_nested_junction() {
        let (a, b) = (Term::global("a").truthy(), Term::global("b").truthy());
        assert_eq!(Term::all([a.clone(), Term::any([a.not(), b.clone()])]), Term::all([a, b]));
    }
}
