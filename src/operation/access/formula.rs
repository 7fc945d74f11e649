//! Whether a few conditions can hold together, taking their single tests as independent.

use crate::library::Part;
use crate::operation::spelled::spelled_out;
use crate::summary::world::World;
use crate::term::{Op, Term};

const MOST_TRIES: u32 = 600;

pub enum Formula {
    Fixed(bool),
    /// A position in `Tests`.
    Test(usize),
    Not(Box<Formula>),
    All(Vec<Formula>),
}

/// A value for each test, or `None` where it may be either.
pub type Values = Vec<Option<bool>>;

/// A test is followed through this many of the project's functions, as long as it stays this small.
const DEEPEST: u8 = 2;
const LARGEST: u32 = 300;

pub struct Tests<'t> {
    world: &'t World<'t>,
    pub all: Vec<Term>,
    depth: u8,
}

impl<'t> Tests<'t> {
    pub fn new(world: &'t World<'t>) -> Self {
        Tests { world, all: Vec::new(), depth: 0 }
    }

    pub fn formula(&mut self, condition: &Term) -> Formula {
        match condition.op {
            Op::Bool(value) => Formula::Fixed(value),
            Op::Not => self.formula(&condition.parts[0]).not(),
            Op::All => self.all(condition.parts.iter()),
            Op::Any => Formula::any(condition.parts.iter().map(|it| self.formula(it))),
            Op::Predicate => self.formula(&condition.parts[1]),
            _ => self.single(condition),
        }
    }

    /// A call holds only if its body does. It stays a test too, since its name may tell more.
    fn single(&mut self, test: &Term) -> Formula {
        let reads_caller = |part: &Term| {
            matches!(
                part.op,
                Op::Request(Part::Caller | Part::Header | Part::Cookie | Part::Session)
            )
        };
        let inside = (self.depth < DEEPEST).then(|| spelled_out(self.world, test)).flatten();
        let inside = inside.filter(|it| {
            it.size <= LARGEST && (test.op == Op::Exists || it.contains(reads_caller))
        });
        self.depth += 1;
        let inside = inside.map(|it| self.formula(&it));
        self.depth -= 1;
        let mut own = || {
            Formula::Test(self.all.iter().position(|it| it == test).unwrap_or_else(|| {
                self.all.push(test.clone());
                self.all.len() - 1
            }))
        };
        match inside {
            Some(inside) if test.op == Op::Exists => inside,
            Some(inside) => Formula::All(vec![own(), inside]),
            None => own(),
        }
    }

    pub fn all<'c>(&mut self, conditions: impl Iterator<Item = &'c Term>) -> Formula {
        Formula::All(conditions.map(|it| self.formula(it)).collect())
    }
}

impl Formula {
    pub fn not(self) -> Formula {
        Formula::Not(Box::new(self))
    }

    pub fn any(formulas: impl Iterator<Item = Formula>) -> Formula {
        Formula::All(formulas.map(Formula::not).collect()).not()
    }

    /// Its value, or else a test that it still depends on.
    pub fn value(&self, values: &Values) -> Result<bool, usize> {
        match self {
            Formula::Fixed(value) => Ok(*value),
            Formula::Test(at) => values[*at].ok_or(*at),
            Formula::Not(inner) => inner.value(values).map(|it| !it),
            Formula::All(parts) => all_of(parts.iter().map(|it| it.value(values))),
        }
    }

    /// Each of its tests, with the value that helps it to hold.
    pub fn tests(&self) -> Vec<(usize, bool)> {
        match self {
            Formula::Fixed(_) => Vec::new(),
            Formula::Test(at) => vec![(*at, true)],
            Formula::Not(inner) => inner.tests().into_iter().map(|(at, it)| (at, !it)).collect(),
            Formula::All(parts) => parts.iter().flat_map(Formula::tests).collect(),
        }
    }
}

fn all_of(parts: impl Iterator<Item = Result<bool, usize>>) -> Result<bool, usize> {
    let mut all = Ok(true);
    for part in parts {
        if part == Ok(false) {
            return part;
        }
        all = all.and(part);
    }
    all
}

/// Whether `wanted` can hold while none of `barred` does. In doubt, it can.
pub fn is_possible(wanted: &Formula, barred: &[&Formula], values: &Values) -> bool {
    fn search(wanted: &Formula, barred: &[&Formula], values: &mut Values, tries: &mut u32) -> bool {
        let opposites = barred.iter().map(|it| it.value(values).map(|holds| !holds));
        match all_of(opposites.chain([wanted.value(values)])) {
            Ok(holds) => holds,
            Err(_) if *tries >= MOST_TRIES => true,
            Err(open) => {
                *tries += 1;
                let found = [false, true].into_iter().any(|value| {
                    values[open] = Some(value);
                    search(wanted, barred, values, tries)
                });
                values[open] = None;
                found
            }
        }
    }
    search(wanted, barred, &mut values.clone(), &mut 0)
}
