//! Pydantic and SQLModel fields, and the parameters of FastAPI and its kin.

use super::*;
use crate::declared::choices::enum_choices;
use crate::declared::fields::{all_fields, child, children, imports, lineage, measure_of};
use crate::declared::keywords;
use crate::declared::rule::{Choice, Measure};
use crate::ir::{DeclKind, NodeKind, Param, TypeRef};
use crate::link::Meaning;

const FRAMEWORKS: [&str; 3] = ["fastapi", "ninja", "litestar"];
const PACKAGES: [&str; 5] = ["pydantic", "sqlmodel", "fastapi", "ninja", "litestar"];
const MARKERS: [&str; 10] = [
    "Field",
    "Query",
    "Path",
    "Body",
    "Header",
    "Cookie",
    "Form",
    "File",
    "Parameter",
    "StringConstraints",
];
/// Any other keyword only goes into the documentation.
const LIMITS: [&str; 10] = [
    "gt",
    "ge",
    "lt",
    "le",
    "min_length",
    "max_length",
    "min_items",
    "max_items",
    "pattern",
    "regex",
];
const MOST_ALIASES: usize = 4;

pub fn fields(walk: Walk<'_>, class: DeclRef) -> Vec<Field> {
    let program = walk.program;
    // SQLModel does not validate a table as it builds one.
    if Expr::annotations_of(program, class)
        .any(|it| it.name() == "table" && it.arg(0).and_then(Expr::truth) == Some(true))
    {
        return Vec::new();
    }
    let mut fields = declared_fields(walk, class);
    for method in hooks::methods(program, class) {
        loosen(program, method, &mut fields);
    }
    for (field, decl) in fields.iter_mut().zip(data_fields(program, class)) {
        let marker = Expr::body_of(program, decl).filter(|it| is_marker(*it));
        if let Some(alias) =
            marker.and_then(|it| it.option("validation_alias").or(it.option("alias"))?.text())
        {
            field.name = alias.into();
        }
    }
    if let Some(extra) = setting(program, class, "extra").filter(|it| it.word() == "forbid") {
        fields.push(Field::at("", vec![Rule::Closed], extra));
    }
    fields
}

pub fn data_fields(program: &Program, class: DeclRef) -> Vec<DeclRef> {
    let is_data = |decl: &DeclRef| {
        let name = program[*decl].name.as_str();
        program[*decl].ty.is_some()
            && !name.starts_with('_')
            && name != "model_config"
            && !(name == "root"
                && outside_bases(program, class).any(|base| base.ends_with("RootModel")))
            && Expr::body_of(program, *decl).is_none_or(|value| value.name() != "Relationship")
    };
    all_fields(program, class).into_iter().filter(is_data).collect()
}

/// By their names in the code, and as if no validator came first.
pub fn declared_fields(walk: Walk<'_>, class: DeclRef) -> Vec<Field> {
    let program = walk.program;
    let is_first_version = is_first_version(program, class);
    let field = |decl: DeclRef| {
        let ty = program.type_of_decl(decl);
        let mut reading = Reading::new(program, Field::declared(program, decl, Vec::new()), &ty);
        reading.read(decl, program[decl].ty.as_ref(), Expr::body_of(program, decl));
        let is_none_by_default = is_first_version && reading.is_nullable && !reading.is_demanded;
        let mut field = reading.field;
        field.rules.extend((!reading.has_default && !is_none_by_default).then_some(Rule::Required));
        if !reading.is_converted {
            walk.descend(&mut field, &ty);
        }
        field
    };
    data_fields(program, class).into_iter().map(field).collect()
}

/// That a parameter is required is part of the signature, and is not repeated.
pub fn parameter(program: &Program, function: DeclRef, param: &Param) -> Option<Field> {
    // Elsewhere an annotation is only a hint.
    FRAMEWORKS.iter().find(|framework| imports(program, function.file, framework))?;
    let local = &program[function.file].facts[param.local];
    let field = Field::new(&local.name, Vec::new(), function.file, param.line);
    let mut reading =
        Reading::new(program, field, program.type_of_local(function.file, param.local));
    reading.read(
        function,
        local.ty.as_ref(),
        param.default.map(|it| Expr::new(program, function.file, it)),
    );
    (!reading.is_injected).then_some(reading.field)
}

/// By the import, else the manifest, else by names that only one version has.
fn is_first_version(program: &Program, class: DeclRef) -> bool {
    if outside_bases(program, class).any(|base| is_within(base, "pydantic.v1")) {
        return true;
    }
    let members = || lineage(program, class).flat_map(|owner| children(program, owner));
    let has_any = |names: &[&str]| {
        let is_named = |it: DeclRef| {
            names.contains(&program[it].name.as_str())
                || Expr::annotations_of(program, it).any(|mark| names.contains(&mark.name()))
        };
        members().any(is_named)
    };
    if has_any(&["model_config", "field_validator", "model_validator", "computed_field"]) {
        return false;
    }
    match (program.version_of(class.file, "pydantic"), program.version_of(class.file, "fastapi")) {
        (Some((major, _)), _) => major < 2,
        (None, Some(fastapi)) if fastapi < (0, 100) => true,
        _ => {
            has_any(&["validator", "root_validator"])
                || setting(program, class, "orm_mode").is_some()
        }
    }
}

