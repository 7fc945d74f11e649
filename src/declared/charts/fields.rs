//! What the declaration of a field says of its states.

use super::super::expr::Expr;
use super::{State, members_of};
use crate::ir::{DeclKind, NodeKind, TypeRef};
use crate::link::{DeclRef, Meaning, Program};

/// Aliases and wrappers that a type is followed through.
const DEEPEST: u8 = 4;

/// The field's initial value and its annotations, which is where ORMs take their options.
fn declarations(program: &Program, field: DeclRef) -> impl Iterator<Item = Expr<'_>> {
    Expr::body_of(program, field).into_iter().chain(Expr::annotations_of(program, field))
}

/// The states that a field's type or its list of choices allows, in their order.
pub fn states_of_field(program: &Program, field: DeclRef) -> Vec<State> {
    let mut states = Vec::new();
    if let Some(ty) = &program[field].ty {
        add_states_of_type(program, field, ty, DEEPEST, &mut states);
    }
    if !states.is_empty() {
        return states;
    }
    let listed =
        declarations(program, field).flat_map(|it| [it.option("choices"), it.option("enum")]);
    let of_list = |list: Expr| {
        let class = list.receiver().unwrap_or(list).decl().filter(|it| program[*it].kind.is_type());
        class.map(|it| members_of(program, it)).or_else(|| {
            let choices = list.choices()?.into_iter();
            Some(
                choices
                    .map(|it| State { value: Some(it.value.into()), ..State::named(it.shown) })
                    .collect(),
            )
        })
    };
    listed.flatten().find_map(of_list).unwrap_or_default()
}

fn add_states_of_type(
    program: &Program,
    scope: DeclRef,
    ty: &TypeRef,
    depth: u8,
    states: &mut Vec<State>,
) {
    let Some(depth) = depth.checked_sub(1) else { return };
    match ty {
        TypeRef::Literal(text) => states.push(State::named(text.clone())),
        TypeRef::Annotated(inner, _) => add_states_of_type(program, scope, inner, depth, states),
        TypeRef::Union(parts) => {
            parts.iter().for_each(|it| add_states_of_type(program, scope, it, depth + 1, states));
        }
        TypeRef::Named { path, args } => {
            let start = program.lookup(scope, path.first().map_or("", |it| it));
            match path.iter().skip(1).fold(start, |of, name| program.member(&of, name)) {
                Meaning::Decl(alias) if program[alias].kind == DeclKind::Alias => {
                    let aliased = program[alias].ty.iter();
                    aliased.for_each(|it| add_states_of_type(program, alias, it, depth, states));
                }
                Meaning::Decl(class) => states.extend(members_of(program, class)),
                _ => {
                    args.iter().for_each(|it| add_states_of_type(program, scope, it, depth, states))
                }
            }
        }
        _ => {}
    }
}

/// The state that a field starts in when nothing else is said.
pub fn default_state(program: &Program, field: DeclRef) -> Option<State> {
    let is_default = |key: &str| key.to_ascii_lowercase().contains("default");
    let in_tag = |tag: Expr| {
        let mut settings = tag.arg(0)?.text()?.split(';');
        let value = settings.find_map(|it| it.trim().strip_prefix("default:"))?;
        Some(State::named(value.trim_matches('\'')))
    };
    let of_call = |call: Expr| {
        let mut options = call.options().into_iter().filter(|(key, _)| is_default(key));
        let named = call.arg(0).filter(|_| is_default(call.name()));
        let given = options.find_map(|(_, value)| value.state()).or_else(|| named?.state());
        given.or_else(|| in_tag(call))
    };
    let own = Expr::body_of(program, field).and_then(Expr::state);
    own.or_else(|| {
        declarations(program, field)
            .filter(|it| matches!(it.kind(), NodeKind::Call(_)))
            .find_map(of_call)
    })
}
