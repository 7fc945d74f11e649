//! Splits a capability that is too long into parts with meaningful names.

use super::capabilities::{closeness, is_requirement};
use super::modules::file_stem;
use super::naming::prefix_of;
use super::topic::{self, is_plain_verb, key_of, key_words, subject_words, words_of};
use super::verbs::{is_link_word, is_verb, verb_theme};
use crate::link::paths::folder_of;
use crate::model::Block;
use crate::words::singular;
use std::collections::{BTreeMap, BTreeSet};

const MAX_LINES: usize = 500;
/// Front matter, title, purpose and section headings.
const FRAME_LINES: usize = 24;
/// The theme of operations that have no other in common.
const ACTIONS: &str = "actions";
/// In words.
const LONGEST_THEME: usize = 2;

pub struct Part<'m> {
    pub name: String,
    pub part_of: Option<String>,
    /// What its unit is about.
    pub subject: &'m [String],
    /// Requirements first.
    pub blocks: Vec<&'m Block>,
    pub deferred: Vec<String>,
    pub line_count: fn(&Block) -> usize,
}

impl Part<'_> {
    /// With the rule above it in the flat layout, and its notes at the end of the file.
    fn lines_of(&self, block: &Block) -> usize {
        (self.line_count)(block) + 2 + block.uncertainties.len()
    }

    fn lines(&self) -> usize {
        FRAME_LINES
            + self.deferred.len().min(1)
            + self.blocks.iter().map(|block| self.lines_of(block)).sum::<usize>()
    }

    /// An Invariant of some other entity than the part's subject, which may as well stand nearby.
    fn is_loose(&self, block: &Block) -> bool {
        let subject: Vec<String> = self.name.split('-').map(singular).collect();
        let is_subject = |entity: &String| key_words(entity).iter().all(|it| subject.contains(it));
        !is_requirement(block) && !block.entities.first().is_some_and(is_subject)
    }

    /// Whether it is short enough, once `siblings` have taken the loose Invariants that they can.
    fn fits_beside(&self, siblings: &[Part]) -> bool {
        let loose = self.blocks.iter().filter(|block| self.is_loose(block));
        let sizes: Vec<usize> = loose.map(|block| self.lines_of(block)).collect();
        let largest = sizes.iter().copied().max().unwrap_or(0);
        let room = siblings.iter().map(|it| MAX_LINES.saturating_sub(it.lines() + largest));
        self.lines() <= MAX_LINES + room.sum::<usize>().min(sizes.iter().sum())
    }
}

/// Takes out the weightiest theme until the rest fits. What is left keeps the name.
pub fn to_fit<'m>(mut whole: Part<'m>, taken: &mut BTreeSet<String>) -> Vec<Part<'m>> {
    if whole.lines() <= MAX_LINES {
        return vec![whole];
    }
    let root = whole.part_of.clone().unwrap_or_else(|| whole.name.clone());
    let mut said: Vec<String> = whole.name.split('-').map(singular).collect();
    said.extend(whole.blocks.iter().filter_map(|block| Some(singular(&prefix_of(block)?))));
    let domain = domain_words(&whole.blocks);
    let mut themed: Vec<Vec<Theme>> =
        whole.blocks.iter().map(|block| themes(block, &said, &domain)).collect();
    let mut parts = Vec::new();
    while !whole.fits_beside(&parts)
        && let Some((key, name)) = best_theme(&whole, &themed, taken)
    {
        taken.insert(name.clone());
        let pairs = std::mem::take(&mut whole.blocks).into_iter().zip(themed);
        let (inside, outside): (Vec<_>, Vec<_>) =
            pairs.partition(|(_, themes)| themes.iter().any(|it| it.key == key));
        (whole.blocks, themed) = outside.into_iter().unzip();
        let blocks = inside.into_iter().map(|(block, _)| block).collect();
        parts.extend(to_fit(
            Part {
                name,
                part_of: Some(root.clone()),
                subject: whole.subject,
                blocks,
                deferred: Vec::new(),
                line_count: whole.line_count,
            },
            taken,
        ));
        whole.part_of = Some(root.clone());
    }
    // The last to be taken out is the least of a theme.
    while let Some(last) = parts.pop() {
        let count = whole.blocks.len();
        whole.blocks.extend(&last.blocks);
        if parts.is_empty() || !whole.fits_beside(&parts) {
            whole.blocks.truncate(count);
            parts.push(last);
            break;
        }
    }
    let mut blocks = std::mem::take(&mut whole.blocks);
    blocks.sort_by_key(|block| (!is_requirement(block), whole.is_loose(block)));
    parts.push(Part { blocks, ..whole });
    parts
}

