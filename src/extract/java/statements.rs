//! Java statements.

use super::Java;
use crate::extract::builder::BlockScopes;
use crate::extract::flat::{Flat, children_of};
use crate::extract::shapes::unnamed;
use crate::ir::*;

impl Java<'_, '_> {
    /// A block, or a lone statement made into one.
    pub(super) fn body(&mut self, node: Flat<'_>) -> NodeId {
        let statements = self.contents(node);
        self.b.block(statements, node)
    }

    fn body_in(&mut self, node: Flat<'_>, field: &str) -> NodeId {
        match node.field(field) {
            Some(body) => self.body(body),
            None => self.b.block(Vec::new(), node),
        }
    }

    fn contents(&mut self, node: Flat<'_>) -> Vec<NodeId> {
        let mut out = Vec::new();
        self.scoped(|java| match node.kind() {
            "block" | "constructor_body" => {
                node.children().for_each(|it| java.statement(it, &mut out))
            }
            _ => java.statement(node, &mut out),
        });
        out
    }

    pub(super) fn statement(&mut self, node: Flat<'_>, out: &mut Vec<NodeId>) {
        let lowered = match node.kind() {
            "expression_statement" => self.only_child(node),
            "local_variable_declaration" => {
                return node.fields("declarator").for_each(|it| out.push(self.local(node, it)));
            }
            "return_statement" | "throw_statement" => {
                let value = node.first().map(|value| self.expression(value));
                let exit = if node.has("return") { NodeKind::Return } else { NodeKind::Throw };
                self.b.add(exit(value), node)
            }
            // Not in a scope of its own: `if (!(x instanceof T t)) return;` binds `t` for the rest.
            "if_statement" => self.branch(node),
            "block" => self.body(node),
            "for_statement" | "enhanced_for_statement" | "while_statement" | "do_statement" => {
                self.scoped(|java| java.repetition(node))
            }
            "try_statement" | "try_with_resources_statement" => self.attempt(node),
            "switch_expression" => self.switch(node, false),
            "break_statement" => self.b.add(NodeKind::Break, node),
            "continue_statement" => self.b.add(NodeKind::Continue, node),
            "yield_statement" => {
                out.push(self.only_child(node));
                self.b.add(NodeKind::Break, node)
            }
            "assert_statement" => {
                let callee = self.b.free_name(node.child("assert").unwrap_or(node));
                let args = node.children().map(|part| unnamed(self.expression(part))).collect();
                self.b.invoke(CallStyle::Macro, callee, args, node)
            }
            "labeled_statement" | "synchronized_statement" | "ERROR" => {
                let parts = node.children().filter(|part| part.kind() != "identifier");
                return parts.for_each(|part| self.statement(part, out));
            }
            ";" => return,
            kind if kind.ends_with("_declaration") => return self.member(node, out),
            _ => self.expression(node),
        };
        out.push(lowered);
    }

    fn local(&mut self, holder: Flat<'_>, declarator: Flat<'_>) -> NodeId {
        let ty = self.declared_type(holder, declarator);
        let value = declarator.field("value").map(|value| self.expression(value));
        self.b.define(self.name_in(declarator), ty, value, holder).1
    }

    fn branch(&mut self, node: Flat<'_>) -> NodeId {
        let mut arms = Vec::new();
        let mut link = node;
        let otherwise = loop {
            let condition = self.expression_in(link, "condition");
            arms.push(Arm {
                condition,
                body: self.body_in(link, "consequence"),
                line: link.line(),
            });
            match link.field("alternative") {
                Some(next) if next.kind() == "if_statement" => link = next,
                Some(last) => {
                    let line = link.child("else").unwrap_or(last).line();
                    break Some(Otherwise { body: self.body(last), line });
                }
                None => break None,
            }
        };
        self.b.add(NodeKind::If { arms: arms.into(), otherwise }, node)
    }

    fn repetition(&mut self, node: Flat<'_>) -> NodeId {
        let mut setup = Vec::new();
        node.fields("init").for_each(|init| self.statement(init, &mut setup));
        let over = node.field("value").map(|collection| self.expression(collection));
        let item = over.map(|over| {
            let ty = self.declared_type(node, node);
            self.b.declare(self.name_in(node), ty, Origin::ItemOf(over))
        });
        let condition = node.field("condition").map(|test| self.expression(test));
        let mut statements = node.field("body").map_or(Vec::new(), |body| self.contents(body));
        statements.extend(node.fields("update").map(|step| self.expression(step)));
        let body = self.b.block(statements, node.field("body").unwrap_or(node));
        let repeated =
            self.b.add(NodeKind::Loop(Loop { over, item, key: None, condition, body }), node);
        self.b.then(setup, repeated, node)
    }

    /// Resources are the first statements of the body: the catches cover them too.
    fn attempt(&mut self, node: Flat<'_>) -> NodeId {
        let body = self.scoped(|java| {
            let resources =
                children_of(node.field("resources")).filter(|it| it.field("name").is_some());
            let mut statements: Vec<NodeId> = resources.map(|it| java.local(it, it)).collect();
            children_of(node.field("body")).for_each(|it| java.statement(it, &mut statements));
            java.b.block(statements, node.field("body").unwrap_or(node))
        });
        let clauses = node.children().filter(|clause| clause.kind() == "catch_clause");
        let catches = clauses.map(|clause| self.scoped(|java| java.catch(clause))).collect();
        let finally = node.child("finally_clause").and_then(Flat::first).map(|it| self.body(it));
        self.b.add(NodeKind::Try { body, catches, finally }, node)
    }

    fn catch(&mut self, clause: Flat<'_>) -> Catch {
        let parameter = clause.child("catch_formal_parameter").unwrap_or(clause);
        let written = children_of(parameter.child("catch_type"));
        let classes: Box<[NodeId]> = written.clone().map(|class| self.expression(class)).collect();
        let ty = written.last().filter(|_| classes.len() == 1).map(|class| self.ty(class));
        let local = self.b.declare(self.name_in(parameter), ty, Origin::Caught);
        Catch {
            classes,
            local: Some(local),
            body: self.body_in(clause, "body"),
            line: clause.line(),
        }
    }
}
