//! Rust expressions, apart from blocks and branches.

use super::Rust;
use super::types::segments;
use crate::extract::builder::BlockScopes;
use crate::extract::builder::Place;
use crate::extract::flat::{Flat, children_of};
use crate::extract::shapes::{compound_operator, decimal, operator, unescape, unnamed};
use crate::ir::*;

impl Rust<'_, '_> {
    pub(super) fn expression_in(&mut self, node: Flat<'_>, field: &str) -> NodeId {
        self.expression_or_nothing(node.field(field), node)
    }

    fn last_child(&mut self, node: Flat<'_>) -> NodeId {
        self.expression_or_nothing(node.children().last(), node)
    }

    fn expression_or_nothing(&mut self, child: Option<Flat<'_>>, parent: Flat<'_>) -> NodeId {
        match child {
            Some(child) => self.expression(child),
            None => self.b.opaque(Vec::new(), parent),
        }
    }

    fn parts(&mut self, list: Option<Flat<'_>>) -> Vec<NodeId> {
        let parts = children_of(list).filter(|it| !matches!(it.kind(), "attribute_item" | "label"));
        parts.map(|part| self.expression(part)).collect()
    }

    pub(super) fn expression(&mut self, node: Flat<'_>) -> NodeId {
        let kind = match node.kind() {
            "identifier" | "metavariable" if self.text(node) != "None" => {
                return self.b.reference(self.text(node), node);
            }
            "identifier" | "scoped_identifier" => return self.path(node),
            "self" => NodeKind::This,
            "call_expression" => self.call(node),
            "field_expression" => {
                let object = self.expression_in(node, "value");
                return self.field(object, node.field("field").unwrap_or(node), node.into());
            }
            "reference_expression"
            | "await_expression"
            | "parenthesized_expression"
            | "unsafe_block"
            | "const_block"
            | "expression_statement" => return self.last_child(node),
            "generic_function" => return self.expression_in(node, "function"),
            "try_expression" => NodeKind::Propagate(self.last_child(node)),
            "macro_invocation" => return self.macro_call(node),
            "block" => return self.block(node),
            "if_expression" => return self.branch(node),
            "match_expression" => return self.choice(node),
            "for_expression" | "while_expression" | "loop_expression" => {
                self.scoped(|rust| rust.repetition(node))
            }
            "closure_expression" | "async_block" | "try_block" | "gen_block" => {
                return self.closure(node);
            }
            "struct_expression" => return self.struct_literal(node),
            "unary_expression" | "negative_literal" if node.has("-") => {
                NodeKind::Negate(self.last_child(node))
            }
            "unary_expression" if node.has("!") => NodeKind::Not(self.last_child(node)),
            "unary_expression" => return self.last_child(node),
            "binary_expression" => self.binary(node),
            "range_expression" => self.range(node),
            "assignment_expression" | "compound_assignment_expr" => NodeKind::Assign {
                value: self.expression_in(node, "right"),
                target: self.expression_in(node, "left"),
                op: node.field("operator").and_then(|token| compound_operator(token.kind())),
            },
            "type_cast_expression" => NodeKind::Cast {
                value: self.expression_in(node, "value"),
                ty: Box::new(self.type_in(node, "type").unwrap_or(TypeRef::Unknown)),
            },
            "index_expression" => NodeKind::Index {
                object: self.expression_or_nothing(node.first(), node),
                index: self.expression_or_nothing(node.children().nth(1), node),
            },
            "array_expression" if node.field("length").is_none() => {
                NodeKind::List(self.parts(Some(node)).into())
            }
            "tuple_expression" | "unit_expression" => {
                NodeKind::Tuple(self.parts(Some(node)).into())
            }
            "return_expression" => NodeKind::Return(self.parts(Some(node)).pop()),
            "continue_expression" => NodeKind::Continue,
            "break_expression" => {
                let value = self.parts(Some(node));
                let exit = self.b.add(NodeKind::Break, node);
                return self.b.then(value, exit, node);
            }
            _ => {
                self.literal(node).unwrap_or_else(|| NodeKind::Other(self.parts(Some(node)).into()))
            }
        };
        self.b.add(kind, node)
    }

