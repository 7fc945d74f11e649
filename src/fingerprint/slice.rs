//! The parts of a function that decide whether it refuses, what it writes, or which rows it finds.

use crate::ir::{FileFacts, LocalId, NodeId, NodeKind, Origin};
use crate::summary::run::is_logging;
use rustc_hash::FxHashSet;

pub struct Slice<'f> {
    facts: &'f FileFacts,
    /// Whether a call or an assignment is one of the function's deeds.
    is_deed: &'f dyn Fn(NodeId) -> bool,
    /// Whether a call refuses, as `abort(404)` does. What it is given decides nothing.
    is_exit: &'f dyn Fn(NodeId) -> bool,
    /// Whether leaving early matters even where nothing that is done comes after.
    ends_matter: bool,
    /// Each of these decides, and all that is inside it.
    pub roots: FxHashSet<NodeId>,
    pub locals: FxHashSet<LocalId>,
}

impl<'f> Slice<'f> {
    pub fn of(
        facts: &'f FileFacts,
        body: NodeId,
        [is_deed, is_exit]: [&'f dyn Fn(NodeId) -> bool; 2],
        ends_matter: bool,
    ) -> Self {
        let (roots, locals) = Default::default();
        let mut slice = Slice { facts, is_deed, is_exit, ends_matter, roots, locals };
        slice.visit(body);
        slice
    }

    fn take(&mut self, root: NodeId) {
        if self.roots.insert(root) {
            self.note_locals(root);
        }
    }

    fn note_locals(&mut self, node: NodeId) {
        let facts = self.facts;
        match &facts[node].kind {
            NodeKind::Local(local) if self.locals.insert(*local) => {
                if let Origin::Alias(from) | Origin::ItemOf(from) = facts[*local].origin {
                    self.take(from);
                }
            }
            NodeKind::Function(closure) => {
                facts[*closure].body.into_iter().for_each(|body| self.note_locals(body));
            }
            kind => kind.for_each_child(|child| self.note_locals(child)),
        }
    }

    fn is_needed(&self, node: NodeId) -> bool {
        match &self.facts[node].kind {
            NodeKind::Local(local) => self.locals.contains(local),
            NodeKind::Member { object, .. } | NodeKind::Index { object, .. } => {
                self.is_needed(*object)
            }
            _ => false,
        }
    }

    /// Goes backwards, so that a local is known to be needed before its value is met. True if
    /// it matters whether `node` runs.
    fn visit(&mut self, node: NodeId) -> bool {
        let facts = self.facts;
        match &facts[node].kind {
            NodeKind::Call(call) if is_logging(facts, call) => return false,
            NodeKind::Call(_) | NodeKind::Assign { .. } if (self.is_deed)(node) => self.take(node),
            NodeKind::Call(_) if (self.is_exit)(node) => {}
            NodeKind::Let { local, value: Some(value) } if self.locals.contains(local) => {
                self.take(*value);
                return self.visit(*value);
            }
            NodeKind::Assign { target, .. } if self.is_needed(*target) => self.take(node),
            NodeKind::Throw(_) | NodeKind::Break | NodeKind::Continue => return self.ends_matter,
            NodeKind::Return(value) => {
                return value.is_some_and(|value| self.visit(value)) || self.ends_matter;
            }
            NodeKind::If { arms, otherwise } => {
                let mut matters = otherwise.as_ref().is_some_and(|last| self.visit(last.body));
                for arm in arms.iter().rev() {
                    matters |= self.visit(arm.body);
                    if matters {
                        self.take(arm.condition);
                    }
                    matters |= self.visit(arm.condition);
                }
                return matters;
            }
            NodeKind::Loop(each) => {
                let matters = self.visit(each.body);
                let heads = each.over.iter().chain(&each.condition).filter(|_| matters);
                heads.for_each(|head| self.take(*head));
                return matters;
            }
            NodeKind::Block { statements, value } => {
                let mut matters = value.is_some_and(|value| self.visit(value));
                for statement in statements.iter().rev() {
                    matters |= self.fills_needed(*statement) | self.visit(*statement);
                }
                return matters;
            }
            kind => {
                let mut children = Vec::new();
                kind.for_each_child(|child| children.push(child));
                return children.into_iter().rev().fold(false, |any, it| any | self.visit(it));
            }
        }
        true
    }

    /// A statement such as `ids.push(id)`.
    fn fills_needed(&mut self, statement: NodeId) -> bool {
        let call = self.facts.call(statement).filter(|call| !is_logging(self.facts, call));
        let receiver = call.and_then(|call| match self.facts[call.callee].kind {
            NodeKind::Member { object, .. } => Some(object),
            _ => None,
        });
        let is_own = |node: NodeId| {
            matches!(self.facts[node].kind, NodeKind::Local(it) if matches!(
                self.facts[it].origin,
                Origin::Let(_)
            ))
        };
        let fills = receiver.is_some_and(|it| is_own(it) && self.is_needed(it));
        if fills {
            self.take(statement);
        }
        fills
    }
}
