//! What a unit is for, and for whom: from its operations, gates and paths.

use super::paths::some_of;
use super::report::{Export, ValueProfile};
use super::slices::{Slice, Slices, handler_file};
use crate::entry::{Entry, EntryKind, Trigger};
use crate::group::{self, is_export, key_words, ranked, summarise};
use crate::link::paths::folder_of;
use crate::words::{capitalize, join, singular};

/// Only words that mean the same in every domain.
const CATEGORIES: [(&str, &str); 13] = [
    (
        "Authentication",
        "auth authentication login sso oauth oauth2 oidc saml webauthn mfa totp factor password",
    ),
    ("Access control", "role permission acl rbac"),
    ("Accounts", "user account profile customer administrator"),
    ("Teams", "team organization organisation invitation invite membership"),
    ("Ordering", "order cart basket checkout"),
    ("Payments", "payment billing invoice refund payout"),
    ("Catalog", "product brand catalog catalogue sku"),
    ("Shipping", "shipping shipment delivery fulfillment fulfilment courier"),
    ("Promotions", "coupon promotion discount voucher"),
    ("Notifications", "notification alert webhook"),
    ("Search", "search"),
    ("Reporting", "analytics stat statistic"),
    ("Operations", "health telemetry metric cluster backup maintenance debug"),
];

/// The description and the value profile.
pub fn describe(slices: &Slices, slice: &Slice, exports: &[Export]) -> (String, ValueProfile) {
    let names = operation_names(slices, slice);
    let summary = |most| {
        summarise(names.iter().map(String::as_str), &slice.unit.words, most)
            .map(|text| capitalize(&text))
    };
    let serves = || format!("Serves {}", some_of(&addresses(slice), 3));
    let (description, user_goal) = match (summary(3), summary(1)) {
        _ if slice.unit.key == "service-status" => (
            format!("Reports on the running service at {}", some_of(&addresses(slice), 4)),
            "Check that the service is up".to_owned(),
        ),
        _ if slice.unit.key == "static-file" => {
            (serves(), "Load the files that the site's pages need".to_owned())
        }
        _ if slice.unit.key == "graphql" && !is_module(slice) => {
            (serves(), "Send GraphQL requests".to_owned())
        }
        _ if is_module(slice) && !exports.is_empty() => {
            let mut exports: Vec<&Export> = exports.iter().collect();
            exports.sort_by_key(|it| {
                (it.kind == "function", !key_words(&it.name).contains(&slice.unit.key))
            });
            let offered: Vec<&str> = exports.iter().map(|export| export.name.as_str()).collect();
            let goal = summary(1)
                .unwrap_or_else(|| format!("Use {}", some_of(&offered[..offered.len().min(2)], 2)));
            let lead = summary(2).map_or(String::new(), |what| format!("{what}. "));
            (format!("{lead}Exports {}", some_of(&offered, 4)), goal)
        }
        (Some(description), Some(goal)) => (description, goal),
        _ => {
            let verb =
                if slice.entries.iter().all(|entry| matches!(entry.trigger, Trigger::Route { .. }))
                {
                    "Open"
                } else {
                    "Run"
                };
            let addresses = addresses(slice);
            match addresses.is_empty() {
                true => (
                    format!(
                        "The code in {}",
                        slice.files.first().map_or("its files", |file| slices.path(*file))
                    ),
                    format!("Use {}", join(&slice.unit.words)),
                ),
                false => (serves(), format!("{verb} {}", some_of(&addresses[..1], 1))),
            }
        }
    };
    (
        description + ".",
        ValueProfile {
            target_persona: persona(slices, slice),
            user_goal,
            value_category: category(slice),
        },
    )
}

fn is_module(slice: &Slice) -> bool {
    slice.pages.is_empty() && slice.entries.iter().all(|entry| is_export(entry))
}

/// Route paths and the labels of other entry points, then pages; each once.
pub fn addresses(slice: &Slice) -> Vec<String> {
    let address = |entry: &&Entry| match &entry.trigger {
        Trigger::Route { path, .. } => path.clone(),
        Trigger::Other { .. } => entry.label(),
    };
    let all = slice
        .entries
        .iter()
        .map(address)
        .chain(slice.pages.iter().map(|page| format!("page {}", page.name)));
    let mut seen = rustc_hash::FxHashSet::default();
    all.filter(|address| seen.insert(address.clone())).collect()
}

