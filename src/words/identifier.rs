//! Splits identifiers into the words that their authors meant.

use std::borrow::Cow;

const ACRONYMS: &[&str] = &[
    "acl", "api", "bom", "cli", "cors", "cpu", "csrf", "css", "csv", "dns", "gpg", "html", "http",
    "https", "ip", "json", "jwt", "ldap", "mfa", "oidc", "otp", "pdf", "rss", "saml", "sdk", "sku",
    "sms", "smtp", "sql", "ssh", "ssl", "sso", "tls", "totp", "ttl", "tv", "ui", "uri", "url",
    "uuid", "xml", "yaml",
];

/// The lower-case words of `getHTTPStatus`, `MAX_KG` or `order-lines`. Digits stay with their word.
pub fn split(identifier: &str) -> Vec<String> {
    pieces(identifier).map(lower).collect()
}

/// Whether `split` would give one of these words, without the cost of making them.
pub fn has_word(identifier: &str, wanted: &[&str]) -> bool {
    pieces(identifier).any(|piece| wanted.iter().any(|word| piece.eq_ignore_ascii_case(word)))
}

/// The words of an identifier, in the case in which they are written.
fn pieces(identifier: &str) -> impl Iterator<Item = &str> {
    let (mut start, mut at) = (0, 0);
    std::iter::from_fn(move || {
        loop {
            at += identifier.as_bytes()[at..].iter().take_while(|b| b.is_ascii_lowercase()).count();
            let (word, (before, rest)) = (&identifier[start..at], identifier.split_at(at));
            let Some(c) = rest.chars().next() else {
                start = at;
                return Some(word).filter(|word| !word.is_empty());
            };
            at += c.len_utf8();
            if !c.is_alphanumeric() {
                start = at;
            } else if c.is_uppercase() && starts_word(before, rest) {
                start = before.len();
            } else {
                continue;
            }
            if !word.is_empty() {
                return Some(word);
            }
        }
    })
}

fn lower(word: &str) -> String {
    if word.is_ascii() {
        word.to_ascii_lowercase()
    } else {
        word.chars().flat_map(char::to_lowercase).collect()
    }
}

/// The first word of `split`, without the cost of the others.
pub fn first_word(identifier: &str) -> String {
    let rest = identifier.trim_start_matches(|c: char| !c.is_alphanumeric());
    let is_shouted = !rest.contains(char::is_lowercase);
    let mut ends = rest
        .char_indices()
        .skip(1)
        .filter(|(_, c)| !c.is_alphanumeric() || c.is_uppercase() && !is_shouted);
    rest[..ends.next().map_or(rest.len(), |(at, _)| at)].to_lowercase()
}

/// The last word of a name in camel or snake case; a closing acronym counts as one word.
pub fn last_word(identifier: &str) -> String {
    let tail = identifier
        .rsplit(|c: char| !c.is_alphanumeric())
        .find(|part| !part.is_empty())
        .unwrap_or("");
    let start = match tail.ends_with(char::is_uppercase) {
        true => tail.trim_end_matches(|c: char| c.is_uppercase()).len(),
        false => tail.rfind(char::is_uppercase).unwrap_or(0),
    };
    tail[start..].to_lowercase()
}

/// Whether the capital that `rest` starts with begins a word.
fn starts_word(before: &str, rest: &str) -> bool {
    if !before.ends_with(char::is_uppercase) {
        return true;
    }
    let mut after = rest.chars().skip(1);
    let (next, second) = (after.next(), after.next());
    let is_plural_acronym = next == Some('s') && !second.is_some_and(char::is_lowercase);
    let is_oauth = before.ends_with('O') && rest.starts_with("Au");
    next.is_some_and(char::is_lowercase) && !is_plural_acronym && !is_oauth
}

/// An identifier as it reads in a sentence: `apiKeyQty` is "API key quantity".
pub fn humanize(identifier: &str) -> String {
    join(&split(identifier.trim_start_matches("r#")))
}

/// Words from `split` as they read in a sentence.
pub fn join(words: &[impl AsRef<str>]) -> String {
    if let [first, counted] = words
        && first.as_ref() == "num"
        && super::is_plural(counted.as_ref())
    {
        return format!("number of {}", spell(counted.as_ref()));
    }
    let mut text = String::with_capacity(words.iter().map(|word| word.as_ref().len() + 1).sum());
    for word in words {
        text.push_str(&spell(word.as_ref()));
        text.push(' ');
    }
    text.pop();
    text
}

fn spell(word: &str) -> Cow<'_, str> {
    let expanded = match word {
        "pk" => "id",
        "krate" => "crate",
        "klass" | "clazz" => "class",
        "typ" => "type",
        "qty" => "quantity",
        "cnt" => "count",
        "msg" => "message",
        "req" => "request",
        "ctx" => "context",
        "cfg" | "conf" => "config",
        "pwd" | "passwd" | "pw" => "password",
        "addr" => "address",
        "amt" => "amount",
        "num" => "number",
        "idx" => "index",
        "err" => "error",
        "usr" => "user",
        "org" => "organization",
        "tpl" | "tmpl" => "template",
        "sess" => "session",
        "resp" => "response",
        "expr" => "expression",
        "attr" => "attribute",
        "perm" => "permission",
        "secs" => "seconds",
        "dir" => "directory",
        "len" => "length",
        "sig" => "signature",
        "ver" => "version",
        "tz" => "time zone",
        "2fa" | "twofa" => "2FA",
        "db" => "database",
        "github" => "GitHub",
        "gitlab" => "GitLab",
        "graphql" => "GraphQL",
        "webauthn" => "WebAuthn",
        "oauth" => "OAuth",
        "oauth2" => "OAuth2",
        _ if ACRONYMS.contains(&word) => return word.to_uppercase().into(),
        _ => match word.strip_suffix('s').filter(|stem| ACRONYMS.contains(stem)) {
            Some(stem) => return (stem.to_uppercase() + "s").into(),
            None => word,
        },
    };
    expanded.into()
}

pub fn kebab(identifier: &str) -> String {
    split(identifier).join("-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_every_casing() {
        assert_eq!(split("getHTTPStatus"), ["get", "http", "status"]);
        assert_eq!(split("MAX_KG"), ["max", "kg"]);
        assert_eq!(split("userIDsByOAuth2Token"), ["user", "ids", "by", "oauth2", "token"]);
        assert_eq!(split("__größeÄndern—ÉTÉ"), ["größe", "ändern", "été"]);
        assert_eq!(humanize("apiKeyQty"), "API key quantity");
        assert!(has_word("runInTx", &["tx"]) && !has_word("ctx", &["tx"]));
    }
}
