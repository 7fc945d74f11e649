//! The rows that say where an authorization library is told who may do what.

use super::rows::{Names, RowId};
use crate::ir::Name;
use serde::Deserialize;

/// `role`, `action` and `subject` are places among a call's arguments. The others narrow the grant.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GrantRow {
    #[serde(skip)]
    pub id: RowId,
    pub names: Names,
    /// Whether `names` are methods that a project overrides to decide, rather than calls.
    pub overridden: bool,
    /// Whether a call of this name whose result is used asks a question instead.
    pub statement: bool,
    /// The earlier call in the chain whose first argument is the role.
    pub after: Option<Name>,
    pub denies: bool,
    /// Whether it gives all that the role in `subject` has.
    pub inherits: bool,
    /// The place of the class of those who act.
    pub actor: Option<usize>,
    pub role: Option<usize>,
    /// Without it, the called name is the action.
    pub action: Option<usize>,
    pub subject: Option<usize>,
}
