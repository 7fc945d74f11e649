//! Narrows a report to the units that match some words or a path.

use super::report::{Report, Unit};
use super::slices::{Slice, Slices};
use super::value::operation_names;
use crate::group::is_link_word;
use crate::words::{list, printable, singular, split};
use anyhow::bail;
use std::collections::BTreeSet;

const NEAREST_SHOWN: usize = 3;

/// Ids stay as they are in the whole report.
pub fn narrow(report: &mut Report, slices: &Slices, focus: &str) -> anyhow::Result<()> {
    let kept = matching(slices, &report.discovered_units, focus);
    if kept.is_empty() {
        let mut names: Vec<&str> =
            report.discovered_units.iter().map(|unit| unit.name.as_str()).collect();
        let likeness =
            |name: &str| strsim::jaro_winkler(&focus.to_lowercase(), &name.to_lowercase());
        names.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
        names.truncate(NEAREST_SHOWN);
        let nearest = if names.is_empty() {
            "there are no units".to_owned()
        } else {
            format!("the nearest names are {}", list(&names, "and"))
        };
        bail!("no unit matches the focus \"{}\"; {}", printable(focus), printable(&nearest));
    }
    let ids: BTreeSet<String> = kept.iter().map(|at| super::unit_id(*at)).collect();
    report.discovered_units.retain(|unit| ids.contains(&unit.id));
    report.relationships.retain(|it| ids.contains(&it.from) && ids.contains(&it.to));
    report.uncertain_areas.retain(|area| area.units.iter().any(|at| kept.contains(at)));
    report.cross_cutting.iter_mut().for_each(|shared| shared.used_by.retain(|id| ids.contains(id)));
    report.cross_cutting.retain(|shared| !shared.used_by.is_empty());
    Ok(())
}

/// A path first; then units with all the words in their name or category; then in their operations,
/// entities and addresses; then those named by any of the words.
fn matching(slices: &Slices, units: &[Unit], focus: &str) -> Vec<usize> {
    let select = |test: &dyn Fn(&Slice, &Unit) -> bool| {
        let found: Vec<usize> =
            (0..units.len()).filter(|at| test(&slices.all[*at], &units[*at])).collect();
        (!found.is_empty()).then_some(found)
    };
    let path = focus.trim_start_matches("./").trim_end_matches(['/', '*']);
    let is_under = |other: &str| {
        !path.is_empty()
            && other.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    let by_path = |slice: &Slice, unit: &Unit| {
        slice.files.iter().chain(&slice.tests).any(|file| is_under(slices.path(*file)))
            || unit.entry_points.iter().any(|address| is_under(address))
    };
    let wanted = terms(focus);
    let title = |unit: &Unit| {
        terms(&format!("{} {} {}", unit.name, unit.capability, unit.value_profile.value_category))
    };
    let has_all = |known: BTreeSet<String>| !wanted.is_empty() && wanted.is_subset(&known);
    let is_path = focus.contains('/');
    (select(&by_path).filter(|_| is_path))
        .or_else(|| select(&|_, unit| has_all(title(unit))))
        .or_else(|| select(&by_path))
        .or_else(|| {
            select(&|slice, unit| {
                !is_path && has_all(&title(unit) | &vocabulary(slices, slice, unit))
            })
        })
        .or_else(|| select(&|_, unit| !is_path && !wanted.is_disjoint(&title(unit))))
        .unwrap_or_default()
}

/// The words of a unit's operations, main entities and addresses.
pub fn vocabulary(slices: &Slices, slice: &Slice, unit: &Unit) -> BTreeSet<String> {
    let names = operation_names(slices, slice);
    let texts = names
        .iter()
        .chain(&unit.entry_points)
        .map(String::as_str)
        .chain(slice.entities.iter().copied().take(2));
    texts.flat_map(terms).collect()
}

/// The words that carry meaning, cut to a stem so that "ordering" finds "orders".
pub fn terms(text: &str) -> BTreeSet<String> {
    let is_empty = |word: &str| {
        is_link_word(word)
            || matches!(
                word,
                "a" | "an"
                    | "the"
                    | "their"
                    | "management"
                    | "manage"
                    | "feature"
                    | "support"
                    | "can"
            )
    };
    let stem = |word: String| {
        let word = match singular(&word).as_str() {
            "authentication" | "authenticate" | "login" | "signin" | "signup" | "registration" => {
                "auth".to_owned()
            }
            other => other.to_owned(),
        };
        let stem = ["ation", "ing", "ed", "e"]
            .iter()
            .find_map(|end| word.strip_suffix(end).filter(|stem| stem.len() > 3))
            .unwrap_or(&word);
        let mut letters: Vec<char> = stem.chars().collect();
        letters.dedup();
        letters.into_iter().collect()
    };
    split(text).into_iter().filter(|word| !is_empty(word)).map(stem).collect()
}
