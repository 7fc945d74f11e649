//! Makes text from the repository inert: it can open no markup, hide nothing and leak no secret.

use super::secret::{HIDDEN, without_named_secrets, without_secrets};
use regex::Regex;
use std::sync::LazyLock;

const LONGEST_QUOTE: usize = 120;
const MASK_IN_JSON: &str = r"\u001a";
/// A run of masks, after any escaped backslashes.
static MASKS_IN_JSON: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"([^\\](?:\\\\)*)(?:\\u001a)+").expect("the pattern is valid"));

/// One line with secrets hidden, and control, invisible and direction-changing characters
/// written as escapes. Safe for a terminal, and inside a code span.
pub fn printable(text: &str) -> String {
    let text = without_secrets(text);
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text;
    }
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' | '\t' | '\r' => out.push(' '),
            _ if is_invisible(c) => out.extend(c.escape_unicode()),
            _ => out.push(c),
        }
    }
    out
}

/// Indented JSON that is safe for a terminal: invisible characters are written as JSON's own
/// escapes, so a parser reads the same values.
pub fn json(value: &impl serde::Serialize) -> serde_json::Result<String> {
    let mut text = serde_json::to_string_pretty(value)? + "\n";
    if text.contains(MASK_IN_JSON) {
        text = MASKS_IN_JSON.replace_all(&text, format!("${{1}}{HIDDEN}")).into_owned();
    }
    if text.is_ascii() {
        return Ok(text);
    }
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_ascii() || !is_invisible(c) {
            out.push(c);
        } else {
            out.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        }
    }
    Ok(out)
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}'
            | '\u{fff9}'..='\u{fffb}' | '\u{e0000}'..='\u{e01ef}')
}

/// A Markdown code span, cut if long. Comment marks are broken up even here, because OpenSpec
/// and other line-based readers do not know about code spans.
pub fn code(text: &str) -> String {
    let mut shown = printable(text).split_whitespace().collect::<Vec<_>>().join(" ");
    if shown.contains(['`', '-']) {
        shown = shown.replace('`', "'").replace("<!--", "<! --").replace("-->", "-- >");
    }
    if let Some((cut, _)) = shown.char_indices().nth(LONGEST_QUOTE) {
        shown.replace_range(cut.., "…");
    }
    if shown.is_empty() {
        format!("`\"{}\"`", if text.is_empty() { "" } else { " " })
    } else {
        format!("`{shown}`")
    }
}

/// Text that Mermaid shows as it is, in a label of any kind.
pub fn mermaid_text(text: &str) -> String {
    let escaped = |c: char| match c.is_alphanumeric() || "._/-@ ".contains(c) {
        true => c.to_string(),
        false => format!("#{};", c as u32),
    };
    printable(text).chars().map(escaped).collect()
}

/// One word of a shell command that we suggest.
pub fn shell_word(text: &str) -> String {
    let text = text.replace(char::is_control, "?");
    let is_bare = text.chars().all(|c| c.is_alphanumeric() || "/._-+".contains(c));
    if is_bare { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}

/// A line of source for a terminal, cut if long.
pub fn source_line(line: &str) -> String {
    printable(&without_named_secrets(line.trim())).chars().take(2 * LONGEST_QUOTE).collect()
}

/// Whether a message is a short, plain phrase that may stand outside a code span.
pub fn is_plain_phrase(text: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || " ,'-".contains(c);
    (2..=12).contains(&text.split(' ').count())
        && text.len() <= 80
        && text.starts_with(char::is_alphabetic)
        && text.chars().all(is_plain)
        && !text.contains("--")
        && without_secrets(text) == text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hostile_text_stays_inside_its_span() {
        assert_eq!(code("a`b\n--> \u{202e}c"), "`a'b -- > \\u{202e}c`");
        assert!(!is_plain_phrase("see [here](x) now"));
    }

    #[test]
    fn secrets_are_hidden_and_names_are_not() {
        assert_eq!(printable("postgres://app:hunter2@db/x"), "postgres://app:[hidden]@db/x");
        assert_eq!(printable("key 9f8a7b6c5d4e3f2a1b0c9d8e"), "key [hidden]");
        assert_eq!(printable("OAuth2AuthorizationCodeV2"), "OAuth2AuthorizationCodeV2");
        assert_eq!(printable("charts-4.10.2.slim.js"), "charts-4.10.2.slim.js");
    }
}
