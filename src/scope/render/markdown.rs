//! The discovery report in Markdown, with a Mermaid map of the units.

use super::{by_size, next_command, totals};
use crate::scope::report::{Architecture, Project, Relation, Report, Unit};
use crate::words::{code, mermaid_text, printable, some_of};
use std::cmp::Reverse;

const LISTED: usize = 8;
/// A map with more is not readable.
const MAP_UNITS: usize = 40;
const MAP_EDGES: usize = 60;

pub fn markdown(report: &Report) -> String {
    let name =
        if report.project.name.is_empty() { &report.target_path } else { &report.project.name };
    let saturation = match report.saturation_reached {
        true => "All the source was read.",
        false => "Some source was not read: see Limitations.",
    };
    let mut parts =
        vec![format!("# Scope of {}", inert(name)), format!("{}. {saturation}", totals(report))];
    if report.reference_architecture != Architecture::None {
        parts.push(format!(
            "Reference architecture: {}.",
            format!("{:?}", report.reference_architecture).to_lowercase()
        ));
    }
    parts.extend(
        report
            .existing_prd
            .iter()
            .map(|prd| format!("Units are named after the features of {}.", code(prd))),
    );
    let mut section = |title: &str, body: Vec<String>| {
        if body.iter().any(|part| !part.is_empty()) {
            parts.push(format!("## {title}"));
            parts.extend(body.into_iter().filter(|part| !part.is_empty()));
        }
    };
    section("Project", project(&report.project));
    section("Units", vec![overview(report), map(report)]);
    section("Units in detail", report.discovered_units.iter().map(unit).collect());
    let shared = report
        .cross_cutting
        .iter()
        .map(|it| vec![inert(&it.name), it.used_by.len().to_string(), spans(&it.related_files, 3)]);
    section("Cross-cutting code", vec![table(&["Code", "Units that use it", "Where"], shared)]);
    let doubts = report.uncertain_areas.iter().map(|it| {
        format!("**{}**. {} {}", inert(&it.area), inert(&it.reason), inert(&it.suggested_action))
    });
    section("Uncertain areas", vec![bullets(doubts)]);
    let planned = report
        .prd_units
        .iter()
        .map(|it| vec![it.id.clone(), inert(&it.name), it.source_units.join(", ")]);
    section("PRD units", vec![table(&["Id", "Name", "Units"], planned)]);
    section("Limitations", vec![bullets(report.limitations.iter().map(|it| inert(it)))]);
    section(
        "Next",
        vec![format!(
            "Write the spec of a unit with {}, or of all with `--all`.",
            code(&next_command(report))
        )],
    );
    parts.join("\n\n") + "\n"
}

