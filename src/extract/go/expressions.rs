//! Go expressions.

use super::Go;
use crate::extract::flat::{Flat, children_of};
use crate::extract::shapes::{decimal, operator, unnamed};
use crate::ir::*;

impl Go<'_, '_> {
    pub(super) fn expression_in(&mut self, node: Flat<'_>, field: &str) -> NodeId {
        match node.field(field) {
            Some(child) => self.expression(child),
            None => self.b.opaque(Vec::new(), node),
        }
    }

    pub(super) fn expression(&mut self, node: Flat<'_>) -> NodeId {
        let kind = match node.kind() {
            "identifier" | "type_identifier" | "package_identifier" => return self.name(node),
            "selector_expression" | "qualified_type" => return self.selector(node),
            "call_expression" => return self.call(node),
            "type_conversion_expression" => return self.conversion(node),
            "composite_literal" => return self.composite(node),
            "func_literal" => return self.closure(node),
            "unary_expression" => return self.unary(node),
            "binary_expression" => self.binary(node),
            "interpreted_string_literal" | "raw_string_literal" | "rune_literal" => {
                NodeKind::Text(self.string(node))
            }
            "int_literal" | "float_literal" => NodeKind::Number(decimal(self.text(node), true)),
            "iota" => NodeKind::Number(self.iota.unwrap_or(0).to_string().into()),
            "nil" => NodeKind::Null,
            "true" => NodeKind::Bool(true),
            "false" => NodeKind::Bool(false),
            "index_expression" => NodeKind::Index {
                object: self.expression_in(node, "operand"),
                index: self.expression_in(node, "index"),
            },
            "type_assertion_expression" => NodeKind::Cast {
                value: self.expression_in(node, "operand"),
                ty: Box::new(self.type_in(node, "type")),
            },
            "variadic_argument" => NodeKind::Spread(self.only_child(node)),
            "parenthesized_expression"
            | "type_instantiation_expression"
            | "generic_type"
            | "pointer_type"
            | "type_elem"
            | "literal_element" => return self.only_child(node),
            "literal_value" => return self.literal(TypeRef::Unknown, node, node, node),
            kind if kind.ends_with("_type") => NodeKind::Other(Box::new([])),
            _ => NodeKind::Other(node.children().map(|part| self.expression(part)).collect()),
        };
        self.b.add(kind, node)
    }

    pub(super) fn only_child(&mut self, node: Flat<'_>) -> NodeId {
        match node.first() {
            Some(inner) => self.expression(inner),
            None => self.b.opaque(Vec::new(), node),
        }
    }

    fn name(&mut self, node: Flat<'_>) -> NodeId {
        let name = self.text(node);
        let kind = match self.b.lookup(name) {
            Some(local) => NodeKind::Local(local),
            None if name == self.receiver && !name.is_empty() => NodeKind::This,
            None => NodeKind::Name(name.into()),
        };
        self.b.add(kind, node)
    }

    fn selector(&mut self, node: Flat<'_>) -> NodeId {
        let object = self.only_child(node);
        match node.children().skip(1).last() {
            Some(name) => self.b.member(object, name, node),
            None => object,
        }
    }

    fn unary(&mut self, node: Flat<'_>) -> NodeId {
        let operand = self.expression_in(node, "operand");
        let kind = match node.field("operator").map_or("", Flat::kind) {
            "!" => NodeKind::Not(operand),
            "-" => NodeKind::Negate(operand),
            "&" | "*" | "+" => return operand,
            _ => NodeKind::Other(Box::new([operand])),
        };
        self.b.add(kind, node)
    }

    fn binary(&mut self, node: Flat<'_>) -> NodeKind {
        let (left, right) = (self.expression_in(node, "left"), self.expression_in(node, "right"));
        let Some(op) = node.field("operator").and_then(|token| operator(token.kind())) else {
            return NodeKind::Other(Box::new([left, right]));
        };
        let counts = self.iota.is_some() && node.descendants().any(|part| part.kind() == "iota");
        match counts.then(|| self.fold(op, left, right)).flatten() {
            Some(number) => NodeKind::Number(number.to_string().into()),
            None => NodeKind::Binary { op, left, right },
        }
    }

    /// The value of `iota + 1` or `1 << iota`.
    fn fold(&self, op: BinaryOp, left: NodeId, right: NodeId) -> Option<u64> {
        let number = |node: NodeId| match &self.b.facts[node].kind {
            NodeKind::Number(digits) => digits.parse::<u64>().ok(),
            _ => None,
        };
        let (left, right) = (number(left)?, number(right)?);
        match op {
            BinaryOp::Add => left.checked_add(right),
            BinaryOp::Subtract => left.checked_sub(right),
            BinaryOp::Multiply => left.checked_mul(right),
            BinaryOp::ShiftLeft => left.checked_mul(2u64.checked_pow(right.try_into().ok()?)?),
            _ => None,
        }
    }

    fn call(&mut self, node: Flat<'_>) -> NodeId {
        let Some(mut function) = node.field("function") else { return self.only_child(node) };
        let arguments = node.field("arguments");
        if let Some(made) = self.allocation(node, function, arguments) {
            return made;
        }
        let mut type_args = self.type_args(node.field("type_arguments"));
        if let Some((generic, argument)) = self.instantiation(function) {
            (function, type_args) = (generic, Box::new([self.ty(argument)]));
        }
        let callee = self.expression(function);
        let args = children_of(arguments).map(|arg| unnamed(self.expression(arg))).collect();
        self.b.add(NodeKind::Call(Call { style: CallStyle::Plain, callee, args, type_args }), node)
    }

