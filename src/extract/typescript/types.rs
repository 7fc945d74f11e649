//! Lowers types.

use super::*;
use crate::extract::script::{named_type, union};

impl<'a> Lowering<'a, '_> {
    /// The type written on a variable, field or parameter.
    pub(super) fn annotated_type(&mut self, owner: Flat<'a>) -> Option<TypeRef> {
        let ty = self.ty(owner.field("type")?);
        Some(if owner.has("?") { union([ty, TypeRef::Null]) } else { ty })
    }

    pub(super) fn generics(&mut self, owner: Flat<'a>) {
        for parameter in owner.children_of("type_parameters") {
            let bounds = self.types(parameter.children_of("constraint")).into();
            let name = parameter.field_text("name").into();
            let default = parameter.children_of("value").next().map(|it| self.ty(it));
            self.builder.decl().generics.push(Generic { name, bounds, default });
        }
    }

    pub(super) fn types(&mut self, parts: impl Iterator<Item = Flat<'a>>) -> Box<[TypeRef]> {
        parts.map(|part| self.ty(part)).collect()
    }

    fn optional_type(&mut self, part: Option<Flat<'a>>) -> TypeRef {
        part.map_or(TypeRef::Unknown, |part| self.ty(part))
    }

    pub(super) fn ty(&mut self, part: Flat<'a>) -> TypeRef {
        match part.kind() {
            "type_annotation" | "parenthesized_type" | "readonly_type" | "literal_type"
            | "optional_type" | "rest_type" | "flow_maybe_type" => self.optional_type(part.first()),
            "required_parameter" | "optional_parameter" => {
                self.annotated_type(part).unwrap_or(TypeRef::Unknown)
            }
            "null" | "undefined" => TypeRef::Null,
            "predefined_type" | "type_identifier" | "nested_type_identifier" => match part.text() {
                "void" | "undefined" => TypeRef::Null,
                "any" | "unknown" => TypeRef::Unknown,
                masked if masked.contains('(') => {
                    self.imported_type(part).unwrap_or(TypeRef::Unknown)
                }
                name => named_type(name, []),
            },
            "generic_type" => {
                named_type(part.field_text("name"), self.types(part.children_of("type_arguments")))
            }
            "this_type" => TypeRef::named("Self"),
            "string" => TypeRef::Literal(key_text(part).into()),
            "template_literal_type" => TypeRef::named("string"),
            "number" | "unary_expression" => TypeRef::named("number"),
            "true" | "false" | "type_predicate_annotation" => TypeRef::named("boolean"),
            "asserts_annotation" => TypeRef::Null,
            "array_type" => TypeRef::List(Box::new(self.optional_type(part.first()))),
            "tuple_type" => TypeRef::Tuple(self.types(part.children())),
            "union_type" => union(self.types(part.children())),
            "intersection_type" => TypeRef::Intersection(self.types(part.children())),
            "function_type" | "method_signature" => TypeRef::Function {
                params: self.types(part.children_of("parameters")),
                result: Box::new(self.optional_type(part.field("return_type"))),
            },
            "constructor_type" => TypeRef::Function {
                params: self.types(part.children_of("parameters")),
                result: Box::new(self.optional_type(part.field("type"))),
            },
            "member_expression" => self.imported_type(part).unwrap_or(TypeRef::Unknown),
            "object_type" => self.object_type(part),
            "type_query" => match part.first() {
                Some(value) if !value.text().starts_with("import(") => {
                    TypeRef::Of(self.expression(value))
                }
                _ => TypeRef::Unknown,
            },
            _ => TypeRef::Unknown,
        }
    }

    /// `import("./a").B` is an import of `B` under a name that no code can spell.
    fn imported_type(&mut self, part: Flat<'a>) -> Option<TypeRef> {
        let (module, name) = part.text().strip_prefix("import(")?.split_once(").")?;
        let module = module.trim().trim_matches(['"', '\'']);
        self.import(module, Imported::Named(name.into()), part.text(), part);
        Some(TypeRef::named(part.text()))
    }

    fn object_type(&mut self, part: Flat<'a>) -> TypeRef {
        if let Some(index) = part.child("index_signature").filter(|_| part.children().count() == 1)
        {
            let key = self.optional_type(index.field("index_type"));
            return TypeRef::Map(Box::new(key), Box::new(self.optional_type(index.field("type"))));
        }
        let field = |member: Flat<'a>| {
            let ty = match member.kind() {
                "property_signature" => self.annotated_type(member).unwrap_or(TypeRef::Unknown),
                "method_signature" => self.ty(member),
                _ => return None,
            };
            Some((Naming::of(member).name.into(), ty))
        };
        TypeRef::Object(part.children().filter_map(field).collect())
    }
}
