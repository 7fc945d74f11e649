//! The value of each kind of expression.

use super::*;
use crate::link::Meaning;

impl<'p> Evaluator<'p> {
    pub(super) fn eval(&mut self, at: At, node: NodeId) -> Value {
        if !self.step() {
            return Value::Unknown;
        }
        self.depth += 1;
        let value = self.eval_kind(at, node);
        self.depth -= 1;
        value
    }

    /// A value with its source. What came in through a parameter keeps the caller's expression.
    pub(super) fn held(&mut self, at: At, node: NodeId) -> Held {
        let facts = self.facts(at.file);
        let given = |this: &mut Self, node: NodeId| match facts[node].kind {
            NodeKind::Local(it)
                if matches!(facts[it].origin, Origin::Param(_) | Origin::ItemOf(_)) =>
            {
                this.slot(at, it).map(|slot| slot.held.clone())
            }
            _ => None,
        };
        let written = match facts[node].kind {
            NodeKind::Local(it) if let Origin::Alias(projection) = facts[it].origin => projection,
            _ => node,
        };
        let passed = match &facts[written].kind {
            NodeKind::Member { object, name } => match given(self, *object).map(|it| it.value) {
                Some(Value::Object(id))
                    if self.heap.objects[id].class.is_none()
                        || self.heap.objects[id].is_literal =>
                {
                    self.heap.objects[id].get(name).cloned()
                }
                _ => None,
            },
            _ => given(self, node),
        };
        passed.unwrap_or_else(|| self.eval(at, node).at(at.file.node(node)))
    }

    fn eval_kind(&mut self, at: At, node: NodeId) -> Value {
        let site = at.file.node(node);
        match &self.program[site].kind {
            NodeKind::Null => Value::Null,
            NodeKind::Bool(value) => Value::Bool(*value),
            NodeKind::Number(number) => Value::Number(number.clone()),
            NodeKind::Text(text) => Value::Text(text.clone()),
            NodeKind::Pattern(pattern) => Value::Pattern(pattern.clone()),
            NodeKind::Template(parts) => {
                let parts: Vec<_> = parts.iter().map(|part| self.held(at, *part)).collect();
                self.concatenate(&parts, "")
            }
            NodeKind::List(items) | NodeKind::Tuple(items) => self.list(at, items),
            NodeKind::Object(properties) => self.object(at, properties),
            NodeKind::Name(name) => self.name(at, site, name),
            NodeKind::Import(_) => self.value_of(self.program.meaning(site)),
            NodeKind::Local(local) => self.local(at, *local),
            NodeKind::This | NodeKind::Super => self.this(at),
            NodeKind::Member { object, name } => {
                let (receiver, value) = self.member_at(at, site, *object, name);
                receiver.and_then(|it| self.bound_method(site, &it)).unwrap_or(value)
            }
            NodeKind::Index { object, index } => {
                let is_config = self.language(at.file) == Language::Python
                    && self.name_of(at.file.node(*object)) == "config";
                let (object, index) = (self.eval(at, *object), self.eval(at, *index));
                // The app may be a plugin hook's parameter, whose settings no caller shows.
                let is_unseen = is_config
                    && !matches!(
                        object,
                        Value::Object(id)
                            if self.heap.objects[id].sources.as_ref()
                                .is_none_or(|it| !it.is_empty())
                                || !self.heap.objects[id].fields.is_empty()
                    );
                if let Some(value) = index
                    .plain()
                    .filter(|_| is_unseen)
                    .and_then(|key| self.agreed_attribute(&key, at.file))
                {
                    return value.as_default();
                }
                self.index(object, &index, site)
            }
            NodeKind::Item { tuple, position } => {
                let tuple = self.eval(at, *tuple);
                self.member(tuple, &position.to_string().into(), site)
            }
            NodeKind::Call(call) => self.call(at, site, call),
            NodeKind::Binary { op, left, right } => self.binary(at, *op, *left, *right),
            NodeKind::Spread(inner)
            | NodeKind::Propagate(inner)
            | NodeKind::Payload { value: inner, .. }
            | NodeKind::Cast { value: inner, .. } => self.eval(at, *inner),
            NodeKind::Each { item, over, value, .. } => self.each(at, *item, *over, *value),
            NodeKind::Function(decl) => self.closure(at, at.file.decl(*decl)),
            _ => self.execute(at, node),
        }
    }

    fn list(&mut self, at: At, nodes: &[NodeId]) -> Value {
        let mut items = Vec::with_capacity(nodes.len());
        for &node in nodes {
            let held = self.held(at, node);
            match self.facts(at.file)[node].kind {
                NodeKind::Spread(_) => items.extend(self.items(&held.value).unwrap_or(vec![held])),
                _ => items.push(held),
            }
        }
        self.heap.list(items)
    }

    fn object(&mut self, at: At, properties: &[Property]) -> Value {
        let mut object = Object::default();
        for property in properties {
            let held = self.held(at, property.value);
            match property.key.map(|key| self.eval(at, key)) {
                Some(key) => {
                    let key = self.force(&key).plain().unwrap_or_default();
                    object.set(&key.into(), held);
                }
                None => {
                    object.is_partial = true;
                    self.fields(&held.value).into_iter().for_each(|(key, it)| object.set(&key, it));
                }
            }
        }
        self.heap.object(object)
    }

    fn name(&mut self, at: At, site: NodeRef, name: &Name) -> Value {
        match self.program.meaning(site) {
            // In Java a bare name may be a member of `this`.
            Meaning::Decl(decl) if self.is_instance_member(*decl) => {
                let this = self.this(at);
                self.member(this, name, site)
            }
            Meaning::Unknown => Value::External(name.clone()),
            meaning => self.value_of(meaning),
        }
    }

