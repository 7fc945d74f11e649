//! Lowers `match` to tests and alias locals.

use super::*;
use crate::extract::script::{binary, call};

impl<'a> Lowering<'a, '_> {
    pub(super) fn matching(&mut self, part: Flat<'a>, out: &mut Vec<NodeId>) -> NodeKind {
        let subjects = part.children().filter(|child| child.role() == "subject");
        let value = match *self.expressions(subjects) {
            [only] => only,
            ref several => self.add(NodeKind::Tuple(several.into()), part),
        };
        let subject = self.builder.hold(value, out);
        let (mut arms, mut otherwise) = (Vec::new(), None);
        for case in part.children_of("body").filter(|case| case.is("case_clause")) {
            let mut tests = Vec::new();
            match case.child("case_pattern") {
                Some(pattern) if !case.has(",") => self.test(pattern, subject, &mut tests),
                _ => self.test_sequence(case, subject, &mut tests),
            }
            tests.extend(self.expressions(case.children_of("guard")));
            let condition = self.builder.join(BinaryOp::And, tests, case);
            let (body, line) = (self.body(case), case.line());
            match condition {
                Some(condition) => arms.push(Arm { condition, body, line }),
                None => otherwise = Some(Otherwise { body, line }),
            }
        }
        NodeKind::If { arms: arms.into(), otherwise }
    }

    /// Adds what must hold for `value` to match `pattern`, and declares the names that it binds.
    fn test(&mut self, pattern: Flat<'a>, value: NodeId, tests: &mut Vec<NodeId>) {
        let children = pattern.children();
        match pattern.kind() {
            "case_pattern" | "as_pattern" => {
                children.for_each(|inner| self.test(inner, value, tests))
            }
            "tuple_pattern" if !pattern.has(",") && pattern.first().is_some() => {
                children.for_each(|inner| self.test(inner, value, tests));
            }
            "tuple_pattern" | "list_pattern" => self.test_sequence(pattern, value, tests),
            "identifier" | "dotted_name" if !pattern.text().contains('.') => {
                self.builder.declare(pattern.text(), None, Origin::Alias(value));
            }
            "splat_pattern" => {
                let rest = self.builder.opaque(vec![value], pattern);
                children.for_each(|name| self.test(name, rest, tests));
            }
            "union_pattern" => {
                let alternative = |inner: Flat<'a>| {
                    let mut own = Vec::new();
                    self.test(inner, value, &mut own);
                    self.builder.join(BinaryOp::And, own, inner)
                };
                let alternatives: Option<Vec<NodeId>> = children.map(alternative).collect();
                tests.extend(
                    alternatives.and_then(|all| self.builder.join(BinaryOp::Or, all, pattern)),
                );
            }
            "class_pattern" => self.test_class(pattern, value, tests),
            "dict_pattern" => self.test_mapping(pattern, value, tests),
            _ => {
                let constant = self.constant(pattern);
                tests.push(binary(self.builder, BinaryOp::Equal, (value, constant), pattern));
            }
        }
    }

    /// A literal or a dotted name. The sign of a number stands outside its node.
    fn constant(&mut self, pattern: Flat<'a>) -> NodeId {
        let mut names = pattern.children();
        if pattern.is("dotted_name") {
            let first = self.required(names.next(), pattern);
            return names.fold(first, |object, name| self.builder.member(object, name, pattern));
        }
        let literal = self.expression(pattern);
        match self.builder.text[..pattern.span().start as usize].ends_with('-') {
            true => self.add(NodeKind::Negate(literal), pattern),
            false => literal,
        }
    }

    fn test_class(&mut self, pattern: Flat<'a>, value: NodeId, tests: &mut Vec<NodeId>) {
        let mut parts = pattern.children();
        let Some(class) = parts.next().map(|name| self.constant(name)) else { return };
        tests.push(self.add(NodeKind::Is { value, class }, pattern));
        for (argument, position) in parts.zip(0..) {
            let keyword = argument.child("keyword_pattern");
            let projection = match keyword.and_then(Flat::first) {
                Some(name) => self.builder.member(value, name, argument),
                None => self.add(NodeKind::Payload { value, variant: class, position }, argument),
            };
            let inner = keyword.map_or(Some(argument), |keyword| keyword.children().nth(1));
            inner.into_iter().for_each(|inner| self.test(inner, projection, tests));
        }
    }

    fn test_sequence(&mut self, pattern: Flat<'a>, tuple: NodeId, tests: &mut Vec<NodeId>) {
        let elements = pattern.children().filter(|part| part.is("case_pattern"));
        let fixed = elements.clone().take_while(|element| !element.has("splat_pattern")).count();
        let count = elements.clone().count();
        let (op, least) = if fixed == count {
            (BinaryOp::Equal, count)
        } else {
            (BinaryOp::GreaterOrEqual, count - 1)
        };
        let len = self.add(NodeKind::Name("len".into()), pattern);
        let length = self.add(call(CallStyle::Plain, len, [tuple]), pattern);
        let least = self.add(NodeKind::Number(least.to_string().into()), pattern);
        tests.push(binary(self.builder, op, (length, least), pattern));
        for (element, position) in elements.zip(0..) {
            let item = match (position as usize) < fixed {
                true => self.add(NodeKind::Item { tuple, position }, element),
                false => self.builder.opaque(vec![tuple], element),
            };
            self.test(element, item, tests);
        }
    }

    fn test_mapping(&mut self, pattern: Flat<'a>, object: NodeId, tests: &mut Vec<NodeId>) {
        let mut entry = object;
        for part in pattern.children() {
            if part.role() == "key" {
                let index = self.constant(part);
                tests.push(binary(self.builder, BinaryOp::In, (index, object), part));
                entry = self.add(NodeKind::Index { object, index }, part);
            } else {
                self.test(part, if part.role() == "value" { entry } else { object }, tests);
            }
        }
    }
}
