//! Which terms are too technical to mean something without the code. The answer depends on a
//! term's shape and never on what locals are called, so renaming one adds and removes no scenario.

use super::Speaker;
use super::noun::CALLER;
use crate::summary::run::is_parser;
use crate::summary::vocabulary::is_verb;
use crate::term::{Callee, Op, Sort, Term};
use crate::words;
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// The first words of the outside functions that have a phrase.
const PHRASED: &str = "abs atoi basic can ceil check compare ends endswith equal equals \
     exists floor form fullmatch get getattr getenv has hash header is json lower match \
     matcher matches max min normalize param params parse path query quantize request round \
     slugify split starts startswith strip sum test to trim upper url validate vars verify";

pub(super) fn is_side_of_pair(field: &str) -> bool {
    matches!(field, "left" | "middle" | "right")
}

impl Speaker<'_> {
    pub fn is_obscure(&self, term: &Term) -> bool {
        let is_thing = || term.label.entity.is_some_and(|class| self.world.is_entity(class));
        let in_parts = || term.parts.iter().any(|part| self.is_obscure(part));
        match &term.op {
            Op::Predicate | Op::Invalid(_) | Op::Record(_) | Op::Closure(_) => false,
            Op::Global(..) => term.holds_unfollowed(),
            Op::Element if term.parts[0].op == Op::Null => !is_thing(),
            Op::Quoted(_) => term.parts.first().is_none_or(|pattern| pattern.as_text().is_none()),
            Op::Fails | Op::Failure => match &term.parts[0].op {
                Op::Call(callee) => {
                    callee.decl.is_none()
                        && !is_parser(&callee.name)
                        && !self.is_lookup(&term.parts[0])
                }
                Op::Global(..) => false,
                _ => true,
            },
            _ if is_thing() || super::field::is_claims(term) => false,
            Op::Field(name) if is_side_of_pair(name) || self.is_wrapper(&term.parts[0]) => true,
            Op::Varying(_) | Op::Appended => {
                term.label.entity.is_none()
                    && !term.parts.first().is_some_and(|was| matches!(was.op, Op::Field(_)))
            }
            Op::Item(position) => {
                *position > 0 && term.parts[0].op != Op::Element && !self.is_lookup(&term.parts[0])
                    || in_parts()
            }
            Op::Call(callee) if callee.decl.is_some() || self.is_lookup(term) => false,
            Op::Call(_)
                if (term.parts.len() == 1 || is_untyped_getter(term))
                    && !self.world.is_service_value(&term.parts[0]) =>
            {
                in_parts()
            }
            Op::Call(callee) => !has_phrase(callee) || in_parts(),
            Op::Arithmetic(op) if super::result::bit_operator(*op).is_some() => true,
            _ => in_parts(),
        }
    }

    /// A project's own `Result<T>`, whose fields say how a step went and nothing of the domain.
    fn is_wrapper(&self, value: &Term) -> bool {
        value.label.entity.map(|class| &self.world.program[class]).is_some_and(|class| {
            !class.generics.is_empty() && words::last_word(&class.name) == "result"
        })
    }

    /// Whether a value in it can only be called by the variable that holds it.
    pub(super) fn leans_on_locals(&self, term: &Term) -> bool {
        match &term.op {
            Op::Predicate | Op::Invalid(_) | Op::Record(_) => false,
            Op::Fails | Op::Failure => !matches!(term.parts[0].op, Op::Call(_) | Op::Global(..)),
            _ if term.label.entity.is_some_and(|class| self.world.is_entity(class)) => false,
            Op::Call(_) if self.is_lookup(term) => false,
            _ if self.is_row_count(term) => false,
            Op::Varying(_) | Op::Appended | Op::Item(1..) => self.is_obscure(term),
            // A limit says more than any message.
            Op::Less { .. }
                if term.parts.iter().any(|it| it.as_number().is_some_and(|n| n > 1.0)) =>
            {
                false
            }
            Op::Call(_) | Op::Item(0) | Op::Choice if term.label.name.is_some() => {
                self.own_name(term).is_some_and(|own| own != CALLER && own == self.noun(term))
                    && (self.is_obscure(term) || term.label.sort != Sort::Text)
            }
            _ => term.parts.iter().any(|part| self.leans_on_locals(part)),
        }
    }

    pub fn says_nobody_is_signed_in(&self, condition: &Term) -> bool {
        let (test, holds) = condition.literal();
        !holds
            && matches!(test.op, Op::IsSet | Op::Truthy)
            && test.parts[0].op == Op::Request(crate::library::Part::Caller)
    }

    /// Whether a term speaks of a thing of the domain.
    pub fn is_about_entity(&self, term: &Term) -> bool {
        term.contains(|part| part.label.entity.is_some_and(|class| self.world.is_entity(class)))
    }
}

pub(super) fn has_phrase(callee: &Callee) -> bool {
    static LISTED: LazyLock<FxHashSet<&str>> = LazyLock::new(|| PHRASED.split(' ').collect());
    match words::first_word(&callee.name).as_str() {
        "get" if callee.name.len() > "get".len() => matches!(
            words::last_word(&callee.name).as_str(),
            "bool" | "header" | "int" | "json" | "parameter" | "property" | "string"
        ),
        verb => LISTED.contains(verb),
    }
}

/// A method of a value whose class is not known, named as no library would:
/// `line.refund_quantity(…)`.
pub(super) fn is_untyped_getter(call: &Term) -> bool {
    let Op::Call(callee) = &call.op else { return false };
    let name = words::split(&callee.name);
    name.len() > 2
        && !is_verb(&name[0])
        && matches!(call.parts[0].op, Op::Param { .. } | Op::Element | Op::Item(_))
}
