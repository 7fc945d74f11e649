//! Rules that a library enforces because the code declares them: on stored entities and on input.

use crate::link::{DeclRef, FileId, NodeRef, Program};
use crate::model::Block;

/// Everything that one field of some input must satisfy.
#[derive(Clone, Debug)]
pub struct Check {
    pub field: String,
    /// "the title is missing or longer than 255 characters"
    pub violation: String,
    /// The canonical text that gets fingerprinted.
    pub meaning: String,
    pub file: FileId,
    pub line: u32,
}

pub fn invariants(_program: &Program) -> Vec<Block> {
    Vec::new()
}

pub fn stored_entities(_program: &Program) -> Vec<DeclRef> {
    Vec::new()
}

pub fn checks_of_type(_program: &Program, _class: DeclRef) -> Vec<Check> {
    Vec::new()
}

pub fn checks_of_schema(_program: &Program, _schema: NodeRef) -> Vec<Check> {
    Vec::new()
}

pub fn checks_of_param(_program: &Program, _function: DeclRef, _index: usize) -> Vec<Check> {
    Vec::new()
}

pub fn validators_of_type(_program: &Program, _class: DeclRef) -> Vec<DeclRef> {
    Vec::new()
}
