//! What part each type plays: a thing of the domain, a service, or a store. The answer decides
//! what a value is called, and whether a write to it is behaviour.

use super::vocabulary::{
    is_plumbing_name, is_service_name, is_service_word, is_state_name, is_store_word,
};
use super::world::World;
use crate::ir::DeclKind;
use crate::library::Part as RequestPart;
use crate::link::{DeclRef, Program};
use crate::term::{Op, Sort, Term};
use crate::words;
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::collections::BTreeMap;

/// Endings of types that data only travels in.
const CARRIERS: &[&str] = &[
    "base",
    "body",
    "builder",
    "create",
    "dto",
    "error",
    "event",
    "exception",
    "external",
    "form",
    "id",
    "in",
    "input",
    "options",
    "out",
    "params",
    "path",
    "payload",
    "props",
    "public",
    "reply",
    "request",
    "response",
    "result",
    "schema",
    "status",
    "type",
    "update",
];

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Part {
    Entity,
    Service,
    Store,
    Other,
}

pub fn part_of(program: &Program, class: DeclRef, is_stored: bool) -> Part {
    let words = words::split(&program[class].name);
    let last = words.last().map_or("", String::as_str);
    let fields = || {
        program
            .members(class)
            .iter()
            .map(|member| &program[*member])
            .filter(|member| member.kind == DeclKind::Field)
    };
    let has_id =
        fields().any(|field| ["id", "uuid"].iter().any(|id| field.name.eq_ignore_ascii_case(id)));
    let holds_a_store = fields().any(|field| {
        matches!(
            words::last_word(&field.name).as_str(),
            "db" | "repo" | "repository" | "dao" | "service"
        )
    });
    let is_repository = words.iter().any(|word| word == "repository")
        && !has_id
        && !CARRIERS.contains(&last)
        && !program[class].bases.is_empty()
        && !is_in_models(program, class);
    // Alone, `Application`, `Client` or `Store` is as often a thing of the domain.
    let is_named_as_service = (is_service_word(last)
        || last.ends_with("api")
        || last == "dependencies"
        || last.starts_with("domain") && fields().next().is_none()
        || is_repository)
        && !(words.len() == 1 && has_id);
    let is_enum = program[class].bases.iter().any(|base| {
        base.last_name().is_some_and(|name| name.ends_with("Enum") || name.ends_with("Choices"))
    });
    let is_in_domain = is_in_models(program, class);
    match () {
        _ if is_stored => Part::Entity,
        _ if is_named_as_service && words.iter().any(|word| is_store_word(word)) => Part::Store,
        _ if is_named_as_service || holds_a_store && !has_id => Part::Service,
        _ if !has_id && matches!(last, "buffer" | "cache" | "iterator" | "map") => Part::Other,
        _ if is_enum || words.len() > 1 && CARRIERS.contains(&last) => Part::Other,
        _ if has_id || is_in_domain || fields().any(|field| is_state_name(&field.name)) => {
            Part::Entity
        }
        _ => Part::Other,
    }
}

fn is_in_models(program: &Program, class: DeclRef) -> bool {
    let mut parts = program[class.file].source.path.split(['/', '.']);
    parts.any(|part| matches!(part, "domain" | "entities" | "entity" | "models" | "model"))
}

pub fn code_prefixes(models: &FxHashMap<String, String>) -> Vec<String> {
    const FEWEST_SHARING: usize = 3;
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for (prefix, _) in models.keys().filter_map(|noun| noun.split_once(' ')) {
        *counts.entry(prefix).or_default() +=
            usize::from(prefix.len() <= 3 && !models.contains_key(prefix));
    }
    counts.retain(|_, count| *count >= FEWEST_SHARING);
    let is_convention = counts.values().sum::<usize>() * 2 > models.len();
    counts.into_keys().filter(|_| is_convention).map(str::to_owned).collect()
}

impl World<'_> {
    pub fn without_code_prefix<'n>(&self, name: &'n [String]) -> &'n [String] {
        match name {
            [prefix, rest @ ..] if !rest.is_empty() && self.code_prefixes.contains(prefix) => rest,
            _ => name,
        }
    }
    /// SeaORM calls every entity `Model`, and its file says which.
    pub fn module_of_model(&self, class: DeclRef) -> Option<&str> {
        let file = crate::link::paths::file_name(&self.program[class.file].source.path);
        let is_nameless =
            matches!(self.program[class].name.as_str(), "Model" | "ActiveModel" | "Entity");
        file.strip_suffix(".rs").filter(|module| is_nameless && *module != "mod")
    }

    pub fn is_entity(&self, class: DeclRef) -> bool {
        self.parts.get(&class) == Some(&Part::Entity)
    }

    pub fn is_store(&self, class: DeclRef) -> bool {
        self.parts.get(&class) == Some(&Part::Store)
    }

    pub fn is_service(&self, class: DeclRef) -> bool {
        matches!(self.parts.get(&class), Some(Part::Service | Part::Store))
    }

    /// Whether a receiver only says where a function lives.
    pub fn is_service_value(&self, term: &Term) -> bool {
        match (&term.op, term.label.entity) {
            (
                Op::Null | Op::Global(..) | Op::Request(RequestPart::Request | RequestPart::Reply),
                _,
            ) => true,
            (_, Some(class)) if term.label.sort != Sort::Collection => self.is_service(class),
            (Op::Call(_), _) => false,
            (Op::Field(name), _) => {
                is_service_name(name)
                    || term.parts[0].op == Op::This
                        && term.label.sort == Sort::Unknown
                        && name != "request"
                        && self.is_service_value(&term.parts[0])
            }
            _ => term
                .label
                .name
                .as_ref()
                .is_some_and(|name| is_service_name(name) || is_plumbing_name(name)),
        }
    }

    /// Contexts, connections and the like, which are handed everywhere and select nothing.
    pub fn is_plumbing(&self, term: &Term) -> bool {
        match &term.op {
            Op::Named(name) => is_plumbing_name(name) || self.is_plumbing(&term.parts[0]),
            Op::Closure(_)
            | Op::Next
            | Op::Rest
            | Op::Request(RequestPart::Request | RequestPart::Reply) => true,
            Op::Request(_) => false,
            Op::Field(name)
                if is_plumbing_name(name)
                    || ["_con", "_conn", "_pool"].iter().any(|end| name.ends_with(end)) =>
            {
                true
            }
            Op::Call(callee)
                if matches!(callee.name.as_str(), "Context" | "Background" | "TODO") =>
            {
                true
            }
            Op::Call(callee)
                if opens_connection(&callee.name) && self.is_plumbing(&term.parts[0]) =>
            {
                true
            }
            Op::Attempt(_) | Op::Item(0)
                if let Op::Call(callee) = &term.parts[0].op
                    && opens_connection(&callee.name) =>
            {
                self.is_plumbing(&term.parts[0])
            }
            Op::Global(..) | Op::Element => false,
            _ => match term.label.entity {
                Some(class) => self.is_service(class),
                None => term.label.name.as_ref().is_some_and(|name| is_plumbing_name(name)),
            },
        }
    }
}

fn opens_connection(method: &str) -> bool {
    ["begin", "begintx", "acquire", "connect", "transaction", "cursor"]
        .iter()
        .any(|it| method.eq_ignore_ascii_case(it))
}
