//! Which body a call of an interface's method runs, where that can be known.

use crate::ir::{DeclKind, Name, NodeKind};
use crate::link::{DeclRef, NodeRef, Program, Type};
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
        Dispatch { by_argument, attached, satisfied }
    }

    /// What a call of a library's value runs: the one handler of a message that is given to a bus,
    /// or a schema's own function.
    pub fn behind_library(&self, program: &Program, call: NodeRef) -> Option<DeclRef> {
        let facts = &program[call.file].facts;
        let syntax = facts.call(call.node)?;
        let NodeKind::Member { object, name } = &facts[syntax.callee].kind else { return None };
        if let Some([only]) = self.attached.get(name).map(Vec::as_slice) {
            return Some(*only);
        }
        let message = program.type_of(call.file.node(syntax.args.last()?.value)).class()?;
        let mut handlers =
            HANDLERS.iter().filter_map(|it| self.by_argument.get(&(Name::from(*it), message))).flatten();
        let only = handlers.next().filter(|_| handlers.next().is_none())?;
        let is_bus = |it: &Name| crate::words::has_word(it, &["bus", "mediator", "pipeline"]);
        let holder = match facts[*object].kind {
            NodeKind::Local(local) => Some(&facts[local].name),
            _ => facts.last_name(*object),
        };
        (holder.is_some_and(is_bus) && !matches!(&**name, "publish" | "emit")).then_some(*only)
    }

    pub fn interfaces_of(&self, error: DeclRef) -> &[Name] {
        self.satisfied.get(&error).map_or(&[], |it| it)
    }

    /// The callee's own body, that of its only implementation, or for a generic handler the only
    /// one that takes this call's argument.
    pub fn target(&self, program: &Program, call: NodeRef, callee: DeclRef) -> DeclRef {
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
            .or_else(|| first_backend(program, implementations))
            .unwrap_or(callee)
    }
}

pub fn is_go_error_type(program: &Program, class: DeclRef) -> bool {
    let is_method = |it: &DeclRef| program[*it].kind == DeclKind::Method;
    program[class.file].source.language == crate::ir::Language::Go
        && program.members_named(class, "Error").iter().any(is_method)
}

/// Where a store is written once for each database, one of them speaks for all.
fn first_backend(program: &Program, implementations: &[DeclRef]) -> Option<DeclRef> {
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

fn is_double(program: &Program, method: DeclRef) -> bool {
    let class = program
        .class_of(method)
        .map(|class| program[class].name.to_ascii_lowercase())
        .unwrap_or_default();
    ["mock", "fake", "stub", "noop"].iter().any(|word| class.contains(word))
}
