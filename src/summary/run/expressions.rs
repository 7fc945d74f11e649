//! Turns nodes into terms.

use super::flow::Use;
use super::{Flow, MOST_STEPS, Runner};
use crate::ir::{BinaryOp, DeclId, Language, Name, NodeId, NodeKind, Origin, Property, TypeRef};
use crate::link::Meaning;
use crate::term::{Class, Label, Op, Sort, Term};

impl Runner<'_> {
    pub(super) fn eval(&mut self, node: NodeId) -> Term {
        self.steps += 1;
        if self.flow != Flow::Goes || self.steps > MOST_STEPS {
            return Term::leaf(Op::Quoted(self.at(node)));
        }
        let facts = self.facts;
        match &facts[node].kind {
            NodeKind::Null => Term::null(),
            NodeKind::Bool(value) => Term::bool(*value),
            NodeKind::Number(digits) => {
                digits.parse().map_or_else(|_| Term::global(digits.clone()), Term::number)
            }
            NodeKind::Text(text) => Term::text(text.clone()),
            NodeKind::Pattern(source) => {
                Term::new(Op::Quoted(self.at(node)), vec![Term::text(source.clone())])
            }
            NodeKind::Template(parts) => Term::template(self.eval_all(parts)),
            NodeKind::List(items) => Term::labelled(
                Op::List,
                self.eval_all(items),
                Label { sort: Sort::Collection, ..self.label_of(node) },
            ),
            NodeKind::Tuple(items) if items.is_empty() => Term::null(),
            NodeKind::Tuple(items) => {
                let items = self.eval_all(items);
                self.tuple(items)
            }
            NodeKind::Object(properties) => self.object(properties),
            NodeKind::Spread(inner) => self.eval(*inner).element(),
            NodeKind::Name(name) => self.named_value(node, name, None),
            NodeKind::Member { object, name } => self.named_value(node, name, Some(*object)),
            NodeKind::Local(local) => self.local(*local),
            NodeKind::This | NodeKind::Super => self.this(),
            NodeKind::Import(import) => Term::global(facts[*import].module.clone()),
            NodeKind::Index { object, index } => {
                let (object, index) = (self.eval(*object), self.eval(*index));
                let value = object.index(&index, self.label_of(node));
                self.current(value)
            }
            NodeKind::Item { tuple, position } => self.item(node, *tuple, *position),
            NodeKind::Payload { value, variant, position } => {
                self.payload(node, *value, *variant, *position)
            }
            NodeKind::Call(call) => self.run_call(node, call),
            NodeKind::Not(inner) => self.condition(*inner).not(),
            NodeKind::Negate(inner) => {
                Term::arithmetic(BinaryOp::Multiply, &Term::number(-1.0), &self.eval(*inner))
            }
            NodeKind::Binary { op, left, right } => self.binary(node, *op, *left, *right),
            NodeKind::Is { value, class } => self.is_a(*value, *class),
            NodeKind::Cast { value, .. } => self.eval(*value).inheriting(&self.label_of(node)),
            NodeKind::Propagate(operand) => self.run_propagate(node, *operand),
            NodeKind::Each { item, over, filter, value } => {
                self.comprehension(node, *item, *over, *filter, *value)
            }
            NodeKind::Function(closure) => Term::new(
                Op::Closure(self.file.decl(*closure)),
                self.response_in(*closure).into_iter().collect(),
            ),
            NodeKind::Block { statements, value } => self.block(statements, *value, Use::Value),
            NodeKind::If { arms, otherwise } => self.branch(arms, otherwise.as_ref(), Use::Value),
            NodeKind::Loop(each) => self.run_loop(node, each),
            NodeKind::Other(parts) => {
                Term::labelled(Op::Quoted(self.at(node)), self.eval_all(parts), self.label_of(node))
            }
            statement => {
                self.statement(node, statement);
                Term::null()
            }
        }
    }

    fn statement(&mut self, node: NodeId, statement: &NodeKind) {
        match statement {
            NodeKind::Try { body, catches, finally } => {
                self.run_try(node, *body, catches);
                finally.iter().for_each(|finally| drop(self.eval(*finally)));
            }
            NodeKind::Let { local, value } => self.run_let(*local, *value),
            NodeKind::Assign { target, op, value } => self.run_assign(node, *target, *op, *value),
            NodeKind::Return(value) => self.run_return(node, *value),
            NodeKind::Throw(error) => self.run_throw(node, *error),
            NodeKind::Break | NodeKind::Continue => self.leave_iteration(),
            NodeKind::Defer(call) => self.run_defer(node, *call),
            _ => {}
        }
    }

    /// The response of a closure such as `() => unauthorized()`, which may be called far from here.
    fn response_in(&mut self, closure: DeclId) -> Option<Term> {
        let decl = Some(&self.facts[closure])
            .filter(|decl| decl.params.is_empty() && self.language == Language::TypeScript)?;
        let only = match &self.facts[decl.body?].kind {
            NodeKind::Block { statements, .. } if statements.len() == 1 => statements[0],
            _ => decl.body?,
        };
        let NodeKind::Return(Some(call)) = self.facts[only].kind else { return None };
        let built = match self.program.meaning(self.at(call)) {
            Meaning::Decl(builder) => self
                .world
                .summary_below(*builder, self.level)
                .filter(|summary| summary.rules.is_empty())?
                .value
                .clone()?,
            _ if self.program.text(self.at(call)).split('(').next()?.contains("Response") => {
                Runner::new(self.world, self.file.decl(closure), self.level).eval(call)
            }
            _ => return None,
        };
        let status = built.parts.first().filter(|_| built.op == Op::Response)?.clone();
        Some(Term::new(Op::Response, vec![status, Term::null()]))
    }

    pub(super) fn eval_all(&mut self, nodes: &[NodeId]) -> Vec<Term> {
        nodes.iter().map(|&node| self.eval(node)).collect()
    }

    /// A node whose value is only tested.
    pub(super) fn condition(&mut self, node: NodeId) -> Term {
        match self.facts[node].kind {
            NodeKind::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), left, right } => {
                let first = self.condition(left);
                let goes_on = if op == BinaryOp::And { first.clone() } else { first.not() };
                let second = self.provided(&goes_on, right, Self::condition);
                if op == BinaryOp::And {
                    Term::all([first, second])
                } else {
                    Term::any([first, second])
                }
            }
            _ => match self.eval(node) {
                // These languages test nothing but booleans.
                value
                    if value.label.sort == Sort::Unknown
                        && !value.is_condition()
                        && matches!(
                            self.language,
                            Language::Go | Language::Java | Language::Rust
                        ) =>
                {
                    value.relabel(|label| label.sort = Sort::Bool).truthy()
                }
                value => value.truthy(),
            },
        }
    }

    /// Evaluates the right side of a short-circuit, whose calls happen only where `condition` holds.
    fn provided(
        &mut self,
        condition: &Term,
        node: NodeId,
        evaluate: fn(&mut Self, NodeId) -> Term,
    ) -> Term {
        let mut value = Term::bool(false);
        self.when(condition, self.site(node), |run| value = evaluate(run, node));
        value
    }

    fn binary(&mut self, node: NodeId, op: BinaryOp, left: NodeId, right: NodeId) -> Term {
        use BinaryOp::*;
        let first = self.eval(left);
        if matches!(op, And | Or | Coalesce) {
            let keeps_first = match op {
                And => first.not(),
                Or => first.truthy(),
                _ => first.is_set(),
            };
            if self.settled(&keeps_first).as_bool() == Some(true) {
                return first;
            }
            let second = self.provided(&keeps_first.not(), right, Self::eval);
            let is_test = |term: &Term| term.is_condition() || term.label.sort == Sort::Bool;
            return match op {
                And if is_test(&first) || is_test(&second) => Term::all([first, second]),
                Or if is_test(&first) || is_test(&second) => Term::any([first, second]),
                _ => Term::choice([(keeps_first, first)], second),
            };
        }
        let second = self.eval(right);
        let (first, second) = super::library::compared(first, second, op);
        match op {
            Equal => self.equals(&first, &second),
            NotEqual => self.equals(&first, &second).not(),
            Less => Term::less(&first, &second, false),
            Greater => Term::less(&second, &first, true),
            LessOrEqual => Term::less(&second, &first, true).not(),
            GreaterOrEqual => Term::less(&first, &second, false).not(),
            In => first.is_in(&second),
            _ => Term::arithmetic(op, &first, &second).inheriting(&self.label_of(node)),
        }
    }

    fn equals(&mut self, first: &Term, second: &Term) -> Term {
        match &first.op {
            Op::Field(name)
                if self.language == Language::Go && name == "Error" && second.op == Op::Null =>
            {
                self.as_go_error(first).is_set().not()
            }
            // In Go, a check passes by giving no error.
            Op::Call(callee)
                if self.language == Language::Go
                    && second.op == Op::Null
                    && super::errors::is_parser(&callee.name)
                    && !callee.name.contains("arse")
                    && first.label.entity.is_none() =>
            {
                first.relabel(|label| label.sort = Sort::Bool).truthy()
            }
            _ => first.equals(second),
        }
    }

    fn is_a(&mut self, value: NodeId, class: NodeId) -> Term {
        let value = self.eval(value);
        match self
            .facts
            .last_name(class)
            .map(Name::as_str)
            .filter(|_| self.language == Language::Rust)
        {
            Some("Some") => value.is_set(),
            Some("Ok") => self.has_failed(&value).not(),
            Some("Err") => self.has_failed(&value),
            _ => {
                let class = self.eval(class);
                self.error_if_tested(&value, &class).is_a(&class)
            }
        }
    }

    fn payload(&mut self, node: NodeId, value: NodeId, variant: NodeId, position: u32) -> Term {
        let value = self.eval(value);
        match self.facts.last_name(variant).map_or("", Name::as_str) {
            "Err" => Term::leaf(Op::Caught(self.attempt_for(&value))),
            "Ok" if matches!(value.op, Op::Attempt(_)) => value.parts[0].clone(),
            _ if value.class().is_some()
                && value.parts.iter().all(|part| !matches!(part.op, Op::Named(_))) =>
            {
                value.item(position, self.label_of(node))
            }
            _ if position == 0 => value
                .relabel(|label| *label = Label { name: label.name.take(), ..self.label_of(node) })
                .inheriting(&value.label),
            _ => value.item(position, self.label_of(node)),
        }
    }

    fn item(&mut self, node: NodeId, tuple: NodeId, position: u32) -> Term {
        let whole = self.eval(tuple);
        let source = match self.facts[tuple].kind {
            NodeKind::Local(local) => match self.facts[local].origin {
                Origin::Let(Some(source)) => source,
                _ => tuple,
            },
            _ => tuple,
        };
        match (&self.facts[source].kind, position) {
            _ if self.language != Language::Go => whole.item(position, self.label_of(node)),
            (NodeKind::Index { .. } | NodeKind::Cast { .. }, 0) => whole,
            (NodeKind::Index { .. }, _) => whole.is_set(),
            (NodeKind::Cast { ty, .. }, _) => whole.is_a(&self.class_named(ty)),
            (_, 0) if matches!(whole.op, Op::Call(_)) => whole.inheriting(&self.label_of(node)),
            _ => whole.item(position, self.label_of(node)),
        }
    }

    pub(super) fn class_named(&self, ty: &TypeRef) -> Term {
        let decl = self.world.label(&self.program.resolve_type(self.frame(), ty)).entity;
        Term::leaf(Op::Global(ty.last_name().cloned().unwrap_or_default(), decl))
    }

    fn object(&mut self, properties: &[Property]) -> Term {
        let mut parts = Vec::new();
        for property in properties {
            let key = property.key.map(|key| self.eval(key));
            let value = self.eval(property.value);
            parts.push(match key.as_ref().map(|key| &key.op) {
                Some(
                    Op::Text(name) | Op::Symbol(name, _) | Op::Sentinel(name) | Op::Global(name, _),
                ) => Term::named(name.clone(), value),
                _ => value,
            });
        }
        Term::new(
            Op::Record(Class { lineage: Vec::new(), decl: None, is_error: false }.into()),
            parts,
        )
    }
}
