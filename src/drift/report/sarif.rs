//! Findings as SARIF 2.1.0, for code scanning.

use super::{from_git_root, level, message};
use crate::drift::{Finding, FindingKind};
use crate::model::Gap;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// `prefix` leads from the top of the git repository to the analysed folder.
pub fn sarif(findings: &[Finding], prefix: &str, gaps: &[Gap]) -> serde_json::Result<String> {
    let rule =
        |kind: FindingKind| json!({ "id": kind.name(), "shortDescription": text(kind.meaning()) });
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    let result = |finding: &Finding| {
        // Code scanning follows an alert by this, so it holds no line number.
        let identity = format!("{} {:?} {:?}", finding.subject.id, finding.scenario, finding.was);
        let hash = blake3::hash(identity.as_bytes()).to_hex()[..16].to_owned();
        let occurrence = seen.entry(hash.clone()).and_modify(|count| *count += 1).or_insert(1);
        json!({
            "ruleId": finding.kind.name(),
            "level": level(finding.severity),
            "message": text(&message(finding)),
            "locations": [location(prefix, &finding.file, finding.line)],
            "partialFingerprints": {
                "specmine/v1": hash,
                // The only key that GitHub reads.
                "primaryLocationLineHash": format!("{hash}:{occurrence}"),
            },
        })
    };
    let notification = |gap: &Gap| {
        let place = location(prefix, &gap.file, gap.line.unwrap_or(1));
        json!({ "level": "warning", "message": text(&gap.reason), "locations": [place] })
    };
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "specmine",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": FindingKind::ALL.map(rule),
            } },
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": Vec::from_iter(gaps.iter().map(notification)),
            }],
            "results": Vec::from_iter(findings.iter().map(result)),
        }],
    });
    crate::words::json(&log)
}

/// Even in plain text, `[a](b)` is a link (section 3.11.6) and `{0}` a placeholder (3.11.5).
fn text(plain: &str) -> Value {
    let mut text = plain.to_owned();
    if text.contains("](") {
        text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    }
    if text.split('{').skip(1).any(|after| after.starts_with(char::is_numeric)) {
        text = text.replace('{', "{{").replace('}', "}}");
    }
    json!({ "text": text })
}

fn location(prefix: &str, file: &str, line: u32) -> Value {
    let encoded = |b: u8| match b.is_ascii_alphanumeric() || b"/-._~".contains(&b) {
        true => char::from(b).to_string(),
        false => format!("%{b:02X}"),
    };
    let uri: String = from_git_root(prefix, file).bytes().map(encoded).collect();
    json!({ "physicalLocation": {
        "artifactLocation": { "uri": uri, "uriBaseId": "%SRCROOT%" },
        "region": { "startLine": line.max(1) },
    } })
}
