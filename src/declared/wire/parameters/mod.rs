//! What a framework puts in a handler's parameters, and what its declarations say that it returns.

mod java;
mod nest;
mod python;

use super::*;
use crate::ir::Param;
use crate::library::Style;
use crate::model::Place;

/// What one parameter takes from a request.
#[derive(Clone, Debug)]
pub enum Binding {
    One(Place, Property),
    /// All that is in a place: a body, or an object with a field for each parameter.
    Whole(Place, Shape),
    /// The fields of a form.
    Form(Shape),
}

/// A handler, with what the route says about it.
#[derive(Clone, Copy)]
pub struct Signature<'s> {
    pub function: DeclRef,
    /// The class that serves the route, which may inherit the function.
    pub controller: Option<DeclRef>,
    pub path_names: &'s [Name],
    pub has_body: bool,
}

impl<'p> Wire<'p> {
    /// What is bound, each with the position of the parameter that gets it, if one does.
    pub fn bindings(self, style: Style, handler: Signature<'_>) -> Vec<(Option<usize>, Binding)> {
        match style {
            Style::Spring | Style::JaxRs => java::bindings(self, style, handler),
            Style::Fastapi => python::bindings(self, handler),
            Style::Nest => nest::bindings(self, handler),
        }
    }

    /// A type that is written in a handler, with the type arguments of its controller.
    pub fn in_signature(self, handler: Signature<'_>, ty: &TypeRef, coding: &Coding) -> Shape {
        let (program, reader) = (self.program, self.reader(coding));
        let owner = program.class_of(handler.function);
        let ancestors = handler.controller.map_or(&[][..], |it| program.ancestors(it));
        let bound = ancestors.iter().find_map(|ancestor| match ancestor {
            Type::Project(base, args) if Some(*base) == owner => {
                let args = args.iter().map(|arg| reader.inferred(reader.language(*base), arg));
                Some(Vec::from_iter(program.parameters_of(*base).into_iter().zip(args)))
            }
            _ => None,
        });
        Reader { bound: &bound.unwrap_or_default(), ..reader }.written(handler.function, ty)
    }

    fn parameter(self, handler: Signature<'_>, param: &Param, coding: &Coding) -> Property {
        let (file, local) =
            (handler.function.file, &self.program[handler.function.file].facts[param.local]);
        let shape = local.ty.as_ref().map(|ty| self.in_signature(handler, ty, coding));
        Property::new(&local.name, shape.unwrap_or_default(), file, param.line)
    }

    fn demand_of(self, property: &mut Property, function: DeclRef, at: usize) {
        let was_required = property.is_required;
        for field in input::param_fields(self.program, function, at).iter().take(1) {
            property.demand(field);
        }
        property.is_required = was_required;
    }
}

/// A default that is written as text, as a value of the parameter's type.
pub fn parsed(text: &str, shape: &Shape) -> Json {
    match shape.kind {
        Kind::Integer | Kind::Number | Kind::Bool => text.parse().unwrap_or_else(|_| text.into()),
        _ => text.into(),
    }
}
