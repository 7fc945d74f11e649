//! Field objects and validator objects, such as `CharField(max_length=8, validators=[…])`.

use super::*;
use crate::declared::fields::{child, lineage};
use crate::declared::keywords::{self, stem};
use crate::declared::rule::{Format, Measure};
use crate::ir::{DeclKind, NodeKind};

const PACKAGES: [&str; 9] = [
    "django",
    "rest_framework",
    "marshmallow",
    "marshmallow_sqlalchemy",
    "flask_marshmallow",
    "webargs",
    "apiflask",
    "wtforms",
    "flask_wtf",
];
/// A subclass with one of these has its own idea of what a value is.
const CONVERTERS: [&str; 6] =
    ["to_internal_value", "to_python", "clean", "run_validation", "_deserialize", "pre_validate"];
const OUTPUTS: [&str; 9] = [
    "serializermethod",
    "readonly",
    "stringrelated",
    "hyperlinkedidentity",
    "submit",
    "method",
    "function",
    "constant",
    "hidden",
];
const TEXTS: [&str; 9] =
    ["char", "text", "email", "slug", "url", "regex", "ipaddress", "genericipaddress", "filepath"];
const LIMITS: [&str; 6] =
    ["max_length", "min_length", "max_value", "min_value", "choices", "regex"];
const RELATIONS: [&str; 5] = [
    "primarykeyrelated",
    "slugrelated",
    "hyperlinkedrelated",
    "modelchoice",
    "modelmultiplechoice",
];

/// The class of a field object.
pub struct Kind {
    /// That of the library's class that it is or extends: `char`, `email`. Empty if there is none.
    pub stem: String,
    /// A subclass may fill in options or convert values in its own way.
    pub sets_options: bool,
    pub converts: bool,
}

impl Kind {
    pub fn of(call: Expr<'_>) -> Kind {
        let program = call.program;
        let class = call.decl().filter(|it| program[*it].kind == DeclKind::Class);
        let by_instance = || call.receiver()?.value().is_in(&PACKAGES).then(|| call.name());
        let is_known = |path: &&str| PACKAGES.iter().any(|it| is_within(path, it));
        let path = match class {
            Some(class) => outside_bases(program, class).find(is_known),
            None => call.outside().filter(is_known).or_else(by_instance),
        };
        let has = |name: &str| {
            class.is_some_and(|it| {
                lineage(program, it).any(|owner| child(program, owner, name).is_some())
            })
        };
        Kind {
            stem: path.and_then(|it| it.rsplit('.').next()).map_or(String::new(), stem),
            sets_options: path.is_none() || has("__init__"),
            converts: path.is_none() || CONVERTERS.into_iter().any(has),
        }
    }

    pub fn is_output(&self) -> bool {
        OUTPUTS.contains(&self.stem.as_str())
    }

    pub fn is_text(&self) -> bool {
        TEXTS.contains(&self.stem.as_str())
    }

    pub fn is_boolean(&self) -> bool {
        self.stem.contains("boolean")
    }

    pub fn is_number(&self) -> bool {
        ["integer", "float", "decimal"].iter().any(|ending| self.stem.ends_with(ending))
    }

    pub fn is_file(&self) -> bool {
        matches!(self.stem.as_str(), "file" | "image")
    }

    fn is_list(&self) -> bool {
        self.stem.contains("list") || self.stem.contains("multiple")
    }
}

/// The field that `call` declares. Nothing if it takes no input.
pub fn field(walk: Walk<'_>, library: Library, name: &str, call: Expr<'_>) -> Option<Field> {
    let kind = Kind::of(call);
    let is_output = ["read_only", "dump_only", "disabled"]
        .iter()
        .any(|it| call.option(it).is_some_and(|it| it.truth() != Some(false)));
    // WTForms' hidden field is an input like any other.
    let is_hidden_input = library == Library::WtForms && kind.stem == "hidden";
    if is_output || (kind.is_output() && !is_hidden_input) {
        return None;
    }
    let mut field = Field::at(name, Vec::new(), call);
    field.is_nullable = call.option("allow_null").or(call.option("allow_none")).is_some();
    let is_nested = nest(walk, library, &kind, call, &mut field);
    if !kind.converts && !is_nested {
        value_rules(library, &kind, call, &mut field);
    }
    let positional = call.arg(1).filter(|_| library == Library::WtForms);
    let validators = call.option("validators").or(call.option("validate")).or(positional);
    let measure = if kind.is_list() || field.is_list { Measure::Items } else { Measure::Value };
    validators.into_iter().for_each(|all| add_validators(&mut field, all, measure));
    let has_defaults = is_nested || !kind.sets_options;
    let is_spread = call.args().any(|it| matches!(it.kind(), NodeKind::Spread(_)));
    presence(library, &kind, call, has_defaults && !is_spread, &mut field);
    Some(field)
}

