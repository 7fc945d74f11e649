//! NestJS: versions, the router module, global guards and filters, and middleware bound by path.

use super::nest_modules::{self, Contents, add_providers, annotation_arguments, module_at};
use crate::entry::controllers::Hosts;
use crate::entry::eval::{Argument, Evaluator, Held, Value, positional};
use crate::entry::path::{self, Piece};
use crate::entry::rules::Rule;
use crate::entry::tree::{Found, Item, Kind, RouterId};
use crate::entry::{EntryKind, Middleware, Trigger};
use crate::ir::NodeKind;
use crate::link::{DeclRef, NodeRef, Program};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Nest {
    /// The apps that were seen to be made from a module, with all that it leads to.
    contents: Vec<(RouterId, Contents)>,
    /// By the call that makes each app.
    apps: FxHashMap<NodeRef, App>,
    module_paths: FxHashMap<DeclRef, Vec<Piece>>,
}

#[derive(Default)]
struct App {
    /// The text before a version's number, if versions are part of the path.
    version_prefix: Option<String>,
    default_versions: Vec<String>,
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
        for app in hosts.apps().to_vec() {
            if ev.tree[app].framework.query() == "nestjs" {
                nest.contents.push((app, Contents::of_app(ev, ev.tree[app].site)));
            }
        }
        let is_setting =
            |rule: &&Rule| rule.settings.query() == "nestjs" && rule.settings.is("read", "nest");
        let mut providers: Vec<(RouterId, Vec<Held>)> =
            nest.contents.iter().map(|(app, it)| (*app, it.providers.clone())).collect();
        for rule in ev.rules.all.iter().filter(is_setting) {
            let args = ev.arguments_of(rule.site);
            let module = module_at(ev.program, rule.site);
            let mut owners = nest.apps_with(module);
            let is_placed = !owners.is_empty();
            if !is_placed {
                owners.push(hosts.host(ev, rule.settings, rule.site));
            }
            if ev.name_of(rule.site) == "Module" {
                nest.read_imports(ev, &args);
                // Where an app's imports could not all be followed, the module may be among them.
                let is_closed =
                    nest.contents.iter().any(|(app, it)| *app == owners[0] && it.is_complete);
                if !is_placed && !is_closed {
                    providers.push((owners[0], nest_modules::listed(ev, &args, "providers")));
                }
            }
            for owner in owners {
                let app = nest.apps.entry(ev.tree[owner].site).or_default();
                match ev.name_of(rule.site) {
                    "enableVersioning" => app.read_versioning(ev, &args),
                    "setGlobalPrefix" => app.read_prefix(ev, &args),
                    "forRoutes" => app.read_binding(ev, rule.site),
                    _ => {}
                }
            }
        }
        providers.iter().rev().for_each(|(app, providers)| add_providers(ev, *app, providers));
        nest
    }

    fn apps_with(&self, class: Option<DeclRef>) -> Vec<RouterId> {
        let has_it =
            |it: &&(RouterId, Contents)| class.is_some_and(|class| it.1.classes.contains(&class));
        self.contents.iter().filter(has_it).map(|(app, _)| *app).collect()
    }

    /// The app whose modules list a controller. Of several, a script that only describes the API
    /// sets up less than the one that serves it.
    pub fn app_with(&self, ev: &Evaluator, controller: DeclRef) -> Option<RouterId> {
        let set_up = |app: &RouterId| {
            let own = ev.tree[*app].items.iter().filter(|it| !matches!(it, Item::Child(_)));
            (ev.tree[*app].paths.len(), own.count())
        };
        self.apps_with(Some(controller)).into_iter().max_by_key(set_up)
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
        if let Some(app) = self.apps.get(&ev.tree[ev.tree.top(point)].site)
            && let Some(prefix) = &app.version_prefix
        {
            let own = annotation_arguments(ev, method, "Version").first().map(|it| it.held.clone());
            let controller = annotation_arguments(ev, class, "Controller");
            let given = own.or_else(|| ev.named(&controller, "version"));
            let versions = given.map_or(app.default_versions.clone(), |it| versions(ev, &it));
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

    /// Global guards stand in front of GraphQL's resolvers too.
    pub fn guard_resolvers(ev: &mut Evaluator) {
        let program = ev.program;
        let is_nest = |it: &RouterId| {
            ev.tree[*it].kind == Kind::App && ev.tree[*it].framework.query() == "nestjs"
        };
        let guards = |app: RouterId| {
            let layers = ev.tree[app].items.iter().filter_map(|item| match item {
                Item::Middleware(it) if it.middleware.stage == "guard" => {
                    Some(it.middleware.clone())
                }
                _ => None,
            });
            (program.app_of(ev.tree[app].site.file).name.as_str(), layers.collect())
        };
        let guards: Vec<(&str, Vec<Middleware>)> =
            ev.tree.ids().filter(is_nest).map(guards).collect();
        for at in 0..ev.entries.len() {
            let entry = &ev.entries[at];
            let is_resolver =
                matches!(entry.trigger, Trigger::Other { kind: EntryKind::Graphql, .. });
            let Some(handler) =
                entry.handler.filter(|_| is_resolver && entry.framework == "nestjs")
            else {
                continue;
            };
            let own = guards.iter().filter(|it| it.0 == entry.app).map(|it| &it.1);
            let mut own = own.max_by_key(|it| it.len()).cloned().unwrap_or_default();
            let mut marked = program.class_of(handler).into_iter().chain([handler]);
            let is_public = marked.any(|it| ev.declared(it, None).is_public);
            own.retain(|it| !(is_public && it.is_gate));
            ev.entries[at].middleware.splice(0..0, own);
        }
    }

    /// Takes the global prefix off the routes that it skips, and adds middleware bound by path.
    pub fn finish(&self, program: &Program, found: &mut [Found]) {
        for route in found.iter_mut().filter(|route| route.framework == "nestjs") {
            let Some(app) = self.apps.get(&route.trail[0]) else { continue };
            let prefixed = |prefix: &&String| path::is_under(&route.path, prefix);
            let start = app.global_prefixes.iter().find(prefixed).map_or(0, String::len);
            let inner = route.path.get(start..).unwrap_or("").to_owned();
            let class = route.class(program);
            let hits = |targets: &[Target]| {
                targets.iter().any(|it| it.covers(&inner, route.method, class))
            };
            let bound = app.bindings.iter().filter(|it| hits(&it.included) && !hits(&it.excluded));
            let middleware: Vec<_> = bound.flat_map(|it| it.middleware.clone()).collect();
            if hits(&app.unprefixed) {
                route.path = if inner.is_empty() { "/".into() } else { inner };
            }
            // What `app.use` was given runs before them.
            let first_staged = route.middleware.iter().take_while(|it| it.stage.is_empty()).count();
            route.middleware.splice(first_staged..first_staged, middleware);
        }
    }
}

impl App {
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

fn controllers_of(ev: &mut Evaluator, module: DeclRef) -> Vec<DeclRef> {
    let args = annotation_arguments(ev, module, "Module");
    let listed = nest_modules::listed(ev, &args, "controllers");
    let class = |held: Held| if let Value::Class(class) = held.value { Some(class) } else { None };
    listed.into_iter().filter_map(class).collect()
}
