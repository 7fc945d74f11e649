//! What `#[derive(Deserialize)]` demands of its input.

use super::*;
use crate::declared::fields::{all_fields, children};
use crate::declared::rule::{Choice, Format, Measure, Side};
use crate::ir::{DeclKind, TypeRef};
use crate::words::capitalize;

/// With one of these, a type is not read from its own fields or variants.
const INDIRECT: [&str; 6] = ["from", "try_from", "transparent", "untagged", "remote", "tag"];

/// The `#[serde(…)]` attributes of a declaration.
#[derive(Clone, Copy)]
pub struct Attributes<'p> {
    program: &'p Program,
    decl: DeclRef,
    /// Whether they are asked about deserialising.
    is_input: bool,
}

impl<'p> Attributes<'p> {
    pub fn of(program: &'p Program, decl: DeclRef, is_input: bool) -> Self {
        Attributes { program, decl, is_input }
    }

    fn way(self) -> &'static str {
        if self.is_input { "deserialize" } else { "serialize" }
    }

    pub fn is_skipped(self) -> bool {
        self.has_any(&[
            "skip",
            if self.is_input { "skip_deserializing" } else { "skip_serializing" },
        ])
    }

    /// Whether a function takes the place of its type's own conversion.
    pub fn is_converted(self) -> bool {
        self.has_any(&["with", &format!("{}_with", self.way())])
            || Expr::annotations_of(self.program, self.decl).any(|mark| mark.name() == "serde_as")
    }

    pub fn aliases(self) -> impl Iterator<Item = &'p str> {
        let options = self.all().flat_map(Expr::options);
        options.filter_map(move |(key, alias)| {
            alias.text().filter(|_| key == "alias" && self.is_input)
        })
    }

    fn all(self) -> impl Iterator<Item = Expr<'p>> {
        Expr::annotations_of(self.program, self.decl).filter(|mark| mark.name() == "serde")
    }

    pub fn has_any(self, keys: &[&str]) -> bool {
        let has = |mark: Expr<'_>, key: &str| {
            mark.option(key).is_some() || mark.args().any(|it| it.name() == key)
        };
        self.all().any(|mark| keys.iter().any(|key| has(mark, key)))
    }

    /// `key = "x"` or `key(deserialize = "x")`.
    pub fn text(self, key: &str) -> Option<&'p str> {
        let one_way = |mark: Expr<'p>| mark.args().find(|it| it.name() == key)?.option(self.way());
        self.all().find_map(|mark| mark.option(key).or_else(|| one_way(mark))?.text())
    }

    fn is_derived(self) -> bool {
        self.derives(&["Deserialize"])
    }

    pub fn derives(self, names: &[&str]) -> bool {
        let derives =
            Expr::annotations_of(self.program, self.decl).filter(|mark| mark.name() == "derive");
        derives.flat_map(Expr::args).any(|it| names.contains(&it.name()))
    }

    fn is_plainly_derived(self) -> bool {
        self.is_derived() && !self.has_any(&INDIRECT)
    }
}

pub fn fields(walk: Walk<'_>, class: DeclRef) -> Vec<Field> {
    let (program, container) = (walk.program, Attributes::of(walk.program, class, true));
    let mut fields = Vec::new();
    if !container.is_plainly_derived() {
        return fields;
    }
    for decl in all_fields(program, class) {
        let own = Attributes::of(program, decl, true);
        if own.has_any(&["flatten"]) {
            if let (Type::Project(inner, _), false) =
                (program.type_of_decl(decl), own.is_converted())
            {
                fields.extend(walk.inner_fields(inner));
            }
        } else if !own.is_skipped() {
            fields.push(field(walk, class, decl));
        }
    }
    if container.has_any(&["deny_unknown_fields"]) {
        fields.push(Field::new("", vec![Rule::Closed], class.file, program[class].line));
    }
    fields
}

fn field(walk: Walk<'_>, class: DeclRef, decl: DeclRef) -> Field {
    let (program, own) = (walk.program, Attributes::of(walk.program, decl, true));
    let ty = program.type_of_decl(decl);
    let mut field = Field::declared(program, decl, Vec::new());
    field.name = input_name(program, class, decl);
    let has_default = own.has_any(&["default"])
        || Attributes::of(program, class, true).has_any(&["default"])
        || Expr::annotations_of(program, decl).any(|mark| mark.name() == "serde_inline_default");
    if !has_default && must_be_given(program, &ty) {
        field.rules.push(Rule::Required);
    }
    if own.is_converted() {
        return field;
    }
    walk.descend(&mut field, &ty);
    let (written, is_list) = program[decl].ty.as_ref().map_or((None, false), held);
    let rules = if is_list { &mut field.each } else { &mut field.rules };
    rules.extend(written.map_or(Vec::new(), type_rules));
    rules.extend(held_type(&ty).and_then(|(held, _)| variants(program, held)).map(Rule::OneOf));
    field
}

