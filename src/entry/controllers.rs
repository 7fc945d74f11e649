//! Routes that annotations declare: controller classes, and functions that nothing registered.

use super::Middleware;
use super::documents::openapi::Operation;
use super::eval::{Evaluator, lineage};
use super::frameworks::generated::{self, Descriptions};
use super::frameworks::imports::has_modifier;
use super::frameworks::nest::Nest;
use super::path::Piece;
use super::rules::{Role, Rule, Settings};
use super::tree::{Kind, RouterId};
use crate::ir::DeclKind;
use crate::link::{DeclRef, FileId, NodeRef, Type};
use rustc_hash::FxHashMap;

/// Sub-resources inside one another.
const MAX_NESTING: usize = 8;
/// The same where a resource is reached again from inside itself, which could go on for ever.
const MAX_CYCLIC_NESTING: usize = 4;

/// The router of each framework and app on which its controllers hang.
#[derive(Default)]
pub struct Hosts<'p> {
    apps: Vec<RouterId>,
    made: FxHashMap<(&'p str, &'p str), RouterId>,
}

impl<'p> Hosts<'p> {
    /// The apps that set-up code made.
    pub fn apps(&self) -> &[RouterId] {
        &self.apps
    }

    /// The app that set-up code made nearest to `file`, or else one that stands in for it.
    pub fn host(
        &mut self,
        ev: &mut Evaluator<'p>,
        settings: Settings<'p>,
        site: NodeRef,
    ) -> RouterId {
        let program = ev.program;
        let folder = program.app_of(site.file).folder.as_str();
        let shared = |other: FileId| {
            let paths = (&program[other].source.path, &program[site.file].source.path);
            paths.0.split('/').zip(paths.1.split('/')).take_while(|(a, b)| a == b).count()
        };
        let apps = self.apps.iter().copied().filter(|it| {
            let app = &ev.tree[*it];
            app.framework.query() == settings.query()
                && program.app_of(app.site.file).folder == folder
        });
        let rank = |it: &RouterId| {
            let app = &ev.tree[*it];
            (shared(app.site.file), app.paths.len(), std::cmp::Reverse(app.site))
        };
        apps.max_by_key(rank).unwrap_or_else(|| {
            *self.made.entry((settings.query(), folder)).or_insert_with(|| {
                ev.tree.add(
                    ev.rules.framework(settings.query()).unwrap_or(settings),
                    site,
                    Kind::App,
                )
            })
        })
    }
}

/// Every annotated declaration outside tests.
pub fn annotated<'p>(ev: &Evaluator<'p>) -> Vec<(DeclRef, Vec<Rule<'p>>)> {
    if !ev.rules.all.iter().any(Rule::is_declarative) {
        return Vec::new();
    }
    let program = ev.program;
    let decls = program
        .file_ids()
        .flat_map(|file| program[file].facts.decl_ids().map(move |it| file.decl(it)));
    let decls =
        decls.filter(|decl| !program[*decl].annotations.is_empty() && !program.is_test(*decl));
    decls.map(|decl| (decl, ev.rules_on(decl))).filter(|(_, rules)| !rules.is_empty()).collect()
}

