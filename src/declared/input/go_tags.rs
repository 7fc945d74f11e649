//! The struct tags of go-playground/validator (`binding`, `validate`) and govalidator (`valid`).

use super::*;
use crate::declared::fields::{all_fields, measure_of};
use crate::declared::keywords;
use crate::declared::rule::{Choice, Format, Measure, Side};

const TAGS: [&str; 3] = ["binding", "validate", "valid"];
/// The tags that give a field its name in the input.
const NAMING: [&str; 6] = ["json", "form", "query", "uri", "param", "header"];

pub fn fields(walk: Walk<'_>, class: DeclRef) -> Vec<Field> {
    let declared = all_fields(walk.program, class).into_iter();
    let mut fields: Vec<Field> = declared.filter_map(|decl| field(walk, decl)).collect();
    if walk.how.tag.is_none() {
        fields.extend(ozzo::fields_of_type(walk.program, class));
    }
    fields
}

fn tag<'p>(program: &'p Program, field: DeclRef, key: &str) -> Option<&'p str> {
    Expr::annotations_of(program, field).find(|tag| tag.name() == key)?.arg(0)?.text()
}

/// Nothing for a field that the input cannot set.
pub fn input_name(program: &Program, field: DeclRef) -> Option<&str> {
    let own = program[field].name.as_str();
    let names: Vec<&str> =
        NAMING.iter().filter_map(|key| tag(program, field, key)?.split(',').next()).collect();
    match names.iter().find(|name| **name != "-") {
        _ if !own.starts_with(char::is_uppercase) => None,
        Some(name) if !name.is_empty() => Some(name),
        None if !names.is_empty() => None,
        _ => Some(own),
    }
}

/// The neutral form drops pointers, which here decide whether a zero is told from nothing.
pub fn is_pointer(program: &Program, field: DeclRef) -> bool {
    let span = program[field].span;
    let written = program[field.file].source.text.get(span.start as usize..span.end as usize);
    written.and_then(|it| it.split(['[', '`', '"', '{']).next()).is_some_and(|it| it.contains('*'))
}

/// What `type Status string` is built on.
pub fn underlying(program: &Program, ty: &Type) -> Type {
    match ty {
        Type::Project(named, _) if let Some(base) = &program[*named].ty => {
            program.resolve_type(*named, base)
        }
        _ => ty.clone(),
    }
}

fn field(walk: Walk<'_>, decl: DeclRef) -> Option<Field> {
    let program = walk.program;
    let mut field = Field::declared(program, decl, Vec::new());
    field.name = input_name(program, decl)?.into();
    let is_read = |key: &&str| walk.how.tag.as_ref().is_none_or(|only| only == key);
    let key = TAGS.into_iter().filter(is_read).find(|key| tag(program, decl, key).is_some());
    let key = key.or(walk.how.tag.as_deref()).unwrap_or(TAGS[0]);
    let items: Vec<&str> =
        tag(program, decl, key).unwrap_or("").split(',').map(str::trim).collect();
    let ty = underlying(program, &program.type_of_decl(decl));
    let value = Value { ty: &ty, is_pointer: is_pointer(program, decl) };
    let mut levels = items.split(|item| *item == "dive");
    let (own, of_items) = (levels.next()?, levels.next());
    field.rules = if key == "valid" { value.govalidator(own) } else { value.playground(own) };
    if let (Type::List(item), Some(of_items)) = (&ty, of_items) {
        field.each =
            Value { ty: &underlying(program, item), is_pointer: false }.playground(of_items);
        field.each.retain(|rule| *rule != Rule::Required);
    }
    let is_entered = !matches!(ty, Type::List(_)) || of_items.is_some() || key == "valid";
    if is_entered && !items.iter().any(|item| matches!(*item, "-" | "structonly" | "nostructlevel"))
    {
        walk.descend(&mut field, &ty);
        field.is_implied = !value.is_pointer && !own.iter().any(|item| item.starts_with("omit"));
    }
    Some(field)
}

struct Value<'t> {
    ty: &'t Type,
    is_pointer: bool,
}

