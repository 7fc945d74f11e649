//! The call graph as its users see it: symbols and calls, as plain data.

mod build;
pub mod render;
mod select;

pub use select::Selection;

use serde::Serialize;

#[derive(Debug, Default, Serialize)]
pub struct Graph {
    /// In the order of their files and lines.
    pub symbols: Vec<Symbol>,
    /// Grouped by caller.
    pub calls: Vec<Call>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Symbol {
    /// `path#Type.name`, with `@line` after all but the first of namesakes; a file's is its path.
    pub id: String,
    pub name: String,
    pub kind: &'static str,
    pub file: String,
    pub line: u32,
    pub end_line: u32,
    pub exported: bool,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Call {
    pub from: String,
    pub file: String,
    pub line: u32,
    pub name: String,
    pub resolution: Resolution,
    pub to: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Resolution {
    Exact,
    /// To an implementation of the method that is named.
    Dispatch,
    /// By name alone.
    Guess,
}

impl Symbol {
    /// `Type.name`, or the path of a file.
    pub fn qualified_name(&self) -> &str {
        self.id.strip_prefix(&self.file).and_then(|it| it.strip_prefix('#')).unwrap_or(&self.id)
    }
}
