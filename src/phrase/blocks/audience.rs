//! Whom an operation lets in, in words.

use crate::model::{Access, Audience, Level};
use crate::words;

pub fn audience(access: &Access) -> Option<Audience> {
    match access.level {
        Level::Public | Level::Unknown => None,
        Level::SignedIn => Some(Audience::SignedIn),
        Level::Privileged => Some(named_by(access).unwrap_or(Audience::SignedIn)),
    }
}

fn named_by(access: &Access) -> Option<Audience> {
    let mut plain: Vec<String> =
        access.needs.iter().map(|name| in_words(name)).collect::<Option<_>>()?;
    plain.dedup();
    let names = access.checks.iter().map(|it| &it.name).chain(&access.needs);
    let are_roles =
        names.flat_map(|it| words::split(it)).any(|word| words::singular(&word) == "role");
    Some(match &plain[..] {
        [only] if matches!(only.as_str(), "admin" | "superuser") => Audience::Admins,
        [only] if only == "staff" => Audience::Role(only.clone()),
        _ if are_roles => Audience::Role(words::list(&plain, "or")),
        _ => Audience::Permitted(plain),
    })
}

/// None for what is no mere name, such as an expression or a key.
fn in_words(name: &str) -> Option<String> {
    let is_name = name.chars().all(|c| c.is_alphabetic() || " _-:.".contains(c));
    let mut parts = words::split(name);
    if parts
        .first()
        .is_some_and(|kind| matches!(&**kind, "is" | "role" | "perm" | "permission" | "scope"))
    {
        parts.remove(0);
    }
    if parts.len() > 1 && parts.last().is_some_and(|kind| kind == "role") {
        parts.pop();
    }
    (is_name && (1..=4).contains(&parts.len()) && words::printable(name) == name)
        .then(|| words::join(&parts))
}
