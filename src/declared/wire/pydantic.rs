//! Python's classes of annotated fields: pydantic's models, dataclasses and typed dictionaries.

use super::*;
use crate::declared::choices::enum_choices;
use crate::declared::fields::{child, children, lineage, outside_bases};
use crate::declared::input::python::{self, pydantic};
use crate::declared::rule::Rule;

const MOST_ALIASES: usize = 8;

pub fn class(reader: Reader<'_>, class: DeclRef) -> Shape {
    let (program, is_input) = (reader.program, reader.coding.is_input);
    if let Some(all) = enum_choices(program, class) {
        let has_text = children(program, class)
            .any(|it| Expr::body_of(program, it).is_some_and(|it| it.text().is_some()));
        return match pydantic::enum_values(program, class) {
            Some(values) => Shape::one_of(values, !has_text),
            None if has_text && !all.is_empty() => Kind::Text.into(),
            None => Shape::default(),
        };
    }
    let is_model = python::library_of(program, class).is_some();
    let is_plain_data = lineage(program, class).any(|owner| {
        Expr::annotations_of(program, owner)
            .any(|it| matches!(it.true_name(), "dataclass" | "define" | "frozen"))
    });
    if !(is_model
        || is_plain_data
        || outside_bases(program, class).any(|it| it.ends_with("TypedDict")))
    {
        return Shape::default();
    }
    if let Some(root) = root(reader, class) {
        return root;
    }
    let naming = pydantic::setting(program, class, "alias_generator").map(Expr::source);
    let demanded = python::pydantic_fields(program, class);
    let has_gaps = Expr::annotations_of(program, class).any(|it| it.name() == "total");
    let declared = pydantic::data_fields(program, class).into_iter().zip(&demanded);
    let mut properties = forms::from_model(reader, class);
    for (decl, field) in declared {
        let markers =
            markers(program, decl, program[decl].ty.as_ref(), Expr::body_of(program, decl));
        let option = |name: &str| markers.iter().find_map(|it| it.option(name));
        if !is_input && option("exclude").and_then(Expr::truth) == Some(true) {
            continue;
        }
        let mut property = Property::declared(program, decl, reader.member(class, decl));
        let alias = option(if is_input { "validation_alias" } else { "serialization_alias" });
        let alias =
            alias.or(option("alias")).and_then(|it| it.text().or_else(|| it.arg(0)?.text()));
        match (alias, naming) {
            (Some(alias), _) => property.name = alias.into(),
            (None, Some(strategy)) => property.name = respelled(&property.name, strategy),
            (None, None) => {}
        }
        property.demand(field);
        let is_marked_optional = program[decl]
            .ty
            .as_ref()
            .and_then(TypeRef::last_name)
            .is_some_and(|it| it == "NotRequired");
        property.is_required &= !has_gaps && !is_marked_optional;
        property.default = default(&markers, Expr::body_of(program, decl));
        properties.push(property);
    }
    properties.extend(computed(reader, class, naming).filter(|_| !is_input));
    let is_closed =
        pydantic::setting(program, class, "extra").is_some_and(|it| it.word() == "forbid");
    let shape = Shape::object(properties);
    if is_closed && is_input { shape.with(Rule::Closed) } else { shape }
}

/// What a model stands for that is one value and has no fields.
fn root(reader: Reader<'_>, class: DeclRef) -> Option<Shape> {
    let program = reader.program;
    let field = |name| lineage(program, class).find_map(|owner| child(program, owner, name));
    let base = program.ancestors(class).iter().find_map(|base| match base {
        Type::External(path, args) if path.ends_with("RootModel") => Some(args),
        _ => None,
    });
    match field(if base.is_some() { "root" } else { "__root__" }) {
        Some(field) => Some(reader.member(class, field)),
        None => Some(reader.inferred(Language::Python, base?.first().unwrap_or(&Type::Unknown))),
    }
}

fn computed<'r>(
    reader: Reader<'r>,
    class: DeclRef,
    naming: Option<&'r str>,
) -> impl Iterator<Item = Property> + 'r {
    let program = reader.program;
    let members = lineage(program, class).rev().flat_map(move |owner| children(program, owner));
    members.filter_map(move |method| {
        let mark =
            Expr::annotations_of(program, method).find(|it| it.true_name() == "computed_field")?;
        let mut property = Property::declared(program, method, reader.member(class, method));
        let alias = mark.option("alias").and_then(Expr::text).map(Name::from);
        property.name = alias.unwrap_or_else(|| respelled(&property.name, naming.unwrap_or("")));
        Some(property.required(true))
    })
}

/// The calls such as `Field(…)` or `Query(…)` in a default and in a type, past its aliases.
pub fn markers<'p>(
    program: &'p Program,
    scope: DeclRef,
    ty: Option<&'p TypeRef>,
    default: Option<Expr<'p>>,
) -> Vec<Expr<'p>> {
    let mut found: Vec<Expr<'p>> = default.map(Expr::made).into_iter().collect();
    let step = |(scope, ty): &(DeclRef, &'p TypeRef)| match ty {
        TypeRef::Annotated(inner, _) => Some((*scope, &**inner)),
        TypeRef::Named { path, .. } => match program.type_meaning(*scope, path) {
            crate::link::Meaning::Decl(alias) if program[alias].kind == DeclKind::Alias => {
                Some((alias, program[alias].ty.as_ref()?))
            }
            _ => None,
        },
        _ => None,
    };
    for (scope, ty) in std::iter::successors(ty.map(|ty| (scope, ty)), step).take(MOST_ALIASES) {
        if let TypeRef::Annotated(_, marks) = ty {
            found.extend(marks.iter().map(|it| Expr::new(program, scope.file, *it).value()));
        }
    }
    found.retain(|it| it.call().is_some() && it.outside().is_some());
    found
}

pub fn default(markers: &[Expr<'_>], written: Option<Expr<'_>>) -> Option<Json> {
    let in_marker = || markers.iter().find_map(|it| it.option("default").or(it.arg(0)));
    written.and_then(literal).or_else(|| literal(in_marker()?))
}

/// `constr(…)`, `conlist(Item, …)` and their kin, whose limits the declared rules add.
pub fn constrained(reader: Reader<'_>, call: Expr<'_>) -> Shape {
    match call.true_name() {
        "constr" | "conbytes" => Kind::Text.into(),
        "conint" => Kind::Integer.into(),
        "confloat" => Kind::Number.into(),
        "conlist" | "conset" => {
            Shape::list(call.arg(0).map(|it| reader.expression(it)).unwrap_or_default())
        }
        _ => Shape::default(),
    }
}
