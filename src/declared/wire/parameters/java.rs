//! The annotated parameters of Spring's and JAX-RS's handlers.

use super::*;
use crate::declared::fields::{all_fields, children, lineage};
use crate::declared::rule::{Measure, Rule, Side};

/// Each annotation that names one value, with where that is and whether it must be given.
const SOURCES: [(&[&str], Place, bool); 10] = [
    (&["PathVariable", "PathParam", "RestPath"], Place::Path, true),
    (&["RequestParam"], Place::Query, true),
    (&["QueryParam", "RestQuery"], Place::Query, false),
    (&["RequestHeader"], Place::Header, true),
    (&["HeaderParam", "RestHeader"], Place::Header, false),
    (&["CookieValue"], Place::Cookie, true),
    (&["CookieParam", "RestCookie"], Place::Cookie, false),
    (&["RequestPart"], Place::Body, true),
    (&["FormParam", "RestForm"], Place::Body, false),
    (&["FormDataParam"], Place::Body, false),
];
/// The packages of annotations that only document or constrain a parameter.
const REMARKS: [&str; 7] =
    ["swagger", "openapi", "springdoc", "validat", "lombok", "jetbrains", "format.annotation"];
/// Beans inside beans that are read for parameters.
const MAX_NESTING: usize = 3;

pub fn bindings(
    wire: Wire<'_>,
    style: Style,
    handler: Signature<'_>,
) -> Vec<(Option<usize>, Binding)> {
    let (program, function) = (wire.program, handler.function);
    let declarations = program.declarations_of(function);
    let mut found = Vec::new();
    for (at, param) in program[function].params.iter().enumerate() {
        let marks = declarations.iter().flat_map(|it| {
            program[*it].params[at]
                .annotations
                .iter()
                .map(|node| Expr::new(program, it.file, *node))
        });
        let marks: Vec<Expr<'_>> = marks.collect();
        let checked = marks.iter().find(|it| matches!(it.name(), "Valid" | "Validated"));
        let groups = checked.map(|it| it.arg(0).map(input::bean::class_names).unwrap_or_default());
        let coding = Coding { checked: groups, ..Coding::input() };
        let ty = program.type_of_local(function.file, param.local);
        let mut own = wire.parameter(handler, param, &coding);
        let has = |name: &str| marks.iter().any(|it| it.name() == name);
        let bindings = if let Some((place, is_required, source)) = source(&marks) {
            declarations.iter().for_each(|it| wire.demand_of(&mut own, *it, at));
            vec![one(own, place, is_required, source, &marks)]
        } else if has("BeanParam") || has("MultipartForm") {
            ty.class().map(|bean| of_bean(wire, bean, 0)).unwrap_or_default()
        } else if has("RequestBody") && style == Style::Spring {
            vec![Binding::Whole(Place::Body, own.shape)]
        } else if !marks.iter().all(|it| is_remark(*it) || it.name() == "ModelAttribute") {
            Vec::new()
        } else if style == Style::JaxRs {
            Vec::from_iter(handler.has_body.then_some(Binding::Whole(Place::Body, own.shape)))
        } else {
            let form = Coding { tag: Some("form".into()), ..coding };
            unannotated(wire, handler, ty, wire.parameter(handler, param, &form), &marks)
        };
        found.extend(bindings.into_iter().map(|it| (Some(at), it)));
    }
    if let Some(class) =
        handler.controller.or(program.class_of(function)).filter(|_| style == Style::JaxRs)
    {
        found.extend(of_bean(wire, class, 0).into_iter().map(|it| (None, it)));
    }
    found
}

fn is_remark(mark: Expr<'_>) -> bool {
    let is_constraint =
        |own: DeclRef| Expr::annotations_of(mark.program, own).any(|it| it.name() == "Constraint");
    matches!(
        mark.name(),
        "Valid"
            | "NotNull"
            | "Nullable"
            | "NonNull"
            | "Nonnull"
            | "ApiParam"
            | "Parameter"
            | "RequestBody"
    ) || matches!(mark.name(), "PageableDefault" | "SortDefault" | "SuppressWarnings")
        || mark.outside().is_some_and(|path| REMARKS.iter().any(|it| path.contains(it)))
        || mark.decl().is_some_and(is_constraint)
}

fn source<'p>(marks: &[Expr<'p>]) -> Option<(Place, bool, Expr<'p>)> {
    marks.iter().filter(|it| it.decl().is_none()).find_map(|mark| {
        let (_, place, is_required) =
            SOURCES.iter().find(|(names, ..)| names.contains(&mark.name()))?;
        Some((*place, *is_required, *mark))
    })
}

