//! Routers as a tree, and the walk that gives each route its full path and its middleware.

use super::path::{self, ANY, Piece};
use super::rules::Settings;
use super::{ErrorHandler, Middleware, View};
use crate::link::{DeclRef, FileId, NodeRef, Program};
use rustc_hash::FxHashSet;
use std::ops::{Index, IndexMut};

/// Routers that mount each other twice over double the routes at every level.
const MAX_VISITS: usize = 100_000;
/// How many ways may lead to one router. Mounts that double then leave visits for other routers.
const MAX_WAYS: u32 = 256;
const MAX_DEPTH: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RouterId(u32);

/// An app, a group, a mount point or a single route: anything that may add to a path.
#[derive(Clone)]
pub struct Router<'p> {
    pub framework: Settings<'p>,
    pub site: NodeRef,
    /// Where its path is written, if a helper made it on behalf of that place.
    pub written_at: Option<NodeRef>,
    pub kind: Kind,
    /// Alternatives. None adds nothing.
    pub paths: Vec<Piece>,
    /// None leaves the choice to the routers above.
    pub methods: Vec<&'static str>,
    pub items: Vec<Item>,
    pub handler: Option<Handler>,
    pub nesting: Nesting,
    /// The router that a group was made from.
    pub parent: Option<RouterId>,
    pub is_mounted: bool,
    /// Made on the way from where the program starts, not by a function that nothing calls.
    pub is_started: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Serves at the root unless it is mounted.
    App,
    /// Serves at a prefix that only its mount tells.
    Part,
    /// Has no path until something mounts it, like `get(handler)` in axum.
    Fragment,
    Group,
}

/// How the routers below see the path of this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    Prefix,
    /// They match the whole path again, as a `ServeMux` inside another does.
    Absolute,
    /// It stands in for their own prefix, as when Flask registers a blueprint.
    Replace,
}

#[derive(Clone)]
pub enum Item {
    Child(RouterId),
    Middleware(Layer),
    /// With the path below which it applies.
    Errors(ErrorHandler, String),
    /// A class that is registered to handle errors.
    Advice(DeclRef),
}

#[derive(Clone)]
pub struct Layer {
    pub middleware: Middleware,
    pub reach: Reach,
    /// The paths that it is bound to; none means all.
    pub scopes: Vec<String>,
    /// Full paths that it leaves alone.
    pub exceptions: Vec<String>,
}

/// Which of a router's routes a piece of middleware stands before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    All,
    Later,
    Earlier,
    /// All, from outside: the last that was added runs first.
    Around,
}

#[derive(Clone, Debug, Default)]
pub struct Handler {
    pub function: Option<DeclRef>,
    pub controller: Option<DeclRef>,
    pub name: String,
    pub view: Option<View>,
    /// It opts out of the gates above it, as with `@Public()`.
    pub is_public: bool,
    /// No call or annotation declares its route.
    pub is_implied: bool,
}

/// A route at one of its full paths.
pub struct Found<'p> {
    pub framework: &'p str,
    pub site: NodeRef,
    pub written_at: NodeRef,
    pub method: &'static str,
    pub path: String,
    pub prefix_unknown: bool,
    pub handler: Handler,
    pub middleware: Vec<Middleware>,
    pub error_handlers: Vec<ErrorHandler>,
    pub advice: Vec<DeclRef>,
    /// Where each router above it was made, from the root down.
    pub trail: Vec<NodeRef>,
    is_started: bool,
}

impl Found<'_> {
    /// The class that serves it.
    pub fn class(&self, program: &Program) -> Option<DeclRef> {
        self.handler.controller.or_else(|| program.class_of(self.handler.function?))
    }

    /// The file whose app it belongs to.
    pub fn home(&self) -> FileId {
        self.handler.controller.map_or(self.written_at.file, |class| class.file)
    }

    /// Adds handlers that get an error after those that it has.
    pub fn catch_with(&mut self, catchers: &[Item]) {
        for item in catchers {
            match item {
                Item::Errors(handler, _) => self.error_handlers.push(handler.clone()),
                Item::Advice(class) => self.advice.push(*class),
                _ => {}
            }
        }
    }
}

#[derive(Default)]
pub struct Tree<'p> {
    routers: Vec<Router<'p>>,
    /// What a router holds on behalf of whichever app mounts it.
    app_wide: Vec<(RouterId, Item)>,
    /// What `is_started` is for the routers that are added next.
    pub is_started: bool,
}

