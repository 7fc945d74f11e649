//! Finds the rules that the program enforces and says them in words.

mod declared;

use crate::config::Config;
use crate::entry::EntryPoints;
use crate::link::Program;
use crate::model::Mined;

pub fn mine(
    _program: &Program,
    _entries: &EntryPoints,
    _config: &Config,
    _max_files: Option<usize>,
) -> Mined {
    Mined::default()
}
