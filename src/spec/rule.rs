//! The digests in metadata comments: of a rule's meaning, and of the words that we wrote for it.

use crate::model::{EvidenceKind, Fingerprint, Scenario, ScenarioKind};
use std::fmt;

/// A fingerprint as a spec records it, in twelve hex digits: one for the kind, six for the
/// condition and five for the outcome. The kind only helps to pair an edited rule with what it was.
#[derive(Clone, Copy, Debug)]
pub struct Rule {
    pub kind: RuleKind,
    pub print: Fingerprint,
}

/// The numbers are in users' specs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleKind {
    Other = 0,
    Success = 1,
    Case = 2,
    Gate = 3,
    Rejection = 4,
    Compensation = 5,
    Calculation = 6,
    Invariant = 7,
}

impl Rule {
    pub fn new(kind: RuleKind, full: Fingerprint) -> Rule {
        let fold = |half: u32, bits: u32| (half ^ (half >> bits)) & ((1 << bits) - 1);
        let (condition, outcome) = (fold(full.condition, 24), fold(full.outcome, 20));
        Rule { kind, print: Fingerprint { condition, outcome } }
    }

    pub fn of(scenario: &Scenario) -> Rule {
        let first = scenario.evidence.first().map(|evidence| evidence.kind);
        let kind = match scenario.kind {
            ScenarioKind::Gate => RuleKind::Gate,
            ScenarioKind::Rejection => RuleKind::Rejection,
            ScenarioKind::Compensation => RuleKind::Compensation,
            _ if first == Some(EvidenceKind::Calculation) => RuleKind::Calculation,
            ScenarioKind::Success => RuleKind::Success,
            ScenarioKind::Case => RuleKind::Case,
        };
        Rule::new(kind, scenario.rule)
    }

    /// Reads the first word of a `rule` comment. Another revision of the miner may write another
    /// number of digits.
    pub fn parse(value: &str) -> Option<Rule> {
        use RuleKind::*;
        let number = u64::from_str_radix(value.split(' ').next()?, 16).ok()?;
        let kinds = [Success, Case, Gate, Rejection, Compensation, Calculation, Invariant];
        let kind = kinds.into_iter().find(|kind| *kind as u64 == number >> 44).unwrap_or(Other);
        let condition = (number >> 20) as u32 & 0xff_ffff;
        Some(Rule { kind, print: Fingerprint { condition, outcome: number as u32 & 0xf_ffff } })
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:x}{:06x}{:05x}", self.kind as u8, self.print.condition, self.print.outcome)
    }
}

/// Six hex digits that survive what a Markdown formatter does: wrapping, bullets, emphasis,
/// escapes.
pub fn digest(text: &str) -> String {
    let is_kept = |c: &char| !c.is_whitespace() && !"\\*_-+".contains(*c);
    let kept: String = text.chars().filter(is_kept).collect();
    blake3::hash(kept.as_bytes()).to_hex()[..6].to_owned()
}

/// `value w:DIGESTS`, which tells our words from a person's later.
pub fn with_digests(value: impl fmt::Display, texts: &[&str]) -> String {
    format!("{value} w:{}", texts.iter().map(|text| digest(text)).collect::<String>())
}

/// Undoes `with_digests`. The digests are empty if there are none.
pub fn split_digests(value: &str) -> (&str, &str) {
    let is_hex = |digits: &str| digits.bytes().all(|b| b.is_ascii_hexdigit());
    value.rsplit_once(" w:").filter(|(_, digits)| is_hex(digits)).unwrap_or((value, ""))
}
