//! The project's error handlers, and the classes that each is registered for.

use super::ErrorHandler;
use super::eval::{Evaluator, Held, Use, Value};
use super::handler::method;
use super::rules::{Role, Rule};
use super::tree::{Item, RouterId};
use crate::ir::{DeclKind, TypeRef};
use crate::link::{DeclRef, Meaning, Type};

impl<'p> Evaluator<'p> {
    pub fn add_errors(&mut self, it: &Use<'p>) -> Result<RouterId, Value> {
        let handlers = self.subjects(it, "handler")?;
        let router = it.router.ok_or(Value::Unknown)?;
        let Some(classes) = self.error_classes(it) else { return Ok(router) };
        for held in handlers {
            self.add_error_handler(router, &held, classes.clone());
        }
        Ok(router)
    }

    /// `None` for a handler of a status code, which changes the page and not the status.
    fn error_classes(&mut self, it: &Use<'p>) -> Option<Vec<Meaning>> {
        let picked = self.pick(it, "classes");
        let leaves: Vec<_> = picked.iter().flat_map(|held| self.leaves(held)).collect();
        let meaning = |held: &Held| {
            let class = self.heap.member(&held.value).filter(|(_, name)| name == "class");
            match class.map_or(held.value.clone(), |(object, _)| object) {
                Value::Class(class) => Some(Meaning::Decl(class)),
                Value::External(path) => {
                    Some(Meaning::External(path.trim_end_matches(".class").into()))
                }
                _ => None,
            }
        };
        leaves.iter().map(meaning).collect()
    }

    pub fn add_error_handler(&mut self, router: RouterId, held: &Held, mut classes: Vec<Meaning>) {
        let Some(function) = self.working_function(&held.value) else { return };
        if let Some(class) = self.program.class_of(function).filter(|_| classes.is_empty()) {
            let rule = self.rules_on(class).into_iter().find(|rule| rule.role == Role::Errors);
            let it = rule.map(|rule| self.declared_use(rule));
            classes = it.and_then(|it| self.error_classes(&it)).unwrap_or_default();
        }
        self.tree[router].items.push(Item::Errors(ErrorHandler { function, classes }));
    }

    /// `echo.HTTPErrorHandler = …`.
    pub fn set_router_field(&mut self, router: RouterId, name: &str, held: &Held) {
        if self.tree[router].framework.words("error-field").any(|word| word == name) {
            self.add_error_handler(router, held, Vec::new());
        }
    }
}

/// The handlers that `decl` names (`@UseFilters`), has as methods, or is (an `ExceptionMapper`).
pub fn add_error_handlers(ev: &mut Evaluator, router: RouterId, decl: DeclRef) {
    let program = ev.program;
    for rule in ev.rules_on(decl).into_iter().filter(|rule| rule.role == Role::Errors) {
        let it = ev.declared_use(rule);
        for held in ev.pick_all(&it, "handler") {
            ev.add_error_handler(router, &held, Vec::new());
        }
    }
    let mapper = method(program, decl, "toResponse").filter(|_| program[decl].kind.is_type());
    let members = program.members(decl).iter().copied().chain([decl]);
    for function in members.filter(|it| program[*it].kind == DeclKind::Method) {
        let is_handler =
            |it: &Rule| it.role == Role::Errors && it.settings.get("handler").is_none();
        let it =
            ev.rules_on(function).into_iter().find(is_handler).map(|rule| ev.declared_use(rule));
        if it.is_some() || mapper == Some(function) {
            let mut classes = it.and_then(|it| ev.error_classes(&it)).unwrap_or_default();
            if classes.is_empty() {
                classes.extend(parameter_class(ev, function));
            }
            ev.tree[router].items.push(Item::Errors(ErrorHandler { function, classes }));
        }
    }
}

fn parameter_class(ev: &Evaluator, function: DeclRef) -> Option<Meaning> {
    let facts = ev.facts(function.file);
    let is_error = |ty: &&TypeRef| {
        ty.last_name().is_some_and(|it| {
            ["Exception", "Error", "Throwable"].iter().any(|end| it.ends_with(end))
        })
    };
    let mut types =
        ev.program[function].params.iter().filter_map(|param| facts[param.local].ty.as_ref());
    let ty = types.clone().find(is_error).or(types.next())?;
    match ev.program.resolve_type(function, ty) {
        Type::Project(class, _) => Some(Meaning::Decl(class)),
        Type::External(path, _) => Some(Meaning::External(path)),
        _ => ty.last_name().cloned().map(Meaning::External),
    }
}
