//! Keeps a Requirement readable: past some length, it refers to its largest callees instead of
//! repeating their rules. The behaviour itself stays whole.

use crate::link::DeclRef;
use crate::summary::rule::{Outcome, Rule};

const MOST_RULES: usize = 32;
/// A thin wrapper may pass that limit by this much, so that it still tells the whole story.
const WRAPPER_ALLOWANCE: usize = 12;
const FEWEST_REFERRED: usize = 4;

pub fn shorten(mut rules: Vec<Rule>) -> Vec<Rule> {
    // A response is no part of any callee's story.
    let is_from = |rule: &Rule, callee: DeclRef| {
        rule.via == Some(callee)
            && rule.depth > 0
            && (rule.outcome.is_rejection() || rule.outcome.is_change())
    };
    while rules.len() > MOST_RULES {
        let weight = |callee: &DeclRef| rules.iter().filter(|rule| is_from(rule, *callee)).count();
        let Some(heaviest) = rules.iter().rev().filter_map(|rule| rule.via).max_by_key(weight)
        else {
            break;
        };
        let is_wrapper = rules.len() - weight(&heaviest) <= 4;
        if is_wrapper && rules.len() <= MOST_RULES + WRAPPER_ALLOWANCE
            || weight(&heaviest) < FEWEST_REFERRED
        {
            break;
        }
        let place = rules.iter().position(|rule| is_from(rule, heaviest)).unwrap_or(0);
        let theirs: Vec<Rule> = rules.extract_if(.., |rule| is_from(rule, heaviest)).collect();
        rules.insert(place, referral(heaviest, &theirs));
    }
    rules
}

/// The rule that a callee's rules apply, under the conditions that they all have.
fn referral(callee: DeclRef, theirs: &[Rule]) -> Rule {
    let first = &theirs[0];
    let mut conditions = first.conditions.clone();
    conditions.retain(|own| {
        theirs.iter().all(|rule| rule.conditions.iter().any(|it| it.term == own.term))
    });
    let site = first.sites[first.sites.len() - 1].0;
    Rule { conditions, via: Some(callee), ..Rule::new(Outcome::Refer(callee), site, first.owner) }
}
