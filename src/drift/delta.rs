//! The difference between specs and their re-mined selves, as an OpenSpec change.

use super::{Finding, FindingKind, Plan, Request, Spec};
use crate::model::BlockKind;
use crate::spec::{Document, Item, Layout, SpecBlock, Stamp};
use std::fmt::Write;

pub struct Change {
    /// Each capability's name and the text of its delta.
    pub deltas: Vec<(String, String)>,
    /// What no delta can express, for `mine` to apply after archiving.
    pub left_over: Vec<String>,
}

/// `plan` holds the specs as they are against the newer revision; `findings` say which blocks the
/// branch touched. A capability with no spec yet starts with just those, and lists the rest as
/// unmined.
pub fn change(specs: &[Spec], plan: &Plan, findings: &[Finding], stamp: &Stamp) -> Change {
    let told = findings.iter().filter(|finding| finding.kind != FindingKind::Unexplained);
    let concerned = plan.concerning(&Vec::from_iter(told.cloned()));
    let request = |is_for_delta| Request {
        chosen: &concerned.capabilities,
        layout: Layout::Openspec,
        stamp,
        is_for_delta,
    };
    let touched = |id: &str| concerned.ids.contains(id);
    let mut change = Change { deltas: Vec::new(), left_over: Vec::new() };
    let nothing = Document::default();
    for (expressible, whole) in
        plan.rewrite(&request(true)).iter().zip(plan.rewrite(&request(false)))
    {
        let spec = specs.iter().find(|spec| spec.name == whole.name);
        let before = spec.map_or(&nothing, |spec| &spec.document);
        let delta = delta(before, &expressible.document, touched);
        if !delta.is_empty() {
            let purpose = if whole.is_new { purpose(&whole.document) } else { String::new() };
            change.deltas.push((whole.name.clone(), format!("{purpose}{}\n", delta.trim_end())));
        }
        let left_over = left_over(before, &whole.document, touched).into_iter();
        change.left_over.extend(left_over.map(|what| format!("{}: {what}", whole.name)));
    }
    change
}

fn of_kind(document: &Document, kind: BlockKind) -> impl Iterator<Item = &SpecBlock> {
    document.blocks.iter().filter(move |block| block.kind == kind)
}

/// The same block in another version of the document. One that had no id has kept its name.
fn twin<'a>(block: &SpecBlock, other: &'a Document) -> Option<&'a SpecBlock> {
    of_kind(other, block.kind).find(|candidate| match (block.id(), candidate.id()) {
        (Some(one), Some(other)) => one == other,
        _ => block.head.name == candidate.head.name,
    })
}

fn delta(before: &Document, after: &Document, is_touched: impl Fn(&str) -> bool) -> String {
    let (mut added, mut modified) = (String::new(), String::new());
    let (mut removed, mut renamed) = (String::new(), String::new());
    let is_passed_over = |block: &&SpecBlock| {
        before.blocks.is_empty()
            && (block.kind == BlockKind::Invariant || !block.id().is_some_and(&is_touched))
    };
    for block in of_kind(after, BlockKind::Requirement).filter(|block| !is_passed_over(block)) {
        let Some(was) = twin(block, before) else {
            writeln!(added, "{block}").ok();
            continue;
        };
        if was.head.name != block.head.name {
            let (from, to) = (&was.head.name, &block.head.name);
            writeln!(renamed, "- FROM: `### Requirement: {from}`\n- TO: `### Requirement: {to}`")
                .ok();
        }
        let is_ours = block.miner().is_some();
        if was.to_string() != block.to_string() || is_ours && block.id().is_some_and(&is_touched) {
            writeln!(modified, "{block}").ok();
        }
    }
    // OpenSpec rejects a spec with no Requirement.
    if of_kind(after, BlockKind::Requirement).next().is_some() {
        for was in of_kind(before, BlockKind::Requirement).filter(|was| twin(was, after).is_none())
        {
            let reason = "**Reason**: The code no longer has this behaviour.";
            writeln!(removed, "### Requirement: {}\n\n{reason}\n", was.head.name).ok();
        }
    }
    // A delta has no notes, so this travels in a block.
    let others = after.blocks.iter().filter(is_passed_over);
    let others = others.filter_map(|block| block.head.value("entry").or(block.id()));
    let unmined: Vec<&str> = after.unmined().chain(others).collect();
    if before.blocks.is_empty() && !added.is_empty() && !unmined.is_empty() {
        writeln!(added, "{}\n", Item::meta("unmined", &unmined.join(" | ")).text()).ok();
    }
    let sections =
        [("ADDED", added), ("MODIFIED", modified), ("REMOVED", removed), ("RENAMED", renamed)];
    let filled = sections.into_iter().filter(|(_, text)| !text.is_empty());
    filled.map(|(title, text)| format!("## {title} Requirements\n\n{text}")).collect()
}

fn purpose(document: &Document) -> String {
    let from_heading = document.header().iter().skip_while(|item| item.text() != "## Purpose");
    let texts = from_heading.filter(|item| !item.is_blank()).take(2).map(Item::text);
    texts.flat_map(|text| [text, "\n\n"]).collect()
}

fn left_over(
    before: &Document,
    after: &Document,
    is_touched: impl Fn(&str) -> bool,
) -> Vec<String> {
    let mut left_over = Vec::new();
    let mut note = |action: &str, block: &SpecBlock| {
        left_over.push(format!("{action} \"{}\"", block.head.name));
    };
    for block in of_kind(after, BlockKind::Invariant) {
        match twin(block, before) {
            None if before.blocks.is_empty() && !block.id().is_some_and(&is_touched) => {}
            None => note("add the Invariant", block),
            Some(was) if was.to_string() != block.to_string() => note("update the Invariant", was),
            Some(_) => {}
        }
    }
    let is_emptied = of_kind(after, BlockKind::Requirement).next().is_none();
    for was in &before.blocks {
        match twin(was, after) {
            None if was.kind == BlockKind::Invariant => note("remove the Invariant", was),
            None if is_emptied => note("remove the spec along with its Requirement", was),
            None => {}
            Some(now) => {
                let is_kept = |line: u32| now.scenarios.iter().any(|other| other.line == line);
                for dropped in was.scenarios.iter().filter(|scenario| !is_kept(scenario.line)) {
                    note(&format!("drop the scenario \"{}\" from", dropped.name), was);
                }
            }
        }
    }
    left_over
}

impl Change {
    /// `range` says in inline Markdown which revisions were compared; `summary` is their findings.
    pub fn proposal(&self, range: &str, summary: &str) -> String {
        let mut text = format!(
            "## Why\n\nThe behaviour of the code changed {range}, and the specs must say so.\n\n\
             ## What Changes\n\n{summary}"
        );
        if !self.left_over.is_empty() {
            text += "\n## After archiving\n\n";
            text += "No delta can express these. Run `specmine mine --all` to apply them.\n\n";
            text.extend(self.left_over.iter().flat_map(|what| ["- ", what, "\n"]));
        }
        text
    }
}
