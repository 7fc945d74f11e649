//! Project code that a call of a library's function or value runs.

use super::{Dispatch, HANDLERS};
use crate::ir::{Call, Language, Name, NodeId, NodeKind};
use crate::link::{DeclRef, NodeRef, Program};

/// `?` may stand between a call and the `let` that takes its value.
const NEAREST_NODES: usize = 3;

impl Dispatch {
    pub fn behind_library(&self, program: &Program, call: NodeRef) -> Option<DeclRef> {
        let facts = &program[call.file].facts;
        let syntax = facts.call(call.node)?;
        let NodeKind::Member { object, name } = &facts[syntax.callee].kind else { return None };
        match self.attached.get(name).map(Vec::as_slice) {
            Some([only]) => Some(*only),
            _ if program[call.file].source.language == Language::Rust => {
                conversion(program, call, syntax, name)
            }
            _ if matches!(&**name, "publish" | "emit") => None,
            _ => self.handler_of_message(program, call, syntax, *object),
        }
    }

    /// The one handler of a message that is given to a bus.
    fn handler_of_message(
        &self,
        program: &Program,
        call: NodeRef,
        syntax: &Call,
        bus: NodeId,
    ) -> Option<DeclRef> {
        let facts = &program[call.file].facts;
        let message = program.type_of(call.file.node(syntax.args.last()?.value)).class()?;
        let named = |name: &&str| self.by_argument.get(&(Name::from(*name), message));
        let mut handlers = HANDLERS.iter().filter_map(named).flatten();
        let only = handlers.next().filter(|_| handlers.next().is_none())?;
        let holder = match facts[bus].kind {
            NodeKind::Local(local) => &facts[local].name,
            _ => facts.last_name(bus)?,
        };
        crate::words::has_word(holder, &["bus", "mediator", "pipeline"]).then_some(*only)
    }
}

/// The `FromStr` behind `parse`, or the only `TryFrom` behind `try_into`.
fn conversion(program: &Program, call: NodeRef, syntax: &Call, name: &str) -> Option<DeclRef> {
    let method = match name {
        "parse" => "from_str",
        "try_into" => "try_from",
        _ => return None,
    };
    let (facts, scope) = (&program[call.file].facts, call.file.decl(program[call].owner));
    let mut later = facts.nodes.iter().skip(call.node.index()).take(NEAREST_NODES);
    let declared = later.find_map(|it| match it.kind {
        NodeKind::Let { local, .. } => facts[local].ty.as_ref(),
        _ => None,
    });
    let wanted = program.resolve_type(scope, syntax.type_args.first().or(declared)?).class()?;
    match program.members_named(wanted, method) {
        [only] => Some(*only),
        _ => None,
    }
}
