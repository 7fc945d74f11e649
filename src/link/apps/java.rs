//! Maven's and Gradle's manifests.

use super::manifest::{Kind, Manifest, Requirement, Version, lowest, quoted};
use crate::ir::Language;
use roxmltree::Node;

/// The artifacts and the plugin whose version is that of Spring Boot as a whole.
const SPRING_BOOT: [&str; 5] = [
    "spring-boot-starter-parent",
    "spring-boot-dependencies",
    "spring-boot-maven-plugin",
    "spring-boot-gradle-plugin",
    "org.springframework.boot",
];

fn child<'a, 'i>(parent: Node<'a, 'i>, tag: &str) -> Option<Node<'a, 'i>> {
    parent.children().find(|node| node.has_tag_name(tag))
}

fn text_of<'a>(parent: Node<'a, '_>, tag: &str) -> Option<&'a str> {
    child(parent, tag)?.text().map(str::trim)
}

pub fn pom(text: &str) -> Option<Manifest> {
    let document = roxmltree::Document::parse(text).ok()?;
    let project = document.root_element();
    let version = |node: Node| {
        let written = text_of(node, "version")?;
        match written.strip_prefix("${").and_then(|it| it.strip_suffix('}')) {
            Some(property) => text_of(child(project, "properties")?, property).map(lowest),
            None => Some(lowest(written)),
        }
    };
    let required = |node: Node| {
        let kind = match node.tag_name().name() {
            "dependency" if node.parent()?.parent() == Some(project) => Kind::Used,
            "dependency" => Kind::Pinned,
            "parent" | "plugin" => Kind::Implied,
            _ => return None,
        };
        let spelled = format!("{}:{}", text_of(node, "groupId")?, text_of(node, "artifactId")?);
        let version = version(node).unwrap_or(Version::Inherited);
        Some(Requirement::new(Language::Java, &spelled, version).of_kind(kind))
    };
    Some(Manifest {
        name: text_of(project, "artifactId").map(str::to_owned),
        requirements: with_spring_boot(project.descendants().filter_map(required).collect()),
    })
}

pub fn gradle(text: &str) -> Manifest {
    let mut requirements = Vec::new();
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with("//")) {
        let version = |written: Option<&str>| {
            written.map_or(Version::Inherited, |it| gradle_version(text, it))
        };
        let texts: Vec<_> = quoted(line).collect();
        let project = |path: &str| {
            Requirement::new(Language::Java, path, Version::Any).of_kind(Kind::Project)
        };
        if line.contains("project(") && !line.starts_with("project(") && !line.starts_with("test") {
            requirements.extend(texts.iter().map(|it| project(it)));
        } else if let Some((_, accessor)) =
            line.split_once("(projects.").or(line.split_once(" projects."))
        {
            requirements.push(project(&accessor.trim_end_matches(')').replace('.', ":")));
        } else if let (true, Some(id)) = (line.starts_with("id"), texts.first()) {
            let plugin = Requirement::new(Language::Java, id, version(texts.get(1).copied()));
            requirements.push(plugin.of_kind(Kind::Implied));
        } else if let (true, [group, artifact, rest @ ..]) = (line.contains("group:"), &texts[..]) {
            let spelled = format!("{group}:{artifact}");
            requirements.push(Requirement::new(
                Language::Java,
                &spelled,
                version(rest.first().copied()),
            ));
        } else {
            for coordinates in texts.iter().filter(|it| !it.contains([' ', '/'])) {
                let mut parts = coordinates.split(':').take_while(|part| !part.is_empty());
                if let (Some(group), Some(artifact)) = (parts.next(), parts.next()) {
                    let spelled = format!("{group}:{artifact}");
                    requirements.push(Requirement::new(
                        Language::Java,
                        &spelled,
                        version(parts.next()),
                    ));
                }
            }
        }
    }
    Manifest { name: None, requirements: with_spring_boot(requirements) }
}

/// `2.7.1`, or `${bootVersion}` if the script sets that.
fn gradle_version(script: &str, written: &str) -> Version {
    let Some(variable) = written.strip_prefix('$') else { return lowest(written) };
    let variable = variable.trim_matches(['{', '}']);
    let value = script.lines().find_map(|line| {
        let (name, value) = line.split_once('=')?;
        name.trim_end().ends_with(variable).then(|| quoted(value).next())?
    });
    value.map_or(Version::Inherited, lowest)
}

fn with_spring_boot(mut requirements: Vec<Requirement>) -> Vec<Requirement> {
    let parts = requirements.iter().filter(|it| SPRING_BOOT.contains(&it.package.as_str()));
    let whole = |it: &Requirement| {
        Requirement::new(Language::Java, "spring-boot", it.version).of_kind(Kind::Implied)
    };
    let whole: Vec<_> = parts.map(whole).collect();
    requirements.extend(whole);
    requirements
}
