//! What each role does to the tree of routers when the evaluator meets a marked call.

use super::eval::{Argument, Evaluator, Held, Use, Value};
use super::path::Piece;
use super::rules::{Role, Rule, Settings};
use super::tree::{Item, Kind, Layer, Nesting, Reach, RouterId};
use super::{frameworks, gate};
use crate::ir::{Language, Name};
use crate::link::NodeRef;

impl<'p> Evaluator<'p> {
    /// The value of a call, if it turns out to be what one of its marks says.
    pub fn use_rules(
        &mut self,
        site: NodeRef,
        receiver: Option<Held>,
        callee: &Value,
        args: &[Argument],
    ) -> Option<Value> {
        let mut rules = self.rules.at(site).iter().filter(|rule| !rule.is_declarative());
        let is_own = matches!(callee, Value::Function(it) if self.program[it.decl].body.is_some());
        if is_own || rules.clone().next().is_none() {
            return None;
        }
        let router = receiver.as_ref().and_then(|receiver| self.receiver_router(receiver));
        let rule = match router {
            Some(router) => {
                let query = self.tree[router].framework.query();
                rules.find(|rule| rule.settings.query() == query)
            }
            None => rules.find(|rule| self.comes_from(rule, receiver.as_ref(), callee)),
        };
        let name = self.heap.member(callee).map_or(self.name_of(site).into(), |(_, name)| name);
        let mut it = Use { rule: *rule?, name, router, args: args.to_vec(), decorated: None };
        self.align_optional_path(&mut it);
        match it.rule.role {
            Role::Entry => self.entry(it, callee),
            _ => Some(self.perform(it)),
        }
    }

    fn comes_from(&mut self, rule: &Rule, receiver: Option<&Held>, callee: &Value) -> bool {
        if rule.settings.get("from").is_none() {
            return false;
        }
        let typed = receiver.is_some_and(|it| {
            let ty = self.program.type_of(it.site);
            matches!(ty, crate::link::Type::External(path, _) if rule.settings.covers("from", path))
        });
        rule.is_imported(self.program)
            || (typed && rule.role == Role::Entry)
            || self.origin(callee).is_some_and(|path| rule.settings.covers("from", &path))
    }

    /// `handle := group.Handle`, to be called elsewhere.
    pub fn bound_method(&mut self, site: NodeRef, receiver: &Held) -> Option<Value> {
        let rules = self.rules.at(site);
        rules.first()?;
        let router = self.receiver_router(receiver)?;
        let rule =
            *rules.iter().find(|it| it.settings.query() == self.tree[router].framework.query())?;
        let name = self.name_of(site).into();
        self.heap.pending.push(Use {
            rule,
            name,
            router: Some(router),
            args: Vec::new(),
            decorated: None,
        });
        Some(Value::Bound(self.heap.pending.len() - 1))
    }

    pub fn call_bound(&mut self, bound: usize, args: Vec<Argument>, site: NodeRef) -> Value {
        let mut it = Use { args, ..self.heap.pending[bound].clone() };
        it.rule.site = site;
        self.align_optional_path(&mut it);
        self.perform(it)
    }

    /// A decorator meets its function.
    pub fn decorate_with(&mut self, pending: usize, args: Vec<Argument>) -> Value {
        let Some(decorated) = args.into_iter().next().map(|arg| arg.held) else {
            return Value::Unknown;
        };
        let it = Use { decorated: Some(decorated.clone()), ..self.heap.pending[pending].clone() };
        match it.rule.role {
            Role::Entry => self.entry(it, &Value::Unknown).unwrap_or_default(),
            _ => {
                self.perform(it);
                decorated.value
            }
        }
    }

    /// The functions of a use; or, in Python, nothing yet, since the call is then a decorator.
    pub fn subjects(&mut self, it: &Use<'p>, key: &str) -> Result<Vec<Held>, Value> {
        let mut found = match &it.decorated {
            Some(decorated) => vec![decorated.clone()],
            None if key == "middleware" => self.pick_all(it, key),
            None => self.pick(it, key),
        };
        found.retain(|held| !matches!(held.value, Value::Text(_) | Value::Number(_)));
        if found.is_empty() && self.language(it.rule.site.file) == Language::Python {
            self.heap.pending.push(it.clone());
            return Err(Value::Pending(self.heap.pending.len() - 1));
        }
        Ok(found)
    }

