//! Finds the literals that a file uses as secrets, and takes them out of its facts.
//!
//! No later stage sees one, so no format can print it and no fingerprint can give it away.

use super::vocabulary::SECRET;
use crate::ir::*;
use crate::words::{MASK, could_be_secret, has_word, is_value_of_secret, names_a_secret};
use std::collections::BTreeSet;

/// How many locals, constants and wrappers may lie between a literal and its use.
const DEEPEST: usize = 5;
/// Calls that hold their first argument, or their receiver, in another form.
const CONVERSIONS: [&str; 16] = [
    "from",
    "byte",
    "bytes",
    "getBytes",
    "encode",
    "as_bytes",
    "as_ref",
    "as_str",
    "to_string",
    "to_owned",
    "into",
    "String",
    "Some",
    "trim",
    "strip",
    "toString",
];
const COLLECTIONS: [&str; 6] = ["of", "asList", "Set", "set", "frozenset", "freeze"];

pub fn mask(text: &str, facts: &mut FileFacts) {
    let mut finder = Finder { facts, text, found: BTreeSet::new() };
    finder.find();
    let found = finder.found;
    facts.marks.retain(|mark| mark.capture(SECRET).is_none());
    // Secrets that differ must stay different, or a second comparison would look like dead code.
    let mut values: Vec<Name> = Vec::new();
    for id in found {
        let node = &mut facts.nodes[id.index()];
        let (NodeKind::Text(value) | NodeKind::Number(value)) = &node.kind else { continue };
        let at = values.iter().position(|other| other == value).unwrap_or(values.len());
        values.extend((at == values.len() && at < 16).then(|| value.clone()));
        node.kind = NodeKind::Text(MASK.to_string().repeat(at + 1).into());
        facts.secrets.push(inside_quotes(text, node.span));
    }
}

/// Masks the same secrets in the text. Every offset and line stays as it was.
pub fn mask_text(text: &mut String, secrets: &[Span]) {
    for span in secrets {
        let range = span.start as usize..span.end as usize;
        let Some(secret) = text.get(range.clone()) else { continue };
        let masked: String = secret.bytes().map(|b| if b == b'\n' { '\n' } else { MASK }).collect();
        text.replace_range(range, &masked);
    }
}

fn inside_quotes(text: &str, span: Span) -> Span {
    let written = text.get(span.start as usize..span.end as usize).unwrap_or_default();
    let quotes = ['"', '\'', '`'];
    match (written.find(quotes), written.rfind(quotes)) {
        (Some(first), Some(last)) if first < last && first <= 3 => {
            Span { start: span.start + first as u32 + 1, end: span.start + last as u32 }
        }
        _ => span,
    }
}

struct Finder<'a> {
    facts: &'a FileFacts,
    text: &'a str,
    found: BTreeSet<NodeId>,
}

impl<'a> Finder<'a> {
    fn find(&mut self) {
        let facts = self.facts;
        for key in facts.marks.iter().filter_map(|mark| mark.node(SECRET)) {
            self.hide(key, &|_| true);
        }
        for decl in &facts.decls {
            if matches!(decl.kind, DeclKind::Variable | DeclKind::Field) {
                decl.body.into_iter().for_each(|value| self.kept_as(&decl.name, value));
            }
            for param in &decl.params {
                param.default.into_iter().for_each(|it| self.kept_as(&facts[param.local].name, it));
            }
        }
        facts.nodes.iter().for_each(|node| self.visit(&node.kind));
    }

    fn visit(&mut self, kind: &NodeKind) {
        let facts = self.facts;
        match kind {
            NodeKind::Let { local, value: Some(value) } => {
                self.kept_as(&facts[*local].name, *value)
            }
            NodeKind::Assign { target, value, .. } => self.kept_as(self.name_of(*target), *value),
            NodeKind::Object(properties) => {
                for Property { key, value } in properties {
                    self.kept_as(key.map_or("", |key| self.text_of(key)), *value);
                }
            }
            NodeKind::Binary { op, left, right } => match op {
                BinaryOp::Equal | BinaryOp::NotEqual => {
                    self.compared(*left, *right);
                    self.compared(*right, *left);
                }
                BinaryOp::In => self.compared(*left, *right),
                BinaryOp::Or | BinaryOp::Coalesce => self.kept_as(self.name_of(*left), *right),
                _ => {}
            },
            NodeKind::Call(call) => self.call(call),
            NodeKind::If { arms, .. } => arms.iter().for_each(|arm| self.lets_in(arm)),
            _ => {}
        }
    }

