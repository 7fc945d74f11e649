//! Calls of the project's functions and classes, and of those in stubs.

use super::rows::Use;
use super::value::{Arguments, Frame, Invocation, Object, Value};
use super::{MAX_CALLS, Tracer};
use crate::contract::extractors;
use crate::ir::{Call, CallStyle, DeclKind, Imported, Language, NodeId, NodeKind};
use crate::library::{Nature, Part, Table, TypeId};
use crate::link::{DeclRef, Meaning, NodeRef};
use crate::model::Place;
use std::rc::Rc;

/// A method of a stub with this before its name stands in for it here, and is run nowhere else.
const STAND_IN: &str = "wire_";

impl<'w> Tracer<'w> {
    pub(super) fn call(&mut self, call: &'w Call, node: NodeId) -> Value<'w> {
        let (facts, at) = (self.facts(), self.at(node));
        let name = facts.last_name(call.callee).cloned().unwrap_or_default();
        let (receiver, callee) = match &facts[call.callee].kind {
            NodeKind::Member { object, .. } if matches!(facts[*object].kind, NodeKind::Super) => {
                return self.call_inherited(call, &name, node);
            }
            NodeKind::Member { object, .. } => (self.eval(*object), Value::Unknown),
            NodeKind::Name(_) if self.language() == Language::Java => {
                (self.frame.this.clone(), Value::Unknown)
            }
            _ => (Value::Null, self.eval(call.callee)),
        };
        let args = self.arguments(call);
        if let Value::Handler(result) = &callee {
            return (**result).clone();
        }
        if call.style == CallStyle::Macro && name == "json" {
            return self.json_macro(call, node);
        }
        if self.language() == Language::Rust {
            self.note_extractors(call, node);
        }
        let own = match &receiver {
            Value::Object(object) => object
                .get(&name)
                .or_else(|| Some(self.declared(self.method_of(object.class?, &name, None)?))),
            Value::Class(class) if self.is_script() => {
                self.method_of(*class, &name, None).map(|it| self.declared(it))
            }
            _ => None,
        };
        // Overloads have been chosen already.
        let own = own.filter(|_| {
            self.is_script()
                || !matches!(
                    self.program.meaning(at),
                    Meaning::Decl(it) if self.is_chosen(*it, &receiver)
                )
        });
        let target = match (own.unwrap_or(callee), self.program.meaning(at)) {
            (Value::Class(_) | Value::Function(_, None), Meaning::Decl(decl))
                if !self.is_script() && matches!(receiver, Value::Null) =>
            {
                self.declared(*decl)
            }
            (target @ (Value::Class(_) | Value::Function(..) | Value::Either(_)), _) => target,
            (later @ Value::Later(_), _) => self.forced(&later),
            (_, Meaning::Decl(decl)) => self.declared(*decl),
            _ => Value::Unknown,
        };
        let is_callable = |it: &&Value<'w>| matches!(it, Value::Class(_) | Value::Function(..));
        let targets: Vec<&Value<'w>> = target.cases().iter().filter(is_callable).collect();
        if targets.is_empty() {
            let path = match self.program.meaning(self.at(call.callee)) {
                Meaning::External(path) if !self.is_request_variable(call.callee) => path.clone(),
                _ => Default::default(),
            };
            let used = Use { name, path, receiver, args, node, call: Some(call) };
            return self.by_rows(Table::Call, &used).unwrap_or_else(|| self.unmodelled(&used));
        }
        let results: Vec<Value<'w>> = targets
            .into_iter()
            .map(|it| self.call_value(it, receiver.clone(), args.clone(), node))
            .collect();
        Value::either(results)
    }

    /// Whether the method that linking chose is also the one that the receiver's own class has.
    fn is_chosen(&self, method: DeclRef, receiver: &Value<'w>) -> bool {
        let Value::Object(object) = receiver else { return true };
        let own = object
            .class
            .and_then(|class| self.world.member(class, &self.program[method].name, None));
        own.is_none_or(|own| {
            self.program.class_of(own) == self.program.class_of(method)
                || self.program[own].params.len() != self.program[method].params.len()
        })
    }

    fn arguments(&mut self, call: &Call) -> Arguments<'w> {
        let mut args = Arguments::default();
        for arg in &call.args {
            let value = self.eval(arg.value);
            match &arg.name {
                Some(name) => args.named.push((name.clone(), value)),
                None => args.positional.push(value),
            }
        }
        args
    }

    /// `parts.extract::<Query<Filter>>()` in an extractor of the project's.
    fn note_extractors(&mut self, call: &Call, node: NodeId) {
        let (scope, line) = (self.frame.function, self.facts()[node].line);
        for binding in call
            .type_args
            .iter()
            .flat_map(|ty| extractors::extracted(self.route, scope, ty, line, 0))
        {
            self.inputs.bind(binding);
        }
    }

