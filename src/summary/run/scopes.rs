//! Reads that are narrower for some callers than for others. Each key of one is a `Filter` with no
//! subject, which is compared and not printed.

use super::standard::collections::adds_element;
use super::{Call, Runner};
use crate::ir::NodeId;
use crate::library::Part;
use crate::summary::rule::Outcome;
use crate::summary::vocabulary::{is_lookup_name, is_rank_name, is_state_name};
use crate::term::{Op, Term};

/// Whether a test asks who the caller is, or what rank someone has.
pub fn is_about_rank(test: &Term) -> bool {
    let names_rank = |value: &Term| match &value.op {
        Op::Field(name) => is_rank_name(name),
        Op::Call(callee) => is_rank_name(&callee.name),
        _ => false,
    };
    test.parts.iter().any(|part| match &part.op {
        _ if part.is_condition() => is_about_rank(part),
        Op::Request(Part::Caller) => true,
        Op::Param { .. } => part.label.sort == crate::term::Sort::Bool,
        // `role.name`, `roles.includes(…)`
        _ => names_rank(part) || part.parts.first().is_some_and(names_rank),
    })
}

impl Runner<'_> {
    fn is_under_rank(&self) -> bool {
        self.path.conditions.iter().any(|it| !it.passed && is_about_rank(&it.term))
    }

    pub(super) fn note_scope(&mut self, call: &Call) {
        let has_choice =
            call.args.iter().any(|it| it.size < 60 && it.contains(|it| it.op == Op::Choice));
        if self.frame.is_stub() || call.args.is_empty() || !has_choice && !self.is_under_rank() {
            return;
        }
        let is_query = is_lookup_name(&call.name) && call.receiver.op != Op::Null
            || self.is_clause(&call.name);
        if is_query || adds_element(&call.name) {
            call.args.iter().for_each(|it| self.note_keys(it, false, call.node));
        }
    }

    /// `filter.owner = caller.id`, where `filter` is a plain object.
    pub(super) fn note_scope_entry(&mut self, object: &Term, value: &Term, node: NodeId) {
        let is_plain =
            object.class().is_some_and(|it| it.lineage.is_empty()) || object.op == Op::Appended;
        if is_plain && self.is_under_rank() {
            self.note_keys(value, false, node);
        }
    }

    /// A constant counts as a key only if it is a state.
    fn note_keys(&mut self, given: &Term, is_state: bool, node: NodeId) {
        let site = self.site(node);
        match &given.op {
            Op::Choice if is_about_rank(&given.parts[0]) => {
                self.for_each_case(given, site, &mut |run, case| {
                    run.note_keys(&case, is_state, node)
                });
            }
            Op::Named(name) => {
                self.note_keys(&given.parts[0], is_state_name(name), node);
            }
            Op::Record(_) | Op::List | Op::Tuple | Op::Element => {
                given.parts.iter().for_each(|it| self.note_keys(it, is_state, node));
            }
            Op::Text(_) | Op::Bool(_) if !is_state => {}
            Op::Null | Op::Number(_) | Op::Closure(_) | Op::Global(..) => {}
            _ if self.is_under_rank() => {
                self.emit(Outcome::Filter { subject: Term::null(), filter: given.clone() }, site);
            }
            _ => {}
        }
    }
}
