//! A spec file as blocks and the text between them.

use super::rule::{Rule, split_digests};
use super::section::{Item, OMITTED, Section};
use crate::model::{BlockKind, MINER};
use std::fmt;

#[derive(Clone, Debug, Default)]
pub struct Document {
    /// In the file's order.
    pub blocks: Vec<SpecBlock>,
    /// What follows the last block; all of the file if it has none.
    pub tail: Section,
    /// Why it must not be trusted or edited.
    pub faults: Vec<Fault>,
    pub has_crlf: bool,
    pub has_bom: bool,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub line: u32,
    pub reason: String,
}

#[derive(Clone, Debug)]
pub struct SpecBlock {
    /// The text between the block above and this one. The first block's is the file's header.
    pub lead: Vec<Item>,
    pub kind: BlockKind,
    pub head: Section,
    pub scenarios: Vec<Section>,
}

impl SpecBlock {
    /// The revision of the miner that wrote it; none if a person or an agent did.
    pub fn miner(&self) -> Option<u32> {
        split_digests(self.head.value("miner")?).0.parse().ok()
    }

    /// Whether another revision of the miner wrote it, so that its fingerprints mean nothing.
    pub fn is_outdated(&self) -> bool {
        self.miner().is_some_and(|miner| miner != MINER)
    }

    pub fn set_miner(&mut self, miner: u32) {
        self.head.set_before_digests("miner", miner);
    }

    pub fn id(&self) -> Option<&str> {
        self.head.value("id")
    }

    pub fn has_anchors(&self) -> bool {
        ["id", "enforced", "entry"].iter().any(|key| self.head.value(key).is_some())
    }

    pub fn sections(&self) -> impl Iterator<Item = &Section> {
        std::iter::once(&self.head).chain(&self.scenarios)
    }

    pub fn sections_mut(&mut self) -> impl Iterator<Item = &mut Section> {
        std::iter::once(&mut self.head).chain(&mut self.scenarios)
    }

    pub fn rules(&self) -> impl Iterator<Item = Rule> {
        self.sections().filter_map(Section::rule)
    }

    /// The rules and ids that `omitted` comments in this block name.
    pub fn omitted(&self) -> impl Iterator<Item = &str> {
        self.sections().flat_map(|section| omitted(&section.items))
    }
}

pub fn omitted(items: &[Item]) -> impl Iterator<Item = &str> {
    items.iter().filter_map(|item| Some(item.value(OMITTED)?.split_once('|')?.0.trim()))
}

impl Document {
    pub fn is_outdated(&self) -> bool {
        self.blocks.iter().any(SpecBlock::is_outdated)
    }

    /// The items outside any block.
    pub fn loose_items(&self) -> impl Iterator<Item = &Item> {
        self.blocks.iter().flat_map(|block| &block.lead).chain(&self.tail.items)
    }

