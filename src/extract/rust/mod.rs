//! The Rust front end.

mod attributes;
mod blocks;
mod declarations;
mod expressions;
mod macros;
mod patterns;
#[cfg(test)]
mod tests;
mod tokens;
mod types;

use super::builder::{BlockScopes, Builder, Syntax};
use super::flat::Flat;
use super::shapes::{faulty_lines, word_starts};
use std::ops::Range;

/// How often a macro inside a macro inside … is parsed again.
const MAX_REPARSES: u32 = 6;

struct Rust<'b, 'text> {
    b: &'b mut Builder<'text>,
    reparses_left: u32,
}

pub fn lower(root: Flat<'_>, builder: &mut Builder) {
    Rust { b: builder, reparses_left: MAX_REPARSES }.members(Some(root));
}

impl<'text> Rust<'_, 'text> {
    fn text(&self, node: Flat<'_>) -> &'text str {
        self.b.text_of(node)
    }
}

impl<'text> BlockScopes<'text> for Rust<'_, 'text> {
    fn builder(&mut self) -> &mut Builder<'text> {
        self.b
    }
}

/// Masks what the grammar lacks, on the lines that have an error.
pub fn repair(root: Syntax, text: &str, masked: &mut [u8]) -> bool {
    let before = masked.to_vec();
    for line in faulty_lines(root, text) {
        let mut write = |found: &str, mask: &str| {
            for at in word_starts(text, &line, found) {
                masked[at..at + mask.len()].copy_from_slice(mask.as_bytes());
            }
        };
        write("safe fn ", "    ");
        write("safe static ", "    ");
        write("str!", "_");
        write("try!", "_");
        write("raw.", "_");
        write("raw[", "_");
        write("raw)", "_");
        write("raw,", "_");
        write("raw;", "_");
        write("let (self", "let (_");
        write("~", " ");
        write(".. } =", "  ");
        for (at, _) in text[line.clone()].match_indices("::<-") {
            masked[line.start + at + "::<".len()] = b' ';
        }
        for at in word_starts(text, &line, "dyn '") {
            let bound = text[at..line.end].find('+').map_or(0, |plus| plus + 1);
            blank(masked, at + "dyn".len()..at + bound);
        }
        // In a long error, the attributes of sound items would be lost too.
        if text[line.clone()].lines().count() <= 3 {
            for at in word_starts(text, &line, "#[") {
                let length = text[at..line.end].find(']').map_or(0, |close| close + 1);
                blank(masked, at..at + length);
            }
        }
    }
    before != masked
}

fn blank(masked: &mut [u8], range: Range<usize>) {
    masked
        .get_mut(range)
        .into_iter()
        .flatten()
        .filter(|byte| **byte != b'\n')
        .for_each(|byte| *byte = b' ');
}
