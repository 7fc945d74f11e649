//! Python classes whose fields are objects: Django forms and models, Django REST framework,
//! marshmallow and WTForms.

use super::super::fields::child;
use super::super::keywords::{self, stem};
use super::super::rule::{Measure, Side};
use super::*;

#[derive(Clone, Copy, PartialEq)]
enum Library {
    DjangoForms,
    RestFramework,
    Marshmallow,
    WtForms,
}

pub fn fields(program: &Program, class: DeclRef) -> Vec<Field> {
    let library = outside_bases(program, class).find_map(|base| match base.split('.').next()? {
        "django" if base.ends_with("Form") => Some(Library::DjangoForms),
        "rest_framework" if base.ends_with("Serializer") => Some(Library::RestFramework),
        "wtforms" | "flask_wtf" => Some(Library::WtForms),
        package => package.contains("marshmallow").then_some(Library::Marshmallow),
    });
    let Some(library) = library else { return Vec::new() };
    let declared = all_fields(program, class);
    let read = |field: &DeclRef| {
        let call = Expr::body_of(program, *field).filter(|value| value.call().is_some())?;
        Some(Field::declared(program, *field, rules(library, call)?))
    };
    let mut fields = model_fields(program, class);
    fields.retain(|field| !declared.iter().any(|own| program[*own].name == field.name));
    fields.extend(declared.iter().filter_map(read));
    if is_changed_at_run_time(program, class) {
        fields.iter_mut().for_each(Field::make_optional);
    }
    fields
}

/// A constructor that touches `required`, or drops fields, makes the declarations unreliable.
fn is_changed_at_run_time(program: &Program, class: DeclRef) -> bool {
    let constructors =
        lineage(program, class).into_iter().filter_map(|owner| child(program, owner, "__init__"));
    constructors.into_iter().any(|constructor| {
        let span = program[constructor].span;
        let text = &program[constructor.file].source.text[span.start as usize..span.end as usize];
        [".required", "del self.fields", "fields.pop"].iter().any(|change| text.contains(change))
    })
}

fn rules(library: Library, call: Expr<'_>) -> Option<Vec<Rule>> {
    let kind = stem(call.name());
    let is_output =
        ["read_only", "dump_only", "disabled"].iter().any(|flag| call.flag(flag) == Some(true));
    if is_output
        || matches!(
            kind.as_str(),
            "serializermethod" | "readonly" | "hidden" | "stringrelated" | "submit"
        )
    {
        return None;
    }
    let measure = if kind.contains("list") || kind.contains("multiple") {
        Measure::Items
    } else {
        Measure::Value
    };
    let mut rules: Vec<Rule> = keywords::options(call, measure).collect();
    if library != Library::WtForms {
        rules.extend(keywords::text_format(call.name()));
    }
    if matches!(kind.as_str(), "choice" | "regex" | "enum") {
        let name = if kind == "regex" { "regex" } else { "choices" };
        rules.extend(call.arg(0).and_then(|value| keywords::valued(name, value, measure)));
    }
    let positional = call.arg(1).filter(|_| library == Library::WtForms);
    let validators = call.option("validators").or(call.option("validate")).or(positional);
    rules.extend(
        validators.into_iter().flat_map(Expr::items).flat_map(|one| validator(one, measure)),
    );
    let is_required = match (library, call.option("required")) {
        (Library::WtForms, _) => false,
        (_, Some(required)) => required.truth() == Some(true),
        (Library::Marshmallow, None) => false,
        (Library::DjangoForms, None) => call.is_from("django") && kind != "nullboolean",
        (Library::RestFramework, None) => call.option("default").is_none() && kind != "boolean",
    };
    rules.extend(is_required.then_some(Rule::Required));
    Some(rules)
}

fn validator(validator: Expr<'_>, measure: Measure) -> Vec<Rule> {
    let value = validator.value();
    match value.name() {
        "DataRequired" => vec![Rule::Required, Rule::NotBlank],
        "InputRequired" | "FileRequired" => vec![Rule::Required],
        "Optional" => vec![Rule::UnlessEmpty],
        name if value.decl().is_some() && !name.is_empty() => vec![Rule::Passes(name.into())],
        _ => keywords::validator(value, measure),
    }
}

/// What validating a Django model demands of the field that `call` declares.
pub fn django_model_rules(call: Expr<'_>) -> Vec<Rule> {
    let kind = stem(call.name());
    let mut rules: Vec<Rule> = keywords::options(call, Measure::Value).collect();
    if rules.iter().any(|rule| matches!(rule, Rule::OneOf(_))) {
        rules.retain(|rule| !matches!(rule, Rule::Bound(Measure::Characters, ..)));
    }
    rules.extend(keywords::text_format(call.name()).filter(|_| kind != "uuid"));
    if kind.starts_with("positive") {
        rules.push(Rule::bound(Measure::Value, Side::AtLeast, 0.0));
    }
    let validators = call.option("validators").into_iter().flat_map(Expr::items);
    rules.extend(validators.flat_map(|one| validator(one, Measure::Value)));
    let is_filled_in =
        ["blank", "default", "db_default", "editable", "auto_now", "auto_now_add", "null"];
    let is_required = call.is_from("django") && !kind.contains("boolean") && !kind.contains("auto");
    if is_required && !is_filled_in.iter().any(|option| call.option(option).is_some()) {
        rules.push(Rule::Required);
    }
    rules
}

/// The fields that a model form or serializer takes from its `Meta.model`.
fn model_fields(program: &Program, class: DeclRef) -> Vec<Field> {
    let meta =
        lineage(program, class).into_iter().find_map(|ancestor| child(program, ancestor, "Meta"));
    let option = |name: &str| Expr::body_of(program, child(program, meta?, name)?);
    let words = |name: &str| option(name).map_or(Vec::new(), Expr::words);
    let Some(model) = option("model").and_then(Expr::decl) else { return Vec::new() };
    let (listed, mut left_out) =
        (words("fields"), [words("exclude"), words("read_only_fields")].concat());
    let adjusted = option("extra_kwargs").map_or(Vec::new(), Expr::options);
    left_out.extend(adjusted.into_iter().map(|(name, _)| name.to_owned()));
    let takes_all = listed == ["__all__"] || (listed.is_empty() && option("exclude").is_some());
    let read = |field: DeclRef| {
        let name = program[field].name.to_string();
        let call = Expr::body_of(program, field).filter(|call| call.is_from("django"))?;
        let is_taken = (takes_all || listed.contains(&name)) && !left_out.contains(&name);
        let is_taken = is_taken && call.flag("editable") != Some(false);
        is_taken.then(|| Field::declared(program, field, django_model_rules(call)))
    };
    all_fields(program, model).into_iter().filter_map(read).collect()
}

/// The `Meta.model` of a model form or serializer.
pub fn model_of(program: &Program, class: DeclRef) -> Option<DeclRef> {
    let meta = lineage(program, class)
        .into_iter()
        .find_map(|ancestor| child(program, ancestor, "Meta"))?;
    Expr::body_of(program, child(program, meta, "model")?)?.decl()
}