impl<'p> Index<RouterId> for Tree<'p> {
    type Output = Router<'p>;
    fn index(&self, id: RouterId) -> &Router<'p> {
        &self.routers[id.0 as usize]
    }
}

impl IndexMut<RouterId> for Tree<'_> {
    fn index_mut(&mut self, id: RouterId) -> &mut Self::Output {
        &mut self.routers[id.0 as usize]
    }
}

impl Layer {
    pub fn new(middleware: Middleware) -> Layer {
        Layer { middleware, reach: Reach::All, scopes: Vec::new(), exceptions: Vec::new() }
    }
}

impl<'p> Tree<'p> {
    pub fn add(&mut self, framework: Settings<'p>, site: NodeRef, kind: Kind) -> RouterId {
        self.routers.push(Router {
            framework,
            site,
            written_at: None,
            kind,
            paths: Vec::new(),
            methods: Vec::new(),
            items: Vec::new(),
            handler: None,
            nesting: Nesting::Prefix,
            parent: None,
            is_mounted: false,
            is_started: self.is_started,
        });
        RouterId(self.routers.len() as u32 - 1)
    }

    pub fn group(&mut self, parent: RouterId, site: NodeRef) -> RouterId {
        let child = self.add(self[parent].framework, site, Kind::Group);
        self[child].parent = Some(parent);
        self.mount(parent, child);
        child
    }

    pub fn mount(&mut self, parent: RouterId, child: RouterId) {
        self[child].is_mounted = true;
        self[parent].items.push(Item::Child(child));
    }

    pub fn wrap(&mut self, router: RouterId, middleware: impl IntoIterator<Item = Middleware>) {
        self[router].items.extend(middleware.into_iter().map(Layer::new).map(Item::Middleware));
    }

    /// Adds what a rule with these settings gives a router.
    pub fn add_item(&mut self, router: RouterId, item: Item, settings: Settings) {
        match settings.is("serves", "app") {
            true => self.app_wide.push((router, item)),
            false => self[router].items.push(item),
        }
    }

    /// Hands each root what the routers below it hold for the whole app.
    pub fn hoist(&mut self) {
        let app_wide = std::mem::take(&mut self.app_wide);
        for root in self.ids().filter(|_| !app_wide.is_empty()) {
            if !self[root].is_mounted {
                let below = self.below(root);
                let own = app_wide.iter().filter(|(holder, _)| below.contains(holder));
                self[root].items.extend(own.map(|(_, item)| item.clone()));
            }
        }
    }

    fn below(&self, root: RouterId) -> FxHashSet<RouterId> {
        let (mut seen, mut stack) = (FxHashSet::default(), vec![root]);
        while let Some(router) = stack.pop() {
            if seen.insert(router) {
                stack.extend(self[router].items.iter().filter_map(|item| match item {
                    Item::Child(child) => Some(*child),
                    _ => None,
                }));
            }
        }
        seen
    }

    /// The router that a chain of groups starts from.
    pub fn top(&self, mut router: RouterId) -> RouterId {
        while let Some(parent) = self[router].parent {
            router = parent;
        }
        router
    }

    pub fn ids(&self) -> impl ExactSizeIterator<Item = RouterId> + use<> {
        (0..self.routers.len() as u32).map(RouterId)
    }

    /// Every route, and where the walk was cut short if it was.
    pub fn flatten(&self) -> (Vec<Found<'p>>, Option<NodeRef>) {
        let mut walk = Walk::new(self);
        // Routers that only mount each other have no root, so they come last.
        let (mounted, roots): (Vec<_>, Vec<_>) = self.ids().partition(|id| self[*id].is_mounted);
        for root in roots.into_iter().chain(mounted) {
            let is_root = !matches!(self[root].kind, Kind::Group | Kind::Fragment);
            let may_be_below_cut = self[root].is_mounted && walk.cut.is_some();
            if is_root && walk.ways[root.0 as usize] == 0 && !may_be_below_cut {
                let is_unknown = self[root].kind == Kind::Part;
                walk.visit(root, &Place { is_unknown, ..Place::default() });
            }
        }
        (without_shadows(walk.found), walk.cut)
    }
}

#[derive(Clone, Default)]
struct Place<'t> {
    prefix: String,
    /// The prefix that the nearest whole router has had taken off.
    base: String,
    is_unknown: bool,
    replaces_prefix: bool,
    methods: &'t [&'static str],
}

