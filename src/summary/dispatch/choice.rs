//! Which of several implementations a program is set up with.

use crate::ir::{DeclKind, NodeKind};
use crate::link::{DeclRef, Meaning, NodeRef, Program, Type};
use rustc_hash::FxHashMap;

/// A class that holds another of its own interface, and hands calls on to it.
pub fn is_layer(program: &Program, method: DeclRef, declared: DeclRef) -> bool {
    let (Some(class), interface) = (program.class_of(method), program.class_of(declared)) else {
        return false;
    };
    let mut fields =
        program.members(class).iter().filter(|it| program[**it].kind == DeclKind::Field);
    fields.any(|it| program.type_of_decl(*it).class() == interface)
}

/// The bean that the called field is named after, else the one that is marked `@Primary`.
pub fn chosen_bean(
    program: &Program,
    call: NodeRef,
    implementations: &[DeclRef],
) -> Option<DeclRef> {
    let facts = &program[call.file].facts;
    let NodeKind::Member { object, .. } = facts[facts.call(call.node)?.callee].kind else {
        return None;
    };
    let Meaning::Decl(field) = *program.meaning(call.file.node(object)) else { return None };
    let of_class = |test: &dyn Fn(DeclRef) -> bool| {
        implementations.iter().copied().find(|it| program.class_of(*it).is_some_and(test))
    };
    let is_primary = |class: DeclRef| {
        program[class.file].facts.annotation(&program[class].annotations, "Primary").is_some()
    };
    of_class(&is_primary).or_else(|| {
        of_class(&|class| program[class].name.eq_ignore_ascii_case(&program[field].name))
    })
}

/// The methods of each `Protocol` that just one class has all the methods of, with that class's.
pub fn by_structure(program: &Program, decls: &[DeclRef]) -> FxHashMap<DeclRef, DeclRef> {
    let is_protocol = |class: &DeclRef| {
        let is_base =
            |it: &Type| matches!(it, Type::External(name, _) if name.ends_with("Protocol"));
        program.bases(*class).iter().any(is_base)
    };
    let classes = decls.iter().copied().filter(|it| program[*it].kind == DeclKind::Class);
    let (protocols, others): (Vec<DeclRef>, Vec<DeclRef>) = classes.partition(is_protocol);
    let mut found = FxHashMap::default();
    for protocol in protocols {
        let wanted =
            || program.members(protocol).iter().filter(|it| program[**it].kind == DeclKind::Method);
        let own = |class: DeclRef| {
            let pair = |it: &DeclRef| {
                Some((*it, *program.members_named(class, &program[*it].name).first()?))
            };
            let pairs: Vec<(DeclRef, DeclRef)> = wanted().map(pair).collect::<Option<_>>()?;
            Some(pairs).filter(|all| all.first().is_some_and(|it| !is_double(program, it.1)))
        };
        let mut fitting = others.iter().copied().filter_map(own);
        found.extend(fitting.next().filter(|_| fitting.next().is_none()).into_iter().flatten());
    }
    found
}

/// Where a store is written once for each database, one of them speaks for all.
pub fn first_backend(program: &Program, implementations: &[DeclRef]) -> Option<DeclRef> {
    const BACKENDS: [&str; 14] = [
        "postgres",
        "postgresql",
        "pg",
        "sql",
        "mysql",
        "mariadb",
        "sqlite",
        "mssql",
        "mongo",
        "mongodb",
        "firestore",
        "bolt",
        "memory",
        "inmemory",
    ];
    let rank = |method: &DeclRef| {
        let class = program.class_of(*method).map_or("", |class| &program[class].name);
        let mut said = crate::words::split(class);
        said.extend(
            program[method.file]
                .source
                .path
                .rsplit(['/', '.', '_', '-'])
                .take(5)
                .map(str::to_owned),
        );
        Some((BACKENDS.iter().position(|it| said.iter().any(|word| word == it))?, *method))
    };
    let real = implementations
        .iter()
        .filter(|it| program[**it].body.is_some() && !is_double(program, **it));
    let mut ranked: Vec<_> = real.filter_map(rank).collect();
    ranked.sort_unstable();
    let (best, method) = *ranked.first()?;
    // The others are other databases, or layers in front of one.
    let is_alone = ranked.get(1).is_none_or(|(second, _)| best < *second);
    (is_alone && !BACKENDS[best].contains("memory")).then_some(method)
}

pub fn is_double(program: &Program, method: DeclRef) -> bool {
    let class = program
        .class_of(method)
        .map(|class| program[class].name.to_ascii_lowercase())
        .unwrap_or_default();
    ["mock", "fake", "stub", "noop"].iter().any(|word| class.contains(word))
}
