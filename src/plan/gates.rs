//! The checks of the caller that stand on an operation's path.

use super::study::Study;
use crate::entry::Entry;
use crate::model::{Access, AccessCheck};
use crate::words::terms::Terms;

/// A longer application of a gate is no help in a sentence.
const LONGEST_APPLICATION: usize = 80;

#[derive(Clone, Copy)]
pub struct Gate<'a> {
    pub check: &'a AccessCheck,
    /// As it is applied, if its arguments say whom it lets in; else its name.
    pub text: &'a str,
    /// What its operation demands, if it is the last check.
    needs: &'a [String],
}

impl<'a> Study<'a> {
    pub(super) fn access_of(&self, entry: &Entry) -> &'a Access {
        self.access[&std::ptr::from_ref(entry).addr()]
    }

    pub(super) fn gates_of(&self, entry: &Entry) -> Vec<Gate<'a>> {
        let Access { checks, needs, .. } = self.access_of(entry);
        let gate = |(at, check): (usize, &'a AccessCheck)| {
            let middleware =
                entry.middleware.iter().find(|it| it.name == check.name && it.line == check.line);
            let applied = middleware.and_then(|it| it.site).map(|site| self.program.text(site));
            let is_telling =
                |text: &&str| text.len() < LONGEST_APPLICATION && text.contains(['"', '\'']);
            let needs = if at + 1 == checks.len() { &needs[..] } else { &[] };
            Gate { check, text: applied.filter(is_telling).unwrap_or(&check.name), needs }
        };
        // A check in the handler itself is nothing to stand behind.
        let handler = entry.handler.map(|it| self.program[it].name.as_str());
        let is_apart = |gate: &Gate| checks.len() == 1 || Some(gate.check.name.as_str()) != handler;
        checks.iter().enumerate().map(gate).filter(is_apart).collect()
    }

    /// Whether a gate, or what it demands, is named after the task's actor.
    pub(super) fn admits_actor(&self, gate: &Gate<'a>) -> bool {
        let actor = self.task.actor().filter(|actor| !actor.starts_with("user"));
        actor.is_some_and(|actor| {
            let terms = Terms::new(actor);
            gate.needs.iter().map(String::as_str).chain([gate.text]).any(|name| {
                let (found, _) = terms.matcher().name(name);
                found.exact | found.loose != 0
            })
        })
    }
}
