//! An explanation for a terminal: each sentence, then the lines that it came from.

use super::{Explanation, Match, SourceLine};
use crate::analysis::Entrance;
use crate::model::{BlockKind, Change, Evidence, Item, Level, Scenario};
use crate::words::printable;
use anstyle::{AnsiColor, Style};
use std::collections::BTreeMap;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const KEYWORD: Style = AnsiColor::Cyan.on_default();

pub fn text(explanation: &Explanation) -> String {
    if let Some(skipped) = &explanation.skipped {
        return format!("{} gives no rules: {}.\n", printable(&skipped.file), skipped.reason);
    }
    let blocks = explanation.matches.iter().map(|it| block(it, explanation).join("\n") + "\n");
    blocks.collect::<Vec<_>>().join("\n")
}

/// Each match in a few lines, with the place of each rule and no source.
pub fn list(matches: &[Match], has_facts: bool) -> String {
    let place = |evidence: &[Evidence]| {
        let at = |it: &Evidence| format!(" {DIM}({}:{}){DIM:#}", printable(&it.file), it.line);
        evidence.first().map(at).unwrap_or_default()
    };
    let mut out = String::new();
    for found @ Match { block, .. } in matches {
        let entries = printable(&block.entries.join(", "));
        let (gap, id) = (if entries.is_empty() { "" } else { "  " }, printable(&block.id));
        out += &format!("{BOLD}{}{BOLD:#}{gap}{entries}  {DIM}[{id}]{DIM:#}\n", block.name);
        let facts = behaviour(found).into_iter().filter(|(key, _)| has_facts || *key == "who");
        out.extend(facts.filter_map(fact).map(|line| line + "\n"));
        if block.kind == BlockKind::Invariant {
            out += &format!("  {}{}\n", block.description, place(&block.evidence));
        }
        for Scenario { when, then, evidence, .. } in &block.scenarios {
            out += &format!("  - when {when}, {}{}\n", then.join(" and "), place(evidence));
        }
    }
    out
}

fn fact((key, value): (&str, String)) -> Option<String> {
    (!value.is_empty()).then(|| format!("  {DIM}{key}:{DIM:#} {}", printable(&value)))
}

/// Who may call it, what it takes and gives, and what it writes.
fn behaviour(Match { block, entrances, .. }: &Match) -> Vec<(&'static str, String)> {
    // A job or a consumer with no gate is not open to anyone: nobody calls it.
    let has_callers = |it: &&Entrance| {
        let kind = it.entry.split(' ').next().unwrap_or_default();
        it.level != Level::Public || !matches!(kind, "job" | "consumer" | "cli" | "export")
    };
    let mut facts: Vec<_> =
        entrances.iter().filter(has_callers).map(|it| ("who", who(it))).collect();
    facts.extend(block.contract.inputs.iter().map(|item| ("takes", input(item))));
    let outputs = block.contract.outputs.iter().filter(|item| {
        !item.name.contains('.')
            || item.name.starts_with("[].") && item.name.matches('.').count() == 1
    });
    let outputs = outputs.map(|item| if item.name.is_empty() { &*item.ty } else { &*item.name });
    facts.push(("returns", Vec::from_iter(outputs).join(", ")));
    facts.extend(block.writes.iter().map(|write| {
        let key = match write.change {
            Change::Create => "creates",
            Change::Save => "saves",
            Change::Update => "updates",
            Change::Delete => "deletes",
        };
        match write.fields.as_slice() {
            [] => (key, write.entity.clone()),
            fields => (key, format!("{} ({})", write.entity, fields.join(", "))),
        }
    }));
    facts.dedup();
    facts
}

/// `name (body, string, required, maxLength 80)`.
fn input(item: &Item) -> String {
    let place = format!("{:?}", item.place).to_lowercase();
    let presence = if item.is_required { "required" } else { "optional" };
    let default = item.default.as_ref().map(|value| format!("default {value}"));
    let traits = [&*place, &item.ty, presence].into_iter().chain(default.as_deref());
    let traits = traits.chain(item.limits.iter().map(String::as_str)).filter(|it| !it.is_empty());
    let name = if item.name.is_empty() { "the whole" } else { &item.name };
    format!("{name} ({})", Vec::from_iter(traits).join(", "))
}

