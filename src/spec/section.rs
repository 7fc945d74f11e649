//! A heading and the lines below it: metadata comments, prose, and whatever else people put there.

use super::rule::{Rule, digest, split_digests};
use crate::words::printable;

/// Our metadata, in the order in which it is written.
const KEYS: [&str; 13] = [
    "id",
    "entities",
    "depends_on",
    "triggers",
    "enforced",
    "source",
    "entry",
    "test",
    "verified_by",
    "rule",
    "miner",
    BEHAVIOUR,
    OMITTED,
];

/// What `check` compares of a Requirement, beyond its scenarios.
pub const BEHAVIOUR: &str = "behaviour";
/// Under a heading: its text stays as it is, and `check` passes over it.
pub const DISMISSED: &str = "dismissed";
/// `RULE | reason` or `ID | reason`: what it names is neither written nor checked.
pub const OMITTED: &str = "omitted";

/// Each holds its lines as they were written, without the last line end.
#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Blank(String),
    Comment(String),
    /// A paragraph, a list, a fenced block or some other heading.
    Prose(String),
    Quote(String),
}

#[derive(Clone, Debug, Default)]
pub struct Section {
    /// The whole line. Empty for text outside any block.
    pub heading: String,
    pub name: String,
    /// Zero if it was not read from a file.
    pub line: u32,
    pub items: Vec<Item>,
}

impl Item {
    pub fn blank() -> Item {
        Item::Blank(String::new())
    }

    pub fn meta(key: &str, value: &str) -> Item {
        Item::Comment(format!("<!-- {key}: {value} -->"))
    }

    pub fn text(&self) -> &str {
        let (Item::Blank(text) | Item::Comment(text) | Item::Prose(text) | Item::Quote(text)) =
            self;
        text
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Item::Blank(_))
    }

    /// The key and value of `<!-- key: value -->`.
    pub fn pair(&self) -> Option<(&str, &str)> {
        let Item::Comment(text) = self else { return None };
        let inside = text.trim().strip_prefix("<!--")?.strip_suffix("-->")?;
        let colon = inside.bytes().position(|byte| byte == b':');
        let (key, value) = colon.map_or((inside, ""), |at| (&inside[..at], &inside[at + 1..]));
        Some((key.trim(), value.trim()))
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        self.pair().filter(|pair| pair.0 == key).map(|pair| pair.1)
    }

    fn rank(&self) -> Option<usize> {
        let key = self.pair()?.0;
        KEYS.iter().position(|known| *known == key)
    }
}

/// Text from the repository as the value of a comment, which it can then neither close nor reopen.
pub fn inert(text: &str) -> String {
    let is_plain = |b: u8| b.is_ascii_alphabetic() || b" ./_(){}".contains(&b);
    match text.bytes().all(is_plain) {
        true => text.trim().to_owned(),
        false => without_comment_marks(printable(text).trim()),
    }
}

fn without_comment_marks(text: &str) -> String {
    text.replace("<!--", "<! --").replace("-->", "-- >").replace("--!>", "-- !>")
}

/// A person's text, kept for them in a comment. No line of it may pass for a heading.
pub fn kept(why: &str, name: &str, texts: &[&str]) -> Item {
    let mut inside = format!("{why}: {name}");
    for line in texts.iter().flat_map(|text| text.lines()) {
        inside += if line.trim_start().starts_with('#') { "\n\\" } else { "\n" };
        inside += line;
    }
    Item::Comment(format!("<!-- {}\n-->", without_comment_marks(&inside)))
}

impl Section {
    pub fn new(level: &str, name: &str, items: Vec<Item>) -> Section {
        Section { heading: format!("{level}: {name}"), name: name.to_owned(), line: 0, items }
    }

    pub fn rename(&mut self, name: &str) {
        let level = self.heading.split(':').next().unwrap_or_default();
        self.heading = format!("{level}: {name}");
        self.name = name.to_owned();
    }

