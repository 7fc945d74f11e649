//! Bean Validation: constraints on fields, record components, getters, classes and parameters.

use super::*;
use crate::declared::fields::{all_fields, children, imports, lineage, measure_of};
use crate::declared::keywords;
use crate::declared::rule::{Measure, Side};
use crate::ir::{DeclKind, NodeId, NodeKind, Param, TypeRef};
use crate::link::FileId;

const DEFAULT_GROUP: &str = "Default";
const PRIMITIVES: [&str; 8] =
    ["boolean", "byte", "char", "short", "int", "long", "float", "double"];
/// Constraints composed of constraints, and groups that extend groups.
const MAX_LEVELS: usize = 4;

pub fn fields(walk: Walk<'_>, class: DeclRef) -> Vec<Field> {
    let program = walk.program;
    let reader = Reader { walk, groups: groups(program, &walk.how.groups) };
    let members = lineage(program, class).flat_map(|owner| children(program, owner));
    let mut getters: Vec<(String, DeclRef)> =
        members.filter_map(|method| Some((property_of(program, method)?, method))).collect();
    let mut fields = Vec::new();
    for field in all_fields(program, class) {
        let own =
            getters.extract_if(.., |(name, _)| name.eq_ignore_ascii_case(&program[field].name));
        let holders: Vec<DeclRef> = [field].into_iter().chain(own.map(|(_, it)| it)).collect();
        fields.push(reader.property(&holders));
    }
    for (_, getter) in getters {
        // A getter with no field works something out from the others.
        if !reader.rules(&annotations(program, &[getter]), Measure::Value, 0).is_empty() {
            let rules = vec![Rule::Passes(program[getter].name.to_string())];
            fields.push(Field::new("", rules, getter.file, program[getter].line));
        }
    }
    for owner in lineage(program, class) {
        let rules = reader.rules(&annotations(program, &[owner]), Measure::Value, 0);
        fields.push(Field::new("", rules, owner.file, program[owner].line));
    }
    fields
}

pub fn parameter(walk: Walk<'_>, function: DeclRef, param: &Param) -> Field {
    let (program, file) = (walk.program, function.file);
    let local = &program[file].facts[param.local];
    let marks: Vec<Expr<'_>> =
        param.annotations.iter().map(|it| Expr::new(program, file, *it)).collect();
    let reader = Reader { walk, groups: vec![DEFAULT_GROUP.into()] };
    let is_source = |mark: &&Expr<'_>| {
        mark.name().ends_with("Param") || matches!(mark.name(), "PathVariable" | "RequestHeader")
    };
    let name =
        marks.iter().filter(is_source).find_map(|mark| mark.arg(0).or(mark.option("name"))?.text());
    let mut field = Field::new(name.unwrap_or(&local.name), Vec::new(), file, param.line);
    reader.constrain(
        &mut field,
        &marks,
        local.ty.as_ref(),
        program.type_of_local(file, param.local),
    );
    let is_always_there = |mark: &Expr<'_>| {
        matches!(mark.name(), "PathVariable" | "PathParam" | "DefaultValue")
            || mark.option("defaultValue").is_some()
    };
    if marks.iter().any(is_always_there) {
        field.make_optional();
    }
    field
}

/// The standard constraints of the default group, on a field of an entity.
pub fn entity_rules<'p>(annotations: impl Iterator<Item = Expr<'p>>, ty: &Type) -> Vec<Rule> {
    let measure = measure_of(ty).unwrap_or(Measure::Characters);
    let standard = annotations.filter(|mark| is_standard(*mark) && mark.option("groups").is_none());
    standard.flat_map(|mark| standard_rules(mark, measure)).collect()
}

struct Reader<'p> {
    walk: Walk<'p>,
    /// Those that are asked for, with those that they include.
    groups: Vec<Name>,
}

