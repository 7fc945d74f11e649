//! One outdated block, shared out among the blocks that it has become.

use super::matching::{self, OldRule, Place, Role};
use super::omissions::Omission;
use super::trace::{Trace, Witnesses};
use crate::model::{Block, Scenario};
use crate::spec::{self, DISMISSED, Item, OMITTED, Rule, Section, SpecBlock, inert};
use std::collections::BTreeSet;

const UNPAIRED: &str = "unpaired";
pub const WHY_UNPAIRED: &str = "an earlier specmine found this rule and today's does not";

enum Source<'a> {
    /// A position among the block's scenarios.
    Scenario(usize),
    Omission(Omission<'a>),
}

pub struct Succession<'a> {
    old: &'a SpecBlock,
    /// The block that keeps the id comes first.
    heirs: Vec<&'a Block>,
    rules: Vec<(Source<'a>, OldRule<'a>, Vec<Place>)>,
}

/// What one heir gets.
#[derive(Default)]
pub struct Share {
    pub scenarios: Vec<Section>,
    pub omitted: Vec<String>,
}

impl<'a> Succession<'a> {
    pub fn new(old: &'a SpecBlock, heirs: Vec<&'a Block>, witnesses: &Witnesses<'a>) -> Self {
        let today = heirs.iter().flat_map(|heir| &heir.scenarios);
        let errors: BTreeSet<&str> = today.filter_map(|now| now.error.as_deref()).collect();
        let errors = Vec::from_iter(errors);
        let (mut sources, mut rules) = (Vec::new(), Vec::new());
        for (at, section) in old.sections().enumerate() {
            if let Some(rule) = section.rule().filter(|_| at > 0) {
                let role = if section.is_dismissed() { Role::Dismissed } else { Role::Stated };
                let trace = Trace::new(rule, Some(section), "", &errors, witnesses);
                sources.push(Source::Scenario(at - 1));
                rules.push(OldRule { trace, role, is_in_order: true });
            }
            for omission in section.items.iter().filter_map(Omission::read) {
                let Some(rule) = omission.rule() else { continue };
                let trace = Trace::new(rule, None, omission.reason, &errors, witnesses);
                sources.push(Source::Omission(omission));
                rules.push(OldRule { trace, role: Role::Omitted, is_in_order: at > 0 });
            }
        }
        let places = matching::places(&rules, &heirs);
        let rules = sources.into_iter().zip(rules).zip(places);
        Succession { old, heirs, rules: rules.map(|((a, b), c)| (a, b, c)).collect() }
    }

    fn scenario(&self, (heir, at): Place) -> &'a Scenario {
        &self.heirs[heir].scenarios[at]
    }

    /// The old scenarios that are in no heir.
    pub fn unpaired(&self) -> impl Iterator<Item = &'a Section> {
        self.rules.iter().filter_map(|(source, _, places)| match source {
            Source::Scenario(at) if places.is_empty() => Some(&self.old.scenarios[*at]),
            _ => None,
        })
    }

    /// Today's scenarios that nothing in the old block stands for.
    pub fn unstated(&self) -> impl Iterator<Item = &'a Scenario> {
        let places = (0..self.heirs.len())
            .flat_map(|heir| (0..self.heirs[heir].scenarios.len()).map(move |at| (heir, at)));
        let is_free = |place: &Place| self.rules.iter().all(|(.., taken)| !taken.contains(place));
        places.filter(is_free).map(|place| self.scenario(place))
    }

    /// The first heir also gets what people wrote and what they edited, where no heir has its rule.
    /// With `keeps_scenarios` it loses none at all.
    pub fn share(&self, heir: usize, keeps_scenarios: bool) -> Share {
        let mut share = Share::default();
        for (at, section) in self.old.scenarios.iter().enumerate() {
            let mut section = without_omissions(section);
            let places = self.rules.iter().find_map(|(source, _, places)| match source {
                Source::Scenario(own) if *own == at => Some(places),
                _ => None,
            });
            let mut own = places.into_iter().flatten().filter(|place| place.0 == heir);
            if let Some(first) = own.next() {
                let parts: Vec<Section> = own.map(|part| self.part(&section, *part)).collect();
                section.set_rule(Rule::of(self.scenario(*first)));
                share.scenarios.extend([section].into_iter().chain(parts));
            } else if heir == 0 && places.is_some_and(Vec::is_empty) && section.is_edited() {
                share.scenarios.push(unchecked(section));
            } else if heir == 0 && (places.is_none() || keeps_scenarios) {
                share.scenarios.push(section);
            }
        }
        for (source, _, places) in &self.rules {
            let Source::Omission(omission) = source else { continue };
            let own = places.iter().filter(|place| place.0 == heir);
            share.omitted.extend(own.map(|place| omission.of(Rule::of(self.scenario(*place)))));
            if heir == 0 && places.is_empty() {
                share.omitted.push(omission.of(omission.name));
            }
        }
        share
    }

    /// A further part of a dismissed scenario.
    fn part(&self, dismissed: &Section, place: Place) -> Section {
        let now = self.scenario(place);
        let mut part = spec::scenario(now, &now.name);
        part.dismiss(dismissed.value(DISMISSED).unwrap_or_default());
        part
    }

    /// What the block's authors should look at.
    pub fn remarks(&self) -> Vec<String> {
        let remark = |(source, rule, places): &(Source, OldRule, Vec<Place>)| {
            let scenarios: Vec<&Scenario> = places.iter().map(|at| self.scenario(*at)).collect();
            match source {
                Source::Omission(omission) => omission.remark(&scenarios),
                Source::Scenario(at) => {
                    remark(&without_omissions(&self.old.scenarios[*at]), rule, scenarios.first())
                }
            }
        };
        let block = inert(&self.old.head.name);
        self.rules
            .iter()
            .filter_map(remark)
            .map(|remark| format!("in \"{block}\", {remark}"))
            .collect()
    }
}

fn remark(section: &Section, rule: &OldRule, now: Option<&&Scenario>) -> Option<String> {
    let name = inert(&section.name);
    let Some(now) = now else {
        let fate = match section.is_edited() {
            true => "it stays, but is no longer checked",
            false => "it is now in a `retired` comment",
        };
        return Some(format!("\"{name}\" could not be paired; {fate}"));
    };
    let is_in_doubt = !section.has_our_body() && rule.trace.has_status_of(now) == Some(false);
    let status = now.status.filter(|_| is_in_doubt)?;
    Some(format!("\"{name}\" keeps your words, but its status is now found to be {status}"))
}

/// They move up to the block's own comments, since their scenario may leave the block.
pub fn without_omissions(section: &Section) -> Section {
    let mut section = section.clone();
    if section.value(OMITTED).is_some() {
        section.set(OMITTED, &[]);
        section.items.dedup_by(|a, b| a.is_blank() && b.is_blank());
    }
    section
}

/// Without a `rule`, it is a scenario like any that a person writes.
fn unchecked(mut section: Section) -> Section {
    for item in section.items.iter_mut().filter(|item| item.value("rule").is_some()) {
        *item = Item::meta(UNPAIRED, WHY_UNPAIRED);
    }
    section
}
