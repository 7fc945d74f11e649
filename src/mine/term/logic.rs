//! Conditions in normal form: negations pushed inward, constants folded, tests of one subject
//! against several values merged.

use super::{Op, Sort, Term};

/// A test is split over the cases of a `Choice` only while the result stays this short.
const MOST_CLAUSES: usize = 4;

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

impl Term {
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

    fn is_list_of_constants(&self) -> bool {
        matches!(self.op, Op::List | Op::Tuple) && self.parts.iter().all(Term::is_constant)
    }

    /// What `known` settles about this test, if anything.
    fn settled_by(&self, known: &Term) -> Option<bool> {
        let ((test, holds), (fact, fact_holds)) = (self.literal(), known.literal());
        if test == fact {
            return Some(holds == fact_holds);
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
            return known
                .clone()
                .find_map(|fact| self.settled_by(fact))
                .map_or_else(|| self.clone(), Term::bool);
        }
        if known.clone().any(|fact| fact == self) {
            return Term::bool(true);
        }
        let parts: Vec<Term> = self.parts.iter().map(|part| part.given(known.clone())).collect();
        if parts == self.parts { self.clone() } else { Term::junction(self.op.clone(), parts) }
    }

    /// Applies a test to each case of a `Choice`, if that gives a short condition.
    fn over_cases(&self, test: impl Fn(&Term) -> Term) -> Option<Term> {
        if self.op != Op::Choice {
            return None;
        }
        let (fallback, cases) = self.parts.split_last()?;
        let mut result = test(fallback);
        for case in cases.chunks(2).rev() {
            let (condition, passes) = (&case[0], test(&case[1]));
            result = match (passes.as_bool(), result.as_bool()) {
                _ if passes == result => result,
                (Some(true), _) => Term::any([condition.clone(), result]),
                (Some(false), _) => Term::all([condition.not(), result]),
                (_, Some(true)) => Term::any([condition.not(), passes]),
                _ => Term::any([
                    Term::all([condition.clone(), passes]),
                    Term::all([condition.not(), result]),
                ]),
            };
            if result.clause_count() > 2 * MOST_CLAUSES {
                return None;
            }
        }
        (result.clause_count() <= MOST_CLAUSES).then(|| result.keeping_formula(self))
    }

    /// Whether a validation library built it.
    pub fn is_schema(&self) -> bool {
        let is_library =
            |path: &str| ["zod", "joi", "yup"].iter().any(|name| path.starts_with(name));
        match &self.root().op {
            Op::Schema => matches!(self.op, Op::Schema | Op::Call(_)),
            Op::Global(path, None) => matches!(self.op, Op::Call(_)) && is_library(path),
            _ => false,
        }
    }

    fn is_certainly_present(&self) -> bool {
        use Op::*;
        matches!(&self.op, Global(path, _) if path.rsplit('.').next().is_some_and(|name| name.starts_with("Err")))
            || self.is_schema()
            || self.is_condition()
            || self.is_constant() && self.op != Null
            || matches!(
                self.op,
                Template
                    | List
                    | Tuple
                    | Record(_)
                    | Wrapped
                    | Response
                    | Closure(_)
                    | Failure
                    | Appended
                    | Now
                    | Count
            )
    }

    pub fn is_set(&self) -> Term {
        match self.op {
            Op::Null => Term::bool(false),
            Op::Caught(attempt) => Term::leaf(Op::Failed(attempt)),
            Op::Mapped => self.parts[0].is_set(),
            Op::Found => Term::exists(&self.parts[0], &self.parts[1]),
            Op::Attempt(attempt) if self.parts[0].op == Op::Null => Term::leaf(Op::Failed(attempt)),
            Op::Attempt(_) => self.parts[0].is_set(),
            _ if self.is_certainly_present() => Term::bool(true),
            _ => self
                .over_cases(Term::is_set)
                .unwrap_or_else(|| Term::new(Op::IsSet, vec![self.clone()])),
        }
    }

