//! Speaks of many names by a few of them.

use super::list;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// "a, b, c and 4 more".
pub fn some_of(items: &[impl AsRef<str>], most: usize) -> String {
    let mut shown: Vec<String> = items.iter().take(most).map(|it| it.as_ref().to_owned()).collect();
    shown.extend((items.len() > most).then(|| format!("{} more", items.len() - most)));
    list(&shown, "and")
}

/// The known name that a misspelt one most likely meant.
pub fn nearest<'a>(unknown: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let likeness = |name: &&str| strsim::jaro_winkler(unknown, name);
    known.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// The distinct items, the commonest first.
pub fn ranked<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut counts: BTreeMap<T, usize> = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    let mut counted: Vec<(T, usize)> = counts.into_iter().collect();
    counted.sort_by_key(|(_, count)| Reverse(*count));
    counted.into_iter().map(|(item, _)| item).collect()
}
