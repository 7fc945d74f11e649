//! Middleware that a handler asks for in its signature: dependencies, extractors and pipes.

use super::Middleware;
use super::eval::{Evaluator, Value, lineage};
use super::handler::subtree;
use crate::ir::{CallStyle, DeclKind, Language, Name, NodeId, Param, TypeRef};
use crate::link::{DeclRef, Meaning, NodeRef, Program, Type};
use rustc_hash::FxHashMap;

impl Evaluator<'_> {
    pub fn injected(&mut self, handler: DeclRef) -> Vec<Middleware> {
        match self.language(handler.file) {
            Language::Rust => {
                let params = self.program[handler].params.iter().enumerate();
                let made = params.filter_map(|(position, param)| {
                    let it = self
                        .extractor(handler, param)
                        .or_else(|| self.macro_extractor(handler, param))?;
                    Some(Middleware { parameter: Some(position), ..it })
                });
                made.collect()
            }
            Language::TypeScript => self.parameter_pipes(handler),
            Language::Python => {
                let class = self.program.class_of(handler);
                let mut all = class.map(|class| self.dependencies_of(class)).unwrap_or_default();
                all.extend(self.dependencies_of(handler));
                all
            }
            _ => Vec::new(),
        }
    }

    /// What a function's parameters, or a class's fields, depend on; each after its own needs.
    pub fn dependencies_of(&mut self, decl: DeclRef) -> Vec<Middleware> {
        if self.language(decl.file) != Language::Python {
            return Vec::new();
        }
        if let Some(known) = self.injections.get(&decl) {
            return known.clone();
        }
        self.injections.insert(decl, Vec::new());
        let mut all: Vec<Middleware> = Vec::new();
        for site in self.dependency_sites(decl) {
            let held = self.evaluate(site);
            for found in self.middleware_in(&held) {
                if !all.iter().any(|it| it.name == found.name) {
                    all.push(found);
                }
            }
        }
        self.injections.insert(decl, all.clone());
        all
    }

    fn dependency_sites(&self, decl: DeclRef) -> Vec<NodeRef> {
        let program = self.program;
        let mut sites = Vec::new();
        if program[decl].kind == DeclKind::Class {
            let members =
                lineage(program, decl).into_iter().rev().flat_map(|it| program.members(it));
            for &member in members {
                match program[member].kind {
                    DeclKind::Field => {
                        self.find_depends(
                            member,
                            program[member].body,
                            program[member].ty.as_ref(),
                            &mut sites,
                        );
                    }
                    DeclKind::Constructor => sites.extend(self.dependency_sites(member)),
                    _ => {}
                }
            }
        }
        for param in &program[decl].params {
            let ty = self.facts(decl.file)[param.local].ty.as_ref();
            self.find_depends(decl, param.default, ty, &mut sites);
        }
        sites
    }

    fn find_depends(
        &self,
        scope: DeclRef,
        value: Option<NodeId>,
        ty: Option<&TypeRef>,
        sites: &mut Vec<NodeRef>,
    ) {
        let (mut scope, mut value, mut ty) = (scope, value, ty);
        // An alias may stand for an alias.
        for _ in 0..4 {
            let facts = self.facts(scope.file);
            let annotated =
                if let Some(TypeRef::Annotated(_, nodes)) = ty { &nodes[..] } else { &[] };
            let is_depends = |node: &NodeId| {
                facts.call(*node).is_some_and(|call| !call.args.is_empty())
                    && facts
                        .last_name(*node)
                        .is_some_and(|name| name == "Depends" || name == "Security")
            };
            let nodes = subtree(facts, annotated.iter().copied().chain(value));
            sites.extend(nodes.into_iter().filter(is_depends).map(|node| scope.file.node(node)));
            let named = match (value.map(|it| self.program.meaning(scope.file.node(it))), ty) {
                (Some(meaning @ Meaning::Decl(_)), _) => meaning.clone(),
                (_, Some(TypeRef::Named { path, .. })) => self.meaning_of_path(scope, path),
                _ => return,
            };
            match named {
                Meaning::Decl(alias)
                    if matches!(self.program[alias].kind, DeclKind::Variable | DeclKind::Alias) =>
                {
                    (scope, value, ty) =
                        (alias, self.program[alias].body, self.program[alias].ty.as_ref());
                }
                _ => return,
            }
        }
    }

    fn meaning_of_path(&self, scope: DeclRef, path: &[Name]) -> Meaning {
        let Some((first, rest)) = path.split_first() else { return Meaning::Unknown };
        rest.iter()
            .fold(self.program.lookup(scope, first), |of, name| self.program.member(&of, name))
    }

    /// The pipes of `@Param("id", ParseIntPipe)`.
    fn parameter_pipes(&mut self, handler: DeclRef) -> Vec<Middleware> {
        let mut all = Vec::new();
        for (position, param) in self.program[handler].params.iter().enumerate() {
            let args: Vec<_> = param
                .annotations
                .iter()
                .flat_map(|it| self.arguments_of(handler.file.node(*it)))
                .collect();
            for arg in args {
                let is_own = self.class_in(&arg.held.value).is_some();
                if is_own || self.origin(&arg.held.value).is_some_and(|path| path.ends_with("Pipe"))
                {
                    let pipes = self.middleware_at(&arg.held, "pipe").into_iter();
                    all.extend(pipes.map(|it| Middleware {
                        parameter: Some(position),
                        is_gate: false,
                        ..it
                    }));
                }
            }
        }
        all
    }

    /// A type that a macro of the project's makes into an extractor. Its code cannot be read.
    fn macro_extractor(&mut self, handler: DeclRef, param: &Param) -> Option<Middleware> {
        let program = self.program;
        let name = self.facts(handler.file)[param.local].ty.as_ref()?.last_name()?;
        let made_at =
            *self.macro_extractors.get_or_insert_with(|| macro_extractors(program)).get(name)?;
        let class = program.type_of_local(handler.file, param.local).class();
        let named = Middleware::new(name.as_str(), handler.file, param.line);
        let mut middleware = Middleware { made_at: Some(made_at), class, ..named };
        let opening = format!("macro_rules! {}", self.name_of(made_at).trim_end_matches('!'));
        let body = program[made_at.file]
            .source
            .text
            .split(&opening)
            .nth(1)
            .and_then(|it| it.split("\n}").next());
        let refuses = body.is_some_and(|it| {
            ["forbidden", "unauthorized"].iter().any(|word| it.to_lowercase().contains(word))
        });
        middleware.is_gate = refuses || self.is_gate(&middleware, None);
        Some(middleware)
    }

    /// A parameter whose type is the project's own and is built from the request.
    fn extractor(&mut self, handler: DeclRef, param: &Param) -> Option<Middleware> {
        let (class, is_optional) = match self.program.type_of_local(handler.file, param.local) {
            Type::Project(class, _) => (*class, false),
            Type::Optional(inner) => match **inner {
                Type::Project(class, _) => (class, true),
                _ => return None,
            },
            _ => return None,
        };
        let function =
            self.method_of(&Value::Class(class), &["from_request_parts", "from_request"])?;
        let named = Middleware::new(self.program[class].name.as_str(), handler.file, param.line);
        let mut middleware = Middleware { function: Some(function), class: Some(class), ..named };
        middleware.is_gate = !is_optional && self.is_gate(&middleware, None);
        Some(middleware)
    }
}

/// The first argument of each use of a macro that implements `FromRequest`.
fn macro_extractors(program: &Program) -> FxHashMap<Name, NodeRef> {
    let files =
        || program.file_ids().filter(|file| program[*file].source.language == Language::Rust);
    let definitions =
        files().flat_map(|file| program[file].source.text.split("macro_rules!").skip(1));
    let makers: Vec<_> = definitions
        .filter(|text| text.split("\n}").next().is_some_and(|body| body.contains("FromRequest")))
        .filter_map(|text| text.split(['{', '(']).next().map(str::trim))
        .collect();
    let mut made = FxHashMap::default();
    for file in files().filter(|_| !makers.is_empty()) {
        let facts = &program[file].facts;
        for node in facts.node_ids() {
            if let Some(call) = facts.call(node).filter(|call| call.style == CallStyle::Macro)
                && facts
                    .last_name(node)
                    .is_some_and(|name| makers.contains(&name.trim_end_matches('!')))
                && let Some(name) = call.args.first().and_then(|arg| facts.last_name(arg.value))
            {
                made.insert(name.clone(), file.node(node));
            }
        }
    }
    made
}