    pub(super) fn literal(&self, node: Flat<'_>) -> Option<NodeKind> {
        let text = self.text(node);
        Some(match node.kind() {
            "string_literal" | "char_literal" => NodeKind::Text(unescape(between_quotes(text))),
            "raw_string_literal" => {
                NodeKind::Text(between_quotes(text.trim_end_matches('#')).into())
            }
            "boolean_literal" => NodeKind::Bool(text == "true"),
            "integer_literal" | "float_literal" => {
                let is_suffix = |c| matches!(c, 'u' | 'i') || (c == 'f' && !text.starts_with("0x"));
                NodeKind::Number(decimal(text.split(is_suffix).next().unwrap_or(text), false))
            }
            _ => return None,
        })
    }

    /// `a::b::c`. No local hides its first name.
    pub(super) fn path(&mut self, node: Flat<'_>) -> NodeId {
        if matches!(self.text(node), "None" | "Option::None") {
            return self.b.add(NodeKind::Null, node);
        }
        let names = segments(node);
        let Some((&first, rest)) = names.split_first() else {
            return self.b.opaque(Vec::new(), node);
        };
        let start = self.b.free_name(first);
        rest.iter().fold(start, |object, &name| self.b.member(object, name, node.through(name)))
    }

    /// `object.name` or `object.0`.
    pub(super) fn field(&mut self, object: NodeId, name: Flat<'_>, whole: Place) -> NodeId {
        match self.text(name).parse() {
            Ok(position) => self.b.add(NodeKind::Item { tuple: object, position }, whole),
            Err(_) => self.b.member(object, name, whole),
        }
    }

    /// The type arguments of `Json::<T>::from(…)` and `parse::<T>()` both go to the call.
    fn call(&mut self, node: Flat<'_>) -> NodeKind {
        let callee = self.expression_in(node, "function");
        let function = node.field("function").unwrap_or(node);
        let generic = function.field("path").unwrap_or(function);
        let type_args = self.types(generic.field("type_arguments")).into();
        let args = self.parts(node.field("arguments")).into_iter().map(unnamed).collect();
        NodeKind::Call(Call { style: CallStyle::Plain, callee, args, type_args })
    }

    /// An `async` block is a closure called at once, so that its `?` and `return` end only it.
    fn closure(&mut self, node: Flat<'_>) -> NodeId {
        let (id, scope) = self.b.open_flat(DeclKind::Closure, None, node);
        let is_block = node.kind() != "closure_expression";
        if is_block {
            self.b.decl().body = node.first().map(|block| self.function_body(block));
        } else {
            self.function(node);
        }
        self.b.close_decl(scope);
        let closure = self.b.add(NodeKind::Function(id), node);
        if is_block { self.b.invoke(CallStyle::Plain, closure, Vec::new(), node) } else { closure }
    }

    fn struct_literal(&mut self, node: Flat<'_>) -> NodeId {
        let name = node.field("name").unwrap_or(node);
        let callee = self.path(name);
        let field = |field: Flat| {
            let mut value = self.last_child(field);
            let name = match field.kind() {
                "base_field_initializer" => {
                    value = self.b.add(NodeKind::Spread(value), field);
                    None
                }
                _ => field.field("field").or(field.children().last()),
            };
            Arg { name: name.map(|name| self.text(name).into()), value }
        };
        let args = children_of(node.field("body")).map(field).collect();
        self.b.construct(CallStyle::Literal, callee, self.ty(name), args, node)
    }

    fn binary(&mut self, node: Flat<'_>) -> NodeKind {
        let (left, right) = (self.expression_in(node, "left"), self.expression_in(node, "right"));
        match node.field("operator").and_then(|token| operator(token.kind())) {
            Some(op) => NodeKind::Binary { op, left, right },
            None => NodeKind::Other(Box::new([left, right])),
        }
    }

    fn range(&mut self, node: Flat<'_>) -> NodeKind {
        let mut end = |side: Option<Flat>| match side.filter(|side| side.is_named()) {
            Some(side) => self.expression(side),
            None => self.b.add(NodeKind::Null, node),
        };
        let (left, right) = (end(node.tokens().next()), end(node.tokens().last()));
        let op = if node.has("..") { BinaryOp::Range } else { BinaryOp::RangeInclusive };
        NodeKind::Binary { op, left, right }
    }
}

/// Skips a prefix such as `b` or `r#`.
fn between_quotes(literal: &str) -> &str {
    let start = literal.find(['"', '\'']).map_or(0, |quote| quote + 1);
    literal.get(start..literal.len().saturating_sub(1)).unwrap_or("")
}
