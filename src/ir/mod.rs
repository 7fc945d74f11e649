//! The neutral form: what one source file says, in terms that are the same for every language.
//!
//! Each front end in `extract` lowers to it, and everything after is written once. Nodes,
//! declarations and locals live in flat arenas, so later stages keep their results in side tables.

mod decl;
mod mark;
mod node;
mod type_ref;

pub use decl::*;
pub use mark::*;
pub use node::*;
pub use type_ref::*;

use serde::{Deserialize, Serialize};
use std::ops::Index;

/// An identifier or a literal's text. Cheap to clone.
pub type Name = smol_str::SmolStr;

/// JavaScript and TSX are dialects of `TypeScript`: they share its front end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Language {
    TypeScript,
    Python,
    Go,
    Java,
    Rust,
}

/// Everything known about a file from its text alone. The path plays no part, so it can be cached
/// by content.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FileFacts {
    /// Go's package name or Java's dotted package.
    pub package: Option<Name>,
    /// `DeclId::MODULE` comes first; a parent comes before its children.
    pub decls: Vec<Decl>,
    /// A node comes after its children.
    pub nodes: Vec<Node>,
    pub locals: Vec<Local>,
    pub imports: Vec<Import>,
    pub exports: Vec<Export>,
    /// The locals that are handed to a call by an address through which it may write, in order.
    pub lent: Vec<NodeId>,
    /// The calls that stand behind an `await`, in order.
    pub awaited: Vec<NodeId>,
    /// The Go locals that are used as errors are, in order.
    pub error_locals: Vec<LocalId>,
    pub marks: Vec<Mark>,
    pub problems: Vec<Problem>,
    /// Where the text holds the literals that are used as secrets. Their nodes are masked.
    pub secrets: Vec<Span>,
}

/// A part of the file that could not be read; it becomes a gap.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Problem {
    pub line: Option<u32>,
    /// The declaration that was lost with it, if the fault lies inside one.
    pub decl: Option<DeclId>,
    pub reason: String,
}

macro_rules! arena_id {
    ($id:ident, $item:ty, $field:ident) => {
        #[derive(
            Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
        )]
        pub struct $id(pub u32);

        impl $id {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for FileFacts {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$field[id.index()]
            }
        }
    };
}

arena_id!(NodeId, Node, nodes);
arena_id!(DeclId, Decl, decls);
arena_id!(LocalId, Local, locals);
arena_id!(ImportId, Import, imports);

impl DeclId {
    /// The file itself. Its body holds the top-level statements.
    pub const MODULE: DeclId = DeclId(0);
}

impl FileFacts {
    pub fn decl_ids(&self) -> impl Iterator<Item = DeclId> + use<> {
        (0..self.decls.len() as u32).map(DeclId)
    }

    pub fn node_ids(&self) -> impl Iterator<Item = NodeId> + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// The last name in `a`, `a.b` or `a.b(…)`: what a callee or an annotation is called.
    pub fn last_name(&self, node: NodeId) -> Option<&Name> {
        match &self[node].kind {
            NodeKind::Name(name) | NodeKind::Member { name, .. } => Some(name),
            NodeKind::Local(local) => Some(&self[*local].name),
            NodeKind::Call(call) => self.last_name(call.callee),
            _ => None,
        }
    }

    pub fn call(&self, node: NodeId) -> Option<&Call> {
        match &self[node].kind {
            NodeKind::Call(call) => Some(call),
            _ => None,
        }
    }

    /// `root` and all that is inside it, but for the bodies of closures.
    pub fn all_within(&self, root: NodeId) -> Vec<NodeId> {
        let (mut all, mut at) = (vec![root], 0);
        while let Some(&node) = all.get(at) {
            self[node].kind.for_each_child(|child| all.push(child));
            at += 1;
        }
        all
    }

    /// What a block runs, its value last. Any other node is its own only statement.
    pub fn statements(&self, node: NodeId) -> Vec<NodeId> {
        match &self[node].kind {
            NodeKind::Block { statements, value } => {
                statements.iter().chain(value).copied().collect()
            }
            _ => vec![node],
        }
    }

    /// The annotation of `annotations` whose last name is `name`.
    pub fn annotation(&self, annotations: &[NodeId], name: &str) -> Option<NodeId> {
        let named = |node: &NodeId| self.last_name(*node).is_some_and(|last| last == name);
        annotations.iter().copied().find(named)
    }
}
