//! Rust types and type parameters.

use super::Rust;
use crate::extract::flat::{Flat, children_of};
use crate::ir::*;

impl Rust<'_, '_> {
    pub(super) fn type_in(&self, node: Flat<'_>, field: &str) -> Option<TypeRef> {
        node.field(field).map(|ty| self.ty(ty))
    }

    pub(super) fn ty(&self, node: Flat<'_>) -> TypeRef {
        let inner = |field| self.type_in(node, field).unwrap_or(TypeRef::Unknown);
        match node.kind() {
            "type_identifier" if self.text(node) == "_" => TypeRef::Unknown,
            "type_identifier" | "primitive_type" | "identifier" => TypeRef::named(self.text(node)),
            "scoped_type_identifier"
            | "scoped_identifier"
            | "generic_type"
            | "generic_type_with_turbofish" => {
                let path = segments(node).into_iter().map(|it| self.text(it).into()).collect();
                TypeRef::Named { path, args: self.types(node.field("type_arguments")).into() }
            }
            "reference_type"
            | "pointer_type"
            | "type_binding"
            | "higher_ranked_trait_bound"
            | "parameter" => inner("type"),
            "abstract_type" | "dynamic_type" => inner("trait"),
            "array_type" => TypeRef::List(Box::new(inner("element"))),
            "tuple_type" | "unit_type" => TypeRef::Tuple(self.types(Some(node)).into()),
            "bounded_type" => match self.types(Some(node)) {
                mut one if one.len() == 1 => one.remove(0),
                several => TypeRef::Intersection(several.into_iter().flat_map(bounds_of).collect()),
            },
            "function_type" => TypeRef::Function {
                params: self.types(node.field("parameters")).into(),
                result: Box::new(self.type_in(node, "return_type").unwrap_or(TypeRef::Null)),
            },
            _ => TypeRef::Unknown,
        }
    }

    /// The types among the children of `list`.
    pub(super) fn types(&self, list: Option<Flat<'_>>) -> Vec<TypeRef> {
        let is_type = |part: &Flat| {
            !matches!(
                part.kind(),
                "lifetime"
                    | "attribute_item"
                    | "visibility_modifier"
                    | "removed_trait_bound"
                    | "use_bounds"
            )
        };
        children_of(list).filter(is_type).map(|ty| self.ty(ty)).collect()
    }

    pub(super) fn generics(&self, item: Flat<'_>) -> Vec<Generic> {
        let generic = |parameter: Flat| {
            let name = parameter.field("name").filter(|_| parameter.kind() == "type_parameter")?;
            Some(Generic {
                name: self.text(name).into(),
                bounds: self.types(parameter.field("bounds")),
                default: self.type_in(parameter, "default_type"),
            })
        };
        let mut generics: Vec<Generic> =
            children_of(item.field("type_parameters")).filter_map(generic).collect();
        for predicate in children_of(item.child("where_clause")) {
            let left = predicate.field("left").map_or("", |left| self.text(left));
            if let Some(generic) = generics.iter_mut().find(|generic| generic.name == left) {
                generic.bounds.extend(self.types(predicate.field("bounds")));
            }
        }
        generics
    }
}

fn bounds_of(ty: TypeRef) -> Vec<TypeRef> {
    match ty {
        TypeRef::Intersection(bounds) => bounds.into(),
        other => vec![other],
    }
}

/// The names of a path, without type arguments. `<T as Trait>::f` is `T::f`.
pub(super) fn segments(path: Flat<'_>) -> Vec<Flat<'_>> {
    let mut names = Vec::new();
    let mut rest = Some(path);
    while let Some(node) = rest {
        rest = match node.kind() {
            "scoped_identifier" | "scoped_type_identifier" => {
                names.extend(node.field("name"));
                node.field("path")
            }
            "generic_type"
            | "generic_type_with_turbofish"
            | "qualified_type"
            | "reference_type" => node.field("type"),
            "bracketed_type" | "generic_pattern" => node.first(),
            _ => {
                names.push(node);
                None
            }
        };
    }
    names.reverse();
    names
}
