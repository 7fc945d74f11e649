//! Java expressions.

use super::Java;
use super::types::with_dimensions;
use crate::extract::flat::{Flat, children_of};
use crate::extract::shapes::{
    compound_operator, decimal, inside_quotes, operator, unescape, unnamed,
};
use crate::ir::*;

impl Java<'_, '_> {
    pub(super) fn expression_in(&mut self, node: Flat<'_>, field: &str) -> NodeId {
        self.expression_or_nothing(node.field(field), node)
    }

    pub(super) fn only_child(&mut self, node: Flat<'_>) -> NodeId {
        self.expression_or_nothing(node.first(), node)
    }

    fn expression_or_nothing(&mut self, child: Option<Flat<'_>>, parent: Flat<'_>) -> NodeId {
        match child {
            Some(child) => self.expression(child),
            None => self.b.opaque(Vec::new(), parent),
        }
    }

    pub(super) fn expression(&mut self, node: Flat<'_>) -> NodeId {
        let kind = match node.kind() {
            "identifier" => return self.b.reference(self.text(node), node),
            "method_invocation" | "explicit_constructor_invocation" => self.call(node),
            "field_access" | "method_reference" | "class_literal" => return self.access(node),
            "parenthesized_expression" => return self.only_child(node),
            "object_creation_expression" => return self.creation(node),
            "array_creation_expression" => self.array(node),
            "lambda_expression" => return self.lambda(node),
            "switch_expression" => return self.switch(node, true),
            "instanceof_expression" => return self.instance_test(node),
            "annotation" | "marker_annotation" => return self.annotation(node),
            "unary_expression" => return self.unary(node),
            "update_expression" => {
                let target = self.only_child(node);
                let op = if node.has("++") { BinaryOp::Add } else { BinaryOp::Subtract };
                return self.b.step(target, op, node);
            }
            "binary_expression" => self.binary(node),
            "ternary_expression" => self.ternary(node),
            "assignment_expression" => NodeKind::Assign {
                value: self.expression_in(node, "right"),
                target: self.expression_in(node, "left"),
                op: node.field("operator").and_then(|token| compound_operator(token.kind())),
            },
            "cast_expression" => NodeKind::Cast {
                value: self.expression_in(node, "value"),
                ty: Box::new(self.declared_type(node, node).unwrap_or(TypeRef::Unknown)),
            },
            "array_access" => NodeKind::Index {
                object: self.expression_in(node, "array"),
                index: self.expression_in(node, "index"),
            },
            "array_initializer" | "element_value_array_initializer" => {
                NodeKind::List(node.children().map(|item| self.expression(item)).collect())
            }
            "string_literal" | "character_literal" => NodeKind::Text(string(self.text(node))),
            "this" => NodeKind::This,
            "super" => NodeKind::Super,
            "null_literal" => NodeKind::Null,
            "true" => NodeKind::Bool(true),
            "false" => NodeKind::Bool(false),
            kind if kind.ends_with("_integer_literal") => {
                NodeKind::Number(decimal(self.text(node).trim_end_matches(['l', 'L']), true))
            }
            kind if kind.ends_with("_point_literal") => NodeKind::Number(decimal(
                self.text(node).trim_end_matches(['f', 'F', 'd', 'D']),
                false,
            )),
            kind if kind.ends_with("_type") || kind.ends_with("type_identifier") => {
                let ty = self.ty(node);
                return self.b.type_as_value(&ty, node);
            }
            _ => NodeKind::Other(node.children().map(|part| self.expression(part)).collect()),
        };
        self.b.add(kind, node)
    }

    /// `a.b`, `A::b` and `A.class`. `Outer.this` is `this`.
    fn access(&mut self, node: Flat<'_>) -> NodeId {
        let name = node.tokens().last().unwrap_or(node);
        if name.kind() == "this" {
            return self.b.add(NodeKind::This, node);
        }
        let object = self.only_child(node);
        self.b.member(object, name, node)
    }

