//! From what a route is given to the function with the work in it.

use super::eval::{Evaluator, Held, Use, Value, positional};
use super::tree::{Handler, Nesting, RouterId};
use super::{Middleware, frameworks};
use crate::ir::{DeclId, DeclKind, FileFacts, Language, NodeId, NodeKind, Origin, Param};
use crate::link::{DeclRef, Meaning, NodeRef, Program, Type};
use crate::load::Role;

const MAX_WRAPPERS: usize = 24;
/// Outside functions that only change a handler's type.
const CONVERSIONS: [&str; 7] =
    ["HandlerFunc", "Handler", "WrapH", "WrapF", "WrapHandler", "HTTPHandler", "handle"];
/// Outside handlers that serve files, or a whole site of a library's own.
const NOT_ROUTES: [&str; 8] = [
    "FileServer",
    "FileServerFS",
    "static",
    "serve",
    "StaticFiles",
    "serveStatic",
    "urls",
    "as_asgi",
];

/// What is left of a handler once its wrappers are off.
pub struct Served {
    pub held: Held,
    /// The outermost first.
    pub wrappers: Vec<Middleware>,
    /// The innermost name by which it was handed over.
    pub named: Option<NodeRef>,
}

impl<'p> Evaluator<'p> {
    /// Gives a route its handler. Tells whether that turned out to be a router to mount.
    pub fn serve(&mut self, route: RouterId, held: &Held, it: &Use<'p>) -> bool {
        let mut chain = self.leaves(held);
        let routers: Vec<_> = chain.iter().filter_map(|it| self.router_in(&it.value)).collect();
        if !routers.is_empty() {
            self.serve_routers(route, &routers, it);
            return true;
        }
        let Some(last) = chain.pop() else { return true };
        for held in &chain {
            let middleware = self.middleware_in(held);
            self.tree.wrap(route, middleware);
        }
        let Served { held, wrappers, named } = self.unwrap(&last);
        self.tree.wrap(route, wrappers);
        if let Some(router) = self.router_behind(&held.value) {
            self.serve_routers(route, &[router], it);
            return true;
        }
        let origin = self.origin(&held.value).unwrap_or_default();
        if NOT_ROUTES.contains(&origin.rsplit('.').next().unwrap_or("")) {
            return true;
        }
        if !frameworks::views::serve(self, route, &held) {
            let function = self.function_in(&held.value).map(|it| self.working_handler(it));
            let name = self.name_of(named.unwrap_or(held.site));
            self.give_handler(route, function, None, name, Some(it.rule.site));
            if self.tree[route].methods.is_empty() {
                let defaults = it.rule.settings.words("default").filter_map(super::path::method);
                self.tree[route].methods.extend(defaults);
            }
        }
        false
    }

    fn serve_routers(&mut self, route: RouterId, routers: &[RouterId], it: &Use<'p>) {
        if it.rule.settings.is("nesting", "absolute") {
            self.tree[route].nesting = Nesting::Absolute;
        }
        routers.iter().for_each(|router| self.adopt(route, *router));
    }

    /// A router, or the one inside an object that serves requests by passing them to it.
    pub fn router_behind(&mut self, value: &Value) -> Option<RouterId> {
        self.router_in(value).or_else(|| {
            self.fields(value).iter().find_map(|(_, held)| match held.value {
                Value::Router(router) => Some(router),
                _ => None,
            })
        })
    }

    /// Sets the handler, with what its decorators and parameters put in front of it. Decorators
    /// above `after` are applied too late to guard the route.
    pub fn give_handler(
        &mut self,
        route: RouterId,
        function: Option<DeclRef>,
        controller: Option<DeclRef>,
        fallback_name: &str,
        after: Option<NodeRef>,
    ) {
        let name = self.handler_name(function, fallback_name);
        let mut handler = Handler { function, controller, name, ..Handler::default() };
        if let Some(function) = function {
            let declared = self.declared(function, after);
            handler.is_public = declared.is_public;
            if self.tree[route].methods.is_empty() {
                self.tree[route].methods = declared.methods;
            }
            self.tree.wrap(route, declared.middleware);
            let injected = self.injected(function);
            self.tree.wrap(route, injected);
        }
        self.tree[route].handler = Some(handler);
    }

    /// `Orders.cancel`, `cancelOrder`, or for a closure the name by which it was handed over.
    pub fn handler_name(&self, function: Option<DeclRef>, fallback: &str) -> String {
        let named = function.filter(|it| {
            let name = &self.program[*it].name;
            !(name.is_empty() || name == "default" || name.starts_with('/'))
        });
        let Some(function) = named else { return fallback.to_owned() };
        match self.program.class_of(function) {
            Some(class) => format!("{}.{}", self.program[class].name, self.program[function].name),
            None => self.program[function].name.to_string(),
        }
    }

