//! Java's classes, as Jackson and its kin see them, and as Spring binds forms to them.

use super::*;
use crate::declared::choices::enum_choices;
use crate::declared::fields::{children, lineage};
use crate::declared::rule::{Choice, Rule};
use crate::ir::Decl;

/// The annotations that give a property its name.
const NAMING: [&str; 6] =
    ["JsonProperty", "JsonGetter", "JsonSetter", "SerializedName", "JsonbProperty", "JSONField"];
const HIDING: [&str; 4] = ["JsonIgnore", "JsonBackReference", "JsonbTransient", "JsonAnyGetter"];

/// The field, getter, setter and creator's parameter that make one property.
struct Member<'p> {
    name: Name,
    /// The first of them that has its type.
    typed: DeclRef,
    shape: Shape,
    is_primitive: bool,
    initial: Option<Expr<'p>>,
    marks: Vec<Expr<'p>>,
    is_read: bool,
    is_written: bool,
}

impl<'p> Member<'p> {
    fn mark(&self, name: &str) -> Option<Expr<'p>> {
        self.marks.iter().copied().find(|it| it.name() == name)
    }

    fn given_name(&self) -> Option<&'p str> {
        let named = self.marks.iter().filter(|it| NAMING.contains(&it.name()));
        let mut names =
            named.filter_map(|it| it.arg(0).or(it.option("value")).or(it.option("name"))?.text());
        names.find(|name| !name.is_empty())
    }
}

pub fn class(reader: Reader<'_>, class: DeclRef) -> Shape {
    let (program, is_input) = (reader.program, reader.coding.is_input);
    let marks: Vec<Expr<'_>> =
        lineage(program, class).flat_map(|it| Expr::annotations_of(program, it)).collect();
    let mark = |name: &str| marks.iter().find(|it| it.name() == name);
    let is_json = reader.coding.tag.is_none();
    let converter = mark(if is_input { "JsonDeserialize" } else { "JsonSerialize" });
    if is_json && converter.is_some_and(|it| it.option("using").is_some()) {
        return Shape::default();
    }
    let mut all = lineage(program, class).flat_map(|it| children(program, it));
    let stands_for_it =
        |it: &DeclRef| Expr::annotations_of(program, *it).any(|it| it.name() == "JsonValue");
    if let Some(value) = all.find(stands_for_it).filter(|_| is_json) {
        return reader.declared(value);
    }
    if program[class].kind == DeclKind::Enum {
        return variants(program, class);
    }
    if let Some(collection) =
        program.ancestors(class).iter().find(|it| matches!(it, Type::List(_) | Type::Map(_)))
    {
        return reader.inferred(Language::Java, collection);
    }
    let ignored = mark("JsonIgnoreProperties").filter(|_| is_json).and_then(|it| {
        let is_allowed =
            it.flag(if is_input { "allowSetters" } else { "allowGetters" }) == Some(true);
        it.arg(0).or(it.option("value")).filter(|_| !is_allowed)?.texts()
    });
    let own_naming = mark("JsonNaming").and_then(|it| it.arg(0).or(it.option("value"))?.receiver());
    let naming = own_naming.map(Expr::name).or(reader.wire.settings.naming(program, class.file));
    let demanded = demands(reader, class);
    let mut properties = Vec::new();
    for member in members(reader, class).into_iter().filter(|it| is_sent(reader.coding, it)) {
        if is_json && member.mark("JsonUnwrapped").is_some() {
            properties.extend(reader.opened(member.shape).properties().iter().cloned());
            continue;
        }
        let mut property = property(reader, &member, &demanded);
        match (member.given_name(), naming) {
            (Some(name), _) if is_json => property.name = name.into(),
            (_, Some(strategy)) if is_json => property.name = respelled(&member.name, strategy),
            _ => {}
        }
        let is_ignored = ignored.iter().flatten().any(|it| *it == property.name);
        properties.extend((!is_ignored).then_some(property));
    }
    Shape::object(properties)
}

fn variants(program: &Program, class: DeclRef) -> Shape {
    let renamed = |variant: DeclRef| {
        let mut named =
            Expr::annotations_of(program, variant).filter(|it| NAMING.contains(&it.name()));
        named.find_map(|it| it.arg(0)?.text())
    };
    let own = |choice: Choice| {
        let variant = program.members_named(class, &choice.value).first();
        variant.and_then(|it| renamed(*it)).map_or(choice, Choice::plain)
    };
    let choices = enum_choices(program, class).unwrap_or_default();
    Shape::one_of(choices.into_iter().map(own).collect(), false)
}