/// The names of its Requirements, else what its handlers, methods and pages suggest.
pub fn operation_names(slices: &Slices, slice: &Slice) -> Vec<String> {
    let mut names: Vec<String> =
        slice.blocks.iter().map(|block| group::operation_name(block)).collect();
    let says_something = |names: &[String]| {
        summarise(names.iter().map(String::as_str), &slice.unit.words, 1).is_some()
    };
    if !says_something(&names) {
        names = slice
            .entries
            .iter()
            .filter_map(|entry| Some(slices.program[entry.handler?].name.to_string()))
            .collect();
    }
    if !says_something(&names) {
        names = slice.entries.iter().filter_map(|entry| by_method(entry)).collect();
        names.extend(slice.pages.iter().filter_map(|page| {
            Some(format!("view {}", group::resources(&page.name).pop()?.join(" ")))
        }));
    }
    names
}

fn by_method(entry: &Entry) -> Option<String> {
    let Trigger::Route { method, path, .. } = &entry.trigger else { return None };
    let verb = match method.as_str() {
        "GET" => "view",
        "PUT" | "PATCH" => "update",
        "DELETE" => "delete",
        "POST" => "submit",
        _ => return None,
    };
    Some(format!("{verb} {}", group::resources(path).pop()?.join(" ")))
}

fn category(slice: &Slice) -> String {
    if slice.unit.key == "service-status" {
        return "Operations".to_owned();
    }
    let of_word = |word: &str| {
        CATEGORIES.iter().find(|(_, words)| words.split(' ').any(|known| known == word))
    };
    let known = slice.unit.key.rsplit('-').find_map(of_word);
    known.map_or_else(|| capitalize(&join(&slice.unit.words)), |(name, _)| (*name).to_owned())
}

/// The commonest persona of its entry points, with the next if that has a fair share.
fn persona(slices: &Slices, slice: &Slice) -> String {
    if slice.unit.key == "service-status" {
        return "operator".to_owned();
    }
    let is_api = |entry: &&&Entry| {
        matches!(
            entry.trigger,
            Trigger::Route { .. } | Trigger::Other { kind: EntryKind::Graphql, .. }
        )
    };
    let has_api = slice.entries.iter().any(|entry| is_api(&entry));
    let has_gates = slices
        .subject
        .entries
        .entries
        .iter()
        .any(|entry| entry.app == slice.unit.app && entry.gate().is_some());
    let counted = slice.entries.iter().filter(|entry| !has_api || is_api(entry));
    let all: Vec<String> =
        counted.map(|entry| persona_of(slices, slice, entry, has_gates)).collect();
    let has_share =
        |persona: &&String| all.iter().filter(|other| other == persona).count() * 4 >= all.len();
    let order = ranked(all.iter());
    let mut shown: Vec<&String> = order.iter().copied().filter(has_share).take(2).collect();
    shown.extend(order.first().filter(|_| shown.is_empty()));
    match shown.as_slice() {
        [] if slice.pages.is_empty() => "developer".to_owned(),
        [] => "user of the web app".to_owned(),
        some => crate::words::list(some, "or"),
    }
}

fn persona_of(slices: &Slices, slice: &Slice, entry: &Entry, app_has_gates: bool) -> String {
    let place = match &entry.trigger {
        Trigger::Route { path, .. } => path.as_str(),
        Trigger::Other { kind: EntryKind::Graphql, .. } => {
            folder_of(slices.path(handler_file(entry)))
        }
        Trigger::Other { kind: EntryKind::Cli | EntryKind::Job, .. } => {
            return "operator".to_owned();
        }
        Trigger::Other { kind: EntryKind::Rpc | EntryKind::Consumer, .. } => {
            return "another service".to_owned();
        }
        Trigger::Other { kind: EntryKind::Export, .. } => return "developer".to_owned(),
    };
    let areas = || place.split('/').chain(entry.app.rsplit(['-', '/', '_']).take(1));
    let is_in = |names: &[&str]| areas().any(|area| names.contains(&area));
    let gates =
        || entry.middleware.iter().filter(|it| it.is_gate).flat_map(|gate| key_words(&gate.name));
    let label = entry.label();
    let audience = slice
        .blocks
        .iter()
        .find(|block| block.entries.contains(&label))
        .and_then(|block| block.audience.as_deref());
    let is_admin = |word: &str| matches!(word, "admin" | "administrator" | "superuser" | "staff");
    if is_in(&["admin", "backoffice", "administration"])
        || gates().chain(audience.into_iter().flat_map(key_words)).any(|word| is_admin(&word))
    {
        return "administrator".to_owned();
    }
    if is_in(&["shop", "storefront", "portal"]) {
        return "customer".to_owned();
    }
    match audience.filter(|audience| audience.split(' ').count() <= 2 && !audience.contains('`')) {
        Some(audience) => singular(audience),
        None if entry.gate().is_some() || audience.is_some() => "signed-in user".to_owned(),
        // Without a gate anywhere, the checks may be out of our sight.
        None if app_has_gates => "visitor".to_owned(),
        None => "API client".to_owned(),
    }
}
