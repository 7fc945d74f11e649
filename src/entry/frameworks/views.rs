//! Python's class-based views, whose methods are named after HTTP's.

use super::rest_framework;
use crate::entry::eval::{Evaluator, Held, Value, lineage, outside_bases, positional};
use crate::entry::gate::{Sound, sound};
use crate::entry::handler::method;
use crate::entry::path;
use crate::entry::tree::RouterId;
use crate::entry::{Middleware, View};
use crate::ir::{Language, Name, TypeRef};
use crate::link::{DeclRef, Meaning, NodeRef};
use crate::words;

const VERBS: [&str; 7] = ["get", "post", "put", "patch", "delete", "head", "options"];

/// The methods that do the work of a verb which a framework's base class supplies.
const HOOKS: [(&str, &[&str]); 5] = [
    ("get", &["list", "retrieve"]),
    ("post", &["create", "form_valid", "perform_create"]),
    ("put", &["update", "perform_update"]),
    ("patch", &["partial_update", "update", "perform_update"]),
    ("delete", &["destroy", "perform_destroy"]),
];

/// What a view does for one HTTP method.
pub struct Action {
    pub verb: &'static str,
    /// The method that the framework dispatches to.
    pub name: Name,
    /// Without one, the framework supplies the method and the class stands for it.
    pub function: Option<DeclRef>,
}

impl Action {
    fn of_verb(verb: &'static str, function: Option<DeclRef>) -> Action {
        let name = if verb == path::ANY { Name::default() } else { verb.to_lowercase().into() };
        Action { verb, name, function }
    }
}

/// Gives a route one child for each verb of a view class. Tells whether `held` is one.
pub fn serve(ev: &mut Evaluator, route: RouterId, held: &Held) -> bool {
    if ev.language(held.site.file) != Language::Python {
        return false;
    }
    let call = ev.heap.call(&held.value);
    let made_at = ev.made_at(&held.value);
    let class = match call.as_ref().map(|(callee, _)| callee) {
        Some(Value::External(path)) if path.ends_with(".as_view") => {
            return serve_outside(ev, route, path.trim_end_matches(".as_view"), made_at);
        }
        Some(Value::Function(it)) if ev.program[it.decl].name == "as_view" => {
            written_class(ev, held)
        }
        Some(callee) => ev.heap.member(callee).filter(|it| it.1 == "as_view").map(|it| it.0),
        None => Some(held.value.clone()),
    };
    let Some(Value::Class(class)) = class.map(|class| ev.force(&class)) else { return false };
    let mapping = call.and_then(|(_, args)| positional(&args).next().cloned());
    let mut actions = Vec::new();
    for (verb, action) in mapping.map(|it| ev.fields(&it.value)).unwrap_or_default() {
        let name = action.value.plain().unwrap_or_default();
        let function = rest_framework::action(ev, class, &name);
        actions.extend(path::method(&verb).map(|verb| Action {
            verb,
            name: name.into(),
            function,
        }));
    }
    if actions.is_empty() {
        actions = verbs(ev, class);
    }
    let allowed = std::mem::take(&mut ev.tree[route].methods);
    actions.retain(|it| allowed.is_empty() || allowed.contains(&it.verb));
    guard(ev, route, class);
    for action in actions {
        add_action(ev, route, class, action, made_at);
    }
    true
}

/// The `View` of `View.as_view()`, where the project has overridden `as_view`.
fn written_class(ev: &mut Evaluator, held: &Held) -> Option<Value> {
    let Value::Later(later) = held.value else { return None };
    let site = ev.heap.laters[later].site;
    let facts = ev.facts(site.file);
    match facts[facts.call(site.node)?.callee].kind {
        crate::ir::NodeKind::Member { object, .. } => {
            Some(ev.evaluate(site.file.node(object)).value)
        }
        _ => None,
    }
}

fn serve_outside(
    ev: &mut Evaluator,
    parent: RouterId,
    class: &str,
    made_at: Option<NodeRef>,
) -> bool {
    let supplied: Vec<_> = supplied_verbs(class).into_iter().filter_map(path::method).collect();
    for verb in if supplied.is_empty() { vec![path::ANY] } else { supplied } {
        let route = ev.tree.group(parent, ev.tree[parent].site);
        ev.tree[route].methods = vec![verb];
        ev.give_handler(route, None, None, class.rsplit('.').next().unwrap_or(class), None);
        let action = Action::of_verb(verb, None).name;
        set_view(ev, route, View { class: Meaning::External(class.into()), action, made_at });
    }
    true
}

pub fn add_action(
    ev: &mut Evaluator,
    parent: RouterId,
    class: DeclRef,
    action: Action,
    made_at: Option<NodeRef>,
) {
    let Action { verb, name, function } = action;
    let route = ev.tree.group(parent, ev.tree[parent].site);
    ev.tree[route].methods = vec![verb];
    let controller = function.filter(|it| ev.program.class_of(*it) != Some(class)).map(|_| class);
    ev.give_handler(route, function.or(Some(class)), controller, "", None);
    set_view(ev, route, View { class: Meaning::Decl(class), action: name, made_at });
}

