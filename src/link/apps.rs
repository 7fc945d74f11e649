//! Finds the packages and services of a repository from their manifests.

use super::App;
use super::paths::{file_name, folder_of, folders_above};
use crate::ir::Language;
use crate::load::{Document, SourceFile};
use std::collections::BTreeMap;

/// Sorted by folder; the root is always the first.
pub struct Apps {
    pub list: Vec<App>,
    languages: Vec<Vec<Language>>,
}

#[derive(Default)]
struct Manifest {
    name: Option<String>,
    dependencies: Vec<String>,
}

impl Apps {
    pub fn new(documents: &[Document]) -> Self {
        let mut folders: BTreeMap<&str, (Manifest, Vec<Language>)> = BTreeMap::new();
        folders.entry("").or_default();
        for document in documents {
            let Some((language, manifest)) = read(document) else { continue };
            let (merged, languages) = folders.entry(app_folder(&document.path)).or_default();
            merged.name = merged.name.take().or(manifest.name);
            merged.dependencies.extend(manifest.dependencies);
            languages.push(language);
        }
        let mut apps = Apps { list: Vec::new(), languages: Vec::new() };
        for (folder, (Manifest { name, mut dependencies }, languages)) in folders {
            dependencies.sort();
            dependencies.dedup();
            let name = name.unwrap_or_else(|| file_name(folder).to_owned());
            apps.list.push(App { name, folder: folder.to_owned(), dependencies });
            apps.languages.push(languages);
        }
        apps.name_namesakes_by_folder();
        apps
    }

    /// The nearest manifest of the file's own language, so that a `package.json` for a Django
    /// app's assets does not claim its Python. Scripts with none go to the nearest of any.
    pub fn position_of(&self, file: &SourceFile) -> usize {
        let at = |folder: &str| self.list.binary_search_by(|app| (*app.folder).cmp(folder)).ok();
        let above = || folders_above(&file.path).filter_map(at);
        let own = above().find(|app| self.languages[*app].contains(&file.language));
        own.or_else(|| above().next()).unwrap_or(0)
    }

    fn name_namesakes_by_folder(&mut self) {
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        self.list.iter().for_each(|app| *counts.entry(app.name.clone()).or_default() += 1);
        for app in self.list.iter_mut().skip(1).filter(|app| counts[&app.name] > 1) {
            app.name = app.folder.clone();
        }
    }
}

fn app_folder(manifest: &str) -> &str {
    let folder = folder_of(manifest);
    if file_name(folder) == "requirements" { folder_of(folder) } else { folder }
}

/// A manifest that cannot be parsed still marks an app.
fn read(document: &Document) -> Option<(Language, Manifest)> {
    let text = &document.text;
    let (language, manifest) = match file_name(&document.path) {
        "package.json" => (Language::TypeScript, package_json(text)),
        "pyproject.toml" | "Pipfile" => (Language::Python, pyproject(text)),
        "setup.py" | "setup.cfg" => (Language::Python, Some(setup(text))),
        "go.mod" => (Language::Go, Some(go_mod(text))),
        "pom.xml" => (Language::Java, pom(text)),
        "build.gradle" | "build.gradle.kts" => (Language::Java, Some(gradle(text))),
        "Cargo.toml" => (Language::Rust, cargo(text)),
        name if name.ends_with(".txt") && document.path.contains("requirements") => {
            let dependencies = text.lines().filter_map(requirement).collect();
            (Language::Python, Some(Manifest { name: None, dependencies }))
        }
        _ => return None,
    };
    Some((language, manifest.unwrap_or_default()))
}

fn package_json(text: &str) -> Option<Manifest> {
    let json: serde_json::Value = serde_json::from_str(text).ok()?;
    let tables = ["dependencies", "devDependencies", "peerDependencies"];
    let tables = tables.iter().filter_map(|key| json[key].as_object());
    Some(Manifest {
        name: json["name"].as_str().map(str::to_owned),
        dependencies: tables.flat_map(|table| table.keys().cloned()).collect(),
    })
}

/// The value at a dotted key.
pub fn toml_at<'a>(table: &'a toml::Table, key: &str) -> Option<&'a toml::Value> {
    let mut parts = key.split('.');
    let first = table.get(parts.next()?)?;
    parts.try_fold(first, |value, part| value.get(part))
}

fn toml_keys(table: &toml::Table, tables: &[&str]) -> Vec<String> {
    let tables = tables.iter().filter_map(|key| toml_at(table, key)?.as_table());
    tables.flat_map(|table| table.keys().cloned()).collect()
}

