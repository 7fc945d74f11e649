//! The project's error handlers, and the classes or the status that each is registered for.

use super::ErrorHandler;
use super::eval::{Evaluator, Held, Use, Value, lineage};
use super::handler::method;
use super::rules::{Role, Rule};
use super::tree::{Item, RouterId};
use crate::ir::{DeclKind, TypeRef};
use crate::link::{DeclRef, Meaning, Type};

/// What a handler is registered for. With neither, that is every error.
#[derive(Clone, Default)]
pub struct Caught {
    pub classes: Vec<Meaning>,
    pub status: Option<u16>,
}

impl<'p> Evaluator<'p> {
    pub fn add_errors(&mut self, it: &Use<'p>) -> Result<RouterId, Value> {
        let handlers = self.subjects(it, "handler")?;
        let router = it.router.ok_or(Value::Unknown)?;
        let Some(caught) = self.caught_by(it) else { return Ok(router) };
        let under = self.paths(it).0.pop().unwrap_or_default().text;
        for held in handlers.iter().flat_map(|held| self.leaves(held)).collect::<Vec<_>>() {
            for mut item in self.catchers(&held.value, caught.clone()) {
                if let Item::Errors(_, scope) = &mut item {
                    scope.clone_from(&under);
                }
                self.tree.add_item(router, item, it.rule.settings);
            }
        }
        Ok(router)
    }

    /// `None` if some of it is not known.
    fn caught_by(&mut self, it: &Use<'p>) -> Option<Caught> {
        let picked = self.pick(it, "classes");
        let status =
            self.pick(it, "status").iter().chain(&picked).find_map(|it| self.status_in(&it.value));
        if status.is_some() {
            return Some(Caught { classes: Vec::new(), status });
        }
        let leaves: Vec<_> = picked.iter().flat_map(|held| self.leaves(held)).collect();
        let classes: Option<_> = leaves.iter().map(|held| self.error_class(&held.value)).collect();
        Some(Caught { classes: classes?, status })
    }

    /// `404`, or a library's constant with the number in its name.
    fn status_in(&mut self, value: &Value) -> Option<u16> {
        match self.force(value) {
            Value::Number(number) => number.parse().ok(),
            Value::External(path) => path.split_once(".HTTP_")?.1.get(..3)?.parse().ok(),
            _ => None,
        }
    }

    pub fn error_class(&self, value: &Value) -> Option<Meaning> {
        let class = self.heap.member(value).filter(|(_, name)| name == "class");
        match class.map_or(value.clone(), |(object, _)| object) {
            Value::Class(class) => Some(Meaning::Decl(class)),
            Value::External(path) => {
                Some(Meaning::External(path.trim_end_matches(".class").into()))
            }
            _ => None,
        }
    }

    pub fn add_error_handler(&mut self, router: RouterId, held: &Held) {
        let catchers = self.catchers(&held.value, Caught::default());
        self.tree[router].items.extend(catchers);
    }

    /// What a function or a filter handles. An annotation of its own may say for which errors.
    pub fn catchers(&mut self, value: &Value, mut caught: Caught) -> Vec<Item> {
        let class = self.class_in(value);
        let mut items: Vec<_> = class.map(Item::Advice).into_iter().collect();
        let Some(function) = self.working_function(value) else { return items };
        if caught.classes.is_empty() && caught.status.is_none() {
            let owner = class.or(self.program.class_of(function)).unwrap_or(function);
            let mut rules =
                lineage(self.program, owner).into_iter().flat_map(|it| self.rules_on(it));
            let it = rules.find(|rule| rule.role == Role::Errors).map(|it| self.declared_use(it));
            caught = it.and_then(|it| self.caught_by(&it)).unwrap_or_default();
        }
        items.push(caught.by(function, class));
        items
    }

    /// `echo.HTTPErrorHandler = …`.
    pub fn set_router_field(&mut self, router: RouterId, name: &str, held: &Held) {
        if self.tree[router].framework.words("error-field").any(|word| word == name) {
            self.add_error_handler(router, held);
        }
    }

    /// The handlers that `decl` names (`@UseFilters`), has as methods, or is (an
    /// `ExceptionMapper`).
    pub fn catchers_of(&mut self, decl: DeclRef) -> Vec<Item> {
        let (program, mut items) = (self.program, Vec::new());
        let classes = lineage(program, decl);
        let rules: Vec<_> = classes.iter().rev().flat_map(|it| self.rules_on(*it)).collect();
        for rule in rules.into_iter().filter(|rule| rule.role == Role::Errors) {
            let it = self.declared_use(rule);
            for held in self.pick_all(&it, "handler") {
                items.extend(self.catchers(&held.value, Caught::default()));
            }
        }
        let class = program[decl].kind.is_type().then_some(decl);
        let mapper = class.and_then(|class| method(program, class, "toResponse"));
        let members = classes.iter().flat_map(|it| program.members(*it)).copied().chain([decl]);
        for function in members.filter(|it| program[*it].kind == DeclKind::Method) {
            let is_handler =
                |it: &Rule| it.role == Role::Errors && it.settings.get("handler").is_none();
            let it = self.rules_on(function).into_iter().find(is_handler);
            let it = it.map(|rule| self.declared_use(rule));
            if it.is_some() || mapper == Some(function) {
                let mut caught = it.and_then(|it| self.caught_by(&it)).unwrap_or_default();
                if caught.classes.is_empty() {
                    caught.classes.extend(parameter_class(self, function));
                }
                items.push(caught.by(function, class));
            }
        }
        items
    }
}

impl Caught {
    pub fn by(self, function: DeclRef, class: Option<DeclRef>) -> Item {
        let Caught { classes, status } = self;
        Item::Errors(ErrorHandler { function, classes, status, class }, String::new())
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
