//! The hand-written functions that a library calls while it validates.

use super::forms::Form;
use super::*;
use crate::declared::fields::{children, lineage};

/// The decorators that make a method a hook, and whether their arguments name fields.
const DECORATORS: [(&str, bool); 8] = [
    ("field_validator", true),
    ("validator", true),
    ("validates", true),
    ("model_validator", false),
    ("root_validator", false),
    ("validates_schema", false),
    ("pre_load", false),
    ("post_load", false),
];

/// Those of fields first, in the order of the fields, and then those of the whole object. A model's
/// own `clean` is not among them: it is called on the model.
pub fn validators_of_type(program: &Program, class: DeclRef) -> Vec<Validator> {
    let is_python = program[class.file].source.language == Language::Python;
    let Some(library) = library_of(program, class).filter(|_| is_python) else { return Vec::new() };
    let walk = Walk { program, how: &Checking::default(), depth: MAX_DEPTH - 1 };
    let form = match library {
        Library::Pydantic => Form {
            fields: pydantic::declared_fields(walk, class),
            outputs: Vec::new(),
            is_open: false,
        },
        _ => forms::read(walk, class, library),
    };
    let mut validators: Vec<Validator> = Vec::new();
    for field in &form.fields {
        for function in &field.functions {
            match validators.iter_mut().find(|known| known.function == *function) {
                Some(known) => known.fields.push(field.name.clone()),
                None => validators
                    .push(Validator { function: *function, fields: vec![field.name.clone()] }),
            }
        }
    }
    validators.extend(methods(program, class).into_iter().filter_map(|function| {
        let fields = match library {
            Library::DjangoForms => named(&program[function].name, "clean", &form),
            Library::RestFramework | Library::WtForms => {
                named(&program[function].name, "validate", &form)
            }
            Library::Pydantic | Library::Marshmallow => decorated(program, function, &form),
            Library::DjangoView => None,
        };
        Some(Validator { function, fields: fields? })
    }));
    let position = |name: &String| {
        form.fields.iter().position(|field| field.name == *name).unwrap_or(form.fields.len())
    };
    validators.sort_by_key(|validator| validator.fields.first().map_or(usize::MAX, position));
    validators
}

/// The methods of a class, without those that it overrides.
pub fn methods(program: &Program, class: DeclRef) -> Vec<DeclRef> {
    let mut members: Vec<DeclRef> = Vec::new();
    for member in lineage(program, class).flat_map(|owner| children(program, owner)) {
        if !members.iter().any(|nearer| program[*nearer].name == program[member].name) {
            members.push(member);
        }
    }
    members.retain(|member| program[*member].kind.is_callable());
    members
}

/// `clean` is given the whole, and `clean_title` the title if there is such a field.
fn named(method: &str, prefix: &str, form: &Form) -> Option<Vec<String>> {
    /// Methods of the libraries that only look like hooks.
    const OWN: [&str; 3] = ["validate_on_submit", "validate_empty_values", "validate_unique"];
    if method == prefix {
        return Some(Vec::new());
    }
    let name = method.strip_prefix(prefix)?.strip_prefix('_')?;
    let may_be_field =
        form.is_open && !OWN.contains(&method) && !form.outputs.iter().any(|it| it == name);
    (may_be_field || form.fields.iter().any(|field| field.name == name)).then(|| vec![name.into()])
}

fn decorated(program: &Program, method: DeclRef, form: &Form) -> Option<Vec<String>> {
    let (mark, names_fields) = decorator(program, method)?;
    let names = mark.args().flat_map(Expr::items).filter_map(Expr::text).filter(|_| names_fields);
    let all = || {
        form.fields.iter().map(|field| field.name.clone()).filter(|name| !name.is_empty()).collect()
    };
    Some(names.flat_map(|name| if name == "*" { all() } else { vec![name.to_owned()] }).collect())
}

/// The decorator that makes `method` a hook, and whether it is one of fields.
pub fn decorator(program: &Program, method: DeclRef) -> Option<(Expr<'_>, bool)> {
    let mut marks = Expr::annotations_of(program, method)
        .filter(|it| it.is_in(&["pydantic", "marshmallow", "ninja"]));
    marks.find_map(|mark| {
        Some((mark, DECORATORS.iter().find(|(name, _)| *name == mark.true_name())?.1))
    })
}
