//! Lowers statements.

use super::bindings::Binding;
use super::*;
use crate::extract::script::binary;

/// How many cases that one falls through to are repeated in its arm.
const FALL_THROUGH: usize = 8;

impl<'a> Lowering<'a, '_> {
    /// A block or a single statement, with a scope of its own.
    pub(super) fn block(&mut self, part: Flat<'a>) -> NodeId {
        let scope = self.builder.open_scope();
        let mut out = Vec::new();
        match part.kind() {
            "statement_block" => self.statements(part, &mut out),
            _ => self.statement(part, &mut out),
        }
        self.builder.close_scope(scope);
        self.builder.block(out, part)
    }

    fn body(&mut self, parent: Flat<'a>, field: &str) -> NodeId {
        match parent.field(field) {
            Some(body) => self.block(body),
            None => self.builder.block(Vec::new(), parent),
        }
    }

    /// The children of `block`. Its functions come first, since they can be called from its start.
    pub(super) fn statements(&mut self, block: Flat<'a>, out: &mut Vec<NodeId>) {
        self.hoist(block.children());
        let mut functions = out.len();
        for statement in block.children() {
            self.statement(statement, out);
            if statement.is("function_declaration") && functions < out.len() {
                out[functions..].rotate_right(1);
                functions += 1;
            }
        }
    }

    pub(super) fn statement(&mut self, part: Flat<'a>, out: &mut Vec<NodeId>) {
        let kind = match part.kind() {
            "expression_statement" => {
                return part.children().for_each(|inner| self.statement(inner, out));
            }
            "lexical_declaration" | "variable_declaration" => {
                return self.local_variables(part, out);
            }
            "assignment_expression" if part.has("using") => {
                let value = self.operand(part, "right");
                return out
                    .push(self.builder.define(part.field_text("left"), None, Some(value), part).1);
            }
            "function_declaration" | "generator_function_declaration" => {
                let naming = Naming::of(part);
                let decl = self.function(DeclKind::Function, naming, part, &[]);
                let value = self.add(NodeKind::Function(decl), part);
                return self.bind_local(naming.name, None, Some(value), part, out);
            }
            "return_statement" => NodeKind::Return(part.first().map(|v| self.expression(v))),
            "throw_statement" => NodeKind::Throw(Some(self.required(part.first(), part))),
            "if_statement" => self.conditional(part),
            "switch_statement" => self.switch(part, out),
            "for_statement" => self.counted_loop(part, out),
            "for_in_statement" => self.each_loop(part),
            "while_statement" | "do_statement" => {
                let condition = Some(self.operand(part, "condition"));
                let body = self.body(part, "body");
                NodeKind::Loop(Loop { over: None, item: None, key: None, condition, body })
            }
            "try_statement" => self.attempt(part),
            "break_statement" => NodeKind::Break,
            "continue_statement" => NodeKind::Continue,
            "statement_block" => return out.push(self.block(part)),
            "labeled_statement" | "with_statement" => {
                return part.field("body").into_iter().for_each(|body| self.statement(body, out));
            }
            "ERROR" => return self.statements(part, out),
            "import_statement" => return self.import_statement(part),
            "export_statement" => return self.top_level(part, out),
            "empty_statement"
            | "debugger_statement"
            | "hash_bang_line"
            | "function_signature"
            | "ambient_declaration"
            | "string" => return,
            _ => match self.type_declaration(part, &[]) {
                Some(decl) => NodeKind::Define(decl),
                None => return out.push(self.expression(part)),
            },
        };
        out.push(self.add(kind, part));
    }

    fn conditional(&mut self, first: Flat<'a>) -> NodeKind {
        let (mut arms, mut otherwise, mut next) = (Vec::new(), None, Some(first));
        while let Some(part) = next.take() {
            let condition = self.operand(part, "condition");
            arms.push(Arm { condition, body: self.body(part, "consequence"), line: part.line() });
            let Some(clause) = part.field("alternative") else { break };
            next = clause.child("if_statement");
            if let (None, Some(body)) = (next, clause.first()) {
                otherwise = Some(Otherwise { body: self.block(body), line: clause.line() });
            }
        }
        NodeKind::If { arms: arms.into(), otherwise }
    }

    fn switch(&mut self, part: Flat<'a>, out: &mut Vec<NodeId>) -> NodeKind {
        let tests_conditions = part.field("value").is_some_and(|value| unwrapped(value).is("true"));
        let value = (!tests_conditions).then(|| self.operand(part, "value"));
        let value = value.map(|value| self.builder.hold(value, out));
        let cases: Vec<Flat<'a>> = part.children_of("body").collect();
        let scope = self.builder.open_scope();
        self.hoist(cases.iter().flat_map(|case| case_statements(*case)));
        let lowered = |case: &Flat<'a>| self.case_body(&case_statements(*case).collect::<Vec<_>>());
        let bodies: Vec<Vec<NodeId>> = cases.iter().map(lowered).collect();
        let (mut arms, mut otherwise, mut first) = (Vec::new(), None, 0);
        for (index, case) in cases.iter().enumerate() {
            if case.field("body").is_none() && index + 1 < cases.len() {
                continue;
            }
            let labels = &cases[std::mem::replace(&mut first, index + 1)..=index];
            let statements = bodies[index..][..reach(&cases[index..])].concat();
            let (body, line) = (self.builder.block(statements, *case), labels[0].line());
            if labels.iter().any(|label| label.is("switch_default")) {
                otherwise = Some(Otherwise { body, line });
                continue;
            }
            let tests: Vec<NodeId> =
                labels.iter().map(|case| self.case_test(*case, value)).collect();
            let condition = self.builder.join(BinaryOp::Or, tests, labels[0]);
            arms.extend(condition.map(|condition| Arm { condition, body, line }));
        }
        self.builder.close_scope(scope);
        NodeKind::If { arms: arms.into(), otherwise }
    }

    fn case_test(&mut self, case: Flat<'a>, subject: Option<NodeId>) -> NodeId {
        let label = self.operand(case, "value");
        subject.map_or(label, |value| binary(self.builder, BinaryOp::Equal, (value, label), case))
    }

    /// A case without its `break`s: what follows `if (…) break` becomes the `else`.
    fn case_body(&mut self, statements: &[Flat<'a>]) -> Vec<NodeId> {
        let mut out = Vec::new();
        for (index, part) in statements.iter().copied().enumerate() {
            let rest = &statements[index + 1..];
            if part.is("break_statement") && part.first().is_none() {
                break;
            } else if part.is("statement_block") && rest.iter().all(|p| p.is("break_statement")) {
                let scope = self.builder.open_scope();
                self.hoist(part.children());
                out.extend(self.case_body(&part.children().collect::<Vec<_>>()));
                self.builder.close_scope(scope);
            } else if let Some(exit) = early_break(part) {
                let condition = self.operand(part, "condition");
                let (taken, rest) = (self.case_body(&[exit]), self.case_body(rest));
                let (body, line) = (self.builder.block(taken, exit), part.line());
                let otherwise = Some(Otherwise { body: self.builder.block(rest, part), line });
                let arms = Box::new([Arm { condition, body, line }]);
                out.push(self.add(NodeKind::If { arms, otherwise }, part));
                break;
            } else {
                self.statement(part, &mut out);
            }
        }
        out
    }

    fn counted_loop(&mut self, part: Flat<'a>, out: &mut Vec<NodeId>) -> NodeKind {
        let scope = self.builder.open_scope();
        if let Some(initializer) = part.field("initializer").filter(|part| part.is_named()) {
            self.hoist([initializer].into_iter());
            self.statement(initializer, out);
        }
        let condition =
            part.field("condition").filter(|c| c.is_named() && !c.is("empty_statement"));
        let condition = condition.map(|condition| self.expression(condition));
        let mut statements = Vec::new();
        self.inner_body(part, &mut statements);
        statements.extend(part.field("increment").map(|step| self.expression(step)));
        let body = self.builder.block(statements, part);
        self.builder.close_scope(scope);
        NodeKind::Loop(Loop { over: None, item: None, key: None, condition, body })
    }

    /// The `body` of a loop or a `catch`, in the scope of the names that it binds.
    fn inner_body(&mut self, owner: Flat<'a>, out: &mut Vec<NodeId>) {
        match owner.field("body") {
            Some(body) if body.is("statement_block") => self.statements(body, out),
            Some(body) => self.statement(body, out),
            None => {}
        }
    }

    fn each_loop(&mut self, part: Flat<'a>) -> NodeKind {
        let over = self.operand(part, "right");
        let by_key = part.field_text("operator") == "in";
        let origin = if by_key { Origin::KeyOf(over) } else { Origin::ItemOf(over) };
        let scope = self.builder.open_scope();
        let mut statements = Vec::new();
        let local =
            part.field("left").map(|left| self.receive(left, None, origin, &mut statements));
        self.inner_body(part, &mut statements);
        let body = self.builder.block(statements, part);
        self.builder.close_scope(scope);
        let (item, key) = if by_key { (None, local) } else { (local, None) };
        NodeKind::Loop(Loop { over: Some(over), item, key, condition: None, body })
    }

    /// The local for a parameter, loop variable or caught error; for a pattern, a temporary.
    pub(super) fn receive(
        &mut self,
        pattern: Flat<'a>,
        ty: Option<TypeRef>,
        origin: Origin,
        out: &mut Vec<NodeId>,
    ) -> LocalId {
        if pattern.is("identifier") {
            return self.builder.declare(pattern.text(), ty, origin);
        }
        let local = self.builder.declare("", ty, origin);
        let value = self.add(NodeKind::Local(local), pattern);
        self.destructure(pattern, value, Binding::Fresh, out);
        local
    }

    fn attempt(&mut self, part: Flat<'a>) -> NodeKind {
        let body = self.body(part, "body");
        let catch = |clause: Flat<'a>| {
            let scope = self.builder.open_scope();
            let mut statements = Vec::new();
            let caught = clause.field("parameter");
            let local =
                caught.map(|name| self.receive(name, None, Origin::Caught, &mut statements));
            self.inner_body(clause, &mut statements);
            self.builder.close_scope(scope);
            let body = self.builder.block(statements, clause);
            Catch { classes: Box::default(), local, body, line: clause.line() }
        };
        let catches = part.field("handler").map(catch).into_iter().collect();
        let finally = part.field("finalizer").map(|clause| self.body(clause, "body"));
        NodeKind::Try { body, catches, finally }
    }
}

