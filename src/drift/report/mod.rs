//! Findings in each output format. `closing` is the lines that sum them up, in inline Markdown.

mod machine;
mod markdown;
mod sarif;
mod text;

pub use machine::{Json, github};
pub use markdown::{bullets, markdown};
pub use sarif::sarif;
pub use text::{changes, text};

use super::{Finding, FindingKind};
use crate::config::Severity;
use crate::words::{counted, list};
use std::ops::Range;

/// More operations than this are counted, not named.
const MOST_NAMED: usize = 5;
/// A longer name only repeats the condition, which the details give.
const LONGEST_SCENARIO: usize = 80;

/// "2 errors and 1 warning".
pub fn tally(findings: &[Finding]) -> String {
    let part = |severity| {
        let count = findings.iter().filter(|finding| finding.severity == severity).count();
        let ending = if count == 1 { "" } else { "s" };
        (count > 0).then(|| format!("{count} {}{ending}", level(severity)))
    };
    let parts: Vec<String> =
        [Severity::Error, Severity::Warning].into_iter().filter_map(part).collect();
    list(&parts, "and")
}

/// "2 changed and 1 moved".
pub fn tally_by_kind(findings: &[Finding]) -> String {
    let part = |kind: FindingKind| {
        let count = findings.iter().filter(|finding| finding.kind == kind).count();
        (count > 0).then(|| format!("{count} {}", kind.name()))
    };
    list(&FindingKind::ALL.into_iter().filter_map(part).collect::<Vec<_>>(), "and")
}

fn level(severity: Severity) -> &'static str {
    if severity == Severity::Error { "error" } else { "warning" }
}

/// "Renew loan: Too many renewals".
fn title(finding: &Finding) -> String {
    let name = &finding.subject.name;
    let scenario = finding.scenario.as_ref().filter(|scenario| scenario.len() <= LONGEST_SCENARIO);
    scenario.map_or(name.clone(), |scenario| format!("{name}: {scenario}"))
}

/// Each with its label.
fn details(finding: &Finding) -> Vec<(&'static str, String)> {
    let mut others: Vec<String> =
        finding.others.iter().take(MOST_NAMED).map(|other| other.name.clone()).collect();
    if finding.others.len() > MOST_NAMED {
        others.push(format!("{} more", finding.others.len() - MOST_NAMED));
    }
    let now = if finding.kind == FindingKind::Unreadable { "cause" } else { "now" };
    let others = (!others.is_empty()).then(|| list(&others, "and"));
    let impact = Vec::from_iter(finding.impact.iter().map(|impact| impact.name())).join(", ");
    let more = || format!("{} in the same way", counted(finding.more, "more rule"));
    let all = [
        ("impact", Some(impact).filter(|it| !it.is_empty())),
        ("was", finding.was.clone()),
        (now, finding.now.clone()),
        ("also changes", (finding.more > 0).then(more)),
        ("also affects", others),
    ];
    all.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
}

/// The part of a detail that differs from its counterpart, if they have much in common.
fn marked(finding: &Finding, label: &str) -> Option<Range<usize>> {
    let (was, now) = finding.was.as_deref().zip(finding.now.as_deref())?;
    let [lost, gained] = super::contrast::differing(was, now);
    let is_alike = lost.len() < was.len() && gained.len() < now.len();
    let own = match label {
        "was" => lost,
        "now" => gained,
        _ => return None,
    };
    Some(own).filter(|it| is_alike && !it.is_empty())
}

/// The title, then a line for each detail.
fn message(finding: &Finding) -> String {
    let details = details(finding).into_iter().map(|(label, text)| format!("\n{label}: {text}"));
    std::iter::once(title(finding)).chain(details).collect()
}

/// A spec that `--specs` put outside the analysed folder keeps the path that it was given by.
fn from_git_root(prefix: &str, file: &str) -> String {
    if file.starts_with('/') { file.to_owned() } else { format!("{prefix}{file}") }
}
