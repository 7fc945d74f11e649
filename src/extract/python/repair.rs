//! Masks the valid syntax that the Python grammar misreads.

use crate::extract::builder::Syntax;
use std::ops::Range;

/// The errors that these faults cause can lie far from them, so the whole file is scanned.
pub fn repair(_root: Syntax<'_>, text: &str, masked: &mut [u8]) -> bool {
    let bytes = text.as_bytes();
    let mut blanks: Vec<Range<usize>> = Vec::new();
    let mut brackets = Brackets::default();
    let (mut at, mut statement) = (0, 0);
    while let Some(byte) = bytes.get(at) {
        let mut next = at + 1;
        match byte {
            b'"' | b'\'' => next = string_end(bytes, at),
            b'\\' => next += 1,
            b'#' => {
                next = text[at..].find('\n').map_or(text.len(), |length| at + length);
                blanks.push(at..next);
            }
            b'(' | b'[' | b'{' => {
                brackets.open(*byte == b'[' && starts_type_parameters(&text[statement..at]))
            }
            b')' | b']' | b'}' => brackets.close(at, &mut blanks),
            b'=' if brackets.is_in_type_parameters() => brackets.default = Some(at),
            b',' if brackets.is_in_type_parameters() => {
                blanks.extend(brackets.default.take().map(|from| from..at))
            }
            b'\n' if brackets.depth == 0 => statement = next,
            b'\n' if indent(&bytes[next..]) < indent(&bytes[statement..]) => {
                brackets.dedents.push(at)
            }
            _ => {}
        }
        at = next;
    }
    let mut is_changed = false;
    for at in blanks.into_iter().flatten() {
        is_changed |= std::mem::replace(&mut masked[at], b' ') != b' ';
    }
    is_changed
}

#[derive(Default)]
struct Brackets {
    depth: usize,
    are_type_parameters: bool,
    /// Where the default of the current type parameter starts.
    default: Option<usize>,
    /// The breaks before lines that are indented less than their statement.
    dedents: Vec<usize>,
}

impl Brackets {
    fn open(&mut self, are_type_parameters: bool) {
        if self.depth == 0 {
            self.are_type_parameters = are_type_parameters;
        }
        self.depth += 1;
    }

    /// Lines are joined only now: a bracket that never closes is a real error.
    fn close(&mut self, at: usize, blanks: &mut Vec<Range<usize>>) {
        self.depth = self.depth.saturating_sub(1);
        if self.depth == 0 {
            blanks.extend(self.default.take().map(|from| from..at));
            blanks.extend(self.dedents.drain(..).map(|at| at..at + 1));
        }
    }

    fn is_in_type_parameters(&self) -> bool {
        self.depth == 1 && self.are_type_parameters
    }
}

/// Whether `head`, a statement up to a `[`, is `class A`, `def f` or `type A`.
fn starts_type_parameters(head: &str) -> bool {
    let mut words = head.split_whitespace().skip_while(|word| *word == "async");
    matches!(words.next(), Some("class" | "def" | "type")) && words.take(2).count() == 1
}

fn indent(line: &[u8]) -> usize {
    line.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// The offset after the string that starts at `start`.
fn string_end(bytes: &[u8], start: usize) -> usize {
    let triple = [bytes[start]; 3];
    let quote = if bytes[start..].starts_with(&triple) { &triple[..] } else { &triple[..1] };
    let mut at = start + quote.len();
    while at < bytes.len() && (quote.len() == 3 || bytes[at] != b'\n') {
        if bytes[at..].starts_with(quote) {
            return at + quote.len();
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at
}
