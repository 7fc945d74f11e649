//! The fields of a type, inherited ones too, and the library that the type belongs to.

use super::rule::Measure;
use crate::ir::*;
use crate::link::{DeclRef, FileId, Program, Type};

/// `class`, then the project's types that it extends or embeds, nearest first.
pub fn lineage(program: &Program, class: DeclRef) -> impl DoubleEndedIterator<Item = DeclRef> + '_ {
    std::iter::once(class).chain(program.ancestors(class).iter().filter_map(Type::class))
}

/// The paths of the outside types that `class` descends from.
pub fn outside_bases(program: &Program, class: DeclRef) -> impl Iterator<Item = &str> {
    program.ancestors(class).iter().filter_map(|base| match base {
        Type::External(path, _) => Some(path.as_str()),
        _ => None,
    })
}

pub fn children(program: &Program, class: DeclRef) -> impl Iterator<Item = DeclRef> + '_ {
    program[class].children.iter().map(move |child| class.file.decl(*child))
}

pub fn child(program: &Program, class: DeclRef, name: &str) -> Option<DeclRef> {
    children(program, class).find(|child| program[*child].name == name)
}

pub fn is_instance_field(decl: &Decl) -> bool {
    decl.kind == DeclKind::Field && !decl.flags.is_static && !decl.flags.is_embedded
}

/// Those of its bases first; one that is declared again counts where it is nearest.
pub fn all_fields(program: &Program, class: DeclRef) -> Vec<DeclRef> {
    let mut fields: Vec<DeclRef> = Vec::new();
    for ancestor in lineage(program, class).rev() {
        let inherited = fields.len();
        for field in children(program, ancestor).filter(|field| is_instance_field(&program[*field]))
        {
            match fields[..inherited]
                .iter()
                .position(|old| program[*old].name == program[field].name)
            {
                Some(position) => fields[position] = field,
                None => fields.push(field),
            }
        }
    }
    fields
}

pub fn imports(program: &Program, file: FileId, module: &str) -> bool {
    program[file].facts.imports.iter().any(|import| import.module.contains(module))
}

/// What a bare minimum or maximum limits on a value of this type.
pub fn measure_of(ty: &Type) -> Option<Measure> {
    match ty {
        Type::Text => Some(Measure::Characters),
        Type::Number => Some(Measure::Value),
        Type::List(_) | Type::Map(_) => Some(Measure::Items),
        Type::Optional(inner) => measure_of(inner),
        _ => None,
    }
}

/// The project's type that a value is or holds, and whether it holds several.
pub fn held_type(ty: &Type) -> Option<(DeclRef, bool)> {
    match ty {
        Type::Project(class, _) => Some((*class, false)),
        Type::Optional(inner) => held_type(inner),
        Type::List(item) => held_type(item).map(|(class, _)| (class, true)),
        _ => None,
    }
}
