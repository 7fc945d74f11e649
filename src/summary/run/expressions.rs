//! Turns nodes into terms.

use super::flow::Use;
use super::{Flow, MOST_STEPS, Runner};
use crate::ir::{BinaryOp, Language, Name, NodeId, NodeKind, Origin, Property, TypeRef};
use crate::term::{Label, Op, Sort, Term};

impl Runner<'_> {
    pub(super) fn eval(&mut self, node: NodeId) -> Term {
        self.steps += 1;
        if self.path.flow != Flow::Goes || self.steps > MOST_STEPS {
            return Term::leaf(Op::Quoted(self.at(node)));
        }
        let facts = self.frame.facts;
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
                Label {
                    sort: Sort::Collection,
                    source: Some(self.at(node)),
                    ..self.label_of(node)
                },
            ),
            NodeKind::Tuple(items) if items.is_empty() => Term::null(),
            NodeKind::Tuple(items) => {
                let items = self.eval_all(items);
                self.tuple(items, node)
            }
            NodeKind::Object(properties) => {
                let source = Some(self.at(node));
                self.object(properties).relabel(|label| label.source = source)
            }
            NodeKind::Spread(inner) => self.eval(*inner).element(),
            NodeKind::Name(name) => self.named_value(node, name, None),
            NodeKind::Member { object, name } => self.named_value(node, name, Some(*object)),
            NodeKind::Local(local) => self.local(*local),
            NodeKind::This | NodeKind::Super => self.this(),
            NodeKind::Import(import) => Term::global(facts[*import].module.clone()),
            NodeKind::Index { object, index } => {
                let (object, index) = (self.eval(*object), self.eval(*index));
                match index.as_text().filter(|_| !self.world.types_of(&object).is_empty()) {
                    Some(name) if let Some(value) = self.modelled_field(&object, name, node) => {
                        value
                    }
                    _ => self.current(object.index(&index, self.label_of(node))),
                }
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
            // What is turned into bytes is followed as what it was.
            NodeKind::Is { value, class } if self.program.text(self.at(*class)) == "[]byte" => {
                self.eval(*value);
                Term::bool(true)
            }
            NodeKind::Is { value, class } => self.is_a(*value, *class),
            NodeKind::Cast { value, .. } => self.eval(*value).inheriting(&self.label_of(node)),
            NodeKind::Propagate(operand) => self.run_propagate(node, *operand),
            NodeKind::Each { item, over, filter, value } => {
                self.comprehension(node, *item, *over, *filter, *value)
            }
            NodeKind::Function(closure) => Term::leaf(Op::Closure(self.frame.file.decl(*closure))),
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
            NodeKind::Break | NodeKind::Continue => {
                self.leave_iteration(matches!(statement, NodeKind::Break))
            }
            NodeKind::Defer(call) => self.run_defer(node, *call),
            _ => {}
        }
    }

    pub(super) fn eval_all(&mut self, nodes: &[NodeId]) -> Vec<Term> {
        nodes.iter().map(|&node| self.eval(node)).collect()
    }

    /// A node whose value is only tested.
    pub(super) fn condition(&mut self, node: NodeId) -> Term {
        match self.frame.facts[node].kind {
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
                            self.frame.language,
                            Language::Go | Language::Java | Language::Rust
                        ) =>
                {
                    value.relabel(|label| label.sort = Sort::Bool).truthy()
                }
                value => value.truthy(),
            },
        }
    }

    /// Evaluates the right side of a short-circuit, whose calls happen only where `condition`
    /// holds.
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
            if self.path.settled(&keeps_first).as_bool() == Some(true) {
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
        let (first, second) = super::standard::values::compared(first, second, op);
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
                if self.frame.language == Language::Go
                    && name == "Error"
                    && second.op == Op::Null =>
            {
                self.as_go_error(first).is_set().not()
            }
            // In Go, a check passes by giving no error.
            Op::Call(callee)
                if self.frame.language == Language::Go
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
            .frame
            .facts
            .last_name(class)
            .map(Name::as_str)
            .filter(|_| self.frame.language == Language::Rust)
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
        match self.frame.facts.last_name(variant).map_or("", Name::as_str) {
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
        let source = match self.frame.facts[tuple].kind {
            NodeKind::Local(local) => match self.frame.facts[local].origin {
                Origin::Let(Some(source)) => source,
                _ => tuple,
            },
            _ => tuple,
        };
        match (&self.frame.facts[source].kind, position) {
            _ if self.frame.language != Language::Go => whole.item(position, self.label_of(node)),
            (NodeKind::Index { .. } | NodeKind::Cast { .. }, 0) => whole,
            (NodeKind::Call(_), _)
                if matches!(whole.root().op, Op::Request(_))
                    && !matches!(whole.op, Op::Call(_)) =>
            {
                if position == 0 {
                    whole
                } else {
                    whole.is_set()
                }
            }
            (NodeKind::Index { .. }, _) => whole.is_set(),
            (NodeKind::Cast { ty, .. }, _) => whole.is_a(&self.class_named(ty)),
            (_, 0) if matches!(whole.op, Op::Call(_)) => whole.inheriting(&self.label_of(node)),
            (_, 0) => {
                let formula = Label { formula: whole.label.formula, ..Label::default() };
                whole.item(0, self.label_of(node)).inheriting(&formula)
            }
            _ => whole.item(position, self.label_of(node)),
        }
    }

    pub(super) fn class_named(&self, ty: &TypeRef) -> Term {
        let Label { entity, outside, .. } =
            self.world.label(&self.program.resolve_type(self.frame.body, ty));
        let name = ty.last_name().cloned().unwrap_or_default();
        Term::labelled(Op::Global(name, entity), Vec::new(), Label { outside, ..Label::default() })
    }

    fn object(&mut self, properties: &[Property]) -> Term {
        let mut parts = Vec::new();
        for property in properties {
            let key = property.key.map(|key| self.eval(key));
            let value = self.eval(property.value);
            parts.push(match key.as_ref().map(|key| &key.op) {
                _ if let Some(entry) =
                    key.as_ref().and_then(|it| Term::entry(it, value.clone())) =>
                {
                    entry
                }
                // A column of a class: `{ Order.status: PAID }`.
                Some(Op::Field(name))
                    if key.as_ref().is_some_and(|it| it.parts[0].label.sort == Sort::Class) =>
                {
                    Term::named(name.clone(), value)
                }
                _ => value,
            });
        }
        Term::object(parts)
    }
}
