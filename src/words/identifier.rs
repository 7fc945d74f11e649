//! Splits identifiers into the words that their authors meant.

const ACRONYMS: &[&str] = &[
    "acl", "api", "bom", "cli", "cors", "cpu", "csrf", "css", "csv", "dns", "gpg", "html", "http",
    "https", "ip", "json", "jwt", "ldap", "mfa", "oidc", "otp", "pdf", "rss", "saml", "sdk", "sku",
    "sms", "smtp", "sql", "ssh", "ssl", "sso", "tls", "totp", "ttl", "tv", "ui", "uri", "url",
    "uuid", "xml", "yaml",
];

/// The lower-case words of `getHTTPStatus`, `MAX_KG` or `order-lines`. Digits stay with their word.
pub fn split(identifier: &str) -> Vec<String> {
    let chars: Vec<char> = identifier.chars().collect();
    let mut words = Vec::new();
    let mut word = String::new();
    for (at, &c) in chars.iter().enumerate() {
        if c.is_ascii_lowercase() {
            word.push(c);
            continue;
        }
        if (!c.is_alphanumeric() || starts_word(&chars, at)) && !word.is_empty() {
            words.push(std::mem::take(&mut word));
        }
        if c.is_alphanumeric() {
            word.extend(c.to_lowercase());
        }
    }
    words.extend((!word.is_empty()).then_some(word));
    words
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

fn starts_word(chars: &[char], at: usize) -> bool {
    if at == 0 || !chars[at].is_uppercase() {
        return false;
    }
    if !chars[at - 1].is_uppercase() {
        return true;
    }
    let is_lower = |at: usize| chars.get(at).is_some_and(|c| c.is_lowercase());
    let is_plural_acronym = chars.get(at + 1) == Some(&'s') && !is_lower(at + 2);
    let is_oauth = chars[at - 1..].starts_with(&['O', 'A', 'u']);
    is_lower(at + 1) && !is_plural_acronym && !is_oauth
}

/// An identifier as it reads in a sentence: `apiKeyQty` is "API key quantity".
pub fn humanize(identifier: &str) -> String {
    join(&split(identifier.trim_start_matches("r#")))
}

/// Words from `split` as they read in a sentence.
pub fn join(words: &[impl AsRef<str>]) -> String {
    let spelled: Vec<String> = words.iter().map(|word| spell(word.as_ref())).collect();
    spelled.join(" ")
}

fn spell(word: &str) -> String {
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
        "desc" => "description",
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
        _ if ACRONYMS.contains(&word) => return word.to_uppercase(),
        _ => match word.strip_suffix('s').filter(|stem| ACRONYMS.contains(stem)) {
            Some(stem) => return stem.to_uppercase() + "s",
            None => word,
        },
    };
    expanded.to_owned()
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
        assert_eq!(humanize("apiKeyQty"), "API key quantity");
    }
}
