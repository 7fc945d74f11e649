//! The types of locals: written, taken from their values, or given by the call around a closure.

use super::{Answer, Inference, MAX_SOURCES};
use crate::ir::*;
use crate::link::{Meaning, Type};

impl Inference<'_> {
    /// A use of a local.
    pub(super) fn local(&mut self, node: NodeId, id: LocalId) -> Answer {
        let local = &self.facts()[id];
        if let Some(narrowed) = self.narrowed(node, id) {
            return (Meaning::Unknown, narrowed);
        }
        if local.is_reassigned && local.ty.is_none() && self.language() == Language::Python {
            return (Meaning::Unknown, self.last_written(node, id));
        }
        let ty = self.local_type(id);
        let meaning = match local.origin {
            _ if let Type::Module(module) = ty => Meaning::Module(module),
            Origin::Let(Some(value)) | Origin::Alias(value) if !local.is_reassigned => {
                self.passed_on(value)
            }
            _ => Meaning::Unknown,
        };
        (meaning, ty)
    }

    /// A local that holds a module, a class or an import means the same.
    fn passed_on(&mut self, value: NodeId) -> Meaning {
        let facts = self.facts();
        if facts.call(value).is_some() {
            return Meaning::Unknown;
        }
        self.visit(value);
        let program = self.program;
        match &self.table().answer(value).0 {
            Meaning::Decl(decl) if !program[*decl].kind.is_type() => Meaning::Unknown,
            Meaning::External(_) if !starts_at_import(facts, value) => Meaning::Unknown,
            meaning => meaning.clone(),
        }
    }

    fn narrowed(&mut self, node: NodeId, local: LocalId) -> Option<Type> {
        let at = self.facts()[node].span.start;
        let narrowings = self.table().outline.narrowings.get(&local)?;
        let holding = narrowings.iter().filter(|it| (it.span.start..it.span.end).contains(&at));
        let class = holding.min_by_key(|it| it.span.end - it.span.start)?.class;
        let tested = self.facts()[class].span;
        // The test's own subject is not narrowed yet.
        let is_subject = node < class && tested.start > at && class.0 - node.0 <= 4;
        let ty = self.program.type_named_by(self.file.node(class));
        (!is_subject && (ty.class().is_some() || matches!(ty, Type::External(..) | Type::Text)))
            .then_some(ty)
    }

    /// A Python variable has the type of what was last assigned on the ways to `node`.
    fn last_written(&mut self, node: NodeId, local: LocalId) -> Type {
        let writes = self.table().outline.writes.get(&local).map_or(&[][..], Vec::as_slice);
        let earlier = &writes[..writes.partition_point(|it| it.statement < node)];
        let (mut values, mut is_settled) = (Vec::new(), false);
        for write in earlier.iter().rev().take(MAX_SOURCES) {
            values.push(write.value);
            is_settled = node < write.block;
            if is_settled {
                break;
            }
        }
        let assigned = self.any_of(&values);
        if is_settled { assigned } else { Type::any_of([assigned, self.first_type(local)]) }
    }

    pub(super) fn local_type(&mut self, id: LocalId) -> Type {
        if let Some(known) = &self.table().locals[id.index()] {
            return known.clone();
        }
        self.table().locals[id.index()] = Some(Type::Unknown);
        let mut ty = self.first_type(id);
        if !ty.present().is_known() {
            let writes = self.table().outline.writes.get(&id).into_iter().flatten();
            let values: Vec<NodeId> = writes.take(MAX_SOURCES).map(|it| it.value).collect();
            ty = self.any_of(&values).or_else(|| ty);
        }
        let ty = ty.bounded();
        self.table().locals[id.index()] = Some(ty.clone());
        ty
    }

    fn first_type(&mut self, id: LocalId) -> Type {
        let (program, local) = (self.program, &self.facts()[id]);
        let owner = self.file.decl(local.owner);
        let Some(written) = &local.ty else { return self.origin_type(local) };
        let declared = match local.origin {
            Origin::Param(position) => program.param_types(owner).get(position as usize).cloned(),
            _ => None,
        };
        match declared.unwrap_or_else(|| program.resolve_type(owner, written)) {
            // `Vec<_>`, Python's bare `list`, or a type that cannot be read.
            Type::List(item) if !item.is_known() => match self.origin_type(local) {
                list @ Type::List(_) => list,
                _ => Type::List(item),
            },
            Type::Unknown
                if written.last_name().is_none_or(|it| !it.eq_ignore_ascii_case("any")) =>
            {
                self.origin_type(local)
            }
            declared => declared,
        }
    }

    fn origin_type(&mut self, local: &Local) -> Type {
        match local.origin {
            Origin::Let(Some(value)) | Origin::Alias(value) => self.type_of(value),
            Origin::ItemOf(collection) => self.item_of(collection),
            Origin::KeyOf(collection) => {
                let collection = self.type_of(collection);
                match self.as_collection(collection) {
                    _ if self.language() == Language::TypeScript => Type::Text,
                    Type::Map(parts) => parts.0.clone(),
                    Type::List(_) => Type::Number,
                    _ => Type::Unknown,
                }
            }
            Origin::Param(position) => {
                self.expected_param(local.owner, position as usize).or_else(|| {
                    let default = self.facts()[local.owner]
                        .params
                        .get(position as usize)
                        .and_then(|it| it.default);
                    default.map_or(Type::Unknown, |value| self.type_of(value))
                })
            }
            Origin::Let(None) | Origin::Caught => Type::Unknown,
        }
    }
}

fn starts_at_import(facts: &FileFacts, mut node: NodeId) -> bool {
    for _ in 0..MAX_SOURCES {
        node = match facts[node].kind {
            NodeKind::Import(_) => return true,
            NodeKind::Member { object, .. } => object,
            NodeKind::Local(local) => match facts[local].origin {
                Origin::Let(Some(value)) | Origin::Alias(value) => value,
                _ => return false,
            },
            _ => return false,
        };
    }
    false
}