    fn call_inherited(&mut self, call: &Call, name: &str, node: NodeId) -> Value<'w> {
        let (args, this) = (self.arguments(call), self.frame.this.clone());
        let own = self.program.enclosing_class(self.frame.function);
        let class = match &this {
            Value::Object(object) => object.class.or(own),
            _ => own,
        };
        let method = class.and_then(|class| self.method_of(class, name, own));
        method
            .filter(|it| self.program[*it].kind.is_callable())
            .map(|it| self.invoke(it, this, args, node))
            .unwrap_or_default()
    }

    pub(super) fn method_of(
        &self,
        class: DeclRef,
        name: &str,
        after: Option<DeclRef>,
    ) -> Option<DeclRef> {
        let own = self.world.member(class, name, after);
        let is_of_library = own.is_none_or(|it| self.program.is_stub(it.file))
            && self.route.language == Language::Python;
        let stand_in =
            is_of_library.then(|| self.world.member(class, &format!("{STAND_IN}{name}"), after));
        stand_in.flatten().or(own)
    }

    pub(super) fn call_value(
        &mut self,
        callee: &Value<'w>,
        this: Value<'w>,
        args: Arguments<'w>,
        node: NodeId,
    ) -> Value<'w> {
        match callee {
            Value::Class(class) => self.construct(*class, args, node),
            Value::Function(function, Some(frame)) => self.run_in(
                Frame { function: *function, ..(**frame).clone() },
                args,
                Some(self.at(node)),
            ),
            Value::Function(function, None) => self.invoke(*function, this, args, node),
            _ => Value::Unknown,
        }
    }

    fn construct(&mut self, class: DeclRef, args: Arguments<'w>, node: NodeId) -> Value<'w> {
        let at = self.at(node);
        let is_conversion = self.language() == Language::Go
            && self.facts().call(node).is_some_and(|it| it.style == CallStyle::Plain);
        if is_conversion || self.program[class].kind == DeclKind::Enum {
            return Value::Unknown;
        }
        let object = Rc::new(Object { class: Some(class), made_at: Some(at), ..Object::default() });
        args.named
            .iter()
            .for_each(|(name, value)| object.set(Some(name.clone()), value.clone(), at, true));
        let made = Value::Object(object.clone());
        if self.route.wire.is_schema_class(class) {
            if let Some(address) = args.all().find_map(Value::address) {
                self.decode(address, &made, None, node);
            }
        } else if let Some(constructor) = self
            .program
            .constructor_for(at)
            .filter(|_| args.all().any(|it| self.leads_to_request(it)))
        {
            self.run(constructor, made.clone(), args, Some(at));
        } else if self.language() == Language::Rust {
            let held = args.positional.into_iter().enumerate();
            held.for_each(|(position, value)| {
                object.set(Some(position.to_string().into()), value, at, true)
            });
        }
        made
    }

    /// Runs a function now if the request goes into it, and else when its result is wanted.
    pub(super) fn invoke(
        &mut self,
        function: DeclRef,
        this: Value<'w>,
        args: Arguments<'w>,
        node: NodeId,
    ) -> Value<'w> {
        let function = match self.program.implementations(function) {
            [only] if self.program[function].body.is_none() => *only,
            _ => function,
        };
        let is_own_method = matches!(
            &this,
            Value::Object(it)
                if it.class.is_some()
                    && (it.made_at.is_none() || self.program.is_stub(function.file))
        );
        let takes_callback = args.all().any(|it| matches!(it, Value::Function(_, Some(_))));
        let is_entered = is_own_method
            || self.program.is_stub(function.file)
            || args.all().chain([&this]).any(|it| self.leads_to_request(it))
            || self.imports_request(function);
        let at = self.at(node);
        if is_entered && self.program[function].body.is_some() {
            let result = self.run(function, this, args, Some(at));
            return if matches!(result, Value::Later(_)) || !result.is_opaque() {
                result
            } else {
                self.typed_result(result, at)
            };
        }
        if takes_callback {
            self.run_callbacks(&args, Value::Unknown, node);
        }
        Value::Later(Rc::new(Invocation { function, this, args, at }))
    }

    /// The call's own type has the type arguments that the function's result lacks.
    fn typed_result(&mut self, result: Value<'w>, at: NodeRef) -> Value<'w> {
        if self.has_shape(&Value::Typed(at)) { Value::Typed(at) } else { result }
    }

    /// Whether a value is the request, the response, or something from which input can be read.
    pub(super) fn leads_to_request(&self, value: &Value<'w>) -> bool {
        let is_live = |value: &Value<'w>| match value {
            Value::Input(address, _) => {
                address.path.is_empty() || address.place == Place::Body && self.is_script()
            }
            Value::Outside(_) => true,
            _ => self.types_of(value).iter().any(|id| {
                matches!(self.world.library.nature(*id), Some(Nature::Request | Nature::Reply))
                    || self.language() == Language::Java && self.has_parameters(*id)
            }),
        };
        value.cases().iter().any(|case| match case {
            Value::Object(object) => {
                is_live(case) || object.entries.borrow().iter().any(|it| is_live(&it.value))
            }
            _ => is_live(case),
        })
    }

    /// Whether a function may have the request without being given it: as a library's variable, or
    /// injected.
    fn imports_request(&self, function: DeclRef) -> bool {
        let (file, library) = (&self.program[function.file], self.world.library);
        file.facts.imports.iter().any(|import| {
            let Imported::Named(name) = &import.item else { return false };
            let path = || format!("{}.{name}", import.module);
            match file.source.language {
                Language::Python => name == "request" && self.holds_request(&path()),
                Language::Java
                    if library
                        .models
                        .iter()
                        .any(|it| it.is_imported && it.holds(&import.module)) =>
                {
                    library
                        .type_at(Language::Java, &path())
                        .is_some_and(|id| self.has_parameters(id))
                }
                _ => false,
            }
        })
    }

    /// Whether the query can be read from a value of this type.
    fn has_parameters(&self, id: TypeId) -> bool {
        let library = self.world.library;
        library.lineage(id).iter().any(|id| {
            let mut rows = library.models[library.model_of(*id)].rows.call.iter();
            rows.any(|row| {
                row.part == Some(Part::Query)
                    && row.on.iter().any(|on| on == library.type_name(*id))
            })
        })
    }

    /// The result of a call that was put off.
    pub(super) fn forced(&mut self, value: &Value<'w>) -> Value<'w> {
        let mut value = value.clone();
        for _ in 0..MAX_CALLS {
            let Value::Later(call) = value else { break };
            value = self.run(call.function, call.this.clone(), call.args.clone(), Some(call.at));
        }
        value
    }

    pub(super) fn run(
        &mut self,
        function: DeclRef,
        this: Value<'w>,
        args: Arguments<'w>,
        call: Option<NodeRef>,
    ) -> Value<'w> {
        self.run_in(Frame::new(function, this), args, call)
    }

    pub(super) fn run_in(
        &mut self,
        frame: Frame<'w>,
        args: Arguments<'w>,
        call: Option<NodeRef>,
    ) -> Value<'w> {
        let function = frame.function;
        let declared = &self.program[function];
        let is_running = self.calls.iter().any(|(own, _)| *own == function);
        let can_enter = !is_running
            && self.calls.len() < MAX_CALLS
            && (self.program.is_stub(function.file) || self.world.is_read(function.file));
        let Some(body) = declared.body.filter(|_| can_enter) else { return Value::Unknown };
        let (frame, flow) =
            (std::mem::replace(&mut self.frame, frame), std::mem::take(&mut self.flow));
        self.calls.push((function, call));
        self.receive(&args, call.is_some(), body);
        self.eval(body);
        self.calls.pop();
        self.frame = frame;
        let ended = std::mem::replace(&mut self.flow, flow);
        match (ended.returned.is_empty(), ended.has_left) {
            (true, true) => Value::Failure,
            (true, false) => Value::Null,
            (false, _) => Value::either(ended.returned),
        }
    }

    fn receive(&mut self, args: &Arguments<'w>, takes_defaults: bool, body: NodeId) {
        let function = self.frame.function;
        for (at, param) in self.program[function].params.iter().enumerate() {
            let name = &self.facts()[param.local].name;
            let named = || args.named.iter().find(|(own, _)| own == name).map(|(_, value)| value);
            let value = match (args.positional.get(at).or_else(named), param.default) {
                _ if param.is_rest => Value::Unknown,
                (Some(Value::Outside(_)), _)
                    if let Some(own) =
                        self.declared_type(param.local).filter(|it| self.leads_to_request(it)) =>
                {
                    own
                }
                (Some(given @ Value::Input(..)), _)
                    if let Some(declared) = self.declared_type(param.local) =>
                {
                    self.as_type(given.clone(), declared, body)
                }
                (Some(given), _) => given.clone(),
                (None, Some(default)) if takes_defaults => self.eval(default),
                (None, _) => Value::Unknown,
            };
            self.set_local(param.local, value);
        }
    }

    /// Runs the closures among the arguments, and gives what the last one returns.
    pub(super) fn run_callbacks(
        &mut self,
        args: &Arguments<'w>,
        given: Value<'w>,
        node: NodeId,
    ) -> Option<Value<'w>> {
        let pending = self.pending;
        let closures = args.all().filter(|it| matches!(it, Value::Function(..)));
        let results: Vec<Value<'w>> = closures
            .map(|it| self.call_value(it, Value::Unknown, Arguments::of(vec![given.clone()]), node))
            .collect();
        self.pending = pending;
        results.into_iter().next_back()
    }
}
