//! class-validator's decorators, and NestJS's mapped types and pipes.

use super::*;
use crate::declared::fields::{children, is_instance_field, measure_of};
use crate::declared::keywords::{self, stem};
use crate::declared::rule::{Choice, Measure};
use crate::ir::{NodeKind, Param, TypeRef};

const PACKAGES: [&str; 2] = ["class-validator", "@nestjs/class-validator"];
/// Classes visited for the properties of one.
const MAX_BASES: usize = 32;
/// They accept a value that is not there.
const LENIENT: [&str; 8] = [
    "allow",
    "empty",
    "notequals",
    "notin",
    "optional",
    "validate",
    "validatenested",
    "validatepromise",
];

struct Property {
    field: Field,
    /// `@IsOptional`, which a subclass inherits even where it declares the property again.
    is_optional: bool,
    /// `@ValidateIf`, inherited likewise.
    is_conditional: bool,
}

pub fn fields(walk: Walk<'_>, class: DeclRef) -> Vec<Field> {
    let properties = Reader { walk, bases: MAX_BASES }.class(class).into_iter();
    properties.filter(|it| !it.is_conditional).map(|it| it.field).collect()
}

struct Reader<'p> {
    walk: Walk<'p>,
    bases: usize,
}

impl<'p> Reader<'p> {
    fn class(&mut self, class: DeclRef) -> Vec<Property> {
        let program = self.walk.program;
        let Some(left) = self.bases.checked_sub(1) else { return Vec::new() };
        self.bases = left;
        let mut properties = match program[class].bases.first() {
            Some(TypeRef::Of(node)) => self.mapped_type(Expr::new(program, class.file, *node)),
            Some(base) => {
                program.resolve_type(class, base).class().map_or(Vec::new(), |it| self.class(it))
            }
            None => Vec::new(),
        };
        for decl in children(program, class).filter(|it| is_instance_field(&program[*it])) {
            let inherited = properties.iter().position(|it| it.field.name == program[decl].name);
            match (self.property(decl), inherited) {
                (Some(own), Some(at)) => properties[at].replace_by(own),
                (Some(own), None) => properties.push(own),
                (None, Some(at)) if program[decl].body.is_some() => {
                    properties[at].field.make_optional()
                }
                (None, _) => {}
            }
        }
        properties
    }

    fn mapped_type(&mut self, base: Expr<'p>) -> Vec<Property> {
        if base.call().is_none() {
            return base.decl().map_or(Vec::new(), |class| self.class(class));
        }
        if base.true_name() == "createZodDto" && base.outside().is_some() {
            let fields = base.arg(0).map_or(Vec::new(), schemas::fields).into_iter();
            return fields
                .map(|field| Property { field, is_optional: false, is_conditional: false })
                .collect();
        }
        if !base.is_from("@nestjs") {
            return Vec::new();
        }
        let mut properties: Vec<Property> =
            base.args().flat_map(|it| self.mapped_type(it)).collect();
        let is_in = |names: &[&str], it: &Property| names.contains(&it.field.name.as_str());
        match (base.true_name(), base.arg(1).and_then(Expr::texts)) {
            ("PartialType", _) => properties.iter_mut().for_each(Property::make_optional),
            ("PickType", Some(names)) => properties.retain(|it| is_in(&names, it)),
            ("OmitType", Some(names)) => properties.retain(|it| !is_in(&names, it)),
            ("IntersectionType", _) => {}
            _ => properties.clear(),
        }
        properties
    }

