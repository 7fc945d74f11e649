//! Constructs objects of the project's classes, far enough to read an error's status and message.

use super::{Call, Runner};
use crate::ir::{self, CallStyle, DeclKind, Name, NodeKind};
use crate::link::{DeclRef, Program, Type};
use crate::summary::rule::{Effect, EffectKind, Outcome, SetRole};
use crate::summary::vocabulary::{is_error_name, is_state_name};
use crate::term::{Class, Label, Op, Sort, Term};

const LONGEST_LINEAGE: usize = 12;

/// The class and the project classes above it, nearest first.
fn ancestors(program: &Program, class: DeclRef) -> Vec<DeclRef> {
    let mut found = vec![class];
    let mut next = 0;
    while let Some(&class) = found.get(next).filter(|_| found.len() < LONGEST_LINEAGE) {
        for base in program.bases(class) {
            match base {
                Type::Project(base, _) if !found.contains(base) => found.push(*base),
                _ => {}
            }
        }
        next += 1;
    }
    found
}

pub fn class_of(program: &Program, class: DeclRef) -> Class {
    let owner = program.class_of(class).filter(|_| program[class].kind == DeclKind::Variant);
    let mut lineage: Vec<Name> = owner.map(|_| program[class].name.clone()).into_iter().collect();
    for ancestor in ancestors(program, owner.unwrap_or(class)) {
        lineage.push(program[ancestor].name.clone());
        lineage.extend(program.bases(ancestor).iter().filter_map(|base| match base {
            Type::External(path, _) => path.rsplit('.').next().map(Name::from),
            _ => None,
        }));
    }
    let is_error = lineage.iter().any(|name| is_error_name(name) || name == "ErrorResult");
    Class { lineage, decl: Some(class), is_error }
}

/// The fields whose first value matters: an error's (`status = 404`), and an entity's state.
pub fn preset_fields(program: &Program, class: DeclRef) -> Vec<DeclRef> {
    let is_error = class_of(program, class).is_error;
    let members = ancestors(program, class)
        .into_iter()
        .flat_map(|class| program.members(class).iter().copied());
    members
        .filter(|member| {
            program[*member].kind == DeclKind::Field && program[*member].body.is_some()
        })
        .filter(|field| is_error || is_state_name(&program[*field].name))
        .collect()
}

/// The constructors that `super(…)` may run from inside `function`.
pub fn parent_constructors(program: &Program, function: DeclRef) -> Vec<DeclRef> {
    let Some(class) =
        program.class_of(function).filter(|_| program[function].kind == DeclKind::Constructor)
    else {
        return Vec::new();
    };
    let members = ancestors(program, class)
        .into_iter()
        .skip(1)
        .flat_map(|class| program.members(class).iter().copied());
    members.filter(|member| program[*member].kind == DeclKind::Constructor).collect()
}

fn role_at_birth(field: &str, value: &Term) -> Option<SetRole> {
    match value.op {
        Op::Symbol(..) | Op::Text(_) if is_state_name(field) => Some(SetRole::InitialState),
        _ => value.label.formula.map(|_| SetRole::Formula),
    }
}

impl Runner<'_> {
    pub(super) fn construct(&mut self, call: &Call, decl: DeclRef, style: CallStyle) -> Term {
        let is_conversion = style == CallStyle::Plain && self.language == ir::Language::Go
            || self.program[decl].kind == DeclKind::Alias;
        if let (true, Some(value)) = (is_conversion && style != CallStyle::Literal, call.arg(0)) {
            return value.clone();
        }
        let class = class_of(self.program, decl);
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
        let mut parts = call.args.clone();
        if let Some((constructor, summary)) = constructor.zip(summary) {
            let made = Term::labelled(
                Op::Record(class_of(self.program, decl).into()),
                Vec::new(),
                label.clone(),
            );
            let call = Call {
                receiver: made,
                name: call.name.clone(),
                path: Name::default(),
                args: call.args.clone(),
                label: Label::default(),
                node: call.node,
            };
            let mut bind = self.binder(&call, constructor, summary);
            if !summary.fields.is_empty() {
                parts = summary.fields.iter().map(&mut bind).collect();
            }
            if !class.is_error {
                self.lift(&call, constructor, summary);
            }
        }
        for field in preset_fields(self.program, decl) {
            let value = self
                .world
                .summary_below(field, self.level)
                .and_then(|summary| summary.value.clone());
            parts.extend(value.map(|value| Term::named(self.program[field].name.clone(), value)));
        }
        let record = Term::labelled(Op::Record(class.into()), parts, label);

        self.note_construction(&record, call);
        record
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
                && self.program.constructor(decl, call.args.len()).is_some()
                && preset_fields(self.program, decl).is_empty()
        };
        let is_first = |arg: &&Term| matches!(&arg.op, Op::Named(field) if record.part_named(field) == arg.parts.first() && !is_set_by_constructor(field));
        let has_spread = call.args.iter().any(|arg| !matches!(arg.op, Op::Named(_)))
            && self.program.constructor(decl, call.args.len()).is_none();
        let fields: Vec<&Term> =
            (if has_spread { &call.args } else { &record.parts }).iter().filter(is_first).collect();
        for arg in fields.into_iter().filter(|_| self.world.is_entity(decl)) {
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
            .class_of(self.function)
            .filter(|own| *own != decl && self.world.is_entity(*own));
        if is_event && own.is_some() {
            self.emit(
                Outcome::Effect(Effect {
                    kind: EffectKind::Event,
                    verb: "raise".into(),
                    thing: record.clone(),
                    is_attempted: false,
                }),
                site,
            );
        }
    }

    pub(super) fn line_of_argument(
        &self,
        call: &Call,
        name: &str,
    ) -> Option<crate::summary::rule::Site> {
        Some(self.site(self.facts.call(call.node)?.named(name)?))
    }

    pub(super) fn calls_parent_constructor(&self, syntax: &ir::Call) -> bool {
        match &self.facts[syntax.callee].kind {
            NodeKind::Super | NodeKind::This => true,
            NodeKind::Member { object, name } => {
                name == "__init__" && matches!(self.facts[*object].kind, NodeKind::Super)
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
                let candidates = parent_constructors(self.program, self.function);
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
                self.inherited.extend(summary.fields.iter().map(bind));
                self.lift(call, parent, summary);
            }
            None => self.inherited.extend(call.args.iter().cloned()),
        }
        Term::null()
    }
}
