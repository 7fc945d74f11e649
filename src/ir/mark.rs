//! What the query files found: matches whose captures point into the neutral form.

use super::{DeclId, Name, NodeId};
use serde::{Deserialize, Serialize};

/// One match of one pattern.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mark {
    /// The query file's name without its extension: `express`, `guards`.
    pub query: Name,
    /// In source order; a quantified capture appears once for each node.
    pub captures: Box<[(Name, Target)]>,
    /// The pattern's `#set!` properties.
    pub settings: Box<[(Name, Name)]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Target {
    Node(NodeId),
    Decl(DeclId),
    /// Syntax that has no node of its own, such as the name of a member.
    Text(Name),
}

impl Mark {
    pub fn capture(&self, name: &str) -> Option<&Target> {
        self.captures.iter().find(|(capture, _)| capture == name).map(|(_, target)| target)
    }

    pub fn node(&self, capture: &str) -> Option<NodeId> {
        match self.capture(capture)? {
            Target::Node(node) => Some(*node),
            _ => None,
        }
    }

    pub fn setting(&self, key: &str) -> Option<&Name> {
        self.settings.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }
}
