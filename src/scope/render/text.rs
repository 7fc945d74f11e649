//! The terminal summary, which fits a screen or two.

use super::{by_size, next_command, totals};
use crate::scope::report::{Report, Unit};
use crate::words::{counted, printable, ranked, some_of};
use anstyle::Style;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const WIDTH: usize = 110;
const UNITS_SHOWN: usize = 20;
/// With no more units than this there is room to say how each is built.
const UNITS_IN_DETAIL: usize = 6;
const NOTES_SHOWN: usize = 5;

pub fn text(report: &Report) -> String {
    let mut lines = header(report);
    let units = by_size(report);
    let (shown, rest) = units.split_at(units.len().min(UNITS_SHOWN));
    let width = shown.iter().map(|unit| unit.name.chars().count()).max().unwrap_or(0).min(30);
    lines.push(String::new());
    lines.extend(
        shown.iter().flat_map(|unit| unit_lines(unit, width, units.len() <= UNITS_IN_DETAIL)),
    );
    if !rest.is_empty() {
        let names: Vec<&str> = rest.iter().map(|unit| unit.name.as_str()).collect();
        lines.push(String::new());
        lines.extend(wrapped(&format!("Smaller units: {}.", some_of(&names, 50)), ""));
    }
    let shared: Vec<&str> = report.cross_cutting.iter().map(|it| it.name.as_str()).collect();
    if !shared.is_empty() {
        lines.push(String::new());
        lines.extend(wrapped(&format!("Cross-cutting: {}.", some_of(&shared, 8)), ""));
    }
    let doubts =
        report.uncertain_areas.iter().map(|area| format!("{}: {}", area.area, area.reason));
    lines.extend(notes("Uncertain", doubts.collect()));
    lines.extend(notes("Limitations", report.limitations.clone()));
    lines.push(String::new());
    lines.push(
        "`--format markdown` gives the whole report. Next, write a spec (or all of them, \
         with --all):"
            .to_owned(),
    );
    lines.push(format!("  {BOLD}{}{BOLD:#}", next_command(report)));
    lines.join("\n") + "\n"
}

fn header(report: &Report) -> Vec<String> {
    let project = &report.project;
    let name = if project.name.is_empty() { String::new() } else { format!("{}: ", project.name) };
    let mut lines = vec![format!("{BOLD}{}{}{BOLD:#}", printable(&name), totals(report))];
    let languages = ranked(
        project.apps.iter().flat_map(|app| std::iter::repeat_n(app.languages[0], app.source_files)),
    );
    let frameworks =
        ranked(project.apps.iter().flat_map(|app| &app.frameworks).map(String::as_str));
    let mut apps: Vec<_> =
        project.apps.iter().filter(|app| !app.name.is_empty() && project.apps.len() > 1).collect();
    apps.sort_by_key(|app| std::cmp::Reverse(app.source_files));
    let rows = [
        ("Built with", [languages, frameworks].concat()),
        ("Apps", apps.iter().map(|app| app.name.as_str()).collect()),
        ("Talks to", project.infrastructure.iter().map(String::as_str).collect()),
        ("Feature flags", project.feature_flags.iter().map(|flag| flag.name.as_str()).collect()),
    ];
    for (label, items) in rows.into_iter().filter(|(_, items)| !items.is_empty()) {
        let fits = |most: &usize| some_of(&items, *most).len() < WIDTH - 16;
        let most = (1..=items.len().min(10)).rev().find(fits).unwrap_or(1);
        lines.push(format!("{DIM}{label:<14}{DIM:#}{}", printable(&some_of(&items, most))));
    }
    lines
}

fn unit_lines(unit: &Unit, width: usize, in_detail: bool) -> Vec<String> {
    let room = WIDTH - width - 2;
    let indent = " ".repeat(width + 2);
    let facts = format!(
        "{} · {} · ",
        counted(unit.operations, if unit.has_only_exports { "export" } else { "entry point" }),
        unit.value_profile.target_persona
    );
    let home =
        cut_front(&printable(&unit.home), room.saturating_sub(facts.chars().count()).max(30));
    let mut lines = vec![
        format!(
            "{BOLD}{:<width$}{BOLD:#}  {}",
            printable(&unit.name),
            cut(&printable(&unit.description), room)
        ),
        format!("{indent}{DIM}{}{home}{DIM:#}", printable(&facts)),
    ];
    if in_detail {
        let mut details = vec![unit.technical_profile.data_flow_summary.clone()];
        details.extend(
            (!unit.dependency_names.is_empty())
                .then(|| format!("Depends on {}", some_of(&unit.dependency_names, 12))),
        );
        let layers =
            unit.layers.iter().flatten().map(|(layer, files)| format!("{layer} {}", files.len()));
        details.extend(
            unit.layers
                .is_some()
                .then(|| format!("Files by layer: {}", layers.collect::<Vec<_>>().join(", "))),
        );
        lines.extend(details.iter().flat_map(|detail| wrapped(detail, &indent)));
    }
    lines
}

fn notes(title: &str, notes: Vec<String>) -> Vec<String> {
    if notes.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![String::new(), format!("{BOLD}{title}{BOLD:#}")];
    for note in notes.iter().take(NOTES_SHOWN) {
        let start = lines.len();
        lines.extend(wrapped(note, "  "));
        lines[start].replace_range(..1, "-");
    }
    lines.extend(
        (notes.len() > NOTES_SHOWN).then(|| format!("  and {} more", notes.len() - NOTES_SHOWN)),
    );
    lines
}

fn wrapped(text: &str, indent: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in printable(text).split(' ') {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(format!("{indent}{word}")),
        }
    }
    lines
}

/// Drops whole clauses where it can.
fn cut(text: &str, room: usize) -> String {
    let Some((end, _)) = text.char_indices().nth(room) else { return text.to_owned() };
    match text[..end].rfind("; ").or(text[..end].rfind(". ")) {
        Some(clause) => format!("{}.", &text[..clause]),
        None => format!("{}…", text[..end].rsplit_once(' ').map_or(&text[..end], |(kept, _)| kept)),
    }
}

/// Keeps the end of a path, which says the most.
fn cut_front(path: &str, room: usize) -> String {
    let mut tails = path.match_indices('/').map(|(at, _)| &path[at..]);
    match path.len() > room {
        true => tails
            .find(|tail| tail.len() < room && tail.len() > 1)
            .map_or(path.to_owned(), |tail| format!("…{tail}")),
        false => path.to_owned(),
    }
}
