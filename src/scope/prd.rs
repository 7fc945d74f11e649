//! Reads the features of an existing PRD, and maps them to units.

use super::focus::{terms, vocabulary};
use super::report::{UncertainArea, Unit};
use super::slices::Slices;
use crate::words::printable;
use anyhow::bail;

const LONGEST_NAME_WORDS: usize = 8;
/// Words of a heading under which features are listed.
const LISTS_FEATURES: [&str; 7] = [
    "feature",
    "functional requirement",
    "requirements",
    "capabilit",
    "user stor",
    "in scope",
    "epics",
];
/// Starts of the headings that any PRD has.
const BOILERPLATE: &str = "acceptance|appendix|assumption|background|constraint|contents|\
     context|dependenc|executive|faq|future|glossary|goal|introduction|milestone|non-|non \
     |nonfunctional|notes|objective|open question|out of scope|overview|persona|problem|\
     purpose|reference|risk|rollout|scope|success|summary|table of|target|timeline|vision";

pub struct Prd {
    pub path: String,
    features: Vec<Feature>,
}

struct Feature {
    name: String,
    line: u32,
}

/// A heading, with its level, or a list item that is not nested.
struct Line<'t> {
    level: Option<usize>,
    text: &'t str,
    number: u32,
}

impl Prd {
    pub fn parse(path: &str, text: &str) -> anyhow::Result<Prd> {
        // Word processors and wikis put other kinds of space after a mark, and tabs after a bullet.
        let text = text.replace(|c: char| c != '\n' && c.is_whitespace(), " ");
        let lines = outline(&text);
        let mut found = listed(&lines);
        if found.is_empty() {
            found = sections(&lines);
        }
        let feature = |line: &Line| Some(Feature { name: name_in(line.text)?, line: line.number });
        let features: Vec<Feature> = found.into_iter().filter_map(feature).collect();
        if features.is_empty() {
            bail!(
                "{} names no feature: give each one a heading, or a list item under \
                 a \"Features\" heading",
                printable(path)
            );
        }
        Ok(Prd { path: path.to_owned(), features })
    }

    /// Renames the units that have a feature, and reports what is on one side only.
    pub fn apply(&self, slices: &Slices, units: &mut [Unit]) -> Vec<UncertainArea> {
        let scores: Vec<Vec<usize>> = (slices.all.iter().zip(units.iter()))
            .map(|(slice, unit)| {
                let (title, spoken) =
                    (terms(&slice.unit.words.join(" ")), vocabulary(slices, slice, unit));
                self.features
                    .iter()
                    .map(|feature| score(&terms(&feature.name), &title, &spoken))
                    .collect()
            })
            .collect();
        let best_for = |feature: usize| scores.iter().map(|row| row[feature]).max().unwrap_or(0);
        let chosen: Vec<Option<usize>> = (scores.iter())
            .map(|row| {
                (0..row.len())
                    .rev()
                    .filter(|at| row[*at] > 0 && row[*at] == best_for(*at))
                    .max_by_key(|at| row[*at])
            })
            .collect();
        let mut areas = Vec::new();
        for (_, feature) in self.features.iter().enumerate().filter(|(at, _)| best_for(*at) == 0) {
            let reason = format!(
                "Feature without code: {} names it at line {}, but no unit matches it.",
                self.path, feature.line
            );
            let area = UncertainArea::new(
                &feature.name,
                reason,
                "Check whether it is unbuilt, or built under another name.",
                Vec::new(),
            );
            areas.push(UncertainArea {
                file: Some(self.path.clone()),
                line: Some(feature.line),
                ..area
            });
        }
        let old_names: Vec<String> = units.iter().map(|unit| unit.name.clone()).collect();
        let name_of =
            |at: usize| chosen[at].map_or(&old_names[at], |feature| &self.features[feature].name);
        for (at, unit) in units.iter_mut().enumerate() {
            if chosen[at].is_some() {
                let is_shared =
                    (0..old_names.len()).any(|other| other != at && name_of(other) == name_of(at));
                unit.name = if is_shared {
                    format!("{} ({})", name_of(at), unit.capability)
                } else {
                    name_of(at).clone()
                };
            } else {
                let reason =
                    format!("Code without a feature: nothing in {} matches it.", self.path);
                areas.push(UncertainArea::new(
                    &unit.name,
                    reason,
                    "Add it to the PRD, or retire the code.",
                    vec![at],
                ));
            }
        }
        areas
    }
}

type Terms = std::collections::BTreeSet<String>;

/// Zero unless the unit knows most of the feature's words, or half of them are its whole name.
fn score(feature: &Terms, title: &Terms, spoken: &Terms) -> usize {
    let named = feature.intersection(title).count();
    let known =
        feature.iter().filter(|word| title.contains(*word) || spoken.contains(*word)).count();
    let is_named = named > 0 && named == title.len();
    let is_match =
        if is_named { known * 3 >= feature.len() } else { known * 3 > feature.len() * 2 };
    if is_match { known * 2 + named + usize::from(is_named) } else { 0 }
}

