//! What can still be known of a rule that another revision wrote, and how like today's it is.

use super::first_revision;
use crate::drift::Spec;
use crate::model::{Block, EvidenceKind, Fingerprint, Scenario, ScenarioKind};
use crate::spec::{Rule, RuleKind, Section, steps};
use crate::words;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// With this share of words in common, two rules need nothing else to be paired.
const SIMILAR_PERCENT: usize = 50;
/// With this share of its WHEN among an old rule's words, a rule was split from that one.
const CONTAINED_PERCENT: usize = 75;
/// A person's words may share none with ours, and that is no sign against a pair.
const UNKNOWN_PERCENT: usize = 25;
const FILLER: [&str; 14] = [
    "a", "an", "and", "are", "is", "it", "of", "or", "rejected", "request", "s", "the", "then",
    "when",
];

/// Scenarios that still have our words, which tell what the same digests mean elsewhere.
#[derive(Default)]
pub struct Witnesses<'a> {
    by_rule: FxHashMap<Fingerprint, &'a Section>,
    by_outcome: FxHashMap<u32, &'a Section>,
}

impl<'a> Witnesses<'a> {
    pub fn new(specs: &'a [Spec]) -> Self {
        let mut witnesses = Witnesses::default();
        let blocks = specs.iter().flat_map(|spec| &spec.document.blocks);
        let scenarios = blocks.filter(|block| block.is_outdated()).flat_map(|b| &b.scenarios);
        for section in scenarios.filter(|section| section.has_our_body()) {
            let Some(Rule { print, .. }) = section.rule() else { continue };
            witnesses.by_rule.entry(print).or_insert(section);
            witnesses.by_outcome.entry(print.outcome).or_insert(section);
        }
        witnesses
    }
}

pub struct Trace<'a> {
    rule: Rule,
    /// Its own scenario; for an omitted rule, the same rule in another block, if any has it.
    section: Option<&'a Section>,
    /// Empty if it had none, or if they cannot be told.
    pub statuses: Vec<u16>,
    error: Option<&'a str>,
    /// Where it was the plain outcome for some of a function's methods.
    methods: Option<Vec<&'static str>>,
    words: BTreeSet<String>,
    has_our_words: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness {
    /// False if no more can be said than that nothing speaks against the pair.
    pub is_founded: bool,
    score: usize,
}

