//! Java's `switch` and `instanceof`, with their patterns.

use super::Java;
use crate::extract::builder::BlockScopes;
use crate::extract::flat::{Flat, children_of};
use crate::extract::shapes::Case;
use crate::ir::*;

impl Java<'_, '_> {
    pub(super) fn switch(&mut self, node: Flat<'_>, is_value: bool) -> NodeId {
        let mut setup = Vec::new();
        let subject = self.expression_in(node, "condition");
        let subject = self.b.hold(subject, &mut setup);
        let (mut cases, mut labels) = (Vec::new(), Vec::new());
        // One scope: a variable declared in one group is visible in the next.
        self.scoped(|java| {
            let mut groups = children_of(node.field("body")).peekable();
            while let Some(group) = groups.next() {
                labels.extend(group.children().filter(is_label));
                if !group.children().all(|it| is_label(&it)) || groups.peek().is_none() {
                    cases.push(java.case(group, &std::mem::take(&mut labels), subject, is_value));
                }
            }
        });
        let chain = self.b.cases(cases, node);
        if is_value { self.b.after(setup, chain, node) } else { self.b.then(setup, chain, node) }
    }

    fn case(
        &mut self,
        group: Flat<'_>,
        labels: &[Flat<'_>],
        subject: NodeId,
        is_value: bool,
    ) -> Case {
        let place = labels.first().unwrap_or(&group).through(group);
        let tests: Vec<NodeId> =
            labels.iter().filter_map(|it| self.label_test(*it, subject)).collect();
        let is_default = labels
            .iter()
            .any(|label| self.text(*label).rsplit([' ', ',']).next() == Some("default"));
        let condition = if is_default { None } else { self.b.join(BinaryOp::Or, tests, place) };
        let is_rule = group.kind() == "switch_rule";
        let mut parts: Vec<Flat> = group.children().filter(|part| !is_label(part)).collect();
        let is_expression = is_rule && is_value && group.has("expression_statement");
        if let Some(block) = parts.pop_if(|last| last.kind() == "block") {
            parts.extend(block.children());
        }
        let falls_through = !is_rule && !parts.last().is_some_and(|last| leaves(*last));
        parts.pop_if(|last| last.kind() == "break_statement" && last.first().is_none());
        let yielded = parts.pop_if(|last| is_expression || last.kind() == "yield_statement");
        let mut statements = Vec::new();
        parts.into_iter().for_each(|part| self.statement(part, &mut statements));
        let value = yielded.map(|last| self.only_child(last));
        Case { condition, statements, value, falls_through, place }
    }

    fn label_test(&mut self, label: Flat<'_>, subject: NodeId) -> Option<NodeId> {
        let mut tests = Vec::new();
        for choice in label.children().filter(|choice| choice.kind() != "guard") {
            if let Some(pattern) = choice.first().filter(|_| choice.kind() == "pattern") {
                tests.extend(self.pattern_test(pattern, subject));
                continue;
            }
            let left = self.b.read_again(subject);
            let right = match choice.kind() {
                "identifier" => self.b.free_name(choice),
                _ => self.expression(choice),
            };
            tests.push(self.b.add(NodeKind::Binary { op: BinaryOp::Equal, left, right }, choice));
        }
        let matches = self.b.join(BinaryOp::Or, tests, label);
        let guard = label.child("guard").map(|guard| self.only_child(guard));
        self.b.join(BinaryOp::And, matches.into_iter().chain(guard), label)
    }

    pub(super) fn instance_test(&mut self, node: Flat<'_>) -> NodeId {
        let mut value = self.expression_in(node, "left");
        let mut setup = Vec::new();
        if node.field("name").or(node.field("pattern")).is_some() {
            value = self.b.hold(value, &mut setup);
        }
        let test = match node.field("pattern") {
            Some(record) => self.pattern_test(record, value).unwrap_or(value),
            None => {
                let written = node.field("right").unwrap_or(node);
                let ty = self.ty(written);
                let class = self.b.type_as_value(&ty, written);
                self.bind_as(node.field("name"), value, ty);
                self.b.add(NodeKind::Is { value, class }, node)
            }
        };
        self.b.after(setup, test, node)
    }

    /// `T name` or `R(components)`. The type of a record's plain component is taken as no test.
    fn pattern_test(&mut self, pattern: Flat<'_>, subject: NodeId) -> Option<NodeId> {
        let written = pattern.first()?;
        let ty = self.ty(written);
        let components = pattern.child("record_pattern_body");
        if components.is_none() {
            self.bind_as(pattern.children().nth(1), subject, ty.clone());
        }
        if pattern.kind() == "record_pattern_component" {
            return None;
        }
        let (value, class) = (self.b.read_again(subject), self.b.type_as_value(&ty, written));
        let mut tests = vec![self.b.add(NodeKind::Is { value, class }, pattern)];
        for (position, component) in (0..).zip(children_of(components)) {
            let (value, variant) = (self.b.read_again(subject), self.b.type_as_value(&ty, written));
            let part = self.b.add(NodeKind::Payload { value, variant, position }, component);
            tests.extend(self.pattern_test(component, part));
        }
        self.b.join(BinaryOp::And, tests, pattern)
    }

    fn bind_as(&mut self, name: Option<Flat<'_>>, subject: NodeId, ty: TypeRef) {
        let Some(name) = name.filter(|name| self.text(*name) != "_") else { return };
        let mut value = self.b.read_again(subject);
        let ty = Some(ty).filter(|ty| ty.last_name().is_none_or(|name| name != "var"));
        if let Some(ty) = &ty {
            value = self.b.cast_to(value, ty.clone(), name);
        }
        self.b.declare(self.text(name), ty, Origin::Alias(value));
    }
}

fn is_label(node: &Flat<'_>) -> bool {
    node.kind() == "switch_label"
}

/// Whether control never runs on past a statement.
fn leaves(statement: Flat<'_>) -> bool {
    let part_leaves = |field| statement.field(field).is_some_and(leaves);
    match statement.kind() {
        "break_statement" | "return_statement" | "throw_statement" | "continue_statement"
        | "yield_statement" => true,
        "block" => statement.children().last().is_some_and(leaves),
        "if_statement" => part_leaves("consequence") && part_leaves("alternative"),
        "catch_clause" => part_leaves("body"),
        "try_statement" | "try_with_resources_statement" => {
            let mut catches = statement.children().filter(|it| it.kind() == "catch_clause");
            part_leaves("body") && catches.all(leaves)
        }
        _ => false,
    }
}
