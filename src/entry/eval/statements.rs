//! Blocks, branches, loops, assignments and the declarations that stand among them.

use super::*;
use crate::link::Meaning;

impl<'p> Evaluator<'p> {
    pub(super) fn execute(&mut self, at: At, node: NodeId) -> Value {
        let site = at.file.node(node);
        match &self.program[site].kind {
            NodeKind::Block { statements, value } => return self.block(at, statements, *value),
            NodeKind::If { arms, otherwise } => {
                return self.branch(at, site, arms, otherwise.as_ref());
            }
            NodeKind::Loop(each) => self.repeat(at, each),
            NodeKind::Try { body, catches, finally } => {
                self.eval(at, *body);
                let flow = std::mem::replace(&mut self.flow, Flow::Next);
                catches.iter().for_each(|catch| drop(self.perhaps(at, catch.body)));
                finally.iter().for_each(|finally| drop(self.eval(at, *finally)));
                self.flow = flow;
            }
            NodeKind::Let { local, value } => {
                let held = value.map_or(Value::Unknown.at(site), |value| self.held(at, value));
                self.bind(at, *local, held);
                if let Some(NodeKind::Function(nested)) =
                    value.map(|it| &self.facts(at.file)[it].kind)
                {
                    self.decorate(at, at.file.decl(*nested));
                }
            }
            NodeKind::Assign { target, op, value } => return self.assign(at, *target, *op, *value),
            NodeKind::Define(decl) => self.define(at, at.file.decl(*decl)),
            NodeKind::Return(value) => {
                let value = value.map_or(Value::Unknown, |value| self.eval(at, value));
                let earlier = self.heap.frames[at.frame].result.take();
                let result = earlier.map_or(value.clone(), |it| self.either(value, it, site));
                self.heap.frames[at.frame].result = Some(result);
                self.flow = Flow::Return;
            }
            NodeKind::Throw(_) => self.flow = Flow::Return,
            NodeKind::Break => self.flow = Flow::Break,
            NodeKind::Continue => self.flow = Flow::Continue,
            other => other.for_each_child(|child| drop(self.eval(at, child))),
        }
        Value::Unknown
    }

    fn block(&mut self, at: At, statements: &[NodeId], value: Option<NodeId>) -> Value {
        for &statement in statements {
            self.eval(at, statement);
            if self.flow != Flow::Next {
                return Value::Unknown;
            }
        }
        value.map_or(Value::Unknown, |value| self.eval(at, value))
    }

    /// Runs code that may or may not run, and tells how it ended.
    fn perhaps(&mut self, at: At, body: NodeId) -> (Value, Flow) {
        self.doubt += 1;
        let value = self.eval(at, body);
        self.doubt -= 1;
        (value, std::mem::replace(&mut self.flow, Flow::Next))
    }

    fn branch(&mut self, at: At, site: NodeRef, arms: &[Arm], last: Option<&Otherwise>) -> Value {
        let mut possible = Vec::new();
        let mut last = last.map(|otherwise| otherwise.body);
        for arm in arms {
            match self.decide(at, arm.condition) {
                Some(false) => {}
                Some(true) => {
                    last = Some(arm.body);
                    break;
                }
                None => possible.push(self.perhaps(at, arm.body)),
            }
        }
        match last {
            Some(body) if possible.is_empty() => return self.eval(at, body),
            Some(body) => possible.push(self.perhaps(at, body)),
            None => possible.push((Value::Unknown, Flow::Next)),
        }
        self.flow = possible.iter().map(|(_, flow)| *flow).min().unwrap_or(Flow::Next);
        let values = possible.into_iter().map(|(value, _)| value).rev();
        values.reduce(|first, second| self.either(first, second, site)).unwrap_or_default()
    }

    fn repeat(&mut self, at: At, each: &Loop) {
        let over = each.over.map(|over| self.held(at, over));
        let Some(pairs) = over.and_then(|over| self.pairs(&over)) else {
            self.perhaps(at, each.body);
            return;
        };
        for (key, item) in pairs {
            each.key.into_iter().for_each(|local| self.bind(at, local, key.clone()));
            each.item.into_iter().for_each(|local| self.bind(at, local, item.clone()));
            self.eval(at, each.body);
            match self.flow {
                Flow::Return => return,
                Flow::Break => break,
                _ => self.flow = Flow::Next,
            }
        }
        self.flow = Flow::Next;
    }

    /// The keys and elements of a list or a map.
    pub(super) fn pairs(&mut self, over: &Held) -> Option<Vec<(Held, Held)>> {
        if let Some(items) = self.items(&over.value) {
            let key = |at: usize| Value::Number(at.to_string().into()).at(over.site);
            return Some(items.into_iter().enumerate().map(|(at, it)| (key(at), it)).collect());
        }
        let fields = self.fields(&over.value).into_iter();
        let pairs: Vec<_> = fields.map(|(key, it)| (Value::Text(key).at(over.site), it)).collect();
        (!pairs.is_empty()).then_some(pairs)
    }

