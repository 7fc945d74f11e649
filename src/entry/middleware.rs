//! Describes a piece of middleware: its name, the function that runs, and where it comes from.

use super::Middleware;
use super::eval::{Evaluator, Held, Later, Value, positional};
use super::gate::{Sound, sound};
use super::handler::subtree;
use super::path::Piece;
use crate::ir::{DeclKind, Language, Name, NodeId, NodeKind, Origin};
use crate::link::{DeclRef, FileId, NodeRef, Program};

/// Outside functions that turn their last function argument into middleware.
const ADAPTERS: [&str; 13] = [
    "Depends",
    "Security",
    "Middleware",
    "from_fn",
    "from_fn_with_state",
    "map_request",
    "map_request_with_state",
    "createMiddleware",
    "MiddlewareFunc",
    "HandlerFunc",
    "WrapMiddleware",
    "HTTPMiddleware",
    "method_decorator",
];

/// The methods that frameworks call on a middleware, guard or filter object.
const WORKING_METHODS: [&str; 22] = [
    "new_transform",
    "layer",
    "call",
    "canActivate",
    "use",
    "intercept",
    "transform",
    "catch",
    "dispatch",
    "__call__",
    "has_permission",
    "has_object_permission",
    "process_request",
    "from_request_parts",
    "from_request",
    "doFilterInternal",
    "preHandle",
    "WrapUnary",
    "intercept_service",
    "interceptCall",
    "Handle",
    "ServeHTTP",
];

impl Middleware {
    /// Whether its name or its stage says that it is not about access: a logger, CORS, a pipe.
    pub fn sounds_open(&self) -> bool {
        sound(&self.name) == Sound::Open || matches!(self.stage.as_str(), "pipe" | "interceptor")
    }

    /// Whether its name, its library's or a name in its code speaks of access.
    pub fn sounds_like_access(&self, program: &Program) -> bool {
        let used = self.function.into_iter().flat_map(|function| {
            let facts = &program[function.file].facts;
            let nodes = super::handler::nodes_within(facts, function.decl);
            nodes.into_iter().filter_map(move |it| Some(facts.last_name(it)?.as_str()))
        });
        let mut names = used.chain([self.name.as_str()]).chain(self.external.as_deref());
        names.any(|it| sound(it) >= Sound::Access)
    }

    pub(super) fn new(name: impl Into<String>, file: FileId, line: u32) -> Middleware {
        Middleware {
            name: name.into(),
            site: None,
            file,
            line,
            function: None,
            external: None,
            is_gate: false,
            made_at: None,
            class: None,
            wraps: false,
            inner: None,
            is_mixin: false,
            stage: Name::default(),
            parameter: None,
            is_inert: false,
            challenge: None,
            settings: Vec::new(),
        }
    }

    /// Middleware that no expression applies: it is named and placed after its declaration.
    pub(super) fn declared(
        program: &Program,
        decl: DeclRef,
        function: Option<DeclRef>,
    ) -> Middleware {
        let class = program[decl].kind.is_type().then_some(decl);
        let named = Middleware::new(program[decl].name.as_str(), decl.file, program[decl].line);
        Middleware { function, class, ..named }
    }
}

impl<'p> Evaluator<'p> {
    /// All the middleware in a value, which may be a list or a builder's chain.
    pub fn middleware_in(&mut self, held: &Held) -> Vec<Middleware> {
        let mut all = Vec::new();
        for held in self.leaves(held) {
            let chain = self.layers_in(held);
            for held in chain {
                let held = self.past_adapter(held);
                let held = self.past_wrappers(held, &mut all);
                let mut middleware = self.describe(&held);
                let needs = middleware.function.map(|it| self.dependencies_of(it));
                let needs = needs.unwrap_or_default();
                middleware.is_gate |= needs.iter().any(|it| it.is_gate && it.function.is_none())
                    && sound(&middleware.name) != Sound::Open;
                all.extend(needs);
                all.push(middleware);
            }
        }
        all
    }

    /// The middleware in a value, to run at one of the framework's stages.
    pub fn middleware_at(&mut self, held: &Held, stage: &str) -> Vec<Middleware> {
        let all = self.middleware_in(held).into_iter();
        all.map(|it| Middleware { stage: stage.into(), ..it }).collect()
    }

