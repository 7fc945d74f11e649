//! Turns nodes into terms: locals become what they hold and constants their values.

use super::flow::Use;
use super::{Flow, MOST_STEPS, Runner, Slot};
use crate::ir::{
    BinaryOp, DeclKind, Language, LocalId, Name, NodeId, NodeKind, Origin, Property, TypeRef,
};
use crate::link::{DeclRef, Meaning};
use crate::mine::term::{Class, Label, Op, Sort, Term};
use crate::mine::vocabulary::{is_error_name, is_upper_case};
use crate::mine::world::is_go_error;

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
            NodeKind::Function(closure) => Term::leaf(Op::Closure(self.file.decl(*closure))),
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
            _ => self.eval(node).truthy(),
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

    pub(super) fn this(&self) -> Term {
        let mut function = self.function;
        while let (None, Some(parent)) =
            (self.program.class_of(function), self.program[function].parent)
        {
            function = self.file.decl(parent);
        }
        Term::labelled(
            Op::This,
            Vec::new(),
            Label {
                entity: self.program.class_of(function),
                sort: Sort::Object,
                ..Label::default()
            },
        )
    }

    fn named_value(&mut self, node: NodeId, name: &Name, object: Option<NodeId>) -> Term {
        let decl = match self.program.meaning(self.at(node)) {
            Meaning::External(path) => {
                return super::library::outside_value(path, self.label_of(node));
            }
            Meaning::Module(_) => return Term::global(name.clone()),
            Meaning::Decl(decl) => Some(*decl),
            Meaning::Unknown => None,
        };
        if let Some(value) = decl.and_then(|decl| self.declared_value(decl, node)) {
            return value;
        }
        let owner = match (object, decl) {
            (Some(object), _) => self.eval(object),
            (None, Some(_)) => self.this(),
            (None, None) => return Term::global(name.clone()),
        };
        match decl.filter(|decl| self.program[*decl].kind.is_callable()) {
            Some(getter) if self.program[getter].flags.is_property => {
                self.read_property(node, getter, owner)
            }
            Some(method) => Term::new(Op::Global(name.clone(), Some(method)), vec![owner]),
            None => self.read_field(&owner, name, self.label_of(node)),
        }
    }

    pub(super) fn read_field(&mut self, owner: &Term, name: &Name, label: Label) -> Term {
        match (&owner.op, name.as_str()) {
            (Op::Attempt(attempt), "success") => Term::leaf(Op::Failed(*attempt)).not(),
            (Op::Attempt(attempt), "error") => Term::leaf(Op::Caught(*attempt)),
            (Op::Attempt(_), "data") => owner.parts[0].clone(),
            _ => self.current(owner.field(name, label)),
        }
    }

    /// A field's value after this function's own writes to it.
    fn current(&self, field: Term) -> Term {
        let is_this =
            |(slot, _): &&(Slot, Term)| matches!(slot, Slot::Field(written) if *written == field);
        self.slots
            .iter()
            .find(is_this)
            .map_or(field.clone(), |(_, value)| value.clone().inheriting(&field.label))
    }

    /// The value of a name that needs no object: a constant, enum member, class or function.
    fn declared_value(&self, decl: DeclRef, node: NodeId) -> Option<Term> {
        let found = &self.program[decl];
        let global = || {
            Term::labelled(
                Op::Global(found.name.clone(), Some(decl)),
                Vec::new(),
                self.label_of(node),
            )
        };
        let is_shared = found.flags.is_static || found.body.is_some() && is_upper_case(&found.name);
        match found.kind {
            DeclKind::Variant => Some(self.symbol(decl, self.program.class_of(decl))),
            DeclKind::Field if self.is_enum_member(decl) => {
                Some(self.symbol(decl, self.program.class_of(decl)))
            }
            DeclKind::Field if !is_shared => None,
            DeclKind::Field | DeclKind::Variable => {
                Some(self.constant(decl).unwrap_or_else(global))
            }
            DeclKind::Method | DeclKind::Constructor if !found.flags.is_static => None,
            _ => Some(global()),
        }
    }

    fn symbol(&self, member: DeclRef, owner: Option<DeclRef>) -> Term {
        Term::labelled(
            Op::Symbol(self.program[member].name.clone(), owner),
            Vec::new(),
            Label { entity: owner, ..Label::default() },
        )
    }

    fn is_enum_member(&self, field: DeclRef) -> bool {
        let is_enum = |base: &TypeRef| {
            base.last_name().is_some_and(|name| name.ends_with("Enum") || name.ends_with("Choices"))
        };
        self.program[field].body.is_some()
            && self
                .program
                .class_of(field)
                .is_some_and(|class| self.program[class].bases.iter().any(is_enum))
    }

    fn constant(&self, decl: DeclRef) -> Option<Term> {
        let found = &self.program[decl];
        let own_type = found
            .ty
            .as_ref()
            .and_then(|ty| self.world.label(&self.program.resolve_type(decl, ty)).entity);
        if self.language == Language::Go && found.flags.is_constant && own_type.is_some() {
            return Some(self.symbol(decl, own_type));
        }
        let is_fixed = !self.world.writers.contains_key(&decl)
            && (found.flags.is_constant
                || matches!(self.language, Language::Python | Language::Go));
        let value =
            self.world.summary_below(decl, self.level).filter(|_| is_fixed)?.value.as_ref()?;
        if value.is_error() || self.language == Language::Go && is_error_name(&found.name) {
            return Some(Term::new(Op::Sentinel(found.name.clone()), vec![value.clone()]));
        }
        // A named value of a struct type is how Go spells a closed enum.
        let wraps_a_constant = matches!(value.parts.as_slice(), [only] if only.is_constant() || only.parts.first().is_some_and(Term::is_constant));
        if let Some(class) = value.class().filter(|class| {
            self.language == Language::Go && class.decl.is_some() && wraps_a_constant
        }) {
            return Some(self.symbol(decl, class.decl));
        }
        let is_table = !value.parts.is_empty()
            && (matches!(value.op, Op::List | Op::Tuple)
                || value.class().is_some_and(|class| class.decl.is_none()));
        let is_named_constant =
            is_upper_case(&found.name) || found.flags.is_constant || self.language == Language::Go;
        (is_named_constant && (value.is_constant() && value.op != Op::Null || is_table)
            || matches!(value.op, Op::Closure(_) | Op::Global(_, Some(_))))
        .then(|| value.relabel(|label| label.name = Some(found.name.clone())))
    }

    pub(super) fn known(&self, local: LocalId) -> Option<Term> {
        self.slot(&Slot::Local(local)).or_else(|| self.fixed.get(&local)).cloned()
    }

    fn local(&mut self, local: LocalId) -> Term {
        if let Some(value) = self.known(local) {
            return value;
        }
        let found = &self.facts[local];
        let value = match found.origin {
            Origin::Alias(projection) => {
                let value = self.eval(projection);
                return self.labelled_as(local, value);
            }
            Origin::Param(index) => {
                Term::leaf(Op::Param { function: self.file.decl(found.owner), index })
            }
            // A local of the function around this closure: its calls are not ours.
            Origin::Let(Some(value))
                if !found.is_reassigned && self.facts.call(value).is_none() =>
            {
                self.fixed.insert(local, self.varying(local, None, Vec::new()));
                self.eval(value)
            }
            _ => self.varying(local, None, Vec::new()),
        };
        let value = self.labelled_as(local, value);
        self.fixed.insert(local, value.clone());
        value
    }

    pub(super) fn bind(&mut self, local: LocalId, value: Term) {
        let value = if self.is_error_local(local) {
            self.as_go_error(&value)
        } else {
            self.labelled_as(local, value)
        };
        if self.facts[local].is_reassigned || self.slot(&Slot::Local(local)).is_some() {
            self.set_slot(Slot::Local(local), value);
        } else {
            self.fixed.insert(local, value);
        }
    }

    pub(super) fn is_error_local(&self, local: LocalId) -> bool {
        let name = &self.facts[local].name;
        self.language == Language::Go
            && (name == "err"
                || name.ends_with("Err")
                || is_go_error(self.program.type_of_local(self.file, local)))
    }

    /// The value with the local's name and type, unless it is plainer as it stands.
    pub(super) fn labelled_as(&self, local: LocalId, value: Term) -> Term {
        let mut label = self.world.label(self.program.type_of_local(self.file, local));
        let name = &self.facts[local].name;
        label.name = (!name.is_empty()).then(|| name.clone());
        if matches!(value.op, Op::Element | Op::Param { .. }) && label.name.is_some() {
            return value.relabel(|own| own.name = label.name.clone()).inheriting(&label);
        }
        if matches!(value.op, Op::Call(_) | Op::Choice | Op::Attempt(_)) && name.len() > 2 {
            return value
                .relabel(|own| {
                    own.name = label.name.clone();
                    own.entity = label.entity.or(own.entity);
                })
                .inheriting(&label);
        }
        value.inheriting(&label)
    }

    pub(super) fn varying(
        &self,
        local: LocalId,
        changed_at: Option<NodeId>,
        parts: Vec<Term>,
    ) -> Term {
        // Each change makes a value that equals no other.
        let serial = changed_at
            .map_or(self.steps, |node| node.0)
            .wrapping_mul(31)
            .wrapping_add(local.0 << 12)
            ^ self.function.decl.0 << 22;
        self.labelled_as(local, Term::new(Op::Varying(self.at(NodeId(serial))), parts))
    }

    fn run_let(&mut self, local: LocalId, value: Option<NodeId>) {
        let value = match value {
            Some(node) => {
                let value = self.eval(node);
                self.as_formula(value, node)
            }
            None => self.zero_value(local),
        };
        self.bind(local, value);
    }

    fn zero_value(&self, local: LocalId) -> Term {
        let label = self.world.label(self.program.type_of_local(self.file, local));
        match label.sort {
            _ if !self.facts[local].is_reassigned => self.varying(local, None, Vec::new()),
            _ if self.language != Language::Go => Term::null(),
            Sort::Text => Term::text(""),
            Sort::Number => Term::number(0.0),
            Sort::Bool => Term::bool(false),
            Sort::Collection => Term::labelled(Op::List, Vec::new(), label),
            _ if self.is_error_local(local) || label.sort == Sort::Object => Term::null(),
            _ => self.varying(local, None, Vec::new()),
        }
    }
}
