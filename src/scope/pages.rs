//! Finds front-end pages: Next.js's by their files, and React Router's by their declarations.

use super::paths::line_at;
use super::report::Located;
use crate::group::file_stem;
use crate::ir::{Language, NodeKind};
use crate::link::{File, Program};
use crate::load::Role;

pub fn find(program: &Program) -> Vec<Located> {
    let mut pages = Vec::new();
    for id in program.file_ids() {
        let (file, app) = (&program[id], program.app_of(id));
        if file.source.language != Language::TypeScript || file.source.role == Role::Test {
            continue;
        }
        let mut found = Vec::new();
        if app.dependencies.iter().any(|dependency| dependency == "next") {
            let inside = file.source.path.strip_prefix(&app.folder).unwrap_or(&file.source.path);
            found.extend(next_page(inside.trim_start_matches('/')).map(|path| (path, 1)));
        }
        if file.facts.imports.iter().any(|import| import.module.contains("react-router")) {
            found.extend(route_elements(&file.source.text).chain(route_objects(file)));
        }
        pages.extend(found.into_iter().map(|(name, line)| Located {
            name,
            file: file.source.path.clone(),
            line,
        }));
    }
    pages.sort();
    pages.dedup_by(|a, b| a.name == b.name && a.file == b.file);
    pages
}

fn next_page(path: &str) -> Option<String> {
    let (router, rest) = path.strip_prefix("src/").unwrap_or(path).split_once('/')?;
    let mut segments: Vec<&str> = rest.split('/').collect();
    let stem = file_stem(segments.pop()?);
    match router {
        "app" if stem == "page" => {}
        "pages" if segments.first() != Some(&"api") && !stem.starts_with('_') => {
            segments.extend((stem != "index").then_some(stem))
        }
        _ => return None,
    }
    // Groups and slots are not in the address.
    segments.retain(|segment| !segment.starts_with(['(', '@']));
    Some(address(&segments.join("/")))
}

/// `/a/{id}` for `a/:id` and `a/[id]`.
fn address(path: &str) -> String {
    let segment = |segment: &str| match segment.starts_with([':', '[', '$']) {
        true => format!("{{{}}}", segment.trim_matches([':', '[', ']', '.', '?', '$'])),
        false => segment.to_owned(),
    };
    let segments: Vec<String> = path
        .split('/')
        .filter(|segment| !segment.is_empty() && *segment != "*")
        .map(segment)
        .collect();
    format!("/{}", segments.join("/"))
}

/// `<Route path="…">`, nested ones under their parents. The neutral form keeps no JSX attributes.
fn route_elements(text: &str) -> impl Iterator<Item = (String, u32)> {
    let mut open: Vec<&str> = Vec::new();
    let mut found = Vec::new();
    for (at, _) in text.match_indices("Route") {
        let (before, after) = (&text[..at], &text[at + "Route".len()..]);
        if before.ends_with("</") && after.starts_with('>') {
            open.pop();
        } else if before.ends_with('<') && after.starts_with([' ', '\n', '\t', '>']) {
            let attributes = &after[..tag_end(after)];
            let own = attributes
                .split_once("path=")
                .and_then(|(_, value)| literal(value.trim_start_matches('{')));
            found.extend(
                own.filter(|own| *own != "*").map(|own| (nested(&open, own), line_at(text, at))),
            );
            if !attributes.ends_with('/') {
                open.push(own.unwrap_or(""));
            }
        }
    }
    found.extend(text.match_indices("createFileRoute(").filter_map(|(at, marker)| {
        let path = literal(&text[at + marker.len()..])?;
        let shown: Vec<&str> =
            path.split('/').filter(|segment| !segment.starts_with('_')).collect();
        Some((address(&shown.join("/")), line_at(text, at)))
    }));
    found.into_iter()
}

/// The first `>` outside braces.
fn tag_end(tag: &str) -> usize {
    let mut depth = 0;
    let closes = |c: char| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == '>' && depth == 0
    };
    tag.find(closes).unwrap_or(0)
}

fn literal(text: &str) -> Option<&str> {
    let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    text[1..].split(quote).next()
}

fn nested(parents: &[&str], own: &str) -> String {
    let all: Vec<&str> = parents.iter().copied().chain([own]).collect();
    let start = all.iter().rposition(|path| path.starts_with('/')).unwrap_or(0);
    address(&all[start..].join("/"))
}

/// `{ path: "…", element: …, children: […] }`.
fn route_objects(file: &File) -> Vec<(String, u32)> {
    let facts = &file.facts;
    let text = |node: crate::ir::NodeId| match &facts[node].kind {
        NodeKind::Text(text) => Some(text.as_str()),
        _ => None,
    };
    let mut open: Vec<(u32, &str)> = Vec::new();
    let mut found = Vec::new();
    // Backwards, a parent comes before its children.
    for node in facts.nodes.iter().rev() {
        let NodeKind::Object(properties) = &node.kind else { continue };
        let value = |name: &str| {
            properties.iter().find(|it| it.key.and_then(text) == Some(name)).map(|it| it.value)
        };
        let is_route = ["element", "Component", "component", "lazy", "children"]
            .into_iter()
            .any(|key| value(key).is_some());
        let Some(own) = value("path").and_then(text).filter(|own| is_route && *own != "*") else {
            continue;
        };
        open.retain(|(start, _)| *start < node.span.start);
        let parents: Vec<&str> = open.iter().map(|(_, path)| *path).collect();
        found.push((nested(&parents, own), node.line));
        open.push((node.span.start, own));
    }
    found
}