fn outline(text: &str) -> Vec<Line<'_>> {
    let mut is_fenced = false;
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        is_fenced ^= line.starts_with("```");
        let Some((mark, text)) =
            line.split_once(' ').filter(|(mark, _)| !is_fenced && !mark.is_empty())
        else {
            continue;
        };
        let is_numbered =
            mark.strip_suffix(['.', ')']).is_some_and(|digits| digits.parse::<u32>().is_ok());
        if mark.bytes().all(|byte| byte == b'#') {
            lines.push(Line { level: Some(mark.len()), text, number });
        } else if matches!(mark, "-" | "*" | "+") || is_numbered {
            lines.push(Line { level: None, text, number });
        }
    }
    lines
}

fn is_boilerplate(line: &Line) -> bool {
    let text = line.text.trim_start_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    BOILERPLATE.split('|').any(|start| text.starts_with(start))
}

fn lists_features(line: &Line) -> bool {
    let text = line.text.to_lowercase();
    let is_one = text.contains(':') || text.trim_end().ends_with("flags");
    !is_one
        && !is_boilerplate(line)
        && LISTS_FEATURES.iter().any(|word| text.contains(word))
        && (line.level > Some(1) || text.split(' ').count() == 1)
}

/// What stands under headings such as "Features": their subheadings, else their list items.
fn listed<'a, 't>(lines: &'a [Line<'t>]) -> Vec<&'a Line<'t>> {
    let mut found = Vec::new();
    for (at, heading) in
        lines.iter().enumerate().filter(|(_, line)| line.level.is_some() && lists_features(line))
    {
        let inside = || {
            lines[at + 1..]
                .iter()
                .take_while(|line| line.level.is_none() || line.level > heading.level)
        };
        let next_level = inside().filter_map(|line| line.level).min();
        found.extend(inside().filter(|line| {
            line.level == next_level
                && (next_level.is_none() || !lists_features(line) && !is_boilerplate(line))
        }));
    }
    found
}

/// Without such a heading: the sections that are not boilerplate, else the items that are in none.
fn sections<'a, 't>(lines: &'a [Line<'t>]) -> Vec<&'a Line<'t>> {
    let titles = lines.iter().filter(|line| line.level == Some(1)).count();
    let level =
        lines.iter().filter_map(|line| line.level).filter(|level| *level > 1 || titles > 1).min();
    lines
        .iter()
        .filter(|line| {
            line.level == level
                && !(level.is_some() && (is_boilerplate(line) || lists_features(line)))
        })
        .collect()
}

/// `Cart` in `FR-2: **Cart** - lets shoppers…`.
fn name_in(text: &str) -> Option<String> {
    let text = text.trim().trim_start_matches("[ ]").trim_start_matches("[x]");
    let is_label = |part: &str| {
        let words = crate::words::split(part);
        words.iter().all(|word| {
            word.len() <= 2
                || word.contains(|c: char| c.is_ascii_digit())
                || matches!(word.as_str(), "feature" | "req" | "epic" | "story")
        })
    };
    let parts = text
        .split("**")
        .flat_map(|part| part.split([':', '–', '—', '(']))
        .flat_map(|part| part.split(" - "))
        .flat_map(|part| part.split(". "));
    let name = parts.map(str::trim).find(|part| !is_label(part))?;
    let words = name.split_whitespace().skip_while(|word| {
        word.starts_with(|c: char| c.is_ascii_digit()) && !word.contains(char::is_alphabetic)
    });
    Some(printable(
        words
            .take(LONGEST_NAME_WORDS)
            .collect::<Vec<_>>()
            .join(" ")
            .trim_matches(['.', '`', '*', '_']),
    ))
}

#[cfg(test)]
mod tests {
    use super::Prd;

    fn names(text: &str) -> Vec<String> {
        Prd::parse("prd.md", text).unwrap().features.into_iter().map(|it| it.name).collect()
    }

    #[test]
    fn features_are_subheadings_items_or_sections() {
        assert_eq!(
            names(
                "# Shop\n## Goals\n- Grow\n## Features\n### F1: Cart\n- detail\n### \
                 2.2 Gift cards\n"
            ),
            ["Cart", "Gift cards"]
        );
        assert_eq!(
            names(
                "## Functional requirements\n- FR-1: **Cart** - holds items\n  - \
                 detail\n1. Search: by name\n"
            ),
            ["Cart", "Search"]
        );
        assert_eq!(
            names("# Shop\n## Overview\n## Feature: Cart\n## Returns\n## Non-goals\n"),
            ["Cart", "Returns"]
        );
    }

    #[test]
    fn any_kind_of_space_is_a_space() {
        let text = "##\u{a0}Features\n-\tGift\u{a0}cards\u{a0}-\u{202f}for friends\n-\u{a0}Cart\n";
        assert_eq!(names(text), ["Gift cards", "Cart"]);
    }

    #[test]
    fn prose_and_boilerplate_name_no_feature() {
        assert!(Prd::parse("prd.md", "# Shop\n\nA shop.\n\n## Goals\n- Grow\n").is_err());
    }
}
