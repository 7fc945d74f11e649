//! The model as spec text.

use super::document::{Document, SpecBlock};
use super::header::{Stamp, source_files};
use super::rule::{Rule, RuleKind, with_digests};
use super::section::{Item, Section, inert};
use crate::model::{Block, BlockKind, Capability, MINER, Scenario};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Layout {
    /// With the headings and the purpose that OpenSpec needs
    Openspec,
    /// Blocks between `---` lines and no more
    Flat,
}

/// A new spec with no blocks in it yet.
pub fn empty(capability: &Capability, layout: Layout, stamp: &Stamp) -> Document {
    let mut items = vec![
        Item::Prose(format!("---\ndescription: {}\n---", yaml(&capability.description))),
        Item::Prose(format!("# Spec: {}", capability.name)),
        Item::blank(),
        stamp.header(&source_files(&capability.blocks)),
    ];
    if layout == Layout::Openspec {
        let purpose = ["## Purpose".to_owned(), capability.purpose.clone()];
        items.extend(purpose.into_iter().flat_map(|text| [Item::blank(), Item::Prose(text)]));
    }
    Document { tail: Section { items, ..Section::default() }, ..Document::default() }
}

/// A plain scalar where YAML reads it back unchanged, else a quoted one.
fn yaml(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphabetic)
        && text.ends_with('.')
        && !text.contains(": ")
        && !text.contains(" #");
    if is_plain { text.to_owned() } else { serde_json::Value::from(text).to_string() }
}

/// The most lines that a block takes in a spec, the blank line below it included. The flat layout
/// adds two.
pub fn line_count(mined: &Block) -> usize {
    let entries = mined.entries.len();
    let optional = [&mined.entities, &mined.depends_on, &mined.triggers];
    let metadata = 4 + entries + optional.iter().filter(|list| !list.is_empty()).count();
    let by_kind = if mined.kind == BlockKind::Invariant { 3 } else { 1 };
    let scenario = |s: &Scenario| {
        4 + alternatives(&s.when).len() + s.then.len() + usize::from(s.test.is_some())
    };
    let scenarios: usize = mined.scenarios.iter().map(scenario).sum();
    4 + metadata + by_kind + usize::from(mined.verified_by.is_some()) + scenarios
}

/// Its links are left to `set_links`, which needs the other blocks' names.
pub fn block(mined: &Block, id: &str, name: &str, stamp: &Stamp) -> SpecBlock {
    let mut items = vec![Item::blank(), Item::Prose(mined.description.clone()), Item::blank()];
    let level = match mined.kind {
        BlockKind::Requirement => "### Requirement",
        BlockKind::Invariant => {
            items.extend([stamp.quote(), Item::blank()]);
            "### Invariant"
        }
    };
    let mut head = Section::new(level, name, items);
    head.set("id", &[id.to_owned()]);
    set_anchors(&mut head, mined);
    set_test(&mut head, "verified_by", mined.verified_by.as_deref());
    sign_block(&mut head, mined, name);
    let scenarios = mined.scenarios.iter().map(|mined| scenario(mined, &mined.name)).collect();
    let mut block = SpecBlock { lead: Vec::new(), kind: mined.kind, head, scenarios };
    block.set_record(mined, &[]);
    block
}

pub fn set_anchors(head: &mut Section, mined: &Block) {
    set_shared_list(head, "entities", &mined.entities, |item| !item.contains(' '));
    for (key, value) in [("enforced", &mined.enforced), ("source", &mined.source)] {
        let remark = head.value(key).and_then(|was| was.strip_prefix(&format!("{value} ")));
        if let Some(remark) = remark.map(|remark| Item::meta("note", remark)) {
            head.append(remark);
        }
        set_list(head, key, &[value]);
    }
    head.set("entry", &mined.entries.iter().map(|entry| inert(entry)).collect::<Vec<_>>());
}

pub fn set_links(
    head: &mut Section,
    depends_on: &[&str],
    triggers: &[&str],
    is_ours: impl Fn(&str) -> bool,
) {
    set_shared_list(head, "depends_on", depends_on, &is_ours);
    set_shared_list(head, "triggers", triggers, &is_ours);
}

/// As `set_list`, but what a person added to the list stays at its end.
fn set_shared_list(
    section: &mut Section,
    key: &str,
    list: &[impl AsRef<str>],
    is_ours: impl Fn(&str) -> bool,
) {
    let mut items: Vec<String> = list.iter().map(|item| inert(item.as_ref())).collect();
    let is_listed = |item: &str| items.iter().flat_map(|it| it.split(", ")).any(|it| it == item);
    let written = section.values(key).flat_map(|value| value.split(", "));
    let theirs = written.filter(|item| !item.is_empty() && !is_listed(item) && !is_ours(item));
    let theirs: Vec<String> = theirs.map(str::to_owned).collect();
    items.extend(theirs);
    section.set(key, (!items.is_empty()).then(|| items.join(", ")).as_slice());
}

pub fn set_test(section: &mut Section, key: &str, test: Option<&str>) {
    set_list(section, key, test.as_slice());
}

fn set_list(section: &mut Section, key: &str, list: &[impl AsRef<str>]) {
    let joined = list.iter().map(|item| inert(item.as_ref())).collect::<Vec<_>>().join(", ");
    section.set(key, (!joined.is_empty()).then_some(joined).as_slice());
}

/// Records the miner, an Invariant's rule, and that `name` and the description are our words.
pub fn sign_block(head: &mut Section, mined: &Block, name: &str) {
    let rule = mined.rule.map(|print| Rule::new(RuleKind::Invariant, print).to_string());
    head.set("rule", rule.as_slice());
    head.set("miner", &[with_digests(MINER, &[name, &mined.description])]);
}

pub fn scenario(mined: &Scenario, name: &str) -> Section {
    let items = vec![Item::Prose(steps(mined)), Item::blank()];
    let mut section = Section::new("#### Scenario", name, items);
    set_test(&mut section, "test", mined.test.as_deref());
    sign_scenario(&mut section, mined, name);
    section
}

pub fn sign_scenario(section: &mut Section, mined: &Scenario, name: &str) {
    section.set("rule", &[with_digests(Rule::of(mined), &[name, &steps(mined)])]);
}

/// The alternatives of a WHEN, if they are too many for one line.
fn alternatives(when: &str) -> Vec<&str> {
    const FEWEST_LISTED: usize = 3;
    let listed: Vec<&str> = when.split("; or ").collect();
    // After "either" or "for one of", the alternatives are only a part of the condition.
    let stands_alone = |it: &&str| {
        it.matches('`').count().is_multiple_of(2)
            && !it.contains("either ")
            && !it.starts_with("for ")
            && it.starts_with(char::is_alphabetic)
    };
    let is_list = listed.len() >= FEWEST_LISTED && listed.iter().all(stands_alone);
    if is_list { listed } else { Vec::new() }
}

pub fn steps(mined: &Scenario) -> String {
    let mut text = match &alternatives(&mined.when)[..] {
        [] => format!("- **WHEN** {}", mined.when),
        listed => format!("- **WHEN** any of these holds:\n  - {}", listed.join("\n  - ")),
    };
    for (at, outcome) in mined.then.iter().enumerate() {
        text += if at == 0 { "\n- **THEN** " } else { "\n- **AND** " };
        text += outcome;
    }
    text
}
