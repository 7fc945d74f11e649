//! `omitted` comments, rewritten to name today's rules and blocks.

use super::lineage::heirs_of_id;
use super::trace::{Trace, Witnesses};
use crate::drift::Plan;
use crate::model::Scenario;
use crate::spec::{Item, OMITTED, Rule, inert};
use crate::words::{code, list};
use std::collections::BTreeSet;

/// The length of a rule as it is written, which tells it from an id that is all hex digits.
const RULE_DIGITS: usize = 12;

#[derive(Clone, Copy)]
pub struct Omission<'a> {
    pub name: &'a str,
    pub reason: &'a str,
}

impl<'a> Omission<'a> {
    pub fn read(item: &'a Item) -> Option<Self> {
        let (name, reason) = item.value(OMITTED)?.split_once('|')?;
        Some(Omission { name: name.trim(), reason: reason.trim() })
    }

    /// None if it names a block.
    pub fn rule(&self) -> Option<Rule> {
        let digits = self.name.split(' ').next().filter(|digits| digits.len() == RULE_DIGITS)?;
        Rule::parse(digits)
    }

    /// The value of the comment that omits `name` for the same reason.
    pub fn of(&self, name: impl std::fmt::Display) -> String {
        format!("{name} | {}", self.reason)
    }

    /// What its author must know about the scenarios that it now stands for, if anything.
    pub fn remark(&self, scenarios: &[&Scenario]) -> Option<String> {
        let names: BTreeSet<String> = scenarios.iter().map(|s| format!("\"{}\"", s.name)).collect();
        match names.len() {
            0 => Some(self.unpaired()),
            1 => None,
            _ => Some(format!("{self} now leaves out {}", list(&Vec::from_iter(names), "and"))),
        }
    }

    fn unpaired(&self) -> String {
        format!("{self} could not be paired; it is kept, but leaves nothing out")
    }

    /// The values that replace the omission of a block, and a remark.
    pub fn of_blocks(&self, plan: &Plan) -> (Vec<String>, Option<String>) {
        let Plan { pairing, anchors, .. } = plan;
        let heirs = heirs_of_id(self.name, pairing, anchors);
        let values: Vec<String> = heirs.iter().map(|at| self.of(&pairing.new[*at].is.id)).collect();
        let is_current = pairing.new.iter().any(|new| new.is.id == self.name);
        let remark = (values.is_empty() && !is_current).then(|| self.unpaired());
        (values, remark)
    }

    /// The same for a rule that is omitted from a whole file. `unstated` are today's scenarios
    /// that nothing in the file stands for.
    pub fn of_rules(
        &self,
        rule: Rule,
        unstated: &[&Scenario],
        witnesses: &Witnesses,
    ) -> (Vec<String>, Option<String>) {
        let errors: BTreeSet<&str> = unstated.iter().filter_map(|s| s.error.as_deref()).collect();
        let trace = Trace::new(rule, None, self.reason, &Vec::from_iter(errors), witnesses);
        let alike = || unstated.iter().filter_map(|now| Some((trace.likeness(now)?, *now)));
        let best = alike().map(|(likeness, _)| likeness).max();
        let tied = alike().filter(|(likeness, _)| Some(*likeness) == best);
        let mut scenarios: Vec<&Scenario> = tied.map(|(_, now)| now).collect();
        if scenarios.len() > 1 && !(trace.is_refusal() && best.is_some_and(|best| best.is_founded))
        {
            scenarios.clear();
        }
        let is_part = |now: &&Scenario| scenarios.iter().any(|one| trace.was_split_into(one, now));
        let parts: Vec<&Scenario> = unstated.iter().copied().filter(is_part).collect();
        scenarios.extend(parts);
        let values: BTreeSet<String> = scenarios.iter().map(|s| self.of(Rule::of(s))).collect();
        (Vec::from_iter(values), self.remark(&scenarios))
    }
}

impl std::fmt::Display for Omission<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "the omission of {} ({})", code(self.name), inert(self.reason))
    }
}
