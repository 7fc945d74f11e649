//! Calls: which are entered, which are put off, and how arguments meet parameters.

use super::*;
use crate::link::Meaning;

const MAX_CALLS: usize = 64;
/// A table of routes may be registered by a function that calls itself for each level.
const MAX_RECURSION: usize = 5;

impl<'p> Evaluator<'p> {
    pub(super) fn call(&mut self, at: At, site: NodeRef, call: &'p Call) -> Value {
        let (receiver, callee) = self.callee(at, call.callee);
        let args = self.arguments(at, call);
        if self.calls_base_constructor(at, call) {
            self.construct_base(at, args, site);
            return Value::Unknown;
        }
        let callee = self.overload(callee, site);
        if let Some(value) = self.use_rules(site, receiver, &callee, &args) {
            return value;
        }
        if call.style == CallStyle::Literal {
            return self.literal(&callee, args, site);
        }
        let value = self.apply(callee, args, site);
        if let (Value::Later(later), NodeKind::Local(local)) =
            (&value, &self.facts(at.file)[call.callee].kind)
            && matches!(self.facts(at.file)[*local].origin, Origin::Param(_) | Origin::ItemOf(_))
        {
            self.heap.laters[*later].callee_site = self.slot(at, *local).map(|slot| slot.held.site);
        }
        value
    }

    /// The receiver, if there is one, and what is called.
    pub(super) fn callee(&mut self, at: At, node: NodeId) -> (Option<Held>, Value) {
        let site = at.file.node(node);
        match &self.program[site].kind {
            NodeKind::Member { object, name } => {
                let (receiver, callee) = self.member_at(at, site, *object, name);
                match (&receiver, callee) {
                    // `router.routes()` is a method, though `router.routes` is the router too.
                    (Some(it), Value::Router(_) | Value::Null) => {
                        let work = Work::Member(it.value.clone(), name.clone());
                        (receiver, self.heap.later(site, work, None))
                    }
                    (_, callee) => (receiver, callee),
                }
            }
            NodeKind::Index { object, index } => {
                let (object, index) = (self.held(at, *object), self.eval(at, *index));
                let callee = self.index(object.value.clone(), &index, site);
                (Some(object), callee)
            }
            _ => (None, self.eval(at, node)),
        }
    }

    pub(super) fn arguments(&mut self, at: At, call: &Call) -> Vec<Argument> {
        let mut args = Vec::with_capacity(call.args.len());
        for arg in &call.args {
            let held = self.held(at, arg.value);
            if !matches!(self.facts(at.file)[arg.value].kind, NodeKind::Spread(_)) {
                args.push(Argument { name: arg.name.clone(), held });
            } else if let Some(items) = self.items(&held.value) {
                args.extend(items.into_iter().map(Held::positional));
            } else {
                let fields = self.fields(&held.value).into_iter();
                args.extend(fields.map(|(name, held)| Argument { name: Some(name), held }));
            }
        }
        args
    }

    /// The overload that the linker chose, where we have only found one of the same name.
    fn overload(&self, callee: Value, site: NodeRef) -> Value {
        match (&callee, self.program.meaning(site)) {
            (Value::Function(found), Meaning::Decl(chosen))
                if found.decl.file == chosen.file
                    && self.program[found.decl].parent == self.program[*chosen].parent
                    && self.program[found.decl].name == self.program[*chosen].name =>
            {
                Value::function(*chosen, found.frame, found.this.clone())
            }
            _ => callee,
        }
    }

    /// Makes a call now if it can matter, and otherwise puts it off.
    pub(super) fn apply(&mut self, callee: Value, args: Vec<Argument>, site: NodeRef) -> Value {
        let is_entered = self.matters(&callee, &args) && self.stacked(&callee).is_none();
        let result = is_entered.then(|| self.call_now(&callee, args.clone(), site));
        match result {
            // The call is kept in sight: it may turn out to wrap a handler, or to be middleware.
            None | Some(Value::Unknown | Value::Function(_) | Value::Later(_)) => {
                self.heap.later(site, Work::Call(callee, args.into()), result)
            }
            Some(value) => value,
        }
    }

    fn matters(&mut self, callee: &Value, args: &[Argument]) -> bool {
        let is_relevant = |value: &Value| match value {
            Value::Function(function) => self.reach.has(function.decl),
            Value::Class(class) => {
                lineage(self.program, *class).iter().any(|it| self.reach.has(*it))
            }
            value => self.holds_router(value, 0),
        };
        if args.iter().any(|arg| is_relevant(&arg.held.value)) || is_relevant(callee) {
            return true;
        }
        match self.peek(callee) {
            Value::Function(function) => {
                let others = self.program.implementations(function.decl);
                self.holds_router(&function.this, 0)
                    || others.iter().any(|it| self.reach.has(*it))
                    || self.is_small_mutator(function.decl)
            }
            Value::Module(_) => {
                let default = self.resolve(callee);
                !matches!(default, Value::Module(_)) && self.matters(&default, args)
            }
            Value::External(_) | Value::Pending(_) | Value::Bound(_) => true,
            callee => self.heap.member(&callee).is_some_and(|(object, name)| {
                !matches!(self.peek(&object), Value::Later(_) | Value::Unknown)
                    || builtins::has_effects(&name)
            }),
        }
    }

