//! One pass over a file's nodes that notes what inference cannot see from a node alone.

use crate::ir::*;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Value,
    /// Its call works it out, since the arguments choose among overloads.
    Callee,
    /// It has a member taken, so it may be a module or a type.
    Prefix,
}

/// A statement that gives a local a new value.
pub struct Write {
    pub statement: NodeId,
    pub value: NodeId,
    pub block: NodeId,
}

/// Where a test has shown the class of a local.
pub struct Narrowing {
    pub class: NodeId,
    pub span: Span,
}

/// A value whose parameters or members take their types from where it stands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Literal {
    Closure(DeclId),
    Object(NodeId),
}

#[derive(Clone, Copy)]
pub enum Place {
    Argument {
        call: NodeId,
        position: usize,
    },
    Property {
        object: NodeId,
        key: NodeId,
    },
    /// The value of a `Let` or `Assign`, or the operand of a `Cast`.
    Typed(NodeId),
    /// The initial value or the result of a declaration.
    Of(DeclId),
}

#[derive(Default)]
pub struct Outline {
    pub roles: Vec<Role>,
    /// For each closure and object literal, where it stands.
    pub places: FxHashMap<Literal, Place>,
    pub returns: FxHashMap<DeclId, Vec<NodeId>>,
    /// In source order.
    pub writes: FxHashMap<LocalId, Vec<Write>>,
    pub narrowings: FxHashMap<LocalId, Vec<Narrowing>>,
}

impl Outline {
    pub fn new(facts: &FileFacts, is_script: bool) -> Self {
        let mut outline =
            Outline { roles: vec![Role::Value; facts.nodes.len()], ..Outline::default() };
        for (id, node) in facts.node_ids().zip(&facts.nodes) {
            match &node.kind {
                NodeKind::Member { object, .. } => outline.roles[object.index()] = Role::Prefix,
                NodeKind::Is { class: path, .. } | NodeKind::Payload { variant: path, .. } => {
                    outline.roles[path.index()] = Role::Prefix
                }
                NodeKind::Call(call) => {
                    outline.roles[call.callee.index()] = Role::Callee;
                    for (position, arg) in call.args.iter().enumerate() {
                        outline.place(facts, arg.value, Place::Argument { call: id, position });
                    }
                }
                NodeKind::Object(properties) => {
                    for property in properties {
                        if let Some(key) = property.key {
                            outline.place(
                                facts,
                                property.value,
                                Place::Property { object: id, key },
                            );
                        }
                    }
                }
                NodeKind::Return(Some(value)) if facts[node.owner].ty.is_none() => {
                    outline.returns.entry(node.owner).or_default().push(*value)
                }
                NodeKind::Return(Some(value)) => {
                    outline.place(facts, *value, Place::Of(node.owner))
                }
                NodeKind::Let { value: Some(value), .. }
                | NodeKind::Assign { value, .. }
                | NodeKind::Cast { value, .. } => outline.place(facts, *value, Place::Typed(id)),
                NodeKind::Block { statements, .. } => {
                    outline.note_block(facts, id, statements, is_script)
                }
                NodeKind::If { arms, .. } if is_script => {
                    for arm in arms {
                        let end = facts[arm.body].span;
                        let start = end.start.min(facts[arm.condition].span.start);
                        let end = end.end.max(facts[arm.condition].span.end);
                        outline.narrow(facts, arm.condition, true, Span { start, end });
                    }
                }
                _ => {}
            }
        }
        for id in facts.decl_ids().filter(|it| facts[*it].ty.is_some()) {
            facts[id].body.into_iter().for_each(|value| outline.place(facts, value, Place::Of(id)));
        }
        outline.writes.values_mut().for_each(|writes| writes.sort_by_key(|it| it.statement));
        outline
    }

    fn place(&mut self, facts: &FileFacts, value: NodeId, place: Place) {
        match facts[value].kind {
            NodeKind::Function(closure) => self.places.insert(Literal::Closure(closure), place),
            NodeKind::Object(_) => self.places.insert(Literal::Object(value), place),
            _ => None,
        };
    }

    pub fn is_callback(&self, closure: DeclId) -> bool {
        matches!(self.places.get(&Literal::Closure(closure)), Some(Place::Argument { .. }))
    }

    /// The object literal that a function is a method of.
    pub fn holder(&self, method: DeclId) -> Option<NodeId> {
        match self.places.get(&Literal::Closure(method))? {
            Place::Property { object, .. } => Some(*object),
            _ => None,
        }
    }

    fn note_block(
        &mut self,
        facts: &FileFacts,
        block: NodeId,
        statements: &[NodeId],
        is_script: bool,
    ) {
        for &statement in statements {
            match &facts[statement].kind {
                &NodeKind::Assign { target, op: None, value } => {
                    if let NodeKind::Local(local) = facts[target].kind
                        && facts[local].ty.is_none()
                    {
                        self.writes.entry(local).or_default().push(Write {
                            statement,
                            value,
                            block,
                        });
                    }
                }
                &NodeKind::Let { local, value: Some(value) }
                    if facts[local].is_reassigned && facts[local].ty.is_none() =>
                {
                    self.writes.entry(local).or_default().push(Write { statement, value, block })
                }
                NodeKind::If { arms, otherwise: None }
                    if is_script && leaves(facts, arms.first()) =>
                {
                    let rest =
                        Span { start: facts[statement].span.end, end: facts[block].span.end };
                    self.narrow(facts, arms[0].condition, false, rest);
                }
                _ => {}
            }
        }
    }

    /// Notes the class tests that hold within `span` if `condition` came out as `outcome`.
    fn narrow(&mut self, facts: &FileFacts, condition: NodeId, outcome: bool, span: Span) {
        let mut pending = vec![(condition, outcome)];
        while let Some((condition, outcome)) = pending.pop() {
            match (&facts[condition].kind, outcome) {
                (&NodeKind::Is { value, class }, true) => {
                    if let NodeKind::Local(local) = facts[value].kind {
                        self.narrowings.entry(local).or_default().push(Narrowing { class, span });
                    }
                }
                (NodeKind::Not(inner), _) => pending.push((*inner, !outcome)),
                (NodeKind::Binary { op: BinaryOp::And, left, right }, true)
                | (NodeKind::Binary { op: BinaryOp::Or, left, right }, false) => {
                    pending.extend([(*left, outcome), (*right, outcome)])
                }
                _ => {}
            }
        }
    }
}

fn leaves(facts: &FileFacts, arm: Option<&Arm>) -> bool {
    let last = arm.and_then(|arm| match &facts[arm.body].kind {
        NodeKind::Block { statements, .. } => statements.last().copied(),
        _ => Some(arm.body),
    });
    last.is_some_and(|last| {
        matches!(
            facts[last].kind,
            NodeKind::Return(_) | NodeKind::Throw(_) | NodeKind::Break | NodeKind::Continue
        )
    })
}
