//! Reads a spec in either layout, line by line as OpenSpec does, and keeps every line.

use super::document::{Document, Fault, SpecBlock};
use super::notes::NOTE_KEYS;
use super::rule::Rule;
use super::section::{DISMISSED, Item, OMITTED, Section};
use crate::model::BlockKind;
use rustc_hash::FxHashSet;

impl Document {
    /// `text` has LF line ends. Never fails: what is wrong goes into `faults`.
    pub fn parse(text: &str) -> Document {
        let mut document = Document { faults: conflicts(text), ..Document::default() };
        let items = items(text, &mut document.faults);
        let last_heading = items.iter().rposition(|(_, item)| item.text().starts_with('#'));
        let mut is_in_block = false;
        let mut ends = Vec::with_capacity(items.len());
        for (at, (_, item)) in items.iter().enumerate() {
            ends.push(ends_block(item, &items[at + 1..], Some(at) > last_heading));
        }
        for ((line, item), ends_block) in items.into_iter().zip(ends) {
            is_in_block &= !ends_block;
            document.add(line, item, &mut is_in_block);
        }
        document.find_duplicate_ids();
        document
    }

    fn add(&mut self, line: u32, item: Item, is_in_block: &mut bool) {
        let section = |name: &str| Section {
            heading: item.text().to_owned(),
            name: name.to_owned(),
            line,
            items: Vec::new(),
        };
        if let Some(reason) = fault_in(&item, *is_in_block) {
            self.faults.push(Fault { line, reason });
        }
        let kinds = [(BlockKind::Requirement, "Requirement"), (BlockKind::Invariant, "Invariant")];
        let opened =
            kinds.iter().find_map(|(kind, word)| Some((*kind, named(&item, "###", word)?)));
        if let Some((kind, name)) = opened {
            let lead = std::mem::take(&mut self.tail.items);
            self.blocks.push(SpecBlock { lead, kind, head: section(name), scenarios: Vec::new() });
            *is_in_block = true;
            return;
        }
        match (self.blocks.last_mut().filter(|_| *is_in_block), named(&item, "####", "Scenario")) {
            (None, _) => self.tail.items.push(item),
            (Some(block), Some(name)) => block.scenarios.push(section(name)),
            (Some(block), None) => {
                block.scenarios.last_mut().unwrap_or(&mut block.head).items.push(item)
            }
        }
    }

    fn find_duplicate_ids(&mut self) {
        let mut seen = FxHashSet::default();
        for block in &self.blocks {
            if let Some(id) = block.id().filter(|id| !seen.insert(*id)) {
                let reason = format!("the id {} is used twice", crate::words::code(id));
                self.faults.push(Fault { line: block.head.line, reason });
            }
        }
    }
}

fn conflicts(text: &str) -> Vec<Fault> {
    let is_marker = |line: &str| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>");
    let reason = "it has merge conflict markers; take either side and mine again".to_owned();
    let at = text.lines().position(is_marker);
    at.map(|at| Fault { line: at as u32 + 1, reason }).into_iter().collect()
}

fn fault_in(item: &Item, is_in_block: bool) -> Option<String> {
    let (key, value) = item.pair()?;
    let has_reason = || value.split_once('|').is_some_and(|(_, why)| !why.trim().is_empty());
    let is_number = || value.split(' ').next().is_some_and(|word| word.parse::<u32>().is_ok());
    Some(match key {
        "rule" | "miner" if !is_in_block => {
            format!("a `{key}` comment is under no `### Requirement:` or `### Invariant:` heading")
        }
        "rule" if Rule::parse(value).is_none() => "a `rule` comment holds no fingerprint".into(),
        "miner" if !is_number() => "a `miner` comment holds no number".into(),
        DISMISSED if value.is_empty() => "a `dismissed` comment gives no reason".into(),
        OMITTED if !has_reason() => "an `omitted` comment must read `RULE or ID | reason`".into(),
        _ => return None,
    })
}

/// The name in `### Word: name`.
fn named<'a>(item: &'a Item, level: &str, word: &str) -> Option<&'a str> {
    let Item::Prose(text) = item else { return None };
    let (start, name) = text.strip_prefix(level)?.split_once(':')?;
    start.trim().eq_ignore_ascii_case(word).then(|| name.trim())
}

fn heading_level(line: &str) -> Option<usize> {
    let level = line.bytes().take_while(|&b| b == b'#').count();
    ((1..=6).contains(&level) && line[level..].starts_with([' ', '\t'])).then_some(level)
}

fn ends_block(item: &Item, rest: &[(u32, Item)], is_past_headings: bool) -> bool {
    let is_major = |item: &Item| heading_level(item.text()).is_some_and(|level| level <= 3);
    let is_note = |item: &Item| item.pair().is_some_and(|(key, _)| NOTE_KEYS.contains(&key));
    if item.text() == "---" {
        let next = rest.iter().map(|(_, item)| item).find(|item| !item.is_blank());
        return next.is_none_or(|next| is_major(next) || is_note(next));
    }
    // The flat layout has no heading above its closing comments.
    is_major(item) || is_past_headings && is_note(item)
}

