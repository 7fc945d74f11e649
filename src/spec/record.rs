//! How a block keeps what `check` compares. A fact that a scenario tells is in that scenario's
//! `rule` comment, so that it goes or is dismissed with it. The rest is in the `behaviour` comment.

use super::document::SpecBlock;
use super::rule::{Rule, RuleKind, split_digests};
use super::section::{BEHAVIOUR, Section};
use crate::ir::Name;
use crate::model::*;

const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
const WIDTH: usize = PRINT_BITS as usize / 5;

/// The letters and words are in users' specs.
const FACTS: [(FactKind, char); 13] = [
    (FactKind::Gate, 'g'),
    (FactKind::Refusal, 'r'),
    (FactKind::Check, 'c'),
    (FactKind::Order, 'b'),
    (FactKind::Write, 'w'),
    (FactKind::Value, 'v'),
    (FactKind::Effect, 'e'),
    (FactKind::Answer, 'a'),
    (FactKind::Result, 'f'),
    (FactKind::Scope, 's'),
    (FactKind::Input, 'i'),
    (FactKind::Output, 'o'),
    (FactKind::Grant, 'p'),
];
const TRACES: [(TraceKind, char); 5] = [
    (TraceKind::Rule, 'R'),
    (TraceKind::Query, 'Q'),
    (TraceKind::Store, 'S'),
    (TraceKind::Limit, 'L'),
    (TraceKind::Other, 'U'),
];
const LEVELS: [(Level, &str); 4] = [
    (Level::Public, "public"),
    (Level::SignedIn, "signed-in"),
    (Level::Privileged, "privileged"),
    (Level::Unknown, "access-unknown"),
];
const USAGES: [(Usage, &str); 3] =
    [(Usage::Elsewhere, "called"), (Usage::Reached, "reached"), (Usage::Unused, "unused")];

/// A `Watch`, as a spec has it.
#[derive(Default)]
pub struct Record {
    pub facts: Vec<Recorded>,
    pub sketches: Vec<(TraceKind, Sketch)>,
    pub admission: Option<Admission>,
    pub usage: Usage,
}

pub struct Recorded {
    pub print: Print,
    /// Empty where a scenario tells it.
    pub label: Name,
    /// A position among the block's sections.
    pub section: usize,
}

fn key_of<K: Copy, V: PartialEq>(table: &[(K, V)], value: V) -> Option<K> {
    table.iter().find(|row| row.1 == value).map(|row| row.0)
}

fn value_of<K: PartialEq, V: Copy + Default>(table: &[(K, V)], key: K) -> V {
    table.iter().find(|row| row.0 == key).map(|row| row.1).unwrap_or_default()
}

fn spelled(number: u32) -> String {
    (0..WIDTH).rev().map(|at| char::from(DIGITS[(number >> (5 * at)) as usize % 32])).collect()
}

fn number(digits: &str) -> Option<u32> {
    let value = |digit| DIGITS.iter().position(|it| *it == digit);
    let digits = Some(digits).filter(|it| it.len() == WIDTH)?;
    digits.bytes().try_fold(0, |sum, digit| Some(sum << 5 | value(digit)? as u32))
}

fn token(print: Print) -> String {
    format!("{}{}", value_of(&FACTS, print.kind), spelled(print.digits))
}

impl Record {
    /// Words that mean nothing here are passed over.
    fn read(&mut self, word: &str, section: usize) -> Option<()> {
        let mut letters = word.chars();
        let (letter, rest) = (letters.next()?, letters.as_str());
        if let Some(level) = key_of(&LEVELS, word) {
            self.admission.get_or_insert_default().level = level;
        } else if let Some(usage) = key_of(&USAGES, word) {
            self.usage = usage;
        } else if let Some((key @ ("role" | "needs"), name)) = word.split_once('=') {
            let admission = self.admission.get_or_insert_default();
            admission.needs.push(name.into());
            admission.are_roles = key == "role";
        } else if let Some(kind) = key_of(&TRACES, letter) {
            let (sum, squares) = rest.split_at_checked(WIDTH)?;
            self.sketches.push((kind, Sketch(number(sum)?, number(squares)?)));
        } else {
            let (digits, label) = rest.split_once(':').unwrap_or((rest, ""));
            let print = Print { kind: key_of(&FACTS, letter)?, digits: number(digits)? };
            self.facts.push(Recorded { print, label: label.into(), section });
        }
        Some(())
    }
}

