//! Django REST framework: the routes that a router makes for a viewset, and permission classes.

use super::django_settings;
use super::views::{self, Action};
use crate::entry::Middleware;
use crate::entry::eval::{Evaluator, Held, Value, lineage, outside_bases};
use crate::entry::handler::method;
use crate::entry::path::{self, Piece};
use crate::entry::tree::RouterId;
use crate::ir::NodeKind;
use crate::link::{DeclRef, FileId, Meaning, NodeRef, Program};

/// Each action, its method, whether it is about one object, and the mixin that supplies it.
const ACTIONS: [(&str, &str, bool, &str); 6] = [
    ("list", "GET", false, "ListModelMixin"),
    ("create", "POST", false, "CreateModelMixin"),
    ("retrieve", "GET", true, "RetrieveModelMixin"),
    ("update", "PUT", true, "UpdateModelMixin"),
    ("partial_update", "PATCH", true, "UpdateModelMixin"),
    ("destroy", "DELETE", true, "DestroyModelMixin"),
];

/// The project's code for an action: the method itself, or the hook that the mixin calls.
pub fn action(ev: &Evaluator, class: DeclRef, name: &str) -> Option<DeclRef> {
    let plain = name.trim_start_matches("partial_");
    ev.method_of(&Value::Class(class), &[name, plain, &format!("perform_{plain}")])
}

pub fn register(ev: &mut Evaluator, point: RouterId, class: DeclRef) {
    let above = nesting(ev, ev.tree.top(point), 0);
    ev.tree[point].paths.iter_mut().for_each(|piece| piece.text.insert_str(0, &above));
    let program = ev.program;
    let bases: Vec<_> =
        outside_bases(program, class).iter().filter_map(|it| it.rsplit('.').next()).collect();
    let lookup = ["lookup_url_kwarg", "lookup_field"]
        .iter()
        .find_map(|it| views::attribute(ev, class, it)?.value.plain());
    let viewset =
        Viewset { class, point, lookup: lookup.unwrap_or("pk".into()), slash: slash(ev, point) };
    for (name, verb, is_detail, mixin) in ACTIONS {
        let supplies = |base: &&str| {
            let (entity, is_generic) =
                (mixin.trim_end_matches("ModelMixin"), base.ends_with("APIView"));
            *base == mixin
                || (is_generic && base.contains(entity))
                || (base.ends_with("ModelViewSet") && (verb == "GET" || !base.contains("ReadOnly")))
        };
        if bases.iter().any(supplies) || method(program, class, name).is_some() {
            let route = viewset.group(ev, is_detail, "", None);
            let function = action(ev, class, name);
            viewset.add(ev, route, Action { verb, name: name.into(), function }, None);
        }
    }
    let members = lineage(program, class).into_iter().flat_map(|it| program.members(it));
    for &member in members.filter(|it| method(program, class, &program[**it].name) == Some(**it)) {
        let annotation =
            program[member.file].facts.annotation(&program[member].annotations, "action");
        if let Some(annotation) = annotation {
            viewset.add_extra(ev, member, member.file.node(annotation));
        }
    }
}

/// `shops/{shop_pk}/` for `NestedSimpleRouter(parent, "shops", lookup="shop")`.
fn nesting(ev: &mut Evaluator, router: RouterId, depth: u32) -> String {
    let args = ev.arguments_of(ev.tree[router].site);
    let parent = ev.select(&args, "0").pop().and_then(|it| ev.router_in(&it.value));
    let prefix = ev.select(&args, "1").pop().and_then(|it| ev.text_in(&it));
    let (Some(parent), Some(prefix)) = (parent.filter(|_| depth < 8), prefix) else {
        return String::new();
    };
    let lookup =
        ev.named(&args, "lookup").and_then(|it| ev.text_in(&it)).unwrap_or("nested".into());
    format!("{}{prefix}/{{{lookup}_pk}}/", nesting(ev, parent, depth + 1))
}

/// Routers end their paths with a slash unless they are told not to.
fn slash(ev: &Evaluator, point: RouterId) -> &'static str {
    let made = ev.program.text(ev.tree[ev.tree.top(point)].site).replace(' ', "");
    if made.contains("trailing_slash=False") { "" } else { "/" }
}

struct Viewset {
    class: DeclRef,
    point: RouterId,
    lookup: String,
    slash: &'static str,
}

impl Viewset {
    fn group(
        &self,
        ev: &mut Evaluator,
        is_detail: bool,
        tail: &str,
        permissions: Option<Held>,
    ) -> RouterId {
        let site = ev.tree[self.point].site;
        let route = ev.tree.group(self.point, site);
        let object = if is_detail { format!("/{{{}}}", self.lookup) } else { String::new() };
        let tail = if tail.is_empty() {
            String::new()
        } else {
            format!("/{}", Piece::new(tail, true).text)
        };
        ev.tree[route].paths =
            vec![Piece { text: format!("{object}{tail}{}", self.slash), ..Piece::default() }];
        match permissions {
            Some(own) => {
                let mut middleware = views::class_middleware(ev, self.class, site);
                middleware.extend(classes_in(ev, &own));
                ev.tree.wrap(route, middleware);
            }
            None => views::guard(ev, route, self.class),
        }
        route
    }