impl Value<'_> {
    /// Only a pointer can tell a zero value from none.
    fn required(&self) -> Vec<Rule> {
        match self.ty {
            _ if self.is_pointer => vec![Rule::Required],
            Type::Text => vec![Rule::Required, Rule::NotEmpty],
            Type::Number => vec![Rule::Required, Rule::NotZero],
            Type::Bool => vec![Rule::Required, Rule::Is(Format::True)],
            // On a struct it binds only by an option of the validator.
            Type::Project(..) => Vec::new(),
            _ => vec![Rule::Required],
        }
    }

    fn playground(&self, items: &[&str]) -> Vec<Rule> {
        let mut rules = Vec::new();
        for item in items.iter().filter(|item| !item.contains('|')) {
            match item.split_once('=').unwrap_or((item, "")) {
                ("required", _) => rules.extend(self.required()),
                ("omitempty", _) if self.is_pointer => {}
                ("omitempty" | "omitzero", _) => rules.push(Rule::UnlessEmpty),
                (name, value) => rules.extend(self.rule(name, value)),
            }
        }
        if items.iter().any(|item| item.starts_with("omit")) {
            rules.retain(|rule| !matches!(rule, Rule::Required | Rule::NotZero));
        }
        rules
    }

    fn rule(&self, name: &str, value: &str) -> Option<Rule> {
        let measure = measure_of(self.ty);
        match name {
            "oneof" => Some(Rule::OneOf(words(value))),
            "eq" if measure != Some(Measure::Items) => {
                Some(Rule::OneOf(vec![Choice::plain(value)]))
            }
            "ne" if measure != Some(Measure::Items) => {
                Some(Rule::NoneOf(vec![Choice::plain(value)]))
            }
            "eqfield" => Some(Rule::SameAs(value.into())),
            "notblank" => Some(Rule::NotBlank),
            "isdefault" => Some(Rule::Absent),
            "datetime" => Some(Rule::Is(Format::Date)),
            // On a value of that type already, they cannot fail.
            "number" | "numeric" | "boolean" if *self.ty != Type::Text => None,
            _ if value.is_empty() => keywords::format(name),
            _ => {
                let (measure, side) = keywords::limit(name, measure?)?;
                Some(Rule::bound(measure, side, value.parse().ok()?))
            }
        }
    }

    /// `valid:"required,length(2|9),in(a|b)~message"`. An empty value meets only `required`.
    fn govalidator(&self, items: &[&str]) -> Vec<Rule> {
        let mut rules = Vec::new();
        for item in
            items.iter().filter_map(|item| item.split('~').next()).filter(|it| !it.starts_with('!'))
        {
            let (name, given) =
                item.strip_suffix(')').and_then(|it| it.split_once('(')).unwrap_or((item, ""));
            let bounds = |measure: Measure, sides: &[Side]| -> Vec<Rule> {
                let bound =
                    |(side, n): (&Side, &str)| Some(Rule::bound(measure, *side, n.parse().ok()?));
                sides.iter().zip(given.split('|')).filter_map(bound).collect()
            };
            rules.extend(match name {
                "required" => self.required(),
                "length" | "runelength" | "stringlength" => {
                    bounds(Measure::Characters, &[Side::AtLeast, Side::AtMost])
                }
                "minstringlength" => bounds(Measure::Characters, &[Side::AtLeast]),
                "maxstringlength" => bounds(Measure::Characters, &[Side::AtMost]),
                "range" => bounds(Measure::Value, &[Side::AtLeast, Side::AtMost]),
                "in" => vec![Rule::OneOf(given.split('|').map(Choice::plain).collect())],
                "matches" if !given.is_empty() => vec![Rule::Matches(given.into())],
                _ => Vec::from_iter(keywords::format(name)),
            });
        }
        if !rules.contains(&Rule::Required) {
            rules.push(Rule::UnlessEmpty);
        }
        rules
    }
}

/// `red 'dark blue' green`
fn words(list: &str) -> Vec<Choice> {
    let parts = list.split('\'').enumerate();
    let words =
        parts.flat_map(
            |(at, part)| if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() },
        );
    words.map(Choice::plain).collect()
}
