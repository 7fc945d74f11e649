//! What an application sets once for all of its types.

use crate::ir::{DeclId, Imported, Language, Name, NodeKind};
use crate::link::{DeclRef, FileId, Program};
use crate::load::{may_describe_api, openapi};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default, serde::Serialize)]
pub struct Settings {
    /// Jackson's naming strategy, by the folder of the application.
    naming: BTreeMap<String, String>,
    /// The names in the classes that fill in a handler's parameters from something else than the
    /// input.
    resolved: BTreeSet<Name>,
    /// The method through which each body goes before it is sent, by the folder of the application.
    advice: BTreeMap<String, DeclRef>,
    /// The API descriptions, where the build generates interfaces from one.
    pub(super) descriptions: Vec<serde_json::Value>,
}

impl Settings {
    pub fn new(program: &Program) -> Settings {
        let mut settings = Settings::default();
        for file in program.file_ids().filter(|it| program[*it].source.language == Language::Java) {
            settings.read_code(program, file);
        }
        for document in
            program.documents.iter().filter(|it| it.path.contains("src/main/resources/"))
        {
            let Some((_, rest)) = document.text.split_once("property-naming-strategy") else {
                continue;
            };
            let folder = document.path.split("src/main/").next().unwrap_or_default();
            let strategy = rest.lines().next().unwrap_or_default();
            settings.naming.insert(folder.trim_end_matches('/').to_owned(), strategy.to_owned());
        }
        if program.file_ids().any(|file| super::generated::implements_generated(program, file)) {
            let all = program
                .documents
                .iter()
                .filter(|it| may_describe_api(&it.path) && it.text.contains("operationId"));
            settings.descriptions =
                all.filter_map(|it| openapi::parse(it.text.as_bytes()).ok()).collect();
        }
        settings
    }

    pub fn advice(&self, program: &Program, file: FileId) -> Option<DeclRef> {
        self.advice.get(&program.app_of(file).folder).copied()
    }

    fn read_code(&mut self, program: &Program, file: FileId) {
        let facts = &program[file].facts;
        let imports = |name: &str| {
            let is_it =
                |item: &Imported| matches!(item, Imported::Named(it) if it.starts_with(name));
            facts.imports.iter().any(|import| is_it(&import.item))
        };
        if imports("HandlerMethodArgumentResolver") {
            let classes = facts.nodes.iter().filter_map(|node| match &node.kind {
                NodeKind::Member { object, name } if name == "class" => facts.last_name(*object),
                _ => None,
            });
            if facts.decls.iter().any(|it| it.name == "supportsParameter") {
                self.resolved.extend(classes.cloned());
            }
        }
        if imports("ResponseBodyAdvice") {
            let method = facts.decl_ids().find(|it| facts[*it].name == "beforeBodyWrite");
            self.advice
                .extend(method.map(|it| (program.app_of(file).folder.clone(), file.decl(it))));
        }
        if imports("PropertyNamingStrateg") && !program.is_test(file.decl(DeclId::MODULE)) {
            let is_setter = |name: &Name| {
                matches!(name.as_str(), "setPropertyNamingStrategy" | "propertyNamingStrategy")
            };
            let mut calls = facts.node_ids().filter_map(|node| facts.call(node));
            let strategy = calls.find_map(|call| {
                facts.last_name(call.callee).filter(|it| is_setter(it))?;
                facts.last_name(call.positional().next()?)
            });
            let folder = &program.app_of(file).folder;
            self.naming.extend(strategy.map(|it| (folder.clone(), it.to_string())));
        }
    }

    pub(super) fn naming(&self, program: &Program, file: FileId) -> Option<&str> {
        self.naming.get(&program.app_of(file).folder).map(String::as_str)
    }

    pub(super) fn is_resolved(&self, name: &str) -> bool {
        self.resolved.contains(name)
    }
}