fn pyproject(text: &str) -> Option<Manifest> {
    let table: toml::Table = text.parse().ok()?;
    let name = toml_at(&table, "project.name").or_else(|| toml_at(&table, "tool.poetry.name"));
    let mut dependencies = toml_keys(&table, &["tool.poetry.dependencies", "packages"]);
    let listed = toml_at(&table, "project.dependencies").and_then(toml::Value::as_array);
    dependencies.extend(listed.into_iter().flatten().filter_map(|it| requirement(it.as_str()?)));
    Some(Manifest { name: name.and_then(toml::Value::as_str).map(str::to_owned), dependencies })
}

/// The package in `Django>=4.2 ; python_version > "3"`.
fn requirement(line: &str) -> Option<String> {
    let name = line.trim().split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).next()?;
    name.starts_with(char::is_alphanumeric).then(|| name.to_owned())
}

fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split(['"', '\'']).skip(1).step_by(2)
}

/// `setup.py` and `setup.cfg`, as far as they spell their values out.
fn setup(text: &str) -> Manifest {
    let name = text.lines().find_map(|line| {
        let line = line.trim().trim_start_matches("setup(");
        let value = line.strip_prefix("name")?.trim_start().strip_prefix('=')?.trim();
        quoted(value).next().or((!value.ends_with(',')).then_some(value)).map(str::to_owned)
    });
    let after = text.split_once("install_requires").map_or("", |(_, after)| after);
    let after = after.trim_start_matches([' ', '=']);
    let dependencies = if after.starts_with('[') {
        let mut depth = 0;
        let closes = |c: char| {
            depth += i32::from(c == '[') - i32::from(c == ']');
            depth == 0
        };
        quoted(after.split(closes).next().unwrap_or("")).filter_map(requirement).collect()
    } else if after.starts_with('\n') {
        let indented = after.lines().skip(1).take_while(|line| line.starts_with([' ', '\t']));
        indented.filter_map(requirement).collect()
    } else {
        Vec::new()
    };
    Manifest { name, dependencies }
}

/// The words of each `verb` directive of a `go.mod`, alone or in a block.
pub fn go_directives<'a>(text: &'a str, verb: &str) -> Vec<Vec<&'a str>> {
    let mut found = Vec::new();
    let mut in_block = false;
    for line in text.lines() {
        let code = line.split("//").next().unwrap_or("");
        let words: Vec<&str> = code.split_whitespace().map(|it| it.trim_matches('"')).collect();
        match words[..] {
            [first, "("] => in_block = first == verb,
            [")"] => in_block = false,
            [_, ..] if in_block => found.push(words),
            [first, _, ..] if first == verb => found.push(words[1..].to_vec()),
            _ => {}
        }
    }
    found
}

fn go_mod(text: &str) -> Manifest {
    let module = go_directives(text, "module");
    let direct = text.lines().filter(|line| !line.ends_with("// indirect"));
    let direct = direct.collect::<Vec<_>>().join("\n");
    let required = go_directives(&direct, "require");
    Manifest {
        name: module.first().map(|words| super::modules::go_package_name(words[0]).to_owned()),
        dependencies: required.iter().map(|words| words[0].to_owned()).collect(),
    }
}

fn pom(text: &str) -> Option<Manifest> {
    fn child<'a>(parent: roxmltree::Node<'a, '_>, tag: &str) -> Option<&'a str> {
        parent.children().find(|node| node.has_tag_name(tag))?.text().map(str::trim)
    }
    let document = roxmltree::Document::parse(text).ok()?;
    let project = document.root_element();
    let lists = project.children().filter(|node| node.has_tag_name("dependencies"));
    let coordinates = |it| Some(format!("{}:{}", child(it, "groupId")?, child(it, "artifactId")?));
    Some(Manifest {
        name: child(project, "artifactId").map(str::to_owned),
        dependencies: lists.flat_map(|list| list.children()).filter_map(coordinates).collect(),
    })
}

fn gradle(text: &str) -> Manifest {
    let coordinates = |text: &str| {
        let mut parts = text.split(':');
        let (group, artifact) = (parts.next()?, parts.next()?);
        let plain = !group.is_empty() && !artifact.is_empty() && !text.contains([' ', '/']);
        plain.then(|| format!("{group}:{artifact}"))
    };
    let dependencies = text.lines().flat_map(quoted).filter_map(coordinates).collect();
    Manifest { name: None, dependencies }
}

fn cargo(text: &str) -> Option<Manifest> {
    let table: toml::Table = text.parse().ok()?;
    Some(Manifest {
        name: toml_at(&table, "package.name").and_then(toml::Value::as_str).map(str::to_owned),
        dependencies: toml_keys(&table, &["dependencies", "dev-dependencies"]),
    })
}
