//! Terms as noun phrases.

use super::{Speaker, without_article};
use crate::ir::BinaryOp;
use crate::term::{Op, Sort, Term};
use crate::words;

pub(super) const REQUEST: &str = "the request";
pub(super) const NOW: &str = "the current time";
pub(super) const CALLER: &str = "the caller";

impl Speaker<'_> {
    pub fn noun(&self, term: &Term) -> String {
        self.once(term, super::repeats::Role::Noun, |speaker| speaker.new_noun(term))
    }

    fn new_noun(&self, term: &Term) -> String {
        match &term.op {
            _ if let Some(alias) = self.alias_of(term) => alias,
            Op::Param { .. } if let Some(caller) = self.injected_caller(term) => caller,
            Op::Null => "nothing".to_owned(),
            Op::Bool(value) => value.to_string(),
            Op::Number(_) | Op::Duration(_) | Op::Text(_) => constant(term),
            Op::Symbol(name, _) | Op::Sentinel(name) => words::code(name),
            Op::Now => NOW.to_owned(),
            Op::Request(part) => super::request::part_noun(*part).to_owned(),
            Op::Rest => REQUEST.to_owned(),
            Op::Global(path, _) => self.global(term, path),
            Op::Param { .. } | Op::This | Op::Varying(_) | Op::Appended => self.variable(term),
            Op::Field(_) if let Some(class) = term.class_literal() => words::code(class),
            Op::Field(name) => self.field(term, name),
            Op::Element => self.element(term),
            Op::Count => format!("the number of {}", self.counted(&term.parts[0])),
            Op::Call(callee) => self.call(term, callee),
            Op::Arithmetic(op) if term.size <= 14 || self.own_name(term).is_none() => {
                self.arithmetic(term, *op)
            }
            Op::Named(_) | Op::Wrapped | Op::Cause | Op::Attempt(_) => self.noun(&term.parts[0]),
            Op::Mapped => self.own_name(term).unwrap_or_else(|| self.noun(&term.parts[1])),
            Op::List | Op::Tuple if term.parts.is_empty() => "empty".to_owned(),
            Op::List | Op::Tuple
                if term.parts.len() <= 6 || term.parts.len() <= 12 && term.label.name.is_none() =>
            {
                words::list(&self.nouns(&term.parts), "and")
            }
            _ if let Some(name) = self.own_name(term) => name,
            Op::Record(class) if !class.lineage.is_empty() => format!(
                "the new {}",
                self.type_noun(term).unwrap_or_else(|| words::humanize(class.name()))
            ),
            Op::Record(_)
                if let [option] = term.parts.as_slice()
                    && let Op::Named(name) = &option.op
                    && option.parts[0].is_constant() =>
            {
                format!("{} set to {}", words::code(name), self.noun(&option.parts[0]))
            }
            Op::Record(_) => self.last_resort("the given values".to_owned()),
            Op::Index if self.type_noun(term).is_some() => self.variable(term),
            Op::Index if term.parts[1].as_number() == Some(0.0) => {
                match self.noun(&term.parts[0]) {
                    many if words::is_plural(&many) => format!("the first of {many}"),
                    other => self.last_resort(format!("the first of {other}")),
                }
            }
            Op::Index
                if let Some(own) = term.parts[1].as_number().and_then(|at| {
                    ["second", "third", "fourth"].get((at as usize).wrapping_sub(1))
                }) =>
            {
                format!("the {own} of {}", self.noun(&term.parts[0])).replacen(
                    " of the words of ",
                    " word of ",
                    1,
                )
            }
            Op::Index
                if matches!(
                    term.parts[1].op,
                    Op::Arithmetic(BinaryOp::Range | BinaryOp::RangeInclusive)
                ) =>
            {
                format!("a part of {}", self.noun(&term.parts[0]))
            }
            Op::Index
                if let Some(key) = term.parts[1]
                    .label
                    .name
                    .as_ref()
                    .filter(|_| term.parts[1].as_text().is_some()) =>
            {
                format!("the given {}", words::humanize(key).trim_start_matches("param "))
            }
            Op::Index if self.noun(&term.parts[0]) == REQUEST => {
                format!("the given {}", without_article(&self.noun(&term.parts[1])))
            }
            Op::Index => format!(
                "the entry for {} in {}",
                self.noun(&term.parts[1]),
                self.noun(&term.parts[0])
            ),
            Op::Item(0)
                if matches!(term.parts[0].op, Op::Call(_))
                    || term.parts[0].label.entity.is_some() && term.label.name.is_none() =>
            {
                self.noun(&term.parts[0])
            }
            Op::Item(_) if term.label.name.is_some() => self.variable(term),
            Op::Item(position) => {
                self.last_resort(format!("part {} of {}", position + 1, self.noun(&term.parts[0])))
            }
            Op::Filtered => {
                format!("{} where {}", self.noun(&term.parts[0]), self.clause(&term.parts[1]))
            }
            Op::Found => format!(
                "the first of {} where {}",
                self.noun(&term.parts[0]),
                self.clause(&term.parts[1])
            ),
            Op::Projected => {
                let (each, all) = (self.noun(&term.parts[1]), self.noun(&term.parts[0]));
                self.last_resort(format!("{each} for each of {all}"))
            }
            Op::Template => self.last_resort(self.template(term)),
            // A value that is either there or blank goes by the name of what may be there.
            Op::Choice
                if let Some(only) = only_unfixed_case(term)
                    .filter(|_| term.label.name.is_some() && term.label.entity.is_none()) =>
            {
                self.noun(only)
            }
            Op::Choice if term.label.name.is_some() || term.size > 24 => self.variable(term),
            Op::Choice => self.choice(term),
            Op::Failure => "the error".to_owned(),
            Op::Quoted(node) => self.quote(self.program.text(*node)),
            _ if term.is_condition() => format!("whether {}", self.clause(term)),
            _ => self.variable(term),
        }
    }

    /// A collection that is gone through.
    pub fn items(&self, collection: &Term) -> String {
        match self.noun(collection) {
            noun if noun == REQUEST => "the given items".to_owned(),
            noun if noun == "the list" => "the listed items".to_owned(),
            noun if self.type_noun(collection).is_some_and(|kind| noun.ends_with(&kind)) => {
                words::plural(&noun)
            }
            noun if self.is_lookup(collection) && noun.matches(' ').count() == 1 => {
                words::plural(&noun)
            }
            noun => noun
                .strip_suffix(" list")
                .filter(|items| *items != "the" && !items.ends_with("'s"))
                .map_or(noun.clone(), words::plural),
        }
    }

    pub(super) fn nouns(&self, terms: &[Term]) -> Vec<String> {
        terms.iter().map(|term| self.noun(term)).collect()
    }

    pub(super) fn counted(&self, collection: &Term) -> String {
        let noun = self.noun(collection);
        match collection.label.sort {
            Sort::Text => format!("characters in {noun}"),
            Sort::Unknown
                if matches!(
                    words::last_word(&noun).as_str(),
                    "email" | "name" | "password" | "title" | "username"
                ) =>
            {
                format!("characters in {noun}")
            }
            _ if self.is_lookup(collection) => self.matching(collection),
            _ if words::is_plural(&noun) && !noun.contains('\'') => {
                without_article(&noun).to_owned()
            }
            _ if words::is_plural(&noun) || collection.op == Op::Filtered => noun,
            _ => format!("items in {noun}"),
        }
    }
}

