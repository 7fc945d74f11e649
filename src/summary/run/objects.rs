//! Constructs objects of the project's classes, far enough to read an error's status and message.

use super::{Call, Runner};
use crate::ir::{self, CallStyle, DeclKind, Name, NodeKind};
use crate::link::{DeclRef, Program};
use crate::summary::rule::{Effect, EffectKind, Outcome, SetRole};
use crate::summary::vocabulary::is_state_name;
use crate::term::{Label, Op, Sort, Term};

/// The constructors that `super(…)` may run from inside `function`.
pub fn parent_constructors(program: &Program, function: DeclRef) -> Vec<DeclRef> {
    let Some(class) =
        program.class_of(function).filter(|_| program[function].kind == DeclKind::Constructor)
    else {
        return Vec::new();
    };
    let members =
        program.lineage(class).skip(1).flat_map(|class| program.members(class).iter().copied());
    members.filter(|member| program[*member].kind == DeclKind::Constructor).collect()
}

fn role_at_birth(field: &str, value: &Term) -> Option<SetRole> {
    if is_state_name(field) && super::writes::is_fixed_state(value) {
        return Some(SetRole::InitialState);
    }
    value.label.formula.map(|_| SetRole::Formula)
}

impl Runner<'_> {
    pub(super) fn construct(&mut self, call: &Call, decl: DeclRef, style: CallStyle) -> Term {
        let is_conversion = style == CallStyle::Plain && self.frame.language == ir::Language::Go
            || self.program[decl].kind == DeclKind::Alias;
        if let (true, Some(value)) = (is_conversion && style != CallStyle::Literal, call.arg(0)) {
            return value.clone();
        }
        let class = self.world.class(decl);
        // Calling an enum looks a member up.
        if let ([value], true) = (
            &call.args[..],
            self.is_script() && class.lineage.iter().skip(1).any(|it| it.ends_with("Enum")),
        ) {
            let label = Label { entity: Some(decl), ..Label::default() };
            return Term::labelled(
                call.as_term(None).op.clone(),
                vec![Term::null(), value.clone()],
                label,
            );
        }
        let constructor =
            self.program.constructor(decl, call.args.len()).filter(|_| style != CallStyle::Literal);
        let summary =
            constructor.and_then(|constructor| self.world.summary_below(constructor, self.level));
        let label = Label {
            entity: Some(
                self.program
                    .class_of(decl)
                    .filter(|_| self.program[decl].kind == DeclKind::Variant)
                    .unwrap_or(decl),
            ),
            sort: Sort::Object,
            ..Label::default()
        };
        let mut parts = self.placed_in_fields(call, decl, style);
        if let Some((constructor, summary)) = constructor.zip(summary) {
            let made = Term::labelled(
                Op::Record(self.world.class(decl).into()),
                Vec::new(),
                label.clone(),
            );
            let call = Call::new(call.node, call.name.clone(), made, call.args.clone());
            let mut bind = self.binder(&call, constructor, summary);
            if !summary.fields.is_empty() {
                parts = summary.fields.iter().map(&mut bind).collect();
            }
            if !class.is_error {
                self.lift(&call, constructor, summary);
            }
        }
        if self.world.extends_stub(decl) {
            parts = self.given_to_stub(call, decl).into_iter().chain(parts).collect();
        }
        for field in self.preset_fields(decl) {
            let value = self.initial_value(field);
            parts.extend(value.map(|value| Term::named(self.program[field].name.clone(), value)));
        }
        if let Some(&base) = class.outside.first() {
            let given = if constructor.is_some() { Vec::new() } else { call.args.clone() };
            let call = Call { args: given, ..call.clone() };
            if class.is_error {
                let (given, usual) = (
                    self.error_fields(base, &call, None, true),
                    self.error_fields(base, &call, None, false),
                );
                parts = [given, parts, usual].concat();
            } else if let Some(response) = self.as_response(base, &call, &parts) {
                return response;
            }
        }
        let record = Term::labelled(Op::Record(class.into()), parts, label);

        self.note_construction(&record, call);
        record
    }

    /// A named tuple, or a Go literal without keys, fills the fields in their order.
    fn placed_in_fields(&self, call: &Call, class: DeclRef, style: CallStyle) -> Vec<Term> {
        let fields = self.program.members(class).iter().map(|it| &self.program[*it]);
        let fields: Vec<_> = fields.filter(|it| it.kind == DeclKind::Field).collect();
        let is_placed = style == CallStyle::Literal
            && self.frame.language == ir::Language::Go
            && crate::term::positional(&call.args).count() == fields.len();
        let named = fields
            .iter()
            .zip(&call.args)
            .map(|(field, arg)| Term::named(field.name.clone(), arg.clone()));
        let is_tuple = self.program[class]
            .bases
            .iter()
            .any(|it| it.last_name().is_some_and(|name| name == "NamedTuple"));
        let in_order = |(at, field): (usize, &&ir::Decl)| {
            let value = call.named(&field.name).or(call.arg(at))?;
            Some(Term::named(field.name.clone(), value.clone()))
        };
        match () {
            _ if is_tuple => fields.iter().enumerate().map_while(in_order).collect(),
            _ if is_placed => named.collect(),
            _ => call.args.clone(),
        }
    }

    /// What a stub does next is put down to the project's attribute that it has just read.
    fn show_at_setting(&mut self, field: DeclRef) {
        let site = crate::summary::rule::Site { file: field.file, line: self.program[field].line };
        let frames = [&mut self.frame].into_iter().chain(self.callers.iter_mut().rev());
        for frame in frames.take_while(|it| it.is_stub() && !self.program.is_stub(field.file)) {
            frame.shown_at = Some(site);
        }
    }

    /// The fields whose first value matters: an error's (`status = 404`), and an entity's state.
    fn preset_fields(&self, class: DeclRef) -> Vec<DeclRef> {
        let program = self.program;
        let is_error = self.world.class(class).is_error;
        let members =
            program.lineage(class).flat_map(|class| program.members(class).iter().copied());
        members
            .filter(|it| program[*it].kind == DeclKind::Field && program[*it].body.is_some())
            .filter(|field| is_error || is_state_name(&program[*field].name))
            .collect()
    }

    /// A call's arguments, under the names that the constructor of a stub's class has for them.
    fn given_to_stub(&self, call: &Call, class: DeclRef) -> Vec<Term> {
        let mut stubs =
            self.world.lineage(class).into_iter().filter(|it| self.program.is_stub(it.file));
        let constructor = stubs.find_map(|stub| self.program.constructor(stub, call.args.len()));
        let names = constructor.into_iter().flat_map(|it| {
            let params = self.program[it].params.iter().filter(|param| !param.is_rest);
            params.map(move |param| self.program[it.file].facts[param.local].name.clone())
        });
        let placed = crate::term::positional(&call.args)
            .take_while(|it| !matches!(it.op, Op::Rest | Op::Element));
        let named = call.args.iter().filter(|arg| matches!(arg.op, Op::Named(_))).cloned();
        names
            .zip(placed)
            .map(|(name, value)| Term::named(name, value.clone()))
            .chain(named)
            .collect()
    }

    /// An object of the project's subclass of a library's response is that response.
    fn as_response(
        &mut self,
        base: crate::library::TypeId,
        call: &Call,
        parts: &[Term],
    ) -> Option<Term> {
        let inherited = parts.iter().find(|part| part.op == Op::Response).cloned();
        let made = inherited
            .or_else(|| self.construct_outside(base, call))
            .filter(|it| it.op == Op::Response)?;
        let class = self.program.meaning(self.at(call.node));
        let crate::link::Meaning::Decl(class) = class else { return Some(made) };
        let fields = self.program.lineage(*class).flat_map(|it| self.program.members(it)).copied();
        let fields: Vec<DeclRef> =
            fields.filter(|it| self.program[*it].kind == DeclKind::Field).collect();
        let own = fields
            .into_iter()
            .find_map(|it| self.initial_value(it).filter(|it| it.as_status().is_some()));
        Some(
            own.map_or(made.clone(), |status| self.built(status, made.parts[1].clone(), call.node)),
        )
    }

    /// A field or method of an object whose exact class is known, and which was not written here.
    pub(super) fn field_of_known(
        &mut self,
        owner: &Term,
        name: &Name,
        node: ir::NodeId,
    ) -> Option<Term> {
        let class =
            self.world.exact_class(owner).or(owner.label.entity.filter(|_| self.is_view(owner)));
        let is_lived_in =
            class.is_some_and(|class| self.world.extends_stub(class)) || self.is_view(owner);
        let record = if let Op::Sentinel(_) = owner.op { &owner.parts[0] } else { owner };
        if let Some(given) = record.part_named(name).filter(|_| record.class().is_some()) {
            return is_lived_in.then(|| given.clone());
        }
        let member = class.and_then(|class| self.world.member(class, name, None));
        match member.map(|it| (it, &self.program[it])) {
            Some((getter, decl)) if decl.flags.is_property => {
                Some(self.read_property(node, getter, owner.clone()))
            }
            Some((method, decl)) if decl.kind.is_callable() && self.is_script() => {
                let label = Label { sort: Sort::Class, ..Label::default() };
                Some(Term::labelled(
                    Op::Global(name.clone(), Some(method)),
                    vec![owner.clone()],
                    label,
                ))
            }
            Some((inner, decl)) if decl.kind.is_type() => Some(self.class_value(inner)),
            _ if let Some(value) = self.field_of_variant(owner, name, node) => Some(value),
            Some((field, decl)) if decl.body.is_some() && decl.kind == DeclKind::Field => {
                let value = self.initial_value(field)?;
                let is_declared = matches!(&value.op, Op::Call(callee) if callee.decl.is_none())
                    && value.label.entity.is_none()
                    && !self.is_view(owner);
                let is_fixed =
                    is_lived_in && !is_declared || value.as_status().is_some() || value.is_error();
                self.show_at_setting(field);
                is_fixed.then_some(value).or_else(|| self.is_absent(owner, name).then(Term::null))
            }
            _ => self.is_absent(owner, name).then(Term::null),
        }
    }

    /// What the constructor of an enum makes of a member's arguments.
    fn field_of_variant(&mut self, owner: &Term, name: &Name, node: ir::NodeId) -> Option<Term> {
        let Op::Symbol(member, Some(class)) = &owner.op else { return None };
        let given = self.initial_value(self.world.member(*class, member, None)?)?;
        if name == "value" {
            return given.as_status().map(|_| given);
        }
        let args = if given.op == Op::Tuple { given.parts.clone() } else { vec![given] };
        let Some(constructor) = self.program.constructor(*class, args.len()) else {
            // Lombok's constructor takes the fields in their order.
            let is_own = |it: &&DeclRef| {
                self.program[**it].kind == DeclKind::Field && !self.program[**it].flags.is_static
            };
            let mut fields = self.program.members(*class).iter().filter(is_own).zip(args);
            return fields
                .find(|(field, _)| self.program[**field].name == *name)
                .map(|(_, value)| value);
        };
        let summary = self.world.summary_below(constructor, self.level)?;
        let field = crate::term::named_among(&summary.fields, name)?;
        Some(
            self.binder(&Call::new(node, name.clone(), owner.clone(), args), constructor, summary)(
                field,
            ),
        )
    }

    /// An error has no fields but those that it was given, and a new row has no key yet.
    fn is_absent(&self, owner: &Term, name: &str) -> bool {
        let Some(class) = owner.class() else { return false };
        if class.is_error {
            let is_complete =
                class.decl.is_some() || !class.outside.is_empty() || class.name() == "Error";
            let is_given = self.frame.language == ir::Language::Rust
                || !self.is_script() && !owner.parts.is_empty();
            return self.is_answering()
                && is_complete
                && !is_given
                && !matches!(
                    name,
                    "name" | "message" | "stack" | "args" | "__class__" | "constructor"
                )
                && self.rows_on(crate::library::Table::Field, owner, name).is_empty();
        }
        let is_stored =
            |rule: &crate::summary::rule::Rule| matches!(rule.outcome, Outcome::Effect(_));
        matches!(name, "id" | "pk")
            && self.is_script()
            && class.decl.is_some_and(|class| self.world.stored.contains(&class))
            && crate::term::positional(&owner.parts).next().is_none()
            && !self.found.rules.iter().any(is_stored)
    }

    /// A new entity starts in a state, and an entity that makes an event raises it.
    fn note_construction(&mut self, record: &Term, call: &Call) {
        let Some((class, decl)) = record
            .class()
            .and_then(|class| Some((class, class.decl?)))
            .filter(|(class, _)| !class.is_error)
        else {
            return;
        };
        let site = self.site(call.node);
        let is_set_by_constructor = |field: &str| {
            call.named(field).is_none()
                && record.part_named(field).is_none_or(|value| !call.args.contains(value))
                && self.program.constructor(decl, call.args.len()).is_some()
                && self.preset_fields(decl).is_empty()
        };
        let is_first = |arg: &&Term| {
            matches!(
                &arg.op,
                Op::Named(field)
                    if record.part_named(field) == arg.parts.first()
                        && !is_set_by_constructor(field)
            )
        };
        let has_spread = call.args.iter().any(|arg| !matches!(arg.op, Op::Named(_)))
            && self.program.constructor(decl, call.args.len()).is_none();
        let fields: Vec<&Term> =
            (if has_spread { &call.args } else { &record.parts }).iter().filter(is_first).collect();
        // `new Order({ state: NEW })`, whose constructor copies what it is given.
        let copied = match &call.args[..] {
            [only] if fields.is_empty() && only.class().is_some_and(|it| it.lineage.is_empty()) => {
                &only.parts[..]
            }
            _ => &[],
        };
        for arg in fields.into_iter().chain(copied).filter(|_| self.world.is_entity(decl)) {
            if let Op::Named(field) = &arg.op
                && let Some(role) = role_at_birth(field, &arg.parts[0])
            {
                let blank = Term::labelled(record.op.clone(), Vec::new(), record.label.clone());
                let target = Term::new(Op::Field(field.clone()), vec![blank]);
                let line = self.line_of_argument(call, field);
                self.emit(
                    Outcome::Set { target, value: arg.parts[0].clone(), role },
                    line.unwrap_or(site),
                );
            }
        }
        let is_event = class.lineage.iter().any(|name| name.ends_with("Event"));
        let own = self
            .program
            .class_of(self.frame.function)
            .filter(|own| *own != decl && self.world.is_entity(*own));
        if is_event && own.is_some() {
            self.emit(
                Outcome::Effect(Effect::new(EffectKind::Event, "raise", record.clone())),
                site,
            );
        }
    }

    pub(super) fn line_of_argument(
        &self,
        call: &Call,
        name: &str,
    ) -> Option<crate::summary::rule::Site> {
        Some(self.site(self.frame.facts.call(call.node)?.named(name)?))
    }

    pub(super) fn calls_parent_constructor(&self, syntax: &ir::Call) -> bool {
        match &self.frame.facts[syntax.callee].kind {
            NodeKind::Super | NodeKind::This => true,
            NodeKind::Member { object, name } => {
                name == "__init__" && matches!(self.frame.facts[*object].kind, NodeKind::Super)
            }
            _ => false,
        }
    }

    pub(super) fn run_parent_constructor(&mut self, call: &Call) -> Term {
        let parent = match self.program.meaning(self.at(call.node)) {
            crate::link::Meaning::Decl(decl)
                if self.program[*decl].kind == DeclKind::Constructor =>
            {
                Some(*decl)
            }
            _ => {
                let candidates = parent_constructors(self.program, self.frame.function);
                candidates
                    .iter()
                    .find(|parent| self.program[**parent].params.len() == call.args.len())
                    .or(candidates.first())
                    .copied()
            }
        };
        match parent
            .and_then(|parent| Some((parent, self.world.summary_below(parent, self.level)?)))
        {
            Some((parent, summary)) => {
                let bind = self.binder(call, parent, summary);
                self.found.inherited.extend(summary.fields.iter().map(bind));
                self.lift(call, parent, summary);
            }
            None => {
                let class = self.program.class_of(self.frame.function);
                let base =
                    class.and_then(|class| self.world.types_of_class(class).first().copied());
                let inherited = match base.map(|base| (base, self.world.library.nature(base))) {
                    Some((base, Some(crate::library::Nature::Error))) => {
                        self.error_fields(base, call, None, true)
                    }
                    Some((base, _)) => self
                        .construct_outside(base, call)
                        .filter(|it| it.op == Op::Response)
                        .into_iter()
                        .collect(),
                    None => Vec::new(),
                };
                self.found.inherited.extend(inherited.into_iter().chain(call.args.iter().cloned()));
            }
        }
        Term::null()
    }
}
