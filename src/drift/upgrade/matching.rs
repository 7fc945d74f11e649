//! Which of today's scenarios each rule of an outdated block has become.

use super::trace::{Likeness, Trace};
use crate::model::{Block, Scenario};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// One of the blocks that an old one has become, and one of its scenarios.
pub type Place = (usize, usize);

pub struct OldRule<'a> {
    pub trace: Trace<'a>,
    pub role: Role,
    /// False for an `omitted` comment above all the scenarios, which may stand for any.
    pub is_in_order: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Stated,
    Dismissed,
    Omitted,
}

/// For each old rule, its places. No two have the same place.
pub fn places(old: &[OldRule], heirs: &[&Block]) -> Vec<Vec<Place>> {
    let mut matching =
        Matching { old, heirs, places: vec![Vec::new(); old.len()], candidates: vec![] };
    for (at, rule) in old.iter().enumerate() {
        let liken = |(place, now)| Some((Reverse(rule.trace.likeness(now)?), at, place));
        let possible = scenarios(heirs).filter(|(place, _)| rule.trace.may_be_in(heirs[place.0]));
        matching.candidates.extend(possible.filter_map(liken));
    }
    matching.candidates.sort_unstable();
    let mut turns: Vec<_> = matching.candidates.iter().map(|(like, at, _)| (*like, *at)).collect();
    turns.dedup();
    turns.sort_by_key(|(likeness, at)| (*likeness, !old[*at].is_in_order));
    for (Reverse(likeness), at) in turns {
        // A gate stood in front of every heir, however differently each now tells of it.
        if matching.places[at].is_empty() || old[at].trace.is_gate() {
            let chosen = matching.choose(at, likeness);
            matching.places[at].extend(chosen);
        }
    }
    for at in (0..old.len()).filter(|at| old[*at].role != Role::Stated) {
        let parts = matching.other_parts(at);
        matching.places[at].extend(parts);
    }
    matching.places
}

fn scenarios<'a>(heirs: &'a [&'a Block]) -> impl Iterator<Item = (Place, &'a Scenario)> {
    heirs.iter().enumerate().flat_map(|(heir, block)| {
        block.scenarios.iter().enumerate().map(move |(at, scenario)| ((heir, at), scenario))
    })
}

struct Matching<'a> {
    old: &'a [OldRule<'a>],
    heirs: &'a [&'a Block],
    /// The likeliest first.
    candidates: Vec<(Reverse<Likeness>, usize, Place)>,
    places: Vec<Vec<Place>>,
}

impl Matching<'_> {
    fn is_free(&self, place: &Place) -> bool {
        self.places.iter().all(|places| !places.contains(place))
    }

    fn place_in(&self, heir: usize, at: usize) -> Option<Place> {
        self.places[at].iter().copied().find(|place| place.0 == heir)
    }

    /// A refusal may now be in each of the heirs, as a gate is. Any other rule is in one.
    fn choose(&self, at: usize, likeness: Likeness) -> Vec<Place> {
        let tied = self.as_likely(likeness).filter(|(other, _)| *other == at);
        let is_open = |place: &Place| self.is_free(place) && self.place_in(place.0, at).is_none();
        let free: Vec<Place> = tied.map(|(_, place)| place).filter(is_open).collect();
        let is_shared = self.old[at].trace.is_refusal() && likeness.is_founded;
        let chosen = free.chunk_by(|a, b| a.0 == b.0).map(|tied| self.among(at, likeness, tied));
        chosen
            .filter(|c| !c.is_empty())
            .take(if is_shared { usize::MAX } else { 1 })
            .flatten()
            .collect()
    }

    fn as_likely(&self, likeness: Likeness) -> impl Iterator<Item = (usize, Place)> {
        let first = self.candidates.partition_point(|(other, ..)| other.0 > likeness);
        let tied =
            self.candidates[first..].iter().take_while(move |(other, ..)| other.0 == likeness);
        tied.map(|(_, at, place)| (*at, *place))
    }

    /// `tied` are in one heir, in its order.
    fn among(&self, at: usize, likeness: Likeness, tied: &[Place]) -> Vec<Place> {
        let in_order = self.in_order(at, tied);
        let tied = if in_order.is_empty() { tied } else { &in_order };
        let rivals = self.as_likely(likeness).filter(|(other, place)| {
            self.place_in(place.0, *other).is_none() && tied.contains(place)
        });
        let rivals = rivals.map(|(other, _)| other).collect::<BTreeSet<_>>().len();
        let rule = &self.old[at];
        if !likeness.is_founded && rivals < tied.len() {
            Vec::new()
        } else if rule.role == Role::Omitted && rule.trace.is_refusal() && rivals == 1 {
            // Nothing tells these apart, and whichever was meant must stay out.
            tied.to_vec()
        } else {
            vec![tied[0]]
        }
    }

    /// Those that lie between the places of the rule's neighbours.
    fn in_order(&self, at: usize, tied: &[Place]) -> Vec<Place> {
        if !self.old[at].is_in_order {
            return Vec::new();
        }
        let place_of =
            |other: usize| self.place_in(tied[0].0, other).filter(|_| self.old[other].is_in_order);
        let above = (0..at).rev().find_map(place_of);
        let below = (at + 1..self.old.len()).find_map(place_of);
        let is_between =
            |place: &Place| above.is_none_or(|a| a < *place) && below.is_none_or(|b| *place < b);
        tied.iter().copied().filter(is_between).collect()
    }

    /// Where one scenario has become several, what was said to stop checking it holds for all.
    fn other_parts(&self, at: usize) -> Vec<Place> {
        let is_part = |(place, now): &(Place, &Scenario)| {
            let claim = |other: usize| {
                let (heir, paired) = self.place_in(place.0, other)?;
                let trace = &self.old[other].trace;
                let is_split = trace.was_split_into(&self.heirs[heir].scenarios[paired], now);
                is_split.then(|| trace.likeness(now))
            };
            let strongest = || (0..self.old.len()).filter_map(claim).max();
            self.is_free(place) && claim(at).is_some_and(|own| Some(own) == strongest())
        };
        scenarios(self.heirs).filter(is_part).map(|(place, _)| place).collect()
    }
}
