//! Which body a call of an interface's method runs, where that can be known.

mod choice;
mod libraries;

use crate::ir::{DeclKind, Name};
use crate::link::{DeclRef, NodeRef, Program, Type};
use choice::{first_backend, is_double};
use rustc_hash::FxHashMap;
use serde::Serialize;

const HANDLERS: [&str; 3] = ["handle", "Handle", "execute"];

#[derive(Serialize)]
pub struct Dispatch {
    /// The methods that handle a message, by their name and the project type of their last
    /// parameter.
    by_argument: FxHashMap<(Name, DeclRef), Vec<DeclRef>>,
    /// The functions that schemas give their rows.
    attached: FxHashMap<Name, Vec<DeclRef>>,
    by_structure: FxHashMap<DeclRef, DeclRef>,
    /// The names of the interfaces that each Go error type satisfies.
    satisfied: FxHashMap<DeclRef, Vec<Name>>,
}

impl Dispatch {
    pub fn new(program: &Program, decls: &[DeclRef]) -> Self {
        let mut by_argument: FxHashMap<_, Vec<DeclRef>> = FxHashMap::default();
        for method in decls
            .iter()
            .copied()
            .filter(|decl| HANDLERS.contains(&program[*decl].name.as_str()))
            .filter(|decl| program[*decl].kind == DeclKind::Method && program[*decl].body.is_some())
        {
            let last = program[method]
                .params
                .last()
                .map(|param| program.type_of_local(method.file, param.local));
            if let Some(Type::Project(class, _)) = last {
                by_argument.entry((program[method].name.clone(), *class)).or_default().push(method);
            }
        }
        let mut satisfied: FxHashMap<_, Vec<Name>> = FxHashMap::default();
        for &interface in decls.iter().filter(|it| program[**it].kind == DeclKind::Interface) {
            let classes = program.implementations(interface).iter();
            for class in classes.filter(|it| is_go_error_type(program, **it)) {
                satisfied.entry(*class).or_default().push(program[interface].name.clone());
            }
        }
        let mut attached: FxHashMap<_, Vec<DeclRef>> = FxHashMap::default();
        for &function in decls.iter().filter(|it| program[**it].flags.is_attached) {
            attached.entry(program[function].name.clone()).or_default().push(function);
        }
        let by_structure = choice::by_structure(program, decls);
        Dispatch { by_argument, attached, by_structure, satisfied }
    }

    pub fn interfaces_of(&self, error: DeclRef) -> &[Name] {
        self.satisfied.get(&error).map_or(&[], |it| it)
    }

    /// The callee's own body, that of its only implementation, or for a generic handler the only
    /// one that takes this call's argument.
    pub fn target(&self, program: &Program, call: NodeRef, callee: DeclRef) -> DeclRef {
        if let Some(own) = self.by_structure.get(&callee) {
            return *own;
        }
        if program[callee].body.is_some() || !program[callee].kind.is_callable() {
            return callee;
        }
        let only = |candidates: &[DeclRef]| {
            let mut real = candidates
                .iter()
                .filter(|decl| program[**decl].body.is_some() && !is_double(program, **decl));
            real.next().filter(|_| real.next().is_none()).copied()
        };
        let is_generic =
            program.class_of(callee).is_some_and(|class| !program[class].generics.is_empty());
        let argument =
            program[call.file].facts.call(call.node).and_then(|syntax| syntax.args.last());
        let for_argument =
            || match program.type_of(call.file.node(argument.filter(|_| is_generic)?.value)) {
                Type::Project(class, _) => {
                    only(self.by_argument.get(&(program[callee].name.clone(), *class))?)
                }
                _ => None,
            };
        let implementations = program.implementations(callee);
        (for_argument().or_else(|| only(implementations)))
            .or_else(|| choice::chosen_bean(program, call, implementations))
            .or_else(|| {
                let inner =
                    implementations.iter().filter(|it| !choice::is_layer(program, **it, callee));
                only(&Vec::from_iter(inner.copied()))
            })
            .or_else(|| first_backend(program, implementations))
            .unwrap_or(callee)
    }
}

pub fn is_go_error_type(program: &Program, class: DeclRef) -> bool {
    let is_method = |it: &DeclRef| program[*it].kind == DeclKind::Method;
    program[class.file].source.language == crate::ir::Language::Go
        && program.members_named(class, "Error").iter().any(is_method)
}
