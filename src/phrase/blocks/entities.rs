//! The domain types that a Requirement is about.

use crate::entry::{Entry, Trigger};
use crate::ir::DeclKind;
use crate::link::{DeclRef, Type};
use crate::summary::rule::{Outcome, Rule};
use crate::summary::vocabulary::{is_error_name, type_words};
use crate::summary::world::{World, named_owner};
use crate::term::{Op, Term};
use crate::words;

const MOST_ENTITIES: usize = 5;

/// Those that it writes come first, then those that it tests, returns, takes and reads.
pub fn of(
    world: &World,
    function: Option<DeclRef>,
    rules: &[Rule],
    entry: Option<&Entry>,
) -> Vec<String> {
    let mut found = Found { world, types: Vec::new() };
    for rule in rules {
        match &rule.outcome {
            Outcome::Set { target: written, .. } => found.in_term(written),
            Outcome::Effect(effect) if effect.kind.is_write() => found.written(&effect.thing),
            _ => {}
        }
    }
    rules.iter().flat_map(Rule::active).for_each(|condition| found.in_term(condition));
    if let Some(function) = function {
        found.in_signature(function);
        if !found.has_entity() {
            found.in_body(function);
        }
        let callees: Vec<DeclRef> =
            world.program.callees(named_owner(world.program, function)).take(12).collect();
        if !found.has_entity() && world.program[function].kind != DeclKind::Closure {
            callees.iter().for_each(|callee| found.in_signature(*callee));
        }
    }
    if let Some(Trigger::Route { path, .. }) =
        entry.map(|entry| &entry.trigger).filter(|_| !found.has_entity())
    {
        path.rsplit('/')
            .filter(|segment| !segment.contains('{'))
            .for_each(|segment| found.named(segment));
    }
    let mut types = found.types;
    if types.iter().any(|(_, is_entity)| *is_entity) {
        types.retain(|(_, is_entity)| *is_entity);
    }
    types.into_iter().take(MOST_ENTITIES).map(|(name, _)| name).collect()
}

struct Found<'w> {
    world: &'w World<'w>,
    /// Each with whether it is an entity, rather than a shape that data travels in.
    types: Vec<(String, bool)>,
}

impl Found<'_> {
    fn has_entity(&self) -> bool {
        self.types.iter().any(|(_, is_entity)| *is_entity)
    }

    fn add(&mut self, name: &str, is_entity: bool) {
        if !name.is_empty() && self.types.iter().all(|(known, _)| known != name) {
            self.types.push((words::printable(name), is_entity));
        }
    }

    fn class(&mut self, class: DeclRef) {
        let (program, name) = (self.world.program, &self.world.program[class].name);
        let is_data =
            matches!(program[class].kind, DeclKind::Class | DeclKind::Interface | DeclKind::Alias)
                && !is_error_name(name)
                && !program[class]
                    .bases
                    .iter()
                    .any(|base| base.last_name().is_some_and(|base| base.ends_with("Enum")));
        if is_data
            && (program[class].generics.is_empty() || self.world.is_entity(class))
            && !self.world.is_service(class)
            && !matches!(name.as_str(), "AppState" | "State")
        {
            let in_module =
                self.world.module_of_model(class).map(|module| format!("{module}::{name}"));
            self.add(in_module.as_deref().unwrap_or(name), self.world.is_entity(class));
        }
    }

    /// A table or model that is known only by name.
    fn named(&mut self, name: &str) {
        let key = words::singular(&type_words(name).join(" "));
        if let Some(spelled) = self.world.models.get(&key) {
            self.add(spelled, true);
        }
    }

    fn written(&mut self, thing: &Term) {
        match (&thing.op, thing.label.entity) {
            (_, Some(class)) => self.class(class),
            (Op::Global(name, _), None) => self.named(name),
            _ => {}
        }
    }

    fn in_term(&mut self, term: &Term) {
        term.visit(&mut |part| match (&part.op, part.label.entity) {
            (_, Some(class)) => self.class(class),
            (Op::Field(model), None)
                if matches!(
                    &part.parts[0].op,
                    Op::Global(client, _) | Op::Field(client) if client.contains("prisma")
                ) =>
            {
                self.named(model)
            }
            _ => {}
        });
    }

    fn in_type(&mut self, ty: &Type) {
        match ty {
            Type::Project(class, args) => {
                args.iter().for_each(|arg| self.in_type(arg));
                self.class(*class);
            }
            Type::External(_, parts) | Type::Tuple(parts) => {
                parts.iter().for_each(|part| self.in_type(part))
            }
            Type::List(inner) | Type::Optional(inner) => self.in_type(inner),
            Type::Map(entry) => self.in_type(&entry.1),
            Type::Fallible(both) => self.in_type(&both.0),
            _ => {}
        }
    }

    fn in_signature(&mut self, function: DeclRef) {
        let program = self.world.program;
        self.in_type(&program.type_of_decl(function));
        program.class_of(function).into_iter().for_each(|class| self.class(class));
        program[function]
            .params
            .iter()
            .for_each(|param| self.in_type(program.type_of_local(function.file, param.local)));
    }

    fn in_body(&mut self, function: DeclRef) {
        let program = self.world.program;
        let (facts, span) = (&program[function.file].facts, program[function].span);
        let Some(body) = program[function].body else { return };
        let inside = (0..=body.0)
            .rev()
            .map(crate::ir::NodeId)
            .take_while(|node| facts[*node].span.start >= span.start);
        let mut inside: Vec<_> = inside.take(600).collect();
        inside.reverse();
        for node in inside {
            self.in_type(program.type_of(function.file.node(node)));
            if let crate::link::Meaning::Decl(class) = program.meaning(function.file.node(node)) {
                self.class(*class);
            }
        }
    }
}
