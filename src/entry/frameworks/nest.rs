//! NestJS: versions, the router module, global guards and filters, and middleware bound by path.

use crate::entry::Middleware;
use crate::entry::controllers::Hosts;
use crate::entry::eval::{Argument, Evaluator, Held, Value, positional};
use crate::entry::path::{self, Piece};
use crate::entry::rules::Rule;
use crate::entry::tree::{Found, RouterId};
use crate::ir::NodeKind;
use crate::link::{DeclRef, NodeRef};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Nest {
    /// The text before a version's number, if versions are part of the path.
    version_prefix: Option<String>,
    default_versions: Vec<String>,
    module_paths: FxHashMap<DeclRef, Vec<Piece>>,
    global_prefixes: Vec<String>,
    unprefixed: Vec<Target>,
    bindings: Vec<Binding>,
}

/// `consumer.apply(A).exclude(…).forRoutes(…)`.
#[derive(Default)]
struct Binding {
    middleware: Vec<Middleware>,
    included: Vec<Target>,
    excluded: Vec<Target>,
}

enum Target {
    Controller(DeclRef),
    /// A bare path also covers what lies below it.
    Path {
        path: String,
        method: Option<&'static str>,
        is_exact: bool,
    },
}

impl Nest {
    pub fn read<'p>(ev: &mut Evaluator<'p>, hosts: &mut Hosts<'p>) -> Nest {
        let mut nest = Nest::default();
        let is_setting =
            |rule: &&Rule| rule.settings.query() == "nestjs" && rule.settings.is("read", "nest");
        for rule in ev.rules.all.iter().filter(is_setting) {
            let args = ev.arguments_of(rule.site);
            match ev.name_of(rule.site) {
                "enableVersioning" => nest.read_versioning(ev, &args),
                "setGlobalPrefix" => nest.read_prefix(ev, &args),
                "forRoutes" => nest.read_binding(ev, rule.site),
                "Module" => {
                    let host = hosts.host(ev, rule.settings, rule.site);
                    read_providers(ev, host, &args);
                    nest.read_imports(ev, &args);
                }
                _ => {}
            }
        }
        nest
    }

    fn read_versioning(&mut self, ev: &mut Evaluator, args: &[Argument]) {
        if ev.named(args, "type").is_none_or(|it| ev.name_of(it.site) == "URI") {
            let prefix = ev.named(args, "prefix").map(|it| ev.text_in(&it).unwrap_or_default());
            self.version_prefix = Some(prefix.unwrap_or("v".into()));
            self.default_versions =
                ev.named(args, "defaultVersion").map(|it| versions(ev, &it)).unwrap_or_default();
        }
    }

    fn read_prefix(&mut self, ev: &mut Evaluator, args: &[Argument]) {
        let prefix = positional(args).next().and_then(|it| ev.text_in(it));
        self.global_prefixes.extend(prefix.map(|it| path::join("", &it, Some("trim"))));
        let excluded: Vec<_> = ev.named(args, "exclude").into_iter().collect();
        self.unprefixed.extend(targets(ev, &excluded, true));
    }

    fn read_binding(&mut self, ev: &mut Evaluator, mut site: NodeRef) {
        let facts = ev.facts(site.file);
        let mut binding = Binding::default();
        while let Some(call) = facts.call(site.node)
            && let NodeKind::Member { object, name } = &facts[call.callee].kind
        {
            let args: Vec<_> = positional(&ev.arguments_of(site)).cloned().collect();
            match name.as_str() {
                "forRoutes" => binding.included = targets(ev, &args, false),
                "exclude" => binding.excluded.extend(targets(ev, &args, true)),
                _ => binding.middleware = args.iter().flat_map(|it| ev.middleware_in(it)).collect(),
            }
            site.node = *object;
        }
        self.bindings.push(binding);
    }

    /// Looks for `RouterModule.register([...])` among a module's imports.
    fn read_imports(&mut self, ev: &mut Evaluator, args: &[Argument]) {
        for held in ev
            .named(args, "imports")
            .map(|it| ev.items(&it.value).unwrap_or_default())
            .unwrap_or_default()
        {
            if let Some((Value::External(callee), args)) = ev.heap.call(&held.value)
                && callee.contains("RouterModule.")
                && let Some(routes) = positional(&args).next()
            {
                self.read_routes(ev, routes, "", 0);
            }
        }
    }

    fn read_routes(&mut self, ev: &mut Evaluator, routes: &Held, prefix: &str, depth: usize) {
        for route in ev.leaves(routes).into_iter().filter(|_| depth < 8) {
            let own = ev.property(&route.value, "path").and_then(|it| ev.text_in(&it));
            let path = path::join(prefix, &own.unwrap_or_default(), None);
            let module = ev.property(&route.value, "module").unwrap_or(route.clone());
            if let Value::Class(module) = ev.force(&module.value) {
                for controller in controllers_of(ev, module) {
                    self.module_paths.entry(controller).or_default().push(Piece::new(&path, false));
                }
            }
            if let Some(children) = ev.property(&route.value, "children").filter(|_| ev.step()) {
                self.read_routes(ev, &children, &path, depth + 1);
            }
        }
    }

    /// The router under which a method's version and its module put its controller's path.
    pub fn place(
        &self,
        ev: &mut Evaluator,
        mut point: RouterId,
        class: DeclRef,
        method: DeclRef,
    ) -> RouterId {
        let site = ev.tree[point].site;
        if let Some(prefix) =
            self.version_prefix.as_ref().filter(|_| ev.tree[point].framework.query() == "nestjs")
        {
            let own = annotation_arguments(ev, method, "Version").first().map(|it| it.held.clone());
            let controller = annotation_arguments(ev, class, "Controller");
            let given = own.or_else(|| ev.named(&controller, "version"));
            let versions = given.map_or(self.default_versions.clone(), |it| versions(ev, &it));
            let piece = |it: &String| {
                Piece::new(
                    &if it.is_empty() { String::new() } else { format!("{prefix}{it}") },
                    false,
                )
            };
            point = ev.tree.group(point, site);
            ev.tree[point].paths = versions.iter().map(piece).collect();
        }
        if let Some(paths) = self.module_paths.get(&class) {
            point = ev.tree.group(point, site);
            ev.tree[point].paths = paths.clone();
        }
        point
    }

    /// Takes the global prefix off the routes that it skips, and adds middleware bound by path.
    pub fn finish(&self, program: &crate::link::Program, found: &mut [Found]) {
        for route in found.iter_mut().filter(|route| route.framework == "nestjs") {
            let prefixed = |prefix: &&String| path::is_under(&route.path, prefix);
            let start = self.global_prefixes.iter().find(prefixed).map_or(0, String::len);
            let inner = route.path.get(start..).unwrap_or("").to_owned();
            let class = route
                .handler
                .controller
                .or(route.handler.function.and_then(|it| program.class_of(it)));
            let hits = |targets: &[Target]| {
                targets.iter().any(|it| it.covers(&inner, route.method, class))
            };
            let bound = self.bindings.iter().filter(|it| hits(&it.included) && !hits(&it.excluded));
            let middleware: Vec<_> = bound.flat_map(|it| it.middleware.clone()).collect();
            if hits(&self.unprefixed) {
                route.path = if inner.is_empty() { "/".into() } else { inner };
            }
            route.middleware.splice(0..0, middleware);
        }
    }
}

