//! What the decorators, annotations and attributes on a declaration say about it.

use super::Middleware;
use super::eval::{Evaluator, Use, Value};
use super::gate::{Sound, sound};
use super::rules::{Role, Rule, is_within};
use super::tree::RouterId;
use crate::ir::{DeclKind, Language, NodeKind};
use crate::link::{DeclRef, Meaning, NodeRef, Type};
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

/// Python decorators, and modules of them, that put nothing in front of a handler.
const DESCRIPTIVE: [&str; 11] = [
    "staticmethod",
    "classmethod",
    "abc",
    "typing",
    "typing_extensions",
    "functools",
    "drf_spectacular",
    "drf_yasg",
    "flasgger",
    "rest_framework.decorators.action",
    "rest_framework.decorators.schema",
];

#[derive(Default)]
pub struct Declared {
    pub methods: Vec<&'static str>,
    pub middleware: Vec<Middleware>,
    pub is_public: bool,
}

impl<'p> Evaluator<'p> {
    /// The rules on a declaration, and on the Java annotations of the project's own that it has.
    pub fn rules_on(&self, decl: DeclRef) -> Vec<Rule<'p>> {
        let annotations = self.program[decl].annotations.iter();
        annotations.flat_map(|node| self.rules_of(decl.file.node(*node))).collect()
    }

    fn rules_of(&self, annotation: NodeRef) -> Vec<Rule<'p>> {
        let mut sites = vec![annotation];
        if let Meaning::Decl(own) = self.program.meaning(annotation)
            && self.program[*own].kind == DeclKind::Interface
        {
            sites.extend(self.program[*own].annotations.iter().map(|node| own.file.node(*node)));
        }
        let rules = sites.into_iter().flat_map(|site| self.rules.at(site));
        let holds =
            |rule: &&Rule| rule.settings.get("from").is_none() || rule.is_imported(self.program);
        rules.filter(|rule| rule.is_declarative()).filter(holds).copied().collect()
    }

    pub fn declared_use(&mut self, rule: Rule<'p>) -> Use<'p> {
        let (name, args) = (self.name_of(rule.site).into(), self.arguments_of(rule.site));
        Use { rule, name, router: None, args, decorated: None }
    }

    /// Annotations that stand above `after` are passed over.
    pub fn declared(&mut self, decl: DeclRef, after: Option<NodeRef>) -> Declared {
        let annotations = self.program[decl].annotations.iter().map(|node| decl.file.node(*node));
        let is_python = self.language(decl.file) == Language::Python;
        let start = annotations.clone().position(|it| is_python && Some(it) == after);
        let mut declared = Declared::default();
        for site in annotations.skip(start.unwrap_or(0)) {
            let rules = self.rules_of(site);
            if PUBLIC.contains(&words::split(self.name_of(site)).join(" ").as_str()) {
                declared.is_public = true;
            } else if rules.is_empty() && self.rules.at(site).is_empty() {
                declared.middleware.extend(self.unmarked(site));
            }
            for rule in rules {
                self.read_rule(rule, &mut declared);
            }
        }
        declared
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
                    let mut found = self.middleware_in(&held);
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

    fn describe_annotation(&mut self, site: NodeRef) -> Middleware {
        let callee = self.facts(site.file).call(site.node).map_or(site.node, |call| call.callee);
        let is_python = self.language(site.file) == Language::Python;
        let value = match self.program.meaning(site.file.node(callee)) {
            Meaning::Unknown => self.outside_method(site.file.node(callee)).unwrap_or_default(),
            _ => self.evaluate(site.file.node(callee)).value,
        };
        let middleware = self.describe(&value.at(site));
        let made_at = (callee != site.node).then_some(site).or(middleware.made_at);
        // A decorator with no function inside hands back the one that it was given.
        let is_inner = |it: DeclRef| {
            self.program.outwards(it).skip(1).any(|it| self.program[it].kind.is_callable())
        };
        let wraps =
            is_python && (middleware.class.is_some() || middleware.function.is_none_or(is_inner));
        Middleware { made_at, wraps, ..middleware }
    }

    /// `flask_smorest.Blueprint.arguments` for `blueprint.arguments`.
    fn outside_method(&self, callee: NodeRef) -> Option<Value> {
        let NodeKind::Member { object, name } = &self.program[callee].kind else { return None };
        let Type::External(ty, _) = self.program.type_of(callee.file.node(*object)) else {
            return None;
        };
        Some(Value::External(format!("{ty}.{name}").into()))
    }

    /// A library's Python decorator, unless it only describes the function.
    fn outside_decorator(&mut self, site: NodeRef) -> Option<Middleware> {
        let middleware = self.describe_annotation(site);
        let path = middleware.external.as_deref()?;
        let runs = !DESCRIPTIVE.iter().any(|it| is_within(path, it));
        runs.then_some(Middleware { is_gate: false, ..middleware })
    }

    /// A decorator that no query knows: one that wraps the handler, or whose name demands access.
    fn unmarked(&mut self, site: NodeRef) -> Option<Middleware> {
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
            return is_python.then(|| self.outside_decorator(site))?;
        }
        let mut middleware = self.describe_annotation(site);
        if !is_python {
            // It only leaves a note for a guard, so its own code is not what runs.
            let is_public = self.program.text(site).to_lowercase().contains("public");
            (middleware.function, middleware.is_gate) = (None, !is_public);
        }
        Some(middleware)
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
                self.give_handler(route, Some(function), None, "", None);
            }
        }
    }
}
