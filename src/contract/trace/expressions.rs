//! The value of each kind of expression.

use super::value::{Frame, Object, Status, Value};
use super::{MAX_NESTING, Tracer};
use crate::declared::wire::{Kind, Shape};
use crate::ir::{BinaryOp, FileFacts, Language, LocalId, NodeId, NodeKind, Origin, Property};
use crate::link::{NodeRef, Type};
use std::rc::Rc;

impl<'w> Tracer<'w> {
    pub(super) fn facts(&self) -> &'w FileFacts {
        &self.program[self.frame.function.file].facts
    }

    pub(super) fn at(&self, node: NodeId) -> NodeRef {
        self.frame.function.file.node(node)
    }

    pub(super) fn language(&self) -> Language {
        self.program[self.frame.function.file].source.language
    }

    pub(super) fn is_script(&self) -> bool {
        matches!(self.language(), Language::TypeScript | Language::Python)
    }

    /// An expression outside any running function, such as the value of a constant.
    pub(super) fn evaluate_alone(&mut self, node: NodeRef) -> Value<'w> {
        let frame = Frame::new(node.file.decl(self.program[node].owner), Value::Unknown);
        let (frame, flow) =
            (std::mem::replace(&mut self.frame, frame), std::mem::take(&mut self.flow));
        let value = self.eval(node.node);
        (self.frame, self.flow) = (frame, flow);
        value
    }

    pub(super) fn eval(&mut self, node: NodeId) -> Value<'w> {
        if let Some((_, handler)) = self.wrapped.as_ref().filter(|(at, _)| *at == self.at(node)) {
            return handler.clone();
        }
        let typed = Value::Typed(self.at(node));
        if self.steps == 0 || self.nesting > MAX_NESTING {
            return typed;
        }
        (self.steps, self.nesting) = (self.steps - 1, self.nesting + 1);
        let value = self.value_of(node);
        self.nesting -= 1;
        if matches!(value, Value::Unknown) { typed } else { value }
    }

    fn value_of(&mut self, node: NodeId) -> Value<'w> {
        use NodeKind::*;
        let kind = &self.facts()[node].kind;
        match kind {
            Null => return Value::Null,
            Bool(flag) => return Value::Bool(*flag),
            Number(digits) => return digits.parse().map_or(Value::Unknown, Value::Number),
            Text(text) => return Value::Text(text.clone()),
            Template(parts) => {
                parts.iter().for_each(|it| drop(self.eval(*it)));
                return Value::Shaped(Kind::Text.into());
            }
            List(items) => return self.list(items),
            Tuple(items) => return self.tuple(items),
            Object(properties) => return self.object(properties),
            Spread(inner) | Propagate(inner) | Payload { value: inner, .. } => {
                return self.unwrapped(*inner);
            }
            Name(name) => return self.name(name, node),
            Local(local) => return self.local(*local),
            This => return self.frame.this.clone(),
            Member { object, name } => return self.member(*object, name, node),
            Index { object, index } => return self.index(*object, *index, node),
            Item { tuple, position } => return self.item(*tuple, *position),
            Call(call) => return self.call(call, node),
            Not(inner) => {
                return self
                    .eval(*inner)
                    .truth()
                    .map_or(Value::Shaped(Kind::Bool.into()), |it| Value::Bool(!it));
            }
            Binary { op, left, right } => return self.binary(*op, *left, *right),
            Cast { value, ty } => {
                let (given, scope) = (self.eval(*value), self.frame.function);
                return self.as_type(given, Value::Written(scope, ty), *value);
            }
            Each { item, over, filter, value } => {
                let collection = self.eval(*over);
                let each = self.item_of(&collection, *over);
                self.set_local(*item, each);
                filter.map(|it| self.eval(it));
                let is_map = self.program.text(self.at(node)).starts_with('{');
                let made = self.eval(*value);
                return if is_map { Value::Unknown } else { Value::list(vec![made]) };
            }
            Function(decl) => {
                return Value::Function(
                    self.frame.function.file.decl(*decl),
                    Some(Rc::new(self.frame.clone())),
                );
            }
            Block { statements, value } => return self.block(statements, *value),
            If { arms, otherwise } => return self.choose(arms, otherwise.as_ref()),
            Loop(each) => self.repeat(each),
            Try { body, catches, finally } => {
                let bodies = [*body].into_iter().chain(catches.iter().map(|it| it.body));
                let ends: Vec<Value<'w>> = bodies.filter_map(|it| self.branch(it)).collect();
                finally.map(|it| self.eval(it));
                self.flow.has_left |= ends.is_empty();
            }
            Let { local, value } => self.declare(*local, *value),
            Assign { target, op: None, value } => self.assign(*target, *value),
            Return(value) => {
                let value = value.map_or(Value::Null, |it| self.eval(it));
                let value = self.with_pending(value);
                self.flow.returned.push(value);
                self.flow.has_left = true;
            }
            Throw(value) => {
                value.map(|it| self.eval(it));
                self.flow.has_left = true;
            }
            Other(parts) if self.program.text(self.at(node)).starts_with("del") => {
                parts.iter().for_each(|it| self.remove(*it))
            }
            Define(_) => {}
            _ => kind.for_each_child(|child| drop(self.eval(child))),
        }
        Value::Unknown
    }

    /// What the handler returns after it has set a status has that status.
    fn with_pending(&self, value: Value<'w>) -> Value<'w> {
        match value {
            Value::Response(_) | Value::Null | Value::Failure | Value::Either(_) => value,
            _ if self.pending == Status::Usual || self.calls.len() > 1 => value,
            _ => Value::response(self.pending, value, None),
        }
    }

    /// What is inside a result or an optional. Its inferred type is the outer expression's.
    fn unwrapped(&mut self, inner: NodeId) -> Value<'w> {
        let value = self.eval(inner);
        let cases = value
            .cases()
            .iter()
            .filter(|it| !matches!(it, Value::Failure | Value::Typed(_) | Value::Written(..)));
        let cases: Vec<Value<'w>> = cases.cloned().collect();
        if cases.is_empty() && self.is_script() { value } else { Value::either(cases) }
    }

    fn local(&mut self, local: LocalId) -> Value<'w> {
        let known = self.frame.locals.borrow().get(&local).cloned();
        let declared = &self.facts()[local];
        match (known, declared.origin) {
            (Some(Value::Unknown), _) => self.declared_type(local).unwrap_or_default(),
            (Some(value), _) => value,
            (None, Origin::Alias(node)) => self.eval(node),
            // It belongs to a function around this one, which has not been run.
            (None, Origin::Let(Some(node))) if !declared.is_reassigned => {
                self.set_local(local, Value::Unknown);
                self.declare(local, Some(node));
                self.local(local)
            }
            (None, _) => self.declared_type(local).unwrap_or_default(),
        }
    }

    fn list(&mut self, items: &[NodeId]) -> Value<'w> {
        let mut values = Vec::new();
        for item in items {
            match (self.eval(*item), &self.facts()[*item].kind) {
                (Value::List(spread), NodeKind::Spread(_)) => {
                    values.extend(spread.borrow().iter().cloned())
                }
                (_, NodeKind::Spread(_)) => values.push(Value::Unknown),
                (value, _) => values.push(value),
            }
        }
        Value::list(values)
    }

    /// A status with a body is a response where the framework says so; Go's results are their
    /// first.
    fn tuple(&mut self, items: &[NodeId]) -> Value<'w> {
        let values: Vec<Value<'w>> = items.iter().map(|it| self.eval(*it)).collect();
        let place = self.route.models.iter().find_map(|model| model.rows.tuple_status);
        let status = place.and_then(|at| values.get(at)).map_or(Status::Unknown, Value::status);
        let body = if place == Some(0) { values.last() } else { values.first() };
        match (self.language(), body) {
            (Language::Go, Some(first)) => first.clone(),
            (_, Some(Value::Response(own))) => {
                let is_status =
                    |it: &Value<'w>| it.is_opaque() && self.language() == Language::Python;
                let is_given = status != Status::Unknown || values.get(1).is_some_and(is_status);
                Value::response(
                    if is_given { status } else { own.status },
                    own.body.clone(),
                    own.outside,
                )
            }
            (_, Some(body))
                if status != Status::Unknown
                    && values.len() > 1
                    && !matches!(body, Value::Number(_)) =>
            {
                Value::response(status, body.clone(), None)
            }
            (Language::Rust, None) => Value::Null,
            // Whatever stands before the body only adds headers.
            (Language::Rust, _) => match values.last() {
                Some(body @ (Value::Later(_) | Value::Response(_))) => body.clone(),
                _ => Value::Unknown,
            },
            _ => Value::list(values),
        }
    }

    fn item(&mut self, tuple: NodeId, position: u32) -> Value<'w> {
        match (self.eval(tuple), self.language()) {
            (Value::Typed(node), _)
                if matches!(self.program.type_of(node), Type::Tuple(_) | Type::Unknown) =>
            {
                Value::Unknown
            }
            (first, Language::Go) if position == 0 => first,
            (Value::List(items), _) if self.is_script() => {
                items.borrow().get(position as usize).cloned().unwrap_or_default()
            }
            _ => Value::Unknown,
        }
    }

    fn object(&mut self, properties: &[Property]) -> Value<'w> {
        let object = Object::default();
        for Property { key, value } in properties {
            let name = key.map(|it| self.eval(it).text().cloned());
            let given = self.eval(*value);
            let given = if name == Some(None) { Value::Unknown } else { given };
            object.set(name.flatten(), given, self.at(key.unwrap_or(*value)), true);
        }
        Value::Object(Rc::new(object))
    }

    fn binary(&mut self, op: BinaryOp, left: NodeId, right: NodeId) -> Value<'w> {
        let first = self.eval(left);
        match (op, first.truth()) {
            (BinaryOp::And, Some(false)) | (BinaryOp::Or, Some(true)) => return first,
            (BinaryOp::And, Some(true)) | (BinaryOp::Or, Some(false)) => return self.eval(right),
            _ => {}
        }
        let second = self.eval(right);
        let flag =
            |known: Option<bool>| known.map_or(Value::Shaped(Shape::from(Kind::Bool)), Value::Bool);
        let is_settled = |it: &Value<'w>| it.is_constant() || matches!(it, Value::Class(_));
        let are_equal = (is_settled(&first) && is_settled(&second)).then(|| first.is(&second));
        match op {
            BinaryOp::Or | BinaryOp::Coalesce if let Value::Input(address, _) = &first => {
                if let Some(read) = self.inputs.noted(address) {
                    read.default = read.default.take().or(second.literal());
                }
                first
            }
            BinaryOp::Coalesce if matches!(first, Value::Null) => second,
            BinaryOp::Or | BinaryOp::Coalesce if self.is_script() => Value::either([first, second]),
            BinaryOp::And if second.truth() == Some(false) => second,
            BinaryOp::And if self.is_script() && !second.is_constant() => {
                Value::either([Value::Typed(self.at(left)), second])
            }
            BinaryOp::Equal => flag(are_equal),
            BinaryOp::NotEqual => flag(are_equal.map(|it| !it)),
            BinaryOp::In => self.contains(&second, &first, right).map_or(flag(None), Value::Bool),
            BinaryOp::Add
                if let (Value::Text(start), Value::Text(end)) = (&first, &second)
                    && start.len() < 256 =>
            {
                Value::Text(format!("{start}{end}").into())
            }
            _ => Value::Unknown,
        }
    }

    fn contains(&mut self, collection: &Value<'w>, item: &Value<'w>, node: NodeId) -> Option<bool> {
        match collection {
            Value::List(items) if item.is_constant() && !items.borrow().is_empty() => {
                let items = items.borrow();
                items.iter().all(Value::is_constant).then(|| items.iter().any(|it| it.is(item)))
            }
            Value::Input(address, _) if address.path.is_empty() => {
                self.keyed(address, item, node);
                None
            }
            _ => None,
        }
    }

    /// `delete object.key`.
    fn remove(&mut self, target: NodeId) {
        let (owner, key) = match &self.facts()[target].kind {
            NodeKind::Member { object, name } => (self.eval(*object), Some(name.clone())),
            NodeKind::Index { object, index } => {
                (self.eval(*object), self.eval(*index).text().cloned())
            }
            _ => return,
        };
        if let (Value::Object(object), Some(key)) = (owner, key) {
            object.removed.borrow_mut().push(key);
        }
    }
}
