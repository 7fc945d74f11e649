//! Java types, type parameters and annotations.

use super::Java;
use crate::extract::flat::{Flat, children_of};
use crate::ir::*;

fn is_annotation(node: &Flat<'_>) -> bool {
    matches!(node.kind(), "annotation" | "marker_annotation")
}

impl Java<'_, '_> {
    pub(super) fn ty(&mut self, node: Flat<'_>) -> TypeRef {
        match node.kind() {
            "void_type" => TypeRef::Null,
            "type_identifier"
            | "identifier"
            | "integral_type"
            | "floating_point_type"
            | "boolean_type"
            | "scoped_type_identifier" => {
                TypeRef::Named { path: self.type_path(node), args: Box::new([]) }
            }
            "generic_type" => TypeRef::Named {
                path: self.type_path(node.first().unwrap_or(node)),
                args: self.type_args(node.child("type_arguments")),
            },
            "array_type" => {
                let element = node.field("element").map_or(TypeRef::Unknown, |it| self.ty(it));
                with_dimensions(element, node)
            }
            "annotated_type" | "wildcard" => {
                let inner = node.children().last().map_or(TypeRef::Unknown, |it| self.ty(it));
                match self.annotations_in(node) {
                    none if none.is_empty() => inner,
                    annotations => TypeRef::Annotated(Box::new(inner), annotations.into()),
                }
            }
            _ => TypeRef::Unknown,
        }
    }

    /// Read from the text, where a repair may have hidden the dots from the grammar.
    fn type_path(&self, node: Flat<'_>) -> Box<[Name]> {
        let segment = |part: &str| {
            let word = part.split('<').next().unwrap_or(part).split_whitespace().next_back();
            Name::from(word.unwrap_or(""))
        };
        match self.text(node) {
            plain if !plain.contains('.') => Box::new([plain.into()]),
            dotted => dotted.split('.').map(segment).collect(),
        }
    }

    pub(super) fn type_args(&mut self, list: Option<Flat<'_>>) -> Box<[TypeRef]> {
        children_of(list).map(|arg| self.ty(arg)).collect()
    }

    /// The `type` of `holder` with the brackets after the name in `declarator`. None for `var`.
    pub(super) fn declared_type(
        &mut self,
        holder: Flat<'_>,
        declarator: Flat<'_>,
    ) -> Option<TypeRef> {
        let written = holder.field("type").filter(|ty| self.text(*ty) != "var")?;
        Some(with_dimensions(self.ty(written), declarator))
    }

    pub(super) fn generics(&mut self, declaration: Flat<'_>) -> Vec<Generic> {
        let generic = |parameter: Flat| {
            let name = self.text(parameter.child("type_identifier")?).into();
            Some(Generic {
                name,
                default: None,
                bounds: self.type_args(parameter.child("type_bound")).into(),
            })
        };
        children_of(declaration.field("type_parameters")).filter_map(generic).collect()
    }

    pub(super) fn bases(&mut self, declaration: Flat<'_>) -> Vec<TypeRef> {
        let mut bases = Vec::new();
        for clause in declaration.children() {
            match clause.kind() {
                "superclass" | "throws" => bases.extend(self.type_args(Some(clause))),
                "super_interfaces" | "extends_interfaces" => {
                    bases.extend(self.type_args(clause.first()))
                }
                _ => {}
            }
        }
        bases
    }

    pub(super) fn annotations(&mut self, declaration: Flat<'_>) -> Vec<NodeId> {
        let mut annotations = Vec::new();
        for holder in declaration.child("modifiers").into_iter().chain([declaration]) {
            annotations.extend(self.annotations_in(holder));
        }
        annotations
    }

    fn annotations_in(&mut self, holder: Flat<'_>) -> Vec<NodeId> {
        let own = holder.children().filter(|child| is_annotation(child) && child.role().is_empty());
        own.map(|annotation| self.annotation(annotation)).collect()
    }

    /// `value = x` is the positional argument, however it is written.
    pub(super) fn annotation(&mut self, node: Flat<'_>) -> NodeId {
        let callee = self.dotted_name(node.field("name").unwrap_or(node));
        let argument = |argument: Flat| match argument.field("key") {
            Some(key) => Arg {
                name: Some(self.text(key)).filter(|name| *name != "value").map(Name::from),
                value: self.expression_in(argument, "value"),
            },
            None => Arg { name: None, value: self.expression(argument) },
        };
        let args = children_of(node.field("arguments")).map(argument).collect();
        self.b.invoke(CallStyle::Annotation, callee, args, node)
    }

    fn dotted_name(&mut self, node: Flat<'_>) -> NodeId {
        match (node.field("scope"), node.field("name")) {
            (Some(scope), Some(name)) => {
                let object = self.dotted_name(scope);
                self.b.member(object, name, node)
            }
            _ => self.b.free_name(node),
        }
    }
}

pub(super) fn with_dimensions(element: TypeRef, holder: Flat<'_>) -> TypeRef {
    let brackets = holder.fields("dimensions").flat_map(Flat::tokens);
    let depth = brackets.filter(|token| token.kind() == "[").take(8);
    depth.fold(element, |inner, _| TypeRef::List(Box::new(inner)))
}
