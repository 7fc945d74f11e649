//! What Django's settings put around every view: `MIDDLEWARE` and the handlers of errors.

use super::django_settings::{self, imported, setting};
use super::{django, rest_framework};
use crate::entry::Middleware;
use crate::entry::errors::Caught;
use crate::entry::eval::{Evaluator, Value};
use crate::entry::rules::is_within;
use crate::entry::tree::{Found, Item};
use crate::link::FileId;
use rustc_hash::FxHashMap;

/// The middleware of every new project, which says nothing about this one.
const STOCK: [&str; 3] =
    ["django.middleware", "django.contrib.sessions", "django.contrib.messages"];

#[derive(Default)]
struct Chain {
    middleware: Vec<Middleware>,
    /// Those of the REST framework's views, which come first.
    api_catchers: Vec<Item>,
    catchers: Vec<Item>,
    permissions: Vec<Middleware>,
}

pub fn apply(ev: &mut Evaluator, found: &mut [Found]) {
    let mut chains = FxHashMap::default();
    for route in found.iter_mut().filter(|route| route.framework == "django") {
        let root = route.trail[0].file;
        let chain = chains.entry(root).or_insert_with(|| read(ev, root));
        let is_api_view =
            |it: &Middleware| it.external.as_deref() == Some("rest_framework.decorators.api_view");
        let function_view = route.middleware.iter().position(is_api_view);
        if let Some(position) = function_view
            && !rest_framework::names_permissions(ev, route.handler.function)
        {
            route.middleware.splice(position + 1..position + 1, chain.permissions.clone());
        }
        if function_view.is_some()
            || route
                .handler
                .view
                .as_ref()
                .is_some_and(|it| rest_framework::is_api(ev.program, &it.class))
        {
            route.catch_with(&chain.api_catchers);
        }
        route.catch_with(&chain.catchers);
        route.middleware.splice(0..0, chain.middleware.clone());
    }
}

fn read(ev: &mut Evaluator, near: FileId) -> Chain {
    let mut chain =
        Chain { permissions: rest_framework::default_permissions(ev, near), ..Chain::default() };
    read_middleware(ev, near, &mut chain);
    let handler = django_settings::rest_framework(ev, "EXCEPTION_HANDLER", near);
    if let Some((handler, _)) = handler.and_then(|it| imported(ev, &it)) {
        chain.api_catchers = ev.catchers(&handler, Caught::default());
    }
    let Some(root) = setting(ev, "ROOT_URLCONF", near) else { return chain };
    let module = ev.text_in(&root).unwrap_or_default();
    for status in [400, 403, 404, 500] {
        let Some(view) = django::named(ev, &format!("{module}.handler{status}"), root.site.file)
        else {
            continue;
        };
        let view = imported(ev, &view.clone().at(root.site)).map_or(view, |(view, _)| view);
        chain
            .catchers
            .extend(ev.catchers(&view, Caught { status: Some(status), ..Caught::default() }));
    }
    chain
}

/// Every `process_view` runs after all the rest, and `process_exception` from the inside out.
fn read_middleware(ev: &mut Evaluator, near: FileId, chain: &mut Chain) {
    let mut before_view = Vec::new();
    for held in setting(ev, "MIDDLEWARE", near).map(|it| ev.leaves(&it)).unwrap_or_default() {
        let Some((value, name)) = imported(ev, &held) else { continue };
        if matches!(&value, Value::External(path) if STOCK.iter().any(|it| is_within(path, it))) {
            continue;
        }
        let wraps = matches!(value, Value::Function(_));
        let described = ev.describe(&value.clone().at(held.site));
        let middleware = Middleware { name, wraps, is_gate: false, ..described };
        if let Some(function) = ev.method_of(&value, &["process_exception"]) {
            chain.catchers.insert(0, Caught::default().by(function, middleware.class));
        }
        let hook = ev.method_of(&value, &["process_view"]);
        before_view.extend(hook.map(|it| Middleware { function: Some(it), ..middleware.clone() }));
        if middleware.function.is_some() || middleware.external.is_some() {
            chain.middleware.push(middleware);
        }
    }
    chain.middleware.extend(before_view);
}