    pub fn unwrap(&mut self, held: &Held) -> Served {
        self.unwrap_within(held, 0)
    }

    pub fn unwrap_within(&mut self, held: &Held, depth: usize) -> Served {
        let is_name = matches!(
            self.program[held.site].kind,
            NodeKind::Name(_) | NodeKind::Member { .. } | NodeKind::Local(_)
        );
        let named = is_name.then_some(held.site);
        let mut value = held.value.clone();
        for _ in 0..MAX_WRAPPERS {
            if depth < MAX_WRAPPERS
                && self.step()
                && let Some(served) = self.wrapped(&value, depth)
            {
                return Served { named: served.named.or(named), ..served };
            }
            let Some(next) = self.advance(&value) else { break };
            value = next;
        }
        let value = self.resolve(&value);
        if depth < MAX_WRAPPERS
            && let Some(served) = self.adapter_struct(&value.clone().at(held.site), depth)
        {
            return served;
        }
        // A struct that embeds a wrapped router serves through it.
        let is_wrapped =
            |it: &Held| matches!(it.value, Value::Later(_)) && self.holds_router(&it.value, 0);
        let inner = match value {
            Value::Object(id) if depth < MAX_WRAPPERS => {
                let mut fields = self.heap.objects[id].fields.iter();
                fields
                    .find(|(name, held)| name == "Handler" && is_wrapped(held))
                    .map(|it| it.1.clone())
            }
            _ => None,
        };
        match inner {
            Some(inner) => self.unwrap_within(&inner, depth + 1),
            None => Served { held: value.at(held.site), wrappers: Vec::new(), named },
        }
    }

    /// The handler among the arguments of a call, with the call as one more wrapper.
    pub fn wrapped(&mut self, value: &Value, depth: usize) -> Option<Served> {
        let (callee, args) = self.heap.call(value)?;
        let Value::Later(later) = *value else { return None };
        let site = self.heap.laters[later].site;
        let name = self.name_of(site);
        if matches!(name, "bind" | "as_view") {
            return None;
        }
        let unwrapped = positional(&args).map(|it| self.unwrap_within(it, depth + 1));
        let mut inner: Vec<_> = unwrapped.enumerate().collect();
        inner.retain(|(_, it)| self.is_servable(&it.held.value));
        let rank = |this: &mut Self, it: &Served| match &it.held.value {
            Value::Function(function) => {
                let does_work = this.returned_closure(function.decl).is_none();
                (u8::from(does_work), is_given_response(this.program, function.decl))
            }
            _ => (2, false),
        };
        let best = (0..inner.len()).max_by_key(|at| rank(self, &inner[*at].1))?;
        let is_object = |this: &Self, it: &Value| matches!(this.peek(it), Value::Object(_));
        let result = self.force(value);
        if is_object(self, &result) && !self.is_servable(&result) {
            return None;
        }
        let (position, mut served) = inner.remove(best);
        let handed =
            self.facts(site.file).call(site.node).and_then(|it| it.positional().nth(position));
        let handed = handed.map(|node| site.file.node(node));
        let mut wrappers = Vec::new();
        if matches!(name, "Then" | "ThenFunc") {
            wrappers = self.chained(&callee);
        } else if let Some(stack) = self.stacked(&callee) {
            wrappers = stack.iter().flat_map(|it| self.middleware_in(it)).collect();
        } else if !(CONVERSIONS.contains(&name) && matches!(callee, Value::External(_))) {
            let wrapper = self.wrapper(&callee, later, handed);
            if let Some(parts) = self
                .parts_of_wrapper(value, &served, depth)
                .filter(|it| it.len() >= served.wrappers.len() + inner.len())
            {
                let named = Middleware { function: None, wraps: false, is_inert: true, ..wrapper };
                served.wrappers = [named].into_iter().chain(parts).collect();
                return Some(served);
            }
            wrappers.push(wrapper);
        }
        wrappers.extend(inner.iter().flat_map(|(_, other)| self.middleware_in(&other.held)));
        served.wrappers.splice(0..0, wrappers);
        Some(served)
    }

    pub fn is_servable(&mut self, value: &Value) -> bool {
        let is_view = self.heap.call(value).is_some_and(|(callee, _)| {
            self.heap.member(&callee).is_some_and(|(_, name)| name == "as_view")
        });
        is_view
            || self.function_in(value).is_some_and(|it| could_take_request(self.program, it))
            || self.router_in(value).is_some()
    }

    pub fn function_in(&mut self, value: &Value) -> Option<DeclRef> {
        match self.resolve(value) {
            Value::Function(function) => {
                // The receiver's own method, where an interface names it.
                let this = (self.program[function.decl].body.is_none())
                    .then(|| self.force(&function.this));
                let own =
                    this.and_then(|it| self.method_of(&it, &[&self.program[function.decl].name]));
                own.or(Some(function.decl))
            }
            object @ Value::Object(_) => self.method_of(&object, &["ServeHTTP"]),
            _ => None,
        }
    }