    fn perform(&mut self, it: Use<'p>) -> Value {
        self.performed.insert(it.rule.site);
        let done = match it.rule.role {
            Role::Route => self.route(&it),
            Role::Group => Ok(self.group(&it)),
            Role::Mount => Ok(self.mount(&it)),
            Role::Middleware => self.add_middleware(&it),
            Role::Errors => self.add_errors(&it),
            Role::Option => {
                it.router.inspect(|router| self.configure(*router, &it)).ok_or(Value::Unknown)
            }
            Role::Controller | Role::Entry => Err(Value::Unknown),
        };
        done.map_or_else(|value| value, Value::Router)
    }

    /// A call of one of the framework's `apps` or `routers`.
    pub fn create(
        &mut self,
        settings: Settings<'p>,
        is_app: bool,
        args: &[Argument],
        site: NodeRef,
    ) -> RouterId {
        let router = self.tree.add(settings, site, if is_app { Kind::App } else { Kind::Part });
        let rule = Rule::new(Role::Group, settings, site);
        let it =
            Use { rule, name: Name::default(), router: None, args: args.to_vec(), decorated: None };
        self.configure(router, &it);
        self.mount_targets(router, &it);
        router
    }

    /// The receiver, or a router of its own for a function that has none.
    pub fn container(&mut self, it: &Use<'p>) -> RouterId {
        it.router.unwrap_or_else(|| {
            let settings = it.rule.settings;
            let kind = match settings.get("makes") {
                Some("app") => Kind::App,
                Some("router") => Kind::Part,
                _ => Kind::Fragment,
            };
            self.tree.add(
                self.rules.framework(settings.query()).unwrap_or(settings),
                it.rule.site,
                kind,
            )
        })
    }

    /// Gives a router the path, the methods and the middleware of a use.
    pub fn configure(&mut self, router: RouterId, it: &Use<'p>) {
        let (paths, method) = self.paths(it);
        let methods = method.map_or_else(|| self.methods(it), |method| vec![method]);
        if !paths.is_empty() {
            self.tree[router].paths = paths;
        }
        self.tree[router].methods.extend(methods);
        for predicate in self.pick(it, "predicate") {
            self.read_predicate(router, &predicate.value, 0);
        }
        for selector in it.rule.settings.words("middleware") {
            let is_stage = self.tree[router].framework.words("stages").any(|it| it == selector);
            for held in self.select(&it.args, selector) {
                let middleware = self.middleware_at(&held, if is_stage { selector } else { "" });
                self.tree.wrap(router, middleware);
            }
        }
        for held in self.pick_all(it, "errors") {
            self.add_error_handler(router, &held);
        }
        if let Some(parent) =
            self.pick(it, "parent").first().and_then(|it| self.router_in(&it.value))
        {
            self.tree.mount(parent, router);
        }
    }

    /// `GET("/orders").and(accept(JSON))`, as Spring's functional routes have it.
    fn read_predicate(&mut self, router: RouterId, predicate: &Value, depth: u32) {
        let predicate = self.force(predicate);
        let (Some((callee, args)), Value::Later(later)) = (self.heap.call(&predicate), predicate)
        else {
            return;
        };
        let name = self.name_of(self.heap.laters[later].site);
        let Some(first) = args.first().filter(|_| depth < 8) else { return };
        if let Some((left, _)) = self.heap.member(&callee).filter(|_| name == "and") {
            self.read_predicate(router, &left, depth + 1);
            self.read_predicate(router, &first.held.value, depth + 1);
        } else if name == "method" {
            let method = super::path::method(self.name_of(first.held.site));
            self.tree[router].methods.extend(method);
        } else if name == "path" || super::path::method(name).is_some() {
            self.tree[router].methods.extend(super::path::method(name));
            self.tree[router].paths = vec![Piece::new(&self.spelled(&first.held), false)];
        }
    }

    fn group(&mut self, it: &Use<'p>) -> RouterId {
        let group = match it.router {
            // `Methods("GET")` after the handler narrows that route.
            Some(router) if self.tree[router].handler.is_some() => router,
            Some(router) => self.tree.group(router, it.rule.site),
            None => self.container(it),
        };
        self.configure(group, it);
        self.mount_targets(group, it);
        if let Some(callback) = self.pick(it, "callback").first() {
            self.call_back(group, callback, it);
        }
        it.router.filter(|_| it.rule.settings.is("returns", "receiver")).unwrap_or(group)
    }

