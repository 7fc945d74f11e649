//! Findings for a terminal, each with the line of source that it is about.

use super::{details, level, marked, title};
use crate::analysis::Codebase;
use crate::config::Severity;
use crate::drift::Finding;
use crate::words::{printable, source_line};
use anstyle::{AnsiColor, Style};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

/// For `check`.
pub fn text(findings: &[Finding], codebase: &Codebase, closing: &[String]) -> String {
    let label = |f: &Finding| format!("{}[{}]", level(f.severity), f.kind.name());
    render(findings, codebase, closing, label)
}

/// For `diff`, where nothing is an error.
pub fn changes(findings: &[Finding], codebase: &Codebase, closing: &[String]) -> String {
    render(findings, codebase, closing, |finding| finding.kind.name().to_owned())
}

fn render(
    findings: &[Finding],
    codebase: &Codebase,
    closing: &[String],
    label: impl Fn(&Finding) -> String,
) -> String {
    let mut lines = Vec::new();
    for finding in findings {
        let is_error = finding.severity == Severity::Error;
        let colour = if is_error { AnsiColor::Red } else { AnsiColor::Yellow }.on_default().bold();
        lines.push(format!(
            "{colour}{}:{colour:#} {BOLD}{}{BOLD:#}",
            label(finding),
            title(finding)
        ));
        lines.push(format!("  {DIM}-->{DIM:#} {}:{}", printable(&finding.file), finding.line));
        let text = codebase.text(&finding.file).filter(|_| finding.is_on_its_line);
        let source =
            text.and_then(|text| text.lines().nth(finding.line.saturating_sub(1) as usize));
        lines.extend(source.map(|source| format!("   {DIM}|{DIM:#}  {}", source_line(source))));
        for (label, text) in details(finding) {
            lines.push(format!("  {DIM}{label}:{DIM:#} {text}"));
            if let Some(part) = marked(finding, label) {
                let indent = " ".repeat(4 + label.len() + text[..part.start].chars().count());
                let carets = "^".repeat(text[part].chars().count());
                lines.push(format!("{indent}{colour}{carets}{colour:#}"));
            }
        }
        lines.push(String::new());
    }
    lines.iter().chain(closing).flat_map(|line| [line, "\n"]).collect()
}
