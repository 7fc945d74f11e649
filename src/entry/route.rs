//! A call that declares a route.

use super::eval::{Evaluator, Held, Use, Value};
use super::path::Piece;
use super::tree::{Handler, Item, Kind, Layer, Reach, RouterId};
use crate::ir::{Language, NodeKind};

impl<'p> Evaluator<'p> {
    pub fn route(&mut self, it: &Use<'p>) -> Result<RouterId, Value> {
        // Spring's `route()` without arguments starts a builder.
        if it.args.is_empty() && it.router.is_none() && it.rule.settings.get("predicate").is_some()
        {
            return Ok(self.container(it));
        }
        let handler = self.subjects(it, "handler")?.pop();
        let path = self.pick(it, "path").into_iter().next();
        // Go's routers take a path without a handler, to be answered by middleware alone.
        if handler.is_none()
            && !(path.is_some() && self.language(it.rule.site.file) == Language::Go)
        {
            return Err(Value::Unknown);
        }
        let container = self.container(it);
        let is_on_route = path.is_none() && self.tree[container].kind == Kind::Group;
        if is_on_route && it.name == "all" && self.runs_before_others(handler.as_ref()) {
            self.add_before_others(container, it);
            return Ok(container);
        }
        let previous = self.previous_paths(it).filter(|_| path.is_none());
        let has_place = path.is_some()
            || previous.is_some()
            || is_on_route
            || it.rule.settings.get("path").is_none();
        let route = self.tree.group(container, it.rule.site);
        self.tree[route].paths = previous.unwrap_or_default();
        self.tree[route].written_at = path.map(|held| held.site).filter(|site| {
            site.file != it.rule.site.file
                || self.program[*site].owner != self.program[it.rule.site].owner
        });
        self.configure(route, it);
        let is_mount = handler.as_ref().is_some_and(|held| self.serve(route, held, it));
        let is_known =
            self.is_known(route, it) && (!is_on_route || self.has_whole_paths(container));
        if !(is_mount || (has_place && is_known)) {
            self.withdraw(container, route);
        } else if handler.is_none() {
            self.tree[route].handler = Some(Handler::default());
        }
        Ok(if it.rule.settings.is("returns", "route") { route } else { container })
    }

    /// An unknown prefix can be left off, but an unknown method or part of a segment cannot.
    pub fn is_known(&self, route: RouterId, it: &Use<'p>) -> bool {
        let facts = self.facts(it.rule.site.file);
        let callee = facts.call(it.rule.site.node).map(|call| &facts[call.callee].kind);
        let lacks_method =
            matches!(callee, Some(NodeKind::Index { .. })) && self.tree[route].methods.is_empty();
        !lacks_method && self.has_whole_paths(route)
    }

    fn has_whole_paths(&self, router: RouterId) -> bool {
        let is_relative = self.language(self.tree[router].site.file) == Language::Python;
        self.tree[router].paths.iter().all(|piece: &Piece| {
            let starts_segment =
                piece.text.starts_with(|c: char| c == '/' || (is_relative && c.is_alphanumeric()));
            !piece.has_hole && (!piece.lacks_start || starts_segment)
        })
    }

    /// Takes back a route whose path is unknown, and notes the gap.
    pub fn withdraw(&mut self, container: RouterId, route: RouterId) {
        self.tree[container].items.retain(|item| !matches!(item, Item::Child(it) if *it == route));
        self.tree[route].items.clear();
        self.unknown_paths.push(self.tree[route].site);
    }

    fn add_before_others(&mut self, router: RouterId, it: &Use<'p>) {
        for held in self.select(&it.args, "1..") {
            for middleware in self.middleware_in(&held) {
                let layer = Layer { reach: Reach::Later, ..Layer::new(middleware) };
                self.tree[router].items.push(Item::Middleware(layer));
            }
        }
    }

    /// `route("/a").all(f).get(g)` has no route for `f` if that passes requests on.
    fn runs_before_others(&mut self, handler: Option<&Held>) -> bool {
        let function = handler.and_then(|held| self.working_function(&held.value));
        function.is_none_or(|function| self.program[function].params.len() > 2)
    }

    /// In Hono's `get("/a", f).post(g)`, the second route has the path of the first.
    fn previous_paths(&self, it: &Use<'p>) -> Option<Vec<Piece>> {
        let router = it.router.filter(|_| it.rule.settings.is("path-from", "previous"))?;
        match self.tree[router].items.last() {
            Some(Item::Child(previous)) => Some(self.tree[*previous].paths.clone()),
            _ => Some(Vec::new()),
        }
    }
}