    fn call_back(&mut self, group: RouterId, callback: &Held, it: &Use<'p>) {
        let site = it.rule.site;
        if frameworks::fastify::autoload(self, group, callback, it) {
            return;
        }
        // Such a plugin adds its hook to the scope that registers it.
        if matches!(&callback.value, Value::External(it) if it.contains("bearer-auth")) {
            let gate = self.describe(callback);
            return self.tree.wrap(it.router.unwrap_or(group), [gate]);
        }
        let (function, shares_parent) = frameworks::fastify::plugin(self, &callback.value);
        let router = it.router.filter(|_| shares_parent).unwrap_or(group);
        let mut args = vec![Value::Router(router).at(site).positional()];
        args.extend(self.pick(it, "options").into_iter().map(Held::positional));
        // A supplier returns its routes, where a consumer adds them to what it is given.
        if let Value::Router(returned) = self.call_now(&function, args, site)
            && self.language(site.file) == Language::Java
        {
            self.adopt(group, returned);
        }
    }

    fn mount(&mut self, it: &Use<'p>) -> RouterId {
        let container = self.container(it);
        let point = self.tree.group(container, it.rule.site);
        self.configure(point, it);
        if it.rule.settings.is("nesting", "replace") {
            self.tree[point].nesting = Nesting::Replace;
        }
        self.mount_targets(point, it);
        if let Some(callback) = self.pick(it, "callback").pop() {
            self.call_back(point, &callback, it);
        }
        // Over `get(handler)` the path is the route's own, not a prefix that could be left off.
        let is_fragment =
            |item: &Item| matches!(item, Item::Child(it) if self.tree[*it].kind == Kind::Fragment);
        if self.tree[point].items.iter().any(is_fragment) && !self.is_known(point, it) {
            self.withdraw(container, point);
        }
        container
    }

    fn mount_targets(&mut self, point: RouterId, it: &Use<'p>) {
        for target in self.pick(it, "target") {
            let target = frameworks::django::included(self, &target).unwrap_or(target);
            for held in self.leaves(&target) {
                self.attach(point, &held, it);
            }
        }
    }

    /// Mounts a router, or the routes that a function or class declares.
    fn attach(&mut self, point: RouterId, held: &Held, it: &Use<'p>) {
        let served = self.unwrap(held);
        match served.held.value {
            Value::Function(function) => self.register(point, function.decl),
            Value::Class(class) if it.rule.settings.is("read", "viewset") => {
                frameworks::rest_framework::register(self, point, class);
            }
            value => {
                if let Some(router) = self.router_behind(&value) {
                    self.tree.wrap(point, served.wrappers);
                    self.adopt(point, router);
                }
            }
        }
    }

    /// A group is mounted together with the router that it was made from.
    pub fn adopt(&mut self, point: RouterId, router: RouterId) {
        let top = self.tree.top(router);
        if top != self.tree.top(point) {
            self.tree.mount(point, top);
        }
    }

    fn add_middleware(&mut self, it: &Use<'p>) -> Result<RouterId, Value> {
        let given = self.subjects(it, "middleware")?;
        let router = it.router.ok_or(Value::Unknown)?;
        let (paths, _) = self.paths(it);
        let reach = match it.rule.settings.get("covers") {
            Some("later") => Reach::Later,
            Some("earlier") => Reach::Earlier,
            Some("around") => Reach::Around,
            _ => Reach::All,
        };
        let named = self.pick(it, "stage-from").pop().and_then(|held| held.value.plain());
        let stage = named.as_deref().or(it.rule.settings.get("stage")).unwrap_or("");
        for held in given.iter().flat_map(|held| self.leaves(held)).collect::<Vec<_>>() {
            if let Some(child) = self.router_in(&held.value) {
                let point = self.tree.group(router, it.rule.site);
                self.tree[point].paths = paths.clone();
                self.adopt(point, child);
            } else if self.has_arity(&held, it.rule.settings.get("error-arity")) {
                self.add_error_handler(router, &held);
            } else {
                let (held, listed) = self.without_exceptions(held);
                let mut all = self.decorators_of_hook(&held, it.rule.site, stage);
                all.extend(self.middleware_at(&held, stage));
                for middleware in all {
                    let skipped =
                        middleware.function.map(|it| gate::skipped_paths(self.program, it));
                    let exceptions = [listed.clone(), skipped.unwrap_or_default()].concat();
                    let scopes = paths.iter().map(|piece| piece.text.clone()).collect();
                    let layer = Layer { middleware, reach, scopes, exceptions };
                    self.tree.add_item(router, Item::Middleware(layer), it.rule.settings);
                }
            }
        }
        Ok(router)
    }

    fn has_arity(&mut self, held: &Held, arity: Option<&str>) -> bool {
        let Some(arity) = arity.and_then(|arity| arity.parse::<usize>().ok()) else { return false };
        matches!(
            self.resolve(&held.value),
            Value::Function(it) if self.program[it.decl].params.len() == arity
        )
    }
}