/// Text that can open no markup.
fn inert(text: &str) -> String {
    let mut out = String::new();
    for c in printable(text).chars() {
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '~' | '$' => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out
}

fn spans(items: &[String], most: usize) -> String {
    some_of(&items.iter().map(|item| code(item)).collect::<Vec<_>>(), most)
}

fn bullets(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

/// The facts that have a value.
fn facts(rows: Vec<(&str, String)>) -> String {
    bullets(
        rows.into_iter()
            .filter(|(_, value)| !value.is_empty())
            .map(|(label, value)| format!("**{label}:** {value}")),
    )
}

/// Empty without rows.
fn table(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let row = |cells: Vec<String>| {
        format!(
            "\n| {} |",
            cells.iter().map(|cell| cell.replace('|', "\\|")).collect::<Vec<_>>().join(" | ")
        )
    };
    match rows.map(row).collect::<String>() {
        none if none.is_empty() => none,
        rows => format!("| {} |\n|{}{rows}", header.join(" | "), "---|".repeat(header.len())),
    }
}

fn project(project: &Project) -> Vec<String> {
    let apps = project.apps.iter().map(|app| {
        let built_with = app
            .languages
            .iter()
            .map(|language| (*language).to_owned())
            .chain(app.frameworks.iter().map(|it| inert(it)));
        let folder = if app.folder.is_empty() { "." } else { &app.folder };
        vec![
            inert(&app.name),
            code(folder),
            built_with.collect::<Vec<_>>().join(", "),
            app.source_files.to_string(),
            spans(&app.entry_files, 2),
        ]
    });
    let flags: Vec<String> = project.feature_flags.iter().map(|flag| flag.name.clone()).collect();
    let pages: Vec<String> = project.pages.iter().map(|page| page.name.clone()).collect();
    vec![
        table(&["App", "Folder", "Built with", "Files", "Starts in"], apps),
        facts(vec![
            ("Talks to", project.infrastructure.join(", ")),
            ("Feature flags", spans(&flags, 20)),
            ("Pages", spans(&pages, 20)),
        ]),
    ]
}

fn overview(report: &Report) -> String {
    let row = |unit: &Unit| {
        let value = &unit.value_profile;
        vec![
            inert(&unit.name),
            inert(&value.target_persona),
            inert(&value.user_goal),
            unit.operations.to_string(),
            confidence(unit),
        ]
    };
    table(
        &["Unit", "For", "Goal", "Entry points", "Confidence"],
        by_size(report).into_iter().map(row),
    )
}

fn confidence(unit: &Unit) -> String {
    format!("{:?}", unit.confidence).to_lowercase()
}

fn map(report: &Report) -> String {
    let mut units = by_size(report);
    units.truncate(MAP_UNITS);
    let is_shown = |id: &String| units.iter().any(|unit| unit.id == *id);
    let mut edges: Vec<_> =
        report.relationships.iter().filter(|it| is_shown(&it.from) && is_shown(&it.to)).collect();
    edges.sort_by_key(|edge| Reverse(edge.weight));
    edges.truncate(MAP_EDGES);
    let node = |id: &str| id.replace('-', "");
    let mut lines = vec!["```mermaid".to_owned(), "flowchart LR".to_owned()];
    for unit in &units {
        let label = mermaid_text(&unit.name);
        lines.push(format!("  {}[\"{label}\"]", node(&unit.id)));
    }
    for edge in &edges {
        let arrow = match edge.kind {
            Relation::DependsOn => "-->",
            Relation::Extends => "==>",
            Relation::SharesData => "-.-",
        };
        lines.push(format!("  {} {arrow} {}", node(&edge.from), node(&edge.to)));
    }
    lines.push(
        "```\n\nA thin arrow is a call, a thick one is inheritance, and a dotted line is \
         shared data."
            .to_owned(),
    );
    if units.len() < report.discovered_units.len() || edges.len() < report.relationships.len() {
        lines.push(format!(
            "The map has the {} largest units and the {} strongest links.",
            units.len(),
            edges.len()
        ));
    }
    if units.is_empty() { String::new() } else { lines.join("\n") }
}

fn unit(unit: &Unit) -> String {
    let (value, technical, inventory) =
        (&unit.value_profile, &unit.technical_profile, &unit.unit_inventory);
    let cited = unit
        .evidence
        .iter()
        .map(|it| format!("{} ({})", it.source, code(&format!("{}:{}", it.file, it.line))));
    let tests: Vec<String> = inventory.test_files.iter().map(|test| test.path.clone()).collect();
    let others: Vec<String> =
        unit.entry_points.iter().filter(|address| !address.starts_with('/')).cloned().collect();
    let mut rows = vec![
        ("For", inert(&value.target_persona)),
        ("Category", inert(&value.value_category)),
        ("Capability", code(&unit.capability)),
        ("Flow", inert(&technical.data_flow_summary)),
        ("Main modules", spans(&technical.primary_modules, LISTED)),
        ("Files", spans(&unit.related_files, LISTED)),
        ("Entry points", spans(&others, 2 * LISTED)),
        ("Tests", spans(&tests, 3)),
        ("Depends on", inert(&unit.dependency_names.join(", "))),
        ("Talks to", technical.infrastructure_deps.join(", ")),
        (
            "Evidence",
            format!(
                "{} confidence, from {}",
                confidence(unit),
                cited.collect::<Vec<_>>().join(", ")
            ),
        ),
    ];
    rows.extend(unit.layers.iter().flatten().map(|(layer, files)| (*layer, spans(files, LISTED))));
    let routes = inventory.routes.iter().map(|it| {
        vec![code(&format!("{} {}", it.method, it.path)), code(&it.handler), code(&it.file)]
    });
    let parts = [
        format!("### {} {}", unit.id, inert(&unit.name)),
        inert(&unit.description),
        facts(rows),
        table(&["Route", "Handler", "Declared at"], routes),
    ];
    parts.join("\n\n").trim_end().to_owned()
}