/// Fills in what a list holds, or the fields of a nested class. True if `call` makes such a class.
fn nest(walk: Walk<'_>, library: Library, kind: &Kind, call: Expr<'_>, field: &mut Field) -> bool {
    let is_nestable = |class: &DeclRef| library_of(walk.program, *class) == Some(library);
    let is_many = call.flag("many") == Some(true);
    if let Some(class) = call.decl().filter(is_nestable) {
        (field.inner, field.is_list) = (walk.inner_fields(class), is_many);
        return true;
    }
    let Some(first) = call.option("child").or(call.arg(0)).map(|it| it.result().unwrap_or(it))
    else {
        return false;
    };
    match kind.stem.as_str() {
        "nested" | "form" if let Some(class) = first.decl().filter(is_nestable) => {
            let is_narrowed = [call, first].iter().any(|it| {
                ["only", "exclude", "partial"].iter().any(|key| it.option(key).is_some())
            });
            field.is_list = is_many || first.flag("many") == Some(true);
            field.is_implied = kind.stem == "form";
            field.inner = if is_narrowed { Vec::new() } else { walk.inner_fields(class) };
        }
        "list" | "fieldlist" if walk.depth < MAX_DEPTH => {
            let below = Walk { depth: walk.depth + usize::from(Kind::of(first).is_list()), ..walk };
            self::field(below, library, "", first).into_iter().for_each(|item| field.hold(item));
        }
        _ => {}
    }
    false
}

/// What the class of the field and its options demand of a value.
fn value_rules(library: Library, kind: &Kind, call: Expr<'_>, field: &mut Field) {
    let is_many = kind.is_list() || call.flag("many") == Some(true);
    let measure = if is_many { Measure::Items } else { Measure::Value };
    let mut rules: Vec<Rule> = match library {
        Library::Marshmallow => Vec::new(),
        Library::WtForms => keywords::among(call, &["choices"], measure)
            .filter(|_| call.flag("validate_choice") != Some(false))
            .collect(),
        // The length of a file is that of its name.
        _ if kind.is_file() => Vec::new(),
        _ => keywords::among(call, &LIMITS, measure).collect(),
    };
    if library != Library::WtForms {
        rules.extend(keywords::text_format(&kind.stem));
    }
    let first = match kind.stem.as_str() {
        "regex" => Some("regex"),
        "choice" | "multiplechoice" if library == Library::RestFramework => Some("choices"),
        "enum" if call.flag("by_value") == Some(true) => Some("choices"),
        _ => None,
    };
    rules.extend(
        first.zip(call.arg(0)).and_then(|(name, value)| keywords::valued(name, value, measure)),
    );
    rules.extend(RELATIONS.contains(&kind.stem.as_str()).then_some(Rule::Exists));
    for rule in rules {
        let is_of_items = is_many && matches!(rule, Rule::OneOf(_) | Rule::Exists);
        if is_of_items { &mut field.each } else { &mut field.rules }.push(rule);
    }
}

