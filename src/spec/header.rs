//! The quoted lines that say when a spec was mined and verified, and from which files.
//!
//! A formatter may have joined and wrapped them, so they are searched and never taken by line.

use super::document::Document;
use super::section::Item;
use crate::model::Block;
use crate::words::code;
use regex::{NoExpand, Regex};
use std::collections::BTreeSet;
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
            listed(files),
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

fn listed(files: &BTreeSet<&str>) -> String {
    let shown = |path: &&str| {
        let is_plain =
            |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_alphanumeric());
        let is_plain = path.split(['/', '.', '_', '-']).all(is_plain) && !path.starts_with("www.");
        if is_plain { (*path).to_owned() } else { code(path) }
    };
    files.iter().map(shown).collect::<Vec<_>>().join(", ")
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

    /// Brings our header up to date; somebody else's is left alone.
    pub fn set_mined(&mut self, stamp: &Stamp, files: &BTreeSet<&str>) {
        let Some(header) = self.header_mut().iter_mut().find(|i| i.is_our_header()) else { return };
        let is_only_paths =
            listed_in(header).all(|path| !path.contains("\n>") && path.contains('.'));
        if is_only_paths {
            header.rewrite(&SOURCE, &format!("Source: {}\n> Last verified:", listed(files)));
        }
        header.rewrite(&MINED, &format!("Last mined: {}", stamp.date));
        header.set_verified(stamp);
    }

    pub fn source_files(&self) -> impl Iterator<Item = &str> {
        self.header().iter().filter(|item| item.is_our_header()).flat_map(listed_in)
    }
}

fn listed_in(header: &Item) -> impl Iterator<Item = &str> {
    let list = SOURCE.captures(header.text()).and_then(|found| found.get(1));
    let paths = list.into_iter().flat_map(|list| list.as_str().split(','));
    paths.map(|path| path.trim_matches([' ', '\n', '>', '`']))
}
