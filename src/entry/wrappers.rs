//! Wrappers that are more than one call around a handler: those around middleware, those that are
//! made of other wrappers, and Go's adapter structs.

use super::Middleware;
use super::eval::{Evaluator, Held, Value, positional};
use super::handler::{Served, nodes_within, subtree};
use crate::ir::{Language, NodeId, NodeKind};
use crate::link::DeclRef;

const MAX_WRAPPERS: usize = 8;
/// A library that is given a function of `(request, response, next)` alone can only be wrapping it.
const MIDDLEWARE_ARITY: usize = 3;

impl Evaluator<'_> {
    /// The middleware inside `catchAsync(auth.jwt)`. The wrappers go to `chain`.
    pub fn past_wrappers(&mut self, mut held: Held, chain: &mut Vec<Middleware>) -> Held {
        for _ in 0..MAX_WRAPPERS {
            let mut value = held.value.clone();
            let found = loop {
                match self.wrapped_middleware(&value) {
                    Some(found) => break Some(found),
                    None if self.step()
                        && let Some(next) = self.advance(&value) =>
                    {
                        value = next
                    }
                    None => break None,
                }
            };
            let Some((callee, later, inner)) = found else { break };
            let wrapper = self.wrapper(&callee, later, Some(inner.site));
            chain.push(Middleware { is_gate: false, ..wrapper });
            // A variable that holds the whole names it best.
            held = if held.site == self.heap.laters[later].site {
                inner
            } else {
                inner.value.at(held.site)
            };
        }
        held
    }

    fn wrapped_middleware(&mut self, value: &Value) -> Option<(Value, usize, Held)> {
        let (Value::Later(later), Some((callee, args))) = (value, self.heap.call(value)) else {
            return None;
        };
        let call = self.heap.laters[*later].site;
        if !matches!(self.language(call.file), Language::TypeScript | Language::Go) {
            return None;
        }
        let resolved = self.resolve(&callee);
        let inner = positional(&args).enumerate().find(|(position, held)| {
            let Value::Function(given) = self.resolve(&held.value) else { return false };
            match &resolved {
                Value::Function(wrapper) => self.hands_request_to(wrapper.decl, *position),
                Value::External(_) => {
                    args.len() == 1
                        && self.language(call.file) == Language::TypeScript
                        && self.program[given.decl].params.len() == MIDDLEWARE_ARITY
                }
                _ => false,
            }
        });
        Some((callee, *later, inner?.1.clone()))
    }

    /// Whether the closure that `wrapper` returns calls this parameter with all of its own.
    fn hands_request_to(&self, wrapper: DeclRef, position: usize) -> bool {
        let (program, facts) = (self.program, self.facts(wrapper.file));
        let (Some(closure), Some(param)) =
            (self.returned_closure(wrapper), program[wrapper].params.get(position))
        else {
            return false;
        };
        let own = &program[closure].params;
        let is_param =
            |node: NodeId| matches!(facts[node].kind, NodeKind::Local(it) if it == param.local);
        let is_own = |node: NodeId| match facts[node].kind {
            NodeKind::Local(local) => own.iter().any(|it| it.local == local),
            NodeKind::Spread(_) => true,
            _ => false,
        };
        // Go's adapters put the framework's context inside one of the project's own.
        let is_go = self.language(wrapper.file) == Language::Go;
        let hands_on =
            |arg: NodeId| is_own(arg) || (is_go && subtree(facts, [arg]).into_iter().any(is_own));
        nodes_within(facts, closure.decl).into_iter().filter_map(|node| facts.call(node)).any(
            |call| {
                let calls_it = match &facts[call.callee].kind {
                    NodeKind::Member { object, name } => {
                        is_param(*object) && (name == "call" || name == "apply")
                    }
                    _ => is_param(call.callee),
                };
                calls_it && call.positional().filter(|it| hands_on(*it)).count() == own.len()
            },
        )
    }

    /// The wrappers of `logged(checked(handler))`, where a call of the project's returns that.
    pub fn parts_of_wrapper(
        &mut self,
        call: &Value,
        served: &Served,
        depth: usize,
    ) -> Option<Vec<Middleware>> {
        let (callee, _) = self.heap.call(call)?;
        let function = self.function_in(&callee)?;
        let result = self.advance(call).filter(|_| self.returned_closure(function).is_none())?;
        let whole = self.wrapped(&result, depth + 1)?;
        let is_known =
            |it: &Middleware| it.function.is_some() || it.external.is_some() || !it.wraps;
        let has_more =
            whole.wrappers.len() > served.wrappers.len() && whole.wrappers.iter().all(is_known);
        (has_more && whole.held.value == served.held.value).then_some(whole.wrappers)
    }

    /// The middleware in `Stack(logged, checked)`, where Go code makes one wrapper of any number.
    pub fn stacked(&mut self, wrapper: &Value) -> Option<Vec<Held>> {
        let (callee, args) = self.heap.call(wrapper)?;
        let Value::Function(stack) = self.peek(&callee) else { return None };
        let takes_any_number = self.language(stack.decl.file) == Language::Go
            && matches!(&self.program[stack.decl].params[..], [only] if only.is_rest);
        let given: Vec<Held> = positional(&args).filter(|_| takes_any_number).cloned().collect();
        given.iter().any(|it| self.function_in(&it.value).is_some()).then_some(given)
    }

    /// `Endpoint{env, list}`, whose `ServeHTTP` calls the one function that it holds.
    pub fn adapter_struct(&mut self, held: &Held, depth: usize) -> Option<Served> {
        let Value::Object(id) = held.value else { return None };
        self.method_of(&held.value, &["ServeHTTP"])
            .filter(|_| !self.holds_router(&held.value, 0))?;
        let mut fields = self.heap.objects[id].fields.clone();
        fields.retain(|(_, it)| {
            matches!(self.resolve(&it.value), Value::Function(_)) && self.is_servable(&it.value)
        });
        let [(_, inner)] = &fields[..] else { return None };
        let mut served = self.unwrap_within(inner, depth + 1);
        let adapter = self.describe(held);
        served.wrappers.insert(0, Middleware { wraps: true, inner: Some(inner.site), ..adapter });
        Some(served)
    }
}
