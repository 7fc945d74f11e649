//! The parameters of FastAPI's and Django Ninja's handlers, and those of their dependencies.

use super::*;
use crate::declared::fields::{all_fields, lineage};
use crate::link::Meaning;

/// Dependencies that are followed for one handler.
const MOST_DEPENDENCIES: usize = 64;

/// A parameter, or a field of a class that stands for one.
struct Slot<'p> {
    scope: DeclRef,
    name: &'p Name,
    ty: Option<&'p TypeRef>,
    default: Option<Expr<'p>>,
    line: u32,
    /// Its position among the parameters of `scope`.
    at: Option<usize>,
}

struct Collector<'p, 's> {
    wire: Wire<'p>,
    handler: Signature<'s>,
    seen: Vec<DeclRef>,
    found: Vec<(Option<usize>, Binding)>,
    /// Each with whether it must lie under its name, even if it is alone.
    bodies: Vec<(Option<usize>, Property, bool)>,
}

pub fn bindings(wire: Wire<'_>, handler: Signature<'_>) -> Vec<(Option<usize>, Binding)> {
    let mut all =
        Collector { wire, handler, seen: Vec::new(), found: Vec::new(), bodies: Vec::new() };
    all.depend_on(handler.function);
    if let Some(class) = handler.controller.or(wire.program.class_of(handler.function)) {
        all.attributes(class, |slot| {
            slot.markers(wire.program).iter().any(|it| is_dependency(*it))
        });
    }
    let Collector { mut found, bodies, .. } = all;
    let is_alone = bodies.iter().all(|(_, it, embeds)| !embeds && it.name == bodies[0].1.name);
    found.extend(bodies.into_iter().map(|(at, own, _)| match is_alone {
        true => (at, Binding::Whole(Place::Body, own.shape)),
        false => (at, Binding::One(Place::Body, own)),
    }));
    found
}

fn is_dependency(marker: Expr<'_>) -> bool {
    matches!(marker.true_name(), "Depends" | "Security")
}

impl<'p> Slot<'p> {
    fn markers(&self, program: &'p Program) -> Vec<Expr<'p>> {
        pydantic::markers(program, self.scope, self.ty, self.default)
    }
}

impl<'p> Collector<'p, '_> {
    fn depend_on(&mut self, callable: DeclRef) {
        let program = self.wire.program;
        if self.seen.contains(&callable)
            || self.seen.len() >= MOST_DEPENDENCIES
            || program.is_stub(callable.file)
        {
            return;
        }
        self.seen.push(callable);
        if program[callable].kind == DeclKind::Class {
            return match program.constructor(callable, 0) {
                Some(constructor) => self.depend_on(constructor),
                None if self.wire.is_schema_class(callable) => {
                    let shape = self.wire.class(callable, &Coding::input());
                    self.model_as_parameters(&shape)
                }
                None => self.attributes(callable, |slot| slot.ty.is_some()),
            };
        }
        for (at, param) in program[callable].params.iter().enumerate().filter(|(_, it)| !it.is_rest)
        {
            let local = &program[callable.file].facts[param.local];
            let default = param.default.map(|it| Expr::new(program, callable.file, it));
            let (name, ty, line) = (&local.name, local.ty.as_ref(), param.line);
            self.slot(&Slot { scope: callable, name, ty, default, line, at: Some(at) });
        }
    }

