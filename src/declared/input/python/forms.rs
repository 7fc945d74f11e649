//! Classes whose fields are objects: Django forms, Django REST framework, marshmallow and WTForms.

use super::check::put;
use super::meta::{Listed, Meta};
use super::*;
use crate::declared::fields::{all_fields, child, lineage};
use crate::ir::NodeKind;

pub struct Form {
    /// Those that take input.
    pub fields: Vec<Field>,
    /// Those that are known to take none.
    pub outputs: Vec<String>,
    /// There may be more fields than could be read.
    pub is_open: bool,
}

pub fn read(walk: Walk<'_>, class: DeclRef, library: Library) -> Form {
    let (program, meta) = (walk.program, Meta::of(walk.program, class));
    let mut form = Form {
        fields: Vec::new(),
        outputs: Vec::new(),
        is_open: extends_a_whole_form(program, class),
    };
    let (listed, excluded) = (meta.listed("fields"), meta.listed("exclude"));
    let has_model = derives_from_model(program, class, library);
    let is_listed = |name: &str| matches!(listed, Listed::Absent) || listed.surely_has(name);
    let is_chosen = |name: &str| is_listed(name) && !excluded.may_have(name);
    let has_form_of_its_own = library == Library::DjangoView
        && (matches!(listed, Listed::Absent) || meta.option("form_class").is_some());
    if has_model && !has_form_of_its_own {
        form.fields = derived::fields(program, library, meta);
        form.fields.retain(|field| is_chosen(&field.name));
        let is_listed_in_full = matches!(listed, Listed::Names(_, true));
        form.is_open = !is_listed_in_full || (form.is_open && library == Library::DjangoForms);
        form.add_unknown(&listed);
    }
    stock::fields(program, class).into_iter().for_each(|field| put(&mut form.fields, field));
    let declared =
        all_fields(program, class).into_iter().filter(|_| library != Library::DjangoView);
    for decl in declared.filter(|decl| is_collected(program, library, *decl)) {
        form.declare(walk, library, meta, decl);
    }
    // Only a Django form keeps a declared field that its options leave out.
    if library == Library::Marshmallow || (library == Library::RestFramework && has_model) {
        let dump_only = meta.listed("dump_only");
        form.fields.retain(|field| is_chosen(&field.name) && !dump_only.may_have(&field.name));
    }
    add_unique_keys(program, library, meta, &mut form.fields);
    changes::apply(program, class, &mut form);
    form
}

impl Form {
    /// A listed name that the model does not explain is a field all the same.
    fn add_unknown(&mut self, listed: &Listed<'_>) {
        let Listed::Names(names, _) = listed else { return };
        for (name, at) in names.iter().filter_map(|it| Some((it.text()?, *it))) {
            if !self.fields.iter().any(|field| field.name == name) {
                self.fields.push(Field::at(name, Vec::new(), at));
            }
        }
    }

    fn declare(&mut self, walk: Walk<'_>, library: Library, meta: Meta<'_>, decl: DeclRef) {
        let (program, name) = (walk.program, walk.program[decl].name.as_str());
        let Some(value) = Expr::body_of(program, decl).map(Expr::made) else { return };
        let field = match value.kind() {
            // It takes back an inherited declaration, which `all_fields` has left out.
            NodeKind::Null => return,
            NodeKind::Call(_) if value.name() == "auto_field" => automatic(value, meta, name),
            NodeKind::Call(_) => objects::field(walk, library, name, value),
            _ => {
                return self.fields.iter_mut().filter(|it| it.name == name).for_each(Field::forget);
            }
        };
        self.fields
            .retain(|old| old.name != name || field.as_ref().is_some_and(|new| new.name == name));
        match field {
            Some(field) => {
                put(&mut self.fields, Field { file: decl.file, line: program[decl].line, ..field })
            }
            None => self.outputs.push(name.into()),
        }
    }
}

/// marshmallow-sqlalchemy's `auto_field()`; with options, nothing is taken from the column.
fn automatic(call: Expr<'_>, meta: Meta<'_>, name: &str) -> Option<Field> {
    let is_bare = call.call().is_some_and(|it| it.args.is_empty());
    let column = lineage(call.program, meta.model().filter(|_| is_bare)?)
        .find_map(|it| child(call.program, it, name))?;
    derived::column(call.program, column, true)
}

fn derives_from_model(program: &Program, class: DeclRef, library: Library) -> bool {
    let is_deriving = |base: &str| {
        ["ModelForm", "ModelSerializer", "AutoSchema", "ModelSchema"]
            .iter()
            .any(|it| base.ends_with(it))
    };
    // Django's own forms for users are model forms.
    let is_user_form = library == Library::DjangoForms
        && Meta::of(program, class).option("model").is_some()
        && extends_a_whole_form(program, class);
    library == Library::DjangoView
        || is_user_form
        || outside_bases(program, class).any(is_deriving)
        || bases_by_instance(program, class).iter().any(|base| is_deriving(base))
}

/// Whether an outside base brings fields of its own, as `AuthenticationForm` does.
fn extends_a_whole_form(program: &Program, class: DeclRef) -> bool {
    const BARE: [&str; 8] = [
        "Form",
        "ModelForm",
        "FlaskForm",
        "Serializer",
        "ModelSerializer",
        "HyperlinkedModelSerializer",
        "Schema",
        "object",
    ];
    outside_bases(program, class)
        .any(|base| !BARE.contains(&base.rsplit('.').next().unwrap_or(base)))
}

/// Django and its REST framework collect fields with a metaclass, which a plain mixin lacks.
fn is_collected(program: &Program, library: Library, field: DeclRef) -> bool {
    let has_metaclass = |owner: DeclRef| {
        library_of(program, owner).is_some()
            || Expr::annotations_of(program, owner).any(|it| it.name() == "metaclass")
    };
    matches!(library, Library::Marshmallow | Library::WtForms)
        || program.class_of(field).is_some_and(has_metaclass)
}

/// A key is checked only where all its fields are in the input.
fn add_unique_keys(program: &Program, library: Library, meta: Meta<'_>, fields: &mut [Field]) {
    let keys = match (library, meta.option("validators")) {
        (Library::RestFramework, Some(own)) => {
            let together =
                own.items().into_iter().filter(|it| it.true_name() == "UniqueTogetherValidator");
            together.filter_map(|it| it.option("fields").or(it.arg(1))?.texts()).collect()
        }
        (Library::Marshmallow | Library::WtForms, _) => Vec::new(),
        _ => meta.model().map_or(Vec::new(), |model| model_fields::unique_keys(program, model)),
    };
    for key in keys {
        let Some((first, others)) = key.split_first() else { continue };
        let is_input =
            |name: &&str| fields.iter().any(|it| it.name == *name && !it.rules.is_empty());
        if key.iter().all(is_input)
            && let Some(field) = fields.iter_mut().find(|it| it.name == *first)
        {
            let others: Vec<String> = others.iter().map(|it| (*it).to_owned()).collect();
            field.rules.push(if others.is_empty() {
                Rule::UNIQUE
            } else {
                Rule::UniqueWith(others)
            });
        }
    }
}