pub fn add_all<'p>(ev: &mut Evaluator<'p>, annotated: &[(DeclRef, Vec<Rule<'p>>)]) -> Nest {
    let is_app = |it: &RouterId| {
        ev.tree[*it].kind == Kind::App && ev.tree[*it].framework.get("apps").is_some()
    };
    let mut hosts = Hosts { apps: ev.tree.ids().filter(is_app).collect(), ..Hosts::default() };
    let nest = Nest::read(ev, &mut hosts);
    let mut classes = Vec::new();
    for (decl, rules) in annotated {
        for rule in rules {
            match (rule.role, ev.program[*decl].kind) {
                (Role::Controller, kind) if kind.is_type() => {
                    classes.extend(descendants(ev, *decl).into_iter().map(|class| (class, *rule)));
                }
                (Role::Option, DeclKind::Class) if rule.settings.get("path").is_some() => {
                    let (host, it) =
                        (hosts.host(ev, rule.settings, rule.written()), ev.declared_use(*rule));
                    ev.tree[host].paths = ev.paths(&it).0;
                }
                (Role::Route, DeclKind::Function)
                    if rule.settings.is("unregistered", "keep")
                        && !ev.registered.contains(decl) =>
                {
                    let framework =
                        ev.rules.framework(rule.settings.query()).unwrap_or(rule.settings);
                    let router = ev.tree.add(framework, rule.site, Kind::Part);
                    ev.register(router, *decl);
                }
                _ => {}
            }
        }
    }
    classes.extend(generated::delegates(ev));
    generated::report_resources(ev, &classes);
    classes.sort_by_key(|(class, _)| *class);
    let descriptions = Descriptions::default();
    classes.dedup_by_key(|(class, _)| *class);
    for (class, rule) in classes {
        let site = class
            .file
            .node(ev.program[class].annotations.first().copied().unwrap_or(rule.site.node));
        let site = if ev.program[class].annotations.is_empty() { rule.site } else { site };
        let host = nest.app_with(ev, class).unwrap_or_else(|| hosts.host(ev, rule.settings, site));
        let described = descriptions.served_by(ev, class);
        Controller { class, rule, nest: &nest, described: &described }.add(ev, host, &[]);
    }
    nest
}

/// The classes that can be made from `class`: itself and those below it, unless abstract.
fn descendants(ev: &Evaluator, class: DeclRef) -> Vec<DeclRef> {
    let program = ev.program;
    let mut all = vec![class];
    let mut next = 0;
    while let Some(&class) = all.get(next) {
        let new: Vec<_> =
            program.implementations(class).iter().filter(|it| !all.contains(it)).collect();
        all.extend(new);
        next += 1;
    }
    all.retain(|it| {
        program[*it].kind == DeclKind::Class && !has_modifier(program, *it, &["abstract"])
    });
    all
}

/// The methods that run before each handler of their class, as `@ModelAttribute` ones do.
fn preparations(ev: &Evaluator, class: DeclRef) -> Vec<Middleware> {
    let runs_first = |method: &&DeclRef| {
        let rules = ev.rules_on(**method);
        rules.iter().any(|it| it.settings.is("read", "before-handlers"))
            && rules.iter().all(|it| it.role != Role::Route)
    };
    let methods = ev.program.members(class).iter().filter(runs_first);
    methods.map(|it| Middleware::declared(ev.program, *it, Some(*it))).collect()
}

struct Controller<'n, 'p> {
    class: DeclRef,
    rule: Rule<'p>,
    nest: &'n Nest,
    /// The methods whose annotations are on an interface that the build generates.
    described: &'n [(DeclRef, &'n Operation<'p>)],
}

impl<'p> Controller<'_, 'p> {
    fn add(&self, ev: &mut Evaluator<'p>, parent: RouterId, outer: &[DeclRef]) {
        let classes = lineage(ev.program, self.class);
        let own = ev.tree.group(parent, self.rule.site);
        let mut is_public = false;
        for class in classes.iter().rev() {
            let declared = ev.declared(*class, None);
            is_public |= declared.is_public;
            ev.tree.wrap(own, declared.middleware);
            let preparations = preparations(ev, *class);
            ev.tree.wrap(own, preparations);
        }
        let catchers = ev.catchers_of(self.class);
        ev.tree[own].items.extend(catchers);
        let prefixes =
            classes.iter().map(|class| self.paths_on(ev, *class)).find(|it| !it.is_empty());
        let prefixes = prefixes.filter(|_| outer.is_empty()).unwrap_or_default();
        let mut seen = Vec::new();
        for &member in classes.iter().flat_map(|class| ev.program.members(*class)) {
            let rules = self.own_rules(ev, member);
            if rules.iter().any(|rule| rule.role == Role::Route) {
                ev.registered.insert(member);
            }
            let signature =
                (&ev.program[member].name, ev.program[member].params.len(), member.file);
            let is_overridden = seen.iter().any(|it: &(_, _, _)| {
                (it.0, it.1) == (signature.0, signature.1) && it.2 != member.file
            });
            if rules.is_empty() || ev.program[member].kind != DeclKind::Method || is_overridden {
                continue;
            }
            seen.push(signature);
            let mut point = self.nest.place(ev, own, self.class, member);
            point = ev.tree.group(point, self.rule.site);
            ev.tree[point].paths = prefixes.clone();
            self.add_method(ev, point, member, &rules, is_public, outer);
        }
        for (function, operation) in self.described.iter().filter(|_| outer.is_empty()) {
            let point = ev.tree.group(own, self.rule.site);
            ev.tree[point].paths = prefixes.clone();
            self.add_described(ev, point, *function, operation, is_public);
        }
    }

    fn add_described(
        &self,
        ev: &mut Evaluator<'p>,
        point: RouterId,
        function: DeclRef,
        operation: &Operation,
        is_public: bool,
    ) {
        let declared = &ev.program[function];
        let Some(node) = declared.annotations.first().copied().or(declared.body) else { return };
        let route = ev.tree.group(point, function.file.node(node));
        // Only a controller that is generated too is given the document's base path.
        let base =
            if generated::is_delegate(ev.program, self.class) { &operation.base } else { "" };
        ev.tree[route].paths = vec![Piece::new(&format!("{base}{}", operation.path), false)];
        ev.tree[route].methods = vec![operation.method];
        self.serve(ev, route, function, is_public);
        ev.tree[route].handler.iter_mut().for_each(|handler| handler.is_implied = true);
    }

    fn serve(&self, ev: &mut Evaluator<'p>, route: RouterId, function: DeclRef, is_public: bool) {
        let catchers = ev.catchers_of(function);
        ev.tree[route].items.extend(catchers);
        let controller = Some(self.class).filter(|it| ev.program.class_of(function) != Some(*it));
        ev.give_handler(route, Some(function), controller, "", None);
        ev.tree[route].handler.iter_mut().for_each(|handler| handler.is_public |= is_public);
    }

    fn own_rules(&self, ev: &Evaluator<'p>, decl: DeclRef) -> Vec<Rule<'p>> {
        let mut rules = ev.rules_on(decl);
        rules.retain(|it| {
            matches!(it.role, Role::Route | Role::Controller)
                && it.settings.query() == self.rule.settings.query()
        });
        rules
    }

    fn paths_on(&self, ev: &mut Evaluator<'p>, decl: DeclRef) -> Vec<Piece> {
        let uses: Vec<_> =
            self.own_rules(ev, decl).into_iter().map(|it| ev.declared_use(it)).collect();
        uses.iter().flat_map(|it| ev.paths(it).0).collect()
    }

    fn add_method(
        &self,
        ev: &mut Evaluator<'p>,
        point: RouterId,
        declared: DeclRef,
        rules: &[Rule<'p>],
        is_public: bool,
        outer: &[DeclRef],
    ) {
        let function = self.working_method(ev, declared);
        let mut routes = rules.iter().filter(|rule| rule.role == Role::Route).peekable();
        if routes.peek().is_none() {
            return self.add_locator(ev, point, declared, rules[0].site, outer);
        }
        for rule in routes {
            let it = ev.declared_use(*rule);
            let route = ev.tree.group(point, rule.written());
            ev.tree[route].paths = match rule.settings.get("path") {
                Some(_) => ev.paths(&it).0,
                None => self.paths_on(ev, declared),
            };
            ev.tree[route].methods = ev.methods_or_default(&it);
            if function != declared {
                let inherited = ev.declared(declared, None).middleware;
                ev.tree.wrap(route, inherited);
            }
            self.serve(ev, route, function, is_public);
        }
    }

    /// The override in the controller itself, where the annotation is on a base or an interface.
    fn working_method(&self, ev: &Evaluator, declared: DeclRef) -> DeclRef {
        let program = ev.program;
        let classes = lineage(program, self.class);
        let is_override = |it: &&DeclRef| {
            program[**it].name == program[declared].name
                && program[**it].params.len() == program[declared].params.len()
                && program[**it].body.is_some()
        };
        let nearer = classes.iter().take_while(|class| program.class_of(declared) != Some(**class));
        *nearer.flat_map(|class| program.members(*class)).find(is_override).unwrap_or(&declared)
    }

    /// A JAX-RS method with a path and no verb hands the rest of the path to what it returns.
    fn add_locator(
        &self,
        ev: &mut Evaluator<'p>,
        point: RouterId,
        locator: DeclRef,
        site: NodeRef,
        outer: &[DeclRef],
    ) {
        let class = match ev.program.type_of_decl(locator) {
            Type::Project(class, _) => class,
            Type::External(name, args) if name.ends_with("Class") => match args.first() {
                Some(Type::Project(class, _)) => *class,
                _ => return,
            },
            _ => return,
        };
        let class = descendants(ev, class).first().copied().unwrap_or(class);
        let most = if outer.contains(&class) { MAX_CYCLIC_NESTING } else { MAX_NESTING };
        if outer.len() < most && class != self.class && ev.step() {
            let group = ev.tree.group(point, site);
            ev.tree[group].paths = self.paths_on(ev, locator);
            let middleware = ev.declared(locator, None).middleware;
            ev.tree.wrap(group, middleware);
            Controller { class, ..*self }.add(ev, group, &[outer, &[self.class]].concat());
        }
    }
}