fn only_unfixed_case(choice: &Term) -> Option<&Term> {
    let mut cases = choice.cases().filter(|case| {
        !(case.op == Op::Null
            || case.as_text().is_some_and(|text| text.is_empty())
            || matches!(case.op, Op::Varying(_)) && case.parts.is_empty())
    });
    cases.next().filter(|_| cases.next().is_none())
}

fn constant(term: &Term) -> String {
    let name = term.label.name.as_deref();
    let value = match &term.op {
        Op::Text(_) if name.is_some_and(words::names_a_secret) => {
            return words::code(name.unwrap_or_default());
        }
        Op::Text(text) => return words::code(text),
        Op::Duration(millis) => spelled_duration(*millis),
        _ => term.as_number().unwrap_or_default().to_string(),
    };
    name.map_or(value.clone(), |name| format!("{value} ({})", words::code(name)))
}

pub(super) fn spelled_duration(millis: u64) -> String {
    let units = [("day", 86_400_000), ("hour", 3_600_000), ("minute", 60_000), ("second", 1000)];
    // Up to three days, people count in hours.
    let fits = |(unit, size): &(&str, u64)| {
        millis >= *size
            && millis.is_multiple_of(*size)
            && (*unit != "day" || millis > 3 * size || millis == *size)
    };
    let (unit, size) = units.into_iter().find(fits).unwrap_or(("millisecond", 1));
    format!("{} {unit}{}", millis / size, if millis == size { "" } else { "s" })
}
