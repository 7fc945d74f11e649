//! Makes text from the repository inert: it can open no markup, hide nothing and leak no secret.

const LONGEST_QUOTE: usize = 120;
const HIDDEN: &str = "[hidden]";
/// Nothing shorter is taken for a key or a token.
const SHORTEST_TOKEN: usize = 16;

const SECRET_PREFIXES: &[&str] = &[
    "AKIA",
    "ASIA",
    "AIza",
    "eyJ",
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "github_pat_",
    "glpat-",
    "npm_",
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "whsec_",
    "xoxb-",
    "xoxp-",
    "SG.",
    "hf_",
];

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
    let text = serde_json::to_string_pretty(value)? + "\n";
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

/// A line of source for a terminal, cut if long. Beside the name of a secret, a string of one word
/// is hidden.
pub fn source_line(line: &str) -> String {
    let line: String = line.trim().chars().take(2 * LONGEST_QUOTE).collect();
    let is_near_secret = line.split(|c: char| !c.is_alphanumeric() && c != '_').any(names_a_secret);
    let mut shown = String::new();
    for (at, piece) in line.split_inclusive(['"', '\'', '`']).enumerate() {
        let inside = piece.trim_end_matches(['"', '\'', '`']);
        let is_hidden = is_near_secret
            && at % 2 == 1
            && inside.starts_with(|c| c != '/')
            && !inside.contains(' ');
        shown.extend(if is_hidden { [HIDDEN, &piece[inside.len()..]] } else { [piece, ""] });
    }
    printable(&shown)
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

/// Whether a value under this name should never be shown.
pub fn names_a_secret(identifier: &str) -> bool {
    let words = super::split(identifier);
    let is_secret = |word: &str| {
        matches!(
            word,
            "password"
                | "passwd"
                | "pwd"
                | "pass"
                | "passphrase"
                | "secret"
                | "token"
                | "apikey"
                | "authorization"
                | "credentials"
                | "salt"
        )
    };
    match words.as_slice() {
        [.., kind, key] if key == "key" => {
            is_secret(kind)
                || matches!(
                    kind.as_str(),
                    "api" | "private" | "access" | "signing" | "master" | "admin"
                )
        }
        [.., last] => is_secret(last),
        [] => false,
    }
}

fn without_secrets(text: &str) -> String {
    if text.len() < SHORTEST_TOKEN && !text.contains('@') {
        return text.to_owned();
    }
    if text.contains("PRIVATE KEY-----") {
        return HIDDEN.to_owned();
    }
    let is_token_char =
        |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '+' | '=' | '.');
    let mut out = String::with_capacity(text.len());
    for piece in text.split_inclusive(|c| !is_token_char(c)) {
        let token = piece.trim_end_matches(|c| !is_token_char(c));
        let rest = &piece[token.len()..];
        let is_url_password = rest == "@" && out.ends_with(':') && out.contains("://");
        out.push_str(if is_url_password || looks_secret(token) { HIDDEN } else { token });
        out.push_str(rest);
    }
    out
}

fn looks_secret(token: &str) -> bool {
    let token = token
        .split_once('=')
        .map_or(token, |(key, value)| if value.len() > key.len() { value } else { key });
    if token.len() < SHORTEST_TOKEN {
        return false;
    }
    // Words keep their letters together; random text keeps changing between letters and digits.
    let switches = token
        .as_bytes()
        .windows(2)
        .filter(|pair| {
            pair[0].is_ascii_digit() != pair[1].is_ascii_digit() && !pair.contains(&b'.')
        })
        .count();
    let has_capital_or_digit = token.bytes().any(|b| b.is_ascii_digit() || b.is_ascii_uppercase());
    SECRET_PREFIXES.iter().any(|prefix| token.starts_with(prefix)) && has_capital_or_digit
        || token.len() >= 20 && switches >= 6 && switches * 6 >= token.len()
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
