//! `ID.manifest.json`: the files and lines that were read, which are all that a plan may cite.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

/// Only `files[].path` has to be there when one is read.
#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    #[serde(default, deserialize_with = "lenient")]
    pub spec_id: String,
    #[serde(default, deserialize_with = "lenient")]
    pub generated_at: String,
    #[serde(default, deserialize_with = "lenient")]
    pub task_input: String,
    pub files: Vec<ReadFile>,
    #[serde(default, deserialize_with = "lenient")]
    pub observations: Vec<String>,
    #[serde(default, deserialize_with = "lenient", skip_serializing_if = "Option::is_none")]
    pub notes: Option<String>,
    /// Another tool's keys, which survive when files are added.
    #[serde(flatten)]
    pub others: serde_json::Map<String, Value>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ReadFile {
    pub path: String,
    #[serde(default, deserialize_with = "ranges")]
    pub ranges: Vec<String>,
}

fn lenient<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(Value::deserialize(from)?).unwrap_or_default())
}

fn ranges<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<String>, D::Error> {
    let text = |value: Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    Ok(lenient::<D, Vec<Value>>(from)?.into_iter().map(text).collect())
}

impl ReadFile {
    pub fn whole(path: &str, text: &str) -> ReadFile {
        let lines = text.lines().count();
        let range = if lines > 1 { format!("1-{lines}") } else { "1".to_owned() };
        ReadFile { path: path.to_owned(), ranges: vec![range] }
    }

    pub fn spans(&self) -> impl Iterator<Item = (u64, u64)> {
        self.ranges.iter().filter_map(|range| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            Some((first.trim().parse().ok()?, last.trim().parse().ok()?))
        })
    }
}

impl Manifest {
    pub fn render(&self) -> serde_json::Result<String> {
        Ok(serde_json::to_string_pretty(self)? + "\n")
    }

    pub fn lists(&self, path: &str) -> bool {
        self.files.iter().any(|file| file.path == path)
    }

    /// Whether every one of these lines was read. A file without ranges was read whole.
    pub fn covers(&self, path: &str, first: u64, last: u64) -> bool {
        let entries = self.files.iter().filter(|file| file.path == path);
        let mut spans: Vec<(u64, u64)> = entries.flat_map(ReadFile::spans).collect();
        spans.sort_unstable();
        let extend = |next: u64, &(from, to): &(u64, u64)| {
            if from <= next { next.max(to.saturating_add(1)) } else { next }
        };
        first <= last
            && self.lists(path)
            && (spans.is_empty() || spans.iter().fold(first, extend) > last)
    }
}
