//! Python's validating classes: pydantic models, forms, serializers and schemas.

mod changes;
mod derived;
mod forms;
mod hooks;
pub mod meta;
mod model_fields;
pub mod objects;
pub mod pydantic;
mod stock;

pub use hooks::validators_of_type;
pub use meta::model_of;
pub use model_fields::django_model_rules;
pub use pydantic::parameter;

use super::*;
use crate::declared::expr::is_within;
use crate::declared::fields::{lineage, outside_bases};
use crate::ir::TypeRef;
use crate::link::Meaning;

#[derive(Clone, Copy, PartialEq)]
pub enum Library {
    Pydantic,
    DjangoForms,
    /// A generic view that makes a model form from its `model` and `fields`.
    DjangoView,
    RestFramework,
    Marshmallow,
    WtForms,
}

/// The packages of each library, and how the names of its bases end.
const LIBRARIES: [(Library, &[&str], &[&str]); 6] = [
    (
        Library::Pydantic,
        &["pydantic", "pydantic_settings", "sqlmodel", "ninja", "fastapi_users.schemas", "beanie"],
        &[""],
    ),
    (Library::DjangoForms, &["django", "allauth"], &["Form"]),
    (Library::DjangoView, &["django.views"], &["CreateView", "UpdateView"]),
    (
        Library::RestFramework,
        &["rest_framework", "rest_framework_simplejwt", "drf_writable_nested"],
        &["Serializer"],
    ),
    (
        Library::Marshmallow,
        &["marshmallow", "marshmallow_sqlalchemy", "flask_marshmallow", "apiflask.Schema"],
        &[""],
    ),
    (Library::WtForms, &["wtforms", "flask_wtf", "quart_wtf", "starlette_wtf"], &["Form"]),
];

pub fn library_of(program: &Program, class: DeclRef) -> Option<Library> {
    let of_path = |path: &str| {
        let is_base = |packages: &[&str], endings: &[&str]| {
            packages.iter().any(|it| is_within(path, it))
                && endings.iter().any(|it| path.ends_with(it))
        };
        LIBRARIES.iter().find(|(_, packages, endings)| is_base(packages, endings)).map(|row| row.0)
    };
    let is_dataclass = || Expr::annotations_of(program, class).any(|it| it.is_from("pydantic"));
    outside_bases(program, class)
        .find_map(of_path)
        .or_else(|| bases_by_instance(program, class).iter().find_map(|path| of_path(path)))
        .or_else(|| is_dataclass().then_some(Library::Pydantic))
}

/// The bases that hang on an extension's instance, as `ma.Schema` does after `ma = Marshmallow()`.
fn bases_by_instance(program: &Program, class: DeclRef) -> Vec<String> {
    let path = |owner: DeclRef, base: &TypeRef| {
        let TypeRef::Named { path, .. } = base else { return None };
        let [holder, name] = &path[..] else { return None };
        let Meaning::Decl(holder) = program.lookup(owner, holder) else { return None };
        Some(format!("{}.{name}", Expr::body_of(program, holder)?.outside()?))
    };
    let owners = lineage(program, class);
    owners
        .flat_map(|owner| program[owner].bases.iter().filter_map(move |base| path(owner, base)))
        .collect()
}

pub fn fields(walk: Walk<'_>, class: DeclRef) -> Vec<Field> {
    match library_of(walk.program, class) {
        Some(Library::Pydantic) => pydantic::fields(walk, class),
        Some(library) => forms::read(walk, class, library).fields,
        None => Vec::new(),
    }
}

/// One for each of `pydantic::data_fields`, as the declarations alone have it.
pub fn pydantic_fields(program: &Program, class: DeclRef) -> Vec<Field> {
    let how = &Checking::default();
    pydantic::declared_fields(Walk { program, how, depth: MAX_DEPTH - 1 }, class)
}
