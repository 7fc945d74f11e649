//! What a write to a store writes.

use super::spoken::Spoken;
use crate::ir::Language;
use crate::link::Type;
use crate::summary::run::{Call, Runner};
use crate::summary::vocabulary::{is_store_word, served_words};
use crate::term::{Label, Op, Sort, Term};
use crate::words;

impl Runner<'_> {
    pub fn written_thing(&self, spoken: &Spoken) -> Term {
        let call = spoken.call;
        let is_thing = |term: &&Term| {
            term.label.entity.is_some_and(|class| {
                !self.world.is_service(class)
                    && self.program[class].kind != crate::ir::DeclKind::Enum
                    && (self.world.is_entity(class)
                        || !matches!(
                            words::last_word(&self.program[class].name).as_str(),
                            "id" | "name" | "path" | "uuid"
                        ))
            })
        };
        let values = || {
            call.args
                .iter()
                .map(|arg| if matches!(arg.op, Op::Named(_)) { &arg.parts[0] } else { arg })
                .filter(|arg| !self.world.is_plumbing(arg))
        };
        let class_named = |term: &Term| match term.op {
            Op::Global(_, Some(class))
                if self.program[class].kind.is_type() && !self.world.is_service(class) =>
            {
                Some(term.relabel(|label| label.entity = Some(class)))
            }
            _ => None,
        };
        let receiver = &call.receiver;
        let held_by = || {
            let stored = receiver
                .label
                .entity
                .into_iter()
                .flat_map(|class| self.program.bases(class))
                .find_map(|base| match base {
                    Type::Project(_, args) | Type::External(_, args) => {
                        args.first().and_then(|arg| self.world.label(arg).entity)
                    }
                    _ => None,
                })?;
            Some(Term::labelled(
                Op::Global(self.program[stored].name.clone(), Some(stored)),
                Vec::new(),
                Label { entity: Some(stored), ..Label::default() },
            ))
        };
        let served = || {
            let names = receiver.find(&mut |link| {
                let own = if let Op::Field(name) | Op::Global(name, _) = &link.op {
                    name.rsplit('.').next()
                } else {
                    None
                };
                let class = link
                    .label
                    .entity
                    .filter(|_| link.op != Op::This || std::ptr::eq(link, receiver))
                    .map(|class| self.program[class].name.as_str());
                own.into_iter().chain(class).map(served_words).find(|words| {
                    words.concat().len() > 2 && !words.iter().all(|word| is_store_word(word))
                })
            })?;
            let holds_entries = matches!(names.last()?.as_str(), "queue" | "cache" | "index");
            Some(Term::global(
                words::singular(&names.join("_")) + if holds_entries { "_entry" } else { "" },
            ))
        };
        let is_model = |class: &Term| {
            self.frame.language != Language::Python
                || class.label.entity.is_some_and(|class| self.world.is_entity(class))
        };
        let named_in_chain = || receiver.find(&mut |link| class_named(link).filter(is_model));
        let is_related = matches!(receiver.op, Op::Field(_))
            && self.frame.language == Language::Python
            && call.name != "save"
            && call.name != "delete";
        // `order.line_set.filter(…).delete()` deletes lines, not the order.
        let related_rows = || {
            let mut link = Some(receiver).filter(|link| {
                self.frame.language == Language::Python
                    && matches!(link.op, Op::Call(_) | Op::Field(_))
            })?;
            while let Op::Call(_) = link.op {
                link = &link.parts[0];
            }
            let Op::Field(name) = &link.op else { return None };
            let rows = name.strip_suffix("_set").or(Some(name.as_str()).filter(|name| {
                words::is_plural(name) && !is_store_word(name) && link != receiver
            }))?;
            Some(Term::global(if call.name == "create" {
                words::singular(rows)
            } else {
                format!("matching_{}", words::plural(rows))
            }))
        };
        (spoken.object().filter(|_| spoken.decl.is_some()))
            .or_else(related_rows)
            .or_else(|| is_related.then(|| named_in_chain().or_else(served)).flatten())
            .or_else(|| {
                Some(receiver)
                    .filter(is_thing)
                    .filter(|receiver| {
                        (!matches!(receiver.op, Op::Call(_))
                            && receiver.label.sort != Sort::Collection)
                            || values().next().is_none()
                    })
                    .cloned()
            })
            .or_else(|| {
                values()
                    .next()
                    .filter(is_thing)
                    .filter(|first| first.label.sort != Sort::Unknown)
                    .cloned()
                    .filter(|_| named_in_chain().is_none())
            })
            .or_else(named_in_chain)
            .or_else(|| values().find_map(class_named))
            .or_else(|| {
                values().find(is_thing).filter(|_| receiver.label.sort == Sort::Collection).cloned()
            })
            .or_else(held_by)
            .or_else(|| {
                Some(receiver)
                    .filter(|receiver| {
                        values().next().is_none()
                            && receiver.op != Op::Null
                            && !matches!(receiver.op, Op::Global(..))
                    })
                    .cloned()
            })
            .or_else(served)
            .or_else(|| values().next().filter(|first| first.label.name.is_some()).cloned())
            .unwrap_or_else(|| Term::global("record"))
    }
}

/// The keyword arguments of a write, and the keys of the objects that it is given.
pub fn fields_given(call: &Call) -> impl Iterator<Item = &Term> {
    let is_object = |it: &&Term| it.class().is_some_and(|class| class.lineage.is_empty());
    call.args.iter().flat_map(move |arg| {
        let value = if matches!(arg.op, Op::Named(_)) { &arg.parts[0] } else { arg };
        match Some(value).filter(is_object) {
            Some(object)
                if object.part_named("where").is_some() && object.part_named("data").is_none() =>
            {
                &[]
            }
            Some(object) => {
                &object.part_named("data").or(object.part_named("$set")).unwrap_or(object).parts[..]
            }
            None => std::slice::from_ref(arg),
        }
    })
}
