//! Blocks, branches, loops and assignments.

use super::Tracer;
use super::value::{Status, Value};
use crate::contract::inputs::ITEM;
use crate::ir::{Arm, Language, LocalId, Loop, NodeId, NodeKind, Otherwise, TypeRef};
use crate::library::Table;

/// A loop over a literal list with no more items than this is run once for each.
const LONGEST_UNROLLED: usize = 16;

impl<'w> Tracer<'w> {
    pub(super) fn block(&mut self, statements: &[NodeId], value: Option<NodeId>) -> Value<'w> {
        for statement in statements {
            self.eval(*statement);
            if self.flow.has_left {
                return Value::Failure;
            }
        }
        value.map_or(Value::Null, |it| self.eval(it))
    }

    /// Runs code that may not run. It gives nothing if it leaves the function.
    pub(super) fn branch(&mut self, body: NodeId) -> Option<Value<'w>> {
        let pending = self.pending;
        self.flow.branches += 1;
        let value = self.eval(body);
        self.flow.branches -= 1;
        let has_left = std::mem::take(&mut self.flow.has_left);
        let is_success = |status: Status| matches!(status, Status::Usual | Status::Known(..300));
        self.pending = match self.pending {
            own if has_left || own == pending || !is_success(own) => pending,
            _ => Status::Usual,
        };
        (!has_left).then_some(value)
    }

    pub(super) fn choose(&mut self, arms: &[Arm], otherwise: Option<&Otherwise>) -> Value<'w> {
        let (mut values, mut taken) = (Vec::new(), 0);
        let mut last = otherwise.map(|it| it.body);
        for arm in arms {
            match self.eval(arm.condition).truth() {
                Some(false) => {}
                Some(true) => {
                    last = Some(arm.body);
                    break;
                }
                None => {
                    taken += 1;
                    values.extend(self.branch(arm.body));
                }
            }
        }
        match last {
            Some(body) if taken == 0 => return self.eval(body),
            Some(body) => values.extend(self.branch(body)),
            None => values.push(Value::Null),
        }
        self.flow.has_left = values.is_empty();
        if values.is_empty() { Value::Failure } else { Value::either(values) }
    }

    pub(super) fn repeat(&mut self, each: &Loop) {
        let over = each.over.map(|it| self.eval(it)).unwrap_or_default();
        each.condition.map(|it| self.eval(it));
        let items = match (&over, each.over) {
            (Value::List(items), _) if (1..=LONGEST_UNROLLED).contains(&items.borrow().len()) => {
                items.borrow().clone()
            }
            (_, Some(node)) if each.item.is_some() => vec![self.item_of(&over, node)],
            _ => vec![Value::Unknown],
        };
        for item in items {
            each.item.into_iter().for_each(|local| self.set_local(local, item.clone()));
            self.branch(each.body);
        }
    }

    pub(super) fn item_of(&mut self, collection: &Value<'w>, node: NodeId) -> Value<'w> {
        match collection {
            Value::List(items) => Value::either(items.borrow().iter().cloned()),
            Value::Input(address, _)
                if self.is_script() && address.place == crate::model::Place::Body =>
            {
                self.read(address.below(ITEM), node)
            }
            _ => Value::Unknown,
        }
    }

    pub(super) fn set_local(&mut self, local: LocalId, value: Value<'w>) {
        self.frame.locals.borrow_mut().insert(local, value);
    }

    /// The type that a local is declared with, unless that admits anything.
    pub(super) fn declared_type(&self, local: LocalId) -> Option<Value<'w>> {
        let declared = &self.facts()[local];
        let is_open = |ty: &&TypeRef| {
            matches!(ty, TypeRef::Unknown)
                || ty.last_name().is_some_and(|it| matches!(it.as_str(), "any" | "Object" | "var"))
        };
        let ty = declared.ty.as_ref().filter(|ty| !is_open(ty))?;
        Some(Value::Written(self.frame.function.file.decl(declared.owner), ty))
    }

    pub(super) fn declare(&mut self, local: LocalId, value: Option<NodeId>) {
        let given = value.map(|it| self.eval(it));
        let value = match (given, self.declared_type(local), value) {
            (Some(given), Some(declared), Some(node)) => self.as_type(given, declared, node),
            (given, declared, _) => given.or(declared).unwrap_or(Value::Null),
        };
        self.set_local(local, value);
    }

    /// A value that is cast to a type or kept under one. That is how scripts give input its type.
    pub(super) fn as_type(
        &mut self,
        value: Value<'w>,
        declared: Value<'w>,
        node: NodeId,
    ) -> Value<'w> {
        match &value {
            Value::Input(address, _)
                if self.is_script() && self.decode(address, &declared, None, node) =>
            {
                declared
            }
            Value::List(items)
                if items.borrow().is_empty() && self.language() != Language::Python =>
            {
                declared
            }
            Value::Object(object) if self.language() == Language::Go && object.class.is_none() => {
                match declared {
                    Value::Written(_, TypeRef::Object(_)) => declared,
                    _ => value,
                }
            }
            Value::Later(_) | Value::Typed(_) | Value::Unknown | Value::Null
                if self.has_shape(&declared) =>
            {
                declared
            }
            _ => value,
        }
    }

    pub(super) fn assign(&mut self, target: NodeId, value: NodeId) {
        let (given, at) = (self.eval(value), self.at(target));
        let (owner, key) = match &self.facts()[target].kind {
            NodeKind::Local(local) => return self.reassign(*local, given),
            NodeKind::Member { object, name } => (self.eval(*object), Some(name.clone())),
            NodeKind::Index { object, index } => {
                (self.eval(*object), self.eval(*index).text().cloned())
            }
            _ => return,
        };
        match (&owner, key) {
            (Value::Input(address, _), Some(key)) => self.inputs.write(address.below(&key)),
            (Value::Object(object), Some(key)) => object.set(Some(key), given, at, false),
            (Value::Object(object), None) => object.set(None, Value::Unknown, at, false),
            (_, Some(key)) => {
                let call = self.use_of(&key, owner.clone(), vec![given], target);
                self.by_rows(Table::Assign, &call);
            }
            _ => {}
        }
    }

    fn reassign(&mut self, local: LocalId, given: Value<'w>) {
        let old = self.frame.locals.borrow().get(&local).cloned();
        let value = match old {
            // Bytes stand for what was written into them.
            Some(Value::Written(_, TypeRef::List(item)))
                if item.last_name().is_some_and(|it| it == "byte") =>
            {
                given
            }
            Some(old @ Value::Written(..))
                if !self.is_script() && (given.is_opaque() || given.is_constant()) =>
            {
                old
            }
            Some(Value::Written(..)) | None => given,
            Some(old) if self.flow.branches > 0 => Value::either([old, given]),
            Some(_) => given,
        };
        self.set_local(local, value);
    }
}
