//! Calls whose body is out of sight: tries each thing that a library's function may mean.

use super::{Call, Runner};
use crate::ir::{self, CallStyle, Language, Name};
use crate::library::Part;
use crate::summary::vocabulary::is_transaction;
use crate::term::{Class, Label, Op, Sort, Term};
use crate::words;

impl Runner<'_> {
    pub(super) fn call_outside(&mut self, call: &Call, style: CallStyle) -> Term {
        if !self.frame.is_stub()
            && let Some(value) = self.run_sql(call, None)
        {
            return value;
        }
        self.note_reflection(call);
        self.note_session_call(call);
        let known = (self.configured_guard(call))
            .or_else(|| self.modelled_call(call))
            .or_else(|| self.inherited_write(call, None))
            .or_else(|| self.path_parameter(call))
            .or_else(|| self.promise(call))
            .or_else(|| self.error_call(call, style))
            .or_else(|| self.optional_call(call))
            .or_else(|| self.query_call(call))
            .or_else(|| self.saga_step(call))
            .or_else(|| self.foreign_answer(call));
        if let Some(value) = known {
            return value;
        }
        if let Some(effect) = self.effect_of(call, None, None) {
            self.emit_effect(effect, call, None);
        } else if let Some(value) = self
            .collection_call(call)
            .or_else(|| self.plain_call(call))
            .or_else(|| self.accessor(call))
        {
            return value;
        } else if let Some(step) = self.unseen_step(call, None, None) {
            self.emit_effect(step, call, None);
        }
        if style == CallStyle::Literal || style == CallStyle::New && call.name.ends_with("Event") {
            let class = Class { lineage: vec![call.name.clone()], ..Class::default() };
            return Term::labelled(Op::Record(class.into()), call.args.clone(), call.label.clone());
        }
        // A builder's method that no row knows leaves the status as it is.
        if call.receiver.alternatives().iter().any(|(_, case)| case.op == Op::Response) {
            return call.receiver.clone();
        }
        self.note_lost_reply(call);
        let value = super::conventions::queries::as_query(call);
        self.failures.calls.push(value.clone());
        if !runs_its_callback_now(&call.name) {
            self.run_answering_callback(call, &value);
            return value;
        }
        let ran = self.run_callbacks(call, value.clone());
        let go_results =
            (self.frame.language == Language::Go && !ran.raises.is_empty()).then_some(1);
        self.result(value, ran, go_results, true)
    }

    /// `values.pop("id", None)`, on the parameters of the path.
    fn path_parameter(&self, call: &Call) -> Option<Term> {
        let is_read = call.receiver.op == Op::Request(Part::Path)
            && matches!(call.name.as_str(), "get" | "pop");
        let label = Label { sort: Sort::Object, ..Label::default() };
        let value = call.receiver.index(call.arg(0).filter(|_| is_read)?, label);
        let is_absent = self.request?.settles(&value.relabel(|it| it.sort = Sort::Text)).is_some();
        Some(if is_absent {
            call.arg(1).cloned().unwrap_or_else(Term::null)
        } else {
            Term::template(vec![value])
        })
    }

    /// `getX()` and `setX(…)` with no body in sight stand for the field.
    pub(super) fn accessor(&mut self, call: &Call) -> Option<Term> {
        let is_declared_field = matches!(
            self.program.meaning(self.at(call.node)),
            crate::link::Meaning::Decl(decl)
                if self.program[*decl].kind == ir::DeclKind::Field
        ) || self.is_record_component(call);
        let runs_query = matches!(call.receiver.op, Op::Call(_))
            && ["getOne", "getMany", "getCount", "getRaw", "getResult", "getSingle"]
                .iter()
                .any(|start| call.name.starts_with(start));
        if matches!(call.receiver.op, Op::Null | Op::Global(..) | Op::Response)
            || runs_query
            || self.world.is_service_value(&call.receiver)
                && call.receiver.op != Op::This
                && !is_declared_field
        {
            return None;
        }
        let field = |prefix: &str| {
            let rest = call
                .name
                .strip_prefix(prefix)
                .filter(|rest| rest.starts_with(char::is_uppercase))?;
            Some(Name::from(rest[..1].to_lowercase() + rest.get(1..)?))
        };
        match call.args.as_slice() {
            [] => {
                let name = field("get")
                    .or_else(|| field("Get"))
                    .or_else(|| field("is").filter(|_| is_declared_field))
                    .or_else(|| is_declared_field.then(|| call.name.clone()))?;
                Some(self.read_field(&call.receiver, &name, call.label.clone(), call.node))
            }
            [value] => {
                let state = call
                    .name
                    .strip_prefix("set_")
                    .filter(|name| crate::summary::vocabulary::is_state_name(name));
                let target = Term::new(
                    Op::Field(field("set").or_else(|| state.map(Name::from))?),
                    vec![call.receiver.clone()],
                );
                let value =
                    self.as_formula(value.clone(), self.frame.facts.call(call.node)?.args[0].value);
                self.write_field(target, value, call.node);
                Some(call.receiver.clone())
            }
            _ => None,
        }
    }

    fn is_record_component(&self, call: &Call) -> bool {
        let member = || self.world.member(call.receiver.label.entity?, &call.name, None);
        self.frame.language == ir::Language::Java
            && call.receiver.label.sort != crate::term::Sort::Collection
            && member().is_some_and(|it| self.program[it].kind == ir::DeclKind::Field)
    }
}

/// Other callbacks may run later or never, so their rules are not the caller's.
fn runs_its_callback_now(name: &str) -> bool {
    is_transaction(name)
        || words::has_word(name, &["interact", "blocking"])
        || matches!(
            name,
            "execute"
                | "run"
                | "call"
                | "block"
                | "Update"
                | "View"
                | "Do"
                | "executeWithoutResult"
                | "scope_boxed"
        )
}