    fn add(&self, ev: &mut Evaluator, route: RouterId, action: Action, made_at: Option<NodeRef>) {
        if views::is_allowed(ev, self.class, action.verb) {
            views::add_action(ev, route, self.class, action, made_at);
        }
    }

    /// `@action(detail=True, methods=["post"])`, and the methods mapped onto it.
    fn add_extra(&self, ev: &mut Evaluator, function: DeclRef, annotation: NodeRef) {
        let (program, args) = (ev.program, ev.arguments_of(annotation));
        let is_detail = ev.named(&args, "detail").is_some_and(|it| it.value == Value::Bool(true));
        let tail = ev.named(&args, "url_path").and_then(|it| ev.text_in(&it));
        let tail = tail.unwrap_or(program[function].name.to_string());
        let permissions = ev.named(&args, "permission_classes");
        let route = self.group(ev, is_detail, &tail, permissions);
        ev.tree[route].site = annotation;
        let listed = ev.named(&args, "methods").or(ev.select(&args, "0").pop());
        let listed = listed.map(|it| ev.leaves(&it)).unwrap_or_default();
        let named =
            |it: &Held| path::method(&it.value.plain().unwrap_or(ev.name_of(it.site).into()));
        let verbs: Vec<_> = listed.iter().filter_map(named).collect();
        let action =
            |verb, it: DeclRef| Action { verb, name: program[it].name.clone(), function: Some(it) };
        for verb in if verbs.is_empty() { vec!["GET"] } else { verbs } {
            self.add(ev, route, action(verb, function), Some(annotation));
        }
        let mapping = format!("{}.mapping.", program[function].name);
        for &other in program.class_of(function).map_or(&[][..], |class| program.members(class)) {
            let texts =
                program[other].annotations.iter().map(|it| program.text(other.file.node(*it)));
            for verb in texts.filter_map(|text| path::method(text.strip_prefix(&mapping)?)) {
                self.add(ev, route, action(verb, other), Some(annotation));
            }
        }
    }
}

/// A view's permission classes, or else those that the settings give every view.
pub fn permissions(ev: &mut Evaluator, class: DeclRef) -> Vec<Middleware> {
    if let Some(own) = views::attribute(ev, class, "permission_classes") {
        return classes_in(ev, &own);
    }
    let decides_itself = method(ev.program, class, "get_permissions").is_some();
    match is_api(ev.program, &Meaning::Decl(class)) && !decides_itself {
        true => default_permissions(ev, class.file),
        false => Vec::new(),
    }
}

/// Whether a view is one of the REST framework's, or extends one.
pub fn is_api(program: &Program, class: &Meaning) -> bool {
    match class {
        Meaning::Decl(class) => {
            outside_bases(program, *class).iter().any(|it| it.starts_with("rest_framework"))
        }
        Meaning::External(path) => path.starts_with("rest_framework"),
        _ => false,
    }
}

/// Whether a function view has `@permission_classes`.
pub fn names_permissions(ev: &Evaluator, function: Option<DeclRef>) -> bool {
    function.is_some_and(|it| {
        ev.rules_on(it).iter().any(|rule| rule.settings.is("applies", "permissions"))
    })
}

pub fn default_permissions(ev: &mut Evaluator, near: FileId) -> Vec<Middleware> {
    let listed = django_settings::rest_framework(ev, "DEFAULT_PERMISSION_CLASSES", near);
    let leaves = listed.map(|it| ev.leaves(&it)).unwrap_or_default();
    let named = |held: Held| {
        let (value, name) = django_settings::imported(ev, &held)?;
        Some(Middleware { name, ..permission(ev, &value.at(held.site)) })
    };
    leaves.into_iter().filter_map(named).collect()
}

/// The classes of a list, in which `A | B` counts as one.
fn classes_in(ev: &mut Evaluator, listed: &Held) -> Vec<Middleware> {
    let mut all = Vec::new();
    for held in ev.leaves(listed) {
        let mut middleware = permission(ev, &held);
        if let NodeKind::Binary { .. } = ev.program[held.site].kind {
            middleware.name =
                ev.program.text(held.site).split_whitespace().collect::<Vec<_>>().join(" ");
        }
        all.push(middleware);
    }
    all
}

fn permission(ev: &mut Evaluator, held: &Held) -> Middleware {
    let middleware = ev.describe(held);
    let is_open = middleware.external.as_deref().is_some_and(|it| it.ends_with("AllowAny"));
    Middleware { is_gate: !is_open, is_mixin: true, ..middleware }
}