    /// `ServiceBuilder::new().layer(a).layer(b)` as `a` and `b`.
    fn layers_in(&mut self, held: Held) -> Vec<Held> {
        let mut layers = Vec::new();
        let mut value = held.value.clone();
        let is_builder = self.language(held.site.file) == Language::Rust;
        while let Some((callee, args)) = self.heap.call(&value).filter(|_| is_builder)
            && let Some((builder, name)) = self.heap.member(&callee)
        {
            // The builder's other methods add the library's own layers.
            if name == "layer" || name == "option_layer" {
                layers.splice(0..0, positional(&args).cloned());
            }
            value = builder;
        }
        if layers.is_empty() { vec![held] } else { layers }
    }

    /// The middleware of `alice.New(a).Append(b).Then`.
    pub fn chained(&mut self, then: &Value) -> Vec<Middleware> {
        let (mut all, mut callee) = (Vec::new(), then.clone());
        while let Some((chain, _)) = self.heap.member(&callee).filter(|_| self.step()) {
            let chain = self.force(&chain);
            let Some((earlier, args)) = self.heap.call(&chain) else { break };
            let own: Vec<_> = positional(&args).flat_map(|held| self.middleware_in(held)).collect();
            all.splice(0..0, own);
            callee = earlier;
        }
        all
    }

    /// The layer of `option_layer(enabled.then(|| LAYER))`.
    fn optional_layer(&mut self, held: &Held) -> Option<Held> {
        let made = Some(&held.value)
            .filter(|_| self.language(held.site.file) == Language::Rust)
            .map(|it| self.resolve(it))?;
        let (Value::External(path), args) = self.heap.call(&made)? else { return None };
        let (_, given) = self
            .heap
            .call(&args.first().filter(|_| path.ends_with(".option_layer"))?.held.value)?;
        let layer = &given.first()?.held;
        Some(match self.resolve(&layer.value) {
            make @ Value::Function(_) => self.call_now(&make, Vec::new(), held.site).at(layer.site),
            _ => layer.clone(),
        })
    }

    fn past_adapter(&mut self, held: Held) -> Held {
        let held = self.optional_layer(&held).unwrap_or(held);
        let is_rust = self.language(held.site.file) == Language::Rust;
        let made = if is_rust { self.resolve(&held.value) } else { held.value.clone() };
        let Some((Value::External(path), args)) = self.heap.call(&made) else { return held };
        let name = path.rsplit('.').next().unwrap_or("");
        if ["Condition.new", "Condition.from_option", "Compat.new"]
            .iter()
            .any(|it| path.ends_with(it))
            && let Some(inner) = args.last().filter(|_| self.step())
        {
            return self.past_adapter(inner.held.clone());
        }
        let inner = match name.ends_with("state") {
            true => args.last(),
            false => args.first(),
        };
        match inner.filter(|_| ADAPTERS.contains(&name)) {
            Some(inner) if !self.name_of(inner.held.site).is_empty() => inner.held.clone(),
            Some(inner) => inner.held.value.clone().at(held.site),
            None => held,
        }
    }

    /// The middleware that a route's attribute names in a text: `wrap = "from_fn(check)"`.
    pub fn quoted_middleware(&mut self, quoted: &Held) -> Option<Middleware> {
        let (text, site) = (quoted.value.plain()?, quoted.site);
        let (called, rest) = text.split_once('(').unwrap_or((&text, ""));
        let named = |ev: &mut Self, path: &str| ev.quoted_constant(&Value::text(path).at(site));
        if called.ends_with("from_fn") {
            let name = rest.trim_end_matches(')');
            let function = named(self, name)?.at(site);
            return Some(Middleware { name: name.to_owned(), ..self.describe(&function) });
        }
        let maker = named(self, called).and_then(|it| self.function_in(&it));
        let made = maker.and_then(|it| self.program[it].ty.as_ref()?.last_name());
        let is_gate = sound(made.map_or(called, |it| it.as_str())) >= Sound::Access;
        let name = called.trim_start_matches("crate::");
        Some(Middleware { is_gate, ..Middleware::new(name, site.file, self.program[site].line) })
    }

