//! Which of several scenarios with one status a test says that it is about.

use crate::model::{EvidenceKind, Premise, Scenario, ScenarioKind};
use crate::words::terms::{Mask, Terms, bits, is_among};

/// Every test says these, of any scenario.
const EMPTY: &str = "test tests api handles handle checks requires require required rejects \
     reject rejected returns return fails fail error errors invalid valid bad request \
     requests given get post put patch delete create update set id works shows user users";
const ABSENT: &str = "missing nonexistent nonexisting unknown found exist exists existing absent";
const DENIED: &str = "owner ownership access permission permissions perms forbidden unauthorized \
    insufficient other others another role member readonly";
const STRANGER: &str = "anonymous unauthenticated unauth guest logged login auth authentication";
const SUCCEEDS: &str = "works succeeds success successful successfully";

/// `name` is the test's, and `expected` the texts that it asserts.
pub fn meant(scenarios: &[&Scenario], name: &str, expected: &[&str]) -> Option<usize> {
    let named = crate::words::split(name);
    let says = |list: &str| named.iter().any(|word| is_among(list, word));
    let all = named.iter().cloned().chain(expected.iter().flat_map(|it| crate::words::split(it)));
    let terms = Terms::new(&Vec::from_iter(all.filter(|word| !is_among(EMPTY, word))).join(" "));
    let mut matcher = terms.matcher();
    let held = |it: &&Scenario| {
        let texts = [it.in_full.as_ref().unwrap_or(&it.when)].into_iter().chain(&it.message);
        texts.fold(0, |mask, text| mask | matcher.exact(text))
    };
    let held: Vec<Mask> = scenarios.iter().map(held).collect();
    // A word counts for more the fewer scenarios have it, and for nothing if all do.
    let worth = |term: usize| {
        let holders = held.iter().filter(|mask| *mask >> term & 1 == 1).count();
        if holders == held.len() { 0.0 } else { 1.0 / holders as f64 }
    };
    let score = |(scenario, mask): (&&Scenario, &Mask)| {
        let kind = kind_words(scenario).is_some_and(says);
        bits(*mask).map(worth).sum::<f64>() + if kind { 1.5 } else { 0.0 }
    };
    let mut scores: Vec<(f64, usize)> = scenarios.iter().zip(&held).map(score).zip(0..).collect();
    scores.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (best, second) = (scores.first()?, scores.get(1)?);
    (best.0 - second.0 >= 0.99).then_some(best.1)
}

pub fn is_for_strangers(scenario: &Scenario) -> bool {
    scenario.premise == Premise::stranger()
}

/// The words by which tests name this kind of scenario.
fn kind_words(scenario: &Scenario) -> Option<&'static str> {
    let is_of_caller = scenario.evidence.first()?.kind == EvidenceKind::Authorization
        || scenario.when.starts_with("the caller");
    match scenario.kind {
        _ if is_for_strangers(scenario) => Some(STRANGER),
        ScenarioKind::Success => Some(SUCCEEDS),
        ScenarioKind::Gate | ScenarioKind::Rejection if is_of_caller => Some(DENIED),
        ScenarioKind::Rejection if scenario.status == Some(404) => Some(ABSENT),
        _ => None,
    }
}