    pub(super) fn slot(&mut self, at: At, local: LocalId) -> Option<&mut Slot> {
        let owner = at.file.decl(self.facts(at.file)[local].owner);
        let frames = &self.heap.frames;
        let chain = std::iter::successors(Some(at.frame), |frame| frames[*frame].parent);
        let mut chain = chain.chain(self.runs.get(&owner).copied());
        let frame = chain.find(|frame| frames[*frame].locals.contains_key(&local))?;
        self.heap.frames[frame].locals.get_mut(&local)
    }

    fn local(&mut self, at: At, local: LocalId) -> Value {
        if let Some(slot) = self.slot(at, local) {
            return slot.held.value.clone();
        }
        let facts = self.facts(at.file);
        match facts[local].origin {
            Origin::Alias(node) => self.eval(at, node),
            // A nested function may be used above its declaration.
            Origin::Let(Some(node)) if matches!(facts[node].kind, NodeKind::Function(_)) => {
                self.eval(at, node)
            }
            _ => Value::Unknown,
        }
    }

    pub(super) fn bind(&mut self, at: At, local: LocalId, held: Held) {
        let slot = Slot { held, doubt: self.doubt };
        self.heap.frames[at.frame].locals.insert(local, slot);
    }

    pub(super) fn this(&self, at: At) -> Value {
        self.heap.frames[at.frame].this.clone()
    }

    pub(super) fn closure(&mut self, at: At, decl: DeclRef) -> Value {
        if self.program[decl].kind.is_type() {
            return Value::Class(decl);
        }
        let closure = Value::function(decl, Some(at.frame), self.this(at));
        if self.reach.has(decl) {
            self.waiting.push(closure.clone());
        }
        closure
    }

    fn each(&mut self, at: At, item: LocalId, over: NodeId, value: NodeId) -> Value {
        let over = self.eval(at, over);
        let Some(items) = self.items(&over) else { return Value::Unknown };
        let mut results = Vec::new();
        for held in items {
            self.bind(at, item, held);
            results.push(self.held(at, value));
        }
        self.heap.list(results)
    }

    fn binary(&mut self, at: At, op: BinaryOp, left: NodeId, right: NodeId) -> Value {
        let (left, right) = (self.held(at, left), self.held(at, right));
        match op {
            BinaryOp::Add => self.add(left, right),
            BinaryOp::Remainder if matches!(left.value, Value::Text(_)) => {
                let values = self.items(&right.value).unwrap_or(vec![right]);
                self.format(
                    &left.value,
                    &values.into_iter().map(Held::positional).collect::<Vec<_>>(),
                )
            }
            BinaryOp::Or | BinaryOp::Coalesce => {
                let wants_text = matches!(right.value, Value::Text(_));
                match if wants_text { self.force(&left.value) } else { left.value } {
                    Value::Null | Value::Bool(false) => right.value,
                    Value::Unknown | Value::External(_) => right.value.as_default(),
                    Value::Later(_) if wants_text => right.value.as_default(),
                    Value::Text(text) if text.is_empty() && op == BinaryOp::Or => right.value,
                    known => known,
                }
            }
            BinaryOp::And if matches!(left.value, Value::Null | Value::Bool(false)) => left.value,
            BinaryOp::And => right.value.as_default(),
            _ => Value::Unknown,
        }
    }

    pub(super) fn add(&mut self, left: Held, right: Held) -> Value {
        let (first, second) = (self.force(&left.value), self.force(&right.value));
        let is_list = |value: &Value| matches!(value, Value::List(_) | Value::Router(_));
        if is_list(&first) || is_list(&second) {
            let mut items = self.items(&first).unwrap_or(vec![left]);
            items.extend(self.items(&second).unwrap_or(vec![right]));
            self.heap.list(items)
        } else if matches!(first, Value::Text(_)) || matches!(second, Value::Text(_)) {
            self.concatenate(&[left, right], "")
        } else {
            Value::Unknown
        }
    }

    pub(super) fn index(&mut self, object: Value, index: &Value, site: NodeRef) -> Value {
        match self.force(index) {
            Value::Number(number) => self.member(object, &number, site),
            key => key.plain().map_or(Value::Unknown, |key| self.member(object, &key.into(), site)),
        }
    }

    /// The elements of a list. Copying them counts as work.
    pub fn items(&mut self, value: &Value) -> Option<Vec<Held>> {
        let Value::List(list) = self.force(value) else { return None };
        let items = &self.heap.lists[list];
        self.steps_left = self.steps_left.saturating_sub(items.len() as u64 / 4);
        Some(items.clone())
    }

    /// The leaves of nested lists, or the value itself.
    pub fn leaves(&mut self, held: &Held) -> Vec<Held> {
        let (mut leaves, mut stack, mut seen) = (Vec::new(), vec![held.clone()], Vec::new());
        while let Some(held) = stack.pop().filter(|_| leaves.len() < MAX_LIST) {
            match self.force(&held.value) {
                Value::List(list) if seen.contains(&list) => {}
                Value::List(list) => {
                    seen.push(list);
                    stack.extend(self.heap.lists[list].iter().rev().cloned());
                }
                Value::Null | Value::Bool(_) => {}
                _ => leaves.push(held),
            }
        }
        leaves
    }

    pub fn fields(&mut self, value: &Value) -> Vec<(Name, Held)> {
        match self.resolve(value) {
            Value::Object(object) => self.heap.objects[object].fields.clone(),
            _ => Vec::new(),
        }
    }
}