    /// A helper of a few nodes that adds to a list, as a home-made route registry has.
    fn is_small_mutator(&self, function: DeclRef) -> bool {
        let Some(body) = self.program[function].body else { return false };
        let facts = self.facts(function.file);
        let NodeKind::Block { statements, .. } = &facts[body].kind else { return false };
        statements.len() <= 3
            && statements.iter().any(|statement| {
                let call = match facts[*statement].kind {
                    NodeKind::Assign { value, .. } => value,
                    _ => *statement,
                };
                facts.last_name(call).is_some_and(|name| name == "push" || name == "append")
            })
    }

    pub fn call_now(&mut self, callee: &Value, args: Vec<Argument>, site: NodeRef) -> Value {
        match self.resolve(callee) {
            Value::Function(function) => self.dispatch(&function, args, site),
            Value::Class(class) => self.construct(class, args, site),
            Value::Pending(pending) => self.decorate_with(pending, args),
            Value::Bound(bound) => self.call_bound(bound, args, site),
            Value::External(path) => match self.rules.creator(&path) {
                Some((framework, is_app)) => {
                    Value::Router(self.create(framework, is_app, &args, site))
                }
                None => self.builtin_function(&path, &args, site),
            },
            resolved => match self.heap.member(&resolved).or_else(|| self.heap.member(callee)) {
                Some((object, name)) => self.builtin_method(&object, &name, args, site),
                None => Value::Unknown,
            },
        }
    }

    /// Runs a method of the receiver's own class or, if that is unknown, each relevant one.
    fn dispatch(&mut self, function: &Closure, args: Vec<Argument>, site: NodeRef) -> Value {
        let declared = &self.program[function.decl];
        let others = self.program.implementations(function.decl);
        if !others.is_empty() && matches!(function.this, Value::Later(_)) {
            let this = self.force(&function.this);
            if let Value::Object(_) = this
                && let Value::Function(own) = self.member(this, &declared.name, site)
                && self.program[own.decl].body.is_some()
            {
                return self.invoke(&own, args, site);
            }
        }
        if declared.body.is_some() {
            return self.invoke(function, args, site);
        }
        let gets_router = args.iter().any(|it| self.holds_router(&it.held.value, 0));
        let mut result = Value::Unknown;
        for &decl in others {
            if others.len() == 1
                || self.reach.is_sure(decl)
                || (gets_router && self.reach.has(decl))
            {
                let this = self.instance_for(decl);
                let value = self.invoke(&Closure { decl, frame: None, this }, args.clone(), site);
                result = self.either(result, value, site);
            }
        }
        result
    }

    pub(super) fn invoke(
        &mut self,
        function: &Closure,
        args: Vec<Argument>,
        site: NodeRef,
    ) -> Value {
        let decl = function.decl;
        let repeats = self.calls.iter().filter(|it| **it == decl).count();
        let Some(body) = self.program[decl].body else { return Value::Unknown };
        let has_router = |it: &Argument| self.holds_router(&it.held.value, 0);
        let is_endless = repeats >= MAX_RECURSION || (repeats > 0 && !args.iter().any(has_router));
        if self.calls.len() >= MAX_CALLS || is_endless || self.program.is_test(decl) {
            return Value::Unknown;
        }
        let frame = self.new_frame(decl, function.frame, function.this.clone());
        let at = At { file: decl.file, frame };
        self.runs.insert(decl, frame);
        self.calls.push(decl);
        // Work that declares routes is not cut short by the small budget of a mere value.
        let floor = if self.reach.has(decl) { self.root_floor } else { self.floor };
        self.apart(floor, self.doubt, |this| {
            this.bind_parameters(at, decl, args, site);
            this.eval(at, body)
        });
        self.calls.pop();
        self.heap.frames[frame].result.take().unwrap_or_default()
    }

    fn bind_parameters(&mut self, at: At, decl: DeclRef, mut args: Vec<Argument>, site: NodeRef) {
        let facts = self.facts(at.file);
        for param in &self.program[decl].params {
            let name = &facts[param.local].name;
            let given = args.iter().position(|arg| arg.name.as_ref() == Some(name));
            let held = if param.is_rest {
                self.rest(name, &mut args, at.file).at(site)
            } else if let Some(given) = given.or(args.iter().position(|arg| arg.name.is_none())) {
                args.remove(given).held
            } else if let Some(default) = param.default {
                let held = self.held(at, default);
                // A function that runs by itself may be given anything by its real callers.
                let is_flag = matches!(held.value, Value::Bool(_));
                if self.calls.len() == 1 || is_flag {
                    held.value.as_default().at(held.site)
                } else {
                    held
                }
            } else {
                Value::Unknown.at(site)
            };
            self.bind(at, param.local, held);
        }
    }

    fn rest(&mut self, name: &str, args: &mut Vec<Argument>, file: FileId) -> Value {
        let has_positional = args.iter().any(|arg| arg.name.is_none());
        if self.language(file) == Language::Python && !has_positional && name != "args" {
            let fields = args.drain(..).filter_map(|arg| Some((arg.name?, arg.held))).collect();
            return self.heap.object(Object { fields, ..Object::default() });
        }
        let items = args.extract_if(.., |arg| arg.name.is_none()).map(|arg| arg.held).collect();
        self.heap.list(items)
    }
}
