//! Findings as JSON, and as GitHub workflow annotations.

use super::{from_git_root, level, message};
use crate::drift::Finding;
use serde::Serialize;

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
    let closing = closing.iter().map(|line| format!("{line}\n"));
    findings.iter().map(annotation).chain(closing).collect()
}