struct Walk<'t, 'p> {
    tree: &'t Tree<'p>,
    /// How often each router has been entered.
    ways: Vec<u32>,
    trail: Vec<RouterId>,
    /// Each with the prefix of the router that holds it.
    layers: Vec<(&'t Layer, String)>,
    /// The error handlers and advice of the routers on the trail; the last one runs first.
    catchers: Vec<&'t Item>,
    found: Vec<Found<'p>>,
    visits: usize,
    cut: Option<NodeRef>,
}

impl<'t, 'p> Walk<'t, 'p> {
    fn new(tree: &'t Tree<'p>) -> Self {
        let (trail, layers, catchers, found) = Default::default();
        let ways = vec![0; tree.routers.len()];
        Walk { tree, ways, trail, layers, catchers, found, visits: 0, cut: None }
    }

    fn visit(&mut self, id: RouterId, above: &Place<'t>) {
        let router = &self.tree[id];
        if self.trail.contains(&id) {
            return;
        }
        self.ways[id.0 as usize] += 1;
        let is_worn = self.ways[id.0 as usize] > MAX_WAYS;
        self.trail.push(id);
        let outer = self.catchers.len();
        let catches = |item: &&Item| matches!(item, Item::Errors(..) | Item::Advice(_));
        self.catchers.extend(router.items.iter().filter(catches));
        if !router.framework.is("catches", "last") {
            self.catchers[outer..].reverse();
        }
        let none = [Piece::default()];
        let has_path = !router.paths.is_empty() && !above.replaces_prefix;
        for piece in if has_path { &router.paths[..] } else { &none } {
            self.visits += 1;
            if is_worn || self.visits > MAX_VISITS || self.trail.len() > MAX_DEPTH {
                self.cut.get_or_insert(router.site);
                break;
            }
            self.visit_items(router, &place_of(router, piece, above));
        }
        self.catchers.truncate(outer);
        self.trail.pop();
    }

    fn visit_items(&mut self, router: &'t Router<'p>, place: &Place<'t>) {
        let layers: Vec<_> = (router.items.iter().enumerate())
            .filter_map(|(at, item)| match item {
                Item::Middleware(layer) => Some((at, layer)),
                _ => None,
            })
            .collect();
        let outer = self.layers.len();
        let children = router.items.iter().enumerate().filter_map(|(at, item)| match item {
            Item::Child(child) => Some((at, Some(*child))),
            _ => None,
        });
        let own = router.handler.as_ref().map(|_| (router.items.len(), None));
        let mut passed: Vec<&Layer> = Vec::new();
        for (at, child) in children.chain(own) {
            // What wraps earlier routes runs from the outside in.
            let around = layers.iter().rev().filter(|(it, layer)| {
                layer.reach == Reach::Around || (layer.reach == Reach::Earlier && *it > at)
            });
            let before = layers.iter().filter(|(it, layer)| match layer.reach {
                Reach::All => true,
                Reach::Later => *it < at,
                Reach::Earlier => child.is_none(),
                Reach::Around => false,
            });
            self.layers.extend(around.chain(before).map(|(_, it)| (*it, place.prefix.clone())));
            self.layers.extend(passed.iter().map(|it| (*it, place.prefix.clone())));
            match child {
                Some(child) => self.visit(child, place),
                None => self.emit(router, place),
            }
            self.layers.truncate(outer);
            if let Some(child) = child.filter(|_| router.framework.is("passes", "through")) {
                passed.extend(self.passed_through(child, 0));
            }
        }
    }

    /// The middleware of a router that is mounted at the root: requests for later routes pass it
    /// too.
    fn passed_through(&self, id: RouterId, depth: usize) -> Vec<&'t Layer> {
        let router = &self.tree[id];
        let is_at_root = router.paths.iter().all(|it| it.text.trim_matches('/').is_empty());
        let items =
            router.items.iter().filter(|_| is_at_root && router.handler.is_none() && depth < 3);
        let each = items.flat_map(|item| match item {
            Item::Middleware(layer) if layer.reach == Reach::Later => vec![layer],
            Item::Child(child) => self.passed_through(*child, depth + 1),
            _ => Vec::new(),
        });
        each.collect()
    }

