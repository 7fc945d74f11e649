//! Lowers expressions.

use super::*;
use crate::extract::script::{binary, decimal, operator, unescape};
use crate::extract::shapes::unnamed;

impl<'a> Lowering<'a, '_> {
    /// The expression in a field, which only broken code lacks.
    pub(super) fn operand(&mut self, parent: Flat<'a>, field: &str) -> NodeId {
        self.required(parent.field(field), parent)
    }

    pub(super) fn required(&mut self, part: Option<Flat<'a>>, parent: Flat<'a>) -> NodeId {
        match part {
            Some(part) => self.expression(part),
            None => self.builder.opaque(Vec::new(), parent),
        }
    }

    pub(super) fn expressions(&mut self, parts: impl Iterator<Item = Flat<'a>>) -> Box<[NodeId]> {
        parts.map(|part| self.expression(part)).collect()
    }

    pub(super) fn reference(&mut self, name: Flat<'a>) -> NodeId {
        let text = name.text();
        match text == self.frame.receiver && self.builder.lookup(text).is_none() {
            true => self.add(NodeKind::This, name),
            false => self.builder.reference(text, name),
        }
    }

    pub(super) fn expression(&mut self, part: Flat<'a>) -> NodeId {
        let kind = match part.kind() {
            "identifier" => return self.reference(part),
            // In `[*a.f(x)]`, the grammar puts the star on `a`.
            "attribute" | "call" | "subscript" if part.text().starts_with('*') => {
                NodeKind::Spread(self.link(part))
            }
            "attribute" | "call" | "subscript" => return self.link(part),
            "parenthesized_expression"
            | "parenthesized_list_splat"
            | "await"
            | "decorator"
            | "type" => {
                return self.required(part.first(), part);
            }
            "comparison_operator" => return self.comparison(part),
            "binary_operator" if part.field_text("operator") == "&" => return self.bit_chain(part),
            "binary_operator" | "boolean_operator" => {
                let (left, right) = (self.operand(part, "left"), self.operand(part, "right"));
                match operator(part.field_text("operator")) {
                    Some(op) => NodeKind::Binary { op, left, right },
                    None => NodeKind::Other(Box::new([left, right])),
                }
            }
            "not_operator" => NodeKind::Not(self.operand(part, "argument")),
            "unary_operator" if part.has("-") => NodeKind::Negate(self.operand(part, "argument")),
            "string" | "concatenated_string" => self.string(part),
            "integer" | "float" => NodeKind::Number(decimal(part.text())),
            "true" | "false" => NodeKind::Bool(part.is("true")),
            "none" => NodeKind::Null,
            "list" | "set" => NodeKind::List(self.expressions(part.children())),
            "tuple" | "expression_list" | "pattern_list" => {
                NodeKind::Tuple(self.expressions(part.children()))
            }
            "dictionary" => NodeKind::Object(part.children().map(|p| self.property(p)).collect()),
            "pair" => NodeKind::Object(Box::new([self.property(part)])),
            "list_splat" | "dictionary_splat" => {
                NodeKind::Spread(self.required(part.first(), part))
            }
            "conditional_expression" => self.ternary(part),
            "lambda" => NodeKind::Function(self.lambda(part)),
            "list_comprehension"
            | "set_comprehension"
            | "dictionary_comprehension"
            | "generator_expression" => {
                let scope = self.builder.open_scope();
                let each = self.comprehension(part, &part.children().skip(1).collect::<Vec<_>>());
                self.builder.close_scope(scope);
                return each;
            }
            "named_expression" => {
                let mut setup = Vec::new();
                if self.hoisted_walrus != Some(part) {
                    self.walrus(part, &mut setup);
                }
                let value = self.operand(part, "name");
                return self.builder.after(setup, value, part);
            }
            _ => NodeKind::Other(self.expressions(part.children())),
        };
        self.add(kind, part)
    }

    pub(super) fn walrus(&mut self, part: Flat<'a>, out: &mut Vec<NodeId>) {
        let value = self.operand(part, "value");
        if let Some(name) = part.field("name") {
            self.bind(name, value, part, out);
        }
    }

    /// One link of a chain of members, calls and subscripts, less any star at the chain's start.
    fn link(&mut self, part: Flat<'a>) -> NodeId {
        let before = match part.first() {
            Some(star) if star.is("list_splat") => self.required(star.first(), star),
            Some(inner) if matches!(inner.kind(), "attribute" | "call" | "subscript") => {
                self.link(inner)
            }
            Some(name) if part.is("call") && name.text() == "super" => {
                return self.add(NodeKind::Super, part);
            }
            Some(name)
                if name.text() == "isinstance" && part.children_of("arguments").count() == 2 =>
            {
                return self.instance_test(part);
            }
            other => self.required(other, part),
        };
        match part.kind() {
            "attribute" => {
                self.builder.member(before, part.field("attribute").unwrap_or(part), part)
            }
            "call" => {
                let args = match part.child("generator_expression") {
                    Some(generator) => vec![unnamed(self.expression(generator))],
                    None => part.children_of("arguments").map(|arg| self.argument(arg)).collect(),
                };
                self.builder.invoke(CallStyle::Plain, before, args, part)
            }
            _ => {
                let index = match *self.expressions(part.children().skip(1)) {
                    [only] => only,
                    ref several => self.add(NodeKind::Tuple(several.into()), part),
                };
                self.add(NodeKind::Index { object: before, index }, part)
            }
        }
    }

    fn argument(&mut self, part: Flat<'a>) -> Arg {
        match part.kind() {
            "keyword_argument" => Arg {
                name: Some(part.field_text("name").into()),
                value: self.operand(part, "value"),
            },
            _ => unnamed(self.expression(part)),
        }
    }

    /// The grammar binds `^` tighter than `&`; Python does the opposite.
    fn bit_chain(&mut self, whole: Flat<'a>) -> NodeId {
        let (mut groups, mut pending) = (vec![Vec::new()], vec![Some(whole)]);
        while let Some(next) = pending.pop() {
            match next.map(|part| {
                (part, if part.is("binary_operator") { part.field_text("operator") } else { "" })
            }) {
                None => groups.push(Vec::new()),
                Some((part, sign @ ("&" | "^"))) => {
                    pending.extend(part.field("right").map(Some));
                    pending.extend((sign == "^").then_some(None));
                    pending.extend(part.field("left").map(Some));
                }
                Some((part, _)) => {
                    let operand = self.expression(part);
                    groups.last_mut().into_iter().for_each(|group| group.push(operand));
                }
            }
        }
        let terms: Vec<NodeId> = groups
            .into_iter()
            .filter_map(|group| self.builder.join(BinaryOp::BitAnd, group, whole))
            .collect();
        let joined = self.builder.join(BinaryOp::BitXor, terms, whole);
        joined.unwrap_or_else(|| self.builder.opaque(Vec::new(), whole))
    }

    fn instance_test(&mut self, call: Flat<'a>) -> NodeId {
        let mut args = call.children_of("arguments");
        let value = self.required(args.next(), call);
        let (mut pending, mut tests) = (Vec::from_iter(args), Vec::new());
        while let Some(part) = pending.pop() {
            if part.is("tuple") || part.is("binary_operator") {
                pending.extend(part.children().collect::<Vec<_>>().into_iter().rev());
            } else {
                let class = self.expression(part);
                tests.push(self.add(NodeKind::Is { value, class }, call));
            }
        }
        self.builder.join(BinaryOp::Or, tests, call).unwrap_or(value)
    }

    fn comparison(&mut self, part: Flat<'a>) -> NodeId {
        let operands = self.expressions(part.children());
        let tokens = part.tokens().filter(|token| !token.is_named());
        let mut tests = Vec::new();
        for (token, pair) in tokens.zip(operands.windows(2)) {
            let op = operator(token.kind());
            let test = binary(self.builder, op.unwrap_or(BinaryOp::In), (pair[0], pair[1]), part);
            tests.push(if token.is("not in") { self.add(NodeKind::Not(test), part) } else { test });
        }
        let joined = self.builder.join(BinaryOp::And, tests, part);
        joined.unwrap_or_else(|| self.builder.opaque(operands.into(), part))
    }

    fn property(&mut self, part: Flat<'a>) -> Property {
        match part.field("key") {
            Some(key) => {
                Property { key: Some(self.expression(key)), value: self.operand(part, "value") }
            }
            None => Property { key: None, value: self.expression(part) },
        }
    }

    fn ternary(&mut self, whole: Flat<'a>) -> NodeKind {
        let mut arms = Vec::new();
        let mut rest = Some(whole);
        while let Some(part) = rest.filter(|part| part.is("conditional_expression")) {
            let mut parts = part.children();
            let (body, condition) = (parts.next(), self.required(parts.next(), part));
            arms.push(Arm { condition, body: self.required(body, part), line: part.line() });
            rest = parts.next();
        }
        let otherwise =
            rest.map(|part| Otherwise { body: self.expression(part), line: part.line() });
        NodeKind::If { arms: arms.into(), otherwise }
    }

    /// The `Each` for the first of `clauses`, a `for`, and for all that follow it.
    fn comprehension(&mut self, whole: Flat<'a>, clauses: &[Flat<'a>]) -> NodeId {
        let Some((clause, rest)) = clauses.split_first() else {
            return self.operand(whole, "body");
        };
        let over = self.required(clause.children().find(|part| part.role() == "right"), *clause);
        let item = self.receive(clause.field("left").unwrap_or(*clause), Origin::ItemOf(over));
        let (tests, rest) =
            rest.split_at(rest.iter().take_while(|part| part.is("if_clause")).count());
        let tests = self.expressions(tests.iter().filter_map(|test| test.first()));
        let filter = self.builder.join(BinaryOp::And, tests, *clause);
        let value = self.comprehension(whole, rest);
        self.add(NodeKind::Each { item, over, filter, value }, whole)
    }

    /// One string, or several side by side.
    fn string(&mut self, whole: Flat<'a>) -> NodeKind {
        let (mut parts, mut text) = (Vec::new(), String::new());
        let (mut is_raw, mut is_formatted) = (false, false);
        for part in whole.below(|part| part.is("string")) {
            match part.kind() {
                "string_start" => {
                    is_raw = part.text().contains(['r', 'R']);
                    is_formatted = part.text().contains(['f', 'F', 't', 'T']);
                }
                "string_content" => {
                    let content =
                        if is_raw { part.text().into() } else { unescape(part.text(), true) };
                    match is_formatted && part.has("escape_interpolation") {
                        true => text += &content.replace("{{", "{").replace("}}", "}"),
                        false => text += &content,
                    }
                }
                "interpolation" => {
                    self.end_text(&mut text, part, &mut parts);
                    parts.push(self.operand(part, "expression"));
                }
                _ => {}
            }
        }
        if parts.is_empty() {
            return NodeKind::Text(text.into());
        }
        self.end_text(&mut text, whole, &mut parts);
        NodeKind::Template(parts.into())
    }

    fn end_text(&mut self, text: &mut String, place: Flat<'a>, parts: &mut Vec<NodeId>) {
        if !text.is_empty() {
            parts.push(self.add(NodeKind::Text(std::mem::take(text).into()), place));
        }
    }
}
