//! Entry points as a table for a terminal.

use super::Listing;
use crate::model::{Access, Level};
use crate::words::printable;
use anstyle::Style;
use std::collections::BTreeMap;
use std::fmt::Write;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
/// One long path or name does not push every other row apart.
const WIDEST: usize = 56;

/// What it is, its path or name, its handler, its gate and its place.
type Row = [String; 5];

pub fn text(listing: &Listing) -> String {
    let mut apps: BTreeMap<&str, Vec<Row>> = BTreeMap::new();
    let row = |kind: &str, name: &str, handler: &str, access: &Access, file: &str, line| {
        let gate = gates(access);
        [kind, name, handler, &gate, &format!("{file}:{line}")].map(printable)
    };
    for it in &listing.routes {
        let path = format!("{}{}", if it.prefix_unknown { "…" } else { "" }, it.path);
        let row = row(&it.method, &path, &it.handler, &it.access, &it.file, it.line);
        apps.entry(&it.app).or_default().push(row);
    }
    for it in &listing.entries {
        let row = row(it.kind, &it.name, &it.handler, &it.access, &it.file, it.line);
        apps.entry(&it.app).or_default().push(row);
    }
    let mut out = String::new();
    for (app, rows) in &apps {
        if apps.len() > 1 {
            writeln!(out, "{BOLD}{}{BOLD:#}", printable(app)).ok();
        }
        write_rows(&mut out, rows);
        out.push('\n');
    }
    out + &summary(listing)
}

/// Every gate, and what they ask for.
fn gates(access: &Access) -> String {
    let strictest = access.methods.values().max_by_key(|it| it.checks.len()).unwrap_or(access);
    let names: Vec<&str> = strictest.checks.iter().map(|it| it.name.as_str()).collect();
    let needs = if strictest.needs.is_empty() {
        String::new()
    } else {
        format!(": {}", strictest.needs.join(", "))
    };
    match access.level {
        Level::Unknown if names.is_empty() => "[?]".to_owned(),
        _ if names.is_empty() => String::new(),
        Level::Public => format!("[{}{needs}, by method]", names.join(", ")),
        _ => format!("[{}{needs}]", names.join(", ")),
    }
}

fn counts<'a>(all: impl Iterator<Item = &'a Access> + Clone) -> (usize, usize) {
    let count = |levels: &[Level]| all.clone().filter(|it| levels.contains(&it.level)).count();
    (count(&[Level::SignedIn, Level::Privileged]), count(&[Level::Unknown]))
}

fn write_rows(out: &mut String, rows: &[Row]) {
    let width = |column: usize| {
        let lengths = rows.iter().map(|row| row[column].chars().count());
        lengths.max().filter(|widest| *widest > 0).map_or(0, |widest| widest.min(WIDEST) + 1)
    };
    let [a, b, c, d] = [0, 1, 2, 3].map(width);
    for [kind, name, handler, gate, place] in rows {
        let gate = if d == 0 { String::new() } else { format!("{gate:d$} ") };
        writeln!(out, "{BOLD}{kind:a$}{BOLD:#} {name:b$} {handler:c$} {gate}{DIM}{place}{DIM:#}")
            .ok();
    }
}

fn summary(listing: &Listing) -> String {
    let counted =
        |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let Listing { routes, entries } = listing;
    let mut parts = Vec::new();
    if !routes.is_empty() {
        let (gated, unknown) = counts(routes.iter().map(|route| &route.access));
        parts.push(format!("{}, {gated} behind a gate", counted(routes.len(), "route")));
        parts.extend(
            (unknown > 0).then(|| format!("[?] marks {unknown} whose path could not be read")),
        );
    }
    if !entries.is_empty() {
        parts.push(counted(
            entries.len(),
            if routes.is_empty() { "entry point" } else { "other entry point" },
        ));
    }
    if routes.iter().any(|route| route.prefix_unknown) {
        parts.push("… stands for a prefix that the source does not fix".into());
    }
    match parts.is_empty() {
        true => "No routes or other entry points found. To add a framework, see \
             docs/adding-a-framework.md.\n"
            .into(),
        false => parts.join("; ") + ".\n",
    }
}
