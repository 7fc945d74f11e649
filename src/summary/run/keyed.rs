//! Calls through an interface whose implementation a constant key chooses, as on a command bus.

use super::{Call, Runner};
use crate::ir::{DeclKind, NodeKind};
use crate::link::{DeclRef, Meaning};
use crate::summary::rule::Outcome;
use crate::summary::world::World;
use crate::term::{Op, Term};

/// The texts, enum members and classes in each annotation of the class that a method is in.
fn keys_of(world: &World, method: DeclRef) -> Vec<Vec<crate::ir::Name>> {
    let program = world.program;
    let Some(class) = program.class_of(method) else { return Vec::new() };
    let facts = &program[class.file].facts;
    let key = |arg: &crate::ir::Arg| match (
        &facts[arg.value].kind,
        program.meaning(class.file.node(arg.value)),
    ) {
        (NodeKind::Text(text), _) => Some(text.clone()),
        (NodeKind::Member { object, name }, _) if name == "class" => {
            facts.last_name(*object).cloned()
        }
        (_, Meaning::Decl(decl)) => {
            match program[*decl].body.map(|body| &program[decl.file.node(body)].kind) {
                Some(NodeKind::Text(text)) if program[*decl].kind != DeclKind::Variant => {
                    Some(text.clone())
                }
                _ => Some(program[*decl].name.clone()),
            }
        }
        _ => None,
    };
    let calls = program[class].annotations.iter().filter_map(|it| facts.call(*it));
    let keyed = calls.filter(|call| !call.args.is_empty());
    keyed.filter_map(|call| call.args.iter().map(key).collect()).collect()
}

impl Runner<'_> {
    /// The one implementation all of whose keys are among the constants that the call is made with.
    pub(super) fn keyed_target(&self, declared: DeclRef, call: &Call) -> Option<DeclRef> {
        let mut given: Vec<&str> = Vec::new();
        for value in call.args.iter().chain([&call.receiver]) {
            value.find(&mut |part| {
                match &part.op {
                    Op::Text(key) | Op::Symbol(key, _) => given.push(key),
                    Op::Record(class) => given.push(class.name()),
                    _ => {}
                }
                None::<()>
            });
        }
        let is_chosen = |method: &&DeclRef| {
            keys_of(self.world, **method)
                .iter()
                .any(|keys| keys.iter().all(|key| given.contains(&key.as_str())))
        };
        let candidates =
            self.program.implementations(declared).iter().filter(|_| !given.is_empty());
        let mut chosen = candidates.filter(is_chosen);
        chosen.next().filter(|_| chosen.next().is_none()).copied()
    }

    /// Leaves an open call to the callers, who may know the keys or the subclass.
    pub(super) fn leave_to_callers(&mut self, declared: DeclRef, call: &Call) {
        let others = self.program.implementations(declared);
        let is_keyed = |method: &DeclRef| !keys_of(self.world, *method).is_empty();
        let is_step = call.receiver.op == Op::This
            && (1..=crate::summary::world::MOST_STEPS).contains(&others.len())
            && self.request.is_none();
        if is_step
            || others.len() > 1
                && others.iter().take(2).all(is_keyed)
                && call.as_term(None).holds_param()
        {
            let callee = Term::new(
                Op::Global(call.name.clone(), Some(declared)),
                vec![call.receiver.clone()],
            );
            self.emit(Outcome::Invoke { callee, args: call.args.clone() }, self.site(call.node));
        }
    }
}
