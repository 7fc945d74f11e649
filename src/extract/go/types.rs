//! Go types and struct tags.

use super::Go;
use crate::extract::builder::Place;
use crate::extract::flat::{Flat, children_of};
use crate::extract::shapes::{inside_quotes, unescape, unnamed};
use crate::ir::*;

impl Go<'_, '_> {
    pub(super) fn type_in(&mut self, node: Flat<'_>, field: &str) -> TypeRef {
        node.field(field).map_or(TypeRef::Unknown, |ty| self.ty(ty))
    }

    /// Also takes the expressions that the grammar cannot tell from types.
    pub(super) fn ty(&mut self, node: Flat<'_>) -> TypeRef {
        match node.kind() {
            "type_identifier" | "identifier" => TypeRef::named(self.text(node)),
            "qualified_type" | "selector_expression" => {
                let path = node.children().map(|part| self.text(part).into()).collect();
                TypeRef::Named { path, args: Box::new([]) }
            }
            "generic_type" => match self.type_in(node, "type") {
                TypeRef::Named { path, .. } => {
                    TypeRef::Named { path, args: self.type_args(node.field("type_arguments")) }
                }
                other => other,
            },
            "slice_type" | "array_type" | "implicit_length_array_type" => {
                TypeRef::List(Box::new(self.type_in(node, "element")))
            }
            "map_type" => TypeRef::Map(
                Box::new(self.type_in(node, "key")),
                Box::new(self.type_in(node, "value")),
            ),
            "channel_type" => TypeRef::Named {
                path: Box::new(["chan".into()]),
                args: Box::new([self.type_in(node, "value")]),
            },
            "function_type" => TypeRef::Function {
                params: self.parameter_types(node.field("parameters")).into(),
                result: Box::new(self.result_type(node).unwrap_or(TypeRef::Null)),
            },
            "struct_type" => self.anonymous_struct(node),
            "type_elem" | "type_constraint" if node.children().nth(1).is_some() => {
                TypeRef::Union(node.children().map(|part| self.ty(part)).collect())
            }
            "pointer_type"
            | "parenthesized_type"
            | "negated_type"
            | "type_elem"
            | "type_constraint"
            | "unary_expression"
            | "parenthesized_expression" => {
                node.first().map_or(TypeRef::Unknown, |inner| self.ty(inner))
            }
            _ => TypeRef::Unknown,
        }
    }

    pub(super) fn type_args(&mut self, list: Option<Flat<'_>>) -> Box<[TypeRef]> {
        children_of(list).map(|arg| self.ty(arg)).collect()
    }

    pub(super) fn parameter_type(&mut self, parameter: Flat<'_>) -> TypeRef {
        let ty = self.type_in(parameter, "type");
        match parameter.kind() {
            "variadic_parameter_declaration" => TypeRef::List(Box::new(ty)),
            _ => ty,
        }
    }

    fn parameter_types(&mut self, list: Option<Flat<'_>>) -> Vec<TypeRef> {
        let mut types = Vec::new();
        for parameter in children_of(list) {
            let count = parameter.fields("name").count().max(1);
            types.extend(std::iter::repeat_n(self.parameter_type(parameter), count));
        }
        types
    }

    pub(super) fn result_type(&mut self, function: Flat<'_>) -> Option<TypeRef> {
        let result = function.field("result")?;
        if result.kind() != "parameter_list" {
            return Some(self.ty(result));
        }
        let mut types = self.parameter_types(Some(result));
        if types.len() > 1 { Some(TypeRef::Tuple(types.into())) } else { types.pop() }
    }

    pub(super) fn generics(&mut self, declaration: Flat<'_>) -> Vec<Generic> {
        let mut generics = Vec::new();
        for parameter in children_of(declaration.field("type_parameters")) {
            let bound = self.type_in(parameter, "type");
            generics.extend(parameter.fields("name").map(|name| Generic {
                default: None,
                name: self.text(name).into(),
                bounds: vec![bound.clone()],
            }));
        }
        generics
    }

    /// Tags are kept on the fields' types: request bodies are often declared in place.
    fn anonymous_struct(&mut self, node: Flat<'_>) -> TypeRef {
        let mut fields = Vec::new();
        for field in children_of(node.first()) {
            let mut ty = self.type_in(field, "type");
            let tags = self.tags(field);
            if !tags.is_empty() {
                ty = TypeRef::Annotated(Box::new(ty), tags.into());
            }
            if field.field("name").is_none() {
                fields.extend(ty.last_name().map(|name| (name.clone(), ty.clone())));
            }
            fields.extend(field.fields("name").map(|name| (self.text(name).into(), ty.clone())));
        }
        TypeRef::Object(fields.into())
    }

    pub(super) fn tags(&mut self, field: Flat<'_>) -> Vec<NodeId> {
        let Some(tag) = field.field("tag") else { return Vec::new() };
        let (text, place) = (self.string(tag), Place::from(tag));
        let mut annotations = Vec::new();
        let mut rest = text.as_str();
        while let Some((key, value, after)) = split_tag(rest) {
            let callee = self.b.add(NodeKind::Name(key.into()), place);
            let value = self.b.add(NodeKind::Text(unescape(value)), place);
            annotations.push(self.b.invoke(
                CallStyle::Annotation,
                callee,
                vec![unnamed(value)],
                place,
            ));
            rest = after;
        }
        annotations
    }

    pub(super) fn string(&self, literal: Flat<'_>) -> Name {
        let text = inside_quotes(self.text(literal));
        if literal.kind() == "raw_string_literal" { text.into() } else { unescape(text) }
    }
}

/// The first `key:"value"` of a struct tag, and what follows it.
fn split_tag(tag: &str) -> Option<(&str, &str, &str)> {
    let (key, rest) = tag.split_once(":\"")?;
    let mut escaped = false;
    let end = rest.find(|c| {
        let closes = c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        closes
    })?;
    Some((key.trim_matches([' ', '\t', '\n', ',']), &rest[..end], &rest[end + 1..]))
}