fn who(Entrance { method, level, needs, checks, .. }: &Entrance) -> String {
    let who = match level {
        Level::Public => "anyone".to_owned(),
        Level::SignedIn => "callers who are signed in".to_owned(),
        Level::Privileged => format!("callers with {}", needs.join(", ")),
        Level::Unknown => "not known; `specmine coverage` says what could not be read".to_owned(),
    };
    let method = method.as_ref().map(|method| format!("for {method}, ")).unwrap_or_default();
    match checks.as_slice() {
        [] => format!("{method}{who}"),
        _ => format!("{method}{who} (checked by {})", checks.join(", ")),
    }
}

fn block(
    found @ Match { capability, block, .. }: &Match,
    explanation: &Explanation,
) -> Vec<String> {
    let kind = if block.kind == BlockKind::Requirement { "Requirement" } else { "Invariant" };
    let mut lines = vec![format!("{BOLD}{kind}: {}{BOLD:#}", block.name)];
    let facts = [
        ("id", block.id.clone()),
        ("capability", capability.clone()),
        ("entry", block.entries.join(", ")),
        ("entities", block.entities.join(", ")),
        ("depends on", block.depends_on.join(", ")),
        ("triggers", block.triggers.join(", ")),
        ("verified by", block.verified_by.clone().unwrap_or_default()),
    ];
    lines.extend(facts.into_iter().chain(behaviour(found)).filter_map(fact));
    lines.extend([String::new(), format!("  {}", block.description)]);
    lines.extend(sources(&block.evidence, explanation));
    for it in &block.scenarios {
        lines.extend(scenario(it));
        lines.extend(sources(&it.evidence, explanation));
    }
    for note in &block.uncertainties {
        lines.extend([String::new(), format!("  {BOLD}Uncertain:{BOLD:#} {note}")]);
    }
    lines
}

fn scenario(scenario: &Scenario) -> Vec<String> {
    let step = |keyword: &str, text: &str| format!("    {KEYWORD}{keyword:4}{KEYWORD:#} {text}");
    let title = format!("  {BOLD}Scenario: {}{BOLD:#}", scenario.name);
    let mut lines = vec![String::new(), title, step("WHEN", &scenario.when)];
    lines.extend(
        scenario.in_full.iter().map(|whole| format!("         {DIM}in full:{DIM:#} {whole}")),
    );
    let keywords = std::iter::once("THEN").chain(std::iter::repeat("AND"));
    lines.extend(keywords.zip(&scenario.then).map(|(keyword, text)| step(keyword, text)));
    let test = |test: &String| format!("    {DIM}test:{DIM:#} {}", printable(test));
    lines.extend(scenario.test.iter().map(test));
    lines
}

/// Each file once, in the order of the evidence, with its lines in their own order.
fn sources(evidence: &[Evidence], explanation: &Explanation) -> Vec<String> {
    let mut files: Vec<(&Evidence, BTreeMap<u32, &str>)> = Vec::new();
    for cited in evidence {
        let lines = explanation.excerpts[cited].iter();
        let lines = lines.map(|SourceLine { line, text, .. }| (*line, text.as_str()));
        match files.iter_mut().find(|(first, _)| first.file == cited.file) {
            Some((_, known)) => known.extend(lines),
            None => files.push((cited, lines.collect())),
        }
    }
    let mut out = Vec::new();
    for (first, lines) in files {
        out.push(format!("    {DIM}--> {}:{}{DIM:#}", printable(&first.file), first.line));
        let indent = |text: &&str| text.len() - text.trim_start_matches(' ').len();
        let shared = lines.values().map(indent).min().unwrap_or(0);
        let row =
            |(line, text): (u32, &str)| format!("{DIM}{line:>7} |{DIM:#} {}", &text[shared..]);
        out.extend(lines.into_iter().map(row));
    }
    out
}
