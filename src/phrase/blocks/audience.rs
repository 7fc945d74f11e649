//! Whom the gates of an entry point let in.

use super::gates::{demand_name, demands, roles_in};
use crate::entry::{Entry, Middleware};
use crate::model::Audience;
use crate::summary::world::World;
use crate::words;

/// Words in a gate's name which say that its arguments are permissions.
const PERMISSION_WORDS: &[&str] = &[
    "ability",
    "acl",
    "allow",
    "allowed",
    "authority",
    "can",
    "perm",
    "permission",
    "policy",
    "require",
    "scope",
];

/// Who may use an entry point, as far as its gates say. The last that names anyone counts.
pub fn audience(world: &World, entry: &Entry) -> Option<Audience> {
    let gates = || entry.middleware.iter().filter(|middleware| middleware.is_gate);
    let named = gates().rev().find_map(|gate| named_by(world, gate));
    named.or_else(|| gates().next().map(|_| Audience::SignedIn))
}

fn named_by(world: &World, gate: &Middleware) -> Option<Audience> {
    let demands = demands(world, gate);
    let mut names: Vec<&str> = demands.iter().map(demand_name).collect();
    let mut said = words::split(&gate.name);
    if let [expression] = names[..]
        && let Some((kind, listed)) = roles_in(expression)
    {
        said.push(kind.to_owned());
        names = listed;
    }
    let is_role = |word: &String| word == "role";
    let are_roles = said.iter().any(|word| words::singular(word) == "role")
        || names.iter().all(|name| words::split(name).first().is_some_and(is_role));
    said.extend(names.iter().flat_map(|name| words::split(name)));
    let says = |any: &[&str]| said.iter().any(|word| any.contains(&words::singular(word).as_str()));
    if names.len() <= 1 && says(&["admin", "superuser"]) && !says(&["or"]) {
        return Some(Audience::Admins);
    }
    let plain: Vec<String> = names.iter().map(|name| in_words(name)).collect::<Option<_>>()?;
    match plain.as_slice() {
        [] if says(&["staff"]) => Some(Audience::Role("staff".to_owned())),
        [] => None,
        roles if are_roles => Some(Audience::Role(words::list(roles, "or"))),
        _ => says(PERMISSION_WORDS).then_some(Audience::Permitted(plain)),
    }
}

/// None for what is no mere name, such as an expression or a key.
fn in_words(name: &str) -> Option<String> {
    let is_name = name.chars().all(|c| c.is_alphabetic() || " _-:.".contains(c));
    let mut parts = words::split(name);
    if parts.first().is_some_and(|kind| matches!(&**kind, "role" | "perm" | "permission" | "scope"))
    {
        parts.remove(0);
    }
    (is_name && (1..=4).contains(&parts.len()) && words::printable(name) == name)
        .then(|| words::join(&parts))
}