    fn assign(&mut self, at: At, target: NodeId, op: Option<BinaryOp>, value: NodeId) -> Value {
        let mut held = self.held(at, value);
        match op {
            Some(BinaryOp::Add) => {
                let old = self.held(at, target);
                held.value = self.add(old, held.clone());
            }
            Some(BinaryOp::Or | BinaryOp::Coalesce) => {
                let old = self.eval(at, target);
                held.value = self.either(old, held.value, held.site);
            }
            Some(_) => held.value = Value::Unknown,
            None => {}
        }
        self.store(at, target, held.clone());
        held.value
    }

    fn store(&mut self, at: At, target: NodeId, held: Held) {
        let site = at.file.node(target);
        match (&self.program[site].kind, self.program.meaning(site)) {
            (NodeKind::Local(local), _) => {
                let old = self.slot(at, *local).cloned();
                let held = self.overwrite(old.as_ref().map(|it| (&it.held, it.doubt)), held);
                match self.slot(at, *local) {
                    Some(slot) => slot.held = held,
                    None => self.bind(at, *local, held),
                }
            }
            (_, Meaning::Decl(decl)) if !self.is_instance_member(*decl) => {
                let old = self.globals.get(decl).cloned();
                let held = self.overwrite(old.as_ref().map(|old| (old, 0)), held);
                self.globals.insert(*decl, held);
            }
            (NodeKind::Name(name), _) => self.store_field(self.this(at), name, site, held),
            (NodeKind::Member { object, name }, _) => {
                let object = self.eval(at, *object);
                self.store_field(object, name, site, held);
            }
            (NodeKind::Index { object, index }, _) => {
                let (object, index) = (self.eval(at, *object), self.eval(at, *index));
                if let Some(key) = index.plain() {
                    self.store_field(object, &key.into(), site, held);
                }
            }
            _ => {}
        }
    }

    fn store_field(&mut self, object: Value, name: &Name, site: NodeRef, held: Held) {
        let is_router = matches!(held.value, Value::Router(_));
        if is_router && let Meaning::Decl(field) = self.program.meaning(site) {
            let object = self.force(&object);
            self.remember_router(&object, *field, &held);
        }
        match if is_router { self.force(&object) } else { self.peek(&object) } {
            Value::Object(object) => {
                let old = self.heap.objects[object].get(name).cloned();
                let held = self.overwrite(old.as_ref().map(|old| (old, 0)), held);
                self.heap.objects[object].set(name, held);
            }
            Value::Router(router) => self.set_router_field(router, name, &held),
            _ => {}
        }
    }

    /// Notes a router in a field, for code that reaches the field through an unknown object.
    pub(super) fn remember_router(&mut self, object: &Value, field: DeclRef, held: &Held) {
        let Value::Router(router) = held.value else { return };
        self.globals.insert(field, held.clone());
        if let Value::Object(id) = object
            && self.program[field].flags.is_embedded
        {
            self.heap.objects[*id].router = Some(router);
        }
    }

    /// What a variable holds after an assignment, which may not have happened.
    fn overwrite(&mut self, old: Option<(&Held, u32)>, new: Held) -> Held {
        match old {
            Some((old, doubt)) if self.doubt > doubt => {
                let value = self.either(old.value.clone(), new.value, new.site);
                let site = if value == old.value { old.site } else { new.site };
                value.at(site)
            }
            _ => new,
        }
    }

    fn define(&mut self, at: At, decl: DeclRef) {
        let declared = &self.program[decl];
        match declared.kind {
            DeclKind::Variable => drop(self.initialize(decl)),
            DeclKind::Class | DeclKind::Namespace if self.reach.has(decl) => {
                let frame = self.new_frame(decl, Some(at.frame), Value::Unknown);
                declared.body.iter().for_each(|body| drop(self.eval(At { frame, ..at }, *body)));
            }
            _ => {}
        }
        self.decorate(at, decl);
    }

    fn decorate(&mut self, at: At, decl: DeclRef) {
        if self.language(at.file) != Language::Python {
            return;
        }
        for &annotation in self.program[decl].annotations.iter().rev() {
            let site = at.file.node(annotation);
            let decorated = self.closure(at, decl).at(site);
            if let NodeKind::Member { .. } | NodeKind::Name(_) = self.program[site].kind
                && !self.rules.at(site).is_empty()
            {
                let (receiver, callee) = self.callee(at, annotation);
                if let Some(pending) = self.use_rules(site, receiver, &callee, &[]) {
                    self.apply(pending, vec![decorated.positional()], site);
                }
            } else {
                let decorator = self.eval(at, annotation);
                self.apply(decorator, vec![decorated.positional()], site);
            }
        }
    }
}