    fn call(&mut self, call: &Call) {
        for arg in &call.args {
            self.kept_as(arg.name.as_deref().unwrap_or_default(), arg.value);
        }
        let name = self.facts.last_name(call.callee).map_or("", Name::as_str);
        let receiver = self.receiver(call);
        let (first, second) = (call.positional().next(), call.positional().nth(1));
        let Some(first) = first else { return };
        if has_word(name, &["equal", "equals", "eq", "compare", "includes", "contains", "has"]) {
            let other = second.or(receiver).unwrap_or(first);
            self.compared(first, other);
            // That a header contains its scheme is no secret.
            if !has_word(name, &["includes", "contains", "has"]) || self.is_list(first) {
                self.compared(other, first);
            }
        } else if let Some(default) = second.filter(|_| has_word(name, &["get", "getenv", "env"])) {
            self.kept_as(self.text_of(first), default);
        } else if second.is_none() && (name == "password" || has_word(name, &["set", "with"])) {
            self.kept_as(name, first);
        }
    }

    fn kept_as(&mut self, name: &str, value: NodeId) {
        let is_literal = matches!(
            self.facts[value].kind,
            NodeKind::Text(_) | NodeKind::Number(_) | NodeKind::Call(_) | NodeKind::Cast { .. }
        );
        if !is_literal || name.is_empty() {
            return;
        }
        // A list of tokens is as likely to be a parser's, so it waits until it is used.
        if names_a_secret(name) && !self.is_list(value) {
            let is_quantity = |text: &str| {
                text.parse::<f64>().is_ok() && !has_word(name, &["pin", "password", "passcode"])
            };
            self.hide(value, &|text| is_value_of_secret(name, text) && !is_quantity(text));
        }
    }

    fn compared(&mut self, credential: NodeId, expected: NodeId) {
        let is_fixed = !matches!(self.facts[expected].kind, NodeKind::Null | NodeKind::Bool(_));
        if is_fixed && self.is_credential(credential, 0) {
            self.hide(expected, &could_be_secret);
        }
    }

    /// Whatever it is called, a random-looking value that a request must hold to get in is one.
    fn lets_in(&mut self, arm: &Arm) {
        let NodeKind::Binary { op: BinaryOp::NotEqual, left, right } =
            self.facts[arm.condition].kind
        else {
            return;
        };
        let looks_random = |text: &str| {
            let digits = text.chars().filter(char::is_ascii_digit).count();
            digits >= 4 && !text.contains(['-', '.'])
                || digits > 0 && text.len() >= 8 && !text.contains(['-', '.', '/', '_', ':', ' '])
        };
        if looks_random(self.text_of(right))
            && has_word(
                self.source(left),
                &["req", "request", "body", "query", "header", "headers"],
            )
            && ["401", "403", "nauthorized", "orbidden"]
                .iter()
                .any(|it| self.source(arm.body).contains(it))
        {
            self.found.insert(right);
        }
    }

    fn is_credential(&self, node: NodeId, depth: usize) -> bool {
        let inner = |node| depth < DEEPEST && self.is_credential(node, depth + 1);
        match &self.facts[node].kind {
            NodeKind::Local(local) if let Origin::Let(Some(value)) = self.facts[*local].origin => {
                names_a_secret(&self.facts[*local].name) || inner(value)
            }
            NodeKind::Cast { value, .. } => inner(*value),
            NodeKind::Call(call) if let Some(converted) = self.converted(call) => inner(converted),
            NodeKind::Binary { op: BinaryOp::Or | BinaryOp::Coalesce, left, .. } => inner(*left),
            _ => names_a_secret(self.name_of(node)),
        }
    }