    fn attributes(&mut self, class: DeclRef, is_bound: impl Fn(&Slot<'p>) -> bool) {
        let program = self.wire.program;
        for field in all_fields(program, class) {
            let (declared, default) = (&program[field], Expr::body_of(program, field));
            let (name, ty, line) = (&declared.name, declared.ty.as_ref(), declared.line);
            let slot = Slot { scope: field, name, ty, default, line, at: None };
            if is_bound(&slot) {
                self.slot(&slot);
            }
        }
    }

    /// A model that is a dependency is called like a function with its fields.
    fn model_as_parameters(&mut self, model: &Shape) {
        for property in self.wire.opened(model).properties() {
            match self.wire.opened(&property.shape).is_scalar() || property.shape.kind == Kind::Any
            {
                true => self
                    .found
                    .push((None, Binding::One(self.place_of(&property.name), property.clone()))),
                false => self.bodies.push((None, property.clone(), false)),
            }
        }
    }

    fn place_of(&self, name: &Name) -> Place {
        if self.handler.path_names.contains(name) { Place::Path } else { Place::Query }
    }

    fn dependency(&mut self, slot: &Slot<'p>, marker: Expr<'p>) {
        let program = self.wire.program;
        let given = marker.arg(0).or(marker.option("dependency"));
        let ty = slot.ty.map_or(Type::Unknown, |ty| program.resolve_type(slot.scope, ty));
        let is_password_form = |path: &str| path.contains("OAuth2PasswordRequestForm");
        if matches!(&ty, Type::External(path, _) if is_password_form(path)) {
            return self.found.push((None, Binding::Form(password_form(slot))));
        }
        let Some(given) = given else {
            return ty.class().into_iter().for_each(|it| self.depend_on(it));
        };
        let called = |class: DeclRef| {
            lineage(program, class)
                .find_map(|it| program.members_named(it, "__call__").first().copied())
        };
        let value = given.value();
        // A factory that is given the parameter's own class makes a dependency of that class.
        if let Some(class) =
            ty.class().filter(|class| value.args().any(|it| it.decl() == Some(*class)))
        {
            return self.depend_on(class);
        }
        let target = match (value.call(), program.meaning(value.at)) {
            (None, Meaning::Decl(decl)) if program[*decl].kind != DeclKind::Variable => Some(*decl),
            _ => match program.type_of(value.at) {
                Type::Function(function) => Some(*function),
                other => other.class().and_then(called),
            },
        };
        target.into_iter().for_each(|it| self.depend_on(it));
    }

    fn slot(&mut self, slot: &Slot<'p>) {
        let (wire, program, coding) = (self.wire, self.wire.program, Coding::input());
        let markers = slot.markers(program);
        if let Some(marker) = markers.iter().find(|it| is_dependency(**it)) {
            return self.dependency(slot, *marker);
        }
        // Ninja also has `Query[Filters]`.
        let (wrapper, ty) = match slot.ty {
            Some(TypeRef::Named { path, args })
                if args.len() == 1 && is_source(&path[path.len() - 1]) =>
            {
                (path.last().map(Name::as_str), args.first())
            }
            other => (None, other),
        };
        let source = wrapper.or(markers.iter().map(|it| it.true_name()).find(|it| is_source(it)));
        let shape = ty.map(|ty| wire.written(slot.scope, ty, &coding)).unwrap_or_default();
        let mut own = Property::new(slot.name, shape, slot.scope.file, slot.line);
        slot.at.into_iter().for_each(|at| wire.demand_of(&mut own, slot.scope, at));
        own.default = pydantic::default(&markers, slot.default);
        let is_ellipsis = |it: &Expr<'_>| it.source() == "...";
        let given = match slot.default.map(Expr::made) {
            Some(marker) if markers.first().is_some_and(|it| it.at == marker.at) => {
                marker.arg(0).or(marker.option("default")).or(marker.option("default_factory"))
            }
            other => other,
        };
        own.is_required = given.as_ref().is_none_or(is_ellipsis);
        let option = |name: &str| markers.iter().find_map(|it| it.option(name));
        if let Some(alias) = option("alias").and_then(Expr::text) {
            own.name = alias.into();
        } else if source == Some("Header") {
            own.name = own.name.replace('_', "-").into();
        }
        let at = slot.at.filter(|_| slot.scope == self.handler.function);
        let opened = wire.opened(&own.shape);
        let is_model = matches!(opened.kind, Kind::Object(_));
        let place = match source {
            Some("Query") => Place::Query,
            Some("Path") => Place::Path,
            Some("Header") => Place::Header,
            Some("Cookie") => Place::Cookie,
            Some("Form") if is_model => return self.found.push((at, Binding::Form(own.shape))),
            Some("File") if !own.shape.holds_file() => {
                own.shape = Kind::File.into();
                return self.found.push((at, Binding::Form(Shape::object([own]))));
            }
            _ if source == Some("Form") || own.shape.holds_file() => {
                return self.found.push((at, Binding::Form(Shape::object([own]))));
            }
            Some(_) => {
                return self.bodies.push((
                    at,
                    own,
                    option("embed").and_then(Expr::truth) == Some(true),
                ));
            }
            None if self.handler.path_names.contains(&own.name) => Place::Path,
            None if opened.is_scalar() => Place::Query,
            // The request, the response and other things that the framework hands over.
            None if opened.kind == Kind::Any && (ty.is_some() || slot.at == Some(0)) => return,
            None if opened.kind == Kind::Any => Place::Query,
            None => return self.bodies.push((at, own, false)),
        };
        self.found.push((
            at,
            if is_model { Binding::Whole(place, own.shape) } else { Binding::One(place, own) },
        ));
    }
}

fn is_source(name: &str) -> bool {
    matches!(name, "Query" | "Path" | "Header" | "Cookie" | "Body" | "Form" | "File")
}

fn password_form(slot: &Slot<'_>) -> Shape {
    let names = ["grant_type", "username", "password", "scope", "client_id", "client_secret"];
    Shape::object(names.map(|name| {
        let own = Property::new(name, Kind::Text.into(), slot.scope.file, slot.line);
        own.required(matches!(name, "username" | "password"))
    }))
}