/// Whether it must be given, and what becomes of an empty value.
fn presence(library: Library, kind: &Kind, call: Expr<'_>, has_defaults: bool, field: &mut Field) {
    let is_required = |by_default: bool| match call.option("required") {
        Some(required) => required.truth() == Some(true),
        None => by_default && has_defaults,
    };
    match library {
        Library::Marshmallow => {
            field.rules.extend(is_required(false).then_some(Rule::Required));
            if let Some(key) = call.option("data_key").and_then(Expr::text) {
                field.name = key.into();
            }
        }
        Library::RestFramework => {
            // A boolean that a form leaves out counts as false.
            let is_required = is_required(call.option("default").is_none() && !kind.is_boolean());
            field.rules.extend(is_required.then_some(Rule::Required));
            field.rules.extend((call.flag("allow_empty") == Some(false)).then_some(Rule::NotEmpty));
            match call.option("allow_blank") {
                Some(allowed) if allowed.truth() != Some(false) => {
                    field.rules.push(Rule::UnlessEmpty)
                }
                _ if !kind.is_text() || kind.converts || !has_defaults => {}
                _ if call.flag("trim_whitespace") == Some(false) => {
                    field.rules.push(Rule::NotEmpty)
                }
                _ => field.rules.push(Rule::NotBlank),
            }
        }
        Library::WtForms => data_required(kind, call, field),
        _ if kind.stem == "nullboolean" => {}
        _ if !is_required(true) => {
            field.rules.extend((!kind.is_number()).then_some(Rule::UnlessEmpty))
        }
        _ if kind.is_boolean() => field.rules.push(Rule::Is(Format::True)),
        _ if kind.is_text() && call.flag("strip") == Some(false) => {
            field.rules.extend([Rule::Required, Rule::NotEmpty])
        }
        _ if kind.is_text() => field.rules.extend([Rule::Required, Rule::NotBlank]),
        _ => field.rules.push(Rule::Required),
    }
}

/// WTForms' `DataRequired` wants a value that is true, and takes the default for one.
fn data_required(kind: &Kind, call: Expr<'_>, field: &mut Field) {
    if !field.rules.contains(&Rule::NotBlank) {
        return;
    }
    if kind.is_boolean() || call.option("default").is_some() {
        field.make_optional();
    }
    let instead = match kind.stem.as_str() {
        "boolean" => Some(Rule::Is(Format::True)),
        _ if kind.is_number() => Some(Rule::NotZero),
        "string" | "textarea" | "password" | "email" | "url" | "tel" | "search" | "hidden" => {
            return;
        }
        _ => None,
    };
    field.rules.retain(|rule| *rule != Rule::NotBlank);
    field.rules.extend(instead);
}

pub fn add_validators(field: &mut Field, validators: Expr<'_>, measure: Measure) {
    let is_all = |it: &Expr<'_>| it.true_name() == "And" && it.is_in(&PACKAGES);
    for one in validators
        .items()
        .into_iter()
        .flat_map(|it| if is_all(&it) { it.args().collect() } else { vec![it] })
    {
        let value = one.value();
        match value
            .decl()
            .filter(|it| value.call().is_none() && one.program[*it].kind.is_callable())
        {
            Some(function) => field.functions.push(function),
            None => field.rules.extend(validator(value, measure)),
        }
    }
    // `Optional` ends the chain for an empty value, so nothing after it requires one.
    let position = |rule: &Rule| field.rules.iter().position(|it| it == rule);
    match (position(&Rule::UnlessEmpty), position(&Rule::Required)) {
        (Some(optional), Some(required)) if optional < required => field.make_optional(),
        (Some(_), Some(_)) => field.rules.retain(|rule| *rule != Rule::UnlessEmpty),
        _ => {}
    }
}

/// The rules of one validator object.
pub fn validator(value: Expr<'_>, measure: Measure) -> Vec<Rule> {
    if value.decl().is_some() {
        return vec![Rule::Passes(value.name().into())];
    }
    match stem(value.true_name()).as_str() {
        _ if !value.is_in(&PACKAGES) => Vec::new(),
        "datarequired" | "required" => vec![Rule::Required, Rule::NotBlank],
        "inputrequired" | "filerequired" => vec![Rule::Required],
        "optional" => vec![Rule::UnlessEmpty],
        "unique" => vec![Rule::UNIQUE],
        "equal" => {
            Vec::from_iter(value.arg(0).and_then(Expr::choice).map(|it| Rule::OneOf(vec![it])))
        }
        _ => keywords::validator(value, measure),
    }
}
