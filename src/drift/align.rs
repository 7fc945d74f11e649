//! The rules of a written block against those of the mined one: kept, changed, removed or added.

use super::pairing::folded;
use crate::model::{Block, Evidence, Fingerprint};
use crate::spec::{Document, OMITTED, Rule, RuleKind, Section, SpecBlock, omitted, steps};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// Below this share of words in common, two rules with nothing else in common are unrelated.
const SIMILAR_PERCENT: usize = 60;

/// Why a rule is omitted from a block that a person wrote. It is checked all the same.
pub const UNDESCRIBED: &str = "not in the hand-written text";

/// One mined rule: a scenario, or an Invariant.
pub struct Statement<'a> {
    pub rule: Rule,
    pub name: &'a str,
    /// As it is written below its heading.
    pub body: String,
    pub evidence: &'a [Evidence],
}

pub fn statements(block: &Block) -> Vec<Statement<'_>> {
    let invariant = block.rule.map(|print| Statement {
        rule: Rule::new(RuleKind::Invariant, print),
        name: &block.name,
        body: block.description.clone(),
        evidence: &block.evidence,
    });
    let scenarios = block.scenarios.iter().map(|scenario| Statement {
        rule: Rule::of(scenario),
        name: &scenario.name,
        body: steps(scenario),
        evidence: &scenario.evidence,
    });
    scenarios.chain(invariant).collect()
}

/// The old side counts `SpecBlock::sections`, the new side `statements`. Dismissed sections, and
/// the rules that they or `omitted` comments stand for, are only in `excused`.
#[derive(Default)]
pub struct Alignment {
    pub kept: Vec<(usize, usize)>,
    pub changed: Vec<(usize, usize)>,
    pub removed: Vec<usize>,
    pub added: Vec<usize>,
    /// Scenarios that a person wrote, under the name of a rule that no other has.
    pub adopted: Vec<(usize, usize)>,
    /// Second copies of a rule that both sides have. Stating it twice is no change.
    pub spare_old: Vec<usize>,
    pub spare_new: Vec<usize>,
    /// The mined rules that a person dismissed or omitted.
    pub excused: Vec<usize>,
}

impl Alignment {
    pub fn has_losses(&self) -> bool {
        !self.changed.is_empty() || !self.removed.is_empty()
    }

    pub fn differs(&self) -> bool {
        self.has_losses() || !self.added.is_empty() || !self.adopted.is_empty()
    }
}

pub fn align(document: &Document, block: &SpecBlock, new: &[Statement]) -> Alignment {
    let sections: Vec<&Section> = block.sections().collect();
    let ruled = |(at, section): (usize, &&Section)| Some((at, section.rule()?));
    let all_old: Vec<(usize, Rule)> = sections.iter().enumerate().filter_map(ruled).collect();
    let (mut old, mut free) = (all_old.clone(), Vec::from_iter(0..new.len()));
    let mut alignment = Alignment::default();

    // Twins go by name first, so that reworded text stays with its own scenario.
    for needs_name in [true, false] {
        old.retain(|&(at, rule)| {
            let is_same = |n: &usize| {
                new[*n].rule.print == rule.print
                    && (!needs_name || new[*n].name == sections[at].name)
            };
            let twin = free.iter().position(is_same).map(|twin| free.remove(twin));
            alignment.kept.extend(twin.map(|twin| (at, twin)));
            twin.is_none()
        });
    }
    let is_still_there =
        |(_, rule): &mut (usize, Rule)| new.iter().any(|n| n.rule.print == rule.print);
    alignment.spare_old = old.extract_if(.., is_still_there).map(|(at, _)| at).collect();
    let was_there =
        |n: &mut usize| all_old.iter().any(|(_, rule)| rule.print == new[*n].rule.print);
    alignment.spare_new = free.extract_if(.., was_there).collect();
    if !free.is_empty() {
        let left_out = left_out(document, block);
        let is_left_out = |n: &mut usize| left_out.contains(&new[*n].rule.print);
        let undescribed = block.head.values(OMITTED).filter(|it| it.contains(UNDESCRIBED));
        let undescribed: Vec<_> = undescribed.filter_map(Rule::parse).map(|it| it.print).collect();
        let is_excused = |n: &usize| !undescribed.contains(&new[*n].rule.print);
        alignment.excused = free.extract_if(.., is_left_out).filter(is_excused).collect();
    }

    for (at, n) in likely_edits(&sections, &old, new, &free) {
        if old.iter().any(|(other, _)| *other == at) && free.contains(&n) {
            old.retain(|(other, _)| *other != at);
            free.retain(|other| *other != n);
            alignment.changed.push((at, n));
        }
    }
    for (at, section) in sections.iter().enumerate().skip(1).filter(|(_, s)| s.rule().is_none()) {
        let namesake = free.iter().position(|n| folded(new[*n].name) == folded(&section.name));
        alignment.adopted.extend(namesake.map(|namesake| (at, free.remove(namesake))));
    }
    alignment.changed.sort_unstable();
    alignment.removed = old.into_iter().map(|(at, _)| at).collect();
    alignment.added = free;
    alignment.without_dismissed(&sections)
}

impl Alignment {
    fn without_dismissed(mut self, sections: &[&Section]) -> Alignment {
        let counts = |at: usize| !sections[at].is_dismissed();
        for pairs in [&mut self.kept, &mut self.changed, &mut self.adopted] {
            self.excused.extend(pairs.extract_if(.., |(at, _)| !counts(*at)).map(|pair| pair.1));
        }
        for list in [&mut self.removed, &mut self.spare_old] {
            list.retain(|at| counts(*at));
        }
        self
    }
}

/// An `omitted` comment speaks for its block, or from outside any block for the whole file.
fn left_out(document: &Document, block: &SpecBlock) -> BTreeSet<Fingerprint> {
    let loose = document.loose_items().flat_map(|item| omitted(std::slice::from_ref(item)));
    block.omitted().chain(loose).filter_map(Rule::parse).map(|rule| rule.print).collect()
}

/// The likeliest first.
fn likely_edits(
    sections: &[&Section],
    old: &[(usize, Rule)],
    new: &[Statement],
    free: &[usize],
) -> Vec<(usize, usize)> {
    let mut scored = Vec::new();
    let new_words: Vec<_> = free.iter().map(|n| words(&new[*n].body)).collect();
    for &(at, was) in old {
        let section = sections[at];
        let old_words = words(section.body());
        for (&n, new_words) in free.iter().zip(&new_words) {
            let now = new[n].rule;
            let shared = old_words.intersection(new_words).count();
            let similarity = 100 * shared / old_words.len().max(new_words.len()).max(1);
            let is_only_one = old.len() == 1 && free.len() == 1 && was.kind == now.kind;
            let is_main = matches!(was.kind, RuleKind::Success | RuleKind::Invariant);
            let strong = [
                (section.was_written_as(&new[n].body), 1600),
                (is_main && was.kind == now.kind, 800),
                (section.name == new[n].name, 400),
                (was.print.condition == now.print.condition, 200),
            ];
            let score: usize = strong.iter().filter(|(holds, _)| *holds).map(|(_, w)| w).sum();
            let has_outcome = was.print.outcome == now.print.outcome;
            let is_alike = has_outcome && is_only_one || similarity >= SIMILAR_PERCENT;
            if score > 0 || is_alike && !section.is_dismissed() {
                scored.push((Reverse(score + 30 * usize::from(has_outcome) + similarity), at, n));
            }
        }
    }
    scored.sort_unstable();
    scored.into_iter().map(|(_, at, n)| (at, n)).collect()
}

fn words(text: &str) -> BTreeSet<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}
