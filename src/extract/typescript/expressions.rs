//! Lowers expressions.

use super::*;
use crate::extract::script::{binary, call, decimal, operator, unescape};

impl<'a> Lowering<'a, '_> {
    /// The expression in a field, which only broken code lacks.
    pub(super) fn operand(&mut self, parent: Flat<'a>, field: &str) -> NodeId {
        self.required(parent.field(field), parent)
    }

    pub(super) fn required(&mut self, part: Option<Flat<'a>>, parent: Flat<'a>) -> NodeId {
        match part {
            Some(part) => self.expression(part),
            None => self.add(NodeKind::Other(Box::default()), parent),
        }
    }

    fn expressions(&mut self, parts: impl Iterator<Item = Flat<'a>>) -> Box<[NodeId]> {
        parts.map(|part| self.expression(part)).collect()
    }

    pub(super) fn expression(&mut self, part: Flat<'a>) -> NodeId {
        let kind = match part.kind() {
            "identifier" | "shorthand_property_identifier" => {
                return self.builder.reference(part.text(), part);
            }
            "member_expression" | "nested_identifier" => {
                let object = self.operand(part, "object");
                return self.builder.member(object, part.field("property").unwrap_or(part), part);
            }
            "call_expression" => return self.call(part),
            "parenthesized_expression"
            | "await_expression"
            | "non_null_expression"
            | "satisfies_expression"
            | "instantiation_expression"
            | "computed_property_name"
            | "decorator" => return self.required(part.first(), part),
            "arrow_function" | "function_expression" | "generator_function" | "class" => {
                return self.value(part, Naming::default());
            }
            "binary_expression" => return self.binary(part),
            "unary_expression" => return self.unary(part),
            "as_expression" | "type_assertion" => return self.cast(part),
            "assignment_expression" => return self.assignment(part),
            "string" => NodeKind::Text(unescape(key_text(part), false).into()),
            "template_string" => self.template(part),
            "number" => NodeKind::Number(decimal(part.text())),
            "regex" => NodeKind::Pattern(part.field_text("pattern").into()),
            "true" | "false" => NodeKind::Bool(part.is("true")),
            "null" | "undefined" => NodeKind::Null,
            "this" => NodeKind::This,
            "super" => NodeKind::Super,
            "object" => NodeKind::Object(part.children().map(|p| self.property(p)).collect()),
            "array" => NodeKind::List(self.expressions(part.children())),
            "spread_element" => NodeKind::Spread(self.required(part.first(), part)),
            "subscript_expression" => {
                let object = self.operand(part, "object");
                NodeKind::Index { object, index: self.operand(part, "index") }
            }
            "new_expression" => {
                let callee = self.operand(part, "constructor");
                self.invocation(CallStyle::New, callee, part)
            }
            "ternary_expression" => self.ternary(part),
            "augmented_assignment_expression" | "update_expression" => self.update(part),
            "sequence_expression" => {
                let mut statements = self.expressions(part.children()).into_vec();
                NodeKind::Block { value: statements.pop(), statements: statements.into() }
            }
            "jsx_element" | "jsx_self_closing_element" => {
                let is_hole = |part: Flat<'_>| part.is("jsx_expression");
                let holes = part.below(|part| !is_hole(part)).filter(|part| is_hole(*part));
                NodeKind::Other(self.expressions(holes.filter_map(Flat::first)))
            }
            _ => NodeKind::Other(self.expressions(part.children())),
        };
        self.add(kind, part)
    }

    /// An expression that is stored under a name, which a function or class takes as its own.
    pub(super) fn value(&mut self, part: Flat<'a>, naming: Naming<'a>) -> NodeId {
        let inner = unwrapped(part);
        let naming = if naming.at.is_some() { naming } else { Naming::of(inner) };
        let decl = match inner.kind() {
            "class" => self.class(inner, naming, &[]),
            "method_definition" => self.function(DeclKind::Closure, naming, inner, &[]),
            _ if is_function(inner) => self.function(DeclKind::Closure, naming, inner, &[]),
            _ => return self.expression(part),
        };
        self.add(NodeKind::Function(decl), inner)
    }

    pub(super) fn key(&mut self, key: Flat<'a>) -> NodeId {
        match key.kind() {
            "string" | "number" | "computed_property_name" => self.expression(key),
            _ => self.add(NodeKind::Text(key.text().into()), key),
        }
    }

    pub(super) fn property(&mut self, part: Flat<'a>) -> Property {
        let (key, value) = key_and_value(part);
        let key_node = key.map(|key| self.key(key));
        let value = self.value(value, Naming::by(key));
        if let NodeKind::Function(decl) = self.builder.facts[value].kind {
            self.flags(decl).is_member = self.builder.facts[decl].kind == DeclKind::Closure;
        }
        Property { key: key_node, value }
    }

    fn template(&mut self, part: Flat<'a>) -> NodeKind {
        let text = |from: u32, to: u32| {
            let start = part.span().start;
            let raw = part.text().get((from - start) as usize..to.saturating_sub(start) as usize);
            Name::from(unescape(raw.unwrap_or(""), false))
        };
        let mut parts = Vec::new();
        let mut from = part.span().start + 1;
        for hole in part.children().filter(|child| child.is("template_substitution")) {
            if from < hole.span().start {
                parts.push(self.add(NodeKind::Text(text(from, hole.span().start)), part));
            }
            parts.push(self.required(hole.first(), hole));
            from = hole.span().end;
        }
        let last = text(from, part.span().end.saturating_sub(1));
        if parts.is_empty() {
            return NodeKind::Text(last);
        }
        if !last.is_empty() {
            parts.push(self.add(NodeKind::Text(last), part));
        }
        NodeKind::Template(parts.into())
    }

    fn call(&mut self, part: Flat<'a>) -> NodeId {
        if let Some(module) = modules::loaded_module(part) {
            let import = self.import(module, Imported::Module, "", part);
            return self.add(NodeKind::Import(import), part);
        }
        // With type arguments, the grammar puts a `!` before the call into its callee.
        let (mut callee, mut negations) = (part.field("function"), 0);
        while let Some(prefixed) = callee.filter(|callee| callee.is("unary_expression")) {
            negations += usize::from(prefixed.has("!"));
            callee = prefixed.field("argument");
        }
        let callee = self.required(callee, part);
        let kind = match part.child("template_string") {
            Some(template) => call(CallStyle::Plain, callee, [self.expression(template)]),
            None => self.invocation(CallStyle::Plain, callee, part),
        };
        let call = self.add(kind, part);
        (0..negations).fold(call, |inner, _| self.add(NodeKind::Not(inner), part))
    }

    fn invocation(&mut self, style: CallStyle, callee: NodeId, part: Flat<'a>) -> NodeKind {
        let type_args = self.types(part.children_of("type_arguments"));
        let arg = |arg: Flat<'a>| Arg { name: None, value: self.expression(arg) };
        let args = part.children_of("arguments").map(arg).collect();
        NodeKind::Call(Call { style, callee, args, type_args })
    }

    fn binary(&mut self, part: Flat<'a>) -> NodeId {
        let token = part.field_text("operator");
        let op = operator(token);
        if let Some(op @ (BinaryOp::Equal | BinaryOp::NotEqual)) = op
            && let Some(test) = self.type_test(part, op)
        {
            return test;
        }
        let (left, right) = (self.operand(part, "left"), self.operand(part, "right"));
        match op {
            Some(op) => binary(self.builder, op, (left, right), part),
            None => self.add(NodeKind::Is { value: left, class: right }, part),
        }
    }

    /// `typeof x === "string"`, either way round.
    fn type_test(&mut self, part: Flat<'a>, op: BinaryOp) -> Option<NodeId> {
        let name = part.child("string")?;
        let tested = part.child("unary_expression").filter(|unary| unary.has("typeof"))?;
        let value = self.operand(tested, "argument");
        if key_text(name) == "undefined" {
            let null = self.add(NodeKind::Null, name);
            return Some(binary(self.builder, op, (value, null), part));
        }
        let class = self.add(NodeKind::Name(key_text(name).into()), name);
        let test = self.add(NodeKind::Is { value, class }, part);
        Some(if op == BinaryOp::Equal { test } else { self.add(NodeKind::Not(test), part) })
    }

    fn unary(&mut self, part: Flat<'a>) -> NodeId {
        let value = self.operand(part, "argument");
        let kind = match part.field_text("operator") {
            "!" => NodeKind::Not(value),
            "-" => NodeKind::Negate(value),
            "+" => NodeKind::Cast { value, ty: Box::new(TypeRef::named("number")) },
            "void" if part.has("number") => NodeKind::Null,
            "void" => return value,
            _ => NodeKind::Other(Box::new([value])),
        };
        self.add(kind, part)
    }

    fn cast(&mut self, part: Flat<'a>) -> NodeId {
        let (first, second) = (part.first(), part.children().nth(1));
        let is_prefix = part.is("type_assertion");
        let (value, ty) =
            if is_prefix { (second, first.and_then(Flat::first)) } else { (first, second) };
        let value = self.required(value, part);
        // `as const` names no type.
        let Some(ty) = ty.filter(|ty| ty.text() != "const") else { return value };
        let ty = Box::new(self.ty(ty));
        self.add(NodeKind::Cast { value, ty }, part)
    }

    fn ternary(&mut self, whole: Flat<'a>) -> NodeKind {
        let mut arms = Vec::new();
        let mut part = whole;
        while part.is("ternary_expression") {
            let condition = self.operand(part, "condition");
            arms.push(Arm {
                condition,
                body: self.operand(part, "consequence"),
                line: part.line(),
            });
            match part.field("alternative") {
                Some(alternative) => part = alternative,
                None => return NodeKind::If { arms: arms.into(), otherwise: None },
            }
        }
        let otherwise = Otherwise { body: self.expression(part), line: part.line() };
        NodeKind::If { arms: arms.into(), otherwise: Some(otherwise) }
    }

    fn assignment(&mut self, part: Flat<'a>) -> NodeId {
        let (Some(left), Some(right)) = (part.field("left"), part.field("right")) else {
            return self.required(None, part);
        };
        let value = self.value(right, Naming::by(left.field("property")));
        if matches!(left.kind(), "object_pattern" | "array_pattern") {
            let mut statements = Vec::new();
            self.destructure(left, value, bindings::Binding::Assigned, &mut statements);
            return self.builder.block(statements, part);
        }
        let target = self.expression(left);
        self.add(script::assign(target, value), part)
    }

    /// `x += y` and `x++`.
    fn update(&mut self, part: Flat<'a>) -> NodeKind {
        let token = part.field_text("operator");
        let op = operator(token.get(..token.len().saturating_sub(1)).unwrap_or(""));
        let value = match part.field("right") {
            Some(right) => self.expression(right),
            None => self.add(NodeKind::Number("1".into()), part),
        };
        NodeKind::Assign { target: self.required(part.first(), part), op, value }
    }
}

/// The parts of a member of an object literal. A spread has no key.
pub(super) fn key_and_value(member: Flat<'_>) -> (Option<Flat<'_>>, Flat<'_>) {
    match (member.kind(), member.field("value")) {
        ("pair", Some(value)) => (member.field("key"), value),
        ("method_definition", _) => (member.field("name"), member),
        ("shorthand_property_identifier", _) => (Some(member), member),
        _ => (None, member),
    }
}
