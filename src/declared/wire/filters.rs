//! The query parameters of django-filter: those of a filter set, or of a view's `filterset_fields`.

use super::*;
use crate::declared::fields::{all_fields, child, lineage};
use crate::declared::input::python::meta::Meta;

pub fn class(reader: Reader<'_>, class: DeclRef) -> Shape {
    let program = reader.program;
    let of_view =
        lineage(program, class).find_map(|owner| child(program, owner, "filterset_fields"));
    let listed = of_view
        .and_then(|it| Expr::body_of(program, it))
        .or(Meta::of(program, class).option("fields"));
    let property = |name: &str, kind: Kind, at: Expr<'_>| {
        Property::new(name, kind.into(), at.at.file, at.line())
    };
    let mut properties = Vec::new();
    match listed.map(Expr::value) {
        Some(lookups) if matches!(lookups.kind(), NodeKind::Object(_)) => {
            for (key, all) in lookups.properties() {
                let Some(field) = key.text() else { continue };
                let named = |lookup: &str| {
                    if lookup == "exact" { field.to_owned() } else { format!("{field}__{lookup}") }
                };
                properties.extend(
                    all.items()
                        .into_iter()
                        .filter_map(|it| Some(property(&named(it.text()?), Kind::Any, key))),
                );
            }
        }
        Some(names) => {
            let names = names.items().into_iter().filter(|it| it.text() != Some("__all__"));
            properties.extend(names.filter_map(|it| Some(property(it.text()?, Kind::Any, it))));
        }
        None => {}
    }
    for decl in all_fields(program, class) {
        let Some(call) = Expr::body_of(program, decl).filter(|it| it.call().is_some()) else {
            continue;
        };
        let (suffixes, kind): (&[&str], Kind) = match call.true_name().strip_suffix("Filter") {
            None => continue,
            Some(
                "DateFromToRange" | "DateTimeFromToRange" | "IsoDateTimeFromToRange" | "TimeRange",
            ) => (&["_after", "_before"], Kind::Text),
            Some("Range" | "NumericRange") => (&["_min", "_max"], Kind::Number),
            Some("Number") => (&[""], Kind::Number),
            Some("Boolean") => (&[""], Kind::Bool),
            Some(_) => (&[""], Kind::Text),
        };
        properties.retain(|it| it.name != program[decl].name);
        properties.extend(
            suffixes
                .iter()
                .map(|it| property(&format!("{}{it}", program[decl].name), kind.clone(), call)),
        );
    }
    Shape::object(properties)
}