/// A type that reads itself may take a missing value as `Option` does.
fn must_be_given(program: &Program, ty: &Type) -> bool {
    match ty {
        Type::Text | Type::Number | Type::Bool | Type::List(_) | Type::Map(_) | Type::Tuple(_) => {
            true
        }
        Type::Project(class, _) => {
            let attributes = Attributes::of(program, *class, true);
            attributes.is_derived() && !attributes.has_any(&["from", "try_from", "transparent"])
        }
        Type::External(path, args) => args.is_empty() || path.ends_with("DateTime"),
        _ => false,
    }
}

/// The name of the type inside any `Option` and `Vec`, and whether there is a `Vec`.
fn held(ty: &TypeRef) -> (Option<&str>, bool) {
    match (ty, ty.last_name().map(|name| name.as_str())) {
        (TypeRef::Named { args, .. }, Some("Option")) if let [inner] = &args[..] => held(inner),
        (TypeRef::Named { args, .. }, Some("Vec")) if let [inner] = &args[..] => {
            match held(inner) {
                (name, false) => (name, true),
                _ => (None, true),
            }
        }
        (_, name) => (name, false),
    }
}

fn type_rules(name: &str) -> Vec<Rule> {
    let bound = |side, amount: u16| Rule::bound(Measure::Value, side, amount.into());
    match name {
        "u8" => vec![bound(Side::AtLeast, 0), bound(Side::AtMost, u8::MAX.into())],
        "u16" => vec![bound(Side::AtLeast, 0), bound(Side::AtMost, u16::MAX)],
        "u32" | "u64" | "u128" | "usize" => vec![bound(Side::AtLeast, 0)],
        _ if name.starts_with("NonZeroU") => vec![bound(Side::AtLeast, 1)],
        "Uuid" => vec![Rule::Is(Format::Uuid)],
        "Url" => vec![Rule::Is(Format::Url)],
        _ => Vec::new(),
    }
}

/// The names that an enum is read from, if none of its variants holds anything or takes the rest.
fn variants(program: &Program, class: DeclRef) -> Option<Vec<Choice>> {
    if program[class].kind != DeclKind::Enum
        || !Attributes::of(program, class, true).is_plainly_derived()
    {
        return None;
    }
    let mut names = Vec::new();
    for variant in children(program, class).filter(|it| program[*it].kind == DeclKind::Variant) {
        let (own, declared) = (Attributes::of(program, variant, true), &program[variant]);
        if declared.ty.is_some()
            || !declared.children.is_empty()
            || own.has_any(&["other", "untagged"])
        {
            return None;
        }
        if !own.is_skipped() {
            names.push(input_name(program, class, variant));
            names.extend(own.aliases().map(str::to_owned));
        }
    }
    Some(names.into_iter().map(Choice::plain).collect())
}

pub fn input_name(program: &Program, class: DeclRef, member: DeclRef) -> String {
    wire_name(Attributes::of(program, class, true), Attributes::of(program, member, true))
}

/// The name of a field or variant after `rename` and `rename_all`.
pub fn wire_name(container: Attributes<'_>, member: Attributes<'_>) -> String {
    if let Some(name) = member.text("rename") {
        return name.into();
    }
    let name = member.program[member.decl].name.trim_start_matches("r#");
    // serde starts a word at each capital, so `HTTPS` is `h_t_t_p_s`.
    let letters = name.char_indices().flat_map(|(at, letter)| {
        (at > 0 && letter.is_uppercase()).then_some('_').into_iter().chain(letter.to_lowercase())
    });
    let snake: String = letters.collect();
    let pascal: String = snake.split('_').map(capitalize).collect();
    match container.text("rename_all").unwrap_or("") {
        "lowercase" => name.to_lowercase(),
        "UPPERCASE" => name.to_uppercase(),
        "snake_case" => snake,
        "SCREAMING_SNAKE_CASE" => snake.to_uppercase(),
        "kebab-case" => snake.replace('_', "-"),
        "SCREAMING-KEBAB-CASE" => snake.replace('_', "-").to_uppercase(),
        "PascalCase" => pascal,
        "camelCase" => pascal
            .chars()
            .take(1)
            .flat_map(char::to_lowercase)
            .chain(pascal.chars().skip(1))
            .collect(),
        _ => name.into(),
    }
}