    /// The `f` and `T` of `f[T]`, which the grammar reads as an index.
    fn instantiation<'t>(&self, function: Flat<'t>) -> Option<(Flat<'t>, Flat<'t>)> {
        if function.kind() != "index_expression" {
            return None;
        }
        let (generic, index) = (function.field("operand")?, function.field("index")?);
        let is_type =
            matches!(index.kind(), "identifier" | "selector_expression" | "unary_expression");
        (is_type && !self.starts_with_value(generic) && !self.starts_with_value(index))
            .then_some((generic, index))
    }

    /// Whether the first name in `node` is a local or the receiver, so that it is no type.
    fn starts_with_value(&self, node: Flat<'_>) -> bool {
        let first = node.descendants().find(|part| part.kind().ends_with("identifier"));
        let name = first.map_or("", |first| self.text(first));
        !name.is_empty() && (name == self.receiver || self.b.lookup(name).is_some())
    }

    /// `new(T)` is `T{}`, `new(value)` is the value, and `make(T, …)` is an empty `T`.
    fn allocation(
        &mut self,
        call: Flat<'_>,
        function: Flat<'_>,
        arguments: Option<Flat<'_>>,
    ) -> Option<NodeId> {
        let name = self.text(function);
        if !matches!(name, "new" | "make") || self.b.lookup(name).is_some() {
            return None;
        }
        let first = arguments?.first()?;
        let is_type = first.kind().ends_with("_type") || first.kind() == "type_identifier";
        if !is_type || self.starts_with_value(first) {
            return (name == "new").then(|| self.expression(first));
        }
        let ty = self.ty(first);
        if name == "new" && matches!(ty, TypeRef::Named { .. }) {
            let callee = self.b.type_as_value(&ty, first);
            return Some(self.b.construct(CallStyle::Literal, callee, ty, Vec::new(), call));
        }
        let sizes = children_of(arguments).skip(1).map(|size| self.expression(size)).collect();
        let value = self.b.opaque(sizes, call);
        Some(self.b.cast_to(value, ty, call))
    }

    /// The grammar reads `f[T](x)` and `table[i](x)` as conversions to a generic type.
    fn conversion(&mut self, node: Flat<'_>) -> NodeId {
        let generic = node.field("type").filter(|ty| ty.kind() == "generic_type");
        let Some(generic) = generic else {
            let (value, ty) = (self.expression_in(node, "operand"), self.type_in(node, "type"));
            return self.b.cast_to(value, ty, node);
        };
        let mut callee = self.expression_in(generic, "type");
        let mut type_args = Box::default();
        match generic.field("type_arguments") {
            Some(list) if self.starts_with_value(generic) || self.starts_with_value(list) => {
                let index = self.only_child(list);
                callee = self.b.add(NodeKind::Index { object: callee, index }, generic);
            }
            list => type_args = self.type_args(list),
        }
        let args = Box::new([unnamed(self.expression_in(node, "operand"))]);
        self.b.add(NodeKind::Call(Call { style: CallStyle::Plain, callee, args, type_args }), node)
    }

    fn composite(&mut self, node: Flat<'_>) -> NodeId {
        let (Some(written), Some(body)) = (node.field("type"), node.field("body")) else {
            return self.b.opaque(Vec::new(), node);
        };
        let ty = self.ty(written);
        self.literal(ty, written, body, node)
    }

    fn literal(
        &mut self,
        ty: TypeRef,
        written: Flat<'_>,
        body: Flat<'_>,
        whole: Flat<'_>,
    ) -> NodeId {
        let keys = || body.children().filter_map(|element| element.field("key")?.first());
        let kind = match &ty {
            TypeRef::Named { .. } if keys().all(|key| key.kind() == "identifier") => {
                let callee = self.b.type_as_value(&ty, written);
                let args = body.children().map(|element| self.struct_field(element)).collect();
                return self.b.construct(CallStyle::Literal, callee, ty, args, whole);
            }
            TypeRef::List(item) => {
                NodeKind::List(body.children().map(|it| self.element(it, item)).collect())
            }
            TypeRef::Map(key, value) => self.entries(body, Some(key), value),
            _ if keys().next().is_none() => NodeKind::List(
                body.children().map(|it| self.element(it, &TypeRef::Unknown)).collect(),
            ),
            TypeRef::Named { .. } => self.entries(body, Some(&TypeRef::Unknown), &TypeRef::Unknown),
            _ => self.entries(body, None, &TypeRef::Unknown),
        };
        let value = self.b.add(kind, body);
        if matches!(ty, TypeRef::Unknown) { value } else { self.b.cast_to(value, ty, whole) }
    }

    fn struct_field(&mut self, element: Flat<'_>) -> Arg {
        let name = element.field("key").map(|key| self.text(key).into());
        Arg { name, value: self.element(element, &TypeRef::Unknown) }
    }

    /// Without `key_type`, a bare name as a key is a field's name.
    fn entries(
        &mut self,
        body: Flat<'_>,
        key_type: Option<&TypeRef>,
        value_type: &TypeRef,
    ) -> NodeKind {
        let mut properties = Vec::new();
        for element in body.children() {
            let Some(key) = element.field("key") else { continue };
            let key = if key_type.is_none() && key.has("identifier") {
                self.b.add(NodeKind::Text(self.text(key).into()), key)
            } else {
                self.element(key, key_type.unwrap_or(&TypeRef::Unknown))
            };
            properties.push(Property { key: Some(key), value: self.element(element, value_type) });
        }
        NodeKind::Object(properties.into())
    }

    /// An element's value. Bare braces have the type that the literal around them gives.
    fn element(&mut self, element: Flat<'_>, ty: &TypeRef) -> NodeId {
        let element = element.field("value").unwrap_or(element);
        match element.child("literal_value") {
            Some(body) => self.literal(ty.clone(), body, body, body),
            None => self.expression(element),
        }
    }
}