    fn call(&mut self, node: Flat<'_>) -> NodeKind {
        let callee = match (node.field("object"), node.field("name")) {
            (_, None) => self.expression_in(node, "constructor"),
            // Methods and locals do not share names. A repair turns `super(…)` into a method call.
            (None, Some(name)) => match self.text(name) {
                "super" => self.b.add(NodeKind::Super, name),
                "this" => self.b.add(NodeKind::This, name),
                _ => self.b.free_name(name),
            },
            (Some(object), Some(name)) => {
                let receiver = self.expression(node.child("super").unwrap_or(object));
                self.b.member(receiver, name, object.through(name))
            }
        };
        let type_args = self.type_args(node.field("type_arguments"));
        let args = self.arguments(node).into();
        NodeKind::Call(Call { style: CallStyle::Plain, callee, args, type_args })
    }

    fn arguments(&mut self, call: Flat<'_>) -> Vec<Arg> {
        children_of(call.field("arguments")).map(|arg| unnamed(self.expression(arg))).collect()
    }

    fn creation(&mut self, node: Flat<'_>) -> NodeId {
        let written = node.field("type").unwrap_or(node);
        let ty = self.ty(written);
        let callee = self.b.type_as_value(&ty, written);
        let mut args = self.arguments(node);
        if let Some(body) = node.child("class_body") {
            args.push(unnamed(self.anonymous_class(ty.clone(), body)));
        }
        self.b.construct(CallStyle::New, callee, ty, args, node)
    }

    fn array(&mut self, node: Flat<'_>) -> NodeKind {
        if let Some(items) = node.field("value") {
            return NodeKind::List(items.children().map(|item| self.expression(item)).collect());
        }
        let sizes = node.fields("dimensions").flat_map(Flat::children);
        let sizes = sizes.map(|size| self.expression(size)).collect();
        let element = self.ty(node.field("type").unwrap_or(node));
        NodeKind::Cast {
            value: self.b.opaque(sizes, node),
            ty: Box::new(with_dimensions(element, node)),
        }
    }

    fn unary(&mut self, node: Flat<'_>) -> NodeId {
        let operand = self.expression_in(node, "operand");
        let kind = match node.field("operator").map_or("", Flat::kind) {
            "!" => NodeKind::Not(operand),
            "-" => NodeKind::Negate(operand),
            "+" => return operand,
            _ => NodeKind::Other(Box::new([operand])),
        };
        self.b.add(kind, node)
    }

    fn binary(&mut self, node: Flat<'_>) -> NodeKind {
        let (left, right) = (self.expression_in(node, "left"), self.expression_in(node, "right"));
        match node.field("operator").and_then(|token| operator(token.kind())) {
            Some(op) => NodeKind::Binary { op, left, right },
            None => NodeKind::Other(Box::new([left, right])),
        }
    }

    fn ternary(&mut self, node: Flat<'_>) -> NodeKind {
        let condition = self.expression_in(node, "condition");
        let arm =
            Arm { condition, body: self.expression_in(node, "consequence"), line: node.line() };
        let line = node.field("alternative").unwrap_or(node).line();
        let otherwise = Otherwise { body: self.expression_in(node, "alternative"), line };
        NodeKind::If { arms: Box::new([arm]), otherwise: Some(otherwise) }
    }
}

fn string(literal: &str) -> Name {
    match literal.strip_prefix("\"\"\"").and_then(|rest| rest.strip_suffix("\"\"\"")) {
        Some(block) => unescape(&without_margin(block)),
        None => unescape(inside_quotes(literal)),
    }
}

/// A text block loses its first line and the indentation that all its lines share.
fn without_margin(block: &str) -> String {
    let lines: Vec<&str> = block.split('\n').skip(1).collect();
    let counted = lines
        .iter()
        .enumerate()
        .filter(|(at, line)| at + 1 == lines.len() || !line.trim().is_empty());
    let margin = counted.map(|(_, line)| line.len() - line.trim_start().len()).min().unwrap_or(0);
    let trimmed: Vec<&str> =
        lines.iter().map(|line| line.get(margin..).unwrap_or("").trim_end()).collect();
    trimmed.join("\n")
}
