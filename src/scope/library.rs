//! What a library's module is for, in the words of its own documentation where it has any.

use super::report::Export;
use super::slices::{Slice, Slices, file_at};
use crate::group::{file_stem, key_words};
use crate::ir::{Decl, Language};
use crate::link::File;
use crate::words::{capitalize, printable, singular, some_of};
use std::cmp::Reverse;

/// A longer first sentence is no summary.
const LONGEST_SENTENCE: usize = 120;
const FEWEST_WORDS: usize = 2;
/// In a larger module, one declaration does not speak for the rest.
const FEW_FILES: usize = 3;
const EXPORTS_SHOWN: usize = 4;

/// The description and the goal.
pub fn describe(slices: &Slices, slice: &Slice, exports: &[Export]) -> (String, String) {
    let mut offered: Vec<(&File, &Decl)> =
        exports.iter().filter_map(|export| declaration(slices, export)).collect();
    if offered.iter().any(|(file, decl)| !is_restricted(file, decl)) {
        offered.retain(|(file, decl)| !is_restricted(file, decl));
    }
    let is_namesake =
        |decl: &Decl| key_words(&decl.name).concat() == singular(&slice.words.concat());
    let served = |decl: &Decl| {
        let is_its = |handler: &str| handler.split(['.', ':']).next() == Some(&decl.name);
        slice.entries.iter().filter(|entry| is_its(&entry.handler_name)).count()
    };
    offered.sort_by_cached_key(|(_, decl)| {
        let is_value = !decl.kind.is_type() && !decl.kind.is_callable();

        (
            is_value,
            !is_namesake(decl),
            is_error(&decl.name),
            Reverse(served(decl)),
            Reverse(decl.end_line - decl.line),
        )
    });
    let mut names: Vec<&str> = offered.iter().map(|(_, decl)| decl.name.as_str()).collect();
    names.dedup();
    let listing = format!("Exports {}", some_of(&names, EXPORTS_SHOWN));
    if let Some(summary) = root_file(slices, slice).and_then(module_summary) {
        let summary = capitalize(&summary);
        return (format!("{summary}. {listing}"), summary);
    }
    let main =
        offered.first().filter(|(_, decl)| is_namesake(decl) || slice.files.len() <= FEW_FILES);
    match main.and_then(|(file, decl)| summary_of(file, decl)) {
        Some(summary) if summary.starts_with(names[0]) => {
            (format!("{summary}. {listing}"), summary)
        }
        Some(summary) => {
            let goal = format!("Use {}: {}", names[0], lowered(&summary));
            (format!("{}. {listing}", capitalize(&summary)), goal)
        }
        None => {
            let second = names.get(1).filter(|name| !is_error(name));
            (
                listing,
                format!(
                    "Use {}",
                    some_of(&Vec::from_iter(names.first().into_iter().chain(second)), 2)
                ),
            )
        }
    }
}

fn is_error(name: &str) -> bool {
    name.ends_with("Error") || name.ends_with("Exception")
}

/// Rust's `pub(crate)` and the like.
fn is_restricted(file: &File, decl: &Decl) -> bool {
    let heading = file.source.text.get(decl.span.start as usize..decl.name_offset as usize);
    heading.is_some_and(|heading| heading.contains("pub("))
}

fn declaration<'a>(slices: &Slices<'a>, export: &Export) -> Option<(&'a File, &'a Decl)> {
    let file = &slices.program[file_at(slices.program, &export.file)?];
    let is_it = |decl: &&Decl| decl.name == *export.name && decl.flags.is_exported;
    Some((file, file.facts.decls.iter().find(is_it)?))
}

/// The file that stands for the whole module.
fn root_file<'a>(slices: &Slices<'a>, slice: &Slice) -> Option<&'a File> {
    let is_root = |file: &&File| {
        let stem = file_stem(&file.source.path);
        slice.files.len() == 1
            || matches!(stem, "mod" | "lib" | "index" | "__init__" | "doc" | "package-info")
            || key_words(stem).join("-") == slice.unit.key
    };
    let files = slice.files.iter().map(|file| &slices.program[*file]);
    files.filter(is_root).min_by_key(|file| file.source.path.matches('/').count())
}