    pub fn truthy(&self) -> Term {
        match &self.op {
            _ if self.is_condition() => self.clone(),
            Op::Number(_) => Term::bool(self.as_number() != Some(0.0)),
            Op::Text(text) => Term::bool(!text.is_empty()),
            Op::Count => self.parts[0].is_empty().not(),
            Op::List | Op::Appended | Op::Filtered | Op::Projected => self.is_empty().not(),
            Op::Null | Op::Caught(_) | Op::Mapped | Op::Found => self.is_set(),
            Op::Attempt(_) if self.parts[0].op == Op::Null => self.is_set(),
            Op::Attempt(_) => self.parts[0].truthy(),
            _ if self.is_certainly_present() => Term::bool(true),
            _ if self.label.sort == Sort::Object => self.is_set(),
            _ => self
                .over_cases(Term::truthy)
                .unwrap_or_else(|| Term::new(Op::Truthy, vec![self.clone()])),
        }
    }

    pub fn is_empty(&self) -> Term {
        match &self.op {
            Op::Text(text) => Term::bool(text.is_empty()),
            Op::Null => Term::bool(true),
            Op::List if self.parts.iter().all(|part| !matches!(part.op, Op::Element)) => {
                Term::bool(self.parts.is_empty())
            }
            Op::Appended => Term::bool(false),
            Op::Arithmetic(_)
                if let [Some(from), Some(to)] = [0, 1].map(|at| self.parts[at].as_number()) =>
            {
                Term::bool(from > to)
            }
            Op::Filtered => Term::exists(&self.parts[0], &self.parts[1]).not(),
            Op::Projected => self.parts[0].is_empty(),
            _ => self
                .over_cases(Term::is_empty)
                .unwrap_or_else(|| Term::new(Op::Empty, vec![self.clone()])),
        }
    }

    pub fn equals(&self, other: &Term) -> Term {
        if self.is_constant() && !other.is_constant() {
            return other.equals(self);
        }
        match &other.op {
            Op::Null => self.is_set().not(),
            _ if let Some((own, other)) = self.class_literal().zip(other.class_literal()) => {
                Term::bool(own == other)
            }
            _ if self.is_constant() => Term::bool(self == other),
            Op::Bool(wanted) if self.is_condition() || self.label.sort == Sort::Bool => {
                if *wanted {
                    self.truthy()
                } else {
                    self.not()
                }
            }
            Op::Text(text) if text.is_empty() => self.is_empty(),
            Op::Record(_) if other.parts.is_empty() && !other.is_error() => self.is_empty(),
            Op::Call(made)
                if made.name == "default"
                    && other.parts.len() == 1
                    && other.label.sort == Sort::Object =>
            {
                self.is_empty()
            }
            Op::Number(0) if self.op == Op::Count => self.parts[0].is_empty(),
            Op::Symbol(..) | Op::Sentinel(_) | Op::Global(..)
                if matches!(self.op, Op::Record(_) | Op::Wrapped) =>
            {
                Term::bool(false)
            }
            Op::Global(..) if matches!(self.op, Op::Sentinel(_)) => Term::bool(false),
            Op::Global(wanted, _)
                if let Op::Global(own, _) = &self.op
                    && self.label.name.as_deref() == Some("__class__") =>
            {
                Term::bool(wanted.rsplit('.').next() == Some(own))
            }
            _ => (other.is_constant() && self.has_a_constant_case())
                .then(|| self.over_cases(|case| case.equals(other)))
                .flatten()
                .unwrap_or_else(|| Term::new(Op::Equal, vec![self.clone(), other.clone()])),
        }
    }

    fn is_choice_of_numbers(&self) -> bool {
        self.op == Op::Choice && self.cases().all(|case| case.as_number().is_some())
    }

    fn has_a_constant_case(&self) -> bool {
        self.op == Op::Choice && self.cases().any(Term::is_constant)
    }

    /// `smaller < larger`. `flipped` records that the source has them the other way round.
    pub fn less(smaller: &Term, larger: &Term, flipped: bool) -> Term {
        let as_written = || Term::new(Op::Less { flipped }, vec![smaller.clone(), larger.clone()]);
        if let (Op::Duration(smaller), Op::Duration(larger)) = (&smaller.op, &larger.op) {
            return Term::bool(smaller < larger);
        }
        match (smaller.as_number(), larger.as_number()) {
            (Some(smaller), Some(larger)) => Term::bool(smaller < larger),
            (Some(0.0), _) if larger.op == Op::Count => larger.parts[0].is_empty().not(),
            (_, Some(1.0)) if smaller.op == Op::Count => smaller.parts[0].is_empty(),
            (None, Some(_)) if smaller.is_choice_of_numbers() => smaller
                .over_cases(|case| Term::less(case, larger, flipped))
                .unwrap_or_else(as_written),
            (Some(_), None) if larger.is_choice_of_numbers() => larger
                .over_cases(|case| Term::less(smaller, case, flipped))
                .unwrap_or_else(as_written),
            _ => as_written(),
        }
    }