struct Theme {
    key: String,
    words: Vec<String>,
    /// How well a theme of its kind names a part.
    weight: usize,
}

/// The words that entry points and entities use. Others in a file's name are about the code.
fn domain_words(blocks: &[&Block]) -> BTreeSet<String> {
    let names = blocks
        .iter()
        .flat_map(|block| block.entries.iter().chain(&block.entities).chain([&block.name]));
    names.flat_map(|name| key_words(name)).collect()
}

/// What a block could be filed under, apart from the words that are `said` already.
fn themes(block: &Block, said: &[String], domain: &BTreeSet<String>) -> Vec<Theme> {
    let of_code = |name: &str| {
        let mut words = subject_words(name);
        words.retain(|word| domain.contains(&singular(word)));
        words
    };
    let fresh = |mut words: Vec<String>| {
        let is_said = |word: &str| {
            said.iter().any(|it| *it == singular(word) || it.len() > 3 && word.starts_with(it))
        };
        words.retain(|word| !is_said(word) && !is_plain_verb(word));
        words.truncate(LONGEST_THEME);
        words
    };
    let path =
        block.entries.first().and_then(|label| label.split_once(" /")).map_or("", |(_, path)| path);
    let mut found: Vec<(Vec<String>, usize)> =
        topic::resources(path).into_iter().skip(1).map(|words| (fresh(words), 10)).collect();
    found.push((fresh(of_code(file_stem(&block.source))), 8));
    found.push((fresh(of_code(folder_of(&block.source).rsplit('/').next().unwrap_or(""))), 3));
    // The first entity of an entry point may be no more than its caller.
    let spoken = key_words(&format!("{} {path}", block.name));
    let is_spoken = |entity: &&String| {
        block.entries.is_empty() || key_words(entity).iter().any(|word| spoken.contains(word))
    };
    found.extend(block.entities.first().filter(is_spoken).map(|it| (fresh(subject_words(it)), 8)));
    if is_requirement(block) {
        found.extend(block.entries.is_empty().then(|| (fresh(vec!["rules".to_owned()]), 5)));
        let name = words_of(&block.name);
        let nouns = fresh(
            name.iter()
                .skip(1)
                .filter(|word| word.len() > 3 && !is_verb(word) && !is_link_word(word))
                .cloned()
                .collect(),
        );
        found.extend(nouns.into_iter().map(|noun| (vec![noun], 6)));
        found.extend(name.first().map(|verb| (fresh(vec![verb_theme(verb).to_owned()]), 4)));
        // Routes come before what runs in the background for the name of the whole.
        let runner = block.entries.first().filter(|label| !label.contains(" /"));
        let kind = runner.map(|it| if it.starts_with("cli ") { "commands" } else { "background" });
        found.extend(kind.map(|kind| (fresh(vec![kind.to_owned()]), 9)));
        // Operations that would each make a part of one are better read together.
        let changes = block.entries.first().is_some_and(|it| it.contains(" /"))
            && name.first().is_some_and(|verb| {
                !matches!(verb_theme(verb), "viewing" | "creation" | "editing" | "removal")
            });
        found.extend(changes.then(|| (fresh(vec![ACTIONS.to_owned()]), 4)));
        found.push((
            name.into_iter().filter(|word| !said.contains(&singular(word))).take(5).collect(),
            1,
        ));
        found.push((words_of(&block.id), 0));
    }
    let mut themes: Vec<Theme> = Vec::new();
    for (words, weight) in found.into_iter().filter(|(words, _)| !words.is_empty()) {
        let key = key_of(&words);
        if themes.iter().all(|theme| theme.key != key) {
            themes.push(Theme { key, words, weight });
        }
    }
    themes
}

