//! The rows that say where a state-machine library is told its transitions.

use super::rows::{Names, RowId};
use crate::ir::Name;
use serde::Deserialize;

/// The keys from `title` on hold paths into the declaration's arguments.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MachineRow {
    #[serde(skip)]
    pub id: RowId,
    pub names: Names,
    /// Whether `names` are methods of any value, in a file that imports the library.
    pub method: bool,
    /// The calls that are chained to it are its arguments, up to the one of this name.
    pub until: Option<Name>,
    /// The words that stand for any state.
    pub any: Names,
    pub title: Names,
    pub field: Names,
    pub initial: Names,
    /// A map from each state to what holds the edges that leave it.
    pub states: Names,
    pub edges: Names,
    pub from: Names,
    pub to: Names,
    pub event: Names,
}