    pub fn values<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        self.items.iter().filter_map(move |item| item.value(key))
    }

    pub fn value(&self, key: &str) -> Option<&str> {
        self.items.iter().find_map(|item| item.value(key)).filter(|value| !value.is_empty())
    }

    pub fn rule(&self) -> Option<Rule> {
        Rule::parse(self.value("rule")?)
    }

    pub fn is_dismissed(&self) -> bool {
        self.value(DISMISSED).is_some()
    }

    /// `reason` must be inert.
    pub fn dismiss(&mut self, reason: &str) {
        self.items.insert(0, Item::meta(DISMISSED, reason));
    }

    /// Changes the fingerprint, and not which words count as ours.
    pub fn set_rule(&mut self, rule: Rule) {
        self.set_before_digests("rule", rule);
    }

    pub(super) fn set_before_digests(&mut self, key: &str, value: impl std::fmt::Display) {
        let value = match split_digests(self.value(key).unwrap_or_default()).1 {
            "" => value.to_string(),
            digests => format!("{value} w:{digests}"),
        };
        self.set(key, &[value]);
    }

    /// Makes `values` the only ones under `key`. They must be inert.
    pub fn set(&mut self, key: &str, values: &[String]) {
        if self.values(key).eq(values) {
            return;
        }
        self.items.retain(|item| item.value(key).is_none());
        let rank = KEYS.iter().position(|known| *known == key);
        let earlier =
            self.items.iter().rposition(|item| item.rank().is_some_and(|r| Some(r) < rank));
        let first = || self.items.iter().position(|item| item.rank().is_some()).unwrap_or(0);
        let at = earlier.map_or_else(first, |at| at + 1);
        self.items.splice(at..at, values.iter().map(|value| Item::meta(key, value)));
    }

    /// Adds an item, and a blank line, above the blank lines and stamp that end the section.
    pub fn append(&mut self, item: Item) {
        let is_content = |item: &Item| !item.is_blank() && !item.is_stamp();
        let at = self.items.iter().rposition(is_content).map_or(0, |at| at + 1);
        self.items.splice(at..at, [Item::blank(), item]);
    }

    /// The digests of the name and the body that we last wrote here.
    fn digests(&self) -> Option<(&str, &str)> {
        let value = self.value("miner").or_else(|| self.value("rule"))?;
        split_digests(value).1.split_at_checked(6)
    }

    pub fn has_our_name(&self) -> bool {
        self.was_named(&self.name)
    }

    /// Whether this is the name that we last wrote here, even if a person has changed it since.
    pub fn was_named(&self, name: &str) -> bool {
        self.digests().is_some_and(|(written, _)| written == digest(name))
    }

    /// Whether this is the body that we last wrote here, even if a person has reworded it since.
    pub fn was_written_as(&self, body: &str) -> bool {
        self.digests().is_some_and(|(_, written)| written == digest(body))
    }

    fn our_body(&self) -> Option<usize> {
        self.prose().find(|(_, text)| self.was_written_as(text)).map(|(at, _)| at)
    }

    pub fn has_our_body(&self) -> bool {
        self.our_body().is_some()
    }

    /// Where the rule is stated: in our words, else in the prose that looks most like a rule.
    pub fn body_at(&self) -> Option<usize> {
        let states_a_rule = |text: &str| ["WHEN", "SHALL", "MUST"].iter().any(|w| text.contains(w));
        let theirs = || self.prose().min_by_key(|(_, text)| !states_a_rule(text)).map(|(at, _)| at);
        self.our_body().or_else(theirs)
    }

    pub fn body(&self) -> &str {
        self.body_at().map_or("", |at| self.items[at].text())
    }

    fn prose(&self) -> impl Iterator<Item = (usize, &str)> {
        let is_prose = |(_, item): &(usize, &Item)| matches!(item, Item::Prose(_));
        self.items.iter().enumerate().filter(is_prose).map(|(at, item)| (at, item.text()))
    }

    /// Whether a person has changed its name or its body, or added to it.
    pub fn is_edited(&self) -> bool {
        !self.has_our_name() || !self.their_texts().is_empty()
    }

    /// What a person wrote here, as comments that can stand anywhere once the section is gone.
    pub fn human_text(&self, why: &str) -> Vec<Item> {
        self.is_edited().then(|| kept(why, &self.name, &self.their_texts())).into_iter().collect()
    }

    fn their_texts(&self) -> Vec<&str> {
        let ours = self.our_body();
        let theirs = self.items.iter().enumerate().filter(|(at, item)| {
            let is_metadata = item.rank().is_some() && item.value(OMITTED).is_none();
            Some(*at) != ours && !item.is_blank() && !item.is_stamp() && !is_metadata
        });
        theirs.map(|(_, item)| item.text()).collect()
    }
}