/// From `model_config`, a class keyword or the inner `Config`, the nearest first.
pub fn setting<'p>(program: &'p Program, class: DeclRef, name: &str) -> Option<Expr<'p>> {
    lineage(program, class).find_map(|owner| {
        let configured =
            || Expr::body_of(program, child(program, owner, "model_config")?)?.value().option(name);
        let inner =
            || Expr::body_of(program, child(program, child(program, owner, "Config")?, name)?);
        let keyword = Expr::annotations_of(program, owner).find(|it| it.name() == name);
        keyword.and_then(|it| it.arg(0)).or_else(configured).or_else(inner)
    })
}

/// A validator that runs first may put right what the declarations would turn down.
fn loosen(program: &Program, method: DeclRef, fields: &mut [Field]) {
    let Some((mark, is_of_fields)) = hooks::decorator(program, method) else { return };
    let mode = mark.option("mode").and_then(Expr::text).unwrap_or("after");
    if mode == "after" && mark.flag("pre") != Some(true) {
        return;
    }
    let scope = if is_of_fields { Some(mark) } else { Expr::body_of(program, method) };
    let named: Vec<&str> =
        scope.into_iter().flat_map(Expr::descendants).filter_map(Expr::text).collect();
    let is_named = |field: &&mut Field| {
        named.contains(&field.name.as_str()) || (is_of_fields && named.contains(&"*"))
    };
    for field in fields.iter_mut().filter(is_named) {
        let is_required = is_of_fields && field.is_required();
        field.forget();
        field.rules.extend(is_required.then_some(Rule::Required));
    }
}

fn is_marker(value: Expr<'_>) -> bool {
    value.is_in(&PACKAGES) && MARKERS.contains(&value.true_name())
}

/// What a type and a default say together.
struct Reading<'p> {
    program: &'p Program,
    measure: Measure,
    field: Field,
    has_default: bool,
    /// Its default is written as `...`.
    is_demanded: bool,
    is_nullable: bool,
    is_injected: bool,
    /// A function sees the value before the type does.
    is_converted: bool,
}

impl<'p> Reading<'p> {
    fn new(program: &'p Program, field: Field, ty: &Type) -> Self {
        Reading {
            program,
            measure: measure_of(ty).filter(|it| *it == Measure::Items).unwrap_or(Measure::Value),
            field,
            has_default: false,
            is_demanded: false,
            is_nullable: false,
            is_injected: false,
            is_converted: false,
        }
    }

    fn read(&mut self, scope: DeclRef, ty: Option<&TypeRef>, default: Option<Expr<'p>>) {
        ty.into_iter().for_each(|ty| self.ty(scope, ty, MOST_ALIASES));
        match default.map(Expr::made) {
            Some(marker) if is_marker(marker) => self.marker(marker),
            Some(value) => {
                self.default(value);
                self.is_injected |= matches!(value.name(), "Depends" | "Security");
            }
            None => {}
        }
        if self.is_converted {
            (self.field.rules, self.field.each) = (Vec::new(), Vec::new());
        }
    }

    fn default(&mut self, value: Expr<'p>) {
        let is_ellipsis = matches!(value.kind(), NodeKind::Other(_)) && value.source() == "...";
        if is_ellipsis { self.is_demanded = true } else { self.has_default = true }
    }

    fn marker(&mut self, marker: Expr<'p>) {
        let default =
            marker.arg(0).or(marker.option("default")).or(marker.option("default_factory"));
        default.into_iter().for_each(|value| self.default(value));
        self.field.rules.extend(keywords::among(marker, &LIMITS, self.measure));
    }

    fn ty(&mut self, scope: DeclRef, ty: &TypeRef, aliases: usize) {
        match ty {
            TypeRef::Annotated(inner, marks) => {
                self.ty(scope, inner, aliases);
                marks.iter().for_each(|node| {
                    self.metadata(Expr::new(self.program, scope.file, *node).value())
                });
            }
            TypeRef::Of(node) => self.constrained(Expr::new(self.program, scope.file, *node)),
            TypeRef::Literal(value) => {
                self.field.rules.push(Rule::OneOf(vec![Choice::plain(value.as_str())]))
            }
            TypeRef::Union(members) => self.union(scope, members, aliases),
            TypeRef::Named { path, args } => match (path.last().map_or("", |name| name), &args[..])
            {
                ("Optional", [inner]) => {
                    self.is_nullable = true;
                    self.ty(scope, inner, aliases);
                }
                ("Union", members) => self.union(scope, members, aliases),
                ("list" | "List" | "set" | "Set" | "Sequence", [item]) => {
                    let blank = Field::new("", Vec::new(), self.field.file, self.field.line);
                    let mut reading = Reading::new(self.program, blank, &Type::Unknown);
                    reading.ty(scope, item, aliases);
                    self.field.each =
                        if reading.is_converted { Vec::new() } else { reading.field.rules };
                }
                _ => self.named(scope, path, aliases),
            },
            TypeRef::Unknown | TypeRef::Null => self.is_nullable = true,
            _ => {}
        }
    }

