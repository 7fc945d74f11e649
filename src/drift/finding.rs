//! One difference between specs and code, which every output format renders.

use crate::config::{Severities, Severity};
use crate::spec::{SpecBlock, inert};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum FindingKind {
    Changed,
    Removed,
    Added,
    BrokenAnchor,
    Unreadable,
    Unexplained,
    Misworded,
    Moved,
    Stale,
}

/// Whom a change matters to, the most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Impact {
    AccessLoosened,
    BreaksClients,
    AccessTightened,
    Data,
}

impl Impact {
    pub fn name(self) -> &'static str {
        match self {
            Self::AccessLoosened => "access-loosened",
            Self::BreaksClients => "breaks-clients",
            Self::AccessTightened => "access-tightened",
            Self::Data => "data",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: FindingKind,
    pub severity: Severity,
    /// False where another revision of the miner wrote the spec: it then never fails a build.
    pub is_enforced: bool,
    /// Whether mining again settles it.
    pub is_mendable: bool,
    /// The first block that it affects; the spec itself if that is malformed.
    pub subject: Subject,
    pub others: Vec<Subject>,
    /// The scenario's name, if it is about one.
    pub scenario: Option<String>,
    /// In the code if it can be shown there, else in the spec.
    pub file: String,
    pub line: u32,
    /// False if `line` counts in an older revision of `file`.
    pub is_on_its_line: bool,
    /// Inline Markdown.
    pub was: Option<String>,
    pub now: Option<String>,
    /// Sorted.
    pub impact: Vec<Impact>,
    /// How many further rules of the block the same edit changes.
    pub more: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subject {
    pub capability: String,
    pub id: String,
    pub name: String,
    /// The id that a first mining would give it today, if it is still in the code.
    pub(super) id_now: Option<String>,
}

impl Subject {
    pub(super) fn of(spec: &super::Spec, block: &SpecBlock) -> Subject {
        let name = inert(&block.head.name);
        let id = block.id().map_or_else(|| name.clone(), inert);
        Subject { capability: spec.name.clone(), id, name, id_now: None }
    }
}

impl FindingKind {
    pub const ALL: [FindingKind; 9] = [
        Self::Changed,
        Self::Removed,
        Self::Added,
        Self::BrokenAnchor,
        Self::Unreadable,
        Self::Unexplained,
        Self::Misworded,
        Self::Moved,
        Self::Stale,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Changed => "changed",
            Self::Removed => "removed",
            Self::Added => "added",
            Self::BrokenAnchor => "broken-anchor",
            Self::Unreadable => "unreadable",
            Self::Unexplained => "unexplained",
            Self::Misworded => "misworded",
            Self::Moved => "moved",
            Self::Stale => "stale",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Changed => "A rule in the code differs from its spec",
            Self::Removed => "A rule in a spec is gone from the code",
            Self::Added => "The code has a new rule in a mined capability",
            Self::BrokenAnchor => "A spec names code that no longer exists",
            Self::Unreadable => "A spec, or the code behind it, cannot be read",
            Self::Unexplained => {
                "Code that decides a check or a write changed, and no rule tells how"
            }
            Self::Misworded => "Reworded text drops or contradicts a fact of its rule",
            Self::Moved => "The same behaviour now has another name or file",
            Self::Stale => "A spec's test is gone, or its code changed since it was verified",
        }
    }

    pub fn severity(self, severities: &Severities) -> Severity {
        match self {
            Self::Changed => severities.changed,
            Self::Removed => severities.removed,
            Self::Added => severities.added,
            Self::BrokenAnchor => severities.broken_anchor,
            Self::Unreadable => severities.unreadable,
            Self::Unexplained => severities.unexplained,
            Self::Misworded => severities.misworded,
            Self::Moved => severities.moved,
            Self::Stale => severities.stale,
        }
    }
}

impl Finding {
    pub(super) fn new(kind: FindingKind, subject: Subject, (file, line): (&str, u32)) -> Finding {
        Finding {
            kind,
            severity: Severity::Error,
            is_enforced: true,
            is_mendable: kind != FindingKind::Unreadable,
            is_on_its_line: true,
            subject,
            others: Vec::new(),
            scenario: None,
            file: file.to_owned(),
            line,
            was: None,
            now: None,
            impact: Vec::new(),
            more: 0,
        }
    }

    pub(super) fn saying(self, was: Option<String>, now: Option<String>) -> Finding {
        Finding { was, now, ..self }
    }

    pub(super) fn of(self, scenario: &str) -> Finding {
        let scenario = Some(inert(scenario)).filter(|name| *name != self.subject.name);
        Finding { scenario, ..self }
    }

    pub fn affected(&self) -> impl Iterator<Item = &Subject> {
        std::iter::once(&self.subject).chain(&self.others)
    }

    pub fn fails(&self, is_strict: bool) -> bool {
        self.is_enforced && (self.severity == Severity::Error || is_strict)
    }
}

/// Applies the severities, drops what is switched off, and puts what matters most first.
pub(super) fn settle(findings: &mut Vec<Finding>, severities: &Severities) {
    for finding in findings.iter_mut() {
        let mildest = if finding.is_enforced { Severity::Error } else { Severity::Warning };
        finding.severity = finding.kind.severity(severities).max(mildest);
    }
    findings.retain(|finding| finding.severity != Severity::Off);
    let rank = |it: &Finding| (it.severity, it.impact.is_empty(), it.impact.first().copied());
    findings.sort_by(|a, b| (rank(a), &a.file, a.line).cmp(&(rank(b), &b.file, b.line)));
}