    fn emit(&mut self, router: &Router<'p>, place: &Place<'t>) {
        let handler = router.handler.clone().unwrap_or_default();
        let path = if place.prefix.is_empty() { "/" } else { &place.prefix };
        let mut middleware = self.middleware(path, handler.is_public);
        let position = |stage: &str| router.framework.words("stages").position(|it| it == stage);
        middleware.sort_by_key(|it| position(&it.stage).or(position("*")));
        let (mut error_handlers, mut advice) = (Vec::new(), Vec::new());
        for item in self.catchers.iter().rev() {
            match item {
                Item::Errors(handler, scope) if path::is_under(path, scope) => {
                    error_handlers.push((handler.clone(), scope.len()))
                }
                Item::Advice(class) if !advice.contains(class) => advice.push(*class),
                _ => {}
            }
        }
        error_handlers.sort_by_key(|(_, scope)| std::cmp::Reverse(*scope));
        let error_handlers: Vec<_> =
            error_handlers.into_iter().map(|(handler, _)| handler).collect();
        let mut nearest = self
            .trail
            .iter()
            .rev()
            .take(2)
            .map(|id| &self.tree[*id])
            .filter(|it| it.site == router.site);
        let written_at = nearest.find_map(|it| it.written_at).unwrap_or(router.site);
        for method in if place.methods.is_empty() { &[ANY] } else { place.methods } {
            self.found.push(Found {
                framework: router.framework.query(),
                site: router.site,
                written_at,
                method,
                path: path.to_owned(),
                prefix_unknown: place.is_unknown,
                handler: handler.clone(),
                middleware: middleware.clone(),
                error_handlers: error_handlers.clone(),
                advice: advice.clone(),
                trail: self.trail.iter().map(|id| self.tree[*id].site).collect(),
                is_started: self.tree[self.trail[0]].is_started,
            });
        }
    }

    fn middleware(&self, path: &str, is_public: bool) -> Vec<Middleware> {
        let mut all: Vec<Middleware> = Vec::new();
        for (layer, prefix) in &self.layers {
            let in_scope = |scope: &String| path::is_under(path, &path::join(prefix, scope, None));
            let is_excepted = layer.exceptions.iter().any(|it| path::is_under(path, it));
            let it = &layer.middleware;
            // One helper may wrap several pieces of middleware from one place.
            let is_repeated = all.iter().any(|seen| {
                (seen.site, &seen.name, seen.function) == (it.site, &it.name, it.function)
            });
            let applies = layer.scopes.is_empty() || layer.scopes.iter().any(in_scope);
            let is_lifted = is_public && it.is_gate;
            if applies && !is_excepted && !is_repeated && !is_lifted {
                all.push(it.clone());
            }
        }
        all
    }
}

fn place_of<'t>(router: &'t Router, piece: &Piece, above: &Place<'t>) -> Place<'t> {
    let is_whole = router.kind != Kind::Group;
    let base = if is_whole { &above.prefix } else { &above.base };
    let prefix = match router.nesting {
        Nesting::Absolute => base.clone(),
        _ => path::join(&above.prefix, &piece.text, router.framework.get("join")),
    };
    let inherits = router.methods.is_empty() && router.nesting != Nesting::Absolute;
    Place {
        prefix,
        base: base.clone(),
        is_unknown: above.is_unknown || piece.is_unknown(),
        replaces_prefix: router.nesting == Nesting::Replace && !router.paths.is_empty(),
        methods: if inherits { above.methods } else { &router.methods },
    }
}

/// Set-up code may run more than once: by itself, and again from a caller that shows where its
/// routers are mounted. Only the fuller view of a route is kept.
fn without_shadows(mut found: Vec<Found>) -> Vec<Found> {
    let key = |it: &Found| (it.site, it.handler.function, it.method);
    let nested: FxHashSet<_> = (found.iter())
        .flat_map(|it| {
            let inner = it.trail.iter().filter(|site| **site != it.trail[0]);
            inner.map(move |site| (key(it), *site))
        })
        .collect();
    found.retain(|it| !nested.contains(&(key(it), it.trail[0])));
    let started: FxHashSet<_> =
        found.iter().filter(|it| it.is_started && !it.prefix_unknown).map(key).collect();
    found.retain(|it| it.is_started || !started.contains(&key(it)));
    let known: FxHashSet<_> = found.iter().filter(|it| !it.prefix_unknown).map(key).collect();
    found.retain(|it| !(it.prefix_unknown && known.contains(&key(it))));
    found
}
