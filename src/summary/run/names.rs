//! What names stand for: locals become what they hold, and constants their values.

use super::{Runner, Slot};
use crate::ir::{DeclKind, Language, LocalId, Name, NodeId, NodeKind, Origin, TypeRef};
use crate::library::{Nature, Part};
use crate::link::{DeclRef, Meaning, Type};
use crate::summary::vocabulary::{is_error_name, is_plumbing_name, is_upper_case};
use crate::summary::world::is_go_error;
use crate::term::{Label, Op, Sort, Term};

impl Runner<'_> {
    pub(super) fn this(&self) -> Term {
        if let Some(this) = &self.frame.this {
            return this.clone();
        }
        let mut function = self.frame.function;
        while let (None, Some(parent)) =
            (self.program.class_of(function), self.program[function].parent)
        {
            function = self.frame.file.decl(parent);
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

    pub(super) fn named_value(
        &mut self,
        node: NodeId,
        name: &Name,
        object: Option<NodeId>,
    ) -> Term {
        let decl = match self.program.meaning(self.at(node)) {
            Meaning::External(path) => return self.outside_value(node, path, name, object),
            Meaning::Module(_) => return Term::global(name.clone()),
            // A field that was seen to hold a closure may hold nothing, or another.
            Meaning::Decl(decl)
                if self.program[*decl].kind == DeclKind::Closure && object.is_some() =>
            {
                None
            }
            Meaning::Decl(decl) => Some(*decl),
            Meaning::Unknown => None,
        };
        let is_on_this =
            object.is_some_and(|it| matches!(self.frame.facts[it].kind, crate::ir::NodeKind::This));
        // What `self.limit` is depends on the class of the object.
        let is_overridable = is_on_this && self.frame.this.is_some() && self.is_script();
        if let Some(value) =
            decl.filter(|_| !is_overridable).and_then(|decl| self.declared_value(decl, node))
        {
            return value;
        }
        let owner = match (object, decl) {
            (Some(object), _) => self.eval(object),
            (None, Some(_)) => self.this(),
            (None, None) => return Term::global(name.clone()),
        };
        let is_given = |node: NodeId| {
            matches!(self.frame.facts[node].kind, crate::ir::NodeKind::Local(it) if matches!(
                self.frame.facts[it].origin,
                Origin::Param(_)
            ))
        };
        let is_empty_object =
            owner.class().is_some_and(|it| it.lineage.is_empty()) && owner.parts.is_empty();
        // What a framework has found is only known by the class that the run gave it.
        let property = || {
            let class = owner.label.entity.filter(|it| self.world.is_stored(*it))?;
            let member = self.world.member(class, name, None)?;
            (self.program[member].flags.is_property && owner.label.sort == Sort::Object)
                .then_some(member)
        };
        let decl = decl.or_else(property);
        match decl.filter(|decl| self.program[*decl].kind.is_callable() && !is_overridable) {
            None if is_empty_object
                && object.is_some_and(is_given)
                && self
                    .values
                    .slots
                    .iter()
                    .all(|(slot, _)| !matches!(slot, Slot::Field(it) if it.parts[0] == owner)) =>
            {
                Term::null()
            }
            Some(getter) if self.program[getter].flags.is_property => {
                self.read_property(node, getter, owner)
            }
            Some(method) => Term::new(Op::Global(name.clone(), Some(method)), vec![owner]),
            None => self.read_field(&owner, name, self.label_of(node), node),
        }
    }

    fn outside_value(
        &mut self,
        node: NodeId,
        path: &Name,
        name: &Name,
        object: Option<NodeId>,
    ) -> Term {
        let label = self.label_of(node);
        if let Some(value) = self.modelled_variable(path, name, node) {
            return value;
        }
        match object.map(|object| self.eval(object)) {
            Some(owner) if !matches!(owner.op, Op::Global(..)) && !owner.is_constant() => {
                self.read_field(&owner, name, label, node)
            }
            Some(owner) if let Some(value) = self.modelled_field(&owner, name, node) => value,
            _ => self.outside_name(path, label),
        }
    }

    /// What is at an outside path: a stub's declaration, a modelled class, a constant or just a
    /// name.
    pub(super) fn outside_name(&mut self, path: &str, label: Label) -> Term {
        if let Some(stub) = self.world.stub_at(self.frame.language, path) {
            let is_variable = self.program[stub].kind == DeclKind::Variable;
            let value = is_variable.then(|| self.initial_value(stub)).flatten();
            return value.unwrap_or_else(|| self.class_value(stub));
        }
        let outside = self.world.library.type_at(self.frame.language, path).or(label.outside);
        let value =
            super::standard::values::outside_value(&path.into(), Label { outside, ..label });
        match value.op {
            Op::Number(_) => value,
            _ if outside.is_some() => value.relabel(|label| label.outside = outside),
            _ => value,
        }
    }

    pub(super) fn read_field(
        &mut self,
        owner: &Term,
        name: &Name,
        label: Label,
        node: NodeId,
    ) -> Term {
        match (&owner.op, name.as_str()) {
            (Op::Attempt(attempt), "success") => return Term::leaf(Op::Failed(*attempt)).not(),
            (Op::Attempt(attempt), "error") => return Term::leaf(Op::Caught(*attempt)),
            (Op::Attempt(_), "data" | "value") if self.is_script() => {
                return owner.parts[0].clone();
            }
            _ => {}
        }
        let field = Term::labelled(Op::Field(name.clone()), vec![owner.clone()], label.clone());
        if let Some(written) = self.values.slot(&Slot::Field(field.clone())) {
            return written.clone().inheriting(&label);
        }
        let known = self
            .field_of_known(owner, name, node)
            .or_else(|| self.modelled_field(owner, name, node))
            .or_else(|| self.unset_field(owner, name, &label, node));
        match known {
            Some(value) => value.inheriting(&label),
            // Every class that is given a store is given the same one.
            None if owner.op == Op::This
                && let Some(store) = label.entity.filter(|it| self.world.is_store(*it)) =>
            {
                owner.field(name, label).standing_for(store)
            }
            None => self.current(owner.field(name, label)),
        }
    }

    /// A field's value after this function's own writes to it.
    pub(super) fn current(&self, field: Term) -> Term {
        let is_this =
            |(slot, _): &&(Slot, Term)| matches!(slot, Slot::Field(written) if *written == field);
        self.values
            .slots
            .iter()
            .find(is_this)
            .map_or(field.clone(), |(_, value)| value.clone().inheriting(&field.label))
    }

    /// The value of a name that needs no object: a constant, enum member, class or function.
    fn declared_value(&mut self, decl: DeclRef, node: NodeId) -> Option<Term> {
        let found = &self.program[decl];
        let name = self.frame.facts.last_name(node).filter(|_| found.name == "default");
        let mut label = self.label_of(node);
        if found.kind.is_type() || found.kind.is_callable() {
            label.sort = Sort::Class;
        }
        let held =
            self.world.summary_below(decl, self.level).filter(|_| found.kind == DeclKind::Variable);
        label.outside = label.outside.or_else(|| held?.value.as_ref()?.label.outside);
        let global = Term::labelled(
            Op::Global(name.unwrap_or(&found.name).clone(), Some(decl)),
            Vec::new(),
            label,
        );
        let is_shared = found.flags.is_static
            || found.body.is_some()
                && (is_upper_case(&found.name)
                    || self
                        .world
                        .summary_below(decl, self.level)
                        .and_then(|it| it.value.as_ref())
                        .is_some_and(Term::is_error));
        match found.kind {
            DeclKind::Variant => Some(self.symbol(decl, self.program.class_of(decl))),
            DeclKind::Field if self.is_enum_member(decl) => {
                Some(self.symbol(decl, self.program.class_of(decl)))
            }
            // Each object has its own copy of a read-only text, but they are all the same.
            DeclKind::Field if !is_shared => found
                .flags
                .is_constant
                .then(|| self.constant(decl))?
                .filter(|it| it.as_text().is_some()),
            DeclKind::Field | DeclKind::Variable => Some(self.constant(decl).unwrap_or(global)),
            DeclKind::Method | DeclKind::Constructor if !found.flags.is_static => None,
            _ => Some(global),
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

    /// A Java map that starts empty, with what its class's `static` block puts in it.
    fn filled_at_start(&self, map: DeclRef, start: &Term) -> Option<Term> {
        let is_map = matches!(&start.op, Op::Call(made) if made.name.ends_with("Map"));
        (is_map && self.frame.language == Language::Java).then_some(())?;
        let (file, facts) = (map.file, &self.program[map.file].facts);
        let mut pairs = Vec::new();
        for node in facts.node_ids() {
            let Some(call) = facts.call(node) else { continue };
            if let NodeKind::Member { object, name } = &facts[call.callee].kind
                && name == "put"
                && *self.program.meaning(file.node(*object)) == crate::link::Meaning::Decl(map)
            {
                (!facts[facts[node].owner].kind.is_callable()).then_some(())?;
                let is_plain = |it: NodeId| facts.call(it).is_none();
                let args = call.positional().filter(|it| is_plain(*it));
                pairs.push(Vec::from_iter(args.map(|it| self.evaluate_below(file.node(it)))));
            }
        }
        Term::table(pairs.iter().map(Vec::as_slice)).filter(|_| !pairs.is_empty())
    }

    fn evaluate_below(&self, node: crate::link::NodeRef) -> Term {
        let owner = node.file.decl(self.program[node].owner);
        Runner::new(self.world, owner, self.level).eval(node.node)
    }

    fn constant(&mut self, decl: DeclRef) -> Option<Term> {
        if self.program.is_stub(decl.file) {
            return self.initial_value(decl);
        }
        let found = &self.program[decl];
        let own_type = found
            .ty
            .as_ref()
            .and_then(|ty| self.world.label(&self.program.resolve_type(decl, ty)).entity);
        if self.frame.language == Language::Go && found.flags.is_constant && own_type.is_some() {
            return Some(self.symbol(decl, own_type));
        }
        let is_fixed = !self.world.assigned.contains(&decl)
            && (found.flags.is_constant
                || matches!(self.frame.language, Language::Python | Language::Go));
        let value =
            self.world.summary_below(decl, self.level).filter(|_| is_fixed)?.value.as_ref()?;
        if let Some(table) = self.filled_at_start(decl, value) {
            return Some(table);
        }
        if value.is_schema() || matches!(value.op, Op::Request(_) | Op::Response) {
            return Some(value.clone());
        }
        let is_named_error = is_error_name(&found.name) && value.as_text().is_none();
        if value.is_error() || self.frame.language == Language::Go && is_named_error {
            return Some(Term::new(Op::Sentinel(found.name.clone()), vec![value.clone()]));
        }
        // A named value of a struct type is how Go spells a closed enum.
        let wraps_a_constant = matches!(
            value.parts.as_slice(),
            [only]
                if only.is_constant()
                    || only.parts.first().is_some_and(Term::is_constant)
        );
        if let Some(class) = value.class().filter(|class| {
            self.frame.language == Language::Go && class.decl.is_some() && wraps_a_constant
        }) {
            return Some(self.symbol(decl, class.decl));
        }
        let is_table = !value.parts.is_empty()
            && (matches!(value.op, Op::List | Op::Tuple)
                || value.class().is_some_and(|class| class.decl.is_none()));
        let is_named_constant = is_upper_case(&found.name)
            || found.flags.is_constant
            || self.frame.language == Language::Go
            || value.keyed_entries().is_some();
        (is_named_constant && (value.is_constant() && value.op != Op::Null || is_table)
            || matches!(value.op, Op::Closure(_) | Op::Global(_, Some(_))))
        .then(|| value.relabel(|label| label.name = Some(found.name.clone())))
    }

    pub(super) fn known(&self, local: LocalId) -> Option<Term> {
        self.values
            .slot(&Slot::Local(self.frame.file, local))
            .or_else(|| self.values.fixed.get(&(self.frame.file, local)))
            .cloned()
    }

    pub(super) fn local(&mut self, local: LocalId) -> Term {
        if let Some(value) = self.known(local) {
            return value;
        }
        let found = &self.frame.facts[local];
        let value = match found.origin {
            Origin::Alias(projection) => {
                let value = self.eval(projection);
                return self.labelled_as(local, value);
            }
            Origin::Param(index) => {
                let label = self.world.label(self.program.type_of_local(self.frame.file, local));
                let typed = Term::null().relabel(|own| *own = label);
                Term::leaf(match self.world.nature_of(&typed) {
                    Some(Nature::Request) => Op::Request(Part::Request),
                    Some(Nature::Reply) => Op::Request(Part::Reply),
                    _ => Op::Param { function: self.frame.file.decl(found.owner), index },
                })
            }
            // A local of the function around this closure: its calls are not ours.
            Origin::Let(Some(value))
                if !found.is_reassigned && self.frame.facts.call(value).is_none() =>
            {
                self.values
                    .fixed
                    .insert((self.frame.file, local), self.varying(local, None, Vec::new()));
                self.eval(value)
            }
            _ => self.varying(local, None, Vec::new()),
        };
        let value = self.labelled_as(local, value);
        self.values.fixed.insert((self.frame.file, local), value.clone());
        value
    }

    pub(super) fn bind(&mut self, local: LocalId, value: Term) {
        let value = if self.is_error_local(local) {
            self.as_go_error(&value)
        } else {
            self.labelled_as(local, value)
        };
        if self.frame.facts[local].is_reassigned
            || self.values.slot(&Slot::Local(self.frame.file, local)).is_some()
        {
            self.values.set(Slot::Local(self.frame.file, local), value);
        } else {
            self.values.fixed.insert((self.frame.file, local), value);
        }
    }

    pub(super) fn is_error_local(&self, local: LocalId) -> bool {
        let name = &self.frame.facts[local].name;
        self.frame.language == Language::Go
            && (name == "err"
                || match self.program.type_of_local(self.frame.file, local) {
                    ty @ Type::Project(..) => is_go_error(ty),
                    // A library's second result may have been taken for something else.
                    ty => {
                        is_go_error(ty)
                            || self.frame.facts.error_locals.binary_search(&local).is_ok()
                    }
                })
    }

    /// The value with the local's name and type, unless it is plainer as it stands.
    pub(super) fn labelled_as(&self, local: LocalId, value: Term) -> Term {
        let mut label = self.world.label(self.program.type_of_local(self.frame.file, local));
        let name = &self.frame.facts[local].name;
        // Python may bind `self` anew, and the type says more than that name.
        label.name = (!name.is_empty() && name != "self").then(|| self.telling_name(local));
        if self.frame.is_stub() {
            return value;
        }
        // A parameter's written type may know more of the request than its framework does.
        if matches!(value.op, Op::Request(_) | Op::Next) {
            return value.relabel(|own| {
                (own.outside, own.entity) =
                    (own.outside.or(label.outside), label.entity.or(own.entity))
            });
        }
        // What a request gave keeps its name, whatever a helper calls it.
        let is_given = matches!(value.op, Op::Param { function, .. } if function != self.frame.body)
            && value.label.name.as_ref().is_some_and(|it| it.len() > 2);
        if matches!(value.op, Op::Element | Op::Param { .. }) && label.name.is_some() && !is_given {
            return value.relabel(|own| own.name = label.name.clone()).inheriting(&label);
        }
        if matches!(value.op, Op::Call(_) | Op::Choice | Op::Attempt(_)) && name.len() > 2
            || matches!(value.op, Op::Item(_)) && !name.is_empty()
        {
            return value
                .relabel(|own| {
                    own.name = label.name.clone();
                    own.entity = label.entity.or(own.entity);
                })
                .inheriting(&label);
        }
        value.inheriting(&label)
    }

    /// A local's name, or for `cm: CommandMessage` the last word of its outside type.
    fn telling_name(&self, local: LocalId) -> Name {
        let name = &self.frame.facts[local].name;
        let is_initials = name.len() == 2
            && !is_plumbing_name(name)
            && !matches!(name.as_str(), "id" | "ip" | "ok" | "ex");
        match self.program.type_of_local(self.frame.file, local) {
            Type::External(path, _) if is_initials => crate::words::last_word(path).into(),
            _ => name.clone(),
        }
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
            ^ self.frame.function.decl.0 << 22;
        self.labelled_as(local, Term::new(Op::Varying(self.at(NodeId(serial))), parts))
    }

    pub(super) fn run_let(&mut self, local: LocalId, value: Option<NodeId>) {
        let value = match value {
            Some(node) => {
                let value = self.eval(node);
                let wanted = self.program.type_of_local(self.frame.file, local);
                let value = self.converted(value, node, wanted);
                self.as_formula(value, node)
            }
            None => self.zero_value(local),
        };
        self.bind(local, value);
    }

    /// What a field holds that was left out when its object was made.
    fn unset_field(
        &mut self,
        owner: &Term,
        name: &Name,
        label: &Label,
        node: NodeId,
    ) -> Option<Term> {
        let is_default = |it: &Term| matches!(&it.op, Op::Call(callee) if callee.name == "default");
        let is_left_out = owner.class().is_some() && owner.part_named(name).is_none();
        match self.frame.language {
            Language::Rust
                if is_default(owner)
                    || is_left_out && owner.parts.iter().any(|it| it.contains(is_default)) =>
            {
                let path = format!("{}.default", self.world.library.type_name(label.outside?));
                let rows =
                    self.world.library.rows_at(crate::library::Table::Call, Language::Rust, &path);
                self.apply_first(
                    &rows,
                    &super::Call::new(node, name.clone(), Term::null(), Vec::new()),
                )
            }
            // Other objects may have been filled by a decoder.
            Language::Go
                if is_left_out && owner.contains(|it| it.op == Op::Request(Part::Reply)) =>
            {
                Some(match label.sort {
                    Sort::Text => Term::text(""),
                    Sort::Number => Term::number(0.0),
                    Sort::Bool => Term::bool(false),
                    _ => Term::null(),
                })
            }
            _ => None,
        }
    }

    fn zero_value(&self, local: LocalId) -> Term {
        let label = self.world.label(self.program.type_of_local(self.frame.file, local));
        match label.sort {
            _ if !self.frame.facts[local].is_reassigned => self.varying(local, None, Vec::new()),
            _ if self.frame.language != Language::Go => Term::null(),
            Sort::Text => Term::text(""),
            Sort::Number => Term::number(0.0),
            Sort::Bool => Term::bool(false),
            Sort::Collection => Term::labelled(Op::List, Vec::new(), label),
            _ if self.is_error_local(local) || label.sort == Sort::Object => Term::null(),
            _ => self.varying(local, None, Vec::new()),
        }
    }
}