    fn property(&self, decl: DeclRef) -> Option<Property> {
        let program = self.walk.program;
        let all: Vec<Expr<'p>> = Expr::annotations_of(program, decl).flat_map(unwrapped).collect();
        let marks: Vec<Expr<'p>> =
            all.iter().copied().filter(|mark| mark.is_in(&PACKAGES)).collect();
        // What a decorator of the project adds is unknown, so the type decides.
        let may_be_optional = all.iter().any(|mark| mark.decl().is_some())
            && program[decl].ty.as_ref().is_some_and(admits_nothing);
        if marks.is_empty() && !may_be_optional {
            return None;
        }
        let has = |name: &str| {
            let is_asked = |mark: &Expr<'_>| self.walk.how.groups.is_empty() || self.applies(*mark);
            marks.iter().any(|mark| mark.true_name() == name && is_asked(mark))
        };
        let mut field = Field::declared(program, decl, Vec::new());
        for mark in marks.iter().copied().filter(|mark| self.applies(*mark)) {
            if mark.flag("each") == Some(true) { &mut field.each } else { &mut field.rules }
                .extend(rules(mark));
            let name = mark.true_name();
            if !LENIENT.contains(&stem(name).as_str())
                && name != "ValidateIf"
                && program[decl].body.is_none()
            {
                field.rules.push(Rule::Required);
            }
        }
        // Without `@Type` the nested value stays a plain object, which has no rules.
        let made = all.iter().find(|mark| mark.true_name() == "Type" && mark.outside().is_some());
        if let Some(class) =
            made.and_then(|mark| mark.arg(0)?.result()?.decl()).filter(|_| has("ValidateNested"))
        {
            field.inner = self.walk.inner_fields(class);
            field.is_list = measure_of(&program.type_of_decl(decl)) == Some(Measure::Items);
        }
        let mut property =
            Property { field, is_optional: false, is_conditional: has("ValidateIf") };
        if has("IsOptional") || may_be_optional {
            property.make_optional();
        }
        Some(property)
    }

    /// With no group asked for, an option decides whether a grouped decorator runs: it is left out.
    fn applies(&self, mark: Expr<'_>) -> bool {
        let asked = &self.walk.how.groups;
        let is_asked =
            |group: Expr<'_>| asked.iter().any(|it| it == group.word() || it == group.name());
        mark.flag("always") == Some(true)
            || mark
                .option("groups")
                .map_or(asked.is_empty(), |own| own.items().into_iter().any(is_asked))
    }
}

impl Property {
    fn make_optional(&mut self) {
        self.is_optional = true;
        self.field.make_optional();
    }

    fn replace_by(&mut self, own: Property) {
        let is_constrained = !own.field.rules.is_empty()
            || !own.field.each.is_empty()
            || !own.field.inner.is_empty();
        if is_constrained {
            self.field = own.field;
        }
        self.is_conditional |= own.is_conditional;
        if self.is_optional || own.is_optional {
            self.make_optional();
        }
    }
}

fn admits_nothing(ty: &TypeRef) -> bool {
    matches!(ty, TypeRef::Union(members) if members.iter().any(|it| matches!(it, TypeRef::Null)))
}

/// The decorators that a plain wrapper of the project applies.
fn unwrapped(mark: Expr<'_>) -> Vec<Expr<'_>> {
    let made = mark.made();
    match made.true_name() {
        _ if mark.arg(0).is_some() && made.at != mark.at => vec![mark],
        "applyDecorators" if made.args().all(|it| it.call().is_some()) => made.args().collect(),
        _ if made.is_in(&PACKAGES) => vec![made],
        _ => vec![mark],
    }
}

fn rules(mark: Expr<'_>) -> Vec<Rule> {
    let only = |make: fn(Vec<Choice>) -> Rule| {
        Vec::from_iter(mark.arg(0).and_then(Expr::choice).map(|it| make(vec![it])))
    };
    match mark.true_name() {
        "Equals" => only(Rule::OneOf),
        "NotEquals" => only(Rule::NoneOf),
        "IsEmpty" => vec![Rule::Absent],
        "Validate" => Vec::from_iter(mark.arg(0).map(|class| Rule::Passes(class.name().into()))),
        _ => keywords::validator(mark, Measure::Value),
    }
}

/// `@Param("id", ParseIntPipe)`, or `@Body(new Pipe(schema))`.
pub fn piped_parameter(program: &Program, function: DeclRef, param: &Param) -> Vec<Field> {
    let mut marks = param.annotations.iter().map(|node| Expr::new(program, function.file, *node));
    let Some(source) = marks.find(|mark| mark.is_from("@nestjs")) else { return Vec::new() };
    let Some(name) = source.arg(0).and_then(Expr::text) else {
        let given = source.args().filter_map(|pipe| pipe.value().arg(0));
        let given = given.filter(|it| !matches!(it.value().kind(), NodeKind::Object(_)));
        return given.flat_map(schemas::fields).collect();
    };
    let rule =
        |pipe: Expr<'_>| match pipe.true_name().strip_prefix("Parse")?.strip_suffix("Pipe")? {
            "Enum" => pipe.arg(0)?.choices().map(Rule::OneOf),
            format => keywords::format(format),
        };
    let rules = source.args().filter(|pipe| pipe.is_from("@nestjs")).filter_map(rule).collect();
    vec![Field::new(name, rules, function.file, param.line)]
}