    /// Its own name, or the key that it is fetched by.
    fn name_of(&self, node: NodeId) -> &'a str {
        let key = match &self.facts[node].kind {
            NodeKind::Index { index, .. } => self.text_of(*index),
            NodeKind::Call(call) => call.positional().next().map_or("", |key| self.text_of(key)),
            _ => "",
        };
        if key.is_empty() { self.facts.last_name(node).map_or("", Name::as_str) } else { key }
    }

    fn hide(&mut self, value: NodeId, is_secret: &dyn Fn(&str) -> bool) {
        let literals = self.literals(value);
        let secrets: Vec<NodeId> = literals.filter(|it| is_secret(self.text_of(*it))).collect();
        self.found.extend(secrets);
    }

    /// The literals that a value is made of, through this file's constants.
    fn literals(&self, node: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        let (mut literals, mut pending) = (Vec::new(), vec![(node, 0)]);
        while let Some((node, followed)) = pending.pop() {
            let mut go = |node| pending.push((node, followed));
            match &self.facts[node].kind {
                NodeKind::Text(text) | NodeKind::Number(text) if !text.is_empty() => {
                    literals.push(node)
                }
                NodeKind::List(items) | NodeKind::Tuple(items) => {
                    items.iter().copied().for_each(go)
                }
                NodeKind::Cast { value, .. } => go(*value),
                NodeKind::Binary { op: BinaryOp::Or | BinaryOp::Coalesce, right, .. } => go(*right),
                NodeKind::Call(call) if self.is_called(call, &COLLECTIONS) => {
                    call.positional().for_each(go)
                }
                NodeKind::Call(call) => self.converted(call).into_iter().for_each(go),
                _ if followed < DEEPEST => {
                    pending.extend(self.constant(node).map(|it| (it, followed + 1)))
                }
                _ => {}
            }
        }
        literals.into_iter()
    }

    fn constant(&self, node: NodeId) -> Option<NodeId> {
        let facts = self.facts;
        match &facts[node].kind {
            NodeKind::Local(local) if let Origin::Let(value) = facts[*local].origin => value,
            NodeKind::Name(name) | NodeKind::Member { name, .. } => {
                let is_own = match facts[node].kind {
                    NodeKind::Member { object, .. } => matches!(facts[object].kind, NodeKind::This),
                    _ => true,
                };
                let scopes = std::iter::successors(Some(facts[node].owner), |it| facts[*it].parent);
                let mut visible = scopes.filter(|_| is_own).flat_map(|it| &facts[it].children);
                let found = &facts[*visible.find(|it| facts[**it].name == *name)?];
                found.body.filter(|_| matches!(found.kind, DeclKind::Variable | DeclKind::Field))
            }
            _ => None,
        }
    }

    fn converted(&self, call: &Call) -> Option<NodeId> {
        let receiver = self.receiver(call);
        let is_text = |it: &NodeId| matches!(self.facts[*it].kind, NodeKind::Text(_));
        let subject = receiver.filter(is_text).or(call.positional().next()).or(receiver);
        subject.filter(|_| self.is_called(call, &CONVERSIONS))
    }

    fn is_called(&self, call: &Call, names: &[&str]) -> bool {
        self.facts.last_name(call.callee).is_some_and(|name| names.contains(&name.as_str()))
    }

    fn is_list(&self, node: NodeId) -> bool {
        match &self.facts[self.constant(node).unwrap_or(node)].kind {
            NodeKind::Cast { value, .. } => matches!(self.facts[*value].kind, NodeKind::List(_)),
            NodeKind::Call(call) => self.is_called(call, &COLLECTIONS),
            kind => matches!(kind, NodeKind::List(_)),
        }
    }

    fn receiver(&self, call: &Call) -> Option<NodeId> {
        match self.facts[call.callee].kind {
            NodeKind::Member { object, .. } => Some(object),
            _ => None,
        }
    }

    fn text_of(&self, node: NodeId) -> &'a str {
        match &self.facts[node].kind {
            NodeKind::Text(text) | NodeKind::Number(text) => text,
            _ => "",
        }
    }

    fn source(&self, node: NodeId) -> &'a str {
        let span = self.facts[node].span;
        self.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }
}
