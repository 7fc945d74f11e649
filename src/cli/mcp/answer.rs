//! A command's output made small enough for a model to read.

use super::served::{Printed, Served};
use crate::words::{counted, printable};
use serde_json::Value;

/// Some 2,000 tokens.
const PAGE_BYTES: usize = 8_000;

/// Pages end between lines. Warnings go on the first.
pub fn page(printed: &Printed, number: usize) -> anyhow::Result<String> {
    let mut pages = vec![String::new()];
    for line in printed.stdout.lines() {
        let line = squeezed(line);
        match pages.last_mut() {
            Some(page) if page.is_empty() || page.len() + line.len() <= PAGE_BYTES => {
                *page += &line
            }
            _ => pages.push(line),
        }
    }
    let count = pages.len();
    anyhow::ensure!(number <= count, "the answer has only {}", counted(count, "page"));
    let mut text = pages.swap_remove(number - 1);
    if number == 1 && !printed.warnings.is_empty() {
        text += &format!("\n{}\n", printed.warnings);
    }
    if number < count {
        text += &format!("\n[Page {number} of {count}. Ask again with page={}.]\n", number + 1);
    }
    Ok(text)
}

/// With its line end, and without the padding of a table. Source lines keep their indentation.
fn squeezed(line: &str) -> String {
    let line = &line[..line.floor_char_boundary(PAGE_BYTES - 1)];
    if line.contains(" | ") {
        return format!("{line}\n");
    }
    let indent = &line[..line.len() - line.trim_start().len()];
    let cells: Vec<&str> = line.split("  ").map(str::trim).filter(|it| !it.is_empty()).collect();
    format!("{indent}{}\n", cells.join("  "))
}

pub fn rows_with(table: &str, text: &str) -> String {
    let wanted = text.to_lowercase();
    let holds = |row: &&str| {
        Vec::from_iter(row.split_whitespace()).join(" ").to_lowercase().contains(&wanted)
    };
    let rows: Vec<&str> = table.lines().filter(holds).collect();
    if rows.is_empty() { "No row holds that text.".to_owned() } else { rows.join("\n") }
}

/// `command` is `mine`, with the flag that chooses a capability if one was asked for.
pub fn rules(mut command: Vec<String>, served: &Served) -> anyhow::Result<Printed> {
    let is_chosen = command.len() > 1;
    command.push("--format=json".to_owned());
    let printed = served.run(&command)?;
    let model: Value = serde_json::from_str(&printed.stdout)?;
    let mut lines = Vec::new();
    for capability in items(&model["capabilities"]) {
        let (name, blocks) = (text(&capability["name"]), items(&capability["blocks"]));
        lines.push(format!("{name}: {}", counted(blocks.len(), "block")));
        if is_chosen {
            lines.extend(blocks.iter().flat_map(block));
            let notes = items(&capability["uncertainties"]).iter();
            lines.extend(notes.map(|note| format!("Uncertain: {}", text(note))));
        }
    }
    let stdout = if lines.is_empty() { "No rules found.".to_owned() } else { lines.join("\n") };
    Ok(Printed { stdout, ..printed })
}

fn block(block: &Value) -> Vec<String> {
    let [name, id, description] = ["name", "id", "description"].map(|key| text(&block[key]));
    let scenario = |scenario: &Value| {
        let [when, then] = ["when", "then"].map(|key| text(&scenario[key]));
        format!("- WHEN {when} THEN {then}{}", place(scenario))
    };
    let head = format!("\n{name} [{id}]{}\n{description}", place(block));
    std::iter::once(head).chain(items(&block["scenarios"]).iter().map(scenario)).collect()
}

fn place(rule: &Value) -> String {
    let first = items(&rule["evidence"]).first();
    first.map(|it| format!(" ({}:{})", text(&it["file"]), it["line"])).unwrap_or_default()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> String {
    printable(value.as_str().unwrap_or_default())
}
