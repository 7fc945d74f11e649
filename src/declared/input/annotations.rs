//! Bean Validation, class-validator and NestJS pipes.

use super::super::fields::{is_instance_field, measure_of};
use super::super::keywords::{self, stem};
use super::super::rule::{Measure, Side};
use super::*;
use crate::ir::{Param, TypeRef};
use crate::link::Type;

pub fn bean_field(program: &Program, field: DeclRef, depth: usize) -> Field {
    let annotations = Expr::annotations_of(program, field);
    let rules = bean_rules(annotations.clone(), &program.type_of_decl(field));
    let declared = Field::declared(program, field, rules);
    let cascades = annotations.clone().any(|mark| mark.name() == "Valid");
    if cascades { declared.descend(program, field, depth) } else { declared }
}

pub fn bean_parameter(program: &Program, function: DeclRef, param: &Param) -> Field {
    let annotations = param.annotations.iter().map(|node| Expr::new(program, function.file, *node));
    let rules = bean_rules(annotations.clone(), program.type_of_local(function.file, param.local));
    let mut sources =
        annotations.filter(|mark| mark.name().ends_with("Param") || mark.name() == "PathVariable");
    let name = sources
        .find_map(|mark| mark.arg(0).or(mark.option("value")).or(mark.option("name"))?.text());
    let name = name.unwrap_or(&program[function.file].facts[param.local].name);
    Field::new(name, rules, function.file, param.line)
}

/// A constraint in a group is left out: it binds only where that group is asked for.
pub fn bean_rules<'p>(annotations: impl Iterator<Item = Expr<'p>>, ty: &Type) -> Vec<Rule> {
    let is_constraint = |mark: &Expr<'_>| {
        let name = mark.name();
        let imported = mark.facts().imports.iter().find(|import| import.local == name);
        let is_validation = |module: &str| {
            module.contains(".validation.") || module.contains("hibernate.validator")
        };
        let is_known = match imported {
            Some(import) => is_validation(&import.module),
            None => {
                imports(mark.program, mark.at.file, ".constraints") || is_validation(mark.source())
            }
        };
        is_known && mark.option("groups").is_none()
    };
    let mut rules = Vec::new();
    for mark in annotations.filter(is_constraint) {
        if matches!(mark.name(), "NotNull" | "NotEmpty" | "NotBlank") {
            rules.push(Rule::Required);
        }
        let is_open = mark.flag("inclusive") == Some(false);
        let side = match mark.name() {
            "Min" | "DecimalMin" => {
                if is_open {
                    Side::Above
                } else {
                    Side::AtLeast
                }
            }
            "Max" | "DecimalMax" => {
                if is_open {
                    Side::Below
                } else {
                    Side::AtMost
                }
            }
            _ => {
                rules.extend(keywords::validator(
                    mark,
                    measure_of(ty).unwrap_or(Measure::Characters),
                ));
                continue;
            }
        };
        let amount = mark.arg(0).or(mark.option("value")).and_then(Expr::amount);
        rules.extend(amount.map(|amount| Rule::Bound(Measure::Value, side, amount)));
    }
    rules
}

/// A class with class-validator's decorators, or built from one with NestJS's mapped types.
pub fn decorated_class(program: &Program, class: DeclRef, depth: usize) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    let mut ancestors = lineage(program, class);
    // Above a mapped type, only what it passes on counts.
    let is_mapped =
        |class: &DeclRef| program[*class].bases.iter().any(|base| matches!(base, TypeRef::Of(_)));
    ancestors.truncate(ancestors.iter().position(is_mapped).map_or(usize::MAX, |at| at + 1));
    for ancestor in ancestors.into_iter().rev() {
        for base in &program[ancestor].bases {
            if let TypeRef::Of(node) = base {
                fields.extend(mapped_type(Expr::new(program, ancestor.file, *node), depth));
            }
        }
        let own = children(program, ancestor).filter(|field| is_instance_field(&program[*field]));
        for field in own.filter_map(|field| decorated_field(program, field, depth)) {
            fields.retain(|inherited| inherited.name != field.name);
            fields.push(field);
        }
    }
    fields
}

fn mapped_type(base: Expr<'_>, depth: usize) -> Vec<Field> {
    if base.call().is_none() {
        return base
            .decl()
            .map_or(Vec::new(), |class| fields_of_type(base.program, class, depth + 1));
    }
    let mut fields: Vec<Field> = base.args().flat_map(|inner| mapped_type(inner, depth)).collect();
    let listed = base.arg(1).map_or(Vec::new(), Expr::words);
    match base.name() {
        "PartialType" => fields.iter_mut().for_each(Field::make_optional),
        "PickType" => fields.retain(|field| listed.contains(&field.name)),
        "OmitType" => fields.retain(|field| !listed.contains(&field.name)),
        "IntersectionType" => {}
        _ => fields.clear(),
    }
    fields
}

fn decorated_field(program: &Program, field: DeclRef, depth: usize) -> Option<Field> {
    let is_validator = |mark: &Expr<'_>| {
        mark.is_from("class-validator") || mark.is_from("@nestjs/class-validator")
    };
    let marks: Vec<Expr<'_>> = Expr::annotations_of(program, field).filter(is_validator).collect();
    let has = |name: &str| marks.iter().any(|mark| mark.name() == name);
    if marks.is_empty() || has("ValidateIf") {
        return None;
    }
    let applies = |mark: &&Expr<'_>| {
        mark.option("each").is_none()
            && mark.option("groups").is_none()
            && !matches!(mark.name(), "Allow" | "IsEmpty" | "ValidateNested")
    };
    let measure = |mark: &Expr<'_>| {
        if stem(mark.name()) == "length" { Measure::Characters } else { Measure::Value }
    };
    let applied = marks.iter().filter(applies);
    let mut rules: Vec<Rule> =
        applied.clone().flat_map(|mark| keywords::validator(*mark, measure(mark))).collect();
    // Each of them turns down a value that is not there.
    if applied.count() > 0 && !has("IsOptional") && program[field].body.is_none() {
        rules.push(Rule::Required);
    }
    let declared = Field::declared(program, field, rules);
    Some(if has("ValidateNested") { declared.descend(program, field, depth) } else { declared })
}

/// `@Param("id", ParseIntPipe)`
pub fn piped_parameter(program: &Program, function: DeclRef, param: &Param) -> Option<Field> {
    let source = Expr::new(program, function.file, *param.annotations.first()?);
    let rule = |pipe: Expr<'_>| match pipe.name().strip_prefix("Parse")?.strip_suffix("Pipe")? {
        "Enum" => pipe.arg(0)?.choices().map(Rule::OneOf),
        format => keywords::format(format),
    };
    let rules = source.args().filter(|pipe| pipe.is_from("@nestjs")).filter_map(rule).collect();
    Some(Field::new(source.arg(0)?.text()?, rules, function.file, param.line))
}