    /// `jwt(…).unless({ path: ["/login"] })` as the middleware and the paths that it skips.
    pub fn without_exceptions(&mut self, held: Held) -> (Held, Vec<String>) {
        let Some((callee, args)) = self.heap.call(&held.value) else { return (held, Vec::new()) };
        let Some((inner, _)) = self.heap.member(&callee).filter(|(_, name)| name == "unless")
        else {
            return (held, Vec::new());
        };
        let listed = self.named(&args, "path").map(|it| self.leaves(&it)).unwrap_or_default();
        let path = |held: Held| match self.property(&held.value, "url").unwrap_or(held).value {
            Value::Pattern(pattern) => Some(Piece::new(&pattern, true).text),
            other => other.plain().map(|text| Piece::new(&text, false).text),
        };
        let exceptions = listed.into_iter().filter_map(path).filter(|it| it != "/").collect();
        let site = if let Value::Later(it) = inner { self.heap.laters[it].site } else { held.site };
        (inner.at(site), exceptions)
    }

    pub fn describe(&mut self, held: &Held) -> Middleware {
        let function = self.working_function(&held.value);
        // What a container injects has no value here, but its type tells whose method is called.
        let by_type = outside_path(self.program, held.site);
        let external = if function.is_none() { self.origin(&held.value).or(by_type) } else { None };
        let mut name = written_name(self.program, held.site);
        if name.is_empty() {
            name = self.handler_name(function, "(inline)");
        }
        let last_call = match self.peek(&held.value) {
            Value::Later(later) => self.heap.laters[later].site,
            _ => held.site,
        };
        let resolved = self.resolve(&held.value);
        let returns_handler = matches!(&resolved, Value::Function(it)
            if self.language(it.decl.file) == Language::Go
                && self.returned_closure(it.decl).is_some());
        let mut middleware = Middleware {
            site: Some(held.site),
            function,
            external,
            made_at: self.made_at(&held.value),
            class: self.class_in(&resolved),
            wraps: returns_handler,
            ..Middleware::new(name, held.site.file, self.program[held.site].line)
        };
        middleware.is_gate = self.is_gate(&middleware, Some(last_call));
        middleware
    }

    /// The call that gave a value, past the variables and members that have held it.
    pub fn made_at(&mut self, value: &Value) -> Option<NodeRef> {
        let mut value = value.clone();
        while self.heap.member(&value).is_some() && self.step() {
            value = self.advance(&value)?;
        }
        if let Some((callee, args)) = self.heap.call(&value)
            && args.len() == 1
            && self.heap.member(&callee).is_some_and(|(_, name)| name == "bind")
        {
            return None;
        }
        match value {
            Value::Later(later) => self.heap.call(&value).map(|_| self.heap.laters[later].site),
            Value::Object(object) => self.heap.objects[object].made_at,
            _ => None,
        }
    }

    /// The project class that a value is, or is an instance of.
    pub fn class_in(&mut self, value: &Value) -> Option<DeclRef> {
        match self.resolve(value) {
            Value::Class(class) => Some(class),
            Value::Object(object) => self.heap.objects[object].class,
            _ => None,
        }
    }

    /// A call that wraps the handler `inner`, as middleware.
    pub fn wrapper(&mut self, callee: &Value, later: usize, inner: Option<NodeRef>) -> Middleware {
        let Later { site: call, callee_site, .. } = self.heap.laters[later];
        let written = self.facts(call.file).call(call.node).map(|it| call.file.node(it.callee));
        // In `requireRole("admin")(handler)` the inner call says more.
        let is_curried = |it: &NodeRef| matches!(self.program[*it].kind, NodeKind::Call(_));
        let site = callee_site.or(written.filter(is_curried)).unwrap_or(call);
        let middleware = self.describe(&callee.clone().at(site));
        Middleware { made_at: middleware.made_at.or(Some(call)), wraps: true, inner, ..middleware }
    }

