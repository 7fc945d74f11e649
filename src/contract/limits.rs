//! Turns the guards that amount to a limit on one input into that limit.

use super::Route;
use super::inputs::{Address, Inputs};
use super::trace::{conversion, place_of};
use crate::declared::rule::{Choice, Measure, Rule as Limit, Side};
use crate::declared::wire::{Kind, Property};
use crate::model::Place;
use crate::operation::{Behaviour, status_of};
use crate::term::{Op, Term};

pub fn add(route: &Route<'_>, behaviour: &Behaviour<'_>, inputs: &mut Inputs) {
    let rules = route.rules(behaviour);
    let mut demands = Vec::new();
    for rule in rules.filter(|it| it.outcome.is_rejection() && it.each.is_none()) {
        if !matches!(status_of(route.world, rule), Some(400 | 422)) {
            continue;
        }
        let guard = Guard { route, inputs };
        let (tests, others): (Vec<&Term>, Vec<&Term>) =
            rule.active().partition(|it| !matches!(it.op, Op::IsSet | Op::Truthy));
        let [test] = tests[..] else { continue };
        let each = if test.op == Op::Any { &test.parts[..] } else { std::slice::from_ref(test) };
        for (address, limit) in each.iter().flat_map(|it| guard.limits(it)) {
            // "If it is given, and is too long" still limits it.
            let is_of_it =
                |other: &&Term| guard.address(&other.parts[0]).as_ref() == Some(&address);
            if others.is_empty() || limit != Limit::Required && others.iter().all(is_of_it) {
                demands.push((address, limit));
            }
        }
    }
    inputs.demands = demands;
}

struct Guard<'g> {
    route: &'g Route<'g>,
    inputs: &'g Inputs,
}

impl Guard<'_> {
    /// What an input must satisfy for `refused` not to hold.
    fn limits(&self, refused: &Term) -> Vec<(Address, Limit)> {
        let (test, holds) = refused.literal();
        let of = |subject: &Term, limits: Vec<Limit>| -> Vec<(Address, Limit)> {
            let address = self.address(subject);
            limits.into_iter().filter_map(|limit| Some((address.clone()?, limit))).collect()
        };
        match (&test.op, &test.parts[..], holds) {
            (Op::Predicate, [_, meaning], true) => self.limits(meaning),
            (Op::IsSet, [subject], false) => of(subject, vec![Limit::Required]),
            (Op::Truthy, [subject], false) | (Op::Empty, [subject], true) => {
                of(subject, vec![Limit::Required, Limit::NotEmpty])
            }
            (Op::Less { .. }, [left, right], _) => {
                let (subject, amount, side) = match (left.as_number(), right.as_number(), holds) {
                    (None, Some(amount), true) => (left, amount, Side::AtLeast),
                    (None, Some(amount), false) => (left, amount, Side::Below),
                    (Some(amount), None, true) => (right, amount, Side::AtMost),
                    (Some(amount), None, false) => (right, amount, Side::Above),
                    _ => return Vec::new(),
                };
                match subject.op {
                    Op::Count => {
                        of(&subject.parts[0], vec![Limit::bound(Measure::Characters, side, amount)])
                    }
                    _ => of(subject, vec![Limit::bound(Measure::Value, side, amount)]),
                }
            }
            _ => match refused.membership().filter(|it| !it.holds) {
                Some(test) => {
                    let choices = test
                        .values
                        .iter()
                        .map(|it| it.as_text().map(|text| Choice::plain(text.as_str())));
                    of(
                        &test.subject,
                        Vec::from_iter(choices.collect::<Option<_>>().map(Limit::OneOf)),
                    )
                }
                None => Vec::new(),
            },
        }
    }

    fn address(&self, term: &Term) -> Option<Address> {
        match &term.op {
            Op::Request(part) => place_of(*part).map(Address::whole),
            Op::Param { function, index } if Some(*function) == self.route.entry.handler => {
                let held = self.inputs.held.iter().find(|(at, _)| *at == *index as usize);
                held.map(|(_, address)| address.clone())
            }
            Op::Field(name) => {
                let holder =
                    self.address(&term.parts[0]).or_else(|| self.decoded(&term.parts[0]))?;
                Some(holder.below(name))
            }
            Op::Call(callee) if callee.decl.is_none() && conversion(&callee.name).is_some() => {
                term.parts.iter().find_map(|part| self.address(part))
            }
            Op::Item(0) => self.address(&term.parts[0]),
            _ => None,
        }
    }

    /// The place that a value was decoded from, if its class is known only as input.
    fn decoded(&self, value: &Term) -> Option<Address> {
        let class = value.label.entity.filter(|it| !self.route.world.is_entity(*it))?;
        let is_it = |kind: &Kind| matches!(kind, Kind::Named(named) if named.decl == class);
        let place: Option<&Place> =
            self.inputs.wholes.iter().find(|(_, it)| is_it(&it.kind)).map(|(place, _)| place);
        place.copied().map(Address::whole)
    }
}

/// Adds a guard's limit to a field, as far as the field's type gives it a meaning.
pub fn apply(route: &Route<'_>, field: &mut Property, limit: &Limit) {
    let kind = route.wire.opened(&field.shape).kind;
    let limit = match (limit, &kind) {
        (Limit::Required, _) => return field.is_required |= field.default.is_none(),
        (Limit::Bound(Measure::Characters, side, amount), Kind::List(_)) => {
            Limit::Bound(Measure::Items, *side, amount.clone())
        }
        (Limit::NotEmpty, Kind::Text | Kind::List(_))
        | (Limit::Bound(Measure::Characters, ..) | Limit::OneOf(_), Kind::Text | Kind::Any)
        | (Limit::Bound(Measure::Value, ..), Kind::Integer | Kind::Number | Kind::Any) => {
            limit.clone()
        }
        _ => return,
    };
    if !field.shape.rules.iter().any(|it| it.is_same_kind(&limit)) {
        field.shape.add([limit]);
    }
}
