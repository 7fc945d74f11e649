//! Rust's `into`, where the type that is wanted chooses one of the project's `From` impls.

use super::{Call, Runner};
use crate::ir::{Language, NodeId};
use crate::link::Type;
use crate::term::Term;

impl Runner<'_> {
    /// `value`, which `node` gave, as a `wanted`. It is followed only on the way to a response:
    /// elsewhere the value says more than what it is turned into.
    pub(super) fn converted(&mut self, value: Term, node: NodeId, wanted: &Type) -> Term {
        let (program, world) = (self.program, self.world);
        let is_into = self.frame.language == Language::Rust
            && self.is_answering()
            && self.frame.facts.call(node).is_some()
            && self.frame.facts.last_name(node).is_some_and(|it| it == "into");
        let (Some(own), Some(wanted), true) = (world.exact_class(&value), wanted.class(), is_into)
        else {
            return value;
        };
        let from = program.members_named(wanted, "from").iter().find(|it| {
            let taken = program[**it].params.first();
            taken.is_some_and(|own_param| {
                program.type_of_local(it.file, own_param.local).class() == Some(own)
            })
        });
        match from {
            Some(from) => {
                let call = Call::new(node, "from".into(), Term::null(), vec![value]);
                self.call_function(&call, *from, true)
            }
            None => value,
        }
    }
}
