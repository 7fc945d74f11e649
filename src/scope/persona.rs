//! Whom a unit is for: from the kinds of its entry points, their access and their paths.

use super::slices::{Slice, Slices, handler_file};
use crate::entry::{Entry, EntryKind, Trigger};
use crate::group::{key_words, permissions};
use crate::link::paths::folder_of;
use crate::model::{Audience, Block, Level};
use crate::words::{list, ranked};

const SIGNED_IN: &str = "signed-in user";
const WEB_USER: &str = "user of the web app";
const ITSELF: &str = "the app itself";
/// Signs in a file that its consumers listen to events of their own process.
const IN_PROCESS: &[&str] = &["django.dispatch", "EventListener", "@nestjs/event-emitter"];

/// The commonest persona of its entry points, with the next if that has a fair share.
pub fn of(slices: &Slices, slice: &Slice) -> String {
    if slices.is_example(slice) {
        return "developer".to_owned();
    }
    if super::value::is_status(slice) {
        return "operator".to_owned();
    }
    let gated: Vec<&Audience> =
        slice.served.iter().filter_map(|block| audience_of(*block)).collect();
    let permitted = permissions(&gated).filter(|_| !gated.contains(&&Audience::SignedIn));
    let has_gates = has_gates(slices, &slice.unit.app);
    let has_templates = slices
        .subject
        .other_paths
        .iter()
        .any(|path| path.contains("templates/") && path.ends_with(".html"));
    let by_gate =
        |entry: &Entry, block: Option<&Block>, level: Level| match (audience_of(block), &permitted)
        {
            (Some(Audience::Admins), _) => "administrator".to_owned(),
            (Some(Audience::Role(role)), _) => format!("user with the {role} role"),
            (Some(Audience::Permitted(_)), Some(permitted)) => format!("user with {permitted}"),
            _ if is_gated(level) => SIGNED_IN.to_owned(),
            _ if slice.unit.key == "auth" || slice.unit.key == "static-file" => {
                "visitor".to_owned()
            }
            _ if has_gates && level == Level::Public => "visitor".to_owned(),
            _ if has_templates && !entry.label().contains("/api/") => WEB_USER.to_owned(),
            _ => "API client".to_owned(),
        };
    // Jobs and commands that joined a feature do not say whom it is for.
    let has_api = slice.entries.iter().any(|entry| by_kind(slices, entry).is_none());
    let is_counted =
        |entry: &Entry| !has_api || !matches!(by_kind(slices, entry), Some("operator" | ITSELF));
    let levels = slice.unit.entries.iter().map(|at| slices.subject.access[*at].level);
    let counted = slice
        .entries
        .iter()
        .zip(&slice.served)
        .zip(levels)
        .filter(|((entry, _), _)| is_counted(entry));
    let all: Vec<String> = counted
        .map(|((entry, block), level)| {
            match by_kind(slices, entry).or_else(|| by_area(slices, entry)) {
                Some(persona) if audience_of(*block) != Some(&Audience::Admins) => {
                    persona.to_owned()
                }
                _ => by_gate(entry, *block, level),
            }
        })
        .collect();
    let has_share =
        |persona: &&String| all.iter().filter(|it| it == persona).count() * 4 >= all.len();
    let order = ranked(all.iter());
    let mut shown: Vec<&String> = order.iter().copied().filter(has_share).take(2).collect();
    shown.extend(order.first().filter(|_| shown.is_empty()));
    match shown.as_slice() {
        [] if slice.pages.is_empty() => "developer".to_owned(),
        [] => WEB_USER.to_owned(),
        some => list(some, "or"),
    }
}

fn audience_of(block: Option<&Block>) -> Option<&Audience> {
    block?.audience.as_ref()
}

fn is_gated(level: Level) -> bool {
    matches!(level, Level::SignedIn | Level::Privileged)
}

/// Where hardly a route has a gate, the checks may be out of our sight, and no gate proves nothing.
fn has_gates(slices: &Slices, app: &str) -> bool {
    let entries = slices.subject.entries.entries.iter().zip(slices.subject.access);
    let routes = entries.filter(|(it, _)| it.app == app && by_kind(slices, it).is_none());
    routes.clone().filter(|(_, access)| is_gated(access.level)).count() * 5 > routes.count()
}

/// None for routes and GraphQL fields, which anyone might call.
fn by_kind(slices: &Slices, entry: &Entry) -> Option<&'static str> {
    let text = &slices.program[entry.file].source.text;
    match entry.trigger {
        Trigger::Other { kind: EntryKind::Consumer, .. }
            if IN_PROCESS.iter().any(|sign| text.contains(sign)) =>
        {
            Some(ITSELF)
        }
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
