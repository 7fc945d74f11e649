//! The extractors among the parameters of a Rust handler, as the `parameter` rows of models name
//! them.

use super::Route;
use super::trace::place_of;
use crate::declared::wire::{Binding, Coding, Kind, Property, Shape, Signature};
use crate::ir::{Name, NodeKind, Param, TypeRef};
use crate::library::Action;
use crate::link::{DeclRef, Meaning};
use crate::model::Place;

/// Wrappers and aliases that are looked through for an extractor.
const MOST_LAYERS: usize = 6;

pub fn bindings(route: &Route<'_>, handler: Signature<'_>) -> Vec<(Option<usize>, Binding)> {
    let program = route.world.program;
    let named = named_in_route(route);
    let mut found = Vec::new();
    for (at, param) in program[handler.function].params.iter().enumerate() {
        let local = &program[handler.function.file].facts[param.local];
        let Some(ty) = &local.ty else { continue };
        let bindings = match named.iter().find(|(name, ..)| *name == local.name) {
            Some((_, place, is_whole)) => {
                vec![by_name(route, handler, param, ty, *place, *is_whole)]
            }
            None => extracted(route, handler.function, ty, param.line, 0),
        };
        found.extend(bindings.into_iter().map(|it| (Some(at), it)));
    }
    found
}

/// Rocket's `"/a/<id>?<page>&<filter..>"`: each name, its place, and whether it takes all there.
fn named_in_route(route: &Route<'_>) -> Vec<(Name, Place, bool)> {
    let text = route.entry.declared_by.and_then(|mark| {
        let facts = &route.world.program[mark.file].facts;
        match &facts[facts.call(mark.node)?.positional().next()?].kind {
            NodeKind::Text(text) => Some(text.as_str()),
            _ => None,
        }
    });
    let (path, query) = text.map(|it| it.split_once('?').unwrap_or((it, ""))).unwrap_or_default();
    let names = |text: &str, place: Place| -> Vec<(Name, Place, bool)> {
        let all = text.split('<').skip(1).filter_map(|it| it.split_once('>'));
        all.map(|(name, _)| {
            (
                name.trim_end_matches('.').into(),
                place,
                name.ends_with("..") && place == Place::Query,
            )
        })
        .collect()
    };
    [names(path, Place::Path), names(query, Place::Query)].concat()
}

fn by_name(
    route: &Route<'_>,
    handler: Signature<'_>,
    param: &Param,
    ty: &TypeRef,
    place: Place,
    is_whole: bool,
) -> Binding {
    let shape = route.wire.written(handler.function, ty, &Coding::input());
    if is_whole {
        return Binding::Whole(place, shape);
    }
    let (file, is_required) = (
        handler.function.file,
        !shape.is_nullable && shape.is_scalar() && shape.kind != Kind::Bool,
    );
    let name = &route.world.program[file].facts[param.local].name;
    Binding::One(place, Property::new(name, shape, file, param.line).required(is_required))
}

/// The row about an outside type, if that takes a part of the request.
fn row_of<'w>(route: &Route<'w>, path: &str) -> Option<&'w Action> {
    let library = route.world.library;
    let id = library.type_at(route.language, path)?;
    let is_about_it = |row: &&Action| {
        let mut named = row.r#type.iter().filter_map(|name| library.type_named(row.id.model, name));
        row.part.is_some()
            && named.any(|it| library.lineage(id).contains(&it))
            && (row.when.method.is_empty()
                || route.method.is_some_and(|own| row.when.method.iter().any(|it| it == own)))
    };
    route.models.iter().flat_map(|model| &model.rows.parameter).find(is_about_it)
}

/// What a value of this type takes from the request.
pub fn extracted(
    route: &Route<'_>,
    scope: DeclRef,
    ty: &TypeRef,
    line: u32,
    depth: usize,
) -> Vec<Binding> {
    let program = route.world.program;
    let (TypeRef::Named { path, args }, true) = (ty, depth < MOST_LAYERS) else {
        return Vec::new();
    };
    let inner =
        || args.first().map(|it| extracted(route, scope, it, line, depth + 1)).unwrap_or_default();
    match program.type_meaning(scope, path) {
        Meaning::External(path) => match row_of(route, &path) {
            Some(row) => bound(route, row, &path, scope, args.first(), line),
            None if path.ends_with("MultipartForm") || path.ends_with("TypedMultipart") => {
                Vec::from_iter(
                    args.first()
                        .map(|it| Binding::Form(route.wire.written(scope, it, &Coding::input()))),
                )
            }
            None => inner(),
        },
        Meaning::Decl(own) => via(route, scope, own, ty, line)
            .unwrap_or_else(|| wrapped(route, scope, own, args, line, depth)),
        _ => inner(),
    }
}

