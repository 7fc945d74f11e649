//! What becomes of a handler's result on its way out.

use super::Tracer;
use super::value::{Arguments, Frame, Status, Value};
use crate::declared::wire::{Coding, Shape};
use crate::library::StepKind;
use crate::link::{DeclRef, Meaning};
use std::rc::Rc;

/// A result that is turned into another one is followed this far.
const MOST_CONVERSIONS: usize = 8;
/// How far past a closure the call that it is given to is looked for.
const NEAREST_NODES: usize = 8;

impl<'w> Tracer<'w> {
    /// Sends what the handler returns. A value may have a method that makes the response.
    pub(super) fn send_result(&mut self, result: &Value<'w>, handler: DeclRef) {
        let Some(body) = self.program[handler].body else { return };
        let mut open: Vec<(Value<'w>, usize)> =
            result.cases().iter().rev().map(|it| (it.clone(), 0)).collect();
        while let Some((value, depth)) = open.pop() {
            match self.converted(&value).filter(|_| depth < MOST_CONVERSIONS) {
                Some(made) => {
                    open.extend(made.cases().iter().rev().map(|it| (it.clone(), depth + 1)))
                }
                None if matches!(value, Value::Response(_) | Value::Failure | Value::Null) => {
                    self.send(Status::Usual, value, handler.file.node(body))
                }
                None => {
                    let mapped = self.mapped(value);
                    self.send(Status::Usual, mapped, handler.file.node(body))
                }
            }
        }
    }

    fn converted(&mut self, value: &Value<'w>) -> Option<Value<'w>> {
        match value {
            Value::Later(call) => {
                let is_declared = self.program[call.function].ty.is_some()
                    && self.is_whole(&self.declared_shape(value, &Coding::default()));
                (!is_declared)
                    .then(|| self.forced(value))
                    .filter(|it| !matches!(it, Value::Unknown))
            }
            Value::Object(object) => {
                let rows = self.route.models.iter().flat_map(|model| &model.rows.result);
                let method = rows
                    .flat_map(|row| row.call.iter())
                    .find_map(|name| self.world.member(object.class?, name, None))?;
                Some(self.run(method, value.clone(), Arguments::default(), None))
            }
            _ => None,
        }
    }

    /// Runs the wrapper around a handler that only returns its answer, since the wrapper sends it.
    pub(super) fn hand_to_wrapper(&mut self, result: Value<'w>) {
        let wrapper = self.route.entry.middleware.iter().rfind(|it| it.wraps);
        let Some((call, inner)) = wrapper.and_then(|it| it.made_at.or(it.site).zip(it.inner))
        else {
            return;
        };
        self.wrapped = Some((inner, Value::Handler(Rc::new(result))));
        let made = self.evaluate_alone(call);
        if let Value::Function(function, Some(frame)) = self.forced(&made) {
            let args = Arguments::of(self.handed_to(StepKind::Handler));
            self.run_in(Frame { function, ..(*frame).clone() }, args, None);
        }
        self.wrapped = None;
    }

    /// The closure with which an interceptor maps the stream of the handler's results.
    pub(super) fn mapper_in(&self, function: DeclRef) -> Option<DeclRef> {
        let (program, facts) = (self.program, &self.program[function.file].facts);
        let is_mapper = |closure: &DeclRef| {
            let later = program[*closure]
                .body
                .map(|body| facts.node_ids().skip(body.index()).take(NEAREST_NODES));
            later.into_iter().flatten().find_map(|it| facts.call(it)).is_some_and(|call| {
                matches!(
                    program.meaning(function.file.node(call.callee)),
                    Meaning::External(path)
                        if path.starts_with("rxjs") && path.ends_with(".map")
                )
            })
        };
        program[function].children.iter().map(|it| function.file.decl(*it)).find(is_mapper)
    }

    fn mapped(&mut self, result: Value<'w>) -> Value<'w> {
        let advice = self.world.wire.advice(self.program, self.route.entry.file);
        let mappers: Vec<DeclRef> = self.mappers.iter().rev().copied().chain(advice).collect();
        mappers.into_iter().fold(result, |value, mapper| {
            self.run(mapper, Value::Unknown, Arguments::of(vec![value]), None)
        })
    }

    /// What is sent for a result of this shape.
    pub fn around_result(&mut self, result: Shape) -> Shape {
        let mapped = self.mapped(Value::Shaped(result));
        self.shape_of(&mapped)
    }
}
