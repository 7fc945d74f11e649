//! Rust blocks, statements, branches and loops.

use super::Rust;
use super::declarations::attributed;
use crate::extract::builder::BlockScopes;
use crate::extract::flat::{Flat, children_of};
use crate::ir::*;

impl Rust<'_, '_> {
    pub(super) fn block(&mut self, node: Flat<'_>) -> NodeId {
        let (statements, value) = self.scoped(|rust| rust.contents(node));
        self.b.add(NodeKind::Block { statements: statements.into(), value }, node)
    }

    fn block_in(&mut self, node: Flat<'_>, field: &str) -> NodeId {
        match node.field(field) {
            Some(block) => self.block(block),
            None => self.b.block(Vec::new(), node),
        }
    }

    /// A block or an expression, as a block that returns its value.
    pub(super) fn function_body(&mut self, node: Flat<'_>) -> NodeId {
        let (mut statements, value) = match node.kind() {
            "block" => self.contents(node),
            _ => (Vec::new(), Some(self.expression(node))),
        };
        statements.extend(value.map(|value| match self.b.facts[value].kind {
            NodeKind::Return(_) => value,
            _ => self.b.add(NodeKind::Return(Some(value)), self.b.place_at(value)),
        }));
        self.b.block(statements, node)
    }

    pub(super) fn contents(&mut self, block: Flat<'_>) -> (Vec<NodeId>, Option<NodeId>) {
        let mut statements = self.nested_functions(block);
        let tail = block.children().last().filter(|last| is_tail(*last));
        let mut value = None;
        for (node, attributes) in attributed(block) {
            if tail.is_some_and(|tail| tail.span() == node.span()) {
                value = Some(self.expression(node));
            } else if !attributes.iter().any(|attribute| self.marks_test(*attribute)) {
                self.statement(node, &attributes, &mut statements);
            }
        }
        (statements, value)
    }

    /// A function in a block is visible all through it, so these come first.
    fn nested_functions(&mut self, block: Flat<'_>) -> Vec<NodeId> {
        if !block.has("function_item") {
            return Vec::new();
        }
        let functions = || attributed(block).filter(|(node, _)| node.kind() == "function_item");
        let declare = |(node, _): (Flat, _)| {
            let name = node.field("name").map_or("", |name| self.text(name));
            self.b.declare(name, None, Origin::Let(None))
        };
        let locals: Vec<LocalId> = functions().map(declare).collect();
        let mut statements = Vec::new();
        for (local, (node, attributes)) in locals.into_iter().zip(functions()) {
            let scope = self.open(DeclKind::Function, node, &attributes);
            let id = self.b.current();
            self.function(node);
            self.b.close_decl(scope);
            let value = Some(self.b.add(NodeKind::Function(id), node));
            self.b.facts.locals[local.index()].origin = Origin::Let(value);
            statements.push(self.b.add(NodeKind::Let { local, value }, node));
        }
        statements
    }