/// Each item with its first line's number.
fn items(text: &str, faults: &mut Vec<Fault>) -> Vec<(u32, Item)> {
    let lines: Vec<&str> = text.lines().collect();
    let mut items = Vec::new();
    let mut at = 0;
    while at < lines.len() {
        let (rest, line) = (&lines[at..], at as u32 + 1);
        let start = rest[0].trim_start();
        let mut closed = |end: Option<usize>, what: &str| {
            let fault = || Fault { line, reason: format!("a {what} is never closed") };
            faults.extend(end.is_none().then(fault));
            end.map_or(rest.len(), |end| end + 1)
        };
        let (length, make): (usize, fn(String) -> Item) = if start.is_empty() {
            (1, Item::Blank)
        } else if start.starts_with("<!--") {
            (closed(rest.iter().position(|l| l.contains("-->")), "comment"), Item::Comment)
        } else if let Some(fence) = fence(start) {
            let end = rest[1..].iter().position(|l| l.trim_start().starts_with(fence));
            (closed(end.map(|end| end + 1), "code fence"), Item::Prose)
        } else if start.starts_with('>') {
            (rest.iter().take_while(|l| l.trim_start().starts_with('>')).count(), Item::Quote)
        } else if let Some(end) = (at == 0).then(|| front_matter_end(rest)).flatten() {
            (end + 1, Item::Prose)
        } else {
            (prose_length(rest), Item::Prose)
        };
        items.push((line, make(rest[..length].join("\n"))));
        at += length;
    }
    items
}

fn front_matter_end(lines: &[&str]) -> Option<usize> {
    let end = lines.iter().skip(1).position(|line| line.trim_end() == "---")? + 1;
    let has_blocks = lines[..end].iter().any(|line| line.starts_with("### "));
    (lines[0].trim_end() == "---" && !has_blocks).then_some(end)
}

fn fence(start: &str) -> Option<&str> {
    let mark = start.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let (fence, info) = start.split_at(start.len() - start.trim_start_matches(mark).len());
    (fence.len() >= 3 && !info.contains('`')).then_some(fence)
}

/// A heading or a rule stands alone. A list goes on over blank lines, as a formatter may leave it.
fn prose_length(lines: &[&str]) -> usize {
    let stands_alone = |line: &str| heading_level(line).is_some() || line == "---";
    let is_bullet = |line: &str| ["- ", "* ", "+ "].iter().any(|mark| line.starts_with(mark));
    let goes_on = |at: &usize| {
        let start = lines[*at].trim_start();
        if start.is_empty() {
            return is_bullet(lines[0]) && lines.get(at + 1).is_some_and(|next| is_bullet(next));
        }
        let starts_other = start.starts_with("<!--") || lines[*at].starts_with('>');
        !(starts_other || stands_alone(lines[*at]) || fence(start).is_some())
    };
    if stands_alone(lines[0]) { 1 } else { 1 + (1..lines.len()).take_while(goes_on).count() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn faults(text: &str) -> Vec<(u32, String)> {
        Document::parse(text).faults.into_iter().map(|fault| (fault.line, fault.reason)).collect()
    }

    #[test]
    fn headings_in_fences_and_comments_open_nothing() {
        let text =
            "### Requirement: A\n```\n### Requirement: B\n```\n<!--\n### Invariant: C\n-->\n";
        let document = Document::parse(text);
        assert_eq!(document.blocks.len(), 1);
        assert_eq!(document.to_string(), text);
    }

    #[test]
    fn closing_comments_of_the_flat_layout_are_outside_the_last_block() {
        let text = "# Spec\n\n---\n\n### Invariant: A\n\nIt SHALL.\n\n<!-- deferred: a.ts -->\n";
        let document = Document::parse(text);
        assert_eq!(document.tail.value("deferred"), Some("a.ts"));
        assert!(document.is_flat());
    }

    #[test]
    fn faults_name_their_line_and_cause() {
        let block = "### Requirement: A\n<!-- id: a -->\n";
        assert_eq!(faults(&block.repeat(2)), [(3, "the id `a` is used twice".to_owned())]);
        assert!(faults("x\n<<<<<<< HEAD\n")[0].1.contains("conflict markers"));
        assert!(faults("### Requirment: A\n<!-- miner: 1 -->")[0].1.contains("under no"));
        assert!(faults(&format!("{block}<!-- rule: xyz -->"))[0].1.contains("no fingerprint"));
        assert!(faults(&format!("{block}<!-- dismissed -->"))[0].1.contains("no reason"));
        assert!(faults(&format!("{block}<!-- open"))[0].1.contains("never closed"));
    }
}
