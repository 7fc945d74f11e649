//! Findings as a pull-request comment.

use super::{details, title};
use crate::drift::Finding;
use crate::words::code;

/// GitHub refuses a comment of more than 65,536 characters.
const MOST_BYTES: usize = 60_000;

pub fn markdown(heading: &str, findings: &[Finding], closing: &[String]) -> String {
    let list = if findings.is_empty() { String::new() } else { bullets(findings) + "\n" };
    format!("### {heading}\n\n{list}{}\n", closing.join("\n\n"))
}

pub fn bullets(findings: &[Finding]) -> String {
    let mut text = String::new();
    for (shown, finding) in findings.iter().enumerate() {
        let place = code(&format!("{}:{}", finding.file, finding.line));
        let mut bullet = format!("- **{}**: {} ({place})\n", finding.kind.name(), title(finding));
        bullet
            .extend(details(finding).iter().map(|(label, text)| format!("  - {label}: {text}\n")));
        if text.len() + bullet.len() > MOST_BYTES {
            return text + &format!("- and {} more\n", findings.len() - shown);
        }
        text += &bullet;
    }
    text
}
