//! Findings as a pull-request comment.

use super::{details, tally_by_kind, title};
use crate::drift::Finding;
use crate::words::code;

/// GitHub refuses a comment of more than 65,536 characters.
const MOST_BYTES: usize = 50_000;
/// The findings past these lines are folded, so that the comment fits a screen.
const MOST_OPEN_LINES: usize = 24;

pub fn markdown(heading: &str, findings: &[Finding], closing: &[String]) -> String {
    let mut lines = 0;
    let fits = |finding: &&Finding| {
        lines += 1 + details(finding).len();
        lines <= MOST_OPEN_LINES
    };
    let (open, folded) = findings.split_at(findings.iter().take_while(fits).count());
    let mut text = format!("### {heading}\n\n");
    if !open.is_empty() {
        text += &(bullets(open) + "\n");
    }
    if !folded.is_empty() {
        let (count, tally, list) = (folded.len(), tally_by_kind(folded), bullets(folded));
        text += &format!(
            "<details>\n<summary>{count} more: {tally}</summary>\n\n{list}\n</details>\n\n"
        );
    }
    text + &closing.join("\n\n") + "\n"
}

pub fn bullets(findings: &[Finding]) -> String {
    let mut text = String::new();
    for (shown, finding) in findings.iter().enumerate() {
        let place = code(&format!("{}:{}", finding.file, finding.line));
        let mut bullet = format!("- **{}**: {} ({place})\n", finding.kind.name(), title(finding));
        for (label, detail) in details(finding) {
            bullet += &format!("  - {label}: {detail}\n");
        }
        if text.len() + bullet.len() > MOST_BYTES {
            return text + &format!("- and {} more\n", findings.len() - shown);
        }
        text += &bullet;
    }
    text
}
