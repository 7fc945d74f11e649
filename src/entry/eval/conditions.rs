//! Deciding conditions, and choosing between the values of branches that stay undecided.

use super::*;
use crate::entry::path::{DEFAULT, HOLE};
use crate::entry::tree::Kind;

impl<'p> Evaluator<'p> {
    /// Only a test of locals is decided: a route behind a setting is a route all the same.
    pub(super) fn decide(&mut self, at: At, node: NodeId) -> Option<bool> {
        let facts = self.facts(at.file);
        match facts[node].kind {
            NodeKind::Not(inner) => self.decide(at, inner).map(|holds| !holds),
            NodeKind::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), left, right } => {
                let settles = op == BinaryOp::Or;
                match (self.decide(at, left), self.decide(at, right)) {
                    (Some(it), _) | (_, Some(it)) if it == settles => Some(settles),
                    (Some(_), Some(_)) => Some(!settles),
                    _ => None,
                }
            }
            NodeKind::Binary { op: op @ (BinaryOp::Equal | BinaryOp::NotEqual), left, right } => {
                let (first, second) = (self.eval(at, left), self.eval(at, right));
                if is_assumed(facts, left, &first) || is_assumed(facts, right, &second) {
                    return None;
                }
                let is_local = is_local(facts, left) || is_local(facts, right);
                let is_doubtful = |it: &Value| {
                    matches!(
                        it,
                        Value::Object(id) if self.heap.objects[*id].is_doubtful
                    )
                };
                are_equal(&first, &second)
                    .filter(|_| is_local && !is_doubtful(&first) && !is_doubtful(&second))
                    .map(|it| it == (op == BinaryOp::Equal))
            }
            _ => match self.eval(at, node) {
                value if !is_local(facts, node) || is_assumed(facts, node, &value) => None,
                Value::Null => Some(false),
                // A false field is likely a setting; a false argument is what the caller means.
                Value::Bool(false)
                    if matches!(
                        facts[node].kind,
                        NodeKind::Local(it)
                            if matches!(facts[it].origin, Origin::Param(_))
                    ) =>
                {
                    Some(false)
                }
                Value::Bool(true) | Value::Router(_) | Value::Function(_) => Some(true),
                Value::Text(text) if is_certain(&text) => Some(!text.is_empty()),
                _ => None,
            },
        }
    }

    /// One value for two possibilities. `first` wins where neither tells more.
    pub(super) fn either(&mut self, first: Value, second: Value, site: NodeRef) -> Value {
        for (one, other) in [(&first, &second), (&second, &first)] {
            if let (Value::Object(id), false) = (one, matches!(other, Value::Object(_))) {
                self.heap.objects[*id].is_doubtful = true;
            }
        }
        if let (Value::Object(one), Value::Object(other)) = (&first, &second) {
            self.heap.objects[*one].is_doubtful |= self.heap.objects[*other].is_doubtful;
        }
        match (&first, &second) {
            _ if first == second => first,
            (Value::Router(one), Value::Router(other)) => self.either_router(*one, *other, site),
            (Value::List(one), Value::List(other)) if !self.is_tuple(site) => {
                let mut items = self.heap.lists[*one].clone();
                let known: FxHashSet<_> = items.iter().map(|it| it.site).collect();
                let others = self.heap.lists[*other].iter().filter(|it| !known.contains(&it.site));
                items.extend(others.cloned());
                self.heap.list(items)
            }
            _ if self.worth(&second, 0) > self.worth(&first, 0) => second.as_default(),
            _ => first.as_default(),
        }
    }

    /// The several results of a Go function are alternatives; they are never joined.
    fn is_tuple(&self, site: NodeRef) -> bool {
        let facts = self.facts(site.file);
        matches!(facts[site.node].kind, NodeKind::Return(Some(value))
            if matches!(facts[value].kind, NodeKind::Tuple(_)))
    }

    fn either_router(&mut self, one: RouterId, other: RouterId, site: NodeRef) -> Value {
        let is_free = |id: RouterId| !self.tree[id].is_mounted && !self.tree[id].items.is_empty();
        Value::Router(match (is_free(one), is_free(other)) {
            (true, true) => {
                let both = self.tree.add(self.tree[one].framework, site, Kind::App);
                self.tree[both].kind = self.tree[one].kind;
                self.tree.mount(both, one);
                self.tree.mount(both, other);
                both
            }
            (false, true) => other,
            _ => one,
        })
    }

    fn worth(&self, value: &Value, depth: u32) -> u8 {
        match value {
            _ if self.holds_router(value, 0) => 5,
            Value::List(list) if depth < 2 => {
                let items = self.heap.lists[*list].iter().take(2);
                items.map(|it| self.worth(&it.value, depth + 1)).max().unwrap_or(0).max(1)
            }
            Value::Text(text) if text.contains(HOLE) => 2,
            Value::Text(_) | Value::Object(_) | Value::Function(_) | Value::Class(_) => 4,
            Value::Later(_) if self.heap.call(value).is_some() => 3,
            Value::Unknown | Value::Null | Value::Bool(_) => 0,
            _ => 1,
        }
    }

    /// Whether a router is in sight, without working anything out.
    pub fn holds_router(&self, value: &Value, depth: u32) -> bool {
        const LOOKED_AT: usize = 32;
        let holds = |held: &Held| depth < 4 && self.holds_router(&held.value, depth + 2);
        match value {
            Value::Router(_) | Value::Pending(_) | Value::Bound(_) => true,
            Value::List(list) => self.heap.lists[*list].iter().take(LOOKED_AT).any(holds),
            Value::Object(object) => {
                let object = &self.heap.objects[*object];
                object.router.is_some()
                    || object.fields.iter().take(LOOKED_AT).any(|it| holds(&it.1))
            }
            Value::Later(later) => match &self.heap.laters[*later].work {
                Work::Call(_, args) if depth < 8 => {
                    args.iter().take(4).any(|it| self.holds_router(&it.held.value, depth + 1))
                }
                _ => false,
            },
            _ => false,
        }
    }
}

fn is_local(facts: &FileFacts, node: NodeId) -> bool {
    match &facts[node].kind {
        NodeKind::Local(_) => true,
        NodeKind::Member { object, .. } | NodeKind::Index { object, .. } => {
            is_local(facts, *object)
        }
        _ => false,
    }
}

/// Any method of a router is taken to return it, which says nothing of `err = router.Listen()`.
fn is_assumed(facts: &FileFacts, node: NodeId, value: &Value) -> bool {
    let is_given = matches!(
        facts[node].kind,
        NodeKind::Local(it) if matches!(facts[it].origin, Origin::Param(_))
    );
    matches!(value, Value::Router(_))
        && !is_given
        && !matches!(facts[node].kind, NodeKind::Member { .. })
}

fn is_certain(text: &str) -> bool {
    !text.contains([HOLE, DEFAULT])
}

fn are_equal(first: &Value, second: &Value) -> Option<bool> {
    use Value::*;
    match (first, second) {
        (Text(one), Text(other)) if is_certain(one) && is_certain(other) => Some(one == other),
        (Null, Null) => Some(true),
        (Null, Router(_) | Function(_) | Object(_) | List(_)) => Some(false),
        (Router(_) | Function(_) | Object(_) | List(_), Null) => Some(false),
        (Text(text), Null) if is_certain(text) => Some(false),
        // Constants of one outside module, such as `http.MethodGet`.
        (External(one), External(other)) => {
            let (one, other) = (one.rsplit_once('.')?, other.rsplit_once('.')?);
            (one.0 == other.0).then_some(one.1 == other.1)
        }
        _ => None,
    }
}
