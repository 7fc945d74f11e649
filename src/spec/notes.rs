//! The comments that close a spec.

use super::document::{Document, is_heading};
use super::rule::{digest, split_digests, with_digests};
use super::section::{Item, inert, kept};

const UNCERTAINTY: &str = "uncertainty";
const DEFERRED: &str = "deferred";
const MAX_FILES: &str = "max_files";
/// What was there, and not chosen, when this spec was mined, and would otherwise count as new in
/// it.
const UNMINED: &str = "unmined";
/// A person's text whose rule is gone, or ours for a rule that an upgrade could not pair.
const RETIRED: &str = "retired";

pub(super) const NOTE_KEYS: [&str; 5] = [UNCERTAINTY, DEFERRED, MAX_FILES, UNMINED, RETIRED];

impl Document {
    /// Replaces the uncertainties that we wrote, and keeps those that somebody else did.
    pub fn set_uncertainties(&mut self, texts: &[String]) {
        let is_ours = |value: &str| {
            let (text, written) = split_digests(value);
            written == digest(text)
        };
        let values = texts.iter().map(|text| inert(text)).map(|text| with_digests(&text, &[&text]));
        self.replace_notes(UNCERTAINTY, is_ours, values.collect());
    }

    pub fn is_uncertain_about(&self, file: &str) -> bool {
        self.values(UNCERTAINTY).any(|text| text.contains(file))
    }

    pub fn deferred(&self) -> impl Iterator<Item = &str> {
        self.values(DEFERRED).flat_map(|list| list.split(',')).map(str::trim)
    }

    /// The `--max-files` that it was mined with.
    pub fn max_files(&self) -> Option<usize> {
        self.tail.value(MAX_FILES)?.parse().ok()
    }

    pub fn set_deferred(&mut self, files: &[String], max_files: Option<usize>) {
        self.replace_notes(MAX_FILES, |_| true, Vec::from_iter(max_files.map(|n| n.to_string())));
        let list = files.iter().map(|file| inert(file)).collect::<Vec<_>>().join(", ");
        self.replace_notes(DEFERRED, |_| true, Vec::from_iter((!list.is_empty()).then_some(list)));
    }

    /// Entry points, and the ids of blocks that have none.
    pub fn unmined(&self) -> impl Iterator<Item = &str> {
        self.values(UNMINED).flat_map(|list| list.split(" | "))
    }

    pub fn set_unmined(&mut self, names: &[String]) {
        let list = (!names.is_empty()).then(|| names.join(" | "));
        self.replace_notes(UNMINED, |_| true, Vec::from_iter(list));
    }

    /// Keeps what a person wrote in a section that is about to go.
    pub fn retire(&mut self, section: &super::Section) {
        self.add_notes(section.human_text(RETIRED));
    }

    /// Keeps our own words for a section that is about to go.
    pub fn retire_whole(&mut self, section: &super::Section) {
        let id = section.value("id").map(|id| format!("id: {id}"));
        let texts: Vec<&str> = id.as_deref().into_iter().chain([section.body()]).collect();
        self.add_notes(vec![kept(RETIRED, &section.name, &texts)]);
    }

    fn replace_notes(&mut self, key: &str, is_ours: impl Fn(&str) -> bool, values: Vec<String>) {
        if self.tail.values(key).filter(|value| is_ours(value)).eq(&values) {
            return;
        }
        self.tail.items.retain(|item| !item.value(key).is_some_and(&is_ours));
        self.tail.items.dedup_by(|a, b| a.is_blank() && b.is_blank());
        self.add_notes(values.iter().map(|value| Item::meta(key, value)).collect());
        let last = self.tail.items.iter().rposition(|item| !item.is_blank());
        if let Some(last) = last.filter(|last| is_heading(&self.tail.items[*last], "Notes")) {
            self.tail.items.truncate(last);
        }
    }

    fn add_notes(&mut self, notes: Vec<Item>) {
        if notes.is_empty() {
            return;
        }
        let is_flat = self.is_flat();
        let tail = &mut self.tail.items;
        while tail.pop_if(|item| item.is_blank()).is_some() {}
        if !is_flat && !tail.iter().any(|item| is_heading(item, "Notes")) {
            tail.extend((!tail.is_empty()).then(Item::blank));
            tail.push(Item::Prose("## Notes".to_owned()));
        }
        if tail.last().is_some_and(|last| !matches!(last, Item::Comment(_))) {
            tail.push(Item::blank());
        }
        tail.extend(notes);
    }
}