    /// The values under `key`, inside blocks or not.
    pub fn values<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        let inside = self.blocks.iter().flat_map(SpecBlock::sections).flat_map(|s| &s.items);
        inside.chain(self.loose_items()).filter_map(move |item| item.value(key))
    }

    pub fn header(&self) -> &[Item] {
        self.blocks.first().map_or(&self.tail.items, |block| &block.lead)
    }

    /// The first paragraph under `## Purpose`.
    pub fn purpose(&self) -> Option<&str> {
        let mut below =
            self.header().iter().skip_while(|item| !is_heading(item, "Purpose")).skip(1);
        let prose = below.find(|item| matches!(item, Item::Prose(_)));
        prose.map(Item::text).filter(|text| !text.starts_with('#'))
    }

    pub fn header_mut(&mut self) -> &mut Vec<Item> {
        self.blocks.first_mut().map_or(&mut self.tail.items, |block| &mut block.lead)
    }

    /// Whether it is in the older layout, with no `##` headings.
    pub fn is_flat(&self) -> bool {
        !self.blocks.is_empty() && !self.loose_items().any(|item| is_heading(item, "Requirements"))
    }

    /// Puts a block after the last of its kind, under the heading that the layout asks for.
    pub fn insert(&mut self, mut block: SpecBlock, is_flat: bool) {
        let title = title_of(block.kind);
        let last_of = |kind| self.blocks.iter().rposition(|other| other.kind == kind);
        let last_of_kind = last_of(block.kind);
        let at = last_of_kind.or(last_of(BlockKind::Requirement)).map_or(0, |at| at + 1);
        if at == 0 || last_of_kind.is_none() {
            block.lead = self.take_text_above(at, title);
        }
        if block.lead.last().is_some_and(|item| !item.is_blank()) {
            block.lead.push(Item::blank());
        }
        if is_flat {
            block.lead.extend([Item::Prose("---".to_owned()), Item::blank()]);
        } else if last_of_kind.is_none() && !block.lead.iter().any(|item| is_heading(item, title)) {
            block.lead.extend([Item::Prose(format!("## {title}")), Item::blank()]);
        }
        self.blocks.insert(at, block);
    }

    /// Of the text where a first block of its kind goes, the part that must stay above it.
    fn take_text_above(&mut self, at: usize, title: &str) -> Vec<Item> {
        let text = self.blocks.get_mut(at).map_or(&mut self.tail.items, |next| &mut next.lead);
        let heading = text.iter().position(|item| is_heading(item, title));
        let starts_next = |item: &Item| match heading {
            Some(_) => item.text().starts_with("## "),
            None => ["Invariants", "Notes"].iter().any(|later| is_heading(item, later)),
        };
        if heading.is_none() && at > 0 {
            return Vec::new();
        }
        let from = heading.map_or(0, |at| at + 1);
        let cut = text[from..].iter().position(starts_next).map_or(text.len(), |cut| from + cut);
        text.drain(..cut).collect()
    }

    /// Takes a block out, and the separator or heading that served it alone.
    pub fn remove(&mut self, at: usize) -> SpecBlock {
        let mut block = self.blocks.remove(at);
        let is_last_invariant = block.kind == BlockKind::Invariant
            && self.blocks.iter().all(|other| other.kind != BlockKind::Invariant);
        let last = block.lead.iter().rposition(|item| !item.is_blank());
        let serves_it = |last: &usize| {
            let item = &block.lead[*last];
            item.text() == "---" || is_last_invariant && is_heading(item, "Invariants")
        };
        if let Some(last) = last.filter(serves_it) {
            block.lead.truncate(last);
        }
        let below = self.blocks.get_mut(at).map_or(&mut self.tail.items, |next| &mut next.lead);
        below.splice(0..0, std::mem::take(&mut block.lead));
        block
    }

    /// The bytes to save: with the line ends and the mark that the file came with.
    pub fn to_file(&self) -> String {
        let text = format!("{}{self}", if self.has_bom { "\u{feff}" } else { "" });
        if self.has_crlf { text.replace('\n', "\r\n") } else { text }
    }
}

fn title_of(kind: BlockKind) -> &'static str {
    match kind {
        BlockKind::Requirement => "Requirements",
        BlockKind::Invariant => "Invariants",
    }
}

pub(super) fn is_heading(item: &Item, title: &str) -> bool {
    let heading = item.text().strip_prefix("## ");
    heading.is_some_and(|heading| heading.trim().eq_ignore_ascii_case(title))
}

fn write_items(out: &mut String, items: &[Item]) {
    for item in items {
        out.push_str(item.text());
        out.push('\n');
    }
}

fn end_paragraph(out: &mut String) {
    if !out.is_empty() && !out.ends_with("\n\n") {
        out.push('\n');
    }
}

fn write_sections(out: &mut String, block: &SpecBlock) {
    for section in block.sections() {
        if section.line == 0 {
            end_paragraph(out);
        }
        out.push_str(&section.heading);
        out.push('\n');
        write_items(out, &section.items);
    }
}

impl fmt::Display for SpecBlock {
    /// Without its lead.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut out = String::new();
        write_sections(&mut out, self);
        writeln!(f, "{}", out.trim_end_matches('\n'))
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut out = String::new();
        for block in &self.blocks {
            if block.head.line == 0 {
                end_paragraph(&mut out);
            }
            write_items(&mut out, &block.lead);
            write_sections(&mut out, block);
        }
        end_paragraph(&mut out);
        write_items(&mut out, &self.tail.items);
        writeln!(f, "{}", out.trim_end_matches('\n'))
    }
}