fn one(
    mut own: Property,
    place: Place,
    is_required: bool,
    source: Expr<'_>,
    marks: &[Expr<'_>],
) -> Binding {
    let given = source.arg(0).or(source.option("value")).or(source.option("name"));
    match given.map(|it| it.text()) {
        Some(Some(name)) if !name.is_empty() => own.name = name.into(),
        // A constant of a library, such as `HttpHeaders.ACCEPT_LANGUAGE`.
        Some(None) => {
            own.name = given.map_or("", Expr::name).to_lowercase().replace('_', "-").into()
        }
        None if matches!(own.shape.kind, Kind::Map(_)) => return Binding::Whole(place, own.shape),
        _ => {}
    }
    let marked = marks.iter().find(|it| it.name() == "DefaultValue").and_then(|it| it.arg(0));
    let default = source.option("defaultValue").or(marked);
    let as_text =
        |it: Expr<'_>| it.text().map(str::to_owned).or(it.number().map(|it| it.to_string()));
    own.default = default.and_then(as_text).map(|text| parsed(&text, &own.shape));
    let is_demanded =
        marks.iter().any(|it| matches!(it.name(), "NotNull" | "NotBlank" | "NotEmpty"));
    let may_be_absent = own.shape.is_nullable || marks.iter().any(|it| it.name() == "Nullable");
    own.is_required = default.is_none()
        && (is_demanded || is_required && !may_be_absent && source.flag("required") != Some(false));
    own.shape.is_nullable = false;
    match place == Place::Body || own.shape.holds_file() {
        true => Binding::Form(Shape::object([own])),
        false => Binding::One(place, own),
    }
}

/// The annotated fields, setters and constructor parameters of a JAX-RS bean or resource.
fn of_bean(wire: Wire<'_>, class: DeclRef, depth: usize) -> Vec<Binding> {
    let (program, coding) = (wire.program, Coding::input());
    let mut found = Vec::new();
    for field in all_fields(program, class) {
        let marks: Vec<Expr<'_>> = Expr::annotations_of(program, field).collect();
        if let Some((place, is_required, source)) = source(&marks) {
            let own = Property::declared(program, field, wire.reader(&coding).declared(field));
            found.push(one(own, place, is_required, source, &marks));
        } else if depth < MAX_NESTING && marks.iter().any(|it| it.name() == "BeanParam") {
            found.extend(
                program
                    .type_of_decl(field)
                    .class()
                    .into_iter()
                    .flat_map(|it| of_bean(wire, it, depth + 1)),
            );
        }
    }
    let members = lineage(program, class).flat_map(|owner| children(program, owner));
    for function in members.filter(|it| program[*it].kind.is_callable()) {
        let is_constructor = program[function].kind == DeclKind::Constructor;
        for param in &program[function].params {
            let marks =
                if is_constructor { &param.annotations } else { &program[function].annotations };
            let marks: Vec<Expr<'_>> =
                marks.iter().map(|it| Expr::new(program, function.file, *it)).collect();
            if let Some((place, is_required, source)) = source(&marks) {
                let setter =
                    Signature { function, controller: None, path_names: &[], has_body: false };
                found.push(one(
                    wire.parameter(setter, param, &coding),
                    place,
                    is_required,
                    source,
                    &marks,
                ));
            }
        }
    }
    found
}

/// Spring takes a plain value from the query, and fills in any other object like a form.
fn unannotated(
    wire: Wire<'_>,
    handler: Signature<'_>,
    ty: &Type,
    own: Property,
    marks: &[Expr<'_>],
) -> Vec<Binding> {
    let opened = wire.opened(&own.shape);
    match ty {
        Type::External(path, _) if path.ends_with("Pageable") => paging(&own, marks, 0),
        Type::External(path, _) if path.ends_with("domain.Sort") => paging(&own, marks, 2),
        Type::External(path, _) if path.ends_with("Entity") => {
            vec![Binding::Whole(Place::Body, own.shape)]
        }
        Type::External(path, _) if path.ends_with("Locale") || path.ends_with("ZoneId") => {
            Vec::new()
        }
        _ if opened.holds_file() => vec![Binding::Form(Shape::object([own]))],
        _ if opened.is_scalar() => vec![Binding::One(Place::Query, own)],
        _ if ty.class().is_some_and(|it| is_supplied(wire, it))
            || opened.properties().is_empty() =>
        {
            Vec::new()
        }
        _ if handler.has_body => vec![Binding::Form(own.shape)],
        _ => vec![Binding::Whole(Place::Query, own.shape)],
    }
}

/// Whether something else than the input fills in a parameter of this class.
fn is_supplied(wire: Wire<'_>, class: DeclRef) -> bool {
    let mut bases = crate::declared::fields::outside_bases(wire.program, class);
    wire.settings.is_resolved(&wire.program[class].name)
        || bases.any(|it| it.contains("security") || it.ends_with("Principal"))
}

/// The parameters of Spring Data's `Pageable`, from the one at `first` on.
fn paging(own: &Property, marks: &[Expr<'_>], first: usize) -> Vec<Binding> {
    let defaults = marks.iter().find(|it| it.name() == "PageableDefault");
    let size = defaults
        .map_or(20.0, |it| it.option("size").or(it.arg(0)).and_then(Expr::number).unwrap_or(10.0));
    let counted = Shape::from(Kind::Integer).with(Rule::bound(Measure::Value, Side::AtLeast, 0.0));
    let all = [
        ("page", counted.clone(), Some(number(0.0))),
        ("size", counted, Some(number(size))),
        ("sort", Shape::list(Kind::Text.into()), None),
    ];
    let binding = |(name, shape, default)| {
        Binding::One(
            Place::Query,
            Property { default, ..Property::new(name, shape, own.file, own.line) },
        )
    };
    all.into_iter().skip(first).map(binding).collect()
}