fn case_statements(case: Flat<'_>) -> impl Iterator<Item = Flat<'_>> + Clone {
    case.children().filter(|child| child.role() == "body")
}

/// How many of `cases` run when the first is entered.
fn reach(cases: &[Flat<'_>]) -> usize {
    let falls = |pair: &[Flat<'_>]| {
        // Repeating a `switch` inside a repeated case would grow without bound.
        !case_statements(pair[0]).last().is_some_and(leaves)
            && !pair[1].contains("switch_statement")
    };
    1 + cases.windows(2).take(FALL_THROUGH).take_while(|pair| falls(pair)).count()
}

/// Whether control never runs on past `statement`.
fn leaves(statement: Flat<'_>) -> bool {
    let field_leaves = |field| statement.field(field).is_some_and(leaves);
    match statement.kind() {
        "break_statement" | "continue_statement" | "return_statement" | "throw_statement" => true,
        "statement_block" | "else_clause" => statement.children().last().is_some_and(leaves),
        "if_statement" => field_leaves("consequence") && field_leaves("alternative"),
        "try_statement" | "catch_clause" => {
            field_leaves("body") && statement.field("handler").is_none_or(leaves)
        }
        // Most likely one whose every case returns.
        "switch_statement" => true,
        _ => false,
    }
}

/// The body of `if (…) { …; break }`.
fn early_break(statement: Flat<'_>) -> Option<Flat<'_>> {
    let body = statement.field("consequence").filter(|_| !statement.has("else_clause"))?;
    let last = if body.is("statement_block") { body.children().last()? } else { body };
    (last.is("break_statement") && last.first().is_none()).then_some(body)
}
