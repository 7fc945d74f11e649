//! The types of literals, operators and projections.

use super::{Answer, Inference, NOTHING};
use crate::ir::*;
use crate::link::names::{Search, Want};
use crate::link::{Meaning, Type, library};

impl Inference<'_> {
    pub(super) fn evaluate(&mut self, node: NodeId) -> Answer {
        let ty = match &self.facts()[node].kind {
            NodeKind::Name(name) => return self.name(node, name),
            NodeKind::Member { object, name } => return self.member(node, *object, name),
            NodeKind::Call(call) => return self.call(node, call),
            NodeKind::Local(local) => return self.local(node, *local),
            NodeKind::Import(import) => {
                let found =
                    Search::new(self.program, self.file).import(self.file, *import, Want::Value);
                return found.map_or(NOTHING, |meaning| self.value_of(meaning));
            }
            NodeKind::Null => Type::optional(Type::Unknown),
            NodeKind::Bool(_) | NodeKind::Not(_) | NodeKind::Is { .. } => Type::Bool,
            NodeKind::Number(_) | NodeKind::Negate(_) => Type::Number,
            NodeKind::Text(_) | NodeKind::Template(_) => Type::Text,
            NodeKind::List(items) => Type::list(self.common_item(items)),
            NodeKind::Tuple(parts) => {
                Type::Tuple(parts.iter().map(|it| self.type_of(*it)).collect())
            }
            NodeKind::Object(properties) => self.object(properties),
            NodeKind::This => self.this(self.scope(node)),
            NodeKind::Super => self.parent_type(self.scope(node)),
            NodeKind::Index { object, index } => return self.index(*object, *index),
            NodeKind::Item { tuple, position } => self.item(*tuple, *position as usize),
            NodeKind::Payload { value, variant, position } => {
                self.payload(*value, *variant, *position as usize)
            }
            NodeKind::Binary { op, left, right } => self.binary(*op, *left, *right),
            NodeKind::Cast { value, ty } => match ty.last_name().map(Name::as_str) {
                Some("const") => self.type_of(*value),
                _ => self.program.resolve_type(self.scope(node), ty),
            },
            NodeKind::Propagate(value) => unwrapped(self.type_of(*value)),
            NodeKind::Each { value, .. } => match self.type_of(*value) {
                nested if matches!(self.facts()[*value].kind, NodeKind::Each { .. }) => nested,
                item => Type::list(item),
            },
            NodeKind::Function(decl) => Type::Function(self.file.decl(*decl)),
            NodeKind::Block { value: Some(value), .. } => self.type_of(*value),
            NodeKind::If { arms, otherwise: Some(otherwise) } => {
                let bodies = arms.iter().map(|arm| arm.body).chain([otherwise.body]);
                self.branches(bodies)
            }
            NodeKind::If { arms, otherwise: None } => {
                self.branches(arms.iter().map(|arm| arm.body))
            }
            _ => Type::Unknown,
        };
        (Meaning::Unknown, ty)
    }

    fn branches(&mut self, bodies: impl Iterator<Item = NodeId>) -> Type {
        let facts = self.facts();
        let values =
            bodies.filter(|it| !matches!(facts[*it].kind, NodeKind::Block { value: None, .. }));
        self.any_of(&values.collect::<Vec<_>>())
    }

    fn common_item(&mut self, items: &[NodeId]) -> Type {
        let types =
            items.iter().take(super::MAX_SOURCES).map(|item| match self.facts()[*item].kind {
                NodeKind::Spread(inner) => self.item_of(inner),
                _ => self.type_of(*item),
            });
        let types: Vec<Type> = types.collect();
        // Rows of a table are alike, and comparing them would cost more than it tells.
        if let Some(Type::Record(_)) = types.first() {
            types[0].clone()
        } else {
            Type::any_of(types)
        }
    }

    fn object(&mut self, properties: &[Property]) -> Type {
        if self.language() != Language::TypeScript {
            let values: Vec<NodeId> =
                properties.iter().take(super::MAX_SOURCES).map(|it| it.value).collect();
            return Type::map(Type::Unknown, self.any_of(&values));
        }
        let (mut members, mut spread) = (Vec::new(), None);
        for property in properties.iter().rev() {
            match (
                property.key.map(|key| &self.facts()[key].kind),
                &self.facts()[property.value].kind,
            ) {
                (Some(NodeKind::Text(key)), _) => {
                    members.push((key.clone(), self.type_of(property.value)))
                }
                (None, NodeKind::Spread(inner)) => match self.type_of(*inner) {
                    Type::Record(more) => members.extend(more.iter().cloned()),
                    whole @ Type::Project(..) => spread = Some(whole),
                    _ => {}
                },
                _ => {}
            }
        }
        members.retain(|(_, ty)| ty.is_known());
        spread.unwrap_or_else(|| Type::Record(members.into()).bounded())
    }

    /// A project collection as the list or map that it is built on or inherits from.
    pub(super) fn as_collection(&self, ty: Type) -> Type {
        let is_collection = |it: &Type| matches!(it, Type::List(_) | Type::Map(_));
        let class = match ty.present() {
            Type::Project(class, _) => class,
            Type::Generic(it) => {
                return self
                    .program
                    .bounds(*it, it.0)
                    .into_iter()
                    .find(is_collection)
                    .unwrap_or(ty);
            }
            _ => return ty,
        };
        let inherited = || {
            let base = self.program.ancestors(*class).iter().find(|it| is_collection(it))?;
            Some(self.program.bindings_of(ty.present()).apply(base))
        };
        self.program
            .stand_in(*class, ty.present())
            .filter(is_collection)
            .or_else(inherited)
            .unwrap_or(ty)
    }

    pub(super) fn item_of(&mut self, collection: NodeId) -> Type {
        let collection = self.type_of(collection);
        library::item_of(self.language(), &self.as_collection(collection))
    }

    fn index(&mut self, object: NodeId, index: NodeId) -> Answer {
        let (meaning, ty) = self.answer(object);
        let key = &self.facts()[index].kind;
        let ty = match (self.as_collection(ty).present(), key) {
            // Type arguments: Python's `Page[Order]`, Go's `Sized[Lap]`.
            (Type::Class(instance), _) if let Type::Project(class, _) = **instance => {
                let parts = if let NodeKind::Tuple(parts) = key {
                    parts
                } else {
                    std::slice::from_ref(&index)
                };
                let args = parts.iter().map(|it| self.program.type_named_by(self.file.node(*it)));
                return (meaning, Type::Class(Type::Project(class, args.collect()).into()));
            }
            (function @ Type::Function(_), _) => return (meaning, function.clone()),
            (
                list @ Type::List(_),
                NodeKind::Other(_)
                | NodeKind::Binary { op: BinaryOp::Range | BinaryOp::RangeInclusive, .. },
            ) => list.clone(),
            (Type::Map(parts), _) => parts.1.clone(),
            (Type::Tuple(parts), NodeKind::Number(at)) => at
                .parse()
                .ok()
                .and_then(|at: usize| parts.get(at).cloned())
                .unwrap_or(Type::Unknown),
            (Type::Text, _) => Type::Text,
            (record @ (Type::Record(_) | Type::Project(..)), NodeKind::Text(name))
                if self.language() == Language::TypeScript =>
            {
                return self.access(record, name, self.scope(object)).unwrap_or(NOTHING);
            }
            (collection, _) => library::item_of(self.language(), collection),
        };
        (Meaning::Unknown, ty)
    }

    fn item(&mut self, tuple: NodeId, position: usize) -> Type {
        let is_comma_ok = self.language() == Language::Go && self.facts().call(tuple).is_none();
        match self.type_of(tuple).present() {
            Type::Tuple(parts) => parts.get(position).cloned().unwrap_or(Type::Unknown),
            _ if is_comma_ok && position == 1 => Type::Bool,
            whole if self.language() == Language::Go && position == 0 => whole.clone(),
            whole @ Type::Project(class, _) => self.field_at(*class, whole, position),
            Type::External(_, args) if self.language() == Language::Rust => {
                args.get(position).cloned().unwrap_or(Type::Unknown)
            }
            Type::List(item) => (**item).clone(),
            _ => Type::Unknown,
        }
    }

    /// A field by position: of a tuple struct, a variant, or a Java record.
    pub(super) fn field_at(
        &mut self,
        holder: crate::link::DeclRef,
        instance: &Type,
        position: usize,
    ) -> Type {
        let program = self.program;
        let is_field = |it: &&crate::link::DeclRef| {
            program[**it].kind == DeclKind::Field && !program[**it].flags.is_static
        };
        let ty = match program.declared_type(holder) {
            Type::Tuple(parts) => parts.get(position).cloned(),
            record @ Type::Record(_) => Some(record.clone()),
            _ => program
                .members(holder)
                .iter()
                .filter(is_field)
                .nth(position)
                .map(|it| self.decl_type(*it)),
        };
        program.bindings_of(instance).apply(&ty.unwrap_or(Type::Unknown))
    }

    fn payload(&mut self, value: NodeId, variant: NodeId, position: usize) -> Type {
        let (program, whole) = (self.program, self.type_of(value));
        if let (Meaning::Decl(holder), _) = self.answer(variant) {
            let fields = program[holder].children.iter().map(|it| holder.file.decl(*it));
            let mut fields = fields.filter(|it| program[*it].kind == DeclKind::Field).peekable();
            return match program[holder].kind {
                DeclKind::Variant if program[holder].ty.is_none() && fields.peek().is_some() => {
                    let members = fields
                        .map(|it| (program[it].name.clone(), program.declared_type(it).clone()));
                    program.bindings_of(&whole).apply(&Type::Record(members.collect()))
                }
                DeclKind::Class
                    if program[holder].ty.is_none() && self.language() != Language::Java =>
                {
                    if whole.class() == Some(holder) { whole } else { Type::instance(holder) }
                }
                _ => self.field_at(holder, &whole, position),
            };
        }
        match (self.facts().last_name(variant).map_or("", Name::as_str), whole) {
            ("Err", Type::Fallible(parts)) => parts.1.clone(),
            ("Err", _) => Type::Unknown,
            // `Ok(guard) = mutex.lock()` has no wrapper left to take off.
            ("Some" | "Ok", whole) => unwrapped(whole),
            (_, Type::External(_, args)) => args.get(position).cloned().unwrap_or(Type::Unknown),
            _ => Type::Unknown,
        }
    }

    fn binary(&mut self, op: BinaryOp, left: NodeId, right: NodeId) -> Type {
        use BinaryOp::*;
        match op {
            Or | Coalesce if self.program.is_script(self.file) => {
                Type::any_of([self.type_of(left).present().clone(), self.type_of(right)])
            }
            And if self.program.is_script(self.file) => self.type_of(right),
            Equal if self.language() == Language::Java => {
                self.resolve_case_label(left, right);
                Type::Bool
            }
            And | Or | Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual | In => {
                Type::Bool
            }
            Range | RangeInclusive => Type::list(Type::Number),
            _ => match (self.type_of(left), self.type_of(right)) {
                (Type::Text, _) | (_, Type::Text) if op == Add => Type::Text,
                (Type::Number, Type::Number) => Type::Number,
                (list @ Type::List(_), _) => list,
                (same, _) if self.language() == Language::Go => same,
                _ => Type::Unknown,
            },
        }
    }

    /// Java's `case ACTIVE:` names a constant of the subject's enum.
    fn resolve_case_label(&mut self, subject: NodeId, label: NodeId) {
        let program = self.program;
        if let NodeKind::Name(name) = &self.facts()[label].kind
            && let Some(class) = self.type_of(subject).class()
            && let [variant] = *program.members_named(class, name)
            && program[variant].kind == DeclKind::Variant
            && !matches!(
                self.answer(label).0,
                Meaning::Decl(it) if program[it].kind == DeclKind::Field
            )
        {
            self.table().record(label, (Meaning::Decl(variant), Type::instance(class)));
        }
    }
}

fn unwrapped(wrapper: Type) -> Type {
    match wrapper {
        Type::Fallible(parts) => parts.0.clone(),
        Type::Optional(value) => (*value).clone(),
        // `collect()?` turns a list of results into a list.
        Type::List(ref item) if let Type::Fallible(parts) = &**item => Type::list(parts.0.clone()),
        other => other,
    }
}
