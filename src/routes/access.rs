//! Who may call what, as a matrix of operations by role or permission.

use super::Listing;
use crate::model::{Access, Level};
use crate::words::{code, counted, printable};
use serde::Serialize;
use std::collections::BTreeSet;
use std::fmt::Write;

/// A table with more roles than this names them in one column.
const MOST_COLUMNS: usize = 8;

#[derive(Serialize)]
pub struct Matrix {
    /// Every name in some operation's `needs`, sorted.
    roles: BTreeSet<String>,
    operations: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    app: String,
    /// `METHOD /path`, or the kind and the name of another entry point.
    operation: String,
    file: String,
    line: u32,
    access: Access,
}

impl Level {
    pub const ALL: [Level; 4] = [Level::Public, Level::SignedIn, Level::Privileged, Level::Unknown];

    pub fn name(self) -> &'static str {
        match self {
            Level::Public => "public",
            Level::SignedIn => "signed-in",
            Level::Privileged => "privileged",
            Level::Unknown => "unknown",
        }
    }
}

impl Matrix {
    /// A route whose methods differ has a row for each.
    pub fn new(listing: &Listing, is_wanted: impl Fn(&Access) -> bool) -> Matrix {
        let mut operations = Vec::new();
        for route in &listing.routes {
            let own = route.access.methods.is_empty().then_some((&route.method, &route.access));
            operations.extend(own.into_iter().chain(&route.access.methods).map(
                |(method, access)| Row {
                    app: route.app.clone(),
                    operation: format!("{method} {}", route.path),
                    file: route.file.clone(),
                    line: route.line,
                    access: access.clone(),
                },
            ));
        }
        let called = listing
            .entries
            .iter()
            .filter(|it| it.access.level != Level::Public || matches!(it.kind, "rpc" | "graphql"));
        operations.extend(called.map(|it| Row {
            app: it.app.clone(),
            operation: format!("{} {}", it.kind, it.name),
            file: it.file.clone(),
            line: it.line,
            access: it.access.clone(),
        }));
        operations.retain(|it| is_wanted(&it.access));
        let roles = operations.iter().flat_map(|it| it.access.needs.clone()).collect();
        Matrix { roles, operations }
    }

    pub fn roles(&self) -> impl Iterator<Item = &str> {
        self.roles.iter().map(String::as_str)
    }

    /// The heading, then a row for each operation.
    fn table(&self, most_columns: usize) -> Vec<Vec<String>> {
        let has_apps = self.operations.iter().any(|it| it.app != self.operations[0].app);
        let has_columns = self.roles.len() <= most_columns;
        let mut heading = vec!["Operation".to_owned(), "Level".to_owned()];
        heading.extend(if has_columns {
            self.roles().map(str::to_owned).collect()
        } else {
            vec!["Needs".to_owned()]
        });
        heading.push("Checked by".to_owned());
        let rows = self.operations.iter().map(|Row { app, operation, access, .. }| {
            let operation =
                if has_apps { format!("{app}: {operation}") } else { operation.clone() };
            let mark =
                |role: &String| if access.needs.contains(role) { "x" } else { "" }.to_owned();
            let needs = if has_columns {
                self.roles.iter().map(mark).collect()
            } else {
                vec![access.needs.join(", ")]
            };
            let checks: Vec<&str> = access.checks.iter().map(|it| it.name.as_str()).collect();
            [vec![operation, access.level.name().to_owned()], needs, vec![checks.join(", ")]]
                .concat()
        });
        [heading].into_iter().chain(rows).collect()
    }

    fn summary(&self) -> String {
        let share = |level: Level| {
            let count = self.operations.iter().filter(|it| it.access.level == level).count();
            (count > 0).then(|| format!("{count} {}", level.name()))
        };
        let shares: Vec<String> = Level::ALL.into_iter().filter_map(share).collect();
        let hint = share(Level::Unknown)
            .map_or("", |_| " `specmine coverage` says what could not be read.");
        format!("{}: {}.{hint}\n", counted(self.operations.len(), "operation"), shares.join(", "))
    }

    pub fn text(&self) -> String {
        if self.operations.is_empty() {
            return "No such operation.\n".to_owned();
        }
        let table = self.table(MOST_COLUMNS);
        let width = |column: usize| {
            table.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(64)
        };
        let widths: Vec<usize> = (0..table[0].len()).map(width).collect();
        let mut out = String::new();
        for row in &table {
            let cells =
                row.iter().zip(&widths).map(|(cell, &width)| format!("{:width$}", printable(cell)));
            writeln!(out, "{}", cells.collect::<Vec<_>>().join("  ").trim_end()).ok();
        }
        out + "\n" + &self.summary()
    }

    pub fn markdown(&self) -> String {
        let table = self.table(MOST_COLUMNS);
        let cell = |text: &String| match text
            .chars()
            .all(|it| it.is_ascii_alphabetic() || it == ' ' || it == '-')
        {
            true => text.clone(),
            false => code(text).replace('|', "\\|"),
        };
        let mut lines: Vec<String> =
            table.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" | ")).collect();
        lines.insert(1, vec!["---"; table[0].len()].join(" | "));
        lines.iter().map(|line| format!("| {line} |\n")).collect()
    }

    pub fn csv(&self) -> String {
        let cell = |text: &String| {
            // A spreadsheet would run a cell that starts like a formula.
            let guard = if text.starts_with(['=', '+', '-', '@']) { "'" } else { "" };
            format!("\"{guard}{}\"", printable(text).replace('"', "\"\""))
        };
        let line = |row: &Vec<String>| row.iter().map(cell).collect::<Vec<_>>().join(",") + "\r\n";
        self.table(usize::MAX).iter().map(line).collect()
    }
}