    pub fn is_in(&self, collection: &Term) -> Term {
        if collection.is_list_of_constants() && !collection.parts.is_empty() {
            return Term::any(collection.parts.iter().map(|value| self.equals(value)));
        }
        if let (Op::Projected, [source, value]) = (&collection.op, collection.parts.as_slice()) {
            return Term::exists(source, &value.equals(self));
        }
        if let Op::Arithmetic(
            op @ (crate::ir::BinaryOp::Range | crate::ir::BinaryOp::RangeInclusive),
        ) = collection.op
        {
            let (from, to) = (&collection.parts[0], &collection.parts[1]);
            let above = (from.op != Op::Null).then(|| Term::less(self, from, false).not());
            let below = (to.op != Op::Null).then(|| match op {
                crate::ir::BinaryOp::Range => Term::less(self, to, false),
                _ => Term::less(to, self, true).not(),
            });
            return Term::all(above.into_iter().chain(below));
        }
        Term::new(Op::In, vec![self.clone(), collection.clone()])
    }

    /// Whether this is an instance of `class`, or that variant.
    pub fn is_a(&self, class: &Term) -> Term {
        let wanted = match &class.op {
            Op::Global(name, _) | Op::Symbol(name, _) | Op::Field(name)
                if name.rsplit('.').next().is_some_and(|last| {
                    !last.starts_with(char::is_lowercase) || !matches!(class.op, Op::Field(_))
                }) =>
            {
                name.rsplit('.').next().unwrap_or(name)
            }
            Op::Tuple | Op::List => {
                return Term::any(class.parts.iter().map(|class| self.is_a(class)));
            }
            _ => return Term::new(Op::Is, vec![self.clone(), class.clone()]),
        };
        let is_any_error = matches!(
            wanted,
            "Error" | "Exception" | "BaseException" | "Throwable" | "RuntimeException"
        ) && matches!(class.op, Op::Global(_, None));
        match (&self.op, self.class()) {
            (Op::Caught(attempt), _) if is_any_error => Term::leaf(Op::Failed(*attempt)),
            _ if is_any_error && self.is_error() => Term::bool(true),
            (_, Some(own)) => Term::bool(own.lineage.iter().any(|name| name == wanted)),
            (Op::Symbol(name, _), _) if matches!(class.op, Op::Symbol(..)) => {
                Term::bool(name == wanted)
            }
            (Op::Wrapped | Op::Null, _) => Term::bool(false),
            (Op::Text(_) | Op::Template, _) if matches!(class.op, Op::Global(..)) => {
                Term::bool(matches!(wanted, "string" | "str" | "String"))
            }
            _ => self
                .over_cases(|case| case.is_a(class))
                .unwrap_or_else(|| Term::new(Op::Is, vec![self.clone(), class.clone()])),
        }
    }

    /// Whether `condition` holds for some element of `collection`. A search by equality is
    /// membership.
    pub fn exists(collection: &Term, condition: &Term) -> Term {
        let element = collection.element();
        match (&condition.op, condition.parts.iter().position(|part| *part == element)) {
            (Op::Bool(true), _) => collection.is_empty().not(),
            (Op::Bool(false), _) => condition.clone(),
            (Op::Equal, Some(at)) => condition.parts[1 - at].is_in(collection),
            _ => Term::new(Op::Exists, vec![collection.clone(), condition.truthy()]),
        }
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
    fn siblings_simplify_a_nested_junction() {
        let (a, b) = (Term::global("a").truthy(), Term::global("b").truthy());
        assert_eq!(Term::all([a.clone(), Term::any([a.not(), b.clone()])]), Term::all([a, b]));
    }
}
