//! Finds routes and other entry points by running set-up code forwards, within a budget.

mod points;

pub use points::*;

use crate::config::Config;
use crate::link::Program;

pub fn find(_program: &Program, _config: &Config) -> EntryPoints {
    EntryPoints::default()
}
