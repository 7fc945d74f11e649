//! Lowers statements and imports.

use super::*;
use crate::extract::script::{assign, call};

impl<'a> Lowering<'a, '_> {
    pub(super) fn block(&mut self, block: Flat<'a>) -> NodeId {
        self.block_after(Vec::new(), Some(block), block)
    }

    /// `statements`, then those of `block`.
    pub(super) fn block_after(
        &mut self,
        mut statements: Vec<NodeId>,
        block: Option<Flat<'a>>,
        owner: Flat<'a>,
    ) -> NodeId {
        for statement in block.into_iter().flat_map(Flat::children) {
            self.statement(statement, &mut statements);
        }
        self.builder.block(statements, block.unwrap_or(owner))
    }

    /// The block of a compound statement or of one of its clauses.
    pub(super) fn body(&mut self, owner: Flat<'a>) -> NodeId {
        self.block_after(Vec::new(), owner.child("block"), owner)
    }

    fn statement(&mut self, part: Flat<'a>, out: &mut Vec<NodeId>) {
        let kind = match part.kind() {
            "expression_statement" | "block" | "ERROR" => {
                return part.children().for_each(|inner| self.statement(inner, out));
            }
            "assignment" => return self.assignment(part, out),
            "augmented_assignment" => {
                let op = script::operator(part.field_text("operator").trim_end_matches('='));
                let value = self.operand(part, "right");
                NodeKind::Assign { target: self.operand(part, "left"), op, value }
            }
            "return_statement" => {
                NodeKind::Return(part.first().map(|value| self.expression(value)))
            }
            "raise_statement" => NodeKind::Throw(part.first().map(|error| self.expression(error))),
            "assert_statement" => {
                let callee =
                    self.add(NodeKind::Name("assert".into()), part.child("assert").unwrap_or(part));
                call(CallStyle::Macro, callee, self.expressions(part.children()))
            }
            "if_statement" => self.conditional(part, out),
            "match_statement" => self.matching(part, out),
            "for_statement" | "while_statement" => return self.repeat(part, out),
            "try_statement" => self.attempt(part),
            "with_statement" => return self.with(part, out),
            "break_statement" => NodeKind::Break,
            "continue_statement" => NodeKind::Continue,
            "function_definition" | "class_definition" | "decorated_definition" => {
                return self.definition(part, out);
            }
            "type_alias_statement" if part.field_text("left").starts_with('(') => {
                self.write_to_type(part)
            }
            "type_alias_statement" => {
                let name = part
                    .field("left")
                    .and_then(|left| left.below(|_| true).find(|p| p.is("identifier")));
                return out.extend(name.map(|name| self.alias(name, part.field("right"), part)));
            }
            "import_statement" | "import_from_statement" => return self.import(part),
            "global_statement" | "nonlocal_statement" => {
                return self.frame.settled.extend(part.children().map(Flat::text));
            }
            "pass_statement" | "future_import_statement" | "string" | "ellipsis" => return,
            _ => return out.push(self.expression(part)),
        };
        out.push(self.add(kind, part));
    }

    /// The grammar reads `type(x).a = v` as an alias called `(x).a`.
    fn write_to_type(&mut self, part: Flat<'a>) -> NodeKind {
        let (value, target) = (self.operand(part, "right"), self.operand(part, "left"));
        assign(self.builder.opaque(vec![target], part), value)
    }

    fn conditional(&mut self, part: Flat<'a>, out: &mut Vec<NodeId>) -> NodeKind {
        self.hoisted_walrus = part.field("condition").and_then(leading_walrus);
        if let Some(walrus) = self.hoisted_walrus {
            self.walrus(walrus, out);
        }
        let clauses = [part].into_iter().chain(part.children().filter(|c| c.is("elif_clause")));
        let arm = |clause: Flat<'a>| {
            let condition = self.operand(clause, "condition");
            Arm { condition, body: self.body(clause), line: clause.line() }
        };
        let arms = clauses.map(arm).collect();
        let last = |clause: Flat<'a>| Otherwise { body: self.body(clause), line: clause.line() };
        NodeKind::If { arms, otherwise: part.child("else_clause").map(last) }
    }

    fn repeat(&mut self, part: Flat<'a>, out: &mut Vec<NodeId>) {
        let condition = part.field("condition").map(|condition| self.expression(condition));
        let over = part.field("right").map(|over| self.expression(over));
        let item = part
            .field("left")
            .zip(over)
            .map(|(left, over)| self.receive(left, Origin::ItemOf(over)));
        let body = self.body(part);
        out.push(self.add(NodeKind::Loop(Loop { over, item, key: None, condition, body }), part));
        let Some(clause) = part.child("else_clause") else { return };
        let body = self.body(clause);
        if part.child("block").is_some_and(|block| block.contains("break_statement")) {
            // It runs only if the loop did not break, which no expression says.
            let condition = self.builder.opaque(Vec::new(), clause.child("else").unwrap_or(clause));
            let arms = Box::new([Arm { condition, body, line: clause.line() }]);
            out.push(self.add(NodeKind::If { arms, otherwise: None }, clause));
        } else {
            out.push(body);
        }
    }

    fn attempt(&mut self, part: Flat<'a>) -> NodeKind {
        let mut statements = Vec::new();
        part.children_of("body").for_each(|statement| self.statement(statement, &mut statements));
        statements.extend(part.child("else_clause").map(|clause| self.body(clause)));
        let body = self.builder.block(statements, part.child("block").unwrap_or(part));
        let clauses = part.children().filter(|clause| clause.is("except_clause"));
        let catches = clauses.map(|clause| self.catch(clause)).collect();
        let finally = part.child("finally_clause").map(|clause| self.body(clause));
        NodeKind::Try { body, catches, finally }
    }

    fn catch(&mut self, clause: Flat<'a>) -> Catch {
        let (mut classes, mut name) = (Vec::new(), clause.field("alias"));
        for value in clause.children().filter(|part| part.role() == "value") {
            let (class, alias) = split_alias(value);
            name = name.or(alias);
            match class.kind() {
                "tuple" => classes.extend(class.children()),
                _ => classes.push(class),
            }
        }
        let ty = (classes.len() == 1).then(|| self.ty(classes[0]));
        let classes = self.expressions(classes.into_iter());
        let local = name.map(|name| self.builder.declare(name.text(), ty, Origin::Caught));
        Catch { classes, local, body: self.body(clause), line: clause.line() }
    }

    fn with(&mut self, part: Flat<'a>, out: &mut Vec<NodeId>) {
        let items = part.child("with_clause").into_iter().flat_map(Flat::children);
        for item in items.filter_map(Flat::first) {
            let (value, alias) = split_alias(item);
            let value = self.expression(value);
            match alias {
                Some(target) if !target.is("identifier") => self.bind(target, value, item, out),
                _ => out.push(
                    self.builder.define(alias.map_or("", Flat::text), None, Some(value), item).1,
                ),
            }
        }
        out.push(self.body(part));
    }

    fn import(&mut self, part: Flat<'a>) {
        let from = part.field("module_name").map(Flat::text);
        if let (Some(module), true) = (from, part.has("wildcard_import")) {
            self.builder.push_import(module, Imported::All, "", part.line());
        }
        for entry in part.children().filter(|entry| entry.role() == "name") {
            let name =
                if entry.is("aliased_import") { entry.field_text("name") } else { entry.text() };
            let local =
                entry.field("alias").map_or(name.split('.').next().unwrap_or(name), Flat::text);
            let item = from.map_or(Imported::Module, |_| Imported::Named(name.into()));
            self.builder.push_import(from.unwrap_or(name), item, local, entry.line());
            self.frame.settled.insert(local);
        }
    }
}

/// The two sides of `value as name`.
fn split_alias(mut part: Flat<'_>) -> (Flat<'_>, Option<Flat<'_>>) {
    while let Some(inner) = part.first().filter(|_| part.is("parenthesized_expression")) {
        part = inner;
    }
    match (part.kind(), part.first()) {
        ("as_pattern", Some(value)) => (value, part.children_of("alias").next()),
        _ => (part, None),
    }
}

/// A `:=` that is evaluated before the rest of a condition.
fn leading_walrus(mut part: Flat<'_>) -> Option<Flat<'_>> {
    while let "not_operator"
    | "parenthesized_expression"
    | "comparison_operator"
    | "boolean_operator" = part.kind()
    {
        part = part.first()?;
    }
    part.is("named_expression").then_some(part)
}
