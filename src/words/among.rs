//! Speaks of many names by a few of them.

use super::list;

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
