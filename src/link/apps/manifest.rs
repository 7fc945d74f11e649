//! Reads a package's name and what it requires from its manifest.

use super::java;
use crate::ir::Language;
use crate::link::paths::file_name;
use crate::load::Document;

#[derive(Default)]
pub struct Manifest {
    pub name: Option<String>,
    pub requirements: Vec<Requirement>,
}

/// A package that a manifest names.
pub struct Requirement {
    pub(super) language: Language,
    pub(super) kind: Kind,
    pub(super) spelled: String,
    /// The name that it is published under, as `normal_name` has it.
    pub(super) package: String,
    pub(super) version: Version,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Used,
    /// Named only to settle its version.
    Pinned,
    /// A Maven parent, a build plugin, or an optional group of packages.
    Implied,
    /// Another project of the same Gradle build, by its path.
    Project,
}

#[derive(Clone, Copy)]
pub enum Version {
    From(u32, u32),
    Any,
    /// Left to a workspace or a parent.
    Inherited,
}

impl Requirement {
    pub(super) fn new(language: Language, spelled: &str, version: Version) -> Requirement {
        let package = normal_name(language, spelled);
        Requirement { language, kind: Kind::Used, spelled: spelled.to_owned(), package, version }
    }

    pub(super) fn of_kind(self, kind: Kind) -> Requirement {
        Requirement { kind, ..self }
    }
}

/// The spelling under which an ecosystem takes two names to be the same.
pub fn normal_name(language: Language, name: &str) -> String {
    match language {
        Language::Python | Language::Rust => name.to_lowercase().replace(['_', '.'], "-"),
        Language::Java => name.rsplit(':').next().unwrap_or(name).to_owned(),
        Language::Go => {
            let major = name.rsplit_once("/v").filter(|(_, it)| it.parse::<u32>().is_ok());
            major.map_or(name, |(path, _)| path).to_owned()
        }
        Language::TypeScript => name.to_owned(),
    }
}

/// The lowest version that a range such as `^4.17`, `>=2,<3` or `4.x || 5.x` allows.
pub fn lowest(range: &str) -> Version {
    let bound = |clause: &str| {
        let number = clause.trim_start_matches(['^', '~', '>', '=', 'v', '[', '(']);
        let mut parts = number.split(|c: char| !c.is_ascii_digit());
        Some((
            parts.next()?.parse().ok()?,
            parts.next().and_then(|it| it.parse().ok()).unwrap_or(0),
        ))
    };
    let alternative = |text: &str| {
        let joined = text.replace("< ", "<").replace("= ", "=");
        joined.split([',', ' ']).find_map(bound)
    };
    let bounds: Option<Vec<_>> = range.split("||").map(alternative).collect();
    let lowest = bounds.and_then(|it| it.into_iter().min());
    lowest.map_or(Version::Any, |(major, minor)| Version::From(major, minor))
}

/// A manifest that cannot be parsed still marks an app.
pub fn read(document: &Document) -> Option<(Language, Manifest)> {
    let text = &document.text;
    let (language, manifest) = match file_name(&document.path) {
        "package.json" => (Language::TypeScript, package_json(text)),
        "pyproject.toml" | "Pipfile" => (Language::Python, pyproject(text)),
        "setup.py" | "setup.cfg" => (Language::Python, Some(setup(text))),
        "go.mod" => (Language::Go, Some(go_mod(text))),
        "pom.xml" => (Language::Java, java::pom(text)),
        "build.gradle" | "build.gradle.kts" => (Language::Java, Some(java::gradle(text))),
        "Cargo.toml" => (Language::Rust, cargo(text)),
        name if name.ends_with(".txt") && document.path.contains("requirements") => {
            let requirements = text.lines().filter_map(requirement).collect();
            (Language::Python, Some(Manifest { name: None, requirements }))
        }
        _ => return None,
    };
    Some((language, manifest.unwrap_or_default()))
}

