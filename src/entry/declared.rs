//! What the decorators, annotations and attributes on a declaration say about it.

use super::Middleware;
use super::eval::{Evaluator, Held};
use super::gate::{Sound, sound};
use super::rules::{Role, Rule};
use super::tree::RouterId;
use crate::ir::Language;
use crate::link::{DeclRef, Meaning, NodeRef};
use crate::words;

/// Names by which projects let a handler out from under a gate for the whole app.
const PUBLIC: [&str; 9] = [
    "public",
    "is public",
    "public route",
    "skip auth",
    "no auth",
    "allow anonymous",
    "permit all",
    "anonymous access",
    "login not required",
];

#[derive(Default)]
pub struct Declared {
    pub methods: Vec<&'static str>,
    pub middleware: Vec<Middleware>,
    pub is_public: bool,
}

impl<'p> Evaluator<'p> {
    /// Annotations that stand above `after` are passed over.
    pub fn declared(&mut self, decl: DeclRef, after: Option<NodeRef>) -> Declared {
        let annotations = self.program[decl].annotations.iter().map(|node| decl.file.node(*node));
        let is_python = self.language(decl.file) == Language::Python;
        let start = annotations.clone().position(|it| is_python && Some(it) == after);
        let mut declared = Declared::default();
        for site in self.in_run_order(annotations.skip(start.unwrap_or(0)).collect()) {
            let rules = self.rules_of(site);
            let is_composed = self.language(decl.file) == Language::TypeScript
                && rules.iter().all(|rule| rule.role == Role::Middleware);
            if PUBLIC.contains(&words::split(self.name_of(site)).join(" ").as_str()) {
                declared.is_public = true;
            } else if (rules.is_empty() || is_composed) && self.rules.at(site).is_empty() {
                declared.middleware.extend(self.unmarked(site));
            }
            for rule in rules {
                self.read_rule(rule, &mut declared);
            }
        }
        declared
    }

    /// What stands between the Python decorator at `site` and the hook that it registers.
    pub fn decorators_of_hook(
        &mut self,
        hook: &Held,
        site: NodeRef,
        stage: &str,
    ) -> Vec<Middleware> {
        let is_python = self.language(site.file) == Language::Python;
        let Some(hook) = self.function_in(&hook.value).filter(|_| is_python) else {
            return Vec::new();
        };
        let mut marks = self.program[hook].annotations.iter().map(|node| hook.file.node(*node));
        let line = self.program[site].line;
        let first = marks.find(|it| it.file == site.file && self.program[*it].line > line);
        let all = first.map(|it| self.declared(hook, Some(it)).middleware).unwrap_or_default();
        all.into_iter().map(|it| Middleware { stage: stage.into(), ..it }).collect()
    }

    /// TypeScript applies decorators from the bottom up, and each adds to the end of a list.
    fn in_run_order(&self, annotations: Vec<NodeRef>) -> Vec<NodeRef> {
        let adds = |site: &NodeRef| {
            self.language(site.file) == Language::TypeScript
                && self.rules.at(*site).iter().any(|rule| rule.role == Role::Middleware)
        };
        let mut adding: Vec<_> = annotations.iter().copied().filter(adds).collect();
        annotations
            .iter()
            .filter_map(|site| if adds(site) { adding.pop() } else { Some(*site) })
            .collect()
    }

    fn read_rule(&mut self, rule: Rule<'p>, declared: &mut Declared) {
        match rule.role {
            Role::Option => {
                let it = self.declared_use(rule);
                declared.methods = self.methods_or_default(&it);
                if self.language(rule.site.file) == Language::Python {
                    declared.middleware.push(self.describe_annotation(rule.site));
                }
            }
            Role::Middleware if rule.settings.get("middleware").is_some() => {
                let it = self.declared_use(rule);
                for held in self.pick_all(&it, "middleware") {
                    let mut found =
                        self.middleware_at(&held, rule.settings.get("stage").unwrap_or(""));
                    for middleware in &mut found {
                        middleware.is_mixin |= rule.settings.is("applies", "permissions");
                        middleware.wraps |= rule.settings.is("applies", "decorators");
                    }
                    declared.middleware.extend(found);
                }
            }
            Role::Middleware => {
                let mut middleware = self.describe_annotation(rule.site);
                let text = self.program.text(rule.site);
                middleware.is_gate = !text.contains("permitAll") && !text.contains("nonymous");
                declared.middleware.push(middleware);
            }
            _ => {}
        }
    }

    /// A decorator that no query knows: one that wraps the handler, or whose name demands access.
    fn unmarked(&mut self, site: NodeRef) -> Vec<Middleware> {
        let name = self.name_of(site);
        let is_own = matches!(self.program.meaning(site), Meaning::Decl(_));
        let is_python = self.language(site.file) == Language::Python;
        let is_documentation = name.starts_with("Api") || name.starts_with("Security");
        let is_named = match sound(name) {
            Sound::Demand => true,
            Sound::Access => is_own || is_python,
            Sound::Neutral => is_own && matches!(name, "Allow" | "Can" | "CheckPolicies"),
            Sound::Open => false,
        };
        let is_configured = self.config.functions.auth.iter().any(|listed| listed == name);
        if !(is_configured || (is_named && !is_documentation) || (is_own && is_python)) {
            return is_python.then(|| self.outside_decorator(site)).flatten().into_iter().collect();
        }
        if is_python {
            return self.decorator(site);
        }
        // It only leaves a note for a guard, so its own code is not what runs.
        let is_gate = !self.program.text(site).to_lowercase().contains("public");
        let stage =
            if self.language(site.file) == Language::TypeScript { "guard" } else { "" }.into();
        vec![Middleware {
            function: None,
            is_gate,
            is_inert: !is_gate,
            stage,
            ..self.describe_annotation(site)
        }]
    }

    /// Adds the routes that the attributes of a function declare, as `#[get("/x")]` does.
    pub fn register(&mut self, router: RouterId, function: DeclRef) {
        self.registered.insert(function);
        let query = self.tree[router].framework.query();
        for rule in self.rules_on(function) {
            if rule.role == Role::Route && rule.settings.query() == query {
                let it = self.declared_use(rule);
                let route = self.tree.group(router, rule.site);
                self.tree[route].paths = self.paths(&it).0;
                self.tree[route].methods = self.methods(&it);
                let quoted = self.pick_all(&it, "middleware-expression");
                let wraps: Vec<_> =
                    quoted.iter().filter_map(|it| self.quoted_middleware(it)).collect();
                self.tree.wrap(route, wraps);
                self.give_handler(route, Some(function), None, "", None);
                if self.tree[route].paths.iter().any(|it| it.text.is_empty() && it.lacks_start) {
                    self.withdraw(router, route);
                    self.tree[route].handler = None;
                }
            }
        }
    }
}