    fn named(&mut self, scope: DeclRef, path: &[Name], aliases: usize) {
        let Some((first, rest)) = path.split_first() else { return };
        let first = self.program.lookup(scope, first);
        match rest.iter().fold(first, |of, name| self.program.member(&of, name)) {
            Meaning::Decl(decl) => self.declared(decl, aliases),
            Meaning::External(path) => match path.rsplit('.').next().unwrap_or(&path) {
                "Any" => self.is_nullable = true,
                name if is_within(&path, "uuid") => {
                    self.field.rules.extend(keywords::text_format(name))
                }
                _ if !is_within(&path, "pydantic") => {}
                name if name.contains("Positive") || name.contains("Negative") => {
                    self.field.rules.extend(keywords::bare(name))
                }
                name => self.field.rules.extend(keywords::text_format(name)),
            },
            _ => {}
        }
    }

    fn union(&mut self, scope: DeclRef, members: &[TypeRef], aliases: usize) {
        let present: Vec<&TypeRef> =
            members.iter().filter(|ty| !matches!(ty, TypeRef::Null)).collect();
        self.is_nullable |= present.len() < members.len();
        let literal = |ty: &&TypeRef| match ty {
            TypeRef::Literal(value) => Some(Choice::plain(value.as_str())),
            TypeRef::Of(node) => Expr::new(self.program, scope.file, *node).choice(),
            _ => None,
        };
        match present[..] {
            [only] => self.ty(scope, only, aliases),
            _ => self
                .field
                .rules
                .extend(present.iter().map(literal).collect::<Option<_>>().map(Rule::OneOf)),
        }
    }

    fn declared(&mut self, decl: DeclRef, aliases: usize) {
        let declared = &self.program[decl];
        match (declared.kind, &declared.ty, Expr::body_of(self.program, decl)) {
            (DeclKind::Alias, Some(ty), _) if aliases > 0 => self.ty(decl, ty, aliases - 1),
            (DeclKind::Variable, _, Some(value)) if value.call().is_some() => {
                self.constrained(value)
            }
            // An alias such as `Id = int | None`.
            (DeclKind::Variable, ..) => self.is_nullable = true,
            _ => self.field.rules.extend(enum_values(self.program, decl).map(Rule::OneOf)),
        }
    }

    /// `constr(min_length=1)` and its kin.
    fn constrained(&mut self, call: Expr<'p>) {
        if call.is_in(&PACKAGES) && call.true_name().starts_with("con") {
            let is_list = matches!(call.true_name(), "conlist" | "conset" | "confrozenset");
            self.field.rules.extend(keywords::among(
                call,
                &LIMITS,
                if is_list { Measure::Items } else { Measure::Value },
            ));
        }
    }

    fn metadata(&mut self, mark: Expr<'p>) {
        match mark.true_name() {
            "Depends" | "Security" => self.is_injected = true,
            "BeforeValidator" | "PlainValidator" | "WrapValidator" | "SkipValidation" => {
                self.is_converted = true
            }
            "AfterValidator" => {
                let function = mark.arg(0).and_then(Expr::decl);
                self.field
                    .functions
                    .extend(function.filter(|it| self.program[*it].kind.is_callable()));
            }
            _ if is_marker(mark) => self.marker(mark),
            _ if mark.is_from("annotated_types") => {
                self.field.rules.extend(keywords::validator(mark, self.measure))
            }
            _ => {}
        }
    }
}

/// The values that are sent for the members of an enum, unless it makes up members or values.
pub fn enum_values(program: &Program, class: DeclRef) -> Option<Vec<Choice>> {
    let choices =
        enum_choices(program, class).filter(|_| child(program, class, "_missing_").is_none())?;
    let mut values = children(program, class).filter(|it| program[*it].kind == DeclKind::Field);
    if !values.any(|it| Expr::body_of(program, it).is_some_and(|value| value.name() == "auto")) {
        return Some(choices);
    }
    let is_by_name = outside_bases(program, class).any(|base| base.ends_with("StrEnum"));
    is_by_name.then(|| choices.iter().map(|it| Choice::plain(it.value.to_lowercase())).collect())
}
