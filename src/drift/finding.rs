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
    Moved,
    Stale,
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
    pub const ALL: [FindingKind; 7] = [
        Self::Changed,
        Self::Removed,
        Self::Added,
        Self::BrokenAnchor,
        Self::Unreadable,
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

/// Applies the severities, drops what is switched off, and puts errors first.
pub(super) fn settle(findings: &mut Vec<Finding>, severities: &Severities) {
    for finding in findings.iter_mut() {
        let mildest = if finding.is_enforced { Severity::Error } else { Severity::Warning };
        finding.severity = finding.kind.severity(severities).max(mildest);
    }
    findings.retain(|finding| finding.severity != Severity::Off);
    findings.sort_by(|a, b| (a.severity, &a.file, a.line).cmp(&(b.severity, &b.file, b.line)));
}

/// A rule's text taken apart: its WHEN, and its THEN and each AND. Other prose is one outcome.
pub(super) struct Wording {
    when: Option<String>,
    outcomes: Vec<String>,
}

impl Wording {
    pub fn new(body: &str) -> Wording {
        let mut steps: Vec<String> = Vec::new();
        for line in body.lines() {
            let bullet = line.strip_prefix(['-', '*', '+']).filter(|rest| rest.starts_with(' '));
            match (bullet, steps.last_mut()) {
                (None, Some(step)) => *step += &format!(" {}", line.trim()),
                _ => steps.push(bullet.unwrap_or(line).trim().to_owned()),
            }
        }
        let mut wording = Wording { when: None, outcomes: Vec::new() };
        for step in &steps {
            let (first, rest) = step.split_once(' ').unwrap_or((step, ""));
            match first.trim_matches(['*', '_']) {
                "WHEN" if wording.when.is_none() => wording.when = Some(inert(rest)),
                "THEN" | "AND" => wording.outcomes.push(inert(rest)),
                _ => wording.outcomes.push(inert(step)),
            }
        }
        wording
    }

    pub fn sentence(&self) -> String {
        let outcomes = self.outcomes.join(" and ");
        self.when.as_ref().map_or(outcomes.clone(), |when| format!("when {when}, {outcomes}"))
    }

    /// Both in words, without what they have in common.
    pub fn contrast(&self, new: &Wording) -> (String, String) {
        let only_in = |a: &Wording, b: &Wording| {
            let own = a.outcomes.iter().filter(|outcome| !b.outcomes.contains(outcome));
            own.cloned().collect::<Vec<_>>().join(" and ")
        };
        let (lost, gained) = (only_in(self, new), only_in(new, self));
        match (self.when == new.when, lost.is_empty(), gained.is_empty()) {
            (true, true, true) => {
                let now = "the same in words, but a detail of the condition or outcome differs";
                (self.sentence(), now.to_owned())
            }
            (true, true, false) => (self.outcomes.join(" and "), format!("also, {gained}")),
            (true, false, true) => (lost, "this no longer happens".to_owned()),
            (true, false, false) => (lost, gained),
            (false, true, true) => {
                let when = |w: &Wording| format!("when {}", w.when.as_deref().unwrap_or("it runs"));
                (when(self), when(new))
            }
            (false, ..) => (self.sentence(), new.sentence()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Wording;

    fn contrast(was: &str, now: &str) -> (String, String) {
        Wording::new(was).contrast(&Wording::new(now))
    }

    #[test]
    fn only_what_differs_is_said() {
        let was = "* __WHEN__ it is\n  at least 3\n* **THEN** it is saved\n* **AND** mail is sent";
        let limit = "- **WHEN** it is at least 5\n- **THEN** it is saved\n- **AND** mail is sent";
        let effect = "- **WHEN** it is at least 3\n- **THEN** it is saved";
        let limits = ("when it is at least 3".into(), "when it is at least 5".into());
        assert_eq!(contrast(was, limit), limits);
        assert_eq!(contrast(was, effect), ("mail is sent".into(), "this no longer happens".into()));
    }
}