fn is_sent(coding: &Coding, member: &Member<'_>) -> bool {
    if coding.tag.is_some() {
        return member.is_written;
    }
    let is_on = |mark: Expr<'_>| mark.arg(0).and_then(Expr::truth) != Some(false);
    let is_hidden = HIDING.iter().any(|name| member.mark(name).is_some_and(is_on));
    let access = member.mark("JsonProperty").and_then(|it| it.option("access")).map(Expr::name);
    match (coding.is_input, access) {
        _ if is_hidden => false,
        (true, Some("READ_ONLY")) | (false, Some("WRITE_ONLY")) => false,
        (true, _) => member.is_written,
        (false, _) => member.is_read,
    }
}

fn property(reader: Reader<'_>, member: &Member<'_>, demanded: &[Field]) -> Property {
    let (program, is_input) = (reader.program, reader.coding.is_input);
    let converter = member.mark(if is_input { "JsonDeserialize" } else { "JsonSerialize" });
    let is_converted = converter.is_some_and(|it| it.option("using").is_some())
        || member.mark("JsonFormat").is_some()
        || member.mark("JsonRawValue").is_some();
    let shape = if is_converted { Shape::default() } else { member.shape.clone() };
    let (file, line) = (member.typed.file, program[member.typed].line);
    let mut property = Property::new(&member.name, shape, file, line);
    let is_it =
        |it: &&Field| it.name == member.name || Some(it.name.as_str()) == member.given_name();
    if let Some(field) = demanded.iter().find(is_it) {
        property.demand(field);
    }
    if member.mark("Valid").is_none() && !is_valid_inside(program, member.typed) {
        unchecked(&mut property.shape);
    }
    let is_demanded = property.is_required || property.shape.rules.contains(&Rule::NotNull);
    if !member.is_primitive && !is_demanded && reader.coding.tag.is_none() {
        property.shape = property.shape.nullable();
    }
    property.is_required |= !is_input && member.is_primitive;
    property.default = member.initial.filter(|_| is_input).and_then(literal);
    property
}

/// Whether its type is like `List<@Valid Line>`.
fn is_valid_inside(program: &Program, decl: DeclRef) -> bool {
    let Some(TypeRef::Named { args, .. }) = &program[decl].ty else { return false };
    let facts = &program[decl.file].facts;
    args.iter().any(|arg| {
        matches!(
            arg,
            TypeRef::Annotated(_, marks) if facts.annotation(marks, "Valid").is_some()
        )
    })
}

/// Bean Validation enters an object only where it is told to.
fn unchecked(shape: &mut Shape) {
    match &mut shape.kind {
        Kind::Named(named) => std::sync::Arc::make_mut(named).coding.checked = None,
        Kind::List(inner) | Kind::Map(inner) => unchecked(std::sync::Arc::make_mut(inner)),
        _ => {}
    }
}

/// Whether a keyword stands before the name of a declaration. The neutral form keeps few of them.
fn is_declared(program: &Program, decl: DeclRef, keyword: &str) -> bool {
    let Decl { span, name_offset, .. } = &program[decl];
    let before = program[decl.file].source.text.get(span.start as usize..*name_offset as usize);
    before.is_some_and(|text| text.split_whitespace().any(|word| word == keyword))
}

/// The `name` of `getName`, `isName` or `setName`. All of its leading capitals are lowered.
fn accessed(method: &str, prefix: &str) -> Option<Name> {
    let rest = method.strip_prefix(prefix).filter(|it| it.starts_with(char::is_uppercase))?;
    let capitals = rest.find(|c: char| !c.is_uppercase()).unwrap_or(rest.len());
    Some((rest[..capitals].to_lowercase() + &rest[capitals..]).into())
}

fn members<'r>(reader: Reader<'r>, class: DeclRef) -> Vec<Member<'r>> {
    let program = reader.program;
    let mut all: Vec<Member<'r>> = Vec::new();
    for owner in lineage(program, class).rev() {
        for member in children(program, owner).filter_map(|it| member(reader, class, owner, it)) {
            join(&mut all, member);
        }
    }
    let creators = children(program, class).filter(|it| {
        program[*it].kind == DeclKind::Constructor
            || Expr::annotations_of(program, *it).any(|mark| mark.name() == "JsonCreator")
    });
    for creator in creators.filter(|_| reader.coding.is_input) {
        for member in created(reader, creator) {
            join(&mut all, member);
        }
    }
    // With no accessor at all, it can only be meant for a library that reads fields.
    if !all.iter().any(|it| it.is_read || it.is_written) {
        all.iter_mut().for_each(|it| (it.is_read, it.is_written) = (true, true));
    }
    // A private field that has a getter is also set.
    for member in all.iter_mut().filter(|it| program[it.typed].kind == DeclKind::Field) {
        member.is_written |= member.is_read && reader.coding.tag.is_none();
    }
    all
}