impl SpecBlock {
    /// None unless today's miner wrote it as a Requirement.
    pub fn record(&self) -> Option<Record> {
        let own = self.head.value(BEHAVIOUR).filter(|_| self.miner() == Some(MINER))?;
        let mut record = Record::default();
        own.split_whitespace().for_each(|word| _ = record.read(word, 0));
        for (at, scenario) in (1..).zip(&self.scenarios) {
            let words = split_digests(scenario.value("rule").unwrap_or_default()).0;
            words.split_whitespace().skip(1).for_each(|word| _ = record.read(word, at));
        }
        Some(record)
    }

    /// Records all of `mined` but the facts of the `excused` scenarios. A scenario that is
    /// dismissed, or that stands for none of today's, stays as it is.
    pub fn set_record(&mut self, mined: &Block, excused: &[Fingerprint]) {
        if mined.kind != BlockKind::Requirement {
            return;
        }
        let short = |full: Fingerprint| Rule::new(RuleKind::Other, full).print;
        let mut rest: Vec<&Fact> = mined.watch.facts.iter().collect();
        rest.retain(|fact| !fact.told_by.is_some_and(|it| excused.contains(&it)));
        for section in self.scenarios.iter_mut().filter(|section| !section.is_dismissed()) {
            let is_mined =
                |rule: &Rule| mined.scenarios.iter().any(|it| short(it.rule) == rule.print);
            let Some(rule) = section.rule().filter(is_mined) else { continue };
            let own = rest.extract_if(.., |fact| fact.told_by.map(short) == Some(rule.print));
            let words = [rule.to_string()].into_iter().chain(own.map(|fact| token(fact.print)));
            section.set_before_digests("rule", Vec::from_iter(words).join(" "));
        }
        set_behaviour(&mut self.head, mined, rest);
    }
}

fn set_behaviour(head: &mut Section, mined: &Block, mut facts: Vec<&Fact>) {
    let Watch { admission, sketches, usage, .. } = &mined.watch;
    let mut words = vec![match admission {
        Some(admission) => value_of(&LEVELS, admission.level).to_owned(),
        None => value_of(&USAGES, *usage).to_owned(),
    }];
    for Admission { needs, are_roles, .. } in admission.iter() {
        let key = if *are_roles { "role" } else { "needs" };
        words.extend(needs.iter().map(|name| format!("{key}={name}")));
    }
    // By label, so that a change of one stays in its place.
    facts.sort_by_key(|fact| (fact.print.kind, &fact.label, fact.print));
    words.extend(facts.iter().map(|fact| match fact.label.is_empty() {
        true => token(fact.print),
        false => format!("{}:{}", token(fact.print), fact.label),
    }));
    words.extend(sketches.iter().map(|(kind, Sketch(sum, squares))| {
        format!("{}{}{}", value_of(&TRACES, *kind), spelled(*sum), spelled(*squares))
    }));
    head.set(BEHAVIOUR, &[words.join(" ")]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_word_is_read_or_passed_over() {
        let pieces = ["g", "Q", "0zz1", "é", ":", "role=", "public", "9", "="];
        for seed in 0..5000u64 {
            let piece = |at| pieces[crate::term::mix(seed * 4 + at) as usize % pieces.len()];
            let (word, mut record) =
                (String::from_iter((0..seed % 5).map(piece)), Record::default());
            record.read(&word, 0);
            assert!(record.facts.iter().all(|it| word.starts_with(&token(it.print))), "{word}");
        }
    }
}