    fn statement(&mut self, node: Flat<'_>, attributes: &[Flat<'_>], out: &mut Vec<NodeId>) {
        match node.kind() {
            "function_item" | "empty_statement" | "label" => {}
            "let_declaration" | "const_item" | "static_item" => self.binding(node, out),
            "macro_invocation" if self.declares_statics(node) => self.item(node, attributes, out),
            _ if is_item(node) => self.item(node, attributes, out),
            _ => out.push(self.expression(node)),
        }
    }

    fn binding(&mut self, node: Flat<'_>, out: &mut Vec<NodeId>) {
        let pattern = node.field("pattern").or(node.field("name")).unwrap_or(node);
        let name = node.field("name").map(|name| self.text(name)).or(self.plain_binding(pattern));
        let ty = self.type_in(node, "type");
        let Some(value) = node.field("value").filter(|_| name.is_none() && ty.is_none()) else {
            let value = node.field("value").map(|value| self.expression(value));
            let (local, statement) = self.b.define(name.unwrap_or(""), ty, value, node);
            out.push(statement);
            if name.is_none() {
                let subject = self.b.add(NodeKind::Local(local), pattern);
                self.bind_or_leave(node, pattern, subject, out);
            }
            return;
        };
        let subject = self.subject(value, out);
        self.bind_or_leave(node, pattern, subject, out);
    }

    /// The `else` of a `let` is lowered first: it does not see the names that the pattern binds.
    fn bind_or_leave(
        &mut self,
        node: Flat<'_>,
        pattern: Flat<'_>,
        subject: NodeId,
        out: &mut Vec<NodeId>,
    ) {
        let Some(alternative) = node.field("alternative") else {
            return self.destructure(pattern, subject);
        };
        let body = self.block(alternative);
        let matches = self.test_or_true(pattern, subject);
        let condition = self.b.add(NodeKind::Not(matches), pattern);
        let arms = Box::new([Arm { condition, body, line: node.line() }]);
        out.push(self.b.add(NodeKind::If { arms, otherwise: None }, node));
    }

    /// An `else if let` that needs a temporary starts a new chain inside `otherwise`.
    pub(super) fn branch(&mut self, node: Flat<'_>) -> NodeId {
        let mut setup = Vec::new();
        let mut arms = Vec::new();
        let mut link = node;
        let otherwise = loop {
            arms.push(self.scoped(|rust| {
                let condition = rust.condition(link, &mut setup);
                Arm { condition, body: rust.block_in(link, "consequence"), line: link.line() }
            }));
            let Some(clause) = link.field("alternative") else { break None };
            match clause.child("if_expression") {
                Some(next) if !next.has("let_condition") && !next.has("let_chain") => link = next,
                _ => {
                    let body = self.expression(clause.first().unwrap_or(clause));
                    break Some(Otherwise { body, line: clause.line() });
                }
            }
        };
        let is_value = otherwise.is_some();
        let chain = self.b.add(NodeKind::If { arms: arms.into(), otherwise }, node);
        if is_value { self.b.after(setup, chain, node) } else { self.b.then(setup, chain, node) }
    }

    /// The condition of `holder`. Only the first link of a chain may run in `setup`, since the
    /// others run only if it holds.
    pub(super) fn condition(&mut self, holder: Flat<'_>, setup: &mut Vec<NodeId>) -> NodeId {
        let Some(node) = holder.field("condition") else {
            return self.b.opaque(Vec::new(), holder);
        };
        if node.kind() != "let_chain" {
            return self.link(node, setup);
        }
        let mut links = node.children();
        let mut tests: Vec<NodeId> =
            links.next().map(|first| self.link(first, setup)).into_iter().collect();
        for link in links {
            let mut own_setup = Vec::new();
            let test = self.link(link, &mut own_setup);
            tests.push(self.b.after(own_setup, test, link));
        }
        self.b.join(BinaryOp::And, tests, node).unwrap_or_else(|| self.b.opaque(Vec::new(), node))
    }

    fn link(&mut self, node: Flat<'_>, setup: &mut Vec<NodeId>) -> NodeId {
        match (node.kind(), node.field("pattern"), node.field("value")) {
            ("let_condition", Some(pattern), Some(value)) => {
                let subject = self.subject(value, setup);
                self.test_or_true(pattern, subject)
            }
            _ => self.expression(node),
        }
    }

    pub(super) fn choice(&mut self, node: Flat<'_>) -> NodeId {
        let Some(value) = node.field("value") else { return self.b.opaque(Vec::new(), node) };
        let mut setup = Vec::new();
        let subject = self.subject(value, &mut setup);
        let (mut arms, mut otherwise) = (Vec::new(), None);
        for arm in children_of(node.field("body")) {
            let Some(pattern) = arm.field("pattern") else { continue };
            let line = pattern.line();
            let (condition, body) = self
                .scoped(|rust| (rust.arm_test(pattern, subject), rust.expression_in(arm, "value")));
            match condition {
                Some(condition) => arms.push(Arm { condition, body, line }),
                None => otherwise = Some(Otherwise { body, line }),
            }
        }
        let chain = self.b.add(NodeKind::If { arms: arms.into(), otherwise }, node);
        self.b.after(setup, chain, node)
    }

    pub(super) fn repetition(&mut self, node: Flat<'_>) -> NodeKind {
        let over = node.field("value").map(|collection| self.expression(collection));
        let item = over.zip(node.field("pattern")).map(|(over, pattern)| {
            let name = self.plain_binding(pattern);
            let local = self.b.declare(name.unwrap_or(""), None, Origin::ItemOf(over));
            if name.is_none() {
                self.destructure_local(pattern, local);
            }
            local
        });
        let condition = node.field("condition").map(|written| {
            let mut setup = Vec::new();
            let test = self.condition(node, &mut setup);
            self.b.after(setup, test, written)
        });
        NodeKind::Loop(Loop { over, item, key: None, condition, body: self.block_in(node, "body") })
    }
}

fn is_item(node: Flat<'_>) -> bool {
    node.kind().ends_with("_item")
        || node.kind().ends_with("_declaration")
        || node.kind() == "macro_definition"
}

/// Whether the last thing in a block gives it a value. The grammar makes a statement of an `if`
/// or a `match` there, though no semicolon follows.
fn is_tail(last: Flat<'_>) -> bool {
    let inner = if last.kind() == "expression_statement" { last.first() } else { Some(last) };
    inner.filter(|inner| inner.span().end == last.span().end).is_some_and(|inner| {
        match inner.kind() {
            "for_expression" | "while_expression" | "loop_expression" | "empty_statement"
            | "label" => false,
            "return_expression" | "break_expression" | "continue_expression" => false,
            "if_expression" => inner.field("alternative").is_some(),
            _ => !is_item(inner),
        }
    })
}
