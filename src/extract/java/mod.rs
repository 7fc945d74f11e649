//! The Java front end.

mod declarations;
mod expressions;
mod statements;
mod switches;
#[cfg(test)]
mod tests;
mod types;

use super::builder::{BlockScopes, Builder, Syntax};
use super::flat::Flat;
use super::shapes::{faulty_lines, word_starts};
use std::ops::Range;

const PATTERN_LINES: usize = 4;

struct Java<'b, 'text> {
    b: &'b mut Builder<'text>,
}

pub fn lower(root: Flat<'_>, builder: &mut Builder) {
    Java { b: builder }.file(root);
}

impl<'text> Java<'_, 'text> {
    fn text(&self, node: Flat<'_>) -> &'text str {
        self.b.text_of(node)
    }

    /// Empty for `_` and for a name that is missing.
    fn name_in(&self, node: Flat<'_>) -> &'text str {
        node.field("name").map(|name| self.text(name)).filter(|name| *name != "_").unwrap_or("")
    }
}

impl<'text> BlockScopes<'text> for Java<'_, 'text> {
    fn builder(&mut self) -> &mut Builder<'text> {
        self.b
    }
}

/// Masks the newer syntax that the grammar lacks, on the lines that have an error.
pub fn repair(root: Syntax, text: &str, masked: &mut [u8]) -> bool {
    let before = masked.to_vec();
    // The lexer takes a NUL in a literal for the end of the file.
    masked.iter_mut().filter(|byte| **byte == 0).for_each(|byte| *byte = b'_');
    for line in faulty_lines(root, text) {
        // A pattern's components may be on the lines after its name.
        let start =
            text[..line.start].rmatch_indices('\n').nth(PATTERN_LINES).map_or(0, |(at, _)| at);
        let wider = start..line.end;
        for at in word_starts(text, &wider, "case ").chain(word_starts(text, &wider, "instanceof "))
        {
            mask_pattern(text, at..line.end, masked);
        }
        for at in word_starts(text, &line, "import module ") {
            masked[at + "import ".len()..][.."module".len()].fill(b' ');
        }
        for at in word_starts(text, &line, "super(").chain(word_starts(text, &line, "this(")) {
            masked[at] = b'_';
        }
        for (at, _) in text[line.clone()].match_indices("...") {
            mask_annotation_before(text, line.start + at, masked);
        }
    }
    before != masked
}

/// `case final T t`, `case A _, B _` and `E.B(int x)`.
fn mask_pattern(text: &str, mut range: Range<usize>, masked: &mut [u8]) {
    let ends = ["->", ":", "&&", "||", "?", "{", " when "].map(|end| text[range.clone()].find(end));
    range.end = ends.into_iter().flatten().min().map_or(range.end, |at| range.start + at);
    for at in word_starts(text, &range, "final ") {
        masked[at..at + "final".len()].fill(b' ');
    }
    let pattern = &text[range.clone()];
    if pattern.contains('(') {
        for (at, _) in pattern.match_indices('.') {
            let after = pattern[at..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '.');
            if after.starts_with('(') {
                masked[range.start + at] = b'_';
            }
        }
    } else if let Some(last) = pattern.rfind(" _,").filter(|_| pattern.starts_with("case ")) {
        let earlier = &mut masked[range.start + "case".len()..range.start + last + " _,".len()];
        earlier.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
}

/// `T @Nullable ... rest`.
fn mask_annotation_before(text: &str, dots: usize, masked: &mut [u8]) {
    let before = text[..dots].trim_end_matches(' ');
    let start = before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '.');
    if start.ends_with('@') {
        masked[start.len() - 1..before.len()].fill(b' ');
    }
}
