//! What the methods of a form do to its fields. Whatever they touch is no longer as declared.

use super::forms::Form;
use super::*;
use crate::declared::fields::{children, lineage};
use crate::declared::rule::Format;
use crate::ir::NodeKind;

/// They run before the fields are checked.
const METHODS: [&str; 8] = [
    "__init__",
    "get_fields",
    "get_form",
    "get_extra_kwargs",
    "get_field_names",
    "to_internal_value",
    "validate",
    "on_bind_field",
];
/// The attributes of a field that decide what it accepts, besides `required` and `choices`.
const DECISIVE: [&str; 10] = [
    "validators",
    "read_only",
    "disabled",
    "dump_only",
    "allow_blank",
    "max_length",
    "min_length",
    "max_value",
    "min_value",
    "validate_choice",
];

pub fn apply(program: &Program, class: DeclRef, form: &mut Form) {
    let methods = lineage(program, class).flat_map(|owner| children(program, owner));
    for method in methods.filter(|it| METHODS.contains(&program[*it].name.as_str())) {
        let nodes = Expr::body_of(program, method).map_or(Vec::new(), Expr::descendants);
        nodes.iter().for_each(|node| change(*node, form));
        match program[method].name.as_str() {
            "get_extra_kwargs" | "get_field_names" => {
                form.fields.iter_mut().for_each(Field::make_optional)
            }
            // It may fill in any field that it names.
            "to_internal_value" => {
                let is_named = |field: &&mut Field| {
                    nodes
                        .iter()
                        .any(|it| matches!(it.kind(), NodeKind::Text(text) if *text == field.name))
                };
                form.fields.iter_mut().filter(is_named).for_each(Field::forget);
            }
            _ => {}
        }
    }
}

fn change(node: Expr<'_>, form: &mut Form) {
    match node.kind() {
        NodeKind::Assign { target, .. } => {
            let target = node.to(*target);
            match (target.name(), target.receiver()) {
                ("required", Some(field)) if !is_self(field) => {
                    each(form, name_of(field), unrequire)
                }
                ("choices", Some(field)) => each(form, name_of(field), |it| {
                    it.rules.retain(|rule| !matches!(rule, Rule::OneOf(_)));
                    it.each.clear();
                }),
                (name, Some(field)) if DECISIVE.contains(&name) && !is_self(field) => {
                    each(form, name_of(field), Field::forget)
                }
                _ if is_entry(target) => {
                    form.is_open = true;
                    name_of(target)
                        .into_iter()
                        .for_each(|name| each(form, Some(name), Field::forget));
                }
                _ => {}
            }
        }
        NodeKind::Call(_) if node.receiver().is_some_and(is_fields) => match node.name() {
            "pop" => remove(form, node.arg(0).and_then(Expr::text)),
            "update" => form.is_open = true,
            _ => {}
        },
        // A `del` has no kind of its own; it is the only opaque statement that names a field.
        NodeKind::Block { statements, .. } => {
            for statement in statements
                .iter()
                .map(|it| node.to(*it))
                .filter(|it| matches!(it.kind(), NodeKind::Other(_)))
            {
                let is_field = |it: &Expr<'_>| {
                    is_entry(*it) || (it.receiver().is_some_and(is_self) && !is_fields(*it))
                };
                statement
                    .descendants()
                    .into_iter()
                    .filter(is_field)
                    .for_each(|it| remove(form, name_of(it)));
            }
        }
        _ => {}
    }
}

fn unrequire(field: &mut Field) {
    field.rules.retain(|rule| !matches!(rule, Rule::Required | Rule::Is(Format::True)));
    field.rules.push(Rule::UnlessEmpty);
}

/// A field that is dropped by a name that we cannot read may be any: none is surely required.
fn remove(form: &mut Form, name: Option<&str>) {
    each(form, name, if name.is_some() { Field::forget } else { Field::make_optional });
}

/// Changes the field of this name, or every field if the name is not known.
fn each(form: &mut Form, name: Option<&str>, change: fn(&mut Field)) {
    form.fields
        .iter_mut()
        .filter(|field| name.is_none_or(|name| field.name == name))
        .for_each(change);
}

fn is_self(value: Expr<'_>) -> bool {
    matches!(value.kind(), NodeKind::This)
}

fn is_fields(value: Expr<'_>) -> bool {
    matches!(value.name(), "fields" | "_fields") || value.value().name() == "get_fields"
}

/// `self.fields[…]`
fn is_entry(value: Expr<'_>) -> bool {
    matches!(value.kind(), NodeKind::Index { object, .. } if is_fields(value.to(*object)))
}

/// The field that `self.fields["a"]`, `self.fields["a"].widget` or `self.a` speaks of.
fn name_of(field: Expr<'_>) -> Option<&str> {
    let field = field.value();
    match field.kind() {
        NodeKind::Index { index, .. } => field.to(*index).text(),
        NodeKind::Member { object, name } if is_self(field.to(*object)) => Some(name),
        NodeKind::Member { object, .. } => name_of(field.to(*object)),
        _ => None,
    }
}