/// The key and the part's name. Both sides must keep a Requirement.
fn best_theme(
    whole: &Part,
    themed: &[Vec<Theme>],
    taken: &BTreeSet<String>,
) -> Option<(String, String)> {
    #[derive(Default)]
    struct Tally<'t> {
        lines: usize,
        weighted: usize,
        requirements: usize,
        served: usize,
        words: &'t [String],
    }
    let mut tallies: BTreeMap<&str, Tally> = BTreeMap::new();
    for (block, themes) in whole.blocks.iter().zip(themed) {
        for theme in themes {
            let tally = tallies.entry(&theme.key).or_default();
            tally.lines += whole.lines_of(block);
            tally.weighted += whole.lines_of(block) * theme.weight;
            tally.requirements += usize::from(is_requirement(block));
            tally.served += usize::from(!block.entries.is_empty());
            tally.words = tally.words.max(&theme.words);
        }
    }
    let requirements = whole.blocks.iter().filter(|block| is_requirement(block)).count();
    let mut ranked: Vec<_> = tallies
        .into_iter()
        .filter(|(_, it)| (1..requirements).contains(&it.requirements))
        .collect();
    // A theme that would have to be split again makes a longer name, so size stops counting there.
    let worth = |it: &Tally| it.weighted * it.lines.min(MAX_LINES - FRAME_LINES) / it.lines;
    // What most entry points are about is the capability itself, not a part of it.
    let served = whole.blocks.iter().filter(|block| !block.entries.is_empty()).count();
    let is_main = |it: &Tally| it.served * 3 > served * 2;
    ranked.sort_by_key(|(_, it)| {
        std::cmp::Reverse(if is_main(it) { worth(it) / 8 } else { worth(it) })
    });
    // A part of a part is named after the whole, unless both themes are short enough to say.
    let root = whole.part_of.as_ref().unwrap_or(&whole.name);
    let mut named = ranked.into_iter().flat_map(|(key, it)| {
        let [short, long] =
            [root, &whole.name].map(|start| format!("{start}-{}", it.words.join("-")));
        let is_brief = long.split('-').count() <= root.split('-').count() + LONGEST_THEME
            && !whole.name.ends_with(ACTIONS);
        (if is_brief { [long, short] } else { [short, long] }).map(|name| (key.to_owned(), name))
    });
    named.find(|(_, name)| !taken.contains(name))
}

/// Invariants cannot make a part of their own, so those that do not fit go to the nearest with
/// room.
pub fn spill_invariants(parts: &mut [Part]) {
    let mut sizes: Vec<usize> = parts.iter().map(Part::lines).collect();
    for from in 0..parts.len() {
        while sizes[from] > MAX_LINES
            && let Some(&block) = parts[from].blocks.last().filter(|it| !is_requirement(it))
        {
            let with_room = (0..parts.len())
                .rev()
                .filter(|&to| sizes[to] + parts[from].lines_of(block) <= MAX_LINES);
            let is_sibling =
                |to: usize| parts[to].part_of.is_some() && parts[to].part_of == parts[from].part_of;
            let Some(to) = with_room
                .max_by_key(|&to| (is_sibling(to), closeness(&block.source, &parts[to].blocks)))
            else {
                break;
            };
            parts[from].blocks.pop();
            parts[to].blocks.push(block);
            sizes[from] -= parts[from].lines_of(block);
            sizes[to] += parts[from].lines_of(block);
        }
    }
}
