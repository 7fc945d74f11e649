//! Code that is written once for any entity: a base repository, a schema's own functions, a
//! factory of handlers. Which entity it writes is known only where it is called.

use super::subjects::links;
use crate::ir::{DeclKind, NodeKind};
use crate::link::{DeclRef, Meaning, NodeRef, Type};
use crate::summary::rule::Effect;
use crate::summary::run::{Call, Runner};
use crate::term::{Op, Term};
use crate::words;

impl Runner<'_> {
    /// What stands for the entity in a query on `self.model`, `Model` or a schema's `this`.
    pub(super) fn open_model(&self, query: &Term) -> Option<Term> {
        let is_model = |name: &str| {
            matches!(
                &*words::split(name).join(" "),
                "model" | "model class" | "entity class" | "model type"
            )
        };
        let is_open = |link: &&Term| match &link.op {
            Op::Field(name) => link.parts[0].op == Op::This && is_model(name),
            Op::Param { .. } => link.label.name.as_deref().is_some_and(is_model),
            Op::This => {
                self.program[self.frame.function].flags.is_attached && std::ptr::eq(*link, query)
            }
            _ => false,
        };
        links(query).find(is_open).cloned()
    }

    /// `table = prisma.jar`, a field that is only another name for a client's table.
    pub(super) fn row_kept_in(&self, owner: &Term, field: &str) -> Option<Term> {
        let class = owner.label.entity.filter(|_| owner.op == Op::This && self.is_script())?;
        let member = self.world.member(class, field, None)?;
        let value =
            self.program[member].body.filter(|_| self.program[member].kind == DeclKind::Field)?;
        let NodeKind::Member { name, .. } = &self.program[member.file.node(value)].kind else {
            return None;
        };
        self.world
            .tables
            .named(name)
            .filter(|it| it.is_client_member)
            .map(|_| self.world.row_of(name))
    }

    /// Names the entity of a callee's write, where the call tells what the callee could not.
    pub(in crate::summary::run) fn close_write(
        &mut self,
        effect: &mut Effect,
        call: &Call,
        callee: DeclRef,
    ) {
        let is_many = effect.thing.is_selection();
        let thing = if is_many { &effect.thing.parts[0] } else { &effect.thing };
        let is_known = thing.label.entity.is_some_and(|it| self.world.is_stored(it))
            || matches!(thing.op, Op::Global(_, None)) && self.world.stored_as(thing).is_some();
        if !effect.kind.is_write() || is_known {
            return;
        }
        let row = match thing.op {
            Op::Global(_, Some(holder)) if let Some(row) = self.row_held_by(holder) => Some(row),
            Op::Call(_) if self.program[callee].flags.is_attached => self.stored_row(thing, None),
            _ => self.row_served(call, callee).or_else(|| self.row_in_type_arguments(call)),
        };
        if let Some(row) = row {
            effect.thing = if is_many { row.selection() } else { row };
        }
    }

    /// The entity that the receiver of an inherited or generic method is there for.
    fn row_served(&self, call: &Call, callee: DeclRef) -> Option<Term> {
        let (program, owner) = (self.program, self.program.class_of(callee)?);
        let written =
            self.receiver_node(self.at(call.node)).map(|it| program.type_of(it).present());
        let class = written.and_then(Type::class).or(call.receiver.label.entity)?;
        let stored_in = |ty: &Type| match ty {
            Type::Project(_, args) | Type::External(_, args) => {
                args.iter().filter_map(Type::class).find(|it| self.world.is_stored(*it))
            }
            _ => None,
        };
        let by_type = written.into_iter().chain(program.ancestors(class)).find_map(stored_in);
        let made_with = || match call.receiver.op {
            Op::Global(_, Some(holder)) => {
                self.row_given_to(holder.file.node(program[holder].body?))
            }
            _ => self.row_given_to(
                call.receiver.label.source.filter(|_| call.receiver.class().is_some())?,
            ),
        };
        let is_generic = class != owner || !program[owner].generics.is_empty();
        let declared = || {
            let subclasses = program.lineage(class).take_while(|it| *it != owner);
            subclasses.flat_map(|it| program.members(it)).find_map(|it| self.row_declared_by(*it))
        };
        (by_type.filter(|_| is_generic).map(|it| self.world.row_of_class(it)))
            .or_else(declared)
            .or_else(made_with)
    }

    /// `remove[Jar](db, id)`.
    fn row_in_type_arguments(&self, call: &Call) -> Option<Term> {
        let [only] = &self.frame.facts.call(call.node)?.type_args[..] else { return None };
        let class = self.program.resolve_type(self.frame.function, only).class()?;
        self.world.is_stored(class).then(|| self.world.row_of_class(class))
    }

    /// `model = Jar` in a class, or `super(Jar)` in its constructor.
    fn row_declared_by(&self, member: DeclRef) -> Option<Term> {
        let (decl, facts) = (&self.program[member], &self.program[member.file].facts);
        if decl.kind == DeclKind::Field {
            return self.row_named_by(member.file.node(decl.body?));
        }
        let NodeKind::Block { statements, .. } = &facts[decl.body?].kind else { return None };
        let statements = statements.iter().filter(|_| decl.kind == DeclKind::Constructor);
        statements.into_iter().find_map(|it| match facts[*it].kind {
            NodeKind::Assign { value, .. } => self.row_named_by(member.file.node(value)),
            _ => self.row_given_to(member.file.node(*it)),
        })
    }

    fn row_given_to(&self, call: NodeRef) -> Option<Term> {
        let args = &self.program[call.file].facts.call(call.node)?.args;
        let mut rows = args.iter().filter_map(|arg| self.row_named_by(call.file.node(arg.value)));
        rows.next().filter(|_| rows.next().is_none())
    }

    fn row_named_by(&self, node: NodeRef) -> Option<Term> {
        let is_name =
            matches!(self.program[node].kind, NodeKind::Name(_) | NodeKind::Member { .. });
        match *self.program.meaning(node) {
            _ if !is_name => None,
            Meaning::Decl(class) if self.world.is_stored(class) => {
                Some(self.world.row_of_class(class))
            }
            Meaning::Decl(holder) => self.row_held_by(holder),
            _ => None,
        }
    }
}
