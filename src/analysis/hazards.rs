//! The gaps that can change what is mined from other files: with a mount or a manifest unread,
//! whole routes move and lose their gates.

use crate::ir::{Language, NodeKind};
use crate::link::{File, Program};
use crate::load::{self, Document, Role};
use crate::model::{Capability, Gap};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

const CONFLICT: &str = "it has merge conflict markers";
/// The captures of the queries that mark set-up code.
const SET_UP: [&str; 5] = ["group", "mount", "middleware", "option", "errors"];

#[derive(Clone, Serialize, Deserialize)]
pub struct Hazard {
    pub gap: Gap,
    /// The folder whose rules it may touch, with a final `/`; empty for all.
    reach: String,
}

impl Hazard {
    pub fn reaches(&self, file: &str) -> bool {
        file.starts_with(&self.reach)
    }

    /// Nobody means to keep it, so no spec may record it as known.
    pub fn is_conflict(&self) -> bool {
        self.gap.reason == CONFLICT
    }
}

pub fn find(program: &Program, capabilities: &[Capability], gaps: &[Gap]) -> Vec<Hazard> {
    let code = || program.files.iter().filter(|file| file.source.role != Role::Test);
    let manifests = program.documents.iter().filter(|it| load::is_manifest(name_of(&it.path)));
    let manifests: Vec<&Document> = manifests.collect();
    let package_of = |path: &str| {
        let folders = manifests.iter().map(|manifest| folder_of(&manifest.path));
        folders.filter(|it| path.starts_with(it)).max().unwrap_or_default().to_owned()
    };
    let mut hazards = Vec::new();
    for manifest in &manifests {
        let reach = folder_of(&manifest.path).to_owned();
        let governs = |_: &Gap| code().any(|file| file.source.path.starts_with(&reach));
        hazards.extend(fault_of(manifest).filter(governs).map(|gap| Hazard { gap, reach }));
    }
    let served = capabilities.iter().flat_map(|it| &it.blocks).filter(|it| !it.entries.is_empty());
    let handlers: FxHashSet<&str> = served.map(|block| stem_of(&block.handler_file)).collect();
    for file in code() {
        let (path, problem) = (&file.source.path, file.facts.problems.first());
        let is_real = |gap: &Gap| problem.is_some() || passes_for_code(file, gap);
        if let Some(gap) = conflict_in(path, &file.source.text).filter(is_real) {
            hazards.push(Hazard { gap, reach: String::new() });
        } else if let Some(problem) = problem.filter(|_| is_set_up(file, &handlers)) {
            let gap =
                Gap { file: path.clone(), line: problem.line, reason: problem.reason.clone() };
            hazards.push(Hazard { gap, reach: package_of(path) });
        }
    }
    for gap in gaps.iter().filter(|gap| gap.line.is_none()) {
        let is_imported = || code().any(|file| imported(file).any(|it| it == stem_of(&gap.file)));
        let is_missing = load::is_absence(&gap.reason) || gap.reason.starts_with("cannot be read");
        // A file that sets a service up imports the others, and is imported by none.
        let is_source = crate::grammar::language_of(&gap.file).is_some();
        if is_missing && (is_source || is_imported()) {
            let reach = if is_source { package_of(&gap.file) } else { String::new() };
            hazards.push(Hazard { gap: gap.clone(), reach });
        }
    }
    hazards
}

/// TypeScript's grammar can take conflict markers for type assertions and shifts, with no error.
/// Those in a string are somebody's data.
fn passes_for_code(file: &File, conflict: &Gap) -> bool {
    let lines_above = conflict.line.unwrap_or(1) as usize - 1;
    let offset: usize =
        file.source.text.split_inclusive('\n').take(lines_above).map(str::len).sum();
    let is_quoted = file.facts.nodes.iter().any(|node| {
        matches!(node.kind, NodeKind::Text(_) | NodeKind::Template(_))
            && (node.span.start..node.span.end).contains(&(offset as u32))
    });
    file.source.language == Language::TypeScript && !is_quoted
}

fn is_set_up(file: &File, handlers: &FxHashSet<&str>) -> bool {
    let mut captures = file.facts.marks.iter().flat_map(|mark| &mark.captures);
    stem_of(&file.source.path) == "settings"
        || captures.any(|(name, _)| SET_UP.contains(&name.as_str()))
        || imported(file).any(|name| handlers.contains(name))
}

/// Each segment of each module that the file imports.
fn imported(file: &File) -> impl Iterator<Item = &str> {
    let modules = file.facts.imports.iter().map(|import| import.module.as_str());
    modules.flat_map(|module| module.split(['/', '.', ':'])).filter(|name| !name.is_empty())
}

fn conflict_in(path: &str, text: &str) -> Option<Gap> {
    let mut lines = text.contains("\n>>>>>>> ").then(|| text.lines())?;
    let at = lines.position(|line| line.starts_with("<<<<<<< "))?;
    Some(Gap { file: path.to_owned(), line: Some(at as u32 + 1), reason: CONFLICT.into() })
}

fn fault_of(Document { path, text }: &Document) -> Option<Gap> {
    let (format, is_valid) = match path.rsplit('.').next()? {
        "json" if name_of(path) == "package.json" => {
            ("JSON", serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok())
        }
        "json" => ("JSON", jsonc_parser::parse_to_value(text, &Default::default()).is_ok()),
        "toml" => ("TOML", text.parse::<toml::Table>().is_ok()),
        _ => ("", true),
    };
    let invalid = || Gap { file: path.clone(), line: None, reason: format!("not valid {format}") };
    conflict_in(path, text).or_else(|| (!is_valid).then(invalid))
}

fn folder_of(path: &str) -> &str {
    &path[..path.len() - name_of(path).len()]
}

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn stem_of(path: &str) -> &str {
    name_of(path).split('.').next().unwrap_or_default()
}
