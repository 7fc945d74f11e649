//! Groups entry points and blocks into capabilities.

use crate::config::Config;
use crate::entry::EntryPoints;
use crate::link::Program;
use crate::model::{Capability, Mined};

/// Every block lands in exactly one capability, and every capability has a Requirement.
pub fn capabilities(
    _program: &Program,
    _entries: &EntryPoints,
    _mined: &Mined,
    _config: &Config,
) -> Vec<Capability> {
    Vec::new()
}
