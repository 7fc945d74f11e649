//! The quoted lines that say when a spec was mined and verified, and from which files.
//!
//! A formatter may have joined and wrapped them, so they are searched and never taken by line.

use super::document::Document;
use super::section::Item;
use crate::model::Block;
use crate::words::code;
use regex::{NoExpand, Regex};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

/// In each pattern, `~` is white space that may hold a wrapped line's `>`.
fn pattern(text: &str) -> Regex {
    Regex::new(&text.replace('~', "[ \n>]+")).expect("the pattern is valid")
}

static MINED: LazyLock<Regex> = LazyLock::new(|| pattern("Last~mined:~[0-9-]+"));
static VERIFIED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"Last~verified:~[0-9-]+(?:~\((?:commit~([0-9a-f]+)|[^)]*)\))?"));
static SOURCE: LazyLock<Regex> = LazyLock::new(|| pattern("(?s)Source:~(.*?)~Last~verified:"));

#[derive(Clone, Default)]
pub struct Stamp {
    /// `2026-12-25`.
    pub date: String,
    /// The short hash of HEAD.
    pub commit: Option<String>,
}

impl Stamp {
    fn verified(&self) -> String {
        match &self.commit {
            Some(commit) => format!("Last verified: {} (commit {commit})", self.date),
            None => format!("Last verified: {} (no commit)", self.date),
        }
    }

    pub(super) fn quote(&self) -> Item {
        Item::Quote(format!("> {}", self.verified()))
    }

    pub(super) fn header(&self, files: &BTreeSet<&str>) -> Item {
        Item::Quote(format!(
            "> Auto-extracted by specmine. Last mined: {}.\n> Source: {}\n> {}",
            self.date,
            Vec::from_iter(files.iter().map(|path| shown(path))).join(", "),
            self.verified()
        ))
    }
}

/// The files that the blocks' rules are stated in.
pub fn source_files<'a>(blocks: impl IntoIterator<Item = &'a Block>) -> BTreeSet<&'a str> {
    let mut files = BTreeSet::new();
    for block in blocks {
        let cited = block.scenarios.iter().flat_map(|s| &s.evidence).chain(&block.evidence);
        files.extend(cited.map(|evidence| evidence.file.as_str()));
        files.extend([block.source.as_str(), &block.handler_file]);
    }
    files.remove("");
    files
}

fn shown(path: &str) -> String {
    let is_plain = |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_alphanumeric());
    let is_plain = path.split(['/', '.', '_', '-']).all(is_plain) && !path.starts_with("www.");
    if is_plain { path.to_owned() } else { code(path) }
}

impl Item {
    /// Whether this is a `Last verified` line and nothing more.
    pub(super) fn is_stamp(&self) -> bool {
        let Item::Quote(text) = self else { return false };
        VERIFIED.replace(text, "").trim_matches([' ', '>', '\n']).is_empty()
    }

    fn rewrite(&mut self, pattern: &Regex, new: &str) {
        if let Item::Quote(text) = self {
            *text = pattern.replace(text, NoExpand(new)).into_owned();
        }
    }

    pub fn set_verified(&mut self, stamp: &Stamp) {
        self.rewrite(&VERIFIED, &stamp.verified());
    }

    pub fn verified_commit(&self) -> Option<&str> {
        let Item::Quote(text) = self else { return None };
        Some(VERIFIED.captures(text)?.get(1)?.as_str())
    }

    fn is_our_header(&self) -> bool {
        matches!(self, Item::Quote(text) if text.starts_with("> Auto-extracted by specmine"))
    }
}

impl Document {
    /// Rewrites every `Last verified`.
    pub fn set_verified(&mut self, stamp: &Stamp) {
        self.header_mut().iter_mut().for_each(|item| item.set_verified(stamp));
        let sections = self.blocks.iter_mut().flat_map(|block| block.sections_mut());
        sections.flat_map(|section| &mut section.items).for_each(|item| item.set_verified(stamp));
    }

    /// Brings our header up to date; somebody else's is left alone. The dates move only with the
    /// list of files, or two branches that change different blocks would conflict over them.
    pub fn set_mined(&mut self, stamp: &Stamp, files: &BTreeSet<&str>, is_afresh: bool) {
        let Some(header) = self.header_mut().iter_mut().find(|i| i.is_our_header()) else { return };
        let was: BTreeSet<&str> = listed_in(header).filter_map(|(path, _)| path).collect();
        if was != *files {
            let list = relisted(header, files);
            header.rewrite(&SOURCE, &format!("Source: {list}\n> Last verified:"));
        } else if !is_afresh {
            return;
        }
        header.rewrite(&MINED, &format!("Last mined: {}", stamp.date));
        header.set_verified(stamp);
    }

    pub fn source_files(&self) -> impl Iterator<Item = &str> {
        let headers = self.header().iter().filter(|item| item.is_our_header());
        headers.flat_map(listed_in).filter_map(|(path, _)| path)
    }
}

/// Each item of the list of sources: its path, and whatever a person wrote after it or instead.
fn listed_in(header: &Item) -> impl Iterator<Item = (Option<&str>, &str)> {
    let list = SOURCE.captures(header.text()).and_then(|found| found.get(1));
    list.into_iter().flat_map(|list| list.as_str().split(',')).map(|item| {
        let item = item.trim_matches([' ', '\n', '>']);
        let (path, remark) = match item.strip_prefix('`') {
            Some(quoted) => quoted.split_once('`').unwrap_or((quoted, "")),
            None => item.split_at(item.find([' ', '\n']).unwrap_or(item.len())),
        };
        let is_read = crate::grammar::language_of(path).is_some() || crate::load::is_document(path);
        if is_read { (Some(path), remark) } else { (None, item) }
    })
}

/// The list with these files, and with every word that a person put in it.
fn relisted(header: &Item, files: &BTreeSet<&str>) -> String {
    let mut remarks: BTreeMap<Option<&str>, String> = BTreeMap::new();
    let mut owner = None;
    for (path, remark) in listed_in(header) {
        owner = path.or(owner).filter(|path| files.contains(path));
        let text = remarks.entry(owner).or_default();
        *text += if path.is_none() && !remark.is_empty() { ", " } else { "" };
        *text += remark;
    }
    let remark = |path| remarks.get(&path).map_or("", String::as_str);
    let items: Vec<String> = files.iter().map(|path| shown(path) + remark(Some(*path))).collect();
    items.join(", ") + remark(None)
}
