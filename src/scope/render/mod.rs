//! The scope report for people: a terminal summary, and a document to hand to a team.

mod markdown;
mod text;

pub use markdown::markdown;
pub use text::text;

use super::report::{Report, Unit};
use crate::words::{counted, shell_word};
use std::cmp::Reverse;

/// The units with the most entry points first, and example apps last.
fn by_size(report: &Report) -> Vec<&Unit> {
    let mut units: Vec<&Unit> = report.discovered_units.iter().collect();
    units.sort_by_key(|unit| (unit.is_example, unit.has_only_exports, Reverse(unit.operations)));
    units
}

/// "12 units with 80 routes and 4 pages".
fn totals(report: &Report) -> String {
    let units = &report.discovered_units;
    let labelled = |kind: &str| {
        units
            .iter()
            .flat_map(|unit| &unit.entry_points)
            .filter(|it| it.split(' ').next() == Some(kind))
            .count()
    };
    let routes = units.iter().map(|unit| unit.unit_inventory.routes.len()).sum();
    let others = [
        ("graphql", "GraphQL operation"),
        ("rpc", "RPC"),
        ("page", "page"),
        ("cli", "command"),
        ("job", "job"),
        ("consumer", "consumer"),
    ];
    let counts =
        [(routes, "route")].into_iter().chain(others.map(|(kind, noun)| (labelled(kind), noun)));
    let mut parts: Vec<String> =
        counts.filter(|(count, _)| *count > 0).map(|(count, noun)| counted(count, noun)).collect();
    if parts.is_empty() {
        parts.push(counted(
            units.iter().map(|unit| unit.unit_inventory.public_exports.len()).sum(),
            "export",
        ));
    }
    format!("{} with {}", counted(units.len(), "unit"), crate::words::list(&parts, "and"))
}

/// The command that writes the spec of the largest unit.
fn next_command(report: &Report) -> String {
    let target = match report.target_path.as_str() {
        "." => String::new(),
        path => format!(" {}", shell_word(path)),
    };
    let selector = by_size(report)
        .first()
        .map_or("--all".to_owned(), |unit| format!("--capability {}", unit.capability));
    format!("specmine mine{target} {selector}")
}
