//! Tests of values, decided on the spot where enough is known.

use super::{Op, Sort, Term};
use crate::library::Part;

/// A test is split over the cases of a `Choice` only while the result stays this short.
const MOST_CLAUSES: usize = 4;

const SCRIPT_TYPES: [&str; 5] = ["function", "object", "number", "boolean", "string"];

impl Term {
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

    pub fn is_schema(&self) -> bool {
        matches!(self.op, Op::Schema(_))
    }

    fn is_certainly_present(&self) -> bool {
        use Op::*;
        matches!(self.op, Global(_, Some(_)) if self.label.sort == Sort::Class)
            || matches!(
                &self.op,
                Global(path, _)
                    if path.rsplit('.').next().is_some_and(|name| name.starts_with("Err"))
            )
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
                    | Next
                    | Request(Part::Request | Part::Reply | Part::Path)
                    | Failure
                    | Appended
                    | Now
                    | Count
            )
    }

    /// The bytes that a call makes of a caught error.
    fn spells_error(&self) -> bool {
        self.label.sort == Sort::Collection
            && matches!(self.op, Op::Call(_) | Op::Item(0))
            && self.holds_attempt()
            && self.contains(|it| matches!(it.op, Op::Caught(_)))
    }

    pub fn is_set(&self) -> Term {
        match self.op {
            Op::Null => Term::bool(false),
            Op::Caught(attempt) => Term::leaf(Op::Failed(attempt)),
            Op::Mapped => self.parts[0].is_set(),
            // Only `checked_sub` gives a difference that may be absent.
            Op::Arithmetic(crate::ir::BinaryOp::Subtract)
                if self.parts[1].as_number().is_some()
                    && self.label.sort == Sort::OptionalScalar =>
            {
                Term::less(&self.parts[0], &self.parts[1], false).not()
            }
            Op::Found => Term::exists(&self.parts[0], &self.parts[1]),
            Op::Attempt(attempt) if self.parts[0].op == Op::Null => Term::leaf(Op::Failed(attempt)),
            Op::Attempt(_) => self.parts[0].is_set(),
            _ if self.is_certainly_present() || self.spells_error() => Term::bool(true),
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
            Op::Global(_, None) if let Some((own, id)) = self.class().zip(other.label.outside) => {
                Term::bool(own.outside.contains(&id))
            }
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
            (None, Some(least)) if let Some(test) = smaller.has_rank(|it| it >= least) => {
                test.not()
            }
            (Some(below), None) if let Some(test) = larger.has_rank(|it| it > below) => test,
            (None, Some(_)) if smaller.is_choice_of_numbers() => smaller
                .over_cases(|case| Term::less(case, larger, flipped))
                .unwrap_or_else(as_written),
            (Some(_), None) if larger.is_choice_of_numbers() => larger
                .over_cases(|case| Term::less(smaller, case, flipped))
                .unwrap_or_else(as_written),
            _ => as_written(),
        }
    }

    /// For an entry in a table of numbers: that its key is one of those whose number is enough.
    fn has_rank(&self, is_enough: impl Fn(f64) -> bool) -> Option<Term> {
        let (Op::Index, [table, key]) = (&self.op, &self.parts[..]) else { return None };
        let row = |row: &Term| match &row.op {
            Op::Named(name) => Some((name.clone(), row.parts[0].as_number()?)),
            _ => None,
        };
        table.class().filter(|_| table.parts.len() > 1)?;
        let rows: Vec<_> = table.parts.iter().map(row).collect::<Option<_>>()?;
        let enough = rows.into_iter().filter(|(_, rank)| is_enough(*rank));
        Some(Term::any(enough.map(|(name, _)| key.equals(&Term::text(name)))))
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

    /// What JavaScript's `typeof` gives.
    fn script_type(&self) -> Option<&'static str> {
        Some(match self.op {
            Op::Closure(_) | Op::Next => "function",
            Op::Global(_, Some(_)) if self.label.sort == Sort::Class => "function",
            Op::Record(_) | Op::List => "object",
            Op::Number(_) => "number",
            Op::Bool(_) => "boolean",
            _ => return None,
        })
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
            // A type that has no name, such as a slice, is not that of a text or of an object of a
            // class.
            Op::Quoted(_)
                if matches!(self.op, Op::Text(_) | Op::Template)
                    || self.class().is_some_and(|it| it.decl.is_some()) =>
            {
                return Term::bool(false);
            }
            _ => return Term::new(Op::Is, vec![self.clone(), class.clone()]),
        };
        let is_any_error = matches!(
            wanted,
            "Error" | "Exception" | "BaseException" | "Throwable" | "RuntimeException"
        ) && matches!(class.op, Op::Global(_, None));
        match (&self.op, self.class()) {
            _ if let Some(own) = self.script_type().filter(|_| SCRIPT_TYPES.contains(&wanted)) => {
                Term::bool(own == wanted)
            }
            (Op::Caught(attempt), _) if is_any_error => Term::leaf(Op::Failed(*attempt)),
            (_, Some(own))
                if let Some(known) = class.label.outside.filter(|_| !own.outside.is_empty())
                    && (!is_any_error || wanted == "RuntimeException") =>
            {
                Term::bool(own.outside.contains(&known))
            }
            _ if is_any_error && self.is_error() => Term::bool(true),
            (_, Some(own)) if own.decl.is_none() && matches!(class.op, Op::Global(_, Some(_))) => {
                Term::bool(false)
            }
            (_, Some(own)) => Term::bool(own.lineage.iter().any(|name| name == wanted)),
            (Op::Symbol(name, _), _) if matches!(class.op, Op::Symbol(..)) => {
                Term::bool(name == wanted)
            }
            (Op::Wrapped | Op::Null | Op::Number(_), _)
                if !matches!(wanted, "int" | "int64" | "float" | "Integer")
                    || self.as_number().is_none() =>
            {
                Term::bool(false)
            }
            (Op::Tuple, _) if wanted.starts_with(char::is_uppercase) && wanted != "Sequence" => {
                Term::bool(false)
            }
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
