//! Go's structs, as `encoding/json` and the binders of forms see them.

use super::*;
use crate::declared::fields::children;
use crate::declared::input::go_tags;
use crate::declared::rule::Format;

/// The tags that say which part of a request a field is bound from.
const PLACES: [&str; 9] =
    ["json", "form", "query", "schema", "uri", "param", "params", "header", "cookie"];

struct Member<'p> {
    name: &'p str,
    tags: Vec<Expr<'p>>,
    shape: Shape,
    is_embedded: bool,
    is_pointer: bool,
    place: DeclRef,
}

impl<'p> Member<'p> {
    fn tag(&self, key: &str) -> Option<&'p str> {
        self.tags.iter().find(|tag| tag.name() == key)?.arg(0)?.text()
    }
}

pub fn class(reader: Reader<'_>, class: DeclRef) -> Shape {
    let program = reader.program;
    let has = |method: &str| !program.members_named(class, method).is_empty();
    let (as_json, as_text) = match reader.coding.is_input {
        true => (has("UnmarshalJSON"), has("UnmarshalText")),
        false => (has("MarshalJSON"), has("MarshalText")),
    };
    let is_struct = program[class].ty.is_none() && program[class].kind == DeclKind::Class;
    let is_tagged = || children(program, class).any(|it| !program[it].annotations.is_empty());
    // A struct with tags that converts itself mostly does so through those tags.
    match () {
        _ if as_json && !(is_struct && is_tagged()) => return Shape::default(),
        _ if as_text => return Kind::Text.into(),
        _ if program[class].kind != DeclKind::Class => return Shape::default(),
        _ if !is_struct => return reader.declared(class),
        _ => {}
    }
    let fields = children(program, class).filter(|it| program[*it].kind == DeclKind::Field);
    let member = |field: DeclRef| Member {
        name: &program[field].name,
        tags: Expr::annotations_of(program, field).collect(),
        shape: reader.declared(field),
        is_embedded: program[field].flags.is_embedded,
        is_pointer: go_tags::is_pointer(program, field),
        place: field,
    };
    let demanded = demands(reader, class);
    object(reader, fields.map(member).collect()).change_properties(|all| {
        for property in all {
            let is_it = |it: &&Field| (it.file, it.line) == (property.file, property.line);
            if let Some(field) = demanded.iter().find(is_it) {
                property.demand(field);
            }
        }
    })
}

pub fn anonymous(reader: Reader<'_>, scope: DeclRef, members: &[(Name, TypeRef)]) -> Shape {
    let tags = |ty: &TypeRef| match ty {
        TypeRef::Annotated(_, tags) => {
            tags.iter().map(|it| Expr::new(reader.program, scope.file, *it)).collect()
        }
        _ => Vec::new(),
    };
    let members = members.iter().map(|(name, ty)| Member {
        name,
        tags: tags(ty),
        shape: reader.written(scope, ty),
        is_embedded: ty.last_name() == Some(name) && !matches!(ty, TypeRef::Annotated(..)),
        // The neutral form does not say.
        is_pointer: true,
        place: scope,
    });
    object(reader, members.collect())
}

fn object(reader: Reader<'_>, members: Vec<Member<'_>>) -> Shape {
    let asked = reader.coding.tag.as_deref().unwrap_or("json");
    let is_used = |key: &str| members.iter().any(|it| it.tag(key).is_some());
    // A binder that goes by the content type reads a form where only that is tagged.
    let key = match asked {
        "json" if reader.coding.is_input && !is_used("json") && is_used("form") => "form",
        _ => asked,
    };
    let (mut promoted, mut own) = (Vec::new(), Vec::new());
    for member in &members {
        let is_named = member.tag(key).is_some_and(|tag| !tag.is_empty() && !tag.starts_with(','));
        if member.is_embedded && !is_named {
            promoted.extend(embedded(reader, member));
        } else {
            own.extend(property(reader, member, key));
        }
    }
    Shape::object(promoted.into_iter().chain(own))
}

fn embedded(reader: Reader<'_>, member: &Member<'_>) -> Vec<Property> {
    let is_row = member.name == "Model"
        && matches!(
            reader.program.type_of_decl(member.place),
            Type::External(path, _) if path.contains("gorm")
        );
    if is_row && reader.coding.tag.is_none() {
        let time = Shape::formatted(Format::DateTime);
        let columns = [
            ("ID", Kind::Integer.into()),
            ("CreatedAt", time.clone()),
            ("UpdatedAt", time.clone()),
            ("DeletedAt", time.nullable()),
        ];
        let (file, line) = (member.place.file, reader.program[member.place].line);
        return columns.map(|(name, shape)| Property::new(name, shape, file, line)).into();
    }
    let inner = reader.opened(member.shape.clone());
    let is_sure = reader.coding.is_input || !member.is_pointer;
    let each = inner.properties().iter().cloned();
    each.map(|it| Property { is_required: it.is_required && is_sure, ..it }).collect()
}

fn property(reader: Reader<'_>, member: &Member<'_>, key: &str) -> Option<Property> {
    let is_input = reader.coding.is_input;
    let tag = match member.tag(key) {
        _ if !member.name.starts_with(char::is_uppercase) => return None,
        Some("-") => return None,
        Some(tag) => tag,
        None if is_input && PLACES.iter().any(|it| member.tag(it).is_some()) => return None,
        None if !matches!(key, "json" | "form" | "schema") => return None,
        None => "",
    };
    let (name, options) = tag.split_once(',').unwrap_or((tag, ""));
    let has = |option: &str| options.split(',').any(|it| it == option);
    let may_be_nil = member.is_pointer || matches!(member.shape.kind, Kind::List(_) | Kind::Map(_));
    let is_omitted = has("omitempty") || has("omitzero");
    let mut shape = if has("string") { Kind::Text.into() } else { member.shape.clone() };
    if key == "json" && may_be_nil && (is_input || !is_omitted) {
        shape = shape.nullable();
    }
    let line = member.tags.first().map_or(reader.program[member.place].line, |it| it.line());
    let mut property = Property::new(member.name, shape, member.place.file, line);
    if !name.is_empty() {
        property.name = name.into();
    }
    let checks = ["binding", "validate"].into_iter().filter_map(|it| member.tag(it));
    let is_demanded = checks
        .flat_map(|it| it.split(',').take_while(|it| *it != "dive"))
        .any(|it| it == "required");
    property.is_required = if is_input { is_demanded } else { !is_omitted };
    let default =
        options.split(',').find_map(|it| it.strip_prefix("default=")).filter(|_| is_input);
    property.default = default.map(|text| parameters::parsed(text, &property.shape));
    Some(property)
}
