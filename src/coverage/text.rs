//! Coverage for a terminal.

use super::{Kind, Report, Share, Understood};
use crate::words::{counted, list, printable};
use std::fmt::Write;

/// Of each kind, unless all are asked for.
const MOST_SHOWN: usize = 10;

fn shares(understood: &Understood) -> Vec<String> {
    let Understood { rejections, writes, gates, routes } = *understood;
    let all = [(routes, "route"), (gates, "gate"), (rejections, "rejection"), (writes, "write")];
    let said =
        |(Share { found, of }, noun)| (of > 0).then(|| format!("{found} of {}", counted(of, noun)));
    all.into_iter().filter_map(said).collect()
}

/// The line that other commands end with.
pub fn line(understood: &Understood) -> Option<String> {
    let Understood { rejections, writes, gates, routes } = understood;
    let is_whole = [rejections, writes, gates, routes].iter().all(|it| it.found == it.of);
    let rest = if is_whole { "" } else { " `specmine coverage` lists the rest." };
    let shares = shares(understood);
    (!shares.is_empty()).then(|| format!("Understood: {}.{rest}", list(&shares, "and")))
}

fn heading(kind: Kind) -> &'static str {
    match kind {
        Kind::Route => "Declarations that gave no route",
        Kind::Gate => "Checks of the caller that could not be read",
        Kind::Rejection => "Rejections",
        Kind::Write => "Writes",
        Kind::Cut => "Cut short",
        Kind::Call => "Calls that were not followed",
    }
}

pub fn text(report: &Report, shows_all: bool) -> String {
    let most = if shows_all { usize::MAX } else { MOST_SHOWN };
    let mut out = match &shares(&report.understood)[..] {
        [] => "No entry point reaches a gate, a rejection or a write.\n".to_owned(),
        shares => format!("Understood: {}.\n", list(shares, "and")),
    };
    let mut section = |title: &str, rows: Vec<String>| {
        writeln!(out, "\n{title} ({})", rows.len()).ok();
        rows.iter().take(most).for_each(|row| out += &format!("  {}\n", printable(row)));
        if rows.len() > most {
            writeln!(out, "  and {} more; `--all` lists them", rows.len() - most).ok();
        }
    };
    for alike in report.unread.chunk_by(|a, b| a.kind == b.kind) {
        let rows = alike.iter().map(|it| match &it.affects[..] {
            [] => format!("{}:{}: {}", it.file, it.line, it.reason),
            [only] => format!("{}:{}: {} ({only})", it.file, it.line, it.reason),
            all => format!(
                "{}:{}: {} ({})",
                it.file,
                it.line,
                it.reason,
                counted(all.len(), "operation")
            ),
        });
        section(heading(alike[0].kind), rows.collect());
    }
    if !report.libraries.is_empty() {
        let rows = report.libraries.iter().map(|it| {
            format!(
                "{}: {} in {}",
                it.name,
                counted(it.calls, "call"),
                counted(it.operations, "operation")
            )
        });
        section("Libraries with no model", rows.collect());
        out += "To teach one, write its model as docs/models.md describes.\n";
    }
    out
}
