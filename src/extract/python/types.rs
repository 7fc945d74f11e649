//! Lowers annotations, which the grammar gives as expressions or as types of their own.

use super::*;
use crate::extract::script::{named_type, union};

/// Brackets inside one another in a quoted annotation.
const MAX_QUOTED_DEPTH: usize = 16;

impl<'a> Lowering<'a, '_> {
    pub(super) fn generics(&mut self, owner: Flat<'a>) {
        for parameter in owner.children_of("type_parameters").filter_map(Flat::first) {
            let mut parts = parameter.children().filter(|_| parameter.is("constrained_type"));
            let name = parts.next().unwrap_or(parameter).text().into();
            let bounds = parts.map(|bound| self.ty(bound)).collect();
            self.builder.decl().generics.push(Generic { name, bounds, default: None });
        }
    }

    pub(super) fn ty(&mut self, part: Flat<'a>) -> TypeRef {
        match part.kind() {
            "type" | "parenthesized_expression" => {
                part.first().map_or(TypeRef::Unknown, |p| self.ty(p))
            }
            "identifier" | "attribute" | "member_type" if is_dotted(part.text()) => {
                plain(part.text())
            }
            "none" => TypeRef::Null,
            "string" => quoted(part.child("string_content").map_or("", Flat::text), 0),
            "union_type" | "binary_operator" => {
                union(part.children().map(|member| self.ty(member)))
            }
            "subscript" | "generic_type" => self.generic(part),
            "list" | "tuple" => TypeRef::Tuple(part.children().map(|item| self.ty(item)).collect()),
            "call" => TypeRef::Of(self.expression(part)),
            _ => TypeRef::Unknown,
        }
    }

    fn generic(&mut self, part: Flat<'a>) -> TypeRef {
        let name = part.first().map_or("", Flat::text);
        let mut args: Vec<Flat<'a>> = match part.child("type_parameter") {
            Some(list) => list.children().filter_map(Flat::first).collect(),
            None => part.children().skip(1).collect(),
        };
        match last_segment(name) {
            _ if !is_dotted(name) || args.is_empty() => TypeRef::Unknown,
            "Annotated" => {
                let inner = Box::new(self.ty(args.remove(0)));
                TypeRef::Annotated(inner, self.expressions(args.into_iter()))
            }
            "Literal" => union(args.into_iter().map(|value| match value.child("string_content") {
                Some(text) => TypeRef::Literal(text.text().into()),
                None if value.is("none") => TypeRef::Null,
                None => TypeRef::Of(self.expression(value)),
            })),
            "Final" | "ClassVar" | "Required" | "ReadOnly" => self.ty(args[0]),
            _ => applied(name, args.into_iter().map(|arg| self.ty(arg)).collect()),
        }
    }
}

fn is_dotted(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '.')
}

fn plain(name: &str) -> TypeRef {
    match last_segment(name) {
        "None" => TypeRef::Null,
        "Any" | "Final" | "" => TypeRef::Unknown,
        _ => named_type(name, []),
    }
}

fn applied(name: &str, mut args: Vec<TypeRef>) -> TypeRef {
    match last_segment(name) {
        "Union" => union(args),
        "Callable" => {
            let result = Box::new(args.pop().unwrap_or(TypeRef::Unknown));
            match args.pop() {
                Some(TypeRef::Tuple(params)) => TypeRef::Function { params, result },
                _ => TypeRef::Function { params: Box::default(), result },
            }
        }
        _ => named_type(name, args),
    }
}

/// The type in a string such as `"list[Order] | None"`.
fn quoted(text: &str, depth: usize) -> TypeRef {
    let member = |text: &str| {
        let text = text.trim().trim_matches(['"', '\'']);
        match text.strip_suffix(']').and_then(|open| open.split_once('[')) {
            Some((name, args)) if is_dotted(name) && depth < MAX_QUOTED_DEPTH => applied(
                name,
                split_outside_brackets(args, ',').map(|arg| quoted(arg, depth + 1)).collect(),
            ),
            None if is_dotted(text) => plain(text),
            _ => TypeRef::Unknown,
        }
    };
    union(split_outside_brackets(text, '|').map(member))
}

fn split_outside_brackets(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        c == separator && depth == 0
    })
}

/// Whether assigning `value` to a name makes an alias, though nothing says so.
pub(super) fn is_surely_a_type(value: Flat<'_>) -> bool {
    const FORMS: [&str; 14] = [
        "Annotated",
        "Optional",
        "Union",
        "Literal",
        "Callable",
        "List",
        "Dict",
        "Set",
        "Tuple",
        "Type",
        "list",
        "dict",
        "set",
        "tuple",
    ];
    value.is("subscript") && FORMS.contains(&last_segment(value.field_text("value")))
}