/// An alias or a newtype of the project's that is built on an extractor, or is named after one.
fn wrapped(
    route: &Route<'_>,
    scope: DeclRef,
    own: DeclRef,
    args: &[TypeRef],
    line: u32,
    depth: usize,
) -> Vec<Binding> {
    let program = route.world.program;
    let Some(argument) = args.first() else {
        let is_alias = program[own].kind == crate::ir::DeclKind::Alias;
        let target = program[own].ty.as_ref().filter(|_| is_alias);
        return target.map(|ty| extracted(route, own, ty, line, depth + 1)).unwrap_or_default();
    };
    // A generic extractor of the project's wraps the library's one that its file uses.
    let imports = program[own.file].facts.imports.iter();
    let mut paths = imports.map(|it| format!("{}.{}", it.module.replace("::", "."), it.local));
    let is_in_name = |path: &String| {
        path.rsplit('.').next().is_some_and(|it| !it.is_empty() && program[own].name.contains(it))
    };
    let by_name = |path: String| Some((row_of(route, &path).filter(|_| is_in_name(&path))?, path));
    let in_models = || {
        let rows = route
            .models
            .iter()
            .flat_map(|model| model.rows.parameter.iter().map(move |row| (model, row)));
        let mut all = rows.flat_map(|(model, row)| {
            row.r#type.iter().map(move |name| format!("{}.{name}", model.rows.modules[0]))
        });
        all.find_map(by_name)
    };
    match paths.find_map(by_name).or_else(in_models) {
        Some((row, path)) => bound(route, row, &path, scope, Some(argument), line),
        None => extracted(route, scope, argument, line, depth + 1),
    }
}

/// `#[from_request(via(Query))]` makes a type an extractor of itself.
fn via(
    route: &Route<'_>,
    scope: DeclRef,
    class: DeclRef,
    ty: &TypeRef,
    line: u32,
) -> Option<Vec<Binding>> {
    let (program, facts) = (route.world.program, &route.world.program[class.file].facts);
    let mark = facts.call(facts.annotation(&program[class].annotations, "from_request")?)?;
    let via = mark.positional().find(|it| facts.last_name(*it).is_some_and(|it| it == "via"))?;
    let extractor = facts.call(via)?.positional().next()?;
    let written: Vec<Name> =
        program.text(class.file.node(extractor)).split("::").map(Name::from).collect();
    let Meaning::External(path) = program.type_meaning(class, &written) else { return None };
    let subject = match ty {
        TypeRef::Named { args, .. } if !args.is_empty() => &args[0],
        _ => ty,
    };
    Some(bound(route, row_of(route, &path)?, &path, scope, Some(subject), line))
}

fn bound(
    route: &Route<'_>,
    row: &Action,
    path: &str,
    scope: DeclRef,
    subject: Option<&TypeRef>,
    line: u32,
) -> Vec<Binding> {
    let Some(place) = row.part.and_then(place_of) else { return Vec::new() };
    let shape_of = |ty: &TypeRef| route.wire.written(scope, ty, &Coding::input());
    let shape = subject.map(shape_of).unwrap_or_default();
    let in_order = |shapes: Vec<Shape>| {
        // With fewer of them than the path has, it is not known which are meant.
        let names = route.path_names.iter().filter(|_| shapes.len() == route.path_names.len());
        let one = |(name, shape): (&Name, &Shape)| {
            Binding::One(place, Property::new(name, shape.clone(), scope.file, line))
        };
        names.zip(&shapes).map(one).collect()
    };
    match (place, subject) {
        (Place::Path, Some(TypeRef::Tuple(parts))) => {
            in_order(parts.iter().map(shape_of).collect())
        }
        (Place::Path, _) if route.wire.opened(&shape).properties().is_empty() => {
            in_order(vec![shape])
        }
        (Place::Body, _) if path.ends_with("Form") || path.ends_with("Multipart") => {
            vec![Binding::Form(shape)]
        }
        _ => vec![Binding::Whole(place, shape)],
    }
}
