//! Builders that Lombok or a derive macro makes: each step gives the field of its name.

use super::{Call, Runner};
use crate::term::{Label, Op, Sort, Term};

impl Runner<'_> {
    /// The object that `Jar.builder().lid(x).build()` gives.
    pub(super) fn built_object(&self, call: &Call) -> Option<Term> {
        let (mut link, mut fields) = (&call.receiver, Vec::new());
        let class = loop {
            let Op::Call(step) = &link.op else { return None };
            match &link.parts[..] {
                _ if step.decl.is_some_and(|it| self.program[it].kind.is_callable()) => {
                    return None;
                }
                [owner] if step.name == "builder" => break self.world.exact_class(owner)?,
                [_, value] => fields.push(Term::named(step.name.clone(), value.clone())),
                _ => return None,
            }
            link = &link.parts[0];
        };
        fields.reverse();
        let label = Label { entity: Some(class), sort: Sort::Object, ..call.label.clone() };
        Some(Term::labelled(Op::Record(self.world.class(class).into()), fields, label))
    }
}
