//! Lines of source that are safe to show: inert, cut if long, and with secrets hidden.

use crate::model::EvidenceKind;
use crate::words::source_line;
use std::ops::RangeInclusive;

const LONGEST_STATEMENT: u32 = 6;
const CONDITION_WORDS: [&str; 6] = ["if", "elif", "else", "case", "catch", "except"];
const TAB_WIDTH: usize = 4;
const DEEPEST_INDENT: usize = 80;
/// A 4,096-bit key in PEM form has 52 lines.
const LONGEST_KEY: u32 = 60;

/// One file's lines, counted from 1.
pub struct Lines<'a>(Vec<&'a str>);

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Lines(text.lines().collect())
    }

    /// The cited line, with the condition that it stands under and what is indented below it.
    pub fn statement(&self, line: u32, kind: EvidenceKind) -> RangeInclusive<u32> {
        if kind == EvidenceKind::Entry {
            return line..=line;
        }
        let is_inside = |next: &u32| indent(self.raw(*next)) > indent(self.raw(line));
        let last = (line + 1..line + LONGEST_STATEMENT).take_while(is_inside).last();
        self.condition_above(line).unwrap_or(line)..=last.unwrap_or(line)
    }

    fn condition_above(&self, line: u32) -> Option<u32> {
        // A condition of several lines may end in a line of brackets at its own depth.
        let is_opener = |at: &u32| {
            let text = self.raw(*at);
            indent(text) < indent(self.raw(line))
                && !text.trim_start().starts_with([')', '{'])
                && !text.trim().is_empty()
        };
        let opener = (line.saturating_sub(LONGEST_STATEMENT)..line).rev().find(is_opener)?;
        let mut words = self.raw(opener).split(|c: char| !c.is_alphanumeric() && c != '_');
        words.any(|word| CONDITION_WORDS.contains(&word)).then_some(opener)
    }

    /// With its indentation, in spaces.
    pub fn shown(&self, line: u32) -> Option<String> {
        let raw = self.0.get((line as usize).checked_sub(1)?)?;
        let text = if self.continues_a_secret(line) { "[hidden]".into() } else { source_line(raw) };
        Some(" ".repeat(indent(raw).min(DEEPEST_INDENT)) + &text)
    }

    fn raw(&self, line: u32) -> &'a str {
        (line as usize).checked_sub(1).and_then(|at| self.0.get(at)).unwrap_or(&"")
    }

    /// Whether only the lines above show that this one is a secret.
    fn continues_a_secret(&self, line: u32) -> bool {
        let mut above = (line.saturating_sub(LONGEST_KEY)..line).rev().map(|at| self.raw(at));
        let key_mark = above.find(|text| text.contains("PRIVATE KEY-----"));
        key_mark.is_some_and(|text| !text.contains("-----END"))
    }
}

/// A blank line has none.
fn indent(line: &str) -> usize {
    let blanks = line.trim_end().chars().take_while(|c| matches!(c, ' ' | '\t'));
    blanks.map(|c| if c == '\t' { TAB_WIDTH } else { 1 }).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_is_a_condition_and_what_stands_under_it() {
        let lines = Lines::new("func f() {\n\tif a {\n\t\treturn no\n\t}\n}");
        assert_eq!(lines.statement(2, EvidenceKind::Guard), 2..=3);
        assert_eq!(lines.statement(3, EvidenceKind::Guard), 2..=3);
        assert_eq!(lines.statement(1, EvidenceKind::Entry), 1..=1);
        assert_eq!(lines.shown(3).as_deref(), Some("        return no"));
        assert_eq!((lines.shown(0), lines.shown(6)), (None, None));
    }

    #[test]
    fn a_secret_that_began_above_is_hidden() {
        let text = "k = `-----BEGIN PRIVATE KEY-----\nab/cd\n\
                    -----END PRIVATE KEY-----`\nf()";
        let shown = [2, 4].map(|line| Lines::new(text).shown(line).unwrap());
        assert_eq!(shown, ["[hidden]", "f()"]);
    }
}