    /// The first of these methods that an object or a class has.
    pub fn method_of(&self, value: &Value, names: &[&str]) -> Option<DeclRef> {
        let class = match value {
            Value::Object(object) => self.heap.objects[*object].class?,
            Value::Class(class) => *class,
            _ => return None,
        };
        names.iter().find_map(|name| method(self.program, class, name))
    }

    /// Past interfaces, generated adapters, and closures that only pass their parameters on.
    pub fn working_handler(&self, mut function: DeclRef) -> DeclRef {
        for _ in 0..4 {
            let next = match self.program[function].body {
                None => implementation(self.program, function),
                Some(_) if self.program[function.file].source.role == Role::Generated => {
                    adapted(self.program, function)
                }
                Some(body) => forwarded(self.program, function, body),
            };
            let Some(next) = next else { break };
            function = next;
        }
        function
    }
}

/// Of two Go functions that a wrapper is given, the one that can answer is the handler.
fn is_given_response(program: &Program, function: DeclRef) -> bool {
    program[function].params.iter().any(|param| {
        matches!(program.type_of_local(function.file, param.local),
            Type::External(path, _) if path.ends_with("ResponseWriter"))
    })
}

/// Go's types tell a handler from a callback that its factory is given.
fn could_take_request(program: &Program, function: DeclRef) -> bool {
    let is_request = |param: &Param| match program.type_of_local(function.file, param.local) {
        Type::External(path, _) => path != "context.Context",
        ty => matches!(ty, Type::Project(..) | Type::Unknown),
    };
    program[function.file].source.language != Language::Go
        || program[function].params.iter().any(is_request)
}

pub fn method(program: &Program, class: DeclRef, name: &str) -> Option<DeclRef> {
    match program.member(&Meaning::Decl(class), name) {
        Meaning::Decl(method) if program[method].kind.is_callable() => Some(method),
        _ => None,
    }
}

/// The one written implementation of a method, in its own app if there are several.
pub fn implementation(program: &Program, method: DeclRef) -> Option<DeclRef> {
    let is_written = |it: &DeclRef| {
        program[it.file].source.role == Role::Production && program[*it].body.is_some()
    };
    let mut all: Vec<_> =
        program.implementations(method).iter().copied().filter(is_written).collect();
    if all.len() > 1 {
        all.retain(|it| program.app_of(it.file).folder == program.app_of(method.file).folder);
    }
    (all.len() == 1).then(|| all[0])
}

/// The method of the same name that a generated adapter calls.
fn adapted(program: &Program, adapter: DeclRef) -> Option<DeclRef> {
    let nodes = nodes_within(&program[adapter.file].facts, adapter.decl);
    nodes.into_iter().find_map(|node| match program.meaning(adapter.file.node(node)) {
        Meaning::Decl(it) if *it != adapter && program[*it].name == program[adapter].name => {
            Some(*it).filter(|it| program[*it].kind.is_callable())
        }
        _ => None,
    })
}

/// What `(req, res) => controller.create(req, res)` calls.
fn forwarded(program: &Program, closure: DeclRef, body: NodeId) -> Option<DeclRef> {
    let facts = &program[closure.file].facts;
    let mut node = body;
    let call = loop {
        node = match &facts[node].kind {
            NodeKind::Block { statements, value: None } if statements.len() == 1 => statements[0],
            NodeKind::Return(Some(value)) => *value,
            NodeKind::Call(call) => break call,
            _ => return None,
        };
    };
    let is_parameter = |arg: NodeId| {
        matches!(facts[arg].kind, NodeKind::Local(it)
            if facts[it].owner == closure.decl && matches!(facts[it].origin, Origin::Param(_)))
    };
    let passes_on = !call.args.is_empty() && call.args.iter().all(|arg| is_parameter(arg.value));
    match program.meaning(closure.file.node(node)) {
        Meaning::Decl(it) if passes_on && program[closure].kind == DeclKind::Closure => {
            Some(*it).filter(|it| program[*it].kind.is_callable())
        }
        _ => None,
    }
}

/// The nodes of a declaration's body and of the closures in it.
pub fn nodes_within(facts: &FileFacts, decl: DeclId) -> Vec<NodeId> {
    subtree(facts, facts[decl].body)
}

pub fn subtree(facts: &FileFacts, roots: impl IntoIterator<Item = NodeId>) -> Vec<NodeId> {
    let mut nodes: Vec<_> = roots.into_iter().collect();
    let mut next = 0;
    while let Some(&node) = nodes.get(next) {
        match &facts[node].kind {
            NodeKind::Function(inner) => nodes.extend(facts[*inner].body),
            kind => kind.for_each_child(|child| nodes.push(child)),
        }
        next += 1;
    }
    nodes
}