impl<'p> Reader<'p> {
    /// `holders` are a field and its getters.
    fn property(&self, holders: &[DeclRef]) -> Field {
        let (program, decl) = (self.walk.program, holders[0]);
        let (marks, ty) = (annotations(program, holders), program.type_of_decl(decl));
        let mut field = Field::declared(program, decl, Vec::new());
        let renamed = marks.iter().find(|mark| mark.name() == "JsonProperty");
        if let Some(name) = renamed.and_then(|mark| mark.arg(0)?.text()).filter(|it| !it.is_empty())
        {
            field.name = name.into();
        }
        self.constrain(&mut field, &marks, program[decl].ty.as_ref(), &ty);
        let initial =
            Expr::body_of(program, decl).filter(|it| !matches!(it.kind(), NodeKind::Null));
        if initial.is_some() && field.is_required() {
            field.make_optional();
            field.rules.push(Rule::NotNull);
        }
        let written = holders
            .iter()
            .flat_map(|it| item_annotations(program, it.file, program[*it].ty.as_ref()));
        if marks.iter().copied().chain(written).any(|mark| mark.name() == "Valid") {
            self.walk.descend(&mut field, &ty);
        }
        field
    }

    fn constrain(
        &self,
        field: &mut Field,
        marks: &[Expr<'p>],
        written: Option<&TypeRef>,
        ty: &Type,
    ) {
        field.rules = self.rules(marks, measure_of(ty).unwrap_or(Measure::Characters), 0);
        if written
            .and_then(TypeRef::last_name)
            .is_some_and(|name| PRIMITIVES.contains(&name.as_str()))
        {
            field.make_optional();
        }
        if let Type::List(item) = ty {
            let marks = item_annotations(self.walk.program, field.file, written);
            field.each = self.rules(&marks, measure_of(item).unwrap_or(Measure::Characters), 0);
            field.each.retain(|rule| *rule != Rule::Required);
        }
    }

    /// The parts of a composed constraint, below level 0, take its groups.
    fn rules(&self, marks: &[Expr<'p>], measure: Measure, level: usize) -> Vec<Rule> {
        let repeated = |mark: &Expr<'p>| match (mark.name(), mark.arg(0)) {
            ("List", Some(several)) => several.items(),
            _ => vec![*mark],
        };
        let mut rules = Vec::new();
        for mark in marks.iter().flat_map(repeated).filter(|mark| level > 0 || self.applies(*mark))
        {
            match mark.decl() {
                Some(constraint) if level < MAX_LEVELS => {
                    rules.extend(self.custom(constraint, measure, level))
                }
                None if is_standard(mark) => rules.extend(standard_rules(mark, measure)),
                _ => {}
            }
        }
        rules
    }

    fn applies(&self, mark: Expr<'_>) -> bool {
        let mut own = mark.option("groups").map_or(Vec::new(), class_names);
        if own.is_empty() {
            own.push(DEFAULT_GROUP.into());
        }
        own.iter().any(|group| self.groups.contains(group))
    }

    /// An annotation of the project: its own validator, and the constraints that it is composed of.
    fn custom(&self, constraint: DeclRef, measure: Measure, level: usize) -> Vec<Rule> {
        let program = self.walk.program;
        let marks = annotations(program, &[constraint]);
        let Some(declaration) = marks.iter().find(|mark| mark.name() == "Constraint") else {
            return Vec::new();
        };
        let attributes: Vec<DeclRef> = children(program, constraint).collect();
        let is_altered = marks.iter().chain(&annotations(program, &attributes)).any(|mark| {
            matches!(mark.name(), "ConstraintComposition" | "OverridesAttribute" | "List")
        });
        let mut rules =
            if is_altered { Vec::new() } else { self.rules(&marks, measure, level + 1) };
        if is_altered || declaration.option("validatedBy").is_some_and(|it| !it.items().is_empty())
        {
            rules.push(Rule::Passes(program[constraint].name.to_string()));
        }
        rules
    }
}

fn annotations<'p>(program: &'p Program, holders: &[DeclRef]) -> Vec<Expr<'p>> {
    holders.iter().flat_map(|holder| Expr::annotations_of(program, *holder)).collect()
}