    /// The function that runs for each request, given a function, a factory's result or an object.
    pub fn working_function(&mut self, value: &Value) -> Option<DeclRef> {
        let resolved = self.resolve(value);
        let mut function = match &resolved {
            Value::Function(_) => self.function_in(&resolved)?,
            Value::Later(_) => {
                let (callee, args) = self.heap.call(&resolved)?;
                let given = positional(&args).rev().find_map(|it| self.function_in(&it.value));
                let is_adapter = matches!(&callee, Value::External(path)
                    if ADAPTERS.contains(&path.rsplit('.').next().unwrap_or("")));
                given.filter(|_| is_adapter).or_else(|| self.function_in(&callee))?
            }
            _ => self.method_of(&resolved, &WORKING_METHODS)?,
        };
        function = self.service_made_by(function).unwrap_or(function);
        for _ in 0..3 {
            function = self.returned_closure(function).unwrap_or(function);
        }
        Some(self.working_handler(function))
    }

    /// The `call` of the service that a tower layer or an Actix transform wraps the next one in.
    fn service_made_by(&self, function: DeclRef) -> Option<DeclRef> {
        let is_maker = matches!(self.program[function].name.as_str(), "layer" | "new_transform");
        let nodes = super::handler::nodes_within(self.facts(function.file), function.decl)
            .into_iter()
            .filter(|_| is_maker);
        let mut made = nodes.filter_map(|it| self.program.type_of(function.file.node(it)).class());
        made.find_map(|class| super::handler::method(self.program, class, "call"))
    }

    /// The closure that a factory or decorator returns, perhaps inside a conversion.
    pub fn returned_closure(&self, function: DeclRef) -> Option<DeclRef> {
        let facts = self.facts(function.file);
        if self.program[function].children.is_empty() {
            return None;
        }
        let closure_in = |mut node: NodeId| {
            for _ in 0..4 {
                node = match &facts[node].kind {
                    NodeKind::Function(decl) => return Some(function.file.decl(*decl)),
                    NodeKind::Cast { value, .. } => *value,
                    NodeKind::Local(local) => match facts[*local].origin {
                        Origin::Let(value) => value?,
                        _ => return None,
                    },
                    NodeKind::Call(call)
                        if !is_method_call(self.program, function, call.callee) =>
                    {
                        call.args.last()?.value
                    }
                    _ => return None,
                };
            }
            None
        };
        let own = subtree(facts, self.program[function].body).into_iter();
        own.filter(|node| facts[*node].owner == function.decl)
            .find_map(|node| match facts[node].kind {
                NodeKind::Return(Some(value)) => closure_in(value),
                _ => None,
            })
            .filter(|it| {
                self.program[*it].kind != DeclKind::Class && !self.program[*it].params.is_empty()
            })
    }
}

/// `roles.some(role => …)` takes a closure without returning it.
fn is_method_call(program: &Program, function: DeclRef, callee: NodeId) -> bool {
    let callee = function.file.node(callee);
    matches!(program[callee].kind, NodeKind::Member { .. })
        && !matches!(program.meaning(callee), crate::link::Meaning::External(_))
}

/// `auth.required` for `auth.required`, `this.auth.required(…)` and the like.
pub fn written_name(program: &Program, site: NodeRef) -> String {
    let facts = &program[site.file].facts;
    let (mut names, mut node) = (Vec::new(), site.node);
    loop {
        match &facts[node].kind {
            NodeKind::Call(call) => {
                // Of a builder's chain, the start tells what it is.
                names.clear();
                node = match &facts[call.callee].kind {
                    NodeKind::Member { object, name } if name == "bind" => *object,
                    _ => call.callee,
                };
            }
            NodeKind::Member { object, name } => {
                names.push(name.as_str());
                node = *object;
            }
            _ => break,
        }
    }
    names.extend(facts.last_name(node).map(|name| name.as_str()));
    names.reverse();
    let is_rust = program[site.file].source.language == Language::Rust;
    names.join(if is_rust { "::" } else { "." })
}

/// The outside name that an expression is or calls, be it a method of a value with an outside type.
fn outside_path(program: &Program, site: NodeRef) -> Option<String> {
    if let crate::link::Meaning::External(path) = program.meaning(site) {
        return Some(path.to_string());
    }
    let named = program[site.file].facts.call(site.node).map_or(site.node, |call| call.callee);
    let NodeKind::Member { object, name } = &program[site.file.node(named)].kind else {
        return None;
    };
    let crate::link::Type::External(owner, _) = program.type_of(site.file.node(*object)) else {
        return None;
    };
    Some(format!("{owner}.{name}"))
}