fn module_summary(file: &File) -> Option<String> {
    let text = file.source.text.as_str();
    match file.source.language {
        Language::Rust if text.starts_with("/*!") => {
            first_sentence(text["/*!".len()..].split("*/").next()?.lines())
        }
        Language::Rust => {
            let lines = text.lines().skip_while(|line| !line.starts_with("//!"));
            first_sentence(lines.map_while(|line| line.strip_prefix("//!")))
        }
        Language::Python => {
            let start = text.lines().find(|line| !line.is_empty() && !line.starts_with('#'))?;
            docstring(&text[text.find(start)?..])
        }
        Language::Go => {
            let lines = text.lines().skip_while(|line| !line.starts_with("// Package "));
            first_sentence(lines.map_while(|line| line.strip_prefix("//")))
        }
        Language::Java | Language::TypeScript => None,
    }
}

fn summary_of(file: &File, decl: &Decl) -> Option<String> {
    let text = file.source.text.as_str();
    if file.source.language == Language::Python {
        let (_, body) =
            text.get(decl.name_offset as usize..decl.span.end as usize)?.split_once(":\n")?;
        return docstring(body);
    }
    let before = text.get(..decl.name_offset as usize)?.rsplit_once('\n')?.0;
    let above = before.lines().rev().map(str::trim).skip_while(|it| it.starts_with(['@', '#']));
    let is_comment = |line: &&str| line.starts_with(['/', '*']) && !line.starts_with("//!");
    let mut comment: Vec<&str> = above.take_while(is_comment).collect();
    comment.reverse();
    first_sentence(comment.into_iter().map(|line| line.trim_matches(['/', '*'])))
}

/// The summary of the docstring that `text` starts with.
fn docstring(text: &str) -> Option<String> {
    let (inside, _) =
        text.trim_start().trim_start_matches('r').strip_prefix("\"\"\"")?.split_once("\"\"\"")?;
    first_sentence(inside.lines())
}

/// That of the first paragraph that is prose, without its markup and its full stop.
fn first_sentence<'t>(lines: impl Iterator<Item = &'t str>) -> Option<String> {
    let lines: Vec<&str> = lines.map(str::trim).collect();
    let is_prose = |paragraph: &&[&str]| {
        let is_underline = |line: &&str| line.len() > 2 && line.chars().all(|c| "=~-".contains(c));
        paragraph.first().is_some_and(|first| !first.starts_with(['#', '@', ':', '<']))
            && !paragraph.iter().any(is_underline)
    };
    let paragraph = lines.split(|line| line.is_empty()).find(is_prose)?;
    let prose: Vec<&str> =
        paragraph.iter().copied().take_while(|it| !it.starts_with('@')).collect();
    let text = prose.join(" ");
    let sentence = without_markup(text.split(". ").next()?.trim_end_matches(['.', ':']));
    let sentence = without_lead(&sentence);
    let is_legal =
        ["copyright", "license", "todo"].iter().any(|it| sentence.to_lowercase().contains(it));
    let is_summary =
        sentence.len() <= LONGEST_SENTENCE && sentence.split(' ').count() >= FEWEST_WORDS;
    (is_summary && !is_legal).then(|| printable(sentence))
}

/// "match globs" for "The glob module provides a way to match globs".
fn without_lead(sentence: &str) -> &str {
    static LEAD: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        let lead =
            "^(This|The [a-z_]+) (module|package) (contains|provides|implements) (a way to )?";
        regex::Regex::new(lead).expect("the pattern is fixed")
    });
    &sentence[LEAD.find(sentence).map_or(0, |lead| lead.end())..]
}

/// Keeps the text of code spans, links and reStructuredText roles.
fn without_markup(text: &str) -> String {
    static MARKUP: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        regex::Regex::new(
            r":[a-z]+:`~?| <[\w.]+>|\]\((?:[^()]|\([^()]*\))*\)|\]\[[^\]]*\]|\{@[a-z]+ |[`\[\]*}]",
        )
        .expect("the pattern is fixed")
    });
    MARKUP.replace_all(text, "").into_owned()
}

/// For the middle of a sentence. A name or an acronym keeps its capital.
fn lowered(sentence: &str) -> String {
    let (first, rest) = sentence.split_once(' ').unwrap_or((sentence, ""));
    let is_word = first.chars().skip(1).all(|c| c.is_lowercase() || c == '-');
    format!("{} {rest}", if is_word { first.to_lowercase() } else { first.to_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_is_the_first_sentence_of_prose() {
        let of = |text: &str| first_sentence(text.lines());
        let titled = "money.rates\n~~~~~\n\nThis module provides rates for\n:class:`Amount`. More.";
        assert_eq!(of(titled).unwrap(), "rates for Amount");
        assert_eq!(of("Parses an [`Amount`](crate::Amount).").unwrap(), "Parses an Amount");
        assert_eq!(of("The fx module provides a way to convert sums.").unwrap(), "convert sums");
        assert_eq!(of("Copyright 2020 Someone."), None);
    }
}
