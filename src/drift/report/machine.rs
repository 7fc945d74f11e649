//! Findings as JSON, and as GitHub workflow annotations.

use super::{from_git_root, level, message};
use crate::drift::Finding;
use serde::Serialize;

/// GitHub shows this many errors of a step, and as many warnings, and drops the rest in silence.
const MOST_ANNOTATIONS: usize = 10;

#[derive(Serialize)]
pub struct Json<'a> {
    findings: Vec<JsonFinding<'a>>,
}

#[derive(Serialize)]
struct JsonFinding<'a> {
    kind: &'static str,
    severity: &'static str,
    capability: &'a str,
    id: &'a str,
    file: &'a str,
    line: u32,
    was: Option<&'a str>,
    now: Option<&'a str>,
    affects: Vec<&'a str>,
    impact: Vec<&'static str>,
}

impl<'a> Json<'a> {
    pub fn new(findings: &'a [Finding]) -> Self {
        let json = |finding: &'a Finding| JsonFinding {
            kind: finding.kind.name(),
            severity: level(finding.severity),
            capability: &finding.subject.capability,
            id: &finding.subject.id,
            file: &finding.file,
            line: finding.line,
            was: finding.was.as_deref(),
            now: finding.now.as_deref(),
            affects: finding.affected().map(|subject| subject.id.as_str()).collect(),
            impact: finding.impact.iter().map(|impact| impact.name()).collect(),
        };
        Json { findings: findings.iter().map(json).collect() }
    }
}

/// `prefix` leads from the top of the git repository to the analysed folder.
pub fn github(findings: &[Finding], prefix: &str, closing: &[String]) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let annotation = |finding: &Finding| {
        format!(
            "::{} file={},line={},title={}::{}\n",
            level(finding.severity),
            property(&from_git_root(prefix, &finding.file)),
            finding.line,
            property(&format!("specmine: {}", finding.kind.name())),
            data(&message(finding))
        )
    };
    let mut out = String::new();
    for name in ["error", "warning"] {
        let all: Vec<&Finding> = findings.iter().filter(|it| level(it.severity) == name).collect();
        let shown = if all.len() > MOST_ANNOTATIONS { MOST_ANNOTATIONS - 1 } else { all.len() };
        let (annotated, logged) = all.split_at(shown);
        out.extend(annotated.iter().copied().map(annotation));
        if !logged.is_empty() {
            out += &format!("::{name} title=specmine::{} more are in the log\n", logged.len());
        }
        for it in logged {
            let (file, said) = (from_git_root(prefix, &it.file), message(it));
            // The runner takes `##[` for a command anywhere in a line.
            out += &data(&format!("{name} at {file}:{}: {said}", it.line)).replace("##[", "## [");
            out.push('\n');
        }
    }
    out.extend(closing.iter().map(|line| format!("{line}\n")));
    out
}
