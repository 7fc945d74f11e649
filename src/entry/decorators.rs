//! Decorators as middleware: which of them wrap a handler, and what they are made of.

use super::Middleware;
use super::eval::{Evaluator, Value};
use super::handler::subtree;
use super::rules::is_within;
use crate::ir::{Language, NodeId, NodeKind, Origin};
use crate::link::{DeclRef, Meaning, NodeRef, Type};

/// Python decorators, and modules of them, that put nothing in front of a handler.
const DESCRIPTIVE: [&str; 14] = [
    "staticmethod",
    "classmethod",
    "abc",
    "attr",
    "attrs",
    "dataclasses",
    "typing",
    "typing_extensions",
    "functools",
    "drf_spectacular",
    "drf_yasg",
    "flasgger",
    "rest_framework.decorators.action",
    "rest_framework.decorators.schema",
];
/// The methods of flask-restx's namespaces that only add to the documentation.
const RESTX_NOTES: [&str; 6] = ["doc", "param", "response", "header", "hide", "deprecated"];
const MAX_NESTING: usize = 4;

impl Evaluator<'_> {
    pub fn describe_annotation(&mut self, site: NodeRef) -> Middleware {
        let callee = self.facts(site.file).call(site.node).map_or(site.node, |call| call.callee);
        let value = match self.program.meaning(site.file.node(callee)) {
            Meaning::Unknown => self.outside_method(site.file.node(callee)).unwrap_or_default(),
            _ => self.evaluate(site.file.node(callee)).value,
        };
        let middleware = self.describe(&value.at(site));
        let made_at = (callee != site.node).then_some(site).or(middleware.made_at);
        Middleware { made_at, wraps: self.language(site.file) == Language::Python, ..middleware }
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
    pub fn outside_decorator(&mut self, site: NodeRef) -> Option<Middleware> {
        let middleware = self.describe_annotation(site);
        let path = middleware.external.as_deref()?;
        runs(path).then_some(Middleware { is_gate: false, ..middleware })
    }

    /// A Python decorator, with the decorators that it applies in turn.
    pub fn decorator(&mut self, site: NodeRef) -> Vec<Middleware> {
        if let Some(made) = self.made_by_library(site) {
            return vec![self.describe_annotation(made)];
        }
        let own = self.describe_annotation(site);
        let is_new = |it: &DeclRef| {
            !self.open_decorators.contains(it) && self.open_decorators.len() < MAX_NESTING
        };
        let Some(function) = own.function.filter(is_new) else { return vec![own] };
        self.open_decorators.push(function);
        let all = match self.applied_by(function).filter(|_| own.class.is_none()) {
            Some(applied) => {
                let named = Middleware { function: None, wraps: false, is_inert: true, ..own };
                let parts = applied.into_iter().flat_map(|site| self.decorator_in_code(site));
                [named].into_iter().chain(parts).collect()
            }
            None => {
                let mut all = self.declared(function, None).middleware;
                all.push(own);
                all
            }
        };
        self.open_decorators.pop();
        all
    }

    /// The call of a library's that makes the decorator, where the project's factory only returns
    /// that: `return user_passes_test(in_group)`.
    fn made_by_library(&self, site: NodeRef) -> Option<NodeRef> {
        self.facts(site.file).call(site.node)?;
        let Meaning::Decl(factory) = *self.program.meaning(site) else { return None };
        let facts = self.facts(factory.file);
        let returned = |node: NodeId| match facts[node].kind {
            NodeKind::Return(value) if facts[node].owner == factory.decl => value,
            _ => None,
        };
        let made = subtree(facts, self.program[factory].body).into_iter().find_map(returned)?;
        let meaning = self.program.meaning(factory.file.node(made));
        let is_library = matches!(meaning, Meaning::External(it) if runs(it));
        (is_library && facts.call(made).is_some()).then(|| factory.file.node(made))
    }

    fn decorator_in_code(&mut self, site: NodeRef) -> Vec<Middleware> {
        let mut all = self.decorator(site);
        all.retain(|it| it.function.is_some() || it.external.as_deref().is_some_and(runs));
        all
    }

    /// If `function` is handed the handler and is not itself what runs for each request: the
    /// decorators of its `return a(b(handler))`, the outermost first.
    fn applied_by(&self, function: DeclRef) -> Option<Vec<NodeRef>> {
        let (program, facts) = (self.program, self.facts(function.file));
        let handler = program[function].params.first().filter(|it| !it.is_rest)?.local;
        let returned = |node: NodeId| match facts[node].kind {
            NodeKind::Return(value) if facts[node].owner == function.decl => value,
            _ => None,
        };
        let mut node = subtree(facts, program[function].body).into_iter().find_map(returned)?;
        let mut applied = Vec::new();
        while let Some(call) = facts.call(node) {
            // A wrapper calls the handler that a function around it was given.
            if matches!(
                facts[call.callee].kind,
                NodeKind::Local(it) if matches!(facts[it].origin, Origin::Param(_))
            ) {
                return None;
            }
            applied.push(function.file.node(call.callee));
            node = call.positional().next()?;
        }
        matches!(facts[node].kind, NodeKind::Local(it) if it == handler).then_some(applied)
    }
}

fn runs(path: &str) -> bool {
    let is_restx = is_within(path, "flask_restx") || is_within(path, "flask_restplus");
    let is_note = is_restx && RESTX_NOTES.contains(&path.rsplit('.').next().unwrap_or(""));
    !is_note && !DESCRIPTIVE.iter().any(|it| is_within(path, it))
}
