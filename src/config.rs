//! The settings of `specmine.toml`.

use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub functions: Functions,
    /// An error's name and the HTTP status that it ends in.
    pub statuses: BTreeMap<String, u16>,
    /// A capability's name and its members: route prefixes (`/orders`) and file globs.
    pub capabilities: BTreeMap<String, Vec<String>>,
}

/// The project's own functions, by name, where their bodies do not show what they are.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Functions {
    pub auth: Vec<String>,
    pub guard: Vec<String>,
    pub effect: Vec<String>,
}