fn set_view(ev: &mut Evaluator, route: RouterId, view: View) {
    if let Some(handler) = &mut ev.tree[route].handler {
        handler.view = Some(view);
    }
}

fn verbs(ev: &mut Evaluator, class: DeclRef) -> Vec<Action> {
    let program = ev.program;
    let bases = outside_bases(program, class);
    let supplied: Vec<_> = bases.iter().flat_map(|base| supplied_verbs(base)).collect();
    let mut found = Vec::new();
    for verb in VERBS.into_iter().filter(|verb| is_allowed(ev, class, verb)) {
        let own = method(program, class, verb);
        if own.is_some() || supplied.contains(&verb) {
            let hooks = HOOKS.iter().filter(|it| it.0 == verb).flat_map(|it| it.1);
            let function =
                own.or_else(|| hooks.filter_map(|name| method(program, class, name)).next());
            found.extend(path::method(verb).map(|verb| Action::of_verb(verb, function)));
        }
    }
    if found.is_empty() {
        let dispatch =
            ["dispatch", "dispatch_request"].iter().find_map(|it| method(program, class, it));
        found.push(Action::of_verb(path::ANY, dispatch));
    }
    found
}

pub fn is_allowed(ev: &mut Evaluator, class: DeclRef, verb: &str) -> bool {
    let listed = attribute(ev, class, "http_method_names").and_then(|held| ev.items(&held.value));
    listed.is_none_or(|all| {
        all.iter().any(|it| it.value.plain().is_some_and(|it| it.eq_ignore_ascii_case(verb)))
    })
}

/// What Django's generic views and those of its REST framework answer, going by their names.
fn supplied_verbs(base: &str) -> Vec<&'static str> {
    let name = base.rsplit('.').next().unwrap_or(base);
    let is_api = name.ends_with("APIView");
    let verbs = |word: &str| -> &[&'static str] {
        match (is_api, word) {
            (true, "list" | "retrieve") => &["get"],
            (true, "create") => &["post"],
            (true, "update") => &["put", "patch"],
            (true, "destroy") => &["delete"],
            (false, "template" | "list" | "detail" | "archive" | "done" | "complete") => &["get"],
            (false, "form" | "create" | "update" | "delete" | "login" | "reset" | "change") => {
                &["get", "post"]
            }
            (false, "logout" | "token") => &["post"],
            _ => &[],
        }
    };
    let words = words::split(name);
    match words.last().is_some_and(|last| last == "view") {
        true if is_api => words.iter().flat_map(|word| verbs(word)).copied().collect(),
        true => {
            words.iter().rev().map(|it| verbs(it)).find(|it| !it.is_empty()).unwrap_or(&[]).to_vec()
        }
        false => Vec::new(),
    }
}

/// A class attribute, inherited or its own.
pub fn attribute(ev: &mut Evaluator, class: DeclRef, name: &str) -> Option<Held> {
    let Meaning::Decl(field) = ev.program.member(&Meaning::Decl(class), name) else { return None };
    let body = ev.program[field].body.filter(|_| !ev.program[field].kind.is_callable())?;
    Some(ev.evaluate(field.file.node(body)))
}

/// Puts the mixins, decorators and permission classes of a view in front of `route`.
pub fn guard(ev: &mut Evaluator, route: RouterId, class: DeclRef) {
    let mut middleware = class_middleware(ev, class, ev.tree[route].site);
    middleware.extend(rest_framework::permissions(ev, class));
    ev.tree.wrap(route, middleware);
}

pub fn class_middleware(ev: &mut Evaluator, class: DeclRef, site: NodeRef) -> Vec<Middleware> {
    let program = ev.program;
    let mut all = Vec::new();
    for class in lineage(program, class) {
        all.extend(ev.declared(class, Some(site)).middleware);
        all.extend(program[class].bases.iter().filter_map(|base| mixin(ev, class, base)));
    }
    for name in ["decorators", "method_decorators"] {
        let listed = attribute(ev, class, name).map(|it| ev.middleware_in(&it)).unwrap_or_default();
        // Each wraps what those before it have made.
        all.extend(listed.into_iter().rev().map(|it| Middleware { wraps: true, ..it }));
    }
    all.extend(
        method(program, class, "dispatch")
            .map(|it| ev.declared(it, None).middleware)
            .unwrap_or_default(),
    );
    all
}

fn mixin(ev: &Evaluator, class: DeclRef, base: &TypeRef) -> Option<Middleware> {
    let name = base.last_name().filter(|name| name.ends_with("Mixin"))?;
    if sound(name) != Sound::Demand && name != "UserPassesTestMixin" {
        return None;
    }
    let (function, external) = match ev.program.lookup(class, name) {
        Meaning::Decl(own) => (ev.method_of(&Value::Class(own), &["dispatch", "test_func"]), None),
        Meaning::External(path) => (
            method(ev.program, class, "test_func").filter(|_| name.contains("Test")),
            Some(path.to_string()),
        ),
        _ => (None, None),
    };
    let named = Middleware::new(name.as_str(), class.file, ev.program[class].line);
    let class =
        if let Meaning::Decl(own) = ev.program.lookup(class, name) { Some(own) } else { None };
    Some(Middleware { function, external, class, is_gate: true, is_mixin: true, ..named })
}
