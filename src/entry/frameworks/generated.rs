//! Java classes that implement interfaces which the build generates from an OpenAPI document.

use super::imports::{has_modifier, methods, written};
use crate::entry::documents::openapi::{self, Operation};
use crate::entry::eval::{Evaluator, lineage};
use crate::entry::rules::{Role, Rule};
use crate::ir::{DeclKind, Language, Name};
use crate::link::{DeclRef, Program, Type};
use std::cell::OnceCell;

/// How the generators for Spring and JAX-RS end the names of what a project is to implement.
const ENDINGS: [&str; 3] = ["Api", "ApiDelegate", "ApiService"];

/// The documents are read when the first class asks.
#[derive(Default)]
pub struct Descriptions<'p>(OnceCell<Vec<Operation<'p>>>);

impl<'p> Descriptions<'p> {
    /// Each method of a controller with the operation that it serves.
    pub fn served_by(
        &self,
        ev: &mut Evaluator<'p>,
        class: DeclRef,
    ) -> Vec<(DeclRef, &Operation<'p>)> {
        let program = ev.program;
        let Some(base) = missing_bases(program, class).next() else { return Vec::new() };
        let operations = self.0.get_or_init(|| openapi::operations(program));
        let apps = ev.companions.of(class.file);
        let distance = |it: &&Operation| {
            apps.iter().position(|app| app.folder == it.app).unwrap_or(apps.len())
        };
        let (mut served, mut overrides) = (Vec::new(), false);
        for method in lineage(program, class).into_iter().flat_map(|it| methods(program, it)) {
            let is_annotated = ev.rules_on(method).iter().any(|rule| rule.role == Role::Route);
            if is_annotated || !program[method].flags.is_exported {
                continue;
            }
            match operations
                .iter()
                .filter(|it| it.is_named(&program[method].name))
                .min_by_key(distance)
            {
                Some(operation) => served.push((method, operation)),
                None => {
                    overrides |= program[method.file]
                        .facts
                        .annotation(&program[method].annotations, "Override")
                        .is_some()
                }
            }
        }
        let name = base.rsplit('.').next().unwrap_or(base);
        let reason = format!(
            "the routes of {name} are missing: neither its source nor an OpenAPI \
             document with them was found"
        );
        if served.is_empty() && overrides {
            ev.lose_routes(class, &reason);
        }
        served
    }
}

/// The bases that are named as generated ones are, and whose source is not there.
fn missing_bases(program: &Program, class: DeclRef) -> impl Iterator<Item = &Name> {
    let is_java = program[class.file].source.language == Language::Java;
    let bases = lineage(program, class).into_iter().flat_map(|it| program.bases(it));
    bases.filter_map(move |base| match base {
        Type::External(path, _) if is_java && ENDINGS.iter().any(|end| path.ends_with(end)) => {
            Some(path)
        }
        _ => None,
    })
}

pub fn is_delegate(program: &Program, class: DeclRef) -> bool {
    missing_bases(program, class).any(|base| base.ends_with("Delegate"))
}

/// The classes that implement a delegate of Spring's, whose controller is generated too.
pub fn delegates<'p>(ev: &Evaluator<'p>) -> Vec<(DeclRef, Rule<'p>)> {
    let program = ev.program;
    let Some(spring) = ev.rules.framework("spring") else { return Vec::new() };
    let controller = |class: DeclRef| {
        let node = program[class].annotations.first().copied().or(program[class].body)?;
        Some((class, Rule::new(Role::Controller, spring, class.file.node(node))))
    };
    implementers(program)
        .filter(|class| is_delegate(program, *class))
        .filter_map(controller)
        .collect()
}

/// Reports the JAX-RS resources whose `@Path` is on a generated interface.
pub fn report_resources(ev: &mut Evaluator, controllers: &[(DeclRef, Rule)]) {
    let program = ev.program;
    for class in implementers(program).filter(|class| controllers.iter().all(|(it, _)| it != class))
    {
        if program[class.file].facts.imports.iter().any(|it| it.module.contains(".ws.rs")) {
            let reason = "the routes of this resource are missing: they are on an interface \
                 that the build generates";
            ev.lose_routes(class, reason);
        }
    }
}

fn implementers(program: &Program) -> impl Iterator<Item = DeclRef> {
    let classes = written(program, DeclKind::Class)
        .filter(|it| program[it.file].source.language == Language::Java);
    classes.filter(|it| {
        missing_bases(program, *it).next().is_some() && !has_modifier(program, *it, &["abstract"])
    })
}
