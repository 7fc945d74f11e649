//! The fields that a form, serializer or schema takes from its model.

use super::meta::Meta;
use super::model_fields::{ModelField, editable};
use super::objects::add_validators;
use super::*;
use crate::declared::fields::all_fields;
use crate::declared::keywords;
use crate::declared::rule::{Measure, Side};

/// All that the model offers, before `fields` and `exclude` choose among them.
pub fn fields(program: &Program, library: Library, meta: Meta<'_>) -> Vec<Field> {
    let of_model = || editable(program, meta).into_iter();
    match library {
        Library::DjangoForms | Library::DjangoView => {
            of_model().map(|it| form_field(it, meta)).collect()
        }
        Library::RestFramework => of_model().filter_map(|it| serializer_field(it, meta)).collect(),
        Library::Marshmallow => {
            let declared = meta.model().map_or(Vec::new(), |model| all_fields(program, model));
            let has_keys = meta.option("include_fk").and_then(Expr::truth) == Some(true);
            declared.into_iter().filter_map(|decl| column(program, decl, has_keys)).collect()
        }
        Library::WtForms | Library::Pydantic => Vec::new(),
    }
}

/// In a form a default only fills the page: `blank` alone makes a field optional.
fn form_field(model: ModelField, meta: Meta<'_>) -> Field {
    let ModelField { mut field, kind, is_blank, .. } = model;
    if meta.option("field_classes").is_some_and(|classes| classes.option(&field.name).is_some()) {
        field.forget();
    } else if is_blank {
        field.rules.extend((!kind.is_number()).then_some(Rule::UnlessEmpty));
    // A box may be left unticked, and a file that is there already need not be sent again.
    } else if !kind.is_boolean() && !kind.is_file() {
        let has_choices = field.rules.iter().any(|rule| matches!(rule, Rule::OneOf(_)));
        field.rules.push(Rule::Required);
        field.rules.extend((kind.is_text() && !has_choices).then_some(Rule::NotBlank));
    }
    field
}

fn serializer_field(model: ModelField, meta: Meta<'_>) -> Option<Field> {
    let ModelField { mut field, kind, is_blank, is_filled_in } = model;
    let all_extra = meta.option("extra_kwargs").map(Expr::value);
    let extra = all_extra.and_then(|all| all.option(&field.name));
    let option = |name: &str| extra?.option(name);
    let is_relation = field.rules.contains(&Rule::Exists) || field.each.contains(&Rule::Exists);
    let is_unreadable = all_extra.into_iter().chain(extra).any(|it| !it.is_plain_object());
    if is_unreadable
        || meta.listed("read_only_fields").may_have(&field.name)
        || option("read_only").is_some_and(|it| it.truth() != Some(false))
        || (is_relation && meta.option("depth").is_some_and(|it| it.number() != Some(0.0)))
    {
        return None;
    }
    if let Some(validators) = option("validators") {
        field.functions.clear();
        field.rules.retain(|rule| {
            matches!(
                rule,
                Rule::OneOf(_) | Rule::Exists | Rule::Bound(Measure::Characters, Side::AtMost, _)
            )
        });
        add_validators(&mut field, validators, Measure::Value);
    }
    for given in extra.into_iter().flat_map(|it| keywords::options(it, Measure::Value)) {
        field.rules.retain(|rule| !rule.is_same_kind(&given));
        field.rules.push(given);
    }
    let by_model = !is_blank && !is_filled_in && !kind.is_boolean() && option("default").is_none();
    if option("required").map_or(by_model, |it| it.truth() == Some(true)) {
        field.rules.push(Rule::Required);
    }
    let has_choices = field.rules.iter().any(|rule| matches!(rule, Rule::OneOf(_)));
    match option("allow_blank").map_or(is_blank, |it| it.truth() != Some(false)) {
        true if kind.is_text() => field.rules.push(Rule::UnlessEmpty),
        false if kind.is_text() && !has_choices => field.rules.push(Rule::NotBlank),
        false if kind.stem == "manytomany" && option("allow_empty").is_none() => {
            field.rules.push(Rule::NotEmpty)
        }
        _ => {}
    }
    Some(field)
}

/// What marshmallow-sqlalchemy makes of a column.
pub fn column(program: &Program, decl: DeclRef, has_keys: bool) -> Option<Field> {
    let call = Expr::body_of(program, decl)
        .filter(|it| matches!(it.name(), "Column" | "mapped_column"))?;
    if !has_keys && call.args().any(|part| part.name() == "ForeignKey") {
        return None;
    }
    let texts = call.args().filter(|part| matches!(part.name(), "String" | "Unicode" | "VARCHAR"));
    let lengths = texts.filter_map(|ty| ty.arg(0).or(ty.option("length"))?.amount());
    let mut rules: Vec<Rule> =
        lengths.map(|it| Rule::Bound(Measure::Characters, Side::AtMost, it)).collect();
    let is_filled_in =
        ["default", "server_default", "primary_key"].iter().any(|it| call.option(it).is_some());
    rules.extend((call.flag("nullable") == Some(false) && !is_filled_in).then_some(Rule::Required));
    Some(Field::declared(program, decl, rules))
}
