//! Rust patterns, which become tests and alias locals.

use super::Rust;
use super::types::segments;
use crate::extract::flat::Flat;
use crate::ir::*;

/// What a pattern asks of its subject.
struct Tests {
    all: Vec<NodeId>,
    /// Off where the pattern cannot fail.
    are_wanted: bool,
}

fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// The patterns directly inside one. `_` is not a named node.
fn subpatterns(pattern: Flat<'_>) -> impl Iterator<Item = Flat<'_>> {
    let is_pattern =
        |it: &Flat| it.kind() == "_" || (it.is_named() && it.kind() != "mutable_specifier");
    pattern.tokens().filter(move |it| is_pattern(it) && it.role().is_empty())
}

impl<'text> Rust<'_, 'text> {
    /// The name if the pattern is no more than `x`, `mut x` or `&x`; empty for `_`.
    pub(super) fn plain_binding(&self, pattern: Flat<'_>) -> Option<&'text str> {
        match pattern.kind() {
            "_" => Some(""),
            "identifier" | "metavariable" => {
                Some(self.text(pattern)).filter(|name| !is_capitalised(name))
            }
            "mut_pattern" | "ref_pattern" | "reference_pattern" => {
                self.plain_binding(subpatterns(pattern).next()?)
            }
            _ => None,
        }
    }

    /// What patterns are matched against. The parts of a written tuple are held one by one, so
    /// that `match (a, b)` tests `a` and `b` themselves.
    pub(super) fn subject(&mut self, value: Flat<'_>, setup: &mut Vec<NodeId>) -> NodeId {
        if value.kind() == "tuple_expression" {
            let parts = value.children().map(|part| self.subject(part, setup)).collect();
            return self.b.add(NodeKind::Tuple(parts), value);
        }
        let value = self.expression(value);
        self.b.hold(value, setup)
    }

    pub(super) fn destructure(&mut self, pattern: Flat<'_>, subject: NodeId) {
        self.pattern(pattern, subject, &mut Tests { all: Vec::new(), are_wanted: false });
    }

    pub(super) fn destructure_local(&mut self, pattern: Flat<'_>, local: LocalId) {
        let subject = self.b.add(NodeKind::Local(local), pattern);
        self.destructure(pattern, subject);
    }

    /// Binds the pattern's names. There is no test if it matches everything.
    fn test(&mut self, pattern: Flat<'_>, subject: NodeId) -> Option<NodeId> {
        let mut tests = Tests { all: Vec::new(), are_wanted: true };
        self.pattern(pattern, subject, &mut tests);
        self.b.join(BinaryOp::And, tests.all, pattern)
    }

    pub(super) fn test_or_true(&mut self, pattern: Flat<'_>, subject: NodeId) -> NodeId {
        self.test(pattern, subject).unwrap_or_else(|| self.b.add(NodeKind::Bool(true), pattern))
    }

    /// The test of a `match_pattern`, with its guard.
    pub(super) fn arm_test(&mut self, node: Flat<'_>, subject: NodeId) -> Option<NodeId> {
        let matches = subpatterns(node).next().and_then(|pattern| self.test(pattern, subject));
        let guard = node.field("condition").map(|written| {
            let mut setup = Vec::new();
            let test = self.condition(node, &mut setup);
            self.b.after(setup, test, written)
        });
        self.b.join(BinaryOp::And, matches.into_iter().chain(guard), node)
    }

    fn pattern(&mut self, node: Flat<'_>, subject: NodeId, tests: &mut Tests) {
        if let Some(name) = self.plain_binding(node) {
            return self.alias(name, subject);
        }
        match node.kind() {
            "mut_pattern" | "ref_pattern" | "reference_pattern" | "captured_pattern" => {
                subpatterns(node).for_each(|inner| self.pattern(inner, subject, tests))
            }
            "or_pattern" => self.alternatives(node, subject, tests),
            "tuple_struct_pattern" => self.variant_pattern(node, subject, tests),
            "struct_pattern" => self.struct_pattern(node, subject, tests),
            "tuple_pattern"
                if subpatterns(node).count() == 1 && !self.text(node).ends_with(",)") =>
            {
                subpatterns(node).for_each(|inner| self.pattern(inner, subject, tests))
            }
            "tuple_pattern" => self
                .positions(node, tests, |rust, position, at| rust.item_of(subject, position, at)),
            "slice_pattern" => {
                self.length_test(node, subject, tests);
                self.positions(node, tests, |rust, position, at| {
                    rust.item_of(subject, position, at)
                });
            }
            "range_pattern" => {
                let upper = if node.has("..") { BinaryOp::Less } else { BinaryOp::LessOrEqual };
                for (side, op) in [("left", BinaryOp::GreaterOrEqual), ("right", upper)] {
                    node.fields(side).for_each(|bound| self.compare(subject, op, bound, tests));
                }
            }
            "remaining_field_pattern" => {}
            _ => self.compare(subject, BinaryOp::Equal, node, tests),
        }
    }

    fn alias(&mut self, name: &str, subject: NodeId) {
        if !name.is_empty() {
            let value = self.b.read_again(subject);
            self.b.declare(name, None, Origin::Alias(value));
        }
    }

    fn compare(&mut self, subject: NodeId, op: BinaryOp, value: Flat<'_>, tests: &mut Tests) {
        if tests.are_wanted {
            let left = self.b.read_again(subject);
            let right = if value.kind() == "generic_pattern" {
                self.path(value)
            } else {
                self.expression(value)
            };
            tests.all.push(self.b.add(NodeKind::Binary { op, left, right }, value));
        }
    }

    fn is_variant(
        &mut self,
        subject: NodeId,
        path: Flat<'_>,
        pattern: Flat<'_>,
        tests: &mut Tests,
    ) {
        if tests.are_wanted {
            let (value, class) = (self.b.read_again(subject), self.path(path));
            tests.all.push(self.b.add(NodeKind::Is { value, class }, pattern));
        }
    }

    fn alternatives(&mut self, node: Flat<'_>, subject: NodeId, tests: &mut Tests) {
        let choices: Vec<Option<NodeId>> =
            subpatterns(node).map(|it| self.test(it, subject)).collect();
        let choices: Option<Vec<NodeId>> = choices.into_iter().collect();
        tests.all.extend(choices.and_then(|choices| self.b.join(BinaryOp::Or, choices, node)));
    }

    /// Matches each subpattern against `part`. After `..` the positions are not known.
    fn positions(
        &mut self,
        node: Flat<'_>,
        tests: &mut Tests,
        part: impl Fn(&mut Self, u32, Flat<'_>) -> NodeId,
    ) {
        let mut is_known = true;
        for (position, inner) in (0..).zip(subpatterns(node)) {
            is_known &= !is_rest(inner);
            if !matches!(inner.kind(), "_" | "remaining_field_pattern") {
                let value = if is_known {
                    part(self, position, inner)
                } else {
                    self.b.opaque(Vec::new(), inner)
                };
                self.pattern(inner, value, tests);
            }
        }
    }

    fn item_of(&mut self, subject: NodeId, position: u32, at: Flat<'_>) -> NodeId {
        if let NodeKind::Tuple(parts) = &self.b.facts[subject].kind
            && let Some(&part) = parts.get(position as usize)
        {
            return part;
        }
        let tuple = self.b.read_again(subject);
        self.b.add(NodeKind::Item { tuple, position }, at)
    }

    fn payload(&mut self, subject: NodeId, path: Flat<'_>, position: u32, at: Flat<'_>) -> NodeId {
        let (value, variant) = (self.b.read_again(subject), self.path(path));
        self.b.add(NodeKind::Payload { value, variant, position }, at)
    }

    /// `[a, b]` asks for `len() == 2`, and `[a, ..]` for `len() >= 1`.
    fn length_test(&mut self, node: Flat<'_>, subject: NodeId, tests: &mut Tests) {
        if !tests.are_wanted {
            return;
        }
        let object = self.b.read_again(subject);
        let callee = self.b.add(NodeKind::Member { object, name: "len".into() }, node);
        let left = self.b.invoke(CallStyle::Plain, callee, Vec::new(), node);
        let fixed = subpatterns(node).filter(|inner| !is_rest(*inner)).count();
        let right = self.b.add(NodeKind::Number(fixed.to_string().into()), node);
        let op =
            if subpatterns(node).any(is_rest) { BinaryOp::GreaterOrEqual } else { BinaryOp::Equal };
        tests.all.push(self.b.add(NodeKind::Binary { op, left, right }, node));
    }

    fn variant_pattern(&mut self, node: Flat<'_>, subject: NodeId, tests: &mut Tests) {
        let Some(path) = node.field("type") else { return };
        self.is_variant(subject, path, node, tests);
        self.positions(node, tests, |rust, position, at| rust.payload(subject, path, position, at));
    }

    /// `E::V { … }` is a variant. A bare `V { … }` is one only where nothing else is tested first:
    /// inside `Some(…)` or after a plain `let` it is a struct.
    fn struct_pattern(&mut self, node: Flat<'_>, subject: NodeId, tests: &mut Tests) {
        let Some(path) = node.field("type") else { return };
        let names_enum =
            segments(path).iter().rev().nth(1).is_some_and(|it| is_capitalised(self.text(*it)));
        let is_variant = names_enum || (tests.are_wanted && tests.all.is_empty());
        if is_variant {
            self.is_variant(subject, path, node, tests);
        }
        for field in node.children().filter(|field| field.kind() == "field_pattern") {
            let Some(name) = field.field("name") else { continue };
            let object = if is_variant {
                self.payload(subject, path, 0, field)
            } else {
                self.b.read_again(subject)
            };
            let value = self.b.member(object, name, field);
            match field.field("pattern") {
                Some(inner) => self.pattern(inner, value, tests),
                None => self.alias(self.text(name), value),
            }
        }
    }
}

/// `..` or `rest @ ..`.
fn is_rest(pattern: Flat<'_>) -> bool {
    pattern.kind() == "remaining_field_pattern"
        || (pattern.kind() == "captured_pattern" && pattern.has("remaining_field_pattern"))
}
