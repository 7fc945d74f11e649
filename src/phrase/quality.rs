//! Which words say what a thing is like.

use crate::words;

pub(super) const ROLES: &[&str] = &[
    "admin",
    "administrator",
    "author",
    "bot",
    "guest",
    "manager",
    "member",
    "moderator",
    "owner",
    "superuser",
    "super admin",
    "draft",
];

const ADJECTIVES: &[&str] = &[
    "active",
    "anonymous",
    "available",
    "blank",
    "closed",
    "complete",
    "default",
    "dirty",
    "done",
    "due",
    "empty",
    "frozen",
    "full",
    "hidden",
    "internal",
    "invalid",
    "live",
    "open",
    "paid",
    "pending",
    "private",
    "public",
    "read only",
    "ready",
    "sent",
    "staff",
    "successful",
    "terminal",
    "valid",
    "visible",
];

pub(super) fn ends_in_preposition(phrase: &str) -> bool {
    matches!(
        phrase.rsplit(' ').next(),
        Some("by" | "for" | "from" | "in" | "of" | "on" | "than" | "to" | "with")
    )
}

pub fn is_adjective(words: &str) -> bool {
    ADJECTIVES.contains(&words)
        || !words.contains(' ')
            && words.len() > 4
            && (words.ends_with("ed") || words.ends_with("able"))
            && !matches!(words, "speed" | "existed" | "table" | "variable" | "embed")
}

pub(super) fn as_quality(quality: &str) -> String {
    if quality.rsplit(' ').next().is_some_and(|last| ROLES.contains(&last))
        && !quality.contains(" or ")
        && !quality.split(' ').any(words::is_preposition)
        || quality.starts_with("valid ") && !ends_in_preposition(quality)
        || matches!(quality, "directory" | "file")
    {
        words::indefinite(quality)
    } else {
        quality.to_owned()
    }
}
