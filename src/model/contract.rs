//! What an operation takes and gives, as flat lists under the names on the wire.

use serde::{Deserialize, Serialize};

/// Both lists are empty where nothing is known, and for what is no HTTP route.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contract {
    /// Sorted by place, then as the code declares or reads them.
    pub inputs: Vec<Item>,
    /// The fields of successful responses.
    pub outputs: Vec<Item>,
}

/// A parameter, or a field of a body. Its texts are raw: quote them with `words` to show them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    #[serde(rename = "in")]
    pub place: Place,
    /// `lines[].count` for a nested field, `[].id` in a body that is a list, and empty for a body
    /// that has no fields.
    pub name: String,
    /// `string`, `integer`, `number`, `boolean`, `file`, `object`, `array` or `array of string`
    /// and the like. Empty if not known.
    #[serde(rename = "type")]
    pub ty: String,
    /// An input must be given, where what holds it is. Never set for an output.
    #[serde(rename = "required")]
    pub is_required: bool,
    /// As JSON.
    pub default: Option<String>,
    /// JSON Schema's keywords with their values: `maxLength 80`.
    pub limits: Vec<String>,
    pub file: String,
    pub line: u32,
}

impl Item {
    /// `lines` for `lines[].count`, and `id` for `[].id`.
    pub fn outermost(&self) -> &str {
        let name = self.name.trim_start_matches(['[', ']', '.']);
        if self.place == Place::Body { name.split(['.', '[']).next().unwrap_or(name) } else { name }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    Path,
    Query,
    Header,
    Cookie,
    Body,
}
