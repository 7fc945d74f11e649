//! The project's error handlers, and the classes that each is registered for.

use super::ErrorHandler;
use super::eval::{Evaluator, Held, Use, Value, lineage};
use super::handler::method;
use super::rules::{Role, Rule};
use super::tree::{Item, RouterId};
use crate::ir::{DeclKind, TypeRef};
use crate::link::{DeclRef, Meaning, Type};

impl<'p> Evaluator<'p> {
    pub fn add_errors(&mut self, it: &Use<'p>) -> Result<RouterId, Value> {
        let handlers = self.subjects(it, "handler")?;
        let router = it.router.ok_or(Value::Unknown)?;
        let status = self.pick(it, "classes").first().and_then(|held| self.status_in(held));
        let classes = if status.is_some() { Some(Vec::new()) } else { self.error_classes(it) };
        let Some(classes) = classes else { return Ok(router) };
        for held in handlers {
            self.register_error_handler(router, &held, classes.clone(), status);
        }
        Ok(router)
    }

    /// `404`, or a library's constant with the number in its name.
    pub fn status_in(&mut self, held: &Held) -> Option<u16> {
        match self.force(&held.value) {
            Value::Number(number) => number.parse().ok(),
            Value::External(path) => path.split_once(".HTTP_")?.1.get(..3)?.parse().ok(),
            _ => None,
        }
    }

    /// `None` if one of them is not known.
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

    pub fn add_error_handler(&mut self, router: RouterId, held: &Held) {
        self.register_error_handler(router, held, Vec::new(), None);
    }

    pub fn register_error_handler(
        &mut self,
        router: RouterId,
        held: &Held,
        mut classes: Vec<Meaning>,
        status: Option<u16>,
    ) {
        let class = self.class_in(&held.value);
        self.tree[router].items.extend(class.map(Item::Advice));
        let Some(function) = self.working_function(&held.value) else { return };
        if let Some(owner) =
            class.or(self.program.class_of(function)).filter(|_| classes.is_empty())
        {
            let mut rules =
                lineage(self.program, owner).into_iter().flat_map(|it| self.rules_on(it));
            let it =
                rules.find(|rule| rule.role == Role::Errors).map(|rule| self.declared_use(rule));
            classes = it.and_then(|it| self.error_classes(&it)).unwrap_or_default();
        }
        self.tree[router].items.push(Item::Errors(ErrorHandler {
            function,
            classes,
            status,
            class,
        }));
    }

    /// `echo.HTTPErrorHandler = …`.
    pub fn set_router_field(&mut self, router: RouterId, name: &str, held: &Held) {
        if self.tree[router].framework.words("error-field").any(|word| word == name) {
            self.add_error_handler(router, held);
        }
    }
}

/// The handlers that `decl` names (`@UseFilters`), has as methods, or is (an `ExceptionMapper`).
pub fn add_error_handlers(ev: &mut Evaluator, router: RouterId, decl: DeclRef) {
    let program = ev.program;
    let rules: Vec<_> = lineage(program, decl).into_iter().flat_map(|it| ev.rules_on(it)).collect();
    for rule in rules.into_iter().filter(|rule| rule.role == Role::Errors) {
        let it = ev.declared_use(rule);
        for held in ev.pick_all(&it, "handler") {
            ev.add_error_handler(router, &held);
        }
    }
    let mapper = method(program, decl, "toResponse").filter(|_| program[decl].kind.is_type());
    let members = lineage(program, decl).into_iter().flat_map(|it| program.members(it));
    let members = members.copied().chain([decl]);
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
            let class = program[decl].kind.is_type().then_some(decl);
            let handler = ErrorHandler { function, classes, status: None, class };
            ev.tree[router].items.push(Item::Errors(handler));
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