/// The annotations in `List<@Valid T>`.
fn item_annotations<'p>(program: &'p Program, file: FileId, ty: Option<&TypeRef>) -> Vec<Expr<'p>> {
    let marks: &[NodeId] = match ty {
        Some(TypeRef::Named { args, .. }) if let [TypeRef::Annotated(_, marks)] = &args[..] => {
            marks
        }
        _ => &[],
    };
    marks.iter().map(|mark| Expr::new(program, file, *mark)).collect()
}

/// The `Name` of `getName`.
fn property_of(program: &Program, method: DeclRef) -> Option<String> {
    let declared = &program[method];
    let is_getter = declared.kind == DeclKind::Method
        && declared.params.is_empty()
        && !declared.flags.is_static;
    let name = ["get", "is", "has"].iter().find_map(|prefix| declared.name.strip_prefix(prefix))?;
    (is_getter && !declared.annotations.is_empty()).then(|| name.into())
}

/// The simple names in `A.class` or `{A.class, B.class}`.
pub fn class_names(classes: Expr<'_>) -> Vec<Name> {
    let class = |item: Expr<'_>| {
        item.receiver().filter(|_| item.name() == "class").unwrap_or(item).name().into()
    };
    classes.items().into_iter().map(class).collect()
}

/// A group includes those that it extends, and those of its sequence.
fn groups(program: &Program, asked: &[Name]) -> Vec<Name> {
    if asked.is_empty() {
        return vec![DEFAULT_GROUP.into()];
    }
    let decls = program
        .file_ids()
        .flat_map(|file| program[file].facts.decl_ids().map(move |it| file.decl(it)));
    let interfaces: Vec<DeclRef> =
        decls.filter(|it| program[*it].kind == DeclKind::Interface).collect();
    let mut groups = asked.to_vec();
    for _ in 0..MAX_LEVELS {
        let mut included = Vec::new();
        for group in interfaces.iter().filter(|it| groups.contains(&program[**it].name)) {
            included.extend(program[*group].bases.iter().filter_map(TypeRef::last_name).cloned());
            let sequences =
                Expr::annotations_of(program, *group).filter(|it| it.name() == "GroupSequence");
            included.extend(sequences.filter_map(|it| it.arg(0)).flat_map(class_names));
        }
        included.retain(|group| !groups.contains(group));
        if included.is_empty() {
            break;
        }
        groups.extend(included);
    }
    groups
}

fn is_standard(mark: Expr<'_>) -> bool {
    let is_validation =
        |path: &str| path.contains(".validation.") || path.contains("hibernate.validator");
    match mark.outside().filter(|path| path.contains('.')) {
        Some(path) => is_validation(path),
        // Of an import with a star, only the package is known.
        None => mark.decl().is_none() && imports(mark.program, mark.at.file, ".constraints"),
    }
}

fn standard_rules(mark: Expr<'_>, measure: Measure) -> Vec<Rule> {
    let is_open = mark.flag("inclusive") == Some(false);
    let bound = |closed: Side, open: Side| {
        let amount = mark.arg(0).and_then(Expr::amount);
        Vec::from_iter(
            amount.map(|it| Rule::Bound(Measure::Value, if is_open { open } else { closed }, it)),
        )
    };
    match mark.name() {
        "NotNull" => vec![Rule::Required],
        "NotEmpty" => vec![Rule::Required, Rule::NotEmpty],
        "NotBlank" => vec![Rule::Required, Rule::NotBlank],
        "Null" => vec![Rule::Absent],
        "Min" | "DecimalMin" => bound(Side::AtLeast, Side::Above),
        "Max" | "DecimalMax" => bound(Side::AtMost, Side::Below),
        _ => keywords::validator(mark, measure),
    }
}
