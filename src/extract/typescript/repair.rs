//! Masks the valid syntax that the TypeScript grammars misread.

use crate::extract::builder::Syntax;
use crate::extract::faults;
use std::ops::Range;

pub fn repair(root: Syntax<'_>, text: &str, masked: &mut [u8]) -> bool {
    let mut mask = Mask { text, masked, is_changed: false };
    mask.template_type_arguments(root);
    mask.import_types(root);
    let mut done = 0;
    for error in faults::errors(root) {
        let lines = lines_around(text, error.byte_range());
        mask.words(lines.start.max(done)..lines.end.max(done));
        done = done.max(lines.end);
    }
    mask.is_changed
}

/// The lines of `range`, and one more on either side: an error often shows a token late or early.
fn lines_around(text: &str, range: Range<usize>) -> Range<usize> {
    let is_break = |(_, byte): &(usize, &u8)| **byte == b'\n';
    let bytes = || text.as_bytes().iter().enumerate();
    let start = bytes().take(range.start).rev().filter(is_break).nth(1);
    let end = bytes().skip(range.end).filter(is_break).nth(1);
    start.map_or(0, |(at, _)| at)..end.map_or(text.len(), |(at, _)| at)
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

struct Mask<'a> {
    text: &'a str,
    masked: &'a mut [u8],
    is_changed: bool,
}

impl Mask<'_> {
    fn fill(&mut self, range: Range<usize>, with: u8) {
        for byte in self.masked[range].iter_mut().filter(|byte| **byte != b'\n') {
            self.is_changed |= std::mem::replace(byte, with) != with;
        }
    }

    /// ``tag<T>`…` `` is read as two comparisons, often with no error.
    fn template_type_arguments(&mut self, root: Syntax<'_>) {
        const LONGEST: usize = 2_000;
        let text = self.text;
        for (tick, _) in text.match_indices('`').filter(|(at, _)| text[..*at].ends_with('>')) {
            let mut depth = 0;
            let opens = |at: &usize| {
                match text.as_bytes()[*at] {
                    b'>' if !text[..*at].ends_with('=') => depth += 1,
                    b'<' => depth -= 1,
                    _ => {}
                }
                depth == 0
            };
            if let Some(open) = (0..tick).rev().take(LONGEST).find(opens)
                && text[..open].ends_with(|c| is_word(c) || c == ')')
                && is_token(root, open, "<")
                && is_token(root, tick, "`")
            {
                self.fill(open..tick, b' ');
            }
        }
    }

    /// `import('m')` in a type is read as a call, and the call around it as comparisons.
    fn import_types(&mut self, root: Syntax<'_>) {
        let text = self.text;
        for (open, _) in text.match_indices('(').filter(|(at, _)| text[..*at].ends_with("import")) {
            let start = open - "import".len();
            let Some(close) = text[open..].find([')', '\n']).map(|length| open + length + 1) else {
                break;
            };
            let (before, after) = (text[..start].trim_end(), &text[close..]);
            let is_member =
                after.strip_prefix('.').is_some_and(|name| name.starts_with(char::is_uppercase));
            let is_argument = before.trim_end_matches("typeof").ends_with('<');
            if (is_argument || (is_member && root.has_error())) && is_token(root, start, "import") {
                self.fill(start..close, b'_');
            }
        }
    }

    fn words(&mut self, range: Range<usize>) {
        let text = self.text;
        let mut at = range.start;
        while let Some(c) = text[at..].chars().next().filter(|_| at < range.end) {
            let length = text[at..].find(|c| !is_word(c)).unwrap_or(text.len() - at);
            match c {
                '\0' => self.fill(at..at + 1, b' '),
                '<' if text[..at].ends_with([' ', '\t']) && starts_generic_signature(text, at) => {
                    self.fill(at - 1..at, b';');
                }
                _ if length > 0 => self.word(at..at + length),
                _ => {}
            }
            at += length.max(c.len_utf8());
        }
    }

    fn word(&mut self, word: Range<usize>) {
        let (before, after) =
            (self.text[..word.start].trim_end(), self.text[word.end..].trim_start());
        let before_name = after.starts_with(|c| is_word(c) || c == '#');
        let is_variance = before.ends_with(['<', ',']) || before.ends_with("in");
        match &self.text[word.clone()] {
            "type" | "defer" if after.starts_with('*') => self.fill(word, b' '),
            "in" | "out" if before_name && is_variance => self.fill(word, b' '),
            "accessor" | "override" if before_name => self.fill(word, b' '),
            "with" | "assert" if before.ends_with(['"', '\'']) && after.starts_with('{') => {
                let end = self.text[word.end..].find('}').map_or(word.end, |at| word.end + at + 1);
                self.fill(word.start..end, b' ');
            }
            "await" if after.starts_with("using ") => self.fill(word, b' '),
            "using" if before_name => {
                self.is_changed |= &self.masked[word.clone()] != b"const";
                self.masked[word].copy_from_slice(b"const");
            }
            "using" | "unique" | "abstract" | "accessor" if !before_name => self.rename(word),
            name if is_read_as_operator(name) && starts_line(self.text, word.start) => {
                self.rename(word)
            }
            _ => {}
        }
    }

    fn rename(&mut self, word: Range<usize>) {
        self.fill(word.start..word.start + 1, b'_');
    }
}

/// Whether a token of `kind` is at `offset`, and not a string or a comment.
fn is_token(root: Syntax<'_>, offset: usize, kind: &str) -> bool {
    root.descendant_for_byte_range(offset, offset + 1).is_some_and(|token| token.kind() == kind)
}

/// `in_progress` at the start of a line is taken to go on with the line before.
fn is_read_as_operator(word: &str) -> bool {
    let rest = word.strip_prefix("instanceof").or(word.strip_prefix("in"));
    rest.is_some_and(|rest| rest.starts_with(|c: char| !c.is_alphabetic()))
}

fn starts_line(text: &str, offset: usize) -> bool {
    text[..offset].trim_end_matches([' ', '\t']).ends_with('\n')
}

/// `<T>(…)` at the start of a line, after a member that has no semicolon.
fn starts_generic_signature(text: &str, offset: usize) -> bool {
    let follows_type = text[..offset].trim_end().ends_with(|c| is_word(c) || ">])".contains(c));
    starts_line(text, offset)
        && follows_type
        && text[offset..].lines().next().is_some_and(|line| line.contains(">("))
}
