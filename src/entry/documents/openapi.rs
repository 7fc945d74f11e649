//! The operations of the OpenAPI and Swagger documents from which a build generates interfaces.

use super::yaml::{self, Scalar};
use super::{app_folder, is_for_tests};
use crate::entry::path;
use crate::link::Program;
use crate::link::paths::{folder_of, join};
use crate::load::{Document, may_describe_api};
use rustc_hash::FxHashMap;

/// Enough to see that `paths./a.get.responses.200.description` is there.
const DEPTH: usize = 6;
/// How many values one document may take from others.
const MOST_REFERRED: usize = 1_000_000;

pub struct Operation<'p> {
    pub method: &'static str,
    pub path: String,
    /// The path of the document's first server.
    pub base: String,
    /// The folder of the app that holds the document.
    pub app: &'p str,
    id: Option<String>,
}

impl Operation<'_> {
    /// Generators name a method after the operation's id, or else after its path and method.
    pub fn is_named(&self, method: &str) -> bool {
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let name = self.id.clone().unwrap_or_else(|| format!("{}{}", self.path, self.method));
        letters(&name) == letters(method)
    }
}

pub fn operations(program: &Program) -> Vec<Operation<'_>> {
    let is_description = |it: &&Document| {
        may_describe_api(&it.path) && !is_for_tests(it) && it.text.contains("paths")
    };
    program.documents.iter().filter(is_description).flat_map(|it| read(program, it)).collect()
}

fn read<'p>(program: &'p Program, document: &'p Document) -> Vec<Operation<'p>> {
    let scalars = yaml::scalars(&document.text, DEPTH);
    let value =
        |keys: &[&str]| scalars.iter().find(|it| it.keys == keys).map(|it| it.value.as_str());
    if value(&["openapi"]).or(value(&["swagger"])).is_none() {
        return Vec::new();
    }
    let base =
        value(&["basePath"]).or(value(&["servers", "0", "url"]).map(path_of_url)).unwrap_or("");
    let app = app_folder(program, document);
    let mut all: Vec<Operation> = Vec::new();
    let mut note = |path: &str, keys: &[String], value: &str| {
        let Some(method) = keys.first().and_then(|it| path::method(it)) else { return };
        if all.last().is_none_or(|last| (last.method, &*last.path) != (method, path)) {
            all.push(Operation {
                method,
                path: path.to_owned(),
                base: base.to_owned(),
                app,
                id: None,
            });
        }
        if let (Some(last), [_, key]) = (all.last_mut(), keys)
            && key == "operationId"
        {
            last.id = Some(value.to_owned());
        }
    };
    let mut referred =
        Referred { program, from: document, parsed: FxHashMap::default(), room: MOST_REFERRED };
    for Scalar { keys, value } in &scalars {
        match &keys[..] {
            [top, path, within @ .., key]
                if top == "paths" && key == "$ref" && within.len() < 2 =>
            {
                for (keys, value) in referred.at(value) {
                    note(path, &[within, keys].concat(), value);
                }
            }
            [top, path, rest @ ..] if top == "paths" => note(path, rest, value),
            _ => {}
        }
    }
    all
}

fn path_of_url(url: &str) -> &str {
    let Some((_, rest)) = url.split_once("//") else { return url };
    rest.find('/').map_or("", |start| &rest[start..])
}

/// The documents that references lead to, each parsed once, with its scalars in the order of their
/// keys.
struct Referred<'p> {
    program: &'p Program,
    from: &'p Document,
    parsed: FxHashMap<String, Vec<Scalar>>,
    room: usize,
}

impl Referred<'_> {
    /// What `paths/orders.yaml#/one` holds, if it is in another file, each with its keys below
    /// that.
    fn at(&mut self, reference: &str) -> impl Iterator<Item = (&[String], &str)> {
        let (file, pointer) = reference.split_once('#').unwrap_or((reference, ""));
        let documents = &self.program.documents;
        let parse = |path: &String| {
            let found = documents.binary_search_by(|it| it.path.cmp(path));
            let mut all =
                found.map(|at| yaml::scalars(&documents[at].text, DEPTH)).unwrap_or_default();
            all.sort_by(|a, b| a.keys.cmp(&b.keys));
            all
        };
        let all =
            self.parsed.entry(join(folder_of(&self.from.path), file)).or_insert_with_key(parse);
        let start: Vec<_> = pointer.split('/').skip(1).map(|it| it.replace("~1", "/")).collect();
        let later = &all[all.partition_point(|it| it.keys < start)..];
        let count = later.partition_point(|it| it.keys.starts_with(&start)).min(self.room);
        self.room -= count;
        let depth = start.len();
        later[..count].iter().map(move |it| (&it.keys[depth..], it.value.as_str()))
    }
}