impl<'a> Trace<'a> {
    /// `reason` is that of an `omitted` comment, and `errors` are those of today's rules.
    pub fn new(
        rule: Rule,
        own: Option<&'a Section>,
        reason: &str,
        errors: &[&'a str],
        witnesses: &Witnesses<'a>,
    ) -> Self {
        // Whatever else it does, the plain outcome of each operation is a rule of its own.
        let twin = witnesses.by_rule.get(&rule.print).copied().filter(|_| is_refusal(rule.kind));
        let ours = own.filter(|own| own.has_our_body()).or(twin);
        let told = ours.or(witnesses.by_outcome.get(&rule.print.outcome).copied());
        let (statuses, error) = first_revision::ending(rule, errors)
            .unwrap_or_else(|| (told.map_or(vec![], |told| statuses_in(told.body())), None));
        let text = ours.or(own).map_or(reason.to_owned(), |s| format!("{} {}", s.name, s.body()));
        let (section, words) = (own.or(twin), words_of(&text));
        let methods = own.filter(|_| !is_refusal(rule.kind)).and_then(first_revision::methods_of);
        Trace { rule, section, statuses, error, methods, words, has_our_words: ours.is_some() }
    }

    pub fn is_refusal(&self) -> bool {
        is_refusal(self.rule.kind)
    }

    pub fn is_gate(&self) -> bool {
        self.rule.kind == RuleKind::Gate
    }

    fn is_plain_outcome(&self) -> bool {
        self.rule.kind == RuleKind::Success
            || self.methods.is_some()
            || self.rule.kind == RuleKind::Calculation
                && first_revision::is_unconditional(self.rule)
    }

    pub fn may_be_in(&self, heir: &Block) -> bool {
        let serves = |method: &&str| heir.entries.iter().any(|entry| entry.starts_with(method));
        serves(&"ANY") || self.methods.as_ref().is_none_or(|methods| methods.iter().any(serves))
    }

    /// None where either side states no status.
    pub fn has_status_of(&self, now: &Scenario) -> Option<bool> {
        let statuses = now.status.map_or_else(|| statuses_in(&steps(now)), |status| vec![status]);
        let are_known = !statuses.is_empty() && !self.statuses.is_empty();
        are_known.then(|| statuses.iter().any(|status| self.statuses.contains(status)))
    }

    /// None if they cannot be the same rule.
    pub fn likeness(&self, now: &Scenario) -> Option<Likeness> {
        let (was, rule, body) = (self.rule, Rule::of(now), steps(now));
        let is_plain = now.kind == ScenarioKind::Success;
        let is_akin = self.is_refusal() == is_refusal(rule.kind);
        let is_peer = is_akin && self.is_plain_outcome() == is_plain;
        let has_status = self.has_status_of(now);
        let shared = similarity(&self.words, &words_of(&format!("{} {body}", now.name)));
        let clues = [
            (was.print == rule.print, 16_000),
            (self.section.is_some_and(|section| section.was_written_as(&body)), 8000),
            (is_akin && self.section.is_some_and(|section| section.was_named(&now.name)), 2000),
            (is_akin && was.print.condition == rule.print.condition, 2000),
            (is_peer && is_plain, 2000),
            (is_peer && has_status == Some(true), 400),
            (is_peer && self.error.is_some() && self.error == now.error.as_deref(), 400),
            (is_peer && was.print.outcome == rule.print.outcome, 200),
            (self.is_gate() && turns_caller_away(now), 200),
            (is_akin && shared >= SIMILAR_PERCENT && has_status != Some(false), 1),
        ];
        let test = self.section.and_then(|section| section.value("test"));
        let hints = [
            (has_status != Some(false), 500),
            (was.kind == rule.kind, 100),
            (test.is_some() && test == now.test.as_deref(), 50),
        ];
        let unknown = if self.has_our_words { 0 } else { UNKNOWN_PERCENT };
        let of_words = 10 * (unknown + shared * (100 - unknown) / 100);
        let is_founded = sum(&clues) > 0;
        let likeness = Likeness { is_founded, score: sum(&clues) + sum(&hints) + of_words };
        let has_gate = self.is_gate() || now.kind == ScenarioKind::Gate;
        let is_unlike = has_status == Some(false) || self.has_our_words && shared < UNKNOWN_PERCENT;
        let is_possible = is_peer && !is_unlike && !has_gate;
        (is_founded || is_possible).then_some(likeness)
    }

    /// Whether `now` tells another part of this rule, of which `paired` tells one.
    pub fn was_split_into(&self, paired: &Scenario, now: &Scenario) -> bool {
        let is_gate = self.is_gate()
            && (turns_caller_away(now) || now.evidence.first() == paired.evidence.first());
        let when = words_of(&now.when);
        let is_contained = self.has_our_words
            && when.intersection(&self.words).count() * 100
                >= when.len().max(1) * CONTAINED_PERCENT;
        self.is_refusal()
            && is_refusal(Rule::of(now).kind)
            && self.has_status_of(now) != Some(false)
            && (is_gate || is_contained)
    }
}

fn is_refusal(kind: RuleKind) -> bool {
    matches!(kind, RuleKind::Gate | RuleKind::Rejection)
}

/// A gate that could only be named before may now be told by its own rejections.
fn turns_caller_away(now: &Scenario) -> bool {
    let is_about_caller = matches!(now.status, Some(302 | 401 | 403))
        || now.evidence.iter().any(|evidence| evidence.kind == EvidenceKind::Authorization);
    now.kind == ScenarioKind::Gate || now.kind == ScenarioKind::Rejection && is_about_caller
}

fn sum(weights: &[(bool, usize)]) -> usize {
    weights.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum()
}

/// The statuses in our words for a scenario, which give them in the last step.
fn statuses_in(body: &str) -> Vec<u16> {
    let last_step = body.rsplit("**").next().unwrap_or_default();
    let words: Vec<&str> = last_step.split_whitespace().collect();
    let is_answer = ["response", "reject", "fails", "turned"].iter().any(|w| last_step.contains(w));
    let status = |word: &&str| word.trim_end_matches(',').parse().ok();
    words.iter().filter_map(status).filter(|n| is_answer && (200..600).contains(n)).collect()
}

fn words_of(text: &str) -> BTreeSet<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).flat_map(words::split);
    let telling = words.map(|word| word.to_lowercase()).filter(|word| !FILLER.contains(&&**word));
    telling.map(|word| words::singular(&word)).collect()
}

/// In per cent.
fn similarity(a: &BTreeSet<String>, b: &BTreeSet<String>) -> usize {
    200 * a.intersection(b).count() / (a.len() + b.len()).max(1)
}