fn package_json(text: &str) -> Option<Manifest> {
    let json: serde_json::Value = serde_json::from_str(text).ok()?;
    let tables = ["dependencies", "devDependencies", "peerDependencies"];
    let listed = tables.iter().filter_map(|key| json[key].as_object()).flatten();
    let required = |(name, range): (&String, &serde_json::Value)| {
        Requirement::new(Language::TypeScript, name, lowest(range.as_str().unwrap_or("")))
    };
    Some(Manifest {
        name: json["name"].as_str().map(str::to_owned),
        requirements: listed.map(required).collect(),
    })
}

/// The value at a dotted key.
pub fn toml_at<'a>(table: &'a toml::Table, key: &str) -> Option<&'a toml::Value> {
    let mut parts = key.split('.');
    let first = table.get(parts.next()?)?;
    parts.try_fold(first, |value, part| value.get(part))
}

/// Tables of `name = "1.2"` and `name = { version = "1.2" }`.
fn toml_requirements(table: &toml::Table, language: Language, keys: &[&str]) -> Vec<Requirement> {
    let listed = keys.iter().filter_map(|key| toml_at(table, key)?.as_table()).flatten();
    let required = |(name, value): (&String, &toml::Value)| {
        let version = match value.get("version").unwrap_or(value).as_str() {
            Some(range) => lowest(range),
            None if value.get("workspace").is_some() => Version::Inherited,
            None => Version::Any,
        };
        let published = value.get("package").and_then(toml::Value::as_str).unwrap_or(name);
        let package = normal_name(language, published);
        Requirement { package, ..Requirement::new(language, name, version) }
    };
    listed.map(required).collect()
}

fn pyproject(text: &str) -> Option<Manifest> {
    let table: toml::Table = text.parse().ok()?;
    let name = toml_at(&table, "project.name").or_else(|| toml_at(&table, "tool.poetry.name"));
    let mut requirements =
        toml_requirements(&table, Language::Python, &["tool.poetry.dependencies", "packages"]);
    let listed = |list: &toml::Value| -> Vec<Requirement> {
        list.as_array().into_iter().flatten().filter_map(|it| requirement(it.as_str()?)).collect()
    };
    requirements.extend(toml_at(&table, "project.dependencies").into_iter().flat_map(listed));
    let extras = toml_at(&table, "project.optional-dependencies").and_then(toml::Value::as_table);
    let optional = extras.into_iter().flat_map(toml::Table::values).flat_map(listed);
    requirements.extend(optional.map(|it| it.of_kind(Kind::Implied)));
    Some(Manifest { name: name.and_then(toml::Value::as_str).map(str::to_owned), requirements })
}

/// `Django[argon2]>=4.2 ; python_version > "3"`.
fn requirement(line: &str) -> Option<Requirement> {
    let line = line.trim().split([';', '#']).next()?;
    let name = line.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).next()?;
    let range = line[name.len()..].rsplit(']').next()?;
    name.starts_with(char::is_alphanumeric)
        .then(|| Requirement::new(Language::Python, name, lowest(range)))
}

pub fn quoted(text: &str) -> impl Iterator<Item = &str> {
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
    let requirements = if after.starts_with('[') {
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
    Manifest { name, requirements }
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
    let direct = go_directives(&direct, "require");
    let required = |words: &Vec<&str>| {
        let kind = if direct.contains(words) { Kind::Used } else { Kind::Pinned };
        Requirement::new(Language::Go, words[0], lowest(words.get(1).unwrap_or(&""))).of_kind(kind)
    };
    Manifest {
        name: module
            .first()
            .map(|words| crate::link::modules::go_package_name(words[0]).to_owned()),
        requirements: go_directives(text, "require").iter().map(required).collect(),
    }
}

fn cargo(text: &str) -> Option<Manifest> {
    let table: toml::Table = text.parse().ok()?;
    let mut requirements =
        toml_requirements(&table, Language::Rust, &["dependencies", "dev-dependencies"]);
    let shared = toml_requirements(&table, Language::Rust, &["workspace.dependencies"]);
    requirements.extend(shared.into_iter().map(|it| it.of_kind(Kind::Pinned)));
    let name = toml_at(&table, "package.name").and_then(toml::Value::as_str).map(str::to_owned);
    Some(Manifest { name, requirements })
}
