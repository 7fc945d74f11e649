//! The user model and the forms that come with `django.contrib.auth`.

use super::meta::Meta;
use super::model_fields::ModelField;
use super::objects::Kind;
use super::*;
use crate::declared::fields::children;
use crate::declared::keywords;
use crate::declared::rule::{Measure, Side};
use crate::ir::{DeclId, DeclKind};

const PACKAGE: &str = "django.contrib.auth";

/// The fields of a user that hold text: the greatest length, and whether it may be blank.
const USER_FIELDS: [(&str, u8, bool); 5] = [
    ("username", 150, false),
    ("first_name", 150, true),
    ("last_name", 150, true),
    ("email", 254, true),
    ("password", 128, false),
];

/// The fields that each form requires. One that ends in 2 repeats the one that ends in 1.
const FORMS: [(&str, &[&str]); 6] = [
    ("AuthenticationForm", &["username", "password"]),
    ("BaseUserCreationForm", &["password1", "password2"]),
    ("UserCreationForm", &["password1", "password2"]),
    ("PasswordResetForm", &["email"]),
    ("SetPasswordForm", &["new_password1", "new_password2"]),
    ("PasswordChangeForm", &["old_password", "new_password1", "new_password2"]),
];

/// Those that a form inherits from one of Django's.
pub fn fields(program: &Program, class: DeclRef) -> Vec<Field> {
    let bases = outside_bases(program, class).filter(|base| is_within(base, PACKAGE));
    let rows = bases
        .filter_map(|base| FORMS.iter().find(|(name, _)| base.rsplit('.').next() == Some(name)));
    let field = |name: &&str| {
        let repeats = name.strip_suffix('2').map(|stem| Rule::SameAs(format!("{stem}1")));
        let rules = [Rule::Required].into_iter().chain(repeats).chain(keywords::text_format(name));
        Field::new(name, rules.collect(), class.file, program[class].line)
    };
    rows.flat_map(|(_, names)| names.iter().map(field)).collect()
}

/// Those that the model of `meta` has by being or extending Django's user.
pub fn user_fields(program: &Program, meta: Meta<'_>) -> Vec<ModelField> {
    let Some(named) = meta.named_model() else { return Vec::new() };
    let is_user = |path: &str| {
        is_within(path, PACKAGE) && (path.ends_with(".User") || path.ends_with(".AbstractUser"))
    };
    let has_them = match meta.model() {
        Some(model) => outside_bases(program, model).any(is_user),
        None if is_configured_user(named) => user_setting(named).is_none(),
        None => named.outside().is_some_and(is_user),
    };
    let field = |(name, length, is_blank): (&str, u8, bool)| {
        let mut rules = vec![Rule::bound(Measure::Characters, Side::AtMost, length.into())];
        rules.extend(keywords::text_format(name));
        rules.extend((name == "username").then_some(Rule::UNIQUE));
        let kind = Kind { stem: "char".into(), sets_options: false, converts: false };
        ModelField { field: Field::at(name, rules, named), kind, is_blank, is_filled_in: false }
    };
    USER_FIELDS.into_iter().filter(|_| has_them).map(field).collect()
}

/// The project's class that `get_user_model()` gives.
pub fn configured_user(named: Expr<'_>) -> Option<DeclRef> {
    if !is_configured_user(named) {
        return None;
    }
    let (label, name) = user_setting(named)?.text()?.split_once('.')?;
    let program = named.program;
    let is_in_label =
        |decl: &DeclRef| program[decl.file].source.path.split('/').any(|it| it == label);
    declarations(named, name).filter(|it| program[*it].kind == DeclKind::Class).find(is_in_label)
}

fn is_configured_user(named: Expr<'_>) -> bool {
    named.is_from(PACKAGE) && named.true_name() == "get_user_model"
}

fn user_setting(near: Expr<'_>) -> Option<Expr<'_>> {
    declarations(near, "AUTH_USER_MODEL").find_map(|setting| Expr::body_of(near.program, setting))
}

/// The top-level declarations of a name, outside tests, in the app that `near` is in.
fn declarations<'p>(near: Expr<'p>, name: &'p str) -> impl Iterator<Item = DeclRef> + 'p {
    let (program, app) = (near.program, near.program.app_of(near.at.file));
    let files = program.file_ids().filter(move |file| std::ptr::eq(program.app_of(*file), app));
    let all = files.flat_map(|file| children(program, file.decl(DeclId::MODULE)));
    all.filter(move |decl| program[*decl].name == name && !program.is_test(*decl))
}
