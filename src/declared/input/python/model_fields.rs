//! The fields of a Django model, as forms and serializers see them.

use super::meta::Meta;
use super::objects::{Kind, add_validators, validator};
use super::*;
use crate::declared::fields::all_fields;
use crate::declared::keywords::{self, stem};
use crate::declared::rule::{Format, Measure, Side};

pub struct ModelField {
    /// What is demanded of a value that is there.
    pub field: Field,
    pub kind: Kind,
    pub is_blank: bool,
    /// It has a default, or may be null.
    pub is_filled_in: bool,
}

/// What validating a Django model demands of the field that `call` declares.
pub fn django_model_rules(call: Expr<'_>) -> Vec<Rule> {
    let kind = stem(call.name());
    let mut rules = type_rules(&kind, call);
    rules.retain(|rule| *rule != Rule::Is(Format::Uuid));
    let validators = call.option("validators").into_iter().flat_map(Expr::items);
    rules.extend(validators.flat_map(|one| validator(one.value(), Measure::Value)));
    let is_filled_in =
        ["blank", "default", "db_default", "editable", "auto_now", "auto_now_add", "null"];
    let is_required = call.is_from("django") && !kind.contains("boolean") && !kind.contains("auto");
    if is_required && !is_filled_in.iter().any(|option| call.option(option).is_some()) {
        rules.push(Rule::Required);
    }
    rules
}

fn type_rules(kind: &str, call: Expr<'_>) -> Vec<Rule> {
    let mut rules: Vec<Rule> = keywords::options(call, Measure::Value).collect();
    if rules.iter().any(|rule| matches!(rule, Rule::OneOf(_))) {
        rules.retain(|rule| !matches!(rule, Rule::Bound(Measure::Characters, ..)));
    }
    rules.extend(keywords::text_format(kind));
    if kind.starts_with("positive") {
        rules.push(Rule::bound(Measure::Value, Side::AtLeast, 0.0));
    }
    rules
}

/// The editable fields of the model that `meta` names.
pub fn editable(program: &Program, meta: Meta<'_>) -> Vec<ModelField> {
    let declared = meta.model().map_or(Vec::new(), |model| all_fields(program, model));
    let mut fields = stock::user_fields(program, meta);
    fields.retain(|inherited| !declared.iter().any(|it| program[*it].name == inherited.field.name));
    fields.extend(declared.iter().filter_map(|decl| model_field(program, *decl)));
    fields
}

fn model_field(program: &Program, decl: DeclRef) -> Option<ModelField> {
    let call = Expr::body_of(program, decl).filter(|it| it.call().is_some())?;
    let kind = Kind::of(call);
    let is_set = |option: &str| call.option(option).is_some_and(|it| it.truth() != Some(false));
    let is_single = matches!(kind.stem.as_str(), "foreignkey" | "onetoone");
    let is_field = is_single || call.name().ends_with("Field");
    let is_automatic =
        kind.stem.ends_with("auto") || matches!(kind.stem.as_str(), "generated" | "binary");
    let is_locked = call.option("editable").is_some_and(|it| it.truth() != Some(true));
    if !is_field
        || kind.sets_options
        || is_automatic
        || is_locked
        || ["auto_now", "auto_now_add", "through", "parent_link"].into_iter().any(is_set)
    {
        return None;
    }
    let mut field = Field::declared(
        program,
        decl,
        if kind.is_file() { Vec::new() } else { type_rules(&kind.stem, call) },
    );
    call.option("validators")
        .into_iter()
        .for_each(|all| add_validators(&mut field, all, Measure::Value));
    let is_unique = kind.stem == "onetoone"
        || call.flag("unique") == Some(true)
        || call.flag("primary_key") == Some(true);
    field.rules.extend(is_unique.then_some(Rule::UNIQUE));
    field.rules.extend(is_single.then_some(Rule::Exists));
    field.each.extend((kind.stem == "manytomany").then_some(Rule::Exists));
    let is_filled_in =
        is_set("null") || call.option("default").or(call.option("db_default")).is_some();
    Some(ModelField { field, kind, is_blank: is_set("blank"), is_filled_in })
}

/// The sets of fields of which no two rows may have the same values.
pub fn unique_keys(program: &Program, model: DeclRef) -> Vec<Vec<&str>> {
    let meta = Meta::of(program, model);
    let together = meta.option("unique_together").map_or(Vec::new(), |keys| match keys.texts() {
        Some(_) => vec![keys],
        None => keys.items(),
    });
    let constraints = meta.option("constraints").into_iter().flat_map(Expr::items);
    let whole = constraints
        .filter(|it| it.name() == "UniqueConstraint" && it.option("condition").is_none());
    together
        .into_iter()
        .chain(whole.filter_map(|it| it.option("fields")))
        .filter_map(Expr::texts)
        .collect()
}
