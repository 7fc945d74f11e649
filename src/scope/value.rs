//! What a unit is for: from its operations, or a library module's own documentation.

use super::report::{Export, ValueProfile};
use super::slices::{Slice, Slices};
use super::{library, persona};
use crate::entry::{Entry, EntryKind, Trigger};
use crate::group::{self, Route, Summary, is_export};
use crate::link::DeclRef;
use crate::words::{capitalize, counted, join, some_of};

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
    let by_operations = || {
        let summary = Summary::of(&operation_names(slices, slice), &slice.words)?;
        Some((capitalize(&summary.up_to(3)), capitalize(&summary.goal())))
    };
    let (description, user_goal) = match is_module(slice) && !exports.is_empty() {
        true => library::describe(slices, slice, exports),
        false => (by_convention(slices, slice).or_else(by_operations))
            .unwrap_or_else(|| by_addresses(slices, slice)),
    };
    let target_persona = persona::of(slices, slice);
    (description + ".", ValueProfile { target_persona, user_goal, value_category: category(slice) })
}

/// The description and goal of a unit that is the same in every program.
fn by_convention(slices: &Slices, slice: &Slice) -> Option<(String, String)> {
    let some = |most| some_of(&addresses(slice), most);
    let serves = |goal: &str| Some((format!("Serves {}", some(3)), capitalize(goal)));
    match slice.unit.key.as_str() {
        _ if slices.is_example(slice) => {
            let description = format!("An example app, with {}", some(2));
            Some((description, "See how the product is used".to_owned()))
        }
        _ if is_status(slice) => {
            let description = format!("Reports on the running service at {}", some(4));
            Some((description, capitalize(group::conventional_goal("service-status")?)))
        }

        "graphql" if !is_module(slice) => serves("Send GraphQL requests"),
        key @ ("api-doc" | "static-file") => serves(group::conventional_goal(key)?),
        "home" if addresses(slice).len() <= 3 => serves(group::conventional_goal("home")?),
        "background-job" if slice.entries.iter().all(|entry| is_named_by_schedule(entry)) => {
            let mut work: Vec<String> =
                slice.entries.iter().filter_map(|it| work_of(slices, it)).collect();
            work.sort();
            work.dedup();
            let run = |most| format!("Run {} on a schedule", some_of(&work, most));
            Some((run(4), run(2))).filter(|_| !work.is_empty())
        }
        "command-line" => {
            let names: Vec<&str> = slice.entries.iter().filter_map(|it| command(it)).collect();
            let run = |most| format!("Run {} from the command line", some_of(&names, most));
            Some((run(6), run(3))).filter(|_| !names.is_empty())
        }
        _ => None,
    }
}

/// Whether it only has probes, such as `/health` and `/system/info`.
pub fn is_status(slice: &Slice) -> bool {
    let is_probe = |entry: &&Entry| match &entry.trigger {
        Trigger::Route { path, .. } => {
            !path.contains('{')
                && group::resources(path).last().is_some_and(|it| group::is_probe(it))
        }
        Trigger::Other { .. } => false,
    };
    let is_named_so = matches!(slice.unit.key.as_str(), "health" | "info" | "system" | "status");
    slice.unit.key == "service-status"
        || is_named_so && !slice.entries.is_empty() && slice.entries.iter().all(is_probe)
}

fn is_named_by_schedule(entry: &Entry) -> bool {
    let is_schedule = |name: &str| name.contains('*') || name.starts_with('@');
    matches!(&entry.trigger, Trigger::Other { kind: EntryKind::Job, name } if is_schedule(name))
}

/// A job's handler, or what that calls if it has no name.
fn work_of(slices: &Slices, entry: &Entry) -> Option<String> {
    let (program, handler) = (slices.program, entry.handler?);
    let is_named = |function: &DeclRef| program[*function].flags.is_symbol;
    let work = std::iter::once(handler).chain(program.callees(handler)).find(is_named)?;
    let owner = program.class_of(work).map(|class| format!("{}.", program[class].name));
    Some(format!("{}{}", owner.unwrap_or_default(), program[work].name))
}

fn command(entry: &Entry) -> Option<&str> {
    match &entry.trigger {
        Trigger::Other { kind: EntryKind::Cli, name } => Some(name),
        _ => None,
    }
}

/// Where no operation has a name with a verb.
fn by_addresses(slices: &Slices, slice: &Slice) -> (String, String) {
    let addresses = addresses(slice);
    let Some(first) = addresses.first() else {
        let place = slice.files.first().map_or("its files", |file| slices.path(*file));
        return (format!("The code in {place}"), format!("Use {}", join(&slice.words)));
    };
    let goal = match first.split(' ').next() {
        Some("job") => format!("Run {} in the background", counted(slice.entries.len(), "job")),
        Some("consumer") => format!("React to {}", some_of(&names_in(&addresses), 2)),
        Some("graphql" | "rpc" | "cli") => format!("Call {}", some_of(&names_in(&addresses), 2)),
        _ => format!("Open {first}"),
    };
    (format!("Serves {}", some_of(&addresses, 3)), goal)
}

fn names_in(labels: &[String]) -> Vec<&str> {
    labels.iter().map(|label| label.split_once(' ').map_or(&**label, |(_, name)| name)).collect()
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
    let of_blocks = || group::operation_names(&slice.blocks);
    let of_handlers = || {
        let own = slice.entries.iter().zip(&slice.served).filter(|(_, block)| block.is_none());
        own.filter_map(|(entry, _)| Some(slices.program[entry.handler?].name.to_string())).collect()
    };
    let of_paths = || {
        let routes = slice.entries.iter().filter_map(|entry| match &entry.trigger {
            Trigger::Route { method, path, .. } => Route::new(method, path, false),
            Trigger::Other { .. } => None,
        });
        let pages = slice.pages.iter().filter_map(|page| Route::new("GET", &page.name, false));
        let routes: Vec<Route> = routes.chain(pages).collect();
        routes.iter().map(|route| route.name(&routes)).collect()
    };
    let sources: [&dyn Fn() -> Vec<String>; 3] = [&of_blocks, &of_handlers, &of_paths];
    let says_something = |names: &Vec<String>| Summary::of(names, &slice.words).is_some();
    sources.iter().map(|names| names()).find(says_something).unwrap_or_else(of_blocks)
}

fn category(slice: &Slice) -> String {
    if is_status(slice) {
        return "Operations".to_owned();
    }
    let of_word = |word: &str| {
        CATEGORIES.iter().find(|(_, words)| words.split(' ').any(|known| known == word))
    };
    let known = slice.unit.key.rsplit('-').find_map(of_word);
    known.map_or_else(|| capitalize(&join(&slice.words)), |(name, _)| (*name).to_owned())
}
