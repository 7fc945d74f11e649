//! Go statements.

use super::Go;
use crate::extract::flat::{Flat, children_of};
use crate::extract::shapes::{Case, compound_operator};
use crate::ir::*;

impl<'text> Go<'_, 'text> {
    /// The statements of a block or a case, in the current scope.
    pub(super) fn statements(&mut self, holder: Flat<'_>, out: &mut Vec<NodeId>) {
        children_of(holder.child("statement_list")).for_each(|it| self.statement(it, out));
    }

    fn block(&mut self, node: Flat<'_>) -> NodeId {
        let mut statements = Vec::new();
        self.scoped(|go| go.statements(node, &mut statements));
        self.b.block(statements, node)
    }

    fn statement(&mut self, node: Flat<'_>, out: &mut Vec<NodeId>) {
        let lowered = match node.kind() {
            "expression_statement" => self.only_child(node),
            "short_var_declaration" | "assignment_statement" | "receive_statement" => {
                return self.assignment(node, out);
            }
            "var_declaration" | "const_declaration" => return self.values(node, out),
            "type_declaration" => return self.types(node, out),
            "if_statement" => self.scoped(|go| go.branch(node)),
            "for_statement" => self.scoped(|go| go.repetition(node)),
            "expression_switch_statement" | "type_switch_statement" | "select_statement" => {
                self.scoped(|go| go.switch(node))
            }
            "return_statement" => self.exit(node),
            "block" => self.block(node),
            "inc_statement" | "dec_statement" => {
                let target = self.only_child(node);
                let op = if node.has("++") { BinaryOp::Add } else { BinaryOp::Subtract };
                self.b.step(target, op, node)
            }
            "defer_statement" => {
                let call = self.only_child(node);
                self.b.add(NodeKind::Defer(call), node)
            }
            "break_statement" | "goto_statement" => self.b.add(NodeKind::Break, node),
            "continue_statement" => self.b.add(NodeKind::Continue, node),
            "labeled_statement" | "ERROR" => {
                return node.children().for_each(|inner| self.statement(inner, out));
            }
            "empty_statement" | "fallthrough_statement" | "label_name" => return,
            _ => self.expression(node),
        };
        out.push(lowered);
    }

    /// Empty for `_`.
    pub(super) fn binding_name(&self, name: Flat<'_>) -> &'text str {
        Some(self.text(name)).filter(|name| *name != "_").unwrap_or("")
    }

    /// One value for each target. Several results of one expression go through a temporary.
    pub(super) fn spread_over(
        &mut self,
        targets: &[Flat<'_>],
        right: Option<Flat<'_>>,
        out: &mut Vec<NodeId>,
    ) -> Vec<Option<NodeId>> {
        let mut values: Vec<Option<NodeId>> = match right {
            Some(one) if one.kind() != "expression_list" => vec![Some(self.expression(one))],
            list => children_of(list).map(|value| Some(self.expression(value))).collect(),
        };
        if let (&[Some(value)], [_, _, ..]) = (values.as_slice(), targets) {
            let (local, statement) = self.b.define("", None, Some(value), self.b.place_at(value));
            out.push(statement);
            let item = |(position, target): (u32, &Flat)| {
                (self.text(*target) != "_").then(|| {
                    let tuple = self.b.add(NodeKind::Local(local), *target);
                    self.b.add(NodeKind::Item { tuple, position }, *target)
                })
            };
            return (0..).zip(targets).map(item).collect();
        }
        values.resize(targets.len().max(values.len()), None);
        values
    }

    fn assignment(&mut self, node: Flat<'_>, out: &mut Vec<NodeId>) {
        let targets: Vec<Flat> = children_of(node.field("left")).collect();
        let values = self.spread_over(&targets, node.field("right"), out);
        let op = node.field("operator").and_then(|token| compound_operator(token.kind()));
        let declares = node.has(":=");
        for (position, value) in values.into_iter().enumerate() {
            let Some(value) = value else { continue };
            let target = targets.get(position).copied();
            let name = target.map_or("", |target| self.binding_name(target));
            let is_ours = |local: LocalId| local.index() >= self.scope_start;
            out.push(match target.filter(|_| !name.is_empty()) {
                None => value,
                Some(_) if declares && !self.b.lookup(name).is_some_and(is_ours) => {
                    self.b.define(name, None, Some(value), node).1
                }
                Some(target) => {
                    let target = self.expression(target);
                    self.b.add(NodeKind::Assign { target, op, value }, node)
                }
            });
        }
    }

    fn exit(&mut self, node: Flat<'_>) -> NodeId {
        let values: Vec<NodeId> = match node.first() {
            Some(list) => list.children().map(|value| self.expression(value)).collect(),
            None => {
                self.results.iter().map(|&local| self.b.add(NodeKind::Local(local), node)).collect()
            }
        };
        let value = match values[..] {
            [] => None,
            [only] => Some(only),
            _ => Some(self.b.add(NodeKind::Tuple(values.into()), node.first().unwrap_or(node))),
        };
        self.b.add(NodeKind::Return(value), node)
    }

    fn setup(&mut self, node: Flat<'_>) -> Vec<NodeId> {
        let mut setup = Vec::new();
        if let Some(initializer) = node.field("initializer") {
            self.statement(initializer, &mut setup);
        }
        setup
    }

    /// An `else if` with a statement of its own starts a new chain inside `otherwise`.
    fn branch(&mut self, node: Flat<'_>) -> NodeId {
        let setup = self.setup(node);
        let mut arms = Vec::new();
        let mut link = node;
        let otherwise = loop {
            let condition = self.expression_in(link, "condition");
            let body = self.block(link.field("consequence").unwrap_or(link));
            arms.push(Arm { condition, body, line: link.line() });
            let Some(next) = link.field("alternative") else { break None };
            let body = match next.kind() {
                "if_statement" if next.field("initializer").is_none() => {
                    link = next;
                    continue;
                }
                "if_statement" => self.scoped(|go| go.branch(next)),
                _ => self.block(next),
            };
            break Some(Otherwise { body, line: next.line() });
        };
        let chain = self.b.add(NodeKind::If { arms: arms.into(), otherwise }, node);
        self.b.then(setup, chain, node)
    }

    fn repetition(&mut self, node: Flat<'_>) -> NodeId {
        let head = node.first().filter(|head| head.role() != "body");
        let (mut over, mut key, mut item, mut condition) = (None, None, None, None);
        let (mut setup, mut step) = (Vec::new(), None);
        match head {
            Some(range) if range.kind() == "range_clause" => {
                let collection = self.expression_in(range, "right");
                let mut names = children_of(range.field("left"));
                key = self.loop_variable(names.next(), Origin::KeyOf(collection));
                item = self.loop_variable(names.next(), Origin::ItemOf(collection));
                over = Some(collection);
            }
            Some(clause) if clause.kind() == "for_clause" => {
                setup = self.setup(clause);
                condition = clause.field("condition").map(|test| self.expression(test));
                step = clause.field("update");
            }
            test => condition = test.map(|test| self.expression(test)),
        }
        let block = node.field("body").unwrap_or(node);
        let mut statements = Vec::new();
        self.scoped(|go| go.statements(block, &mut statements));
        if let Some(step) = step {
            self.statement(step, &mut statements);
        }
        let body = self.b.block(statements, block);
        let repeated = self.b.add(NodeKind::Loop(Loop { over, item, key, condition, body }), node);
        self.b.then(setup, repeated, node)
    }

    fn loop_variable(&mut self, name: Option<Flat<'_>>, origin: Origin) -> Option<LocalId> {
        let name = self.binding_name(name?);
        (!name.is_empty()).then(|| self.b.declare(name, None, origin))
    }

    fn switch(&mut self, node: Flat<'_>) -> NodeId {
        let mut setup = self.setup(node);
        let subject = node.field("value").filter(|value| value.kind() != "true").map(|value| {
            let value = self.expression(value);
            self.b.hold(value, &mut setup)
        });
        let alias = node.field("alias").map_or("", |alias| self.binding_name(alias));
        let cases = node.children().filter(|child| child.kind().ends_with("_case"));
        let cases = cases.map(|case| self.scoped(|go| go.case(case, subject, alias))).collect();
        let chain = self.b.cases(cases, node);
        self.b.then(setup, chain, node)
    }

    fn case(&mut self, node: Flat<'_>, subject: Option<NodeId>, alias: &str) -> Case {
        let mut statements = Vec::new();
        let labels = children_of(node.field("value")).chain(node.fields("type"));
        let mut tests: Vec<NodeId> = labels.map(|label| self.label_test(label, subject)).collect();
        if let Some(communication) = node.field("communication") {
            tests.push(self.b.opaque(Vec::new(), communication));
            self.statement(communication, &mut statements);
        }
        if let Some(subject) = subject.filter(|_| !alias.is_empty()) {
            let mut value = self.b.read_again(subject);
            if let Some(ty) =
                node.field("type").filter(|ty| tests.len() == 1 && self.text(*ty) != "nil")
            {
                let narrowed = self.ty(ty);
                value = self.b.cast_to(value, narrowed, ty);
            }
            self.b.declare(alias, None, Origin::Alias(value));
        }
        let condition = self.b.join(BinaryOp::Or, tests, node.field("value").unwrap_or(node));
        self.statements(node, &mut statements);
        let last = children_of(node.child("statement_list")).last();
        if last.is_some_and(|last| last.kind() == "break_statement" && last.first().is_none()) {
            statements.pop();
        }
        let falls_through = last.is_some_and(|last| last.kind() == "fallthrough_statement");
        Case { condition, statements, value: None, falls_through, place: node.into() }
    }

    fn label_test(&mut self, label: Flat<'_>, subject: Option<NodeId>) -> NodeId {
        let Some(subject) = subject else { return self.expression(label) };
        let left = self.b.read_again(subject);
        let right = match self.text(label) {
            "nil" => self.b.add(NodeKind::Null, label),
            _ if label.role() == "type" => {
                let ty = self.ty(label);
                let class = self.b.type_as_value(&ty, label);
                return self.b.add(NodeKind::Is { value: left, class }, label);
            }
            _ => self.expression(label),
        };
        self.b.add(NodeKind::Binary { op: BinaryOp::Equal, left, right }, label)
    }
}