impl Target {
    fn covers(&self, route: &str, verb: &str, class: Option<DeclRef>) -> bool {
        match self {
            Target::Controller(controller) => class == Some(*controller),
            Target::Path { path, method, is_exact } => {
                let length = |path: &str| path.split('/').filter(|it| !it.is_empty()).count();
                let is_open = !is_exact || path.ends_with("{wildcard}");
                path::is_under(route, path)
                    && (is_open || length(route) == length(path))
                    && method.is_none_or(|method| method == verb || method == path::ANY)
            }
        }
    }
}

fn targets(ev: &mut Evaluator, given: &[Held], is_exact: bool) -> Vec<Target> {
    let leaves: Vec<_> = given.iter().flat_map(|it| ev.leaves(it)).collect();
    let target = |held: Held| {
        if let Value::Class(class) = held.value {
            return Some(Target::Controller(class));
        }
        let method =
            ev.property(&held.value, "method").and_then(|it| path::method_in(ev.name_of(it.site)));
        let written = ev.property(&held.value, "path").unwrap_or(held);
        let path =
            Piece::new(&ev.text_in(&written)?.replace("*splat", "*").replace("*path", "*"), false)
                .text;
        Some(Target::Path { path, method, is_exact: is_exact || method.is_some() })
    };
    leaves.into_iter().filter_map(target).collect()
}

/// The neutral version is the empty one.
fn versions(ev: &mut Evaluator, held: &Held) -> Vec<String> {
    ev.leaves(held).iter().map(|it| ev.text_in(it).unwrap_or_default()).collect()
}

fn annotation_arguments(ev: &mut Evaluator, decl: DeclRef, name: &str) -> Vec<Argument> {
    let annotation = ev.facts(decl.file).annotation(&ev.program[decl].annotations, name);
    annotation.map(|node| ev.arguments_of(decl.file.node(node))).unwrap_or_default()
}

fn controllers_of(ev: &mut Evaluator, module: DeclRef) -> Vec<DeclRef> {
    let args = annotation_arguments(ev, module, "Module");
    let listed = ev.named(&args, "controllers").map(|it| ev.leaves(&it)).unwrap_or_default();
    let class = |held: Held| if let Value::Class(class) = held.value { Some(class) } else { None };
    listed.into_iter().filter_map(class).collect()
}

/// `{ provide: APP_GUARD, useClass: AuthGuard }` serves the whole app.
fn read_providers(ev: &mut Evaluator, host: RouterId, args: &[Argument]) {
    for provider in ev.named(args, "providers").map(|it| ev.leaves(&it)).unwrap_or_default() {
        let token = ev.property(&provider.value, "provide").map(|it| ev.name_of(it.site));
        let class =
            ["useClass", "useExisting"].iter().find_map(|it| ev.property(&provider.value, it));
        match (token, class) {
            (Some("APP_FILTER"), Some(class)) => ev.add_error_handler(host, &class),
            (Some("APP_GUARD" | "APP_INTERCEPTOR" | "APP_PIPE"), Some(class)) => {
                let middleware = ev.middleware_in(&class);
                ev.tree.wrap(host, middleware);
            }
            _ => {}
        }
    }
}
