//! What counts as a secret. Those that code uses as one are masked once, when it is read; the form
//! of a text is a second line of defence.

/// Stands in for each byte of a secret, in facts and in source text. A run of it is printed as
/// `[hidden]`.
pub const MASK: char = '\u{1a}';
pub(super) const HIDDEN: &str = "[hidden]";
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
                | "pin"
                | "passcode"
                | "otp"
        )
    };
    match words.as_slice() {
        [.., kind, key] if key == "key" => {
            is_secret(kind)
                || matches!(
                    kind.as_str(),
                    "api"
                        | "encryption"
                        | "hmac"
                        | "jwt"
                        | "private"
                        | "access"
                        | "signing"
                        | "master"
                        | "admin"
                )
        }
        [.., last] => is_secret(last),
        [] => false,
    }
}

/// Whether a text that is kept under the name of a secret is its value: not a message or a path,
/// nor the name of a header, field or variable that holds it.
pub fn is_value_of_secret(name: &str, text: &str) -> bool {
    let spells_the_name = || {
        let (own, words) = (super::split(name), super::split(text));
        let is_variable = text.contains('_') && !text.contains(char::is_lowercase);
        is_variable || words.iter().all(|word| word == "x" || own.contains(word))
    };
    let credential = ["Bearer ", "Basic "].iter().find_map(|scheme| text.strip_prefix(scheme));
    could_be_secret(text)
        && !credential.unwrap_or(text).contains([' ', '|'])
        && !text.starts_with(['/', '$', '{', '.', '<'])
        && !text.contains("://")
        && names_a_secret(name)
        && !spells_the_name()
}

/// Not a mark, a scheme or the name of a type, which secrets are compared with too.
pub fn could_be_secret(text: &str) -> bool {
    let plain =
        ["undefined", "null", "none", "true", "false", "string", "bearer", "basic", "token"];
    text.chars().filter(|c| c.is_alphanumeric()).count() >= 4
        && !plain.iter().any(|word| word.eq_ignore_ascii_case(text.trim()))
}

/// Hides the value in `password = "…"` where no parser has looked: in comments, and in documents.
pub(super) fn without_named_secrets(line: &str) -> String {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let (mut shown, mut name) = (String::new(), "");
    for piece in line.split_inclusive(['"', '\'', '`']) {
        let inside = piece.trim_end_matches(['"', '\'', '`']);
        let is_hidden = inside.len() < piece.len() && is_value_of_secret(name, inside);
        shown.extend(if is_hidden { [HIDDEN, &piece[inside.len()..]] } else { [piece, ""] });
        let before = inside.trim_end().strip_suffix(['=', ':']).unwrap_or_default().trim_end();
        name = before.rsplit(|c| !is_name(c)).next().unwrap_or_default();
    }
    shown
}

/// Hides what was masked, and what has the form of a key.
pub(super) fn without_secrets(text: &str) -> String {
    if text.contains(MASK) {
        let mut pieces: Vec<String> = text.split(MASK).map(without_secrets).collect();
        let last = pieces.pop().unwrap_or_default();
        let kept = pieces.into_iter().enumerate().filter(|(at, it)| *at == 0 || !it.is_empty());
        return kept.map(|(_, piece)| piece + HIDDEN).chain([last]).collect();
    }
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
