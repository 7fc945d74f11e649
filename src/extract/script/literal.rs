//! The values of number and string literals.

use crate::extract::shapes;
use crate::ir::Name;
use std::borrow::Cow;

/// In decimal, without separators or the `n` of a big integer.
pub fn decimal(literal: &str) -> Name {
    shapes::decimal(literal.trim_end_matches(['n', 'l', 'L']), false)
}

/// Resolves backslash escapes. Python keeps the backslash of one that it does not know.
pub fn unescape(text: &str, keeps_unknown: bool) -> Cow<'_, str> {
    if !text.contains('\\') {
        return Cow::Borrowed(text);
    }
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        out.push_str(before);
        let mut chars = after.chars();
        let letter = chars.next().unwrap_or('\\');
        rest = chars.as_str();
        match letter {
            'n' => out.push('\n'),
            't' => out.push('\t'),
            'r' => out.push('\r'),
            'b' => out.push('\u{8}'),
            'f' => out.push('\u{c}'),
            'v' => out.push('\u{b}'),
            '0' => out.push('\0'),
            '\n' => {}
            '\\' | '\'' | '"' => out.push(letter),
            _ => match code_point(letter, rest) {
                Some((c, length)) => {
                    out.push(c);
                    rest = &rest[length..];
                }
                None => out.extend(keeps_unknown.then_some('\\').into_iter().chain([letter])),
            },
        }
    }
    Cow::Owned(out + rest)
}

/// The character that `\x`, `\u` or `\U` stands for, and how much of `rest` spells it.
fn code_point(letter: char, rest: &str) -> Option<(char, usize)> {
    let (digits, length) = match (letter, rest.strip_prefix('{')) {
        ('u', Some(braced)) => braced.split_once('}').map(|(code, _)| (code, code.len() + 2))?,
        ('x', _) => (rest.get(..2)?, 2),
        ('u', _) => (rest.get(..4)?, 4),
        ('U', _) => (rest.get(..8)?, 8),
        _ => return None,
    };
    let code = u32::from_str_radix(digits, 16).ok()?;
    Some((char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER), length))
}
