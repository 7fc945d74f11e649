//! Who is who: which value is the caller, and what to call two things that would get one noun.

use super::noun::CALLER;
use super::{Speaker, without_article};
use crate::library::Part;
use crate::term::{Op, Sort, Term};
use crate::words;

impl Speaker<'_> {
    /// "the caller" or "the caller's id", for a parameter that the framework fills with that.
    pub(super) fn injected_caller(&self, term: &Term) -> Option<String> {
        let Op::Param { function, index } = term.op else { return None };
        let (facts, params) = (&self.program[function.file].facts, &self.program[function].params);
        let marks = &params.get(index as usize)?.annotations;
        let mut names = marks.iter().filter_map(|mark| facts.last_name(*mark));
        let names_caller = |name: &str| {
            matches!(words::last_word(name).as_str(), "me" | "user" | "principal" | "actor")
        };
        let is_of_signed_in_type = term.label.entity.is_some_and(|class| {
            let name = &self.program[class].name;
            names_caller(name) && words::has_word(name, &["authenticated", "current", "logged"])
        });
        let is_scalar = matches!(term.label.sort, Sort::Text | Sort::Number | Sort::Collection);
        (!is_scalar && (is_of_signed_in_type || names.any(|name| names_caller(name))))
            .then(|| CALLER.to_owned())
    }

    /// Whether a row is chosen by what the request asks for, so that it may be anybody's.
    pub(super) fn is_asked_for(&self, term: &Term) -> bool {
        let is_asked = |part: &Term| match part.op {
            Op::Request(Part::Path | Part::Query | Part::Body) => true,
            Op::Param { .. } => {
                let name = part.label.name.as_deref().unwrap_or_default();
                words::last_word(name) == "id" && self.is_request
            }
            _ => false,
        };
        self.is_lookup(term) && term.contains(is_asked)
    }

    /// Whether it is the stored account of the caller.
    pub(super) fn is_callers_row(&self, term: &Term) -> bool {
        self.type_noun(term).is_some_and(|noun| noun == "user")
            && self.is_lookup(term)
            && self.keys_of(term).is_some_and(|keys| keys == "the caller's id")
    }

    /// Whether a condition is only that the caller, who has just signed in, has no account.
    pub fn says_caller_is_gone(&self, condition: &Term) -> bool {
        let (test, holds) = condition.literal();
        !holds
            && matches!(test.op, Op::IsSet | Op::Truthy)
            && self.is_lookup(&test.parts[0])
            && self.found_noun(&test.parts[0]) == "user"
            && self
                .keys_of(&test.parts[0])
                .is_some_and(|keys| keys.starts_with("the caller's ") && !keys.contains(" and "))
    }

    /// Runs `say` with a noun of its own for each thing in `condition` that shares one.
    pub(super) fn telling_apart<T>(&self, condition: &Term, say: impl FnOnce() -> T) -> T {
        let mut things: Vec<(Term, String, Option<String>)> = Vec::new();
        let mut aliases = Vec::new();
        condition.visit(&mut |part| {
            let (Op::Field(_), Some(owner)) = (&part.op, part.parts.first()) else { return };
            let is_given = matches!(owner.op, Op::Param { .. });
            if !owner.label.entity.is_some_and(|class| self.world.is_entity(class))
                || things.iter().any(|(known, ..)| known == owner)
                || !is_given && !self.is_lookup(owner)
                || self.is_callers_row(owner)
            {
                return;
            }
            let (noun, keys) =
                (self.noun(owner), (!is_given).then(|| self.keys_of(owner)).flatten());
            // Two lookups by the same keys are one thing.
            if let Some((first, ..)) = things.iter().find(|it| it.1 == noun && it.2 != keys) {
                let kind = without_article(&noun);
                aliases.push(match (is_given, matches!(first.op, Op::Param { .. })) {
                    (true, _) => (owner.clone(), format!("the given {kind}")),
                    (_, true) => (first.clone(), format!("the given {kind}")),
                    _ => (owner.clone(), format!("the other {kind}")),
                });
            }
            things.push((owner.clone(), noun, keys));
        });
        self.aliases.replace(aliases);
        let said = say();
        self.aliases.take();
        said
    }

    pub(super) fn alias_of(&self, term: &Term) -> Option<String> {
        self.aliases.borrow().iter().find(|(known, _)| known == term).map(|(_, noun)| noun.clone())
    }
}