fn join<'p>(all: &mut Vec<Member<'p>>, new: Member<'p>) {
    let is_same = |old: &&mut Member<'p>| {
        old.name.eq_ignore_ascii_case(&new.name)
            || new.given_name().is_some_and(|name| old.given_name().unwrap_or(&old.name) == name)
    };
    let Some(old) = all.iter_mut().find(is_same) else { return all.push(new) };
    old.is_read |= new.is_read;
    old.is_written |= new.is_written;
    old.marks.splice(0..0, new.marks);
}

fn is_primitive(ty: Option<&TypeRef>) -> bool {
    let name = ty.and_then(TypeRef::last_name);
    name.is_some_and(|name| name.starts_with(char::is_lowercase))
}

fn member<'r>(
    reader: Reader<'r>,
    class: DeclRef,
    owner: DeclRef,
    decl: DeclRef,
) -> Option<Member<'r>> {
    let (program, declared) = (reader.program, &reader.program[decl]);
    if declared.flags.is_static || !matches!(declared.kind, DeclKind::Field | DeclKind::Method) {
        return None;
    }
    let marks: Vec<Expr<'r>> = Expr::annotations_of(program, decl).collect();
    let is_named = marks.iter().any(|it| NAMING.contains(&it.name()));
    let is_public =
        is_declared(program, decl, "public") || program[owner].kind == DeclKind::Interface;
    let has = |names: &[&str]| {
        let mut all = marks.iter().copied().chain(Expr::annotations_of(program, owner));
        all.any(|it| names.contains(&it.name()))
    };
    let returns = declared.ty.as_ref().and_then(TypeRef::last_name).map_or("", Name::as_str);
    let is_flag = returns.eq_ignore_ascii_case("boolean");
    let (name, is_read, is_written) = match (declared.kind, declared.params.len()) {
        (DeclKind::Field, _) if is_declared(program, decl, "transient") => return None,
        (DeclKind::Field, _) => {
            let is_open = is_public
                || is_named
                || has(&["JsonAutoDetect", "XmlAccessorType"])
                || is_declared(program, owner, "record");
            let has_getter = has(&["Data", "Getter", "Value"]);
            // Lombok's getter for `boolean isOpen` is `isOpen()`.
            let stripped =
                accessed(&declared.name, "is").filter(|_| has_getter && returns == "boolean");
            let name = stripped.unwrap_or_else(|| declared.name.clone());
            (name, is_open || has_getter, is_open || has(&["Data", "Setter", "Value", "Builder"]))
        }
        _ if !(is_public || is_named) => return None,
        (_, 0) if !matches!(returns, "void") => {
            let name = accessed(&declared.name, "get")
                .or(accessed(&declared.name, "is").filter(|_| is_flag));
            // An immutable value that is only described by its getters is built from them.
            let is_abstract = declared.body.is_none();
            (name.or(is_named.then(|| declared.name.clone()))?, true, is_abstract)
        }
        (_, 1) => (accessed(&declared.name, "set")?, false, true),
        _ => return None,
    };
    let taken =
        declared.params.first().and_then(|it| program[decl.file].facts[it.local].ty.as_ref());
    let shape = taken.map_or_else(|| reader.member(class, decl), |ty| reader.written(decl, ty));
    let initial = Expr::body_of(program, decl).filter(|_| declared.kind == DeclKind::Field);
    let is_primitive = is_primitive(taken.or(declared.ty.as_ref()));
    Some(Member { name, typed: decl, shape, is_primitive, initial, marks, is_read, is_written })
}

fn created<'r>(reader: Reader<'r>, creator: DeclRef) -> Vec<Member<'r>> {
    let program = reader.program;
    let members = program[creator].params.iter().filter_map(|param| {
        let local = &program[creator.file].facts[param.local];
        let marks = param.annotations.iter().map(|it| Expr::new(program, creator.file, *it));
        let member = Member {
            name: local.name.clone(),
            typed: creator,
            shape: reader.written(creator, local.ty.as_ref()?),
            is_primitive: is_primitive(local.ty.as_ref()),
            initial: None,
            marks: marks.collect(),
            is_read: false,
            is_written: true,
        };
        member.given_name().is_some().then_some(member)
    });
    members.collect()
}
