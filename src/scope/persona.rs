//! Whom a unit is for: from the kinds of its entry points, their gates and their paths.

use super::slices::{Slice, Slices, handler_file};
use crate::entry::{Entry, EntryKind, Trigger};
use crate::group::{key_words, permissions, ranked};
use crate::link::paths::folder_of;
use crate::model::Audience;
use crate::words::list;

const SIGNED_IN: &str = "signed-in user";

/// The commonest persona of its entry points, with the next if that has a fair share.
pub fn of(slices: &Slices, slice: &Slice) -> String {
    if slices.is_example(slice) {
        return "developer".to_owned();
    }
    if slice.unit.key == "service-status" {
        return "operator".to_owned();
    }
    let audiences: Vec<Option<&Audience>> =
        slice.served.iter().map(|block| block.and_then(|it| it.audience.as_ref())).collect();
    let gated: Vec<&Audience> = audiences.iter().flatten().copied().collect();
    let permitted = permissions(&gated).filter(|_| !gated.contains(&&Audience::SignedIn));
    let all_entries = &slices.subject.entries.entries;
    let has_gates = all_entries.iter().any(|it| it.app == slice.unit.app && it.gate().is_some());
    let by_gate = |entry: &Entry, audience: Option<&Audience>| match (audience, &permitted) {
        (Some(Audience::Admins), _) => "administrator".to_owned(),
        (Some(Audience::Role(role)), _) => format!("user with the {role} role"),
        (Some(Audience::Permitted(_)), Some(permitted)) => format!("user with {permitted}"),
        _ if entry.gate().is_some() => SIGNED_IN.to_owned(),
        // Without a gate anywhere, the checks may be out of our sight.
        _ if has_gates => "visitor".to_owned(),
        _ => "API client".to_owned(),
    };
    // Jobs and commands that joined a feature do not say whom it is for.
    let has_api = slice.entries.iter().any(|entry| by_kind(entry).is_none());
    let is_counted = |entry: &Entry| !has_api || by_kind(entry) != Some("operator");
    let counted = slice.entries.iter().zip(audiences).filter(|(entry, _)| is_counted(entry));
    let all: Vec<String> = counted
        .map(|(entry, audience)| match by_kind(entry).or_else(|| by_area(slices, entry)) {
            Some(persona) if audience != Some(&Audience::Admins) => persona.to_owned(),
            _ => by_gate(entry, audience),
        })
        .collect();
    let has_share =
        |persona: &&String| all.iter().filter(|it| it == persona).count() * 4 >= all.len();
    let order = ranked(all.iter());
    let mut shown: Vec<&String> = order.iter().copied().filter(has_share).take(2).collect();
    shown.extend(order.first().filter(|_| shown.is_empty()));
    match shown.as_slice() {
        [] if slice.pages.is_empty() => "developer".to_owned(),
        [] => "user of the web app".to_owned(),
        some => list(some, "or"),
    }
}

/// None for routes and GraphQL fields, which anyone might call.
fn by_kind(entry: &Entry) -> Option<&'static str> {
    match entry.trigger {
        Trigger::Route { .. } | Trigger::Other { kind: EntryKind::Graphql, .. } => None,
        Trigger::Other { kind: EntryKind::Cli | EntryKind::Job, .. } => Some("operator"),
        Trigger::Other { kind: EntryKind::Rpc | EntryKind::Consumer, .. } => {
            Some("another service")
        }
        Trigger::Other { kind: EntryKind::Export, .. } => Some("developer"),
    }
}

/// The side of the product that its app names, or its path, or a resolver's folder or class.
fn by_area(slices: &Slices, entry: &Entry) -> Option<&'static str> {
    let (place, class) = match &entry.trigger {
        Trigger::Route { path, .. } => (path.as_str(), None),
        Trigger::Other { .. } => (
            folder_of(slices.path(handler_file(entry))),
            key_words(&entry.handler_name).into_iter().next(),
        ),
    };
    let areas = place.split('/').chain(entry.app.rsplit(['-', '/', '_']).take(1));
    areas.chain(class.as_deref()).find_map(|area| match area {
        "admin" | "administration" | "backoffice" => Some("administrator"),
        "portal" | "shop" | "storefront" => Some("customer"),
        _ => None,
    })
}
